//! Finding the cell that holds a point.

use glam::{DVec3, Vec3A, Vec4};

use super::cell::{CellPoint, LoadedCell, dimension, load_batch, prefetch_cells, prefetch_points};
use super::index::{CellIndex, cell_box, regular_lattice};
use crate::base::interleave::others;
use crate::base::set_bits;
use crate::data::Cells;
use crate::data::cells::cell_type::{EMPTY, HEXAHEDRON, TETRAHEDRON};

/// Finds points one after another, which is quickest where each is near the last.
#[derive(Clone)]
pub struct Locator<'a> {
    pub cells: &'a Cells,
    index: &'a CellIndex,
    /// What was found last.
    pub point: CellPoint,
    /// The distance that the rounding of coordinates may amount to.
    pub rounding: f64,
    last: LoadedCell,
    last_block: usize,
    candidates: Vec<u32>,
}

impl<'a> Locator<'a> {
    pub fn new(cells: &'a Cells, index: &'a CellIndex) -> Self {
        let reach =
            if index.bounds.is_empty() { DVec3::ZERO } else { index.bounds.min.abs().max(index.bounds.max.abs()) };
        let (point, last, last_block, candidates) = Default::default();
        Self { cells, index, point, rounding: f64::from(f32::EPSILON) * reach.length(), last, last_block, candidates }
    }

    /// Moves to the nearest point within `reach` of `position`, an offset from the cells' origin, among the cells that
    /// `accept` takes. Tells how far off it is.
    pub fn nearest(&mut self, position: DVec3, reach: f64, accept: impl Fn(usize) -> bool) -> Option<f64> {
        let (cells, point, exact) = (self.cells, &mut self.point, 1e-3 * self.rounding);
        let mut best = (reach + self.rounding, None);
        self.index.any_near(cells, position, best.0, |cell| {
            if !accept(cell) {
                return false;
            }
            let [min, max] = cell_box(cells, cell).map(|corner| corner.as_dvec3());
            if position.max(min).min(max).distance(position) <= best.0 {
                let distance = point.place(cells, cell, position);
                if distance <= best.0 {
                    best = (distance, Some(cell));
                }
            }
            best.1.is_some() && best.0 <= exact
        });
        let cell = best.1?;
        if point.cell != cell {
            point.place(cells, cell, position);
        }
        Some(best.0)
    }

    /// Moves to `position` in a volume cell, if one holds it. It gives up a few digits for speed.
    ///
    /// Each thing that it reads tells where the next is, so it lets other tasks work while it waits for memory.
    #[inline]
    pub async fn enter_volume(&mut self, position: DVec3) -> bool {
        if self.enter_any(&[self.last], position) {
            return true;
        }
        let (cells, index, mut batch) = (self.cells, self.index, [LoadedCell::default(); 8]);
        if regular_lattice(cells).is_some() {
            let enter = |cell: usize| self.enter_any(load_batch(cells, &[cell as u32], &mut batch), position);
            if index.any_near(cells, position, 0.0, enter) {
                return true;
            }
        }
        for block in index.blocks_at(position, self.last_block) {
            self.last_block = block.0;
            index.list_cells_at(block, position, &mut self.candidates).await;
            for first in (0..self.candidates.len()).step_by(batch.len()) {
                prefetch_cells(cells, &self.candidates[first..]);
                others().await;
                let batch = load_batch(cells, &self.candidates[first..], &mut batch);
                prefetch_points(cells, batch);
                others().await;
                if self.enter_any(batch, position) {
                    return true;
                }
            }
        }
        self.nearest(position, 0.0, |cell| dimension(cells, cell) == Some(3)).is_some()
    }

    #[inline]
    fn enter_any(&mut self, batch: &[LoadedCell], position: DVec3) -> bool {
        let likely = batch.iter().rev().fold(0, |bits, it| bits << 1 | u64::from(may_hold(self.cells, it, position)));
        set_bits(likely).any(|place| self.enter(batch[place], position))
    }

