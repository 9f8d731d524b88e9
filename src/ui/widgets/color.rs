//! Picking colours. They are stored values: the bytes shown are the bytes that OpenGL is given.

use egui::{Popup, PopupCloseBehavior, Rect, Response, Role, Sense, StrokeKind, Ui, WidgetInfo};

use super::row::split_off_value;
use super::text::checked_field;
use super::{Row, Setting, color32, picker};
use crate::analysis::Rgb8;
use crate::scene::Color;

impl Row<'_> {
    /// A swatch that opens a picker, and the colour's code. Its alpha is left as it is.
    pub fn color<'s>(self, ui: &mut Ui, setting: impl Into<Setting<'s, Color>>) -> bool {
        self.edit(ui, setting.into(), |ui, rect, color| self.color_in(ui, rect, color))
    }

    /// The control of [`Row::color`] by itself. Returns the colour that the user chose.
    pub fn color_in(self, ui: &mut Ui, rect: Rect, color: Color) -> Option<Color> {
        let (swatch, code) = split_off_value(rect);
        let mut rgb = color.to_rgb8();
        self.describe(color_button(ui, swatch, &mut rgb));
        let parse = |text: &str| Color::from_hex(&format!("#{}", text.trim().trim_start_matches('#'))).ok_or(());
        ui.spacing_mut().button_padding.x = 3.0;
        let field = checked_field(ui, code, &color.to_hex(), "", parse);
        field.response.accessible_name(format!("{} code", self.name)).on_hover_text("The colour as #rrggbb");
        let rgb = field.value.map_or(rgb, Color::to_rgb8);
        let [r, g, b, _] = Color::from_rgb8(rgb).0;
        (rgb != color.to_rgb8()).then_some(Color([r, g, b, color.0[3]]))
    }
}

/// A swatch that fills `rect`, and opens a picker when it is clicked.
fn color_button(ui: &mut Ui, rect: Rect, rgb: &mut Rgb8) -> Response {
    let response = ui.interact(rect, ui.scope_id().with("swatch"), Sense::click());
    response.widget_info(|| WidgetInfo { enabled: ui.is_enabled(), ..WidgetInfo::new(Role::ColorWell) });
    let visuals = ui.style().interact(&response);
    let is_pointed_at = response.hovered() || response.has_focus();
    let outline = if is_pointed_at {
        visuals.fg_stroke
    } else {
        (1.0, ui.visuals().weak_text_color().gamma_multiply(0.5)).into()
    };
    ui.painter().rect(
        rect.shrink2(egui::vec2(0.0, 1.0)),
        visuals.corner_radius,
        color32(*rgb),
        outline,
        StrokeKind::Inside,
    );
    Popup::menu(&response)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| picker::show(ui, response.id, rgb));
    response
}
