//! Finds a mesh's [`Boundary`], beginning with the faces whose nodes no other cell shares.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::face::{each_ring, form, sides, turn_outward};
use super::shape::{HEXAHEDRON, Outline, TETRAHEDRON};
use super::{Form, contacts, hanging, wires};
use crate::base::{CHUNK, Progress, Result, mix_bits};
use crate::data::cells::{Topology, cell_type};
use crate::data::{Boundary, CellFace, Cells};
use crate::filters::in_runs;

/// The cells and their boundary, which is found unless they have it.
pub fn with_boundary(cells: Cells, progress: &Progress) -> Result<(Cells, Arc<Boundary>)> {
    let boundary = match cells.boundary() {
        Some(boundary) => boundary.clone(),
        None => Arc::new(find(&cells.with_hidden(None), progress)?),
    };
    Ok((cells.with_boundary(boundary.clone()), boundary))
}

fn find(cells: &Cells, progress: &Progress) -> Result<Boundary> {
    let dimensions = dimensions(cells);
    let mut boundary =
        Boundary { dimensions, attached: wires::attached(cells, dimensions, progress)?, ..Boundary::default() };
    if dimensions[3] && matches!(cells.topology, Topology::Listed(_)) {
        let loose_surfaces = match_by_node(cells, &mut boundary, progress)?;
        let places = contacts::Places::new(cells, &boundary.outer);
        contacts::match_by_position(&places, &loose_surfaces, &mut boundary, progress)?;
        hanging::bury(&places, &mut boundary, progress)?;
        boundary.covers.par_sort_unstable();
    }
    Ok(boundary)
}

/// Whether there are point, line, surface and volume cells.
pub fn dimensions(cells: &Cells) -> [bool; 4] {
    let bits = match &cells.topology {
        Topology::Grid(grid) => 1 << grid.dimension(),
        Topology::Listed(elements) => {
            let bit: [u8; 256] = std::array::from_fn(|kind| Form::dimension(kind as u8).map_or(0, |count| 1 << count));
            let run_bits = |run: &[u8]| run.iter().fold(0, |bits, &kind| bits | bit[usize::from(kind)]);
            elements.types.par_chunks(4 * CHUNK).map(run_bits).reduce(|| 0, |a, b| a | b)
        }
    };
    [0, 1, 2, 3].map(|dimension| bits >> dimension & 1 == 1)
}

/// Runs of cells for work that needs a large table for each, so there are few however many cores there are.
pub fn stripes(count: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    let len = count.div_ceil(rayon::current_num_threads().min(4)).max(1);
    (0..count).into_par_iter().step_by(len).map(move |start| start..count.min(start + len))
}

/// A face's lowest corner, and a 64-bit print of its corners that ignores their order and collapsed sides.
///
/// `print_at` gives the print of the corner at a place in the ring.
#[inline(always)]
fn fingerprint(ring: &[u32], print_at: impl Fn(usize) -> u64) -> Option<(u32, u64)> {
    let (mut lowest, mut print, mut corners) = (u32::MAX, 0_u64, 0);
    for (place, (node, next)) in sides(ring).enumerate() {
        lowest = lowest.min(node);
        print = print.wrapping_add(if node == next { 0 } else { print_at(place) });
        corners += usize::from(node != next);
    }
    (corners >= 3).then_some((lowest, print))
}

/// Visits the number, the lowest corner and the print of each face that has not collapsed.
#[inline(always)]
pub fn each_print(cells: &Cells, cell: usize, mut visit: impl FnMut(usize, u32, u64)) {
    match cells.cell_type(cell) {
        cell_type::TETRAHEDRON => each_fixed_print::<4, 3>(&TETRAHEDRON, &cells.nodes(cell), visit),
        cell_type::HEXAHEDRON => each_fixed_print::<8, 4>(&HEXAHEDRON, &cells.nodes(cell), visit),
        _ => each_ring(cells, cell, |face, ring| {
            if let Some((lowest, print)) = fingerprint(ring, |place| mix_bits(ring[place].into())) {
                visit(face, lowest, print);
            }
        }),
    }
}

