//! Which material, overrides and pictures each part of a model has.

mod resolved;

use std::collections::HashMap;
use std::ops::Deref;
use std::path::Path;

use glam::{Vec3, Vec4};
pub use resolved::{ResolvedMaterial, TextureSlot};

use super::file_cache::{LoadHandle, files_of};
use super::{FileCache, Problem};
use crate::base::{Error, Handle, Progress, Result, Task};
use crate::data::picture::Picture;
use crate::data::{Material, Model, Part, PictureSource};
use crate::scene::{Object, PartSettings, TextureSettings, Texturing};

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
}

/// The picture of one texture layer.
#[derive(Clone, Default)]
pub struct LayerPicture {
    pub source: Option<PictureSource>,
    pub picture: Option<Handle<Picture>>,
    resample: Option<[u32; 2]>,
    load: Option<LoadHandle<Handle<Picture>>>,
}

impl PartialEq for LayerPicture {
    fn eq(&self, other: &Self) -> bool {
        let Self { source, picture, resample, load: _ } = self;
        (source, picture, resample) == (&other.source, &other.picture, &other.resample)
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
        Self { material, overrides, has_vertex_colors, base: LayerPicture::default(), layers: Vec::new() }
    }

    /// One for each texture unit, in order.
    pub fn pictures(&self) -> impl Iterator<Item = &LayerPicture> {
        [&self.base].into_iter().chain(&self.layers)
    }

    /// `None` if `object` hides the parts that have it. Only a skin has the object's textures.
    pub fn resolve(&self, object: &Object, is_skin: bool) -> Option<ResolvedMaterial> {
        let (parts, bare): (Vec<_>, _) = (self.applying(&object.parts).collect(), TextureSettings::default());
        if parts.iter().any(|part| part.visible == Some(false)) {
            return None;
        }
        let own = [(&object.material, if is_skin { &object.texture } else { &bare })];
        let overrides: Vec<_> =
            own.into_iter().chain(parts.iter().map(|part| (&part.material, &part.texture))).collect();
        let mut resolved = ResolvedMaterial::resolve(&self.material, &overrides, None);
        resolved.base.picture = self.picture_for(0, &resolved.base.texturing);
        for (index, settings) in object.layers.iter().enumerate().filter(|_| is_skin) {
            let texturing = Texturing::of_layer(settings);
            resolved.layers.push(TextureSlot { picture: self.picture_for(index + 1, &texturing), texturing });
        }
        resolved.set_fragment_state(object.alpha_test, object.blend);
        if !self.has_vertex_colors {
            resolved.use_diffuse_as_color();
        }
        Some(resolved)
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
        let load = |Texturing { source, resample, .. }| LayerPicture {
            load: source.as_ref().map(|source| files.picture(source, resample, force_tiles)),
            picture: None,
            source,
            resample,
        };
        let slot_of = |part: &Part| {
            let is_named = |name: &String| names_of(model, part).any(|own| own == name);
            let overrides: Vec<_> =
                object.parts.iter().map(|part| &part.name).filter(|name| is_named(name)).cloned().collect();
            *known.entry((part.material, overrides.clone())).or_insert_with(|| {
                let material = part.material.map(|index| &model.materials[index]);
                let mut slot = MaterialSlot::of(material, model.mesh.colors.is_some(), overrides);
                slot.base = load(slot.texturing(object));
                slot.layers = object.layers.iter().map(Texturing::of_layer).map(load).collect();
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
        for MaterialSlot { material, base, layers, .. } in &mut self.slots {
            for layer in [base].into_iter().chain(layers) {
                let (Some(load), Some(source)) = (&layer.load, &layer.source) else { continue };
                layer.picture = match load.wait_unless_cancelled(progress) {
                    Ok(picture) => {
                        problems.extend(picture.warnings().iter().map(Problem::from));
                        Some(picture.clone())
                    }
                    Err(Error::Cancelled) if progress.is_cancelled() => return Err(Error::Cancelled),
                    Err(error) => {
                        let is_error = material.texture.as_ref().is_none_or(|texture| texture.picture != *source);
                        problems.push(Problem { is_error, ..Problem::error(error, files_of(source)) });
                        let mut earlier = previous.iter().flat_map(|table| table.pictures());
                        earlier.find(|earlier| earlier.source == layer.source).and_then(|it| it.picture.clone())
                    }
                };
            }
        }
        Ok(previous.filter(|previous| ***previous == self).cloned().unwrap_or_else(|| Handle::new(self)))
    }

    /// Every layer of every slot.
    pub fn pictures(&self) -> impl Iterator<Item = &LayerPicture> {
        self.slots.iter().flat_map(MaterialSlot::pictures)
    }

    pub fn has_pictures(&self) -> bool {
        self.pictures().any(|layer| layer.source.is_some())
    }

    /// The files of its pictures.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.pictures().flat_map(|layer| &layer.source).flat_map(files_of)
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
