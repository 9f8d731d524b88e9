//! Vertex data and draw calls.

use std::ops::Range;

use glow::HasContext;

use super::Gl;
use crate::base::Result;

/// An immutable array on the GPU.
pub struct Buffer {
    gl: Gl,
    name: glow::Buffer,
    len: usize,
}

impl Buffer {
    pub fn new<T: bytemuck::Pod>(gl: &Gl, items: &[T]) -> Result<Self> {
        // glow takes sizes and offsets as i32.
        if i32::try_from(size_of_val(items)).is_err() {
            return Err("this surface is too large to draw: one of its arrays is over 2 GB".into());
        }
        // SAFETY: Making an object touches no memory of ours, and its wrapper deletes it once.
        let buffer = Self { gl: gl.clone(), name: unsafe { gl.0.create_buffer() }?, len: size_of_val(items) };
        // SAFETY: The size comes from the slice, and fits an `i32` as checked above.
        unsafe {
            gl.0.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
            gl.0.buffer_data_u8_slice(glow::ARRAY_BUFFER, bytemuck::cast_slice(items), glow::STATIC_DRAW);
        }
        gl.check_memory().map(|()| buffer)
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: `self` owns the object, and nothing uses its name after this.
        unsafe { self.gl.0.delete_buffer(self.name) }
    }
}

/// A tightly packed vertex attribute.
#[derive(Clone, Copy)]
pub enum Attribute<'a> {
    /// This many floats a vertex.
    Floats(&'a Buffer, i32),
    /// This many bytes a vertex, which the shader sees from 0 to 1.
    Bytes(&'a Buffer, i32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Primitive {
    Lines,
    /// Each segment comes between the vertex before it and the one after, for a geometry shader.
    LinesWithNeighbors,
    Triangles,
}

/// The one vertex array that every draw sets up anew.
pub struct VertexArray {
    gl: Gl,
    name: glow::VertexArray,
}

pub(super) const MAX_ATTRIBUTES: usize = 10;

impl VertexArray {
    pub fn new(gl: &Gl) -> Result<Self> {
        // SAFETY: Making an object touches no memory of ours, and its wrapper deletes it once.
        Ok(Self { gl: gl.clone(), name: unsafe { gl.0.create_vertex_array() }? })
    }

    /// Draws `range` of the primitives in `indices`. `attributes[i]` feeds location `i`.
    pub fn draw(
        &self,
        primitive: Primitive,
        attributes: &[Option<Attribute<'_>>],
        indices: &Buffer,
        range: Range<usize>,
    ) {
        let (mode, corners) = match primitive {
            Primitive::Lines => (glow::LINES, 2),
            Primitive::LinesWithNeighbors => (glow::LINES_ADJACENCY, 4),
            Primitive::Triangles => (glow::TRIANGLES, 3),
        };
        assert!(range.end * corners * size_of::<u32>() <= indices.len, "a draw reaches past its indices");
        let mut bindings = self.gl.bindings();
        if !bindings.admits(primitive, attributes) {
            return;
        }
        let is_lines = primitive == Primitive::Lines || (primitive == Primitive::Triangles && bindings.state.wireframe);
        let width = bindings.state.line_width.filter(|_| is_lines).unwrap_or(1.0);
        self.bind(attributes);
        let gl = &self.gl.0;
        let (count, first_byte) = (range.len() * corners, range.start * corners * size_of::<u32>());
        // SAFETY: The indices lie within their buffer, as asserted, and a mesh's indices lie within its arrays.
        self.gl.widen(width, || unsafe {
            gl.bind_buffer(glow::ELEMENT_ARRAY_BUFFER, Some(indices.name));
            gl.draw_elements(mode, count as i32, glow::UNSIGNED_INT, first_byte as i32);
        });
    }

    /// Draws one triangle over the whole viewport, for a vertex shader that goes by `gl_VertexID`.
    pub fn draw_screen(&self) {
        if !self.gl.bindings().admits(Primitive::Triangles, &[]) {
            return;
        }
        self.bind(&[]);
        // SAFETY: No attribute is enabled, so no array is read.
        unsafe { self.gl.0.draw_arrays(glow::TRIANGLES, 0, 3) }
    }

    fn bind(&self, attributes: &[Option<Attribute<'_>>]) {
        let gl = &self.gl.0;
        // SAFETY: The object is alive, and no memory of ours is passed.
        unsafe { gl.bind_vertex_array(Some(self.name)) };
        for location in 0..MAX_ATTRIBUTES as u32 {
            let (buffer, count, kind) = match attributes.get(location as usize).copied().flatten() {
                Some(Attribute::Floats(buffer, count)) => (buffer, count, glow::FLOAT),
                Some(Attribute::Bytes(buffer, count)) => (buffer, count, glow::UNSIGNED_BYTE),
                None => {
                    // SAFETY: Only numbers are passed.
                    unsafe { gl.disable_vertex_attrib_array(location) };
                    continue;
                }
            };
            // SAFETY: A buffer is bound, so the pointer is an offset into it and no address.
            unsafe {
                gl.bind_buffer(glow::ARRAY_BUFFER, Some(buffer.name));
                gl.vertex_attrib_pointer_f32(location, count, kind, kind == glow::UNSIGNED_BYTE, 0, 0);
                gl.enable_vertex_attrib_array(location);
            }
        }
    }
}

impl Drop for VertexArray {
    fn drop(&mut self) {
        // SAFETY: `self` owns the object, and nothing uses its name after this.
        unsafe { self.gl.0.delete_vertex_array(self.name) }
    }
}
