//! The faces of one cell.

use glam::DVec3;

use super::Form;
use crate::base::{Progress, Result};
use crate::data::cells::{Topology, cell_type};
use crate::data::{CellFace, Cells, triangulate_polygon};
use crate::filters::in_runs;

#[inline]
pub fn form(cells: &Cells, cell: usize) -> Form {
    Form::of(cells.cell_type(cell), cells.corners(cell).len())
}

/// Visits the number and the corners of each face. A strip has none, and other surface cells have one.
#[inline]
pub fn each_ring(cells: &Cells, cell: usize, mut visit: impl FnMut(usize, &[u32])) {
    let nodes = cells.nodes(cell);
    match (Form::of(cells.cell_type(cell), nodes.len()), &cells.topology) {
        (Form::Fixed(shape) | Form::Corners(shape), _) => {
            for (index, face) in shape.outline.faces.iter().enumerate() {
                let mut ring = [0; 6];
                ring.iter_mut().zip(*face).for_each(|(node, &corner)| *node = nodes[usize::from(corner)]);
                visit(index, &ring[..face.len()]);
            }
        }
        (Form::Polygon, _) => visit(0, &nodes),
        (Form::QuadraticPolygon, _) => visit(0, &nodes[..nodes.len() / 2]),
        (Form::Polyhedron, Topology::Listed(elements)) => {
            elements.polyhedron_faces(cell).enumerate().for_each(|(index, ring)| visit(index, ring));
        }
        _ => {}
    }
}

/// What `visit` makes of the corners of one face, as [`each_ring`] gives them.
#[inline]
pub fn with_ring<T>(cells: &Cells, face: CellFace, visit: impl FnOnce(&[u32]) -> T) -> T {
    let (cell, index) = (face.cell as usize, face.face as usize);
    let nodes = cells.nodes(cell);
    match (Form::of(cells.topology.cell_type(cell), nodes.len()), &cells.topology) {
        (Form::Fixed(shape) | Form::Corners(shape), _) => {
            let (mut ring, corners) = ([0; 6], shape.outline.faces[index]);
            ring.iter_mut().zip(corners).for_each(|(node, &corner)| *node = nodes[usize::from(corner)]);
            visit(&ring[..corners.len()])
        }
        (Form::QuadraticPolygon, _) => visit(&nodes[..nodes.len() / 2]),
        (Form::Polyhedron, Topology::Listed(elements)) => {
            visit(elements.polyhedron_faces(cell).nth(index).unwrap_or_default())
        }
        _ => visit(&nodes),
    }
}

/// A vector as long as the face's area, on the side from which it runs counter-clockwise once it is turned.
#[inline]
pub fn outward_area(cells: &Cells, face: CellFace) -> DVec3 {
    let position = |point: u32| cells.point(point as usize).as_dvec3();
    let twice = with_ring(cells, face, |ring| match *ring {
        [a, b, c, d] => (position(c) - position(a)).cross(position(d) - position(b)),
        [a, ref rest @ ..] => {
            rest.array_windows().map(|&[b, c]| (position(b) - position(a)).cross(position(c) - position(a))).sum()
        }
        [] => DVec3::ZERO,
    });
    twice * if face.is_reversed { -0.5 } else { 0.5 }
}

/// Marks those faces of volume cells that must be reversed to look outward.
pub fn turn_outward(cells: &Cells, faces: Vec<CellFace>, progress: &Progress) -> Result<Vec<CellFace>> {
    let runs = in_runs(faces.len(), progress, |run| {
        let (mut faces, mut inward) = (faces[run].to_vec(), Vec::new());
        for of_cell in faces.chunk_by_mut(|a, b| a.cell == b.cell) {
            let cell = of_cell[0].cell as usize;
            if let Some(is_inverted) = is_inverted(cells, cell) {
                of_cell.iter_mut().for_each(|face| face.is_reversed = is_inverted);
            } else {
                find_inward_faces(cells, cell, &mut inward);
                of_cell.iter_mut().for_each(|face| face.is_reversed = inward[face.face as usize]);
            }
        }
        faces
    })?;
    Ok(runs.concat())
}

/// For the commonest cells, whether the Jacobian at the centre is negative.
#[inline]
fn is_inverted(cells: &Cells, cell: usize) -> Option<bool> {
    let nodes = cells.nodes(cell);
    let position = |node: usize| cells.point(nodes[node] as usize).as_dvec3();
    let [u, v, w] = match cells.cell_type(cell) {
        cell_type::TETRAHEDRON => [1, 2, 3].map(|node| position(node) - position(0)),
        cell_type::HEXAHEDRON => {
            let diagonal = |from: usize, to: usize| position(to) - position(from);
            let (a, b, c, d) = (diagonal(0, 6), diagonal(1, 7), diagonal(2, 4), diagonal(3, 5));
            [a - b - c + d, a + b - c - d, a + b + c + d]
        }
        _ => return None,
    };
    Some(u.cross(v).dot(w) < 0.0)
}

/// Each item of a ring with the one after it.
#[inline]
pub fn sides<T: Copy>(ring: &[T]) -> impl Iterator<Item = (T, T)> {
    (0..ring.len()).map(|k| (ring[k], ring[if k + 1 == ring.len() { 0 } else { k + 1 }]))
}

/// One face with all of its nodes. It is filled again for each face, to spare allocations.
#[derive(Default)]
pub struct Face {
    /// The ring, mid-side nodes included, and then the centre if there is one.
    nodes: Vec<u32>,
    ring_len: usize,
    /// The flat pieces of a quadratic face, as indices into `nodes`. A linear face has none.
    patches: &'static [&'static [usize]],
}

