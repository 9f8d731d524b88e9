//! Painting a picture from a function, and saving it.

use std::fs::File;
use std::io::BufWriter;

use drape::assets::paint::{Color, fade};
use glam::{Vec2, Vec4, vec2};
use image::codecs::bmp::BmpEncoder;
use image::codecs::jpeg::JpegEncoder;
use image::{ExtendedColorType, RgbImage, RgbaImage};
use rayon::prelude::*;

use crate::{Result, asset};

pub struct Picture(RgbaImage);

impl Picture {
    /// Averages `samples` squared values of `color` in each texel. It takes uv, with v = 0 at the bottom.
    pub fn with_alpha([width, height]: [u32; 2], samples: u32, color: &(dyn Fn(Vec2) -> Vec4 + Sync)) -> Self {
        let mut image = RgbaImage::new(width, height);
        image.par_chunks_mut(4).enumerate().for_each(|(index, texel)| {
            let corner = vec2((index as u32 % width) as f32, (height - 1 - index as u32 / width) as f32);
            let sample = |n: u32| {
                let within = (vec2((n % samples) as f32, (n / samples) as f32) + 0.5) / samples as f32;
                color((corner + within) / vec2(width as f32, height as f32)).clamp(Vec4::ZERO, Vec4::ONE)
            };
            let mean = (0..samples * samples).map(sample).sum::<Vec4>() / (samples * samples) as f32;
            texel.copy_from_slice(&(mean * 255.0).round().to_array().map(|channel| channel as u8));
        });
        Self(image)
    }

    pub fn opaque(size: [u32; 2], samples: u32, color: &(dyn Fn(Vec2) -> Color + Sync)) -> Self {
        Self::with_alpha(size, samples, &|uv| color(uv).extend(1.0))
    }

    fn rgb(&self) -> RgbImage {
        image::buffer::ConvertBuffer::convert(&self.0)
    }

    pub fn save_png(&self, name: &str) -> Result {
        use image::codecs::png::{CompressionType, FilterType, PngEncoder};
        let encoder = PngEncoder::new_with_quality(create(name)?, CompressionType::Best, FilterType::Adaptive);
        Ok(self.0.write_with_encoder(encoder)?)
    }

    pub fn save_jpeg(&self, name: &str) -> Result {
        Ok(self.rgb().write_with_encoder(JpegEncoder::new_with_quality(create(name)?, 86))?)
    }

    pub fn save_24_bit_bmp(&self, name: &str) -> Result {
        Ok(self.rgb().write_with_encoder(BmpEncoder::new(&mut create(name)?))?)
    }

    pub fn save_8_bit_bmp(&self, name: &str) -> Result {
        let (width, height) = self.0.dimensions();
        // The GIF encoder has a good colour quantiser.
        let frame = gif::Frame::from_rgb_speed(width as u16, height as u16, &self.rgb(), 1);
        let palette = frame.palette.as_ref().map(|bytes| bytes.as_chunks().0);
        let mut file = create(name)?;
        Ok(BmpEncoder::new(&mut file).encode_with_palette(
            &frame.buffer,
            width,
            height,
            ExtendedColorType::L8,
            palette,
        )?)
    }
}

fn create(name: &str) -> Result<BufWriter<File>> {
    Ok(BufWriter::new(File::create(asset(name))?))
}

/// Layers of paint, laid one over another.
pub trait Paint {
    fn coat(&mut self, color: Color, opacity: f32);

    /// Covers the points whose signed `distance` from a shape's edge is negative.
    fn fill(&mut self, color: Color, distance: f32) {
        self.coat(color, f32::from(distance < 0.0));
    }

    /// Covers the points within half of `width` of a shape's edge.
    fn outline(&mut self, color: Color, distance: f32, width: f32) {
        self.fill(color, distance.abs() - width / 2.0);
    }
}

impl Paint for Color {
    fn coat(&mut self, color: Color, opacity: f32) {
        *self = self.lerp(color, opacity.clamp(0.0, 1.0));
    }
}

/// 1 at the centre of an ellipse, falling smoothly to 0 at its edge.
pub fn spot(offset: Vec2, radii: Vec2) -> f32 {
    fade(1.0, 0.0, (offset / radii).length())
}

/// `point` turned about the origin into the nearest of `count` equal sectors, the first of which points along x.
pub fn fold(point: Vec2, count: f32) -> Vec2 {
    let sector = std::f32::consts::TAU / count;
    Vec2::from_angle(-(point.to_angle() / sector).round() * sector).rotate(point)
}

/// The signed distance from the nearest of a ring of `count` pointed petals, each reaching `from` a radius `to` another.
pub fn petals(point: Vec2, count: f32, [from, to]: [f32; 2], half_width: f32) -> f32 {
    let half_length = (to - from) / 2.0;
    let radius = (half_length * half_length + half_width * half_width) / (2.0 * half_width);
    fold(point, count).abs().distance(vec2(from + half_length, half_width - radius)) - radius
}
