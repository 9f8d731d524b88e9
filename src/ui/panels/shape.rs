//! The settings of a built-in shape.

use egui::Ui;

use crate::base::{Formula, to_digits};
use crate::filters::{Shape, ShapeKind};
use crate::ui::widgets::{ANY, Row, Scale, Setting};

/// The end of the resolution sliders. Typed values may go further.
const SLIDER_RESOLUTION: f64 = 1024.0;
const SMALLEST_SIZE: f64 = 1e-9;

pub fn show(ui: &mut Ui, shape: &mut Shape) {
    let mut kind = shape.kind;
    if Row::new("Kind", "Which shape this is.").choice(ui, &mut kind) {
        *shape = Shape::new(kind);
    }
    if shape.kind == ShapeKind::Formula {
        let check = |text: &str| Formula::parse(text, &["x", "y"]).map(|_| text.to_owned());
        let current = shape.formula.as_deref().unwrap_or(Shape::DEFAULT_FORMULA);
        let row = Row::new("Height", "A formula in x and y, such as exp(-x^2 - y^2). Enter applies it.");
        shape.formula = row.checked_text(ui, current, "", check).or(shape.formula.take());
    }
    resolution(ui, shape);
    size(ui, shape);
    if shape.kind == ShapeKind::Sphere {
        let tip = "How much shorter the polar radius is than the equatorial one. For the Earth, type 1/298.26.";
        let scale = Scale::linear(0.0..=0.5).typed(0.0..=0.999);
        Row::new("Flattening", tip).slider(ui, Setting::over(&mut shape.flattening, 0.0), scale);
    }
    corner_uvs(ui, shape);
}

fn resolution(ui: &mut Ui, shape: &mut Shape) {
    let Some((mut cells, default)) = shape.effective_resolution().zip(Shape::new(shape.kind).effective_resolution())
    else {
        return;
    };
    let labels = if shape.kind == ShapeKind::Sphere { ["Longitude", "Latitude"] } else { ["Cells in u", "Cells in v"] };
    for side in 0..2 {
        let least = f64::from(shape.min_resolution()[side]);
        let scale = Scale::logarithmic(least..=SLIDER_RESOLUTION).typed(least..=Shape::MAX_RESOLUTION.into());
        let row = Row::new(labels[side], "How many cells the surface has in this direction.");
        if row.slider(ui, Setting::new(&mut cells[side], default[side]), scale) {
            shape.resolution = Some(cells).filter(|cells| *cells != default);
        }
    }
}

fn size(ui: &mut Ui, shape: &mut Shape) {
    let Some((mut size, default)) = shape.effective_size().zip(Shape::new(shape.kind).effective_size()) else { return };
    let labels = match shape.kind {
        ShapeKind::Torus => ["Ring radius", "Tube radius"],
        ShapeKind::Ring => ["Inner radius", "Outer radius"],
        _ => ["Width", "Length"],
    };
    for side in 0..2 {
        let scale = Scale::logarithmic(0.05..=20.0).typed(SMALLEST_SIZE..=1e30);
        if Row::new(labels[side], "In the object's own units.").slider(
            ui,
            Setting::new(&mut size[side], default[side]),
            scale,
        ) {
            // A ring's radii push each other along.
            if shape.kind == ShapeKind::Ring && size[0] >= size[1] {
                size[1 - side] = size[side] * if side == 0 { 1.1 } else { 0.9 };
            }
            shape.size = Some(size).filter(|size| *size != default);
        }
    }
}

fn corner_uvs(ui: &mut Ui, shape: &mut Shape) {
    let Some((mut corners, default)) = shape.effective_corner_uvs().zip(Shape::new(shape.kind).effective_corner_uvs())
    else {
        return;
    };
    let as_written = |corner: [f32; 2]| corner.map(|value| to_digits(value.into(), 7));
    for index in 0..corners.len().min(default.len()) {
        let (label, mut uv) = (format!("Corner {} uv", index + 1), as_written(corners[index]));
        let row = Row::new(&label, "The point of the picture at this corner of a face.\nglTexCoord2f");
        if row.numbers(ui, Setting::new(&mut uv, as_written(default[index])), ["u", "v"], 0.005, ANY) {
            corners[index] = uv.map(|value| value as f32);
            shape.corner_uvs = Some(corners.clone()).filter(|corners| *corners != default);
        }
    }
}
