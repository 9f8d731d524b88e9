//! Which material, overrides and pictures each part of a model has.

use std::collections::HashMap;
use std::path::Path;

use glam::{Vec3, Vec4};

use super::file_cache::{LoadHandle, files_of};
use super::{FileCache, Problem};
use crate::base::{Error, Handle, Progress, Result, Task};
use crate::data::picture::Picture;
use crate::data::{AlphaMode, Material, Model, Part, PictureSource};
use crate::scene::{MaterialSettings, Object, PartSettings, TextureSettings, Texturing};

/// A model's materials, each with its picture.
#[derive(Clone, PartialEq)]
pub struct MaterialTable {
    pub slots: Vec<MaterialSlot>,
    /// Into `slots`, for each part.
    pub slot_of_part: Vec<usize>,
}

/// What several parts have in common.
#[derive(Clone)]
pub struct MaterialSlot {
    /// The file's own material.
    pub material: Material,
    /// The names of the [`PartSettings`] that apply.
    pub overrides: Vec<String>,
    pub source: Option<PictureSource>,
    pub picture: Option<Handle<Picture>>,
    load: Option<LoadHandle<Handle<Picture>>>,
}

impl PartialEq for MaterialSlot {
    fn eq(&self, other: &Self) -> bool {
        let Self { material, overrides, source, picture, load: _ } = self;
        (material, overrides, source, picture) == (&other.material, &other.overrides, &other.source, &other.picture)
    }
}

/// A part's material and textures with every override applied.
#[derive(Clone, PartialEq)]
pub struct ResolvedMaterial {
    pub material: Material,
    /// The first texture unit.
    pub base: TextureSlot,
    /// The texture units after it, in order.
    pub layers: Vec<TextureSlot>,
}

/// One texture unit.
#[derive(Clone, PartialEq)]
pub struct TextureSlot {
    pub texturing: Texturing,
    pub picture: Option<Handle<Picture>>,
}

impl ResolvedMaterial {
    /// A part whose file gives it `material`, under `overrides` of which the last wins.
    pub fn resolve(
        material: &Material,
        overrides: &[(&MaterialSettings, &TextureSettings)],
        picture: Option<Handle<Picture>>,
    ) -> Self {
        let texturing = Texturing::resolve(material, overrides.iter().map(|pair| pair.1));
        let mut material = Material { texture: None, ..material.clone() };
        for (settings, texture) in overrides {
            settings.apply(&mut material);
            // The file's alpha mode was meant for the file's own picture.
            if texture.file.is_some() {
                material.alpha_mode = AlphaMode::Blend;
            }
        }
        Self { material, base: TextureSlot { texturing, picture }, layers: Vec::new() }
    }

    /// `material` with no picture and no overrides.
    pub fn plain(material: &Material) -> Self {
        Self::resolve(material, &[], None)
    }
}

impl MaterialSlot {
    fn of(material: Material, overrides: Vec<String>) -> Self {
        Self { material, overrides, source: None, picture: None, load: None }
    }

    /// `None` if `object` hides the parts that have it. Only a skin has the object's textures.
    pub fn resolve(&self, object: &Object, is_skin: bool) -> Option<ResolvedMaterial> {
        let (parts, bare): (Vec<_>, _) = (self.applying(&object.parts).collect(), TextureSettings::default());
        let own = [(&object.material, if is_skin { &object.texture } else { &bare })];
        let overrides: Vec<_> =
            own.into_iter().chain(parts.iter().map(|part| (&part.material, &part.texture))).collect();
        let is_visible = parts.iter().all(|part| part.visible != Some(false));
        is_visible.then(|| ResolvedMaterial::resolve(&self.material, &overrides, self.picture.clone()))
    }

    /// The first texture unit's settings, whether or not its parts are hidden.
    pub(super) fn texturing(&self, object: &Object) -> Texturing {
        let overrides = [&object.texture].into_iter().chain(self.applying(&object.parts).map(|part| &part.texture));
        Texturing::resolve(&self.material, overrides)
    }

    fn applying<'a>(&self, parts: &'a [PartSettings]) -> impl Iterator<Item = &'a PartSettings> {
        parts.iter().filter(|part| self.overrides.contains(&part.name))
    }
}

impl MaterialTable {
    /// The table of `model` under `object`'s settings, with its pictures on the way.
    pub(super) fn start(model: &Model, object: &Object, force_tiles: bool, files: &FileCache) -> Self {
        let mut slots = Vec::new();
        let mut known = HashMap::new();
        let slot_of = |part: &Part| {
            let is_named = |name: &String| names_of(model, part).any(|own| own == name);
            let overrides: Vec<_> =
                object.parts.iter().map(|part| &part.name).filter(|name| is_named(name)).cloned().collect();
            *known.entry((part.material, overrides.clone())).or_insert_with(|| {
                let plain = || plain_material(model.mesh.colors.is_some());
                let mut slot = MaterialSlot::of(
                    part.material.map_or_else(plain, |index| model.materials[index].clone()),
                    overrides,
                );
                let Texturing { source, resample, .. } = slot.texturing(object);
                slot.load = source.as_ref().map(|source| files.picture(source, resample, force_tiles));
                slot.source = source;
                slots.push(slot);
                slots.len() - 1
            })
        };
        let slot_of_part = model.parts.iter().map(slot_of).collect();
        Self { slots, slot_of_part }
    }

    /// Waits for the pictures. One that cannot be read keeps what `previous` had for it, or else leaves its parts bare.
    /// A table that comes out the same as `previous` is that one.
    pub(super) fn finish(
        mut self,
        previous: Option<&Handle<Self>>,
        problems: &mut Vec<Problem>,
        progress: &Progress,
    ) -> Result<Handle<Self>> {
        for slot in &mut self.slots {
            let (Some(load), Some(source)) = (&slot.load, &slot.source) else { continue };
            match load.wait_unless_cancelled(progress) {
                Ok(picture) => {
                    problems.extend(picture.warnings().iter().map(Problem::from));
                    slot.picture = Some(picture.clone());
                }
                Err(Error::Cancelled) if progress.is_cancelled() => return Err(Error::Cancelled),
                Err(error) => {
                    let is_the_files_own =
                        slot.material.texture.as_ref().is_some_and(|texture| texture.picture == *source);
                    problems.push(Problem { is_error: !is_the_files_own, ..Problem::error(error, files_of(source)) });
                    let mut earlier = previous.iter().flat_map(|table| &table.slots);
                    slot.picture = earlier
                        .find(|earlier| earlier.source == slot.source)
                        .and_then(|earlier| earlier.picture.clone());
                }
            }
        }
        Ok(previous.filter(|previous| ***previous == self).cloned().unwrap_or_else(|| Handle::new(self)))
    }

    pub fn has_pictures(&self) -> bool {
        self.slots.iter().any(|slot| slot.source.is_some())
    }

    /// The files of its pictures.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.slots.iter().flat_map(|slot| &slot.source).flat_map(files_of)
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
        Ok(MaterialTable {
            slots: vec![MaterialSlot::of(plain_material(self.has_colors), Vec::new())],
            slot_of_part: vec![0],
        })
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
