//! A model while it is being read, and the steps that finish it, whatever its format.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::faces::Faces;
use super::loose::Loose;
use super::variants::Variants;
use crate::base::{Error, Progress, Result};
use crate::data::{Bounds, Field, Links, Location, Material, Mesh, Model, ModelKind, Node, Part, Warning};
use crate::formats::limits::{MAX_POINTS, MAX_TRIANGLES};

/// Past this many runs, triangles are regrouped, since each part costs a draw call.
const MAX_RUNS: usize = 1024;

/// A per-vertex array is empty where the file has none.
#[derive(Default)]
pub struct ModelBuilder {
    pub origin: DVec3,
    pub positions: Vec<Vec3>,
    /// A corner whose normal is zero or not finite gets its face's.
    pub normals: Vec<Vec3>,
    /// Whether faces are flat even if no normal at all is usable. Otherwise such a mesh is left without normals.
    pub flat_by_default: bool,
    pub uvs: Vec<Vec2>,
    pub second_uvs: Vec<Vec2>,
    pub tangents: Vec<Vec4>,
    pub colors: Vec<[u8; 4]>,
    pub faces: Faces,
    pub lines: Loose<2>,
    /// A file with no faces, lines or points is a cloud of all its vertices.
    pub points: Loose<1>,
    pub parts: Vec<Part>,
    pub nodes: Vec<Node>,
    pub materials: Vec<Material>,
    /// Over the file's points and cells.
    pub fields: Vec<Field>,
    /// The numbers of the file's faces that gave no triangle, in order.
    pub skipped_faces: Vec<u32>,
    pub warnings: Vec<Warning>,
    /// The point behind each vertex that was added by splitting.
    pub copied_points: Vec<u32>,
}

/// Refuses a mesh that is past the limits.
pub fn check_size(points: usize, triangles: usize) -> Result<()> {
    match (points > MAX_POINTS, triangles > MAX_TRIANGLES) {
        (true, _) => Err(Error::new(format!("there are more than the limit of {MAX_POINTS} points"))),
        (_, true) => Err(Error::new(format!("there are more than the limit of {MAX_TRIANGLES} triangles"))),
        _ => Ok(()),
    }
}

/// The material under vertex colours and bare pictures, which shows them as they are.
pub fn white() -> Material {
    Material { ambient: Vec3::ONE, diffuse: Vec4::ONE, ..Material::default() }
}

/// A fan's normal, as long as twice its area.
pub fn area_normal(positions: &[Vec3], fan: &[[u32; 3]]) -> DVec3 {
    let corners = fan.iter().map(|triangle| triangle.map(|vertex| positions[vertex as usize].as_dvec3()));
    corners.map(|[a, b, c]| (b - a).cross(c - a)).sum()
}

impl ModelBuilder {
    /// Gives the triangles added since the last call this node and material.
    pub fn end_run(&mut self, node: Option<usize>, material: Option<usize>, has_uvs: bool) {
        let triangles = self.parts.last().map_or(0, |part| part.triangles.end)..self.faces.triangles.len();
        match self.parts.last_mut() {
            _ if triangles.is_empty() => {}
            Some(last) if look(last) == (node, material, has_uvs) => last.triangles.end = triangles.end,
            _ => self.parts.push(Part { triangles, node, material, has_uvs }),
        }
    }

    /// Adds the vertices that `variants` split off, once the faces hold its provisional numbers.
    pub fn split<Key: Copy + Default + PartialEq + Send + Sync>(&mut self, variants: &Variants<Key>) {
        fn append<T: Copy>(values: &mut Vec<T>, copied: &[u32]) {
            if !values.is_empty() {
                values.reserve_exact(copied.len());
                copied.iter().for_each(|&vertex| values.push(values[vertex as usize]));
            }
        }
        let copied = variants.settle(self.faces.triangles.as_flattened_mut());
        let point_count = self.point_count();
        for &vertex in copied {
            let earlier_copy = (vertex as usize).checked_sub(point_count);
            self.copied_points.push(earlier_copy.map_or(vertex, |copy| self.copied_points[copy]));
        }
        append(&mut self.positions, copied);
        append(&mut self.normals, copied);
        append(&mut self.uvs, copied);
        append(&mut self.second_uvs, copied);
        append(&mut self.tangents, copied);
        append(&mut self.colors, copied);
    }

