//! The visible surfaces as one outline for each colour, under layers of shade.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::hiding::{Facet, FacetTree};
use super::outline::Outline;
use super::polygon::{Corner, for_each_band};
use super::shapes::PaneShapes;
use crate::analysis::{Bands, Class, Rgb8};
use crate::base::{Progress, Result, make_in_order};
use crate::export::banding::stepped;
use crate::workspace::Pane;

/// Lighting is drawn in this many steps from black to full colour.
pub const SHADES: usize = 48;
const CHUNK: usize = 1 << 13;

#[derive(Default)]
struct Fills {
    colors: BTreeMap<Rgb8, Outline>,
    /// By brightness, in steps.
    shades: BTreeMap<usize, Outline>,
}

pub fn of(pane: &Pane, tree: &FacetTree, progress: &Progress) -> Result<PaneShapes> {
    Fills::of(pane, tree, progress)?.into_shapes(progress)
}

pub fn tinted(color: Rgb8, tint: Rgb8) -> Rgb8 {
    [0, 1, 2].map(|k| ((u32::from(color[k]) * u32::from(tint[k]) + 127) / 255) as u8)
}

impl Fills {
    fn of(pane: &Pane, tree: &FacetTree, progress: &Progress) -> Result<Self> {
        let bands: Vec<_> =
            pane.drawables.iter().map(|drawable| drawable.plot.as_ref().map(|plot| stepped(&plot.bands))).collect();
        let steps: Vec<_> = (0..=SHADES).map(|step| (step as f64 - 0.5) / SHADES as f64).collect();
        let chunks: Vec<&[Facet]> = tree.facets.chunks(CHUNK).collect();
        let chunk_fills = |index: usize| -> Result<_> {
            let mut fills = Self::default();
            for facet in chunks[index] {
                progress.check()?;
                for piece in tree.visible_pieces(&facet.corners).iter().filter(|piece| !piece.is_empty()) {
                    fills.add(piece, facet.tint, bands[facet.drawable as usize].as_ref(), &steps);
                }
            }
            Ok((index, fills))
        };
        let mut all = Self::default();
        make_in_order(chunks.len(), 4, chunk_fills, |(index, fills)| {
            fills.colors.into_iter().for_each(|(color, part)| all.colors.entry(color).or_default().merge(part));
            fills.shades.into_iter().for_each(|(step, part)| all.shades.entry(step).or_default().merge(part));
            progress.report(index as f32 / chunks.len() as f32)
        })?;
        Ok(all)
    }

    fn add(&mut self, piece: &[Corner], tint: Rgb8, bands: Option<&Bands>, steps: &[f64]) {
        let mut paint = |color: Rgb8, part: &[Corner]| {
            self.colors.entry(tinted(color, tint)).or_default().add(part.iter().map(Corner::pixel));
        };
        match bands {
            Some(bands) => {
                for_each_band(
                    piece,
                    |corner| corner.value,
                    &bands.edges,
                    |class, part| paint(bands.flat_color(class), part),
                );
            }
            None => paint([255; 3], piece),
        }
        for_each_band(
            piece,
            |corner| corner.light,
            steps,
            |class, part| {
                if let Class::Band(step) = class {
                    self.shades.entry(step).or_default().add(part.iter().map(Corner::pixel));
                }
            },
        );
    }

    fn into_shapes(mut self, progress: &Progress) -> Result<PaneShapes> {
        let fills =
            self.colors.into_par_iter().map(|(color, outline)| progress.check().map(|()| (color, outline.path())));
        let mut shapes = PaneShapes { fills: fills.collect::<Result<_>>()?, ..PaneShapes::default() };
        // Each layer covers all that is at least as dark, so that no two merely touch.
        let mut darker = Outline::default();
        while let Some((step, outline)) = self.shades.pop_first() {
            progress.check()?;
            darker.merge(outline);
            let lighter = self.shades.first_key_value().map_or(SHADES, |(step, _)| *step);
            shapes.shades.push((1.0 - step as f32 / lighter as f32, darker.path()));
        }
        shapes.fills.retain(|(_, path)| !path.is_empty());
        shapes.shades.retain(|(_, path)| !path.is_empty());
        Ok(shapes)
    }
}
