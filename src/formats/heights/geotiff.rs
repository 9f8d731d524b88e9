//! Heights in a TIFF, placed by GeoTIFF's tags or a world file, and masked and scaled as GDAL does it.

use glam::{DAffine2, DVec2};
use rayon::prelude::*;
use tiff::decoder::Decoder;
use tiff::tags::Tag;
use tiff::{TiffError, TiffResult};

use super::grid::{Footprint, Grid, NO_DATA_MAGNITUDE};
use super::voids::mask_voids;
use crate::base::{Error, Progress, Result};
use crate::data::{Numbers, Warning};
use crate::formats::images::georeference::Georeference;
use crate::formats::images::{Bands, world_file};
use crate::formats::{Cursor, ReadContext, Source};

type Tiff = Decoder<std::io::BufReader<Cursor>>;

const GDAL_METADATA: Tag = Tag::Unknown(42112);
/// The keys of a vertical coordinate system: its code, citation, datum and units.
const VERTICAL_KEYS: std::ops::RangeInclusive<u16> = 4096..=4099;
/// Each band takes as much memory as the heights do.
const MAX_BANDS: usize = 16;

/// Whether a file is a TIFF of heights, and not a picture: grey, and float, signed or georeferenced.
pub fn is_height_tiff(source: &Source) -> bool {
    Decoder::new(source.reader()).and_then(|mut tiff| holds_heights(&mut tiff, source)).unwrap_or(false)
}

fn holds_heights(tiff: &mut Tiff, source: &Source) -> TiffResult<bool> {
    let mut first = |tag| {
        Ok::<_, TiffError>(
            tiff.find_tag_unsigned_vec::<u16>(tag)?.and_then(|values| values.first().copied()).unwrap_or(1),
        )
    };
    let (is_grey, bits, count) =
        (first(Tag::PhotometricInterpretation)? <= 1, first(Tag::BitsPerSample)?, first(Tag::SamplesPerPixel)?);
    let is_signed_or_float = matches!(first(Tag::SampleFormat)?, 2 | 3);
    // Bytes with alpha or a world file are a scanned map, and several unsigned bands are a satellite's picture.
    let mut is_placed = || match (bits, count) {
        (8, 1) => has_placing_tags(tiff),
        (16.., 1 | 2) => has_placing_tags(tiff) || world_file::find(source.path()).is_some(),
        _ => false,
    };
    Ok(is_grey && (is_signed_or_float || is_placed()))
}

fn has_placing_tags(tiff: &mut Tiff) -> bool {
    let placing = [Tag::ModelPixelScaleTag, Tag::ModelTiepointTag, Tag::ModelTransformationTag];
    placing.into_iter().any(|tag| tiff.image_ifd().find_entry(tag).is_some())
}

fn in_header(error: TiffError) -> Error {
    Error::new(format!("the TIFF's header cannot be read: {error}"))
}

/// Without a georeference, a pixel is one unit and the first row is north.
pub fn footprint(source: &Source, context: &ReadContext) -> Result<Footprint> {
    let mut tiff = Decoder::new(source.reader()).map_err(in_header)?;
    if !holds_heights(&mut tiff, source).map_err(in_header)? {
        return Err(Error::new("it is a picture; heights are grey, and float, signed or georeferenced"));
    }
    let (columns, rows) = tiff.dimensions().map_err(in_header)?;
    let Georeference { map_from_raster, crs } = Georeference::read(source, context)?;
    let unplaced = DAffine2::from_scale_angle_translation(DVec2::new(1.0, -1.0), 0.0, DVec2::Y * f64::from(rows));
    let map_from_grid = map_from_raster.unwrap_or(unplaced) * DAffine2::from_translation(DVec2::splat(0.5));
    Footprint::new([columns as usize, rows as usize], map_from_grid, crs)
}

pub fn read(source: &Source, context: &ReadContext) -> Result<Grid> {
    let mut footprint = footprint(source, context)?;
    let tags = Decoder::new(source.reader()).and_then(|mut tiff| GeoTags::read(&mut tiff)).map_err(in_header)?;
    let (bands, progress) = (Bands::open(source)?, &context.progress);
    if bands.size().map(|side| side as usize) != footprint.size {
        return Err(Error::new("the TIFF's header gives two sizes"));
    }
    let heights = read_band(&bands, 0, &tags, &mut footprint.warnings, progress)?;
    let mut grid = Grid::raster(footprint, heights);
    for band in (1..bands.count().min(MAX_BANDS)).filter(|&band| Some(band) != bands.alpha) {
        let is_free = |name: &&str| !["", "height"].contains(name) && !grid.bands.iter().any(|(used, _)| used == name);
        let name =
            tags.item(band, "description").filter(is_free).map_or_else(|| format!("band {}", band + 1), Into::into);
        grid.bands.push((name, read_band(&bands, band, &tags, &mut Vec::new(), progress)?));
    }
    if bands.count() > MAX_BANDS {
        grid.warnings.push(Warning::new(format!("only the first {MAX_BANDS} of {} bands were read", bands.count())));
    }
    Ok(grid)
}

