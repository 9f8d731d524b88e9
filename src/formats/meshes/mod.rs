//! Models and clouds: OBJ, PLY, STL, glTF and LAS.

mod blocks;
mod builder;
mod color;
mod faces;
mod gltf;
mod las;
mod loose;
mod obj;
mod ply;
mod points;
mod stl;
mod twins;
mod variants;
mod weld;

pub(super) use builder::ModelBuilder;
pub(super) use color::colors_to_bytes;
pub(super) use points::{NOT_FINITE, Points, is_finite};

use super::Format;
use crate::data::Warning;

pub const FORMATS: &[Format] = &[
    Format { extensions: &["obj"], read: obj::read },
    Format { extensions: &["ply"], read: ply::read },
    Format { extensions: &["stl"], read: stl::read },
    Format { extensions: &["gltf", "glb"], read: gltf::read },
    Format { extensions: &["las", "laz"], read: las::read },
];

/// The names of things that a reader passed over, for one short warning.
#[derive(Default)]
struct Skipped(Vec<String>);

impl Skipped {
    const MAX_NAMES: usize = 12;

    fn add(&mut self, name: impl Into<String>) {
        let name = name.into();
        if self.0.len() <= Self::MAX_NAMES && !self.0.contains(&name) {
            self.0.push(if self.0.len() < Self::MAX_NAMES { name } else { "and more".into() });
        }
    }

    fn warning(&self, heading: &str) -> Option<Warning> {
        (!self.0.is_empty()).then(|| Warning::new(format!("{heading}: {}", self.0.join(", "))))
    }
}
