//! The meshes of the built-in shapes.

use std::f64::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec2, Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;

use super::normals::face_normal;
use crate::base::{CHUNK, Formula, Result};
use crate::data::{Bounds, Field, Location, Mesh, Model, ModelKind, Numbers, Shared, finite_range};

/// [`Mesh::diagonals`] for a quadrilateral cut into `a b c` and `a c d`.
const QUAD_DIAGONALS: [u8; 2] = [0b100, 0b001];

/// Columns and rows of cells, each cut in two. Vertices run across, then down.
#[derive(Clone, Copy)]
struct Grid([u32; 2]);

impl Grid {
    /// A value for each column of vertices (side 0) or each row (side 1), from its fraction of the way along.
    fn along<T>(self, side: usize, value: impl Fn(f64) -> T) -> Vec<T> {
        (0..=self.0[side]).map(|step| value(f64::from(step) / f64::from(self.0[side]))).collect()
    }

    fn fractions(self) -> [Vec<f32>; 2] {
        [0, 1].map(|side| self.along(side, |fraction| fraction as f32))
    }

    /// The picture once over the grid, upright.
    fn uvs(self) -> Shared<Vec2> {
        let [across, down] = self.fractions();
        table(&across, &down, |across, down| vec2(across, 1.0 - down))
    }

    fn mesh(self, positions: Shared<Vec3>, normals: Option<Shared<Vec3>>, uvs: Shared<Vec2>) -> Mesh {
        let [columns, rows] = self.0;
        let quads = (0..columns * rows).into_par_iter().with_min_len(CHUNK).map(|cell| {
            let corner = cell + cell / columns;
            let below = corner + columns + 1;
            [[corner, below, below + 1], [corner, below + 1, corner + 1]]
        });
        Mesh {
            positions,
            triangles: Arc::new(quads.collect::<Vec<_>>().into_flattened()),
            normals,
            uvs: Some(uvs),
            diagonals: Some(Arc::new(QUAD_DIAGONALS.repeat((columns * rows) as usize))),
            ..Mesh::default()
        }
    }

    fn flat_mesh(self, positions: Shared<Vec3>, normal: Vec3, uvs: Shared<Vec2>) -> Mesh {
        let normals = Arc::new(vec![normal; positions.len()]);
        self.mesh(positions, Some(normals), uvs)
    }
}

/// A value for each vertex of a grid, from its column's entry and its row's.
fn table<C: Copy + Sync, R: Copy + Sync, T: Send>(
    columns: &[C],
    rows: &[R],
    value: impl Fn(C, R) -> T + Sync,
) -> Shared<T> {
    let width = columns.len() as u32;
    let vertices = (0..width * rows.len() as u32).into_par_iter().with_min_len(CHUNK);
    Arc::new(vertices.map(|i| value(columns[(i % width) as usize], rows[(i / width) as usize])).collect())
}

/// Cosine and sine, exactly 0 at quarter turns, so that seams and poles close.
fn circle(turns: f64) -> Vec2 {
    let (sin, cos) = (turns * TAU).sin_cos();
    Vec2::from([cos, sin].map(|value| if value.abs() < 1e-12 { 0.0 } else { value as f32 }))
}

/// A profile's point (radius, height), turned eastward about y to a longitude given as cosine and sine.
fn revolved(longitude: Vec2, profile: Vec2) -> Vec3 {
    vec3(longitude.x * profile.x, profile.y, -longitude.y * profile.x)
}

fn longitudes(grid: Grid) -> Vec<Vec2> {
    grid.along(0, |across| circle(across - 0.5))
}

/// Flat convex faces that share no vertices.
fn polyhedron<const N: usize>(faces: &[[Vec3; N]], corner_uvs: [Vec2; N]) -> Mesh {
    let fan = |face: usize| (1..N - 1).map(move |k| [0, k, k + 1].map(|corner| (face * N + corner) as u32));
    let normals = faces.iter().flat_map(|face| [face_normal([face[0], face[1], face[2]]).into(); N]);
    Mesh {
        positions: Arc::new(faces.concat()),
        triangles: Arc::new((0..faces.len()).flat_map(fan).collect()),
        normals: Some(Arc::new(normals.collect())),
        uvs: Some(Arc::new(corner_uvs.repeat(faces.len()))),
        ..Mesh::default()
    }
}

