//! The evening sky, from the sunset on the left to the first stars on the right.

use fastrand::Rng;
use glam::{Vec2, vec2};
use rayon::prelude::*;

use super::canvas::{Canvas, to_texel};
use super::{SHORE, WIDTH};
use crate::assets::paint::{Color, fade, fractal, noise, ramp, random, rgb};

/// Texels between the points at which the sky is worked out.
const STEP: usize = 8;
/// The mountains hide every row from here down.
const LOWEST: usize = 1720;
pub const SUN: Vec2 = vec2(900.0, 1400.0);
const MOON: Vec2 = vec2(6750.0, 400.0);

pub struct Sky {
    rows: Vec<Vec<Color>>,
}

impl Sky {
    pub fn new() -> Self {
        let row = |y| (0..=WIDTH / STEP).map(|x| color_at(vec2(x as f32, y as f32) * STEP as f32)).collect();
        Self { rows: (0..=LOWEST / STEP).into_par_iter().map(row).collect() }
    }

    pub fn paint(&self, canvas: &mut Canvas) {
        // Half a level of noise keeps the gradients from banding.
        let dither: Vec<f32> = (0..2048).map(|index| (random(index, 1) - 0.5) / 255.0).collect();
        let first = canvas.columns.start / STEP;
        for (y, row) in canvas.rows.iter_mut().enumerate().take(LOWEST) {
            let (above, below, down) = (&self.rows[y / STEP], &self.rows[y / STEP + 1], y % STEP);
            let coarse = |x: usize| above[first + x].lerp(below[first + x], down as f32 / STEP as f32);
            let dither = dither[(random(y as i32, first as i32) * 1024.0) as usize..].as_chunks::<STEP>().0;
            for (x, (texels, dither)) in row.as_chunks_mut::<STEP>().0.iter_mut().zip(dither).enumerate() {
                let (mut color, change) = (coarse(x), (coarse(x + 1) - coarse(x)) / STEP as f32);
                for (texel, dither) in texels.iter_mut().zip(dither) {
                    *texel = to_texel(color + *dither);
                    color += change;
                }
            }
        }
        paint_stars(canvas);
        paint_moon(canvas);
    }
}

/// The colour of the air low over column `x`, into which distant land fades.
pub fn haze(x: f32) -> Color {
    ramp(&[(0.0, 0xf2ac80), (1000.0, 0xfcc088), (2800.0, 0xd8949a), (5000.0, 0x9484b4), (8000.0, 0x6870a8)], x)
}

fn color_at(at: Vec2) -> Color {
    const WEST: &[(f32, u32)] =
        &[(0.0, 0x34528e), (0.25, 0x7a7cae), (0.45, 0xdc9c9c), (0.62, 0xffb878), (0.8, 0xffd488)];
    const EAST: &[(f32, u32)] =
        &[(0.0, 0x111e4a), (0.25, 0x28407c), (0.48, 0x6468a4), (0.66, 0xc088a8), (0.85, 0xe8a4a0)];
    let (down, east) = (at.y / SHORE as f32, fade(0.0, 7600.0, at.x));
    let from_sun = ((at - SUN) * vec2(0.6, 1.0)).length();
    let clear = ramp(WEST, down).lerp(ramp(EAST, down), east);

    // Clouds lie on a level sheet, so they crowd together toward the horizon.
    let on_sheet = vec2((at.x - 3000.0) / 1900.0, 4.2) / (1.12 - down);
    let bent = on_sheet + vec2(0.0, 0.3 * noise(on_sheet * 0.8) + 0.25 * on_sheet.x);
    let density = fractal(bent, 6) + 0.12 - 0.55 * fade(0.55, 1.0, east) - 0.5 * fade(0.5, 0.85, down);
    let lit = rgb(0xffd09a).lerp(rgb(0xf08c94), fade(0.0, 0.7, east + 0.5 - down));
    let shaded = rgb(0x9a6c8c).lerp(rgb(0x504c84), east);
    let underside = fade(-0.5, 0.5, density - fractal(bent + vec2(-0.04, 0.16), 3));
    let cloud = shaded.lerp(lit, (0.35 + 0.9 * underside - 0.6 * fade(0.3, 1.1, density)).clamp(0.0, 1.0));
    let sky = clear.lerp(cloud, 0.9 * fade(0.0, 0.6, density));
    sky.lerp(rgb(0xfff2c4), 0.9 * (-from_sun / 330.0).exp()).lerp(rgb(0xfffdf0), fade(84.0, 62.0, at.distance(SUN)))
}

fn paint_stars(canvas: &mut Canvas) {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2500 {
        let (x, y) = (rng.usize(4500..WIDTH) as f32, rng.usize(1..800));
        let brightness = (0.15 + rng.f32().powi(3)) * fade(4500.0, 7000.0, x) * fade(800.0, 200.0, y as f32);
        canvas.span(y, x..x + 1.0, Color::ONE, brightness);
        if brightness > 0.7 {
            canvas.span(y, x - 1.0..x + 2.0, Color::ONE, 0.5);
            for row in [y - 1, y + 1] {
                canvas.span(row, x..x + 1.0, Color::ONE, 0.5);
            }
        }
    }
}

/// A crescent, lit from the side of the sun.
fn paint_moon(canvas: &mut Canvas) {
    const RADIUS: i32 = 70;
    for (x, y) in (-RADIUS..=RADIUS).flat_map(|y| (-RADIUS..=RADIUS).map(move |x| (x, y))) {
        let offset = vec2(x as f32, y as f32);
        let on_disc = offset / RADIUS as f32;
        let facing = on_disc.dot(vec2(-0.84, 0.3)) - 0.45 * (1.0 - on_disc.length_squared()).max(0.0).sqrt();
        let ground = fractal(on_disc * 3.0, 5);
        let light = 0.05 + (0.85 + 0.14 * ground) * fade(-0.04, 0.2, facing + 0.05 * ground);
        let (at, cover) = (MOON + offset, (RADIUS as f32 - offset.length()).clamp(0.0, 1.0));
        canvas.span(at.y as usize, at.x..at.x + 1.0, rgb(0xfff4dc), light * cover);
    }
}

/// Two skeins of geese.
pub fn paint_birds(canvas: &mut Canvas) {
    let mut rng = Rng::with_seed(2);
    for (leader, size) in [(vec2(1500.0, 960.0), 15.0), (vec2(2500.0, 700.0), 7.0)] {
        for place in -7..=10 {
            let behind = vec2(3.2 * (place as f32).abs(), if place < 0 { 1.5 } else { 0.8 } * place as f32);
            let body = leader + (behind + vec2(rng.f32(), rng.f32())) * size;
            let beat = rng.f32() - 0.3;
            for thickness in [0.0, 0.07, 0.14] {
                canvas.stroke(size * 4.0, 1.2, rgb(0x40304c), |t| {
                    let out = (2.0 * t - 1.0).abs();
                    body + vec2(2.0 * t - 1.0, out * (0.7 * out - 0.6 - beat) + thickness * (1.0 - out)) * size
                });
            }
        }
    }
}
