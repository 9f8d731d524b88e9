//! The OpenGL 1.x calls that place a surface and give it its look. The Code pane shows them, and an exported program
//! runs them.
//!
//! They start from OpenGL's defaults, and mostly leave out what stays as it is.

mod lights;
mod material;
mod placement;
mod texture;

pub use lights::{fog, lights};
pub use material::{culling, material};
pub use placement::{camera, placement};
pub use texture::{contours, unit};

use super::Line;
use crate::base::Choice;
use crate::scene::Object;
use crate::workspace::{Drawable, ResolvedMaterial, Stage};

/// What the calls use to pass four numbers, since C and C++ write an array in place differently.
pub const VEC4: &str = "\
/* Points to four numbers, until the next call. */
static inline const GLfloat *vec4(double x, double y, double z, double w) {
    static GLfloat v[4];
    v[0] = (GLfloat)x, v[1] = (GLfloat)y, v[2] = (GLfloat)z, v[3] = (GLfloat)w;
    return v;
}
";

/// OpenGL's name for a setting. Scene files use the same words.
pub fn constant(choice: impl Choice) -> String {
    format!("GL_{}", choice.key().to_uppercase())
}

/// `groups` with a blank line between those that are not empty.
pub fn spaced(groups: impl IntoIterator<Item = Vec<Line>>) -> Vec<Line> {
    groups.into_iter().filter(|group| !group.is_empty()).collect::<Vec<_>>().join(&Line::default())
}

/// All the calls for one part of `object`.
pub fn of_part(stage: &Stage, object: &Object, drawable: &Drawable, resolved: &ResolvedMaterial) -> Vec<Line> {
    let (pane, resolved) = (stage.main_pane(), &super::overlays::fixed_function(resolved));
    let units =
        resolved.units().map(|(number, ..)| unit(stage, drawable, resolved, number, &format!("texture{number}")));
    let mut place = placement(object, object.translate);
    place.splice(..0, (!place.is_empty()).then(|| Line::comment("Placement, at t seconds")));
    let before = [lights(pane, glam::DVec3::ZERO), fog(pane), material(pane, drawable, resolved)];
    spaced(before.into_iter().chain(units).chain([contours(drawable, resolved, "bands"), place]))
}
