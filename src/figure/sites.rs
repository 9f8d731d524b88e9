//! Between points in a file's own coordinates and the surface as it is drawn.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::base::Progress;
use crate::data::{Field, Links, Location, Mesh, Tuples};
use crate::workspace::{Pick, Surface};

/// The picked point before deformation and exaggeration, as `probes` and `line_plot` hold it.
pub fn file_position(pick: &Pick<'_>) -> DVec3 {
    let surface = &pick.drawable.surface;
    let unmoved = unmover(surface);
    let vertices = surface.model.mesh.triangles[pick.hit.triangle];
    vertices.into_iter().zip(pick.hit.weights).map(|(vertex, weight)| unmoved(vertex) * weight).sum()
}

/// The drawn triangles, with their corners where the file has them.
pub(super) fn unmoved_mesh(surface: &Surface) -> Mesh {
    let mesh = &surface.model.mesh;
    if surface.recipe.deformation.is_none() && surface.recipe.exaggeration == 1.0 {
        return mesh.clone();
    }
    let (origin, unmoved) = (surface.source.mesh.origin, unmover(surface));
    let vertices = (0..mesh.positions.len() as u32).into_par_iter();
    let positions: Vec<Vec3> = vertices.map(|vertex| (unmoved(vertex) - origin).as_vec3()).collect();
    Mesh { origin, positions: positions.into(), ..mesh.clone() }
}

/// Takes a vertex back to where the file has it.
fn unmover(surface: &Surface) -> impl Fn(u32) -> DVec3 + Sync {
    let (model, recipe) = (&surface.model, &surface.recipe);
    let deformation = recipe.deformation.as_ref().and_then(|deformation| {
        let is_it = |field: &&Field| field.name == deformation.field && field.location == Location::Point;
        Some((model.fields.iter().find(is_it)?.read(&Progress::default()).ok()?, deformation.scale))
    });
    let stretch = DVec3::new(1.0, 1.0, if recipe.exaggeration == 0.0 { 1.0 } else { recipe.exaggeration });
    move |vertex| {
        let point = model.links.point(vertex as usize);
        let shift = deformation
            .as_ref()
            .map_or(DVec3::ZERO, |(field, scale)| displacement(field, &model.links, point) * *scale);
        model.mesh.point(vertex) / stretch - shift
    }
}

fn displacement(field: &Tuples, links: &Links, point: usize) -> DVec3 {
    if let Some(blend) = point.checked_sub(links.point_count).map(|index| links.blends[index]) {
        let [from, to] = [blend.from, blend.to].map(|end| displacement(field, links, end as usize));
        return from.lerp(to, blend.t);
    }
    let shift = [0, 1, 2].map(|axis| if axis < field.components { field.component(point, axis) } else { 0.0 });
    Some(DVec3::from(shift)).filter(|shift| shift.is_finite()).unwrap_or_default()
}

/// A point of a mesh.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub triangle: usize,
    pub weights: DVec3,
}

impl Site {
    pub fn nearest(mesh: &Mesh, point: DVec3) -> Option<Self> {
        let offset = point - mesh.origin;
        let measured = |(triangle, &vertices): (usize, &[u32; 3])| {
            let corners = mesh.corners(vertices).map(|corner| corner.as_dvec3() - offset);
            let weights = nearest_to_zero(corners);
            (blend(corners, weights).length_squared(), Self { triangle, weights })
        };
        let all = mesh.triangles.par_iter().enumerate().with_min_len(1 << 14).map(measured);
        all.filter(|(distance, _)| distance.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, site)| site)
    }

    pub fn position(self, mesh: &Mesh) -> DVec3 {
        blend(mesh.triangles[self.triangle].map(|vertex| mesh.point(vertex)), self.weights)
    }

    pub fn normal(self, mesh: &Mesh) -> DVec3 {
        let [a, b, c] = mesh.corners(mesh.triangles[self.triangle]).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a).normalize_or_zero()
    }
}

fn blend([a, b, c]: [DVec3; 3], weights: DVec3) -> DVec3 {
    a * weights.x + b * weights.y + c * weights.z
}

/// The weights of the triangle's point that is nearest to the origin.
fn nearest_to_zero(corners @ [a, b, c]: [DVec3; 3]) -> DVec3 {
    let normal = (b - a).cross(c - a);
    let inside =
        DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|area| area.dot(normal))) / normal.length_squared();
    if inside.cmpge(DVec3::ZERO).all() && inside.is_finite() {
        return inside;
    }
    let on_side = |(from, to): (usize, usize)| {
        let side = corners[to] - corners[from];
        let share = -corners[from].dot(side) / side.length_squared().max(f64::MIN_POSITIVE);
        DVec3::AXES[from].lerp(DVec3::AXES[to], share.clamp(0.0, 1.0))
    };
    let distance = |weights: DVec3| blend(corners, weights).length_squared();
    let [first, others @ ..] = [(0, 1), (1, 2), (2, 0)].map(on_side);
    others.into_iter().fold(first, |best, other| if distance(other) < distance(best) { other } else { best })
}
