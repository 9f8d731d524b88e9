//! Faces that a file holds twice, back to back, to give each side its own look. SketchUp exports them.

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::builder::ModelBuilder;
use super::faces::corners;
use crate::base::mix_bits;
use crate::data::{Material, Part};

/// A larger mesh of one part is a scan, and is not searched.
const MAX_ONE_PART_TRIANGLES: usize = 1 << 17;

/// Makes such faces single-sided, so that each is seen only from its own front. All others keep both sides.
pub fn separate_sides(builder: &mut ModelBuilder) {
    let is_scan = builder.parts.len() == 1 && builder.faces.triangles.len() > MAX_ONE_PART_TRIANGLES;
    if builder.materials.is_empty() || is_scan {
        return;
    }
    let Some(has_twin) = find_twins(builder) else { return };
    let (parts, unnamed) = (std::mem::take(&mut builder.parts), builder.materials.len());
    let mut keeps_both_sides = vec![false; unnamed + 1];
    for part in parts.iter().filter(|part| has_twin[part.triangles.clone()].contains(&false)) {
        keeps_both_sides[part.material.unwrap_or(unnamed)] = true;
    }
    let mut single_sided = vec![None; unnamed + 1];
    for part in parts {
        let mut end = part.triangles.start;
        for run in has_twin[part.triangles.clone()].chunk_by(|a, b| a == b) {
            let (index, materials) = (part.material.unwrap_or(unnamed), &mut builder.materials);
            let make_single_sided = || {
                if index < unnamed && !keeps_both_sides[index] {
                    materials[index].single_sided = true;
                    return index;
                }
                let original = part.material.map(|index| materials[index].clone()).unwrap_or_default();
                materials.push(Material { single_sided: true, ..original });
                materials.len() - 1
            };
            let material =
                if run[0] { Some(*single_sided[index].get_or_insert_with(make_single_sided)) } else { part.material };
            builder.parts.push(Part { triangles: end..end + run.len(), material, ..part });
            end += run.len();
        }
    }
}

/// For each triangle, whether another face has its face's corners in reverse. `None` if there is no such pair.
fn find_twins(builder: &mut ModelBuilder) -> Option<Vec<bool>> {
    let (positions, count) = (&builder.positions, builder.faces.triangles.len());
    // Two bit sets, of the corners seen once and twice, rule out nearly every face at little cost.
    let bit_count = (16 * count).next_power_of_two().max(64);
    let (mut once, mut twice) = (vec![0_u64; bit_count / 64], vec![0_u64; bit_count / 64]);
    let bit_of = |fan: &mut [[u32; 3]]| {
        let sum = corners(fan).map(|vertex| folded(positions[vertex as usize])).fold(0, u64::wrapping_add);
        mix_bits(sum) as usize & (bit_count - 1)
    };
    let bits: Vec<usize> = builder.faces.fans().map(bit_of).collect();
    for &bit in &bits {
        twice[bit / 64] |= once[bit / 64] & 1 << (bit % 64);
        once[bit / 64] |= 1 << (bit % 64);
    }
    let (mut suspects, mut start) = (Vec::new(), 0);
    for (fan, bit) in builder.faces.fans().zip(bits) {
        if twice[bit / 64] >> (bit % 64) & 1 == 1 {
            suspects.push((start..start + fan.len(), outline_hashes(fan, positions)));
        }
        start += fan.len();
    }
    let outlines: FxHashSet<u64> = suspects.iter().map(|&(_, [forward, _])| forward).collect();
    suspects.retain(|(_, [forward, backward])| forward != backward && outlines.contains(backward));
    (!suspects.is_empty()).then(|| {
        let mut has_twin = vec![false; count];
        suspects.into_iter().for_each(|(triangles, _)| has_twin[triangles].fill(true));
        has_twin
    })
}

/// A position's bits in one word. Adding zero turns -0 into 0.
fn folded(position: Vec3) -> u64 {
    let [x, y, z] = (position + Vec3::ZERO).to_array().map(|value| u64::from(value.to_bits()));
    (x << 32 | y) ^ crate::base::mix_bits(z)
}

/// Hashes of a face's sides as it runs and in reverse, whichever corner it starts from.
fn outline_hashes(fan: &[[u32; 3]], positions: &[Vec3]) -> [u64; 2] {
    let hashes = corners(fan).map(|vertex| mix_bits(folded(positions[vertex as usize])));
    let add_side = |sum: u64, from: u64, to: u64| sum.wrapping_add(mix_bits(from ^ to.rotate_left(1)));
    let sides = hashes.clone().zip(hashes.cycle().skip(1));
    sides.fold([0; 2], |[forward, backward], (a, b)| [add_side(forward, a, b), add_side(backward, b, a)])
}
