//! A field's values on a surface.

use std::sync::{Arc, OnceLock};

use glam::{DMat3, DVec3};
use rayon::prelude::*;

use super::{Surface, Survey, UvField};
use crate::analysis::{BandAreas, Histogram, Scalars};
use crate::base::{Handle, Job, Patience, Progress, Waker};
use crate::data::{Mesh, Shared};
use crate::filters::Recipe;
use crate::{analysis, filters};

/// Brings values into the part of f32's range where they keep the most digits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Packing {
    offset: f64,
    scale: f64,
}

impl Packing {
    pub const IDENTITY: Self = Self { offset: 0.0, scale: 1.0 };

    /// Values far from zero for their spread, like 1e9 ± 1, lose their offset. Others keep it, so that
    /// logarithmic bands near zero keep f32's relative precision.
    fn for_range([min, max]: [f64; 2]) -> Self {
        let offset = if min.abs().min(max.abs()) > max - min { min } else { 0.0 };
        let reach = (max - offset).abs().max((min - offset).abs());
        // A power of two rounds nothing.
        let exponent = -(if reach > 0.0 { reach } else { offset.abs().max(1e-300) }).log2().ceil();
        Self { offset, scale: exponent.clamp(-1000.0, 1000.0).exp2() }
    }

    pub fn pack(self, value: f64) -> f32 {
        ((value - self.offset) * self.scale).clamp(-1e30, 1e30) as f32
    }
}

/// One number for each vertex of a surface.
pub struct Values {
    pub scalars: Handle<Scalars>,
    pub surface: Handle<Surface>,
    /// NaN where a value is missing.
    pub exact: Shared<f64>,
    /// The least and greatest value on the surface, which may span less than the whole data set.
    pub surface_range: Option<[f64; 2]>,
    pub packing: Packing,
    /// For the GPU: packed, with 0 where a value is missing.
    pub packed: Shared<f32>,
    /// 255 where a value is missing, if any is. GLSL's `isnan` is unreliable.
    pub missing: Option<Shared<u8>>,
    /// For a field that is measured from the uv.
    pub survey: Option<Survey>,
    histogram: OnceLock<Job<Histogram>>,
    undeformed: OnceLock<(Mesh, Shared<f64>)>,
}

impl Values {
    pub fn new(scalars: Handle<Scalars>, surface: Handle<Surface>) -> Self {
        let exact = Arc::new(scalars.at_vertices(&surface.model));
        let surface_range = match surface.model.large_grid() {
            Some(_) => scalars.range,
            None => crate::data::finite_range(exact.par_iter().with_min_len(1 << 14).copied()),
        };
        let packing = Packing::for_range(surface_range.unwrap_or([0.0, 1.0]));
        let packed = exact.par_iter().map(|&value| if value.is_nan() { 0.0 } else { packing.pack(value) }).collect();
        let flags = || exact.iter().map(|value| if value.is_nan() { 255 } else { 0 }).collect::<Vec<u8>>().into();
        let missing = exact.iter().any(|value| value.is_nan()).then(flags);
        let (histogram, undeformed) = Default::default();
        Self {
            scalars,
            surface,
            exact,
            surface_range,
            packing,
            packed: Arc::new(packed),
            missing,
            survey: None,
            histogram,
            undeformed,
        }
    }

    /// For a field whose values, which lie within `surface_range`, are worked out for each pixel.
    pub(super) fn without_vertex_values(
        title: &str,
        surface: Handle<Surface>,
        surface_range: Option<[f64; 2]>,
    ) -> Self {
        let none = Self::new(Handle::new(Scalars::from_cell_values(title, Vec::new())), surface);
        Self { surface_range, packing: Packing::IDENTITY, ..none }
    }

    /// The range that bands span unless the scene gives one.
    pub(super) fn default_range(&self) -> Option<[f64; 2]> {
        self.scalars
            .range
            .or(self.survey.filter(|survey| survey.field == UvField::MipLevel).and_then(|survey| survey.bulk))
    }

