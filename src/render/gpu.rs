//! What all panes share on the GPU.

use std::sync::Arc;

use super::bands::BandTables;
use super::shaders::{Programs, Variant};
use super::textures::Textures;
use super::uploads::Uploads;
use crate::base::Result;
use crate::data::Shared;
use crate::gl::{Buffer, Gl, Program, Texture, VertexArray};

pub struct Gpu {
    pub gl: Gl,
    pub is_software: bool,
    pub vertices: VertexArray,
    pub textures: Textures,
    pub band_tables: BandTables,
    /// The labels of the checker, once it has been drawn.
    pub glyphs: Option<Texture>,
    pub buffers: Uploads<Buffer>,
    /// How many have been drawn since the frame began.
    pub triangles: usize,
    /// Whether this frame has had to compile a shader.
    pub has_compiled: bool,
    programs: Programs,
}

impl Gpu {
    pub fn new(gl: Gl) -> Result<Self> {
        let (textures, band_tables, buffers, programs) = Default::default();
        Ok(Self {
            is_software: gl.is_software(),
            vertices: VertexArray::new(&gl)?,
            gl,
            textures,
            band_tables,
            glyphs: None,
            buffers,
            triangles: 0,
            has_compiled: false,
            programs,
        })
    }

    pub fn program(&mut self, variant: Variant) -> Result<Arc<Program>> {
        self.has_compiled |= !self.programs.contains(&variant);
        self.programs.bind(&self.gl, variant)
    }

    pub fn buffer<T: bytemuck::Pod + Send + Sync>(&mut self, array: &Shared<T>) -> Result<Arc<Buffer>> {
        self.buffers.get(array, |array| Buffer::new(&self.gl, array))
    }

    /// Frees what the workspace has let go of.
    pub fn begin_frame(&mut self) {
        self.buffers.sweep();
        self.textures.sweep();
        (self.triangles, self.has_compiled) = (0, false);
    }
}
