//! Choosing between the rasteriser and the driver.

use glam::DVec2;

use super::projection::GUARD_BAND;
use super::{coverage, source};
use crate::base::mix_bits;
use crate::data::Bounds;
use crate::render::batch::{Batch, Pass};
use crate::render::pane_view::PaneView;
use crate::scene::{Interpolation, Shading, Style, TexGen};
use crate::workspace::TextureSlot;

/// With fewer triangles, or with more pixels than this to each, the driver is as quick.
const FEWEST_TRIANGLES: usize = 50_000;
const MOST_PIXELS_PER_TRIANGLE: usize = 12;
/// Here antialiasing shades four samples a pixel, where the driver shades one.
const MOST_PIXELS_PER_ANTIALIASED_TRIANGLE: usize = 5;
/// A long triangle, such as a CAD model's sliver, counts as one for each so many pixels of its length.
const LENGTH_OF_ONE: f64 = 20.0;
const FEWEST_LONG_TRIANGLES: usize = 4_000;
/// Fewer still pay if they have no picture or antialiasing, and cover less than this many pixels each.
const SMALL_AREA: f64 = 8.0;
/// Hidden triangles cost little here, so those that cover the pane more than this many times count as smaller.
const OVERDRAWN: f64 = 1.3;
const FEWEST_SMALL_TRIANGLES: usize = 20_000;
const MOST_PIXELS_PER_SMALL_TRIANGLE: usize = 40;
/// Each takes a pass over the screen.
const MAX_TEXTURED_BATCHES: usize = 4;

/// Whether these opaque batches can be rasterised here, and are so dense that it pays.
pub fn suits(view: &PaneView<'_>, batches: &[Batch<'_>]) -> bool {
    let is_plain = |batch: &Batch<'_>| {
        let mut units = batch.units();
        batch.drawable.style != Style::Wireframe && batch.kept_alpha(Pass::Opaque).is_none() && units.all(can_place)
    };
    let (clip_from_world, half) = (view.clip_from_world(), view.size.as_dvec2() / 2.0);
    let needs_no_clipping = |bounds: Bounds| {
        bounds.corners().iter().all(|corner| {
            let clip = clip_from_world * corner.extend(1.0);
            clip.z >= -clip.w && ((DVec2::new(clip.x, clip.y).abs() / clip.w + 1.0) * half).max_element() < GUARD_BAND
        })
    };
    let mut boxes = batches.iter().map(|batch| batch.drawable.bounds());
    are_dense(view, batches)
        && batches.iter().map(source::numbers_taken).sum::<usize>() < coverage::MAX_TRIANGLES
        && view.pane.lighting.shading != Shading::LastVertex
        && batches.iter().filter(|batch| is_textured(batch)).count() <= MAX_TEXTURED_BATCHES
        && batches.iter().all(is_plain)
        && (needs_no_clipping(boxes.clone().fold(Bounds::EMPTY, Bounds::union)) || boxes.all(needs_no_clipping))
}

/// Whether a unit's coordinates follow from the uv and the position at a pixel.
pub fn can_place(TextureSlot { texturing, .. }: &TextureSlot) -> bool {
    matches!(texturing.tex_gen, None | Some(TexGen::Map | TexGen::Decal))
        && texturing.interpolation == Interpolation::Perspective
}

fn is_textured(batch: &Batch<'_>) -> bool {
    batch.units().next().is_some()
}

/// Density is judged on the whole pane, so that the tiles of a picture are all drawn the same way.
fn are_dense(view: &PaneView<'_>, batches: &[Batch<'_>]) -> bool {
    let count: usize = batches.iter().map(|batch| batch.range.len()).sum();
    let pixels = (view.pane_size / view.supersampling).as_usizevec2().element_product();
    let most_pixels = if view.is_antialiased { MOST_PIXELS_PER_ANTIALIASED_TRIANGLE } else { MOST_PIXELS_PER_TRIANGLE };
    let enough = FEWEST_TRIANGLES.max(pixels / most_pixels);
    if !(FEWEST_LONG_TRIANGLES..enough).contains(&count) {
        return count >= enough;
    }
    let Mean { area, weight } = Mean::of(view, batches, count);
    let are_small = count >= FEWEST_SMALL_TRIANGLES.max(pixels / MOST_PIXELS_PER_SMALL_TRIANGLE)
        && !view.is_antialiased
        && !batches.iter().any(is_textured)
        && area.min(OVERDRAWN * pixels as f64 / count as f64) < SMALL_AREA;
    are_small || weight * count as f64 >= enough as f64
}

/// The mean of some triangles that are spread over all batches.
struct Mean {
    /// In pixels.
    area: f64,
    /// How many triangles it counts as.
    weight: f64,
}

impl Mean {
    const SAMPLES: u64 = 64;

    fn of(view: &PaneView<'_>, batches: &[Batch<'_>], count: usize) -> Self {
        // An even stride could fall in step with a grid.
        let mut chosen: Vec<_> = (0..Self::SAMPLES).map(|sample| mix_bits(sample) as usize % count).collect();
        chosen.sort_unstable();
        let half = (view.pane_size / view.supersampling).as_dvec2() / 2.0;
        let (mut rest, mut first, mut areas, mut weights) = (&chosen[..], 0, 0.0, 0.0);
        for batch in batches {
            let end = first + batch.range.len();
            for number in rest.split_off(..rest.partition_point(|&it| it < end)).unwrap_or_default() {
                let pane_from_mesh = view.pane_from_eye * view.eye_from_mesh(batch.drawable);
                let corners = batch.mesh().corners(batch.triangles[batch.range.start + number - first]);
                let [a, b, c] =
                    corners.map(|corner| pane_from_mesh.project_point3(corner.as_dvec3()).truncate() * half);
                areas += (b - a).perp_dot(c - a).abs() / 2.0;
                weights += (a.distance(b).max(b.distance(c)).max(c.distance(a)) / LENGTH_OF_ONE).max(1.0);
            }
            first = end;
        }
        Self { area: areas / Self::SAMPLES as f64, weight: weights / Self::SAMPLES as f64 }
    }
}
