//! PNG.

use std::io::{BufReader, Read};

use png::{BitDepth, ColorType, Decoder, DecodingError, Reader, Transformations};

use super::raster::read_from_top;
use super::{BandSink, ImageFile, Raster, check_length, check_size, narrow, truncated, whole};
use crate::base::{Error, Result};
use crate::data::Channels;
use crate::data::picture::Region;
use crate::formats::{Cursor, Source};

/// Deflate cannot shrink anything further than this (zlib's technical notes).
const BEST_RATIO: u64 = 1032;

struct Png {
    source: Source,
    size: [u32; 2],
    channels: Channels,
    depth: BitDepth,
}

pub fn open(source: &Source) -> Result<ImageFile> {
    let reader = start(source)?;
    let (info, (color, depth)) = (reader.info(), reader.output_color_type());
    let size = info.size().into();
    check_length(source, size, Region::of_size(size).area() * info.bits_per_pixel() as u64 / 8 / BEST_RATIO)?;
    check_chunks(source)?;
    if info.interlaced {
        return whole::open(source, image::ImageFormat::Png);
    }
    let channels = match color {
        ColorType::Grayscale => Channels::Luminance,
        ColorType::GrayscaleAlpha => Channels::LuminanceAlpha,
        ColorType::Rgb | ColorType::Indexed => Channels::Rgb,
        ColorType::Rgba => Channels::Rgba,
    };
    Ok(ImageFile::new(Png { source: source.clone(), size, channels, depth }).with_exif(info.exif_metadata.as_deref()))
}

fn start(source: &Source) -> Result<Reader<BufReader<Cursor>>> {
    let mut decoder = Decoder::new(source.reader());
    decoder.set_transformations(Transformations::EXPAND);
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    check_size(decoder.read_header_info().map_err(|error| fault(source, error))?.size().into())?;
    decoder.read_info().map_err(|error| fault(source, error))
}

/// Finds a cut in the texels without decoding them.
fn check_chunks(source: &Source) -> Result<()> {
    if source.read_range(source.len() - 8, 4)? == b"IEND" {
        return Ok(());
    }
    let (mut reader, mut offset, mut header) = (source.reader(), 8, [0; 8]);
    reader.seek_relative(8)?;
    while reader.read_exact(&mut header).is_ok() && &header[4..] != b"IEND" {
        let rest = u64::from(u32::from_be_bytes([header[0], header[1], header[2], header[3]])) + 4;
        offset += 8 + rest;
        if offset > source.len() {
            return Err(truncated(source));
        }
        reader.seek_relative(rest as i64)?;
    }
    // A file that stops between two chunks of texels is cut as well.
    if &header[4..] == b"IEND" { Ok(()) } else { Err(truncated(source)) }
}

fn fault(source: &Source, error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => truncated(source),
        error => Error::new(format!("the PNG is damaged: {error}")),
    }
}

impl Raster for Png {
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
        let mut reader = start(&self.source)?;
        if reader.info().size() != self.size.into() || reader.info().interlaced {
            return Err(super::changed());
        }
        let row_bytes = self.size[0] as usize * self.channels.count();
        if reader.output_line_size(self.size[0]) != Some(row_bytes * (self.depth as usize / 8)) {
            return Err(super::changed());
        }
        let mut wide_row = vec![[0; 2]; if self.depth == BitDepth::Sixteen { row_bytes } else { 0 }];
        read_from_top(self, region, sink, |band| {
            for row in band.chunks_exact_mut(row_bytes) {
                let target = if wide_row.is_empty() { &mut *row } else { wide_row.as_flattened_mut() };
                let found = reader.read_row(target).map_err(|error| fault(&self.source, error))?;
                found.ok_or_else(|| truncated(&self.source))?;
                row.iter_mut().zip(&wide_row).for_each(|(to, &from)| *to = narrow(u16::from_be_bytes(from)));
            }
            Ok(())
        })?;
        // The last checksum is read only on going past the last row.
        if region.rows().end == self.size[1] {
            reader.read_row(&mut []).map_err(|error| fault(&self.source, error))?;
        }
        Ok(())
    }
}
