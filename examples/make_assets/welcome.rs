//! A silk scarf that hangs over an unseen ball.

use std::f32::consts::{FRAC_PI_4, FRAC_PI_8};

use drape::assets::paint::{Color, fade, noise, rgb};
use glam::{Vec2, Vec3, vec2, vec3};

use crate::Result;
use crate::picture::{Paint, Picture, fold, petals};
use crate::sheet::Sheet;

const INDIGO: Color = rgb(0x1c4a8c);
const TEAL: Color = rgb(0x1fa3ac);
const CORAL: Color = rgb(0xe8583f);
const GOLD: Color = rgb(0xf6c35e);
const CREAM: Color = rgb(0xfbf1dc);

pub fn make() -> Result {
    Sheet::new([112, 112], &hang).save_ply("scarf.ply", ["s", "t"], |vertex| vertex.place.to_array())?;
    // One quarter, which the scene repeats mirrored.
    Picture::opaque([768, 768], 3, &|uv| print(1.0 - uv)).save_jpeg("scarf.jpg")
}

/// The cloth follows a ball of radius 1, then leaves it on a cone. Its spare width goes into rounded folds.
fn hang(place: Vec2) -> Vec3 {
    const HALF_SIDE: f32 = 2.15;
    const LEAVES_BALL: f32 = 1.17;
    const FOLDS: f32 = 11.0;
    let flat = (place - 0.5) * 2.0 * HALF_SIDE;
    let (reach, angle) = (flat.length(), flat.to_angle());
    let (sin, cos) = reach.min(LEAVES_BALL).sin_cos();
    let free = (reach - LEAVES_BALL).max(0.0);
    let profile = vec2(sin, cos) + vec2(cos, -sin) * free;

    let phase = FOLDS * angle + 0.9 * (3.0 * angle + 0.6).sin() + 0.5 * (2.0 * angle + 2.0).sin() + 0.5 * free;
    let loose = (reach - 0.6).max(0.0);
    let depth =
        0.17 * loose * loose / (loose + 0.35) * (1.0 + 0.22 * (4.0 * angle + 1.0).cos() + 0.15 * (5.0 * angle).sin());
    let bulge = depth * (phase.cos() + 0.3 + 0.5 * fade(1.9, 0.6, reach));
    let folded = profile + vec2(sin, cos) * bulge;
    let around = Vec2::from_angle(angle + 0.042 * fade(0.7, 2.3, reach) * (2.0 * phase).sin() + 0.07 * free * free);
    vec3(around.x * folded.x, folded.y, -around.y * folded.x)
}

/// The pattern at `at`, which runs from the scarf's centre at 0 to its hems at 1.
fn print(at: Vec2) -> Color {
    let (out, along) = (at.max_element(), at.min_element());
    let mut color = lattice(at * 5.0);
    paint_medallion(&mut color, at / 0.3);

    color.fill(CREAM, 0.8 - out);
    let flower = vec2((along / 0.11).round().min(8.0) * 0.11, 0.88);
    let in_border = (vec2(along, out) - flower) * 10.0;
    color.fill(TEAL, petals(turn(in_border, FRAC_PI_4), 4.0, [0.16, 0.62], 0.09));
    color.fill(CORAL, petals(in_border, 4.0, [0.08, 0.46], 0.12));
    color.fill(INDIGO, in_border.length() - 0.07);
    color.fill(CORAL, 0.95 - out);
    for (place, width, stripe) in
        [(0.8, 0.026, CORAL), (0.787, 0.006, GOLD), (0.813, 0.006, GOLD), (0.95, 0.01, INDIGO), (1.0, 0.024, GOLD)]
    {
        color.outline(stripe, out - place, width);
    }
    color * (0.98 + 0.02 * noise(at * vec2(30.0, 300.0)) + 0.02 * noise(at * vec2(300.0, 30.0)))
}

fn turn(point: Vec2, angle: f32) -> Vec2 {
    Vec2::from_angle(angle).rotate(point)
}

/// Eight-pointed stars that touch, with crosses between them.
fn lattice(at: Vec2) -> Color {
    let (in_star, in_cross) = (at - at.round(), at - at.floor() - 0.5);
    let star = in_star.abs().max_element().min(turn(in_star, FRAC_PI_4).abs().max_element()) - 0.5 * FRAC_PI_4.cos();
    let mut color = INDIGO;
    color.fill(CREAM, petals(in_cross, 4.0, [0.05, 0.3], 0.04));
    color.fill(CORAL, in_cross.length() - 0.04);
    color.fill(TEAL, star);
    color.outline(GOLD, star, 0.03);
    color.fill(INDIGO, petals(turn(in_star, FRAC_PI_8), 8.0, [0.12, 0.3], 0.04));
    color.fill(CREAM, petals(in_star, 8.0, [0.07, 0.36], 0.048));
    color.fill(GOLD, in_star.length() - 0.085);
    color.fill(CORAL, in_star.length() - 0.055);
    color
}

/// Rings of petals out to a radius of 1.
fn paint_medallion(color: &mut Color, at: Vec2) {
    let rings = [(1.0, 24.0, CORAL), (0.84, 24.0, CREAM), (0.66, 16.0, TEAL), (0.5, 16.0, INDIGO), (0.34, 8.0, CORAL)];
    for (index, (radius, count, petal)) in rings.into_iter().enumerate() {
        let at = turn(at, std::f32::consts::PI / count * (index % 2) as f32);
        let distance = petals(at, count, [radius * 0.3, radius], radius * 2.4 / count);
        color.fill(petal, distance);
        color.outline(GOLD, distance, 0.016);
        color.fill(GOLD, fold(at, count).distance(vec2(radius * 0.84, 0.0)) - 0.016);
    }
    color.fill(GOLD, at.length() - 0.1);
}
