//! The texels about a sample, magnified, with the weight of each one that counts.

use egui::{Align2, Color32, FontId, Rect, Sense, Stroke, StrokeKind, Ui, Vec2, vec2};
use glam::Vec4;

use super::swatch::{swatch, text};
use crate::render::probe::{LevelSample, percent};
use crate::scene::Color;

const GAP: f32 = 10.0;
const CAPTION_HEIGHT: f32 = 18.0;
const MAX_SIDE: f32 = 132.0;
/// The texels round the edge are only context, so they are cut to this share of their width.
const RIM: f32 = 0.5;

pub fn show(ui: &mut Ui, levels: &[LevelSample]) {
    ui.add_space(5.0);
    let side = ((ui.available_width() - GAP) / 2.0).min(MAX_SIDE).floor();
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), side + CAPTION_HEIGHT));
    for (index, level) in levels.iter().enumerate() {
        let rect = Rect::from_min_size(whole.min + Vec2::X * (side + GAP) * index as f32, Vec2::splat(side));
        grid(ui, rect, level);
        let caption = format!("Level {}  ·  {}", level.level, percent(level.weight));
        let below = rect.with_min_y(rect.bottom()).with_max_y(whole.bottom());
        text(ui, below, Align2::CENTER_CENTER, &caption, FontId::proportional(11.0), ui.visuals().weak_text_color())
            .on_hover_text(format!("This mip level is {}×{} texels", level.size[0], level.size[1]));
    }
}

fn grid(ui: &mut Ui, rect: Rect, level: &LevelSample) {
    let pitch = rect.width() / (2.0 + 2.0 * RIM);
    let at = |x: f32, y: f32| rect.min + (vec2(x, y) - Vec2::splat(1.0 - RIM)) * pitch;
    let cell = |place: usize| {
        let (x, y) = ((place % 4) as f32, (place / 4) as f32);
        Rect::from_min_max(at(x, y).round(), at(x + 1.0, y + 1.0).round()).intersect(rect)
    };
    let color_of = |texel: Option<[u8; 4]>| {
        texel.map_or(Vec4::splat(0.5).with_w(1.0), |bytes| Vec4::from(bytes.map(f32::from)) / 255.0)
    };
    let veil = ui.visuals().panel_fill;
    for (place, &texel) in level.surroundings.iter().enumerate() {
        let is_sampled = level.taps.iter().any(|tap| tap.place == place);
        swatch(ui, cell(place), 0.0, if is_sampled { color_of(texel) } else { color_of(texel).with_w(1.0) });
        let fill = if is_sampled { Color32::TRANSPARENT } else { veil.gamma_multiply(0.45) };
        ui.painter().rect(cell(place), 0.0, fill, Stroke::new(0.5, veil), StrokeKind::Inside);
    }
    let sampled = level.taps.iter().fold(Rect::NOTHING, |all, tap| all.union(cell(tap.place)));
    ui.painter().rect_stroke(sampled, 1.0, (1.5, ui.visuals().strong_text_color()), StrokeKind::Outside);
    for tap in &level.taps {
        let (color, cell) = (color_of(tap.color), cell(tap.place));
        let ink = if Color::from(color).is_light() { Color32::BLACK } else { Color32::WHITE };
        // The sample lies between the texels' centres, so the outer half of a cell is clear of its dot.
        let align = if cell.center().y < rect.center().y { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
        ui.painter().text(
            align.pos_in_rect(&cell.shrink(3.0)),
            align,
            percent(tap.weight),
            FontId::proportional(11.0),
            ink,
        );
        ui.interact(cell, ui.scope_id().with((level.level, tap.place)), Sense::hover()).on_hover_ui(|ui| {
            ui.label(tap.texel.map_or("The border colour".into(), |[x, y]| format!("Texel {x}, {y}")));
            ui.label(tap.color.map_or("Not read yet".into(), |[r, g, b, a]| format!("R {r}  G {g}  B {b}  A {a}")));
            ui.label(format!("Weight {:.4}", tap.weight));
        });
    }
    let point = at(level.point.x as f32, level.point.y as f32);
    ui.painter().circle(point, 3.0, Color32::WHITE, (1.5, Color32::BLACK));
}
