//! Between points in a file's own coordinates and the surface as it is drawn.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::analysis::distance::{blend, nearest_to_zero, three_vertices};
use crate::base::{CHUNK, Progress};
use crate::data::{Links, Mesh, Primitive};
use crate::filters::Deformation;
use crate::filters::extract::cell::Values;
use crate::workspace::{Pick, Surface};

/// The picked point before deformation and exaggeration, as `probes` and `line_plot` hold it.
pub fn file_position(pick: &Pick<'_>) -> DVec3 {
    pick.blend(unmover(&pick.drawable.surface))
}

/// The drawn mesh, with its vertices where the file has them.
pub fn unmoved_mesh(surface: &Surface) -> Mesh {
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
        let field = model.fields.iter().find(|field| field.name == deformation.field && Deformation::accepts(field))?;
        Some((Values::of_vector_field(model, field, &Progress::default()).ok()?, deformation.scale))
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

fn displacement(field: &Values, links: &Links, point: usize) -> DVec3 {
    if let Some(blend) = point.checked_sub(links.point_count).map(|index| links.blends[index]) {
        let [from, to] = [blend.from, blend.to].map(|end| displacement(field, links, end as usize));
        return from.lerp(to, blend.t);
    }
    Some(field.tuple(point)).filter(|shift| shift.is_finite()).unwrap_or_default()
}

/// A point of a mesh's triangle, segment or point.
#[derive(Clone, Copy)]
pub(super) struct MeshPoint {
    pub primitive: usize,
    weights: DVec3,
}

impl MeshPoint {
    pub fn nearest(mesh: &Mesh, point: DVec3) -> Option<Self> {
        let offset = point - mesh.origin;
        let measured = |primitive: usize| {
            let corners = mesh.corners(three_vertices(mesh, primitive)).map(|corner| corner.as_dvec3() - offset);
            let weights = if mesh.primitive == Primitive::Points { DVec3::X } else { nearest_to_zero(corners) };
            (blend(corners, weights).length_squared(), Self { primitive, weights })
        };
        let all = (0..mesh.primitive_count()).into_par_iter().with_min_len(CHUNK).map(measured);
        all.filter(|(distance, _)| distance.is_finite()).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
    }

    pub fn position(self, mesh: &Mesh) -> DVec3 {
        blend(three_vertices(mesh, self.primitive).map(|vertex| mesh.point(vertex)), self.weights)
    }

    /// Interpolates `values`, which has one for each vertex. A constant comes back exactly.
    pub fn value(self, mesh: &Mesh, values: &[f64]) -> f64 {
        let [a, b, c] = three_vertices(mesh, self.primitive).map(|vertex| values[vertex as usize]);
        a + self.weights.y * (b - a) + self.weights.z * (c - a)
    }

    /// Zero on a line or a point.
    pub fn normal(self, mesh: &Mesh) -> DVec3 {
        let [a, b, c] = mesh.corners(three_vertices(mesh, self.primitive)).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a).normalize_or_zero()
    }
}
