//! Lidar clouds in LAS and LAZ, after the ASPRS LAS specification 1.4, revision 15.
//!
//! The `las` crate reads the header and unpacks the records. They are kept as they are, and a field is decoded from
//! them when it is first wanted, since all fields as real numbers would take twice the memory.

mod records;

use std::sync::Arc;

use glam::DVec3;
use las::Header;
use las::point::Format;
use rayon::prelude::*;

use self::records::Records;
use super::builder::ModelBuilder;
use super::points::{NOT_FINITE, is_finite};
use crate::base::{Error, Progress, Result};
use crate::data::{Bounds, Crs, Field, GeoKeys, Location, Mesh, Model, ModelKind, Numbers, Storage, Warning};
use crate::formats::images::georeference::crs_beside;
use crate::formats::results::Scalar;
use crate::formats::{ReadContext, Source};

/// The length of one entry of the Extra Bytes record.
const DESCRIPTOR_BYTES: usize = 192;

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let progress = &context.progress;
    let (header, records) = Records::read(source, progress)?;
    let records = Arc::new(records);
    let scales = header.transforms();
    let [x, y, z] = [("x", 0, scales.x), ("y", 4, scales.y), ("height", 8, scales.z)].map(|(name, at, by)| Attribute {
        scale: by.scale,
        offset: by.offset,
        ..Attribute::new(name, at, Scalar::I32)
    });
    let point = |record: &[u8]| DVec3::new(x.value(record), y.value(record), z.value(record));
    if !records.each().all(|record| is_finite(point(record))) {
        return Err(Error::new(format!("with the header's scales and offsets, {NOT_FINITE}")));
    }
    progress.check()?;
    // The header's bounds are often stale.
    let bounds = records.each().map(|record| Bounds::of([point(record)])).reduce(|| Bounds::EMPTY, Bounds::union);
    let mut builder = ModelBuilder { origin: Mesh::origin_for(bounds), ..ModelBuilder::default() };
    progress.check()?;
    builder.positions = records.each().map(|record| (point(record) - builder.origin).as_vec3()).collect();
    progress.check()?;
    builder.colors = colors(&records, header.point_format());
    builder.fields.push(field(z, &records));
    for attribute in standard_attributes(header.point_format()).into_iter().chain(extra_attributes(&header)) {
        progress.check()?;
        // Writers fill what they did not measure with zeros.
        if attribute.at + attribute.scalar.width() <= records.length
            && records.each().any(|record| attribute.stored(record) != 0.0)
        {
            builder.fields.push(field(attribute, &records));
        }
    }
    if records.withheld > 0 {
        let notice = format!("points left out because the file marks them as withheld: {}", records.withheld);
        builder.warnings.push(Warning::new(notice));
    }
    let crs = crs(&header).transpose().or_else(|| crs_beside(source.path(), context).transpose()).transpose();
    let crs = crs.map_err(|fault| builder.warnings.push(Warning::new(fault.to_string()))).unwrap_or_default();
    Ok(Model { crs, ..builder.finish(ModelKind::Survey, progress)? })
}

/// The system in the file's records: WKT, or else the three tags of GeoTIFF.
fn crs(header: &Header) -> Result<Option<Crs>> {
    let record = |id: u16| {
        let found = header.all_vlrs().find(|record| record.user_id == "LASF_Projection" && record.record_id == id);
        found.map_or(&[][..], |record| &record.data)
    };
    let text = |id| String::from_utf8_lossy(record(id)).into_owned();
    let keys = GeoKeys {
        directory: record(34735).as_chunks().0.iter().copied().map(u16::from_le_bytes).collect(),
        doubles: record(34736).as_chunks().0.iter().copied().map(f64::from_le_bytes).collect(),
        text: text(34737),
    };
    match Some(text(2112)).filter(|wkt| wkt.contains('[')).map(|wkt| Crs::parse(&wkt)) {
        Some(Ok(crs)) => Ok(Some(crs)),
        Some(Err(fault)) => keys.crs().ok().flatten().ok_or(fault).map(Some),
        None => keys.crs(),
    }
}

/// A number within each record.
struct Attribute {
    name: String,
    at: usize,
    scalar: Scalar,
    /// The bits of a byte that it takes.
    mask: u8,
    scale: f64,
    offset: f64,
    no_data: f64,
}

impl Attribute {
    fn new(name: &str, at: usize, scalar: Scalar) -> Self {
        Self { name: name.into(), at, scalar, mask: u8::MAX, scale: 1.0, offset: 0.0, no_data: f64::NAN }
    }

    #[inline]
    fn stored(&self, record: &[u8]) -> f64 {
        let bytes = &record[self.at..];
        macro_rules! number {
            ($type:ty) => {
                <$type>::from_le_bytes(bytes.as_chunks().0[0]) as f64
            };
        }
        match self.scalar {
            Scalar::U8 => ((bytes[0] & self.mask) >> self.mask.trailing_zeros()).into(),
            Scalar::I8 => number!(i8),
            Scalar::U16 => number!(u16),
            Scalar::I16 => number!(i16),
            Scalar::U32 => number!(u32),
            Scalar::I32 => number!(i32),
            Scalar::U64 => number!(u64),
            Scalar::I64 => number!(i64),
            Scalar::F32 => number!(f32),
            Scalar::F64 => f64::from_le_bytes(bytes.as_chunks().0[0]),
        }
    }

