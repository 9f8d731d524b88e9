//! A chart as marks.

use egui::Align;
use egui::epaint::text::FontsView;
use egui::epaint::{Color32, Pos2, Rect, Stroke, Vec2, pos2, vec2};

use super::Chart;
use crate::analysis::Rgb8;
use crate::base::{NumberFormat, edge_labels, to_digits};
use crate::data::range_union;
use crate::figure::Mark;
use crate::figure::pen::{BODY, LEADING, Pen, SMALL, opaque};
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
    pub axes: ChartAxes,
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
        let (axes, _) = self.draw(&mut pen, size);
        ChartLayout { marks: pen.marks, axes }
    }

    /// Returns its axes, and the size that it was given.
    pub(super) fn draw(&self, pen: &mut Pen<'_, '_>, size: Vec2) -> (ChartAxes, Vec2) {
        let top = self.draw_heading(pen, size.x) + ROW / 2.0 + 2.0;
        let bottom = (size.y - 2.0 * ROW - 4.0).max(top + ROW);
        let values = self.curves.iter().flat_map(|curve| &curve.values).filter(|value| value.is_finite());
        let range = values.map(|&value| [value; 2]).reduce(range_union);
        let levels = round_ticks(range.unwrap_or([0.0, 1.0]), (bottom - top) / (1.7 * ROW));
        let labels = edge_labels(&levels, NumberFormat::Automatic, None);
        let left = pen.widest(&labels, SMALL) + 6.0;
        let rect = Rect::from_min_max(pos2(left, top), pos2((size.x - 8.0).max(left + ROW), bottom));
        let axes = ChartAxes { rect, x: widened(self.x_range), y: [levels[0], levels[levels.len() - 1]] };
        let faint = pen.paper.lerp_to_gamma(pen.ink, 0.16);
        let mut last = f32::MAX;
        for (&level, label) in levels.iter().zip(labels).filter(|_| range.is_some()) {
            let start = axes.position([axes.x[0], level]);
            pen.hairline(start, axes.position([axes.x[1], level]), faint);
            if last - start.y >= ROW {
                pen.text(start - Vec2::X * 6.0, Align::Max, label, SMALL);
                last = start.y;
            }
        }
        self.draw_x_axis(pen, &axes, faint, size.x);
        pen.outline(rect);
        if let Some(x) = self.cursor.filter(|x| (axes.x[0]..=axes.x[1]).contains(x)) {
            pen.line(axes.y.map(|y| axes.position([x, y])), 1.0, pen.rule());
        }
        self.draw_curves(pen, &axes);
        if let Some(problem) = &self.problem {
            let mut rows = pen.wrap(problem, SMALL, rect.width() - 8.0);
            rows.truncate(((rect.height() / ROW) as usize).max(1));
            pen.rows(rect.center() - Vec2::Y * ROW * rows.len() as f32 / 2.0, Align::Center, &rows, SMALL);
        }
        (axes, size)
    }

    /// The label of the y axis, and the curves' names if there are several. Returns the height that they take.
    fn draw_heading(&self, pen: &mut Pen<'_, '_>, width: f32) -> f32 {
        let mut rows = pen.wrap(&self.y_label, BODY, width);
        rows.truncate(2);
        let heading = pen.rows(Pos2::ZERO, Align::Min, &rows, BODY);
        let (mut at, mut height) = (pos2(heading.x + 14.0, heading.y - BODY * LEADING / 2.0), heading.y);
        for (index, curve) in self.curves.iter().enumerate().filter(|_| self.curves.len() > 1) {
            let name = pen.wrap(&curve.name, SMALL, width - SAMPLE - 4.0).into_iter().next().unwrap_or_default();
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

    fn draw_curves(&self, pen: &mut Pen<'_, '_>, axes: &ChartAxes) {
        for (index, curve) in self.curves.iter().enumerate().rev() {
            let fill = curve_color(pen, index);
            for run in self.runs(curve) {
                let points: Vec<_> = run.into_iter().map(|point| axes.position(point)).collect();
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

/// `range`, with some width if it has none but round-off.
fn widened([low, high]: [f64; 2]) -> [f64; 2] {
    let reach = low.abs().max(high.abs());
    let room = if reach.is_normal() { 0.1 * reach } else { 1.0 };
    if (high - low).is_normal() && high - low > 1e-12 * reach { [low, high] } else { [low - room, high + room] }
}

/// Multiples of 1, 2 or 5 times a power of ten that enclose `range` in at most about `most` steps.
fn round_ticks(range: [f64; 2], most: f32) -> Vec<f64> {
    let [low, high] = widened(range);
    let least = (high - low) / f64::from(most.clamp(2.0, 10.0));
    let power = 10_f64.powf(least.log10().floor());
    let step =
        [1.0, 2.0, 5.0].into_iter().map(|digit| digit * power).find(|&step| step >= least).unwrap_or(10.0 * power);
    // Round-off past a tick must not add another.
    let [first, last] = [(low / step + 1e-6).floor() as i64, (high / step - 1e-6).ceil() as i64];
    (first..=last.max(first + 1)).take(16).map(|count| to_digits(count as f64 * step, 15)).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_enclose_the_range() {
        assert_eq!(round_ticks([0.0, 0.3 + 1e-12], 4.0), [0.0, 0.1, 0.2, 0.3]);
        assert_eq!(round_ticks([-13.0, 257.0], 4.0), [-100.0, 0.0, 100.0, 200.0, 300.0]);
        assert_eq!(round_ticks([5.0, 5.0], 3.0), [4.5, 5.0, 5.5]);
    }
}