/// The first band of any TIFF, top row first, with NaN where there is no data.
pub fn read_values(source: &Source, context: &ReadContext) -> Result<Numbers> {
    let tags = Decoder::new(source.reader()).and_then(|mut tiff| GeoTags::read(&mut tiff)).map_err(in_header)?;
    let bands = Bands::open(source)?;
    super::grid::check_size(bands.size()[0] as usize, bands.size()[1] as usize)?;
    read_band(&bands, 0, &tags, &mut Vec::new(), &context.progress)
}

/// A band's values, with NaN where there is no data.
fn read_band(
    bands: &Bands,
    band: usize,
    tags: &GeoTags,
    warnings: &mut Vec<Warning>,
    progress: &Progress,
) -> Result<Numbers> {
    let (scale, offset) = tags.scale_and_offset(band);
    let is_scaled = (scale, offset) != (1.0, 0.0);
    if bands.fit_f32() && !is_scaled {
        return Ok(read_samples(bands, band, tags.no_data, |sample| sample as f32, warnings, progress)?.into());
    }
    let mut values = read_samples(bands, band, tags.no_data, |sample| sample, warnings, progress)?;
    if is_scaled {
        values.par_iter_mut().for_each(|value| *value = *value * scale + offset);
    }
    Ok(values.into())
}

fn read_samples<T: bytemuck::Pod + Into<f64> + From<f32> + Send + Sync>(
    bands: &Bands,
    band: usize,
    no_data: f64,
    narrow: impl Fn(f64) -> T + Sync,
    warnings: &mut Vec<Warning>,
    progress: &Progress,
) -> Result<Vec<T>> {
    // The tag is text, which for f32 samples may match only once it is rounded as they were.
    let rounded = f64::from(no_data as f32);
    let is_no_data = |sample: f64| sample == no_data || sample == rounded || sample.abs() >= NO_DATA_MAGNITUDE;
    let mut samples = vec![T::zeroed(); bands.size().iter().map(|&side| side as usize).product()];
    let store = |target: &mut T, sample: f64| *target = narrow(if is_no_data(sample) { f64::NAN } else { sample });
    bands.read(band, &mut samples, store, progress)?;
    bands.mask(&mut samples, |target| *target = narrow(f64::NAN), progress)?;
    warnings.extend(mask_voids(&mut samples));
    Ok(samples)
}

/// The tags of GeoTIFF and of GDAL. One that is absent is empty.
struct GeoTags {
    keys: Vec<u16>,
    pixel_scale: Vec<f64>,
    ties: Vec<f64>,
    no_data: f64,
    metadata: String,
}

impl GeoTags {
    fn read(tiff: &mut Tiff) -> TiffResult<Self> {
        let keys = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
        let mut text = |tag| tiff.find_tag(tag)?.map_or(Ok(String::new()), |value| value.into_string());
        let (no_data, metadata) = (text(Tag::GdalNodata)?.trim().parse().unwrap_or(f64::NAN), text(GDAL_METADATA)?);
        let mut numbers = |tag| tiff.find_tag(tag)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec());
        Ok(Self {
            keys,
            pixel_scale: numbers(Tag::ModelPixelScaleTag)?,
            ties: numbers(Tag::ModelTiepointTag)?,
            no_data,
            metadata,
        })
    }

    fn key_entries(&self) -> impl Iterator<Item = &[u16; 4]> {
        self.keys.as_chunks().0.iter().skip(1)
    }

    /// GDAL writes `<Item name="SCALE" sample="0" role="scale">0.1</Item>`.
    fn item(&self, band: usize, role: &str) -> Option<&str> {
        let wanted = [format!("sample=\"{band}\""), format!("role=\"{role}\"")];
        let mut items = self.metadata.split('<').filter_map(|element| element.split_once('>'));
        items.find(|(attributes, _)| wanted.iter().all(|word| attributes.contains(word))).map(|(_, text)| text.trim())
    }

    /// With a vertical coordinate system, GDAL keeps these in the z of the pixel scale and of the tie point.
    fn scale_and_offset(&self, band: usize) -> (f64, f64) {
        let [scale, offset] = ["scale", "offset"].map(|role| self.item(band, role)?.parse().ok());
        let is_vertical = band == 0 && self.key_entries().any(|entry| VERTICAL_KEYS.contains(&entry[0]));
        match (&self.pixel_scale[..], &self.ties[..]) {
            (&[_, _, z_scale, ..], &[_, _, raster, _, _, map, ..])
                if is_vertical && z_scale != 0.0 && scale.or(offset).is_none() =>
            {
                (z_scale, map - raster * z_scale)
            }
            _ => (scale.unwrap_or(1.0), offset.unwrap_or(0.0)),
        }
    }
}
