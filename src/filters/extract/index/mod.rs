//! Finding the cells at a point, on a plane or at a value without visiting the others.

mod blocks;
mod tree;

use std::ops::Range;

use glam::{DVec3, Vec3, Vec3A};
use rayon::prelude::*;

use self::blocks::{Blocks, brick_points};
use self::tree::Tree;
use super::cell::Element;
use crate::base::interleave::others;
use crate::base::{Progress, Result};
use crate::data::cells::{Grid, Lattice, Points, Topology};
use crate::data::{Bounds, Cells, Numbers, range_union};

/// How many blocks make one piece of parallel work.
const BLOCKS_PER_TASK: usize = 256;

/// The least and the greatest corner of a box.
type Corners = [Vec3; 2];

/// Boxes around blocks of neighbouring cells, in about 7 bytes a cell.
///
/// It holds no cells, and serves any that have the same points and nodes, whichever of them are hidden.
#[derive(Debug)]
pub struct CellIndex {
    blocks: Blocks,
    /// Empty for a regular lattice, whose cells are found by arithmetic.
    boxes: Tree<Corners>,
    /// For each listed cell and each axis, five bits for the fifths of its block's box that it reaches into.
    fifths: Vec<u16>,
    /// Around all cells, as offsets from their origin.
    pub bounds: Bounds,
}

impl CellIndex {
    pub fn new(cells: &Cells, progress: &Progress) -> Result<Self> {
        let union = |a: Corners, b: Corners| [a[0].min(b[0]), a[1].max(b[1])];
        let blocks = Blocks::new(cells, progress)?;
        if let Some((lattice, _)) = regular_lattice(cells) {
            let [first, last] = [0, 1].map(|end| lattice.axes.each_ref().map(|axis| axis[end * (axis.len() - 1)]));
            let bounds = Bounds::of([first.into(), last.into()]).transformed(&lattice.point_from_axes);
            let bounds = Bounds { min: bounds.min - cells.origin, max: bounds.max - cells.origin };
            return Ok(Self { blocks, boxes: Tree::new(Vec::new(), union), fifths: Vec::new(), bounds });
        }
        let of_points = |points: Range<usize>| box_around(points.map(|point| cells.point(point)));
        let (boxes, fifths) = summarize(&blocks, |cell| cell_box(cells, cell), of_points, union, fifths, progress)?;
        let corners = boxes.root().filter(|[min, max]| min.cmple(*max).all());
        let bounds = Bounds::of(corners.into_iter().flatten().map(|corner| corner.as_dvec3()));
        Ok(Self { blocks, boxes, fifths, bounds })
    }

    /// The memory that it takes.
    #[cfg(feature = "internals")]
    pub fn bytes(&self) -> usize {
        self.boxes.bytes() + self.fifths.len() * (size_of::<u16>() + size_of::<u32>())
    }

    /// Visits the cells that may come within `reach` of `position`, until `visit` returns true. Tells whether it did.
    #[inline]
    pub fn any_near(&self, cells: &Cells, position: DVec3, reach: f64, mut visit: impl FnMut(usize) -> bool) -> bool {
        if let Some((lattice, grid)) = regular_lattice(cells) {
            return lattice_cells_near(lattice, grid, cells.origin + position, reach).any(visit);
        }
        let (low, high) = ((position - reach).as_vec3(), (position + reach).as_vec3());
        let (wide_low, wide_high) = (Vec3A::from(low), Vec3A::from(high));
        let overlaps = |&[min, max]: &Corners| (wide_high.cmpge(min.into()) & wide_low.cmple(max.into())).all();
        let mut blocks = self.boxes.passing(overlaps);
        blocks.any(|(block, &whole)| self.any_in_box(block, whole, [low, high], |cell| visit(cell as usize)))
    }

    /// The blocks whose boxes hold `position`, from the block `near` outward. A regular lattice has none.
    #[inline]
    pub fn blocks_at(&self, position: DVec3, near: usize) -> impl Iterator<Item = (usize, &Corners)> {
        let at = position.as_vec3a();
        self.boxes.passing_around(near, move |&[min, max]| (at.cmpge(min.into()) & at.cmple(max.into())).all())
    }

