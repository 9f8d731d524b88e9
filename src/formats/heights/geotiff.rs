//! Heights in a TIFF, placed by GeoTIFF's tags and masked by GDAL's.

use glam::{DAffine2, DVec2};
use rayon::prelude::*;
use tiff::decoder::{ChunkType, Decoder, DecodingResult, Limits};
use tiff::tags::Tag;
use tiff::{ColorType, TiffError, TiffResult};

use super::grid::{Grid, NO_DATA_MAGNITUDE, check_size, degrees_warning};
use crate::base::{Error, Progress, Result};
use crate::data::{Model, Numbers};
use crate::formats::{Cursor, ReadContext, Source};

type Tiff = Decoder<std::io::BufReader<Cursor>>;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// GTModelTypeGeoKey, and its value for longitude and latitude.
const GEOGRAPHIC_MODEL: (u16, u16) = (1024, 2);
/// GTRasterTypeGeoKey, and its value when raster coordinates count from a pixel's centre and not its corner.
const PIXEL_IS_POINT: (u16, u16) = (1025, 2);

/// Whether a file is a TIFF of heights, and not a picture: one channel that is float, signed or georeferenced.
pub fn is_height_tiff(source: &Source) -> bool {
    open(source).and_then(|mut tiff| holds_heights(&mut tiff)).unwrap_or(false)
}

fn open(source: &Source) -> TiffResult<Tiff> {
    Decoder::new(source.reader())
}

fn holds_heights(tiff: &mut Tiff) -> TiffResult<bool> {
    let is_signed_or_float = matches!(tiff.find_tag_unsigned::<u16>(Tag::SampleFormat)?, Some(2 | 3));
    let placing = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag];
    let is_placed = placing.into_iter().any(|tag| tiff.image_ifd().find_entry(tag).is_some());
    Ok(matches!(tiff.colortype()?, ColorType::Gray(8 | 16 | 32 | 64)) && (is_signed_or_float || is_placed))
}

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let in_header = |error: TiffError| Error::new(format!("the TIFF's header cannot be read: {error}"));
    let mut tiff = open(source).map_err(in_header)?;
    if !holds_heights(&mut tiff).map_err(in_header)? {
        return Err(Error::new("it is a picture; heights have one channel that is float, signed or georeferenced"));
    }
    let (columns, rows) = tiff.dimensions().map_err(in_header)?;
    check_size(columns as usize, rows as usize)?;
    let keys = tiff.find_tag_unsigned_vec::<u16>(Tag::GeoKeyDirectoryTag).map_err(in_header)?.unwrap_or_default();
    let has_key = |(key, value)| keys.chunks_exact(4).skip(1).any(|entry| entry == [key, 0, 1, value]);
    let to_center = DAffine2::from_translation(DVec2::splat(if has_key(PIXEL_IS_POINT) { 0.0 } else { 0.5 }));
    let map_from_grid = map_from_raster(&mut tiff, rows).map_err(in_header)? * to_center;

    let samples = Samples::of(&mut tiff, source).map_err(in_header)?;
    let heights: Numbers = if samples.fit_f32 {
        samples.read(|height| height as f32, &context.progress)?.into()
    } else {
        samples.read(|height| height, &context.progress)?.into()
    };
    let mut grid = Grid::raster(columns as usize, heights, map_from_grid);
    grid.warnings.extend(has_key(GEOGRAPHIC_MODEL).then(degrees_warning));
    grid.into_model(&context.progress)
}

/// Without tags, a pixel is one unit and the first row is north.
fn map_from_raster(tiff: &mut Tiff, rows: u32) -> TiffResult<DAffine2> {
    let mut numbers = |tag| tiff.find_tag(tag)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec());
    if let [xx, xy, _, x, yx, yy, _, y, ..] = numbers(Tag::ModelTransformationTag)?[..] {
        return Ok(DAffine2::from_cols_array(&[xx, yx, xy, yy, x, y]));
    }
    let ties = numbers(Tag::ModelTiepointTag)?;
    let ties: Vec<_> = ties.chunks_exact(6).map(|tie| (DVec2::from_slice(tie), DVec2::from_slice(&tie[3..]))).collect();
    let scale = match numbers(Tag::ModelPixelScaleTag)?[..] {
        [x, y, ..] => DVec2::new(x, -y),
        _ if ties.len() >= 3 => return Ok(fit(&ties)),
        _ => DVec2::new(1.0, -1.0),
    };
    let (raster, map) = ties.first().copied().unwrap_or((DVec2::Y * f64::from(rows), DVec2::ZERO));
    Ok(DAffine2::from_scale_angle_translation(scale, 0.0, map - raster * scale))
}

/// The least-squares map from each tie point's raster position to its map position.
fn fit(ties: &[(DVec2, DVec2)]) -> DAffine2 {
    let mean = |side: fn(&(DVec2, DVec2)) -> DVec2| ties.iter().map(side).sum::<DVec2>() / ties.len() as f64;
    let (raster, map) = (mean(|tie| tie.0), mean(|tie| tie.1));
    let outer = |a: DVec2, b: DVec2| glam::DMat2::from_cols(a * b.x, a * b.y);
    let cross: glam::DMat2 = ties.iter().map(|tie| outer(tie.1 - map, tie.0 - raster)).sum();
    let spread: glam::DMat2 = ties.iter().map(|tie| outer(tie.0 - raster, tie.0 - raster)).sum();
    let linear = cross * spread.inverse();
    DAffine2::from_mat2_translation(linear, map - linear * raster)
}