    /// The value at the point of `triangle` that has the barycentric `weights`.
    pub fn at(&self, triangle: usize, weights: [f64; 3]) -> f64 {
        let [a, b, c] = self.surface.model.mesh.triangles[triangle].map(|vertex| self.exact[vertex as usize]);
        // Written so that a constant comes back exactly.
        a + weights[1] * (b - a) + weights[2] * (c - a)
    }

    /// The true area in each band, under the linear part of the object's placement.
    /// Exaggeration and deformation are ways of looking, so they do not count.
    pub fn areas(&self, edges: &[f64], world_from_object: DMat3) -> BandAreas {
        let surface = &self.surface;
        if let Some(grid) = surface.model.large_grid() {
            return self.terrain_areas(grid, edges, world_from_object * self.true_from_drawn());
        }
        // Values that were measured on the triangles of one cut do not fit those of another.
        let is_tied_to_cut = self.survey.is_some() && surface.recipe.clip.is_some();
        if is_tied_to_cut || (surface.recipe.deformation.is_none() && surface.recipe.exaggeration != 0.0) {
            return analysis::band_areas(
                &surface.model.mesh,
                &self.exact,
                edges,
                world_from_object * self.true_from_drawn(),
            );
        }
        let (mesh, values) = self.undeformed.get_or_init(|| {
            let recipe = Recipe { deformation: None, exaggeration: 1.0, ..surface.recipe.clone() };
            let model = filters::prepare(&surface.source, &recipe, &Default::default())
                .unwrap_or_else(|_| surface.model.clone());
            (model.mesh.clone(), self.scalars.at_vertices(&model).into())
        });
        analysis::band_areas(mesh, values, edges, world_from_object)
    }

    /// How the values are spread over the area. It is worked out in the background when it is first asked for.
    pub fn histogram(&self, waker: &Waker, patience: Patience) -> Option<&Histogram> {
        let (surface, scalars) = (self.surface.clone(), self.scalars.clone());
        let (exact, transform) = (self.exact.clone(), self.true_from_drawn());
        let work = move |progress: &Progress| match surface.model.large_grid() {
            Some(grid) => super::terrain::histogram(&surface, grid, &scalars, transform, progress),
            None => Ok(Histogram::new(&surface.model.mesh, &exact, transform)),
        };
        let start = || Job::start(waker.clone(), work);
        self.histogram.get_or_init(start).result(patience)?.as_ref().ok()
    }

    /// Each vertex's value from 0 to 1 across the surface's range, and -1 where it is missing.
    pub(super) fn normalized(&self) -> Vec<f32> {
        let [min, max] = self.surface_range.unwrap_or_default();
        let share = |value: f64| (value - min) / (max - min).max(f64::MIN_POSITIVE);
        self.exact.iter().map(|&value| if value.is_nan() { -1.0 } else { share(value) as f32 }).collect()
    }

    fn true_from_drawn(&self) -> DMat3 {
        let shrink = self.surface.recipe.exaggeration.recip();
        DMat3::from_diagonal(DVec3::new(1.0, 1.0, if shrink.is_finite() { shrink } else { 1.0 }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packing_tells_close_values_apart() {
        for (range, low, high) in [
            ([1e9 - 1.0, 1e9 + 1.0], 1e9, 1e9 + 1e-5),
            ([0.0, 1e-60], 1e-66, 1.001e-66),
            ([-1.0, 1.0], 1e-12, 2e-12),
            ([1e200, 3e200], 2e200, 2.001e200),
            ([5.0, 5.0], 5.0, 5.0 + 1e-9),
        ] {
            let packing = Packing::for_range(range);
            assert!(packing.pack(low) < packing.pack(high) && packing.pack(high) <= 1.0, "{range:?}");
        }
    }
}