    /// Lists the cells that may hold `position` in one of [`CellIndex::blocks_at`].
    #[inline]
    pub async fn list_cells_at(&self, (block, &whole): (usize, &Corners), position: DVec3, found: &mut Vec<u32>) {
        self.blocks.prefetch(block, &self.fifths);
        others().await;
        found.clear();
        self.any_in_box(block, whole, [position.as_vec3(); 2], |cell| {
            found.push(cell);
            false
        });
    }

    /// The cells that may come within `reach` of the plane where `normal · position = height`.
    /// A regular lattice has no boxes to tell that by.
    pub fn near_plane(&self, normal: DVec3, height: f64, reach: f64) -> Option<Vec<u32>> {
        self.boxes.root()?;
        // The plane's height over a box's middle, and how far each axis lets the height vary within the box.
        let relation = |&[min, max]: &Corners| {
            let (middle, half) = (min.as_dvec3().midpoint(max.as_dvec3()), (max.as_dvec3() - min.as_dvec3()) / 2.0);
            (middle, height - normal.dot(middle), half * normal.abs())
        };
        let is_met = |corners: &Corners| {
            let (_, above, spreads) = relation(corners);
            above.abs() <= spreads.element_sum() + reach
        };
        let mut found = Vec::new();
        for (block, whole) in self.boxes.passing(is_met) {
            let (middle, above, spreads) = relation(whole);
            let slack = spreads.element_sum() - spreads + reach;
            let [a, b] = [above - slack, above + slack].map(|height| (middle + height / normal).as_vec3());
            let is_parallel = normal.cmpeq(DVec3::ZERO);
            let met = [Vec3::select(is_parallel, whole[0], a.min(b)), Vec3::select(is_parallel, whole[1], a.max(b))];
            self.any_in_box(block, *whole, met, |cell| {
                found.push(cell);
                false
            });
        }
        Some(found)
    }

    #[inline]
    fn any_in_box(&self, block: usize, whole: Corners, part: Corners, visit: impl FnMut(u32) -> bool) -> bool {
        let wanted = fifths(whole, part);
        let [x, y, z] = [0, 5, 10].map(|shift| wanted & 31 << shift);
        self.blocks.any(block, &self.fifths, |bits| (bits & x != 0) & (bits & y != 0) & (bits & z != 0), visit)
    }
}

/// The ranges of a point field over the blocks of a [`CellIndex`], in under 2 bytes a cell.
#[derive(Debug)]
pub struct ValueIndex {
    values: Numbers,
    ranges: Tree<[f64; 2]>,
    /// For each listed cell, a bit for each eighth of its block's range that it reaches into.
    eighths: Vec<u8>,
}

impl ValueIndex {
    pub fn new(cells: &Cells, index: &CellIndex, values: &Numbers, progress: &Progress) -> Result<Self> {
        if values.len() < cells.point_count() {
            return Err("the field lacks values for some points".into());
        }
        let widen = |range: [f64; 2], point: usize| match values.get(point) {
            value if value.is_finite() => range_union(range, [value; 2]),
            _ => range,
        };
        let empty = [f64::INFINITY, f64::NEG_INFINITY];
        let of_cell = |cell: usize| cells.nodes(cell).iter().map(|&node| node as usize).fold(empty, widen);
        let of_points = |points: Range<usize>| points.fold(empty, widen);
        let (ranges, eighths) = summarize(&index.blocks, of_cell, of_points, range_union, eighths, progress)?;
        Ok(Self { values: values.clone(), ranges, eighths })
    }

    pub fn values(&self) -> &Numbers {
        &self.values
    }

    /// The cells whose values may include `level`.
    pub fn near_level(&self, index: &CellIndex, level: f64) -> Vec<u32> {
        let mut found = Vec::new();
        let mut add = |cell| {
            found.push(cell);
            false
        };
        for (block, &whole) in self.ranges.passing(|&[low, high]| low <= level && level <= high) {
            let wanted = eighths(whole, [level; 2]);
            index.blocks.any(block, &self.eighths, |bits| bits & wanted != 0, &mut add);
        }
        found
    }
}

