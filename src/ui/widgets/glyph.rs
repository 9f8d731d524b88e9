//! Arrows drawn with lines, since the embedded font has none.

use std::f32::consts::{FRAC_PI_2, PI};

use egui::emath::Rot2;
use egui::{Button, Color32, Pos2, Rect, Response, Shape, Stroke, Ui, Vec2, vec2};

#[derive(Clone, Copy)]
pub enum Glyph {
    Left,
    Right,
    Down,
    Reset,
}

impl Glyph {
    pub(super) fn paint(self, ui: &Ui, middle: Pos2, color: Color32) {
        let line = |points: Vec<Vec2>| {
            Shape::line(points.into_iter().map(|point| middle + point).collect(), Stroke::new(1.3, color))
        };
        let chevron = |angle| {
            line(
                [vec2(-2.0, -4.0), vec2(2.0, 0.0), vec2(-2.0, 4.0)]
                    .map(|corner| Rot2::from_angle(angle) * corner)
                    .into(),
            )
        };
        ui.painter().extend(match self {
            Self::Left => vec![chevron(PI)],
            Self::Right => vec![chevron(0.0)],
            Self::Down => vec![chevron(FRAC_PI_2)],
            Self::Reset => vec![
                line((0..=14).map(|step| 4.5 * Vec2::angled(-2.7 + 0.38 * step as f32)).collect()),
                line(vec![vec2(-4.8, -5.2), vec2(-4.5, -1.3), vec2(-0.8, -1.6)]),
            ],
        });
    }

    /// A button that fills `rect`. Its tooltip and screen readers give `name`.
    pub fn button(self, ui: &mut Ui, rect: Rect, name: &str) -> Response {
        let response = ui.place(rect, Button::new(()).frame_when_inactive(!matches!(self, Self::Reset)));
        self.paint(ui, rect.center(), ui.style().interact(&response).text_color());
        response.accessible_name(name).on_hover_text(name)
    }
}
