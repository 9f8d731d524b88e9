//! Choosing a terrain's level of detail for a view.
//!
//! Each column of blocks and each row of blocks gets a stride, which is the finest that any of its blocks in sight needs.

use glam::{DMat4, DVec2, DVec4, Vec4Swizzles};

use crate::data::grid::{BLOCK, HeightGrid, Sampling};

/// If the furthest block in sight is no further than this times the nearest, all get one stride. Orbiting then keeps it.
const EVEN_DEPTH: f64 = 1.6;
/// By how much the spacing grows until a mesh is within its budget.
const COARSENING: f64 = 1.1;
/// Lines and antialiasing reach this many pixels past a triangle.
const MARGIN: f64 = 4.0;

/// How a terrain lands in one pane.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// To pixels from the pane's top left, before the division by w.
    pub pixel_from_object: DMat4,
    pub size: DVec2,
    pub world_from_object: glam::DMat3,
    /// The pixels across a unit of the world, where w is 1.
    pub focal_length: f64,
}

impl Outlook {
    /// For each column and each row of blocks, the least w of those that show between two corners.
    fn depths(&self, grid: &HeightGrid, [first, end]: [DVec2; 2]) -> [Vec<f64>; 2] {
        let [x, y, _, w] = [0, 1, 2, 3].map(|row| self.pixel_from_object.row(row));
        let (first, end) = (first - MARGIN, end + MARGIN);
        let planes = [x - first.x * w, end.x * w - x, y - first.y * w, end.y * w - y, w];
        let mut depths = grid.block_counts().map(|count| vec![f64::INFINITY; count]);
        for (block, bounds) in grid.blocks() {
            let (center, half) = (bounds.center().extend(1.0), bounds.size() / 2.0);
            let greatest = |plane: DVec4| plane.dot(center) + plane.xyz().abs().dot(half);
            if planes.iter().all(|&plane| greatest(plane) >= 0.0) {
                let depth = (-greatest(-w)).max(f64::MIN_POSITIVE);
                (0..2).for_each(|axis| depths[axis][block[axis]] = depths[axis][block[axis]].min(depth));
            }
        }
        depths
    }
}

/// For each column and each row of blocks, the heights from one vertex to the next, or 0 where it is left out.
#[derive(Clone, Debug, PartialEq)]
pub struct Strides([Vec<u8>; 2]);

impl Strides {
    /// Vertices at most `spacing` pixels apart, or as near to that as a mesh of `budget` vertices allows.
    pub fn for_view(grid: &HeightGrid, outlook: &Outlook, mut spacing: f64, budget: usize) -> Self {
        let mut depths = outlook.depths(grid, [DVec2::ZERO, outlook.size]);
        let in_sight = || depths.iter().flatten().copied().filter(|depth| depth.is_finite());
        let (nearest, furthest) = (in_sight().fold(f64::INFINITY, f64::min), in_sight().fold(0.0, f64::max));
        if furthest <= EVEN_DEPTH * nearest {
            depths.iter_mut().flatten().filter(|depth| depth.is_finite()).for_each(|depth| *depth = nearest);
        }
        let pixels_per_cell = |axis: usize, block: usize| {
            let ((first, last), middle) = (grid.block_span(axis, block).into_inner(), grid.size()[1 - axis] / 2);
            let place = |index| if axis == 0 { grid.place(index, middle) } else { grid.place(middle, index) };
            let length = (outlook.world_from_object * (place(last) - place(first)).extend(0.0)).length();
            (length / (last - first) as f64 * outlook.focal_length / depths[axis][block]).min(1e6)
        };
        // Those out of sight between two in sight get the coarsest stride, which joins the two.
        let cells = [0, 1].map(|axis| {
            let kept = sighted(&depths[axis]);
            let pixels = |block| kept.contains(&block).then(|| pixels_per_cell(axis, block));
            (0..depths[axis].len()).map(pixels).collect::<Vec<_>>()
        });
        loop {
            // Powers of two keep the vertices of a coarser level among those of a finer one.
            let stride = |pixels: f64| 1 << ((spacing / pixels) as usize).clamp(1, BLOCK).ilog2();
            let strides = Self(cells.each_ref().map(|all| all.iter().map(|cell| cell.map_or(0, stride)).collect()));
            if strides.vertex_count() <= budget || spacing > 1e9 {
                return strides;
            }
            spacing *= COARSENING;
        }
    }

    /// The same, without the blocks around those that show between two corners of the pane.
    pub fn cropped(&self, grid: &HeightGrid, outlook: &Outlook, corners: [DVec2; 2]) -> Self {
        let mut strides = self.clone();
        for (strides, depths) in strides.0.iter_mut().zip(outlook.depths(grid, corners)) {
            let kept = sighted(&depths);
            strides.iter_mut().enumerate().filter(|(block, _)| !kept.contains(block)).for_each(|(_, it)| *it = 0);
        }
        strides
    }

    /// Counting a block that the grid's edge cuts short as whole.
    pub fn vertex_count(&self) -> usize {
        let along = |strides: &Vec<u8>| strides.iter().filter_map(|&it| BLOCK.checked_div(it.into())).sum::<usize>();
        self.0.iter().map(along).product()
    }

    /// Whether it has all the blocks of `other`, with strides at most `factor` times as long.
    pub fn serves_for(&self, other: &Self, factor: u8) -> bool {
        let mut pairs = self.0.iter().flatten().zip(other.0.iter().flatten());
        pairs.all(|(&own, &wanted)| wanted == 0 || (1..=wanted * factor).contains(&own))
    }

    pub fn sampling(&self, grid: &HeightGrid) -> Sampling {
        Sampling::Lattice([0, 1].map(|axis| {
            let mut indices = Vec::new();
            for (block, &stride) in self.0[axis].iter().enumerate().filter(|(_, stride)| **stride > 0) {
                let (first, last) = grid.block_span(axis, block).into_inner();
                indices.extend((first..last).step_by(stride.into()).chain([last]).map(|index| index as u32));
            }
            indices.dedup();
            indices
        }))
    }
}

/// From the first block in sight to the last.
fn sighted(depths: &[f64]) -> std::ops::Range<usize> {
    let is_seen = |depth: &f64| depth.is_finite();
    depths.iter().position(is_seen).unwrap_or(0)..depths.iter().rposition(is_seen).map_or(0, |last| last + 1)
}
