//! Cutting a model with a plane.

mod plane;
mod section;

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use self::plane::{Plane, Side};
use self::section::Edge;
use super::skin::Triangles;
use super::skin::face::{form, sides};
use super::skin::subset::Subset;
use crate::base::{Progress, Result};
use crate::data::{Blend, Cells, Links, Mesh, Model, Shared, triangulate_polygon};

/// What lies behind the plane through `point`, whose `normal` points at what is removed. A zero normal removes nothing.
///
/// With `fill`, the cut through volume cells is filled, with triangles that end the last part. The cells themselves stay whole.
pub fn clipped(model: &Model, point: DVec3, normal: DVec3, fill: bool, progress: &Progress) -> Result<Model> {
    let Some(plane) = Plane::new(&model.mesh, point, normal) else { return Ok(model.clone()) };
    let mut cut = Cut::new(model, &plane);
    let mut parts = model.parts.to_vec();
    for (part, triangles) in parts.iter_mut().zip(cut.cut_skin()) {
        part.triangles = triangles;
    }
    progress.check()?;
    if let (true, Some(cells), Some(last)) = (fill, &model.cells, parts.last_mut()) {
        cut.fill(cells);
        last.triangles.end = cut.triangles.corners.len();
    }
    let Cut { vertices, triangles, blends, .. } = cut;
    let mesh = Mesh {
        origin: model.mesh.origin,
        positions: vertices.positions.into(),
        triangles: triangles.corners.into(),
        normals: vertices.normals.map(Shared::new),
        uvs: vertices.uvs.map(Shared::new),
        colors: vertices.colors.map(Shared::new),
        diagonals: Some(triangles.diagonals.into()),
        ..Mesh::default()
    };
    let links = Links {
        point_count: model.links.point_count,
        point_of_vertex: Some(vertices.points.into()),
        blends: blends.into(),
        cell_of_primitive: Some(triangles.cells.into()),
    };
    Ok(Model { mesh, links, parts: Arc::new(parts), ..model.clone() })
}

/// The per-vertex arrays of the clipped mesh.
struct Vertices {
    positions: Vec<Vec3>,
    points: Vec<u32>,
    normals: Option<Vec<Vec3>>,
    uvs: Option<Vec<Vec2>>,
    colors: Option<Vec<[u8; 4]>>,
}

impl Vertices {
    fn copied(model: &Model, vertices: &[u32]) -> Self {
        fn copy<T: Copy + Send + Sync>(values: &[T], vertices: &[u32]) -> Vec<T> {
            vertices.par_iter().with_min_len(1 << 14).map(|&vertex| values[vertex as usize]).collect()
        }
        let mesh = &model.mesh;
        Self {
            positions: copy(&mesh.positions, vertices),
            points: model
                .links
                .point_of_vertex
                .as_ref()
                .map_or_else(|| vertices.to_vec(), |points| copy(points, vertices)),
            normals: mesh.normals.as_ref().map(|normals| copy(normals, vertices)),
            uvs: mesh.uvs.as_ref().map(|uvs| copy(uvs, vertices)),
            colors: mesh.colors.as_ref().map(|colors| copy(colors, vertices)),
        }
    }

    fn push(&mut self, position: Vec3, point: u32, normal: Vec3, uv: Vec2, color: [u8; 4]) -> u32 {
        self.positions.push(position);
        self.points.push(point);
        self.normals.iter_mut().for_each(|normals| normals.push(normal));
        self.uvs.iter_mut().for_each(|uvs| uvs.push(uv));
        self.colors.iter_mut().for_each(|colors| colors.push(color));
        self.points.len() as u32 - 1
    }
}

struct Cut<'a> {
    model: &'a Model,
    plane: &'a Plane,
    /// Of each of the model's vertices.
    sides: Vec<Side>,
    kept: Subset,
    vertices: Vertices,
    triangles: Triangles,
    blends: Vec<Blend>,
    /// The point where the plane crosses the line between two others.
    point_on: FxHashMap<Edge, u32>,
    /// The new vertex between two of the model's.
    vertex_on: FxHashMap<Edge, u32>,
}

