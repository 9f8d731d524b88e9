//! Writes the examples' meshes and pictures into assets/. `scripts/make-assets` runs it.
//!
//! Given the path of world-atlas's land-50m.json, it first remakes the land mask from which Earth is painted.

mod coastlines;
mod contours;
mod earth;
mod erosion;
mod fish;
mod fish_skin;
mod flow;
mod island;
mod lessons;
mod octahedron;
mod picture;
mod planets;
mod pond;
mod sheet;
mod sphere;
mod stress;
mod welcome;

use std::path::{Path, PathBuf};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn asset(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("assets").join(name)
}

fn main() -> Result {
    if let Some(atlas) = std::env::args_os().nth(1) {
        coastlines::make_mask(atlas.as_ref())?;
    }
    welcome::make()?;
    octahedron::make()?;
    fish::make()?;
    pond::make()?;
    contours::make()?;
    planets::make()?;
    flow::make()?;
    island::make()?;
    lessons::make()?;
    stress::make()
}
