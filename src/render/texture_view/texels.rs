//! One level of a picture as flat, unfiltered texels.

use std::ops::Range;

use glam::{DVec2, U16Vec3, U16Vec4};
use image::RgbaImage;
use rayon::prelude::*;

use super::drawing::Drawing;
use super::skin::Skin;
use crate::base::Result;
use crate::data::picture::{Patch, Region, level_size};
use crate::scene::Channel;

/// A pixel is the mean of this many texels along each side, since it can span almost two.
const TAPS: u32 = 2;
/// Texels further apart than this are read as separate patches.
const GAP: u32 = 64;
/// The side in pixels of the squares that show through translucent texels.
const SQUARE: usize = 8;

/// Along `axis` of a level that has `side` texels there, the one at `place`. Rows count from the top.
pub fn index(skin: &Skin, axis: usize, place: f64, side: u32) -> Option<u32> {
    let index = skin.wrap[axis].texel((place * f64::from(side)).floor() as i64, side)?;
    Some(if axis == 0 { index } else { side - 1 - index })
}

#[derive(Clone, Copy)]
struct Tap {
    run: usize,
    /// From the start of the run.
    offset: u32,
    /// It lies outside the picture, where that is repeated or clamped.
    is_beyond: bool,
}

/// The columns or rows that the view needs. Across the picture's border they lie at both of its ends.
struct Axis {
    runs: Vec<Range<u32>>,
    taps: Vec<Option<Tap>>,
}

impl Axis {
    fn new(drawing: &Drawing, axis: usize, side: u32) -> Self {
        let Drawing { skin, lens, .. } = drawing;
        let [min, max] = skin.extent(drawing.layout.as_deref());
        let texel = |tap: u32| {
            let place = lens.to_picture(DVec2::splat((f64::from(tap) + 0.5) / f64::from(TAPS)))[axis];
            let index = index(skin, axis, place, side).filter(|_| (min[axis]..max[axis]).contains(&place))?;
            Some((index, !(0.0..1.0).contains(&place)))
        };
        let texels: Vec<_> = (0..lens.size[axis] * TAPS).map(texel).collect();
        let mut sorted: Vec<u32> = texels.iter().flatten().map(|&(index, _)| index).collect();
        sorted.sort_unstable();
        let runs: Vec<_> = sorted.chunk_by(|a, b| b - a <= GAP).map(|run| run[0]..run[run.len() - 1] + 1).collect();
        let tap = |(index, is_beyond): (u32, bool)| {
            let run = runs.partition_point(|run| run.end <= index);
            Tap { run, offset: index - runs[run].start, is_beyond }
        };
        Self { taps: texels.into_iter().map(|texel| texel.map(tap)).collect(), runs }
    }
}

pub fn draw(drawing: &Drawing) -> Result<RgbaImage> {
    let level = drawing.shown_level();
    let size = level_size(drawing.skin.size(), level);
    let [columns, rows] = [0, 1].map(|axis| Axis::new(drawing, axis, size[axis]));
    let spans = rows.runs.iter().flat_map(|rows| columns.runs.iter().map(|columns| [columns.clone(), rows.clone()]));
    let patches: Vec<_> = spans.map(|spans| Patch { level, region: Region::from_spans(spans) }).collect();
    let images = drawing.skin.picture.as_ref().map(|picture| picture.read(&patches)).transpose()?;

    let paper = U16Vec3::from(drawing.paper.map(u16::from));
    let color = |column: Tap, row: Tap, ground: u16| {
        let color = images.as_ref().map_or((3 * paper + 128) / 4, |images| {
            let texel = images[row.run * columns.runs.len() + column.run].rgba(column.offset, row.offset);
            let texel = U16Vec4::from(texel.map(u16::from));
            match drawing.channel {
                Channel::All => (texel.truncate() * texel.w + ground * (255 - texel.w) + 127) / 255,
                Channel::Color => texel.truncate(),
                Channel::Red => U16Vec3::splat(texel.x),
                Channel::Green => U16Vec3::splat(texel.y),
                Channel::Blue => U16Vec3::splat(texel.z),
                Channel::Alpha => U16Vec3::splat(texel.w),
            }
        });
        if column.is_beyond || row.is_beyond { (color + paper) / 2 } else { color }
    };
    let mut image = RgbaImage::new(drawing.lens.size.x, drawing.lens.size.y);
    let lines = image.par_chunks_mut(4 * drawing.lens.size.x as usize).zip(rows.taps.par_chunks(TAPS as usize));
    lines.enumerate().for_each(|(y, (line, rows))| {
        for (x, (pixel, columns)) in line.chunks_mut(4).zip(columns.taps.chunks(TAPS as usize)).enumerate() {
            let ground = if (x / SQUARE + y / SQUARE).is_multiple_of(2) { 160 } else { 120 };
            let taps = rows.iter().flat_map(|row| columns.iter().map(|column| column.zip(*row)));
            let sum: U16Vec3 = taps.map(|tap| tap.map_or(paper, |(column, row)| color(column, row, ground))).sum();
            let count = (TAPS * TAPS) as u16;
            let is_paper = rows.iter().all(Option::is_none) || columns.iter().all(Option::is_none);
            let alpha = if is_paper && drawing.is_paper_clear { 0 } else { 255 };
            pixel.copy_from_slice(&((sum + count / 2) / count).extend(alpha).as_u8vec4().to_array());
        }
    });
    Ok(image)
}
