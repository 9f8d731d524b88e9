mod edges;
mod normals;
mod pick;
mod prepare;
mod shapes;
mod simplify;
mod uv;

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{Shape, ShapeKind};
use crate::base::Progress;
use crate::data::{Mesh, Model, ModelKind};

fn shape(kind: ShapeKind, resolution: [u32; 2]) -> Model {
    Shape { resolution: Some(resolution), ..Shape::new(kind) }.build().unwrap()
}

fn mesh(positions: Vec<Vec3>, triangles: Vec<[u32; 3]>) -> Mesh {
    Mesh { positions: Arc::new(positions), triangles: Arc::new(triangles), ..Mesh::default() }
}

fn surface(mesh: Mesh) -> Model {
    Model::from_mesh(ModelKind::Surface, mesh)
}

/// Only the positions and triangles, with one vertex at each position.
fn welded(source: &Mesh) -> Mesh {
    let mut positions = Vec::new();
    let mut index = |corner: Vec3| {
        positions.iter().position(|&known| known == corner).unwrap_or_else(|| {
            positions.push(corner);
            positions.len() - 1
        }) as u32
    };
    let triangles = source.triangles.iter().map(|&triangle| source.corners(triangle).map(&mut index)).collect();
    mesh(positions, triangles)
}

/// Only the positions and triangles, with three vertices for each triangle.
fn soup(source: &Mesh) -> Mesh {
    let positions = source.triangles.iter().flat_map(|&triangle| source.corners(triangle)).collect();
    mesh(positions, (0..source.triangles.len() as u32).map(|i| [3 * i, 3 * i + 1, 3 * i + 2]).collect())
}

fn placed(source: &Mesh, place: impl Fn(Vec3) -> Vec3) -> Mesh {
    Mesh { positions: Arc::new(source.positions.iter().copied().map(place).collect()), ..source.clone() }
}

fn together(meshes: &[Mesh]) -> Mesh {
    let (mut positions, mut triangles) = (Vec::new(), Vec::new());
    for each in meshes {
        triangles.extend(each.triangles.iter().map(|triangle| triangle.map(|vertex| vertex + positions.len() as u32)));
        positions.extend(each.positions.iter());
    }
    mesh(positions, triangles)
}

fn cube() -> Mesh {
    Shape::new(ShapeKind::Box).build().unwrap().mesh
}

/// Zero for a triangle without area.
fn unit_normal(mesh: &Mesh, triangle: [u32; 3]) -> Vec3 {
    let [a, b, c] = triangle.map(|vertex| mesh.point(vertex));
    (b - a).cross(c - a).normalize_or_zero().as_vec3()
}

/// A point in the cube from -1 to 1.
fn random_point(random: &mut fastrand::Rng) -> DVec3 {
    DVec3::new(random.f64(), random.f64(), random.f64()) * 2.0 - 1.0
}
