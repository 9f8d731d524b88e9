//! The colour picker. egui's own works in linear light, and can show numbers that differ from the stored ones.

use egui::ecolor::{hsv_from_rgb, rgb_from_hsv};
use egui::{Color32, Id, Mesh, Rect, Sense, Stroke, Ui, Vec2, vec2};

use super::number_field;
use super::row::{cells, height};
use crate::analysis::Rgb8;

const SQUARE: Vec2 = vec2(216.0, 132.0);
const HUE_HEIGHT: f32 = 14.0;

pub(super) fn show(ui: &mut Ui, id: Id, rgb: &mut Rgb8) {
    // The kept value holds on to the hue while the colour passes through grey.
    let kept = ui.data(|data| data.get_temp::<[f32; 3]>(id)).filter(|&hsv| bytes(hsv) == *rgb);
    let [mut hue, mut saturation, mut value] =
        kept.unwrap_or_else(|| hsv_from_rgb(rgb.map(|byte| f32::from(byte) / 255.0)).into());
    ui.spacing_mut().item_spacing.y = 8.0;
    let shade = |at: Vec2| bytes([hue, at.x, 1.0 - at.y]);
    if let Some(at) = gradient(ui, SQUARE, [8, 8], shade, vec2(saturation, 1.0 - value)) {
        (saturation, value) = (at.x, 1.0 - at.y);
        *rgb = bytes([hue, saturation, value]);
    }
    if let Some(at) = gradient(ui, vec2(SQUARE.x, HUE_HEIGHT), [6, 1], |at| bytes([at.x, 1.0, 1.0]), vec2(hue, 0.5)) {
        hue = at.x;
        *rgb = bytes([hue, saturation, value]);
    }
    ui.data_mut(|data| data.insert_temp(id, [hue, saturation, value]));

    let (_, row) = ui.allocate_space(vec2(SQUARE.x, height(ui)));
    for ((byte, (name, unit)), cell) in
        rgb.iter_mut().zip([("Red", " R"), ("Green", " G"), ("Blue", " B")]).zip(cells(row, 3))
    {
        let mut level = f64::from(*byte);
        number_field(ui, cell, &mut level, 1.0, 0.0..=255.0, unit).accessible_name(name);
        *byte = level.round() as u8;
    }
}

pub fn color32([r, g, b]: Rgb8) -> Color32 {
    Color32::from_rgb(r, g, b)
}

fn bytes(hsv: [f32; 3]) -> Rgb8 {
    rgb_from_hsv(hsv.into()).map(|level| (level * 255.0).round() as u8)
}

/// A field of colours, in a grid of `steps`, with a ring at `chosen`. Places run from 0 to 1. Returns the one pressed.
fn gradient(ui: &mut Ui, size: Vec2, steps: [u32; 2], color_at: impl Fn(Vec2) -> Rgb8, chosen: Vec2) -> Option<Vec2> {
    // The keyboard has the numbers below.
    let (rect, response): (Rect, _) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
    let pressed = response.interact_pointer_pos().map(|pointer| (rect.clamp(pointer) - rect.min) / size);
    let [across, down] = steps;
    let mut mesh = Mesh::default();
    for (row, column) in (0..=down).flat_map(|row| (0..=across).map(move |column| (row, column))) {
        let (at, here) = (vec2(column as f32 / across as f32, row as f32 / down as f32), mesh.vertices.len() as u32);
        mesh.colored_vertex(rect.lerp_inside(at), color32(color_at(at)));
        if row > 0 && column > 0 {
            mesh.add_triangle(here, here - 1, here - across - 2);
            mesh.add_triangle(here, here - across - 1, here - across - 2);
        }
    }
    ui.painter().add(mesh);
    let at = pressed.unwrap_or(chosen);
    let ring = rect.lerp_inside(vec2(at.x, if down == 1 { 0.5 } else { at.y }));
    ui.painter().circle(ring, 4.5, color32(color_at(at)), Stroke::new(1.5, Color32::WHITE));
    ui.painter().circle_stroke(ring, 6.0, Stroke::new(1.0, Color32::from_black_alpha(160)));
    pressed
}
