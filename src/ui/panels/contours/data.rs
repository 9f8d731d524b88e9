//! What the sections of the Contours panel share.

use crate::analysis::{Bands, Histogram};
use crate::scene::{Contour, MaterialSettings, ObjectId, Scene};
use crate::ui::Context;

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
///
/// Results in other panes that were plotted just as it was follow it, so that they keep one legend.
pub fn edit(context: &mut Context<'_>, id: ObjectId, change: impl FnOnce(&mut Contour)) {
    let contour_of = |scene: &Scene, id| Some(Contour { automatic: false, ..scene.object(id)?.contour.clone()? });
    let (before, mut alike) = (contour_of(context.scene, id), context.scene.pane_objects());
    let is_in_pane = alike.contains(&id) && context.scene.legend.shared != Some(false);
    alike.retain(|&other| is_in_pane && other != id && contour_of(context.scene, other) == before);
    edit_one(context, id, change);
    if let Some(after) = contour_of(context.scene, id).filter(|after| !after.is_against_another()) {
        alike.into_iter().for_each(|other| edit_one(context, other, |contour| contour.clone_from(&after)));
    }
}

fn edit_one(context: &mut Context<'_>, id: ObjectId, change: impl FnOnce(&mut Contour)) {
    let model = context.workspace.content(id).map(|content| &content.source.model);
    let Some(object) = context.scene.object_mut(id) else { return };
    let Some(contour) = &mut object.contour else { return };
    let before = model.map(|model| contour.quantity(model));
    change(contour);
    contour.automatic = false;
    if let Some((before, after)) = before.zip(model.map(|model| contour.quantity(model))) {
        object.hold_levels(&before, &after);
    }
}

pub fn whiten(material: &mut MaterialSettings) {
    let MaterialSettings { ambient, diffuse, .. } = MaterialSettings::white();
    let opacity = material.diffuse.map_or(1.0, |diffuse| diffuse.0[3]);
    (material.ambient, material.diffuse) = (ambient, diffuse);
    material.diffuse.iter_mut().for_each(|diffuse| diffuse.0[3] = opacity);
}
