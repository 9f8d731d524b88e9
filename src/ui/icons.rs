//! Small line drawings, which stay sharp at any scale and need no font.

use egui::{Button, Color32, Painter, Pos2, Rect, Response, Shape, Stroke, Ui, Vec2, vec2};

#[derive(Clone, Copy, PartialEq)]
pub enum Icon {
    Close,
    Plus,
    Tick,
    Play,
    Pause,
    Rewind,
    Left,
    Right,
    Down,
    Shown,
    Hidden,
    Group,
    Model,
    Shape,
    Node,
    Material,
    Warning,
    Reset,
    Set,
    Slice,
    Isosurface,
    Threshold,
    Arrows,
    Streamlines,
    FlowTexture,
    Move,
    Sum,
    Probe,
    Chart,
    Scissors,
    TurnLegend,
    FlatPicture,
    TiltedPicture,
    Globe,
    Panorama,
    Ruler,
    Graticule,
    Texels,
    Blend,
    Filter,
    Split,
}

impl Icon {
    /// Fills about 12 points each way, or 16 for the toolbar's.
    pub fn paint(self, painter: &Painter, middle: Pos2, color: Color32) {
        let stroke = Stroke::new(1.25, color);
        let at = |point: [f32; 2]| middle + Vec2::from(point);
        let placed = |points: &[[f32; 2]]| points.iter().copied().map(at).collect();
        let line = |points: &[[f32; 2]]| Shape::line(placed(points), stroke);
        let outline = |points: &[[f32; 2]]| Shape::closed_line(placed(points), stroke);
        let solid = |points: &[[f32; 2]]| Shape::convex_polygon(placed(points), color, Stroke::NONE);
        let bar = |left: f32, right: f32| solid(&[[left, -5.0], [right, -5.0], [right, 5.0], [left, 5.0]]);
        let frame = |[left, top, right, bottom]: [f32; 4]| {
            outline(&[[left, top], [right, top], [right, bottom], [left, bottom]])
        };
        let block = |[left, top]: [f32; 2], size: Vec2, strength: f32| {
            Shape::rect_filled(Rect::from_min_size(at([left, top]), size), 0.0, color.gamma_multiply(strength))
        };
        let dot = |point: [f32; 2], radius: f32| Shape::circle_filled(at(point), radius, color);
        let ring = |radius: f32| Shape::circle_stroke(middle, radius, stroke);
        let wave = |height: f32, swell: f32| {
            line(&std::array::from_fn::<_, 14, _>(|step| {
                [step as f32 - 6.5, height + swell * (step as f32 * 0.48).sin()]
            }))
        };
        let eye = || {
            let lid = [[-6.5, 0.0], [-4.0, -2.8], [-1.5, -3.8], [1.5, -3.8], [4.0, -2.8]];
            outline(&[lid, lid.map(|[x, y]| [-x, -y])].concat())
        };
        painter.extend(match self {
            Self::Close => vec![line(&[[-4.0, -4.0], [4.0, 4.0]]), line(&[[-4.0, 4.0], [4.0, -4.0]])],
            Self::Plus => vec![line(&[[-5.0, 0.0], [5.0, 0.0]]), line(&[[0.0, -5.0], [0.0, 5.0]])],
            Self::Move => [[1.0, 0.0], [0.0, 1.0], [-1.0, 0.0], [0.0, -1.0]]
                .into_iter()
                .flat_map(|[x, y]: [f32; 2]| {
                    let (tip, barb) = ([7.5 * x, 7.5 * y], |side: f32| [5.0 * x + side * y, 5.0 * y + side * x]);
                    [line(&[[0.0, 0.0], tip]), line(&[barb(2.5), tip, barb(-2.5)])]
                })
                .collect(),
            Self::Sum => {
                vec![line(&[[5.0, -4.5], [5.0, -6.5], [-5.0, -6.5], [0.5, 0.0], [-5.0, 6.5], [5.0, 6.5], [5.0, 4.5]])]
            }
            Self::Tick => vec![line(&[[-4.5, 0.0], [-1.5, 3.5], [4.5, -3.5]])],
            Self::Play => vec![solid(&[[-3.5, -5.5], [5.5, 0.0], [-3.5, 5.5]])],
            Self::Pause => vec![bar(-4.0, -1.0), bar(1.0, 4.0)],
            Self::Rewind => vec![bar(-5.0, -3.0), solid(&[[5.0, -5.0], [5.0, 5.0], [-3.0, 0.0]])],
            Self::Left => vec![line(&[[2.0, -4.0], [-2.0, 0.0], [2.0, 4.0]])],
            Self::Right => vec![line(&[[-2.0, -4.0], [2.0, 0.0], [-2.0, 4.0]])],
            Self::Down => vec![line(&[[-4.0, -2.0], [0.0, 2.0], [4.0, -2.0]])],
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
            Self::Probe => {
                vec![dot([-5.0, 5.5], 2.2), line(&[[-5.0, 5.5], [-1.5, -0.5]]), frame([-2.5, -6.5, 7.5, -0.5])]
            }
            Self::Chart => vec![
                line(&[[-6.5, -7.0], [-6.5, 6.5], [7.5, 6.5]]),
                line(&[[-4.0, 3.0], [-1.0, -3.5], [2.5, 1.5], [7.0, -5.5]]),
            ],
            Self::Scissors => vec![
                Shape::circle_stroke(at([-4.0, 5.0]), 2.2, stroke),
                Shape::circle_stroke(at([4.0, 5.0]), 2.2, stroke),
                line(&[[-2.7, 3.0], [4.5, -7.5]]),
                line(&[[2.7, 3.0], [-4.5, -7.5]]),
            ],
            Self::TurnLegend => vec![
                block([-7.0, -7.0], vec2(4.0, 14.0), 1.0),
                frame([-0.5, 3.5, 7.5, 6.5]),
                line(&[[-0.5, -5.5], [2.5, -5.0], [4.5, -3.0], [5.0, 0.5]]),
                line(&[[2.5, -1.5], [5.0, 0.8], [7.3, -1.7]]),
            ],
            Self::FlatPicture => vec![
                frame([-7.5, -5.5, 7.5, 5.5]),
                line(&[[-7.5, 4.0], [-3.0, -1.0], [0.5, 2.5], [3.0, 0.5], [7.5, 4.5]]),
                dot([3.8, -2.5], 1.2),
            ],
            Self::TiltedPicture => vec![
                outline(&[[-6.5, -7.5], [6.5, -3.5], [6.5, 3.5], [-6.5, 7.5]]),
                line(&[[-6.5, 4.5], [-2.0, -1.5], [1.0, 2.0], [3.0, 0.0], [6.5, 3.0]]),
            ],
            Self::Globe => {
                vec![ring(6.8), Shape::ellipse_stroke(middle, vec2(3.0, 7.3), stroke), line(&[[-7.0, 0.0], [7.0, 0.0]])]
            }
            Self::Panorama => {
                let bow = [[-7.5, -6.0], [-4.0, -4.2], [0.0, -3.6], [4.0, -4.2], [7.5, -6.0]];
                vec![outline(&[bow, bow.map(|[x, y]| [-x, -y])].concat()), dot([0.0, 0.0], 1.4)]
            }
            Self::Ruler => [-4.0, 0.0, 4.0]
                .map(|x| line(&[[x, -3.5], [x, if x == 0.0 { 1.5 } else { 0.0 }]]))
                .into_iter()
                .chain([frame([-7.5, -3.5, 7.5, 3.5])])
                .collect(),
            Self::Graticule => [-1.0, 1.0]
                .into_iter()
                .flat_map(|side| {
                    let bow = [[2.0, -7.5], [3.2, -3.5], [3.5, 0.0], [3.2, 3.5], [2.0, 7.5]];
                    [line(&bow.map(|[x, y]| [side * x, y])), line(&bow.map(|[y, x]| [x, side * y]))]
                })
                .collect(),
            Self::Texels => (0..9)
                .map(|cell| {
                    let corner = [cell % 3, cell / 3].map(|step| step as f32 * 4.0 - 6.0);
                    block(corner, Vec2::splat(4.0), if cell % 2 == 0 { 1.0 } else { 0.2 })
                })
                .collect(),
            Self::Split => vec![
                frame([-7.5, -5.5, 7.5, 5.5]),
                block([-7.0, -5.0], vec2(7.0, 10.0), 0.5),
                line(&[[0.0, -8.0], [0.0, 8.0]]),
            ],
            Self::Blend => vec![
                Shape::circle_filled(at([-2.8, 0.0]), 5.3, color.gamma_multiply(0.5)),
                Shape::circle_stroke(at([2.8, 0.0]), 4.6, stroke),
            ],
            Self::Filter => {
                vec![outline(&[[-6.5, -6.5], [6.5, -6.5], [1.5, 0.0], [1.5, 6.5], [-1.5, 4.5], [-1.5, 0.0]])]
            }
            Self::Reset => vec![
                line(&std::array::from_fn::<_, 15, _>(|step| (4.5 * Vec2::angled(-2.7 + 0.38 * step as f32)).into())),
                line(&[[-4.8, -5.2], [-4.5, -1.3], [-0.8, -1.6]]),
            ],
            Self::Set => vec![solid(&[[0.0, -4.0], [4.0, 0.0], [0.0, 4.0], [-4.0, 0.0]])],
            Self::Slice => vec![
                outline(&[[-3.5, -3.5], [7.0, -3.5], [3.5, 3.5], [-7.0, 3.5]]),
                line(&[[0.0, 0.0], [0.0, -7.5]]),
                line(&[[0.0, 3.5], [0.0, 7.5]]),
            ],
            Self::Isosurface => {
                vec![
                    Shape::ellipse_stroke(middle, vec2(6.5, 5.2), stroke),
                    Shape::circle_stroke(at([1.2, 0.5]), 2.2, stroke),
                ]
            }
            Self::Threshold => vec![
                block([-6.0, 2.0], vec2(3.0, 4.0), 0.4),
                block([-1.5, -2.5], vec2(3.0, 8.5), 1.0),
                block([3.0, -6.0], vec2(3.0, 12.0), 1.0),
            ],
            Self::Arrows => [[-2.5, -2.5], [3.0, 3.0]]
                .into_iter()
                .flat_map(|[x, y]| {
                    let tip = [x + 3.0, y - 3.0];
                    [line(&[[x - 3.0, y + 3.0], tip]), line(&[[x - 0.5, y - 3.0], tip, [x + 3.0, y + 0.5]])]
                })
                .collect(),
            Self::Streamlines => vec![wave(-4.5, 1.6), wave(0.0, 1.6), wave(4.5, 1.6)],
            Self::FlowTexture => vec![frame([-6.5, -6.0, 6.5, 6.0]), wave(-2.0, 1.2), wave(2.0, 1.2)],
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
    labelled(ui, response, icon, name)
}

/// As [`button`], filling `rect`.
pub fn button_in(ui: &mut Ui, rect: Rect, icon: Icon, name: &str, has_frame: bool) -> Response {
    let response = ui.place(rect, Button::new(()).frame_when_inactive(has_frame));
    labelled(ui, response, icon, name)
}

fn labelled(ui: &Ui, response: Response, icon: Icon, name: &str) -> Response {
    icon.paint(ui.painter(), response.rect.center(), ui.style().interact(&response).text_color());
    response.accessible_name(name).on_hover_text(name)
}

/// `icon` as part of a line of widgets.
pub fn show(ui: &mut Ui, icon: Icon, color: Color32) {
    let (_, rect) = ui.allocate_space(vec2(16.0, ui.spacing().interact_size.y));
    icon.paint(ui.painter(), rect.center(), color);
}
