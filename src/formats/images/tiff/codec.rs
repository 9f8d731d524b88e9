//! The compression of a TIFF's strips and tiles.

use std::io::{self, BufRead, BufReader, Cursor, Read, Seek, SeekFrom};
use std::ops::Range;

use image::{ImageDecoder, ImageFormat};
use tiff::tags::Tag;
use weezl::decode::Configuration;
use zune_core::colorspace::ColorSpace;

use super::directory::Tags;
use super::samples::Samples;
use crate::base::{Error, Result};
use crate::formats::Source;
use crate::formats::images::{MAX_UNSTREAMED_TEXELS, jpeg, whole};

/// A version, and the compression around each blob.
const LERC_PARAMETERS: Tag = Tag::Unknown(50674);
/// Four times what the strongest preset needs.
const MAX_LZMA_KILOBYTES: u32 = 1 << 18;

type Stream = Box<dyn Read + Send>;

pub enum Codec {
    Plain,
    Fax {
        lowest_bit_first: bool,
    },
    Lzw,
    /// `tables` is a JPEG with no image, holding what all chunks share.
    Jpeg {
        tables: Vec<u8>,
        is_ycbcr: bool,
    },
    Deflate,
    /// Within a second compression, or `Plain`.
    Lerc(Box<Codec>),
    Lzma,
    PackBits,
    Zstd,
    WebP,
}

impl Codec {
    pub fn from_tags(tags: &mut Tags) -> Result<Self> {
        Ok(match tags.number(Tag::Compression, 1)? {
            1 => Self::Plain,
            4 => Self::Fax { lowest_bit_first: tags.number(Tag::FillOrder, 1)? == 2 },
            5 => Self::Lzw,
            7 => Self::Jpeg {
                tables: tags.list(Tag::JPEGTables)?.into_iter().map(|byte| byte as u8).collect(),
                is_ycbcr: tags.number(Tag::PhotometricInterpretation, 0)? == 6
                    && tags.number(Tag::PlanarConfiguration, 1)? == 1,
            },
            8 | 32946 => Self::Deflate,
            32773 => Self::PackBits,
            34887 => Self::Lerc(Box::new(match tags.list(LERC_PARAMETERS)?.get(1) {
                Some(1) => Self::Deflate,
                Some(2) => Self::Zstd,
                _ => Self::Plain,
            })),
            34925 => Self::Lzma,
            50000 => Self::Zstd,
            50001 => Self::WebP,
            code => {
                return Err(Error::new(format!(
                    "TIFF compression {code} is not supported; save it with LZW or deflate"
                )));
            }
        })
    }

    pub fn decodes_whole_chunks(&self) -> bool {
        matches!(self, Self::Fax { .. } | Self::Jpeg { .. } | Self::WebP | Self::Lerc(_))
    }

    /// The rows of the chunk that lies at `range` and has `size`.
    pub fn open(&self, source: &Source, range: Range<u64>, size: [u32; 2], samples: &Samples) -> io::Result<Stream> {
        // GDAL leaves out chunks that are blank.
        if range.is_empty() {
            return Ok(Box::new(io::repeat(0)));
        }
        let mut cursor = source.reader().into_inner();
        cursor.seek(SeekFrom::Start(range.start))?;
        let len = range.end - range.start;
        let bytes = BufReader::with_capacity(len.min(1 << 15) as usize, cursor.take(len));
        let stream: Stream = match self {
            Self::Lzma => Box::new(lzma_rust2::XzReader::new_mem_limit(bytes, false, MAX_LZMA_KILOBYTES)),
            Self::Lerc(around) => {
                // A blob is at worst a little larger than the samples of a whole tile, which is seldom very tall.
                let most = 2 * samples.row_bytes(size[0]) as u64 * u64::from(size[1].max(4096)) + 4096;
                let blob = all(around.open(source, range, size, samples)?.take(most))?;
                Box::new(Cursor::new(super::lerc::decode(&blob, size, samples)?))
            }
            Self::Plain => Box::new(bytes),
            Self::Deflate => Box::new(flate2::bufread::ZlibDecoder::new(bytes)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(bytes)?),
            Self::PackBits => Box::new(PackBits { bytes, run: Cursor::default() }),
            Self::Lzw => {
                let configuration = Configuration::with_tiff_size_switch(weezl::BitOrder::Msb, 8);
                Box::new(Lzw { bytes, decoder: configuration.with_yield_on_full_buffer(true).build() })
            }
            Self::Fax { lowest_bit_first } => Box::new(Cursor::new(fax(&all(bytes)?, *lowest_bit_first, size)?)),
            Self::WebP => Box::new(Cursor::new(webp(all(bytes)?, size, samples)?)),
            Self::Jpeg { tables, is_ycbcr } => {
                Box::new(Cursor::new(jpeg(tables, &all(bytes)?, *is_ycbcr, size, samples)?))
            }
        };
        match samples.subsampling {
            [1, 1] => Ok(stream),
            factors => Ok(Box::new(Cursor::new(spread_chroma(stream, size, factors)?))),
        }
    }
}

