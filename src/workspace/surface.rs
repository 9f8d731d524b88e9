//! A model as it is drawn.

use std::sync::OnceLock;

use rayon::prelude::*;

use super::LodMesh;
use crate::analysis::Picker;
use crate::base::{Handle, Job, Patience, Progress, Result, Waker};
use crate::data::grid::{HeightGrid, Sampling};
use crate::data::{Bounds, Model};
use crate::filters;
use crate::filters::{Clusters, NormalMode, Recipe};

/// A source model after its recipe: with normals and uv, deformed and clipped.
pub struct Surface {
    pub source: Handle<Model>,
    pub recipe: Recipe,
    pub model: Model,
    pub bounds: Bounds,
    /// Of the ball about the middle of `bounds` that holds every vertex.
    pub radius: f64,
    /// No back face shows from outside.
    pub is_solid: bool,
    /// Some vertex colour has alpha below 1.
    pub has_translucent_colors: bool,
    picker: OnceLock<Job<Picker>>,
    clusters: OnceLock<Clusters>,
}

impl Surface {
    pub fn prepare(source: Handle<Model>, recipe: Recipe, progress: &Progress) -> Result<Self> {
        let model = match source.large_grid() {
            Some(grid) => {
                let overview = of_grid(&source, &recipe, &grid.overview(), progress)?;
                Model { grid: Some(grid.drawn(recipe.exaggeration, recipe.clip).into()), ..overview }
            }
            None => filters::prepare(&source, &recipe, progress)?,
        };
        let mesh = &model.mesh;
        progress.check()?;
        let bounds = model.large_grid().map_or_else(|| mesh.bounds(), HeightGrid::bounds);
        progress.check()?;
        // Splitting vertices leaves a solid a solid, and the mesh from before is the quicker one to test.
        let is_solid = recipe.is_skin && filters::is_solid(if recipe.clip.is_some() { mesh } else { &source.mesh });
        progress.check()?;
        let middle = (bounds.center() - mesh.origin).as_vec3();
        let reach = |chunk: &[glam::Vec3]| chunk.iter().map(|point| point.distance_squared(middle)).fold(0.0, f32::max);
        let radius = f64::from(mesh.positions.par_chunks(1 << 14).map(reach).reduce(|| 0.0, f32::max).sqrt());
        let has_translucent_colors =
            mesh.colors.as_ref().is_some_and(|colors| colors.iter().any(|color| color[3] < 255));
        Ok(Self {
            radius: if radius > 0.0 { radius.min(bounds.diagonal() / 2.0) } else { bounds.diagonal() / 2.0 },
            // A deformation or a negative exaggeration can turn a solid inside out.
            is_solid: is_solid
                && recipe.exaggeration > 0.0
                && (recipe.deformation.is_none() || filters::is_solid(mesh)),
            has_translucent_colors,
            picker: OnceLock::new(),
            clusters: OnceLock::new(),
            source,
            recipe,
            model,
            bounds,
        })
    }

    /// The surface of some of a terrain's heights. It keeps the bounds of the whole, and so its range of depths.
    pub(super) fn sampled(&self, sampling: &Sampling, progress: &Progress) -> Result<Self> {
        let (source, recipe) = (self.source.clone(), self.recipe.clone());
        Ok(Self {
            model: of_grid(&source, &recipe, sampling, progress)?,
            picker: OnceLock::new(),
            clusters: OnceLock::new(),
            source,
            recipe,
            ..*self
        })
    }

    /// The clusters of its `draft`'s triangles, or else of its own, which are found when they are first asked for.
    pub fn clusters<'a>(&'a self, draft: Option<&'a LodMesh>) -> &'a Clusters {
        let own = || Clusters::in_order(&self.model.mesh.positions, &self.model.mesh.triangles);
        draft.map_or_else(|| self.clusters.get_or_init(own), |draft| &draft.clusters)
    }

    /// Whether [`Surface::picker`] has been asked for and is not there yet.
    pub fn is_indexing(&self) -> bool {
        self.picker.get().is_some_and(Job::is_running)
    }

    /// The index for casting rays, which is built in the background when it is first asked for.
    pub fn picker(&self, waker: &Waker, patience: Patience) -> Option<&Picker> {
        let mesh = self.model.mesh.clone();
        self.picker
            .get_or_init(|| Job::start(waker.clone(), move |_| Ok(Picker::new(&mesh))))
            .result(patience)?
            .as_ref()
            .ok()
    }
}

/// Some of a terrain's heights after `recipe`, which must neither deform them nor project uv onto them.
pub(super) fn of_grid(terrain: &Model, recipe: &Recipe, sampling: &Sampling, progress: &Progress) -> Result<Model> {
    let grid = terrain.grid.as_ref().ok_or("the model is not a grid")?.drawn(recipe.exaggeration, None);
    let is_smooth = matches!(recipe.normals, NormalMode::File | NormalMode::Smooth);
    let model = terrain.with_geometry(grid.geometry(sampling, is_smooth, progress)?);
    let normals = if is_smooth { NormalMode::File } else { recipe.normals };
    filters::prepare(&model, &Recipe { exaggeration: 1.0, uvs_needed: false, normals, ..recipe.clone() }, progress)
}
