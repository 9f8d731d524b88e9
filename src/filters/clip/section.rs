//! The polygons in which a plane meets volume cells.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::plane::{Plane, Side};
use crate::data::Cells;
use crate::data::cells::{Grid, Points, Topology, flatten};
use crate::filters::skin::face::{Face, each_ring, form, sides};

/// A kept point and one that is not. If that one is on the plane, a polygon's corner names it twice.
pub type Edge = [u32; 2];

/// Polygons that face the plane's normal.
#[derive(Default)]
pub struct Polygons {
    /// The edge that each corner lies on.
    corners: Vec<Edge>,
    /// Each polygon's cell and number of corners.
    headings: Vec<(u32, usize)>,
}

impl Polygons {
    pub fn iter(&self) -> impl Iterator<Item = (u32, &[Edge])> {
        let mut rest = &self.corners[..];
        self.headings.iter().filter_map(move |&(cell, count)| Some((cell, rest.split_off(..count)?)))
    }
}

/// Cuts every volume cell. Where the skin was cut on a face's diagonal, so is the cell, which leaves no crack.
pub fn cut_cells(cells: &Cells, plane: &Plane, is_cut_in_skin: impl Fn(Edge) -> bool + Sync) -> Vec<Polygons> {
    let cut_run = |run: &[u32]| {
        let mut cutter =
            Cutter { cells, plane, segments: Vec::new(), crossings: Vec::new(), polygons: Polygons::default() };
        let mut face = Face::default();
        for cell in run.iter().map(|&cell| cell as usize).filter(|&cell| form(cells, cell).is_volume()) {
            each_ring(cells, cell, |index, corners| {
                face.load(cells, cell, index, corners);
                face.each_patch(|ring| cutter.cut_patch(ring, &is_cut_in_skin));
            });
            cutter.close_polygons(cell as u32);
        }
        cutter.polygons
    };
    straddling_cells(cells, plane).par_chunks(512).map(cut_run).collect()
}

/// The cells with both kept points and others.
fn straddling_cells(cells: &Cells, plane: &Plane) -> Vec<u32> {
    let is_kept = |point: usize| plane.side(cells.point(point)) == Side::Kept;
    if let (Points::Lattice(lattice), Topology::Grid(grid)) = (&cells.points, &cells.topology)
        && grid.dimension() == 3
        && lattice.axes.iter().all(|axis| axis.is_sorted() || axis.iter().rev().is_sorted())
    {
        let layer = |k: usize| {
            let mut found = Vec::new();
            search_box(grid, [0, 0, k], [grid.size[0] - 1, grid.size[1] - 1, k + 1], &is_kept, &mut found);
            found
        };
        return (0..grid.size[2] - 1).into_par_iter().flat_map_iter(layer).collect();
    }
    let side_bits: Vec<u8> =
        (0..cells.point_count()).into_par_iter().map(|point| 1 << u8::from(is_kept(point))).collect();
    let straddles =
        |&cell: &u32| cells.nodes(cell as usize).iter().fold(0, |bits, &node| bits | side_bits[node as usize]) == 3;
    (0..cells.len() as u32).into_par_iter().with_min_len(1 << 14).filter(straddles).collect()
}

/// A box of a lattice that the plane meets has corners on both sides, so the search costs little more than the cut.
fn search_box(grid: &Grid, low: [usize; 3], high: [usize; 3], is_kept: &impl Fn(usize) -> bool, found: &mut Vec<u32>) {
    let corner = |bits: usize| flatten([0, 1, 2].map(|k| if bits >> k & 1 == 0 { low[k] } else { high[k] }), grid.size);
    let first = is_kept(corner(0));
    if (1..8).all(|bits| is_kept(corner(bits)) == first) {
        return;
    }
    let axis = usize::from(high[1] - low[1] > high[0] - low[0]);
    if high[axis] - low[axis] == 1 {
        return found.push(flatten(low, grid.cell_size()) as u32);
    }
    let (mut upper_low, mut lower_high) = (low, high);
    upper_low[axis] = low[axis].midpoint(high[axis]);
    lower_high[axis] = upper_low[axis];
    search_box(grid, low, lower_high, is_kept, found);
    search_box(grid, upper_low, high, is_kept, found);
}

