//! The pictures on the toolbar's buttons.

use egui::{Color32, Painter, Pos2, Rect, Shape, Stroke, Vec2, vec2};

use super::ToolCommand::{self, *};

/// Fills about 16 points each way. A command that has no button has no picture.
pub fn paint(command: ToolCommand, painter: &Painter, middle: Pos2, color: Color32) {
    let stroke = Stroke::new(1.25, color);
    let at = |point: [f32; 2]| middle + Vec2::from(point);
    let placed = |points: &[[f32; 2]]| points.iter().copied().map(at).collect();
    let line = |points: &[[f32; 2]]| Shape::line(placed(points), stroke);
    let outline = |points: &[[f32; 2]]| Shape::closed_line(placed(points), stroke);
    let frame =
        |[left, top, right, bottom]: [f32; 4]| outline(&[[left, top], [right, top], [right, bottom], [left, bottom]]);
    let block = |[left, top]: [f32; 2], size: Vec2, strength: f32| {
        Shape::rect_filled(Rect::from_min_size(at([left, top]), size), 0.0, color.gamma_multiply(strength))
    };
    let dot = |point: [f32; 2], radius: f32| Shape::circle_filled(at(point), radius, color);
    let ring = |radius: f32| Shape::circle_stroke(middle, radius, stroke);
    painter.extend(match command {
        Probe => vec![dot([-5.0, 5.5], 2.2), line(&[[-5.0, 5.5], [-1.5, -0.5]]), frame([-2.5, -6.5, 7.5, -0.5])],
        Line => vec![
            line(&[[-6.5, -7.0], [-6.5, 6.5], [7.5, 6.5]]),
            line(&[[-4.0, 3.0], [-1.0, -3.5], [2.5, 1.5], [7.0, -5.5]]),
        ],
        CopyLine => vec![
            frame([-2.5, -2.5, 6.5, 6.5]),
            line(&[[-4.0, 2.5], [-6.5, 2.5], [-6.5, -6.5], [2.5, -6.5], [2.5, -4.0]]),
        ],
        RemoveLine => vec![
            line(&[[-6.5, -7.0], [-6.5, 6.5], [7.5, 6.5]]),
            line(&[[-2.0, -5.0], [5.5, 2.5]]),
            line(&[[5.5, -5.0], [-2.0, 2.5]]),
        ],
        Clip => vec![
            Shape::circle_stroke(at([-4.0, 5.0]), 2.2, stroke),
            Shape::circle_stroke(at([4.0, 5.0]), 2.2, stroke),
            line(&[[-2.7, 3.0], [4.5, -7.5]]),
            line(&[[2.7, 3.0], [-4.5, -7.5]]),
        ],
        TurnLegend => vec![
            block([-7.0, -7.0], vec2(4.0, 14.0), 1.0),
            frame([-0.5, 3.5, 7.5, 6.5]),
            line(&[[-0.5, -5.5], [2.5, -5.0], [4.5, -3.0], [5.0, 0.5]]),
            line(&[[2.5, -1.5], [5.0, 0.8], [7.3, -1.7]]),
        ],
        FlatView => vec![
            frame([-7.5, -5.5, 7.5, 5.5]),
            line(&[[-7.5, 4.0], [-3.0, -1.0], [0.5, 2.5], [3.0, 0.5], [7.5, 4.5]]),
            dot([3.8, -2.5], 1.2),
        ],
        SpaceView => vec![
            outline(&[[-6.5, -7.5], [6.5, -3.5], [6.5, 3.5], [-6.5, 7.5]]),
            line(&[[-6.5, 4.5], [-2.0, -1.5], [1.0, 2.0], [3.0, 0.0], [6.5, 3.0]]),
        ],
        Globe => {
            vec![ring(6.8), Shape::ellipse_stroke(middle, vec2(3.0, 7.3), stroke), line(&[[-7.0, 0.0], [7.0, 0.0]])]
        }
        Graticule => [-1.0, 1.0]
            .into_iter()
            .flat_map(|side| {
                let bow = [[2.0, -7.5], [3.2, -3.5], [3.5, 0.0], [3.2, 3.5], [2.0, 7.5]];
                [line(&bow.map(|[x, y]| [side * x, y])), line(&bow.map(|[y, x]| [x, side * y]))]
            })
            .collect(),
        SharpTexels => (0..9)
            .map(|cell| {
                let corner = [cell % 3, cell / 3].map(|step| step as f32 * 4.0 - 6.0);
                block(corner, Vec2::splat(4.0), if cell % 2 == 0 { 1.0 } else { 0.2 })
            })
            .collect(),
        Pin | Unpin => vec![
            frame([-7.5, -5.5, 7.5, 5.5]),
            block([-7.0, -5.0], vec2(7.0, 10.0), 0.5),
            line(&[[0.0, -8.0], [0.0, 8.0]]),
        ],
        CompareModes => vec![
            Shape::circle_filled(at([-2.8, 0.0]), 5.3, color.gamma_multiply(0.5)),
            Shape::circle_stroke(at([2.8, 0.0]), 4.6, stroke),
        ],
        CompareFilters => vec![outline(&[[-6.5, -6.5], [6.5, -6.5], [1.5, 0.0], [1.5, 6.5], [-1.5, 4.5], [-1.5, 0.0]])],
        ClearProbes | FlipClip | ActualSize => Vec::new(),
    });
}
