//! A strip of the panorama, and the few shapes that everything is drawn from.

use std::ops::Range;

use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::WIDTH;
use crate::assets::paint::Color;

/// Blue, green and red, as a BMP stores them.
pub type Texel = [u8; 3];

#[inline]
pub fn to_texel(color: Color) -> Texel {
    // Adding 2^23 leaves the rounded value in the lowest bits, at a fraction of the cost of three casts.
    let shifted = color.max(Color::ZERO).min(Color::ONE) * 255.0 + 8_388_608.0;
    [shifted.z, shifted.y, shifted.x].map(|channel| channel.to_bits() as u8)
}

#[inline]
pub fn to_color([blue, green, red]: Texel) -> Color {
    Color::new(red.into(), green.into(), blue.into()) * (1.0 / 255.0)
}

/// Some columns of the picture. Drawing outside them does nothing.
pub struct Canvas<'a> {
    pub columns: Range<usize>,
    pub rows: Vec<&'a mut [Texel]>,
}

impl Canvas<'_> {
    /// A multiple of every coarse grid's step.
    const STRIP: usize = 400;

    /// Paints all strips in parallel.
    pub fn in_strips(texels: &mut [Texel], paint: impl Fn(&mut Canvas) + Sync) {
        let strip = |left| Canvas { columns: left..left + Self::STRIP, rows: Vec::new() };
        let mut strips: Vec<_> = (0..WIDTH).step_by(Self::STRIP).map(strip).collect();
        for (index, piece) in texels.chunks_mut(Self::STRIP).enumerate() {
            strips[index % (WIDTH / Self::STRIP)].rows.push(piece);
        }
        strips.par_iter_mut().for_each(&paint);
    }

    /// Whether anything within `reach` of column `x` can show.
    pub fn is_near(&self, x: f32, reach: f32) -> bool {
        x + reach >= self.columns.start as f32 && x - reach <= self.columns.end as f32
    }

    /// Covers part of row `y`, with soft ends.
    pub fn span(&mut self, y: usize, across: Range<f32>, color: Color, opacity: f32) {
        let Some(row) = self.rows.get_mut(y) else { return };
        let left = self.columns.start as f32;
        let (from, to) = ((across.start - left).max(0.0), across.end - left);
        let solid = to_texel(color);
        for (x, texel) in row.iter_mut().enumerate().take((to + 1.0) as usize).skip(from as usize) {
            let cover = (to.min(x as f32 + 1.0) - from.max(x as f32)).max(0.0) * opacity;
            *texel = if cover >= 1.0 { solid } else { to_texel(to_color(*texel).lerp(color, cover)) };
        }
    }

    /// Fills `rows`, asking `across` for the extent at each fraction of the way down.
    pub fn shape(&mut self, rows: Range<f32>, color: Color, across: impl Fn(f32) -> Range<f32>) {
        let (top, bottom) = (rows.start as usize, rows.end as usize);
        for y in top..bottom {
            self.span(y, across(((y - top) as f32 + 0.5) / (bottom - top) as f32), color, 1.0);
        }
    }

    /// A rectangle on whole texels.
    pub fn block(&mut self, corner: Vec2, size: Vec2, color: Color) {
        let corner = corner.round();
        self.shape(corner.y..corner.y + size.y, color, |_| corner.x..corner.x + size.x.round());
    }

    /// A line through `point(0)` to `point(1)` that is about `length` long.
    pub fn stroke(&mut self, length: f32, width: f32, color: Color, point: impl Fn(f32) -> Vec2) {
        for step in 0..=length as usize {
            let at = point(step as f32 / length) - vec2(width / 2.0, 0.0);
            self.span(at.y as usize, at.x..at.x + width, color, 1.0);
        }
    }
}
