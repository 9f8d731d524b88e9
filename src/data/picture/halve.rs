//! From one mip level to the next.
//!
//! Each texel is a bilinear sample of the finer level at its centre, which for even sizes is a 2×2 box. Weights have
//! 8 bits and each direction rounds half up, as in Mesa's `glGenerateMipmap`, so that pictures match classic OpenGL's.

use std::ops::Range;

use rayon::prelude::*;

use super::{Region, level_size};
use crate::data::{Channels, Image};

/// Where texel `index` of the next level lies in a row of `size`: a texel, and the weight in 256 of the one after it.
fn tap(index: u32, size: u32) -> (u32, u16) {
    let half = u64::from((size / 2).max(1));
    let position = ((2 * u64::from(index) + 1) * u64::from(size) * 128 + half / 2) / half - 128;
    ((position >> 8) as u32, position as u16 & 255)
}

fn source_span(span: Range<u32>, size: u32) -> Range<u32> {
    tap(span.start, size).0..(tap(span.end - 1, size).0 + 2).min(size)
}

fn mix(a: u8, b: u8, weight: u16) -> u8 {
    ((u16::from(a) * (256 - weight) + u16::from(b) * weight + 128) >> 8) as u8
}

fn mean(a: u8, b: u8) -> u8 {
    ((u16::from(a) + u16::from(b) + 1) >> 1) as u8
}

/// Makes a region of the next level from the rows of a level as they stream past.
///
/// Every byte is blended with its neighbour to the right and half of the results are then dropped. That is faster than
/// blending only what is kept, because it vectorises for any number of channels.
pub struct Halver {
    size: [u32; 2],
    channels: Channels,
    /// The bytes of an incoming row that matter.
    used: Range<usize>,
    /// For an odd width, the weight of each used byte's neighbour.
    weights: Option<Vec<u16>>,
    /// How many output texels come before the place where an odd width skips a texel.
    texels_before_skip: usize,
    rows: Range<u32>,
    blended: Vec<u8>,
    out: Vec<u8>,
}

impl Halver {
    /// The part of a level of `size` that `region` of the next level is made from.
    pub fn footprint(size: [u32; 2], region: Region) -> Region {
        Region::from_spans([0, 1].map(|axis| source_span(region.span(axis), size[axis])))
    }

    /// Makes `output` from rows that span the columns of `input`, which must hold its footprint.
    pub fn new(size: [u32; 2], channels: Channels, input: Region, output: Region) -> Self {
        let (step, columns) = (channels.count(), source_span(output.columns(), size[0]));
        let taps = || output.columns().map(|x| tap(x, size[0]));
        let weights = (size[0] % 2 == 1).then(|| {
            let mut weights = vec![0; columns.len() * step];
            taps().for_each(|(x, weight)| weights[(x - columns.start) as usize * step..][..step].fill(weight));
            weights
        });
        Self {
            size,
            channels,
            used: input.bytes_of(columns.clone(), channels),
            weights,
            texels_before_skip: taps().zip(columns.clone().step_by(2)).take_while(|&((x, _), even)| x == even).count(),
            rows: output.rows(),
            blended: vec![0; columns.len() * step + 8],
            out: vec![0; output.width as usize * step],
        }
    }

