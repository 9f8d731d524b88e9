//! Finding the mip levels that a frame cannot sample, so that a frame which may be the only one need not upload them.

use glam::{Mat2, Vec2, Vec4Swizzles};
use rayon::prelude::*;

use crate::base::Handle;
use crate::data::picture::{Picture, Region};
use crate::render::batch::Batch;
use crate::render::materials::coordinates::st_from_uv;
use crate::render::materials::{pbr, textures};
use crate::render::pane_view::PaneView;
use crate::scene::{Interpolation, Style};
use crate::workspace::TextureSlot;

/// A picture with fewer texels uploads too quickly for it to matter which levels are sampled.
const FEW_TEXELS: u64 = 1 << 20;
/// Looking at a triangle costs about as much as uploading this many texels.
const TEXELS_PER_TRIANGLE: u64 = 8;

/// Each large picture of `views` whose finest levels go unsampled, with the first level that may be sampled.
pub fn of_large_pictures<'a>(views: &[PaneView<'a>]) -> Vec<(&'a Handle<Picture>, u32)> {
    let is_large =
        |picture: &&Handle<Picture>| picture.levels().is_some() && Region::of_size(picture.size()).area() > FEW_TEXELS;
    let mut finest: Vec<(&Handle<Picture>, u32)> = Vec::new();
    for (view, batch) in views.iter().flat_map(|view| Batch::all(view).into_iter().map(move |batch| (view, batch))) {
        for (slot, uses_second_uvs) in pbr::all_units(view, &batch) {
            let Some(picture) = slot.picture.as_ref().filter(is_large) else { continue };
            let own = || if uses_second_uvs { 0 } else { finest_level(view, &batch, slot, picture) };
            match finest.iter_mut().find(|(known, _)| *known == picture) {
                Some((_, 0)) => {}
                Some((_, level)) => *level = own().min(*level),
                None => finest.push((picture, own())),
            }
        }
    }
    finest.retain(|&(_, level)| level > 0);
    finest
}

/// The batch samples no level finer than this. The longer side of a pixel's footprint, which sets its level, is at
/// least the root of the footprint's area.
fn finest_level(view: &PaneView<'_>, batch: &Batch<'_>, slot: &TextureSlot, picture: &Picture) -> u32 {
    let (drawable, texels) = (batch.drawable, Region::of_size(picture.size()).area());
    let mesh = &drawable.surface.model.mesh;
    let is_worth_it = textures::sampler(slot, view.stage).min_filter.between_levels().is_some()
        && slot.texturing.tex_gen.is_none()
        && slot.texturing.interpolation == Interpolation::Perspective
        && drawable.style != Style::Wireframe
        && mesh.triangles.len() as u64 * TEXELS_PER_TRIANGLE <= texels;
    let Some(uvs) = mesh.uvs.as_ref().filter(|_| is_worth_it) else { return 0 };
    let clip_from_mesh = (view.clip_from_eye * view.eye_from_mesh(drawable)).as_mat4();
    let area = |[a, b, c]: [Vec2; 3]| Mat2::from_cols(b - a, c - a).determinant().abs();
    let least_density = |triangle: &[u32; 3]| {
        let clip = mesh.corners(*triangle).map(|corner| clip_from_mesh * corner.extend(1.0));
        let [near, far] = [f32::min, f32::max].map(|pick| pick(pick(clip[0].w, clip[1].w), clip[2].w));
        // In perspective, density goes with the cube of depth.
        let mean = area(triangle.map(|vertex| uvs[vertex as usize])) / area(clip.map(|corner| corner.xy() / corner.w));
        if near > 0.0 { mean * (near / far).powi(3) } else { 0.0 }
    };
    let least = batch.triangles[batch.range.clone()].par_iter().map(least_density).reduce(|| f32::INFINITY, f32::min);
    let pixels = view.size.as_vec2().element_product() / 4.0;
    let taps = slot.texturing.anisotropy as f32;
    let texels_per_pixel =
        least * st_from_uv(slot).matrix2.determinant().abs() * texels as f32 / pixels / (taps * taps);
    // At exactly the first uploaded level, the magnification filter would apply.
    (0.5 * texels_per_pixel.log2() + slot.texturing.lod_bias as f32 - 0.05) as u32
}
