//! JPEG.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use zune_core::colorspace::ColorSpace;
use zune_core::options::DecoderOptions;
use zune_jpeg::errors::DecodeErrors;
use zune_jpeg::{JpegDecoder, ScanlineReadStatus};

use super::raster::read_from_top;
use super::{BandSink, ImageFile, Raster, changed, check_length, check_size, check_unstreamed, truncated};
use crate::base::{Error, Progress, Result};
use crate::data::Channels;
use crate::data::picture::Region;
use crate::formats::{Cursor, Source};

/// Up to this length a file with no end marker is quick to decode, which tells whether any texels are missing.
const SHORT_FILE: u64 = 16 << 20;

struct Jpeg {
    source: Source,
    size: [u32; 2],
    channels: Channels,
}

pub fn open(source: &Source) -> Result<ImageFile> {
    let (mut decoder, jpeg) = start(source)?;
    // Each block of 64 texels takes at least one bit.
    check_length(source, jpeg.size, Region::of_size(jpeg.size).area() / 64 / 8)?;
    let has_end =
        has_end_marker(source, decoder.inner_reader().position().map_err(|error| fault(source, error.into()))?)?;
    if !has_end && source.len() > SHORT_FILE {
        return Err(truncated(source));
    }
    let file = if decoder.buffers_all_coefficients() == Some(true) {
        check_unstreamed(jpeg.size, "a progressive JPEG")?;
        ImageFile::new(jpeg.read_whole(&Progress::default())?)
    } else {
        if !has_end {
            jpeg.for_each_row(&Progress::default(), &mut |_, _| {})?;
        }
        ImageFile::new(jpeg)
    };
    Ok(file.with_exif(decoder.exif().map(Vec::as_slice)))
}

/// Reads the headers leniently, since stray bytes among them are harmless, and leaves the decoder strict about texels.
pub(super) fn read_headers<R: BufRead + Seek>(bytes: R) -> Result<JpegDecoder<R>, DecodeErrors> {
    let options = DecoderOptions::default().set_max_width(usize::MAX).set_max_height(usize::MAX);
    let mut decoder = JpegDecoder::new_with_options(bytes, options.set_strict_mode(false));
    decoder.decode_headers()?;
    decoder.set_options(options.set_strict_mode(true));
    Ok(decoder)
}

fn start(source: &Source) -> Result<(JpegDecoder<Rewinding>, Jpeg)> {
    let mut decoder = read_headers(Rewinding(source.reader())).map_err(|error| fault(source, error))?;
    let (width, height) = decoder.dimensions().unwrap_or_default();
    let (channels, colorspace) = match decoder.input_colorspace() {
        Some(ColorSpace::Luma) => (Channels::Luminance, ColorSpace::Luma),
        _ => (Channels::Rgb, ColorSpace::RGB),
    };
    decoder.set_options(decoder.options().jpeg_set_out_colorspace(colorspace));
    Ok((decoder, Jpeg { source: source.clone(), size: check_size([width as u32, height as u32])?, channels }))
}

/// Whether the end-of-image marker comes after `scan_start`. Phones append videos and more after it.
fn has_end_marker(source: &Source, scan_start: u64) -> Result<bool> {
    const STEP: u64 = 1 << 18;
    let mut end = source.len();
    while end > scan_start + 1 {
        let start = end.saturating_sub(STEP).max(scan_start);
        if memchr::memmem::find(&source.read_range(start, end - start)?, &[0xff, 0xd9]).is_some() {
            return Ok(true);
        }
        end = start + 1;
    }
    Ok(false)
}

fn fault(source: &Source, error: DecodeErrors) -> Error {
    if error.is_recoverable_eof() { truncated(source) } else { Error::new(describe(&error)) }
}

pub(super) fn describe(error: &DecodeErrors) -> String {
    format!("the JPEG cannot be decoded: {}", error.to_string().trim().trim_matches('"'))
}

impl Raster for Jpeg {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn channels(&self) -> Channels {
        self.channels
    }

    fn granule(&self) -> [u32; 2] {
        self.size
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let (mut decoder, now) = start(&self.source)?;
        if (now.size, now.channels) != (self.size, self.channels) {
            return Err(changed());
        }
        let (mut lines, row_bytes) = (decoder.scanline_output(), self.size[0] as usize * self.channels.count());
        read_from_top(self, region, sink, |mut band| {
            while !band.is_empty() {
                match lines.read_scanlines(band, row_bytes).map_err(|error| fault(&self.source, error))? {
                    ScanlineReadStatus::RowsProcessed { rows: rows @ 1.. } => band = &mut band[rows * row_bytes..],
                    _ => return Err(truncated(&self.source)),
                }
            }
            Ok(())
        })
    }
}

/// Keeps its buffer over short seeks. The decoder steps back at every 0xff byte, and a `BufReader` would refill.
struct Rewinding(BufReader<Cursor>);

impl Read for Rewinding {
    #[inline]
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl BufRead for Rewinding {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.0.fill_buf()
    }

    #[inline]
    fn consume(&mut self, amount: usize) {
        self.0.consume(amount);
    }
}

impl Seek for Rewinding {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let SeekFrom::Current(step) = to else { return self.0.seek(to) };
        self.0.seek_relative(step)?;
        self.0.stream_position()
    }
}
