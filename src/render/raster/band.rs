//! Sharing the rows out among the cores.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use glam::UVec2;
use rayon::prelude::*;

use super::coverage::Coverage;
use super::interpolate::{Strip, Wanted};
use super::order::Sighted;
use super::scan::Scanner;
use super::source::Sources;

/// A band begins at a multiple of this many rows.
pub const ROWS_PER_STRIP: usize = 16;
/// How many pixels of a cluster's box take about as long as one of its triangles.
const PIXELS_PER_TRIANGLE: usize = 16;

/// Some rows, and how far their drawing has come.
pub struct Band {
    rows: Range<usize>,
    /// It is made by the thread that draws it, in whose cache it then is.
    coverage: Option<Coverage>,
    width: usize,
}

impl Band {
    /// Bands of about equal work that make up a rectangle of `size`.
    ///
    /// A cluster is set up in each band that it reaches, so there are few of them, and fewer if the clusters are tall.
    pub fn all(clusters: &[Sighted], size: UVec2, cores: usize) -> Vec<Self> {
        let [width, height] = size.as_usizevec2().to_array();
        let (mut changes, mut heights) = (vec![0.0; height.div_ceil(ROWS_PER_STRIP) + 1], 0);
        for &Sighted { pixels: [first, last], count, .. } in clusters {
            let size = (last - first).as_usizevec2() + 1;
            let [start, last] = [first.y, last.y].map(|row| usize::from(row) / ROWS_PER_STRIP);
            let work = usize::from(count) + (size.element_product() / PIXELS_PER_TRIANGLE).min(16 * usize::from(count));
            let in_each = work as f64 / (last + 1 - start) as f64;
            changes[start] += in_each;
            changes[last + 1] -= in_each;
            heights += size.y;
        }
        let count = if 2 * cores * heights > height * clusters.len() { cores } else { 2 * cores };
        let running = |sum: &mut f64, term: f64| Some(*sum + term).inspect(|&next| *sum = next);
        let done: Vec<_> = changes.into_iter().scan(0.0, running).scan(0.0, running).collect();
        let end = |band: usize| done.partition_point(|&it| it < done[done.len() - 1] * band as f64 / count as f64);
        let inner = (1..count).map(|band| height.min((end(band) + 1) * ROWS_PER_STRIP));
        let mut ends: Vec<_> = [0].into_iter().chain(inner).chain([height]).collect();
        ends.dedup();
        ends.windows(2).map(|ends| Self { rows: ends[0]..ends[1], coverage: None, width }).collect()
    }

    /// Draws those of `clusters` that reach it and are not hidden.
    pub fn draw(&mut self, clusters: &[Sighted], sources: &Sources<'_>) {
        let coverage = self.coverage.get_or_insert_with(|| Coverage::new(self.width, self.rows.clone()));
        dispatch!(Level::new(), simd => draw(simd, coverage, clusters, sources));
    }

    /// What it has drawn in `rows`, which begin with a strip.
    pub fn strips(&self, rows: Range<usize>, sources: &Sources<'_>, wanted: Wanted) -> Vec<Strip> {
        let Range { start, end } = rows.start.max(self.rows.start)..rows.end.min(self.rows.end);
        let strip = |at: usize| Strip::new(self.coverage.as_ref()?, sources, at..end.min(at + ROWS_PER_STRIP), wanted);
        (start..end).into_par_iter().step_by(ROWS_PER_STRIP).with_max_len(1).filter_map(strip).collect()
    }
}

#[inline(always)]
fn draw<S: Simd>(simd: S, coverage: &mut Coverage, clusters: &[Sighted], sources: &Sources<'_>) {
    let (mut scanner, rows) = (Scanner::default(), coverage.rows.clone());
    for &Sighted { source, cluster, pixels: pixels @ [first, last], depth, .. } in clusters {
        let reaches = usize::from(first.y) < rows.end && usize::from(last.y) >= rows.start;
        if reaches && !coverage.hides(simd, pixels, depth) {
            scanner.draw(simd, coverage, sources.all[usize::from(source)].piece(cluster));
        }
    }
}
