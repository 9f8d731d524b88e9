//! Handles on the uv corners of a built-in shape's face.

use egui::{Align2, Color32, CursorIcon, FontId, Id, Pos2, Rect, Role, Sense, Stroke, Ui, Vec2, WidgetInfo};
use glam::DVec2;

use super::sheet::Sheet;
use crate::filters::Shape;
use crate::render::texture_view::Skin;
use crate::scene::ObjectId;
use crate::ui::Context;

const RADIUS: f32 = 8.0;
/// A corner that comes within this many points of a quarter of the picture lands on it.
const SNAP_POINTS: f32 = 5.0;
const TIP: &str =
    "Drag to move this corner's uv. Hold Shift not to snap to quarters. A double click resets it.\nglTexCoord2f";

/// Draws the handles, if the object has any, and says whether one is being dragged.
pub fn drag(ui: &mut Ui, context: &mut Context<'_>, id: ObjectId, skin: &Skin, sheet: &Sheet) -> bool {
    let object = context.scene.object_mut(id).filter(|object| object.texture.projection.is_none());
    let Some(shape) = object.and_then(|object| object.shape.as_mut()) else { return false };
    let Some((mut corners, usual)) = shape.effective_corner_uvs().zip(Shape::new(shape.kind).effective_corner_uvs())
    else {
        return false;
    };
    let position = |uv: [f32; 2]| sheet.to_position(skin.picture_from_uv.transform_point2(uv.map(f64::from).into()));
    let (before, mut is_dragged, painter) = (corners.clone(), false, ui.painter_at(sheet.rect));
    for (index, (corner, usual)) in corners.iter_mut().zip(&usual).enumerate() {
        let reach = Rect::from_center_size(position(*corner), Vec2::splat(2.0 * RADIUS + 4.0)).intersect(sheet.rect);
        let handle = ui.interact(reach, Id::unique(("uv corner", index)), Sense::click_and_drag());
        handle.widget_info(|| WidgetInfo::labeled(Role::Button, true, format!("Uv corner {}", index + 1)));
        if let Some(pointer) = handle.interact_pointer_pos().filter(|_| handle.dragged()) {
            let at = point_for(sheet, sheet.rect.clamp(pointer), !ui.input(|input| input.modifiers.shift));
            let uv = skin.picture_from_uv.inverse().transform_point2(at).as_vec2();
            (*corner, is_dragged) = (if uv.is_finite() { uv.into() } else { *corner }, true);
        } else if handle.double_clicked() {
            *corner = *usual;
        }
        let is_hot = handle.hovered() || handle.dragged();
        let fill = if is_hot { Color32::from_rgb(255, 190, 120) } else { Color32::WHITE };
        painter.circle(position(*corner), RADIUS, fill, Stroke::new(1.5, Color32::from_gray(30)));
        painter.text(position(*corner), Align2::CENTER_CENTER, index + 1, FontId::proportional(11.0), Color32::BLACK);
        handle.on_hover_cursor(CursorIcon::Grab).on_hover_text(TIP);
    }
    if corners != before {
        shape.corner_uvs = Some(corners).filter(|corners| *corners != usual);
    }
    is_dragged
}

/// The point of the picture at `position`, with no more digits than the pointer can tell apart.
fn point_for(sheet: &Sheet, position: Pos2, snaps: bool) -> DVec2 {
    let at = sheet.to_picture(position);
    let (quarter, steps) = ((at * 4.0).round() / 4.0, 10_f64.powf(sheet.lens.scale.max_element().log10().ceil()));
    let (apart, rounded) = (sheet.to_position(quarter) - position, (at * steps).round() / steps);
    DVec2::from_array(
        [0, 1].map(|axis| if snaps && apart[axis].abs() <= SNAP_POINTS { quarter[axis] } else { rounded[axis] }),
    )
}
