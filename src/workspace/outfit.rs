//! Which material, overrides and picture each part of a model wears.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::library::{Loan, files_of};
use super::request::Request;
use super::{Library, Problem};
use crate::base::Handle;
use crate::data::picture::Picture;
use crate::data::{AlphaMode, Material, Model, Part, PictureSource};
use crate::scene::{MaterialSettings, Object, PartSettings, TextureSettings, Texturing};

/// What several parts have in common.
#[derive(Clone)]
pub struct Outfit {
    /// The file's own material.
    pub material: Material,
    /// The names of the [`PartSettings`] that apply.
    pub overrides: Vec<String>,
    pub source: Option<PictureSource>,
    pub picture: Option<Handle<Picture>>,
    loan: Option<Loan<Handle<Picture>>>,
}

/// A part's material and texture with every override applied.
#[derive(Clone, PartialEq)]
pub struct Look {
    pub material: Material,
    pub texturing: Texturing,
    pub picture: Option<Handle<Picture>>,
}

impl Look {
    /// The look of a part whose file gives it `material`, under layers of overrides of which the last wins.
    pub fn resolve(
        material: &Material,
        layers: &[(&MaterialSettings, &TextureSettings)],
        picture: Option<Handle<Picture>>,
    ) -> Self {
        let texturing = Texturing::resolve(material, layers.iter().map(|layer| layer.1));
        let mut material = Material { texture: None, ..material.clone() };
        for (settings, texture) in layers {
            settings.apply(&mut material);
            // The file's alpha mode was meant for the file's own picture.
            if texture.file.is_some() {
                material.alpha_mode = AlphaMode::Blend;
            }
        }
        Self { material, texturing, picture }
    }
}

impl Outfit {
    /// `None` if `object` hides the parts that wear it.
    pub fn look(&self, object: &Object) -> Option<Look> {
        let parts: Vec<_> = self.applying(&object.parts).collect();
        let own = [(&object.material, &object.texture)];
        let layers: Vec<_> = own.into_iter().chain(parts.iter().map(|part| (&part.material, &part.texture))).collect();
        parts
            .iter()
            .all(|part| part.visible != Some(false))
            .then(|| Look::resolve(&self.material, &layers, self.picture.clone()))
    }

    pub(super) fn applying<'a>(&self, parts: &'a [PartSettings]) -> impl Iterator<Item = &'a PartSettings> {
        parts.iter().filter(|part| self.overrides.contains(&part.name))
    }
}

/// The outfits of a model, with their pictures on the way.
#[derive(Clone)]
pub struct Wardrobe {
    pub outfits: Vec<Outfit>,
    /// Into `outfits`, for each part.
    pub outfit_of_part: Vec<usize>,
}

impl Wardrobe {
    pub(super) fn order(model: &Model, request: &Request, library: &Library) -> Self {
        let mut outfits = Vec::new();
        let mut known = HashMap::new();
        let outfit_of = |part: &Part| {
            let is_named = |name: &String| names_of(model, part).any(|own| own == name);
            let overrides: Vec<_> =
                request.parts.iter().map(|part| &part.name).filter(|name| is_named(name)).cloned().collect();
            *known.entry((part.material, overrides.clone())).or_insert_with(|| {
                let material =
                    part.material.map_or_else(|| plain_material(model), |index| model.materials[index].clone());
                let mut outfit = Outfit { material, overrides, source: None, picture: None, loan: None };
                let layers =
                    [&request.texture].into_iter().chain(outfit.applying(&request.parts).map(|part| &part.texture));
                let Texturing { source, resample, .. } = Texturing::resolve(&outfit.material, layers);
                outfit.loan = source.as_ref().map(|source| library.picture(source, resample, request.force_tiles));
                outfit.source = source;
                outfits.push(outfit);
                outfits.len() - 1
            })
        };
        let outfit_of_part = model.parts.iter().map(outfit_of).collect();
        Self { outfits, outfit_of_part }
    }

    pub fn has_pictures(&self) -> bool {
        self.outfits.iter().any(|outfit| outfit.source.is_some())
    }

    /// Waits for the pictures. One that cannot be read keeps what `previous` had for it, or else leaves its parts bare.
    pub(super) fn receive(&mut self, previous: Option<&Self>, problems: &mut Vec<Problem>) {
        for outfit in &mut self.outfits {
            let (Some(loan), Some(source)) = (&outfit.loan, &outfit.source) else { continue };
            match loan.wait() {
                Ok(picture) => {
                    problems.extend(picture.warnings().iter().map(Problem::from));
                    outfit.picture = Some(picture.clone());
                }
                Err(message) => {
                    let is_the_files_own =
                        outfit.material.texture.as_ref().is_some_and(|texture| texture.picture == *source);
                    problems.push(Problem { is_error: !is_the_files_own, ..Problem::error(message, files_of(source)) });
                    let mut earlier = previous.iter().flat_map(|wardrobe| &wardrobe.outfits);
                    outfit.picture = earlier
                        .find(|earlier| earlier.source == outfit.source)
                        .and_then(|earlier| earlier.picture.clone());
                }
            }
        }
    }
}

/// The names by which [`PartSettings`] reach a part: its node's, those above it, and its material's.
pub fn names_of<'a>(model: &'a Model, part: &Part) -> impl Iterator<Item = &'a String> {
    let nodes = std::iter::successors(part.node, |&node| model.nodes[node].parent).map(|node| &model.nodes[node].name);
    nodes.chain(part.material.map(|material| &model.materials[material].name))
}

/// OpenGL's default material, or white where the vertices bring colours of their own.
fn plain_material(model: &Model) -> Material {
    match model.mesh.colors {
        Some(_) => Material { ambient: Vec3::ONE, diffuse: Vec4::ONE, ..Material::default() },
        None => Material::default(),
    }
}
