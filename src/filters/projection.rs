//! Texture coordinates for meshes that have none.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, vec2, vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::normals::face_normal;
use super::split::with_copies;
use super::surfaces::right_and_up;
use crate::base::{CHUNK, Progress, Result, choice};
use crate::data::{Mesh, Model, ModelKind, Part};

choice! {
    /// How a picture is laid on a mesh. Each is upright and reads the right way round from outside.
    pub enum UvProjection {
        /// Once across the flat side, or across the front if there is none.
        #[default]
        Planar = "planar",
        /// Once round the up axis, with the seam at the back. Flat ends get the picture from above or below.
        Cylindrical = "cylindrical",
        /// By longitude and latitude, with the seam at the back.
        Spherical = "spherical",
        /// From whichever of six sides a triangle faces.
        Box = "box",
    }
}

/// Projects onto all parts or, given `None`, onto those without uv in the way that suits their shape.
pub fn projected(model: &Model, projection: Option<UvProjection>, progress: &Progress) -> Result<Model> {
    let mesh = &model.mesh;
    let keeps_uvs = |part: &Part| projection.is_none() && part.has_uvs && mesh.uvs.is_some();
    if model.parts.iter().all(keeps_uvs) {
        return Ok(model.clone());
    }
    let mut bare = mesh.clone();
    if model.parts.iter().any(keeps_uvs) {
        let parts = model.parts.iter().filter(|part| !keeps_uvs(part));
        bare.triangles = Arc::new(parts.flat_map(|part| &mesh.triangles[part.triangles.clone()]).copied().collect());
    }
    let projector = Projector::new(&bare, model.kind, projection);

    let mut layout = Layout::new(mesh.positions.len());
    for part in model.parts.iter() {
        let kept = mesh.uvs.as_ref().filter(|_| keeps_uvs(part));
        let corner_uvs = |&triangle: &[u32; 3]| match kept {
            Some(uvs) => triangle.map(|vertex| uvs[vertex as usize]),
            None => projector.corner_uvs(triangle),
        };
        for batch in mesh.triangles[part.triangles.clone()].chunks(8 * CHUNK) {
            progress.check()?;
            let uvs: Vec<_> = batch.par_iter().with_min_len(CHUNK).map(corner_uvs).collect();
            batch.iter().zip(uvs).for_each(|(&triangle, uvs)| layout.add(triangle, uvs));
        }
    }

    let mut result = match layout.copies.as_slice() {
        [] => model.clone(),
        copies => with_copies(model, mesh.positions.len(), copies, layout.triangles),
    };
    result.mesh.uvs = Some(Arc::new(layout.uvs));
    result.parts = Arc::new(model.parts.iter().map(|part| Part { has_uvs: true, ..part.clone() }).collect());
    Ok(result)
}

/// Triangles over vertices that have one uv each: a vertex is copied where its corners disagree.
#[derive(Default)]
struct Layout {
    triangles: Vec<[u32; 3]>,
    uvs: Vec<Vec2>,
    is_taken: Vec<bool>,
    copies: Vec<u32>,
    copy_with_uv: FxHashMap<(u32, [u32; 2]), u32>,
}

impl Layout {
    fn new(vertex_count: usize) -> Self {
        Self { uvs: vec![Vec2::ZERO; vertex_count], is_taken: vec![false; vertex_count], ..Self::default() }
    }

    fn add(&mut self, triangle: [u32; 3], uvs: [Vec2; 3]) {
        let triangle = [0, 1, 2].map(|corner| self.vertex_with(triangle[corner], uvs[corner]));
        self.triangles.push(triangle);
    }

    fn vertex_with(&mut self, vertex: u32, uv: Vec2) -> u32 {
        if !std::mem::replace(&mut self.is_taken[vertex as usize], true) || self.uvs[vertex as usize] == uv {
            self.uvs[vertex as usize] = uv;
            return vertex;
        }
        *self.copy_with_uv.entry((vertex, uv.to_array().map(f32::to_bits))).or_insert_with(|| {
            self.copies.push(vertex);
            self.uvs.push(uv);
            self.uvs.len() as u32 - 1
        })
    }
}

struct Projector {
    projection: UvProjection,
    /// The vertices with Y up, centred, and scaled so that the longest side of their box is 1.
    points: Vec<Vec3>,
    /// Each vertex's uv, before seams and poles are mended. Empty for the box, where it depends on the triangle.
    uvs: Vec<Vec2>,
}

