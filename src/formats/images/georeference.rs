//! Where a raster lies on the earth, from GeoTIFF's tags, a world file, a `.prj` file or GDAL's `.aux.xml`.

use std::io::BufReader;
use std::path::{Path, PathBuf};

use glam::{DAffine2, DMat2, DVec2};
use tiff::TiffResult;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::world_file;
use crate::base::{Error, Result};
use crate::data::{Crs, GeoKeys};
use crate::formats::side_files::SideFiles;
use crate::formats::{Cursor, ReadContext, Source};

/// GTRasterTypeGeoKey, and its value when raster coordinates count from a pixel's centre and not its corner.
const RASTER_TYPE: u16 = 1025;
const PIXEL_IS_POINT: u16 = 2;
/// An `.aux.xml` file has the system first, and may go on with long histograms.
const MAX_TEXT_BYTES: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Georeference {
    /// Takes a column and row, counted from the outer corner of the first pixel, to map coordinates.
    pub map_from_raster: Option<DAffine2>,
    /// A system that is stated but cannot be used is an error here, since the raster can still be shown.
    pub crs: Result<Option<Crs>>,
}

impl Georeference {
    /// What the file itself says comes first, and side files fill in the rest.
    pub fn read(source: &Source, context: &ReadContext) -> Result<Self> {
        let own = match Decoder::new(source.reader()) {
            Ok(mut tiff) => from_tags(&mut tiff).map_err(|error| {
                Error::new(format!("the GeoTIFF tags cannot be read: {error}")).in_file(source.path())
            })?,
            Err(_) => Self { map_from_raster: None, crs: Ok(None) },
        };
        let map_from_raster = match (own.map_from_raster, world_file::find(source.path())) {
            (Some(own), _) => Some(own),
            (None, Some(path)) => {
                Some(world_file::read(&path, context)? * DAffine2::from_translation(DVec2::splat(-0.5)))
            }
            (None, None) => auxiliary_transform(source.path(), context),
        };
        let crs = match (own.crs, crs_beside(source.path(), context)) {
            (Ok(None), beside) | (Err(_), beside @ Ok(Some(_))) => beside,
            (own, _) => own,
        };
        Ok(Self { map_from_raster, crs })
    }
}

/// Whether `source` is a TIFF whose samples are unsigned bytes.
pub fn has_byte_samples(source: &Source) -> bool {
    Decoder::new(source.reader()).is_ok_and(|mut tiff| {
        let mut first =
            |tag| tiff.find_tag_unsigned_vec::<u16>(tag).ok().flatten().and_then(|all| all.first().copied());
        first(Tag::BitsPerSample) == Some(8) && first(Tag::SampleFormat).is_none_or(|format| format == 1)
    })
}

/// The system in the `.prj` or `.aux.xml` file beside any file.
pub fn crs_beside(path: &Path, context: &ReadContext) -> Result<Option<Crs>> {
    let parse = |text: &str, file: &Path| Crs::parse(text).map(Some).map_err(|fault| fault.in_file(file));
    let prj = [path.with_extension("prj"), path.with_added_extension("prj")];
    if let Some((file, text)) = prj.iter().find_map(|name| text_beside(name, context)) {
        return parse(&text, &file);
    }
    auxiliary_element(path, "SRS", context).map_or(Ok(None), |(file, text)| parse(&text, &file))
}

/// The file that has the name of `path` in any letter case, and its text unless it is blank.
fn text_beside(path: &Path, context: &ReadContext) -> Option<(PathBuf, String)> {
    let file = SideFiles::new(path, context).beside(path.file_name()?)?;
    let source = context.open(&file).ok()?;
    let bytes = source.read_range(0, source.len().min(MAX_TEXT_BYTES)).ok()?;
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    (!text.trim().is_empty()).then_some((file, text))
}

fn auxiliary_element(path: &Path, name: &str, context: &ReadContext) -> Option<(PathBuf, String)> {
    let (file, xml) = text_beside(&path.with_added_extension("aux.xml"), context)?;
    let inside = xml.split_once(&format!("<{name}"))?.1.split_once('>')?.1.split_once('<')?.0;
    let text = quick_xml::escape::unescape(inside.trim()).ok().filter(|text| !text.is_empty())?;
    Some((file, text.into_owned()))
}

fn auxiliary_transform(path: &Path, context: &ReadContext) -> Option<DAffine2> {
    let (_, text) = auxiliary_element(path, "GeoTransform", context)?;
    let numbers: Vec<f64> = text.split(',').map(|number| number.trim().parse().ok()).collect::<Option<_>>()?;
    let [x, xx, xy, y, yx, yy] = numbers.try_into().ok()?;
    Some(DAffine2::from_cols_array(&[xx, yx, xy, yy, x, y]))
}

fn from_tags(tiff: &mut Decoder<BufReader<Cursor>>) -> TiffResult<Georeference> {
    let directory = tiff.find_tag_unsigned_vec(Tag::GeoKeyDirectoryTag)?.unwrap_or_default();
    // The text holds only names and citations, which are often in no valid encoding.
    let text = tiff.get_tag_ascii_string(Tag::GeoAsciiParamsTag).unwrap_or_default();
    let mut numbers = |tag| tiff.find_tag(tag)?.map_or(Ok(Vec::new()), |value| value.into_f64_vec());
    let keys = GeoKeys { directory, doubles: numbers(Tag::GeoDoubleParamsTag)?, text };
    let ties = numbers(Tag::ModelTiepointTag)?;
    let ties: Vec<_> =
        ties.as_chunks::<6>().0.iter().map(|tie| (DVec2::from_slice(tie), DVec2::from_slice(&tie[3..]))).collect();
    let scaled = |scale: DVec2| {
        let (raster, map) = ties.first().copied().unwrap_or_default();
        DAffine2::from_scale_angle_translation(scale, 0.0, map - raster * scale)
    };
    let stated = match (&numbers(Tag::ModelTransformationTag)?[..], &numbers(Tag::ModelPixelScaleTag)?[..]) {
        (&[xx, xy, _, x, yx, yy, _, y, ..], _) => Some(DAffine2::from_cols_array(&[xx, yx, xy, yy, x, y])),
        (_, &[x, y, ..]) => Some(scaled(DVec2::new(x, -y))),
        _ if ties.len() >= 3 => Some(fit(&ties)),
        _ => (!ties.is_empty()).then(|| scaled(DVec2::new(1.0, -1.0))),
    };
    let to_corner = DVec2::splat(if keys.code(RASTER_TYPE) == Some(PIXEL_IS_POINT) { -0.5 } else { 0.0 });
    let map_from_raster = stated.map(|stated| stated * DAffine2::from_translation(to_corner));
    Ok(Georeference { map_from_raster, crs: keys.crs() })
}

/// The least-squares map from each tie point's raster position to its map position.
fn fit(ties: &[(DVec2, DVec2)]) -> DAffine2 {
    let mean = |side: fn(&(DVec2, DVec2)) -> DVec2| ties.iter().map(side).sum::<DVec2>() / ties.len() as f64;
    let (raster, map) = (mean(|tie| tie.0), mean(|tie| tie.1));
    let outer = |a: DVec2, b: DVec2| DMat2::from_cols(a * b.x, a * b.y);
    let cross: DMat2 = ties.iter().map(|tie| outer(tie.1 - map, tie.0 - raster)).sum();
    let spread: DMat2 = ties.iter().map(|tie| outer(tie.0 - raster, tie.0 - raster)).sum();
    let linear = cross * spread.inverse();
    DAffine2::from_mat2_translation(linear, map - linear * raster)
}
