//! Wavefront OBJ, with its MTL and pictures beside it.

use std::io::{self, Write};

use glam::{DVec3, Vec3};

use super::piece::Piece;
use super::{Baked, write_png};
use crate::base::{CHUNK, Progress, Result, make_in_order};
use crate::data::{Primitive, Wrap};
use crate::export::Output;

/// `name` as one word that no reader can take for a comment, an option or another statement.
fn word(name: &str) -> String {
    let plain = name.replace(|letter: char| !letter.is_alphanumeric() && !"-._".contains(letter), "_");
    plain.strip_prefix('-').map_or_else(|| plain.clone(), |rest| format!("_{rest}"))
}

impl Baked {
    pub fn save_obj(&self, output: &mut Output<'_>, progress: &Progress) -> Result<()> {
        let path = output.path();
        let stem = word(&path.file_stem().unwrap_or_default().to_string_lossy());
        let picture_stem = |number: usize| format!("{stem}_texture{number}");
        let library = output.side_name(&stem, "mtl")?;
        let pictures = (1..=self.images.len()).map(|number| output.side_name(&picture_stem(number), "png"));
        let pictures = pictures.collect::<Result<Vec<_>>>()?;
        output.write(|out| self.write_geometry(out, &library, progress))?;
        output.write_side(&path.with_file_name(&library), |out| self.write_library(out, &pictures))?;
        for (name, image) in pictures.iter().zip(&self.images) {
            output.write_side(&path.with_file_name(name), |out| write_png(image, out))?;
        }
        let unused = (self.images.len() + 1..).map(|number| path.with_file_name(picture_stem(number) + ".png"));
        output.remove_stale(unused.take_while(|path| path.exists()));
        Ok(())
    }

    fn material_name(&self, piece: usize) -> String {
        let name = Some(&*self.pieces[piece].1.material.name).filter(|name| !name.is_empty());
        format!("{}_{}", word(name.unwrap_or("material")), piece + 1)
    }

    fn write_geometry(&self, out: &mut dyn Write, library: &str, progress: &Progress) -> io::Result<()> {
        writeln!(out, "mtllib {library}")?;
        // Positions, uv and normals are each numbered through the whole file.
        let mut first = [1; 3];
        for (index, (piece, finish)) in self.pieces.iter().enumerate() {
            writeln!(out, "o {}\nusemtl {}", word(&finish.name), self.material_name(index))?;
            let (keyword, corners) = match piece.primitive {
                Primitive::Triangles => (b"f", 3),
                Primitive::Lines => (b"l", 2),
                Primitive::Points => (b"p", 1),
            };
            // Only a face can name normals.
            let has = [true, finish.image.is_some(), piece.has_normals && corners == 3];
            write_vertices(out, piece, has, progress)?;
            let report = |share: f32| progress.report((index as f32 + share) / self.pieces.len() as f32);
            write_lines(out, piece.indices.len() / corners, report, |text, number| {
                text.extend(keyword);
                for &vertex in &piece.indices[number * corners..][..corners] {
                    for kind in 0..=has.iter().rposition(|&has| has).unwrap_or_default() {
                        text.push(if kind == 0 { b' ' } else { b'/' });
                        if has[kind] {
                            text.extend(itoa::Buffer::new().format(first[kind] + vertex as usize).as_bytes());
                        }
                    }
                }
                text.write_all(b"\n")
            })?;
            first = [0, 1, 2].map(|kind| first[kind] + usize::from(has[kind]) * piece.vertices.len());
        }
        Ok(())
    }

    fn write_library(&self, out: &mut dyn Write, pictures: &[String]) -> io::Result<()> {
        for (index, (_, finish)) in self.pieces.iter().enumerate() {
            let material = &finish.material;
            writeln!(out, "newmtl {}", self.material_name(index))?;
            let colors = [material.ambient, material.diffuse.truncate(), material.specular, material.emission];
            for (keyword, Vec3 { x, y, z }) in ["Ka", "Kd", "Ks", "Ke"].into_iter().zip(colors) {
                writeln!(out, "{keyword} {x} {y} {z}")?;
            }
            let model = if material.specular == Vec3::ZERO { 1 } else { 2 };
            writeln!(out, "Ns {}\nd {}\nillum {model}", material.shininess, material.diffuse.w)?;
            if let Some(image) = finish.image {
                // Some readers take an option for the file's name, so it is left out where it would change nothing.
                let is_within = |uv: glam::Vec2| uv.min_element() >= 0.0 && uv.max_element() <= 1.0;
                let needs_clamp = finish.sampler.wrap == [Wrap::ClampToEdge; 2]
                    && !self.pieces[index].0.vertices.iter().all(|vertex| is_within(vertex.uv));
                writeln!(out, "map_Kd {}{}", if needs_clamp { "-clamp on " } else { "" }, pictures[image])?;
                // Few readers take alpha from the colour picture unless it is named for that too.
                if self.images[image].channels.any_translucent(&self.images[image].pixels) && finish.is_patch {
                    writeln!(out, "map_d {}", pictures[image])?;
                }
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

fn write_vertices(
    out: &mut dyn Write,
    piece: &Piece,
    [_, has_uvs, has_normals]: [bool; 3],
    progress: &Progress,
) -> io::Result<()> {
    let (vertices, report) = (&piece.vertices, |_: f32| progress.check());
    write_lines(out, vertices.len(), report, |text, index| {
        let vertex = &vertices[index];
        if piece.origin == DVec3::ZERO {
            write!(text, "v {} {} {}", vertex.position.x, vertex.position.y, vertex.position.z)?;
        } else {
            let DVec3 { x, y, z } = piece.origin + vertex.position.as_dvec3();
            write!(text, "v {x} {y} {z}")?;
        }
        if piece.has_colors {
            vertex.color[..3].iter().try_for_each(|&level| write!(text, " {:.4}", f32::from(level) / 255.0))?;
        }
        writeln!(text)
    })?;
    write_lines(out, vertices.len() * usize::from(has_uvs), report, |text, index| {
        writeln!(text, "vt {} {}", vertices[index].uv.x, vertices[index].uv.y)
    })?;
    write_lines(out, vertices.len() * usize::from(has_normals), report, |text, index| {
        let Vec3 { x, y, z } = vertices[index].normal;
        writeln!(text, "vn {x} {y} {z}")
    })
}

/// Writes `count` lines, which are formatted on all cores.
fn write_lines(
    out: &mut dyn Write,
    count: usize,
    report: impl Fn(f32) -> Result<()>,
    line: impl Fn(&mut Vec<u8>, usize) -> io::Result<()> + Sync,
) -> io::Result<()> {
    let block = |block: usize| {
        let (first, mut text) = (block * CHUNK, Vec::new());
        (first..count.min(first + CHUNK)).try_for_each(|index| line(&mut text, index)).map(|()| (first, text))
    };
    make_in_order(count.div_ceil(CHUNK), 4, block, |(first, text)| {
        report(first as f32 / count as f32)?;
        out.write_all(&text)
    })
}
