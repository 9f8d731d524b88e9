//! The top of the pane: the chain at a glance.

use egui::{Align2, Button, ComboBox, FontId, Rect, Sides, Ui, pos2, vec2};
use glam::{Vec3, Vec4};

use super::swatch::{swatch, text};
use crate::base::color::to_srgb;
use crate::render::probe::{Explanation, Layer, percent};
use crate::scene::{Color, Environment};

const TILE_HEIGHT: f32 = 34.0;
const CAPTION_HEIGHT: f32 = 18.0;

/// A colour in the chain, with the sign that joins it to the one before.
struct Tile {
    sign: &'static str,
    caption: &'static str,
    color: Vec4,
}

/// `layer` is the one that the user is looking into.
pub fn show(ui: &mut Ui, explanation: &Explanation, layer: &mut usize) {
    let Explanation { pixel, layers, .. } = explanation;
    let place = |ui: &mut Ui| {
        ui.weak(format!("{}, {}  ·  {}", pixel.x, pixel.y, Color::from_rgb8(explanation.color()).to_hex()))
    };
    let copy =
        |ui: &mut Ui| ui.add(Button::new("Copy")).on_hover_text("Copies the whole explanation as text").clicked();
    if Sides::new().shrink_left().truncate().show(ui, place, copy).1 {
        ui.ctx().copy_text(explanation.to_string());
    }
    *layer = (*layer).min(layers.len().saturating_sub(1));
    if layers.len() > 1 {
        let name = |index: usize| {
            format!(
                "Surface {} of {}, {}: {}",
                index + 1,
                layers.len(),
                percent(layers[index].share),
                layers[index].name()
            )
        };
        let menu = ComboBox::from_id_salt("layer").width(ui.available_width()).truncate();
        menu.show_index(ui, layer, layers.len(), name).on_hover_text("The surfaces that show here, nearest first");
    }
    ui.add_space(2.0);
    strip(ui, &tiles(explanation, layers.get(*layer)));
    ui.separator();
}

fn tiles(explanation: &Explanation, layer: Option<&Layer>) -> Vec<Tile> {
    let tile = |sign, caption, color| Tile { sign, caption, color };
    let pixel = Color::from_rgb8(explanation.color()).rgba();
    let Some(layer) = layer else {
        return vec![tile("", "Background", explanation.background.extend(1.0)), tile("›", "Pixel", pixel)];
    };
    let mut tiles = vec![tile("", if layer.lighting.is_some() { "Light" } else { "Material" }, layer.primary)];
    let has_several = layer.textures().count() > 1;
    tiles.extend(layer.textures().map(|texture| {
        let sign = match texture.env {
            Environment::Modulate => "×",
            Environment::Add => "+",
            _ => "›",
        };
        let caption = ["Tex 1", "Tex 2", "Tex 3", "Tex 4"].get(texture.unit).filter(|_| has_several);
        tile(sign, caption.unwrap_or(&"Texture"), texture.sample)
    }));
    if let Some(pbr) = &layer.pbr {
        let stored = |linear: Vec3| to_srgb(linear.extend(1.0));
        tiles = vec![tile("", "Base", stored(pbr.base_color))];
        if let Some(light) = &pbr.radiance {
            let diffuse = light.environment_diffuse + light.lights.iter().map(|it| it.diffuse).sum::<Vec3>();
            tiles.push(tile("›", "Diffuse", stored(diffuse)));
            tiles.push(tile("+", "Specular", stored(light.sum - diffuse - pbr.emission)));
            tiles.extend((pbr.emission != Vec3::ZERO).then(|| tile("+", "Emission", stored(pbr.emission))));
        }
    }
    if let Some((_, color)) = layer.diagnostic {
        tiles = vec![tile("", "Diagnostic", color.extend(1.0))];
    }
    tiles.extend(layer.band.as_ref().map(|band| tile("×", "Band", band.color.extend(1.0))));
    tiles.extend(layer.color_sum.map(|sum| tile("+", "Specular", sum.secondary.extend(1.0))));
    tiles.extend(layer.fog.and_then(|fog| fog.settings.color).map(|color| tile("›", "Fog", color.rgba())));
    let is_all = layer.share == 1.0
        && layer.fog.is_none()
        && layer.pbr.as_ref().is_none_or(|pbr| pbr.shown_map.is_none())
        && layer.flow.is_none()
        && !layer.is_on_graticule
        && explanation.samples.is_none()
        && explanation.difference.is_none();
    tiles.push(tile(if is_all { "=" } else { "›" }, "Pixel", pixel));
    tiles
}

fn strip(ui: &mut Ui, tiles: &[Tile]) {
    let sign_width = if tiles.len() > 5 { 12.0 } else { 20.0 };
    let (_, whole) = ui.allocate_space(vec2(ui.available_width(), TILE_HEIGHT + CAPTION_HEIGHT));
    let pitch = (whole.width() + sign_width) / tiles.len() as f32;
    let (weak, strong) = (ui.visuals().weak_text_color(), ui.visuals().strong_text_color());
    for (index, tile) in tiles.iter().enumerate() {
        let corner = pos2((whole.left() + pitch * index as f32).round(), whole.top());
        let rect = Rect::from_min_size(corner, vec2((pitch - sign_width).floor(), TILE_HEIGHT));
        swatch(ui, rect, 6.0, tile.color);
        let between = rect.left_center() - vec2(sign_width / 2.0, 0.0);
        ui.painter().text(between, Align2::CENTER_CENTER, tile.sign, FontId::proportional(17.0), weak);
        let caption = rect.with_min_y(rect.bottom() + 2.0).with_max_y(whole.bottom()).expand2(vec2(8.0, 0.0));
        let color = if index + 1 == tiles.len() { strong } else { weak };
        text(ui, caption, Align2::CENTER_CENTER, tile.caption, FontId::proportional(11.0), color);
    }
}
