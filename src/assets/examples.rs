//! The table of examples.

use std::path::{Path, PathBuf};

use super::FOLDER;

/// A scene that is built in, and what a menu says about it.
#[derive(Debug)]
pub struct Example {
    /// As in `example:fish`.
    pub name: &'static str,
    pub title: &'static str,
    /// The name of the object that is selected when it opens.
    pub subject: &'static str,
    /// What to try, one thing a line.
    pub hints: &'static str,
    /// A JPEG file of 320 by 200 pixels.
    pub thumbnail: &'static [u8],
}

impl Example {
    pub fn named(name: &str) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.name == name)
    }

    /// The one whose scene file is `path`.
    pub fn at(path: &Path) -> Option<&'static Self> {
        EXAMPLES.iter().find(|example| example.path() == path)
    }

    /// Its scene file, as in `example:/fish.toml`.
    pub fn path(&self) -> PathBuf {
        format!("{FOLDER}/{}.toml", self.name).into()
    }
}

macro_rules! example {
    ($name:literal, $title:literal, $subject:literal, $first_hint:literal $(, $hint:literal)*) => {
        Example {
            name: $name,
            title: $title,
            subject: $subject,
            hints: concat!($first_hint $(, "\n", $hint)*),
            thumbnail: include_bytes!(concat!("../../assets/thumbnails/", $name, ".jpg")),
        }
    };
}

/// In menu order. The window opens with the first.
pub const EXAMPLES: &[Example] = &[
    example!(
        "welcome",
        "Welcome",
        "Scarf",
        "Drag to orbit, and scroll to zoom.",
        "Change the light, material and texture on the right.",
        "Drop a model, a picture or a result on the window."
    ),
    example!(
        "octahedron",
        "Textured octahedron",
        "Octahedron",
        "Space pauses. The light stays still while the faces turn.",
        "T steps through the texture modes.",
        "Resample the picture to 64 × 512, or filter it linearly."
    ),
    example!(
        "fish",
        "Bluegill over a wave",
        "Bluegill",
        "Select the wave and change its resolution and normals.",
        "W shows the wireframe.",
        "The fish is an ordinary OBJ with an MTL and a BMP."
    ),
    example!(
        "panorama",
        "Panorama",
        "Panorama",
        "8000 × 3000 texels: zoom in until you see each one.",
        "Find the sailing boats, the village and the birds.",
        "Compare nearest and linear filters, and the mipmaps."
    ),
    example!(
        "contours",
        "Contour bands",
        "Curved surface",
        "Eight bands from a value that is interpolated, never the colour.",
        "Switch between nearest and linear, and drag a band's edge.",
        "Change the light or opacity: the legend keeps its colours."
    ),
    example!(
        "planets",
        "Planets",
        "Earth",
        "Double-click a planet to fly to it, and drop your own map on it.",
        "T steps through decal, modulate and blend.",
        "Change a planet's resolution and flattening."
    ),
    example!(
        "stress",
        "Plate with a hole",
        "Plate",
        "Under a pull of 100 MPa, the stress at the hole peaks at 300.",
        "Press P and click to pin a value. Pick another component of the tensor.",
        "Deform the plate by its displacement."
    ),
];
