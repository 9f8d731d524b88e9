//! Two-dimensional textures, for pictures, tables and render targets.

use glam::{BVec2, UVec2, Vec4};
use glow::HasContext;

use super::Gl;
use super::draw_kind::TextureKind;
use crate::base::Result;
use crate::data::{Channels, Filter, MinFilter, Sampler, Wrap};

/// How a texture stores a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Eight bits a channel. A shader sees luminance in red, green and blue, as fixed-function OpenGL does.
    Bytes(Channels),
    Rgba16,
    /// From -1 to 1, with an exact 0.
    Rgba16Signed,
    Rgb10A2,
    R32F,
    Rg32F,
    Rgba32F,
    Depth32F,
}

impl Format {
    pub const RGBA8: Self = Self::Bytes(Channels::Rgba);

    /// The internal format, the layout and type of the data, and the bytes in a texel of that data.
    pub(super) fn describe(self) -> (u32, u32, u32, usize) {
        match self {
            Self::Bytes(Channels::Luminance) => (glow::R8, glow::RED, glow::UNSIGNED_BYTE, 1),
            Self::Bytes(Channels::LuminanceAlpha) => (glow::RG8, glow::RG, glow::UNSIGNED_BYTE, 2),
            Self::Bytes(Channels::Rgb) => (glow::RGB8, glow::RGB, glow::UNSIGNED_BYTE, 3),
            Self::Bytes(Channels::Rgba) => (glow::RGBA8, glow::RGBA, glow::UNSIGNED_BYTE, 4),
            Self::Rgba16 => (glow::RGBA16, glow::RGBA, glow::UNSIGNED_SHORT, 8),
            Self::Rgba16Signed => (glow::RGBA16_SNORM, glow::RGBA, glow::SHORT, 8),
            Self::Rgb10A2 => (glow::RGB10_A2, glow::RGBA, glow::UNSIGNED_INT_2_10_10_10_REV, 4),
            Self::R32F => (glow::R32F, glow::RED, glow::FLOAT, 4),
            Self::Rg32F => (glow::RG32F, glow::RG, glow::FLOAT, 8),
            Self::Rgba32F => (glow::RGBA32F, glow::RGBA, glow::FLOAT, 16),
            Self::Depth32F => (glow::DEPTH_COMPONENT32F, glow::DEPTH_COMPONENT, glow::FLOAT, 4),
        }
    }
}

pub struct Texture {
    gl: Gl,
    pub(super) name: glow::Texture,
    pub(super) target: u32,
    pub(super) samples: u32,
    pub format: Format,
    pub size: UVec2,
}

impl Texture {
    /// One level, sampled as nearest, with `texels` if given.
    pub fn new(gl: &Gl, format: Format, size: UVec2, texels: Option<&[u8]>) -> Result<Self> {
        let texture = Self::unallocated(gl, format, size, 1)?;
        texture.set_level(0, texels)?;
        Ok(texture.sampled_as_nearest())
    }

    /// So many mip levels, which are still to be written.
    pub fn with_levels(gl: &Gl, format: Format, size: UVec2, count: u32) -> Result<Self> {
        let texture = Self::unallocated(gl, format, size, 1)?;
        // Unless Mesa is told first, it takes memory for level 0 alone and then again for all levels.
        // SAFETY: Only numbers are passed.
        unsafe { gl.0.tex_parameter_i32(texture.target, glow::TEXTURE_MAX_LEVEL, count as i32 - 1) };
        (0..count).try_for_each(|level| texture.set_level(level, None))?;
        Ok(texture.sampled_as_nearest())
    }

    fn sampled_as_nearest(self) -> Self {
        let nearest = Sampler { mag_filter: Filter::Nearest, min_filter: MinFilter::Nearest, ..Sampler::default() };
        self.set_sampler(nearest, Vec4::ZERO);
        let swizzle = match self.format {
            Format::Bytes(Channels::Luminance) => [glow::RED, glow::RED, glow::RED, glow::ONE],
            Format::Bytes(Channels::LuminanceAlpha) => [glow::RED, glow::RED, glow::RED, glow::GREEN],
            _ => return self,
        };
        // SAFETY: The call reads four numbers, and is given four.
        unsafe {
            self.gl.0.tex_parameter_i32_slice(self.target, glow::TEXTURE_SWIZZLE_RGBA, &swizzle.map(|name| name as i32))
        };
        self
    }

    /// Something to draw into, with `samples` in each pixel.
    pub fn target(gl: &Gl, format: Format, size: UVec2, samples: u32) -> Result<Self> {
        if samples <= 1 {
            return Self::new(gl, format, size, None);
        }
        let texture = Self::unallocated(gl, format, size, samples)?;
        let (internal, ..) = format.describe();
        // SAFETY: Only numbers are passed.
        unsafe {
            gl.0.tex_image_2d_multisample(
                texture.target,
                samples as i32,
                internal as i32,
                size.x as i32,
                size.y as i32,
                true,
            )
        };
        gl.check_memory().map(|()| texture)
    }

    fn unallocated(gl: &Gl, format: Format, size: UVec2, samples: u32) -> Result<Self> {
        let target = if samples > 1 { glow::TEXTURE_2D_MULTISAMPLE } else { glow::TEXTURE_2D };
        if size.max_element() > gl.max_side() {
            return Err(format!(
                "{}×{} pixels is past the graphics driver's limit of {} a side",
                size.x,
                size.y,
                gl.max_side()
            )
            .into());
        }
        // SAFETY: Making an object touches no memory of ours, and its wrapper deletes it once.
        let texture = Self { gl: gl.clone(), name: unsafe { gl.0.create_texture() }?, target, samples, format, size };
        let is_power_of_two = BVec2::from(size.to_array().map(u32::is_power_of_two));
        let kind = TextureKind { format, is_power_of_two, has_mipmaps: false, sampler: Sampler::default() };
        gl.bindings().textures.insert(texture.name, kind);
        texture.bind(0);
        Ok(texture)
    }

