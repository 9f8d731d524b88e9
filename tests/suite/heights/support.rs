//! Terrains for the tests to open.

use std::path::Path;

use serde_json::Value;
use tiff::encoder::{TiffEncoder, colortype};
use tiff::tags::Tag;

/// A float GeoTIFF of `size` whose north-west corner is at `corner`. `height` is given a column and a row.
pub struct GeoTiff {
    pub size: [u32; 2],
    pub corner: [f64; 2],
    pub cell: f64,
    pub epsg: u16,
}

impl GeoTiff {
    pub fn write(&self, folder: &Path, name: &str, height: impl Fn(f64, f64) -> f64) -> String {
        let (path, [columns, rows]) = (folder.join(name), self.size);
        let mut encoder = TiffEncoder::new(std::io::BufWriter::new(std::fs::File::create(&path).unwrap())).unwrap();
        let mut image = encoder.new_image::<colortype::Gray32Float>(columns, rows).unwrap();
        let (model, key) = if self.epsg == 4326 { (2, 2048) } else { (1, 3072) };
        let keys = [1, 1, 0, 2, 1024, 0, 1, model, key, 0, 1, self.epsg];
        let [x, y] = self.corner;
        image.encoder().write_tag(Tag::GeoKeyDirectoryTag, &keys[..]).unwrap();
        image.encoder().write_tag(Tag::ModelPixelScaleTag, &[self.cell, self.cell, 0.0][..]).unwrap();
        image.encoder().write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, x, y, 0.0][..]).unwrap();
        let heights = (0..columns * rows).map(|at| height((at % columns).into(), (at / columns).into()) as f32);
        image.write_data(&heights.collect::<Vec<_>>()).unwrap();
        path.to_str().unwrap().into()
    }
}

/// The sum of the areas in what `drape bands` printed.
pub fn total_area(table: &Value) -> f64 {
    let bands = table["bands"].as_array().unwrap().iter().map(|band| &band["area"]);
    bands.chain([&table["below"], &table["above"]]).map(|area| area.as_f64().unwrap()).sum()
}

#[track_caller]
pub fn assert_near(found: impl Into<Value>, wanted: f64, tolerance: f64) {
    let found = found.into().as_f64().unwrap();
    assert!((found - wanted).abs() <= tolerance, "{found} is not {wanted}");
}
