//! Decoded pixels.

/// A texture's base format, which follows its file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channels {
    Luminance,
    LuminanceAlpha,
    Rgb,
    Rgba,
}

impl Channels {
    /// Bytes in a pixel.
    pub fn count(self) -> usize {
        match self {
            Self::Luminance => 1,
            Self::LuminanceAlpha => 2,
            Self::Rgb => 3,
            Self::Rgba => 4,
        }
    }

    pub fn has_alpha(self) -> bool {
        matches!(self, Self::LuminanceAlpha | Self::Rgba)
    }

    /// One pixel's bytes as straight RGBA.
    pub fn to_rgba(self, pixel: &[u8]) -> [u8; 4] {
        match self {
            Self::Luminance => [pixel[0], pixel[0], pixel[0], 255],
            Self::LuminanceAlpha => [pixel[0], pixel[0], pixel[0], pixel[1]],
            Self::Rgb => [pixel[0], pixel[1], pixel[2], 255],
            Self::Rgba => [pixel[0], pixel[1], pixel[2], pixel[3]],
        }
    }
}

/// Eight-bit pixels with straight alpha, top row first, with no padding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    pub channels: Channels,
    pub pixels: Vec<u8>,
}

impl Image {
    /// The pixel in column `x` of row `y` from the top.
    pub fn rgba(&self, x: u32, y: u32) -> [u8; 4] {
        let start = (y as usize * self.width as usize + x as usize) * self.channels.count();
        self.channels.to_rgba(&self.pixels[start..])
    }
}