/// [`each_print`] of one of the commonest cells, with sizes that let the compiler unroll every loop.
#[inline(always)]
fn each_fixed_print<const CORNERS: usize, const SIDES: usize>(
    outline: &Outline,
    nodes: &[u32],
    mut visit: impl FnMut(usize, u32, u64),
) {
    let nodes = &nodes[..CORNERS];
    let node_prints: [u64; CORNERS] = std::array::from_fn(|corner| mix_bits(nodes[corner].into()));
    let is_whole = outline.edges.iter().fold(true, |all, &[a, b]| all & (nodes[a as usize] != nodes[b as usize]));
    for (index, face) in outline.faces.iter().enumerate() {
        let corners: [usize; SIDES] = std::array::from_fn(|place| face[place].into());
        let ring: [u32; SIDES] = std::array::from_fn(|place| nodes[corners[place]]);
        if is_whole {
            let print = corners.iter().fold(0_u64, |print, &corner| print.wrapping_add(node_prints[corner]));
            visit(index, ring.iter().fold(u32::MAX, |lowest, &node| lowest.min(node)), print);
        } else if let Some((lowest, print)) = fingerprint(&ring, |place| node_prints[corners[place]]) {
            visit(index, lowest, print);
        }
    }
}

/// For each point, whether it is the lowest corner of a face that may show.
///
/// Nearly every face of a volume mesh occurs twice, so that XOR cancels its print. That finds the few points worth a
/// closer look in one pass, and stores no face.
fn suspect_points(cells: &Cells, has_surfaces: bool, progress: &Progress) -> Result<Vec<bool>> {
    let stripe_table = |stripe: Range<usize>| {
        let mut prints = vec![0_u64; cells.point_count()];
        for cell in stripe {
            progress.check()?;
            // Prints that never cancel bring each surface cell together with any faces that it lies on.
            let salt = if has_surfaces && !form(cells, cell).is_volume() { mix_bits(!(cell as u64)) } else { 0 };
            each_print(cells, cell, |_, lowest, print| prints[lowest as usize] ^= print ^ salt);
        }
        Ok(prints)
    };
    let tables: Vec<_> = stripes(cells.len()).map(stripe_table).collect::<Result<_>>()?;
    let is_suspect = |point: usize| tables.iter().fold(0, |print, table| print ^ table[point]) != 0;
    Ok((0..cells.point_count()).into_par_iter().with_min_len(CHUNK).map(is_suspect).collect())
}

/// Fills in the outer faces and covers that node numbers tell of, and returns the other surface cells.
fn match_by_node(cells: &Cells, boundary: &mut Boundary, progress: &Progress) -> Result<Vec<CellFace>> {
    let is_suspect = suspect_points(cells, boundary.dimensions[2], progress)?;
    let runs = in_runs(cells.len(), progress, |run| {
        let mut found = Vec::new();
        for cell in
            run.filter(|&cell| cells.nodes(cell).iter().fold(false, |any, &node| any | is_suspect[node as usize]))
        {
            each_print(cells, cell, |face, lowest, print| {
                if is_suspect[lowest as usize] {
                    found.push((print, CellFace::new(cell, face)));
                }
            });
        }
        found
    })?;
    let mut candidates = runs.concat();
    drop(runs);
    candidates.par_sort_unstable_by_key(|&(print, _)| print);

    let is_solid = |face: &CellFace| !boundary.dimensions[2] || form(cells, face.cell as usize).is_volume();
    let (mut outer, mut loose, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    for same in candidates.chunk_by(|a, b| a.0 == b.0) {
        progress.check()?;
        let faces = same.iter().map(|&(_, face)| face);
        let (solids, surfaces) = (faces.clone().filter(is_solid), faces.filter(|face| !is_solid(face)));
        match solids.clone().count() {
            0 => loose.extend(surfaces.clone()),
            1 => outer.extend(solids.clone()),
            _ => {}
        }
        pairs.extend(solids.take(2).flat_map(|solid| surfaces.clone().map(move |surface| (surface, solid))));
    }
    // In the order of the cells, their nodes and points come from the cache.
    rayon::join(|| outer.sort_unstable(), || pairs.sort_unstable());
    boundary.outer = turn_outward(cells, outer, progress)?;
    let carriers = turn_outward(cells, pairs.iter().map(|&(_, solid)| solid).collect(), progress)?;
    let cover = |(&(surface, _), carrier)| contacts::cover(cells, surface, carrier);
    boundary.covers = pairs.par_iter().zip(carriers).with_min_len(CHUNK).map(cover).collect();
    Ok(loose)
}
