//! The rows above the picture, and the figures below it.

use egui::text::{LayoutJob, TextFormat};
use egui::{Button, Label, Ui};
use glam::DVec2;

use crate::base::Choice;
use crate::data::picture::level_size;
use crate::render::texture_view::{Drawing, Skin};
use crate::scene::{Channel, TextureView};
use crate::ui::widgets::{Row, cells, color32, grouped, height};
use crate::workspace::UvFault;

/// `current` is the one of `skins` that is shown. Returns whether the user asked to fit it.
pub fn show(ui: &mut Ui, settings: &mut TextureView, skins: &[Skin], current: usize, shows_faults: bool) -> bool {
    if skins.len() > 1 {
        let (row, names) = (Row::new("Picture", "Which of the object's pictures is shown."), skins.iter());
        let names: Vec<_> = names.map(|skin| &skin.name).collect();
        settings.picture = row.custom(ui, |ui, rect| row.list(ui, rect, &names, Some(current))).unwrap_or(current);
    }
    ui.add_enabled_ui(skins[current].picture.is_some(), |ui| levels(ui, settings, &skins[current]));

    let (_, line) = ui.allocate_space(egui::vec2(ui.available_width(), height(ui)));
    let (left, right) = line.split_left_right_at_fraction(0.36);
    let labels: Vec<_> = Channel::ALL.iter().copied().map(label).collect();
    let (row, own) =
        (Row::new("Channel", "A single channel is shown in grey."), egui::UiBuilder::new().id_salt("channel"));
    let chosen =
        row.list(&mut ui.new_child(own), left.with_max_x(left.right() - 4.0), &labels, Some(settings.channel as usize));
    settings.channel = chosen.map_or(settings.channel, |index| Channel::ALL[index]);
    let places: Vec<_> = cells(right, 3).collect();
    let layout = ui.place(places[0], Button::new("Uv").selected(settings.layout).truncate());
    settings.layout ^= layout.on_hover_text("Draws the triangles, and each island's outline in orange.").clicked();
    let faults = ui.place(places[1], Button::new("Faults").selected(shows_faults && settings.layout).truncate());
    if faults.on_hover_text("Marks the triangles whose uv is flipped, overlapping or collapsed.").clicked() {
        (settings.faults, settings.layout) = (Some(!(shows_faults && settings.layout)), true);
    }
    let fit = ui.place(places[2], Button::new("Fit").truncate());
    fit.on_hover_text("Shows the whole picture and layout. So does a double click.").clicked()
}

fn label(channel: Channel) -> String {
    match channel {
        Channel::All => "RGBA".to_owned(),
        Channel::Color => "RGB".to_owned(),
        _ => channel.label(),
    }
}

fn levels(ui: &mut Ui, settings: &mut TextureView, skin: &Skin) {
    let name = |level: u32| {
        let [width, height] = level_size(skin.size(), level);
        format!("Level {level}: {width} × {height}")
    };
    let (level, last) = (settings.level.min(skin.last_level()), skin.last_level());
    let (_, line) = ui.allocate_space(egui::vec2(ui.available_width(), height(ui)));
    let (list, steps) = line.split_left_right_at_x(line.right() - 2.0 * line.height() - 8.0);
    let names: Vec<_> = (0..=last).map(name).collect();
    let row = Row::new("Mip level", "Each level is half as wide and high as the one before.\nGL_TEXTURE_BASE_LEVEL");
    if let Some(chosen) = row.list(ui, list.with_max_x(list.right() - 4.0), &names, Some(level as usize)) {
        settings.level = chosen as u32;
    }
    let choices = [("−", "Finer level", level.saturating_sub(1)), ("+", "Coarser level", last.min(level + 1))];
    for (place, (sign, name, next)) in cells(steps, 2).zip(choices) {
        if Row::new(name, name).describe(ui.place(place, Button::new(sign))).clicked() {
            settings.level = next;
        }
    }
}

/// Two lines about the point `at` of the picture, or with none about the picture itself.
pub fn readout(drawing: &Drawing, at: Option<DVec2>) -> [String; 2] {
    let (skin, level) = (&drawing.skin, drawing.level.min(drawing.skin.last_level()));
    let Some(at) = at else {
        let triangles: usize = skin.triangles.iter().map(ExactSizeIterator::len).sum();
        let zoom = 100.0 * drawing.lens.scale.x / f64::from(skin.size()[0]);
        let zoom = skin.picture.as_ref().map(|_| format!(" at {zoom:.*}%", if zoom < 10.0 { 1 } else { 0 }));
        return [skin.name.clone() + &zoom.unwrap_or_default(), format!("{} triangles", grouped(triangles))];
    };
    let texel = skin.picture.as_ref().zip(drawing.texel_at(at)).map(|(picture, [x, y])| {
        let color = picture.texel(level, x, y).map(|[r, g, b, a]| format!(":  {r} {g} {b} {a}"));
        format!("Texel {x}, {y}{}", color.unwrap_or_default())
    });
    let places = (skin.size()[0].max(skin.size()[1]).ilog10() as usize + 1).max(3);
    [format!("u {:.places$}   v {:.places$}", at.x, at.y), texel.unwrap_or_default()]
}

/// A line that counts the marked triangles, in the colours of their marks.
pub fn fault_key(ui: &mut Ui, drawing: &Drawing) {
    let Some(layout) = drawing.layout.as_ref().filter(|_| drawing.shows_layout && drawing.shows_faults) else { return };
    let (mut line, font) = (LayoutJob::default(), egui::TextStyle::Small.resolve(ui.style()));
    let plain = TextFormat::simple(font, ui.visuals().weak_text_color());
    let counts = UvFault::ALL.into_iter().map(|fault| (fault, layout.faults.count(fault)));
    for (fault, count) in counts.filter(|&(_, count)| count > 0) {
        let gap = if line.is_empty() { 0.0 } else { 8.0 };
        line.append("   ", gap, TextFormat { background: color32(fault.color()), ..plain.clone() });
        line.append(&format!("{} {}", grouped(count), fault.label().to_lowercase()), 3.0, plain.clone());
    }
    if line.is_empty() {
        line.append("No faults", 0.0, plain);
    }
    ui.add(Label::new(line).truncate());
}
