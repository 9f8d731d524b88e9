//! Wavefront OBJ, with its MTL and pictures beside it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};

use super::piece::Piece;
use super::{Baked, write_png};
use crate::base::{Progress, Result};
use crate::data::Wrap;
use crate::export::files::Files;

/// `name` as one word that no reader can take for a comment, an option or another statement.
fn word(name: &str) -> String {
    let plain = name.replace(|letter: char| !letter.is_alphanumeric() && !"-._".contains(letter), "_");
    plain.strip_prefix('-').map_or_else(|| plain.clone(), |rest| format!("_{rest}"))
}

impl Baked {
    /// Returns the files that it wrote, with `path` first.
    pub fn save_obj(&self, path: &Path, files: &mut Files, progress: &Progress) -> Result<Vec<PathBuf>> {
        let stem = word(&path.file_stem().unwrap_or_default().to_string_lossy());
        let library = format!("{stem}.mtl");
        let pictures: Vec<_> = (1..=self.images.len()).map(|number| format!("{stem}_texture{number}.png")).collect();
        let beside = [&library].into_iter().chain(&pictures).map(|name| path.with_file_name(name));
        let paths: Vec<_> = [path.to_owned()].into_iter().chain(beside).collect();
        paths.iter().try_for_each(|path| files.check(path))?;
        files.write(path, |out| self.write_geometry(out, &library, progress))?;
        files.write(&paths[1], |out| self.write_library(out, &pictures))?;
        paths[2..]
            .iter()
            .zip(&self.images)
            .try_for_each(|(path, image)| files.write(path, |out| write_png(image, out)))?;
        Ok(paths)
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
            let has = [true, finish.image.is_some(), piece.has_normals];
            write_vertices(out, piece, has[1])?;
            for (number, triangle) in piece.triangles.iter().enumerate() {
                let done = (index as f32 + number as f32 / piece.triangles.len() as f32) / self.pieces.len() as f32;
                progress.report(done).map_err(io::Error::other)?;
                out.write_all(b"f")?;
                for [position, uv, normal] in triangle.map(|vertex| first.map(|first| first + vertex as usize)) {
                    match has {
                        [_, true, true] => write!(out, " {position}/{uv}/{normal}"),
                        [_, true, false] => write!(out, " {position}/{uv}"),
                        [_, false, true] => write!(out, " {position}//{normal}"),
                        [_, false, false] => write!(out, " {position}"),
                    }?;
                }
                out.write_all(b"\n")?;
            }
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
            }
            writeln!(out)?;
        }
        Ok(())
    }
}

fn write_vertices(out: &mut dyn Write, piece: &Piece, has_uvs: bool) -> io::Result<()> {
    for vertex in &piece.vertices {
        if piece.origin == DVec3::ZERO {
            write!(out, "v {} {} {}", vertex.position.x, vertex.position.y, vertex.position.z)?;
        } else {
            let DVec3 { x, y, z } = piece.origin + vertex.position.as_dvec3();
            write!(out, "v {x} {y} {z}")?;
        }
        if piece.has_colors {
            vertex.color[..3].iter().try_for_each(|&level| write!(out, " {:.4}", f32::from(level) / 255.0))?;
        }
        writeln!(out)?;
    }
    for vertex in piece.vertices.iter().filter(|_| has_uvs) {
        writeln!(out, "vt {} {}", vertex.uv.x, vertex.uv.y)?;
    }
    for Vec3 { x, y, z } in piece.vertices.iter().filter(|_| piece.has_normals).map(|vertex| vertex.normal) {
        writeln!(out, "vn {x} {y} {z}")?;
    }
    Ok(())
}
