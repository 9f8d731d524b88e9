//! The visible surfaces as one outline for each colour, under layers of shade.

use std::collections::BTreeMap;
use std::io::{self, Write};

use rayon::prelude::*;

use super::hex;
use super::hiding::{Facet, Screen};
use super::outline::Outline;
use super::polygon::{Corner, for_each_band};
use crate::analysis::{Bands, Class, Rgb8};
use crate::base::{Progress, Result};
use crate::export::banding::stepped;
use crate::workspace::Pane;

/// Lighting is drawn in this many steps from black to full colour.
const SHADES: usize = 48;
/// The width, in pixels, of the stroke that closes the seams between shapes.
const OVERLAP: f32 = 0.8;
const CHUNK: usize = 1 << 13;

#[derive(Default)]
pub struct Fills {
    colors: BTreeMap<Rgb8, Outline>,
    /// By brightness, in steps.
    shades: BTreeMap<usize, Outline>,
}

impl Fills {
    pub fn of(pane: &Pane, screen: &Screen, progress: &Progress) -> Result<Self> {
        let bands: Vec<_> =
            pane.drawables.iter().map(|drawable| drawable.plot.as_ref().map(|plot| stepped(&plot.bands))).collect();
        let steps: Vec<_> = (0..=SHADES).map(|step| (step as f64 - 0.5) / SHADES as f64).collect();
        let chunk_fills = |facets: &[Facet]| {
            let mut fills = Self::default();
            for facet in facets {
                for piece in screen.visible_pieces(&facet.corners).iter().filter(|piece| !piece.is_empty()) {
                    fills.add(piece, facet.tint, bands[facet.drawable as usize].as_ref(), &steps);
                }
            }
            fills
        };
        let (mut all, batch) = (Self::default(), 16 * CHUNK);
        for (index, facets) in screen.facets.chunks(batch).enumerate() {
            progress.report((index * batch) as f32 / screen.facets.len() as f32)?;
            for fills in facets.par_chunks(CHUNK).map(chunk_fills).collect::<Vec<_>>() {
                fills.colors.into_iter().for_each(|(color, part)| all.colors.entry(color).or_default().merge(part));
                fills.shades.into_iter().for_each(|(step, part)| all.shades.entry(step).or_default().merge(part));
            }
        }
        Ok(all)
    }

    fn add(&mut self, piece: &[Corner], tint: Rgb8, bands: Option<&Bands>, steps: &[f64]) {
        let mut paint = |color: Rgb8, part: &[Corner]| {
            let tinted = [0, 1, 2].map(|k| ((u32::from(color[k]) * u32::from(tint[k]) + 127) / 255) as u8);
            self.colors.entry(tinted).or_default().add(part.iter().map(Corner::pixel));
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

    /// `pane` keeps the ids of several panes apart.
    pub fn write(mut self, out: &mut dyn Write, pane: usize) -> io::Result<()> {
        // Viewers let the background through between shapes that only touch, so a stroked copy lies underneath.
        writeln!(out, r##"<use xlink:href="#bands{pane}" stroke-width="{OVERLAP}"/>"##)?;
        writeln!(out, r#"<g stroke-width="0"><g id="bands{pane}">"#)?;
        for (color, outline) in self.colors {
            let (color, path) = (hex(color), outline.path());
            if !path.is_empty() {
                writeln!(out, r#"<path fill="{color}" stroke="{color}" d="{path}"/>"#)?;
            }
        }
        writeln!(out, "</g></g>")?;
        writeln!(out, r#"<g id="shading{pane}" stroke="black" stroke-width="{OVERLAP}">"#)?;
        // Each layer covers all that is at least as dark, so that no two merely touch.
        let mut darker = Outline::default();
        while let Some((step, outline)) = self.shades.pop_first() {
            darker.merge(outline);
            let lighter = self.shades.first_key_value().map_or(SHADES, |(step, _)| *step);
            let (opacity, path) = (1.0 - step as f32 / lighter as f32, darker.path());
            if !path.is_empty() {
                writeln!(out, r#"<path opacity="{opacity:.4}" d="{path}"/>"#)?;
            }
        }
        writeln!(out, "</g>")
    }
}
