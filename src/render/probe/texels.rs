//! Which texels lie behind a sample. The driver filters, so no shader can tell: this follows OpenGL 3.3, section 3.8.11.

use glam::{DVec2, UVec2, Vec2, Vec4};

use super::chain::{LevelSample, Tap};
use crate::base::Result;
use crate::data::picture::{Patch, Picture, Region, level_count, level_size};
use crate::data::{Channels, Filter, Sampler, Wrap};

/// A sample as a shader asked for it.
pub struct Sample<'a> {
    pub picture: &'a Picture,
    pub sampler: Sampler,
    pub border: Vec4,
    pub border_channels: Channels,
    /// t = 0 is the top row.
    pub st: Vec2,
    pub lod: f32,
}

impl Sample<'_> {
    pub fn filter(&self) -> Filter {
        if self.lod > 0.0 { self.sampler.min_filter.within_level() } else { self.sampler.mag_filter }
    }

    /// Unless it `waits`, texels that are not in memory are requested and left out.
    pub fn levels(&self, waits: bool) -> Result<Vec<LevelSample>> {
        let lod = self.lod.clamp(0.0, (level_count(self.picture.size()) - 1) as f32);
        let weighted = match self.sampler.min_filter.between_levels() {
            None => vec![(0, 1.0)],
            Some(Filter::Nearest) => vec![((lod - 0.5).ceil() as u32, 1.0)],
            Some(Filter::Linear) => vec![(lod as u32, 1.0 - lod.fract()), (lod as u32 + 1, lod.fract())],
        };
        let used = weighted.into_iter().filter(|&(_, weight)| weight > 0.0);
        used.map(|(level, weight)| self.level(level, weight, waits)).collect()
    }

    fn level(&self, level: u32, weight: f32, waits: bool) -> Result<LevelSample> {
        let size = level_size(self.picture.size(), level);
        let at = (self.st * UVec2::from(size).as_vec2()).as_dvec2();
        let corner = (at - 1.5).floor();
        let point = at - corner;
        let offset = |place: usize| DVec2::new((place % 4) as f64, (place / 4) as f64);
        let texels: [_; 16] = std::array::from_fn(|place| texel_at(corner + offset(place), size, self.sampler.wrap));
        let surroundings = self.colors(level, texels, waits)?;
        let tap = |place: usize| {
            let share = match self.filter() {
                Filter::Nearest => f64::from(point.floor() == offset(place)),
                Filter::Linear => (1.0 - (point - 0.5 - offset(place)).abs()).max(DVec2::ZERO).element_product(),
            };
            Tap { texel: texels[place], color: surroundings[place], weight: weight * share as f32, place }
        };
        let taps = (0..16).map(tap).filter(|tap| tap.weight > 0.0).collect();
        Ok(LevelSample { level, size, weight, taps, surroundings, point })
    }

    fn colors(&self, level: u32, texels: [Option<[u32; 2]>; 16], waits: bool) -> Result<[Option<[u8; 4]>; 16]> {
        let inside = texels.iter().flatten();
        let colors: Vec<_> = if waits {
            let patch = |&[x, y]: &[u32; 2]| Patch { level, region: Region { x, y, width: 1, height: 1 } };
            let images = self.picture.read(&inside.map(patch).collect::<Vec<_>>())?;
            images.iter().map(|image| Some(image.rgba(0, 0))).collect()
        } else {
            inside.map(|&[x, y]| self.picture.texel(level, x, y)).collect()
        };
        let [r, g, b, a] = (self.border.saturate() * 255.0).round().to_array().map(|channel| channel as u8);
        let channels = self.border_channels;
        let border = channels.to_rgba(&if channels == Channels::LuminanceAlpha { [r, a, 0, 0] } else { [r, g, b, a] });
        let mut colors = colors.into_iter();
        Ok(texels.map(|texel| texel.map_or(Some(border), |_| colors.next().flatten())))
    }
}

/// The texel that holds `at`, which counts in texels from the top left. `None` on the border.
pub fn texel_at(at: DVec2, size: [u32; 2], wrap: [Wrap; 2]) -> Option<[u32; 2]> {
    let [x, y] = [0, 1].map(|axis| wrap[axis].texel(at[axis].floor() as i64, size[axis]));
    Some([x?, y?])
}

/// The coordinate within the picture that `coordinate` stands for. One that shows the border stays as it is.
pub fn wrapped(coordinate: f64, wrap: Wrap) -> f64 {
    match wrap {
        Wrap::Repeat => coordinate.rem_euclid(1.0),
        Wrap::MirroredRepeat => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        Wrap::ClampToEdge => coordinate.clamp(0.0, 1.0),
        Wrap::ClampToBorder => coordinate,
    }
}
