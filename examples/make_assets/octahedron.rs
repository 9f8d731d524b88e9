//! A stained-glass sunrise for the octahedron's faces.

use drape::assets::paint::{Color, fade, fractal, ramp, random, rgb};
use glam::{Vec2, vec2};

use crate::Result;
use crate::picture::{Paint, Picture};

const LEAD: Color = rgb(0x2a1c24);
const SUN: Vec2 = vec2(0.5, 0.3);

pub fn make() -> Result {
    Picture::opaque([256, 256], 4, &window).save_8_bit_bmp("sunrise.bmp")
}

/// Each face shows the triangle (0, 0), (1, 0), (0.5, 1), so the frame follows it.
fn window(uv: Vec2) -> Color {
    // A face is wider than the unit square would make it.
    let at = (uv - SUN) * vec2(1.14, 1.0);
    let (radius, ray) = (at.length(), at.to_angle() / std::f32::consts::PI * 9.0);
    let pane = |x: f32, y: f32| 0.9 + 0.2 * random(x.floor() as i32, y.floor() as i32);
    let ring = (radius / 0.145).floor();
    let sky = [(1.0, 0xffb030), (2.0, 0xf8683c), (3.0, 0xd83c78), (4.0, 0x7848c0), (6.0, 0x2850b0)];
    let mut color = ramp(&sky, ring + 0.6 * (ray.floor() % 2.0) - 0.3) * pane(ray, ring);
    color.outline(LEAD, (ray - ray.round()) * radius / 2.86, 0.009);
    color.outline(LEAD, radius - (radius / 0.145).round() * 0.145, 0.009);
    color.fill(rgb(0xfffbd8).lerp(rgb(0xffdc48), fade(0.0, 0.145, radius)), radius - 0.14);

    for (row, water) in [0x58d8dc, 0x20a8d0, 0x1878c4, 0x2050a8].into_iter().enumerate() {
        let across = uv.x * 6.0 + 0.5 * row as f32;
        let surface = uv.y - 0.285 + 0.055 * row as f32 + 0.034 * (across * std::f32::consts::PI).sin().abs();
        color.fill(rgb(water) * pane(across, row as f32) + 0.25 * fade(-0.03, 0.0, surface), surface);
        color.outline(LEAD, surface, 0.009);
    }
    color *= 1.0 + 0.06 * fractal(uv * 22.0, 2);

    let inside = uv.y.min((1.0 - uv.y - 2.0 * (uv.x - 0.5).abs()) * 0.495).abs();
    color.fill(LEAD, inside - 0.042);
    color.fill(ramp(&[(0.0, 0xfff0b8), (0.015, 0xf0c060), (0.033, 0xb88030)], inside), inside - 0.033);
    color
}
