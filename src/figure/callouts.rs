//! What is pinned to a surface: extremes, probes, the plotted line and the isolines' labels.

use egui::Align2;
use egui::epaint::{Color32, Pos2, Rect, Stroke, Vec2, pos2, vec2};
use glam::{DVec2, DVec3};

use super::findings::{Found, Level, Pin, Profile};
use super::pen::{BODY, Pen, SMALL};
use super::{Canvas, Grip, Held, Mark};
use crate::scene::View;
use crate::workspace::Pick;

/// Two labels of one level are at least this far apart.
const REPEAT: f32 = 300.0;
/// How many pieces of a plotted line are tested for being hidden.
const LINE_PIECES: usize = 200;

/// How one item appears in the picture.
struct Sight<'a> {
    canvas: &'a Canvas<'a>,
    view: View,
    found: &'a Found<'a>,
}

pub(super) fn place(pen: &mut Pen<'_, '_>, canvas: &Canvas<'_>, found: &[Found<'_>]) {
    let view = canvas.stage.view(canvas.size);
    let sights: Vec<_> = found.iter().map(|found| Sight { canvas, view, found }).collect();
    for sight in &sights {
        sight.found.profile.iter().flat_map(|profile| &**profile).for_each(|profile| sight.line(pen, profile));
    }
    for sight in &sights {
        let pins = sight.found.extremes.iter().chain(&sight.found.probes).flat_map(|pins| pins.iter());
        let dotted: Vec<_> = pins.filter_map(|pin| sight.dot(pen, pin)).collect();
        dotted.into_iter().for_each(|(at, text)| sight.flag(pen, at, &text));
    }
    for sight in &sights {
        sight.found.levels.iter().flat_map(|levels| levels.iter()).for_each(|level| sight.label(pen, level));
    }
}

