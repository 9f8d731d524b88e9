//! Which faces show: those that belong to one volume cell alone, and the surface cells that lie on no volume cell.

use rayon::prelude::*;

use super::face::{each_ring, form, sides};
use super::shape::{HEXAHEDRON, Outline, TETRAHEDRON};
use crate::base::mix_bits;
use crate::data::Cells;
use crate::data::cells::{Elements, Grid, Topology, cell_type, flatten};

/// A face of a cell, numbered as [`each_ring`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FaceId {
    pub cell: u32,
    pub face: u32,
}

impl FaceId {
    fn new(cell: usize, face: usize) -> Self {
        Self { cell: cell as u32, face: face as u32 }
    }
}

/// The faces that show, in order. See [`super::extract`] for `piece_starts`.
pub fn visible_faces(cells: &Cells, piece_starts: &[u32]) -> Vec<FaceId> {
    let each_cell = || (0..cells.len()).into_par_iter().with_min_len(1 << 12);
    let mut faces = match &cells.topology {
        _ if !each_cell().any(|cell| form(cells, cell).is_volume()) => {
            return each_cell()
                .filter(|&cell| form(cells, cell).is_surface())
                .map(|cell| FaceId::new(cell, 0))
                .collect();
        }
        Topology::Grid(grid) => return grid_boundary(grid),
        Topology::Listed(elements) => unmatched_faces(cells, elements),
    };
    faces.par_sort_unstable();
    if piece_starts.len() > 1 { without_seams(cells, &faces, piece_starts) } else { faces }
}

