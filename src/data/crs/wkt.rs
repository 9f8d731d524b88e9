//! Well-known text: version 1 (OGC 01-009), ESRI's dialect of it, and version 2 (OGC 18-010).

use super::projection::Parameters;
use super::{Crs, DEGREE, datum, simplified};
use crate::base::{Error, Result};

/// Real definitions nest about seven deep.
const MAX_DEPTH: usize = 24;
const PROJECTED: &[&str] = &["PROJCS", "PROJCRS", "PROJECTEDCRS"];
const GEOGRAPHIC: &[&str] =
    &["GEOGCS", "GEOGCRS", "GEOGRAPHICCRS", "GEODCRS", "GEODETICCRS", "BASEGEOGCRS", "BASEGEODCRS"];
const UNITS: &[&str] = &["UNIT", "LENGTHUNIT", "ANGLEUNIT"];

/// `KEYWORD["text", 1.5, CHILD[..]]`
#[derive(Default)]
struct Node {
    keyword: String,
    values: Vec<String>,
    children: Vec<Node>,
}

impl Node {
    /// Reads what follows the opening bracket, up to the closing one.
    fn parse(keyword: &str, text: &mut &str, depth: usize) -> Option<Self> {
        let mut node = Self { keyword: keyword.to_ascii_uppercase(), ..Self::default() };
        loop {
            *text = text.trim_start_matches(|c: char| c.is_whitespace() || c == ',');
            if let Some(rest) = text.strip_prefix([']', ')']) {
                *text = rest;
                return Some(node);
            } else if let Some(rest) = text.strip_prefix('"') {
                let (value, rest) = rest.split_once('"')?;
                node.values.push(value.into());
                *text = rest;
            } else {
                let (word, rest) = text.split_at(text.find([',', '[', '(', ']', ')'])?);
                *text = rest;
                if let Some(inside) = rest.strip_prefix(['[', '(']) {
                    *text = inside;
                    node.children.push(Self::parse(word.trim(), text, depth.checked_sub(1)?)?);
                } else {
                    node.values.push(word.trim().into());
                }
            }
        }
    }

    fn name(&self) -> &str {
        self.values.first().map_or("", String::as_str)
    }

    fn number(&self, index: usize) -> Option<f64> {
        self.values.get(index)?.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn all<'a>(&'a self, keywords: &'a [&str]) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(|child| keywords.contains(&child.keyword.as_str()))
    }

    fn child<'a>(&'a self, keywords: &'a [&str]) -> Option<&'a Self> {
        self.all(keywords).next()
    }

    /// The first node of a kind at any depth.
    fn find(&self, keywords: &[&str]) -> Option<&Self> {
        if keywords.contains(&self.keyword.as_str()) {
            return Some(self);
        }
        self.children.iter().find_map(|child| child.find(keywords))
    }

    fn epsg_code(&self) -> Option<u32> {
        self.all(&["AUTHORITY", "ID"]).find(|id| id.name().eq_ignore_ascii_case("EPSG"))?.values.get(1)?.parse().ok()
    }

    /// The metres or radians in the node's own unit, which version 2 may give with the axes.
    fn unit(&self) -> Option<f64> {
        let size = self.child(UNITS).or_else(|| self.child(&["AXIS"])?.child(UNITS))?.number(1)?;
        // The degree is written to 15 digits or fewer.
        Some(if (size / DEGREE - 1.0).abs() < 1e-8 { DEGREE } else { size })
    }
}

pub fn read(text: &str) -> Result<Crs> {
    let (keyword, mut rest) = text.split_once(['[', '(']).unwrap_or_default();
    let root = Node::parse(keyword.trim(), &mut rest, MAX_DEPTH);
    let root = root.ok_or("the brackets or quotes of the coordinate system's WKT do not match")?;
    let source = root.child(&["SOURCECRS"]).unwrap_or(&root);
    let system = source.find(PROJECTED).or_else(|| source.find(GEOGRAPHIC));
    let system = system.ok_or_else(|| format!("the coordinate system \"{}\" is not tied to the earth", root.name()))?;
    let spelt_out = spelt_out(system, &root);
    // Lidar software often keeps the code of a system in metres while it changes the unit to feet.
    let is_same_unit = |coded: &Crs| match (coded.metres_per_unit(), system.unit()) {
        (Some(coded), Some(stated)) => (coded / stated - 1.0).abs() < 1e-9,
        _ => true,
    };
    system.epsg_code().and_then(|code| Crs::from_epsg(code).ok()).filter(is_same_unit).map_or(spelt_out, Ok)
}

