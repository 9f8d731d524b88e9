//! Drawing the tiled surfaces to learn where they sample their pictures. Goes with survey.frag.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec4};

use crate::base::Result;
use crate::gl::{DepthTest, Format, Framebuffer, Program, Rect, State};
use crate::render::batch::{Batch, Pass};
use crate::render::gpu::Gpu;
use crate::render::materials::{self, coordinates, pbr, textures};
use crate::render::pane_view::PaneView;
use crate::render::passes::{GBufferKey, Plan, RasterizedGBuffer};
use crate::render::pause::{Pause, STEP_SIZE};
use crate::render::shaders::{Switch, Variant};
use crate::render::tiles::{PageTableKey, SampleSite, SurveyKey};
use crate::render::{draw, triangles};
use crate::workspace::TextureSlot;

/// A coarse survey looks at one pixel in this many along each side.
const SPACING: u32 = 8;

pub type SampleSites = Vec<(PageTableKey, SampleSite)>;

/// How far [`Survey::misses`] has come.
pub struct MissSearch {
    target: Framebuffer,
    /// Where the frame is rasterised on the CPU, so is the search.
    rasterized: Option<RasterizedGBuffer>,
    /// The depths of the solid surfaces are drawn first.
    has_depths: bool,
    pieces_drawn: usize,
    has_found: bool,
}

/// The texture units of one view that have tiled pictures.
pub struct Survey<'a> {
    view: &'a PaneView<'a>,
    /// Each slot says whether it takes the second uv.
    units: Vec<(Batch<'a>, (&'a TextureSlot, bool), SurveyKey)>,
}

impl<'a> Survey<'a> {
    pub fn new(view: &'a PaneView<'a>) -> Self {
        let mut units = Vec::new();
        for batch in if textures::has_tiled_pictures(view.pane) { Batch::all(view) } else { Vec::new() } {
            let tiled = pbr::all_units(view, &batch)
                .into_iter()
                .filter_map(|unit| Some((unit, textures::tiled_picture(unit.0)?)));
            units.extend(tiled.enumerate().map(|(rank, (unit @ (slot, _), picture))| {
                let (sampler, state) = (textures::sampler(slot, view.stage), draw::state(view, &batch, Pass::Opaque));
                (batch.clone(), unit, SurveyKey::new(view, &batch, (rank, slot, picture), sampler, state))
            }));
        }
        units.truncate(u16::MAX.into());
        Self { view, units }
    }

    pub fn keys(&self) -> impl Iterator<Item = &SurveyKey> {
        self.units.iter().map(|(.., key)| key)
    }

    /// Sites on a coarse grid of pixels, each widened to stand for the pixels around it.
    /// They can miss thin things and hidden translucent layers, which [`Self::misses`] then finds.
    pub fn coarse(&self, gpu: &mut Gpu) -> Result<SampleSites> {
        let spacing = if self.view.size.min_element() >= 4 * SPACING { SPACING } else { 1 };
        let target = self.target(gpu, (self.view.size + spacing - 1) / spacing)?;
        let mut sites = Vec::new();
        // A pixel holds one site, so solid and translucent surfaces, and the units of one surface, are read in turn.
        for (rank, is_solid) in self.ranks().flat_map(|rank| [(rank, true), (rank, false)]) {
            let is_chosen = |key: &SurveyKey| (key.rank, key.is_solid) == (rank, is_solid);
            if self.keys().any(is_chosen) {
                target.clear_color(Vec4::ZERO, None);
                let depth = if is_solid && rank == 0 { DepthTest::Less } else { DepthTest::NotBehind };
                for (index, batch) in self.batches(is_chosen) {
                    self.draw(gpu, (index, batch), depth, false, target.size)?;
                }
                self.gather(&target, (spacing - 1) as f32, &mut sites);
            }
        }
        Ok(sites)
    }

