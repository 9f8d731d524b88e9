//! Shader programs and their uniforms.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use glow::{HasContext, UniformLocation};
use rustc_hash::FxHashMap;

use super::{Gl, Texture};
use crate::base::Result;

pub struct Program {
    gl: Gl,
    name: glow::Program,
    uniforms: FxHashMap<String, UniformLocation>,
    /// Each sampler has a texture unit of its own.
    units: FxHashMap<String, u32>,
}

impl Program {
    pub fn new(gl: &Gl, vertex: &str, fragment: &str) -> Result<Self> {
        let context = &gl.0;
        let name = unsafe { context.create_program() }?;
        let mut program = Self { gl: gl.clone(), name, uniforms: FxHashMap::default(), units: FxHashMap::default() };
        let mut log = String::new();
        for (kind, source) in [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)] {
            unsafe {
                let shader = context.create_shader(kind)?;
                context.shader_source(shader, source);
                context.compile_shader(shader);
                log += &context.get_shader_info_log(shader);
                context.attach_shader(name, shader);
                // It lives on until the program is deleted.
                context.delete_shader(shader);
            }
        }
        unsafe { context.link_program(name) };
        if !unsafe { context.get_program_link_status(name) } {
            return Err(format!("the graphics driver refused a shader: {log}{}", unsafe {
                context.get_program_info_log(name)
            })
            .into());
        }
        program.bind();
        for uniform in (0..unsafe { context.get_active_uniforms(name) })
            .filter_map(|index| unsafe { context.get_active_uniform(name, index) })
        {
            let Some(location) = (unsafe { context.get_uniform_location(name, &uniform.name) }) else { continue };
            if matches!(uniform.utype, glow::SAMPLER_2D | glow::SAMPLER_2D_ARRAY) {
                let unit = program.units.len() as u32 + 1;
                (unit as i32).send(context, &location);
                program.units.insert(uniform.name, unit);
            } else {
                program.uniforms.insert(uniform.name.trim_end_matches("[0]").to_owned(), location);
            }
        }
        Ok(program)
    }

    pub fn bind(&self) {
        unsafe { self.gl.0.use_program(Some(self.name)) }
    }

    /// Sets a uniform of the bound program. One that this variant of the shader does not use is passed over.
    pub fn set(&self, name: &str, value: impl Uniform) {
        if let Some(location) = self.uniforms.get(name) {
            value.send(&self.gl.0, location);
        }
    }

    pub fn set_texture(&self, name: &str, texture: &Texture) {
        if let Some(&unit) = self.units.get(name) {
            texture.bind(unit);
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        unsafe { self.gl.0.delete_program(self.name) }
    }
}

/// A value that a shader can be given.
pub trait Uniform {
    fn send(self, gl: &glow::Context, location: &UniformLocation);
}

macro_rules! uniforms {
    ($($type:ty => |$value:ident| $function:ident($($argument:expr),+);)+) => {$(
        impl Uniform for $type {
            fn send(self, gl: &glow::Context, location: &UniformLocation) {
                let $value = self;
                unsafe { gl.$function(Some(location), $($argument),+) }
            }
        }
    )+};
}

uniforms! {
    i32 => |value| uniform_1_i32(value);
    f32 => |value| uniform_1_f32(value);
    Vec2 => |value| uniform_2_f32_slice(value.as_ref());
    Vec3 => |value| uniform_3_f32_slice(value.as_ref());
    Vec4 => |value| uniform_4_f32_slice(value.as_ref());
    Mat3 => |value| uniform_matrix_3_f32_slice(false, value.as_ref());
    Mat4 => |value| uniform_matrix_4_f32_slice(false, value.as_ref());
    &[f32] => |values| uniform_1_f32_slice(values);
    &[Vec4] => |values| uniform_4_f32_slice(bytemuck::cast_slice(values));
}
