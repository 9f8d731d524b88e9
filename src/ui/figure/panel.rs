//! The Figure section of the View panel.

use egui::{Ui, UiBuilder};

use super::text::CAPTION_TIP;
use crate::figure::{Typeface, installed_families, usual_caption};
use crate::scene::{Axes, Note, ScaleBar, ranges};
use crate::ui::Context;
use crate::ui::icons::{self, Icon};
use crate::ui::widgets::{ANY, Row, Setting, XYZ, buttons, error};

/// The fonts to choose from, with their labels. The scene's own is among them even if it is missing.
pub fn fonts(current: Option<&str>) -> Vec<(Option<String>, String)> {
    let other = current.filter(|current| installed_families().all(|name| name != *current));
    let named = other.into_iter().chain(installed_families().map(|name| name as &str));
    [(None, "Built in".to_owned())]
        .into_iter()
        .chain(named.map(|name| (Some(name.to_owned()), name.to_owned())))
        .collect()
}

/// A heading over the rows of one entry of a list, with a button that removes it. Says whether that was clicked.
pub fn entry_heading(ui: &mut Ui, label: &str, tip: &str) -> bool {
    Row::new(label, tip).custom(ui, |ui, rect| {
        let button = rect.with_min_x(rect.right() - rect.height());
        ui.painter().hline(rect.left()..=button.left() - 4.0, rect.center().y, ui.visuals().window_stroke);
        icons::button_in(ui, button, Icon::Close, &format!("Remove {}", label.to_lowercase()), false).clicked()
    })
}

/// Gives the rows of one entry ids of their own.
pub fn in_scope<R>(ui: &mut Ui, entry: (&str, usize), rows: impl FnOnce(&mut Ui) -> R) -> R {
    ui.scope_builder(UiBuilder::new().scope_id(ui.scope_id().with(entry)), rows).inner
}

pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    let (scene, size) = (&mut *context.scene, context.stage.subject.bounds.diagonal());
    let fonts = fonts(scene.font.as_deref());
    Row::new("Font", "The font of all text in the picture. A PDF embeds it.").options(
        ui,
        Setting::new(&mut scene.font, None),
        fonts,
    );
    if let Some(Err(missing)) = context.stage.lettering.font.as_deref().map(Typeface::find) {
        error(ui, missing);
    }
    let hint = if scene.caption.is_some() { "Hidden" } else { usual_caption(context.stage.main_pane()) };
    Row::new("Caption", &format!("Takes the place of the step's caption. {CAPTION_TIP}")).text(
        ui,
        &mut scene.caption,
        hint,
    );

    let mut has_bar = scene.scale_bar.as_ref().is_some_and(|bar| bar.visible);
    if Row::new("Scale bar", "A bar of a known length. It is exact in an orthographic view.").checkbox(ui, &mut has_bar)
    {
        scene.scale_bar.get_or_insert_default().visible = has_bar;
    }
    scene.scale_bar.iter_mut().filter(|bar| bar.visible).for_each(|bar| scale_bar(ui, bar, size));
    let mut has_axes = scene.axes.as_ref().is_some_and(|axes| axes.visible);
    if Row::new("Axes with ticks", "Coordinates along the box around the scene.").checkbox(ui, &mut has_axes) {
        scene.axes.get_or_insert_default().visible = has_axes;
    }
    scene.axes.iter_mut().filter(|axes| axes.visible).for_each(|own| axes(ui, own));

    let mut number = 0;
    scene.notes.retain_mut(|own| {
        number += 1;
        in_scope(ui, ("note", number), |ui| note(ui, own, number, size))
    });
    if let [true] = buttons(ui, [("Add a note", "Then click the model, or the background.", true)]) {
        super::add_note(context);
    }
}

const UNIT_TIP: &str = "The unit that the model's coordinates are in. It converts nothing.";

fn scale_bar(ui: &mut Ui, bar: &mut ScaleBar, size: f64) {
    let mut length = [bar.length.unwrap_or(0.0)];
    let row = Row::new("Bar length", "In the model's own unit. With 0, it is a round length that suits the view.");
    if row.numbers(ui, Setting::new(&mut length, [0.0]), ["shown"], size / 500.0, 0.0..=*ANY.end()) {
        bar.length = Some(length[0]).filter(|&length| length > 0.0);
    }
    Row::new("Bar unit", UNIT_TIP).text(ui, &mut bar.unit, "such as mm");
}

fn axes(ui: &mut Ui, axes: &mut Axes) {
    for (title, name) in axes.titles.iter_mut().zip(XYZ) {
        let mut own = Some(title.clone()).filter(|title| title != name);
        if Row::new(&format!("Title of {name}"), "Written beside the axis.").text(ui, &mut own, name) {
            *title = own.unwrap_or_else(|| name.to_owned());
        }
    }
    Row::new("Axes' unit", UNIT_TIP).text(ui, &mut axes.unit, "such as mm");
}

/// Says whether it is kept.
fn note(ui: &mut Ui, note: &mut Note, number: usize, size: f64) -> bool {
    let label = format!("Note {number}");
    let is_removed = entry_heading(ui, &label, "You can also drag it, and double-click it, in the viewport.");
    let (mut text, tip) = (Some(note.text.clone()), format!("{CAPTION_TIP} At a point, {{value}} is the value there."));
    if Row::new("Text", &tip).named(&format!("{label} text")).text(ui, &mut text, "") {
        note.text = text.unwrap_or_default();
    }
    match &mut note.at {
        Some(at) => Row::new("Point", "In the file's own coordinates.").named(&format!("{label} point")).numbers(
            ui,
            at,
            XYZ,
            size / 500.0,
            ANY,
        ),
        None => Row::new("Place", "From 0 at the left and top to 1 at the right and bottom.")
            .named(&format!("{label} place"))
            .numbers(
                ui,
                Setting::over(&mut note.position, glam::DVec2::ZERO),
                ["across", "down"],
                0.005,
                ranges::FRACTION,
            ),
    };
    !is_removed
}
