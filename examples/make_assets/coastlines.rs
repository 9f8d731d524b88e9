//! Earth's land as a one-bit picture, land.png, beside this file.
//!
//! The coastlines are Natural Earth's 1:50m land polygons (public domain, naturalearthdata.com),
//! from the TopoJSON file land-50m.json in version 2.0.2 of the npm package world-atlas.

use std::fs::File;
use std::path::{Path, PathBuf};

use glam::{DVec2, dvec2};
use serde_json::{Value, from_value};

use crate::Result;

const WIDTH: usize = 4096;
const HEIGHT: usize = 2048;

pub fn mask_path() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/make_assets/land.png")
}

/// Walks down each meridian from the North Pole, which is sea, and changes sides at every coast.
/// That way, outlines that cross the date line or circle the South Pole need no cutting.
pub fn make_mask(atlas: &Path) -> Result {
    let mut topology: Value = serde_json::from_slice(&std::fs::read(atlas)?)?;
    let scale: DVec2 = from_value(topology["transform"]["scale"].take())?;
    let origin: DVec2 = from_value(topology["transform"]["translate"].take())?;
    let mut land = vec![false; WIDTH * HEIGHT];
    for steps in from_value::<Vec<Vec<DVec2>>>(topology["arcs"].take())? {
        let to_texels = dvec2(WIDTH as f64 / 360.0, HEIGHT as f64 / -180.0);
        let mut from = (origin + steps[0] * scale - dvec2(-180.0, 90.0)) * to_texels;
        for step in &steps[1..] {
            let mut step = step * scale * to_texels;
            step.x -= (step.x / WIDTH as f64).round() * WIDTH as f64;
            let to = from + step;
            for column in from.x.min(to.x).round() as i64..from.x.max(to.x).round() as i64 {
                let row = (from.y + (column as f64 + 0.5 - from.x) / step.x * step.y).round() as usize;
                if let Some(crossing) = land.get_mut(row * WIDTH + column.rem_euclid(WIDTH as i64) as usize) {
                    *crossing ^= true;
                }
            }
            from = to;
        }
    }
    for index in WIDTH..land.len() {
        land[index] ^= land[index - WIDTH];
    }
    let bits: Vec<u8> = land.chunks(8).map(|run| run.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit))).collect();
    let mut encoder = png::Encoder::new(File::create(mask_path())?, WIDTH as u32, HEIGHT as u32);
    encoder.set_depth(png::BitDepth::One);
    encoder.set_compression(png::Compression::High);
    Ok(encoder.write_header()?.write_image_data(&bits)?)
}
