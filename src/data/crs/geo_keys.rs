//! The keys of GeoTIFF (OGC 19-008r4), which LAS files use too.

use super::projection::{Parameters, utm};
use super::{Crs, DEGREE, GRAD, datum, key_of};
use crate::base::{Error, Result};

/// The contents of GeoKeyDirectoryTag, GeoDoubleParamsTag and GeoAsciiParamsTag.
#[derive(Default)]
pub struct GeoKeys {
    pub directory: Vec<u16>,
    pub doubles: Vec<f64>,
    pub text: String,
}

const MODEL_TYPE: u16 = 1024;
const GEOGRAPHIC_SYSTEM: u16 = 2048;
const DATUM: u16 = 2050;
const ANGLE_UNIT: u16 = 2054;
const ELLIPSOID: u16 = 2056;
const SEMI_MAJOR_AXIS: u16 = 2057;
const SEMI_MINOR_AXIS: u16 = 2058;
const INVERSE_FLATTENING: u16 = 2059;
const PRIME_MERIDIAN: u16 = 2061;
const SHIFT_TO_WGS84: u16 = 2062;
const PROJECTED_SYSTEM: u16 = 3072;
const PROJECTION: u16 = 3074;
const METHOD: u16 = 3075;
const LENGTH_UNIT: u16 = 3076;
const LENGTH_UNIT_SIZE: u16 = 3077;
const IN_DOUBLES: u16 = 34736;
const USER_DEFINED: u16 = 32767;

/// The values of the method's key, with the names that WKT has for them.
const METHODS: &[(u16, &str)] = &[
    (1, "Transverse Mercator"),
    (3, "Hotine Oblique Mercator"),
    (7, "Mercator"),
    (8, "Lambert Conformal Conic"),
    (9, "Lambert Conformal Conic"),
    (10, "Lambert Azimuthal Equal Area"),
    (11, "Albers"),
    (12, "Azimuthal Equidistant"),
    (13, "Equidistant Conic"),
    (14, "Stereographic"),
    (15, "Polar Stereographic"),
    (16, "Oblique Stereographic"),
    (17, "Equirectangular"),
    (18, "Cassini"),
    (19, "Gnomonic"),
    (20, "Miller"),
    (21, "Orthographic"),
    (22, "Polyconic"),
    (23, "Robinson"),
    (24, "Sinusoidal"),
    (26, "New Zealand Map Grid"),
    (27, "Transverse Mercator South Oriented"),
    (28, "Cylindrical Equal Area"),
    (9815, "Hotine Oblique Mercator Azimuth Center"),
];

impl GeoKeys {
    /// Each key's number, the tag that holds its value, its count, and its value or offset.
    pub fn entries(&self) -> impl Iterator<Item = &[u16; 4]> {
        self.directory.as_chunks().0.iter().skip(1)
    }

    /// The value of a key that holds a code, unless that is undefined or user-defined.
    pub fn code(&self, key: u16) -> Option<u16> {
        let entry = self.entries().find(|entry| entry[..2] == [key, 0])?;
        Some(entry[3]).filter(|code| (1..USER_DEFINED).contains(code))
    }

    fn numbers(&self, key: u16) -> Option<&[f64]> {
        let &[_, _, count, start] = self.entries().find(|entry| entry[..2] == [key, IN_DOUBLES])?;
        self.doubles.get(start.into()..)?.get(..count.into())
    }

    /// The value of the first of `keys` that is there.
    fn number(&self, keys: &[u16]) -> Option<f64> {
        keys.iter().find_map(|&key| self.numbers(key)?.first().copied())
    }

    /// The system that the keys describe, if they describe one.
    pub fn crs(&self) -> Result<Option<Crs>> {
        let is_geographic = self.code(MODEL_TYPE) == Some(2);
        if let Some(code) = self.code(PROJECTED_SYSTEM).filter(|_| !is_geographic) {
            return Crs::from_epsg(code.into()).and_then(|crs| self.in_stated_unit(crs)).map(Some);
        }
        // What the keys cannot express is kept as WKT in a citation.
        if let Some((_, wkt)) = self.text.split_once("ESRI PE String = ") {
            return Crs::parse(wkt).map(Some);
        }
        let is_projected = !is_geographic && (self.code(METHOD).is_some() || self.code(PROJECTION).is_some());
        if is_projected {
            return self.user_projection().map(Some);
        }
        match self.code(GEOGRAPHIC_SYSTEM) {
            _ if self.code(MODEL_TYPE).is_some() && !is_geographic => Ok(None),
            Some(code) => Crs::from_epsg(code.into()).map(Some),
            None if is_geographic => {
                let unit = if self.code(ANGLE_UNIT) == Some(9105) { GRAD } else { DEGREE };
                Crs::build("longitude and latitude".into(), &format!("+proj=longlat {}", self.earth()), unit).map(Some)
            }
            None => Ok(None),
        }
    }

