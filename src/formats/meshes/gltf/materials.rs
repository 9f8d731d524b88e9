//! glTF's materials, each both as it is written and as the nearest fixed-function one.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::buffers::Buffers;
use super::contents::{Resource, resolve};
use super::pbr;
use super::schema::{self, Document, Flaw, TextureUse, with_entry};
use crate::base::Choice;
use crate::base::color::to_srgb;
use crate::data::{
    AlphaMode, EmbeddedBytes, Filter, MapKind, Material, MaterialMap, MaterialTexture, MinFilter, Pbr, PbrFactors,
    PictureSource, Sampler, Warning, Wrap,
};
use crate::formats::meshes::Skipped;
use crate::formats::side_files::{self, SideFiles};
use crate::formats::{ReadContext, udim};

/// The brightest highlight of a non-metal. Its true 4% would need an environment to be seen.
const DIELECTRIC_SPECULAR: f32 = 0.35;
/// How much clear glass still hides, so that it can be seen without refraction.
const GLASS_OPACITY: f32 = 0.25;

/// Converts the materials that primitives use.
pub struct Materials<'a> {
    pub document: &'a Document,
    pub buffers: &'a Buffers<'a>,
    pub files: SideFiles<'a>,
    pub context: &'a ReadContext,
    pub model: &'a Path,
    pub found: Found,
}

#[derive(Default)]
pub struct Found {
    pub materials: Vec<Material>,
    pub warnings: Vec<Warning>,
    pub other_maps: Skipped,
    uses: HashMap<usize, MaterialUse>,
    /// By image.
    pictures: HashMap<usize, Option<PictureSource>>,
    /// By buffer view.
    embedded: HashMap<usize, EmbeddedBytes>,
    embedded_bytes: usize,
}

#[derive(Clone, Copy)]
pub struct MaterialUse {
    /// Into [`Found::materials`].
    pub material: usize,
    /// Which `TEXCOORD` its picture takes.
    pub uv_set: usize,
    /// Another that some of its maps take.
    pub second_uv_set: Option<usize>,
    pub has_normal_map: bool,
}