pub fn octahedron(corner_uvs: [Vec2; 3]) -> Mesh {
    let points =
        [Vec3::Z, vec3(0.7, 0.7, 0.0), vec3(-0.7, 0.7, 0.0), vec3(-0.7, -0.7, 0.0), vec3(0.7, -0.7, 0.0), Vec3::NEG_Z];
    let faces = [[0, 4, 1], [0, 1, 2], [0, 2, 3], [0, 3, 4], [5, 1, 4], [5, 2, 1], [5, 3, 2], [5, 4, 3]];
    polyhedron(&faces.map(|face| face.map(|point: usize| points[point])), corner_uvs)
}

/// Right and up for someone who looks at a side of a Y-up object from `outward`, a unit vector.
pub fn right_and_up(outward: Vec3) -> [Vec3; 2] {
    let right = Vec3::Y.cross(outward).normalize_or(Vec3::X);
    [right, outward.cross(right)]
}

pub fn cube(corner_uvs: [Vec2; 4]) -> Mesh {
    let faces = [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y].map(|outward| {
        let [right, up] = right_and_up(outward);
        [-right - up, right - up, right + up, up - right].map(|corner| outward + corner)
    });
    Mesh { diagonals: Some(Arc::new(QUAD_DIAGONALS.repeat(faces.len()))), ..polyhedron(&faces, corner_uvs) }
}

/// Each column's x and each row's y in a rectangle about the origin.
fn rectangle(grid: Grid, [width, height]: [f64; 2]) -> [Vec<f64>; 2] {
    [grid.along(0, |across| (across - 0.5) * width), grid.along(1, |down| (0.5 - down) * height)]
}

pub fn plane(resolution: [u32; 2], size: [f64; 2], corner_uvs: [Vec2; 4]) -> Mesh {
    let grid = Grid(resolution);
    let ([xs, ys], [across, down]) = (rectangle(grid, size), grid.fractions());
    let [bottom_left, bottom_right, top_right, top_left] = corner_uvs;
    let uvs = table(&across, &down, |across, down| {
        top_left.lerp(top_right, across).lerp(bottom_left.lerp(bottom_right, across), down)
    });
    grid.flat_mesh(table(&xs, &ys, |x, y| vec3(x as f32, y as f32, 0.0)), Vec3::Z, uvs)
}

pub fn wave(resolution: [u32; 2]) -> Mesh {
    let grid = Grid(resolution);
    let profile = |side, half_waves: f64| grid.along(side, |t| (20.0 * t - 10.0, (half_waves * PI * t).sin()));
    let positions =
        table(&profile(0, 4.0), &profile(1, 3.0), |(x, a), (z, b)| vec3(x as f32, (a + b) as f32, z as f32));
    // Each cell is flat, and its normal follows from one slope along x and one along z.
    let normals = table(&slopes(&profile(0, 4.0)), &slopes(&profile(1, 3.0)), |[left, right], [back, front]| {
        let normal =
            |x: Option<f32>, z: Option<f32>| x.zip(z).map_or(Vec3::ZERO, |(x, z)| vec3(-x, 1.0, -z).normalize());
        // The cells on the diagonal touch the vertex with both of their triangles.
        (2.0 * (normal(left, back) + normal(right, front)) + normal(left, front) + normal(right, back)).normalize()
    });
    grid.mesh(positions, Some(normals), grid.uvs())
}

/// The slope before and after each point of a line.
fn slopes(line: &[(f64, f64)]) -> Vec<[Option<f32>; 2]> {
    let after =
        |index: usize| Some((line.get(index + 1)?, line[index])).map(|(b, a)| ((b.1 - a.1) / (b.0 - a.0)) as f32);
    (0..line.len()).map(|index| [index.checked_sub(1).and_then(after), after(index)]).collect()
}

