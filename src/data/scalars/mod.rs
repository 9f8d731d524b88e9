//! From fields to the numbers, bands and lines of a contour plot.
