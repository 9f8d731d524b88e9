//! Vertex colours, however a file counts them.

use glam::{Vec3, Vec4};

/// A colour from 0 to 1, in eight bits.
pub fn to_bytes(color: Vec4) -> [u8; 4] {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// Colours that count to `least_full`, or to 255 or 65535 if their values show that they do. NaN is white.
pub fn colors_to_bytes(colors: Vec<Vec4>, least_full: f32) -> Vec<[u8; 4]> {
    let greatest = colors.iter().fold(0.0, |greatest, color| color.truncate().max_element().max(greatest));
    let full = [1.0, 255.0].into_iter().find(|&full| full >= least_full && greatest < 2.0 * full).unwrap_or(65535.0);
    // Some exporters write 0 in an alpha channel that they do not use, and others count it to 1 whatever the colours do.
    let opaque = match colors.iter().fold(0.0, |greatest, color| color.w.max(greatest)) {
        0.0 => 0.0,
        ..=1.0 => 1.0,
        _ => full,
    };
    let scaled = colors.into_iter().map(|color| color / Vec3::splat(full).extend(opaque));
    scaled.map(|color| to_bytes(Vec4::select(color.is_nan_mask(), Vec4::ONE, color))).collect()
}
