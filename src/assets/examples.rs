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
    /// Its saved views are slides that teach one subject.
    pub is_lesson: bool,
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
            is_lesson: false,
            thumbnail: include_bytes!(concat!("../../assets/thumbnails/", $name, ".jpg")),
        }
    };
}

macro_rules! lesson {
    ($name:literal, $title:literal, $subject:literal, $summary:literal) => {
        Example {
            is_lesson: true,
            ..example!($name, $title, $subject, $summary, "Page Down turns the slide, and F11 presents them.")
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
        "Try Modulate, Blend and Add. Without alpha, Decal is the same as Replace.",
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
        "island",
        "Island",
        "Island",
        "A photograph in UTM and a footpath in degrees, each at its true place.",
        "Point at the ground for its height, latitude and longitude.",
        "Change a map's opacity, or fill the contours."
    ),
    example!(
        "stress",
        "Plate with a hole",
        "Plate",
        "Under a pull of 100 MPa, the stress at the hole peaks at 300.",
        "Press P and click to pin a value. Pick another component of the tensor.",
        "Deform the plate by its displacement."
    ),
    example!(
        "flow",
        "Vortex",
        "Vortex",
        "Air spirals in over a floor and up a vortex.",
        "Select the slice or the streamlines in the list, and drag them.",
        "Add an isosurface or arrows from the Tools menu."
    ),
    lesson!("lighting", "Lighting terms", "Torus", "Ambient, diffuse and specular light, and the kinds of lamp."),
    lesson!("shading", "Shading", "Sphere", "Flat, Gouraud and pixel shading, and what vertices miss."),
    lesson!("environments", "Texture modes", "Sphere", "Replace, modulate, decal, blend, add and combine."),
    lesson!("filters", "Filters and mipmaps", "Floor", "Why a distant floor shimmers, and the cures."),
    lesson!("wrapping", "Wrap modes", "Card", "What lies outside a picture, and where seams come from."),
    lesson!("layers", "Texture layers", "Wall", "Light maps, sphere maps, dot3 bumps and generated coordinates."),
    lesson!("banding", "1-D contour textures", "Triangle", "Why contours interpolate a value and never a colour."),
];
