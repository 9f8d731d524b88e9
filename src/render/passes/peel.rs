//! Depth peeling: translucent surfaces are drawn a layer at a time from the front, so no order of triangles matters.

use std::sync::Arc;

use glam::{UVec2, Vec4};

use crate::base::Result;
use crate::gl::{Blend, Format, Framebuffer, Gl, Rect, State, Texture};
use crate::render::gpu::Gpu;
use crate::render::pause::Pause;
use crate::render::shaders::Variant;

/// Sixteen bits, or rounding would build up over the layers.
const FORMATS: [Format; 4] = [Format::Rgba16, Format::Rgba16, Format::Depth32F, Format::Depth32F];

pub struct Peeler {
    /// They take turns: one is drawn into while the other's depth says what has been peeled. They share their colour.
    layers: [Framebuffer; 2],
    /// The layers so far, blended.
    sum: Framebuffer,
}

impl Peeler {
    /// `None` if `pause` came first, since each texture takes a software driver a while. `made` has those so far.
    pub fn new(gl: &Gl, size: UVec2, made: &mut Vec<Arc<Texture>>, pause: &Pause) -> Result<Option<Self>> {
        made.retain(|texture| texture.size == size);
        for &format in &FORMATS[made.len()..] {
            made.push(Arc::new(Texture::target(gl, format, size, 1)?));
            if pause.is_past() {
                return Ok(None);
            }
        }
        let [sum, color, first, second] = [(); FORMATS.len()].map(|()| Some(made.remove(0)));
        let layers = [Framebuffer::of(gl, vec![color.clone()], first)?, Framebuffer::of(gl, vec![color], second)?];
        Ok(Some(Self { layers, sum: Framebuffer::of(gl, vec![sum], None)? }))
    }

    pub fn size(&self) -> UVec2 {
        self.sum.size
    }

    /// Makes ready for layer `index`, in front of the depths in `opaque`.
    pub fn begin_layer(&self, index: usize, opaque: &Framebuffer, within: Rect) {
        if index == 0 {
            self.sum.clear_color(Vec4::ZERO, Some(within));
            self.layers[1].clear_depth(0.0);
        }
        opaque.copy_depth_to(&self.layers[index % 2], within);
        self.layers[index % 2].clear_color(Vec4::ZERO, Some(within));
    }

    /// Binds layer `index` for drawing, and returns the depths that it lies behind.
    pub fn bind_layer(&self, index: usize) -> &Texture {
        self.layers[index % 2].bind();
        self.layers[(index + 1) % 2].depth.as_ref().expect("a layer has depth")
    }

    pub fn end_layer(&self, gpu: &mut Gpu, within: Rect) -> Result<()> {
        composite(gpu, &self.layers[0], &self.sum, Blend::Under, within)
    }

    pub fn finish(&self, gpu: &mut Gpu, opaque: &Framebuffer, within: Rect) -> Result<()> {
        composite(gpu, &self.sum, opaque, Blend::Over, within)
    }
}

fn composite(gpu: &mut Gpu, source: &Framebuffer, target: &Framebuffer, blend: Blend, within: Rect) -> Result<()> {
    target.bind();
    let program = gpu.program(Variant::new("screen.vert", "copy.frag"))?;
    program.set_texture("u_source", source.colors[0].as_ref().expect("a layer has colour"));
    gpu.gl.set(&State { blend, scissor: Some(within), ..State::default() });
    gpu.vertices.draw_screen();
    Ok(())
}
