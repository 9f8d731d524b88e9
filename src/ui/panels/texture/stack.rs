//! An object's texture layers as a list: choosing, switching, reordering, adding and removing them.

use egui::{Button, RichText, Ui};

use crate::base::Choice;
use crate::data::PictureSource;
use crate::formats::images;
use crate::scene::{Object, ObjectId, TextureSettings};
use crate::ui::icons::{self, Icon};
use crate::ui::layers::{select, selected};
use crate::ui::widgets::{height, place, strip};
use crate::ui::{Context, FileChoice};
use crate::workspace::draping::{Raster, Site};

/// A row for each layer, in the order in which they apply. `own` is the picture that the model brings for the first.
pub fn show(ui: &mut Ui, object: &mut Object, own: Option<&PictureSource>) {
    let (id, current, count) = (object.id(), selected(ui.ctx(), object, own.is_some()), object.layers.len() + 1);
    // The model's own pictures belong to its parts, and so stay in the first unit.
    let first_is_fixed = own.is_some() && object.texture.file.is_none();
    let mut lowered = None;
    for (index, layer) in object.textures_mut().enumerate() {
        let (rect, number) = (strip(ui, height(ui)), index + 1);
        let (switch, rest) = rect.split_left_right_at_x(rect.left() + rect.height());
        let (name, lower) = rest.split_left_right_at_x(rest.right() - rect.height());
        let mut is_on = layer.enabled != Some(false);
        let response = place(ui, switch, egui::Checkbox::without_text(&mut is_on));
        let tip = format!("Switches the layer on or off.\nglActiveTexture(GL_TEXTURE{index}), glEnable(GL_TEXTURE_2D)");
        if response.accessible_name(format!("Layer {number} on")).on_hover_text(tip).changed() {
            layer.enabled = (!is_on).then_some(false);
        }
        let file = layer.file.as_deref().or(own.filter(|_| index == 0).map(PictureSource::name));
        let file = file.and_then(|file| file.file_name()).map_or("No picture".into(), |name| name.to_string_lossy());
        let kind = layer.projection.filter(|_| layer.is_overlay());
        let mode = RichText::new(kind.map_or_else(|| layer.env.unwrap_or_default().label(), Choice::label)).small();
        let button = Button::selectable(index == current, format!("{number}  {file}")).right_text(mode).truncate();
        let response = ui.place(name, button).accessible_name(format!("Layer {number}"));
        if response.on_hover_text("Each layer works on the result of the one above it.\nglActiveTexture").clicked() {
            select(ui.ctx(), id, index);
        }
        if number < count && !(index == 0 && first_is_fixed) {
            let name = format!("Move layer {number} down");
            lowered = lowered.or(icons::button_in(ui, lower, Icon::Down, &name, false).clicked().then_some(index));
        }
    }
    if let Some(upper) = lowered {
        if let [a, b, ..] = &mut object.textures_mut().skip(upper).collect::<Vec<_>>()[..] {
            std::mem::swap(*a, *b);
        }
        select(ui.ctx(), id, [upper + 1, upper].get(current.wrapping_sub(upper)).copied().unwrap_or(current));
    }
    ui.add_space(4.0);
}

/// Asks for a picture for `layer`, which is a new one if it is past the last. A new one that has a georeference is a map.
pub fn choose_picture(egui: &egui::Context, context: &mut Context<'_>, id: ObjectId, layer: usize) {
    let (egui, choice) = (egui.clone(), FileChoice::open("Open a picture").filter("Pictures", images::EXTENSIONS));
    context.choose_file(choice, move |context, path| {
        let Some(object) = context.scene.object_mut(id) else { return };
        let site = context
            .stage
            .item(id)
            .map(|item| Site::new(object, &item.content.source.model, item.main.surface.bounds.into()));
        let is_map = site.zip(Raster::open(&path)).is_some_and(|(site, raster)| raster.use_on(&site).is_some());
        let layer = layer.min(object.layers.len() + 1);
        if layer > object.layers.len() {
            object.layers.push(if is_map { TextureSettings::map(path.clone()) } else { TextureSettings::default() });
            object.contour.take_if(|contour| is_map && contour.automatic);
        }
        object.textures_mut().nth(layer).into_iter().for_each(|settings| settings.file = Some(path.clone()));
        select(&egui, id, layer);
    });
}

/// Takes a layer out. The second takes the place of the first.
pub fn remove(object: &mut Object, layer: usize) {
    let removed = object.layers.remove(layer.saturating_sub(1));
    if layer == 0 {
        object.texture = removed;
    }
}
