//! A cell's texels with a gutter of one texel all round, so that hardware filtering needs nothing outside its slot.

use std::ops::Range;

use crate::data::picture::{Cell, CellGrid, Patch, Region, level_size};
use crate::data::{Channels, Image, Wrap};

/// What lies beyond a picture's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Edges {
    /// Across and down.
    pub wrap: [Wrap; 2],
    pub border: [u8; 4],
}

/// The patches that make up one cell and its gutter.
pub struct Framed {
    size: [u32; 2],
    border: [u8; 4],
    pub patches: Vec<Patch>,
    /// Where each patch goes.
    offsets: Vec<[u32; 2]>,
}

/// The runs of a row of `size` that make `span` and its gutters, each with where it goes.
fn runs(span: Range<u32>, size: u32, wrap: Wrap) -> Vec<(u32, Range<u32>)> {
    let inner = span.start.saturating_sub(1)..size.min(span.end + 1);
    let beyond = |index: i64, offset| wrap.texel(index, size).map(|texel| (offset, texel..texel + 1));
    let before = beyond(-1, 0).filter(|_| span.start == 0);
    let after = beyond(size.into(), span.len() as u32 + 1).filter(|_| span.end == size);
    [(inner.start + 1 - span.start, inner)].into_iter().chain(before).chain(after).collect()
}

impl Framed {
    pub fn new(grid: CellGrid, cell: Cell, edges: Edges) -> Self {
        let (Patch { level, region }, size) = (grid.patch(cell), level_size(grid.size(), cell.level));
        let [across, down] = [0, 1].map(|axis| runs(region.span(axis), size[axis], edges.wrap[axis]));
        let pairs = down.iter().flat_map(|rows| across.iter().map(move |columns| (columns.clone(), rows.clone())));
        let piece = |((x, columns), (y, rows))| ([x, y], Patch { level, region: Region::from_spans([columns, rows]) });
        let (offsets, patches) = pairs.map(piece).unzip();
        Self { size: region.size().map(|side| side + 2), border: edges.border, patches, offsets }
    }

    /// Takes one image for each patch, and gives RGBA.
    pub fn assemble(&self, images: impl Iterator<Item = Image>) -> Image {
        let [width, height] = self.size;
        let pixels = vec![self.border; width as usize * height as usize].into_flattened();
        let mut framed = Image { width, height, channels: Channels::Rgba, pixels };
        for (&[x, top], image) in self.offsets.iter().zip(images) {
            for y in 0..image.height {
                let (from, to) = (image.row(y), &mut framed.row_mut(top + y).as_chunks_mut().0[x as usize..]);
                match image.channels {
                    Channels::Luminance => widen(from, to, |[grey]| [grey, grey, grey, 255]),
                    Channels::LuminanceAlpha => widen(from, to, |[grey, alpha]| [grey, grey, grey, alpha]),
                    Channels::Rgb => widen(from, to, |[red, green, blue]| [red, green, blue, 255]),
                    Channels::Rgba => widen(from, to, |texel| texel),
                }
            }
        }
        framed
    }
}

fn widen<const STEP: usize>(from: &[u8], to: &mut [[u8; 4]], rgba: impl Fn([u8; STEP]) -> [u8; 4]) {
    to.iter_mut().zip(from.as_chunks().0).for_each(|(to, &from)| *to = rgba(from));
}
