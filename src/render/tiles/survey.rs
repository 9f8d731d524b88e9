//! Drawing the tiled surfaces to learn where they sample their pictures. Goes with survey.frag.

use std::ops::Range;
use std::sync::Arc;

use glam::{DAffine3, DMat4, Mat3, UVec2, Vec2, Vec4};

use super::needs::Sighting;
use super::sheet::SheetKey;
use crate::base::{Handle, Result};
use crate::data::Sampler;
use crate::gl::{DepthTest, Format, Framebuffer, Rect, State};
use crate::render::Shot;
use crate::render::batch::{self, Batch, Opacity};
use crate::render::gpu::Gpu;
use crate::render::shaders::Variant;
use crate::render::surfaces::{self, Pass};
use crate::render::textures::{self, Textures};
use crate::workspace::Surface;

/// A coarse survey looks at one pixel in this many along each side.
const SPACING: u32 = 8;

pub type Sightings = Vec<(SheetKey, Sighting)>;

/// The batches of one shot that have tiled pictures.
pub struct Survey<'a> {
    shot: &'a Shot<'a>,
    batches: Vec<(Batch<'a>, Sighter)>,
}

/// All that one batch's sightings depend on.
#[derive(Clone)]
pub struct Sighter {
    pub sheet: SheetKey,
    surface: std::sync::Weak<Surface>,
    placing: (usize, Range<usize>, DAffine3, DMat4, UVec2, State),
    sampling: (Sampler, f64, Mat3),
    /// It hides what is behind it.
    is_solid: bool,
}

impl PartialEq for Sighter {
    fn eq(&self, other: &Self) -> bool {
        self.surface.ptr_eq(&other.surface)
            && (self.sheet, &self.placing, self.sampling, self.is_solid)
                == (other.sheet, &other.placing, other.sampling, other.is_solid)
    }
}

