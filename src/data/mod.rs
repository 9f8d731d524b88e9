//! Immutable models, fields and pictures, and the maths on them. Nothing here touches a file or the GPU.

mod bounds;
pub mod cells;
mod choice;
mod field;
pub mod geometry;
mod image;
mod material;
mod mesh;
mod model;
pub mod picture;
mod polygon;
mod progress;
pub mod scalars;
pub mod skin;

pub use bounds::Bounds;
pub use cells::Cells;
pub use choice::Choice;
pub(crate) use choice::choice;
pub use field::{Field, Location, Numbers, finite_range, range_union};
pub use image::{Channels, Image};
pub use material::{
    AlphaMode, EmbeddedBytes, Filter, Material, MaterialTexture, MinFilter, PictureSource, Sampler, Wrap,
};
pub use mesh::{Mesh, Shared};
pub use model::{Blend, Links, Model, ModelKind, Node, Part, Steps, Timeline, Warning};
pub use polygon::triangulate_polygon;
pub use progress::{Cancelled, Progress};
