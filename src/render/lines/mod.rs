//! Drawing lines: those that are a drawable's own geometry, and the thin ones that mark a surface.

pub mod edges;
pub mod tubes;
