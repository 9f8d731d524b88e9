//! The factors and maps of a glTF material, as its specification and those of its extensions give them.

use glam::Vec3;

use super::schema::{Material, TextureUse};
use crate::data::{MapKind, PbrFactors};

/// Above any emission that makes sense, and small enough that sums of it stay finite.
const MAX_EMISSION: f32 = 1e9;

pub fn factors(material: &Material) -> PbrFactors {
    let (core, extensions) = (&material.pbr_metallic_roughness, &material.extensions);
    let share = |factor: Option<f32>| factor.unwrap_or(1.0).clamp(0.0, 1.0);
    let color = |factor: Option<[f32; 3]>| factor.map_or(Vec3::ONE, Vec3::from).max(Vec3::ZERO);
    let strength = extensions.emissive_strength.emissive_strength.unwrap_or(1.0).clamp(0.0, MAX_EMISSION);
    let shared = PbrFactors {
        emission: Vec3::from(material.emissive_factor).saturate() * strength,
        normal_scale: material.normal_texture.as_ref().and_then(|map| map.scale).unwrap_or(1.0),
        occlusion_strength: share(material.occlusion_texture.as_ref().and_then(|map| map.strength)),
        ..PbrFactors::default()
    };
    if let Some(older) = &extensions.specular_glossiness {
        return PbrFactors {
            roughness: 1.0 - share(older.glossiness_factor),
            specular_color: color(older.specular_factor) / PbrFactors::DIELECTRIC_REFLECTANCE,
            is_glossiness: older.specular_glossiness_texture.is_some(),
            ..shared
        };
    }
    let reflectance = |ior: f32| ((ior - 1.0) / (ior + 1.0)).powi(2) / PbrFactors::DIELECTRIC_REFLECTANCE;
    let by_refraction = extensions.ior.ior.map_or(1.0, |ior| reflectance(ior.clamp(0.0, 1e6)));
    PbrFactors {
        metallic: share(core.metallic_factor),
        roughness: share(core.roughness_factor),
        specular_color: color(extensions.specular.specular_color_factor).min(Vec3::splat(1e6)) * by_refraction,
        specular_weight: share(extensions.specular.specular_factor),
        ..shared
    }
}

pub fn maps(material: &Material) -> impl Iterator<Item = (MapKind, &TextureUse)> {
    let (core, extensions) = (&material.pbr_metallic_roughness.metallic_roughness_texture, &material.extensions);
    let (roughness, metallic, specular) = match &extensions.specular_glossiness {
        Some(older) => (&older.specular_glossiness_texture, &None, &older.specular_glossiness_texture),
        None => (core, core, &extensions.specular.specular_color_texture),
    };
    let maps = [
        (MapKind::Normal, &material.normal_texture),
        (MapKind::Roughness, roughness),
        (MapKind::Metallic, metallic),
        (MapKind::Occlusion, &material.occlusion_texture),
        (MapKind::Emissive, &material.emissive_texture),
        (MapKind::Specular, specular),
    ];
    maps.into_iter().filter_map(|(kind, map)| Some((kind, map.as_ref()?)))
}
