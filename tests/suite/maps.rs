//! Maps and decals. `tests/data/maps/make.sh` made the files and the right answers with GDAL.

mod decals;
mod placing;
mod systems;
mod window;

use std::path::PathBuf;

use glam::{DAffine2, DVec2};
use image::{RgbImage, RgbaImage};

use crate::export_support::Desk;

fn fixture(name: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/data/maps").join(name)
}

/// 256 texels a side, whose red is their column and whose green is their row. Their blue is 0.
fn numbered() -> RgbImage {
    RgbImage::from_fn(256, 256, |x, y| [x as u8, y as u8, 0].into())
}

/// A world file for `map_from_raster`, which counts from the outer corner of the first texel.
fn world_file(map_from_raster: DAffine2) -> String {
    let numbers = (map_from_raster * DAffine2::from_translation(DVec2::splat(0.5))).to_cols_array();
    numbers.map(|number| format!("{number}\r\n")).concat()
}

/// The start of a scene that is unlit, and seen from above with `side` units from its bottom to its top.
fn from_above(middle: DVec2, side: f64) -> String {
    let DVec2 { x, y } = middle;
    format!(
        "version = 1\nantialias = false\nbackground = '#ffffff'\nlighting.enabled = false
        camera = {{ eye = [{x}, {y}, {}], target = [{x}, {y}, 0], up = [0, 1, 0], projection = 'orthographic', height = {side} }}\n",
        10.0 * side
    )
}

impl Desk {
    /// `scene` at 100 by 100 pixels, with what was printed as warnings.
    fn draw(&self, scene: &str) -> (RgbaImage, String) {
        self.write("scene.toml", scene);
        let (status, warnings) = self.try_render("scene.toml --bare --size 100x100 -o out.png");
        assert_eq!(status, 0, "{warnings}");
        (self.picture("out.png"), warnings)
    }

    fn copy(&self, names: &[&str]) {
        names.iter().for_each(|name| _ = std::fs::copy(fixture(name), self.path(name)).unwrap());
    }
}

fn rgb(picture: &RgbaImage, x: u32, y: u32) -> [u8; 3] {
    let [red, green, blue, _] = picture.get_pixel(x, y).0;
    [red, green, blue]
}

#[track_caller]
fn assert_near(found: [u8; 3], right: [u8; 3]) {
    assert!(found.iter().zip(right).all(|(found, right)| found.abs_diff(right) <= 2), "{found:?} is not {right:?}");
}
