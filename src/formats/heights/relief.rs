//! How much to stretch heights so that their shape can be seen.

use glam::DVec3;

use crate::base::to_digits;
use crate::data::{Model, ModelKind};

const SAMPLED_TRIANGLES: usize = 100_000;
/// Relief over width, and mean slope, within which heights are left as they are.
const SENSIBLE_RELIEF: std::ops::RangeInclusive<f64> = 0.01..=1.0;
const STEEPEST_SENSIBLE_SLOPE: f64 = 3.0;
/// What stretched heights aim at, whichever is reached first.
const WANTED_RELIEF: f64 = 0.25;
const WANTED_SLOPE: f64 = 0.4;

/// A round factor for the heights of a [`ModelKind::Heights`] model. It is 1 unless they would look flat or like
/// needles, as metres over degrees do.
pub fn suggested_exaggeration(model: &Model) -> f64 {
    if model.kind != ModelKind::Heights {
        return 1.0;
    }
    let (mesh, size) = (&model.mesh, model.bounds().size());
    let relief = size.z / size.x.max(size.y);
    let rise_and_run = |&triangle| {
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner.as_dvec3());
        let normal: DVec3 = (b - a).cross(c - a);
        glam::DVec2::new(normal.truncate().length(), normal.z.abs())
    };
    let sampled = mesh.triangles.iter().step_by((mesh.triangles.len() / SAMPLED_TRIANGLES) | 1);
    let total: glam::DVec2 = sampled.map(rise_and_run).sum();
    let slope = total.x / total.y;
    if !relief.is_normal() || (SENSIBLE_RELIEF.contains(&relief) && slope <= STEEPEST_SENSIBLE_SLOPE) {
        return 1.0;
    }
    to_digits((WANTED_RELIEF / relief).min(WANTED_SLOPE / slope), 1)
}
