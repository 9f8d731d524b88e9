//! A G-buffer that is filled on the CPU.

use bytemuck::cast_slice;

use super::{GBuffer, Kept, Key};
use crate::base::Result;
use crate::gl::{Format, Gl, Rect};
use crate::render::batch::Batch;
use crate::render::gpu::Gpu;
use crate::render::pane_view::PaneView;
use crate::render::pause::Pause;
use crate::render::raster::{self, Rasterizer, Strip, Wanted};

impl Key {
    /// With the formats that a [`Strip`] has. Ten bits of a normal would show in a final frame's sharp highlight.
    pub(super) fn rasterized(mut self, has_uvs: bool) -> Self {
        self.formats[Kept::Normal] = Some(Format::Rgba16);
        self.formats[Kept::Uv] = has_uvs.then_some(Format::Rg32F);
        self.formats[Kept::UvChanges] = has_uvs.then_some(Format::Rg32F);
        self
    }
}

enum Stage {
    Empty,
    Filling(Rasterizer),
    Full,
}

pub struct RasterizedGBuffer {
    pub g_buffer: GBuffer,
    /// Its depth texture has only just been made.
    is_new: bool,
    stage: Stage,
}

impl RasterizedGBuffer {
    /// `None` where the triangles are for the driver.
    pub fn key(view: &PaneView<'_>, opaque: &[Batch<'_>]) -> Option<Key> {
        let key = raster::suits(view, opaque).then(|| Key::of(view, opaque))?;
        let with_uvs = |key: Key| {
            let has_uvs = key.formats[Kept::Texel].is_some();
            key.rasterized(has_uvs)
        };
        key.map(with_uvs).or_else(|| Key::of_varyings(view, opaque))
    }

    pub fn new(gl: &Gl, key: Key) -> Result<Self> {
        Ok(Self { g_buffer: GBuffer::of_depth(gl, key)?, is_new: true, stage: Stage::Empty })
    }

    pub fn can_hold(&self, key: &Key) -> bool {
        self.g_buffer.key.size == key.size
    }

    /// Makes `key` its own, and says whether the pixels that it has so far still stand.
    pub fn aim_at(&mut self, key: Key, may_keep: bool) -> bool {
        let keeps = may_keep && self.g_buffer.key == key;
        if !keeps {
            for kept in Kept::all() {
                self.g_buffer.textures[kept].take_if(|texture| key.formats[kept] != Some(texture.format));
            }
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
        while std::mem::take(&mut self.is_new) || self.g_buffer.add_texture(&gpu.gl)? {
            if pause.is_past() {
                return Ok(false);
            }
        }
        if matches!(self.stage, Stage::Empty) {
            self.g_buffer.clear(&gpu.gl)?;
            gpu.gl.flush();
            self.stage = Stage::Filling(Rasterizer::new(view, opaque));
            if pause.is_past() {
                return Ok(false);
            }
        }
        let Stage::Filling(rasterizer) = &mut self.stage else { return Ok(true) };
        let GBuffer { key, textures, depth, .. } = &self.g_buffer;
        let wanted = Wanted {
            is_two_sided: view.pane.lighting.two_sided && !key.keeps_varyings(),
            uvs: textures[Kept::Uv].is_some(),
            tangents: textures[Kept::Tangent].is_some(),
            values: textures[Kept::Value].is_some(),
            extras: textures[Kept::Extra].is_some(),
            z_changes: textures[Kept::ZChanges].is_some(),
            colors: textures[Kept::VertexColor].is_some(),
            materials: textures[Kept::Material].is_some(),
        };
        let store = |Rect { origin, size }: Rect, strip: &Strip| {
            depth.write(origin.as_uvec2(), size, cast_slice(&strip.depths));
            let arrays: [(Kept, &[u8]); 9] = [
                (Kept::Normal, cast_slice(&strip.normals)),
                (Kept::Value, cast_slice(&strip.values)),
                (Kept::Extra, cast_slice(&strip.extras)),
                (Kept::VertexColor, cast_slice(&strip.colors)),
                (Kept::Material, cast_slice(&strip.materials)),
                (Kept::ZChanges, cast_slice(&strip.z_changes)),
                (Kept::Uv, cast_slice(&strip.uvs)),
                (Kept::UvChanges, cast_slice(&strip.uv_changes)),
                (Kept::Tangent, cast_slice(&strip.tangents)),
            ];
            for (kept, bytes) in arrays {
                textures[kept].iter().for_each(|texture| texture.write(origin.as_uvec2(), size, bytes));
            }
        };
        if !rasterizer.advance(gpu, view, (opaque, wanted), pause, store) {
            return Ok(false);
        }
        self.sample_pictures(gpu, view, opaque)?;
        self.stage = Stage::Full;
        Ok(!pause.is_past_once_drawn(&gpu.gl))
    }
}
