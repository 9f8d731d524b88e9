//! A physically based material's entries in a glTF file.

use glam::{Affine2, Vec3};
use serde_json::{Value, json};

use super::pbr::{Map, PbrFinish};
use crate::data::MapKind;

const SPECULAR: &str = "KHR_materials_specular";
const EMISSIVE_STRENGTH: &str = "KHR_materials_emissive_strength";
const TRANSFORM: &str = "KHR_texture_transform";

impl PbrFinish {
    /// Adds to a `material` that has its base colour. `textures` has each map's index in the file.
    pub(super) fn describe(&self, material: &mut Value, textures: &[usize], extensions: &mut Vec<&'static str>) {
        let factors = &self.factors;
        let strength = factors.emission.max_element().max(1.0);
        material["pbrMetallicRoughness"]["metallicFactor"] = factors.metallic.into();
        material["pbrMetallicRoughness"]["roughnessFactor"] = factors.roughness.into();
        material["emissiveFactor"] = json!(factors.emission / strength);
        if strength > 1.0 {
            material["extensions"][EMISSIVE_STRENGTH] = json!({ "emissiveStrength": strength });
        }
        if factors.specular_color != Vec3::ONE || factors.specular_weight != 1.0 {
            material["extensions"][SPECULAR] =
                json!({ "specularColorFactor": factors.specular_color, "specularFactor": factors.specular_weight });
        }
        for (map, &texture) in self.maps.iter().zip(textures) {
            let mut entry = texture_use(map, texture);
            extensions.extend(entry.get("extensions").map(|_| TRANSFORM));
            match map.kind {
                MapKind::Normal => {
                    entry["scale"] = factors.normal_scale.into();
                    material["normalTexture"] = entry;
                }
                MapKind::Occlusion => {
                    entry["strength"] = factors.occlusion_strength.into();
                    material["occlusionTexture"] = entry;
                }
                MapKind::Roughness | MapKind::Metallic => {
                    material["pbrMetallicRoughness"]["metallicRoughnessTexture"] = entry
                }
                MapKind::Emissive => material["emissiveTexture"] = entry,
                MapKind::Specular => material["extensions"][SPECULAR]["specularColorTexture"] = entry,
            }
        }
        let is_used = |name: &&str| material.get("extensions").is_some_and(|used| used.get(name).is_some());
        extensions.extend([SPECULAR, EMISSIVE_STRENGTH].into_iter().filter(is_used));
    }
}

fn texture_use(map: &Map, texture: usize) -> Value {
    let mut entry = json!({ "index": texture, "texCoord": map.uv_set });
    if !map.transform.abs_diff_eq(Affine2::IDENTITY, 1e-7) {
        // The extension's rotation is counter-clockwise as the picture is seen, where v runs down.
        let (scale, angle, offset) = map.transform.to_scale_angle_translation();
        entry["extensions"][TRANSFORM] = json!({ "offset": offset, "rotation": -angle, "scale": scale });
    }
    entry
}