    #[inline]
    fn value(&self, record: &[u8]) -> f64 {
        let stored = self.stored(record);
        if stored == self.no_data { f64::NAN } else { stored * self.scale + self.offset }
    }
}

fn field(attribute: Attribute, records: &Arc<Records>) -> Field {
    let (name, records) = (attribute.name.clone(), records.clone());
    let is_unscaled = (attribute.scale, attribute.offset) == (1.0, 0.0);
    let fits_f32 = is_unscaled && (attribute.scalar.width() < 4 || attribute.scalar == Scalar::F32);
    let read = move |_: &Progress| -> Result<Numbers> {
        let values = records.each().map(|record| attribute.value(record));
        Ok(if fits_f32 {
            values.map(|value| value as f32).collect::<Vec<_>>().into()
        } else {
            values.collect::<Vec<_>>().into()
        })
    };
    Field::new(name, Location::Point, 1, Storage::deferred(read))
}

/// Where the time is, which the colour follows. Formats 6 to 10 are the extended ones.
fn time_offset(format: &Format) -> usize {
    if format.is_extended { 22 } else { 20 }
}

fn color_offset(format: &Format) -> usize {
    time_offset(format) + if format.has_gps_time { 8 } else { 0 }
}

/// The names are those of laspy.
fn standard_attributes(format: &Format) -> Vec<Attribute> {
    let bits = |name, at, mask| Attribute { mask, ..Attribute::new(name, at, Scalar::U8) };
    let mut attributes = vec![Attribute::new("intensity", 12, Scalar::U16)];
    attributes.extend(if format.is_extended {
        [
            bits("classification", 16, 0xff),
            bits("return_number", 14, 0x0f),
            bits("number_of_returns", 14, 0xf0),
            Attribute { scale: 0.006, ..Attribute::new("scan_angle", 18, Scalar::I16) },
        ]
    } else {
        [
            bits("classification", 15, 0x1f),
            bits("return_number", 14, 0x07),
            bits("number_of_returns", 14, 0x38),
            Attribute::new("scan_angle", 16, Scalar::I8),
        ]
    });
    attributes.push(bits("user_data", 17, 0xff));
    attributes.push(Attribute::new("point_source_id", time_offset(format) - 2, Scalar::U16));
    attributes.extend(format.has_gps_time.then(|| Attribute::new("gps_time", time_offset(format), Scalar::F64)));
    attributes.extend(format.has_nir.then(|| Attribute::new("nir", color_offset(format) + 6, Scalar::U16)));
    attributes
}

/// What the Extra Bytes record declares at the end of each point's record.
fn extra_attributes(header: &Header) -> Vec<Attribute> {
    use Scalar::{F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    let record = header.all_vlrs().find(|record| record.user_id == "LASF_Spec" && record.record_id == 4);
    let mut at = usize::from(header.point_format().len() - header.point_format().extra_bytes);
    let mut attributes = Vec::new();
    for entry in record.map_or(&[][..], |record| record.data.as_chunks::<DESCRIPTOR_BYTES>().0) {
        let (kind, options) = (usize::from(entry[2]), entry[3]);
        // Type 0 is so many bytes of no stated meaning. Types 11 to 30 are pairs and triples of types 1 to 10.
        let Some(kind) = kind.checked_sub(1) else {
            at += usize::from(options);
            continue;
        };
        let (scalar, count) = ([U8, I8, U16, I16, U32, I32, U64, I64, F32, F64][kind % 10], (kind / 10 + 1).min(3));
        let name = String::from_utf8_lossy(entry[4..36].split(|&byte| byte == 0).next().unwrap_or_default());
        let widest = match scalar {
            U8 | U16 | U32 | U64 => U64,
            I8 | I16 | I32 | I64 => I64,
            F32 | F64 => F64,
        };
        for k in 0..count {
            let option = |bit: u8, start: usize, scalar| {
                (options >> bit & 1 == 1).then(|| Attribute::new("", start + 8 * k, scalar).stored(entry))
            };
            attributes.push(Attribute {
                no_data: option(0, 40, widest).unwrap_or(f64::NAN),
                scale: option(3, 112, F64).unwrap_or(1.0),
                offset: option(4, 136, F64).unwrap_or(0.0),
                ..Attribute::new(&if count == 1 { name.to_string() } else { format!("{name} {k}") }, at, scalar)
            });
            at += scalar.width();
        }
    }
    attributes
}

/// Colours should count to 65535, but many writers store eight bits. All black means that there are none.
fn colors(records: &Records, format: &Format) -> Vec<[u8; 4]> {
    let at = color_offset(format);
    let channels = |record: &[u8]| [0, 1, 2].map(|k| u16::from_le_bytes(record[at..].as_chunks().0[k]));
    let any_over = |least| records.each().any(|record| channels(record).iter().any(|&channel| channel > least));
    if !format.has_color || !any_over(0) {
        return Vec::new();
    }
    // The high byte undoes a scaling by 256, which the specification asks for, and one by 257 alike.
    let shift = if any_over(255) { 8 } else { 0 };
    records
        .each()
        .map(|record| channels(record).map(|channel| (channel >> shift) as u8))
        .map(|[r, g, b]| [r, g, b, 255])
        .collect()
}