impl<'a> Cut<'a> {
    fn new(model: &'a Model, plane: &'a Plane) -> Self {
        let sides: Vec<_> = model.mesh.positions.par_iter().map(|&position| plane.side(position)).collect();
        let kept: Vec<_> = (0..sides.len() as u32).filter(|&vertex| sides[vertex as usize] != Side::Removed).collect();
        Self {
            model,
            plane,
            kept: Subset::new(sides.len(), &kept),
            sides,
            vertices: Vertices::copied(model, &kept),
            triangles: Triangles::default(),
            blends: model.links.blends.to_vec(),
            point_on: FxHashMap::default(),
            vertex_on: FxHashMap::default(),
        }
    }

    fn blend(&mut self, from: u32, to: u32, t: f64) -> u32 {
        self.blends.push(Blend { from, to, t });
        (self.model.links.point_count + self.blends.len() - 1) as u32
    }

    fn crossing_point(&mut self, edge @ [from, to]: Edge, t: f64) -> u32 {
        if from == to {
            return from;
        }
        let point = self.point_on.get(&edge).copied().unwrap_or_else(|| self.blend(from, to, t));
        self.point_on.insert(edge, point);
        point
    }

    fn diagonals(&self, triangle: usize) -> u8 {
        self.model.mesh.diagonals.as_ref().map_or(0, |diagonals| diagonals[triangle])
    }

    /// Adds what is left of each part, and tells where that is.
    fn cut_skin(&mut self) -> Vec<Range<usize>> {
        const RUN: usize = 1 << 14;
        let sort_part = |part: &crate::data::Part| -> Vec<_> {
            let starts = part.triangles.clone().into_par_iter().step_by(RUN);
            starts.map(|start| self.sort_out(start..part.triangles.end.min(start + RUN))).collect()
        };
        let parts: Vec<_> = self.model.parts.par_iter().map(sort_part).collect();
        let most = parts.iter().flatten().map(|(whole, crossed)| whole.corners.len() + 2 * crossed.len()).sum();
        self.triangles = Triangles::with_capacity(most);
        let add_part = |runs: Vec<(Triangles, Vec<usize>)>| {
            let start = self.triangles.corners.len();
            for (whole, crossed) in runs {
                self.triangles.append(whole);
                crossed.into_iter().for_each(|triangle| self.cut_triangle(triangle));
            }
            start..self.triangles.corners.len()
        };
        parts.into_iter().map(add_part).collect()
    }

    /// The triangles that are kept whole, and those that the plane crosses.
    fn sort_out(&self, run: Range<usize>) -> (Triangles, Vec<usize>) {
        let (mut whole, mut crossed) = (Triangles::default(), Vec::new());
        for triangle in run {
            let corners = self.model.mesh.triangles[triangle];
            let [a, b, c] = corners.map(|vertex| self.sides[vertex as usize]);
            let cell = self.model.links.cell(triangle);
            let is_whole = match (a.min(b).min(c), a.max(b).max(c)) {
                (Side::Kept, Side::Removed) => {
                    crossed.push(triangle);
                    false
                }
                (Side::Kept, _) => true,
                // A volume cell's face in the plane goes with its cell, or comes back as the filling.
                (_, Side::On) => !self.model.cells.as_ref().is_some_and(|cells| form(cells, cell).is_volume()),
                _ => false,
            };
            if is_whole {
                whole.push(corners.map(|vertex| self.kept.rank(vertex)), self.diagonals(triangle), cell as u32);
            }
        }
        (whole, crossed)
    }

    fn cut_triangle(&mut self, triangle: usize) {
        // Each corner that is left, with whether the side that starts there is a diagonal.
        let mut ring = Vec::with_capacity(4);
        for (index, (from, to)) in sides(&self.model.mesh.triangles[triangle]).enumerate() {
            let is_diagonal = self.diagonals(triangle) >> index & 1;
            let ends = (self.sides[from as usize], self.sides[to as usize]);
            if ends.0 != Side::Removed {
                ring.push((self.kept.rank(from), if ends == (Side::On, Side::Removed) { 0 } else { is_diagonal }));
            }
            match ends {
                (Side::Kept, Side::Removed) => ring.push((self.crossing_vertex([from, to]), 0)),
                (Side::Removed, Side::Kept) => ring.push((self.crossing_vertex([to, from]), is_diagonal)),
                _ => {}
            }
        }
        let cell = self.model.links.cell(triangle) as u32;
        let mut add = |corners: [(u32, u8); 3], diagonals: u8| {
            let inherited = corners[0].1 | corners[1].1 << 1 | corners[2].1 << 2;
            self.triangles.push(corners.map(|(vertex, _)| vertex), inherited | diagonals, cell);
        };
        add([ring[0], ring[1], ring[2]], if ring.len() == 4 { 0b100 } else { 0 });
        if ring.len() == 4 {
            add([ring[0], ring[2], ring[3]], 0b001);
        }
    }

