//! The largest inputs that readers accept. docs/formats.md states them.

pub const MAX_TRIANGLES: usize = 500_000_000;
pub const MAX_POINTS: usize = 1_000_000_000;
/// For hierarchies of nodes and XML elements.
pub const MAX_NESTING: usize = 256;
pub const MAX_IMAGE_SIDE: u32 = 262_144;
/// For one line of an OBJ, MTL, PLY or STL file.
pub const MAX_LINE_BYTES: usize = 1 << 27;
/// How many vertices and triangles the repeated meshes of a glTF file may add, besides two for each byte of its buffers.
pub const MAX_INSTANCED: usize = 40_000_000;
