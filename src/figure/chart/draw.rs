//! A chart as marks.

use egui::Align;
use egui::epaint::text::FontsView;
use egui::epaint::{Color32, Pos2, Rect, Stroke, Vec2, pos2, vec2};

use super::Chart;
use crate::analysis::Rgb8;
use crate::base::{NumberFormat, edge_labels};
use crate::data::range_union;
use crate::figure::Mark;
use crate::figure::pen::{BODY, LEADING, Pen, SMALL, opaque};
use crate::figure::ticks::{round_ticks, widened};
use crate::scene::Color;

/// Okabe and Ito's colours, which stay apart for colour-blind readers. They follow the ink.
const COLORS: [Rgb8; 6] = [[213, 94, 0], [0, 114, 178], [0, 158, 115], [204, 121, 167], [230, 159, 0], [86, 180, 233]];
/// A curve of at most this many rows has a dot at each.
const MOST_DOTS: usize = 40;
const ROW: f32 = SMALL * LEADING;
/// The length of the sample of a curve beside its name.
const SAMPLE: f32 = 14.0;

/// A chart alone, in points from its top left.
#[derive(Clone, Debug, PartialEq)]
pub struct ChartLayout {
    pub marks: Vec<Mark>,
    /// With the y axis at the left.
    pub axes: ChartAxes,
    /// With each of those at the right.
    pub further_axes: Vec<ChartAxes>,
}

/// How a chart's numbers map to its plotting area.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChartAxes {
    pub rect: Rect,
    pub x: [f64; 2],
    pub y: [f64; 2],
}

impl ChartAxes {
    pub fn position(&self, [x, y]: [f64; 2]) -> Pos2 {
        let share = |value: f64, [low, high]: [f64; 2]| ((value - low) / (high - low)) as f32;
        self.rect.lerp_inside([share(x, self.x), 1.0 - share(y, self.y)])
    }

    pub fn x_at(&self, position: Pos2) -> f64 {
        self.x[0] + (self.x[1] - self.x[0]) * f64::from((position.x - self.rect.left()) / self.rect.width())
    }
}

impl Chart {
    /// Lays it out to fill `size` on a `background`, at `scale` pixels to a point.
    pub fn lay_out(&self, size: Vec2, background: Color, scale: f32, fonts: &mut FontsView<'_>) -> ChartLayout {
        let mut pen = Pen::new(fonts, background, scale);
        let (mut further_axes, _) = self.draw(&mut pen, size);
        ChartLayout { marks: pen.marks, axes: further_axes.remove(0), further_axes }
    }

    /// The round numbers on one of its y axes, if any of that axis's curves has a value.
    fn levels(&self, axis: usize, height: f32) -> Option<Vec<f64>> {
        let values = self.curves.iter().filter(|curve| curve.axis == axis).flat_map(|curve| &curve.values);
        let range = values.filter(|value| value.is_finite()).map(|&value| [value; 2]).reduce(range_union)?;
        Some(round_ticks(range, height / (1.7 * ROW)))
    }

