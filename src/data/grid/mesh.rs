//! Meshes of some of a grid's heights.

use std::sync::Arc;

use glam::{DMat2, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::HeightGrid;
use crate::base::{CHUNK, Error, Progress, Result, mix_bits};
use crate::data::{Geometry, Links, Mesh, Shared};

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
        Sampling::Lattice(self.size().map(|count| {
            let steps = (count - 1).min(OVERVIEW_SIDE);
            (0..=steps).map(|step| (step * (count - 1) / steps) as u32).collect()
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
        let lines = (points.par_chunks_mut(columns.len()), is_known.par_chunks_mut(columns.len()), rows);
        lines.into_par_iter().try_for_each(|(points, is_known, row)| {
            for ((point, is_known), column) in points.iter_mut().zip(is_known).zip(columns) {
                *point = row * self.xs.len() as u32 + column;
                *is_known = !self.heights.get(*point as usize).is_nan();
            }
            progress.check()
        })?;
        let vertex = |at: usize| is_known[at].then_some(at as u32);
        Ok((points, lattice_triangles(columns.len(), rows.len(), self.is_mirrored, vertex, progress)?))
    }

    fn cells(&self, cells: &[u32]) -> (Vec<u32>, Triangles) {
        let corners = |&cell: &u32| ring(cell as usize, self.xs.len(), self.is_mirrored).map(|point| point as u32);
        let mut points: Vec<u32> = cells.iter().flat_map(corners).collect();
        points.sort_unstable();
        points.dedup();
        let vertex = |point: u32| {
            (!self.heights.get(point as usize).is_nan()).then(|| points.partition_point(|&other| other < point) as u32)
        };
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

/// With their [`Mesh::diagonals`].
type Triangles = (Vec<[u32; 3]>, Vec<u8>);

/// The corners of the cell that starts at `first`, counter-clockwise from above.
#[inline]
fn ring(first: usize, columns: usize, is_mirrored: bool) -> [usize; 4] {
    let (second, fourth) = if is_mirrored { (columns, 1) } else { (1, columns) };
    [first, first + second, first + columns + 1, first + fourth]
}

/// Two where a cell has four vertices, and one where it has three.
#[inline]
fn cell_triangles(ring: [Option<u32>; 4], mut add: impl FnMut([u32; 3], u8)) {
    match ring {
        [Some(a), Some(b), Some(c), Some(d)] => {
            add([a, b, c], 0b100);
            add([a, c, d], 0b001);
        }
        [None, Some(a), Some(b), Some(c)]
        | [Some(a), None, Some(b), Some(c)]
        | [Some(a), Some(b), None, Some(c)]
        | [Some(a), Some(b), Some(c), None] => add([a, b, c], 0),
        _ => {}
    }
}

/// The triangles over a lattice. They face up if columns run east and rows north, or if it `is_mirrored` from that.
pub fn lattice_triangles(
    columns: usize,
    rows: usize,
    is_mirrored: bool,
    vertex: impl Fn(usize) -> Option<u32> + Sync,
    progress: &Progress,
) -> Result<Triangles> {
    let corners = |at: usize| {
        let [a, b, c, d] = ring(at, columns, is_mirrored);
        [vertex(a), vertex(b), vertex(c), vertex(d)]
    };
    let rings = |row: usize| (row * columns..(row + 1) * columns - 1).map(corners);
    let count_in = |row| rings(row).map(|ring| ring.iter().flatten().count().saturating_sub(2)).sum::<usize>();
    let counts: Vec<usize> =
        (0..rows - 1).into_par_iter().map(|row| progress.check().map(|()| count_in(row))).collect::<Result<_>>()?;
    let total = counts.iter().sum();
    let (mut triangles, mut diagonals) = (vec![[0; 3]; total], vec![0; total]);
    let mut rest = (&mut triangles[..], &mut diagonals[..]);
    let share = |&count: &usize| rest.0.split_off_mut(..count).zip(rest.1.split_off_mut(..count));
    let shares: Vec<_> = counts.iter().filter_map(share).collect();
    shares.into_par_iter().enumerate().try_for_each(|(row, (triangles, diagonals))| {
        let mut next = 0;
        for ring in rings(row) {
            cell_triangles(ring, |triangle, diagonal| {
                (triangles[next], diagonals[next]) = (triangle, diagonal);
                next += 1;
            });
        }
        progress.check()
    })?;
    Ok((triangles, diagonals))
}
