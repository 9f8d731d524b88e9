//! A mesh and its arrays as a file gives them, and the checks that make them safe to use.

use std::sync::Arc;

use glam::DVec3;
use rayon::prelude::*;

use super::high_order::{ORDERS, WEIGHTS};
use super::numbers::Scalar;
use super::reading::Allowance;
use crate::base::{CHUNK, Result};
use crate::data::cells::{Elements, Grid, Lattice, Topology, cell_type};
use crate::data::{Field, Labels, Location, Members, NamedSet, Numbers, SetKind};
use crate::filters::skin::Form;
use crate::formats::limits::MAX_POINTS;

/// Beyond this, differences of coordinates overflow f32.
const MAX_COORDINATE: f64 = 1e37;
/// What a quadrilateral of the skin takes while it is built.
pub const FACE_BYTES: usize = 80;

#[derive(Clone)]
pub struct DataSet {
    pub coordinates: Coordinates,
    pub topology: Topology,
    /// Where a grid's first point is in the grid that it is a piece of.
    pub grid_start: [i64; 3],
    /// As [`crate::data::Cells::is_covered`].
    pub is_covered: bool,
    pub arrays: Vec<Array>,
    /// Several may share a name, and then become one.
    pub sets: Vec<NamedSet>,
    pub labels: Labels,
    pub warnings: Vec<String>,
}

#[derive(Clone)]
pub enum Coordinates {
    /// x, y and z of one point after another.
    Listed(Numbers),
    Lattice(Lattice),
}

#[derive(Clone)]
pub struct Array {
    pub field: Field,
    pub role: Role,
}

/// What a file says that an array is for. Fields are offered in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    ActiveScalars,
    ActiveVectors,
    Plain,
    Identifiers,
    /// The solver's own numbers, which become labels too.
    GlobalIds,
    Normals,
    TextureCoordinates,
    /// From 0 to 255.
    Colors,
}

impl Array {
    /// Settles the role of an array that the file stores as `scalar` and marks as `role`.
    pub fn new(field: Field, scalar: Scalar, role: Role) -> Self {
        let role = match (role, field.components) {
            (Role::ActiveScalars, 3 | 4) if scalar == Scalar::U8 => Role::Colors,
            (Role::Normals, 3) | (Role::TextureCoordinates, 2 | 3) => role,
            (Role::Normals | Role::TextureCoordinates, _) => Role::Plain,
            (_, 1) if ["GlobalNodeId", "GlobalElementId"].contains(&field.name.as_str()) => Role::GlobalIds,
            _ if field.name.starts_with("vtkOriginal") || [ORDERS, WEIGHTS].contains(&field.name.as_str()) => {
                Role::Identifiers
            }
            _ => role,
        };
        Self { field, role }
    }
}

impl Coordinates {
    pub fn len(&self) -> usize {
        match self {
            Self::Listed(numbers) => numbers.len() / 3,
            Self::Lattice(lattice) => lattice.size().iter().product(),
        }
    }

    pub fn listed(numbers: Numbers) -> Result<Self> {
        let is_bad = |coordinate: f64| coordinate.is_nan() || coordinate.abs() > MAX_COORDINATE;
        let bad = match &numbers {
            Numbers::F32(values) => first_where(values, |value| is_bad(value.into())),
            Numbers::F64(values) => first_where(values, is_bad),
        };
        match bad {
            Some(index) => Err(format!("point {} has {}", index / 3, bad_coordinate(numbers.get(index))).into()),
            None if numbers.len() / 3 > MAX_POINTS => Err(format!("there are more than {MAX_POINTS} points").into()),
            None => Ok(Self::Listed(numbers)),
        }
    }

    pub fn lattice(lattice: Lattice) -> Result<Self> {
        let reach = |axis: &Vec<f64>| axis.iter().map(|value| value.abs()).max_by(f64::total_cmp).unwrap_or(0.0);
        let reach = DVec3::from(lattice.axes.each_ref().map(reach));
        let transform = lattice.point_from_axes;
        let farthest = (transform.matrix3.abs() * reach + transform.translation.abs()).element_sum();
        if farthest.is_nan() || farthest > MAX_COORDINATE {
            return Err(format!("the grid has {}", bad_coordinate(farthest)).into());
        }
        Ok(Self::Lattice(lattice))
    }
}