    fn note(&self, change: impl FnOnce(&mut TextureKind)) {
        self.gl.bindings().textures.entry(self.name).and_modify(change);
    }

    /// Defines a mip level, which has OpenGL's size for it.
    fn set_level(&self, level: u32, texels: Option<&[u8]>) -> Result<()> {
        self.note(|kind| kind.has_mipmaps |= level > 0);
        let size = (self.size >> level).max(UVec2::ONE);
        let (internal, layout, kind, texel_bytes) = self.format.describe();
        assert!(
            texels.is_none_or(|texels| texels.len() == size.x as usize * size.y as usize * texel_bytes),
            "texels do not fit their level"
        );
        self.bind(0);
        let data = glow::PixelUnpackData::Slice(texels);
        // SAFETY: The texels fill the rectangle, as asserted, and rows are unpacked with no padding.
        unsafe {
            self.gl.0.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            self.gl.0.tex_image_2d(
                self.target,
                level as i32,
                internal as i32,
                size.x as i32,
                size.y as i32,
                0,
                layout,
                kind,
                data,
            );
        }
        self.gl.check_memory()
    }

    /// Replaces a rectangle of level 0.
    pub fn write(&self, origin: UVec2, size: UVec2, texels: &[u8]) {
        self.write_level(0, origin, size, texels);
    }

    pub fn write_level(&self, level: u32, origin: UVec2, size: UVec2, texels: &[u8]) {
        let (_, layout, kind, texel_bytes) = self.format.describe();
        assert_eq!(texels.len(), size.x as usize * size.y as usize * texel_bytes, "texels do not fit their rectangle");
        self.bind(0);
        let (origin, size, data) = (origin.as_ivec2(), size.as_ivec2(), glow::PixelUnpackData::Slice(Some(texels)));
        // SAFETY: The texels fill the rectangle, as asserted, and rows are unpacked with no padding.
        unsafe {
            self.gl.0.pixel_store_i32(glow::UNPACK_ALIGNMENT, 1);
            self.gl.0.tex_sub_image_2d(
                self.target,
                level as i32,
                origin.x,
                origin.y,
                size.x,
                size.y,
                layout,
                kind,
                data,
            );
        }
    }

    pub fn set_sampler(&self, sampler: Sampler, border: Vec4) {
        self.note(|kind| kind.sampler = sampler);
        let [mag, min, s, t] = sampler_codes(sampler);
        // Alpha is stored in green when there are two channels.
        let border =
            if self.format == Format::Bytes(Channels::LuminanceAlpha) { border.with_y(border.w) } else { border };
        self.bind(0);
        let settings = [
            (glow::TEXTURE_MAG_FILTER, mag),
            (glow::TEXTURE_MIN_FILTER, min),
            (glow::TEXTURE_WRAP_S, s),
            (glow::TEXTURE_WRAP_T, t),
        ];
        for (name, value) in settings {
            // SAFETY: Only numbers are passed.
            unsafe { self.gl.0.tex_parameter_i32(self.target, name, value as i32) };
        }
        // SAFETY: The call reads four numbers, and is given four.
        unsafe { self.gl.0.tex_parameter_f32_slice(self.target, glow::TEXTURE_BORDER_COLOR, &border.to_array()) };
    }

    /// Unit 0 is for making and changing textures, so programs sample from the others.
    pub(super) fn bind(&self, unit: u32) {
        self.gl.bindings().units.insert(unit, self.name);
        // SAFETY: The object is alive, and no memory of ours is passed.
        unsafe {
            self.gl.0.active_texture(glow::TEXTURE0 + unit);
            self.gl.0.bind_texture(self.target, Some(self.name));
        }
    }
}

/// OpenGL's numbers for the magnification and minification filters, and for wrapping in s and t.
pub fn sampler_codes(sampler: Sampler) -> [u32; 4] {
    let mag = if sampler.mag_filter == Filter::Nearest { glow::NEAREST } else { glow::LINEAR };
    let min = match sampler.min_filter {
        MinFilter::Nearest => glow::NEAREST,
        MinFilter::Linear => glow::LINEAR,
        MinFilter::NearestMipmapNearest => glow::NEAREST_MIPMAP_NEAREST,
        MinFilter::LinearMipmapNearest => glow::LINEAR_MIPMAP_NEAREST,
        MinFilter::NearestMipmapLinear => glow::NEAREST_MIPMAP_LINEAR,
        MinFilter::LinearMipmapLinear => glow::LINEAR_MIPMAP_LINEAR,
    };
    let [s, t] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => glow::REPEAT,
        Wrap::MirroredRepeat => glow::MIRRORED_REPEAT,
        Wrap::ClampToEdge => glow::CLAMP_TO_EDGE,
        Wrap::ClampToBorder => glow::CLAMP_TO_BORDER,
    });
    [mag, min, s, t]
}

impl Drop for Texture {
    fn drop(&mut self) {
        self.gl.bindings().textures.remove(&self.name);
        // SAFETY: `self` owns the object, and nothing uses its name after this.
        unsafe { self.gl.0.delete_texture(self.name) }
    }
}
