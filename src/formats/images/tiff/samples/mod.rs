//! From a TIFF's decompressed samples to eight-bit texels.

mod map_look;
mod numbers;

use std::ops::Range;

use tiff::tags::Tag;

pub use self::map_look::MapLook;
use super::codec::Codec;
use super::directory::Tags;
use crate::base::{Error, Result};
use crate::data::{Channels, Warning};
use crate::formats::images::{narrow, packed_sample, straight};

const REFERENCE_BLACK_WHITE: Tag = Tag::Unknown(532);

/// How the samples of a page are laid out and what they mean.
pub struct Samples {
    /// Samples in a texel.
    count: usize,
    bits: usize,
    number: Number,
    is_planar: bool,
    is_big_endian: bool,
    predictor: Predictor,
    color: Color,
    alpha: Option<Alpha>,
    /// How many luma samples across and down share their chroma.
    pub subsampling: [usize; 2],
    /// With one, the texels have alpha.
    pub look: Option<MapLook>,
}

#[derive(Clone, Copy, PartialEq)]
enum Number {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, PartialEq)]
enum Predictor {
    None,
    Horizontal,
    Float,
}

#[derive(PartialEq)]
enum Color {
    WhiteIsZero,
    BlackIsZero,
    Rgb,
    Palette(Vec<[u8; 3]>),
    Cmyk,
    /// With the codes for black and for white in each component.
    YCbCr([[f32; 2]; 3]),
}

#[derive(Clone, Copy, PartialEq)]
enum Alpha {
    Premultiplied,
    Straight,
}

impl Color {
    fn sample_count(&self) -> usize {
        match self {
            Self::WhiteIsZero | Self::BlackIsZero | Self::Palette(_) => 1,
            Self::Rgb | Self::YCbCr(_) => 3,
            Self::Cmyk => 4,
        }
    }

    fn from_tags(tags: &mut Tags, codec: &Codec, bits: usize) -> Result<Self> {
        Ok(match tags.number(Tag::PhotometricInterpretation, 1)? {
            0 => Self::WhiteIsZero,
            // The other is a transparency mask.
            1 | 4 => Self::BlackIsZero,
            2 => Self::Rgb,
            3 if bits <= 8 => {
                let map = tags.list(Tag::ColorMap)?;
                if map.len() < 3 << bits {
                    return Err(Error::new("the palette is missing or too short"));
                }
                // Old programs wrote eight-bit entries.
                let scale = if map.iter().all(|&value| value < 256) { 257 } else { 1 };
                let entry = |index| [0, 1, 2].map(|k| narrow(map[k * (map.len() / 3) + index] as u16 * scale));
                Self::Palette((0..1 << bits).map(entry).collect())
            }
            5 => Self::Cmyk,
            6 if matches!(codec, Codec::Jpeg { is_ycbcr: true, .. }) => Self::Rgb,
            6 if bits == 8 => {
                let fractions = tags.list(REFERENCE_BLACK_WHITE)?;
                let code =
                    |index: usize| Some(*fractions.get(2 * index)? as f32 / *fractions.get(2 * index + 1)? as f32);
                let pair = |k: usize, black| [code(2 * k).unwrap_or(black), code(2 * k + 1).unwrap_or(255.0)];
                Self::YCbCr([pair(0, 0.0), pair(1, 128.0), pair(2, 128.0)])
            }
            code => {
                let cause = format!("TIFF photometric interpretation {code} with {bits} bits is not supported");
                return Err(Error::new(cause + "; save it as RGB"));
            }
        })
    }
}

