//! Pictures on the GPU. Goes with sampling.glsl.

use glam::{Affine2, Mat3, UVec2, Vec2};

use super::shaders::Variant;
use super::uploads::Uploads;
use crate::data::picture::Picture;
use crate::gl::{Format, Gl, Program, Texture};
use crate::workspace::Look;

#[derive(Default)]
pub struct Textures(Uploads<Texture>);

impl Textures {
    pub fn specialize(look: &Look, variant: &mut Variant) {
        variant.set("TEXTURED", look.picture.is_some());
        variant.set("ANISOTROPIC", look.picture.is_some() && look.texturing.anisotropy >= 2.0);
    }

    /// Gives the bound `program` the look's picture, sampler and texture matrix.
    pub fn bind(&mut self, gl: &Gl, program: &Program, look: &Look) -> Result<(), String> {
        let Some(picture) = &look.picture else { return Ok(()) };
        let texture = self.0.get(&picture.0, |picture| upload(gl, picture))?;
        texture.set_sampler(look.texturing.sampler, look.texturing.border_color.rgba().saturate());
        program.set_texture("u_picture", &texture);
        program.set("u_picture_size", UVec2::from(picture.size()).as_vec2());
        program.set("u_anisotropy", look.texturing.anisotropy.floor() as f32);
        // Rows are uploaded as they are stored, top first, so t runs against v.
        let st_from_picture = Affine2::from_cols(Vec2::X, Vec2::NEG_Y, Vec2::Y);
        program.set("u_st_from_uv", Mat3::from(st_from_picture * look.texturing.picture_from_uv()));
        Ok(())
    }

    pub fn sweep(&mut self) {
        self.0.sweep();
    }
}

fn upload(gl: &Gl, picture: &Picture) -> Result<Texture, String> {
    let levels = picture.levels().ok_or("this picture is too large to draw whole")?;
    let texture = Texture::new(gl, Format::Bytes(picture.channels()), picture.size().into(), Some(&levels[0].pixels))?;
    for (level, image) in (0..).zip(levels).skip(1) {
        texture.set_level(level, Some(&image.pixels))?;
    }
    Ok(texture)
}
