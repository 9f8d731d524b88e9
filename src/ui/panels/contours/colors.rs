//! Colour maps, and how their colours reach the surface.

use std::collections::HashSet;
use std::sync::Arc;

use egui::{Button, Id, Rect, Ui, vec2};

use super::data::{Data, edit, whiten};
use super::{files, views};
use crate::analysis::{Bands, ColorMap, Rgb8};
use crate::base::Choice;
use crate::data::Filter;
use crate::formats::color_maps::{Stops, read_color_maps};
use crate::scene::{Color, Contour, ObjectId, Outside};
use crate::ui::widgets::{Row, Setting, buttons, color32, menu, note};
use crate::ui::{Context, FileChoice};

const PREVIEW_WIDTH: f32 = 72.0;
const PREVIEW_BANDS: usize = 24;

pub fn show(
    ui: &mut Ui,
    context: &mut Context<'_>,
    id: ObjectId,
    contour: &mut Contour,
    data: Data<'_>,
    imported: &[(String, Stops)],
) {
    let row =
        Row::new("Colour map", "Colours the bands from lowest to highest. Viridis to Cividis are perceptually even.");
    let in_use = imported_in_use(contour, imported);
    let name = match (in_use, &contour.colors) {
        (Some(index), _) => imported[index].0.clone(),
        (None, Some(_)) => "Custom".to_owned(),
        (None, None) => label(contour.color_map),
    };
    let response = row.custom(ui, |ui, rect| {
        menu(ui, rect, &name, |ui| {
            if ui.selectable_label(false, "Import from ParaView…").clicked() {
                import(ui, context, id);
            }
            ui.separator();
            for &map in ColorMap::ALL {
                let is_selected = contour.colors.is_none() && contour.color_map == map;
                let count = if map == ColorMap::Classic { 8 } else { PREVIEW_BANDS };
                if entry(ui, &label(map), is_selected, || map.colors(count)) {
                    contour.set_color_map(map, &data.bands(contour));
                }
            }
            for (index, (name, stops)) in imported.iter().enumerate() {
                if entry(ui, name, in_use == Some(index), || stops.colors(PREVIEW_BANDS)) {
                    apply_imported(contour, &data.bands(contour), stops);
                }
            }
        })
    });
    row.describe(response);
    Row::new("Reverse", "Runs the colours the other way.").checkbox(ui, &mut contour.reverse);
    let tip = "Nearest gives flat bands. Linear blends between their centres.\nglTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MAG_FILTER)";
    Row::new("Filter", tip).choice::<Filter>(ui, &mut contour.filter);
    let tip = "Values past the range get colours of their own, or those of the end bands.\nGL_CLAMP_TO_BORDER or GL_CLAMP_TO_EDGE";
    Row::new("Outside", tip).choice::<Outside>(ui, &mut contour.outside);
    fidelity(ui, context, id, contour);
}

/// The colour maps from ParaView files, by name.
pub fn imported(egui: &egui::Context) -> Arc<Vec<(String, Stops)>> {
    egui.data(|data| data.get_temp(Id::unique("imported colour maps"))).unwrap_or_default()
}

/// Adds a file's colour maps to the menu, and applies the first.
fn import(ui: &Ui, context: &mut Context<'_>, id: ObjectId) {
    let (egui, choice) =
        (ui.ctx().clone(), FileChoice::open("Import colour maps").filter("ParaView colour maps", &["json"]));
    files::open(context, choice, read_color_maps, move |context, _, mut maps| {
        let plot = context.stage.item(id).and_then(|item| item.plot.as_ref());
        if let Some(((_, stops), plot)) = maps.first().zip(plot) {
            edit(context, id, |contour| apply_imported(contour, &plot.bands, stops));
        }
        let names: HashSet<_> = maps.iter().map(|(name, _)| name.clone()).collect();
        maps.extend(imported(&egui).iter().filter(|(name, _)| !names.contains(name)).cloned());
        egui.data_mut(|data| data.insert_temp(Id::unique("imported colour maps"), Arc::new(maps)));
    });
}

fn label(map: ColorMap) -> String {
    map.label().replace(' ', "–")
}

/// A line of the menu, with the map's colours at its right.
fn entry(ui: &mut Ui, name: &str, is_selected: bool, colors: impl FnOnce() -> Vec<Rgb8>) -> bool {
    let room = egui::Atom::custom(egui::IdSalt::new("preview"), vec2(PREVIEW_WIDTH, 12.0));
    let response = ui.add(Button::selectable(is_selected, name).right_text(room));
    if ui.is_rect_visible(response.rect) {
        let right = response.rect.right_center() - vec2(ui.spacing().button_padding.x + PREVIEW_WIDTH, 6.0);
        let colors = colors();
        let size = vec2(PREVIEW_WIDTH / colors.len() as f32, 12.0);
        for (index, color) in colors.into_iter().enumerate() {
            ui.painter().rect_filled(
                Rect::from_min_size(right + vec2(size.x * index as f32, 0.0), size),
                0.0,
                color32(color),
            );
        }
    }
    response.clicked()
}

pub fn listed(stops: &Stops, count: usize) -> Vec<Color> {
    stops.colors(count).into_iter().map(Color::from_rgb8).collect()
}

/// Which imported map gave the listed colours, if one did.
pub fn imported_in_use(contour: &Contour, imported: &[(String, Stops)]) -> Option<usize> {
    let colors = contour.colors.as_ref()?;
    // The ends rule out most of a large file's maps cheaply.
    let ends_match = |stops: &Stops| colors.len() == 1 || listed(stops, 2)[0] == colors[0];
    imported.iter().position(|(_, stops)| ends_match(stops) && listed(stops, colors.len()) == *colors)
}

fn apply_imported(contour: &mut Contour, shown: &Bands, stops: &Stops) {
    contour.reverse = false;
    contour.set_colors(shown, stops.colors(shown.colors.len()));
}

/// Whatever else on the surface changes the bands' colours.
fn fidelity(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, contour: &Contour) {
    if views::true_colors(ui, context, contour) {
        return;
    }
    let Some((item, object)) = context.stage.item(id).zip(context.scene.object_mut(id)) else { return };
    let looks = || item.main.materials.iter().flatten();
    let is_unlit = item.main.table.slots.iter().all(|slot| slot.material.unlit);
    Row::new("Unlit", "Without shading, every pixel has exactly its colour in the legend.\nglDisable(GL_LIGHTING)")
        .checkbox(ui, Setting::over(&mut object.material.unlit, is_unlit));
    let has_picture = looks().any(|resolved| resolved.base.picture.is_some());
    if has_picture || looks().any(|resolved| resolved.material.diffuse.truncate() != glam::Vec3::ONE) {
        note(ui, if has_picture { "The picture tints the bands." } else { "The material's colour tints the bands." });
        if let [true] =
            buttons(ui, [("Show true colours", "Makes the material white and turns the picture off.", true)])
        {
            let parts = object.parts.iter_mut().map(|part| (&mut part.material, &mut part.texture));
            for (material, texture) in parts.chain([(&mut object.material, &mut object.texture)]) {
                whiten(material);
                texture.enabled = if has_picture { Some(false) } else { texture.enabled };
            }
        }
    }
}