fn bad_coordinate(coordinate: f64) -> String {
    format!("a coordinate that is {} ({coordinate:e})", if coordinate.is_finite() { "too large" } else { "not finite" })
}

/// The first index whose value is `wanted`. Each run is tested without branches, since there is rarely one.
fn first_where<T: Copy + Sync>(values: &[T], wanted: impl Fn(T) -> bool + Sync) -> Option<usize> {
    let run =
        values.par_chunks(CHUNK).position_first(|run| run.iter().fold(false, |any, &value| any | wanted(value)))?;
    (run * CHUNK..values.len()).find(|&index| wanted(values[index]))
}

/// The first index from whose value to the next the step is `wanted`, found as [`first_where`] finds a value.
pub fn first_step_where(values: &[u32], wanted: impl Fn(u32, u32) -> bool + Sync) -> Option<usize> {
    let runs = values.par_chunks(CHUNK).zip(values.get(1..)?.par_chunks(CHUNK));
    let run = runs.position_first(|(from, to)| from.iter().zip(to).fold(false, |any, (&a, &b)| any | wanted(a, b)))?;
    (run * CHUNK..values.len() - 1).find(|&index| wanted(values[index], values[index + 1]))
}

/// One more than the greatest of `indices`.
pub fn count_named_by(indices: &[u32]) -> usize {
    let greatest = |run: &[u32]| run.iter().fold(0, |greatest, &index| index.max(greatest));
    indices.par_chunks(4 * CHUNK).map(greatest).max().map_or(0, |last| last as usize + 1)
}

impl DataSet {
    pub fn new(coordinates: Coordinates, topology: Topology) -> Self {
        Self {
            coordinates,
            topology,
            grid_start: [0; 3],
            is_covered: false,
            arrays: Vec::new(),
            sets: Vec::new(),
            labels: Labels::default(),
            warnings: Vec::new(),
        }
    }

    pub fn empty() -> Self {
        Self::new(Coordinates::Listed(Vec::<f32>::new().into()), Topology::Listed(Arc::default()))
    }

    /// Makes all of its cells a block.
    pub fn named(mut self, name: impl Into<String>) -> Self {
        let members = Members::Cells(std::iter::once(0..self.topology.len() as u32).collect());
        self.sets.insert(0, NamedSet { name: name.into(), kind: SetKind::Block, members });
        self
    }

    /// How many tuples an array has.
    pub fn count(&self, location: Location) -> usize {
        match location {
            Location::Point => self.coordinates.len(),
            Location::Cell => self.topology.len(),
            Location::Corner => self.topology.corner_count(),
        }
    }

    pub fn skip_text_array(&mut self, name: &str) {
        self.warnings.push(format!("the array {name:?} holds text, which cannot be contoured"));
    }
}

/// A grid of `size` points, none of them 0, unless it is too large.
pub fn grid(size: [usize; 3], allowance: &Allowance) -> Result<Topology> {
    let [x, y, z] = size;
    if x.saturating_mul(y).saturating_mul(z) > MAX_POINTS {
        return Err(format!("a grid of {x} x {y} x {z} points is beyond the limit of {MAX_POINTS} points").into());
    }
    let grid = Grid { size, hidden: None };
    let sides = if grid.dimension() == 3 { 2 } else { 1 };
    allowance.spend(sides * (x * y + y * z + z * x), FACE_BYTES)?;
    Ok(Topology::Grid(grid))
}

/// Checks that offsets, which begin with 0, never fall and end with the connectivity.
pub fn check_offsets(offsets: &[u32], connectivity_len: usize) -> Result<()> {
    if let Some(cell) = first_step_where(offsets, |from, to| from > to) {
        return Err(format!("the offsets are out of order or out of range at cell {cell}").into());
    }
    match (offsets.first(), offsets.last()) {
        (Some(0), Some(&last)) if last as usize == connectivity_len => Ok(()),
        _ => Err(format!("the offsets do not run from 0 to the connectivity's {connectivity_len} entries").into()),
    }
}

