//! A mesh as the table of numbers that support.h draws.

use std::io::{self, Write};

use glam::{Vec2, Vec3};

use super::bands::BandTexture;
use super::line::number;
use crate::data::{Primitive, Shared};
use crate::workspace::{Drawable, Lines};

/// A mesh with no more vertices than this is listed in the program, where it can be read.
const LISTED_VERTICES: usize = 24;

/// What stands for a missing value.
const MISSING: f32 = -1.0;

/// Two that hold the same numbers are equal, so that the program has them once.
#[derive(PartialEq)]
pub struct MeshTable {
    primitive: Primitive,
    positions: Shared<Vec3>,
    normals: Option<Shared<Vec3>>,
    uvs: Option<Shared<Vec2>>,
    colors: Option<Shared<[u8; 4]>>,
    /// Places along the bands' texture.
    values: Option<Vec<f32>>,
    indices: Vec<u32>,
}

impl MeshTable {
    /// Without `has_normals`, the program gives each triangle its own.
    pub fn of(drawable: &Drawable, has_normals: bool, bands: Option<&BandTexture<'_>>) -> Self {
        let mesh = &drawable.surface.model.mesh;
        let place = |bands: &BandTexture<'_>, value: f64| match bands.coordinate(value) {
            _ if value.is_nan() => MISSING,
            MISSING => MISSING.next_up(),
            place => place,
        };
        Self {
            primitive: mesh.primitive,
            positions: mesh.positions.clone(),
            normals: mesh.normals.clone().filter(|_| has_normals),
            uvs: mesh.uvs.clone().filter(|_| drawable.table.has_pictures()),
            colors: mesh.colors.clone().filter(|_| bands.is_none()),
            values: bands
                .zip(drawable.values.as_ref())
                .map(|(bands, values)| values.exact.iter().map(|&it| place(bands, it)).collect()),
            indices: match mesh.primitive {
                Primitive::Triangles => mesh.triangles.as_flattened().to_vec(),
                Primitive::Lines => mesh.segments.as_flattened().to_vec(),
                Primitive::Points => (0..mesh.positions.len() as u32).collect(),
            },
        }
    }

    pub fn of_lines(lines: &Lines) -> Self {
        let (positions, indices) = (lines.positions.clone(), lines.segments.as_flattened().to_vec());
        Self { primitive: Primitive::Lines, positions, normals: None, uvs: None, colors: None, values: None, indices }
    }

    pub fn is_small(&self) -> bool {
        self.positions.len() <= LISTED_VERTICES && self.indices.len() <= 3 * LISTED_VERTICES
    }

    fn corners(&self) -> usize {
        match self.primitive {
            Primitive::Triangles => 3,
            Primitive::Lines => 2,
            Primitive::Points => 1,
        }
    }

    /// A letter for each number of a vertex.
    fn columns(&self) -> String {
        let groups = [
            (self.normals.is_some(), "ijk"),
            (self.uvs.is_some(), "st"),
            (self.colors.is_some(), "rgba"),
            (self.values.is_some(), "v"),
        ];
        groups.into_iter().filter(|group| group.0).fold("xyz".to_owned(), |columns, group| columns + group.1)
    }

    fn rows(&self, separator: &'static str) -> impl Iterator<Item = String> {
        (0..self.positions.len()).map(move |vertex| {
            let mut row = self.positions[vertex].to_array().to_vec();
            row.extend(self.normals.iter().flat_map(|normals| normals[vertex].to_array()));
            row.extend(self.uvs.iter().flat_map(|uvs| uvs[vertex].to_array()));
            row.extend(self.colors.iter().flat_map(|colors| colors[vertex].map(f32::from)));
            row.extend(self.values.iter().map(|values| values[vertex]));
            row.into_iter().map(number).collect::<Vec<_>>().join(separator)
        })
    }

    fn primitives(&self, separator: &'static str) -> impl Iterator<Item = String> {
        self.indices
            .chunks(self.corners())
            .map(move |it| it.iter().map(u32::to_string).collect::<Vec<_>>().join(separator))
    }

    /// The definition of a small one as the variable `name`.
    pub fn listing(&self, name: &str) -> String {
        let (columns, count) = (self.columns(), self.indices.len() / self.corners());
        let rows: String = self.rows(", ").map(|row| format!("    {row},\n")).collect();
        let indices =
            self.primitives(", ").collect::<Vec<_>>().chunks(8).map(|line| line.join(",  ")).collect::<Vec<_>>();
        format!(
            "static const GLfloat vertices_of_{name}[] = {{\n    /* {columns} */\n{rows}}};\n\
             static const GLuint indices_of_{name}[] = {{\n    {},\n}};\n\
             static const Mesh {name} = {{\"{columns}\", vertices_of_{name}, {}, {count}, indices_of_{name}}};\n\n",
            indices.join(",\n    "),
            self.corners(),
        )
    }

    /// As the text that `load_mesh` reads.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} vertices of {}", self.positions.len(), self.columns())?;
        self.rows(" ").try_for_each(|row| writeln!(out, "{row}"))?;
        writeln!(out, "{} primitives of {}", self.indices.len() / self.corners(), self.corners())?;
        self.primitives(" ").try_for_each(|row| writeln!(out, "{row}"))
    }
}