impl Samples {
    pub fn from_tags(tags: &mut Tags, codec: &Codec) -> Result<Self> {
        let unsupported = |what: &str| Err(Error::new(format!("a TIFF with {what} is not supported")));
        let count = tags.number(Tag::SamplesPerPixel, 1)? as usize;
        let bits = tags.number(Tag::BitsPerSample, 1)? as usize;
        let number = match (tags.number(Tag::SampleFormat, 1)?, bits) {
            (1 | 4, 1..=16 | 24 | 32 | 64) => Number::Unsigned,
            (2, 8 | 16 | 32 | 64) => Number::Signed,
            (3, 16 | 32 | 64) => Number::Float,
            (format, _) => return unsupported(&format!("{bits}-bit samples of format {format}")),
        };
        let predictor = match (tags.number(Tag::Predictor, 1)?, codec) {
            (1, _)
            | (
                _,
                Codec::Plain | Codec::PackBits | Codec::Fax { .. } | Codec::Jpeg { .. } | Codec::WebP | Codec::Lerc(_),
            ) => Predictor::None,
            (2, _) if bits.is_multiple_of(8) => Predictor::Horizontal,
            (3, _) if number == Number::Float => Predictor::Float,
            (code, _) => return unsupported(&format!("predictor {code} for {bits}-bit samples")),
        };
        let color = Color::from_tags(tags, codec, bits)?;
        if !(color.sample_count()..=usize::from(u16::MAX)).contains(&count) {
            return unsupported(&format!("{count} samples in a texel of its colour space"));
        }
        let alpha = match tags.list(Tag::ExtraSamples)?.first() {
            _ if count == color.sample_count() => None,
            Some(1) => Some(Alpha::Premultiplied),
            Some(2) => Some(Alpha::Straight),
            None if count == color.sample_count() + 1 => Some(Alpha::Straight),
            _ => None,
        };
        let is_planar = tags.number(Tag::PlanarConfiguration, 1)? == 2;
        let subsampling = match (&color, &tags.list(Tag::ChromaSubsampling)?[..]) {
            (Color::YCbCr(_), []) => [2, 2],
            (Color::YCbCr(_), &[across @ (1 | 2 | 4), down @ (1 | 2 | 4)]) => [across as usize, down as usize],
            (Color::YCbCr(_), _) => return unsupported("this chroma subsampling"),
            _ => [1, 1],
        };
        if subsampling != [1, 1] && (is_planar || count != 3 || predictor != Predictor::None) {
            return unsupported("subsampled chroma and also planes, extra samples or a predictor");
        }
        let is_big_endian = tags.is_big_endian;
        Ok(Self { count, bits, number, is_planar, is_big_endian, predictor, color, alpha, subsampling, look: None })
    }

    pub fn channels(&self) -> Channels {
        match (
            matches!(self.color, Color::WhiteIsZero | Color::BlackIsZero),
            self.alpha.is_some() || self.look.is_some(),
        ) {
            (true, false) => Channels::Luminance,
            (true, true) => Channels::LuminanceAlpha,
            (false, false) => Channels::Rgb,
            (false, true) => Channels::Rgba,
        }
    }

    pub fn warning(&self) -> Option<Warning> {
        if self.used() < self.count {
            Some(Warning::new(format!("only {} of the {} samples in each texel are shown", self.used(), self.count)))
        } else {
            (self.number == Number::Float && self.look.is_none())
                .then(|| Warning::new("the samples are real numbers, shown from 0 to 1"))
        }
    }

    /// How many of a texel's samples are colour or alpha. They come first.
    fn used(&self) -> usize {
        self.color.sample_count() + usize::from(self.alpha.is_some())
    }

    /// How many planes must be read.
    pub fn planes(&self) -> usize {
        if self.is_planar { self.used() } else { 1 }
    }

    /// Samples for each texel in one plane.
    pub fn step(&self) -> usize {
        if self.is_planar { 1 } else { self.count }
    }

    /// The length of a row of one plane.
    pub fn row_bytes(&self, width: u32) -> usize {
        (width as usize * self.step() * self.bits).div_ceil(8)
    }

