//! The curves along which a surface has one value.

use glam::Vec3;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::Mesh;

/// A position's bits. Pieces are joined by position, so that lines run on across vertices split for creases or seams.
type Key = [u32; 3];

/// The polylines where `values` equal `level`, as offsets from the mesh's origin. A closed one ends on its first point.
pub fn isolines(mesh: &Mesh, values: &[f64], level: f64) -> Vec<Vec<Vec3>> {
    let piece = |triangle: &[u32; 3]| {
        let corners = triangle.map(|vertex| values[vertex as usize]);
        let is_high = corners.map(|value| value >= level);
        if (is_high[0] == is_high[1] && is_high[1] == is_high[2]) || !corners.iter().all(|value| value.is_finite()) {
            return None;
        }
        let positions = mesh.corners(*triangle).map(|corner| corner.as_dvec3());
        // Both triangles on a side go from its high end to its low end, and so agree to the bit.
        let crossing = |(a, b): (usize, usize)| {
            let (high, low) = if is_high[a] { (a, b) } else { (b, a) };
            let share = (corners[high] - level) / (corners[high] - corners[low]);
            let position = (positions[high] + (positions[low] - positions[high]) * share).as_vec3();
            (position + Vec3::ZERO).to_array().map(f32::to_bits)
        };
        let mut ends = [(0, 1), (1, 2), (2, 0)].into_iter().filter(|&(a, b)| is_high[a] != is_high[b]).map(crossing);
        let (first, second) = (ends.next()?, ends.next()?);
        (first != second).then(|| [first.min(second), first.max(second)])
    };
    let mut pieces: Vec<_> = mesh.triangles.par_iter().with_min_len(1 << 14).filter_map(piece).collect();
    // A ridge exactly at the level comes from both of its sides.
    let mut seen = FxHashSet::default();
    pieces.retain(|&piece| seen.insert(piece));
    join(&pieces)
}

fn join(pieces: &[[Key; 2]]) -> Vec<Vec<Vec3>> {
    let mut pieces_at: FxHashMap<Key, Vec<usize>> = FxHashMap::default();
    for (index, piece) in pieces.iter().enumerate() {
        piece.iter().for_each(|&end| pieces_at.entry(end).or_default().push(index));
    }
    let mut is_used = vec![false; pieces.len()];
    let mut step_from = |&end: &Key| {
        let waiting = pieces_at.get_mut(&end)?;
        let index = std::iter::from_fn(|| waiting.pop()).find(|&index| !is_used[index])?;
        is_used[index] = true;
        pieces[index].into_iter().find(|&other| other != end)
    };
    let mut lines = Vec::new();
    for &[start, _] in pieces {
        let mut line = vec![start];
        for _ in 0..2 {
            line.reverse();
            while let Some(next) = line.last().and_then(&mut step_from) {
                line.push(next);
            }
        }
        if line.len() > 1 {
            lines.push(line.into_iter().map(|key| Vec3::from(key.map(f32::from_bits))).collect());
        }
    }
    lines
}
