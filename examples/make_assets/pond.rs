//! The pictures on the wave below the fish, and on the box above it.

use std::f32::consts::TAU;

use drape::assets::paint::{Color, fade, fractal, noise, ramp, random, rgb};
use glam::{Vec2, ivec2, vec2};

use crate::Result;
use crate::picture::{Paint, Picture};

pub fn make() -> Result {
    Picture::opaque([512, 512], 2, &bed).save_jpeg("pond.jpg")?;
    Picture::opaque([128, 128], 3, &wooden_crate).save_24_bit_bmp("crate.bmp")
}

/// The cell around `uv`, among `count` squared that tile the unit square.
struct Cell {
    /// Random, from 0 to 1.
    name: f32,
    /// From the cell's seed, in cells.
    offset: Vec2,
    /// The distance to its wall, with the corners rounded.
    clearance: f32,
}

fn cell(uv: Vec2, count: i32, rounding: f32) -> Cell {
    let at = uv * count as f32;
    let mut seeds: Vec<_> = (0..25)
        .map(|index| {
            let square = at.floor().as_ivec2() + ivec2(index % 5 - 2, index / 5 - 2);
            let [x, y] = square.to_array().map(|side| side.rem_euclid(count));
            (square.as_vec2() + vec2(random(x, y), random(x + 100, y)) * 0.9 - at, random(x + 200, y))
        })
        .collect();
    seeds.sort_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
    let (nearest, name) = seeds[0];
    let wall = |&(other, _): &(Vec2, f32)| ((nearest + other) / 2.0).dot((other - nearest).normalize());
    let clearance = -rounding * seeds[1..].iter().map(|seed| (-wall(seed) / rounding).exp()).sum::<f32>().ln();
    Cell { name, offset: -nearest, clearance }
}

/// Pebbles in sand, under the net of light that ripples cast. It tiles.
fn bed(uv: Vec2) -> Color {
    const STONES: &[(f32, u32)] =
        &[(0.0, 0x5c7478), (0.3, 0x98a49c), (0.55, 0xb89c74), (0.8, 0x7c8c68), (1.0, 0xdcd8c4)];
    let mut color = rgb(0xb4b08c) * (1.0 + 0.1 * noise(uv * 200.0));
    for (count, share) in [(34, 0.6), (13, 0.5)] {
        let Cell { name, offset, clearance } = cell(uv, count, 0.09);
        let inside = (clearance - 0.03).min(0.55 - offset.length());
        if name < share {
            color *= 1.0 - 0.4 * fade(-0.13, 0.02, inside);
            let dome = 0.72 + 0.3 * fade(0.0, 0.25, inside) + 0.45 * offset.dot(vec2(-0.5, 0.8));
            color.fill(
                ramp(STONES, name / share) * dome * (1.0 + 0.07 * fractal(offset * 7.0 + name * 90.0, 3)),
                -inside,
            );
        }
    }
    let wobble = |waves: f32| vec2((uv.y * TAU * waves + 1.0).sin(), (uv.x * TAU * waves).cos()) / waves;
    let light = |shift: f32, count| {
        (-cell(uv + shift + 0.06 * wobble(3.0) + 0.05 * wobble(8.0), count, 0.06).clearance.max(0.0) * 17.0).exp()
    };
    color * rgb(0x58acd8) + rgb(0x04141c) + rgb(0xd8fff8) * (0.36 * light(0.0, 5) + 0.13 * light(0.37, 8))
}

/// Planks behind a nailed frame with one brace.
fn wooden_crate(uv: Vec2) -> Color {
    let wood = |along: f32, across: f32, board: f32| {
        let grain = fractal(vec2(along * 2.0 + board * 9.0, across * 42.0), 3);
        ramp(&[(-1.0, 0x9c6430), (0.0, 0xd09c58), (1.0, 0xe8c080)], grain * 0.7 + 0.5 * (board * 2.4).sin())
    };
    let (centred, plank) = ((uv - 0.5).abs(), uv.x * 6.0);
    let mut color = wood(uv.y, uv.x, plank.floor()) * (0.35 + 0.5 * fade(0.0, 0.08, (plank - plank.round()).abs()));
    let brace = (uv.x - uv.y) * 0.707;
    let (along, across) = (centred.min_element(), centred.max_element());
    for (distance, board) in [(brace.abs() - 0.07, wood(uv.x, brace, 7.0)), (0.36 - across, wood(along, across, 8.0))] {
        color *= 1.0 - 0.6 * fade(0.04, 0.0, distance);
        color.fill(board, distance);
    }
    color *= 1.0 - 0.35 * fade(0.475, 0.5, across);
    color.fill(rgb(0x40383c), vec2(along - (along / 0.43).round() * 0.43, across - 0.43).length() - 0.016);
    color
}
