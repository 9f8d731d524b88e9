//! Following a vector field from one point.

use glam::{DVec3, Vec3};

use super::cell::{CellPoint, Shares, Values, dimension};
use super::{Locator, Volume};
use crate::base::interleave::{others, run_alone};
use crate::base::{Progress, Result};
use crate::data::Blend;

/// A line's vertices. Their points are those of the cells, or the path's own blends.
#[derive(Default)]
pub struct Path {
    pub vertices: Vec<PathVertex>,
    pub blends: Vec<Blend>,
    /// Whether it came back to its start.
    pub is_closed: bool,
}

#[derive(Clone, Copy)]
pub struct PathVertex {
    pub position: Vec3,
    pub point: u32,
    pub cell: u32,
}

/// Integrates along the length of the line, by the Runge-Kutta pair of Bogacki and Shampine.
///
/// An interpolated field has kinks at every face, so a method of higher order would gain nothing from its longer steps.
pub struct Tracer<'a> {
    locator: Locator<'a>,
    field: &'a Values,
    /// 3 to run through solids, and 2 to run over shells.
    dimension: usize,
    diagonal: f64,
    /// The error allowed in a step, as a share of the diagonal.
    tolerance: f64,
    shares: Shares,
}

/// Bounds the memory that a line can take, where it creeps along a wall or into a sink.
const MAX_STEPS: usize = 50_000;
/// The cosine of the sharpest bend in one step, which keeps the drawn line round.
const LEAST_COSINE: f64 = 0.995;

impl<'a> Tracer<'a> {
    pub fn new(volume: &'a Volume, field: &'a Values, dimension: usize, tolerance: f64) -> Self {
        let (locator, diagonal) = (volume.locator(), volume.index.bounds.diagonal());
        Self { locator, field, dimension, diagonal, tolerance, shares: Shares::default() }
    }

    /// The point of the flow at a typed position, and the vector there.
    pub fn start(&mut self, seed: DVec3) -> Option<(DVec3, DVec3)> {
        let (cells, wanted) = (self.locator.cells, Some(self.dimension));
        if self.dimension < 3 || !run_alone(self.locator.enter_volume(seed)) {
            let reach = self.diagonal * if self.dimension < 3 { 1e-2 } else { 1e-4 };
            self.locator.nearest(seed, reach, |cell| dimension(cells, cell) == wanted)?;
        }
        Some((self.locator.point.position(cells), self.locator.point.value(cells, self.field)))
    }

    /// A position, moved onto the shell if the flow is on one, and the field's direction there.
    /// There is none outside the mesh, or where the field is zero or missing.
    #[inline]
    async fn heading(&mut self, position: DVec3, step: f64) -> Option<(DVec3, DVec3)> {
        let cells = self.locator.cells;
        if self.dimension == 3 {
            self.locator.enter_volume(position).await.then_some(())?;
            self.field.prefetch(cells, self.locator.point.cell);
            others().await;
            return Some((position, self.locator.point.value(cells, self.field).try_normalize()?));
        }
        self.locator.nearest(position, 0.5 * step, |cell| dimension(cells, cell) == Some(2))?;
        self.shares.load(cells, self.locator.point.cell);
        let normal = self.shares.normals.iter().sum::<DVec3>().try_normalize()?;
        let landed = self.locator.point.position(cells);
        // A step lifts off a curved shell, but one that ends beside it has gone over its border.
        let (lift, slip) = ((position - landed).dot(normal), (position - landed).reject_from_normalized(normal));
        (slip.length() <= 2.0 * lift.abs() + self.locator.rounding).then_some(())?;
        Some((landed, self.locator.point.value(cells, self.field).reject_from_normalized(normal).try_normalize()?))
    }

    /// How far the current cell reaches along a direction.
    #[inline]
    fn cell_depth(&self, direction: DVec3) -> f64 {
        let (cells, direction) = (self.locator.cells, direction.as_vec3());
        let nodes = cells.nodes(self.locator.point.cell);
        let first = cells.point(nodes[0] as usize);
        let heights = nodes.iter().map(|&node| (cells.point(node as usize) - first).dot(direction));
        let (low, high) = heights.fold((0.0_f32, 0.0_f32), |(low, high), height| (low.min(height), high.max(height)));
        f64::from(high - low)
    }

    /// The line from a point that [`Tracer::start`] gave, with the flow if `sign` is 1 and against it if it is -1.
    pub async fn trace(mut self, start: DVec3, sign: f64, most_length: f64, progress: &Progress) -> Result<Path> {
        let mut path = Path::default();
        let Some((mut at, mut heading)) = self.heading(start, self.locator.rounding).await else { return Ok(path) };
        self.record(&mut path, at);
        let (first_heading, mut depth) = (heading, self.cell_depth(heading));
        let (mut step, mut length, mut was_refused) = (depth, 0.0, false);
        for _ in 0..MAX_STEPS {
            progress.check()?;
            // The samples of a step then lie at most a cell and a half apart, so they miss no feature of the field.
            step = step.min(3.0 * depth).min(most_length - length);
            let allowed = self.tolerance * self.diagonal.min(1e3 * depth);
            let shortest = (1e-4 * depth).max(self.locator.rounding);
            if step < shortest {
                break;
            }
            let Some((next, next_heading, error)) = self.step(at, heading, sign * step).await else {
                (step, was_refused) = (step / 2.0, true);
                continue;
            };
            let (bend, growth) = (heading.dot(next_heading), (0.8 * (allowed / error).cbrt()).clamp(0.2, 3.0));
            // A field that jumps, as at a shell's fold, is crossed with a short step. One that turns back is a sink.
            if (error > allowed || bend < LEAST_COSINE) && (step > 100.0 * shortest || bend < 0.0) {
                (step, was_refused) = (step * growth.min(0.6), true);
                continue;
            }
            let passed = (start - at).dot(next - at) / at.distance_squared(next);
            let comes_back =
                length > 4.0 * step && (0.0..=1.0).contains(&passed) && (sign * (next - at)).dot(first_heading) > 0.0;
            if comes_back && at.lerp(next, passed).distance(start) < (0.02 * step).min(1e-4 * length) {
                path.vertices.push(path.vertices[0]);
                path.is_closed = true;
                break;
            }
            self.record(&mut path, next);
            (at, heading, length, depth) = (next, next_heading, length + step, self.cell_depth(next_heading));
            let is_straight = 1.0 - bend < (1.0 - LEAST_COSINE) / (growth * growth);
            step *= if is_straight && !std::mem::take(&mut was_refused) { growth.max(1.0) } else { 1.0 };
        }
        Ok(path)
    }

    /// Where one step ends, the heading there, and an estimate of the error.
    #[inline]
    async fn step(&mut self, at: DVec3, first: DVec3, step: f64) -> Option<(DVec3, DVec3, f64)> {
        let (_, second) = self.heading(at + first * (step / 2.0), step.abs()).await?;
        let (_, third) = self.heading(at + second * (step * 0.75), step.abs()).await?;
        let (end, last) =
            self.heading(at + (2.0 * first + 3.0 * second + 4.0 * third) * (step / 9.0), step.abs()).await?;
        Some((end, last, ((6.0 * second + 8.0 * third - 5.0 * first - 9.0 * last) * (step / 72.0)).length()))
    }

    fn record(&self, path: &mut Path, position: DVec3) {
        let (cells, found): (_, &CellPoint) = (self.locator.cells, &self.locator.point);
        let point = found.link(cells, cells.point_count(), &mut path.blends);
        path.vertices.push(PathVertex { position: position.as_vec3(), point, cell: found.cell as u32 });
    }
}
