//! Meshes that are a grid of quadrilaterals, and their files.

use std::fmt::Write;

use glam::{Vec2, Vec3, vec2};

use crate::{Result, asset};

pub struct Vertex {
    pub position: Vec3,
    pub normal: Vec3,
    /// Its place in the grid, from 0 to 1 each way.
    pub place: Vec2,
}

pub struct Sheet {
    pub vertices: Vec<Vertex>,
    pub quads: Vec<[usize; 4]>,
}

impl Sheet {
    /// Samples `surface` over the unit square. Its front is the side from which x turns anticlockwise into y.
    pub fn new([columns, rows]: [usize; 2], surface: &dyn Fn(Vec2) -> Vec3) -> Self {
        const STEP: f32 = 1e-3;
        let vertex = |index: usize| {
            let place =
                vec2((index % (columns + 1)) as f32 / columns as f32, (index / (columns + 1)) as f32 / rows as f32);
            // Just inside the edge, where a surface may shrink to a point.
            let inside = place.clamp(Vec2::splat(STEP), Vec2::splat(1.0 - STEP));
            let [along_x, along_y] =
                Vec2::AXES.map(|axis| surface(inside + axis * STEP) - surface(inside - axis * STEP));
            Vertex { position: surface(place), normal: along_x.cross(along_y).normalize(), place }
        };
        let quad = |cell: usize| [0, 1, columns + 2, columns + 1].map(|corner| cell + cell / columns + corner);
        Self {
            vertices: (0..(columns + 1) * (rows + 1)).map(vertex).collect(),
            quads: (0..columns * rows).map(quad).collect(),
        }
    }

    /// A binary PLY file with positions, normals and the `named` properties that `values` gives.
    pub fn save_ply<const N: usize>(
        &self,
        name: &str,
        named: [&str; N],
        values: impl Fn(&Vertex) -> [f32; N],
    ) -> Result {
        let mut header = format!("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", self.vertices.len());
        for property in ["x", "y", "z", "nx", "ny", "nz"].iter().chain(&named) {
            writeln!(header, "property float {property}")?;
        }
        writeln!(header, "element face {}\nproperty list uchar ushort vertex_indices\nend_header", self.quads.len())?;
        let mut file = header.into_bytes();
        for vertex in &self.vertices {
            let numbers = [&vertex.position.to_array()[..], &vertex.normal.to_array(), &values(vertex)].concat();
            file.extend(numbers.into_iter().flat_map(f32::to_le_bytes));
        }
        for quad in &self.quads {
            file.push(4);
            file.extend(quad.map(|index| (index as u16).to_le_bytes()).as_flattened());
        }
        Ok(std::fs::write(asset(name), file)?)
    }
}

/// The text of an OBJ file.
pub struct Obj {
    pub text: String,
    vertices: usize,
}

impl Obj {
    pub fn new(materials: &str) -> Self {
        Self { text: format!("mtllib {materials}\n"), vertices: 0 }
    }

    pub fn add(&mut self, group: &str, material: &str, sheet: &Sheet, uv: &dyn Fn(&Vertex) -> Vec2) -> Result {
        writeln!(self.text, "g {group}\nusemtl {material}")?;
        for vertex in &sheet.vertices {
            let ([x, y, z], [u, v], normal) = (vertex.position.to_array(), uv(vertex).to_array(), vertex.normal);
            writeln!(self.text, "v {x:.4} {y:.4} {z:.4}\nvt {u:.4} {v:.4}")?;
            writeln!(self.text, "vn {:.2} {:.2} {:.2}", normal.x, normal.y, normal.z)?;
        }
        for quad in &sheet.quads {
            let corners = quad.map(|index| format!("{0}/{0}/{0}", self.vertices + index + 1));
            writeln!(self.text, "f {}", corners.join(" "))?;
        }
        self.vertices += sheet.vertices.len();
        Ok(())
    }
}
