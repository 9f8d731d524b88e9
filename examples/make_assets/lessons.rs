//! The lessons' pictures and meshes. Each is made so that the choices which it teaches look different on it.

use drape::assets::paint::{Color, fade, fractal, ramp, random, rgb};
use glam::{Vec2, Vec3, Vec3A, vec2, vec3};

use crate::picture::{Paint, Picture, petals, spot};
use crate::sheet::Sheet;
use crate::{Result, asset};

/// The values at a square's corners, counter-clockwise from the bottom left. They make a saddle.
const SADDLE: [f32; 4] = [0.0, 0.9, 0.15, 1.0];

pub fn make() -> Result {
    Picture::opaque([32, 32], 1, &checker).save_png("lessons/checker.png")?;
    Picture::opaque([12, 12], 1, &letter).save_png("lessons/letter.png")?;
    Picture::with_alpha([192, 192], 3, &flower).save_png("lessons/flower.png")?;
    Picture::opaque([256, 256], 2, &bricks).save_jpeg("lessons/bricks.jpg")?;
    Picture::opaque([128, 128], 2, &brick_normals).save_png("lessons/brick-normals.png")?;
    Picture::opaque([16, 16], 2, &lamplight).save_png("lessons/light-map.png")?;
    Picture::opaque([192, 192], 2, &mirror_ball).save_jpeg("lessons/sphere-map.jpg")?;

    // Each corner has the colour of the classic band that its value lies in.
    let triangle = "-1 -0.87 0 0.1 0 0 160\n1 -0.87 0 0.7 255 255 0\n0 0.87 0 1 255 0 0\n3 0 1 2\n";
    let colors = "property uchar red\nproperty uchar green\nproperty uchar blue\n";
    save_ply("lessons/colored-triangle.ply", [3, 1], colors, triangle)?;
    let corners: String = ["-1 -1", "1 -1", "1 1", "-1 1"]
        .iter()
        .zip(SADDLE)
        .map(|(place, value)| format!("{place} 0 {value}\n"))
        .collect();
    save_ply("lessons/split-rising.ply", [4, 2], "", &format!("{corners}3 0 1 2\n3 0 2 3\n"))?;
    save_ply("lessons/split-falling.ply", [4, 2], "", &format!("{corners}3 0 1 3\n3 1 2 3\n"))?;
    let square = Sheet::new([12, 12], &|place| (place * 2.0 - 1.0).extend(0.0));
    square.save_ply("lessons/split-finely.ply", ["value"], |vertex| {
        let ([a, b, c, d], Vec2 { x, y }) = (SADDLE, vertex.place);
        [(a * (1.0 - x) + b * x) * (1.0 - y) + (d * (1.0 - x) + c * x) * y]
    })
}

fn save_ply(name: &str, [vertices, faces]: [usize; 2], more_properties: &str, rows: &str) -> Result {
    let text = format!(
        "ply\nformat ascii 1.0\nelement vertex {vertices}\nproperty float x\nproperty float y\nproperty float z\n\
         property float value\n{more_properties}element face {faces}\nproperty list uchar int vertex_indices\nend_header\n{rows}"
    );
    Ok(std::fs::write(asset(name), text)?)
}

fn checker(uv: Vec2) -> Color {
    if (uv * 4.0).floor().element_sum() % 2.0 == 0.0 { rgb(0xf4f1e8) } else { rgb(0x24467c) }
}

/// An F has no symmetry, so it shows every mirroring. Each side has a colour of its own, which clamping spreads.
fn letter(uv: Vec2) -> Color {
    let [x, y] = (uv * 12.0).as_uvec2().to_array();
    rgb(match (x, y) {
        (_, 11) => 0x3c8ce8,
        (_, 0) => 0x48b058,
        (0, _) => 0xe8483c,
        (11, _) => 0xf0b828,
        (3..=4, 2..=9) | (3..=8, 8..=9) | (3..=7, 5..=6) => 0x20242c,
        _ => 0xf4f1e8,
    })
}

/// It has white, dark and strong colours, a clear surround and a half-clear ring, which the modes treat differently.
fn flower(uv: Vec2) -> glam::Vec4 {
    let at = uv * 2.0 - 1.0;
    let (outer, inner) = (petals(at, 8.0, [0.1, 0.9], 0.19), petals(at, 8.0, [0.1, 0.62], 0.09));
    let mut color = rgb(0x1fa08c);
    color.fill(rgb(0xffffff), outer);
    color.fill(rgb(0xd8287c), inner);
    color.outline(rgb(0x14141c), outer, 0.035);
    color.fill(rgb(0x14141c), at.length() - 0.2);
    color.fill(rgb(0xffd830), at.length() - 0.16);
    color.extend(if outer < 0.02 || at.length() < 0.2 {
        1.0
    } else if at.length() < 0.72 {
        0.55
    } else {
        0.0
    })
}

/// Which brick `uv` is on, and how far in from its edge, as a share of the picture.
fn brick_at(uv: Vec2) -> (Vec2, f32) {
    let count = vec2(3.0, 6.0);
    let place = uv * count + vec2(0.5 * (uv.y * count.y).floor(), 0.0);
    (place.floor().rem_euclid(count), ((0.5 - (place.fract_gl() - 0.5).abs()) / count).min_element())
}

fn bricks(uv: Vec2) -> Color {
    let (brick, inside) = brick_at(uv);
    let mut color = ramp(&[(0.0, 0xc86848), (0.5, 0xe08858), (1.0, 0xe8a878)], random(brick.x as i32, brick.y as i32));
    color.coat(rgb(0xd8d2c4), fade(0.012, 0.008, inside));
    color * (1.0 + 0.07 * fractal(uv * 30.0, 3))
}

/// The normals of the same bricks, with -1 to 1 stored as 0 to 1.
fn brick_normals(uv: Vec2) -> Color {
    const STEP: f32 = 2e-3;
    let height = |uv: Vec2| 0.022 * fade(0.004, 0.04, brick_at(uv).1);
    let slope = |axis: Vec2| (height(uv + axis * STEP) - height(uv - axis * STEP)) / (2.0 * STEP);
    Vec3A::new(-slope(Vec2::X), -slope(Vec2::Y), 1.0).normalize() * 0.5 + 0.5
}

fn lamplight(uv: Vec2) -> Color {
    let lamps = rgb(0xfff0c8) * 1.1 * spot(uv - vec2(0.3, 0.68), Vec2::splat(0.55))
        + rgb(0x5890ff) * spot(uv - vec2(0.82, 0.2), Vec2::splat(0.42));
    lamps + 0.1
}

/// What a mirror ball shows of a desert under a blue sky.
fn mirror_ball(uv: Vec2) -> Color {
    let across = (uv * 2.0 - 1.0).clamp_length_max(1.0);
    let normal = across.extend((1.0 - across.length_squared()).max(0.0).sqrt());
    let way = Vec3::NEG_Z.reflect(normal);
    let skyline = way.y - 0.07 * fractal(vec2(way.x, way.z) * 2.5, 3);
    let mut color = match skyline > 0.0 {
        true => ramp(&[(0.0, 0xf8f0e0), (0.25, 0x88c0f0), (1.0, 0x1848a8)], way.y),
        false => ramp(&[(0.0, 0x201410), (0.3, 0x70482c), (1.0, 0xc89860)], -skyline),
    };
    color.coat(rgb(0xffffff), fade(0.3, 0.1, way.distance(vec3(-0.5, 0.65, 0.57))));
    color
}