/// The extent of each block, and a mark for each listed cell that tells which part of its block's extent it has.
fn summarize<T: Copy + Send, M: Send>(
    blocks: &Blocks,
    of_cell: impl Fn(usize) -> T + Sync,
    of_points: impl Fn(Range<usize>) -> T + Sync,
    union: impl Fn(T, T) -> T + Sync,
    mark: impl Fn(T, T) -> M + Sync,
    progress: &Progress,
) -> Result<(Tree<T>, Vec<M>)> {
    let task = |first: usize| {
        progress.check()?;
        let (mut wholes, mut marks, mut parts) = (Vec::new(), Vec::new(), Vec::new());
        for block in first..blocks.len().min(first + BLOCKS_PER_TASK) {
            parts.clear();
            match blocks {
                Blocks::Listed { order, length } => {
                    parts.extend(order[block * length..].iter().take(*length).map(|&cell| of_cell(cell as usize)));
                }
                Blocks::Bricks(grid) => parts.extend(brick_points(grid, block).map(&of_points)),
            }
            let whole = parts.iter().copied().fold(parts[0], &union);
            wholes.push(whole);
            if matches!(blocks, Blocks::Listed { .. }) {
                marks.extend(parts.iter().map(|&part| mark(whole, part)));
            }
        }
        Ok((wholes, marks))
    };
    let tasks: Vec<_> = (0..blocks.len()).into_par_iter().step_by(BLOCKS_PER_TASK).map(task).collect::<Result<_>>()?;
    let mut marks = Vec::with_capacity(tasks.iter().map(|(_, marks)| marks.len()).sum());
    let mut wholes = Vec::with_capacity(blocks.len());
    for (more_wholes, more_marks) in tasks {
        wholes.extend(more_wholes);
        marks.extend(more_marks);
    }
    Ok((Tree::new(wholes, union), marks))
}

/// A bit for each of `count` equal parts that lies between two shares of the whole. A whole of no size is all one part.
#[inline]
fn parts_between(low: f32, high: f32, count: u16) -> u16 {
    let part = |share: f32| ((share * f32::from(count)) as u16).min(count - 1);
    (2_u16 << part(high)).saturating_sub(1 << part(low))
}

#[inline]
fn fifths([min, max]: Corners, part: Corners) -> u16 {
    let [low, high] = part.map(|corner| (corner.max(min).min(max) - min) / (max - min));
    parts_between(low.x, high.x, 5) | parts_between(low.y, high.y, 5) << 5 | parts_between(low.z, high.z, 5) << 10
}

#[inline]
fn eighths([min, max]: [f64; 2], part: [f64; 2]) -> u8 {
    let [low, high] = part.map(|value| ((value - min) / (max - min)) as f32);
    parts_between(low, high, 8) as u8
}

#[inline]
fn box_around(points: impl Iterator<Item = Vec3>) -> Corners {
    let empty = [Vec3A::INFINITY, Vec3A::NEG_INFINITY];
    points.map(Vec3A::from).fold(empty, |[min, max], at| [at.min(min), at.max(max)]).map(Vec3::from)
}

/// The box that holds a cell. One of second order may bulge beyond its nodes.
#[inline]
pub fn cell_box(cells: &Cells, cell: usize) -> Corners {
    let nodes = cells.nodes(cell);
    let [min, max] = box_around(nodes.iter().map(|&node| cells.point(node as usize)));
    let is_curved = Element::of(cells.cell_type(cell), nodes.len()).is_some_and(|element| !element.is_linear);
    let bulge = if is_curved { (max - min) * 0.15 } else { Vec3::ZERO };
    [min - bulge, max + bulge]
}

/// The cells, if they are a grid of boxes. Its axes each run one way, since its cells would overlap otherwise.
pub fn regular_lattice(cells: &Cells) -> Option<(&Lattice, &Grid)> {
    match (&cells.points, &cells.topology) {
        (Points::Lattice(lattice), Topology::Grid(grid)) if lattice.point_from_axes.matrix3.determinant() != 0.0 => {
            Some((lattice, grid))
        }
        _ => None,
    }
}

/// `position` is in the file's own coordinates.
fn lattice_cells_near(lattice: &Lattice, grid: &Grid, position: DVec3, reach: f64) -> impl Iterator<Item = usize> {
    let near = Bounds { min: position - reach, max: position + reach }.transformed(&lattice.point_from_axes.inverse());
    let size = grid.cell_size();
    let ranges = [0, 1, 2].map(|k| {
        let axis = &lattice.axes[k];
        let rises = axis[0] <= axis[axis.len() - 1];
        let [a, b] = [near.min[k], near.max[k]].map(|end| axis.partition_point(|&stop| (stop < end) == rises));
        a.min(b).saturating_sub(1).min(size[k] - 1)..a.max(b).clamp(1, size[k])
    });
    blocks::rows(ranges, size).flatten()
}
