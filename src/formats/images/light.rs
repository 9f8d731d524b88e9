//! A picture as linear light that may be brighter than white.

use glam::{Vec3, Vec4};
use image::{DynamicImage, ImageFormat};

use super::{ImageFile, whole};
use crate::base::color::to_linear;
use crate::base::{Progress, Result};
use crate::data::picture::Region;
use crate::formats::Source;

/// Far brighter than the sun in any panorama, and small enough that sums of it stay finite.
const BRIGHTEST: f32 = 1e9;

/// The size and texels of the picture, top row first, averaged down until no side is above `max_side`.
pub fn read_light(source: &Source, max_side: u32, progress: &Progress) -> Result<([u32; 2], Vec<Vec3>)> {
    let format = image::guess_format(&source.read_range(0, source.len().min(12))?).ok();
    let Some(format) = format.filter(|format| matches!(format, ImageFormat::Hdr | ImageFormat::OpenExr)) else {
        let file = ImageFile::open(source)?;
        super::check_unstreamed(file.size(), "an environment")?;
        let image = file.decode(progress)?;
        let linear: [f32; 256] = std::array::from_fn(|byte| to_linear(Vec4::splat(byte as f32 / 255.0)).x);
        let texel = |[x, y]: [u32; 2]| Vec4::from(image.rgba(x, y).map(|byte| linear[usize::from(byte)])).truncate();
        return reduced(image.size(), max_side, texel, progress);
    };
    let image = whole::read(source, format, DynamicImage::from_decoder)?.0.into_rgb32f();
    // `max` also takes NaN to 0.
    let texel =
        |[x, y]: [u32; 2]| Vec3::from(image.get_pixel(x, y).0.map(|value| value.max(0.0))).min(Vec3::splat(BRIGHTEST));
    reduced(image.dimensions().into(), max_side, texel, progress)
}

fn reduced(
    from: [u32; 2],
    max_side: u32,
    texel: impl Fn([u32; 2]) -> Vec3,
    progress: &Progress,
) -> Result<([u32; 2], Vec<Vec3>)> {
    let longest = u64::from(from[0].max(from[1]).max(max_side));
    let size = from.map(|side| (u64::from(side) * u64::from(max_side)).div_ceil(longest) as u32);
    let mean = |place: [u32; 2]| {
        let edge = |axis: usize, index: u32| (u64::from(index) * u64::from(from[axis]) / u64::from(size[axis])) as u32;
        let block = Region::from_spans([0, 1].map(|axis| edge(axis, place[axis])..edge(axis, place[axis] + 1)));
        progress.check().map(|()| block.positions().map(&texel).sum::<Vec3>() / block.area() as f32)
    };
    Ok((size, Region::of_size(size).positions().map(mean).collect::<Result<_>>()?))
}
