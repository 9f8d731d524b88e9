//! Sizes, means, integrals, sums and fluxes.

use std::ops::Range;

use glam::DVec3;
use rayon::prelude::*;
use serde::Serialize;

use crate::analysis::Scalars;
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Cells, Location, Members, Model, NamedSet};
use crate::filters::extract::cell::{Shares, Values, dimension};
use crate::filters::extract::cells_of;

/// What is measured of some cells or of an extract. A figure that does not apply is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Figures {
    pub volume: Option<f64>,
    pub area: Option<f64>,
    pub length: Option<f64>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// Weighted by size, over where there are values.
    pub mean: Option<f64>,
    /// Over the volume, or else the area, or else the length.
    pub integral: Option<f64>,
    /// Of a point field, with each node counted once.
    pub nodal_sum: Option<f64>,
    /// The nodal sum of a vector field, such as the total of the reactions.
    pub resultant: Option<DVec3>,
    /// Of a vector field, along the surface's normal or out of the volume.
    pub flux: Option<f64>,
}

/// What the figures are of.
#[derive(Clone, Debug, Default)]
pub struct Measured {
    pub scalars: Option<Values>,
    /// The field that the scalars come from, if that is a vector.
    pub vectors: Option<Values>,
}

impl Measured {
    pub fn of(scalars: &Scalars) -> Self {
        Self { scalars: Some(Values::scalars(scalars.location, scalars.numbers())), vectors: None }
    }
}

/// Running totals over cells or primitives of one dimension.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Totals {
    pub size: f64,
    /// The size of those that have values.
    pub covered: f64,
    pub integral: f64,
    pub flux: Option<f64>,
    pub range: Option<[f64; 2]>,
}

impl Totals {
    pub fn add(&mut self, size: f64, integral: f64, flux: f64) {
        self.size += if size.is_finite() { size } else { 0.0 };
        if integral.is_finite() {
            self.covered += size;
            self.integral += integral;
        }
        if flux.is_finite() {
            *self.flux.get_or_insert(0.0) += flux;
        }
    }

    pub fn widen(&mut self, value: f64) {
        if value.is_finite() {
            self.range = Some(crate::data::range_union(self.range.unwrap_or([value; 2]), [value; 2]));
        }
    }

    pub fn merged(mut self, other: Self) -> Self {
        other.range.into_iter().flatten().for_each(|value| self.widen(value));
        self.add(other.size, f64::NAN, other.flux.unwrap_or(f64::NAN));
        Self { covered: self.covered + other.covered, integral: self.integral + other.integral, ..self }
    }

    /// The figures other than sizes and sums.
    pub fn figures(self) -> Figures {
        let integral = (self.covered > 0.0).then_some(self.integral);
        Figures {
            min: self.range.map(|range| range[0]),
            max: self.range.map(|range| range[1]),
            mean: integral.map(|integral| integral / self.covered),
            integral,
            flux: self.flux,
            ..Figures::default()
        }
    }
}

/// The volume of all volume cells that are shown, which is 0 if there are none.
pub fn total_volume(model: &Model, progress: &Progress) -> Result<f64> {
    let Some(cells) = &model.cells else { return Ok(0.0) };
    Ok(cell_totals(cells, std::slice::from_ref(&(0..cells.len() as u32)), &Measured::default(), progress)?[3].size)
}

/// The figures of the cells that are shown. The area and flux of a volume are those of the model's skin.
pub fn of_model(model: &Model, measured: &Measured, progress: &Progress) -> Result<Figures> {
    if let Some(grid) = model.large_grid() {
        return super::terrain::figures(grid, measured, progress);
    }
    let cells = cells_of(model);
    let has_volume = crate::filters::extract::cell::greatest_dimension(&cells) == Some(3);
    // Patches lie on the volume's faces and hold its boundary conditions, so they count only for a field that it lacks.
    let covers = cells.boundary().filter(|_| has_volume).map_or(&[][..], |boundary| &boundary.covers);
    let patches = covers.iter().map(|cover| cover.surface.cell);
    let mut figures = of_cells(&cells, &without(cells.len(), patches), measured, progress)?;
    if figures.mean.is_none() && measured.scalars.is_some() && !covers.is_empty() {
        figures = of_cells(&cells, &without(cells.len(), std::iter::empty()), measured, progress)?;
    }
    if has_volume {
        let vectors = Measured { scalars: None, ..measured.clone() };
        let skin = super::of_geometry(model, &vectors, super::Fit::Faces, progress)?;
        (figures.area, figures.flux) = (skin.area, skin.flux);
    }
    Ok(figures)
}

