//! Which material, overrides and pictures each part of a model has.

mod loading;
mod pbr;
mod resolved;
mod udim;

use std::ops::Deref;
use std::path::{Path, PathBuf};

use glam::{Vec3, Vec4};
pub use pbr::{MapSlot, ResolvedPbr, is_pbr};
pub use resolved::{ResolvedMaterial, TextureSlot};

use super::file_cache::{LoadHandle, files_of};
use crate::base::{Handle, Progress, Result, Task};
use crate::data::picture::Picture;
use crate::data::{EnvironmentMap, MapKind, Material, Model, Part, PictureSource};
use crate::scene::{MaterialSettings, Object, PartSettings, TextureSettings, Texturing};

/// A model's materials, each with its picture.
#[derive(Clone, PartialEq)]
pub struct MaterialTable {
    pub slots: Vec<MaterialSlot>,
    /// Into `slots`, for each part.
    pub slot_of_part: Vec<usize>,
}

/// What several parts have in common. It dereferences to its first layer's picture.
#[derive(Clone, PartialEq)]
pub struct MaterialSlot {
    /// The file's own material.
    pub material: Material,
    /// The names of the [`PartSettings`] that apply.
    pub overrides: Vec<String>,
    has_vertex_colors: bool,
    base: LayerPicture,
    /// One for each of the object's further layers.
    layers: Vec<LayerPicture>,
    /// These are read only for physically based shading.
    maps: Vec<LayerPicture>,
    environment: Option<Panorama>,
}

/// The user's own environment.
#[derive(Clone)]
struct Panorama {
    file: PathBuf,
    map: Option<Handle<EnvironmentMap>>,
    load: LoadHandle<Handle<EnvironmentMap>>,
}

impl PartialEq for Panorama {
    fn eq(&self, other: &Self) -> bool {
        (&self.file, &self.map) == (&other.file, &other.map)
    }
}

/// The picture of one texture layer or map.
#[derive(Clone, Default)]
pub struct LayerPicture {
    pub source: Option<PictureSource>,
    pub picture: Option<Handle<Picture>>,
    /// `None` for a layer.
    kind: Option<MapKind>,
    /// What is read for `source`, which differs if that names a UDIM set.
    read: Option<PictureSource>,
    resample: Option<[u32; 2]>,
    load: Option<LoadHandle<Handle<Picture>>>,
}

impl PartialEq for LayerPicture {
    fn eq(&self, other: &Self) -> bool {
        let Self { source, picture, kind, read, resample, load: _ } = self;
        (source, picture, kind, read, resample)
            == (&other.source, &other.picture, &other.kind, &other.read, &other.resample)
    }
}

impl Deref for MaterialSlot {
    type Target = LayerPicture;

    fn deref(&self) -> &LayerPicture {
        &self.base
    }
}

impl MaterialSlot {
    fn of(material: Option<&Material>, has_vertex_colors: bool, overrides: Vec<String>) -> Self {
        let material = material.cloned().unwrap_or_else(|| plain_material(has_vertex_colors));
        let (base, layers, maps, environment) = Default::default();
        Self { material, overrides, has_vertex_colors, base, layers, maps, environment }
    }

    /// One for each texture unit, in order.
    pub fn pictures(&self) -> impl Iterator<Item = &LayerPicture> {
        [&self.base].into_iter().chain(&self.layers)
    }

    /// `None` if `object` hides the parts that have it. Only a skin has the object's textures.
    pub fn resolve(&self, object: &Object, is_skin: bool) -> Option<ResolvedMaterial> {
        if self.applying(&object.parts).any(|part| part.visible == Some(false)) {
            return None;
        }
        let bare = TextureSettings::default();
        let mut overrides = self.overrides_in(object);
        if !is_skin {
            overrides[0].1 = &bare;
        }
        let mut resolved = ResolvedMaterial::resolve(&self.material, &overrides, None);
        resolved.base.set_picture(self.picture_for(0, &resolved.base.texturing));
        for (index, settings) in object.layers.iter().enumerate().filter(|_| is_skin) {
            let mut slot = TextureSlot { texturing: Texturing::of_layer(settings), picture: None };
            slot.set_picture(self.picture_for(index + 1, &slot.texturing));
            resolved.layers.push(slot);
        }
        resolved.pbr = (is_skin && is_pbr(&overrides)).then(|| self.pbr(&overrides));
        resolved.set_fragment_state(object.alpha_test, object.blend);
        if !self.has_vertex_colors {
            resolved.use_diffuse_as_color();
        }
        Some(resolved)
    }