fn all(mut bytes: impl Read) -> io::Result<Vec<u8>> {
    let mut all = Vec::new();
    bytes.read_to_end(&mut all)?;
    Ok(all)
}

fn check_shape(found: [usize; 3], [width, _]: [u32; 2], samples: &Samples) -> io::Result<()> {
    let fits = found[0] == width as usize && found[0] * found[2] == samples.row_bytes(width);
    if fits && (found[0] * found[1]) as u64 <= MAX_UNSTREAMED_TEXELS {
        Ok(())
    } else {
        Err(io::Error::other("its size is not the one in the directory"))
    }
}

fn jpeg(tables: &[u8], bytes: &[u8], is_ycbcr: bool, size: [u32; 2], samples: &Samples) -> io::Result<Vec<u8>> {
    // The end marker of the tables and the start marker of the chunk go.
    let joined = match (tables, bytes) {
        ([tables @ .., _, _], [_, _, bytes @ ..]) => [tables, bytes].concat(),
        _ => bytes.to_vec(),
    };
    let damaged = |error| io::Error::other(jpeg::describe(&error));
    let mut decoder = jpeg::read_headers(Cursor::new(joined)).map_err(damaged)?;
    // The directory says what the components mean, whatever the stream seems to hold.
    let colorspace = decoder.input_colorspace().filter(|_| !is_ycbcr).unwrap_or(ColorSpace::RGB);
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(colorspace));
    let (width, height) = decoder.dimensions().unwrap_or_default();
    check_shape([width, height, colorspace.num_components()], size, samples)?;
    decoder.decode().map_err(damaged)
}

fn webp(bytes: Vec<u8>, size: [u32; 2], samples: &Samples) -> io::Result<Vec<u8>> {
    let decoder = whole::decoder(Cursor::new(bytes), ImageFormat::WebP).map_err(io::Error::other)?;
    // A tile that happens to be opaque is stored without its alpha.
    let ((width, height), step) = (decoder.dimensions(), samples.row_bytes(1).min(4));
    check_shape([width as usize, height as usize, step], size, samples)?;
    let image = whole::decode(decoder).map_err(io::Error::other)?;
    let texels = image.pixels.chunks_exact(image.channels.count());
    Ok(texels.flat_map(|texel| image.channels.to_rgba(texel).into_iter().take(step)).collect())
}

fn fax(bytes: &[u8], lowest_bit_first: bool, [width, height]: [u32; 2]) -> io::Result<Vec<u8>> {
    let side = |side| u16::try_from(side).map_err(|_| io::Error::other("it is too large for fax coding"));
    let (width, height, mut rows) = (side(width)?, side(height)?, Vec::new());
    let bytes = bytes.iter().map(|&byte| if lowest_bit_first { byte.reverse_bits() } else { byte });
    let decoded = fax::decoder::decode_g4(bytes, width, Some(height), |changes| {
        let start = rows.len();
        rows.resize(start + usize::from(width).div_ceil(8), 0);
        for (x, color) in fax::decoder::pels(changes, width).enumerate() {
            rows[start + x / 8] |= u8::from(color == fax::Color::Black) << (7 - x % 8);
        }
    });
    decoded.map(|()| rows).ok_or_else(|| io::Error::other("its fax coding is invalid"))
}

/// Gives every texel the Cb and Cr that are stored once for each block of luma samples.
fn spread_chroma(mut stream: Stream, size: [u32; 2], [across, down]: [usize; 2]) -> io::Result<Vec<u8>> {
    let ([width, height], unit_len) = (size.map(|side| side as usize), across * down + 2);
    let (mut units, mut texels) = (vec![0; width.div_ceil(across) * unit_len], Vec::new());
    for y in 0..height {
        if y % down == 0 {
            stream.read_exact(&mut units)?;
        }
        for x in 0..width {
            let unit = &units[x / across * unit_len..][..unit_len];
            texels.extend([unit[y % down * across + x % across], unit[unit_len - 2], unit[unit_len - 1]]);
        }
    }
    Ok(texels)
}

struct Lzw<R> {
    bytes: R,
    decoder: weezl::decode::Decoder,
}

impl<R: BufRead> Read for Lzw<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.decoder.decode_bytes(self.bytes.fill_buf()?, out);
            self.bytes.consume(step.consumed_in);
            let is_going = matches!(step.status.map_err(io::Error::other)?, weezl::LzwStatus::Ok);
            if step.consumed_out > 0 || !is_going {
                return Ok(step.consumed_out);
            }
        }
    }
}

struct PackBits<R> {
    bytes: R,
    run: Cursor<Vec<u8>>,
}

impl<R: Read> Read for PackBits<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.run.fill_buf()?.is_empty() {
            let mut byte = [0];
            self.bytes.read_exact(&mut byte)?;
            self.run.set_position(0);
            let (code, run) = (usize::from(byte[0]), self.run.get_mut());
            run.clear();
            if code < 128 {
                run.resize(code + 1, 0);
                self.bytes.read_exact(run)?;
            } else if code > 128 {
                self.bytes.read_exact(&mut byte)?;
                run.resize(257 - code, byte[0]);
            }
        }
        self.run.read(out)
    }
}
