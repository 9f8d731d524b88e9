//! The few shapes that an overlay is made of.

use egui::epaint::text::FontsView;
use egui::epaint::{Color32, FontFamily, FontId, Mesh, Pos2, Rect, Shape, Stroke, TextShape, Vec2};
use egui::{Align, Align2};

/// One thing to draw, in points.
#[derive(Clone, Debug, PartialEq)]
pub enum Mark {
    /// A backing with rounded corners.
    Plate {
        rect: Rect,
        radius: f32,
        color: Color32,
    },
    /// A rectangle on whole pixels, whose colour runs from its left to its right, or if `upward` from bottom to top.
    Swatch {
        rect: Rect,
        colors: [Color32; 2],
        upward: bool,
    },
    Line {
        points: Vec<Pos2>,
        stroke: Stroke,
    },
    Disc {
        center: Pos2,
        radius: f32,
        fill: Color32,
        rim: Stroke,
    },
    /// One row, whose middle is level with `at`.
    Text {
        at: Pos2,
        align: Align,
        text: String,
        size: f32,
        color: Color32,
    },
    /// One row that reads from the bottom to the top.
    Upward {
        center: Pos2,
        text: String,
        size: f32,
        color: Color32,
    },
}

impl Mark {
    pub(super) fn shift(&mut self, by: Vec2) {
        match self {
            Self::Plate { rect, .. } | Self::Swatch { rect, .. } => *rect = rect.translate(by),
            Self::Line { points, .. } => points.iter_mut().for_each(|point| *point += by),
            Self::Disc { center: at, .. } | Self::Text { at, .. } | Self::Upward { center: at, .. } => *at += by,
        }
    }
}

/// `marks` for an egui painter, with the picture's top left at `origin`.
pub fn shapes(marks: &[Mark], origin: Pos2, fonts: &mut FontsView<'_>) -> Vec<Shape> {
    shapes_in(&FontFamily::Proportional, marks, origin, fonts)
}

/// [`shapes`] with the text in `family`.
pub fn shapes_in(family: &FontFamily, marks: &[Mark], origin: Pos2, fonts: &mut FontsView<'_>) -> Vec<Shape> {
    let shape = |mark: &Mark| {
        let mut mark = mark.clone();
        mark.shift(origin.to_vec2());
        match mark {
            Mark::Plate { rect, radius, color } => Shape::rect_filled(rect, radius, color),
            Mark::Swatch { rect, colors: [from, to], upward } => {
                // A bare mesh has no soft edge, so neighbouring swatches meet without a seam.
                let mut mesh = Mesh::default();
                mesh.colored_vertex(rect.left_bottom(), from);
                mesh.colored_vertex(rect.right_bottom(), if upward { from } else { to });
                mesh.colored_vertex(rect.right_top(), to);
                mesh.colored_vertex(rect.left_top(), if upward { to } else { from });
                mesh.indices.extend([0, 1, 2, 0, 2, 3]);
                Shape::mesh(mesh)
            }
            Mark::Line { points, stroke } => Shape::line(points, stroke),
            Mark::Disc { center, radius, fill, rim } => {
                Shape::Circle(egui::epaint::CircleShape { center, radius, fill, stroke: rim })
            }
            Mark::Text { at, align, text, size, color } => {
                Shape::text(fonts, at, Align2([align, Align::Center]), text, FontId::new(size, family.clone()), color)
            }
            Mark::Upward { center, text, size, color } => {
                let galley = fonts.layout_no_wrap(text, FontId::new(size, family.clone()), color);
                let start = center + galley.size().yx() * Vec2::new(-0.5, 0.5);
                TextShape::new(start, galley, color).with_angle(-std::f32::consts::FRAC_PI_2).into()
            }
        }
    };
    marks.iter().map(shape).collect()
}
