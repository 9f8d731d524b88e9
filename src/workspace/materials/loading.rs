//! Making a model's table of materials, and reading its pictures.

use std::collections::HashMap;
use std::path::Path;

use super::{LayerPicture, MaterialSlot, MaterialTable, Panorama, ResolvedPbr, is_pbr, names_of, udim};
use crate::base::{Error, Handle, Progress, Result};
use crate::data::{MapKind, Material, Model, Part, PictureSource};
use crate::filters::environment::studio;
use crate::scene::{Object, Texturing};
use crate::workspace::{FileCache, Problem, files_of};

/// A picture that a slot wants, and how its parts lie on it.
struct Wanted {
    texturing: Texturing,
    kind: Option<MapKind>,
    uses_second_uvs: bool,
}

impl Wanted {
    /// The first layer, the further ones, and then the maps.
    fn by(slot: &MaterialSlot, object: &Object) -> Vec<Self> {
        let layers = [slot.texturing(object)].into_iter().chain(object.layers.iter().map(Texturing::of_layer));
        let mut wanted: Vec<_> =
            layers.map(|texturing| Self { texturing, kind: None, uses_second_uvs: false }).collect();
        let overrides = slot.overrides_in(object);
        if is_pbr(&overrides) {
            for map in ResolvedPbr::resolve(&slot.material, &overrides, |_| true).maps {
                wanted.push(Self {
                    texturing: map.slot.texturing,
                    kind: Some(map.kind),
                    uses_second_uvs: map.uses_second_uvs,
                });
            }
        }
        wanted
    }

    /// The colour that changes a surface least.
    fn blank(&self) -> [u8; 3] {
        match self.kind {
            Some(MapKind::Normal) => [128, 128, 255],
            Some(MapKind::Emissive) => [0; 3],
            // A picture that holds occlusion, roughness and metal together must be blank in one way.
            Some(MapKind::Occlusion | MapKind::Roughness | MapKind::Metallic) => [255, 255, 0],
            Some(MapKind::Specular) | None => [255; 3],
        }
    }
}

impl MaterialTable {
    /// The table of `model` under `object`'s settings, with its pictures on the way. `environment` is the panorama that
    /// lights the scene.
    pub(in crate::workspace) fn start(
        model: &Model,
        object: &Object,
        environment: Option<&Path>,
        force_tiles: bool,
        files: &FileCache,
    ) -> Self {
        let (mut slots, mut known) = (Vec::new(), HashMap::new());
        let slot_of = |part: &Part| {
            let is_named = |name: &String| names_of(model, part).any(|own| own == name);
            let overrides: Vec<_> =
                object.parts.iter().map(|part| &part.name).filter(|name| is_named(name)).cloned().collect();
            *known.entry((part.material, overrides.clone())).or_insert_with(|| {
                let material = part.material.map(|index| &model.materials[index]);
                slots.push(MaterialSlot::of(material, model.mesh.colors.is_some(), overrides));
                slots.len() - 1
            })
        };
        let slot_of_part: Vec<_> = model.parts.iter().map(slot_of).collect();
        let wanted: Vec<_> = slots.iter().map(|slot| Wanted::by(slot, object)).collect();
        let sets = udim_sets(model, &slot_of_part, &wanted);
        for (slot, wanted) in slots.iter_mut().zip(&wanted) {
            let mut pictures =
                wanted.iter().map(|Wanted { texturing: Texturing { source, resample, .. }, kind, .. }| {
                    let read = source.as_ref().map(|source| sets.get(source).unwrap_or(source).clone());
                    let load = read.as_ref().map(|read| files.picture(read, *resample, force_tiles));
                    LayerPicture { source: source.clone(), picture: None, kind: *kind, read, resample: *resample, load }
                });
            slot.base = pictures.next().unwrap_or_default();
            (slot.layers, slot.maps) = pictures.partition(|picture| picture.kind.is_none());
            let file = environment.filter(|_| is_pbr(&slot.overrides_in(object)));
            slot.environment =
                file.map(|file| Panorama { file: file.into(), map: None, load: files.environment(file) });
        }
        if environment.is_none() && slots.iter().any(|slot| is_pbr(&slot.overrides_in(object))) {
            // The renderer would otherwise make it on the window's own thread.
            studio();
        }
        Self { slots, slot_of_part }
    }

    /// Waits for the pictures. One that cannot be read keeps what `previous` had for it, or else leaves its parts bare.
    /// A table that comes out the same as `previous` is that one.
    pub(in crate::workspace) fn finish(
        mut self,
        previous: Option<&Handle<Self>>,
        problems: &mut Vec<Problem>,
        progress: &Progress,
    ) -> Result<Handle<Self>> {
        let mut report = |problem: Problem| {
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        };
        for MaterialSlot { material, base, layers, maps, environment, .. } in &mut self.slots {
            for layer in [base].into_iter().chain(layers).chain(maps) {
                let (Some(load), Some(source), Some(read)) = (&layer.load, &layer.source, &layer.read) else {
                    continue;
                };
                layer.picture = match load.wait_unless_cancelled(progress) {
                    Ok(picture) => {
                        picture.warnings().iter().map(Problem::from).for_each(&mut report);
                        Some(picture.clone())
                    }
                    Err(Error::Cancelled) if progress.is_cancelled() => return Err(Error::Cancelled),
                    Err(error) => {
                        report(Problem {
                            is_error: !brings(material, source),
                            ..Problem::error(error, files_of(read))
                        });
                        let mut earlier = previous.iter().flat_map(|table| table.pictures());
                        earlier.find(|earlier| earlier.source == layer.source).and_then(|it| it.picture.clone())
                    }
                };
            }
            let Some(Panorama { file, map, load }) = environment else { continue };
            match load.wait_unless_cancelled(progress) {
                Ok(loaded) => *map = Some(loaded.clone()),
                Err(Error::Cancelled) if progress.is_cancelled() => return Err(Error::Cancelled),
                Err(error) => report(Problem::error(error, [file.as_path()])),
            }
        }
        Ok(previous.filter(|previous| ***previous == self).cloned().unwrap_or_else(|| Handle::new(self)))
    }
}

/// Whether it is the model's file that names `source`, and not the scene.
fn brings(material: &Material, source: &PictureSource) -> bool {
    material.textures().any(|texture| texture.picture == *source)
}

/// The set that is read for each picture that is one. All the slots that name a picture share it.
fn udim_sets<'a>(
    model: &Model,
    slot_of_part: &[usize],
    wanted: &'a [Vec<Wanted>],
) -> HashMap<&'a PictureSource, PictureSource> {
    let may_be_set =
        |it: &&Wanted| it.texturing.tex_gen.is_none() && it.texturing.source.as_ref().is_some_and(udim::may_be_set);
    let candidates: Vec<Vec<_>> = wanted.iter().map(|wanted| wanted.iter().filter(may_be_set).collect()).collect();
    let mut uses = HashMap::new();
    for (part, &slot) in model.parts.iter().zip(slot_of_part) {
        for (it, source) in candidates[slot].iter().filter_map(|it| Some((it, it.texturing.source.as_ref()?))) {
            let picture_from_uv = it.texturing.picture_from_uv();
            let (_, all) = uses.entry(source).or_insert((it.blank(), Vec::new()));
            all.push(udim::Use { part, picture_from_uv, uses_second_uvs: it.uses_second_uvs });
        }
    }
    let set = |(source, (blank, uses)): (_, (_, Vec<_>))| Some((source, udim::as_set(source, model, &uses, blank)?));
    uses.into_iter().filter_map(set).collect()
}
