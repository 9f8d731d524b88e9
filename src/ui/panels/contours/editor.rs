//! Editing single bands: on the bar, with the keys, and in the fields below it.

use std::ops::Range;

use egui::{CursorIcon, EventFilter, Id, Key, Modifiers, Rect, Response, Role, Sense, Ui, WidgetInfo};

use super::axis::Axis;
use super::bar::{self, Bar};
use super::data::Data;
use crate::analysis::{Bands, MAX_BANDS, Spacing};
use crate::base::{NumberFormat, edge_labels};
use crate::scene::{Color, Contour};
use crate::ui::icons::{self, Icon};
use crate::ui::widgets::{ANY, Row, buttons, cells, number_field, strip};

/// How near an edge, in points, the pointer takes hold of it.
const REACH: f32 = 6.0;
/// How many bands a zoomed bar shows.
const ZOOMED_BANDS: usize = 12;
const TIP: &str = "Drag an edge to move it. Double-click to add one, and right-click one to remove it. Click a band to select it.\n\
    Behind the edges is the area at each value, on a square-root scale.\n\
    Keys: Left and Right select a band, and with Shift move its upper edge. Enter splits it, and Delete merges it.";

#[derive(Default)]
pub struct Editor {
    band: usize,
    /// The first band in view, where the bar is zoomed.
    zoom: Option<usize>,
    /// The edge that is held, and the axis as it was then: one that followed an end edge would run away.
    drag: Option<(usize, Axis)>,
    labels: Labels,
}

/// Writing out 257 edges is too slow to repeat each frame.
#[derive(Default)]
struct Labels {
    edges: Vec<f64>,
    format: NumberFormat,
    text: Vec<String>,
}

/// While it has the focus, Delete is for a band and not for the object.
pub fn band_editor_id() -> Id {
    Id::unique("band editor")
}