    /// Its physically based material under `overrides`, with the maps that have been read.
    pub fn pbr(&self, overrides: &[(&MaterialSettings, &TextureSettings)]) -> ResolvedPbr {
        let picture =
            |source: &PictureSource| self.maps.iter().find(|map| map.source.as_ref() == Some(source))?.picture.clone();
        let mut pbr = ResolvedPbr::resolve(&self.material, overrides, |source| picture(source).is_some());
        for MapSlot { slot, .. } in &mut pbr.maps {
            slot.set_picture(slot.texturing.source.as_ref().and_then(picture));
        }
        ResolvedPbr { environment: self.environment.as_ref().and_then(|panorama| panorama.map.clone()), ..pbr }
    }

    /// The object's own settings, and then those of the parts that apply.
    pub fn overrides_in<'a>(&self, object: &'a Object) -> Vec<(&'a MaterialSettings, &'a TextureSettings)> {
        let parts = self.applying(&object.parts).map(|part| (&part.material, &part.texture));
        [(&object.material, &object.texture)].into_iter().chain(parts).collect()
    }

    /// The table may be older than the settings. A picture that moved to another unit follows at once, and one that
    /// is still being read leaves the unit's last picture showing.
    fn picture_for(&self, unit: usize, texturing: &Texturing) -> Option<Handle<Picture>> {
        texturing.source.as_ref()?;
        let is_it = |layer: &&LayerPicture| layer.source == texturing.source && layer.resample == texturing.resample;
        self.pictures().find(is_it).or_else(|| self.pictures().nth(unit))?.picture.clone()
    }

    /// The first texture unit's settings, whether or not its parts are hidden.
    pub(super) fn texturing(&self, object: &Object) -> Texturing {
        let texturing = Texturing::resolve(&self.material, self.overrides_in(object).into_iter().map(|pair| pair.1));
        let mut slot = TextureSlot { texturing, picture: None };
        slot.set_picture(self.picture.clone());
        slot.texturing
    }

    fn applying<'a>(&self, parts: &'a [PartSettings]) -> impl Iterator<Item = &'a PartSettings> {
        parts.iter().filter(|part| self.overrides.contains(&part.name))
    }
}

impl MaterialTable {
    /// Every layer and map of every slot.
    pub fn pictures(&self) -> impl Iterator<Item = &LayerPicture> {
        self.slots.iter().flat_map(|slot| slot.pictures().chain(&slot.maps))
    }

    pub fn has_maps(&self) -> bool {
        self.slots.iter().any(|slot| !slot.maps.is_empty())
    }

    /// Whether the surface needs tangents.
    pub fn has_normal_maps(&self) -> bool {
        self.pictures().any(|layer| layer.kind == Some(MapKind::Normal))
    }

    pub fn has_pictures(&self) -> bool {
        self.pictures().any(|layer| layer.source.is_some())
    }

    /// The files of its pictures and its environment.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let environment = self.slots.iter().find_map(|slot| slot.environment.as_ref()).map(|it| it.file.as_path());
        self.pictures().flat_map(|layer| &layer.read).flat_map(files_of).chain(environment)
    }
}

impl super::Content {
    /// The index of the slot that stands for the part of this name, or for the whole: its first with a picture, or
    /// else its first.
    pub fn slot_for(&self, part_name: Option<&String>) -> Option<usize> {
        let (model, table) = (&self.main.surface.source, &self.main.table);
        let is_named = |part: &Part| part_name.is_none_or(|name| names_of(model, part).any(|own| own == name));
        let named = model.parts.iter().zip(&table.slot_of_part).filter(|(part, _)| is_named(part));
        named.map(|(_, &slot)| slot).min_by_key(|&slot| table.slots[slot].picture.is_none())
    }
}

/// The table of lines, points or an extract: one part with no picture.
#[derive(Clone, PartialEq)]
pub(super) struct PlainTable {
    pub has_colors: bool,
}

impl Task for PlainTable {
    type Output = MaterialTable;

    fn run(&self, _: &Progress) -> Result<MaterialTable> {
        Ok(MaterialTable { slots: vec![MaterialSlot::of(None, self.has_colors, Vec::new())], slot_of_part: vec![0] })
    }
}

/// The names by which [`PartSettings`] reach a part: its node's, those above it, and its material's.
pub fn names_of<'a>(model: &'a Model, part: &Part) -> impl Iterator<Item = &'a String> {
    let nodes = std::iter::successors(part.node, |&node| model.nodes[node].parent).map(|node| &model.nodes[node].name);
    nodes.chain(part.material.map(|material| &model.materials[material].name))
}

/// OpenGL's default material, or white where the vertices bring colours of their own.
fn plain_material(has_colors: bool) -> Material {
    match has_colors {
        true => Material { ambient: Vec3::ONE, diffuse: Vec4::ONE, ..Material::default() },
        false => Material::default(),
    }
}
