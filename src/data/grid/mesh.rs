//! Meshes of some of a grid's heights.

use std::sync::Arc;

use glam::{DMat2, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::HeightGrid;
use super::triangles::{Triangles, cell_triangles, lattice_triangles, ring};
use crate::base::{CHUNK, Error, Progress, Result, mix_bits};
use crate::data::{Bounds, Geometry, Links, Mesh, Shared};

/// The steps in columns and rows to the heights that share a triangle with one, in order around it.
pub(super) const NEIGHBOURS: [(isize, isize); 6] = [(1, 0), (1, 1), (0, 1), (-1, 0), (-1, -1), (0, -1)];
/// The heights along each side of an overview.
const OVERVIEW_SIDE: usize = 300;
/// The heights in one of [`HeightGrid::strips`].
const STRIP: usize = 1 << 18;
/// What a vertex takes once it has triangles, a normal and a value.
const BYTES_PER_VERTEX: usize = 90;
/// A mesh of this many heights is too small to ask first whether there is memory for it.
const MOST_UNCHECKED: usize = 1 << 22;

/// The heights that a mesh is made of.
#[derive(Clone, Debug, PartialEq)]
pub enum Sampling {
    /// Those where these columns and rows cross, each in increasing order. Since they run through the whole mesh, it
    /// has no cracks however unevenly they are spaced.
    Lattice([Vec<u32>; 2]),
    /// The corners of these cells.
    Cells(Vec<u32>),
}

impl HeightGrid {
    pub fn every_height(&self) -> Sampling {
        Sampling::Lattice(self.size().map(|count| (0..count as u32).collect()))
    }

    /// A few hundred evenly spread columns and rows.
    pub fn overview(&self) -> Sampling {
        Sampling::Lattice(self.size().map(|count| spread(0, count - 1, OVERVIEW_SIDE)))
    }

    /// Up to `steps` each way, spread over the blocks whose boxes are `wanted`.
    pub fn spread_over(&self, steps: usize, wanted: impl Fn(Bounds) -> bool) -> Sampling {
        let blocks: Vec<_> = self.blocks().filter(|&(_, bounds)| wanted(bounds)).map(|(block, _)| block).collect();
        Sampling::Lattice([0, 1].map(|axis| {
            let ends = blocks.iter().map(|block| self.block_span(axis, block[axis]).into_inner());
            ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
                .map_or(Vec::new(), |(first, last)| spread(first, last, steps))
        }))
    }

    /// About `count` cells at random, and how many cells each stands for. Unlike an overview, they are as steep as the
    /// ground is.
    pub fn random_cells(&self, count: usize) -> (Sampling, f64) {
        let [columns, rows] = self.size().map(|count| count - 1);
        let run = (columns * rows).div_ceil(count);
        let chosen = (0..columns * rows).step_by(run).map(|first| first + mix_bits(first as u64) as usize % run);
        let cells = chosen.filter(|&cell| cell < columns * rows).map(|cell| (cell + cell / columns) as u32);
        (Sampling::Cells(cells.collect()), run as f64)
    }

    /// Runs of rows whose meshes together have every triangle once, for sums that need little memory.
    pub fn strips(&self) -> impl Iterator<Item = Sampling> + use<> {
        let [columns, rows] = self.size().map(|count| count as u32);
        let length = (STRIP as u32 / columns).max(1);
        let strip = move |first: u32| [(0..columns).collect(), (first..rows.min(first + length + 1)).collect()];
        (0..rows - 1).step_by(length as usize).map(strip).map(Sampling::Lattice)
    }

    /// The mesh of `sampling`, whose links lead to the heights.
    ///
    /// A vertex has the normal that it has in the mesh of every height, so rough ground is as rough at any level.
    pub fn geometry(&self, sampling: &Sampling, with_normals: bool, progress: &Progress) -> Result<Geometry> {
        let (points, (mut triangles, mut diagonals)) = match sampling {
            Sampling::Lattice(lattice) => self.lattice(lattice, progress)?,
            Sampling::Cells(cells) => self.cells(cells),
        };
        if let Some(passing) = &self.passing {
            let shows = |triangle: &[u32; 3]| triangle.iter().any(|&vertex| passing[points[vertex as usize] as usize]);
            (triangles, diagonals) = triangles.into_iter().zip(diagonals).filter(|(it, _)| shows(it)).unzip();
        }
        let stretch = DVec3::new(1.0, 1.0, self.exaggeration);
        let position = |point: usize, column, row| {
            let position = self.frame.position(self.place(column, row), self.heights.get(point));
            position.with_z((f64::from(position.z) * self.exaggeration) as f32)
        };
        let normal = |_, column, row| self.normal(column, row);
        let mesh = Mesh {
            origin: self.frame.origin * stretch,
            positions: self.at_points(&points, position, progress)?,
            uvs: Some(self.at_points(&points, |_, column, row| self.frame.uv(self.on_map(column, row)), progress)?),
            normals: with_normals.then(|| self.at_points(&points, normal, progress)).transpose()?,
            triangles: triangles.into(),
            diagonals: Some(diagonals.into()),
            ..Mesh::default()
        };
        let point_count = self.heights.len();
        let point_of_vertex = (points.len() < point_count).then(|| points.into());
        Ok(Geometry { mesh, links: Links { point_count, point_of_vertex, ..Links::default() } })
    }

    /// `value` of each point's number, column and row.
    fn at_points<T: bytemuck::Zeroable + Send>(
        &self,
        points: &[u32],
        value: impl Fn(usize, usize, usize) -> T + Sync,
        progress: &Progress,
    ) -> Result<Shared<T>> {
        // Zeroed memory costs nothing until it is written, so this can stop after any chunk.
        let (mut values, columns) = (bytemuck::zeroed_vec(points.len()), self.xs.len() as u32);
        values.par_chunks_mut(CHUNK).zip(points.par_chunks(CHUNK)).try_for_each(|(values, points)| {
            for (target, &point) in values.iter_mut().zip(points) {
                *target = value(point as usize, (point % columns) as usize, (point / columns) as usize);
            }
            progress.check()
        })?;
        Ok(Arc::new(values))
    }

    fn lattice(&self, [columns, rows]: &[Vec<u32>; 2], progress: &Progress) -> Result<(Vec<u32>, Triangles)> {
        let count = columns.len() * rows.len();
        if count == 0 {
            return Ok(Default::default());
        } else if count > MOST_UNCHECKED && !super::has_room_for(count * BYTES_PER_VERTEX) {
            return Err(Error::new(format!("there is not enough memory for a mesh of {count} heights")));
        }
        let (mut points, mut is_known) = (vec![0; count], vec![false; count]);
        let down = half_gaps(rows);
        let lines = (points.par_chunks_mut(columns.len()), is_known.par_chunks_mut(columns.len()), rows, &down);
        let across = half_gaps(columns);
        lines.into_par_iter().try_for_each(|(points, is_known, row, &down)| {
            for ((point, is_known), (column, &right)) in
                points.iter_mut().zip(is_known).zip(columns.iter().zip(&across))
            {
                let own = row * self.xs.len() as u32 + column;
                let known = if self.has_height(own) { Some(own) } else { self.beside_void(own, right, down) };
                (*point, *is_known) = (known.unwrap_or(own), known.is_some());
            }
            progress.check()
        })?;
        let vertex = |at: usize| is_known[at].then_some(at as u32);
        Ok((points, lattice_triangles(columns.len(), rows.len(), self.is_mirrored, vertex, progress)?))
    }

    #[inline]
    fn has_height(&self, point: u32) -> bool {
        !self.heights.get(point as usize).is_nan()
    }

    /// A height to take the place of a missing one, if most are there within so many columns and rows. A void that is
    /// smaller than the spacing of a lattice would otherwise open a hole many times its size.
    fn beside_void(&self, point: u32, right: u32, down: u32) -> Option<u32> {
        let down = down * self.xs.len() as u32;
        let corners = [point - down - right, point - down + right, point + down - right, point + down + right];
        let mut known = corners.into_iter().filter(|&corner| self.has_height(corner));
        known.next().filter(|_| known.count() >= 2)
    }

    fn cells(&self, cells: &[u32]) -> (Vec<u32>, Triangles) {
        let corners = |&cell: &u32| ring(cell as usize, self.xs.len(), self.is_mirrored).map(|point| point as u32);
        let mut points: Vec<u32> = cells.iter().flat_map(corners).collect();
        points.sort_unstable();
        points.dedup();
        let vertex = |point: u32| self.has_height(point).then(|| points.partition_point(|&other| other < point) as u32);
        let mut triangles = Triangles::default();
        cells.iter().for_each(|cell| cell_triangles(corners(cell).map(vertex), |a, b| triangles.extend([(a, b)])));
        (points, triangles)
    }

    /// The mean of the unit normals of the triangles around a height.
    #[inline]
    fn normal(&self, column: usize, row: usize) -> Vec3 {
        let [columns, rows] = self.size();
        let own = self.heights.get(row * columns + column);
        let rise = |step: usize| {
            let (c, r) = (column.wrapping_add_signed(NEIGHBOURS[step].0), row.wrapping_add_signed(NEIGHBOURS[step].1));
            if c < columns && r < rows { (self.heights.get(r * columns + c) - own) as f32 } else { f32::NAN }
        };
        let (right, ahead, down, left, behind, up) = (rise(0), rise(1), rise(2), rise(3), rise(4), rise(5));
        let (c, r) = (column.min(columns - 2), row.min(rows - 2));
        let corner = self.place(c, r);
        let cell = DMat2::from_cols(self.place(c + 1, r) - corner, self.place(c, r + 1) - corner);
        // A cell's sides take the slopes along x and y to the rises along a column and a row.
        let slopes = (cell.transpose().inverse() * self.exaggeration).as_mat2();
        let sum_of = |per_column: Vec4, per_row: Vec4| {
            let along = |weights: Vec2| per_column * weights.x + per_row * weights.y;
            let (x, y) = (along(slopes.row(0)), along(slopes.row(1)));
            let z = (x * x + y * y + 1.0).sqrt().recip();
            let total = |lanes: Vec4| Vec4::select(z.cmpgt(Vec4::ZERO), lanes, Vec4::ZERO).element_sum();
            Vec3::new(-total(x * z), -total(y * z), total(z))
        };
        let first =
            sum_of(Vec4::new(right, ahead - down, -left, -left), Vec4::new(ahead - right, down, down, left - behind));
        let second = sum_of(Vec4::new(up - behind, right, f32::NAN, f32::NAN), Vec4::splat(-up));
        (first + second).normalize_or(Vec3::Z)
    }
}

/// From `first` to `last` in at most so many even steps.
fn spread(first: usize, last: usize, steps: usize) -> Vec<u32> {
    let steps = (last - first).min(steps);
    (0..=steps).map(|step| (first + step * (last - first) / steps) as u32).collect()
}

/// How far each of a lattice's columns or rows may move without passing the middle to a neighbour.
fn half_gaps(indices: &[u32]) -> Vec<u32> {
    let gap = |at: usize| Some((indices.get(at + 1)? - indices[at]).min(indices[at] - indices[at.checked_sub(1)?]));
    (0..indices.len()).map(|at| gap(at).unwrap_or(0) / 2).collect()
}