    fn crossing_vertex(&mut self, edge: Edge) -> u32 {
        if let Some(&vertex) = self.vertex_on.get(&edge) {
            return vertex;
        }
        let Model { mesh, links, .. } = self.model;
        let [from, to] = edge.map(|vertex| vertex as usize);
        let (t, position) = self.plane.crossing(mesh.positions[from], mesh.positions[to]);
        let point = self.crossing_point([from, to].map(|vertex| links.point(vertex) as u32), t);
        let t = t as f32;
        let normal =
            mesh.normals.as_ref().map(|normals| normals[from].lerp(normals[to], t).normalize_or(normals[from]));
        let uv = mesh.uvs.as_ref().map(|uvs| uvs[from].lerp(uvs[to], t));
        let color = mesh.colors.as_ref().map(|colors| {
            let [from, to] = [from, to].map(|vertex| Vec4::from(colors[vertex].map(f32::from)));
            from.lerp(to, t).round().to_array().map(|channel| channel as u8)
        });
        let vertex = self.vertices.push(
            position,
            point,
            normal.unwrap_or_default(),
            uv.unwrap_or_default(),
            color.unwrap_or_default(),
        );
        self.vertex_on.insert(edge, vertex);
        vertex
    }

    fn fill(&mut self, cells: &Cells) {
        let runs = section::cut_cells(cells, self.plane, |edge| self.point_on.contains_key(&edge));
        let mut vertex_on = FxHashMap::default();
        let mut ring = Vec::new();
        for (cell, edges) in runs.iter().flat_map(section::Polygons::iter) {
            ring.clear();
            for &edge in edges {
                ring.push(*vertex_on.entry(edge).or_insert_with(|| {
                    let (t, position) =
                        self.plane.crossing(cells.point(edge[0] as usize), cells.point(edge[1] as usize));
                    let point = self.crossing_point(edge, t);
                    self.filling_vertex(position, point)
                }));
            }
            self.fill_polygon(&ring, cell);
        }
    }

    fn filling_vertex(&mut self, position: Vec3, point: u32) -> u32 {
        self.vertices.push(position, point, self.plane.normal.as_vec3(), Vec2::ZERO, [255; 4])
    }

    /// A fan from the middle contours a many-sided cut more evenly than slivers between its corners would.
    fn fill_polygon(&mut self, ring: &[u32], cell: u32) {
        /// Bounds the chain of blends that makes the middle.
        const MAX_FAN: usize = 64;
        let position = |vertex: u32| self.vertices.positions[vertex as usize];
        let middle = ring.iter().map(|&vertex| position(vertex).as_dvec3()).sum::<DVec3>() / ring.len() as f64;
        let faces_middle = |(a, b): (u32, u32)| {
            (position(a).as_dvec3() - middle).cross(position(b).as_dvec3() - middle).dot(self.plane.normal) >= 0.0
        };
        if !(5..=MAX_FAN).contains(&ring.len()) || !sides(ring).all(faces_middle) {
            return triangulate_polygon(ring, position, |corners, diagonals| {
                self.triangles.push(corners, diagonals, cell)
            });
        }
        let mut mean = self.vertices.points[ring[0] as usize];
        for (index, &vertex) in ring.iter().enumerate().skip(1) {
            mean = self.blend(mean, self.vertices.points[vertex as usize], 1.0 / (index + 1) as f64);
        }
        let hub = self.filling_vertex(middle.as_vec3(), mean);
        sides(ring).for_each(|(a, b)| self.triangles.push([a, b, hub], 0b110, cell));
    }
}
