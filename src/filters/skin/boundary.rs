//! Finds a mesh's [`Boundary`], beginning with the faces whose nodes no other cell shares.

use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::face::{each_ring, form, sides, turn_outward};
use super::shape::{HEXAHEDRON, Outline, TETRAHEDRON};
use super::{Form, contacts, hanging, wires};
use crate::base::{CHUNK, Progress, Result, mix_bits};
use crate::data::cells::{Topology, cell_type};
use crate::data::{Boundary, CellFace, Cells};
use crate::filters::buckets::Buckets;
use crate::filters::in_runs;

/// Faces are matched in so many groups by their prints, which are quick side by side and each fit the cache.
const SHARDS: usize = 64;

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
        let outer = contacts::match_by_position(cells, &loose_surfaces, &mut boundary, progress)?;
        hanging::bury(cells, &outer, &mut boundary, progress)?;
        boundary.covers.par_sort_unstable();
    }
    Ok(boundary)
}

/// Whether there are point, line, surface and volume cells.
pub fn dimensions(cells: &Cells) -> [bool; 4] {
    let bits = match &cells.topology {
        Topology::Grid(grid) => 1 << grid.dimension(),
        Topology::Listed(elements) => {
            let bit: [u8; 256] = Form::dimensions().map(|dimension| dimension.map_or(0, |count| 1 << count));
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
#[inline(always)]
fn fingerprint(ring: &[u32]) -> Option<(u32, u64)> {
    let (mut lowest, mut print, mut corners) = (u32::MAX, 0_u64, 0);
    for (node, next) in sides(ring) {
        lowest = lowest.min(node);
        print = print.wrapping_add(if node == next { 0 } else { mix_bits(node.into()) });
        corners += usize::from(node != next);
    }
    (corners >= 3).then_some((lowest, print))
}

/// Visits the number, the lowest corner and the print of each face that has not collapsed.
#[inline(always)]
pub fn each_print(cells: &Cells, cell: usize, mut visit: impl FnMut(usize, u32, u64)) {
    let nodes = cells.nodes(cell);
    let is_done = match (cells.cell_type(cell), nodes.first_chunk::<4>(), nodes.first_chunk::<8>()) {
        (cell_type::TETRAHEDRON, Some(nodes), _) => {
            each_fixed_print(const { face_table::<4, 3>(&TETRAHEDRON) }, nodes, &mut visit)
        }
        (cell_type::HEXAHEDRON, _, Some(nodes)) => {
            each_fixed_print(const { face_table::<6, 4>(&HEXAHEDRON) }, nodes, &mut visit)
        }
        _ => false,
    };
    if !is_done {
        each_ring(cells, cell, |face, ring| {
            if let Some((lowest, print)) = fingerprint(ring) {
                visit(face, lowest, print);
            }
        });
    }
}

/// The corners of an outline's faces, which all have `SIDES`.
const fn face_table<const FACES: usize, const SIDES: usize>(outline: &Outline) -> [[usize; SIDES]; FACES] {
    let (mut table, mut index) = ([[0; SIDES]; FACES], 0);
    while index < FACES * SIDES {
        table[index / SIDES][index % SIDES] = outline.faces[index / SIDES][index % SIDES] as usize;
        index += 1;
    }
    table
}

/// [`each_print`] of one of the commonest cells, with sizes that let the compiler unroll every loop.
///
/// It does nothing for a cell with a collapsed side, and says whether it did anything.
#[inline(always)]
fn each_fixed_print<const CORNERS: usize, const FACES: usize, const SIDES: usize>(
    faces: [[usize; SIDES]; FACES],
    nodes: &[u32; CORNERS],
    mut visit: impl FnMut(usize, u32, u64),
) -> bool {
    let mut prints = [0; CORNERS];
    prints.iter_mut().zip(nodes).for_each(|(print, &node)| *print = mix_bits(node.into()));
    let (mut found, mut is_whole) = ([(u32::MAX, 0_u64); FACES], true);
    for ((lowest, print), corners) in found.iter_mut().zip(faces) {
        for place in 0..SIDES {
            let corner = corners[place];
            (*lowest, *print) = (nodes[corner].min(*lowest), print.wrapping_add(prints[corner]));
            is_whole &= nodes[corner] != nodes[corners[(place + 1) % SIDES]];
        }
    }
    if is_whole {
        (0..FACES).for_each(|face| visit(face, found[face].0, found[face].1));
    }
    is_whole
}

/// For each point, whether it is the lowest corner of a face that may show.
///
/// Nearly every face of a volume mesh occurs twice, so that XOR cancels its print. That finds the few points worth a
/// closer look in one pass, and stores no face.
fn suspect_points(cells: &Cells, has_surfaces: bool, progress: &Progress) -> Result<Vec<bool>> {
    let is_surface = |cell| has_surfaces && !is_volume(cells, cell);
    if cells.is_covered {
        let mut is_suspect = vec![false; cells.point_count()];
        for cell in (0..cells.len()).filter(|&cell| is_surface(cell)) {
            each_print(cells, cell, |_, lowest, _| is_suspect[lowest as usize] = true);
        }
        return Ok(is_suspect);
    }
    let stripe_table = |stripe: Range<usize>| {
        // Fresh pages that are read before they are written fault twice, so the zeros are really written.
        let mut prints = Vec::new();
        prints.resize(cells.point_count(), std::hint::black_box(0_u64));
        for cell in stripe {
            progress.check()?;
            // Prints that never cancel bring each surface cell together with any faces that it lies on.
            let salt = if is_surface(cell) { mix_bits(!(cell as u64)) } else { 0 };
            each_print(cells, cell, |_, lowest, print| prints[lowest as usize] ^= print ^ salt);
        }
        Ok(prints)
    };
    let tables: Vec<_> = stripes(cells.len()).map(stripe_table).collect::<Result<_>>()?;
    let is_suspect = |point: usize| tables.iter().fold(0, |print, table| print ^ table[point]) != 0;
    Ok((0..cells.point_count()).into_par_iter().with_min_len(CHUNK).map(is_suspect).collect())
}

/// A hexahedron is the commonest cell, and is known without its form.
fn is_volume(cells: &Cells, cell: usize) -> bool {
    cells.cell_type(cell) == cell_type::HEXAHEDRON || form(cells, cell).is_volume()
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
        Buckets::new(SHARDS, found.iter().map(|&face| ((face.0 >> (u64::BITS - SHARDS.ilog2())) as u32, face)))
    })?;
    let is_solid = |face: CellFace| !boundary.dimensions[2] || is_volume(cells, face.cell as usize);
    let match_shard =
        |shard| progress.check().map(|()| Matches::of(runs.iter().flat_map(|run| run.get(shard)), is_solid));
    let shards: Vec<_> = (0..SHARDS).into_par_iter().map(match_shard).collect::<Result<_>>()?;
    drop(runs);
    let outer = sorted(shards.iter().flat_map(|shard| &shard.outer));
    let loose = sorted(shards.iter().flat_map(|shard| &shard.loose));
    let pairs = sorted(shards.iter().flat_map(|shard| &shard.pairs));
    boundary.outer = turn_outward(cells, outer, progress)?;
    let carriers = turn_outward(cells, pairs.iter().map(|&(_, solid)| solid).collect(), progress)?;
    let cover = |(&(surface, _), carrier)| contacts::cover(cells, surface, carrier);
    boundary.covers = pairs.par_iter().zip(carriers).with_min_len(CHUNK).map(cover).collect();
    Ok(loose)
}

fn sorted<'a, T: Copy + Ord + Send + 'a>(items: impl Iterator<Item = &'a T>) -> Vec<T> {
    let mut all: Vec<_> = items.copied().collect();
    all.par_sort_unstable();
    all
}

/// What the faces that have the same prints tell, in no order.
#[derive(Default)]
struct Matches {
    outer: Vec<CellFace>,
    /// Surface cells that lie on no solid's face.
    loose: Vec<CellFace>,
    /// Each other surface cell with a face that it lies on.
    pairs: Vec<(CellFace, CellFace)>,
}

impl Matches {
    fn of<'a>(faces: impl Iterator<Item = &'a (u64, CellFace)> + Clone, is_solid: impl Fn(CellFace) -> bool) -> Self {
        // The first two solid faces with each print. A face without a partner comes twice.
        let (mut solids, mut surfaces, mut matches) = (FxHashMap::default(), Vec::new(), Self::default());
        solids.reserve(faces.clone().count() * 2 / 3);
        for &(print, face) in faces {
            if !is_solid(face) {
                surfaces.push((print, face));
                continue;
            }
            let [first, second] = solids.entry(print).or_insert([face; 2]);
            if first == second {
                *second = face;
            }
        }
        for (print, surface) in surfaces {
            match solids.get(&print) {
                None => matches.loose.push(surface),
                Some(&[first, second]) => {
                    matches.pairs.push((surface, first));
                    matches.pairs.extend((first != second).then_some((surface, second)));
                }
            }
        }
        matches.outer.extend(solids.into_values().filter_map(|[first, second]| (first == second).then_some(first)));
        matches
    }
}