impl Materials<'_> {
    pub fn get(&mut self, index: usize) -> Result<MaterialUse, Flaw> {
        if !self.found.uses.contains_key(&index) {
            let (material, used) =
                with_entry("materials", &self.document.materials, index, |entry| self.convert(entry, index))?;
            self.found.uses.insert(index, used);
            self.found.materials.push(material);
        }
        Ok(self.found.uses[&index])
    }

    fn convert(&mut self, material: &schema::Material, index: usize) -> Result<(Material, MaterialUse), Flaw> {
        let (pbr, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
        let srgb = |color: [f32; 3]| to_srgb(Vec3::from(color).extend(1.0)).truncate();
        let (mut color, mut picture, reflectance, roughness, finish_map);
        if let Some(older) = &extensions.specular_glossiness {
            (color, picture) = (to_srgb(older.diffuse_factor.map_or(Vec4::ONE, Vec4::from)), &older.diffuse_texture);
            reflectance = srgb(older.specular_factor.unwrap_or([1.0; 3]));
            (roughness, finish_map) =
                (1.0 - older.glossiness_factor.unwrap_or(1.0), &older.specular_glossiness_texture);
        } else {
            (color, picture) = (to_srgb(pbr.base_color_factor.map_or(Vec4::ONE, Vec4::from)), &pbr.base_color_texture);
            // A metal keeps its diffuse colour: with no environment to mirror it would be black.
            let metallic = pbr.metallic_factor.unwrap_or(1.0).clamp(0.0, 1.0);
            reflectance = Vec3::splat(DIELECTRIC_SPECULAR).lerp(color.truncate(), metallic);
            (roughness, finish_map) = (pbr.roughness_factor.unwrap_or(1.0), &pbr.metallic_roughness_texture);
        }
        // A factor that only scales a map says nothing of the surface as a whole.
        let roughness = if finish_map.is_some() { PbrFactors::USUAL_ROUGHNESS } else { roughness.clamp(0.0, 1.0) };
        let reflectance =
            if finish_map.is_some() { reflectance.min(Vec3::splat(DIELECTRIC_SPECULAR)) } else { reflectance };
        let mut emission = srgb(material.emissive_factor);
        // Scans with their light baked in are often black, with the picture as their emission.
        let only_glows = material.emissive_texture.is_some() && color.truncate() == Vec3::ZERO;
        if only_glows {
            (color, picture) = (emission.extend(color.w), &material.emissive_texture);
        }
        if material.emissive_texture.is_some() {
            emission = Vec3::ZERO;
        }
        let texture = picture.as_ref().map(|picture| self.texture(picture, "colour")).transpose()?.flatten();
        let picture_sources = texture.iter().map(|texture| &texture.picture);
        picture_sources.filter(|it| !udim::is_pattern(it.name())).for_each(|it| self.context.announce(it));
        let uv_set = picture.as_ref().map_or(0, TextureUse::uv_set);
        let (physical, second_uv_set) = self.physical(material, uv_set);
        let has_normal_map = physical.map(MapKind::Normal).is_some();
        let is_unlit = extensions.unlit.is_some();
        let transmission = extensions.transmission.transmission_factor.clamp(0.0, 1.0);
        let alpha_mode = match material.alpha_mode.as_str() {
            "MASK" => AlphaMode::Mask { cutoff: material.alpha_cutoff.unwrap_or(0.5) },
            mode if mode == "BLEND" || transmission > 0.0 => {
                color.w *= 1.0 - transmission * (1.0 - GLASS_OPACITY);
                AlphaMode::Blend
            }
            _ => {
                color.w = 1.0;
                AlphaMode::Opaque
            }
        };
        let converted = Material {
            name: material.name.clone().unwrap_or_else(|| format!("Material {index}")),
            ambient: color.truncate(),
            diffuse: color,
            specular: reflectance * (1.0 - roughness),
            emission,
            // Walter et al. 2007: a Phong exponent of 2/α² - 2 matches a microfacet roughness α, which is glTF's squared.
            shininess: (2.0 / roughness.powi(4) - 2.0).clamp(1.0, 128.0),
            unlit: is_unlit || only_glows,
            single_sided: !material.double_sided,
            alpha_mode,
            texture,
            pbr: Some(Arc::new(Pbr { only_glows: only_glows && !is_unlit, ..physical })),
        };
        Ok((converted, MaterialUse { material: self.found.materials.len(), uv_set, second_uv_set, has_normal_map }))
    }

    /// The factors and maps, and the uv set other than `uv_set` that they take. A map that cannot be used is named, and
    /// the material does without it.
    fn physical(&mut self, material: &schema::Material, uv_set: usize) -> (Pbr, Option<usize>) {
        let (mut physical, mut second_uv_set) = (Pbr { factors: pbr::factors(material), ..Pbr::default() }, None);
        material
            .extensions
            .specular
            .specular_texture
            .iter()
            .for_each(|_| self.found.other_maps.add("specular strength"));
        for (kind, used) in pbr::maps(material) {
            let uses_second_uvs = used.uv_set() != uv_set;
            let texture = if uses_second_uvs && *second_uv_set.get_or_insert(used.uv_set()) != used.uv_set() {
                self.found.other_maps.add(format!("{} on a third uv set", kind.key()));
                None
            } else {
                self.texture(used, kind.key()).unwrap_or_else(|Flaw { cause, .. }| {
                    self.found.other_maps.add(format!("{} ({cause})", kind.key()));
                    None
                })
            };
            match texture {
                Some(texture) => physical.maps.push(MaterialMap { kind, texture, uses_second_uvs }),
                None => physical.factors.lose(kind),
            }
        }
        (physical, second_uv_set)
    }

    /// `role` names it in a notice.
    fn texture(&mut self, used: &TextureUse, role: &str) -> Result<Option<MaterialTexture>, Flaw> {
        let document = self.document;
        with_entry("textures", &document.textures, used.index, |texture| {
            let Some(image) = texture.source.or(texture.extensions.webp.source) else {
                self.found.other_maps.add(format!("{role} in an unknown format"));
                return Ok(None);
            };
            if !self.found.pictures.contains_key(&image) {
                let picture = with_entry("images", &document.images, image, |entry| self.picture(entry, image))?;
                self.found.pictures.insert(image, picture);
            }
            let sampler = texture.sampler.map(|index| with_entry("samplers", &document.samplers, index, Ok));
            let sampler = sampler.transpose()?.map(convert_sampler).unwrap_or_default();
            let transform = &used.extensions.transform;
            let scale = transform.scale.map_or(Vec2::ONE, Vec2::from);
            // glTF's v runs down the picture, so its counter-clockwise turn is a negative one.
            let transform = Affine2::from_scale_angle_translation(scale, -transform.rotation, transform.offset.into());
            let flip = Affine2::from_scale_angle_translation(Vec2::new(1.0, -1.0), 0.0, Vec2::Y);
            let uv_transform =
                Some(flip * transform * flip).filter(Affine2::is_finite).ok_or("its transform is too large")?;
            Ok(self.found.pictures[&image].clone().map(|picture| MaterialTexture { picture, sampler, uv_transform }))
        })
    }

    fn picture(&mut self, image: &schema::Image, index: usize) -> Result<Option<PictureSource>, Flaw> {
        let bytes = match (image.buffer_view, &image.uri) {
            (Some(view), _) => self.embedded(view)?,
            (None, None) => return Err("it has neither a uri nor a buffer view".into()),
            (None, Some(uri)) => match resolve(uri, &mut self.files)? {
                Resource::Bytes(bytes) => EmbeddedBytes(Arc::new(bytes)),
                Resource::File(path) => return Ok(Some(PictureSource::File(path))),
                Resource::Missing(name) => {
                    self.found.warnings.push(side_files::missing("texture", &name));
                    return Ok(None);
                }
            },
        };
        Ok(Some(PictureSource::Embedded { name: format!("{} (image {index})", self.model.display()).into(), bytes }))
    }

    fn embedded(&mut self, view: usize) -> Result<EmbeddedBytes, Flaw> {
        if !self.found.embedded.contains_key(&view) {
            let (bytes, _) = self.buffers.view(view)?;
            self.found.embedded_bytes += bytes.len();
            if self.found.embedded_bytes > 4 * self.buffers.contents.total_bytes {
                return Err("the images overlap, and add up to far more than the file holds".into());
            }
            self.found.embedded.insert(view, EmbeddedBytes(Arc::new(bytes.into())));
        }
        Ok(self.found.embedded[&view].clone())
    }
}

/// The numbers are OpenGL's.
fn convert_sampler(sampler: &schema::Sampler) -> Sampler {
    Sampler {
        mag_filter: if sampler.mag_filter == 9728 { Filter::Nearest } else { Filter::Linear },
        min_filter: match sampler.min_filter {
            9728 => MinFilter::Nearest,
            9729 => MinFilter::Linear,
            9984 => MinFilter::NearestMipmapNearest,
            9985 => MinFilter::LinearMipmapNearest,
            9986 => MinFilter::NearestMipmapLinear,
            _ => MinFilter::LinearMipmapLinear,
        },
        wrap: [sampler.wrap_s, sampler.wrap_t].map(|wrap| match wrap {
            33071 => Wrap::ClampToEdge,
            33648 => Wrap::MirroredRepeat,
            _ => Wrap::Repeat,
        }),
    }
}
