//! The example scenes and their data, embedded in the binary.

mod examples;
#[doc(hidden)]
pub mod paint;
mod panorama;

use std::borrow::Cow;
use std::path::Path;

pub use examples::{EXAMPLES, Example};

/// The folder in which embedded files seem to lie, as in `example:/fish.obj`.
pub const FOLDER: &str = "example:";

/// The program's icon: a PNG file of 256 by 256 pixels.
pub const ICON: &[u8] = include_bytes!("../../assets/icon.png");

macro_rules! embed {
    ($($folder:literal: $($name:literal),*;)*) => {
        &[$($(($name, include_bytes!(concat!("../../assets/", $folder, $name)))),*),*]
    };
}

#[rustfmt::skip]
const FILES: &[(&str, &[u8])] = embed![
    "":
    "welcome.toml", "scarf.ply", "scarf.jpg",
    "octahedron.toml", "sunrise.bmp",
    "fish.toml", "fish.obj", "fish.mtl", "fish.bmp", "fins.png", "pond.jpg", "crate.bmp",
    "panorama.toml",
    "contours.toml", "triangle.ply", "polygon.ply", "hills.ply",
    "planets.toml", "mercury.jpg", "venus.jpg", "earth.jpg", "mars.jpg", "jupiter.jpg", "saturn.jpg",
    "uranus.jpg", "neptune.jpg", "ring.png",
    "island.toml", "island.tif", "island.jpg", "island.jgw", "footpath.png", "footpath.pgw",
    "stress.toml", "plate.vtu",
    "flow.toml", "flow.vtu";
    "lessons/":
    "lighting.toml", "shading.toml", "environments.toml", "filters.toml", "wrapping.toml", "layers.toml", "banding.toml",
    "checker.png", "letter.png", "flower.png", "bricks.jpg", "brick-normals.png", "light-map.png", "sphere-map.jpg",
    "colored-triangle.ply", "split-rising.ply", "split-falling.ply", "split-finely.ply";
];

/// The one file that is made on demand.
const PANORAMA: &str = "panorama.bmp";

/// The name of the embedded file that `path` stands for, if it lies in [`FOLDER`].
pub fn name_of(path: &Path) -> Option<&str> {
    Some(path.to_str()?.strip_prefix(FOLDER)?.trim_start_matches(['/', '\\']))
}

pub fn exists(name: &str) -> bool {
    name == PANORAMA || FILES.iter().any(|&(known, _)| known == name)
}

pub fn bytes(name: &str) -> Option<Cow<'static, [u8]>> {
    if name == PANORAMA {
        return Some(Cow::Owned(panorama::bmp()));
    }
    FILES.iter().find(|&&(known, _)| known == name).map(|&(_, bytes)| Cow::Borrowed(bytes))
}
