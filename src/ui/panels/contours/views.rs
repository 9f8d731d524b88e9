//! Where contours meet the diagnostic views.

use egui::Ui;

use crate::base::Choice;
use crate::scene::{Contour, Diagnostic, ObjectId};
use crate::ui::Context;
use crate::ui::widgets::{buttons, note};
use crate::workspace::UvField;

/// Says so, and returns true, if a diagnostic view is shown in place of the object's own contours.
pub fn takes_over(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId) -> bool {
    let view = context.scene.display.diagnostic;
    let Some(object) = context.scene.object_mut(id).filter(|_| view != Diagnostic::None) else { return false };
    let field = UvField::shown_by(view);
    if field.is_some() && object.contour.as_ref().and_then(UvField::named_by) == field {
        return false;
    }
    note(ui, "A diagnostic view is shown in place of this object's colours.");
    let plot = context.stage.item(id).and_then(|item| item.plot.as_ref()).filter(|_| field != Some(UvField::Faults));
    let [adopt, leave] = buttons(
        ui,
        [
            (
                "Edit its bands",
                "Makes the view's plot this object's contours, with their bands and areas.",
                plot.is_some(),
            ),
            ("Leave the view", "Shows the usual look again.", true),
        ],
    );
    if let Some(plot) = plot.filter(|_| adopt) {
        object.contour = Some(Contour { automatic: false, ..plot.contour.clone() });
    } else if leave {
        context.scene.display.diagnostic = Diagnostic::None;
    }
    true
}

/// A field that is measured from the picture needs it on, so only its view shows it untinted.
/// Returns whether `contour` plots such a field.
pub fn true_colors(ui: &mut Ui, context: &mut Context<'_>, contour: &Contour) -> bool {
    let Some(field) = UvField::named_by(contour) else { return false };
    let view = Diagnostic::ALL.iter().find(|&&view| UvField::shown_by(view) == Some(field));
    if let Some(&view) = view.filter(|&&view| view != context.scene.display.diagnostic) {
        note(ui, "The picture and the material tint the bands.");
        if let [true] = buttons(ui, [("Show true colours", "Turns on this field's diagnostic view.", true)]) {
            context.scene.display.diagnostic = view;
        }
    }
    true
}
