//! The figures of a large terrain, from every height.

use glam::DVec3;
use rayon::prelude::*;

use super::figures::{Figures, Measured, Totals, with_sums};
use crate::base::{CHUNK, Progress, Result};
use crate::data::grid::HeightGrid;
use crate::data::{Bounds, Geometry, Mesh, Model};

/// The size of a surface. That of a large terrain is what the mesh of every height would have.
pub struct Size {
    pub bounds: Bounds,
    pub area: f64,
    pub triangles: usize,
}

impl Size {
    /// Of a model's triangles.
    pub fn of(model: &Model, progress: &Progress) -> Result<Self> {
        let of_mesh = |mesh: &Mesh| Self { bounds: mesh.bounds(), area: mesh.area(), triangles: mesh.triangles.len() };
        let Some(grid) = model.large_grid() else { return Ok(of_mesh(&model.mesh)) };
        let empty = Self { bounds: Bounds::EMPTY, area: 0.0, triangles: 0 };
        grid.strips().try_fold(empty, |Self { bounds, area, triangles }, strip| {
            let own = of_mesh(&grid.geometry(&strip, false, progress)?.mesh);
            Ok(Self { bounds: bounds.union(own.bounds), area: area + own.area, triangles: triangles + own.triangles })
        })
    }
}

pub(super) fn figures(grid: &HeightGrid, measured: &Measured, progress: &Progress) -> Result<Figures> {
    let mut all = Totals::default();
    for strip in grid.strips() {
        let Geometry { mesh, links } = grid.geometry(&strip, false, progress)?;
        let chunk_totals = |triangles: &[[u32; 3]]| {
            let mut totals = Totals::default();
            for &triangle in triangles {
                let value = |vertex: u32| {
                    measured.scalars.as_ref().map_or(f64::NAN, |scalars| scalars.tuple(links.point(vertex as usize)).x)
                };
                let (area, values) = (mesh.triangle_area(triangle), DVec3::from(triangle.map(value)));
                totals.add(area, area * values.element_sum() / 3.0, f64::NAN);
                values.to_array().into_iter().for_each(|value| totals.widen(value));
            }
            totals
        };
        // Fixed chunks, summed in order, give the same last digit on any number of cores.
        let chunks: Vec<_> = mesh.triangles.par_chunks(CHUNK).map(chunk_totals).collect();
        all = chunks.into_iter().fold(all, Totals::merged);
    }
    let is_shown = grid.shown_points();
    let figures = Figures { area: Some(all.size).filter(|&area| area > 0.0), ..all.figures() };
    Ok(with_sums(figures, measured, (0..is_shown.len()).filter(|&point| is_shown[point])))
}
