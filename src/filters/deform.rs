//! Moving a model's points.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::{skin, tabulated};
use crate::base::{Progress, Result};
use crate::data::cells::Points;
use crate::data::{Field, Location, Mesh, Model, Primitive, TupleKind, Tuples};

/// Each point moves by `scale` times a vector field.
#[derive(Clone, Debug, PartialEq)]
pub struct Deformation {
    pub field: String,
    pub scale: f64,
}

impl Deformation {
    /// Whether a model can be deformed by `field`.
    pub fn accepts(field: &Field) -> bool {
        axes(field).is_some()
    }
}

fn axes(field: &Field) -> Option<[Option<usize>; 3]> {
    match field.kind() {
        _ if field.location != Location::Point => None,
        TupleKind::Vector(parts) => Some(parts),
        TupleKind::List if field.components <= 3 => {
            Some([0, 1, 2].map(|axis| (axis < field.components).then_some(axis)))
        }
        _ => None,
    }
}

/// How far each point moves. One with a missing displacement stays where it is.
pub struct Shifts {
    field: Tuples,
    axes: [Option<usize>; 3],
    scale: f64,
    /// Those of the model's blends.
    blended: Vec<DVec3>,
    point_count: usize,
}

impl Shifts {
    pub fn new(model: &Model, Deformation { field: name, scale }: &Deformation, progress: &Progress) -> Result<Self> {
        let mut vectors = model.fields.iter().filter_map(|field| Some((field, axes(field)?)));
        let names: Vec<_> = vectors.clone().map(|(field, _)| format!("\"{}\"", field.name)).collect();
        let (field, axes) = vectors.find(|(field, _)| field.name == *name).ok_or_else(|| {
            let others = if names.is_empty() { "none".into() } else { names.join(", ") };
            format!("cannot deform by \"{name}\": that needs a vector field on the points, and the model has {others}")
        })?;
        let (field, point_count) = (model.read_field(field, progress)?, model.links.point_count);
        let mut shifts = Self { field, axes, scale: *scale, blended: Vec::new(), point_count };
        for blend in model.links.blends.iter() {
            progress.check()?;
            shifts.blended.push(shifts.of(blend.from as usize).lerp(shifts.of(blend.to as usize), blend.t));
        }
        Ok(shifts)
    }

    #[inline]
    pub fn of(&self, point: usize) -> DVec3 {
        if let Some(blend) = point.checked_sub(self.point_count) {
            return self.blended[blend];
        }
        let shift = self.field.vector(point, self.axes) * self.scale;
        if shift.as_vec3().is_finite() { shift } else { DVec3::ZERO }
    }
}

/// A round scale that makes the largest displacement about a tenth of the model's diagonal.
pub fn automatic_deformation_scale(model: &Model, field: &str, progress: &Progress) -> Result<Option<f64>> {
    let shifts = Shifts::new(model, &Deformation { field: field.into(), scale: 1.0 }, progress)?;
    let longest = |run: std::ops::Range<usize>| run.map(|point| shifts.of(point).length()).fold(0.0, f64::max);
    Ok(round_scale(model, super::in_runs(shifts.point_count, progress, longest)?.into_iter().fold(0.0, f64::max)))
}

fn round_scale(model: &Model, largest: f64) -> Option<f64> {
    let exact = Some(model.bounds().diagonal() / 10.0 / largest).filter(|scale| scale.is_normal())?;
    let exponent = exact.log10().floor() as i32;
    // Dividing by an exact power of ten gives 0.02, where multiplying by its inverse may not.
    let power = 10f64.powi(exponent.abs());
    let round = [1.0, 2.0, 5.0, 10.0].map(|digit| if exponent < 0 { digit / power } else { digit * power });
    round.into_iter().min_by(|a, b| (a / exact).ln().abs().total_cmp(&(b / exact).ln().abs()))
}

/// Moves the mesh by `shifts` and then scales z about 0. The normals are dropped.
///
/// The cells' points move too where the mesh is their main geometry, and not a slice or the lines beside a surface.
pub fn moved(
    model: &Model,
    shifts: Option<&Shifts>,
    exaggeration: f64,
    is_skin: bool,
    progress: &Progress,
) -> Result<Model> {
    let (mesh, scale) = (&model.mesh, DVec3::new(1.0, 1.0, exaggeration));
    let place = |point: usize, at: Vec3| {
        ((at.as_dvec3() + shifts.map_or(DVec3::ZERO, |shifts| shifts.of(point))) * scale).as_vec3()
    };
    let vertex = |vertex: usize| place(model.links.point(vertex), mesh.positions[vertex]);
    let positions = Arc::new(tabulated(mesh.positions.len(), progress, vertex)?);
    let mut cells = model.cells.clone();
    if let Some(cells) =
        cells.as_mut().filter(|cells| is_skin && (mesh.primitive == Primitive::Triangles || !skin::has_volume(cells)))
    {
        cells.points = Points::Listed(match &cells.points {
            Points::Listed(points) if Arc::ptr_eq(points, &mesh.positions) => positions.clone(),
            _ => tabulated(cells.point_count(), progress, |point| place(point, cells.point(point)))?.into(),
        });
        cells.origin *= scale;
    }
    let mesh = Mesh { origin: mesh.origin * scale, positions, normals: None, ..mesh.clone() };
    Ok(Model { mesh, cells, ..model.clone() })
}
