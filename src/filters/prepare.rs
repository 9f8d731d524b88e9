//! From a model as its file has it to the model that is drawn.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::deform::{deformed, exaggerated};
use super::normals::{creased, faceted, smooth_normals, with_normals};
use super::projection::projected;
use super::split::cells_separated;
use super::{Deformation, NormalMode, UvProjection};
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Model, ModelKind};
use crate::filters::clipped;

/// Everything that changes a model's vertices or triangles before it is drawn.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub normals: NormalMode,
    pub crease_degrees: f32,
    /// Flat normals must be in the mesh, as for lighting at vertices. Otherwise a shader derives them.
    pub facet_normals_needed: bool,
    /// Replaces the uv of all parts.
    pub projection: Option<UvProjection>,
    /// Parts without uv get the projection that suits them.
    pub uvs_needed: bool,
    /// Scales z about 0.
    pub exaggeration: f64,
    pub deformation: Option<Deformation>,
    /// A point on the clipping plane and its normal, which points at what is removed from the deformed model.
    pub clip: Option<(DVec3, DVec3)>,
    /// The mesh bounds the model's cells, unlike a slice, so a cut through them is filled.
    pub is_skin: bool,
    /// No vertex is shared between cells, so that each can carry its cell's value.
    pub separate_cells: bool,
    /// Each triangle becomes a cell of its own, with vertices of its own.
    pub separate_triangles: bool,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            normals: NormalMode::File,
            crease_degrees: 40.0,
            facet_normals_needed: false,
            projection: None,
            uvs_needed: false,
            exaggeration: 1.0,
            deformation: None,
            clip: None,
            is_skin: true,
            separate_cells: false,
            separate_triangles: false,
        }
    }
}

/// The result shares every array that the recipe leaves alone. Unless it is clipped, its triangles keep their order.
pub fn prepare(model: &Model, recipe: &Recipe, progress: &Progress) -> Result<Model> {
    let mut model = model.clone();
    if recipe.projection.is_some() || recipe.uvs_needed {
        model = projected(&model, recipe.projection);
    }
    if let Some(deformation) = recipe.deformation.as_ref().filter(|deformation| deformation.scale != 0.0) {
        model = deformed(&model, deformation, progress)?;
    }
    if recipe.exaggeration != 1.0 {
        model = exaggerated(&model, recipe.exaggeration);
    }
    model = shaded(&model, recipe);
    // After the normals, so that moving the plane changes no shading and the filled cut stays flat.
    if let Some((point, normal)) = recipe.clip {
        model = clipped(&model, point, normal, recipe.is_skin, progress)?;
    }
    if recipe.separate_triangles {
        (model.cells, model.links.cell_of_primitive) = (None, None);
    }
    if recipe.separate_cells || recipe.separate_triangles {
        model = cells_separated(&model);
    }
    Ok(model)
}

fn shaded(model: &Model, recipe: &Recipe) -> Model {
    match (recipe.normals, &model.mesh.normals, model.kind) {
        (NormalMode::File, Some(normals), _) if normals.par_iter().with_min_len(CHUNK).all(is_usable) => model.clone(),
        (NormalMode::File, Some(_), _) => with_missing_normals_filled(model, recipe.crease_degrees),
        (NormalMode::Flat, ..) | (NormalMode::File, None, ModelKind::Facets) => {
            if recipe.facet_normals_needed {
                faceted(model)
            } else {
                with_normals(model, None)
            }
        }
        (NormalMode::Smooth, ..) | (NormalMode::File, None, ModelKind::Heights) => {
            with_normals(model, Some(smooth_normals(&model.mesh)))
        }
        (NormalMode::Crease | NormalMode::File, ..) => {
            let (split, normals) = creased(model, recipe.crease_degrees);
            with_normals(&split, Some(normals))
        }
    }
}

fn is_usable(normal: &Vec3) -> bool {
    normal.length_squared().is_normal()
}

/// For files that give normals to only some of their faces.
fn with_missing_normals_filled(model: &Model, crease_degrees: f32) -> Model {
    let (split, mut normals) = creased(model, crease_degrees);
    let given = split.mesh.normals.iter().flat_map(|given| given.iter());
    normals.iter_mut().zip(given).filter(|(_, given)| is_usable(given)).for_each(|(normal, given)| *normal = *given);
    with_normals(&split, Some(normals))
}
