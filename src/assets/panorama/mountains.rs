//! A range of mountains: a height field, lit from the left and drawn from front to back.

use glam::{Vec2, Vec4, vec2, vec3, vec4};
use rayon::prelude::*;

use super::canvas::{Canvas, to_texel};
use super::{SHORE, WIDTH, sky};
use crate::assets::paint::{Color, fade, fractal, next_octave, noise, random, rgb};

/// Texels between the height field's points, across and in depth.
const STEP: usize = 4;
const DEPTH_STEP: f32 = 6.0;
const SLICES: usize = 340;
/// How far the ground climbs up the picture for each texel of depth.
const TILT: f32 = 0.16;
const GRAIN: usize = 256;

pub struct Mountains {
    /// From front to back. Each point holds its row in the picture, sunlight, snow and haze.
    slices: Vec<Vec<Vec4>>,
    /// A tile of fine noise, which breaks up the edges of snow and shadow.
    grain: Vec<f32>,
}

impl Mountains {
    pub fn new() -> Self {
        let slice =
            |z| (0..=WIDTH / STEP + 1).map(|x| height(vec2((x * STEP) as f32, z as f32 * DEPTH_STEP))).collect();
        let heights: Vec<Vec<f32>> = (0..=SLICES).into_par_iter().map(slice).collect();
        let grain = |index: usize| {
            let (x, y) = (index % GRAIN, index / GRAIN);
            0.6 * fractal(vec2(x as f32 / 6.0, y as f32 / 8.0), 3) + 0.5 * (random(x as i32, y as i32) - 0.5)
        };
        Self {
            slices: heights.par_windows(2).enumerate().map(|(z, pair)| light_slice(z, &pair[0], &pair[1])).collect(),
            grain: (0..GRAIN * GRAIN).map(grain).collect(),
        }
    }

    pub fn paint(&self, canvas: &mut Canvas) {
        let hazes: Vec<Color> = canvas.columns.clone().map(|x| sky::haze(x as f32)).collect();
        // In each column, the highest row that nearer ground has covered.
        let mut skylines = vec![SHORE; hazes.len()];
        for pair in self.slices.windows(2) {
            for (column, x) in canvas.columns.clone().enumerate() {
                let point = |slice: &[Vec4]| slice[x / STEP].lerp(slice[x / STEP + 1], (x % STEP) as f32 / STEP as f32);
                let far = point(&pair[1]);
                let top = far.x as u32 as usize;
                if top >= skylines[column] {
                    continue;
                }
                let near = point(&pair[0]);
                let change = (near - far) / (near.x - far.x).max(1.0);
                let mut ground = far;
                for y in top..skylines[column] {
                    let grain = self.grain[y % GRAIN * GRAIN + x % GRAIN];
                    canvas.rows[y][column] = to_texel(shade(ground, grain).lerp(hazes[column], ground.w));
                    ground += change;
                }
                skylines[column] = top;
            }
        }
    }
}

#[inline]
fn shade(ground: Vec4, grain: f32) -> Color {
    let snow = (0.5 + 5.0 * (ground.z + 0.22 * grain)).clamp(0.0, 1.0);
    let sun = (ground.y * (1.0 + 0.25 * grain)).min(1.0);
    let rock = rgb(0x2a2c54).lerp(rgb(0xc87462), sun) * (1.0 + 0.14 * grain);
    rock.lerp(rgb(0x7c84c0).lerp(rgb(0xffdcbc), sun), snow)
}

/// Ridged noise, whose finer octaves gather on the crests of the coarser, under an outline that leaves the sun free.
fn height(at: Vec2) -> f32 {
    let mut sample = at / 1150.0 + vec2(3.7, 8.2);
    let (mut sum, mut strength, mut crest) = (0.0, 1.0, 1.0);
    for _ in 0..8 {
        let ridge = (1.0 - noise(sample).abs()).powi(2) * crest;
        sum += ridge * strength;
        (sample, strength, crest) = (next_octave(sample), strength * 0.455, (0.3 + ridge * 1.3).min(1.0));
    }
    let massif = 0.2 + 0.8 * fade(900.0, 4300.0, at.x) - 0.35 * fade(5200.0, 7600.0, at.x);
    sum * 665.0 * massif * fade(-350.0, 1500.0, at.y)
}

fn light_slice(z: usize, heights: &[f32], behind: &[f32]) -> Vec<Vec4> {
    let (depth, toward_sun) = (z as f32 * DEPTH_STEP, vec3(-0.86, 0.34, -0.38));
    let mut shadow_top = 0.0f32;
    let point = |x: usize| {
        let height = heights[x];
        shadow_top = (shadow_top - 0.36 * STEP as f32).max(height);
        let normal = vec3((height - heights[x + 1]) / STEP as f32, 1.0, (height - behind[x]) / DEPTH_STEP).normalize();
        let unshadowed = fade(36.0, 0.0, shadow_top - height) * fade(60.0, 480.0, height);
        let sun = normal.dot(toward_sun).max(0.0) * (0.14 + 1.1 * unshadowed) + 0.06 * normal.y;
        let snow = (height.min(760.0) - 560.0) / 700.0 + 1.3 * (normal.y - 0.64);
        let sunward = fade(3600.0, 600.0, (x * STEP) as f32);
        let haze = 0.04 + depth / 2040.0 * (0.14 + 0.45 * sunward) + 0.42 * fade(520.0, 0.0, height);
        vec4(SHORE as f32 - height - TILT * depth, sun, snow, haze.min(0.9))
    };
    (0..=WIDTH / STEP).map(point).collect()
}
