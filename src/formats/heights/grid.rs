//! From heights in rows and columns to a surface.

use std::sync::Arc;

use glam::{DAffine2, DVec2, DVec3, Vec2, Vec3};
use rayon::prelude::*;

use crate::base::{CHUNK, Error, Progress, Result};
use crate::data::{
    Bounds, Field, Geometry, Links, Location, Mesh, Model, ModelKind, Numbers, Primitive, Warning, finite_range,
};
use crate::formats::limits::MAX_TRIANGLES;
use crate::formats::{ReadContext, TableAs};

/// Heights this large stand for no data: programs write the limits of f32, often without declaring them.
pub const NO_DATA_MAGNITUDE: f64 = 1e38;
/// Areas are squares of lengths, and must fit in f32.
const MAX_COORDINATE: f64 = 1e18;
const BYTES_PER_HEIGHT: usize = 56;

/// Heights at every pair of an x and a y, row by row, with NaN for none.
pub struct Grid {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub heights: Numbers,
    /// Takes `xs` and `ys` to the file's own coordinates.
    pub map_from_grid: DAffine2,
    /// How far a picture reaches past the outer heights, in `xs` and `ys`. A raster's heights are at its cells' centres.
    pub margin: f64,
    pub warnings: Vec<Warning>,
}

/// Refuses a grid that is too large, before anything is read into it.
pub fn check_size(columns: usize, rows: usize) -> Result<()> {
    let (count, size) = (columns.saturating_mul(rows), format!("a grid of {columns} by {rows} heights"));
    if columns < 2 || rows < 2 {
        Err(Error::new(format!("{size} is no surface; it takes at least 2 by 2")))
    } else if count > MAX_TRIANGLES / 2 {
        Err(Error::new(format!("{size} is over the limit of {} million", MAX_TRIANGLES / 2_000_000)))
    } else {
        // The optimiser would drop an allocation that nothing looks at.
        let mut trial = Vec::<u8>::new();
        let outcome = trial.try_reserve_exact(count * BYTES_PER_HEIGHT);
        std::hint::black_box(trial);
        outcome.map_err(|_| Error::new(format!("there is not enough memory for {size}")))
    }
}

/// 0, 1, 2 and so on.
pub fn counting(count: usize) -> Vec<f64> {
    (0..count).map(|index| index as f64).collect()
}

pub fn degrees_warning() -> Warning {
    Warning::new("x and y are degrees of longitude and latitude, so areas and slopes are not true to the ground")
}

impl Grid {
    /// A raster whose cells' centres are at whole numbers before `map_from_grid`.
    pub fn raster(columns: usize, heights: Numbers, map_from_grid: DAffine2) -> Self {
        let (xs, ys) = (counting(columns), counting(heights.len() / columns));
        Self { xs, ys, heights, map_from_grid, margin: 0.5, warnings: Vec::new() }
    }

    pub fn into_model(self, context: &ReadContext) -> Result<Model> {
        let progress = &context.progress;
        let Self { xs, ys, heights, map_from_grid, margin, warnings } = self;
        let (columns, rows) = (xs.len(), ys.len());
        let (first, last) = (DVec2::new(xs[0], ys[0]), DVec2::new(xs[columns - 1], ys[rows - 1]));
        let (low, high) = (first.min(last) - margin, first.max(last) + margin);
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)].map(|at| map_from_grid.transform_point2(at));
        let handedness = map_from_grid.matrix2.determinant() * (last - first).element_product();
        if !handedness.is_normal() {
            return Err(Error::new("the grid's cells have no usable size"));
        }
        let place = |at: usize| map_from_grid.transform_point2(DVec2::new(xs[at % columns], ys[at / columns]));
        let mesh = vertices(&corners, place, &heights, progress)?;
        progress.report(0.8)?;
        if context.table == TableAs::Points {
            return Ok(Model { warnings, ..point_model(mesh, heights) });
        }
        let vertex = |at: usize| (!heights.get(at).is_nan()).then_some(at as u32);
        let (triangles, diagonals) = lattice_triangles(columns, rows, handedness < 0.0, vertex, progress)?;
        if triangles.is_empty() {
            return Err(Error::new("no three neighbouring cells have heights, so there is no surface"));
        }
        let mesh = Mesh { triangles: triangles.into(), diagonals: Some(diagonals.into()), ..mesh };
        Ok(Model { warnings, ..height_model(mesh, heights) })
    }
}

pub fn height_model(mesh: Mesh, heights: Numbers) -> Model {
    let field = Field::new("height", Location::Point, 1, heights);
    Model { fields: vec![field], ..Model::from_mesh(ModelKind::Heights, mesh) }
}

/// The vertices that have a height, as a cloud.
fn point_model(vertices: Mesh, heights: Numbers) -> Model {
    let kept: Vec<u32> = (0..heights.len() as u32).filter(|&at| !heights.get(at as usize).is_nan()).collect();
    let positions = Arc::new(kept.iter().map(|&at| vertices.positions[at as usize]).collect());
    let (links, origin) = (Links { point_count: heights.len(), ..Links::default() }, vertices.origin);
    let points = Geometry {
        mesh: Mesh { origin, positions, primitive: Primitive::Points, ..Mesh::default() },
        links: Links { point_of_vertex: Some(kept.into()), ..links.clone() },
    };
    Model {
        kind: ModelKind::Survey,
        points: Some(points),
        links,
        ..height_model(Mesh { origin, ..Mesh::default() }, heights)
    }
}

