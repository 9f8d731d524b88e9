//! Where the ground grid lies.

use glam::{DVec3, Vec3};

use crate::data::Bounds;
use crate::scene::{Subject, View};

/// Lines each way from the middle.
const REACH: i32 = 10;

/// A square of lines a round distance apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    pub center: DVec3,
    /// One cell's sides.
    steps: [DVec3; 2],
}

impl Grid {
    /// The grid beneath `subject`, or behind it in a flat view.
    pub fn under(subject: &Subject, view: &View) -> Self {
        let up = if view.flat { view.axes().z_axis } else { view.up };
        let axis = up.abs().max_position();
        let wanted = if subject.radius > 0.0 { 1.2 * subject.radius } else { 1.0 } / f64::from(REACH);
        let decade = 10f64.powf(wanted.log10().floor());
        let spacing = [1.0, 2.0, 5.0]
            .map(|digit| digit * decade)
            .into_iter()
            .find(|&spacing| spacing >= wanted)
            .unwrap_or(10.0 * decade);
        let mut center = (subject.bounds.center() / spacing).round() * spacing;
        // A little below, so that it does not fight with a flat underside.
        center[axis] =
            subject.bounds.center()[axis] - up[axis].signum() * (subject.bounds.size()[axis] / 2.0 + spacing / 100.0);
        Self { center, steps: [1, 2].map(|turn| DVec3::AXES[(axis + turn) % 3] * spacing) }
    }

    pub fn bounds(&self) -> Bounds {
        let half = (self.steps[0] + self.steps[1]) * f64::from(REACH);
        Bounds { min: self.center - half, max: self.center + half }
    }

    /// Both ends of each line, as offsets from the centre.
    pub fn ends(&self) -> Vec<Vec3> {
        let [a, b] = self.steps.map(|step| step.as_vec3());
        let lines = (-REACH..=REACH).flat_map(|index| [(a * index as f32, b), (b * index as f32, a)]);
        lines.flat_map(|(middle, along)| [middle - along * REACH as f32, middle + along * REACH as f32]).collect()
    }
}
