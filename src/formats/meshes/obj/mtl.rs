//! One MTL file, after the Alias|Wavefront material format specification, and what exporters mean by it.

use glam::{Affine2, Vec2, Vec3};

use crate::base::Result;
use crate::base::color::to_linear;
use crate::data::{MapKind, Material, MaterialTexture, PbrFactors, PictureSource, Sampler, Wrap};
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
    roughness: Option<f32>,
    metallic: Option<f32>,
    /// Those that only physically based shading uses, at most one of each kind.
    pub maps: Vec<(MapKind, Map)>,
    /// The keywords of the maps that nothing uses.
    pub other_maps: Vec<String>,
}

/// A texture statement.
#[derive(Clone)]
pub struct Map {
    pub file: String,
    sampler: Sampler,
    uv_transform: Affine2,
    /// Of `-bm`.
    bump_multiplier: f32,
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
            b"pr" => self.roughness = Some(finite(&mut values)?.clamp(0.0, 1.0)),
            b"pm" => self.metallic = Some(finite(&mut values)?.clamp(0.0, 1.0)),
            b"norm" | b"map_kn" | b"map_norm" | b"map_normal" => self.set_map(MapKind::Normal, values),
            // A true normal map takes the place of a bump map, in whichever order they come.
            b"bump" | b"map_bump" if self.map(MapKind::Normal).is_some() => {}
            b"bump" | b"map_bump" => self.set_map(MapKind::Normal, values),
            b"map_ks" => self.set_map(MapKind::Specular, values),
            b"map_ke" => self.set_map(MapKind::Emissive, values),
            b"map_pr" => self.set_map(MapKind::Roughness, values),
            b"map_pm" => self.set_map(MapKind::Metallic, values),
            [b'm', b'a', b'p', b'_', ..] | b"disp" | b"decal" | b"refl" => {
                self.other_maps.push(String::from_utf8_lossy(keyword).into());
            }
            _ => {}
        }
        Some(())
    }

    fn set_map(&mut self, kind: MapKind, values: Scanner) {
        self.maps.retain(|(known, _)| *known != kind);
        self.maps.extend(Map::parse(values).map(|map| (kind, map)));
    }

    fn map(&self, kind: MapKind) -> Option<&Map> {
        self.maps.iter().find(|(known, _)| *known == kind).map(|(_, map)| map)
    }

    /// `None` unless the material says something that only physically based shading can show.
    pub fn pbr_factors(&self) -> Option<PbrFactors> {
        if self.maps.is_empty() && self.roughness.is_none() && self.metallic.is_none() {
            return None;
        }
        let mut factors = self.material().pbr_factors();
        if self.map(MapKind::Specular).is_some() {
            // As in Blender, a specular colour of a half is the usual 4%. A black one only stands in for the map.
            factors.specular_color = 2.0 * if self.specular == Vec3::ZERO { Vec3::ONE } else { self.specular };
            let by_exponent = (self.exponent > 0.0).then(|| PbrFactors::roughness_for_exponent(self.exponent));
            factors.roughness = by_exponent.unwrap_or(PbrFactors::USUAL_ROUGHNESS);
        }
        factors.roughness = self.roughness.unwrap_or(factors.roughness);
        factors.metallic = self.metallic.unwrap_or(0.0);
        factors.normal_scale = self.map(MapKind::Normal).map_or(1.0, |map| map.bump_multiplier);
        self.maps.iter().for_each(|(kind, _)| factors.gain(*kind));
        if self.emission != Vec3::ZERO {
            factors.emission = to_linear(self.emission.extend(1.0)).truncate();
        }
        Some(factors)
    }

    /// The fixed-function material, without its picture.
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
        let glows = self.map(MapKind::Emissive).is_none();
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
    pub fn texture(&self, picture: PictureSource) -> MaterialTexture {
        MaterialTexture { picture, sampler: self.sampler, uv_transform: self.uv_transform }
    }

    /// Options, then a file name that may hold spaces. `None` if there is no name.
    fn parse(mut words: Scanner) -> Option<Self> {
        let (mut scale, mut offset, mut sampler) = (Vec2::ONE, Vec2::ZERO, Sampler::default());
        let mut bump_multiplier = 1.0;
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
                b"-bm" => bump_multiplier = finite(&mut Scanner::new(words.word()?)).unwrap_or(1.0),
                b"-blendu" | b"-blendv" | b"-boost" | b"-cc" | b"-imfchan" | b"-texres" | b"-type" | b"-colorspace" => {
                    _ = words.word()
                }
                _ => {
                    let uv_transform = Affine2::from_scale_angle_translation(scale, 0.0, offset);
                    return Some(Self {
                        file: String::from_utf8_lossy(file).into(),
                        sampler,
                        uv_transform,
                        bump_multiplier,
                    });
                }
            }
        }
    }
}