impl<'a> Survey<'a> {
    pub fn new(shot: &'a Shot<'a>) -> Self {
        let with_sighter = |batch: Batch<'a>| {
            let (Batch { drawable, resolved, .. }, clip_from_world) =
                (&batch, shot.clip_from_eye * DMat4::from(shot.eye_from_world));
            let (picture, Handle(surface)) = (textures::tiled_picture(resolved)?, &drawable.surface);
            let (triangles, state) = (Arc::as_ptr(batch.triangles).addr(), surfaces::state(shot, &batch, Pass::Opaque));
            let sighter = Sighter {
                sheet: SheetKey::new(resolved, picture),
                surface: Arc::downgrade(surface),
                placing: (
                    triangles,
                    batch.range.clone(),
                    drawable.world_from_object,
                    clip_from_world,
                    shot.size,
                    state,
                ),
                sampling: (
                    textures::sampler(resolved, shot.stage),
                    resolved.base.texturing.anisotropy,
                    textures::st_from_uv(resolved),
                ),
                is_solid: batch.opacity() == Opacity::Opaque && !batch::hides_bands(drawable),
            };
            Some((batch, sighter))
        };
        let has_tiles = shot
            .pane
            .drawables
            .iter()
            .flat_map(|drawable| drawable.materials.iter().flatten())
            .any(|resolved| textures::tiled_picture(resolved).is_some());
        let all = if has_tiles { Batch::all(shot) } else { Vec::new() };
        let mut batches: Vec<_> = all.into_iter().filter_map(with_sighter).take(u16::MAX.into()).collect();
        batches.sort_by_key(|(_, sighter)| !sighter.is_solid);
        Self { shot, batches }
    }

    pub fn sighters(&self) -> impl Iterator<Item = &Sighter> {
        self.batches.iter().map(|(_, sighter)| sighter)
    }

    /// Sightings on a coarse grid of pixels, each widened to stand for the pixels around it.
    /// They can miss thin things and hidden translucent layers, which [`Self::misses`] then finds.
    pub fn coarse(&self, gpu: &mut Gpu) -> Result<Sightings> {
        let spacing = if self.shot.size.min_element() >= 4 * SPACING { SPACING } else { 1 };
        let target = self.target(gpu, (self.shot.size + spacing - 1) / spacing)?;
        let scale = target.size.x as f32 / self.shot.size.x as f32;
        let mut sightings = Vec::new();
        let (solids, others) = (0..self.solid_count(), self.solid_count()..self.batches.len());
        // A translucent surface would cover the sightings of a solid one, so they are read in turn.
        for (indices, depth) in [(solids, DepthTest::Less), (others, DepthTest::InFront)] {
            if !indices.is_empty() {
                target.clear_color(Vec4::ZERO, None);
                self.draw(gpu, indices, depth, false, scale)?;
                self.gather(&target, (spacing - 1) as f32, &mut sightings);
            }
        }
        Ok(sightings)
    }

    /// For every pixel that samples a cell which is not on the GPU, one such place.
    pub fn misses(&self, gpu: &mut Gpu) -> Result<Sightings> {
        let (target, mut sightings) = (self.target(gpu, self.shot.size)?, Vec::new());
        self.draw(gpu, 0..self.solid_count(), DepthTest::Less, false, 1.0)?;
        target.clear_color(Vec4::ZERO, None);
        let gl = gpu.gl.clone();
        let seek = || self.draw(gpu, 0..self.batches.len(), DepthTest::NotBehind, true, 1.0);
        if gl.count_samples(seek)?.0 > 0 {
            self.gather(&target, 0.0, &mut sightings);
        }
        Ok(sightings)
    }

    fn solid_count(&self) -> usize {
        self.batches.partition_point(|(_, sighter)| sighter.is_solid)
    }

    fn target(&self, gpu: &Gpu, size: UVec2) -> Result<Framebuffer> {
        Framebuffer::with_depth(&gpu.gl, Format::Rgba16, size, 1).inspect(|target| target.clear_depth(1.0))
    }

    /// `scale` is how many drawn pixels make one side of a pixel of the picture.
    fn draw(
        &self,
        gpu: &mut Gpu,
        indices: Range<usize>,
        depth: DepthTest,
        seeks_misses: bool,
        scale: f32,
    ) -> Result<()> {
        let triangles = gpu.triangles;
        for (index, (batch, _)) in indices.clone().zip(&self.batches[indices]) {
            let mut variant = Variant::new("surface.vert", "survey.frag");
            Textures::specialize(batch.resolved, self.shot, &mut variant);
            variant.set("SEEKS_MISSES", seeks_misses);
            let program = gpu.program(variant)?;
            surfaces::bind(gpu, &program, self.shot, batch, Pass::Opaque)?;
            program.set("u_supersampling", scale);
            program.set("u_sighter", (index + 1) as f32 / 65535.0);
            gpu.gl.set(&State { depth, ..surfaces::state(self.shot, batch, Pass::Opaque) });
            surfaces::submit(gpu, self.shot, batch)?;
        }
        gpu.triangles = triangles;
        Ok(())
    }

    fn gather(&self, target: &Framebuffer, reach: f32, sightings: &mut Sightings) {
        let pixels: Vec<[u16; 4]> = target.read(Format::Rgba16, Rect::of_size(target.size));
        let lod_of = |code: u16| f32::from(code) / 65535.0 * 32.0 - 8.0;
        let width = target.size.x as usize;
        for (at, &[s, t, code, number]) in pixels.iter().enumerate() {
            let Some((_, sighter)) = self.batches.get(usize::from(number).wrapping_sub(1)) else { continue };
            // Between the pixels that were looked at, the level of detail varies about as much as among them.
            let near = [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width].map(|at| pixels.get(at));
            let alike = near.into_iter().flatten().filter(|other| other[3] == number && reach > 0.0);
            let spread = alike.map(|other| (lod_of(other[2]) - lod_of(code)).abs()).fold(0.0, f32::max).min(1.0);
            let sighting = Sighting {
                st: Vec2::new(s.into(), t.into()) / 65535.0,
                lods: [lod_of(code) - spread, lod_of(code) + spread],
                reach,
                between_levels: sighter.sampling.0.min_filter.between_levels(),
            };
            sightings.push((sighter.sheet, sighting));
        }
    }
}