    /// Takes row `y`, and gives the next output row with its number if that completes it.
    pub fn push(&mut self, y: u32, row: &[u8]) -> Option<(u32, &[u8])> {
        let (upper, down) = tap(self.rows.clone().next()?, self.size[1]);
        let left = &row[self.used.clone()];
        let right = if self.size[0] == 1 { left } else { &left[self.channels.count()..] };
        let lanes = self.blended.iter_mut().zip(left.iter().zip(right));
        match (y.checked_sub(upper)?, &self.weights) {
            (0, None) => lanes.for_each(|(out, (&a, &b))| *out = mean(a, b)),
            (0, Some(weights)) => lanes.zip(weights).for_each(|((out, (&a, &b)), &w)| *out = mix(a, b, w)),
            (_, None) if down == 128 => lanes.for_each(|(out, (&a, &b))| *out = mean(*out, mean(a, b))),
            (_, None) => lanes.for_each(|(out, (&a, &b))| *out = mix(*out, mean(a, b), down)),
            (_, Some(weights)) => {
                lanes.zip(weights).for_each(|((out, (&a, &b)), &w)| *out = mix(*out, mix(a, b, w), down));
            }
        }
        if y == upper && self.size[1] > 1 {
            return None;
        }
        let step = self.channels.count();
        let (before, after) = self.out.split_at_mut(self.texels_before_skip * step);
        keep_even_texels(&self.blended, before, self.channels);
        keep_even_texels(&self.blended[2 * before.len() + step..], after, self.channels);
        Some((self.rows.next()?, &self.out))
    }
}

fn keep_even_texels(from: &[u8], to: &mut [u8], channels: Channels) {
    fn keep<const STEP: usize>(from: &[u8], to: &mut [u8]) {
        let pairs = from.as_chunks::<STEP>().0.as_chunks::<2>().0;
        to.as_chunks_mut::<STEP>().0.iter_mut().zip(pairs).for_each(|(to, pair)| *to = pair[0]);
    }
    match channels {
        Channels::Luminance => keep::<1>(from, to),
        Channels::LuminanceAlpha => keep::<2>(from, to),
        Channels::Rgb => keep::<3>(from, to),
        Channels::Rgba => keep::<4>(from, to),
    }
}

/// The level after `image`.
pub fn halve(image: &Image) -> Image {
    const BAND_ROWS: u32 = 64;
    let mut next = Image::blank(level_size(image.size(), 1), image.channels);
    let (width, row_bytes) = (next.width, next.row_bytes());
    next.pixels.par_chunks_mut(BAND_ROWS as usize * row_bytes).enumerate().for_each(|(index, band)| {
        let output = Region { x: 0, y: index as u32 * BAND_ROWS, width, height: (band.len() / row_bytes) as u32 };
        let mut halver = Halver::new(image.size(), image.channels, Region::of_size(image.size()), output);
        for y in Halver::footprint(image.size(), output).rows() {
            if let Some((y, row)) = halver.push(y, image.row(y)) {
                band[(y - output.y) as usize * row_bytes..][..row_bytes].copy_from_slice(row);
            }
        }
    });
    next
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_texel_is_a_bilinear_sample_at_its_centre() {
        let mut rng = fastrand::Rng::with_seed(1);
        let sizes = [[2, 2], [1, 9], [9, 1], [3, 3], [64, 131], [601, 6], [37, 259]];
        let formats = [Channels::Luminance, Channels::LuminanceAlpha, Channels::Rgb, Channels::Rgba];
        for (size, channels) in sizes.into_iter().flat_map(|size| formats.map(|channels| (size, channels))) {
            let mut image = Image::blank(size, channels);
            rng.fill(&mut image.pixels);
            let next = halve(&image);
            for [x, y] in Region::of_size(next.size()).positions() {
                let weight = |from: u32, to: u32, axis: usize| {
                    let centre = (f64::from(to) + 0.5) * f64::from(size[axis]) / f64::from(next.size()[axis]);
                    (1.0 - (centre - f64::from(from) - 0.5).abs()).max(0.0)
                };
                let near = Region { x: 2 * x, y: 2 * y, width: 3, height: 3 }.intersection(Region::of_size(size));
                for k in 0..4 {
                    let term = |[i, j]: [u32; 2]| weight(i, x, 0) * weight(j, y, 1) * f64::from(image.rgba(i, j)[k]);
                    let exact: f64 = near.positions().map(term).sum();
                    assert!((f64::from(next.rgba(x, y)[k]) - exact).abs() < 2.0, "{size:?} {channels:?} at {x}, {y}");
                }
            }
        }
    }
}