struct Cutter<'a> {
    cells: &'a Cells,
    plane: &'a Plane,
    /// The lines across the current cell's faces.
    segments: Vec<[Edge; 2]>,
    crossings: Vec<Edge>,
    polygons: Polygons,
}

impl Cutter<'_> {
    fn side(&self, point: u32) -> Side {
        self.plane.side(self.cells.point(point as usize))
    }

    fn position(&self, [kept, other]: Edge) -> Vec3 {
        self.plane.crossing(self.cells.point(kept as usize), self.cells.point(other as usize)).1
    }

    fn cut_patch(&mut self, ring: &[u32], is_cut_in_skin: impl Fn(Edge) -> bool) {
        let Some(&first) = ring.first() else { return };
        let starts_kept = self.side(first) == Side::Kept;
        let mut crossings = std::mem::take(&mut self.crossings);
        crossings.clear();
        let mut was_kept = starts_kept;
        for (from, to) in sides(ring) {
            if was_kept != (self.side(to) == Side::Kept) {
                crossings.push(if was_kept { [from, to] } else { [to, from] });
                was_kept = !was_kept;
            }
        }
        if ring.len() > 4 && crossings.len() > 2 {
            // A concave face is entered and left in turn along the line where the plane meets it.
            let spread = crate::data::Bounds::of(crossings.iter().map(|&edge| self.position(edge).as_dvec3()));
            let along = |edge: Edge| self.position(edge)[spread.size().max_position()];
            crossings.sort_by(|&a, &b| along(a).total_cmp(&along(b)).then(a.cmp(&b)));
        } else if !starts_kept && !crossings.is_empty() {
            // Pairing the ends of each removed run gives the same segments from both of a saddle's cells.
            crossings.rotate_left(1);
        }
        let diagonal = match (ring, crossings.len()) {
            (&[a, b, c, d], 2) => [[a, c], [c, a], [b, d], [d, b]].into_iter().find(|&edge| is_cut_in_skin(edge)),
            _ => None,
        };
        for &[start, end] in crossings.as_chunks().0 {
            match diagonal {
                Some(middle) => self.segments.extend([[start, middle], [middle, end]]),
                None => self.segments.push([start, end]),
            }
        }
        self.crossings = crossings;
    }

    /// Chains the cell's segments into polygons.
    fn close_polygons(&mut self, cell: u32) {
        // Each segment is listed from both of its ends, and sorted so that a polyhedron's thousands can be found.
        let mut links = std::mem::take(&mut self.segments);
        (0..links.len()).for_each(|index| links.push([links[index][1], links[index][0]]));
        links.sort_unstable();
        let mut is_used = vec![false; links.len()];
        for first in 0..links.len() {
            let start = self.polygons.corners.len();
            let mut next = Some(first).filter(|&first| !is_used[first]);
            while let Some(link) = next {
                let [from, to] = links[link];
                is_used[link] = true;
                self.polygons.corners.push(if self.side(from[1]) == Side::On { [from[1]; 2] } else { from });
                let onward = links.partition_point(|link| link[0] < to)..links.partition_point(|link| link[0] <= to);
                if let Some(back) = onward.clone().find(|&other| !is_used[other] && links[other][1] == from) {
                    is_used[back] = true;
                }
                next = onward.into_iter().find(|&other| !is_used[other]);
            }
            self.finish_polygon(cell, start);
        }
        links.clear();
        self.segments = links;
    }

    /// Keeps the corners from `start` on as a polygon, if they enclose anything.
    fn finish_polygon(&mut self, cell: u32, start: usize) {
        if start == self.polygons.corners.len() {
            return;
        }
        let ring = &mut self.crossings;
        ring.clear();
        ring.extend(sides(&self.polygons.corners[start..]).filter(|(edge, next)| edge != next).map(|(edge, _)| edge));
        self.polygons.corners.truncate(start);
        let mut positions = self.crossings.iter().map(|&edge| self.position(edge).as_dvec3());
        let Some(apex) = positions.next() else { return };
        let sweep = |(area, last): (DVec3, DVec3), next: DVec3| (area + last.cross(next - apex), next - apex);
        let area = positions.fold((DVec3::ZERO, DVec3::ZERO), sweep).0.dot(self.plane.normal);
        if area < 0.0 {
            self.crossings.reverse();
        }
        if area != 0.0 {
            self.polygons.corners.extend(&self.crossings);
            self.polygons.headings.push((cell, self.crossings.len()));
        }
    }
}
