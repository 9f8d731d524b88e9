//! Pictures on the GPU. Goes with sampling.glsl.

use std::sync::Arc;

use glam::{Affine2, Mat2, Mat3, UVec2, Vec2, Vec4Swizzles};
use rayon::prelude::*;

use super::Shot;
use super::batch::Batch;
use super::shaders::Variant;
use super::tiles::Tiling;
use super::uploads::Uploads;
use crate::base::{Handle, Result};
use crate::data::picture::{Picture, Region};
use crate::data::{Filter, Image, MinFilter, Sampler};
use crate::gl::{Format, Gl, Program, Texture};
use crate::scene::Style;
use crate::workspace::{ResolvedMaterial, Stage};

/// A picture with fewer texels uploads too quickly for it to matter which levels are sampled.
const FEW_TEXELS: u64 = 1 << 20;
/// Looking at a triangle costs about as much as uploading this many texels.
const TEXELS_PER_TRIANGLE: u64 = 8;

#[derive(Default)]
pub struct Textures {
    whole: Uploads<Texture>,
    /// For this frame only, pictures without the levels finer than the one given.
    partial: Vec<(Handle<Picture>, u32, Arc<Texture>)>,
    pub tiling: Tiling,
}

/// The look's picture, if it is drawn from cells.
pub fn tiled_picture(resolved: &ResolvedMaterial) -> Option<&Arc<Picture>> {
    resolved.base.picture.as_ref().map(|picture| &picture.0).filter(|picture| picture.levels().is_none())
}

/// The look's sampler, less its mipmaps if the scene turns them off.
pub fn sampler(resolved: &ResolvedMaterial, stage: &Stage) -> Sampler {
    let sampler = resolved.base.texturing.sampler;
    let plain =
        if sampler.min_filter.within_level() == Filter::Nearest { MinFilter::Nearest } else { MinFilter::Linear };
    if stage.tiles.mipmaps { sampler } else { Sampler { min_filter: plain, ..sampler } }
}

/// Rows are uploaded as they are stored, top first, so t runs against v.
pub fn st_from_uv(resolved: &ResolvedMaterial) -> Mat3 {
    (Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y) * resolved.base.texturing.picture_from_uv()).into()
}

impl Textures {
    pub fn specialize(resolved: &ResolvedMaterial, shot: &Shot<'_>, variant: &mut Variant) {
        variant.set("TEXTURED", resolved.base.picture.is_some());
        variant.set("ANISOTROPIC", resolved.base.picture.is_some() && resolved.base.texturing.anisotropy >= 2.0);
        if tiled_picture(resolved).is_some() {
            let between_levels = sampler(resolved, shot.stage).min_filter.between_levels();
            variant.set("TILED", true);
            variant.set(
                "TILE_LEVELS",
                between_levels.map_or(0u32, |filter| if filter == Filter::Nearest { 1 } else { 2 }),
            );
            variant.set("TILE_OVERLAY", shot.stage.tiles.overlay);
        }
    }

    /// Gives the bound `program` the look's picture, sampler and texture matrix.
    pub fn bind(&mut self, gl: &Gl, program: &Program, resolved: &ResolvedMaterial, shot: &Shot<'_>) -> Result<()> {
        let Some(picture) = &resolved.base.picture else { return Ok(()) };
        program.set("u_picture_size", UVec2::from(picture.size()).as_vec2());
        program.set("u_anisotropy", resolved.base.texturing.anisotropy.floor() as f32);
        program.set("u_st_from_uv", st_from_uv(resolved));
        let Some(levels) = picture.levels() else {
            return self.tiling.store(gl, shot.stage.tiles)?.bind(
                gl,
                program,
                resolved,
                &picture.0,
                sampler(resolved, shot.stage),
            );
        };
        let (first_level, texture) = match self.partial.iter().find(|(known, ..)| known == picture) {
            Some((_, first_level, texture)) => (*first_level, texture.clone()),
            None => (0, self.whole.get(&picture.0, |_| upload(gl, levels))?),
        };
        texture.set_sampler(sampler(resolved, shot.stage), resolved.base.texturing.border_color.rgba().saturate());
        program.set_texture("u_picture", &texture);
        program.set("u_first_level", first_level as f32);
        Ok(())
    }

