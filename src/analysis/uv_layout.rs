//! How triangles cover a picture, found by counting them over a grid of samples.

use std::ops::Range;

use glam::DVec2;
use rayon::prelude::*;

use crate::base::CHUNK;

/// A triangle's corners in the picture.
pub type UvTriangle = [DVec2; 3];

/// How many rows of triangles may be drawn for each sample. Tall stacks get a coarser grid, which bounds the time.
const ROWS_PER_SAMPLE: f64 = 4.0;
/// How many repeats of the picture are drawn for one triangle.
const MOST_TURNS: f64 = 16.0;

/// The first sample at or after a place. `f64::ceil` is a library call on the processors that builds must serve.
fn sample_from(place: f64) -> i64 {
    let whole = place as i64;
    whole.saturating_add(i64::from((whole as f64) < place))
}

/// How many triangles hold each sample of a square grid. The grid repeats, as a picture does.
pub struct Layers {
    origin: DVec2,
    samples_per_unit: DVec2,
    side: usize,
    counts: Vec<i32>,
}

impl Layers {
    /// Over the unit square, with uv outside it wrapped in. `side` is the most samples along it.
    pub fn wrapped(triangles: &[UvTriangle], side: usize) -> Self {
        Self::new(triangles, DVec2::ZERO, DVec2::ONE, side)
    }

    /// Over the triangles' own box, so that tiling a picture stacks nothing.
    pub fn unwrapped(triangles: &[UvTriangle], side: usize) -> Self {
        let empty = (DVec2::INFINITY, DVec2::NEG_INFINITY);
        let (min, max) = triangles.as_flattened().iter().fold(empty, |(min, max), &uv| (min.min(uv), max.max(uv)));
        Self::new(triangles, min, max - min, side)
    }

    fn new(triangles: &[UvTriangle], origin: DVec2, size: DVec2, side: usize) -> Self {
        let height =
            |[a, b, c]: &UvTriangle| ((a.y.max(b.y).max(c.y) - a.y.min(b.y).min(c.y)) / size.y).min(MOST_TURNS);
        let rows_allowed = ROWS_PER_SAMPLE * (side * side + triangles.len()) as f64;
        let side = ((rows_allowed / triangles.iter().map(height).sum::<f64>()) as usize).clamp(1, side);
        let mut layers = Self { origin, samples_per_unit: side as f64 / size, side, counts: Vec::new() };

        // A span adds 1 where it starts and takes it off where it ends, so its length costs nothing.
        let mut counts = vec![0; side * side];
        let wrap = |index: i64| if (0..side as i64).contains(&index) { index } else { index.rem_euclid(side as i64) };
        for (row, columns) in triangles.iter().flat_map(|triangle| layers.spans(triangle)) {
            let steps = &mut counts[wrap(row) as usize * side..][..side];
            let start = wrap(columns.start) as usize;
            let end = start + (columns.end.abs_diff(columns.start) as usize).min(side);
            steps[start] += 1;
            if end < side {
                steps[end] -= 1;
            } else if end > side {
                steps[0] += 1;
                steps[end - side] -= 1;
            }
        }
        for row in counts.chunks_mut(side) {
            (1..side).for_each(|column| row[column] += row[column - 1]);
        }
        layers.counts = counts;
        layers
    }

    /// A place in the grid, where samples lie at whole numbers. They are off centre in their cells, so that they
    /// miss the round numbers at which a layout's edges tend to lie.
    fn place(&self, uv: DVec2) -> DVec2 {
        (uv - self.origin) * self.samples_per_unit - DVec2::new(0.4813, 0.5279)
    }

    /// The samples within a triangle, by row. Of two triangles that share an edge, only one holds a sample on it.
    fn spans(&self, triangle: &UvTriangle) -> impl Iterator<Item = (i64, Range<i64>)> + use<> {
        let mut corners = triangle.map(|uv| self.place(uv));
        corners.sort_unstable_by(|a, b| a.y.total_cmp(&b.y));
        let [low, middle, high] = corners;
        let rows = (sample_from(low.y)..sample_from(high.y)).take(MOST_TURNS as usize * self.side);
        rows.filter_map(move |row| {
            let y = row as f64;
            let crossing = |a: DVec2, b: DVec2| sample_from(a.x + (b.x - a.x) * (y - a.y) / (b.y - a.y));
            let long = crossing(low, high);
            let short = if y < middle.y { crossing(low, middle) } else { crossing(middle, high) };
            (long != short).then(|| (row, long.min(short)..long.max(short)))
        })
    }

    /// The area in uv that at least `layers` triangles cover.
    pub fn area_under(&self, layers: i32) -> f64 {
        self.counts.iter().filter(|&&count| count >= layers).count() as f64 / self.samples_per_unit.element_product()
    }

    /// For each of the triangles that [`Self::unwrapped`] was given, whether it shares a sample with another.
    /// One too small to hold a sample goes by the sample nearest to it.
    pub fn overlaps(&self, triangles: &[UvTriangle]) -> Vec<bool> {
        let mut stacked_before = vec![0u32; self.counts.len() + 1];
        for (sample, &count) in self.counts.iter().enumerate() {
            stacked_before[sample + 1] = stacked_before[sample] + u32::from(count > 1);
        }
        let is_stacked = |(row, columns): (i64, Range<i64>)| {
            let sample = |column: i64| row as usize * self.side + column as usize;
            stacked_before[sample(columns.end)] > stacked_before[sample(columns.start)]
        };
        let overlaps = |triangle: &UvTriangle| {
            let mut spans = self.spans(triangle).peekable();
            if spans.peek().is_some() {
                return spans.any(is_stacked);
            }
            let nearest = self.place(triangle.iter().sum::<DVec2>() / 3.0).round().as_i64vec2();
            let [column, row] = nearest.to_array().map(|index| index.clamp(0, self.side as i64 - 1));
            is_stacked((row, column..column + 1))
        };
        triangles.par_iter().with_min_len(CHUNK).map(overlaps).collect()
    }
}
