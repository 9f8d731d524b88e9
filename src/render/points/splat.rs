//! Finding the point that shows in each pixel.
//!
//! Every point goes to a small cell of the screen, which keeps only its nearest. Those few then grow into discs. All
//! places are in the whole pane's pixels, so a tile of a picture comes out as it does in the whole.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{DMat4, DVec4, IVec2, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result, mix_bits};
use crate::gl::Rect;
use crate::render::pane_view::PaneView;
use crate::workspace::Drawable;

/// A disc's middle lies this share of its radius nearer than its rim, so that level discs share pixels fairly.
const BULGE: f32 = 0.5;
/// In points. Depth shading looks at least this far, or it would show the grain of the pixels more than the shape.
const LEAST_SHADING_REACH: f32 = 4.0;
const ROWS_PER_TASK: usize = 32;

/// A point's distance behind the near plane above its index, so that the least is the nearest.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub struct Splat(u64);

impl Splat {
    pub const NONE: Self = Self((f32::INFINITY.to_bits() as u64) << 32);

    /// Floats that are not negative sort as their bits do.
    fn new(distance: f32, point: u32) -> Self {
        Self(u64::from(distance.to_bits()) << 32 | u64::from(point))
    }

    /// Infinite for [`Splat::NONE`].
    pub fn distance(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }

    pub fn point(self) -> Option<u32> {
        (self != Self::NONE).then_some(self.0 as u32)
    }
}

/// How finely a cloud is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Fineness {
    /// One point is taken from each run of this many, and made larger to cover as much.
    pub stride: usize,
    /// The side of a pixel of the cloud's picture, in the view's pixels. [`Splatter`] counts in the former.
    pub pixel_side: u32,
}

/// How one cloud falls on one pane.
pub struct Splatter {
    /// To x and y times w, the distance behind the near plane, and w. Pixels count from `border` outside the pane.
    projection: Mat4,
    /// It keeps every pixel that matters positive, where a cast rounds down.
    border: i32,
    /// Clip w is the distance behind the near plane times x, plus y.
    w_from_distance: Vec2,
    focal_length: f32,
    /// A disc's radius in pixels where w is 1, and its limits.
    radius: f32,
    limits: [f32; 2],
    cell: u32,
    stride: usize,
    /// How far depth shading looks, in pixels.
    pub shading_reach: u32,
    /// The distance from the eye to the near plane.
    pub near: f32,
}

impl Splatter {
    pub fn new(view: &PaneView<'_>, drawable: &Drawable, Fineness { stride, pixel_side }: Fineness) -> Self {
        let (size, side) = (drawable.point_size(), f64::from(pixel_side));
        let (scale, focal_length) = (f64::from(view.line_scale) / side, view.focal_length() / side);
        let radius = size.in_world * (stride as f64).sqrt() * focal_length;
        let [least, greatest] = [size.least, size.greatest].map(|limit| (limit * scale).max(0.75));
        let radius_at = |distance: f64| {
            (radius / if view.is_perspective() { distance.max(view.near) } else { 1.0 }).clamp(least, greatest) as f32
        };
        let in_eye = drawable.bounds().transformed(&view.eye_from_world);
        let [nearest, middle, furthest] = [in_eye.max.z, in_eye.center().z, in_eye.min.z].map(|z| radius_at(-z));
        let (cell, reach) = (furthest / 2.0, (LEAST_SHADING_REACH * scale as f32).max(1.5 * middle));
        let (cell, shading_reach) = ((cell as u32).max(view.supersampling), (reach.round() as u32).max(1));
        let border = (nearest.ceil() as u32 + shading_reach + 1).next_multiple_of(cell);

        let (rows, half) = (view.pane_from_eye.transpose(), view.pane_size.as_dvec2() / 2.0 / side);
        let to_pixels = |row: DVec4, half: f64| row * half + rows.w_axis * (half + f64::from(border));
        let distance = DVec4::new(0.0, 0.0, -1.0, -view.near);
        let rows =
            DMat4::from_cols(to_pixels(rows.x_axis, half.x), to_pixels(rows.y_axis, half.y), distance, rows.w_axis);
        Self {
            projection: (rows.transpose() * view.eye_from_mesh(drawable)).as_mat4(),
            border: border as i32,
            w_from_distance: if view.is_perspective() { Vec2::new(1.0, view.near as f32) } else { Vec2::Y },
            focal_length: focal_length as f32,
            radius: radius as f32,
            limits: [least as f32, nearest],
            cell,
            stride,
            shading_reach,
            near: view.near as f32,
        }
    }

    /// The length that a pixel spans at `distance` behind the near plane.
    pub fn pixel_length(&self, distance: f32) -> f32 {
        (distance * self.w_from_distance.x + self.w_from_distance.y) / self.focal_length
    }

