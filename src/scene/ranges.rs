//! The values that settings may take, shared by the scene file's checks and the sliders.

use std::ops::RangeInclusive;

/// As many as fixed-function OpenGL has.
pub const MAX_LIGHTS: usize = 8;
/// The TOML parser refuses keys nested much deeper.
pub const MAX_OBJECT_DEPTH: usize = 64;
/// In all the shapes of one look, since a few lines of a scene could otherwise ask for any amount of memory.
pub const MAX_SHAPE_TRIANGLES: u64 = 70_000_000;
pub const MAX_SCENE_BYTES: u64 = 64 << 20;

pub const FOV: RangeInclusive<f64> = 0.01..=175.0;
pub const SPOT_CUTOFF: RangeInclusive<f64> = 0.0..=90.0;
/// For shininess and the spot exponent.
pub const EXPONENT: RangeInclusive<f64> = 0.0..=128.0;
pub const ANISOTROPY: RangeInclusive<f64> = 1.0..=16.0;
pub const CREASE_DEGREES: RangeInclusive<f64> = 0.0..=180.0;
pub const RESAMPLE_SIDE: RangeInclusive<u32> = 1..=8192;
pub const TILE_BUDGET_MB: RangeInclusive<u32> = 8..=16_384;
pub const CELL_SIZES: [u32; 4] = crate::data::picture::CellGrid::CELL_SIZES;
pub const STEPS_PER_SECOND: RangeInclusive<f64> = 0.01..=1000.0;
pub const FRACTION: RangeInclusive<f64> = 0.0..=1.0;
/// A line's width or a point's size.
pub const STROKE_POINTS: RangeInclusive<f64> = 0.5..=64.0;
pub const STREAK_POINTS: RangeInclusive<f64> = 4.0..=200.0;
/// The numbers that a scene file can hold.
pub const ANY: RangeInclusive<f64> = -3e38..=3e38;