pub fn sphere(resolution: [u32; 2], flattening: f64) -> Mesh {
    let grid = Grid(resolution);
    let polar_radius = (1.0 - flattening) as f32;
    let latitude = |down: f64| circle((0.5 - down) / 2.0);
    let points = grid.along(1, |down| latitude(down) * vec2(1.0, polar_radius));
    let normals = grid.along(1, |down| (latitude(down) * vec2(polar_radius, 1.0)).normalize());
    surface_of_revolution(grid, &points, &normals)
}

pub fn torus(resolution: [u32; 2], size: [f64; 2]) -> Mesh {
    let grid = Grid(resolution);
    let [ring_radius, tube_radius] = size.map(|radius| radius as f32);
    let normals = grid.along(1, |down| circle(0.5 - down));
    let points: Vec<_> = normals.iter().map(|&normal| Vec2::X * ring_radius + normal * tube_radius).collect();
    surface_of_revolution(grid, &points, &normals)
}

fn surface_of_revolution(grid: Grid, points: &[Vec2], normals: &[Vec2]) -> Mesh {
    let [points, normals] = [points, normals].map(|profile| table(&longitudes(grid), profile, revolved));
    grid.mesh(points, Some(normals), grid.uvs())
}

pub fn ring(resolution: [u32; 2], [inner, outer]: [f64; 2]) -> Mesh {
    let grid = Grid(resolution);
    let profile = grid.along(1, |down| Vec2::X * (inner + (outer - inner) * down) as f32);
    let [around, outward] = grid.fractions();
    let uvs = table(&around, &outward, |around, outward| vec2(outward, around));
    grid.flat_mesh(table(&longitudes(grid), &profile, revolved), Vec3::Y, uvs)
}

/// Where the formula has no finite value, the surface has a hole.
pub fn heights(resolution: [u32; 2], size: [f64; 2], formula: &str) -> Result<Model> {
    let parsed = Formula::parse(formula, &["x", "y"])?;
    let grid = Grid(resolution);
    let [xs, ys] = rectangle(grid, size);
    let heights = table(&xs, &ys, |x, y| {
        Some(parsed.evaluate(&[x, y])).filter(|&height| (height as f32).is_finite()).unwrap_or(f64::NAN)
    });
    let [low, high] = finite_range(heights.par_iter().copied())
        .ok_or_else(|| format!("the formula \"{formula}\" has no finite value anywhere on the surface"))?;
    let corner = DVec2::from(size) / 2.0;
    let origin = Mesh::origin_for(Bounds { min: (-corner).extend(low), max: corner.extend(high) });
    let place = |(vertex, &height): (usize, &f64)| {
        vec3(xs[vertex % xs.len()] as f32, ys[vertex / xs.len()] as f32, (height.max(low) - origin.z) as f32)
    };
    let positions = heights.par_iter().enumerate().with_min_len(CHUNK).map(place).collect();

    let mut mesh = Mesh { origin, ..grid.mesh(Arc::new(positions), None, grid.uvs()) };
    if heights.iter().any(|height| height.is_nan()) {
        let is_whole = |triangle: &[u32; 3]| triangle.iter().all(|&vertex| !heights[vertex as usize].is_nan());
        let kept = mesh.triangles.iter().zip(QUAD_DIAGONALS.iter().cycle()).filter(|(triangle, _)| is_whole(triangle));
        let (triangles, diagonals): (Vec<[u32; 3]>, Vec<u8>) = kept.map(|(&corners, &bits)| (corners, bits)).unzip();
        (mesh.triangles, mesh.diagonals) = (Arc::new(triangles), Some(Arc::new(diagonals)));
    }
    let field = Field::new("height", Location::Point, 1, Numbers::F64(heights));
    Ok(Model { fields: vec![field], ..Model::from_mesh(ModelKind::Heights, mesh) })
}