    fn metres_per_unit(&self) -> Option<f64> {
        match self.code(LENGTH_UNIT) {
            Some(9001) => Some(1.0),
            Some(9002) => Some(0.3048),
            Some(9003) => Some(1200.0 / 3937.0),
            Some(9036) => Some(1000.0),
            _ => self.number(&[LENGTH_UNIT_SIZE]),
        }
    }

    /// A unit that differs from the coded system's own takes its place, as in many lidar files.
    fn in_stated_unit(&self, crs: Crs) -> Result<Crs> {
        match (self.metres_per_unit(), crs.metres_per_unit()) {
            (Some(stated), Some(own)) if (stated / own - 1.0).abs() > 1e-9 => {
                let kept = crs.0.words.iter().filter(|word| !matches!(key_of(word), "units" | "to_meter"));
                let definition = kept.fold(format!("+to_meter={stated}"), |all, word| all + " " + word);
                Crs::build(format!("{crs} in units of {stated:.4} m"), &definition, DEGREE)
            }
            _ => Ok(crs),
        }
    }

    /// The PROJ words for the datum. With no key for it, the ellipsoid is that of WGS 84.
    fn earth(&self) -> String {
        // The code of a datum in the first 1000 is that of its geographic system, plus 2000.
        let of_datum = self.code(DATUM).filter(|code| (6001..7000).contains(code)).map(|code| code - 2000);
        if let Some(coded) = self.code(GEOGRAPHIC_SYSTEM).or(of_datum).and_then(|code| datum::of_code(code.into())) {
            return coded;
        }
        let shape = match (self.number(&[SEMI_MAJOR_AXIS]), self.number(&[SEMI_MINOR_AXIS])) {
            (Some(major), Some(minor)) => format!("+a={major} +b={minor}"),
            (Some(major), None) => datum::of_ellipsoid(major, self.number(&[INVERSE_FLATTENING]).unwrap_or(0.0)),
            // The system 4001 is on the ellipsoid 7001, and so on.
            _ => (self.code(ELLIPSOID).filter(|code| (7001..7060).contains(code)))
                .and_then(|code| datum::of_code(u32::from(code) - 3000))
                .unwrap_or("+ellps=WGS84".into()),
        };
        let meridian = self.number(&[PRIME_MERIDIAN]).filter(|&degrees| degrees != 0.0);
        let meridian = meridian.map(|degrees| format!("+pm={degrees}")).unwrap_or_default();
        format!("{shape} {} {meridian}", datum::shift(self.numbers(SHIFT_TO_WGS84).unwrap_or_default()))
    }

    fn user_projection(&self) -> Result<Crs> {
        let unit = self.metres_per_unit().unwrap_or(1.0);
        let (name, projection) = match (self.code(METHOD), self.code(PROJECTION).map(i32::from)) {
            (Some(code), _) => {
                let method = METHODS.iter().find(|method| method.0 == code);
                let (_, method) = method.ok_or_else(|| format!("GeoTIFF's projection method {code} is not known"))?;
                (method.to_string(), self.parameters(unit).words(method)?)
            }
            (_, Some(code @ 16001..=16060)) => (format!("UTM zone {}N", code - 16000), utm(code - 16000)),
            (_, Some(code @ 16101..=16160)) => (format!("UTM zone {}S", code - 16100), utm(16100 - code)),
            (_, code) => return Err(Error::new(format!("the projection EPSG:{} is not known", code.unwrap_or(0)))),
        };
        Crs::build(name, &format!("{projection} {} +to_meter={unit}", self.earth()), DEGREE)
    }

    /// Writers differ on whether an origin is the natural one, the false one or the centre, so any is taken.
    fn parameters(&self, metres_per_unit: f64) -> Parameters {
        let length = |keys| self.number(keys).map(|length| length * metres_per_unit);
        Parameters {
            latitude: self.number(&[3085, 3081, 3089]),
            longitude: self.number(&[3095, 3084, 3080, 3088]),
            parallels: [self.number(&[3078]), self.number(&[3079])],
            scale: self.number(&[3092, 3093]),
            easting: length(&[3086, 3082, 3090]),
            northing: length(&[3087, 3083, 3091]),
            azimuth: self.number(&[3094]),
            grid_angle: self.number(&[3096]),
        }
    }
}
