//! Results in the solvers' own formats.