impl Projector {
    fn new(mesh: &Mesh, kind: ModelKind, projection: Option<UvProjection>) -> Self {
        let upright = |v: Vec3| if kind == ModelKind::Surface { v } else { vec3(v.x, v.z, -v.y) };
        let bounds = mesh.bounds();
        let (center, longest) = (bounds.center() - mesh.origin, bounds.size().max_element().max(f64::MIN_POSITIVE));
        let place = |position: &Vec3| upright(((position.as_dvec3() - center) / longest).as_vec3());
        let points: Vec<Vec3> = mesh.positions.par_iter().with_min_len(CHUNK).map(place).collect();
        let size = upright((bounds.size() / longest).as_vec3()).abs();

        let flat_side = match kind {
            ModelKind::Heights => Some(Vec3::Y),
            // Solvers wind flat elements either way, so the side that counts is the one first seen.
            ModelKind::Result => flat_side(mesh).map(upright).map(|side| side * side.element_sum().signum()),
            _ => flat_side(mesh).map(upright),
        };
        let projection = projection.unwrap_or(flat_side.map_or(UvProjection::Box, |_| UvProjection::Planar));
        let longitude = |point: Vec3| 0.5 + point.x.atan2(point.z) / TAU;
        let each = |uv: &(dyn Fn(Vec3) -> Vec2 + Sync)| points.par_iter().map(|&point| uv(point)).collect();
        let uvs = match projection {
            UvProjection::Planar => {
                let [right, up] = right_and_up(flat_side.unwrap_or_else(|| thin_side(size)));
                let flatten = |point: Vec3| vec2(point.dot(right), point.dot(up));
                let used = mesh.triangles.as_flattened().par_iter().with_min_len(CHUNK);
                let (min, max) = used
                    .map(|&vertex| flatten(points[vertex as usize]))
                    .map(|point| (point, point))
                    .reduce(|| (Vec2::INFINITY, Vec2::NEG_INFINITY), |a, b| (a.0.min(b.0), a.1.max(b.1)));
                each(&|point| (flatten(point) - min) / (max - min).max(Vec2::splat(1e-9)))
            }
            UvProjection::Cylindrical => each(&|point| vec2(longitude(point), 0.5 + point.y / size.y.max(1e-9))),
            UvProjection::Spherical => {
                each(&|point| vec2(longitude(point), 0.5 + point.y.atan2(point.with_y(0.0).length()) / PI))
            }
            UvProjection::Box => Vec::new(),
        };
        Self { projection, points, uvs }
    }

    fn corner_uvs(&self, triangle: [u32; 3]) -> [Vec2; 3] {
        let points = triangle.map(|vertex| self.points[vertex as usize]);
        let uvs = || triangle.map(|vertex| self.uvs[vertex as usize]);
        match self.projection {
            UvProjection::Planar => uvs(),
            UvProjection::Cylindrical if face_normal(points).y.abs() < 0.99 => mended(uvs(), points),
            UvProjection::Spherical => mended(uvs(), points),
            UvProjection::Cylindrical | UvProjection::Box => {
                let [right, up] = right_and_up(nearest_axis(face_normal(points).into()));
                points.map(|point| vec2(point.dot(right), point.dot(up)) + 0.5)
            }
        }
    }
}

/// Keeps a triangle from running backward through the whole picture at the seam, or twisting at a pole.
fn mended(mut uvs: [Vec2; 3], points: [Vec3; 3]) -> [Vec2; 3] {
    let radii = Vec3::from(points.map(|point| point.with_y(0.0).length()));
    let nearest = radii.min_position();
    let circles_axis = (0..3).map(|k| (uvs[k].x - uvs[(k + 1) % 3].x).round()).sum::<f32>() != 0.0;
    // The axis seldom runs exactly through a vertex, so the nearest one stands in for the pole.
    let has_pole = circles_axis || (1..3).all(|step| 4.0 * radii[nearest] < radii[(nearest + step) % 3]);
    let is_pole = [0, 1, 2].map(|corner| radii[corner] < 1e-6 || has_pole && corner == nearest);
    let others = || (0..3).filter(|&corner| !is_pole[corner]);
    let Some(first) = others().next() else { return uvs };
    let turns = uvs.map(|uv| (uvs[first].x - uv.x).round());
    let middle = others().map(|corner| uvs[corner].x + turns[corner]).sum::<f32>() / others().count() as f32;
    for corner in 0..3 {
        uvs[corner].x =
            if is_pole[corner] { middle - middle.floor() } else { uvs[corner].x + (turns[corner] - middle.floor()) };
    }
    uvs
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The direction that most of a sheet faces, or `None` if the mesh is no sheet.
fn flat_side(mesh: &Mesh) -> Option<Vec3> {
    let add = |a: (DVec3, f64), b: (DVec3, f64)| (a.0 + b.0, a.1 + b.1);
    let areas = |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner.as_dvec3());
        let cross = (b - a).cross(c - a);
        (cross, cross.length())
    };
    let sums = mesh.triangles.par_chunks(CHUNK).map(|chunk| chunk.iter().map(areas).fold((DVec3::ZERO, 0.0), add));
    let (facing, area) = sums.collect::<Vec<_>>().into_iter().fold((DVec3::ZERO, 0.0), add);
    (facing.length() > 0.8 * area).then(|| {
        // A slight tilt, as on a hillside, must not turn the picture.
        let side = facing.normalize().as_vec3();
        if side.dot(nearest_axis(side)) > 0.9 { nearest_axis(side) } else { side }
    })
}

/// The axis along which a box is much thinner than it is deep, or else the front.
fn thin_side(size: Vec3) -> Vec3 {
    if size.min_element() < size.z / 2.0 { Vec3::AXES[size.min_position()] } else { Vec3::Z }
}
