//! Shading a rasterised G-buffer with surface.frag, for all that reshade.frag cannot do: maps, decals, layers, physical
//! materials, fog and the diagnostic views. Goes with kept_varyings.glsl and texel.frag.

use glam::{IVec2, UVec2, Vec4};

use super::{Kept, Key, RasterizedGBuffer};
use crate::base::Result;
use crate::gl::{DepthTest, Format, Program, Rect, State};
use crate::render::batch::{Batch, Pass};
use crate::render::draw::{self, Drawer};
use crate::render::gpu::Gpu;
use crate::render::materials::{pbr, textures};
use crate::render::pane_view::PaneView;
use crate::render::raster;
use crate::render::shaders::{Switch, Variant};

/// Each takes a pass over the screen.
const MAX_BATCHES: usize = 4;
/// The side of the squares that llvmpipe shares out among its threads.
const TILE: u32 = 64;
const PIXELS_PER_STRIP: u32 = 1 << 17;

impl Key {
    /// `None` where surface.frag needs something of a vertex that is not kept.
    pub fn of_varyings(view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Option<Self> {
        let lighting = &view.pane.lighting;
        let is_kept = |batch: &Batch<'_>| {
            // A physical material interpolates its vertex colours in linear light.
            !(batch.has_graticule(view) || (pbr::of(view, batch).is_some() && batch.colors().is_some()))
                && pbr::maps(view, batch).iter().all(|(_, map)| raster::can_place(&map.slot) && !map.uses_second_uvs)
        };
        if opaque.len() > MAX_BATCHES || lighting.shading.is_at_vertices() || !opaque.iter().all(is_kept) {
            return None;
        }
        let varyings: Vec<_> = opaque.iter().map(|it| [it.uses_uvs(view), it.tangents(view).is_some()]).collect();
        let [has_uvs, has_tangents] = [0, 1].map(|index| varyings.iter().any(|kept| kept[index]));
        let mut key = Self { varyings, ..Self::new(view, opaque).rasterized(has_uvs) };
        key.formats[Kept::Texel] = None;
        key.formats[Kept::Extra] = Some(Format::Rg32F);
        key.formats[Kept::ZChanges] = Some(Format::Rg32F);
        key.formats[Kept::Tangent] = has_tangents.then_some(Format::Rgba16Signed);
        Some(key)
    }

    /// Whether its pixels are shaded as [`KeptStrip`]s.
    pub fn keeps_varyings(&self) -> bool {
        !self.varyings.is_empty()
    }
}

/// Some rows of one batch's pixels, few enough that a slow frame can pause after them.
pub struct KeptStrip<'a> {
    kept: &'a RasterizedGBuffer,
    batch: Batch<'a>,
    /// Of the batch, among those that were rasterised.
    pub number: usize,
    within: Rect,
}

impl RasterizedGBuffer {
    pub fn strips<'a>(&'a self, view: &PaneView<'_>, opaque: &[Batch<'a>]) -> Vec<KeptStrip<'a>> {
        let mut strips = Vec::new();
        for (number, batch) in opaque.iter().enumerate() {
            let Rect { origin, size } = batch.pixels(view);
            let (rows, end) = (PIXELS_PER_STRIP.div_ceil(size.x).next_multiple_of(TILE), origin.y + size.y as i32);
            for start in (origin.y - origin.y.rem_euclid(TILE as i32)..end).step_by(rows as usize) {
                let size = UVec2::new(size.x, rows.min((end - start) as u32));
                let within = Rect { origin: IVec2::new(origin.x, start), size };
                strips.push(KeptStrip { kept: self, batch: batch.clone(), number, within });
            }
        }
        strips
    }

    /// Turns the kept uv into the texels that reshade.frag takes.
    pub(super) fn sample_pictures(&self, gpu: &mut Gpu, view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Result<()> {
        if self.g_buffer.textures[Kept::Texel].is_none() {
            return Ok(());
        }
        let texels = self.g_buffer.framebuffer(&gpu.gl, &[Kept::Texel])?;
        if opaque.len() > 1 {
            texels.clear_color(Vec4::ONE, None);
        }
        for (number, batch) in opaque.iter().enumerate() {
            let Some(slot) = batch.units().next() else { continue };
            let whole = KeptStrip { kept: self, batch: batch.clone(), number, within: batch.pixels(view) };
            let mut variant = Variant::new("screen.vert", "texel.frag");
            textures::specialize(0, slot, view, &mut variant);
            let program = gpu.program(whole.adapted(variant))?;
            gpu.materials.bind(&gpu.gl, &program, view, batch, Pass::Opaque)?;
            whole.submit(gpu, &program, view);
        }
        Ok(())
    }
}

impl KeptStrip<'_> {
    /// The bound framebuffer must have the G-buffer's depth.
    pub fn draw(&self, drawer: &mut Drawer<'_>) -> Result<()> {
        let variant = self.adapted(draw::variant(drawer.view, &self.batch, Pass::Opaque));
        let program = drawer.bind(variant, &self.batch, Pass::Opaque)?;
        self.submit(drawer.gpu, &program, drawer.view);
        Ok(())
    }

    /// A variant for triangles, made to read the kept pixels.
    pub fn adapted(&self, variant: Variant) -> Variant {
        let mut variant = variant.with_vertex("screen.vert");
        variant.set(Switch::Kept, true);
        variant.set(Switch::MaterialTable, self.kept.g_buffer.key.formats[Kept::Material].is_some());
        // A facet's normal is kept like any other.
        variant.set(Switch::HasNormals, true);
        // These two would look at neighbouring pixels, or do what supersampling does already.
        variant.set(Switch::LevelPerQuad, false);
        variant.set(Switch::BandsSmooth, false);
        variant
    }

    /// Runs the bound `program`, of such a variant, on its pixels.
    pub fn submit(&self, gpu: &Gpu, program: &Program, view: &PaneView<'_>) {
        self.kept.g_buffer.bind(program, view);
        program.set("u_material_index", self.number as f32);
        gpu.gl.set(&State { depth: DepthTest::Behind, scissor: Some(self.within), ..State::default() });
        gpu.vertices.draw_screen();
    }
}
