//! Whether a mesh's back faces are all hidden from outside.

use rayon::prelude::*;

use super::sets::Sets;
use super::weld::{border, first_at_same_position, position_hash};
use crate::base::CHUNK;
use crate::data::Mesh;

/// Whether the mesh is closed, and each of its shells is wound counter-clockwise from outside.
/// Vertices at one position count as one. The wall of a cavity faces inward, so a hollow mesh does not count.
pub fn is_solid(mesh: &Mesh) -> bool {
    let hashes: Vec<u64> = mesh.positions.par_iter().with_min_len(CHUNK).map(|&at| position_hash(at)).collect();
    if !is_closed(mesh, &hashes) {
        return false;
    }
    let total_volume = || mesh.triangles.par_chunks(CHUNK).map(|run| volume(mesh, run)).sum::<f64>();
    let (shells, total) = rayon::join(|| shells(mesh, &hashes), total_volume);
    // The total would hide a small shell that is inside out.
    total > 0.0 && (shells.count == 1 || shell_volumes(mesh, shells).iter().all(|&shell| shell >= -1e-12 * total))
}

/// Whether each edge is run along equally often in both directions.
///
/// Then the signed areas cancel, wherever in a plane the positions are sent. Here they are sent to random whole
/// numbers, whose sums are exact, so any other mesh all but never comes to zero.
fn is_closed(mesh: &Mesh, hashes: &[u64]) -> bool {
    let run_area = |run: &[[u32; 3]]| {
        run.iter().fold(0u64, |sum, &[a, b, c]| {
            let (a, b, c) = (hashes[a as usize], hashes[b as usize], hashes[c as usize]);
            let term = |x: u64, y: u64, other_y: u64| x.wrapping_mul((y >> 32).wrapping_sub(other_y >> 32));
            sum.wrapping_add(term(a, b, c)).wrapping_add(term(b, c, a)).wrapping_add(term(c, a, b))
        })
    };
    mesh.triangles.par_chunks(CHUNK).map(run_area).reduce(|| 0, u64::wrapping_add) == 0
}

/// Six times the signed volume between some triangles and the plane z = 0.
fn volume(mesh: &Mesh, triangles: &[[u32; 3]]) -> f64 {
    let positions = mesh.positions.as_slice();
    let prism = |&[a, b, c]: &[u32; 3]| {
        let (a, b, c) = (positions[a as usize], positions[b as usize], positions[c as usize]);
        f64::from(a.z + b.z + c.z) * f64::from((b - a).truncate().perp_dot((c - a).truncate()))
    };
    triangles.iter().map(prism).sum()
}

fn shell_volumes(mesh: &Mesh, shells: Sets) -> Vec<f64> {
    let mut volumes = vec![0.0; shells.count];
    let shell_of_vertex = shells.into_labels();
    let shell = |triangle: &[u32; 3]| shell_of_vertex[triangle[0] as usize] as usize;
    for run in mesh.triangles.chunk_by(|a, b| shell(a) == shell(b)) {
        volumes[shell(&run[0])] += volume(mesh, run);
    }
    volumes
}

/// The vertices of each connected piece. Only borders are joined by position, so closed shells that touch stay apart.
fn shells(mesh: &Mesh, hashes: &[u64]) -> Sets {
    let mut shells = Sets::new(mesh.positions.len());
    for &[a, b, c] in mesh.triangles.iter() {
        shells.join(a, b);
        shells.join(a, c);
    }
    if shells.count == 1 {
        return shells;
    }
    let border = border(mesh.positions.len(), mesh.triangles.iter().copied());
    // Separate facets mostly follow their neighbours, so a table that fits the cache often joins them all.
    let mut recent = vec![(0, 0); CHUNK];
    for &vertex in &border {
        let hash = hashes[vertex as usize];
        match std::mem::replace(&mut recent[hash as usize % CHUNK], (hash | 1, vertex)) {
            (known, earlier) if known == hash | 1 => shells.join(earlier, vertex),
            _ => {}
        }
    }
    if shells.count > 1 {
        let firsts = first_at_same_position(&mesh.positions, &border);
        border.into_iter().zip(firsts).for_each(|(vertex, first)| shells.join(vertex, first));
    }
    shells
}