    /// Turns `columns` of one row of each plane into texels.
    pub fn convert<'a>(
        &self,
        planes: impl Iterator<Item = &'a mut [u8]>,
        columns: Range<usize>,
        scratch: &mut Vec<u8>,
        out: &mut [u8],
    ) {
        let (used, step) = (self.used(), self.step());
        let is_direct = matches!(self.color, Color::BlackIsZero | Color::Rgb)
            && self.alpha != Some(Alpha::Premultiplied)
            && self.look.is_none();
        scratch.resize(if is_direct { 0 } else { columns.len() * used }, 0);
        let bytes = if is_direct { &mut *out } else { &mut scratch[..] };
        let mut planes: Vec<_> = planes.collect();
        for (plane, row) in planes.iter_mut().enumerate() {
            self.undo_predictor(row);
            if self.bits == 8 && self.number == Number::Unsigned && step == used {
                bytes.copy_from_slice(&row[columns.start * step..columns.end * step]);
                continue;
            }
            for (x, texel) in columns.clone().zip(bytes.chunks_exact_mut(used)) {
                let samples = texel[plane..].iter_mut().zip(x * step..(x + 1) * step);
                samples.for_each(|(byte, index)| *byte = self.byte(row, index));
            }
        }
        for (samples, texel) in scratch.chunks_exact(used).zip(out.chunks_exact_mut(self.channels().count())) {
            texel.iter_mut().zip(self.texel(samples)).for_each(|(to, from)| *to = from);
            if self.alpha.is_some() {
                texel[texel.len() - 1] = self.scaled_index(samples[used - 1]);
            }
        }
        if let Some(look) = &self.look {
            self.apply_look(look, &planes, columns, out);
        }
    }

    fn undo_predictor(&self, row: &mut [u8]) {
        let (len, step) = (self.bits / 8, self.step());
        match (self.predictor, len, step) {
            (Predictor::None, ..) => {}
            (Predictor::Horizontal, 1, 1) => accumulate::<1>(row),
            (Predictor::Horizontal, 1, 3) => accumulate::<3>(row),
            (Predictor::Horizontal, 1, 4) => accumulate::<4>(row),
            (Predictor::Horizontal, ..) => {
                for index in step..row.len() / len {
                    let sum = self.word(row, index).wrapping_add(self.word(row, index - step));
                    let bytes = &mut row[index * len..][..len];
                    bytes.copy_from_slice(&sum.to_le_bytes()[..len]);
                    if self.is_big_endian {
                        bytes.reverse();
                    }
                }
            }
            (Predictor::Float, ..) => (step..row.len()).for_each(|at| row[at] = row[at].wrapping_add(row[at - step])),
        }
    }

    /// The bits of a sample that is a whole number of bytes long.
    fn word(&self, row: &[u8], index: usize) -> u64 {
        let (len, append) = (self.bits / 8, |word: u64, byte: &u8| word << 8 | u64::from(*byte));
        if self.predictor == Predictor::Float {
            // The highest bytes of all samples come first, then the next highest.
            row[index..].iter().step_by(row.len() / len).fold(0, append)
        } else if self.is_big_endian {
            row[index * len..][..len].iter().fold(0, append)
        } else {
            row[index * len..][..len].iter().rev().fold(0, append)
        }
    }

    fn any_word(&self, row: &[u8], index: usize) -> u64 {
        if self.bits.is_multiple_of(8) { self.word(row, index) } else { packed_sample(row, index, self.bits).into() }
    }

    /// A sample in eight bits. Palette indices are left as they are.
    fn byte(&self, row: &[u8], index: usize) -> u8 {
        let word = self.any_word(row, index);
        match self.number {
            _ if matches!(self.color, Color::Palette(_)) => word as u8,
            Number::Float => (self.number(word) * 255.0 + 0.5) as u8,
            Number::Signed => self.scaled(word ^ 1 << (self.bits - 1)),
            Number::Unsigned => self.scaled(word),
        }
    }

    fn scaled(&self, word: u64) -> u8 {
        match self.bits {
            8 => word as u8,
            16.. => narrow((word >> (self.bits - 16)) as u16),
            bits => ((word as u32 * 255 + (1 << (bits - 1)) - 1) / ((1 << bits) - 1)) as u8,
        }
    }

    /// Scales a sample that [`Self::byte`] took for a palette index.
    fn scaled_index(&self, byte: u8) -> u8 {
        if matches!(self.color, Color::Palette(_)) { self.scaled(byte.into()) } else { byte }
    }

    /// The straight colour that a texel's samples stand for.
    fn texel(&self, samples: &[u8]) -> [u8; 3] {
        let color = match &self.color {
            Color::WhiteIsZero => [255 - samples[0]; 3],
            Color::BlackIsZero => [samples[0]; 3],
            Color::Rgb => [samples[0], samples[1], samples[2]],
            Color::Palette(colors) => colors[usize::from(samples[0])],
            Color::Cmyk => [0, 1, 2].map(|k| ((u32::from(!samples[k]) * u32::from(!samples[3]) + 127) / 255) as u8),
            Color::YCbCr(codes) => {
                let component =
                    |k: usize, span| (f32::from(samples[k]) - codes[k][0]) * span / (codes[k][1] - codes[k][0]);
                let (y, cb, cr) = (component(0, 255.0), component(1, 127.0), component(2, 127.0));
                [y + 1.402 * cr, y - 0.344_136 * cb - 0.714_136 * cr, y + 1.772 * cb].map(|value| (value + 0.5) as u8)
            }
        };
        if self.alpha == Some(Alpha::Premultiplied) { straight(color, samples[samples.len() - 1]) } else { color }
    }
}

/// Replaces differences between neighbouring texels of `STEP` bytes by their running sums.
fn accumulate<const STEP: usize>(row: &mut [u8]) {
    let mut sum = [0u8; STEP];
    for texel in row.as_chunks_mut::<STEP>().0 {
        sum = std::array::from_fn(|k| sum[k].wrapping_add(texel[k]));
        *texel = sum;
    }
}
