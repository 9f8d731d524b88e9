//! Shader programs and their uniforms.

use std::ops::Range;

use glam::{Mat3, Mat4, Vec2, Vec3, Vec4};
use glow::{HasContext, UniformLocation};
use rustc_hash::FxHashMap;

use super::{Gl, Texture};
use crate::base::{Handle, Result};

/// The GLSL of each stage.
pub(super) struct Sources {
    pub vertex: String,
    pub geometry: Option<String>,
    pub fragment: String,
}

pub struct Program {
    gl: Gl,
    name: glow::Program,
    /// The place of each element. A uniform that is no array has one.
    uniforms: FxHashMap<String, Vec<UniformLocation>>,
    /// Each sampler has a texture unit of its own.
    units: FxHashMap<String, Range<u32>>,
    unit_count: u32,
    sources: Handle<Sources>,
}

impl Program {
    pub fn new(gl: &Gl, vertex: &str, geometry: Option<&str>, fragment: &str) -> Result<Self> {
        let context = &gl.0;
        // SAFETY: Making an object touches no memory of ours, and its wrapper deletes it once.
        let name = unsafe { context.create_program() }?;
        let sources = Sources { vertex: vertex.into(), geometry: geometry.map(Into::into), fragment: fragment.into() };
        let (uniforms, units) = Default::default();
        let mut program = Self { gl: gl.clone(), name, uniforms, units, unit_count: 0, sources: Handle::new(sources) };
        let mut log = String::new();
        let stages = [(glow::VERTEX_SHADER, vertex), (glow::FRAGMENT_SHADER, fragment)];
        for (kind, source) in stages.into_iter().chain(geometry.map(|source| (glow::GEOMETRY_SHADER, source))) {
            // SAFETY: glow passes the source with its length, and the shader is attached before it is deleted.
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
        // SAFETY: The program is alive, and glow sizes the log's buffer.
        let refusal = unsafe {
            context.link_program(name);
            (!context.get_program_link_status(name)).then(|| context.get_program_info_log(name))
        };
        if let Some(refusal) = refusal {
            return Err(format!("the graphics driver refused a shader: {log}{refusal}").into());
        }
        program.bind();
        program.find_uniforms();
        program.unit_count = program.units.values().map(|units| units.len() as u32).sum();
        Ok(program)
    }

    fn find_uniforms(&mut self) {
        let (context, program, mut next_unit) = (&self.gl.0, self.name, 1);
        // SAFETY: The program is linked, each index is below its count, and glow sizes the name's buffer.
        let active: Vec<_> = unsafe {
            (0..context.get_active_uniforms(program)).filter_map(|at| context.get_active_uniform(program, at)).collect()
        };
        for uniform in active {
            let name = uniform.name.trim_end_matches("[0]");
            let element = |index| if index == 0 { name.to_owned() } else { format!("{name}[{index}]") };
            // SAFETY: The program is linked, and glow ends the name with a zero.
            let locate = |index| unsafe { context.get_uniform_location(program, &element(index)) };
            let locations: Vec<_> = (0..uniform.size).map_while(locate).collect();
            if uniform.utype == glow::SAMPLER_2D {
                let units = next_unit..next_unit + locations.len() as u32;
                units.clone().zip(&locations).for_each(|(unit, location)| (unit as i32).send(context, location));
                next_unit = units.end;
                self.units.insert(name.to_owned(), units);
            } else {
                self.uniforms.insert(name.to_owned(), locations);
            }
        }
    }

    pub fn bind(&self) {
        self.gl.bindings().program = Some((self.sources.clone(), self.unit_count));
        // SAFETY: The object is alive, and no memory of ours is passed.
        unsafe { self.gl.0.use_program(Some(self.name)) }
    }

    /// Sets a uniform of the bound program. One that this variant of the shader does not use is passed over.
    pub fn set(&self, name: &str, value: impl Uniform) {
        self.set_at(name, 0, value);
    }

    /// [`Program::set`] for one element of an array.
    pub fn set_at(&self, name: &str, index: usize, value: impl Uniform) {
        if let Some(location) = self.uniforms.get(name).and_then(|locations| locations.get(index)) {
            value.send(&self.gl.0, location);
        }
    }

    pub fn set_texture(&self, name: &str, texture: &Texture) {
        self.set_texture_at(name, 0, texture);
    }

    pub fn set_texture_at(&self, name: &str, index: usize, texture: &Texture) {
        if let Some(unit) = self.units.get(name).and_then(|units| units.clone().nth(index)) {
            texture.bind(unit);
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: `self` owns the object, and nothing uses its name after this.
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
                // SAFETY: glow takes the count from the slice, and the driver checks the uniform's type.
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
