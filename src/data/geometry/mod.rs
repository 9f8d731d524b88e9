//! Making and reshaping meshes.

mod buckets;
mod deform;
mod normals;
mod prepare;
mod projection;
mod shape;
mod split;
mod surfaces;
mod weld;

pub use deform::{Deformation, automatic_deformation_scale};
pub use normals::NormalMode;
pub use prepare::{Recipe, prepare};
pub use projection::UvProjection;
pub use shape::{MAX_RESOLUTION, Shape, ShapeKind};

/// How many vertices or triangles are worth handing to another thread.
const CHUNK: usize = 1 << 14;
