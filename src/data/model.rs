//! Everything that one file brings.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Cells, Field, Material, Mesh, Shared};

/// One mesh in the file's coordinates, with its parts, materials and fields. Cloning shares the arrays.
///
/// A file's own transforms are baked in, so that picking, areas and exports each deal with one mesh.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub kind: ModelKind,
    pub mesh: Mesh,
    /// Consecutive runs that together cover `mesh.triangles`.
    pub parts: Arc<Vec<Part>>,
    /// The file's objects and groups. A parent comes before its children.
    pub nodes: Arc<Vec<Node>>,
    pub materials: Arc<Vec<Material>>,
    /// The field that the file marks as active, if any, comes first.
    pub fields: Vec<Field>,
    pub links: Links,
    /// The elements behind a result's skin.
    pub cells: Option<Cells>,
    pub timeline: Option<Arc<Timeline>>,
    pub warnings: Vec<Warning>,
}

impl Model {
    /// A model of one part with no material.
    pub fn from_mesh(kind: ModelKind, mesh: Mesh) -> Self {
        let part = Part { triangles: 0..mesh.triangles.len(), has_uvs: mesh.uvs.is_some(), ..Part::default() };
        let links = Links { point_count: mesh.positions.len(), ..Links::default() };
        Self { kind, mesh, parts: Arc::new(vec![part]), links, ..Self::default() }
    }

    /// 1 for a model without time steps.
    pub fn step_count(&self) -> usize {
        self.timeline.as_ref().map_or(1, |timeline| timeline.times.len().max(1))
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}

/// What sort of thing a model is, which decides how it first looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ModelKind {
    /// An ordinary model, Y up. Without normals it is smoothed up to a crease angle.
    #[default]
    Surface,
    /// Separate facets (STL), Z up. Without normals it is drawn flat.
    Facets,
    /// A simulation result, Z up.
    Result,
    /// Heights over x and y, Z up, with uv from 0 to 1 across its extent.
    Heights,
}

/// A run of triangles with one material.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    pub triangles: Range<usize>,
    /// Into [`Model::nodes`].
    pub node: Option<usize>,
    /// Into [`Model::materials`].
    pub material: Option<usize>,
    /// False where the mesh's uv is only padding for this part.
    pub has_uvs: bool,
}

/// A named object or group in a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Node {
    pub name: String,
    pub parent: Option<usize>,
}

/// How the mesh's vertices and triangles find their field values.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// How many tuples a point field has.
    pub point_count: usize,
    /// Each vertex's point; `None` where vertex `i` is point `i`. Point `point_count + i` is `blends[i]`.
    pub point_of_vertex: Option<Shared<u32>>,
    /// Points that the file lacks, such as those on a cut.
    pub blends: Shared<Blend>,
    /// Each triangle's cell; `None` where triangle `i` is cell `i`.
    pub cell_of_triangle: Option<Shared<u32>>,
}

impl Links {
    pub fn point(&self, vertex: usize) -> usize {
        self.point_of_vertex.as_ref().map_or(vertex, |points| points[vertex] as usize)
    }

    pub fn cell(&self, triangle: usize) -> usize {
        self.cell_of_triangle.as_ref().map_or(triangle, |cells| cells[triangle] as usize)
    }
}

/// A point whose values are `from + (to - from) * t`. Either end may be an earlier blend, and `t` may be any number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    pub from: u32,
    pub to: u32,
    pub t: f64,
}

/// The time steps of a result. The model that holds it shows one of them.
#[derive(Clone, Debug)]
pub struct Timeline {
    pub times: Vec<f64>,
    pub steps: Steps,
}

/// What changes from step to step, with one entry for each time.
#[derive(Clone, Debug)]
pub enum Steps {
    /// One mesh, with all of its fields at each step.
    Fields(Vec<Vec<Field>>),
    /// The files that together make each step.
    Files(Vec<Vec<PathBuf>>),
}

/// Something that a file asked for and did not get.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub message: String,
    /// The side file that was not found, as the model names it, so that the user can locate it.
    pub missing_file: Option<PathBuf>,
}

impl Warning {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), missing_file: None }
    }
}
