//! The built-in environment: a grey room with three soft boxes, as seen by a viewer who looks along -z.

use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::{prefiltered, tabulate};
use crate::base::Progress;
use crate::data::EnvironmentMap;

/// The way toward each soft box, the tangents of half its width and height, and its radiance. The first lies around
/// the default key light, so that its highlight and that light's agree.
const SOFT_BOXES: [([f32; 3], [f32; 2], f32); 3] = [
    ([-0.4, 0.55, 1.0], [0.24, 0.16], 1.0),
    ([1.0, 0.1, 0.1], [0.14, 0.6], 2.0),
    ([-0.7, 0.6, -0.7], [0.3, 0.35], 2.2),
];

/// It has no colour, so a material keeps its own. With the default lights, a white face that looks at the viewer gets
/// just about full brightness.
pub fn studio() -> &'static Arc<EnvironmentMap> {
    static STUDIO: OnceLock<Arc<EnvironmentMap>> = OnceLock::new();
    if let Some(studio) = STUDIO.get() {
        return studio;
    }
    // It is made outside the lock, since a thread that waits for the pool may be given other work that wants it too.
    let made = prefiltered(tabulate(128, radiance), &Progress::default()).expect("nobody can cancel it");
    STUDIO.get_or_init(|| Arc::new(made))
}

fn radiance(way: Vec3) -> Vec3 {
    let ramp = |from: f32, to: f32, at: f32| {
        let share = ((at - from) / (to - from)).clamp(0.0, 1.0);
        share * share * (3.0 - 2.0 * share)
    };
    let room = 0.07 + 0.07 * ramp(-1.0, -0.1, way.y) + 0.1 * ramp(-0.12, 0.04, way.y) + 0.18 * ramp(0.2, 1.0, way.y);
    let soft_box = |(toward, [width, height], radiance): ([f32; 3], [f32; 2], f32)| {
        let toward = Vec3::from(toward).normalize();
        let across = Vec3::Y.cross(toward).normalize();
        let within = |axis: Vec3, half: f32| ramp(half + 0.05, half - 0.05, (way.dot(axis) / way.dot(toward)).abs());
        if way.dot(toward) > 0.0 {
            radiance * within(across, width) * within(toward.cross(across), height)
        } else {
            0.0
        }
    };
    Vec3::splat(room + SOFT_BOXES.into_iter().map(soft_box).sum::<f32>())
}
