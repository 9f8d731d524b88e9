//! The material and texture overrides of the selected object or part.

use egui::Ui;

use crate::data::Material;
use crate::scene::{MaterialSettings, Object, PartSettings, TextureSettings};
use crate::ui::widgets::note;
use crate::ui::{Context, Selection};
use crate::workspace::ResolvedMaterial;

/// A copy of the overrides, so that a part gets settings of its own only once they are edited.
pub struct Appearance {
    pub material: MaterialSettings,
    pub texture: TextureSettings,
    /// The look without these overrides, but with the picture that is showing.
    pub inherited: ResolvedMaterial,
    original: (MaterialSettings, TextureSettings),
}

impl Appearance {
    pub fn of(context: &Context<'_>, subject: &Selection) -> Option<Self> {
        let object = context.scene.object(subject.object)?;
        let slot = context
            .workspace
            .content(subject.object)
            .and_then(|content| Some(&content.main.table.slots[content.slot_for(subject.part.as_ref())?]));
        let mut layers = Vec::new();
        let mut own = (object.material, object.texture.clone());
        if let Some(name) = &subject.part {
            let applies = |part: &&PartSettings| slot.is_some_and(|slot| slot.overrides.contains(&part.name));
            let others = object.parts.iter().filter(applies).filter(|part| part.name != *name);
            layers.push((&object.material, &object.texture));
            layers.extend(others.map(|part| (&part.material, &part.texture)));
            let part = object.parts.iter().find(|part| part.name == *name);
            own = part.map(|part| (part.material, part.texture.clone())).unwrap_or_default();
        }
        let material = slot.map_or_else(Material::default, |slot| slot.material.clone());
        let inherited = ResolvedMaterial::resolve(&material, &layers, slot.and_then(|slot| slot.picture.clone()));
        Some(Self { material: own.0, texture: own.1.clone(), inherited, original: own })
    }

    /// Writes any edits into the document.
    pub fn store(self, context: &mut Context<'_>, subject: &Selection) {
        let Self { material, texture, original, .. } = self;
        let is_edited = material != original.0 || texture != original.1;
        match (context.scene.object_mut(subject.object).filter(|_| is_edited), &subject.part) {
            (None, _) => {}
            (Some(object), None) => (object.material, object.texture) = (material, texture),
            (Some(object), Some(name)) => store_part(object, name, material, texture),
        }
    }
}

fn store_part(object: &mut Object, name: &str, material: MaterialSettings, texture: TextureSettings) {
    let blank = PartSettings { name: name.to_owned(), ..PartSettings::default() };
    let visible = object.parts.iter().find(|part| part.name == name).and_then(|part| part.visible);
    // The last layer wins, and an edit must show.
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