    #[inline]
    fn enter(&mut self, loaded: LoadedCell, position: DVec3) -> bool {
        let (cells, cell, point) = (self.cells, loaded.cell as usize, &mut self.point);
        self.last = loaded;
        match loaded.cell_type {
            TETRAHEDRON => set(point, cell, &in_tetrahedron(offsets(cells, &loaded, position))),
            HEXAHEDRON => {
                in_hexahedron(offsets(cells, &loaded, position)).is_some_and(|found| set(point, cell, &found))
            }
            _ => dimension(cells, cell) == Some(3) && point.place(cells, cell, position) <= self.rounding,
        }
    }
}

/// A quick test, which is exact for a tetrahedron.
#[inline(always)]
fn may_hold(cells: &Cells, loaded: &LoadedCell, position: DVec3) -> bool {
    match loaded.cell_type {
        EMPTY => false,
        TETRAHEDRON => Vec4::from(in_tetrahedron(offsets(cells, loaded, position))).cmpge(Vec4::splat(-MARGIN)).all(),
        HEXAHEDRON => {
            let nodes: [Vec3A; 8] = offsets(cells, loaded, position);
            let [min, max] = nodes.iter().fold([nodes[0]; 2], |[min, max], &node| [min.min(node), max.max(node)]);
            (min.cmple(Vec3A::ZERO) & max.cmpge(Vec3A::ZERO)).all()
        }
        _ => {
            let [min, max] = cell_box(cells, loaded.cell as usize).map(|corner| corner.as_dvec3());
            position.max(min).min(max) == position
        }
    }
}

/// How far outside a cell, as a share of its size, a point still counts as inside.
const MARGIN: f32 = 1e-5;

#[inline]
fn set(point: &mut CellPoint, cell: usize, weights: &[f32]) -> bool {
    point.cell = cell;
    point.weights.clear();
    point.weights.extend(weights.iter().map(|&weight| f64::from(weight)));
    true
}

/// A cell's first nodes as seen from `position`.
#[inline(always)]
fn offsets<const N: usize>(cells: &Cells, loaded: &LoadedCell, position: DVec3) -> [Vec3A; N] {
    let (rounded, mut offsets) = (position.as_vec3a(), [Vec3A::ZERO; N]);
    let rest = (position - rounded.as_dvec3()).as_vec3a();
    for (offset, &node) in offsets.iter_mut().zip(&loaded.nodes) {
        *offset = Vec3A::from(cells.point(node as usize)) - rounded - rest;
    }
    offsets
}

/// The amounts of `u`, `v` and `w` that make `sum`.
#[inline]
fn solve(u: Vec3A, v: Vec3A, w: Vec3A, sum: Vec3A) -> Vec3A {
    let (across, turned) = (u.cross(v), w.cross(sum));
    Vec3A::new(v.dot(turned), -u.dot(turned), across.dot(sum)) / across.dot(w)
}

/// The nodes' weights at the origin.
#[inline]
fn in_tetrahedron([a, b, c, d]: [Vec3A; 4]) -> [f32; 4] {
    let at = solve(b - a, c - a, d - a, -a);
    [1.0 - at.element_sum(), at.x, at.y, at.z]
}

/// The nodes' weights at the origin, if that is inside.
#[inline]
fn in_hexahedron(nodes: [Vec3A; 8]) -> Option<[f32; 8]> {
    let [a, b, c, d, e, f, g, h] = nodes;
    let (x, y, z) = (b - a, d - a, e - a);
    let (xy, xz, yz) = (c - d - x, f - e - x, h - e - y);
    let xyz = g - h - (f - e) - xy;
    let mut at = Vec3A::splat(0.5);
    for _ in 0..12 {
        let [r, s, t] = at.to_array();
        let (u, v) = (x + xy * s + (xz + xyz * s) * t, y + xy * r + (yz + xyz * r) * t);
        let w = z + xz * r + (yz + xyz * r) * s;
        let step = solve(u, v, w, a + u * r + (y + yz * t) * s + z * t);
        at -= step;
        let (moved, outside) = (step.abs().max_element(), (at - 0.5).abs().max_element() - 0.5);
        if outside > MARGIN + 0.5 * moved {
            return None;
        }
        // Newton's method doubles the digits, so what is left is about the square of this.
        if moved < 1e-3 && outside <= MARGIN {
            let ([r, s, t], [p, q, o]) = (at.to_array(), (1.0 - at).to_array());
            return Some([p * q * o, r * q * o, r * s * o, p * s * o, p * q * t, r * q * t, r * s * t, p * s * t]);
        }
    }
    None
}
