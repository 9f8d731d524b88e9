//! What the sections of the Contours panel share.

use crate::analysis::{Bands, Histogram};
use crate::scene::{Contour, MaterialSettings, ObjectId};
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
pub fn edit(context: &mut Context<'_>, id: ObjectId, change: impl FnOnce(&mut Contour)) {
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
