//! A large terrain's areas, which its overview would make too small.

use glam::DMat3;

use crate::analysis::{BandAreas, Histogram, Scalars, band_areas};
use crate::base::{Progress, Result};
use crate::data::grid::HeightGrid;
use crate::filters::{NormalMode, Recipe};
use crate::workspace::surface::of_grid;
use crate::workspace::{Surface, Values};

/// The cells that a histogram is made from.
const SAMPLED_CELLS: usize = 1 << 16;

/// The recipe of a surface that is only measured. One that is flattened is measured at its true heights.
fn for_measuring(recipe: &Recipe) -> Recipe {
    let exaggeration = if recipe.exaggeration == 0.0 { 1.0 } else { recipe.exaggeration };
    Recipe { exaggeration, normals: NormalMode::Flat, facet_normals_needed: false, ..recipe.clone() }
}

impl Values {
    /// [`Values::areas`] from every height, a strip at a time.
    pub(in crate::workspace) fn terrain_areas(&self, grid: &HeightGrid, edges: &[f64], transform: DMat3) -> BandAreas {
        let (recipe, progress) = (for_measuring(&self.surface.recipe), Progress::default());
        let strips = grid.strips().flat_map(|strip| of_grid(&self.surface.source, &recipe, &strip, &progress));
        let areas = strips.map(|strip| band_areas(&strip.mesh, &self.scalars.at_vertices(&strip), edges, transform));
        areas.reduce(|sum, areas| sum.plus(&areas)).unwrap_or_default()
    }
}

pub fn histogram(
    surface: &Surface,
    grid: &HeightGrid,
    scalars: &Scalars,
    transform: DMat3,
    progress: &Progress,
) -> Result<Histogram> {
    let (cells, weight) = grid.random_cells(SAMPLED_CELLS);
    let model = of_grid(&surface.source, &for_measuring(&surface.recipe), &cells, progress)?;
    Ok(Histogram::new(&model.mesh, &scalars.at_vertices(&model), transform * weight.sqrt()))
}