    /// What shows in each pixel of `within`, bottom row first. That counts from the pane's bottom left, and may reach
    /// [`Splatter::shading_reach`] outside the pane.
    pub fn splat(
        &self,
        positions: &[Vec3],
        is_shown: impl Fn(usize) -> bool + Sync,
        within: Rect,
        progress: &Progress,
    ) -> Result<Vec<Splat>> {
        let pixels = Rect { origin: within.origin + self.border, ..within };
        let (reach, cell) = (self.limits[1].ceil() as i32, self.cell as i32);
        let (first, last) = ((pixels.origin - reach) / cell, (pixels.end() + reach) / cell);
        let cells = Rect { origin: first, size: (last + 1 - first).as_uvec2() };
        let nearest = self.nearest_in_cells(positions, is_shown, cells, progress)?;

        let (width, columns) = (within.size.x as usize, cells.size.x as usize);
        let mut splats = vec![Splat::NONE; width * within.size.y as usize];
        splats.par_chunks_mut(width * ROWS_PER_TASK).enumerate().try_for_each(|(task, splats)| {
            let origin = pixels.origin + IVec2::Y * (task * ROWS_PER_TASK) as i32;
            let strip = Rect { origin, size: UVec2::new(width as u32, (splats.len() / width) as u32) };
            let [from, to] = [origin.y - reach, strip.end().y + reach].map(|y| (y / cell - first.y) as usize);
            let mut gathered = Vec::new();
            for row in nearest[from * columns..(to + 1) * columns].chunks(columns) {
                // Nearly every position misses the cache. In a loop of their own, many are fetched at once.
                let points = row.iter().filter_map(|cell| Splat(cell.load(Ordering::Relaxed)).point());
                gathered.extend(points.map(|point| (point, positions[point as usize])));
                for (point, position) in gathered.drain(..) {
                    self.grow(point, self.projection * position.extend(1.0), strip, splats);
                }
            }
            progress.check()
        })?;
        Ok(splats)
    }

    fn nearest_in_cells(
        &self,
        positions: &[Vec3],
        is_shown: impl Fn(usize) -> bool + Sync,
        cells: Rect,
        progress: &Progress,
    ) -> Result<Vec<AtomicU64>> {
        let (columns, cell) = (cells.size.x as usize, self.cell as f32);
        let mut nearest = Vec::new();
        nearest.resize_with(columns * cells.size.y as usize, || AtomicU64::new(Splat::NONE.0));
        let to_cells = Mat4::from_diagonal(Vec4::new(1.0 / cell, 1.0 / cell, 1.0, 1.0)) * self.projection;
        let low = cells.origin.as_vec2().extend(0.0).extend(0.0);
        let high = cells.end().as_vec2().extend(f32::MAX).extend(2.0);
        let offer = |point: usize| {
            let projected = to_cells * positions[point].extend(1.0);
            let at = projected / projected.wwww().abs();
            if (at.cmpge(low) & at.cmplt(high)).all() && is_shown(point) {
                let at = at.xy().as_ivec2() - cells.origin;
                let (kept, splat) =
                    (&nearest[at.y as usize * columns + at.x as usize], Splat::new(projected.z, point as u32));
                // Most points lose, and a load is far cheaper than an exchange.
                if splat.0 < kept.load(Ordering::Relaxed) {
                    kept.fetch_min(splat.0, Ordering::Relaxed);
                }
            }
        };
        let (stride, runs) = (self.stride, positions.len() / self.stride);
        (0..runs.div_ceil(CHUNK)).into_par_iter().try_for_each(|chunk| {
            let runs = chunk * CHUNK..runs.min((chunk + 1) * CHUNK);
            match stride {
                1 => runs.for_each(offer),
                // The same place in each run would beat against a scanner's rows.
                _ => runs.for_each(|run| {
                    offer(run * stride + (((mix_bits(run as u64) >> 32) * stride as u64) >> 32) as usize)
                }),
            }
            progress.check()
        })?;
        Ok(nearest)
    }

    /// Draws one point's disc into `splats`, which are the pixels of `strip`.
    fn grow(&self, point: u32, projected: Vec4, strip: Rect, splats: &mut [Splat]) {
        let (middle, radius) =
            (projected.xy() / projected.w, (self.radius / projected.w).clamp(self.limits[0], self.limits[1]));
        let first = (middle - radius + 0.5).as_ivec2().max(strip.origin);
        let end = (middle + radius + 0.5).as_ivec2().min(strip.end());
        let (bulge, per_area) = (BULGE * radius * self.pixel_length(projected.z), 1.0 / (radius * radius));
        for y in first.y..end.y {
            let row = &mut splats[(y - strip.origin.y) as usize * strip.size.x as usize..];
            for x in first.x..end.x {
                let height = 1.0 - (Vec2::new(x as f32, y as f32) + 0.5).distance_squared(middle) * per_area;
                let splat = Splat::new((projected.z - bulge * height).max(0.0), point);
                let kept = &mut row[(x - strip.origin.x) as usize];
                kept.0 = kept.0.min(if height >= 0.0 { splat.0 } else { u64::MAX });
            }
        }
    }
}