impl Face {
    /// Becomes a face that [`each_ring`] visited.
    pub fn load(&mut self, cells: &Cells, cell: usize, index: usize, corners: &[u32]) {
        let nodes = cells.nodes(cell);
        self.nodes.clear();
        self.patches = &[];
        match form(cells, cell) {
            Form::Fixed(shape) if shape.mid_sides > 0 => {
                for (a, b) in sides(shape.outline.faces[index]) {
                    self.nodes.push(nodes[usize::from(a)]);
                    self.nodes.extend(shape.mid_side(a, b).map(|node| nodes[node]));
                }
                self.ring_len = self.nodes.len();
                self.nodes.extend(shape.centre(index).map(|node| nodes[node]));
                self.patches = match (corners.len(), self.nodes.len()) {
                    (3, 6) => &[&[5, 0, 1], &[1, 2, 3], &[3, 4, 5], &[1, 3, 5]],
                    (3, _) => &[&[0, 1, 6, 5], &[2, 3, 6, 1], &[4, 5, 6, 3]],
                    (_, 6) => &[&[0, 1, 4, 5], &[1, 2, 3, 4]],
                    (_, 8) => &[&[7, 0, 1], &[1, 2, 3], &[3, 4, 5], &[5, 6, 7], &[1, 3, 5, 7]],
                    _ => &[&[0, 1, 8, 7], &[2, 3, 8, 1], &[4, 5, 8, 3], &[6, 7, 8, 5]],
                };
            }
            Form::QuadraticPolygon => {
                self.nodes
                    .extend(corners.iter().zip(&nodes[corners.len()..]).flat_map(|(&corner, &mid)| [corner, mid]));
            }
            // A collapsed element repeats nodes.
            _ => self.nodes.extend(sides(corners).filter(|(node, next)| node != next).map(|(node, _)| node)),
        }
    }

    /// Visits the rings of the pieces that are taken to be flat.
    pub fn each_patch(&self, mut visit: impl FnMut(&[u32])) {
        if self.patches.is_empty() {
            visit(&self.nodes);
        }
        for patch in self.patches {
            let ring: [u32; 4] = std::array::from_fn(|k| self.nodes[patch[k % patch.len()]]);
            visit(&ring[..patch.len()]);
        }
    }

    /// Emits each triangle's points and its [`crate::data::Mesh::diagonals`] bits.
    pub fn triangulate(&self, cells: &Cells, mut emit: impl FnMut([u32; 3], u8)) {
        let position = |point: u32| cells.point(point as usize);
        if self.patches.is_empty() {
            triangulate_polygon(&self.nodes, position, &mut emit);
        }
        let is_edge = |from: usize, to: usize| from < self.ring_len && (from + 1) % self.ring_len == to;
        for patch in self.patches {
            triangulate_polygon(
                patch,
                |k| position(self.nodes[k]),
                |corners, _| {
                    let diagonals = (0..3).map(|k| u8::from(!is_edge(corners[k], corners[(k + 1) % 3])) << k).sum();
                    emit(corners.map(|k| self.nodes[k]), diagonals);
                },
            );
        }
    }
}

/// Fills `inward` with whether each face of a volume cell, as [`each_ring`] gives it, faces into the cell.
pub fn find_inward_faces(cells: &Cells, cell: usize, inward: &mut Vec<bool>) {
    inward.clear();
    if cells.cell_type(cell) == cell_type::POLYHEDRON {
        *inward = faces_against_the_first(cells, cell);
    }
    let mut apex = None;
    let mut volume = 0.0;
    each_ring(cells, cell, |index, ring| {
        inward.resize(inward.len().max(index + 1), false);
        let position = |point: u32| cells.point(point as usize).as_dvec3();
        let Some(&first) = ring.first() else { return };
        let apex = *apex.get_or_insert(position(first));
        // Measuring from the middle of the face treats a warped one fairly, which decides the sign in thin cells.
        let middle = ring.iter().map(|&point| position(point) - apex).sum::<DVec3>() / ring.len() as f64;
        let area: DVec3 = sides(ring).map(|(a, b)| (position(a) - apex).cross(position(b) - apex)).sum();
        volume += if inward[index] { -middle.dot(area) } else { middle.dot(area) };
    });
    if volume < 0.0 {
        inward.iter_mut().for_each(|is_inward| *is_inward ^= true);
    }
}

/// Files wind a polyhedron's faces either way. Two that agree run along their common edge in opposite directions.
fn faces_against_the_first(cells: &Cells, cell: usize) -> Vec<bool> {
    let mut edges = Vec::new();
    let mut neighbours = Vec::new();
    each_ring(cells, cell, |face, ring| {
        edges.extend(sides(ring).map(|(a, b)| ([a.min(b), a.max(b)], face, a < b)));
        neighbours.push(Vec::new());
    });
    edges.sort_unstable();
    for same_edge in edges.chunk_by(|a, b| a.0 == b.0) {
        if let &[(_, a, a_rises), (_, b, b_rises)] = same_edge {
            neighbours[a].push((b, a_rises == b_rises));
            neighbours[b].push((a, a_rises == b_rises));
        }
    }
    let mut against = vec![None; neighbours.len()];
    let mut pending: Vec<_> = (0..neighbours.len()).rev().map(|face| (face, false)).collect();
    while let Some((face, is_against)) = pending.pop() {
        if against[face].is_none() {
            against[face] = Some(is_against);
            pending.extend(neighbours[face].iter().map(|&(other, differs)| (other, is_against ^ differs)));
        }
    }
    against.into_iter().flatten().collect()
}
