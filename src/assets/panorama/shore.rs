//! Wooded hills and a village on the far shore.

use fastrand::Rng;
use glam::{Vec2, vec2};

use super::canvas::{Canvas, to_texel};
use super::{SHORE, WIDTH, sky};
use crate::assets::paint::{Color, fade, fractal, random, rgb};

const VILLAGE: f32 = 4900.0;
const LAMP: Color = rgb(0xffd878);

pub fn paint(canvas: &mut Canvas) {
    for (layer, (rise, tree, haze)) in
        [(250.0, 15.0, 0.46), (160.0, 24.0, 0.27), (62.0, 40.0, 0.1)].into_iter().enumerate()
    {
        let crest =
            |x: f32| SHORE as f32 - rise * (0.85 + 0.55 * fractal(vec2(x / 1300.0, layer as f32 * 7.3 + 0.4), 3));
        // Mist gathers at the foot of each hill.
        let color = |x: f32, below_crest: f32| rgb(0x101c34).lerp(sky::haze(x), haze * (1.0 + below_crest / 330.0));
        for (column, x) in canvas.columns.clone().enumerate() {
            let (top, x) = (crest(x as f32) as usize, x as f32);
            let (high, change) = (color(x, 0.0), color(x, 1.0) - color(x, 0.0));
            for (below_crest, row) in canvas.rows.iter_mut().skip(top).enumerate() {
                row[column] = to_texel(high + change * below_crest as f32);
            }
        }
        let mut rng = Rng::with_seed(layer as u64);
        let count = (WIDTH as f32 * 26.0 / tree) as usize;
        for index in 0..count {
            let (x, height, tone) = (rng.f32() * WIDTH as f32, tree * (0.6 + 0.7 * rng.f32()), rng.f32());
            if canvas.is_near(x, height) {
                let below_crest = (index as f32 / count as f32).powf(1.5) * 130.0;
                let foot = vec2(x, crest(x) + below_crest + 3.0);
                paint_pine(
                    canvas,
                    foot,
                    height,
                    color(x, below_crest) * (1.0 - 0.2 * tone * fade(0.0, 30.0, below_crest)),
                );
            }
        }
    }
    paint_village(canvas);
}

/// A tree of ragged tiers.
pub fn paint_pine(canvas: &mut Canvas, foot: Vec2, height: f32, color: Color) {
    let (seed, tiers) = (foot.x as i32, height.sqrt());
    canvas.shape(foot.y - height..foot.y, color, |down| {
        let reach = |side: i32| {
            let tier = down.powf(0.85) * tiers + 0.4 * side as f32;
            let bough = (0.3 + 0.7 * tier.fract()) * (0.65 + 0.5 * random(seed + side, tier as i32));
            let needles = 0.72 + 0.45 * random(seed + side, (down * height) as i32);
            0.4 + height * down * if down > 0.94 { 0.012 } else { 0.22 * bough * needles }
        };
        foot.x - reach(0)..foot.x + reach(1)
    });
}

fn paint_village(canvas: &mut Canvas) {
    let (mut rng, shore) = (Rng::with_seed(5), SHORE as f32);
    for (street, spread) in [(46.0, 260.0), (26.0, 430.0), (6.0, 640.0)] {
        let mut x = VILLAGE - spread;
        while x < VILLAGE + spread {
            let size = vec2(rng.u8(4..8).into(), rng.u8(2..5).into()) * vec2(6.0, 7.0);
            let wall = rgb([0xb8949c, 0xa8706c, 0xc0a088, 0x8c88a8, 0x9c5450][rng.usize(..5)]) * (0.9 - street / 200.0);
            paint_house(canvas, &mut rng, vec2(x, shore - street).round(), size, 12.0, wall);
            x += size.x + 4.0 + 34.0 * rng.f32().powi(2);
        }
        if street == 26.0 {
            let tower = vec2(VILLAGE + 60.0, shore - street);
            paint_house(canvas, &mut rng, tower, vec2(18.0, 91.0), 64.0, rgb(0xd0b0ac));
        }
    }
    canvas.block(vec2(VILLAGE - 680.0, shore - 6.0), vec2(1380.0, 6.0), rgb(0x484058));
    for post in 0..46 {
        let top = vec2(VILLAGE - 670.0 + 30.0 * post as f32, shore - 16.0);
        canvas.block(top, vec2(1.0, 10.0), rgb(0x181828));
        canvas.block(top - vec2(1.0, 2.0), vec2(3.0, 2.0), LAMP);
    }
}

/// `foot` is the lower left corner. The roof is hipped, or a spire if it is taller than the house is wide.
fn paint_house(canvas: &mut Canvas, rng: &mut Rng, foot: Vec2, size: Vec2, roof: f32, wall: Color) {
    let eaves = foot - vec2(0.0, size.y);
    canvas.block(eaves, size, wall * 0.72);
    canvas.block(eaves, size * vec2(0.33, 1.0), wall);
    let hip = (0.7 * roof).min(size.x / 2.0 + 2.0);
    canvas.block(eaves + vec2(size.x * 0.6, -15.0), vec2(2.0, 15.0), wall * 0.6);
    canvas.shape(eaves.y - roof..eaves.y, rgb(0x5c3444) * (0.7 + 0.6 * rng.f32()), |down| {
        let inset = hip * (1.0 - down) - 2.0;
        eaves.x + inset..eaves.x + size.x - inset
    });
    for floor in 0..(size.y / 7.0) as u8 {
        for bay in 0..(size.x / 6.0) as u8 {
            let glass = if rng.f32() < 0.45 { LAMP } else { rgb(0x28243c) };
            canvas.block(eaves + vec2(bay.into(), floor.into()) * vec2(6.0, 7.0) + 2.0, vec2(2.0, 3.0), glass);
        }
    }
}
