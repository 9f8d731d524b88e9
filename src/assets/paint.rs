//! Colour ramps and noise, from which the panorama and the generators in `examples/make_assets` paint.

use glam::{Vec2, Vec3A, vec2};

/// Red, green and blue from 0 to 1.
pub type Color = Vec3A;

/// The colour written as `0xrrggbb`.
pub const fn rgb(hex: u32) -> Color {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color::new(red as f32 / 255.0, green as f32 / 255.0, blue as f32 / 255.0)
}

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller.
#[inline]
pub fn fade(from: f32, to: f32, at: f32) -> f32 {
    let t = ((at - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The colour at `at` between rising `(place, 0xrrggbb)` stops.
pub fn ramp(stops: &[(f32, u32)], at: f32) -> Color {
    let next = stops.partition_point(|stop| stop.0 < at).clamp(1, stops.len() - 1);
    let ((from, low), (to, high)) = (stops[next - 1], stops[next]);
    rgb(low).lerp(rgb(high), ((at - from) / (to - from)).clamp(0.0, 1.0))
}

/// Well-mixed bits for a point of the integer lattice.
#[inline]
pub fn hash(x: i32, y: i32) -> u32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77);
    (mixed ^ (mixed >> 15)).wrapping_mul(0xc2b2_ae3d)
}

/// A number from 0 to 1 for a point of the integer lattice.
#[inline]
pub fn random(x: i32, y: i32) -> f32 {
    (hash(x, y) >> 8) as f32 / (1 << 24) as f32
}

/// Gradient noise from about -1 to 1, with features one unit apart.
#[inline]
pub fn noise(at: Vec2) -> f32 {
    // `floor` is a library call on baseline x86-64, and would take a third of the time.
    let [x, y] = [at.x, at.y].map(|value| value as i32 - i32::from(value < 0.0));
    let within = at - vec2(x as f32, y as f32);
    let corner = |right: i32, up: i32| {
        let [across, along, ..] = hash(x + right, y + up).to_be_bytes();
        f32::from(across as i8) * (within.x - right as f32) + f32::from(along as i8) * (within.y - up as f32)
    };
    let weight = within * within * (3.0 - 2.0 * within);
    let row = |up| corner(0, up) * (1.0 - weight.x) + corner(1, up) * weight.x;
    (row(0) * (1.0 - weight.y) + row(1) * weight.y) / 80.0
}

/// Where the next octave samples: twice as fine, and turned so that the lattices do not line up.
#[inline]
pub fn next_octave(at: Vec2) -> Vec2 {
    vec2(1.6, 1.2).rotate(at) + 17.3
}

/// [`noise`] with ever finer and fainter detail.
pub fn fractal(mut at: Vec2, octaves: u32) -> f32 {
    let (mut sum, mut strength) = (0.0, 1.0);
    for _ in 0..octaves {
        sum += strength * noise(at);
        (at, strength) = (next_octave(at), strength * 0.5);
    }
    sum
}
