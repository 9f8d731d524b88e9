//! ParaView's colour map presets, in JSON.

use std::f64::consts::{FRAC_PI_3, PI, TAU};

use glam::{DMat3, DVec2, DVec3};
use serde::Deserialize;

use super::Source;
use crate::analysis::{Rgb8, band_positions};
use crate::base::color::{linear_from_srgb, srgb_from_linear};
use crate::base::{Error, Result};

const MAX_BYTES: u64 = 64 << 20;

/// Colours at positions, and how to go between them.
#[derive(Clone, Debug, PartialEq)]
pub struct Stops {
    /// In order of position, with channels from 0 to 1. Never empty.
    points: Vec<(f64, DVec3)>,
    space: Space,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Space {
    Rgb,
    /// With `wraps`, hue takes the shorter way round.
    Hsv {
        wraps: bool,
    },
    Lab,
    Diverging,
    Step,
    /// Categories, which are taken in turn and never blended.
    Indexed,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", expecting = "a colour map preset")]
struct Preset {
    name: Option<String>,
    color_space: Option<String>,
    #[serde(rename = "HSVWrap", default)]
    hsv_wrap: serde_json::Value,
    #[serde(rename = "RGBPoints", default)]
    rgb_points: Vec<f64>,
    #[serde(default)]
    indexed_colors: Vec<f64>,
}

/// The name and stops of each preset that has colours. A preset may hold only opacities.
pub fn read_color_maps(source: &Source) -> Result<Vec<(String, Stops)>> {
    if source.len() > MAX_BYTES {
        return Err(Error::new(format!("it is over the limit of {} MB for colour maps", MAX_BYTES >> 20)));
    }
    let bytes = source.read_all()?;
    let text = encoding_rs::UTF_8.decode(&bytes).0;
    let presets: Result<Vec<Preset>, _> = if text.trim_start().starts_with('{') {
        serde_json::from_str(&text).map(|preset| vec![preset])
    } else {
        serde_json::from_str(&text)
    };
    let mut maps = Vec::new();
    for preset in presets.map_err(Error::new)? {
        let name = preset.name.clone().unwrap_or_else(|| format!("Colour map {}", maps.len() + 1));
        let stops = preset.stops().map_err(|cause| Error::new(format!("in \"{name}\", {cause}")))?;
        maps.extend(stops.map(|stops| (name, stops)));
    }
    if maps.is_empty() { Err(Error::new("no preset has RGBPoints or IndexedColors")) } else { Ok(maps) }
}

impl Preset {
    fn stops(&self) -> Result<Option<Stops>> {
        let (mut points, space): (Vec<_>, _) = match (self.rgb_points.as_chunks(), self.indexed_colors.as_chunks()) {
            ((_, [_, ..]), _) => return Err("RGBPoints does not hold four numbers for each colour".into()),
            (_, (_, [_, ..])) => return Err("IndexedColors does not hold three numbers for each colour".into()),
            (([], _), ([], _)) => return Ok(None),
            (([], _), (colors, _)) => (colors.iter().map(|&color| (0.0, DVec3::from(color))).collect(), Space::Indexed),
            ((points, _), _) => {
                (points.iter().map(|&[at, r, g, b]| (at, DVec3::new(r, g, b))).collect(), self.space()?)
            }
        };
        // Presets that were converted from other spaces stray a little past the ends.
        if points.iter().any(|(_, color)| color.min_element() < -0.1 || color.max_element() > 1.1) {
            return Err("a colour's channels are not from 0 to 1".into());
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Ok(Some(Stops { points, space }))
    }

    fn space(&self) -> Result<Space> {
        Ok(match self.color_space.as_deref().unwrap_or("rgb").to_lowercase().as_str() {
            "rgb" => Space::Rgb,
            "hsv" => Space::Hsv { wraps: self.hsv_wrap == true || self.hsv_wrap == 1 },
            "wrapped" | "wrapped hsv" => Space::Hsv { wraps: true },
            // CIEDE2000 searches for a path between the same stops, which a straight one in Lab approximates.
            "lab" | "cielab" | "lab/ciede2000" | "ciede2000" => Space::Lab,
            "diverging" => Space::Diverging,
            "step" => Space::Step,
            other => return Err(format!("the colour space \"{other}\" is not RGB, HSV, Lab, Diverging or Step").into()),
        })
    }
}

impl Stops {
    /// Colours for `count` bands, from the first stop to the last.
    pub fn colors(&self, count: usize) -> Vec<Rgb8> {
        let (first, last) = (self.points[0].0, self.points[self.points.len() - 1].0);
        let color = |(band, share): (usize, f64)| match self.space {
            Space::Indexed => self.points[band % self.points.len()].1,
            _ => self.at(first * (1.0 - share) + last * share),
        };
        band_positions(count)
            .enumerate()
            .map(|band| (color(band) * 255.0).to_array().map(|c| c.round() as u8))
            .collect()
    }

    fn at(&self, position: f64) -> DVec3 {
        let next = self.points.partition_point(|point| point.0 < position).min(self.points.len() - 1);
        let ((start, from), (end, to)) = (self.points[next.saturating_sub(1)], self.points[next]);
        if position >= end || start == end {
            return to;
        }
        let share = (position - start) / (end - start);
        match self.space {
            Space::Rgb => from.lerp(to, share),
            Space::Hsv { wraps } => blend_hsv(from, to, share, wraps),
            Space::Lab => rgb_from_lab(lab_from_rgb(from).lerp(lab_from_rgb(to), share)),
            Space::Diverging => rgb_from_lab(Msh::of(lab_from_rgb(from)).blend(Msh::of(lab_from_rgb(to)), share).lab()),
            Space::Step | Space::Indexed => to,
        }
    }
}

fn blend_hsv(from: DVec3, to: DVec3, share: f64, wraps: bool) -> DVec3 {
    // Hue is in sixths of a turn.
    let hsv = |rgb: DVec3| {
        let (value, top) = (rgb.max_element(), rgb.max_position());
        let chroma = value - rgb.min_element();
        let hue = (2.0 * top as f64 + (rgb[(top + 1) % 3] - rgb[(top + 2) % 3]) / chroma).rem_euclid(6.0);
        if chroma > 0.0 { DVec3::new(hue, chroma / value, value) } else { DVec3::Z * value }
    };
    let (from, mut to) = (hsv(from), hsv(to));
    if wraps {
        to.x -= ((to.x - from.x) / 6.0).round_ties_even() * 6.0;
    }
    let [hue, saturation, value] = from.lerp(to, share).to_array();
    let distance_from = |primary: f64| ((hue - primary + 3.0).rem_euclid(6.0) - 3.0).abs();
    DVec3::new(0.0, 2.0, 4.0).map(|primary| value * (1.0 - saturation * (distance_from(primary) - 1.0).clamp(0.0, 1.0)))
}

/// sRGB's primaries in CIE XYZ, from IEC 61966-2-1.
const XYZ_FROM_RGB: DMat3 =
    DMat3::from_cols_array(&[0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505]);
/// Where CIELAB's cube root gives way to a straight line.
const KNEE: f64 = 6.0 / 29.0;

fn lab_from_rgb(rgb: DVec3) -> DVec3 {
    let linear = rgb.map(linear_from_srgb);
    let xyz = XYZ_FROM_RGB * linear / (XYZ_FROM_RGB * DVec3::ONE);
    let f = xyz.map(|t| if t > KNEE.powi(3) { t.cbrt() } else { t / (3.0 * KNEE * KNEE) + 4.0 / 29.0 });
    DVec3::new(116.0 * f.y - 16.0, 500.0 * (f.x - f.y), 200.0 * (f.y - f.z))
}

/// As in VTK, a colour that is too bright for sRGB is dimmed as a whole.
fn rgb_from_lab(lab: DVec3) -> DVec3 {
    let f = DVec3::new(lab.y / 500.0, 0.0, -lab.z / 200.0) + (lab.x + 16.0) / 116.0;
    let xyz = f.map(|f| if f > KNEE { f.powi(3) } else { (f - 4.0 / 29.0) * 3.0 * KNEE * KNEE });
    let linear = XYZ_FROM_RGB.inverse() * (xyz * (XYZ_FROM_RGB * DVec3::ONE));
    let rgb = linear.map(srgb_from_linear);
    rgb / rgb.max_element().max(1.0)
}

/// CIELAB in polar form, from Kenneth Moreland's "Diverging Color Maps for Scientific Visualization" (2009).
#[derive(Clone, Copy)]
struct Msh {
    magnitude: f64,
    saturation: f64,
    hue: f64,
}

impl Msh {
    fn of(lab: DVec3) -> Self {
        let saturation = lab.y.hypot(lab.z).atan2(lab.x);
        Self { magnitude: lab.length(), saturation, hue: if saturation > 1e-3 { lab.z.atan2(lab.y) } else { 0.0 } }
    }

    fn lab(self) -> DVec3 {
        let chroma = DVec2::from_angle(self.hue) * self.saturation.sin();
        DVec3::new(self.saturation.cos(), chroma.x, chroma.y) * self.magnitude
    }

    fn is_grey(self) -> bool {
        self.saturation < 0.05
    }

    /// Colours of unlike hue meet at white.
    fn blend(self, to: Self, share: f64) -> Self {
        let turn = ((to.hue - self.hue + PI).rem_euclid(TAU) - PI).abs();
        if !self.is_grey() && !to.is_grey() && turn > FRAC_PI_3 {
            let white = Self { magnitude: self.magnitude.max(to.magnitude).max(88.0), saturation: 0.0, hue: 0.0 };
            return if share < 0.5 { self.blend(white, 2.0 * share) } else { white.blend(to, 2.0 * share - 1.0) };
        }
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            magnitude: mix(self.magnitude, to.magnitude),
            saturation: mix(self.saturation, to.saturation),
            hue: mix(self.hue_beside(to), to.hue_beside(self)),
        }
    }

    /// A grey borrows its neighbour's hue, turned so that the change between them looks even.
    fn hue_beside(self, other: Self) -> f64 {
        if !self.is_grey() || other.is_grey() {
            return self.hue;
        }
        let rise = (self.magnitude.powi(2) - other.magnitude.powi(2)).max(0.0).sqrt();
        let spin = other.saturation * rise / (other.magnitude * other.saturation.sin());
        if other.hue > -FRAC_PI_3 { other.hue + spin } else { other.hue - spin }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(String, Stops)>> {
        read_color_maps(&Source::from_bytes("maps.json", text.as_bytes().to_vec()))
    }

    /// The expected colours are those of VTK's `vtkColorTransferFunction`.
    #[test]
    fn each_colour_space_blends_as_vtk_does() {
        let (cool_warm, uneven) =
            ("0, 0.231373, 0.298039, 0.752941, 1, 0.705882, 0.0156863, 0.14902", "0,1,1,1, 1,0.1,0.5,0.2, 4,0.9,0.6,0");
        for (space, points, expected) in [
            ("RGB", uneven, [[102, 170, 119], [94, 136, 34], [184, 147, 11]]),
            ("HSV", uneven, [[125, 170, 79], [60, 162, 22], [203, 207, 9]]),
            ("Lab", uneven, [[112, 170, 116], [113, 139, 42], [192, 150, 22]]),
            ("Step", uneven, [[26, 128, 51], [230, 153, 0], [230, 153, 0]]),
            ("Diverging", uneven, [[68, 186, 143], [158, 238, 229], [255, 202, 133]]),
            ("Diverging", cool_warm, [[112, 146, 243], [221, 221, 221], [232, 117, 91]]),
        ] {
            let colors =
                read(&format!(r#"{{"ColorSpace": "{space}", "RGBPoints": [{points}]}}"#)).unwrap()[0].1.colors(7);
            let found: [Rgb8; 3] = [colors[1], colors[3], colors[5]];
            let mut pairs = found.as_flattened().iter().zip(expected.as_flattened());
            assert!(pairs.all(|(a, &b)| a.abs_diff(b) <= 1), "{space}: {found:?}");
        }
    }

    #[test]
    fn a_file_may_hold_several_presets() {
        let maps = read(
            r#"[{"Name": "Kinds", "IndexedColors": [1,0,0, 0,0,1]}, {"Name": "Opacity", "Points": [0,0,0.5,0]},
                {"Name": "Wheel", "ColorSpace": "HSV", "HSVWrap": true, "RGBPoints": [9, 1,0,1, -3, 1,1,0]}]"#,
        );
        let colors: Vec<_> = maps.unwrap().into_iter().map(|(name, stops)| (name, stops.colors(3))).collect();
        let kinds = ("Kinds".to_owned(), vec![[255, 0, 0], [0, 0, 255], [255, 0, 0]]);
        assert_eq!(colors, [kinds, ("Wheel".to_owned(), vec![[255, 255, 0], [255, 0, 0], [255, 0, 255]])]);
    }

    #[test]
    fn faults_are_named() {
        for (text, cause) in [
            ("[\n{\"RGBPoints\": [0, 1", "line 2"),
            ("[]", "no preset"),
            (r#"{"Name": "A", "RGBPoints": [0, 1, 1]}"#, "in \"A\", RGBPoints"),
            (r#"{"RGBPoints": [0, 255, 0, 0]}"#, "from 0 to 1"),
            (r#"{"ColorSpace": "YUV", "RGBPoints": [0, 1, 0, 0]}"#, "yuv"),
        ] {
            assert!(read(text).unwrap_err().to_string().contains(cause), "{text}");
        }
    }
}
