//! Moving a model's points.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};
use crate::data::{Location, Mesh, Model, Tuples};

/// Each point moves by `scale` times a vector field.
#[derive(Clone, Debug, PartialEq)]
pub struct Deformation {
    pub field: String,
    pub scale: f64,
}

fn displacements(model: &Model, name: &str, progress: &Progress) -> Result<Tuples> {
    let mut vectors =
        model.fields.iter().filter(|field| field.location == Location::Point && matches!(field.components, 2 | 3));
    let names: Vec<_> = vectors.clone().map(|field| format!("\"{}\"", field.name)).collect();
    let field = vectors.find(|field| field.name == name).ok_or_else(|| {
        let others = if names.is_empty() { "none".into() } else { names.join(", ") };
        format!("cannot deform by \"{name}\": that needs a vector field on the points, and the model has {others}")
    })?;
    field.read(progress)
}

/// A round scale that makes the largest displacement about a tenth of the model's diagonal.
pub fn automatic_deformation_scale(model: &Model, field: &str, progress: &Progress) -> Result<Option<f64>> {
    Ok(displacements(model, field, progress)?.range().and_then(|[_, largest]| round_scale(model, largest)))
}

fn round_scale(model: &Model, largest: f64) -> Option<f64> {
    let exact = Some(model.bounds().diagonal() / 10.0 / largest).filter(|scale| scale.is_normal())?;
    let exponent = exact.log10().floor() as i32;
    // Dividing by an exact power of ten gives 0.02, where multiplying by its inverse may not.
    let power = 10f64.powi(exponent.abs());
    let round = [1.0, 2.0, 5.0, 10.0].map(|digit| if exponent < 0 { digit / power } else { digit * power });
    round.into_iter().min_by(|a, b| (a / exact).ln().abs().total_cmp(&(b / exact).ln().abs()))
}

/// A point with a missing displacement stays where it is. The normals are dropped.
pub fn deformed(model: &Model, deformation: &Deformation, progress: &Progress) -> Result<Model> {
    let (field, links) = (displacements(model, &deformation.field, progress)?, &model.links);
    let shift = |point: usize, blended: &[DVec3]| match point.checked_sub(links.point_count) {
        Some(blend) => blended[blend],
        None => {
            let z = if field.components == 3 { field.component(point, 2) } else { 0.0 };
            let shift = DVec3::new(field.component(point, 0), field.component(point, 1), z) * deformation.scale;
            if shift.as_vec3().is_finite() { shift } else { DVec3::ZERO }
        }
    };
    let mut blended = Vec::with_capacity(links.blends.len());
    for blend in links.blends.iter() {
        blended.push(shift(blend.from as usize, &blended).lerp(shift(blend.to as usize, &blended), blend.t));
    }

    Ok(moved(model, |point, at| at + shift(point, &blended)))
}

/// Scales z about 0. The normals are dropped.
pub fn exaggerated(model: &Model, factor: f64) -> Model {
    let scale = DVec3::new(1.0, 1.0, factor);
    let mut result = moved(model, |_, at| at * scale);
    result.mesh.origin *= scale;
    result.cells.iter_mut().for_each(|cells| cells.origin *= scale);
    result
}

/// `place` gives a point's new offset from the origin, from its number and its old offset.
fn moved(model: &Model, place: impl Fn(usize, DVec3) -> DVec3 + Sync) -> Model {
    let place = |point: usize, at: Vec3| place(point, at.as_dvec3()).as_vec3();
    let vertices = model.mesh.positions.par_iter().enumerate().with_min_len(CHUNK);
    let positions = Arc::new(vertices.map(|(vertex, &at)| place(model.links.point(vertex), at)).collect());
    let cells = model.cells.as_ref().map(|cells| {
        let points = (0..cells.point_count()).into_par_iter().with_min_len(CHUNK);
        cells.with_points(points.map(|point| place(point, cells.point(point))).collect())
    });
    Model { mesh: Mesh { positions, normals: None, ..model.mesh.clone() }, cells, ..model.clone() }
}
