//! Things to draw into.

use std::sync::Arc;

use glam::{IVec2, UVec2, Vec4};
use glow::HasContext;

use super::draw_kind::TargetKind;
use super::{Format, Gl, Rect, State, Texture};
use crate::base::Result;

/// Textures to draw into, which other framebuffers may share.
pub struct Framebuffer {
    gl: Gl,
    name: glow::Framebuffer,
    /// `colors[i]` takes the fragment shader's output `i`.
    pub colors: Vec<Option<Arc<Texture>>>,
    pub depth: Option<Arc<Texture>>,
    pub size: UVec2,
    kind: Arc<TargetKind>,
}

impl Framebuffer {
    /// One colour texture and a depth texture of its own.
    pub fn with_depth(gl: &Gl, format: Format, size: UVec2, samples: u32) -> Result<Self> {
        let texture = |format| Texture::target(gl, format, size, samples).map(|texture| Some(Arc::new(texture)));
        Self::of(gl, vec![texture(format)?], texture(Format::Depth32F)?)
    }

    pub fn of(gl: &Gl, colors: Vec<Option<Arc<Texture>>>, depth: Option<Arc<Texture>>) -> Result<Self> {
        let first = colors.iter().chain([&depth]).flatten().next();
        let (size, samples) = first.map_or((UVec2::ONE, 1), |texture| (texture.size, texture.samples));
        let format = |texture: &Option<Arc<Texture>>| texture.as_ref().map(|texture| texture.format);
        let kind = Arc::new(TargetKind { colors: colors.iter().map(format).collect(), depth: format(&depth), samples });
        // SAFETY: Making an object touches no memory of ours, and its wrapper deletes it once.
        let name = unsafe { gl.0.create_framebuffer() }?;
        let framebuffer = Self { gl: gl.clone(), name, colors, depth, size, kind };
        framebuffer.bind();
        let colors = || (glow::COLOR_ATTACHMENT0..).zip(&framebuffer.colors);
        for (slot, texture) in colors().chain([(glow::DEPTH_ATTACHMENT, &framebuffer.depth)]) {
            if let Some(texture) = texture {
                // SAFETY: The object is alive, and no memory of ours is passed.
                unsafe { gl.0.framebuffer_texture_2d(glow::FRAMEBUFFER, slot, texture.target, Some(texture.name), 0) };
            }
        }
        let slots: Vec<_> = colors().map(|(slot, texture)| if texture.is_some() { slot } else { glow::NONE }).collect();
        // SAFETY: glow takes the count from the slice.
        let status = unsafe {
            gl.0.draw_buffers(&slots);
            gl.0.read_buffer(slots.first().copied().unwrap_or(glow::NONE));
            gl.0.check_framebuffer_status(glow::FRAMEBUFFER)
        };
        match status {
            glow::FRAMEBUFFER_COMPLETE => Ok(framebuffer),
            _ => Err(format!("the graphics driver cannot draw into {}×{} pixels (status {status:#x})", size.x, size.y)
                .into()),
        }
    }

    /// Makes all of it the place where drawing goes.
    pub fn bind(&self) {
        self.gl.bindings().target = self.kind.clone();
        // SAFETY: Only numbers are passed.
        unsafe { self.gl.0.bind_framebuffer(glow::FRAMEBUFFER, Some(self.name)) };
        self.gl.viewport(Rect::of_size(self.size));
    }

    /// Binds it, and fills `within` (or all) of the first colour texture.
    pub fn clear_color(&self, color: Vec4, within: Option<Rect>) {
        self.bind();
        self.gl.fill(color, within);
    }

    /// Binds it, and sets every depth.
    pub fn clear_depth(&self, depth: f32) {
        self.bind();
        self.gl.set(&State::default());
        // SAFETY: Clearing depth reads one float.
        unsafe { self.gl.0.clear_buffer_f32_slice(glow::DEPTH, 0, &[depth]) }
    }

    /// Copies its colour over all of `target`, which resolves samples and averages a picture twice as large.
    pub fn copy_color_to(&self, target: &Self) {
        let filter = if self.size == target.size { glow::NEAREST } else { glow::LINEAR };
        self.blit(
            Rect::of_size(self.size),
            Some(target.name),
            Rect::of_size(target.size),
            glow::COLOR_BUFFER_BIT,
            filter,
        );
    }

    /// Copies its colour, unscaled, into the corner of a texture that is at least as large.
    pub fn copy_into(&self, texture: &Texture) {
        self.bind();
        texture.bind(0);
        // SAFETY: The driver copies between its own images, and clips to them.
        unsafe {
            self.gl.0.copy_tex_sub_image_2d(texture.target, 0, 0, 0, 0, 0, self.size.x as i32, self.size.y as i32)
        }
    }

    pub fn copy_depth_to(&self, target: &Self, within: Rect) {
        self.blit(within, Some(target.name), within, glow::DEPTH_BUFFER_BIT, glow::NEAREST);
    }

    /// Copies its colour into someone else's framebuffer.
    pub fn present(&self, target: Option<glow::Framebuffer>, origin: IVec2) {
        self.blit(
            Rect::of_size(self.size),
            target,
            Rect { origin, size: self.size },
            glow::COLOR_BUFFER_BIT,
            glow::NEAREST,
        );
    }

    fn blit(&self, from: Rect, target: Option<glow::Framebuffer>, to: Rect, mask: u32, filter: u32) {
        self.gl.set(&State::default());
        let ([a, b], [c, d]) = ([from.origin, from.end()], [to.origin, to.end()]);
        // SAFETY: The driver copies between its own images, and clips to them.
        unsafe {
            self.gl.0.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.name));
            self.gl.0.bind_framebuffer(glow::DRAW_FRAMEBUFFER, target);
            self.gl.0.blit_framebuffer(a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y, mask, filter);
        }
    }

    /// Pixels of the first colour texture, bottom row first. `T` is one pixel of `format`, such as `[u8; 4]`.
    pub fn read<T: bytemuck::Pod>(&self, format: Format, within: Rect) -> Vec<T> {
        let (_, layout, kind, pixel_bytes) = format.describe();
        assert_eq!(size_of::<T>(), pixel_bytes, "the pixel type does not fit the format");
        let mut pixels = bytemuck::zeroed_vec(within.size.x as usize * within.size.y as usize);
        let (Rect { origin, size }, data) =
            (within, glow::PixelPackData::Slice(Some(bytemuck::cast_slice_mut(&mut pixels))));
        // SAFETY: The slice holds every pixel at this format's size, and rows are packed with no padding.
        unsafe {
            self.gl.0.bind_framebuffer(glow::READ_FRAMEBUFFER, Some(self.name));
            self.gl.0.pixel_store_i32(glow::PACK_ALIGNMENT, 1);
            self.gl.0.read_pixels(origin.x, origin.y, size.x as i32, size.y as i32, layout, kind, data);
        }
        pixels
    }
}

impl Gl {
    /// Fills `within` (or all) of whatever is bound for drawing.
    pub fn fill(&self, color: Vec4, within: Option<Rect>) {
        self.set(&State { scissor: within, ..State::default() });
        // SAFETY: The call reads four numbers, and is given four.
        unsafe { self.0.clear_buffer_f32_slice(glow::COLOR, 0, &color.to_array()) }
    }
}

impl Drop for Framebuffer {
    fn drop(&mut self) {
        // SAFETY: `self` owns the object, and nothing uses its name after this.
        unsafe { self.gl.0.delete_framebuffer(self.name) }
    }
}