fn spelt_out(system: &Node, root: &Node) -> Result<Crs> {
    let name = system.name().replace('_', " ");
    let extension = system.all(&["EXTENSION"]).find(|extension| extension.name() == "PROJ4");
    if let Some(definition) = extension.and_then(|extension| extension.values.get(1)) {
        return Crs::build(name, definition, DEGREE);
    }
    let lacks = |what: &str| Error::new(format!("the coordinate system \"{name}\" has no {what}"));
    let geographic = system.find(GEOGRAPHIC).ok_or_else(|| lacks("datum"))?;
    let earth = earth(geographic, root).ok_or_else(|| lacks("ellipsoid"))?;
    let angle_unit = geographic.unit().unwrap_or(DEGREE);
    if std::ptr::eq(system, geographic) {
        return Crs::build(name, &format!("+proj=longlat {earth}"), angle_unit);
    }
    let conversion = system.child(&["CONVERSION"]).unwrap_or(system);
    let method = conversion.child(&["PROJECTION", "METHOD"]).ok_or_else(|| lacks("projection"))?;
    let length_unit = system.unit().unwrap_or(1.0);
    let projection = parameters(conversion, angle_unit, length_unit).words(method.name())?;
    Crs::build(name, &format!("{projection} {earth} +to_meter={length_unit}"), DEGREE)
}

/// The PROJ words for the datum and the prime meridian.
fn earth(geographic: &Node, root: &Node) -> Option<String> {
    let ellipsoid = geographic.find(&["SPHEROID", "ELLIPSOID"])?;
    let shape = datum::of_ellipsoid(ellipsoid.number(1)? * ellipsoid.unit().unwrap_or(1.0), ellipsoid.number(2)?);
    let stated = geographic.find(&["TOWGS84"]).map(|shift| (0..7).map_while(|index| shift.number(index)).collect());
    let stated: Option<Vec<f64>> = stated.or_else(|| bound_shift(root));
    if stated.is_none()
        && let Some(coded) = geographic.epsg_code().and_then(datum::of_code)
    {
        return Some(coded);
    }
    let named = || datum::of_name(geographic.child(&["DATUM", "GEODETICDATUM", "ENSEMBLE"])?.name());
    let datum = stated.map(|shift| format!("{shape} {}", datum::shift(&shift))).or_else(named).unwrap_or(shape);
    // GDAL and ESRI give the meridian of version 1 in degrees, even where the system counts in grads.
    let degrees = |meridian: &Node| Some(meridian.number(1)? * meridian.unit().map_or(1.0, f64::to_degrees));
    let meridian = geographic.child(&["PRIMEM", "PRIMEMERIDIAN"]).and_then(degrees).filter(|&degrees| degrees != 0.0);
    Some(meridian.map_or(datum.clone(), |degrees| format!("{datum} +pm={degrees}")))
}

/// The shift to WGS 84 in a `BOUNDCRS`, which is what version 2 has in place of `TOWGS84`.
fn bound_shift(root: &Node) -> Option<Vec<f64>> {
    let transformation = root.child(&["ABRIDGEDTRANSFORMATION"])?;
    let mut numbers: Vec<f64> = transformation.all(&["PARAMETER"]).filter_map(|node| node.number(1)).collect();
    if let [_, _, _, rotations @ .., scale] = &mut numbers[..] {
        *scale = (*scale - 1.0) * 1e6;
        if simplified(transformation.child(&["METHOD"])?.name()).starts_with("coordinateframe") {
            rotations.iter_mut().for_each(|rotation| *rotation = -*rotation);
        }
    }
    matches!(numbers.len(), 3 | 7).then_some(numbers)
}

fn parameters(conversion: &Node, angle_unit: f64, length_unit: f64) -> Parameters {
    let mut all = Parameters::default();
    for parameter in conversion.all(&["PARAMETER"]) {
        let (name, value) = (simplified(parameter.name()), parameter.number(1));
        let angle = value.map(|value| value * (parameter.unit().unwrap_or(angle_unit) / DEGREE));
        let length = value.map(|value| value * parameter.unit().unwrap_or(length_unit));
        let has = |word: &str| name.contains(word);
        match () {
            () if has("scalefactor") => all.scale = value,
            () if has("pseudo") || has("colatitude") => {}
            () if has("easting") => all.easting = length,
            () if has("northing") => all.northing = length,
            () if has("standardparallel") => all.parallels[usize::from(has("2"))] = angle,
            () if has("latitude") => all.latitude = angle,
            () if has("longitude") || has("centralmeridian") => all.longitude = angle,
            () if has("azimuth") => all.azimuth = angle,
            () if has("rectified") || has("xyplanerotation") => all.grid_angle = angle,
            () => {}
        }
    }
    all
}
