//! The colours of a male bluegill, in the side view that fish.rs draws.

use std::f32::consts::TAU;

use drape::assets::paint::{Color, fade, fractal, noise, ramp, random, rgb};
use glam::{FloatExt, Vec2, Vec4, vec2};

use crate::fish::{Fin, section};
use crate::picture::{Paint, spot};

pub const EYE: Vec2 = vec2(0.088, 0.033);
pub const EYE_RADIUS: f32 = 0.024;
const POWDER_BLUE: Color = rgb(0x58b0e0);

pub fn skin(at: Vec2) -> Color {
    const FLANK: &[(f32, u32)] =
        &[(0.0, 0xf0d888), (0.2, 0xd8c068), (0.4, 0x98b088), (0.62, 0x64988c), (0.82, 0x54784c), (1.0, 0x344828)];
    let [back, belly, _] = section(at.x);
    let up = f32::inverse_lerp(belly, back, at.y);
    let mottle = fractal(at * 26.0, 3);
    // Positive behind the edge of the gill cover.
    let behind_gill = at.x - 0.222 + if at.y > 0.01 { 7.5 } else { 5.6 } * (at.y - 0.01).powi(2);
    let (scale, rim) = scales(at, up, if behind_gill < 0.0 { 0.0105 } else { 0.0155 });

    let mut color = ramp(FLANK, up + 0.05 * mottle);
    color.coat(rgb(0x8878b0), 0.4 * spot(at - vec2(0.42, 0.03), vec2(0.3, 0.1)) * (0.6 + scale));
    color.coat(rgb(0xf8b020), 1.2 * spot(at - vec2(0.3, -0.17), vec2(0.3, 0.17)));
    color.coat(rgb(0xf06c10), 1.5 * spot(at - vec2(0.21, -0.135), vec2(0.17, 0.115)));
    let bars = ((at.x + 0.007 * mottle + 0.012 * (scale - 0.5) - 0.25 * at.y * at.y) / 0.068 * TAU + 2.2).cos();
    color.coat(rgb(0x20382c), 0.56 * fade(-0.3, 0.7, bars) * fade(0.15, 0.55, up) * fade(0.24, 0.29, at.x));
    let scaled = fade(0.07, 0.15, at.x);
    color *= 1.0 + scaled * (0.2 * (scale - 0.5) + 0.12 - 0.36 * rim);
    let lateral_line = (at.y - back * 0.6 + 0.034 * fade(0.5, 0.75, at.x) + 0.004).abs();
    color.coat(rgb(0xc0d0a0), 0.45 * fade(0.003, 0.0, lateral_line) * fade(0.0, 0.02, behind_gill) * (1.0 - rim));
    color.coat(rgb(0x587858), fade(0.7, 0.81, at.x + 8.0 * at.y * at.y));
    paint_head(&mut color, at, behind_gill + 0.002 * mottle);
    color * (1.0 + 0.05 * noise(at * 330.0))
}

/// A random number for the scale at `at`, and how near its dark rim that is. Each scale overlaps those behind it.
fn scales(at: Vec2, up: f32, size: f32) -> (f32, f32) {
    // Rows arch with the body.
    let at = vec2(at.x * 1.5, at.y.lerp((up - 0.5) * 0.4, 0.16)) / size;
    let in_column = |column: f32| {
        let row = (at.y - 0.5 * column).round();
        let distance = vec2((at.x - column) / 1.5, at.y - 0.5 * column - row).length() / 0.72;
        (random(column as i32, row as i32), distance)
    };
    let front = in_column(at.x.floor());
    let (name, distance) = if front.1 < 1.0 { front } else { in_column(at.x.floor() + 1.0) };
    (name, fade(0.7, 1.0, distance).max(0.8 * fade(1.22, 1.0, front.1) * f32::from(front.1 >= 1.0)))
}

