//! Heights in rows and columns, from which a mesh of any part is made at any level of detail.

mod blocks;
mod frame;
mod mesh;
mod resample;
mod search;
mod slope;
mod triangles;
mod warp;

use std::sync::Arc;

use glam::{DAffine2, DVec2, DVec3};
use rayon::prelude::*;

pub use self::blocks::BLOCK;
use self::blocks::Block;
pub use self::frame::MapFrame;
pub use self::mesh::Sampling;
pub use self::slope::slant_fields;
pub use self::triangles::lattice_triangles;
pub use self::warp::Warp;
use super::{Bounds, Numbers, Shared};
use crate::base::{Error, Progress, Result};

/// A grid of up to this many heights is drawn as one mesh of them all.
const MOST_MESHED: usize = 1 << 20;

/// Whether the system would grant `bytes` of memory, so that too large a grid gets an error and not an abort.
pub fn has_room_for(bytes: usize) -> bool {
    let mut trial = Vec::<u8>::new();
    let outcome = trial.try_reserve_exact(bytes);
    // The optimiser would drop an allocation that nothing looks at.
    std::hint::black_box(trial);
    outcome.is_ok()
}

/// Heights at every pair of an x and a y. Height `row * columns + column` is the point of that number in the model's
/// fields, and a cell has the number of its first corner. Cloning shares the arrays.
#[derive(Clone, Debug)]
pub struct HeightGrid {
    xs: Shared<f64>,
    ys: Shared<f64>,
    /// NaN where there is none.
    heights: Numbers,
    /// Takes `xs` and `ys` to the file's own coordinates.
    map_from_grid: DAffine2,
    /// Takes the file's degrees to metres.
    warp: Option<Arc<Warp>>,
    frame: MapFrame,
    /// Columns and rows turn the other way than east and north do.
    is_mirrored: bool,
    /// The heights that pass a threshold. A triangle shows if one of its corners does.
    passing: Option<Shared<bool>>,
    exaggeration: f64,
    /// A point of the plane that clips it, and the normal that points at what is removed.
    clip: Option<(DVec3, DVec3)>,
    blocks: Shared<Block>,
}

impl HeightGrid {
    /// `margin` is how far a picture reaches past the outer heights, in `xs` and `ys`.
    pub fn new(
        [xs, ys]: [Vec<f64>; 2],
        heights: Numbers,
        map_from_grid: DAffine2,
        margin: f64,
        progress: &Progress,
    ) -> Result<Self> {
        let (first, last) = (DVec2::new(xs[0], ys[0]), DVec2::new(xs[xs.len() - 1], ys[ys.len() - 1]));
        let (low, high) = (first.min(last) - margin, first.max(last) + margin);
        let corners = [low, high, low.with_x(high.x), low.with_y(high.y)].map(|at| map_from_grid.transform_point2(at));
        let handedness = map_from_grid.matrix2.determinant() * (last - first).element_product();
        if !handedness.is_normal() {
            return Err(Error::new("the grid's cells have no usable size"));
        }
        let blocks = blocks::measure(&heights, None, xs.len(), progress)?;
        let range = blocks.iter().filter_map(Block::height_range).reduce(super::range_union);
        let mut grid = Self {
            frame: MapFrame::new(&corners, range)?,
            xs: xs.into(),
            ys: ys.into(),
            heights,
            map_from_grid,
            warp: None,
            is_mirrored: handedness < 0.0,
            passing: None,
            exaggeration: 1.0,
            clip: None,
            blocks: Shared::default(),
        };
        grid.blocks = grid.placed(&blocks);
        Ok(grid)
    }

    /// The same grid with x and y in metres.
    pub fn warped(&self, warp: Arc<Warp>) -> Self {
        let grid = Self { frame: self.frame.around(warp.bounds()), warp: Some(warp), ..self.clone() };
        Self { blocks: grid.placed(&self.blocks), ..grid }
    }

    /// The same grid with only the triangles that have a corner which is `passing`.
    pub fn thresholded(&self, passing: Shared<bool>, progress: &Progress) -> Result<Self> {
        let grid = Self { passing: Some(passing), ..self.clone() };
        let blocks = blocks::measure(&grid.heights, Some(&grid.shown_points()), grid.xs.len(), progress)?;
        Ok(Self { blocks: grid.placed(&blocks), ..grid })
    }

    /// The grid as it is drawn. Its meshes are exaggerated, but cutting them with the plane is left to their user.
    pub fn drawn(&self, exaggeration: f64, clip: Option<(DVec3, DVec3)>) -> Self {
        Self { exaggeration, clip, ..self.clone() }
    }

    /// Its columns and rows.
    pub fn size(&self) -> [usize; 2] {
        [self.xs.len(), self.ys.len()]
    }

    pub fn heights(&self) -> &Numbers {
        &self.heights
    }

    /// Whether it has too many heights for a mesh of them all.
    pub fn is_large(&self) -> bool {
        self.heights.len() > MOST_MESHED
    }

    /// A column and row in the file's own coordinates.
    #[inline]
    fn on_map(&self, column: usize, row: usize) -> DVec2 {
        self.map_from_grid.transform_point2(DVec2::new(self.xs[column], self.ys[row]))
    }

    /// The x and y of a column and row.
    #[inline]
    pub fn place(&self, column: usize, row: usize) -> DVec2 {
        let on_map = self.on_map(column, row);
        self.warp.as_ref().map_or(on_map, |warp| warp.apply(on_map))
    }

    /// The box around the outer heights in the file's own coordinates, whether or not they are missing.
    pub fn map_extent(&self) -> Bounds {
        let [columns, rows] = self.size().map(|count| count - 1);
        Bounds::of([(0, 0), (columns, 0), (0, rows), (columns, rows)].map(|(c, r)| self.on_map(c, r).extend(0.0)))
    }

    /// Where a height is. It is NaN if it is missing or clipped away.
    pub fn point(&self, point: usize) -> DVec3 {
        let place = self.place(point % self.xs.len(), point / self.xs.len());
        let position = place.extend(self.heights.get(point) * self.exaggeration);
        if position.z.is_nan() || self.clips(Bounds { min: position, max: position }) { DVec3::NAN } else { position }
    }

    /// How far the nearest and the furthest corner of a box lie past the clipping plane.
    fn past_clip(&self, bounds: Bounds) -> [f64; 2] {
        let Some((point, normal)) = self.clip else { return [f64::NEG_INFINITY; 2] };
        let (middle, reach) = (normal.dot(bounds.center() - point), normal.abs().dot(bounds.size()) / 2.0);
        [middle - reach, middle + reach]
    }

    /// Whether all of a box is clipped away.
    fn clips(&self, bounds: Bounds) -> bool {
        self.past_clip(bounds)[0] > 0.0
    }

    /// Whether each height is a corner of a triangle that shows.
    pub fn shown_points(&self) -> Vec<bool> {
        let [columns, rows] = self.size();
        let passes = |column: usize, row: usize| {
            column < columns && row < rows && self.passing.as_ref().is_none_or(|all| all[row * columns + column])
        };
        let mut is_shown = vec![false; self.heights.len()];
        is_shown.par_chunks_mut(columns).enumerate().for_each(|(row, is_shown)| {
            for (column, is_shown) in is_shown.iter_mut().enumerate() {
                let beside = |&(right, down): &(isize, isize)| {
                    passes(column.wrapping_add_signed(right), row.wrapping_add_signed(down))
                };
                *is_shown = !self.heights.get(row * columns + column).is_nan()
                    && (passes(column, row) || mesh::NEIGHBOURS.iter().any(beside));
            }
        });
        is_shown
    }
}
