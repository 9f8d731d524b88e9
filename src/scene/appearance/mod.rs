//! Material and texture settings, each an optional override of what a file brings.

mod combine;
mod maps;
mod material;
mod overlay;
mod texture;
mod texturing;
mod variant;

pub use combine::*;
pub use maps::*;
pub use material::*;
pub use overlay::*;
use serde::{Deserialize, Serialize};
pub use texture::*;
pub use texturing::*;
pub use variant::*;

use super::check::{Checked, each, require, under, within};
use super::{Object, is_default, ranges};
use crate::filters::UvProjection;

/// An object's `texture` and its `layers` together. Fixed-function hardware commonly had as many units.
pub const MAX_TEXTURE_UNITS: usize = 4;

/// Overrides for the parts of a file's model that lie under the object or group `name`, or use the material `name`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PartSettings {
    pub name: String,
    pub visible: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub material: MaterialSettings,
    #[serde(skip_serializing_if = "is_default")]
    pub texture: TextureSettings,
}

impl Object {
    /// Its `texture` and then its `layers`.
    pub fn textures_mut(&mut self) -> impl Iterator<Item = &mut TextureSettings> {
        [&mut self.texture].into_iter().chain(&mut self.layers)
    }

    /// The files that replace its maps and those of its parts.
    pub fn map_files_mut(&mut self) -> impl Iterator<Item = &mut std::path::PathBuf> {
        let materials = self.parts.iter_mut().map(|part| &mut part.material).chain([&mut self.material]);
        materials.flat_map(|material| material.maps.files_mut())
    }

    /// The projection that replaces its mesh's uv, whichever layer names it.
    pub fn mesh_projection(&self) -> Option<UvProjection> {
        [&self.texture].into_iter().chain(&self.layers).find_map(TextureSettings::mesh_projection)
    }

    /// Sets the projection of `layer`. The layers that share the mesh's uv with it follow.
    pub fn set_projection(&mut self, layer: usize, projection: Option<TextureProjection>) {
        let is_for_mesh = projection.and_then(TextureProjection::on_mesh).is_some();
        for (index, settings) in self.textures_mut().enumerate() {
            if index == layer || (is_for_mesh && settings.mesh_projection().is_some()) {
                settings.projection = projection;
            }
        }
    }
}

/// Checks the materials and textures of an object and of its parts.
pub(super) fn check_appearance(object: &Object) -> Checked {
    let check_pair = |material: &MaterialSettings, texture: &TextureSettings| {
        within(material.shininess, ranges::EXPONENT, "material.shininess")?;
        within(material.metallic, ranges::FRACTION, "material.metallic")?;
        within(material.roughness, ranges::FRACTION, "material.roughness")?;
        within(material.occlusion_strength, ranges::FRACTION, "material.occlusion_strength")?;
        under("texture", texture.check())
    };
    check_pair(&object.material, &object.texture)?;
    check_crs(object.crs.as_deref())?;
    within(object.alpha_test, ranges::FRACTION, "alpha_test")?;
    let most = MAX_TEXTURE_UNITS - 1;
    require(object.layers.len() <= most, "layers", format_args!("there can be at most {most} besides `texture`"))?;
    each("layers", &object.layers, |layer| {
        let projects_alike = layer.mesh_projection().is_none_or(|it| Some(it) == object.mesh_projection());
        require(projects_alike, "projection", "the layers share the mesh's uv, so only one projection can replace it")?;
        layer.check()
    })?;
    each("parts", &object.parts, |part| check_pair(&part.material, &part.texture))
}