/// The topology of cells whose offsets are checked, if each has the nodes that its type needs and they all exist.
pub fn listed(elements: Elements, point_count: usize) -> Result<Topology> {
    let missing_point = |cell: usize, node: u32| match node {
        u32::MAX => format!("cell {cell} has a point index that is negative or out of range"),
        _ => format!("cell {cell} has the point index {node}, which is out of range for {point_count} points"),
    };
    let bound = u32::try_from(point_count).unwrap_or(u32::MAX);
    if let Some(index) = first_where(&elements.connectivity, |node| node >= bound) {
        let cell = elements.offsets.partition_point(|&offset| offset as usize <= index) - 1;
        return Err(missing_point(cell, elements.connectivity[index]).into());
    }
    for (mut run, form) in Form::runs(&elements) {
        let (cell, count) = (run.start, elements.corners(run.start).len());
        if let Some(needed) = form.shape().map(|shape| shape.node_count()).filter(|&needed| count < needed) {
            return Err(format!(
                "cell {cell} has {count} points, but its type ({}) needs {needed}",
                elements.types[cell]
            )
            .into());
        }
        if matches!(form, Form::Polyhedron) {
            run.try_for_each(|cell| {
                let mut nodes = elements.polyhedron_faces(cell).flatten().peekable();
                nodes.peek().ok_or_else(|| format!("cell {cell} is a polyhedron with no faces"))?;
                nodes.find(|&&node| node as usize >= point_count).map_or(Ok(()), |&node| Err(missing_point(cell, node)))
            })?;
        }
    }
    Ok(Topology::Listed(Arc::new(elements)))
}

/// A polyhedron's faces as [`Elements::polyhedra`] holds them, from a stream that begins with their number.
pub fn polyhedron_faces(stream: &[u32]) -> Option<&[u32]> {
    let (&count, faces) = stream.split_first()?;
    let end = (0..count).try_fold(0, |start: usize, _| Some(start + 1 + *faces.get(start)? as usize))?;
    faces.get(..end)
}

/// The cells of polygonal data, from the offsets and connectivity of its vertices, lines, polygons and strips.
pub fn polygonal_cells(lists: [Option<(Vec<u32>, Vec<u32>)>; 4]) -> Result<Elements> {
    use cell_type::{POLY_LINE, POLY_VERTEX, POLYGON, STRIP};
    let mut all = Elements::default();
    for (cell_type, list) in [POLY_VERTEX, POLY_LINE, POLYGON, STRIP].into_iter().zip(lists) {
        if let Some((offsets, connectivity)) = list {
            let types = vec![cell_type; offsets.len() - 1];
            append(&mut all, Elements { types, offsets, connectivity, polyhedra: Vec::new() }, 0)?;
        }
    }
    Ok(all)
}

/// Adds cells whose points are numbered from `first_point`.
pub fn append(all: &mut Elements, more: Elements, first_point: u32) -> Result<()> {
    let (first_cell, first_corner) = (all.types.len(), all.connectivity.len());
    if (first_corner + more.connectivity.len()).max(first_cell + more.types.len()) >= u32::MAX as usize {
        return Err(format!("the cells have more than {} nodes in all", u32::MAX).into());
    }
    if first_cell == 0 && first_point == 0 && all.connectivity.capacity() == 0 {
        *all = more;
        return Ok(());
    }
    for &(cell, _) in &more.polyhedra {
        let mut faces = Vec::new();
        for ring in more.polyhedron_faces(cell as usize) {
            faces.push(ring.len() as u32);
            faces.extend(ring.iter().map(|node| node + first_point));
        }
        all.polyhedra.push((cell + first_cell as u32, faces.into()));
    }
    all.types.extend(more.types);
    all.offsets.extend(more.offsets[1..].iter().map(|offset| offset + first_corner as u32));
    all.connectivity.extend(more.connectivity.iter().map(|node| node + first_point));
    Ok(())
}
