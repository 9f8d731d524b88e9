//! The Texture panel's list of a material's maps, each of which can be seen alone, switched off or replaced.

use egui::{Button, Checkbox, Label, Rect, RichText, Ui, Vec2};

use super::appearance::Appearance;
use super::thumbnail::Thumbnail;
use crate::base::Choice;
use crate::data::MapKind;
use crate::formats::images;
use crate::scene::{MapSettings, MaterialModel, MaterialSettings};
use crate::ui::icons::{self, Icon};
use crate::ui::widgets::{Section, buttons, height, note, place, strip};
use crate::ui::{Context, FileChoice, Selection};
use crate::workspace::MapSlot;

const GAP: f32 = 4.0;
const NAME_WIDTH: f32 = 68.0;
const ALONE_WIDTH: f32 = 54.0;

/// One for each kind of map.
pub type Thumbnails = [Thumbnail; MapKind::ALL.len()];

/// It shows nothing for a classic material that has no maps.
pub fn show(ui: &mut Ui, context: &mut Context<'_>, subject: &Selection, thumbnails: &mut Thumbnails) {
    let own =
        Appearance::slot(context.workspace, subject).and_then(|slot| slot.material.pbr.clone()).unwrap_or_default();
    let Some((mut appearance, pbr)) = Appearance::of(context, subject).zip(Appearance::pbr(context, subject)) else {
        return;
    };
    let is_pbr = appearance.is_pbr();
    if !is_pbr && own.maps.is_empty() {
        return;
    }
    let (settings, mut replaced) = (&mut appearance.material, None);
    Section::open_if("Maps", !own.maps.is_empty() || !pbr.maps.is_empty()).show(ui, |ui| {
        if !is_pbr {
            note(ui, "This material has maps that classic lighting does not draw.");
            if buttons(ui, [("Shade physically", "Switches to glTF's metallic-roughness model.", true)]) == [true] {
                settings.model = Some(MaterialModel::Pbr);
            }
            return;
        }
        for (&kind, thumbnail) in MapKind::ALL.iter().zip(thumbnails) {
            let file = settings.maps[kind].file.as_deref().or(own.map(kind).map(|map| map.texture.picture.name()));
            let file = file.map(|file| file.file_name().unwrap_or_default().to_string_lossy().into_owned());
            if row(ui, settings, kind, file, pbr.map(kind), thumbnail) {
                replaced = Some(kind);
            }
        }
    });
    ui.separator();
    appearance.store(context, subject);
    let Some(kind) = replaced else { return };
    let (subject, title) = (subject.clone(), format!("Open the {} map", kind.key()));
    context.choose_file(FileChoice::open(&title).filter("Pictures", images::EXTENSIONS), move |context, file| {
        let Some(mut appearance) = Appearance::of(context, &subject) else { return };
        appearance.material.maps[kind] = MapSettings { file: Some(file), enabled: None };
        appearance.store(context, &subject);
    });
}

/// `file` names the map even if it is off or could not be read. Says whether the user asked for another.
fn row(
    ui: &mut Ui,
    settings: &mut MaterialSettings,
    kind: MapKind,
    file: Option<String>,
    map: Option<&MapSlot>,
    thumbnail: &mut Thumbnail,
) -> bool {
    let (whole, name) = (strip(ui, height(ui)), format!("{} map", kind.label()));
    let ui = &mut ui.new_child(egui::UiBuilder::new().id_salt(kind).max_rect(whole));
    let (switch, rest) = whole.split_left_right_at_x(whole.left() + whole.height());
    let (label, rest) = rest.split_left_right_at_x(rest.left() + NAME_WIDTH);
    let (chooser, alone) = rest.split_left_right_at_x(rest.right() - ALONE_WIDTH);

    let mut is_on = file.is_some() && settings.maps[kind].enabled != Some(false);
    let mut switcher = ui.new_child(egui::UiBuilder::new().max_rect(switch));
    if file.is_none() {
        switcher.disable();
    }
    let response =
        place(&mut switcher, switch, Checkbox::without_text(&mut is_on)).accessible_name(format!("{name} on"));
    if response.on_hover_text("Switches the map on or off.").changed() {
        settings.maps[kind].enabled = (!is_on).then_some(false);
    }
    place(ui, label, Label::new(kind.label()).truncate().selectable(false)).on_hover_text(meaning(kind));

    let picture = map.and_then(|map| map.slot.picture.as_ref());
    let text = file.clone().map_or(RichText::new("Open…").weak(), RichText::new);
    let button = match picture.and_then(|picture| thumbnail.texture(ui, picture, whole.height())) {
        Some(texture) => {
            Button::image_and_text(egui::Image::new(texture).fit_to_exact_size(Vec2::splat(whole.height() - 6.0)), text)
        }
        None => Button::new(text),
    };
    let tip = match (file, picture.map(|picture| picture.size())) {
        (Some(file), Some([width, height])) => format!("{file}, {width} × {height} texels. Click to replace it."),
        (Some(file), None) => format!("{file} is not in use. Click to replace it."),
        (None, _) => format!("Chooses a picture. {}", meaning(kind)),
    };
    let chooser = ui.place(chooser.with_max_x(chooser.right() - GAP), button.truncate());
    let is_chosen = chooser.accessible_name(format!("Replace {}", name.to_lowercase())).on_hover_text(tip).clicked();

    let is_shown = settings.show_map == Some(kind);
    let response =
        ui.place(alone, Button::new("Alone").selected(is_shown).truncate()).accessible_name(format!("{name} alone"));
    if response.on_hover_text("Shows only this on the surface, unlit.").clicked() {
        settings.show_map = (!is_shown).then_some(kind);
    }
    let reset = Rect::from_min_size(whole.right_top() + Vec2::X * 2.0, Vec2::new(18.0, whole.height()));
    let restore = format!("Restore {}", name.to_lowercase());
    if settings.maps[kind].file.is_some() && icons::button_in(ui, reset, Icon::Reset, &restore, false).clicked() {
        settings.maps[kind] = MapSettings::default();
    }
    is_chosen
}

fn meaning(kind: MapKind) -> &'static str {
    match kind {
        MapKind::Normal => "It tilts the surface, with green up. A grey picture is taken for heights.",
        MapKind::Roughness => "Its green blurs reflections.",
        MapKind::Metallic => "Its blue says where the surface is metal.",
        MapKind::Occlusion => "Its red is the share of the environment's light that reaches the surface.",
        MapKind::Emissive => "It is the light that the surface gives off.",
        MapKind::Specular => "It tints what a non-metal reflects.",
    }
}
