//! What is pinned to a surface: extremes, probes, notes, the plotted line and the isolines' labels.

use egui::epaint::{Color32, Pos2, Rect, Stroke, Vec2, vec2};
use glam::{DVec2, DVec3};

use super::Mark;
use super::annotations::{Annotated, Level, Trace, drawn_position, has_history, probe_name};
use super::bar::value_text;
use super::flags::flag;
use super::page::Page;
use super::pen::{BODY, Grip, Held, Pen, SMALL};
use super::place::{Part, Place};
use super::template::filled;
use crate::base::{format_value, to_digits};
use crate::scene::{Marked, View};
use crate::workspace::Pick;

/// Two labels of one level are at least this far apart.
const REPEAT: f32 = 300.0;
/// How many pieces of a plotted line are tested for being hidden.
const LINE_PIECES: usize = 200;

/// How one item appears in the picture.
struct ItemView<'a> {
    page: &'a Page<'a>,
    view: View,
    annotated: &'a Annotated<'a>,
}

/// A labelled point, in its object's coordinates as drawn.
struct Pin {
    position: DVec3,
    text: String,
    /// It is in the volume, and not on the skin.
    is_inside: bool,
    held: Option<Held>,
}

pub(super) fn place(pen: &mut Pen<'_, '_>, page: &Page<'_>, annotated: &[Annotated<'_>]) {
    let view = page.stage.view(page.size);
    let views: Vec<_> = annotated.iter().map(|annotated| ItemView { page, view, annotated }).collect();
    for seen in &views {
        seen.annotated.trace.iter().for_each(|trace| seen.line(pen, trace));
    }
    views.iter().for_each(|seen| seen.notes(pen));
    for seen in &views {
        let dotted: Vec<_> =
            seen.line_ends().chain(seen.markers()).chain(seen.probes()).filter_map(|pin| seen.dot(pen, &pin)).collect();
        dotted.into_iter().for_each(|(at, text)| _ = flag(pen, seen.room(), at, &text, None));
    }
    for seen in &views {
        seen.annotated.levels.iter().flat_map(|levels| levels.iter()).for_each(|level| seen.label(pen, level));
    }
}

