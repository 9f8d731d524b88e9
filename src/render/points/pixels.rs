//! What a cloud shows in each pixel. It needs no OpenGL, so it can be worked out while the window goes on.

use rayon::prelude::*;

use super::shading::DepthShading;
use super::splat::Splatter;
use crate::base::{Progress, Result};
use crate::data::Shared;
use crate::gl::Rect;
use crate::render::visibility::hides_bands;
use crate::workspace::Drawable;

pub const NO_POINT: u32 = u32::MAX;

/// The bottom row comes first.
pub struct CloudPixels {
    pub points: Shared<u32>,
    pub color: Vec<[u8; 4]>,
    pub eye_z: Vec<f32>,
    pub value: Option<Vec<f32>>,
}

impl CloudPixels {
    /// `within` is as [`Splatter::splat`] takes it.
    pub fn new(drawable: &Drawable, splatter: &Splatter, within: Rect, progress: &Progress) -> Result<Self> {
        let mesh = &drawable.surface.model.mesh;
        let (plot, reach) = (drawable.plot.as_ref().zip(drawable.values.as_ref()), splatter.shading_reach);
        let padded = within.grown(reach);
        // A point in a hidden band must not hide those behind it.
        let splats = match plot.filter(|_| hides_bands(drawable)) {
            Some((plot, values)) => {
                let is_shown = |point: usize| !plot.bands.is_hidden(plot.bands.classify(values.exact[point]));
                splatter.splat(&mesh.positions, is_shown, padded, progress)
            }
            None => splatter.splat(&mesh.positions, |_| true, padded, progress),
        }?;

        let (width, padded_width) = (within.size.x as usize, padded.size.x as usize);
        let shading = drawable.point_style.depth_shading.then(|| DepthShading::new(reach, padded_width));
        let (colors, count) = (mesh.colors.as_ref().filter(|_| plot.is_none()), width * within.size.y as usize);
        let (mut points, mut color, mut eye_z) = (vec![NO_POINT; count], vec![[0u8; 4]; count], vec![0f32; count]);
        let rows = (points.par_chunks_mut(width), color.par_chunks_mut(width), eye_z.par_chunks_mut(width));
        rows.into_par_iter().enumerate().for_each(|(y, (points, color, eye_z))| {
            let first = (y + reach as usize) * padded_width + reach as usize;
            let row = &splats[first..][..width];
            // Nearly every colour misses the cache. In a loop of their own, many are fetched at once.
            for (color, splat) in color.iter_mut().zip(row) {
                *color = splat.point().map_or([0; 4], |point| colors.map_or([255; 4], |colors| colors[point as usize]));
            }
            for (x, splat) in row.iter().enumerate() {
                let Some(point) = splat.point() else { continue };
                let pixel_length = splatter.pixel_length(splat.distance());
                let brightness = shading.as_ref().map_or(1.0, |it| it.brightness(&splats, first + x, pixel_length));
                let [r, g, b, alpha] = color[x];
                let shaded = |channel: u8| (f32::from(channel) * brightness + 0.5) as u8;
                (points[x], color[x]) = (point, [shaded(r), shaded(g), shaded(b), alpha]);
                eye_z[x] = -(splat.distance() + splatter.near);
            }
        });
        drop(splats);

        let value = plot.map(|(_, values)| {
            let is_missing = |point: usize| values.missing.as_ref().is_some_and(|missing| missing[point] > 0);
            let packed = |&point: &u32| match values.packed.get(point as usize) {
                Some(&packed) if !is_missing(point as usize) => packed,
                _ => f32::MAX,
            };
            points.par_iter().with_min_len(width).map(packed).collect()
        });
        Ok(Self { points: points.into(), color, eye_z, value })
    }
}
