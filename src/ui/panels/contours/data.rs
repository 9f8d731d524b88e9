//! What the sections of the Contours panel share.

use crate::analysis::{Bands, Histogram, Quantity};
use crate::base::to_digits;
use crate::scene::{Contour, Extract, ExtractKind, MaterialSettings, Object, ObjectId};
use crate::ui::Context;
use crate::ui::widgets::ANY;

/// What decides a contour's bands besides its settings.
#[derive(Clone, Copy)]
pub struct Data<'a> {
    pub range: [f64; 2],
    pub histogram: Option<&'a Histogram>,
}

impl Data<'_> {
    pub fn bands(&self, contour: &Contour) -> Bands {
        contour.resolve(self.range, self.histogram)
    }
}

/// Changes an object's contour, if it still has one. From then on it is the user's.
pub fn edit(context: &mut Context<'_>, id: ObjectId, change: impl FnOnce(&mut Contour)) {
    let model = context.workspace.content(id).map(|content| &content.source.model);
    let Some(object) = context.scene.object_mut(id) else { return };
    let Some(contour) = &mut object.contour else { return };
    let before = model.map(|model| contour.quantity(model));
    change(contour);
    contour.automatic = false;
    if let Some((before, after)) = before.zip(model.map(|model| contour.quantity(model))) {
        hold_levels(object, &before, &after);
    }
}

/// A threshold or an isosurface of the contoured value stays where it is when another field or unit is plotted.
fn hold_levels(object: &mut Object, before: &Quantity, after: &Quantity) {
    let is_same_field =
        *before == Quantity { conversion: before.conversion, averaged: before.averaged, ..after.clone() };
    if is_same_field && before.conversion == after.conversion {
        return;
    }
    let [old_scale, old_offset] = before.conversion.unwrap_or([1.0, 0.0]);
    // A field that is named has the file's own values.
    let [scale, offset] = after.conversion.filter(|_| is_same_field).unwrap_or([1.0, 0.0]);
    let converted =
        |value: f64| to_digits((value - old_offset) / old_scale * scale + offset, 15).clamp(*ANY.start(), *ANY.end());
    let named = || (Some(before.field.clone()), before.location, before.component.clone(), before.formula.clone());
    if let Some(it) = object.threshold.as_mut().filter(|threshold| threshold.quantity().is_none()) {
        let is_open = |end: f64| end.abs() >= *ANY.end();
        it.range = it.range.map(|end| if is_open(end) { end * (scale / old_scale).signum() } else { converted(end) });
        it.range.sort_by(f64::total_cmp);
        if !is_same_field {
            (it.field, it.location, it.component, it.formula) = named();
        }
    }
    let follows = |it: &&mut Extract| it.kind == ExtractKind::Isosurface && !it.follow_bands && it.quantity().is_none();
    for it in object.extracts.iter_mut().filter(follows) {
        it.values.iter_mut().for_each(|value| *value = converted(*value));
        if !is_same_field {
            (it.field, it.location, it.component, it.formula) = named();
        }
    }
}

pub fn whiten(material: &mut MaterialSettings) {
    let MaterialSettings { ambient, diffuse, .. } = MaterialSettings::white();
    let opacity = material.diffuse.map_or(1.0, |diffuse| diffuse.0[3]);
    (material.ambient, material.diffuse) = (ambient, diffuse);
    material.diffuse.iter_mut().for_each(|diffuse| diffuse.0[3] = opacity);
}