    /// For a frame that may be the only one, uploads large pictures without the fine levels that it cannot sample.
    pub fn upload_sparingly(&mut self, gl: &Gl, shots: &[Shot<'_>]) -> Result<()> {
        let is_large = |picture: &&Handle<Picture>| {
            picture.levels().is_some() && Region::of_size(picture.size()).area() > FEW_TEXELS
        };
        let mut finest: Vec<(&Handle<Picture>, u32)> = Vec::new();
        for (shot, batch) in shots.iter().flat_map(|shot| Batch::all(shot).into_iter().map(move |batch| (shot, batch)))
        {
            let Some(picture) = batch.resolved.base.picture.as_ref().filter(is_large) else { continue };
            match finest.iter_mut().find(|(known, _)| *known == picture) {
                Some((_, 0)) => {}
                Some((_, level)) => *level = finest_level(shot, &batch, picture).min(*level),
                None => finest.push((picture, finest_level(shot, &batch, picture))),
            }
        }
        for (picture, level) in finest.into_iter().filter(|&(_, level)| level > 0) {
            let levels = picture.levels().unwrap_or_default();
            let level = (level as usize).min(levels.len() - 1);
            self.partial.push((picture.clone(), level as u32, Arc::new(upload(gl, &levels[level..])?)));
        }
        Ok(())
    }

    pub fn sweep(&mut self) {
        self.whole.sweep();
        self.partial.clear();
        self.tiling.sweep();
    }
}

/// A level than which the batch samples none finer. The longer side of a pixel's footprint, which sets its level,
/// is at least the root of the footprint's area.
fn finest_level(shot: &Shot<'_>, batch: &Batch<'_>, picture: &Picture) -> u32 {
    let (Batch { drawable, resolved, .. }, texels) = (batch, Region::of_size(picture.size()).area());
    let mesh = &drawable.surface.model.mesh;
    let is_worth_it = sampler(resolved, shot.stage).min_filter.between_levels().is_some()
        && drawable.style != Style::Wireframe
        && mesh.triangles.len() as u64 * TEXELS_PER_TRIANGLE <= texels;
    let Some(uvs) = mesh.uvs.as_ref().filter(|_| is_worth_it) else { return 0 };
    let clip_from_mesh = (shot.clip_from_eye * shot.eye_from_mesh(drawable.world_from_object, mesh.origin)).as_mat4();
    let area = |[a, b, c]: [Vec2; 3]| Mat2::from_cols(b - a, c - a).determinant().abs();
    let least_density = |triangle: &[u32; 3]| {
        let clip = mesh.corners(*triangle).map(|corner| clip_from_mesh * corner.extend(1.0));
        let [near, far] = [f32::min, f32::max].map(|pick| pick(pick(clip[0].w, clip[1].w), clip[2].w));
        // In perspective, density goes with the cube of depth.
        let mean = area(triangle.map(|vertex| uvs[vertex as usize])) / area(clip.map(|corner| corner.xy() / corner.w));
        if near > 0.0 { mean * (near / far).powi(3) } else { 0.0 }
    };
    let least = batch.triangles[batch.range.clone()].par_iter().map(least_density).reduce(|| f32::INFINITY, f32::min);
    let pixels = shot.size.as_vec2().element_product() / 4.0;
    let taps = resolved.base.texturing.anisotropy as f32;
    let texels_per_pixel = least * st_from_uv(resolved).determinant().abs() * texels as f32 / pixels / (taps * taps);
    // At exactly the first uploaded level, the magnification filter would apply.
    (0.5 * texels_per_pixel.log2() - 0.05) as u32
}

fn upload(gl: &Gl, levels: &[Image]) -> Result<Texture> {
    let texture =
        Texture::new(gl, Format::Bytes(levels[0].channels), levels[0].size().into(), Some(&levels[0].pixels))?;
    for (level, image) in (0..).zip(levels).skip(1) {
        texture.set_level(level, Some(&image.pixels))?;
    }
    Ok(texture)
}
