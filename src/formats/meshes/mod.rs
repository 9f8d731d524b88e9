//! Polygon models: OBJ, PLY, STL and glTF.

mod blocks;
mod draft;
mod faces;
mod gltf;
mod obj;
mod ply;
mod points;
mod stl;
mod variants;
mod weld;

use super::Format;
use crate::base::Error;
use crate::data::Warning;

pub const FORMATS: &[Format] = &[
    Format { name: "Wavefront OBJ", extensions: &["obj"], read: obj::read },
    Format { name: "PLY", extensions: &["ply"], read: ply::read },
    Format { name: "STL", extensions: &["stl"], read: stl::read },
    Format { name: "glTF", extensions: &["gltf", "glb"], read: gltf::read },
];

/// What a file holds besides surfaces.
#[derive(Clone, Copy, Default)]
struct Undrawn {
    points: usize,
    lines: usize,
}

impl Undrawn {
    fn describe(self) -> Option<String> {
        let counts = [(self.points, "point"), (self.lines, "line")].into_iter().filter(|&(count, _)| count > 0);
        let counts = counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
        counts.reduce(|points, lines| format!("{points} and {lines}"))
    }

    fn warning(self) -> Option<Warning> {
        self.describe().map(|what| Warning::new(format!("not drawn: {what}")))
    }

    /// The fault of a file that holds nothing else.
    fn no_faces(self) -> Error {
        match self.describe() {
            Some(what) => Error::new(format!("the file has no faces, only {what}, and Drape draws surfaces")),
            None => Error::new("the file has no faces"),
        }
    }
}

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