    /// Returns its axes, once for each y axis, and the size that it was given.
    pub(super) fn draw(&self, pen: &mut Pen<'_, '_>, size: Vec2) -> (Vec<ChartAxes>, Vec2) {
        let top = self.draw_heading(pen, size.x) + ROW / 2.0 + 2.0;
        let bottom = (size.y - 2.0 * ROW - 4.0).max(top + ROW);
        let levels: Vec<_> = (0..=self.further_y_labels.len()).map(|axis| self.levels(axis, bottom - top)).collect();
        let written =
            |levels: &Option<Vec<f64>>| levels.as_ref().map(|it| edge_labels(it, NumberFormat::Automatic, None));
        let labels: Vec<_> = levels.iter().map(|levels| written(levels).unwrap_or_default()).collect();
        let widths: Vec<_> = labels.iter().map(|labels| pen.widest(labels, SMALL) + 6.0).collect();
        let beside: f32 = widths[1..].iter().map(|width| width + ROW + 6.0).sum();
        let right = (size.x - beside.max(8.0)).max(widths[0] + ROW);
        let rect = Rect::from_min_max(pos2(widths[0], top), pos2(right, bottom));
        let ends = |levels: &Option<Vec<f64>>| levels.as_ref().map_or([0.0, 1.0], |it| [it[0], it[it.len() - 1]]);
        let all: Vec<_> = levels.iter().map(|it| ChartAxes { rect, x: widened(self.x_range), y: ends(it) }).collect();
        let (axes, faint, mut x) = (all[0], pen.paper.lerp_to_gamma(pen.ink, 0.16), rect.right());
        for (axis, (levels, labels)) in levels.iter().zip(labels).enumerate() {
            let (color, mut last) = (self.axis_color(pen, axis), f32::MAX);
            for (&level, text) in levels.iter().flatten().zip(labels) {
                let start = all[axis].position([axes.x[0], level]);
                let (at, align) = if axis == 0 {
                    pen.hairline(start, pos2(rect.right(), start.y), faint);
                    (start - Vec2::X * 6.0, Align::Max)
                } else {
                    pen.hairline(pos2(x + 1.0, start.y), pos2(x + 4.0, start.y), pen.rule());
                    (pos2(x + 6.0, start.y), Align::Min)
                };
                if last - start.y >= ROW {
                    pen.marks.push(Mark::Text { at, align, text, size: SMALL, color });
                    last = start.y;
                }
            }
            if let Some(label) = axis.checked_sub(1).map(|further| &self.further_y_labels[further]) {
                pen.hairline(pos2(x + 0.8, top), pos2(x + 0.8, bottom), pen.rule());
                // Where the whole label is too long, the unit matters most, since the key has the name.
                let is_long = pen.width(label, SMALL) > size.y - top;
                let label = label.rfind('[').filter(|_| is_long).map_or(label.as_str(), |start| &label[start..]);
                let text = pen.wrap(label, SMALL, size.y - top).into_iter().next().unwrap_or_default();
                let y = rect.center().y.max(top - ROW / 2.0 + pen.width(&text, SMALL) / 2.0);
                pen.marks.push(Mark::Upward {
                    center: pos2(x + widths[axis] + 2.0 + ROW / 2.0, y),
                    text,
                    size: SMALL,
                    color,
                });
                x += widths[axis] + ROW + 6.0;
            }
        }
        self.draw_x_axis(pen, &axes, faint, size.x);
        pen.outline(rect);
        if let Some(x) = self.cursor.filter(|x| (axes.x[0]..=axes.x[1]).contains(x)) {
            pen.line(axes.y.map(|y| axes.position([x, y])), 1.0, pen.rule());
        }
        self.draw_curves(pen, &all);
        if let Some(problem) = &self.problem {
            let mut rows = pen.wrap(problem, SMALL, rect.width() - 8.0);
            rows.truncate(((rect.height() / ROW) as usize).max(1));
            pen.rows(rect.center() - Vec2::Y * ROW * rows.len() as f32 / 2.0, Align::Center, &rows, SMALL);
        }
        (all, size)
    }

    /// Where there are several y axes, one that has a single curve has its colour.
    fn axis_color(&self, pen: &Pen<'_, '_>, axis: usize) -> Color32 {
        let mut own = self.curves.iter().enumerate().filter(|(_, curve)| curve.axis == axis);
        own.next().filter(|_| axis > 0 && own.next().is_none()).map_or(pen.ink, |(index, _)| curve_color(pen, index))
    }

