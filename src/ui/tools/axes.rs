//! Clicking the axes in the corner, to look along one.

use egui::{CursorIcon, Id, Ui};

use super::handle::{Grab, around};
use crate::ui::{Command, Context, Tool, Viewport};

const TIP: f32 = 8.0;

pub struct AxisTips;

impl Tool for AxisTips {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        for &(axis, at) in &viewport.sheet.axis_tips {
            let name = Command::LookAlong(axis).label(context.scene);
            let grab = Grab {
                name: &name,
                tip: "Click to look along this axis, and again for the other side.",
                cursor: CursorIcon::PointingHand,
            };
            if grab.at(ui, Id::unique(("axis tip", axis)), around(at + viewport.rect.min.to_vec2(), TIP)).clicked() {
                context.run(Command::LookAlong(axis));
            }
        }
        false
    }
}
