//! Painting the band editor's bar: the histogram, the colours, the edges and their values.

use std::ops::Range;

use egui::{Color32, Mesh, Rect, Shape, Stroke, StrokeKind, TextStyle, Ui, pos2, vec2};

use super::axis::Axis;
use crate::analysis::{Bands, Class, Histogram};
use crate::ui::widgets::color32;

pub const HEIGHT: f32 = CHART + STRIP + HANDLE + LABELS;
const CHART: f32 = 54.0;
const STRIP: f32 = 16.0;
const HANDLE: f32 = 8.0;
const LABELS: f32 = 14.0;
const BIN_WIDTH: f32 = 2.0;
/// Edges closer together than this have no line or handle, though they can still be dragged.
const LEAST_GAP: f32 = 5.0;

pub struct Bar<'a> {
    pub rect: Rect,
    pub axis: Axis,
    pub bands: &'a Bands,
    pub labels: &'a [String],
    /// The edges that are in view.
    pub edges: Range<usize>,
    pub selected_band: usize,
    /// The edge that is being dragged, or that would be.
    pub active_edge: Option<usize>,
}

impl Bar<'_> {
    pub fn paint(&self, ui: &Ui, histogram: Option<&Histogram>, has_focus: bool) {
        let (chart, rest) = self.rect.split_top_bottom_at_y(self.rect.top() + CHART);
        let strip = rest.with_max_y(rest.top() + STRIP);
        let (painter, visuals) = (ui.painter_at(self.rect), ui.visuals());
        painter.rect_filled(chart.union(strip), 0.0, visuals.extreme_bg_color);
        let selected =
            self.x(self.selected_band)..=self.x(self.selected_band + 1).max(self.x(self.selected_band) + 1.0);
        painter.rect_filled(
            Rect::from_x_y_ranges(selected.clone(), chart.y_range()),
            0.0,
            visuals.hyperlink_color.gamma_multiply(0.18),
        );
        if let Some(histogram) = histogram {
            painter.add(self.histogram(chart, histogram, visuals.weak_text_color().gamma_multiply(0.75)));
        }
        painter.add(self.colors(strip, 1.0 / ui.pixels_per_point(), visuals.extreme_bg_color));
        let frame = if has_focus {
            Stroke::new(1.0, visuals.hyperlink_color)
        } else {
            visuals.widgets.noninteractive.bg_stroke
        };
        painter.rect_stroke(chart.union(strip), 0.0, frame, StrokeKind::Inside);
        for edge in self.edges.clone() {
            let (x, is_active) = (self.x(edge), self.active_edge == Some(edge));
            let is_end = edge == self.edges.start || edge + 1 == self.edges.end;
            if is_active || is_end || (x - self.x(edge - 1)).min(self.x(edge + 1) - x) >= LEAST_GAP {
                let color = if is_active { visuals.hyperlink_color } else { visuals.text_color() };
                painter.vline(
                    x,
                    chart.y_range(),
                    Stroke::new(1.0, if is_active { color } else { color.gamma_multiply(0.35) }),
                );
                let reach = if is_active || self.edges.len() <= 24 { 4.0 } else { 2.5 };
                let tip = pos2(x, strip.bottom());
                let corners = vec![tip, tip + vec2(reach, HANDLE - 1.0), tip + vec2(-reach, HANDLE - 1.0)];
                painter.add(Shape::convex_polygon(corners, color, Stroke::NONE));
            }
        }
        let outline = Rect::from_x_y_ranges(selected, strip.y_range());
        painter.rect_stroke(outline, 0.0, Stroke::new(1.5, visuals.strong_text_color()), StrokeKind::Middle);
        self.paint_labels(ui);
    }

    fn x(&self, edge: usize) -> f32 {
        self.axis.x(self.bands.edges[edge])
    }

    /// Heights follow the square root of the area, so that the small areas of peak values still show.
    fn histogram(&self, chart: Rect, histogram: &Histogram, color: Color32) -> Mesh {
        let left = |bin: usize| chart.left() + bin as f32 * BIN_WIDTH;
        let limits: Vec<_> = (0..=(chart.width() / BIN_WIDTH) as usize).map(|bin| self.axis.value(left(bin))).collect();
        let areas = histogram.areas(&limits);
        let largest = areas.iter().copied().fold(0.0, f64::max);
        let mut mesh = Mesh::default();
        for (bin, area) in areas.into_iter().enumerate().filter(|&(_, area)| area > 0.0) {
            let height = ((area / largest).sqrt() as f32 * (chart.height() - 5.0)).max(1.0);
            mesh.add_colored_rect(
                Rect::from_x_y_ranges(left(bin)..=left(bin + 1), chart.bottom() - height..=chart.bottom()),
                color,
            );
        }
        mesh
    }

    /// A column for each pixel, coloured as the surface is. A hidden band keeps only a sliver.
    fn colors(&self, strip: Rect, pixel: f32, background: Color32) -> Mesh {
        let mut mesh = Mesh::default();
        for column in 0..(strip.width() / pixel) as usize {
            let x = strip.left() + column as f32 * pixel;
            let (value, rect) = (self.axis.value(x + pixel / 2.0), strip.with_min_x(x).with_max_x(x + pixel));
            let color = color32(self.bands.color(value));
            match self.bands.classify(value) {
                Class::Band(band) if self.bands.hidden[band] => {
                    mesh.add_colored_rect(rect.with_min_y(rect.bottom() - 3.0), color)
                }
                Class::Band(_) => mesh.add_colored_rect(rect, color),
                _ => mesh.add_colored_rect(rect, background),
            }
        }
        mesh
    }

    /// The active edge's value, the ends', and then as many evenly spread ones as there is room for.
    fn paint_labels(&self, ui: &Ui) {
        let (font, visuals) = (TextStyle::Small.resolve(ui.style()), ui.visuals());
        let lay_out = |edge: usize| {
            let color =
                if self.active_edge == Some(edge) { visuals.strong_text_color() } else { visuals.weak_text_color() };
            let galley = ui.painter().layout_no_wrap(self.labels[edge].clone(), font.clone(), color);
            let left =
                (self.x(edge) - galley.size().x / 2.0).min(self.rect.right() - galley.size().x).max(self.rect.left());
            (Rect::from_min_size(pos2(left, self.rect.bottom() - LABELS + 1.0), galley.size()), galley)
        };
        let longest = self.edges.clone().max_by_key(|&edge| self.labels[edge].len()).unwrap_or(0);
        let room = self.rect.width() / (1.25 * lay_out(longest).0.width() + 10.0);
        let stride = ((self.edges.len() - 1) as f32 / room).ceil().max(1.0) as usize;
        let mut taken: Vec<Rect> = Vec::new();
        for edge in self
            .active_edge
            .into_iter()
            .chain([self.edges.start, self.edges.end - 1])
            .chain(self.edges.clone().step_by(stride))
        {
            let (rect, galley) = lay_out(edge);
            if taken.iter().all(|other| !other.intersects(rect.expand(4.0))) {
                ui.painter().galley(rect.min, galley, Color32::PLACEHOLDER);
                taken.push(rect);
            }
        }
    }
}
