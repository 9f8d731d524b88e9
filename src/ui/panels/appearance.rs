//! The material and texture overrides of the selected object or part.

use egui::Ui;

use crate::data::Material;
use crate::scene::{MaterialModel, MaterialSettings, Object, PartSettings, TextureSettings, Texturing};
use crate::ui::widgets::note;
use crate::ui::{Context, Selection};
use crate::workspace::{MaterialSlot, ResolvedMaterial, ResolvedPbr, TextureSlot, Workspace, is_pbr};

/// A copy of the overrides, so that a part gets settings of its own only once they are edited.
pub struct Appearance {
    pub material: MaterialSettings,
    pub texture: TextureSettings,
    /// The look without these overrides, but with the picture that is showing.
    pub inherited: ResolvedMaterial,
    pub inherited_model: MaterialModel,
    original: (MaterialSettings, TextureSettings),
    layer: usize,
}

impl Appearance {
    /// The model's own material for the subject, with its pictures.
    pub fn slot<'a>(workspace: &'a Workspace, subject: &Selection) -> Option<&'a MaterialSlot> {
        let content = workspace.content(subject.object)?;
        Some(&content.main.table.slots[content.slot_for(subject.part.as_ref())?])
    }

    /// As [`Appearance::of`], with the texture of `layer`. The object's `texture` is layer 0.
    pub fn of_layer(context: &Context<'_>, subject: &Selection, layer: usize) -> Option<Self> {
        let mut appearance = Self::of(context, subject)?;
        if let Some(index) = layer.checked_sub(1) {
            let texture = context.scene.object(subject.object)?.layers.get(index)?.clone();
            let picture =
                Self::slot(context.workspace, subject).and_then(|slot| slot.pictures().nth(layer)?.picture.clone());
            appearance.inherited.base = TextureSlot { texturing: Texturing::default(), picture };
            (appearance.original.1, appearance.texture, appearance.layer) = (texture.clone(), texture, layer);
        }
        Some(appearance)
    }

    pub fn of(context: &Context<'_>, subject: &Selection) -> Option<Self> {
        let (object, slot) = (context.scene.object(subject.object)?, Self::slot(context.workspace, subject));
        let mut overrides = Vec::new();
        let mut own = (object.material.clone(), object.texture.clone());
        if let Some(name) = &subject.part {
            let applies = |part: &&PartSettings| slot.is_some_and(|slot| slot.overrides.contains(&part.name));
            let others = object.parts.iter().filter(applies).filter(|part| part.name != *name);
            overrides.push((&object.material, &object.texture));
            overrides.extend(others.map(|part| (&part.material, &part.texture)));
            let part = object.parts.iter().find(|part| part.name == *name);
            own = part.map(|part| (part.material.clone(), part.texture.clone())).unwrap_or_default();
        }
        let material = slot.map_or_else(Material::default, |slot| slot.material.clone());
        let inherited = ResolvedMaterial::resolve(&material, &overrides, slot.and_then(|slot| slot.picture.clone()));
        let inherited_model = if is_pbr(&overrides) { MaterialModel::Pbr } else { MaterialModel::Classic };
        Some(Self {
            inherited_model,
            material: own.0.clone(),
            texture: own.1.clone(),
            inherited,
            original: own,
            layer: 0,
        })
    }

    /// Whether the subject is shaded physically.
    pub fn is_pbr(&self) -> bool {
        self.material.model.unwrap_or(self.inherited_model) == MaterialModel::Pbr || self.material.show_map.is_some()
    }

    /// The subject's physically based material with its maps, but without its own settings for the factors.
    pub fn pbr(context: &Context<'_>, subject: &Selection) -> Option<ResolvedPbr> {
        let (mut object, slot) =
            (context.scene.object(subject.object)?.without_children(), Self::slot(context.workspace, subject)?);
        let own = match &subject.part {
            Some(name) => object.parts.iter_mut().find(|part| part.name == *name).map(|part| &mut part.material),
            None => {
                object.parts.clear();
                Some(&mut object.material)
            }
        };
        own.into_iter()
            .for_each(|own| *own = MaterialSettings { maps: own.maps.clone(), ..MaterialSettings::default() });
        Some(slot.pbr(&slot.overrides_in(&object)))
    }

    /// Writes any edits into the document.
    pub fn store(self, context: &mut Context<'_>, subject: &Selection) {
        let Self { material, texture, original, layer, .. } = self;
        let is_edited = material != original.0 || texture != original.1;
        match (context.scene.object_mut(subject.object).filter(|_| is_edited), &subject.part) {
            (None, _) => {}
            (Some(object), _) if layer > 0 => object.layers[layer - 1] = texture,
            (Some(object), None) => (object.material, object.texture) = (material, texture),
            (Some(object), Some(name)) => store_part(object, name, material, texture),
        }
    }
}

fn store_part(object: &mut Object, name: &str, material: MaterialSettings, texture: TextureSettings) {
    let blank = PartSettings { name: name.to_owned(), ..PartSettings::default() };
    let visible = object.parts.iter().find(|part| part.name == name).and_then(|part| part.visible);
    // The last override wins, and an edit must show.
    object.parts.retain(|part| part.name != name);
    object
        .parts
        .extend(Some(PartSettings { visible, material, texture, ..blank.clone() }).filter(|part| *part != blank));
}

/// Says what the panel edits, where that is not plain.
pub fn say_whose(ui: &mut Ui, context: &Context<'_>, subject: &Selection) {
    let slots = context.workspace.content(subject.object).map_or(1, |content| content.main.table.slots.len());
    match &subject.part {
        Some(name) => note(ui, &format!("Changes apply to the part “{name}”.")),
        None if slots > 1 => note(ui, "Changes apply to every part. Select a part in the list to change it alone."),
        None => {}
    }
}