/// The figures of those of a set's members that are shown. Its volume cells add nothing to the area or the flux.
pub fn of_set(model: &Model, set: &NamedSet, measured: &Measured, progress: &Progress) -> Result<Figures> {
    let points = match &set.members {
        Members::Cells(runs) => return of_cells(&cells_of(model), runs, measured, progress),
        Members::Points(points) => points.iter().map(|&point| point as usize),
    };
    let mut totals = Totals::default();
    if let Some(scalars) = measured.scalars.as_ref().filter(|scalars| scalars.location == Location::Point) {
        for value in points.clone().map(|point| scalars.tuple(point).x) {
            totals.add(1.0, value, f64::NAN);
            totals.widen(value);
        }
    }
    Ok(with_sums(Figures { integral: None, ..totals.figures() }, measured, points))
}

/// The runs of the numbers below `count` that are not among `removed`, which never fall.
fn without(count: usize, removed: impl Iterator<Item = u32>) -> Vec<Range<u32>> {
    let mut next = 0;
    let runs = removed.chain([count as u32]).map(|gap| std::mem::replace(&mut next, gap + 1)..gap);
    runs.filter(|run| !run.is_empty()).collect()
}

fn of_cells(cells: &Cells, runs: &[Range<u32>], measured: &Measured, progress: &Progress) -> Result<Figures> {
    let totals = cell_totals(cells, runs, measured, progress)?;
    let size = |dimension: usize| Some(totals[dimension].size).filter(|&size| size > 0.0);
    // A field that only a wall has, such as y+, is averaged over the wall.
    let main = totals.iter().rfind(|totals| totals.covered > 0.0).copied().unwrap_or_default();
    let range = totals.into_iter().fold(Totals::default(), Totals::merged).range;
    let figures = Totals { range, flux: totals[2].flux, ..main }.figures();
    let mut is_used = vec![false; cells.point_count()];
    for (count, cell) in runs.iter().cloned().flatten().map(|cell| cell as usize).enumerate() {
        if cell < cells.len() && dimension(cells, cell).is_some() {
            cells.nodes(cell).iter().for_each(|&node| is_used[node as usize] = true);
        }
        if count % CHUNK == 0 {
            progress.check()?;
        }
    }
    let points = (0..is_used.len()).filter(|&point| is_used[point]);
    Ok(with_sums(Figures { volume: size(3), area: size(2), length: size(1), ..figures }, measured, points))
}

pub(super) fn with_sums(figures: Figures, measured: &Measured, points: impl Iterator<Item = usize> + Clone) -> Figures {
    let sum = |values: &Option<Values>| {
        let values = values.as_ref().filter(|values| values.location == Location::Point)?;
        points.clone().map(|point| values.tuple(point)).filter(|value| value.is_finite()).reduce(|a, b| a + b)
    };
    Figures { nodal_sum: sum(&measured.scalars).map(|sum| sum.x), resultant: sum(&measured.vectors), ..figures }
}

/// The totals for each dimension.
fn cell_totals(cells: &Cells, runs: &[Range<u32>], measured: &Measured, progress: &Progress) -> Result<[Totals; 4]> {
    const PIECE: usize = 1 << 12;
    let piece_totals = |piece: Range<usize>| {
        progress.check()?;
        let (mut all, mut shares) = ([Totals::default(); 4], Shares::default());
        for cell in piece {
            let Some(totals) = dimension(cells, cell).map(|dimension| &mut all[dimension]) else { continue };
            shares.load(cells, cell);
            let integral = measured.scalars.as_ref().map_or(f64::NAN, |scalars| {
                let values = scalars.at_nodes(cells, cell).inspect(|value| totals.widen(value.x));
                values.zip(&shares.sizes).map(|(value, size)| value.x * size).sum()
            });
            let flux = measured.vectors.as_ref().filter(|_| !shares.normals.is_empty()).map_or(f64::NAN, |vectors| {
                vectors.at_nodes(cells, cell).zip(&shares.normals).map(|(vector, &normal)| vector.dot(normal)).sum()
            });
            totals.add(shares.size(), integral, flux);
        }
        Ok(all)
    };
    let pieces = runs.iter().flat_map(|run| {
        let end = cells.len().min(run.end as usize);
        (run.start as usize..end).step_by(PIECE).map(move |start| start..end.min(start + PIECE))
    });
    // Fixed pieces, summed in order, give the same last digit on any number of cores.
    let totals: Vec<_> = pieces.collect::<Vec<_>>().into_par_iter().map(piece_totals).collect::<Result<_>>()?;
    Ok(std::array::from_fn(|k| totals.iter().map(|totals| totals[k]).fold(Totals::default(), Totals::merged)))
}
