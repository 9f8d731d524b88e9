//! A map projection as WKT and GeoTIFF describe it, by a method's name and its parameters, turned into PROJ words.

use super::{Crs, DEGREE, datum, simplified};
use crate::base::{Error, Result};

/// Angles are in degrees, and lengths in metres.
#[derive(Default)]
pub struct Parameters {
    pub latitude: Option<f64>,
    pub longitude: Option<f64>,
    pub parallels: [Option<f64>; 2],
    pub scale: Option<f64>,
    pub easting: Option<f64>,
    pub northing: Option<f64>,
    pub azimuth: Option<f64>,
    pub grid_angle: Option<f64>,
}

/// Methods that need only an origin, a scale and perhaps two parallels, by how their simplified names begin.
const PLAIN_METHODS: &[(&str, &[&str])] = &[
    ("tmerc +axis=wsu", &["transversemercatorsouth"]),
    ("tmerc", &["transversemercator", "gausskruger"]),
    ("aea", &["albers"]),
    ("eqdc", &["equidistantconic"]),
    ("laea", &["lambertazimuthal"]),
    ("aeqd", &["azimuthalequidistant", "modifiedazimuthalequidistant"]),
    ("sterea", &["obliquestereographic", "doublestereographic"]),
    ("stere", &["stereographic"]),
    ("cass", &["cassini"]),
    ("poly", &["polyconic", "americanpolyconic"]),
    ("somerc", &["swissoblique"]),
    ("krovak", &["krovak"]),
    ("nzmg", &["newzealandmapgrid"]),
    ("sinu", &["sinusoidal"]),
    ("moll", &["mollweide"]),
    ("robin", &["robinson"]),
    ("eqearth", &["equalearth"]),
    ("mill +R_A", &["miller"]),
    ("ortho", &["orthographic"]),
    ("gnom", &["gnomonic"]),
];

impl Parameters {
    /// The PROJ words for the method that OGC, ESRI or EPSG calls `method`.
    pub fn words(&self, method: &str) -> Result<String> {
        let name = simplified(method);
        let is = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
        let (latitude, longitude) = (self.latitude.unwrap_or(0.0), self.longitude.unwrap_or(0.0));
        let [first, second] = self.parallels;
        let origin = format!("+lat_0={latitude} +lon_0={longitude}");
        let own = if is(&["krovakmodified"]) {
            return Err(unknown(method));
        } else if is(&["popularvisualisation", "mercatorauxiliarysphere"]) {
            format!("webmerc +lon_0={longitude}")
        } else if is(&["mercator"]) {
            let parallel = first.or(self.latitude).filter(|&parallel| parallel != 0.0);
            format!("merc +lon_0={longitude} {}", word("lat_ts", parallel))
        } else if is(&["lambertconformalconic", "lambertconicconformal"]) && !name.contains("west") {
            let first = first.unwrap_or(latitude);
            format!("lcc {origin} +lat_1={first} +lat_2={}", second.unwrap_or(first))
        } else if is(&["polarstereographic", "stereographicnorthpole", "stereographicsouthpole"]) {
            let parallel = first.unwrap_or(latitude);
            format!("stere +lat_0={} +lat_ts={parallel} +lon_0={longitude}", 90f64.copysign(parallel))
        } else if is(&["equirectangular", "equidistantcylindrical", "platecarree"]) {
            format!("eqc {origin} {}", word("lat_ts", first))
        } else if is(&["cylindricalequalarea", "lambertcylindricalequalarea", "behrmann"]) {
            format!("cea +lon_0={longitude} {}", word("lat_ts", first.or(is(&["behrmann"]).then_some(30.0))))
        } else if is(&["hotineobliquemercator", "obliquemercator", "rectifiedskeworthomorphic"]) {
            let azimuth = self.azimuth.ok_or_else(|| unknown(method))?;
            let is_centered = name.ends_with("center") || name.ends_with("variantb") || is(&["obliquemercator"]);
            let grid_angle = self.grid_angle.unwrap_or(azimuth);
            if is_centered && (azimuth - 90.0).abs() < 1e-7 && (grid_angle - 90.0).abs() < 1e-7 {
                format!("somerc {origin}")
            } else {
                let offset = if is_centered { "" } else { "+no_uoff" };
                format!("omerc +lat_0={latitude} +lonc={longitude} +alpha={azimuth} +gamma={grid_angle} {offset}")
            }
        } else {
            let (own, _) = PLAIN_METHODS.iter().find(|(_, starts)| is(starts)).ok_or_else(|| unknown(method))?;
            format!("{own} {origin} {} {}", word("lat_1", first), word("lat_2", second))
        };
        Ok(format!(
            "+proj={own} {} {} {}",
            word("k", self.scale),
            word("x_0", self.easting),
            word("y_0", self.northing)
        ))
    }
}

fn word(key: &str, value: Option<f64>) -> String {
    value.map(|value| format!("+{key}={value}")).unwrap_or_default()
}

fn unknown(method: &str) -> Error {
    Error::new(format!("the projection \"{method}\" is not known"))
}

/// A negative zone is in the southern hemisphere.
pub fn utm(zone: i32) -> String {
    format!("+proj=utm +zone={} {}", zone.unsigned_abs(), if zone < 0 { "+south" } else { "" })
}

/// Reads lines such as `projection utm`, `zone 10` and `datum nad83`, in lower case.
pub fn read_arc_info(text: &str) -> Result<Crs> {
    let value = |key: &str| {
        let mut lines = text.lines().map(str::split_whitespace);
        lines.find_map(|mut words| (words.next() == Some(key)).then(|| words.next())?).unwrap_or_default()
    };
    let earth = datum::of_name(value("datum")).or_else(|| datum::of_name(value("spheroid")));
    let earth = earth.ok_or_else(|| format!("the datum \"{}\" is not known", value("datum")))?;
    let own = match (value("projection"), value("zone").parse::<i32>()) {
        ("geographic", _) => "+proj=longlat".into(),
        ("utm", Ok(zone)) => {
            let is_south = value("yshift").parse() == Ok(1e7);
            let unit = if value("units") == "feet" { "us-ft" } else { "m" };
            format!("{} +units={unit}", utm(if is_south { -zone.saturating_abs() } else { zone }))
        }
        (other, _) => return Err(unknown(other)),
    };
    let name = [value("datum"), value("projection"), value("zone")].join(" ").trim().to_uppercase();
    Crs::build(name, &format!("{own} {earth}"), DEGREE)
}