    /// For every pixel that samples a cell which is not on the GPU, one such place.
    ///
    /// If `pause` comes first there is nothing yet, and `paused` holds what the next call goes on from.
    pub fn misses(
        &self,
        gpu: &mut Gpu,
        paused: &mut Option<MissSearch>,
        pause: &mut Pause,
    ) -> Result<Option<SampleSites>> {
        let tiled: Vec<_> = self.batches(|key| key.rank == 0).map(|(_, batch)| batch.clone()).collect();
        let key = self.key_to_rasterize(gpu, &tiled);
        let goes_on = |search: &MissSearch| search.rasterized.as_ref().map(|it| &it.g_buffer.key) == key.as_ref();
        let mut search = match paused.take().filter(goes_on) {
            Some(search) => search,
            None => {
                let target = self.target(gpu, self.view.size)?;
                let rasterized = key.map(|key| RasterizedGBuffer::new(&gpu.gl, key)).transpose()?;
                MissSearch { target, rasterized, has_depths: false, pieces_drawn: 0, has_found: false }
            }
        };
        if !search.has_depths && self.draw_pass(gpu, &tiled, &mut search, pause)? {
            search.target.clear_color(Vec4::ZERO, None);
            (search.has_depths, search.pieces_drawn) = (true, 0);
        }
        if search.has_depths {
            let (count, is_finished) =
                gpu.gl.clone().count_samples(|| self.draw_pass(gpu, &tiled, &mut search, pause))?;
            search.has_found |= count > 0;
            if is_finished {
                let mut sites = Vec::new();
                if search.has_found {
                    self.gather(&search.target, 0.0, &mut sites);
                }
                return Ok(Some(sites));
            }
        }
        *paused = Some(search);
        Ok(None)
    }