fn grid_boundary(grid: &Grid) -> Vec<FaceId> {
    let size = grid.cell_size();
    let strides = [1, size[0], size[0] * size[1]];
    let row_faces = |row: usize| {
        let (j, k) = (row % size[1], row / size[1]);
        let is_buried = grid.hidden.is_none() && (1..size[1] - 1).contains(&j) && (1..size[2] - 1).contains(&k);
        let step = if is_buried { (size[0] - 1).max(1) } else { 1 };
        let mut faces = Vec::new();
        for place in (0..size[0]).step_by(step).map(|i| [i, j, k]) {
            let cell = flatten(place, size);
            for axis in (0..3).filter(|_| !grid.is_hidden(cell)) {
                if place[axis] == 0 || grid.is_hidden(cell - strides[axis]) {
                    faces.push(FaceId::new(cell, 2 * axis));
                }
                if place[axis] + 1 == size[axis] || grid.is_hidden(cell + strides[axis]) {
                    faces.push(FaceId::new(cell, 2 * axis + 1));
                }
            }
        }
        faces
    };
    (0..size[1] * size[2]).into_par_iter().flat_map_iter(row_faces).collect()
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

#[inline]
fn fingerprint_by_node(ring: &[u32]) -> Option<(u32, u64)> {
    fingerprint(ring, |place| mix_bits(ring[place].into()))
}

/// [`suspect_points`]' work on one of the commonest cells, with sizes that let the compiler unroll every loop.
#[inline(always)]
fn toggle_faces<const CORNERS: usize, const SIDES: usize>(outline: &Outline, nodes: &[u32], prints: &mut [u64]) {
    let nodes = &nodes[..CORNERS];
    let node_prints: [u64; CORNERS] = std::array::from_fn(|corner| mix_bits(nodes[corner].into()));
    for face in outline.faces {
        let corners: [usize; SIDES] = std::array::from_fn(|place| face[place].into());
        let ring: [u32; SIDES] = std::array::from_fn(|place| nodes[corners[place]]);
        if let Some((lowest, print)) = fingerprint(&ring, |place| node_prints[corners[place]]) {
            prints[lowest as usize] ^= print;
        }
    }
}

/// For each point, whether it is the lowest corner of a face that may show.
///
/// Nearly every face of a volume mesh occurs twice, so that XOR cancels its print. That finds the few points worth a
/// closer look in one pass, and stores no face.
fn suspect_points(cells: &Cells, elements: &Elements) -> Vec<bool> {
    // Each stripe of cells needs a table as long as the points, so there are few however many cores there are.
    let stripes = rayon::current_num_threads().min(4);
    let stripe_len = cells.len().div_ceil(stripes);
    let stripe_table = |stripe: usize| {
        let mut prints = vec![0_u64; cells.point_count()];
        for cell in stripe * stripe_len..cells.len().min((stripe + 1) * stripe_len) {
            match elements.types[cell] {
                cell_type::TETRAHEDRON => toggle_faces::<4, 3>(&TETRAHEDRON, elements.nodes(cell), &mut prints),
                cell_type::HEXAHEDRON => toggle_faces::<8, 4>(&HEXAHEDRON, elements.nodes(cell), &mut prints),
                _ => {
                    // Prints that never cancel bring each surface cell together with any faces that it lies on.
                    let salt = if form(cells, cell).is_volume() { 0 } else { mix_bits(!(cell as u64)) };
                    each_ring(cells, cell, |_, ring| {
                        if let Some((lowest, print)) = fingerprint_by_node(ring) {
                            prints[lowest as usize] ^= print ^ salt;
                        }
                    });
                }
            }
        }
        prints
    };
    let tables: Vec<_> = (0..stripes).into_par_iter().map(stripe_table).collect();
    let is_suspect = |point: usize| tables.iter().fold(0, |print, table| print ^ table[point]) != 0;
    (0..cells.point_count()).into_par_iter().map(is_suspect).collect()
}

fn unmatched_faces(cells: &Cells, elements: &Elements) -> Vec<FaceId> {
    let is_suspect = suspect_points(cells, elements);
    let gather = |mut found: Vec<(u64, u32, FaceId)>, cell: usize| {
        if elements.nodes(cell).iter().fold(false, |any, &node| any | is_suspect[node as usize]) {
            each_ring(cells, cell, |face, ring| {
                if ring.iter().min().is_some_and(|&lowest| is_suspect[lowest as usize]) {
                    let key = fingerprint_by_node(ring);
                    found.extend(key.map(|(lowest, print)| (print, lowest, FaceId::new(cell, face))));
                }
            });
        }
        found
    };
    let each_cell = || (0..cells.len()).into_par_iter().with_min_len(1 << 12);
    let mut candidates = each_cell().fold(Vec::new, gather).collect::<Vec<_>>().concat();
    candidates.par_sort_unstable_by_key(|&(print, lowest, _)| (print, lowest));

    let is_solid = |id: &FaceId| form(cells, id.cell as usize).is_volume();
    let same_faces = candidates.par_chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    let shown = same_faces.flat_map_iter(|same| {
        let ids = same.iter().map(|&(_, _, id)| id);
        let solids = ids.clone().filter(is_solid).count();
        ids.filter(move |id| solids == 0 || solids == 1 && is_solid(id))
    });
    let strips = each_cell().filter(|&cell| elements.types[cell] == cell_type::STRIP);
    shown.chain(strips.map(|cell| FaceId::new(cell, 0))).collect()
}

/// Pieces number their points apart, so the faces between them, and surface cells on another's faces, are matched by
/// position.
fn without_seams(cells: &Cells, faces: &[FaceId], piece_starts: &[u32]) -> Vec<FaceId> {
    // Adding zero makes -0 and 0 the same.
    let position_print = |node: u32| {
        let coordinates = (cells.point(node as usize) + 0.0).to_array();
        coordinates.iter().fold(0, |print, coordinate| mix_bits(print ^ u64::from(coordinate.to_bits())))
    };
    let mut prints: Vec<_> = (faces.par_chunk_by(|a, b| a.cell == b.cell))
        .flat_map_iter(|ids| {
            let mut prints: Vec<_> = ids.iter().map(|&id| (0, id)).collect();
            each_ring(cells, ids[0].cell as usize, |face, ring| {
                if let Ok(index) = ids.binary_search_by_key(&(face as u32), |id| id.face) {
                    prints[index].0 =
                        fingerprint(ring, |place| position_print(ring[place])).map_or(0, |(_, print)| print);
                }
            });
            prints
        })
        .collect();
    prints.par_sort_unstable();

    let piece = |id: FaceId| piece_starts.partition_point(|&start| start <= id.cell);
    let is_solid = |id: &FaceId| form(cells, id.cell as usize).is_volume();
    let mut shown: Vec<_> = (prints.par_chunk_by(|a, b| a.0 == b.0))
        .flat_map_iter(|same| {
            let ids = same.iter().map(|&(_, id)| id);
            let solid_pieces = || ids.clone().filter(is_solid).map(piece);
            let is_seam = solid_pieces().min() != solid_pieces().max();
            let has_solid = solid_pieces().next().is_some();
            ids.filter(move |id| !is_seam && is_solid(id) == has_solid)
        })
        .collect();
    shown.par_sort_unstable();
    shown
}
