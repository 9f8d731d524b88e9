//! Whether a mesh's back faces are all hidden from outside.

use std::num::Wrapping;

use rayon::prelude::*;

use super::CHUNK;
use super::sets::Sets;
use super::weld::{first_at_same_position, position_hash, seals};
use crate::data::Mesh;

/// Whether the mesh is closed, and each of its shells is wound counter-clockwise from outside.
/// Vertices at one position count as one. The wall of a cavity faces inward, so a hollow mesh does not count.
pub fn is_solid(mesh: &Mesh) -> bool {
    if !is_closed(mesh) {
        return false;
    }
    let (shells, volume) = rayon::join(|| Shells::of(mesh), || volumes(mesh, 1, |_| 0)[0]);
    // The total would hide a small shell that is inside out.
    volume > 0.0
        && (shells.count == 1
            || volumes(mesh, shells.count, |vertex| shells.shell_of_vertex[vertex as usize] as usize)
                .iter()
                .all(|&shell| shell >= -1e-12 * volume))
}

/// Whether each edge is run along equally often in both directions.
///
/// Then the signed areas cancel, wherever in a plane the positions are sent. Here they are sent to random whole
/// numbers, whose sums are exact, so any other mesh all but never comes to zero.
fn is_closed(mesh: &Mesh) -> bool {
    let hashes: Vec<u64> = mesh.positions.par_iter().with_min_len(CHUNK).map(|&at| position_hash(at)).collect();
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|vertex| hashes[vertex as usize]).map(|h| [h, h.rotate_left(32)].map(Wrapping));
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    mesh.triangles.par_iter().with_min_len(CHUNK).map(area).sum::<Wrapping<u64>>().0 == 0
}

/// Six times the signed volume of each of `count` shells.
fn volumes(mesh: &Mesh, count: usize, shell_of_vertex: impl Fn(u32) -> usize + Sync) -> Vec<f64> {
    let sum_run = |run: &[[u32; 3]]| {
        let mut volumes = vec![0.0; count];
        for &triangle in run {
            let [a, b, c] = mesh.corners(triangle).map(|corner| corner.as_dvec3());
            volumes[shell_of_vertex(triangle[0])] +=
                (a.z + b.z + c.z) * (b - a).truncate().perp_dot((c - a).truncate());
        }
        volumes
    };
    let runs: Vec<_> = mesh.triangles.par_chunks(mesh.triangles.len().div_ceil(8).max(CHUNK)).map(sum_run).collect();
    (0..count).map(|shell| runs.iter().map(|volumes| volumes[shell]).sum()).collect()
}

/// The connected pieces of a mesh.
struct Shells {
    count: usize,
    shell_of_vertex: Vec<u32>,
}

impl Shells {
    fn of(mesh: &Mesh) -> Self {
        let mut sets = Sets::new(mesh.positions.len());
        for &[a, b, c] in mesh.triangles.iter() {
            sets.join(a, b);
            sets.join(a, c);
        }
        if sets.count > 1 {
            // Only borders are joined by position, so closed shells that touch stay apart.
            let mut seal = vec![0; mesh.positions.len()];
            for &triangle in mesh.triangles.iter() {
                triangle.into_iter().zip(seals(triangle)).for_each(|(vertex, share)| seal[vertex as usize] ^= share);
            }
            let border: Vec<u32> = (0..seal.len() as u32).filter(|&vertex| seal[vertex as usize] != 0).collect();
            let firsts = first_at_same_position(&mesh.positions, &border);
            border.into_iter().zip(firsts).for_each(|(vertex, first)| sets.join(vertex, first));
        }
        Self { count: sets.count, shell_of_vertex: sets.into_labels() }
    }
}
