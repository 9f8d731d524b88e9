//! Seeing through split vertices.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use glam::Vec3;
use rayon::prelude::*;

use crate::base::{CHUNK, mix_bits};

#[inline]
pub fn position_hash(position: Vec3) -> u64 {
    // Adding zero turns -0 into 0.
    let [x, y, z] = (position + Vec3::ZERO).to_array().map(|value| u64::from(value.to_bits()));
    mix_bits((x << 32 | y) ^ mix_bits(z + 1))
}

/// For each vertex, the first that has the same position.
pub fn first_of_each_position(positions: &[Vec3]) -> Vec<u32> {
    first_at_same_position(positions, &(0..positions.len() as u32).collect::<Vec<_>>())
}

/// For each of `vertices`, which ascend, the first of them that has the same position.
pub fn first_at_same_position(positions: &[Vec3], vertices: &[u32]) -> Vec<u32> {
    const FREE: u32 = u32::MAX;
    let slots: Vec<_> = (0..(2 * vertices.len()).next_power_of_two()).map(|_| AtomicU32::new(FREE)).collect();
    let bits = |vertex: u32| (positions[vertex as usize] + Vec3::ZERO).to_array().map(f32::to_bits);
    let claim_slot = |&vertex: &u32| {
        let mut slot = position_hash(positions[vertex as usize]) as usize;
        loop {
            slot &= slots.len() - 1;
            match slots[slot].compare_exchange(FREE, vertex, Relaxed, Relaxed) {
                Ok(_) => return slot as u32,
                Err(holder) if bits(holder) == bits(vertex) => {
                    if vertex < holder {
                        slots[slot].fetch_min(vertex, Relaxed);
                    }
                    return slot as u32;
                }
                Err(_) => slot += 1,
            }
        }
    };
    let mut firsts: Vec<u32> = vertices.par_iter().with_min_len(CHUNK).map(claim_slot).collect();
    firsts.par_iter_mut().with_min_len(CHUNK).for_each(|first| *first = slots[*first as usize].load(Relaxed));
    firsts
}

/// What one triangle adds, by exclusive or, to the seal of each of its corners.
///
/// In a closed fan every neighbour comes twice and cancels, so a vertex's seal is 0 unless it lies on a border.
#[inline]
pub fn seals(triangle: [u32; 3]) -> [u32; 3] {
    let spread = |corner: usize| triangle[corner].wrapping_mul(0x9e37_79b1);
    let (a, b, c) = (spread(0), spread(1), spread(2));
    [b ^ c, c ^ a, a ^ b]
}

/// The vertices that lie on an open border, in ascending order.
pub fn border(vertex_count: usize, triangles: impl Iterator<Item = [u32; 3]>) -> Vec<u32> {
    let mut seal = vec![0; vertex_count];
    for triangle in triangles {
        triangle.into_iter().zip(seals(triangle)).for_each(|(vertex, share)| seal[vertex as usize] ^= share);
    }
    (0..vertex_count as u32).filter(|&vertex| seal[vertex as usize] != 0).collect()
}
