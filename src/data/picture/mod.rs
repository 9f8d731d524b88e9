//! Pictures of any size, as pyramids of levels.
