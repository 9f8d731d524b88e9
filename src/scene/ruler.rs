//! The distance between two points of a model.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use crate::base::{format_value, to_digits};

/// Its ends are in the file's coordinates, so it follows its object and ignores exaggeration and deformation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Ruler {
    pub from: DVec3,
    pub to: DVec3,
}

impl Ruler {
    /// From one end to the other in the world, where an object that has been scaled has its new size.
    pub fn span(&self, world_from_object: DAffine3) -> DVec3 {
        world_from_object.transform_vector3(self.to - self.from)
    }

    /// `length` to the five digits that a click can give, or more where that would round whole units away.
    pub fn text(length: f64, unit: Option<&str>) -> String {
        let rounded = if (1e5..1e9).contains(&length.abs()) { length.round() } else { to_digits(length, 5) };
        format!("{} {}", format_value(rounded), unit.unwrap_or_default()).trim_end().to_owned()
    }
}
