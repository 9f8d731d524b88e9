//! Laying a picture over colours without the GPU, for the points of a cloud and the texels of an exported picture.

use glam::{DVec2, U8Vec4, UVec2, Vec2, Vec4};
use rayon::prelude::*;

use super::Extent;
use crate::base::{CHUNK, Progress, Result};
use crate::data::Image;
use crate::data::picture::{Patch, Picture, Region, level_count, level_size};

/// The picture is read in blocks of this many texels a side, so many at a time, and is never held whole.
const BLOCK_SIDE: u32 = 1024;
const BLOCKS_AT_ONCE: usize = 32;

/// How strongly a picture goes over what is there, and in which way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Coat {
    pub opacity: f32,
    pub multiplies: bool,
}

impl Coat {
    /// Both colours have straight alpha.
    pub fn over(self, below: [u8; 4], texel: [u8; 4]) -> [u8; 4] {
        let [below, texel] = [below, texel].map(|color| U8Vec4::from(color).as_vec4() / 255.0);
        let (share, laid) = (texel.w * self.opacity, if self.multiplies { below * texel } else { texel });
        (below.lerp(laid, share).with_w(below.w) * 255.0).round().as_u8vec4().into()
    }
}

/// The finest level at which the part `within` a picture of `size` has at most `texels`.
pub fn level_within(size: [u32; 2], within: Extent, texels: f64) -> u32 {
    let count = (within.intersection(Extent::UNIT).size() * UVec2::from(size).as_dvec2()).element_product();
    ((0.5 * (count / texels).log2()).ceil() as u32).min(level_count(size) - 1)
}

/// The filtered colour of `level` at each of `places`. A place that is NaN gets a clear one.
pub fn sample(picture: &Picture, level: u32, places: &[Vec2], progress: &Progress) -> Result<Vec<[u8; 4]>> {
    let size = UVec2::from(level_size(picture.size(), level));
    let across = size.x.div_ceil(BLOCK_SIDE);
    let texel_of = |st: Vec2| (st.as_dvec2() * size.as_dvec2() - 0.5).clamp(DVec2::ZERO, (size - 1).as_dvec2());
    let keyed = |(index, &st): (usize, &Vec2)| {
        let block = texel_of(st).as_uvec2() / BLOCK_SIDE;
        st.is_finite().then_some((block.y * across + block.x, index as u32))
    };
    let mut order: Vec<_> = places.par_iter().with_min_len(CHUNK).enumerate().filter_map(keyed).collect();
    progress.check()?;
    order.par_sort_unstable_by_key(|&(block, _)| block);
    let blocks: Vec<_> = order.chunk_by(|a, b| a.0 == b.0).collect();
    let mut colors = vec![[0; 4]; places.len()];
    for blocks in blocks.chunks(BLOCKS_AT_ONCE) {
        let patch = |block: &&[(u32, u32)]| {
            let UVec2 { x, y } = UVec2::new(block[0].0 % across, block[0].0 / across) * BLOCK_SIDE;
            let region = Region { x, y, width: BLOCK_SIDE + 1, height: BLOCK_SIDE + 1 };
            Patch { level, region: region.intersection(Region::of_size(size.into())) }
        };
        let patches: Vec<_> = blocks.iter().map(patch).collect();
        for ((block, patch), image) in blocks.iter().zip(&patches).zip(picture.read(&patches)?) {
            progress.check()?;
            let corner = UVec2::new(patch.region.x, patch.region.y).as_dvec2();
            let color = |&(_, index): &(u32, u32)| bilinear(&image, texel_of(places[index as usize]) - corner);
            let found: Vec<_> = block.par_iter().with_min_len(CHUNK).map(color).collect();
            block.iter().zip(found).for_each(|(&(_, index), color)| colors[index as usize] = color);
        }
    }
    Ok(colors)
}

/// `at` is whole at the centres of texels.
fn bilinear(image: &Image, at: DVec2) -> [u8; 4] {
    let (first, within) = (at.as_uvec2(), at.fract().as_vec2());
    let next = (first + 1).min(UVec2::from(image.size()) - 1);
    let texel = |x, y| -> Vec4 { U8Vec4::from(image.rgba(x, y)).as_vec4() };
    let row = |y| texel(first.x, y).lerp(texel(next.x, y), within.x);
    row(first.y).lerp(row(next.y), within.y).round().as_u8vec4().into()
}
