//! The triangles over a lattice of vertices, some of which may be missing.

use rayon::prelude::*;

use crate::base::{Progress, Result};

/// With their [`crate::data::Mesh::diagonals`].
pub type Triangles = (Vec<[u32; 3]>, Vec<u8>);

/// The corners of the cell that starts at `first`, counter-clockwise from above.
#[inline]
pub fn ring(first: usize, columns: usize, is_mirrored: bool) -> [usize; 4] {
    let (second, fourth) = if is_mirrored { (columns, 1) } else { (1, columns) };
    [first, first + second, first + columns + 1, first + fourth]
}

/// Two where a cell has four vertices, and one where it has three.
#[inline]
pub fn cell_triangles(ring: [Option<u32>; 4], mut add: impl FnMut([u32; 3], u8)) {
    match ring {
        [Some(a), Some(b), Some(c), Some(d)] => {
            add([a, b, c], 0b100);
            add([a, c, d], 0b001);
        }
        [None, Some(a), Some(b), Some(c)]
        | [Some(a), None, Some(b), Some(c)]
        | [Some(a), Some(b), None, Some(c)]
        | [Some(a), Some(b), Some(c), None] => add([a, b, c], 0),
        _ => {}
    }
}

/// The triangles over a lattice. They face up if columns run east and rows north, or if it `is_mirrored` from that.
pub fn lattice_triangles(
    columns: usize,
    rows: usize,
    is_mirrored: bool,
    vertex: impl Fn(usize) -> Option<u32> + Sync,
    progress: &Progress,
) -> Result<Triangles> {
    let corners = |at: usize| {
        let [a, b, c, d] = ring(at, columns, is_mirrored);
        [vertex(a), vertex(b), vertex(c), vertex(d)]
    };
    let rings = |row: usize| (row * columns..(row + 1) * columns - 1).map(corners);
    let count_in = |row| rings(row).map(|ring| ring.iter().flatten().count().saturating_sub(2)).sum::<usize>();
    let counts: Vec<usize> =
        (0..rows - 1).into_par_iter().map(|row| progress.check().map(|()| count_in(row))).collect::<Result<_>>()?;
    let total = counts.iter().sum();
    let (mut triangles, mut diagonals) = (vec![[0; 3]; total], vec![0; total]);
    let mut rest = (&mut triangles[..], &mut diagonals[..]);
    let share = |&count: &usize| rest.0.split_off_mut(..count).zip(rest.1.split_off_mut(..count));
    let shares: Vec<_> = counts.iter().filter_map(share).collect();
    shares.into_par_iter().enumerate().try_for_each(|(row, (triangles, diagonals))| {
        let mut next = 0;
        for ring in rings(row) {
            cell_triangles(ring, |triangle, diagonal| {
                (triangles[next], diagonals[next]) = (triangle, diagonal);
                next += 1;
            });
        }
        progress.check()
    })?;
    Ok((triangles, diagonals))
}