    fn key_to_rasterize(&self, gpu: &Gpu, tiled: &[Batch<'_>]) -> Option<GBufferKey> {
        let is_rasterized = gpu.is_software
            && self.keys().all(|key| key.is_solid)
            && RasterizedGBuffer::key(self.view, &Plan::new(self.view).opaque).is_some();
        is_rasterized.then(|| GBufferKey::of_varyings(self.view, tiled))?
    }

    /// Goes on with the search's present pass until `pause` is due, and says whether that pass is finished.
    fn draw_pass(
        &self,
        gpu: &mut Gpu,
        tiled: &[Batch<'_>],
        search: &mut MissSearch,
        pause: &mut Pause,
    ) -> Result<bool> {
        match &mut search.rasterized {
            None => self.draw_pieces(gpu, search, pause),
            Some(rasterized) if !search.has_depths => rasterized.fill(gpu, self.view, tiled, pause),
            Some(rasterized) => {
                let target = rasterized.g_buffer.target(&gpu.gl, &search.target)?;
                // Each batch's units follow one another, from that of rank 0.
                let batch_of = |index: usize| self.keys().take(index + 1).filter(|key| key.rank == 0).count() - 1;
                let strips = rasterized.strips(self.view, tiled);
                let of_unit =
                    |index| strips.iter().filter(move |it| it.number == batch_of(index)).map(move |it| (index, it));
                for (index, strip) in (0..self.units.len()).flat_map(of_unit).skip(search.pieces_drawn) {
                    let program = self.bind(gpu, index, strip.adapted(self.variant(index, true)), target.size)?;
                    strip.submit(gpu, &program, self.view);
                    search.pieces_drawn += 1;
                    if pause.is_due(&gpu.gl, STEP_SIZE) {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    fn draw_pieces(&self, gpu: &mut Gpu, search: &mut MissSearch, pause: &mut Pause) -> Result<bool> {
        let seeks_misses = search.has_depths;
        let batches = self.batches(|key| seeks_misses || (key.is_solid && key.rank == 0));
        let pieces = batches.flat_map(|(index, batch)| batch.clone().split(STEP_SIZE).map(move |piece| (index, piece)));
        let depth = if seeks_misses { DepthTest::NotBehind } else { DepthTest::Less };
        search.target.bind();
        for (index, piece) in pieces.skip(search.pieces_drawn) {
            self.draw(gpu, (index, &piece), depth, seeks_misses, search.target.size)?;
            search.pieces_drawn += 1;
            if pause.is_due(&gpu.gl, piece.range.len()) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The chosen units' batches, each with its place among the units.
    fn batches(&self, is_chosen: impl Fn(&SurveyKey) -> bool) -> impl Iterator<Item = (usize, &Batch<'a>)> {
        let chosen = self.units.iter().enumerate().filter(move |(_, (.., key))| is_chosen(key));
        chosen.map(|(index, (batch, ..))| (index, batch))
    }

    fn ranks(&self) -> std::ops::Range<usize> {
        0..self.keys().map(|key| key.rank + 1).max().unwrap_or(0)
    }

    fn target(&self, gpu: &Gpu, size: UVec2) -> Result<Framebuffer> {
        Framebuffer::with_depth(&gpu.gl, Format::Rgba16, size, 1).inspect(|target| target.clear_depth(1.0))
    }

    /// Draws some of one unit's triangles into the bound framebuffer, which has `size`.
    fn draw(
        &self,
        gpu: &mut Gpu,
        (index, batch): (usize, &Batch<'_>),
        depth: DepthTest,
        seeks_misses: bool,
        size: UVec2,
    ) -> Result<()> {
        self.bind(gpu, index, self.variant(index, seeks_misses), size)?;
        gpu.gl.set(&State { depth, ..draw::state(self.view, batch, Pass::Opaque) });
        triangles::submit(gpu, self.view, batch, Pass::Opaque, (size, true))
    }

    fn variant(&self, index: usize, seeks_misses: bool) -> Variant {
        let (view, (batch, (slot, uses_second_uvs), _)) = (self.view, &self.units[index]);
        let mut variant = Variant::new("surface.vert", "survey.frag");
        textures::specialize(0, slot, view, &mut variant);
        coordinates::specialize(0, slot, batch.has_normals(view), &mut variant);
        variant.set(Switch::HasNormals, batch.has_normals(view));
        variant.set(Switch::TwoSided, view.pane.lighting.two_sided);
        variant.set(Switch::SecondUv, *uses_second_uvs);
        variant.set(Switch::SeeksMisses, seeks_misses);
        variant
    }

    /// Binds the program for one unit, and a framebuffer of `size`.
    fn bind(&self, gpu: &mut Gpu, index: usize, variant: Variant, size: UVec2) -> Result<Arc<Program>> {
        let (view, (batch, (slot, _), _)) = (self.view, &self.units[index]);
        let program = gpu.program(variant)?;
        materials::bind_matrices(&program, view, batch);
        gpu.materials.textures.bind(&gpu.gl, &program, [0, 0], slot, view)?;
        coordinates::bind(&program, 0, slot, view, batch.drawable);
        program.set("u_supersampling", size.x as f32 / view.size.x as f32);
        program.set("u_batch_number", (index + 1) as f32 / 65535.0);
        Ok(program)
    }

    fn gather(&self, target: &Framebuffer, reach: f32, sites: &mut SampleSites) {
        let pixels: Vec<[u16; 4]> = target.read(Format::Rgba16, Rect::of_size(target.size));
        let lod_of = |code: u16| f32::from(code) / 65535.0 * 32.0 - 8.0;
        let width = target.size.x as usize;
        for (at, &[s, t, code, number]) in pixels.iter().enumerate() {
            let Some((.., key)) = self.units.get(usize::from(number).wrapping_sub(1)) else { continue };
            // Between the pixels that were looked at, the level of detail varies about as much as among them.
            let near = [at.wrapping_sub(1), at + 1, at.wrapping_sub(width), at + width].map(|at| pixels.get(at));
            let alike = near.into_iter().flatten().filter(|other| other[3] == number && reach > 0.0);
            let spread = alike.map(|other| (lod_of(other[2]) - lod_of(code)).abs()).fold(0.0, f32::max).min(1.0);
            let site = SampleSite {
                st: Vec2::new(s.into(), t.into()) / 65535.0,
                lods: [lod_of(code) - spread, lod_of(code) + spread],
                reach,
                between_levels: key.sampler.min_filter.between_levels(),
            };
            sites.push((key.table, site));
        }
    }
}