/// Where the samples are stored, and what they mean.
struct Samples<'a> {
    source: &'a Source,
    size: (u32, u32),
    chunk_size: (u32, u32),
    /// The offset and length of each strip or tile.
    chunks: Vec<(u64, u64)>,
    no_data: f64,
    scale: f64,
    offset: f64,
    fit_f32: bool,
}

impl<'a> Samples<'a> {
    fn of(tiff: &mut Tiff, source: &'a Source) -> TiffResult<Self> {
        let mut text = |tag| tiff.find_tag(tag)?.map_or(Ok(String::new()), |value| value.into_string());
        let (no_data, metadata) = (text(Tag::GdalNodata)?.trim().parse().unwrap_or(f64::NAN), text(GDAL_METADATA)?);
        // GDAL writes <Item name="SCALE" sample="0" role="scale">0.1</Item>.
        let item = |role| metadata.split_once(role)?.1.split(['>', '<']).nth(1)?.trim().parse::<f64>().ok();
        let (scale, offset) = (item("role=\"scale\"").unwrap_or(1.0), item("role=\"offset\"").unwrap_or(0.0));
        let (offsets, lengths) = match tiff.get_chunk_type() {
            ChunkType::Strip => (Tag::StripOffsets, Tag::StripByteCounts),
            ChunkType::Tile => (Tag::TileOffsets, Tag::TileByteCounts),
        };
        let chunks = tiff.get_tag_u64_vec(offsets)?.into_iter().zip(tiff.get_tag_u64_vec(lengths)?).collect();
        let is_float = tiff.find_tag_unsigned::<u16>(Tag::SampleFormat)? == Some(3);
        let fit_f32 = tiff.colortype()?.bit_depth() <= if is_float { 32 } else { 16 } && (scale, offset) == (1.0, 0.0);
        let (size, chunk_size) = (tiff.dimensions()?, tiff.chunk_dimensions());
        Ok(Self { source, size, chunk_size, chunks, no_data, scale, offset, fit_f32 })
    }

    fn read<T: bytemuck::Pod + Send>(&self, narrow: impl Fn(f64) -> T + Sync, progress: &Progress) -> Result<Vec<T>> {
        let (columns, rows) = (self.size.0 as usize, self.size.1 as usize);
        let (width, height) =
            ((self.chunk_size.0 as usize).clamp(1, columns), (self.chunk_size.1 as usize).clamp(1, rows));
        let across = columns.div_ceil(width);
        if self.chunks.len() < across * rows.div_ceil(height) {
            return Err(Error::new("it has fewer strips or tiles than its size needs"));
        }
        if self.chunks.iter().any(|&(offset, length)| offset.saturating_add(length) > self.source.len()) {
            return Err(Error::at_byte(self.source.len(), "the file ends early"));
        }
        // The library's default refuses a large grid that is stored as one strip.
        let mut limits = Limits::default();
        limits.decoding_buffer_size = limits.decoding_buffer_size.max(columns * rows * 8);
        limits.intermediate_buffer_size = usize::try_from(self.source.len()).unwrap_or(usize::MAX);
        let decoder = || open(self.source).map(|tiff| tiff.with_limits(limits.clone())).map_err(Error::new);
        let mut heights = vec![T::zeroed(); columns * rows];
        let bands = heights.par_chunks_mut(columns * height).enumerate().with_min_len(rows / height / 16);
        bands.try_for_each_init(decoder, |tiff, (band, heights)| {
            let tiff = tiff.as_mut().map_err(|fault| fault.clone())?;
            for index in band * across..(band + 1) * across {
                progress.report(progress.fraction() + 0.6 / self.chunks.len() as f32)?;
                let (left, (offset, length)) = (index % across * width, self.chunks[index]);
                let span = left..columns.min(left + width);
                let targets = heights.chunks_mut(columns).flat_map(|row| &mut row[span.clone()]);
                // GDAL leaves out tiles that hold no data.
                if length == 0 {
                    targets.for_each(|target| *target = narrow(f64::NAN));
                    continue;
                }
                let chunk = tiff.read_chunk(index as u32).map_err(|error| Error::at_byte(offset, error))?;
                targets.zip(widened(&chunk)).for_each(|(target, sample)| *target = narrow(self.height(sample)));
            }
            Ok::<_, Error>(())
        })?;
        Ok(heights)
    }

    fn height(&self, sample: f64) -> f64 {
        // The tag is text, which for f32 samples may match only once it is rounded as they were.
        let is_no_data = sample == self.no_data || sample == f64::from(self.no_data as f32);
        if is_no_data || sample.abs() >= NO_DATA_MAGNITUDE { f64::NAN } else { sample * self.scale + self.offset }
    }
}

fn widened(chunk: &DecodingResult) -> Box<dyn Iterator<Item = f64> + '_> {
    fn exactly<T: Copy + Into<f64>>(samples: &[T]) -> Box<dyn Iterator<Item = f64> + '_> {
        Box::new(samples.iter().map(|&sample| sample.into()))
    }
    match chunk {
        DecodingResult::U8(samples) => exactly(samples),
        DecodingResult::U16(samples) => exactly(samples),
        DecodingResult::U32(samples) => exactly(samples),
        DecodingResult::I8(samples) => exactly(samples),
        DecodingResult::I16(samples) => exactly(samples),
        DecodingResult::I32(samples) => exactly(samples),
        DecodingResult::F16(samples) => exactly(samples),
        DecodingResult::F32(samples) => exactly(samples),
        DecodingResult::F64(samples) => exactly(samples),
        DecodingResult::U64(samples) => Box::new(samples.iter().map(|&sample| sample as f64)),
        DecodingResult::I64(samples) => Box::new(samples.iter().map(|&sample| sample as f64)),
    }
}