fn paint_head(color: &mut Color, at: Vec2, behind_gill: f32) {
    let head = fade(0.002, -0.002, behind_gill);
    color.coat(rgb(0x4c7460), 0.55 * head * fade(0.12, 0.03, at.y));
    let jaw = at.y + 0.03 + 0.42 * at.x - 7.0 * (at.x - 0.12).max(0.0).powi(2) + 0.006 * noise(at * 70.0);
    color.coat(POWDER_BLUE, 0.9 * head * fade(0.034, 0.006, jaw) * fade(-0.04, -0.012, jaw));
    color.coat(POWDER_BLUE, 0.55 * head * fade(-0.02, 0.0, behind_gill) * fade(0.02, -0.02, at.y));
    let below_nape = fade(0.11, 0.06, at.y);
    *color *= 1.0 - 0.55 * below_nape * fade(0.012, 0.0, behind_gill) * (1.0 - head);
    let cheek = at.x - 0.152 + 8.0 * (at.y + 0.005).powi(2);
    *color *= 1.0 - 0.3 * fade(0.0035, 0.0, cheek.abs()) * fade(0.06, 0.02, at.y) * fade(-0.1, -0.06, at.y);

    let ear = Vec2::from_angle(-0.25).rotate(at - vec2(0.226, 0.036));
    color.coat(rgb(0x0a1024), fade(1.08, 0.9, (ear / vec2(0.036, 0.023)).length()) * fade(-0.04, -0.018, ear.x));
    color.coat(rgb(0x304c88), 0.5 * spot(ear - vec2(0.004, 0.009), vec2(0.022, 0.008)));

    let (mouth, lips) = (at.y + 0.001 + 0.35 * at.x + 7.0 * at.x * at.x, fade(0.05, 0.036, at.x));
    color.coat(rgb(0x98b4a8), 0.6 * lips * fade(0.012, 0.005, mouth.abs()));
    color.coat(rgb(0x182020), lips * fade(0.003, 0.001, mouth.abs()));
    color.coat(rgb(0x182418), spot(at - vec2(0.048, 0.034), Vec2::splat(0.005)));

    let eye = (at - EYE) / EYE_RADIUS;
    let socket = [
        (0.0, 0x040608),
        (0.55, 0x040608),
        (0.6, 0xe0a848),
        (0.68, 0x8c4420),
        (0.92, 0x4c2818),
        (1.0, 0x141410),
        (1.12, 0x88a078),
    ];
    color.coat(ramp(&socket, eye.length()), fade(1.3, 1.08, eye.length()));
    color.coat(Color::ONE, 1.6 * spot(eye - vec2(-0.2, 0.27), Vec2::splat(0.22)));
}

/// `place` runs across the rays, then along them. The rays are nearly opaque and the web between them is not.
pub fn fin(fin: &Fin, place: Vec2) -> Vec4 {
    let ray = place.x * (fin.rays - 1) as f32;
    let is_spine = ray < fin.spines as f32 - 0.5;
    let fork = if is_spine { 0.0 } else { 0.2 * fade(0.4, 1.0, place.y) };
    let on_ray = fade(0.17, 0.05, ((ray - ray.round()).abs() - fork).abs());
    let (web, bone, opacity) = match fin.name {
        "pectoral" => (0xe8cc78, 0xc89c40, 0.3),
        "pelvic" | "anal" => (0x44585c, 0x8c9478, 0.75),
        _ => (0x587860, if is_spine { 0xc0c498 } else { 0x94a878 }, 0.7),
    };
    let mut color = rgb(web).lerp(rgb(bone), on_ray) * (1.0 + 0.14 * noise(vec2(ray * 0.7, place.y * 7.0)));
    // The dark blotch at the rear of the dorsal fin tells a bluegill from other sunfish.
    let blotch = f32::from(fin.name == "dorsal") * (1.7 * spot(place - vec2(0.83, 0.33), vec2(0.15, 0.36))).min(1.0);
    color.coat(rgb(0x0c1418), 0.92 * blotch);
    let web_opacity = opacity * (1.0 - 0.35 * place.y) + 0.3 * fade(0.25, 0.0, place.y);
    color.extend(web_opacity.lerp(opacity + 0.25, on_ray.max(blotch)))
}
