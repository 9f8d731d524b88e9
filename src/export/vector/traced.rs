//! Fills and shading traced from samples, whose detail is bounded by the figure's pixels and not by the triangles.

use std::collections::BTreeSet;

use glam::{DVec2, IVec2};
use rayon::prelude::*;

use super::fills::{SHADES, tinted};
use super::outline::coarsened;
use super::samples::{Sample, Samples};
use super::shapes::{OVERLAP, PaneShapes, Path};
use crate::analysis::Rgb8;
use crate::base::{Progress, Result};
use crate::export::banding::stepped;
use crate::workspace::Pane;

/// The outlines of the shading may be about this many samples long in all, which makes some 8 MB of SVG.
const LONGEST_SHADING: f32 = 3e6;
/// Ground that is too rough for that gets this many steps, whose edges its roughness hides. Then it is smoothed.
const ROUGH_SHADES: usize = 24;
const MOST_SMOOTHINGS: usize = 24;

pub fn fills(pane: &Pane, samples: &Samples, progress: &Progress) -> Result<PaneShapes> {
    let bands: Vec<_> = pane.drawables.iter().map(|it| it.plot.as_ref().map(|plot| stepped(&plot.bands))).collect();
    let color = |sample: &Sample| {
        let bands = bands.get(sample.drawable as usize).filter(|_| sample.is_covered())?.as_ref();
        Some(tinted(bands.map_or([255; 3], |bands| bands.flat_color(bands.classify(sample.value))), sample.tint))
    };
    let colors: Vec<Option<Rgb8>> = samples.all.par_iter().map(color).collect();
    let distinct: BTreeSet<Rgb8> = colors.chunk_by(|a, b| a == b).filter_map(|run| run[0]).collect();
    let fill =
        |color: Rgb8| progress.check().map(|()| (color, trace(samples, |at| colors[at] == Some(color), |_| 0.5)));
    let mut fills: Vec<_> = distinct.into_par_iter().map(fill).collect::<Result<_>>()?;
    fills.retain(|(_, path)| !path.is_empty());
    progress.report(0.5)?;
    Ok(PaneShapes { fills, shades: shades(samples, progress)?, ..PaneShapes::default() })
}

/// Layers of black, each over all that is at least as dark.
fn shades(samples: &Samples, progress: &Progress) -> Result<Vec<(f32, Path)>> {
    let width = samples.size.x as usize;
    let own = samples.all.par_iter().map(|sample| if sample.is_covered() { sample.light } else { f32::NAN });
    let mut light = smoothed(&own.collect::<Vec<_>>(), width);
    let is_too_long = |light: &[f32], steps: usize| variation(light, width) * steps as f32 > LONGEST_SHADING;
    let steps = if is_too_long(&light, SHADES) { ROUGH_SHADES } else { SHADES };
    for _ in 0..MOST_SMOOTHINGS {
        if progress.check().map(|()| !is_too_long(&light, steps))? {
            break;
        }
        light = smoothed(&light, width);
    }
    // A layer's stroke widens it, which would darken rough ground. Each edge is moved inward by as much.
    let inset = OVERLAP / 2.0 * samples.per_pixel as f32;
    let level = |at: usize| (light[at] + inset * gradient(&light, width, at).length()) * steps as f32;
    let levels: Vec<f32> = (0..light.len()).into_par_iter().map(level).collect();
    let used: BTreeSet<usize> =
        levels.iter().filter(|level| !level.is_nan()).map(|level| level.round() as usize).collect();
    let used: Vec<_> = used.into_iter().filter(|&step| step < steps).chain([steps]).collect();
    let layer = |pair: &[usize]| {
        let limit = pair[0] as f32 + 0.5;
        let crossing = |[inside, outside]: [usize; 2]| {
            let share = (limit - levels[inside]) / (levels[outside] - levels[inside]);
            if share.is_nan() { 0.5 } else { share.into() }
        };
        progress.check()?;
        Ok((1.0 - pair[0] as f32 / pair[1] as f32, trace(samples, |at| levels[at] < limit, crossing)))
    };
    let layers: Vec<_> = used.par_windows(2).map(layer).collect::<Result<_>>()?;
    Ok(layers.into_iter().filter(|(_, path)| !path.is_empty()).collect())
}

/// The values left, right, above and below one that is not NaN. Where one of those is, it stands in itself.
fn around(values: &[f32], width: usize, at: usize) -> [f32; 4] {
    let beside = |other: usize| values.get(other).copied().filter(|it| !it.is_nan()).unwrap_or(values[at]);
    [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width].map(beside)
}

fn gradient(values: &[f32], width: usize, at: usize) -> glam::Vec2 {
    let [left, right, above, below] = around(values, width, at);
    glam::Vec2::new(right - left, below - above) / 2.0
}

fn smoothed(values: &[f32], width: usize) -> Vec<f32> {
    let mean = |at: usize| (values[at] + around(values, width, at).iter().sum::<f32>()) / 5.0;
    (0..values.len()).into_par_iter().with_min_len(width).map(mean).collect()
}

/// By the coarea formula, this is the length of the contours at every level from 0 to 1, on average.
fn variation(values: &[f32], width: usize) -> f32 {
    let row = |row: usize| -> f32 {
        let known = (row * width..(row + 1) * width).filter(|&at| !values[at].is_nan());
        known.map(|at| gradient(values, width, at).length()).sum()
    };
    (0..values.len() / width).into_par_iter().map(row).collect::<Vec<_>>().iter().sum()
}

/// The rings around the samples that are inside, of which none is on the border. `crossing` gives the share of the way
/// from a sample that is inside to a neighbour that is not, at which the ring passes.
fn trace(samples: &Samples, is_inside: impl Fn(usize) -> bool, crossing: impl Fn([usize; 2]) -> f64) -> Path {
    let index = |at: IVec2| (at.y * samples.size.x + at.x) as usize;
    let (mut is_passed, mut rings) = (vec![false; samples.all.len()], Path::new());
    for first in 1..samples.all.len() {
        if !is_inside(first) || is_inside(first - 1) || is_passed[first] {
            continue;
        }
        // The walk is between a sample that is inside and its neighbour outward, and keeps the inside on one hand.
        let start = (IVec2::new(first as i32 % samples.size.x, first as i32 / samples.size.x), IVec2::NEG_X);
        let ((mut at, mut outward), mut ring) = (start, Vec::<DVec2>::new());
        while ring.is_empty() || (at, outward) != start {
            is_passed[index(at)] |= outward == IVec2::NEG_X;
            ring.push(samples.pixel(at.as_dvec2() + outward.as_dvec2() * crossing([index(at), index(at + outward)])));
            let ahead = outward.perp();
            (at, outward) = match (is_inside(index(at + ahead)), is_inside(index(at + ahead + outward))) {
                (false, _) => (at, ahead),
                (true, false) => (at + ahead, outward),
                (true, true) => (at + ahead + outward, -ahead),
            };
        }
        ring.push(ring[0]);
        rings.push(ring);
    }
    coarsened(&rings)
}
