//! What the tests of exports and the overlay share.

use std::path::PathBuf;

use image::RgbaImage;

use crate::command_line::{drape, folder_with_ramp};

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const GREEN: [u8; 4] = [0, 255, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];

/// `ramp.vtk` from above and unlit. At 400×200 a pixel's value is a tenth of its column, in rows 50 to 149.
pub const RAMP: &str = "version = 1
background = '#ffffff'
camera = { eye = [2, 0.5, 9], target = [2, 0.5, 0], projection = 'orthographic', height = 2 }
lighting.enabled = false
[[objects]]
file = 'ramp.vtk'
material.diffuse = [1, 1, 1]
contour = { field = 'load', edges = [0, 1, 25, 40], colors = ['#ff0000', '#00ff00', '#0000ff'] }
";

/// Two beams from (0, 0.5) by (4, 0.5) to (4, 1.25), whose `load` is that of the ramp, to put in its place.
pub const BEAMS: &str =
    "# vtk DataFile Version 3.0\nbeams\nASCII\nDATASET POLYDATA\nPOINTS 3 float\n0 0.5 0 4 0.5 0 4 1.25 0
LINES 1 4\n3 0 1 2\nPOINT_DATA 3\nSCALARS load float\nLOOKUP_TABLE default\n0 40 40\n";

/// A cube of 2 by 2 by 2 cells from 0 to 2, whose `t` is 100 in the middle and 0 at every other point.
pub const HOT_CUBE: &str = "# vtk DataFile Version 3.0\ncube\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 3 3 3
ORIGIN 0 0 0\nSPACING 1 1 1\nPOINT_DATA 27\nSCALARS t float\nLOOKUP_TABLE default
0 0 0 0 0 0 0 0 0 0 0 0 0 100 0 0 0 0 0 0 0 0 0 0 0 0 0\n";

/// A folder with `ramp.vtk` and the scene `ramp.toml`.
pub struct Desk(tempfile::TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(folder_with_ramp());
        desk.write("ramp.toml", RAMP);
        desk
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names in the folder, in order.
    pub fn names(&self) -> Vec<String> {
        let entries = std::fs::read_dir(self.0.path()).unwrap().flatten().filter(|entry| !entry.path().is_dir());
        let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        names.sort();
        names
    }

    pub fn picture(&self, name: &str) -> RgbaImage {
        image::open(self.path(name)).unwrap().into_rgba8()
    }

    /// Runs `drape render` with these words, and gives its exit status and standard error.
    pub fn try_render(&self, words: &str) -> (i32, String) {
        let output = drape(self.0.path(), &["render"].into_iter().chain(words.split(' ')).collect::<Vec<_>>());
        (output.status.code().unwrap(), String::from_utf8_lossy(&output.stderr).into())
    }

    pub fn render(&self, words: &str) {
        let (status, errors) = self.try_render(words);
        assert_eq!(status, 0, "{errors}");
    }
}

/// The share of pixels in which some channel differs by more than `by`.
pub fn share_apart(a: &RgbaImage, b: &RgbaImage, by: u8) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let apart = a.pixels().zip(b.pixels()).filter(|(a, b)| (0..4).any(|k| a[k].abs_diff(b[k]) > by));
    apart.count() as f64 / f64::from(a.width() * a.height())
}
