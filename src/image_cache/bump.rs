//! A normal map that is made from a bump map's heights.

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use crate::base::{Error, Progress, Result};
use crate::data::{Channels, Image};
use crate::formats::images::{ImageFile, Raster};

/// How far white stands above black, as a share of the picture's width. No format says.
const HEIGHT: f32 = 0.01;
/// So many texels that are not black tell what a picture is.
const ENOUGH_TEXELS: u32 = 1 << 16;

/// `file` itself if it is a normal map.
pub fn as_normal_map(file: ImageFile, progress: &Progress) -> Result<ImageFile> {
    if holds_normals(&*file.raster, progress)? {
        return Ok(file);
    }
    if !super::fits_in_memory(file.size()) {
        return Err(Error::new("a bump map can have at most 16384×16384 texels; save it as a normal map"));
    }
    let normals = normals_from(&file.decode(progress)?, progress)?;
    Ok(ImageFile { warnings: file.warnings, ..ImageFile::new(normals) })
}

/// Whether most texels are unit vectors that point out of the surface. Black ones are the unused parts of an atlas.
fn holds_normals(raster: &dyn Raster, progress: &Progress) -> Result<bool> {
    let (step, mut seen, mut normals) = (raster.channels().count(), 0, 0);
    if step < 3 {
        return Ok(false);
    }
    let region = crate::data::picture::Region::of_size(raster.size());
    let outcome = raster.read(region, &mut |band| {
        for texel in band.chunks_exact(step).step_by(7).filter(|texel| texel[..3].iter().any(|&part| part > 8)) {
            let vector = Vec3::from([0, 1, 2].map(|axis| f32::from(texel[axis]))) / 127.5 - 1.0;
            // One light grey is a unit vector too.
            let is_grey = vector.max_element() - vector.min_element() < 0.1;
            (seen, normals) =
                (seen + 1, normals + u32::from(!is_grey && vector.z > 0.0 && (vector.length() - 1.0).abs() < 0.2));
        }
        if seen >= ENOUGH_TEXELS { Err(Error::Cancelled) } else { progress.check() }
    });
    outcome.or_else(|fault| if seen >= ENOUGH_TEXELS { Ok(()) } else { Err(fault) })?;
    Ok(2 * normals > seen)
}

/// By central differences, which become one-sided at the picture's edges.
fn normals_from(heights: &Image, progress: &Progress) -> Result<Image> {
    let [width, height] = heights.size();
    let level =
        |x: u32, y: u32| heights.rgba(x, y)[..3].iter().map(|&part| f32::from(part)).sum::<f32>() / (3.0 * 255.0);
    let around = |at: u32, side: u32| (at.saturating_sub(1), (at + 1).min(side - 1));
    let mut normals = Image::blank(heights.size(), Channels::Rgb);
    normals.pixels.par_chunks_mut(3 * width as usize).zip(0..height).try_for_each(|(row, y)| {
        let (above, below) = around(y, height);
        for (texel, x) in row.as_chunks_mut::<3>().0.iter_mut().zip(0..) {
            let (left, right) = around(x, width);
            let rise = Vec2::new(level(right, y) - level(left, y), level(x, above) - level(x, below));
            let run = Vec2::new((right - left) as f32, (below - above) as f32).max(Vec2::ONE) / width as f32;
            *texel = ((-HEIGHT * rise / run).extend(1.0).normalize() * 127.5 + 128.0).as_u8vec3().to_array();
        }
        progress.check()
    })?;
    Ok(normals)
}
