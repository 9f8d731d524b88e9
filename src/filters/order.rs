//! Putting near things next to each other.

use glam::Vec3A;

use super::buckets::Buckets;

const BITS: u32 = 10;

/// The indices of `points` along a Morton curve through their box.
pub fn spatial_order(points: impl Iterator<Item = Vec3A> + Clone) -> Vec<u32> {
    let empty = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    let (min, max) = points.clone().fold(empty, |(min, max), point| (min.min(point), max.max(point)));
    let last = (1 << BITS) - 1;
    let scale = last as f32 / (max - min).max_element();
    let spread: Vec<u32> = (0..=last).map(|cell| (0..BITS).map(|bit| (cell >> bit & 1) << (3 * bit)).sum()).collect();
    let code = |point: Vec3A| {
        let [x, y, z] = ((point - min) * scale).to_array().map(|cell| spread[(cell as u32).min(last) as usize]);
        x | y << 1 | z << 2
    };
    let mut coded: Vec<(u32, u32)> = points.map(code).zip(0..).collect();
    for digit in 0..3 {
        coded = Buckets::new(1 << BITS, coded.iter().map(|&item| (item.0 >> (digit * BITS) & last, item))).into_items();
    }
    coded.iter().map(|&(_, index)| index).collect()
}
