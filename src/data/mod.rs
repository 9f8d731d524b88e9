//! Immutable models, fields and pictures. Nothing here touches a file or the GPU.

mod boundary;
mod bounds;
pub mod cells;
mod crs;
mod environment;
mod field;
pub mod grid;
mod image;
mod material;
mod mesh;
mod model;
mod patches;
mod pbr;
pub mod picture;
mod polygon;
mod sets;
mod texture;
mod timeline;
mod tuple_kind;

pub use boundary::{Boundary, CellFace, Cover, Neighbours};
pub use bounds::Bounds;
pub use cells::Cells;
pub use crs::{Crs, GeoKeys, Transformer};
pub use environment::{EnvironmentMap, OctahedralMap};
pub use field::{Field, Location, Numbers, Storage, Tuples, finite_range, range_union};
pub use image::{Channels, Image};
pub use material::{AlphaMode, Material};
pub use mesh::{Mesh, Primitive, Shared};
pub use model::{Blend, Geometry, Links, Model, ModelKind, Node, Part, Warning};
pub use pbr::{MapKind, MaterialMap, Pbr, PbrFactors};
pub use polygon::triangulate_polygon;
pub use sets::{Labels, Members, NamedSet, SetKind};
pub use texture::{EmbeddedBytes, Filter, MaterialTexture, MinFilter, PictureSource, Sampler, UdimSet, Wrap};
pub use timeline::{Step, StepKind, Timeline};
pub use tuple_kind::TupleKind;
