//! Three surfaces with a field named `value`, whose maximum on each is exactly 1.

use glam::{Vec2, Vec3, vec2};

use crate::sheet::Sheet;
use crate::{Result, asset};

const TRIANGLE: &str = "\
ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nproperty float value
element face 1\nproperty list uchar int vertex_indices\nend_header
-1 -0.87 0 0.1\n1 -0.87 0 0.7\n0 0.87 0 1\n3 0 1 2\n";

/// An eight-node quadrilateral: each node's natural coordinates, and its x, y and value.
const NODES: [([f32; 2], [f32; 3]); 8] = [
    ([-1.0, -1.0], [-0.95, -0.87, 0.0]),
    ([1.0, -1.0], [0.9, -0.8, 0.6]),
    ([1.0, 1.0], [0.75, 0.87, 1.0]),
    ([-1.0, 1.0], [-0.7, 0.62, 0.8]),
    ([0.0, -1.0], [0.0, -0.64, 0.5]),
    ([1.0, 0.0], [1.05, 0.05, 0.4]),
    ([0.0, 1.0], [0.0, 0.87, 0.7]),
    ([-1.0, 0.0], [-1.0, -0.1, 0.2]),
];

pub fn make() -> Result {
    std::fs::write(asset("triangle.ply"), TRIANGLE)?;
    let polygon = Sheet::new([32, 32], &|place| quadratic(place).with_z(0.0));
    polygon.save_ply("polygon.ply", ["value"], |vertex| [quadratic(vertex.place).z])?;

    let hills = Sheet::new([60, 48], &|place| {
        let at = place * 2.0 - 1.0;
        Vec3::new(at.x * 1.25, height(at), -at.y)
    });
    let heights = || hills.vertices.iter().map(|vertex| vertex.position.y);
    let (low, high) = (heights().fold(f32::MAX, f32::min), heights().fold(f32::MIN, f32::max));
    hills.save_ply("hills.ply", ["value"], |vertex| [(vertex.position.y - low) / (high - low)])
}

/// Interpolates the nodes with the serendipity shape functions.
fn quadratic(place: Vec2) -> Vec3 {
    let at = place * 2.0 - 1.0;
    let weight = |node: Vec2| match (node * at, 1.0 - at * at) {
        (toward, bubble) if node.x == 0.0 => bubble.x * (1.0 + toward.y) / 2.0,
        (toward, bubble) if node.y == 0.0 => bubble.y * (1.0 + toward.x) / 2.0,
        (toward, _) => (1.0 + toward).element_product() * (toward.element_sum() - 1.0) / 4.0,
    };
    NODES.iter().map(|&(node, values)| weight(node.into()) * Vec3::from(values)).sum()
}

fn height(at: Vec2) -> f32 {
    let bump = |centre: Vec2, width: f32| (-at.distance_squared(centre) / (width * width)).exp();
    0.85 * bump(vec2(-0.25, 0.3), 0.42) + 0.5 * bump(vec2(0.5, 0.25), 0.3) + 0.3 * bump(vec2(-0.55, -0.45), 0.3)
        - 0.5 * bump(vec2(0.3, -0.4), 0.42)
}
