//! From a model as its file has it to the model that is drawn.

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::deform::{Shifts, moved};
use super::normals::{Fans, creased, faceted, with_normals};
use super::projection::projected;
use super::split::cells_separated;
use super::tangents::with_tangents;
use super::{Deformation, NormalMode, UvProjection, skin};
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Model, ModelKind, Primitive};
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
    /// For a normal map.
    pub tangents_needed: bool,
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
    /// The contoured values, if they are a terrain's aspect.
    pub angles: Option<super::Angles>,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            normals: NormalMode::File,
            crease_degrees: 40.0,
            facet_normals_needed: false,
            projection: None,
            uvs_needed: false,
            tangents_needed: false,
            exaggeration: 1.0,
            deformation: None,
            clip: None,
            is_skin: true,
            separate_cells: false,
            separate_triangles: false,
            angles: None,
        }
    }
}

/// Prepares the model's mesh, which may be of lines or points, and leaves [`Model::lines`] and [`Model::points`] alone.
///
/// The result shares every array that the recipe leaves alone. Unless it is cut, its triangles keep their order.
pub fn prepare(model: &Model, recipe: &Recipe, progress: &Progress) -> Result<Model> {
    let has_triangles = model.mesh.primitive == Primitive::Triangles;
    let deformation = recipe.deformation.as_ref().filter(|deformation| deformation.scale != 0.0);
    let shifts = deformation.map(|deformation| Shifts::new(model, deformation, progress)).transpose()?;
    let mut model = match &shifts {
        Some(shifts) if has_triangles && recipe.is_skin => {
            skin::with_open_cracks(model, |point| shifts.of(point), progress)?
        }
        _ => model.clone(),
    };
    if has_triangles && (recipe.projection.is_some() || recipe.uvs_needed) {
        model = projected(&model, recipe.projection, progress)?;
    }
    if shifts.is_some() || recipe.exaggeration != 1.0 {
        model = moved(&model, shifts.as_ref(), recipe.exaggeration, recipe.is_skin, progress)?;
    }
    if has_triangles {
        model = shaded(&model, recipe, progress)?;
    }
    if has_triangles && recipe.tangents_needed {
        // The file's own were made for its own uv and shape.
        model.mesh.tangents.take_if(|_| recipe.projection.is_some() || shifts.is_some() || recipe.exaggeration != 1.0);
        model = with_tangents(&model, progress)?;
    }
    if let Some(angles) = recipe.angles.as_ref().filter(|_| has_triangles && recipe.is_skin) {
        model = super::cut_at_north(&model, angles, progress)?;
    }
    // After the normals, so that moving the plane changes no shading and the filled cut stays flat.
    if let Some((point, normal)) = recipe.clip {
        model = clipped(&model, point, normal, recipe.is_skin, progress)?;
    }
    if recipe.separate_triangles {
        (model.cells, model.links.cell_of_primitive) = (None, None);
    }
    if recipe.separate_cells || recipe.separate_triangles {
        model = cells_separated(&model, progress)?;
    }
    Ok(model)
}

fn shaded(model: &Model, recipe: &Recipe, progress: &Progress) -> Result<Model> {
    Ok(match (recipe.normals, &model.mesh.normals, model.kind) {
        (NormalMode::File, Some(normals), _) if normals.par_iter().with_min_len(CHUNK).all(is_usable) => model.clone(),
        (NormalMode::File, Some(_), _) => with_missing_normals_filled(model, recipe.crease_degrees, progress)?,
        (NormalMode::Flat, ..) | (NormalMode::File, None, ModelKind::Facets) => {
            if recipe.facet_normals_needed {
                faceted(model, progress)?
            } else {
                with_normals(model, None)
            }
        }
        (NormalMode::Smooth, ..) | (NormalMode::File, None, ModelKind::Heights) => {
            with_normals(model, Some(Fans::of(&model.mesh, progress)?.normals()))
        }
        (NormalMode::Crease | NormalMode::File, ..) => {
            let (split, normals) = creased(model, recipe.crease_degrees, progress)?;
            with_normals(&split, Some(normals))
        }
    })
}

fn is_usable(normal: &Vec3) -> bool {
    normal.length_squared().is_normal()
}

/// For files that give normals to only some of their faces.
fn with_missing_normals_filled(model: &Model, crease_degrees: f32, progress: &Progress) -> Result<Model> {
    let (split, mut normals) = creased(model, crease_degrees, progress)?;
    let given = split.mesh.normals.iter().flat_map(|given| given.iter());
    normals.iter_mut().zip(given).filter(|(_, given)| is_usable(given)).for_each(|(normal, given)| *normal = *given);
    Ok(with_normals(&split, Some(normals)))
}
