//! Everything that one file brings.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::grid::HeightGrid;
use super::{
    Bounds, Cells, Crs, Field, Labels, Location, Material, Members, Mesh, NamedSet, SetKind, Shared, Timeline, Tuples,
    finite_range,
};
use crate::base::{CHUNK, Progress, Result};

/// One mesh in the file's coordinates, with its parts, materials and fields. Cloning shares the arrays.
///
/// A file's own transforms are baked in, so that picking, areas and exports each deal with one mesh.
#[derive(Clone, Debug, Default)]
pub struct Model {
    pub kind: ModelKind,
    /// Triangles, as a file is read. [`Model::with_geometry`] puts other geometry here.
    pub mesh: Mesh,
    /// The heights that a terrain's mesh was made from. See [`Model::large_grid`].
    pub grid: Option<Arc<HeightGrid>>,
    /// Beams, trusses and polylines.
    pub lines: Option<Geometry>,
    /// A cloud, or the cells that are single points.
    pub points: Option<Geometry>,
    /// Consecutive runs that together cover `mesh.triangles`.
    pub parts: Arc<Vec<Part>>,
    /// The file's objects and groups. A parent comes before its children.
    pub nodes: Arc<Vec<Node>>,
    pub materials: Arc<Vec<Material>>,
    /// The field that the file marks as active, if any, comes first.
    pub fields: Vec<Field>,
    pub links: Links,
    /// A result's elements, unless it is a bare cloud.
    pub cells: Option<Cells>,
    pub sets: Arc<Vec<NamedSet>>,
    pub labels: Labels,
    /// The system that its own x and y are in.
    pub crs: Option<Crs>,
    /// Where elements were subdivided, how many of the points are the file's own. They come first.
    pub listed_points: Option<usize>,
    /// The file's fields are those of its volume, and the patches' values are only their boundary conditions.
    pub patches_are_extra: bool,
    pub timeline: Option<Arc<Timeline>>,
    /// Which of the timeline's steps this is.
    pub step: usize,
    /// Every file that was opened to read it, or that its deferred fields will open.
    pub files: Vec<PathBuf>,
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
        self.timeline.as_ref().map_or(1, |timeline| timeline.steps.len())
    }

    /// The model at another step, which may have nothing to draw.
    pub fn at_step(&self, step: usize, progress: &Progress) -> Result<Self> {
        match &self.timeline {
            _ if step == self.step => Ok(self.clone()),
            Some(timeline) if step < timeline.steps.len() => {
                Ok(Self { timeline: Some(timeline.clone()), step, ..timeline.read(step, progress)? })
            }
            _ => Err(format!("there is no step {step}: the steps are 0 to {}", self.step_count() - 1).into()),
        }
    }

    /// The same cells and fields on other geometry, such as its lines or a slice, as one part with no material.
    pub fn with_geometry(&self, Geometry { mesh, links }: Geometry) -> Self {
        let part = Part { triangles: 0..mesh.triangles.len(), has_uvs: mesh.uvs.is_some(), ..Part::default() };
        Self { mesh, links, grid: None, lines: None, points: None, parts: Arc::new(vec![part]), ..self.clone() }
    }

    /// The same fields on a grid, with a mesh of all its heights unless it is large.
    pub fn with_grid(&self, grid: HeightGrid, progress: &Progress) -> Result<Self> {
        let sampling = if grid.is_large() { grid.overview() } else { grid.every_height() };
        let model = self.with_geometry(grid.geometry(&sampling, false, progress)?);
        Ok(Self { grid: Some(Arc::new(grid)), ..model })
    }

    /// Its grid, if that is so large that `mesh` is only an overview of it. The fields still have every height.
    pub fn large_grid(&self) -> Option<&HeightGrid> {
        self.grid.as_deref().filter(|grid| grid.is_large())
    }

    /// The box around its triangles, lines and points.
    pub fn bounds(&self) -> Bounds {
        let others = self.lines.iter().chain(&self.points).map(|geometry| geometry.mesh.bounds());
        others.fold(self.large_grid().map_or_else(|| self.mesh.bounds(), HeightGrid::bounds), Bounds::union)
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether a field of the same name is at another location.
    pub fn has_namesake(&self, field: &Field) -> bool {
        self.fields.iter().any(|other| other.location != field.location && other.name == field.name)
    }

    /// A field's name for lists and messages, such as "p (cells)" where the points have a p too.
    pub fn field_label(&self, field: &Field) -> String {
        let place = match field.location {
            _ if !self.has_namesake(field) => return field.name.clone(),
            Location::Point => "points",
            Location::Cell => "cells",
            Location::Corner => "corners",
        };
        format!("{} ({place})", field.name)
    }

    /// A field's numbers as they are shown: where a patch has none, it has those of the volume beneath it.
    pub fn read_field(&self, field: &Field, progress: &Progress) -> Result<Tuples> {
        let tuples = field.read(progress)?;
        Ok(self.cells.iter().fold(tuples, |tuples, cells| cells.with_patches_filled(tuples, field.location)))
    }

    /// The least and greatest finite magnitude that the file gives a field.
    pub fn field_range(&self, field: &Field, progress: &Progress) -> Result<Option<[f64; 2]>> {
        let tuples = Tuples { components: field.components, values: field.values.fetch(progress)? };
        let count = self.listed_points.filter(|_| field.location == Location::Point).unwrap_or(usize::MAX);
        let mut is_extra = Vec::new();
        for set in self.sets.iter().filter(|set| set.kind == SetKind::Patch && self.patches_are_extra) {
            if let (Location::Cell, Members::Cells(runs)) = (field.location, &set.members) {
                is_extra.resize(tuples.tuple_count(), false);
                for run in runs {
                    is_extra.get_mut(run.start as usize..run.end as usize).unwrap_or_default().fill(true);
                }
            }
        }
        let own = (0..tuples.tuple_count().min(count)).into_par_iter().with_min_len(CHUNK);
        Ok(finite_range(own.filter(|&tuple| is_extra.get(tuple) != Some(&true)).map(|tuple| tuples.magnitude(tuple))))
    }

    /// Its mesh, lines and points, each with its links.
    pub fn geometries(&self) -> impl Iterator<Item = (&Mesh, &Links)> {
        let others = self.lines.iter().chain(&self.points).map(|geometry| (&geometry.mesh, &geometry.links));
        [(&self.mesh, &self.links)].into_iter().chain(others)
    }
}

