//! A file's segments and points, which share its vertices with its faces until the model is finished.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use rayon::prelude::*;

use super::color::to_bytes;
use crate::base::CHUNK;
use crate::data::{Geometry, Links, Material, Mesh, Primitive};

const WHITE: [u8; 4] = [255; 4];

/// Primitives of `N` vertices each: segments, or points.
#[derive(Default)]
pub struct Loose<const N: usize> {
    pub items: Vec<[u32; N]>,
    /// The cell of each item. It is empty where the format has no values over cells.
    pub cells: Vec<u32>,
    /// The items' own colours. It stops short where the rest have none.
    pub colors: Vec<[u8; 4]>,
    /// Where each run of items ends, and its material.
    pub runs: Vec<(usize, Option<usize>)>,
}

impl Loose<2> {
    pub fn add_polyline(&mut self, vertices: &[u32]) {
        self.items.extend(vertices.array_windows());
    }
}

impl Loose<1> {
    pub fn add_points(&mut self, vertices: &[u32]) {
        self.items.extend_from_slice(vertices.as_chunks().0);
    }

    /// Whether the points are all of `count` vertices in order, so that the vertex arrays can serve as they are.
    pub fn lists_all(&self, count: usize) -> bool {
        self.items.len() == count && self.cells.is_empty() && self.items.iter().zip(0..).all(|(&[a], b)| a == b)
    }

    /// All of `vertices` as points, without copying them.
    pub fn into_cloud(mut self, vertices: Mesh, materials: &[Material]) -> Geometry {
        let mut mesh = Mesh { primitive: Primitive::Points, uvs: None, ..vertices };
        self.take_colors_of(materials);
        if !self.colors.is_empty() {
            let tint = |(point, color): (usize, &mut [u8; 4])| *color = tinted(mesh.colors.as_deref(), point, *color);
            self.colors.par_iter_mut().with_min_len(CHUNK).enumerate().for_each(tint);
            mesh.colors = Some(Arc::new(self.colors));
        }
        Geometry { links: Links { point_count: mesh.positions.len(), ..Links::default() }, mesh }
    }
}

impl<const N: usize> Loose<N> {
    /// Gives the items added since the last call this material.
    pub fn end_run(&mut self, material: Option<usize>) {
        match self.runs.last_mut() {
            Some((end, last)) if *last == material => *end = self.items.len(),
            last if last.as_ref().map_or(0, |run| run.0) == self.items.len() => {}
            _ => self.runs.push((self.items.len(), material)),
        }
    }

    /// Lines and points are not split into parts, so a material's colour becomes that of its items.
    fn take_colors_of(&mut self, materials: &[Material]) {
        if self.runs.iter().any(|(_, material)| material.is_some()) {
            for &(end, material) in &self.runs {
                let color = material.map_or(Material::default().diffuse, |index| materials[index].diffuse);
                self.colors.resize(end, to_bytes(color));
            }
        }
        if !self.colors.is_empty() {
            self.colors.resize(self.items.len(), WHITE);
        }
    }

    /// The items over vertices of their own, copied from `vertices`, whose points `links` gives.
    pub fn finish(mut self, vertices: &Mesh, links: &Links, materials: &[Material]) -> Option<Geometry> {
        if self.items.is_empty() {
            return None;
        }
        self.take_colors_of(materials);
        // Segments of one colour share the vertex between them. Each point has its own.
        let mut latest_copy = vec![u32::MAX; if N > 1 { vertices.positions.len() } else { 0 }];
        let mut copies: Vec<(u32, [u8; 4])> = Vec::new();
        for (index, item) in self.items.iter_mut().enumerate() {
            let color = self.colors.get(index).copied().unwrap_or(WHITE);
            for vertex in item {
                let mut unshared = u32::MAX;
                let copy = latest_copy.get_mut(*vertex as usize).unwrap_or(&mut unshared);
                if copies.get(*copy as usize) != Some(&(*vertex, color)) {
                    *copy = copies.len() as u32;
                    copies.push((*vertex, color));
                }
                *vertex = *copy;
            }
        }
        let copied = |values: &[Vec3]| Arc::new(copies.iter().map(|copy| values[copy.0 as usize]).collect());
        let colors =
            || copies.iter().map(|&(vertex, color)| tinted(vertices.colors.as_deref(), vertex as usize, color));
        let segments = self.items.as_flattened().as_chunks::<2>().0;
        let mesh = Mesh {
            origin: vertices.origin,
            positions: copied(&vertices.positions),
            primitive: if N == 1 { Primitive::Points } else { Primitive::Lines },
            segments: Arc::new(if N == 1 { Vec::new() } else { segments.to_vec() }),
            colors: (vertices.colors.is_some() || !self.colors.is_empty()).then(|| Arc::new(colors().collect())),
            ..Mesh::default()
        };
        let links = Links {
            point_count: links.point_count,
            point_of_vertex: Some(Arc::new(copies.iter().map(|copy| links.point(copy.0 as usize) as u32).collect())),
            cell_of_primitive: (!self.cells.is_empty()).then(|| Arc::new(self.cells)),
            ..Links::default()
        };
        Some(Geometry { mesh, links })
    }
}

/// A vertex's colour, if it has one, times `tint`.
fn tinted(colors: Option<&Vec<[u8; 4]>>, vertex: usize, tint: [u8; 4]) -> [u8; 4] {
    let fractions = |color: [u8; 4]| Vec4::from(color.map(f32::from)) / 255.0;
    colors.map_or(tint, |colors| to_bytes(fractions(colors[vertex]) * fractions(tint)))
}