    /// The material of each run of triangles, segments and points.
    pub fn material_uses(&mut self) -> impl Iterator<Item = &mut Option<usize>> {
        let loose = self.lines.runs.iter_mut().chain(&mut self.points.runs).map(|(_, material)| material);
        self.parts.iter_mut().map(|part| &mut part.material).chain(loose)
    }

    fn point_count(&self) -> usize {
        self.positions.len() - self.copied_points.len()
    }

    /// Gives each face one colour.
    pub fn paint_faces(&mut self, colors: &[[u8; 4]]) {
        let mut variants = Variants::default();
        variants.cover(self.positions.len());
        for (fan, &color) in self.faces.fans().zip(colors) {
            fan.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = variants.vertex(*vertex, color));
        }
        self.split(&variants);
        self.colors = variants.keys().collect();
    }

    /// Scanners write their colours both to a picture and to the vertices, and the two multiplied are too dark.
    pub fn prefer_pictures_to_colors(&mut self) {
        let is_textured = |part: &Part| part.material.is_some_and(|index| self.materials[index].texture.is_some());
        if !self.parts.is_empty() && self.parts.iter().all(|part| part.has_uvs && is_textured(part)) {
            let colors = std::mem::take(&mut self.colors);
            if colors.iter().any(|color| *color != colors[0]) {
                self.warnings.push(Warning::new("the vertex colours are not drawn, since the model has a texture"));
            }
        }
    }

    fn mend_normals(&mut self) {
        let normalize = |normal: &mut Vec3| {
            *normal = normal.normalize_or_zero();
            usize::from(*normal != Vec3::ZERO)
        };
        let usable: usize = self.normals.par_iter_mut().with_min_len(1 << 14).map(normalize).sum();
        if usable == self.positions.len() {
            return;
        }
        if usable == 0 && (!self.flat_by_default || self.faces.triangles.is_empty()) {
            return self.normals = Vec::new();
        }
        self.normals.resize(self.positions.len(), Vec3::ZERO);
        let mut variants = Variants::default();
        variants.cover(self.positions.len());
        let is_lacking = |vertex: u32| self.normals[vertex as usize] == Vec3::ZERO;
        for fan in self.faces.fans().filter(|fan| fan.as_flattened().iter().any(|&vertex| is_lacking(vertex))) {
            let normal = area_normal(&self.positions, fan).normalize_or(DVec3::Z).as_vec3();
            for vertex in fan.as_flattened_mut().iter_mut().filter(|vertex| is_lacking(**vertex)) {
                *vertex = variants.vertex(*vertex, normal);
            }
        }
        self.split(&variants);
        // Each vertex has either a normal of its own or a face's, or is unused.
        let mend = |(own, flat): (&mut Vec3, Vec3)| *own = (*own + flat).normalize_or(Vec3::Z);
        self.normals.par_iter_mut().zip(variants.keys()).for_each(mend);
    }

    /// The face behind each triangle, where a field needs it.
    fn cell_of_primitive(&mut self, will_regroup: bool) -> Option<Vec<u32>> {
        let has_cell_field = self.fields.iter().any(|field| field.location == Location::Cell);
        let is_one_to_one = !will_regroup && self.faces.are_all_triangles() && self.skipped_faces.is_empty();
        (has_cell_field && !is_one_to_one).then(|| {
            let faces = (0..).filter(|face| self.skipped_faces.binary_search(face).is_err());
            self.faces.fans().zip(faces).flat_map(|(fan, face)| std::iter::repeat_n(face, fan.len())).collect()
        })
    }

    /// A model of the kind [`ModelKind::Surface`] becomes a survey if it is in map coordinates.
    pub fn finish(mut self, kind: ModelKind, progress: &Progress) -> Result<Model> {
        if self.positions.is_empty() {
            return Err(Error::new("the file has no faces, lines or points"));
        }
        progress.check()?;
        self.mend_normals();
        progress.check()?;
        for uvs in [&mut self.uvs, &mut self.second_uvs] {
            uvs.par_iter_mut().with_min_len(1 << 16).filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Vec2::ZERO);
        }
        if !self.colors.is_empty() && self.parts.iter().any(|part| part.material.is_none()) {
            self.parts.iter_mut().for_each(|part| part.material = part.material.or(Some(self.materials.len())));
            self.materials.push(white());
        }
        let point_count = self.point_count();
        let point_of_vertex = (!self.copied_points.is_empty() && !self.fields.is_empty())
            .then(|| Arc::new((0..point_count as u32).chain(self.copied_points.iter().copied()).collect()));
        let point_count = if self.fields.is_empty() { self.positions.len() } else { point_count };

        let will_regroup = self.parts.len() > MAX_RUNS;
        let mut cell_of_primitive = self.cell_of_primitive(will_regroup);
        let (mut triangles, mut diagonals) = self.faces.triangulate(&self.positions, progress)?;
        if will_regroup {
            self.parts.sort_by_key(look);
            triangles = in_order_of(&self.parts, &triangles);
            diagonals = diagonals.map(|bits| in_order_of(&self.parts, &bits));
            cell_of_primitive = cell_of_primitive.map(|cells| in_order_of(&self.parts, &cells));
            self.parts = joined(&self.parts);
        }
        let mesh = Mesh {
            origin: self.origin,
            positions: Arc::new(self.positions),
            triangles: Arc::new(triangles),
            normals: if_any(self.normals),
            uvs: if_any(self.uvs),
            second_uvs: if_any(self.second_uvs),
            tangents: if_any(self.tangents),
            colors: if_any(self.colors),
            diagonals: diagonals.map(Arc::new),
            ..Mesh::default()
        };
        let cell_of_primitive = cell_of_primitive.map(Arc::new);
        let links = Links { point_count, point_of_vertex, cell_of_primitive, ..Links::default() };
        let no_triangles = Mesh { origin: mesh.origin, ..Mesh::default() };
        let lines = self.lines.finish(&mesh, &links, &self.materials);
        let has_faces = !mesh.triangles.is_empty();
        let is_cloud =
            !has_faces && lines.is_none() && (self.points.items.is_empty() || self.points.lists_all(point_count));
        let points = if is_cloud {
            self.fields.retain(|field| field.location == Location::Point);
            Some(self.points.into_cloud(mesh.clone(), &self.materials))
        } else {
            self.points.finish(&mesh, &links, &self.materials)
        };
        let mut model = Model {
            lines,
            points,
            parts: Arc::new(self.parts),
            nodes: Arc::new(self.nodes),
            materials: Arc::new(self.materials),
            fields: self.fields,
            links,
            warnings: self.warnings,
            ..Model::from_mesh(kind, if has_faces { mesh } else { no_triangles })
        };
        if kind == ModelKind::Surface && is_on_map(&model) {
            model.kind = ModelKind::Survey;
        }
        Ok(model)
    }
}