    /// The label of the y axis, and the curves' names if there are several. Returns the height that they take.
    fn draw_heading(&self, pen: &mut Pen<'_, '_>, width: f32) -> f32 {
        let mut rows = pen.wrap(&self.y_label, BODY, width);
        rows.truncate(2);
        let heading = pen.rows(Pos2::ZERO, Align::Min, &rows, BODY);
        let (mut at, mut height) = (pos2(heading.x + 14.0, heading.y - BODY * LEADING / 2.0), heading.y);
        for (index, curve) in self.curves.iter().enumerate().filter(|_| self.curves.len() > 1) {
            let name = format!("{}{}", curve.name, if curve.axis > 0 { " (right)" } else { "" });
            let name = pen.wrap(&name, SMALL, width - SAMPLE - 4.0).into_iter().next().unwrap_or_default();
            let length = SAMPLE + 4.0 + pen.width(&name, SMALL);
            if at.x + length > width {
                (at, height) = (pos2(0.0, height + ROW / 2.0), height + ROW);
            }
            pen.line([at, at + Vec2::X * SAMPLE], 2.0, curve_color(pen, index));
            pen.text(at + Vec2::X * (SAMPLE + 4.0), Align::Min, name, SMALL);
            at.x += length + 12.0;
        }
        height
    }

    fn draw_x_axis(&self, pen: &mut Pen<'_, '_>, axes: &ChartAxes, grid: Color32, width: f32) {
        let slack = 1e-4 * (axes.x[1] - axes.x[0]);
        let mut ticks = round_ticks(axes.x, axes.rect.width() / 55.0);
        // Steps and modes have no halves.
        let is_counted = self.line.is_none() && self.x.iter().all(|x| x.fract() == 0.0);
        ticks.retain(|x| (axes.x[0] - slack..=axes.x[1] + slack).contains(x) && !(is_counted && x.fract() != 0.0));
        let mut right = f32::MIN;
        for (&x, label) in ticks.iter().zip(edge_labels(&ticks, NumberFormat::Automatic, None)) {
            let ([foot, head], half) = (axes.y.map(|y| axes.position([x, y])), pen.width(&label, SMALL) / 2.0);
            pen.hairline(head, foot, grid);
            if foot.x - half > right + 6.0 && foot.x + half < width + 6.0 {
                // Half a row lower, it clears the lowest label of the other axis.
                pen.text(foot + vec2(0.0, ROW - 1.0), Align::Center, label, SMALL);
                right = foot.x + half;
            }
        }
        let label = pen.wrap(&self.x_label, SMALL, axes.rect.width()).into_iter().next().unwrap_or_default();
        pen.text(axes.rect.center_bottom() + Vec2::Y * (2.0 * ROW - 1.0), Align::Center, label, SMALL);
    }

    fn draw_curves(&self, pen: &mut Pen<'_, '_>, axes: &[ChartAxes]) {
        for (index, curve) in self.curves.iter().enumerate().rev() {
            let fill = curve_color(pen, index);
            for run in self.runs(curve) {
                let points: Vec<_> = run.into_iter().map(|point| axes[curve.axis].position(point)).collect();
                if points.len() == 1 || (self.line.is_none() && self.x.len() <= MOST_DOTS) {
                    pen.marks.extend(points.iter().map(|&center| Mark::Disc {
                        center,
                        radius: 2.2,
                        fill,
                        rim: Stroke::NONE,
                    }));
                }
                Some(thinned(&points))
                    .filter(|points| points.len() > 1)
                    .into_iter()
                    .for_each(|points| pen.line(points, 1.5, fill));
            }
        }
    }
}

fn curve_color(pen: &Pen<'_, '_>, index: usize) -> Color32 {
    (index % (COLORS.len() + 1)).checked_sub(1).map_or(pen.ink, |index| opaque(COLORS[index]))
}

/// Of the points in each half-point column, only the lowest and highest, so that peaks survive.
fn thinned(points: &[Pos2]) -> Vec<Pos2> {
    let ends = |column: &[Pos2]| {
        let by_height = |a: &(usize, &Pos2), b: &(usize, &Pos2)| a.1.y.total_cmp(&b.1.y);
        let mut ends = [column.iter().enumerate().min_by(by_height), column.iter().enumerate().max_by(by_height)];
        ends.sort_by_key(|end| end.map(|(index, _)| index));
        ends.map(|end| end.map(|(_, point)| *point))
    };
    let columns = points.chunk_by(|a, b| (a.x * 2.0).floor() == (b.x * 2.0).floor());
    let mut kept: Vec<_> = columns.flat_map(ends).flatten().collect();
    kept.dedup_by(|a, b| a.distance(*b) < 0.05);
    kept
}