/// A mesh of one kind of primitive, and how it finds its values among a model's fields.
#[derive(Clone, Debug, Default)]
pub struct Geometry {
    pub mesh: Mesh,
    pub links: Links,
}

/// What sort of thing a model is, which decides how it first looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ModelKind {
    /// An ordinary model, Y up. Without normals it is smoothed up to a crease angle.
    #[default]
    Surface,
    /// An ordinary model or a cloud in map coordinates, Z up.
    Survey,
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

/// How the mesh's vertices and primitives find their field values.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// How many tuples a point field has.
    pub point_count: usize,
    /// Each vertex's point; `None` where vertex `i` is point `i`. Point `point_count + i` is `blends[i]`.
    pub point_of_vertex: Option<Shared<u32>>,
    /// Points that the file lacks, such as those on a cut.
    pub blends: Shared<Blend>,
    /// The cell of each triangle, segment or point; `None` where primitive `i` is cell `i`.
    pub cell_of_primitive: Option<Shared<u32>>,
}

impl Links {
    pub fn point(&self, vertex: usize) -> usize {
        self.point_of_vertex.as_ref().map_or(vertex, |points| points[vertex] as usize)
    }

    pub fn cell(&self, primitive: usize) -> usize {
        self.cell_of_primitive.as_ref().map_or(primitive, |cells| cells[primitive] as usize)
    }
}

/// A point whose values are `from + (to - from) * t`. Either end may be an earlier blend, and `t` may be any number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Blend {
    pub from: u32,
    pub to: u32,
    pub t: f64,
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
