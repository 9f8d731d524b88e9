//! One MTL file, after the Alias|Wavefront material format specification, and what exporters mean by it.

use glam::{Affine2, Vec2, Vec3};

use crate::base::Result;
use crate::data::{Material, Sampler, Wrap};
use crate::formats::meshes::blocks::number;
use crate::formats::text::{Scanner, quoted};

/// A material as written.
#[derive(Default)]
pub struct Definition {
    pub name: Vec<u8>,
    ambient: Option<Vec3>,
    diffuse: Option<Vec3>,
    specular: Vec3,
    emission: Vec3,
    exponent: f32,
    pub dissolve: Option<f32>,
    transparency: f32,
    illumination: Option<f32>,
    pub color_map: Option<Map>,
    pub opacity_map: Option<Map>,
    /// The keywords of maps that fixed-function lighting has no use for.
    pub other_maps: Vec<String>,
}

/// A texture statement.
#[derive(Clone)]
pub struct Map {
    pub file: String,
    pub sampler: Sampler,
    pub uv_transform: Affine2,
}

/// Adds the materials in `scanner` to `definitions`. Statements that cannot be read are skipped, and the first is reported.
pub fn parse(scanner: &mut Scanner, definitions: &mut Vec<Definition>) -> Result<()> {
    let mut outcome = Ok(());
    while let Some(keyword) = scanner.word() {
        let (keyword, start) = (keyword.to_ascii_lowercase(), *scanner);
        let rest = scanner.line();
        if keyword == b"newmtl" {
            definitions.push(Definition { name: rest.into(), ..Definition::default() });
        } else if let Some(definition) = definitions.last_mut()
            && definition.set(&keyword, Scanner::new(rest)).is_none()
            && outcome.is_ok()
        {
            outcome = Err(start.fault(format_args!("the value {} was not understood", quoted(rest))));
        }
    }
    outcome
}

fn finite(scanner: &mut Scanner) -> Option<f32> {
    number(scanner).map(|value| value as f32).filter(|value| value.is_finite())
}

/// One number is a grey.
fn color(mut values: Scanner) -> Option<Vec3> {
    let red = finite(&mut values)?;
    Some(Vec3::new(red, finite(&mut values).unwrap_or(red), finite(&mut values).unwrap_or(red)).max(Vec3::ZERO))
}

/// A share of light, which some exporters count to 255.
fn reflectance(values: Scanner) -> Option<Vec3> {
    color(values).map(|color| if color.max_element() > 10.0 { color / 255.0 } else { color }.min(Vec3::ONE))
}

impl Definition {
    fn set(&mut self, keyword: &[u8], mut values: Scanner) -> Option<()> {
        match keyword {
            b"ka" => self.ambient = Some(reflectance(values)?),
            b"kd" => self.diffuse = Some(reflectance(values)?),
            b"ks" => self.specular = reflectance(values)?,
            b"ke" => self.emission = color(values)?.min(Vec3::ONE),
            b"ns" => self.exponent = finite(&mut values)?,
            b"illum" => self.illumination = Some(finite(&mut values)?),
            b"tr" => self.transparency = finite(&mut values)?,
            // The second word is the number in `d -halo 0.5`.
            b"d" => self.dissolve = Some(finite(&mut values).or_else(|| values.word().and(finite(&mut values)))?),
            b"map_kd" => self.color_map = Map::parse(values),
            b"map_d" => self.opacity_map = Map::parse(values),
            [b'm', b'a', b'p', b'_', ..] | b"bump" | b"disp" | b"decal" | b"refl" | b"norm" => {
                self.other_maps.push(String::from_utf8_lossy(keyword).into());
            }
            _ => {}
        }
        Some(())
    }

    /// The material without its picture.
    pub fn material(&self) -> Material {
        let default = Material::default();
        let is_grey = |color: Vec3| color.max_element() - color.min_element() < 0.005;
        // For most exporters a map replaces the colour, which they leave black or at some grey of their own.
        let is_replaced = self.color_map.is_some() && self.diffuse.is_none_or(is_grey);
        let diffuse = if is_replaced { Vec3::ONE } else { self.diffuse.unwrap_or(default.diffuse.truncate()) };
        // Blender writes `Ka 1 1 1` to mean all of the diffuse colour. As white it would wash every colour out.
        let follows_diffuse =
            |ambient: Vec3| ambient == Vec3::ONE || ambient != Vec3::ZERO && Some(ambient) == self.diffuse;
        // `Tr` is transparency, but nobody means a material to be invisible: old exporters wrote opacity there.
        let opacity = self.dissolve.unwrap_or(if self.transparency < 1.0 { 1.0 - self.transparency } else { 1.0 });
        // An exponent of 0 would spread the highlight over every lit face, and models 0 and 1 have none.
        let is_shiny = self.exponent > 0.0 && self.illumination.is_none_or(|model| model >= 2.0);
        // `Ke` scales its map, and without that would light up the whole surface.
        let glows = !self.other_maps.iter().any(|map| map == "map_ke");
        Material {
            name: String::from_utf8_lossy(&self.name).into(),
            ambient: self
                .ambient
                .map_or(default.ambient, |ambient| if follows_diffuse(ambient) { diffuse } else { ambient }),
            diffuse: diffuse.extend(opacity.clamp(0.0, 1.0)),
            specular: if is_shiny { self.specular } else { Vec3::ZERO },
            emission: if glows { self.emission } else { Vec3::ZERO },
            shininess: self.exponent.clamp(0.0, 128.0),
            ..default
        }
    }
}

impl Map {
    /// Options, then a file name that may hold spaces. `None` if there is no name.
    fn parse(mut words: Scanner) -> Option<Self> {
        let (mut scale, mut offset, mut sampler) = (Vec2::ONE, Vec2::ZERO, Sampler::default());
        loop {
            let file = words.rest().trim_ascii();
            let option = words.word()?.to_ascii_lowercase();
            let mut vector = |default: f32| {
                let [u, v, _] = [(); 3].map(|()| finite(&mut words).unwrap_or(default));
                Vec2::new(u, v)
            };
            match &option[..] {
                b"-s" => scale = vector(1.0),
                b"-o" => offset = vector(0.0),
                b"-t" | b"-mm" => _ = vector(0.0),
                b"-clamp" if words.word()?.eq_ignore_ascii_case(b"on") => sampler.wrap = [Wrap::ClampToEdge; 2],
                b"-clamp" => {}
                b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-imfchan" | b"-texres" | b"-type"
                | b"-colorspace" => _ = words.word(),
                _ => {
                    let uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
                    return Some(Self { file: String::from_utf8_lossy(file).into(), sampler, uv_transform });
                }
            }
        }
    }
}
