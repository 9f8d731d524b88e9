//! Small line drawings, which stay sharp at any scale and need no font.

use egui::{Button, Color32, Painter, Pos2, Response, Shape, Stroke, Ui, Vec2, vec2};

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Close,
    Plus,
    Tick,
    Play,
    Pause,
    Rewind,
    Folded,
    Unfolded,
    Shown,
    Hidden,
    Group,
    Model,
    Shape,
    Node,
    Material,
    Warning,
}

impl Icon {
    /// Fills about 12 points each way.
    pub fn paint(self, painter: &Painter, middle: Pos2, color: Color32) {
        let stroke = Stroke::new(1.25, color);
        let placed = |points: &[[f32; 2]]| points.iter().map(|&point| middle + Vec2::from(point)).collect();
        let line = |points: &[[f32; 2]]| Shape::line(placed(points), stroke);
        let outline = |points: &[[f32; 2]]| Shape::closed_line(placed(points), stroke);
        let solid = |points: &[[f32; 2]]| Shape::convex_polygon(placed(points), color, Stroke::NONE);
        let bar = |left: f32, right: f32| solid(&[[left, -5.0], [right, -5.0], [right, 5.0], [left, 5.0]]);
        let eye = || {
            let lid = [[-6.5, 0.0], [-4.0, -2.8], [-1.5, -3.8], [1.5, -3.8], [4.0, -2.8]];
            outline(&[lid, lid.map(|[x, y]| [-x, -y])].concat())
        };
        painter.extend(match self {
            Self::Close => vec![line(&[[-4.0, -4.0], [4.0, 4.0]]), line(&[[-4.0, 4.0], [4.0, -4.0]])],
            Self::Plus => vec![line(&[[-5.0, 0.0], [5.0, 0.0]]), line(&[[0.0, -5.0], [0.0, 5.0]])],
            Self::Tick => vec![line(&[[-4.5, 0.0], [-1.5, 3.5], [4.5, -3.5]])],
            Self::Play => vec![solid(&[[-3.5, -5.5], [5.5, 0.0], [-3.5, 5.5]])],
            Self::Pause => vec![bar(-4.0, -1.0), bar(1.0, 4.0)],
            Self::Rewind => vec![bar(-5.0, -3.0), solid(&[[5.0, -5.0], [5.0, 5.0], [-3.0, 0.0]])],
            Self::Folded => vec![line(&[[-2.0, -4.0], [2.0, 0.0], [-2.0, 4.0]])],
            Self::Unfolded => vec![line(&[[-4.0, -2.0], [0.0, 2.0], [4.0, -2.0]])],
            Self::Shown => vec![eye(), Shape::circle_filled(middle, 1.8, color)],
            Self::Hidden => vec![eye(), line(&[[-5.0, 5.0], [5.0, -5.0]])],
            Self::Group => {
                vec![outline(&[[-6.0, -4.5], [-2.0, -4.5], [-0.5, -2.5], [6.0, -2.5], [6.0, 4.5], [-6.0, 4.5]])]
            }
            Self::Model => vec![
                outline(&[[0.0, -6.0], [5.2, -3.0], [5.2, 3.0], [0.0, 6.0], [-5.2, 3.0], [-5.2, -3.0]]),
                line(&[[-5.2, -3.0], [0.0, 0.0], [5.2, -3.0]]),
                line(&[[0.0, 0.0], [0.0, 6.0]]),
            ],
            Self::Shape => {
                vec![Shape::circle_stroke(middle, 5.2, stroke), Shape::ellipse_stroke(middle, vec2(5.2, 1.8), stroke)]
            }
            Self::Node => vec![outline(&[[0.0, -4.5], [4.8, 4.0], [-4.8, 4.0]])],
            Self::Material => vec![Shape::circle_filled(middle, 4.5, color)],
            Self::Warning => vec![
                outline(&[[0.0, -6.0], [6.5, 5.5], [-6.5, 5.5]]),
                line(&[[0.0, -2.0], [0.0, 1.5]]),
                Shape::circle_filled(middle + vec2(0.0, 3.3), 0.8, color),
            ],
        });
    }
}

/// A square button that shows only `icon`. Its tooltip and screen readers give `name`.
pub fn button(ui: &mut Ui, icon: Icon, name: &str) -> Response {
    let size = Vec2::splat(ui.spacing().interact_size.y);
    let response = ui.add(Button::new(()).frame_when_inactive(false).min_size(size));
    icon.paint(ui.painter(), response.rect.center(), ui.style().interact(&response).text_color());
    response.accessible_name(name).on_hover_text(name)
}

/// `icon` as part of a line of widgets.
pub fn show(ui: &mut Ui, icon: Icon, color: Color32) {
    let (_, rect) = ui.allocate_space(vec2(16.0, ui.spacing().interact_size.y));
    icon.paint(ui.painter(), rect.center(), color);
}