impl Sight<'_> {
    fn world(&self, position: DVec3) -> DVec3 {
        self.found.item.world_from_object.transform_point3(position)
    }

    /// Where `position` shows, if it is within the pane.
    fn seen_at(&self, position: DVec3) -> Option<Pos2> {
        let area = &self.found.area;
        let pixel = area.to_pixel(self.view.project(self.world(position), area.aspect())?);
        area.contains(pixel).then(|| pos2(pixel.x as f32, pixel.y as f32) / self.canvas.scale)
    }

    fn nearest(&self, at: Pos2) -> Option<Pick<'_>> {
        let Canvas { workspace, stage, size, scale, patience } = *self.canvas;
        let pixel = DVec2::new(at.x.into(), at.y.into()) * f64::from(scale);
        workspace.pick(stage, size, pixel, patience).first().copied()
    }

    /// How far the surface at `at` lies in front of `position`, in points as they measure at the camera's target.
    fn cover(&self, position: DVec3, at: Pos2) -> Option<f32> {
        let depth = (self.nearest(at)?.world_position() - self.world(position)).dot(self.view.axes().z_axis);
        Some((depth / self.view.visible_height()) as f32 * self.found.area.size.y as f32 / self.canvas.scale)
    }

    fn is_hidden(&self, position: DVec3, at: Pos2) -> bool {
        self.cover(position, at).is_some_and(|cover| cover > 3.0)
    }

    fn has_room(&self, pen: &Pen<'_, '_>, rect: Rect) -> bool {
        let [left, right] = self.found.area.columns.map(|column| column as f32 / self.canvas.scale);
        Rect::from_x_y_ranges(left..=right, self.canvas.rect().y_range()).contains_rect(rect) && pen.is_free(rect)
    }

    /// Marks a pin's point, with a ring if it is out of sight, and returns its place and full text.
    fn dot(&self, pen: &mut Pen<'_, '_>, pin: &Pin) -> Option<(Pos2, String)> {
        let center = self.seen_at(pin.position)?;
        let note = pin.buried.or_else(|| self.is_hidden(pin.position, center).then_some("far side"));
        let (radius, fill) = if note.is_some() { (4.0, Color32::TRANSPARENT) } else { (2.0, pen.ink) };
        for rim in [Stroke::new(2.8, pen.paper), Stroke::new(1.5, pen.ink)] {
            pen.marks.push(Mark::Disc { center, radius, fill, rim });
        }
        pen.take(Rect::from_center_size(center, Vec2::splat(12.0)));
        let held = pin.held.filter(|_| self.found.is_editable);
        pen.grips.extend(held.map(|held| Grip { object: self.found.item.id, held, at: center }));
        Some((center, note.map_or_else(|| pin.text.clone(), |note| format!("{} ({note})", pin.text))))
    }

    /// Writes `text` at the end of a short line from `at`, in the nearest free place.
    fn flag(&self, pen: &mut Pen<'_, '_>, at: Pos2, text: &str) {
        let size = pen.tag_size(text, BODY);
        let mut corners = [Align2::LEFT_BOTTOM, Align2::RIGHT_BOTTOM, Align2::LEFT_TOP, Align2::RIGHT_TOP];
        // Pointing away from the middle covers less of the subject.
        let outward = at - self.canvas.rect().center();
        corners.sort_by(|a, b| a.to_sign().dot(outward).total_cmp(&b.to_sign().dot(outward)));
        let mut places = [16.0, 36.0, 60.0, 90.0, 130.0].into_iter().flat_map(|reach| {
            corners.map(|corner| corner.anchor_size(at - corner.to_sign() * vec2(0.8, 1.0) * reach, size))
        });
        if let Some(rect) = places.find(|rect| self.has_room(pen, *rect)) {
            let end = rect.shrink(1.5).clamp(at);
            pen.cased_line(&[at + (end - at).normalized() * 5.0, end], 1.0);
            pen.tag(rect, text, BODY);
        }
    }

    fn label(&self, pen: &mut Pen<'_, '_>, level: &Level) {
        let size = pen.tag_size(&level.text, SMALL);
        let mut placed: Vec<Pos2> = Vec::new();
        for &position in &level.places {
            let Some(at) = self.seen_at(position) else { continue };
            let rect = Rect::from_center_size(at, size);
            let is_clear =
                placed.iter().all(|other| other.distance(at) > REPEAT) && self.has_room(pen, rect.expand(6.0));
            // The whole label must lie on the same stretch of surface, or it would seem to name a line behind it.
            let lies_on = |spot: Pos2| {
                self.cover(position, spot).is_some_and(|cover| cover.abs() < 1.0 + 2.0 * spot.distance(at))
            };
            let spots = [at, rect.left_top(), rect.right_top(), rect.left_bottom(), rect.right_bottom()];
            if is_clear && spots.into_iter().all(lies_on) {
                pen.tag(rect, &level.text, SMALL);
                placed.push(at);
            }
        }
    }

    /// The plotted line where it is in sight, with its ends named as on the chart.
    fn line(&self, pen: &mut Pen<'_, '_>, profile: &Profile) {
        let count: usize = profile.drawn.iter().map(Vec::len).sum();
        for run in &profile.drawn {
            let thinned = run.iter().step_by(count.div_ceil(LINE_PIECES)).chain(run.last());
            let in_sight = |position| self.seen_at(position).filter(|&at| !self.is_hidden(position, at));
            let mut seen: Vec<_> = thinned.map(|point| in_sight(point.position)).collect();
            seen.dedup_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.distance(b) < 1.0));
            for stretch in seen.split(Option::is_none).filter(|stretch| stretch.len() > 1) {
                pen.cased_line(&stretch.iter().flatten().copied().collect::<Vec<_>>(), 1.5);
            }
        }
        let mut points = profile.drawn.iter().flatten();
        for (end, point) in [points.next(), points.next_back()].into_iter().flatten().enumerate() {
            let (name, held) = (["A", "B"][end], Some(Held::LineEnd(end)));
            if let Some((at, _)) =
                self.dot(pen, &Pin { position: point.position, text: name.into(), buried: None, held })
            {
                self.flag(pen, at, name);
            }
        }
    }
}
