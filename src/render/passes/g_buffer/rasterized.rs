//! A G-buffer that is filled on the CPU. Goes with texel.frag.

use bytemuck::cast_slice;
use glam::Vec4;

use super::{GBuffer, Key};
use crate::base::Result;
use crate::gl::{DepthTest, Format, Framebuffer, Gl, Rect, State, Texture};
use crate::render::batch::{Batch, Pass};
use crate::render::gpu::Gpu;
use crate::render::materials::textures;
use crate::render::pane_view::PaneView;
use crate::render::pause::Pause;
use crate::render::raster::{self, Rasterizer, Strip, Wanted};
use crate::render::shaders::{Switch, Variant};

enum Stage {
    Empty,
    Filling(Rasterizer),
    Full,
}

pub struct RasterizedGBuffer {
    pub g_buffer: GBuffer,
    /// Each pixel's uv and its tangent, once they have been wanted.
    pub(super) varyings: [Option<Texture>; 2],
    stage: Stage,
}

impl RasterizedGBuffer {
    /// `None` where the triangles are for the driver.
    pub fn key(view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Option<Key> {
        let key = raster::suits(view, opaque).then(|| Key::of(view, opaque))?;
        key.map(Key::with_fine_normals).or_else(|| Key::of_varyings(view, opaque))
    }

    pub fn new(gl: &Gl, key: Key) -> Result<Self> {
        Ok(Self { g_buffer: GBuffer::of_depth(gl, key)?, varyings: [None, None], stage: Stage::Empty })
    }

    /// Whether its textures have the size and the formats for `key`.
    pub fn can_hold(&self, key: &Key) -> bool {
        (self.g_buffer.key.size, self.g_buffer.key.formats) == (key.size, key.formats)
    }

    /// Makes `key` its own, and says whether the pixels that it has so far still stand.
    pub fn aim_at(&mut self, key: Key, may_keep: bool) -> bool {
        let keeps = may_keep && self.g_buffer.key == key;
        if !keeps {
            (self.g_buffer.key, self.stage) = (key, Stage::Empty);
        }
        keeps
    }

    pub fn forget(&mut self) {
        self.stage = Stage::Empty;
    }

    /// Rasterises what is still lacking of `opaque`, until `pause` is due. It says whether all of it is there.
    pub fn fill(
        &mut self,
        gpu: &mut Gpu,
        view: &PaneView<'_>,
        opaque: &[Batch<'_>],
        pause: &mut Pause,
    ) -> Result<bool> {
        // Each new texture takes a software driver a while.
        while self.g_buffer.add_texture(&gpu.gl)? {
            if pause.is_past() {
                return Ok(false);
            }
        }
        let GBuffer { data, key, .. } = &self.g_buffer;
        let is_kept = |index: usize| key.varyings.iter().any(|kept| kept[index]);
        let wanted_varyings = [data.colors[0].is_some() || is_kept(0), is_kept(1)];
        if matches!(self.stage, Stage::Empty) {
            for (texture, _) in self.varyings.iter_mut().zip(wanted_varyings).filter(|it| it.1 && it.0.is_none()) {
                *texture = Some(Texture::new(&gpu.gl, Format::Rgba32F, data.size, None)?);
                if pause.is_past() {
                    return Ok(false);
                }
            }
            data.clear_depth(1.0);
            gpu.gl.flush();
            self.stage = Stage::Filling(Rasterizer::new(view, opaque));
            if pause.is_past() {
                return Ok(false);
            }
        }
        let Stage::Filling(rasterizer) = &mut self.stage else { return Ok(true) };
        let [_, normal, value, extra, color, material] = std::array::from_fn(|index| data.colors[index].as_deref());
        let [coordinates, tangent] =
            [0, 1].map(|index| self.varyings[index].as_ref().filter(|_| wanted_varyings[index]));
        let wanted = Wanted {
            is_two_sided: view.pane.lighting.two_sided && !key.keeps_varyings(),
            coordinates: coordinates.is_some(),
            tangents: tangent.is_some(),
            values: value.is_some(),
            extras: extra.is_some(),
            colors: color.is_some(),
            materials: material.is_some(),
        };
        let store = |Rect { origin, size }: Rect, strip: &Strip| {
            let arrays: [(Option<&Texture>, &[u8]); 8] = [
                (data.depth.as_deref(), cast_slice(&strip.depths)),
                (normal, cast_slice(&strip.normals)),
                (coordinates, cast_slice(&strip.coordinates)),
                (tangent, cast_slice(&strip.tangents)),
                (value, cast_slice(&strip.values)),
                (extra, cast_slice(&strip.extras)),
                (color, cast_slice(&strip.colors)),
                (material, cast_slice(&strip.materials)),
            ];
            for (texture, bytes) in arrays {
                texture.inspect(|texture| texture.write(origin.as_uvec2(), size, bytes));
            }
        };
        if !rasterizer.advance(gpu, view, (opaque, wanted), pause, store) {
            return Ok(false);
        }
        self.sample_pictures(gpu, view, opaque)?;
        self.stage = Stage::Full;
        Ok(!pause.is_past_once_drawn(&gpu.gl))
    }

    fn sample_pictures(&self, gpu: &mut Gpu, view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Result<()> {
        let data = &self.g_buffer.data;
        let (Some(coordinates), Some(_)) = (&self.varyings[0], &data.colors[0]) else { return Ok(()) };
        let texels = Framebuffer::of(&gpu.gl, data.colors[..1].to_vec(), data.depth.clone())?;
        if opaque.len() > 1 {
            texels.clear_color(Vec4::ONE, None);
        }
        for (row, batch) in opaque.iter().enumerate() {
            let Some(slot) = batch.units().next() else { continue };
            let mut variant = Variant::new("screen.vert", "texel.frag");
            textures::specialize(0, slot, view, &mut variant);
            variant.set(Switch::MaterialTable, opaque.len() > 1);
            let program = gpu.program(variant)?;
            gpu.materials.bind(&gpu.gl, &program, view, batch, Pass::GBuffer { row })?;
            program.set_texture("u_kept_coordinates", coordinates);
            data.colors[5].as_deref().inspect(|rows| program.set_texture("u_kept_material", rows));
            gpu.gl.set(&State { depth: DepthTest::Behind, scissor: Some(batch.pixels(view)), ..State::default() });
            gpu.vertices.draw_screen();
        }
        Ok(())
    }
}