/// Whether y is a northing: far from zero for the model's size, and too large to be its height while z could be.
fn is_on_map(model: &Model) -> bool {
    const LEAST_MAP_COORDINATE: f64 = 1000.0;
    const HIGHEST_GROUND: f64 = 9000.0;
    let others = model.lines.iter().chain(&model.points).map(|geometry| &geometry.mesh);
    let meshes = std::iter::once(&model.mesh).chain(others);
    // Some thousands of vertices tell as much as all of them.
    let sample = |mesh: &Mesh| {
        let vertices = (0..mesh.positions.len() as u32).step_by(mesh.positions.len() / 4096 + 1);
        Bounds::of(vertices.map(|vertex| mesh.point(vertex)))
    };
    let bounds = meshes.map(sample).fold(Bounds::EMPTY, Bounds::union);
    let DVec3 { x, y, z } = bounds.center().abs();
    let is_far = y > HIGHEST_GROUND || x.min(y) > LEAST_MAP_COORDINATE;
    is_far && y > 2.0 * bounds.size().max_element() && y > 4.0 * z
}

fn look(part: &Part) -> (Option<usize>, Option<usize>, bool) {
    (part.node, part.material, part.has_uvs)
}

fn if_any<T>(values: Vec<T>) -> Option<Arc<Vec<T>>> {
    (!values.is_empty()).then(|| Arc::new(values))
}

fn in_order_of<T: Copy>(parts: &[Part], per_triangle: &[T]) -> Vec<T> {
    parts.iter().flat_map(|part| &per_triangle[part.triangles.clone()]).copied().collect()
}

/// The parts once their triangles are in their order, with like neighbours made one.
fn joined(parts: &[Part]) -> Vec<Part> {
    let mut end = 0;
    let join = |runs: &[Part]| {
        let start = end;
        end += runs.iter().map(|run| run.triangles.len()).sum::<usize>();
        Part { triangles: start..end, ..runs[0] }
    };
    parts.chunk_by(|a, b| look(a) == look(b)).map(join).collect()
}