impl Editor {
    pub fn show(&mut self, ui: &mut Ui, contour: &mut Contour, data: Data<'_>) {
        let rect = strip(ui, bar::HEIGHT);
        let response = ui.interact(rect, band_editor_id(), Sense::click_and_drag());
        let bands = data.bands(contour);
        self.drag.take_if(|(edge, _)| !response.dragged() || *edge >= bands.edges.len());
        let axis = self.axis(rect, contour, &bands).1;
        let pointed_at = self.pointer(&response, contour, &bands, axis);
        if response.has_focus() {
            self.keys(ui, &response, contour, &bands, axis);
        }

        let bands = data.bands(contour);
        let (edges, axis) = self.axis(rect, contour, &bands);
        if self.labels.edges != bands.edges || self.labels.format != contour.number_format {
            let text = edge_labels(&bands.edges, contour.number_format, None);
            self.labels = Labels { edges: bands.edges.clone(), format: contour.number_format, text };
        }
        let labels = &self.labels.text;
        let active_edge = pointed_at.filter(|edge| edges.contains(edge));
        Bar { rect, axis, bands: &bands, labels, edges, selected_band: self.band, active_edge }.paint(
            ui,
            data.histogram,
            response.has_focus(),
        );
        let said = format!(
            "Band {} of {}, from {} to {}",
            self.band + 1,
            bands.colors.len(),
            labels[self.band],
            labels[self.band + 1]
        );
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(said.clone()),
            ..WidgetInfo::labeled(Role::Slider, true, "Band editor")
        });
        if active_edge.is_some() {
            ui.set_cursor_icon(CursorIcon::ResizeHorizontal);
        } else {
            response.on_hover_text(TIP);
        }
        self.fields(ui, contour, &bands);
        self.actions(ui, contour, &data.bands(contour), axis);
    }

    /// Keeps the selection valid and in view, and gives the edges in view with their axis.
    fn axis(&mut self, rect: Rect, contour: &Contour, bands: &Bands) -> (Range<usize>, Axis) {
        let count = bands.colors.len();
        self.band = self.band.min(count - 1);
        self.zoom = self.zoom.filter(|_| count > ZOOMED_BANDS).map(|first| {
            first
                .clamp((self.band + 2).saturating_sub(ZOOMED_BANDS), self.band.saturating_sub(1))
                .min(count - ZOOMED_BANDS)
        });
        let edges = self.zoom.map_or(0..count + 1, |first| first..first + ZOOMED_BANDS + 1);
        let is_logarithmic = contour.spacing == Spacing::Logarithmic || spans_decades(&bands.edges);
        let fitted = Axis::new(&bands.edges[edges.clone()], rect.x_range(), is_logarithmic);
        (edges, self.drag.map_or(fitted, |(_, held)| held))
    }

    /// Returns the edge that the pointer holds or is over.
    fn pointer(&mut self, response: &Response, contour: &mut Contour, bands: &Bands, axis: Axis) -> Option<usize> {
        let edge_at = |x: f32| {
            let distances = bands.edges.iter().map(|&edge| (axis.x(edge) - x).abs()).enumerate();
            distances
                .min_by(|a, b| a.1.total_cmp(&b.1))
                .filter(|&(_, distance)| distance <= REACH)
                .map(|(edge, _)| edge)
        };
        let x = response.interact_pointer_pos().or(response.hover_pos())?.x;
        if response.drag_started() {
            let origin = response.ctx.input(|input| input.pointer.press_origin());
            self.drag = origin.and_then(|origin| edge_at(origin.x)).map(|edge| (edge, axis));
        }
        if let Some((edge, axis)) = self.drag {
            drag_edge(contour, bands, axis, edge, x);
            self.band = self.band.clamp(edge.saturating_sub(1), edge);
            return Some(edge);
        }
        if response.double_clicked() {
            self.band = add_edge(contour, bands, axis.round_value(x, 1.5)).unwrap_or(self.band);
        } else if let Some(edge) = edge_at(x).filter(|_| response.secondary_clicked()) {
            contour.remove_edge(bands, edge);
        } else if response.clicked() || response.dragged() {
            self.band = bands.edges.partition_point(|&edge| edge <= axis.value(x)).saturating_sub(1);
            response.request_focus();
        }
        edge_at(x)
    }

    fn keys(&mut self, ui: &Ui, response: &Response, contour: &mut Contour, bands: &Bands, axis: Axis) {
        let arrows = EventFilter { horizontal_arrows: true, ..EventFilter::default() };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, arrows));
        let presses = |modifiers, key| ui.input_mut(|input| input.count_and_consume_key(modifiers, key)) as isize;
        let steps = |modifiers| presses(modifiers, Key::ArrowRight) - presses(modifiers, Key::ArrowLeft);
        let nudge = steps(Modifiers::SHIFT) as f32;
        if nudge != 0.0 {
            let [from, to] = [self.band, self.band + 1].map(|edge| axis.x(bands.edges[edge]));
            let step = ((to - from) / 4.0).min(3.0);
            let value = axis.round_value(to + nudge * step, step / 3.0);
            if ANY.contains(&value) {
                contour.move_edge(bands, self.band + 1, value);
            }
        } else if presses(Modifiers::NONE, Key::Enter) > 0 {
            self.split(contour, bands, axis);
        } else if presses(Modifiers::NONE, Key::Delete) > 0 {
            self.merge(contour, bands);
        }
        self.band = self.band.saturating_add_signed(steps(Modifiers::NONE));
    }

    fn split(&self, contour: &mut Contour, bands: &Bands, axis: Axis) {
        let [from, to] = [self.band, self.band + 1].map(|edge| axis.x(bands.edges[edge]));
        add_edge(contour, bands, axis.round_value(from.midpoint(to), (to - from) / 8.0));
    }

    /// With the band above, if there is one.
    fn merge(&self, contour: &mut Contour, bands: &Bands) {
        contour.remove_edge(bands, (self.band + 1).min(bands.colors.len() - 1));
    }

    /// The selected band's colour and edges, with buttons that select its neighbours.
    fn fields(&mut self, ui: &mut Ui, contour: &mut Contour, bands: &Bands) {
        let (band, count) = (self.band, bands.colors.len());
        let label = if count < 100 { format!("Band {} of {count}", band + 1) } else { format!("Band {}", band + 1) };
        let row = Row::new(&label, "The selected band's colour.").named("Band colour");
        row.custom(ui, |ui, rect| {
            let (arrows, swatch) = rect.split_left_right_at_x(rect.left() + 52.0);
            let steps = [(Icon::Left, "Previous band", -1), (Icon::Right, "Next band", 1)];
            for ((icon, name, step), cell) in steps.into_iter().zip(cells(arrows.with_max_x(arrows.right() - 4.0), 2)) {
                if icons::button_in(ui, cell, icon, name, true).clicked() {
                    self.band = band.saturating_add_signed(step).min(count - 1);
                }
            }
            if let Some(color) = row.color_in(ui, swatch, Color::from_rgb8(bands.colors[band])) {
                contour.set_band_color(bands, band, color.to_rgb8());
            }
        });
        let speed = (bands.edges[band + 1] - bands.edges[band]) / 50.0;
        let row = Row::new("From, to", "Where the selected band starts and ends.");
        row.custom(ui, |ui, rect| {
            for (edge, (cell, name)) in (band..).zip(cells(rect, 2).zip(["Band from", "Band to"])) {
                let mut value = bands.edges[edge];
                let response = row.named(name).describe(number_field(ui, cell, &mut value, speed, ANY, ""));
                if !contour.move_edge(bands, edge, value) && !response.dragged() {
                    self.pass_neighbours(contour, bands, edge, value);
                }
            }
        });
    }

    /// An edge that is typed past its neighbours takes its place among the others.
    fn pass_neighbours(&mut self, contour: &mut Contour, bands: &Bands, edge: usize, value: f64) {
        let mut edges = bands.edges.clone();
        edges.remove(edge);
        if let Err(place) = edges.binary_search_by(|other| (other + 0.0).total_cmp(&(value + 0.0))) {
            edges.insert(place, value);
            contour.set_edges(edges);
            self.band = (place + self.band).saturating_sub(edge);
        }
    }

    fn actions(&mut self, ui: &mut Ui, contour: &mut Contour, bands: &Bands, axis: Axis) {
        let count = bands.colors.len();
        self.band = self.band.min(count - 1);
        let [split, merge, hide, zoom] = buttons(
            ui,
            [
                ("Split", "Adds an edge in the middle of the selected band.", count < MAX_BANDS),
                ("Merge", "Joins the selected band with the next.", count > 1),
                (
                    if bands.hidden[self.band] { "Show" } else { "Hide" },
                    "A hidden band leaves a gap in the surface.",
                    true,
                ),
                (
                    if self.zoom.is_some() { "Zoom out" } else { "Zoom in" },
                    "Shows only the bands near the selected one.",
                    count > ZOOMED_BANDS,
                ),
            ],
        );
        if split {
            self.split(contour, bands, axis);
        } else if merge {
            self.merge(contour, bands);
        } else if hide {
            contour.toggle_hidden(self.band);
        } else if zoom {
            self.zoom = self.zoom.is_none().then(|| self.band.saturating_sub(ZOOMED_BANDS / 2));
        }
    }
}

/// Whether several edges would crowd into the first fiftieth of a linear bar, as in a pasted list of powers of ten.
fn spans_decades(edges: &[f64]) -> bool {
    let largest = edges[0].abs().max(edges[edges.len() - 1].abs());
    let crowded = edges.iter().filter(|edge| **edge != 0.0 && edge.abs() < largest / 50.0).count();
    crowded >= 2 && crowded * 5 > edges.len()
}

fn add_edge(contour: &mut Contour, bands: &Bands, value: f64) -> Option<usize> {
    ANY.contains(&value).then(|| contour.add_edge(bands, value)).flatten()
}

/// Moves an edge to `x`, or as near as its neighbours allow.
fn drag_edge(contour: &mut Contour, bands: &Bands, axis: Axis, edge: usize, x: f32) {
    let low = edge.checked_sub(1).map_or(f32::MIN, |below| axis.x(bands.edges[below]));
    let high = bands.edges.get(edge + 1).map_or(f32::MAX, |&above| axis.x(above));
    let slack = (high / 8.0 - low / 8.0).min(1.0);
    let value = axis.round_value(x.max(low + 2.0 * slack).min(high - 2.0 * slack), slack);
    if ANY.contains(&value) {
        contour.move_edge(bands, edge, value);
    }
}
