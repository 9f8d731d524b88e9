//! A bar of a known length.

use egui::Align;
use egui::epaint::{Rect, pos2, vec2};
use glam::DVec2;

use super::page::Page;
use super::pen::{BODY, LEADING, PADDING, Pen};
use super::place::{Part, Place};
use super::ticks::round_down;
use crate::base::{format_value, to_digits};
use crate::data::Crs;
use crate::scene::Projection;
use crate::workspace::{Item, Stage};

/// Of its strip under the scene.
pub(super) const HEIGHT: f32 = BODY * LEADING + 2.0 * PADDING;
/// A bar of no chosen length is at most this share of a pane's width.
const USUAL_SHARE: f64 = 0.35;
const END: f32 = 4.0;

/// The unit of the world's lengths, if the scene says it anywhere.
pub fn length_unit(stage: &Stage) -> Option<&str> {
    let (lettering, items) = (&stage.lettering, &stage.main_pane().items);
    let given = [lettering.scale_bar.as_ref().map(|bar| &bar.unit), lettering.axes.as_ref().map(|axes| &axes.unit)];
    // The file's unit is not the world's if the object is scaled.
    let is_unscaled = |item: &&Item| (item.world_from_object.matrix3.determinant() - 1.0).abs() < 1e-9;
    let of_files = items.iter().filter(is_unscaled).filter_map(|item| {
        let metres = item.content.source.model.crs.as_ref().and_then(Crs::metres_per_unit);
        let is_it = |(length, _): &(f64, _)| metres.is_some_and(|metres| (metres / length - 1.0).abs() < 1e-5);
        item.chart.length_unit.as_deref().or([(1.0, "m"), (0.3048, "ft")].into_iter().find(is_it).map(|(_, unit)| unit))
    });
    given.into_iter().flatten().filter_map(Option::as_deref).chain(of_files).next()
}

/// Draws it where the user put it in the `scene`, or else in the middle of its `own` room.
pub(super) fn place(pen: &mut Pen<'_, '_>, page: &Page<'_>, own: Option<Rect>) {
    let stage = page.stage;
    let Some(bar) = stage.lettering.scale_bar.as_ref().filter(|_| !stage.subject.bounds.is_empty()) else { return };
    let (view, pane) = (stage.view(page.size), stage.areas(page.size)[0].size.as_dvec2() / f64::from(page.scale));
    let (points_per_unit, scene) = (pane.y / view.visible_height(), page.scene_rect());
    // One that would leave the picture gives way, since a bar that is cut off would be wrong.
    let chosen = bar.length.filter(|length| length * points_per_unit < 0.8 * f64::from(scene.width()));
    let length = chosen.unwrap_or_else(|| round_down(USUAL_SHARE * pane.x.min(600.0) / points_per_unit));
    let width = (length * points_per_unit) as f32;
    if !width.is_normal() {
        return;
    }
    let (number, unit) = match bar.unit.as_deref().or(length_unit(stage)).unwrap_or_default() {
        "m" if length >= 1000.0 && chosen.is_none() => (length / 1000.0, "km"),
        unit => (length, unit),
    };
    // In perspective it is true only at the depth of the point that the camera looks at.
    let sign = if view.projection == Projection::Perspective { "≈ " } else { "" };
    let text = format!("{sign}{} {unit}", format_value(to_digits(number, 12))).trim_end().to_owned();
    let block = pen.block(|pen| {
        let middle = BODY * LEADING / 2.0;
        pen.line([pos2(0.0, middle), pos2(width, middle)], 1.2, pen.ink);
        for x in [0.0, width] {
            pen.line([pos2(x, middle - END), pos2(x, middle + END)], 1.2, pen.ink);
        }
        pen.text(pos2(width + PADDING, middle), Align::Min, &text, BODY);
        vec2(width + PADDING + pen.width(&text, BODY), 2.0 * middle)
    });
    let rect = match (bar.position, own) {
        (None, Some(own)) => Rect::from_center_size(own.center(), block.size),
        (position, _) => Place::within(scene, block.size, position.unwrap_or(DVec2::new(0.5, 1.0))).rect,
    };
    pen.put(block, rect.min);
    pen.offer(Part::ScaleBar, Place { rect, room: scene, pin: None });
}
