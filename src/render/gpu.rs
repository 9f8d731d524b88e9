//! What all panes share on the GPU.

use std::ops::Range;
use std::sync::Arc;

use super::materials::Materials;
use super::shaders::{Programs, Variant};
use super::uploads::Uploads;
use crate::base::Result;
use crate::data::Shared;
use crate::gl::{Attribute, Buffer, Gl, Primitive, Program, VertexArray};

pub struct Gpu {
    pub gl: Gl,
    pub is_software: bool,
    pub vertices: VertexArray,
    pub materials: Materials,
    pub buffers: Uploads<Buffer>,
    /// For each array of segments, its indices with each segment's neighbours.
    pub joined_segments: Uploads<Buffer>,
    /// How many have been drawn since the frame began.
    pub triangles: usize,
    /// Whether this frame has had to compile a shader.
    pub has_compiled: bool,
    programs: Programs,
}

impl Gpu {
    pub fn new(gl: Gl) -> Result<Self> {
        let (materials, buffers, joined_segments, programs) = Default::default();
        Ok(Self {
            is_software: gl.is_software(),
            vertices: VertexArray::new(&gl)?,
            gl,
            materials,
            buffers,
            joined_segments,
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

    /// [`VertexArray::draw`]. A software driver gets a little at a time, since its other threads would stand idle
    /// until one had set up all of it.
    pub fn draw(
        &self,
        primitive: Primitive,
        attributes: &[Option<Attribute<'_>>],
        indices: &Buffer,
        range: Range<usize>,
    ) {
        let most = match primitive {
            _ if !self.is_software => range.len().max(1),
            Primitive::Triangles => 1 << 13,
            Primitive::Lines | Primitive::LinesWithNeighbors => 1 << 11,
        };
        for start in range.clone().step_by(most) {
            if start > range.start {
                self.gl.flush();
            }
            self.vertices.draw(primitive, attributes, indices, start..range.end.min(start + most));
        }
    }

    /// Frees what the workspace has let go of.
    pub fn begin_frame(&mut self) {
        self.buffers.sweep();
        self.joined_segments.sweep();
        self.materials.sweep();
        (self.triangles, self.has_compiled) = (0, false);
    }
}