impl ItemView<'_> {
    fn markers(&self) -> impl Iterator<Item = Pin> {
        let extremes = self.annotated.extremes.iter().flat_map(|extremes| extremes.iter());
        extremes.zip([(Marked::Min, "Min"), (Marked::Max, "Max")]).filter_map(|(extreme, (end, name))| {
            let plot =
                self.annotated.item.plot.as_ref().filter(|plot| [Marked::Both, end].contains(&plot.contour.marked))?;
            let site = extreme.site.as_ref().map_or(String::new(), |site| format!(" at {site}"));
            let text = format!("{name} {}{site}", value_text(plot, extreme.value));
            Some(Pin { position: extreme.position, text, is_inside: extreme.is_inside, held: None })
        })
    }

    fn probes(&self) -> impl Iterator<Item = Pin> {
        let item = self.annotated.item;
        self.annotated.probes.iter().flat_map(|probes| probes.iter()).enumerate().map(move |(index, probe)| {
            let text = match &item.plot {
                Some(plot) if has_history(item) => format!("{}: {}", probe_name(index), value_text(plot, probe.value)),
                Some(plot) => value_text(plot, probe.value),
                None => probe.position.to_array().map(|along| format_value(to_digits(along, 4))).join(", "),
            };
            let position = drawn_position(item, probe.position, probe.displacement);
            Pin { position, text, is_inside: probe.is_inside, held: Some(Held::Probe(index)) }
        })
    }

    /// They are named as on the chart.
    fn line_ends(&self) -> impl Iterator<Item = Pin> {
        let ends = self.annotated.trace.iter().flat_map(|trace| &trace.ends).zip(["A", "B"]).enumerate();
        ends.map(|(end, (&[position, displacement], name))| Pin {
            position: drawn_position(self.annotated.item, position, displacement),
            text: name.into(),
            is_inside: false,
            held: Some(Held::LineEnd(end)),
        })
    }

    fn notes(&self, pen: &mut Pen<'_, '_>) {
        let Annotated { item, pane, notes, note_readings, .. } = self.annotated;
        for (number, &(index, note)) in notes.iter().enumerate() {
            let reading = note_readings.as_ref().and_then(|readings| readings.get(number));
            let moved = reading.map_or(DVec3::ZERO, |reading| reading.displacement);
            let position = drawn_position(item, note.at.unwrap_or_default(), moved);
            let value = reading.zip(item.plot.as_ref()).map(|(reading, plot)| value_text(plot, reading.value));
            let text = filled(&note.text, &self.page.stage.panes[*pane], value.as_deref());
            let Some((at, _)) = self.dot(pen, &Pin { position, text: String::new(), is_inside: false, held: None })
            else {
                continue;
            };
            let offset = note.offset.map(|offset| vec2(offset.x as f32, offset.y as f32) * BODY);
            if let Some(rect) = flag(pen, self.room(), at, &text, offset) {
                pen.offer(Part::Note(index), Place { rect, room: self.room(), pin: Some(at) });
            }
        }
    }

    fn is_cut_away(&self, position: DVec3) -> bool {
        let surface = &self.annotated.item.main.surface;
        surface.recipe.clip.is_some_and(|(point, normal)| (position - point).dot(normal) > 1e-4 * surface.radius)
    }

    fn world(&self, position: DVec3) -> DVec3 {
        self.annotated.item.world_from_object.transform_point3(position)
    }

    /// Where `position` shows, if it is within the pane.
    fn seen_at(&self, position: DVec3) -> Option<Pos2> {
        let area = &self.annotated.area;
        let pixel = area.to_pixel(self.view.project(self.world(position), area.aspect())?);
        area.contains(pixel).then(|| self.page.to_point(pixel))
    }

    fn nearest(&self, at: Pos2) -> Option<Pick<'_>> {
        let Page { workspace, stage, size, scale, patience } = *self.page;
        let pixel = DVec2::new(at.x.into(), at.y.into()) * f64::from(scale);
        workspace.pick(stage, size, pixel, patience).first().copied()
    }

    /// How far the surface at `at` lies in front of `position`, in points as they measure at the camera's target.
    fn cover(&self, position: DVec3, at: Pos2) -> Option<f32> {
        let depth = (self.nearest(at)?.world_position() - self.world(position)).dot(self.view.axes().z_axis);
        Some((depth / self.view.visible_height()) as f32 * self.annotated.area.size.y as f32 / self.page.scale)
    }

    fn is_hidden(&self, position: DVec3, at: Pos2) -> bool {
        self.cover(position, at).is_some_and(|cover| cover > 3.0)
    }

    fn room(&self) -> Rect {
        let [left, right] = self.annotated.area.columns.map(|column| column as f32 / self.page.scale);
        let cell = self.page.cells()[self.annotated.pane];
        if self.page.stage.is_split() { cell.with_min_x(left).with_max_x(right) } else { cell }
    }

    fn has_room(&self, pen: &Pen<'_, '_>, rect: Rect) -> bool {
        self.room().expand(0.01).contains_rect(rect) && pen.is_free(rect)
    }

    /// Marks a pin's point, with a ring if it is out of sight, and returns its place and full text.
    fn dot(&self, pen: &mut Pen<'_, '_>, pin: &Pin) -> Option<(Pos2, String)> {
        let center = self.seen_at(pin.position)?;
        let note = match self.is_hidden(pin.position, center) {
            _ if self.is_cut_away(pin.position) => Some("cut away"),
            true => Some(if pin.is_inside { "inside" } else { "far side" }),
            false => None,
        };
        let (radius, fill) = if note.is_some() { (4.0, Color32::TRANSPARENT) } else { (2.0, pen.ink) };
        for rim in [Stroke::new(2.8, pen.paper), Stroke::new(1.5, pen.ink)] {
            pen.marks.push(Mark::Disc { center, radius, fill, rim });
        }
        pen.take(Rect::from_center_size(center, Vec2::splat(12.0)));
        let held = pin.held.filter(|_| self.annotated.is_editable);
        pen.grips.extend(held.map(|held| Grip { object: self.annotated.item.id, held, at: center }));
        let note = note.filter(|_| !matches!(pin.held, Some(Held::LineEnd(_))));
        Some((center, note.map_or_else(|| pin.text.clone(), |note| format!("{} ({note})", pin.text))))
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

    /// The plotted line. Where it runs through the material, it is dashed.
    fn line(&self, pen: &mut Pen<'_, '_>, trace: &Trace) {
        let item = self.annotated.item;
        for run in trace.points.chunk_by(|a, b| a.run == b.run) {
            let thinned = run.iter().step_by(trace.points.len().div_ceil(LINE_PIECES)).chain(run.last());
            let look = |position| {
                self.seen_at(position).map(|at| (at, self.is_hidden(position, at) || self.is_cut_away(position)))
            };
            let mut seen: Vec<_> =
                thinned.map(|point| look(drawn_position(item, point.at.position, point.displacement))).collect();
            seen.dedup_by(|a, b| a.zip(*b).is_some_and(|(a, b)| a.0.distance(b.0) < 1.0));
            let is_hidden = |point: &Option<(Pos2, bool)>| point.map(|(_, is_hidden)| is_hidden);
            for stretch in seen.chunk_by(|a, b| is_hidden(a) == is_hidden(b)).filter(|stretch| stretch.len() > 1) {
                let points: Vec<_> = stretch.iter().flatten().map(|(at, _)| *at).collect();
                match is_hidden(&stretch[0]) {
                    Some(false) => pen.cased_line(&points, 1.5),
                    Some(true) if trace.is_buried => pen.dashed_line(&points, 1.2),
                    _ => {}
                }
            }
        }
    }
}
