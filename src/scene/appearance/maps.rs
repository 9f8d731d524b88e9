//! Replacing or switching off the maps of a physically based material.

use std::ops::{Index, IndexMut};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::data::MapKind;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MapSettings {
    pub file: Option<PathBuf>,
    /// False also removes the map that a model's file brings.
    pub enabled: Option<bool>,
}

macro_rules! material_maps {
    ($($field:ident: $kind:ident,)+) => {
        /// The settings for each [`MapKind`].
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        pub struct MaterialMaps {
            $(#[serde(skip_serializing_if = "crate::scene::is_default")] pub $field: MapSettings,)+
        }

        impl MaterialMaps {
            pub fn files_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
                [$(&mut self.$field.file),+].into_iter().flatten()
            }
        }

        impl Index<MapKind> for MaterialMaps {
            type Output = MapSettings;

            fn index(&self, kind: MapKind) -> &MapSettings {
                match kind { $(MapKind::$kind => &self.$field,)+ }
            }
        }

        impl IndexMut<MapKind> for MaterialMaps {
            fn index_mut(&mut self, kind: MapKind) -> &mut MapSettings {
                match kind { $(MapKind::$kind => &mut self.$field,)+ }
            }
        }
    };
}

material_maps! {
    normal: Normal,
    roughness: Roughness,
    metallic: Metallic,
    occlusion: Occlusion,
    emissive: Emissive,
    specular: Specular,
}