/// A vertex for each height, with uv across the box around `extent`. Those without a height lie on the floor.
pub fn vertices(
    extent: &[DVec2],
    place: impl Fn(usize) -> DVec2 + Sync,
    heights: &Numbers,
    progress: &Progress,
) -> Result<Mesh> {
    let indices = || (0..heights.len()).into_par_iter().with_min_len(1 << 14);
    let [floor, top] =
        finite_range(indices().map(|at| heights.get(at))).ok_or(Error::new("every height is missing"))?;
    let bounds = Bounds::of(extent.iter().flat_map(|corner| [corner.extend(floor), corner.extend(top)]));
    if !bounds.corners().iter().all(|corner| corner.abs().cmplt(DVec3::splat(MAX_COORDINATE)).all()) {
        return Err(Error::new(format!("a coordinate or height is over the limit of {MAX_COORDINATE:e}")));
    }
    if bounds.size().truncate().min_element() == 0.0 {
        return Err(Error::new("the heights have no extent along x or y"));
    }
    // Each axis has an origin of its own: fractions of a degree must not be lost beside thousands of metres.
    let origin_along = |axis| Mesh::origin_for(Bounds { min: bounds.min * axis, max: bounds.max * axis });
    let origin: DVec3 = DVec3::AXES.into_iter().map(origin_along).sum();
    let (corner, uv_per_length) = (bounds.min.truncate(), bounds.size().truncate().recip());
    let vertex = |at: usize| -> (_, Vec2) {
        let place = place(at);
        ((place.extend(heights.get(at).max(floor)) - origin).as_vec3(), ((place - corner) * uv_per_length).as_vec2())
    };
    // Zeroed memory costs nothing until it is written, so this can stop after any chunk.
    let (mut positions, mut uvs) =
        (bytemuck::zeroed_vec::<Vec3>(heights.len()), bytemuck::zeroed_vec::<Vec2>(heights.len()));
    positions.par_chunks_mut(CHUNK).zip(uvs.par_chunks_mut(CHUNK)).enumerate().try_for_each(
        |(chunk, (positions, uvs))| {
            for ((position, uv), at) in positions.iter_mut().zip(uvs).zip(chunk * CHUNK..) {
                (*position, *uv) = vertex(at);
            }
            progress.check()
        },
    )?;
    Ok(Mesh { origin, positions: Arc::new(positions), uvs: Some(Arc::new(uvs)), ..Mesh::default() })
}

/// The triangles over a lattice, with their [`Mesh::diagonals`]: two where a cell has four vertices, one where it has
/// three. They face up if columns run east and rows north, or if the lattice `is_mirrored` from that.
pub fn lattice_triangles(
    columns: usize,
    rows: usize,
    is_mirrored: bool,
    vertex: impl Fn(usize) -> Option<u32> + Sync,
    progress: &Progress,
) -> Result<(Vec<[u32; 3]>, Vec<u8>)> {
    let (second, fourth) = if is_mirrored { (columns, 1) } else { (1, columns) };
    let ring = |at: usize| [vertex(at), vertex(at + second), vertex(at + columns + 1), vertex(at + fourth)];
    let rings = |row: usize| (row * columns..(row + 1) * columns - 1).map(ring);
    let count_in = |row| rings(row).map(|ring| ring.iter().flatten().count().saturating_sub(2)).sum::<usize>();
    let counts: Vec<usize> =
        (0..rows - 1).into_par_iter().map(|row| progress.check().map(|()| count_in(row))).collect::<Result<_>>()?;
    let total = counts.iter().sum();
    let (mut triangles, mut diagonals) = (vec![[0; 3]; total], vec![0; total]);
    let mut rest = (&mut triangles[..], &mut diagonals[..]);
    let share = |&count: &usize| rest.0.split_off_mut(..count).zip(rest.1.split_off_mut(..count));
    let shares: Vec<_> = counts.iter().filter_map(share).collect();
    shares.into_par_iter().enumerate().try_for_each(|(row, (triangles, diagonals))| {
        let mut next = 0;
        let mut add = |triangle, diagonal| {
            (triangles[next], diagonals[next]) = (triangle, diagonal);
            next += 1;
        };
        for ring in rings(row) {
            match ring {
                [Some(a), Some(b), Some(c), Some(d)] => {
                    add([a, b, c], 0b100);
                    add([a, c, d], 0b001);
                }
                [None, Some(a), Some(b), Some(c)]
                | [Some(a), None, Some(b), Some(c)]
                | [Some(a), Some(b), None, Some(c)]
                | [Some(a), Some(b), Some(c), None] => add([a, b, c], 0),
                _ => {}
            }
        }
        progress.check()
    })?;
    Ok((triangles, diagonals))
}
