//! The sRGB transfer function of IEC 61966-2-1.

use glam::Vec4;

/// One channel, from linear light to its stored value.
pub fn srgb_from_linear(linear: f64) -> f64 {
    if linear > 0.003_130_8 { 1.055 * linear.powf(1.0 / 2.4) - 0.055 } else { 12.92 * linear }
}

/// One channel, from its stored value to linear light.
pub fn linear_from_srgb(srgb: f64) -> f64 {
    if srgb > 0.04045 { ((srgb + 0.055) / 1.055).powf(2.4) } else { srgb / 12.92 }
}

/// A linear colour as stored values from 0 to 1. Alpha is linear in both.
pub fn to_srgb(linear: Vec4) -> Vec4 {
    converted(linear, srgb_from_linear)
}

/// The inverse of [`to_srgb`].
pub fn to_linear(srgb: Vec4) -> Vec4 {
    converted(srgb, linear_from_srgb)
}

fn converted(color: Vec4, convert: fn(f64) -> f64) -> Vec4 {
    let color = color.clamp(Vec4::ZERO, Vec4::ONE);
    color.truncate().map(|channel| convert(channel.into()) as f32).extend(color.w)
}
