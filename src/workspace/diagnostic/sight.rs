//! The mip level at points of a surface, for figures that no drawn pixel can give.

use glam::{DMat2, DMat4, DVec2, DVec4, UVec2, Vec4Swizzles};
use rayon::prelude::*;

use super::UvField;
use crate::analysis::{BandAreas, Class};
use crate::data::Filter;
use crate::data::picture::level_count;
use crate::workspace::{Drawable, ResolvedMaterial, Stage};

/// How a picture of a stage sees the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sight {
    clip_from_world: DMat4,
    half_size: DVec2,
    has_mipmaps: bool,
}

impl Sight {
    pub fn of(stage: &Stage, size: UVec2) -> Self {
        let (view, area) = (stage.view(size), stage.areas(size)[0]);
        let clip_from_eye = view.clip_from_eye(area.aspect(), stage.main_pane().bounds());
        Self {
            clip_from_world: clip_from_eye * DMat4::from(view.eye_from_world()),
            half_size: area.size.as_dvec2() / 2.0,
            has_mipmaps: stage.tiles.mipmaps,
        }
    }

    /// Whether what `item` plots depends on how it is seen.
    pub fn matters_to(drawable: &Drawable) -> bool {
        let survey = drawable.values.as_ref().and_then(|values| values.survey);
        drawable.plot.is_some() && survey.is_some_and(|survey| survey.field == UvField::MipLevel)
    }

    /// The value of the mip level field at a point of a triangle, as `level_in_use` in diagnostic.glsl has it.
    /// It is NaN without a picture, and behind the eye.
    pub fn level(&self, drawable: &Drawable, triangle: usize, weights: [f64; 3]) -> f64 {
        let level = |resolved: &ResolvedMaterial| {
            let lod = self.level_of_detail(drawable, resolved, triangle, weights)?;
            let last = f64::from(level_count(resolved.base.picture.as_ref()?.size()) - 1);
            let lod = if (lod - lod.round()).abs() < 1.0 / 128.0 { lod.round() } else { lod };
            Some(match resolved.base.texturing.sampler.min_filter.between_levels().filter(|_| self.has_mipmaps) {
                _ if lod <= 0.0 => lod,
                None => 0.0,
                Some(Filter::Nearest) => (lod - 0.5).ceil().min(last),
                Some(Filter::Linear) => lod.min(last),
            })
        };
        drawable.material_of(triangle).and_then(level).unwrap_or(f64::NAN)
    }

    fn level_of_detail(
        &self,
        drawable: &Drawable,
        resolved: &ResolvedMaterial,
        triangle: usize,
        weights: [f64; 3],
    ) -> Option<f64> {
        let mesh = &drawable.surface.model.mesh;
        let (vertices, uvs, size) =
            (mesh.triangles[triangle], mesh.uvs.as_ref()?, resolved.base.picture.as_ref()?.size());
        let in_clip =
            |vertex| self.clip_from_world * drawable.world_from_object.transform_point3(mesh.point(vertex)).extend(1.0);
        let [a, b, c] = vertices.map(in_clip);
        let at = Some(a * weights[0] + b * weights[1] + c * weights[2]).filter(|at| at.w > 0.0)?;
        let on_screen = |side: DVec4| (side.xy() - at.xy() * side.w / at.w) / at.w * self.half_size;
        let [s, t, u] = vertices.map(|vertex| uvs[vertex as usize].as_dvec2());
        let texels_from_uv = DMat2::from_diagonal(UVec2::from(size).as_dvec2())
            * resolved.base.texturing.picture_from_uv().matrix2.as_dmat2();
        let texels_from_pixels = texels_from_uv
            * DMat2::from_cols(t - s, u - s)
            * DMat2::from_cols(on_screen(b - a), on_screen(c - a)).inverse();
        let [across, down] = [0, 1].map(|axis| texels_from_pixels.col(axis).length());
        // A triangle that is seen exactly on edge squeezes all of its texels into no width.
        let longer = if (across + down).is_finite() { across.max(down).max(1e-15) } else { f64::MAX };
        let taps =
            (longer / across.min(down).max(1.0) - 0.01).ceil().clamp(1.0, resolved.base.texturing.anisotropy.floor());
        Some((longer / taps).log2() + resolved.base.texturing.lod_bias)
    }

    /// The area of `item` in each band of mip levels, with each triangle at the level of its middle.
    /// Triangles that are hidden or outside the picture count too.
    pub fn areas(&self, drawable: &Drawable, edges: &[f64]) -> BandAreas {
        let mesh = &drawable.surface.model.mesh;
        let measure = |(triangle, &vertices): (usize, &[u32; 3])| {
            let [a, b, c] = mesh.corners(vertices).map(|corner| drawable.world_from_object.matrix3 * corner.as_dvec3());
            (Class::of(self.level(drawable, triangle, [1.0 / 3.0; 3]), edges), (b - a).cross(c - a).length() / 2.0)
        };
        let mut areas = BandAreas { bands: vec![0.0; edges.len() - 1], ..BandAreas::default() };
        for (class, area) in mesh.triangles.par_iter().enumerate().map(measure).collect::<Vec<_>>() {
            *match class {
                Class::Below => &mut areas.below,
                Class::Band(band) => &mut areas.bands[band],
                Class::Above => &mut areas.above,
                Class::Missing => &mut areas.missing,
            } += area;
        }
        areas
    }
}
