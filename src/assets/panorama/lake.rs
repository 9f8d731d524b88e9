//! The lake, with its boats and the near banks.

use fastrand::Rng;
use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::canvas::{Canvas, Texel, to_color, to_texel};
use super::shore::paint_pine;
use super::sky::SUN;
use super::{HEIGHT, SHORE, WIDTH};
use crate::assets::paint::{Color, fade, fractal, noise, rgb};

/// Texels between the points at which the ripples are worked out.
const STEP: usize = 16;

/// Mirrors `land` in `water`. A ripple shows another row, and more or less of the deep.
pub fn reflect(land: &[Texel], water: &mut [Texel]) {
    water.par_chunks_mut(WIDTH).enumerate().for_each(|(y, row)| {
        let (y, near) = (y as f32, y as f32 / (HEIGHT - SHORE) as f32);
        let ripple = |x: usize| {
            let on_water = vec2((x as f32 - 4000.0) / 230.0, -190.0) / (near + 0.42);
            let breeze = fade(-0.3, 0.7, noise(on_water * vec2(0.07, 0.03)));
            noise(on_water) * (0.35 + 0.65 * breeze)
        };
        let deep = rgb(0x14284c);
        let mut next = ripple(0);
        for (cell, texels) in row.as_chunks_mut::<STEP>().0.iter_mut().enumerate() {
            let mut slope = std::mem::replace(&mut next, ripple((cell + 1) * STEP));
            let mirrored = 0.76 - 0.34 * near + 0.3 * fade(2200.0, 0.0, ((cell * STEP) as f32 - SUN.x).abs());
            let change = (next - slope) / STEP as f32;
            for (x, texel) in (cell * STEP..).zip(texels) {
                let above = ((y * 1.25 + slope * (5.0 + 110.0 * near)) as i32).clamp(0, SHORE as i32 - 1) as usize;
                *texel = to_texel(deep.lerp(to_color(land[(SHORE - 1 - above) * WIDTH + x]), mirrored + 0.07 * slope));
                slope += change;
            }
        }
    });
}

pub fn paint_foreground(canvas: &mut Canvas) {
    for (x, y, mast) in
        [(5750.0, 1935.0, 44.0), (3900.0, 1960.0, 62.0), (1900.0, 2030.0, 100.0), (3050.0, 2330.0, 290.0)]
    {
        if canvas.is_near(x, mast) {
            paint_boat(canvas, vec2(x, y), mast);
        }
    }
    paint_bank(canvas, 0.0, 1500.0, 900.0);
    paint_bank(canvas, WIDTH as f32, -2100.0, 1450.0);
}

/// A sloop whose waterline is at `at`, over its reflection.
fn paint_boat(canvas: &mut Canvas, at: Vec2, mast: f32) {
    // Each part: its lowest and highest point, its colour, and its extent at each fraction of the way up.
    type Part = (f32, f32, Color, fn(f32) -> [f32; 2]);
    const PARTS: [Part; 7] = [
        (0.14, 0.98, rgb(0xffdcc0), |up| [0.008, 0.008 + 0.38 * (1.0 - up.powf(1.35))]),
        (0.3, 0.36, rgb(0xd8544c), |up| [0.008, 0.347 - 0.021 * up]),
        (0.1, 0.84, rgb(0xf4b49c), |up| [-0.33 * (1.0 - up), -0.025 - 0.14 * up * (1.0 - up)]),
        (0.0, 1.0, rgb(0x30243c), |_| [-0.005, 0.005]),
        (0.06, 0.095, rgb(0xc8a8a8), |up| [-0.1 + 0.04 * up, 0.17]),
        (0.0, 0.065, rgb(0x342c4c), |up| [-0.29 - 0.09 * up, 0.37 + 0.04 * up]),
        (0.052, 0.066, rgb(0xe8c8b8), |_| [-0.375, 0.41]),
    ];
    for (low, high, color, extent) in PARTS {
        let rows = (low * mast) as usize..(high * mast) as usize;
        for row in rows.clone() {
            let [left, right] = extent((row - rows.start) as f32 / rows.len() as f32).map(|x| at.x + x * mast);
            let seam = if row % 14 == 0 { 0.93 } else { 1.0 };
            canvas.span(at.y as usize - row, left..right, color * seam, 1.0);
            let (up, wave) = (row as f32 / mast, noise(vec2(at.x + 0.5, row as f32 / 3.3)));
            let sway = wave * mast * (0.015 + 0.05 * up);
            canvas.span(
                at.y as usize + 1 + row,
                left + sway..right + sway,
                color * 0.85,
                0.75 - 0.45 * up + 0.15 * wave,
            );
        }
    }
    for end in [-0.37, 0.41] {
        canvas.stroke(mast, 0.7, rgb(0x30243c), |t| at + vec2(end, -0.06).lerp(vec2(0.0, -0.99), t) * mast);
    }
}

/// A dark bank that runs `length` from the picture's side at `side`, with trees up to `tallest`.
fn paint_bank(canvas: &mut Canvas, side: f32, length: f32, tallest: f32) {
    let (color, mut rng) = (rgb(0x0a101e), Rng::with_seed(side as u64));
    let ground = |x: f32| {
        HEIGHT as f32 + 30.0 - 330.0 * fade(1.1, -0.1, (x - side) / length) + 22.0 * fractal(vec2(x / 170.0, 0.5), 4)
    };
    for index in 0..26 {
        let out = rng.f32().powf(1.3) * 0.72;
        let (x, height) = (side + out * length, tallest * (1.0 - out).powf(1.4) * (0.45 + 0.55 * rng.f32()));
        if canvas.is_near(x, height * 0.3) {
            paint_pine(canvas, vec2(x, ground(x) + 0.07 * height), height, color * (1.9 - 0.9 * index as f32 / 25.0));
        }
    }
    for _ in 0..2600 {
        let (x, height, lean) = (side + rng.f32() * length, 14.0 + 90.0 * rng.f32().powi(4), rng.f32() - 0.5);
        if canvas.is_near(x, height) {
            let root = vec2(x, ground(x) + 4.0);
            canvas.stroke(height, 1.2, color, |t| root + vec2(lean * t * t, -t) * height);
        }
    }
    for (column, x) in canvas.columns.clone().enumerate() {
        for row in canvas.rows.iter_mut().skip(ground(x as f32) as usize) {
            row[column] = to_texel(color);
        }
    }
}
