//! A model while it is being read, and the steps that finish it, whatever its format.

use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::faces::Faces;
use super::variants::Variants;
use crate::base::{Error, Result};
use crate::data::{Field, Links, Location, Material, Mesh, Model, ModelKind, Node, Part, Warning};
use crate::formats::limits::{MAX_POINTS, MAX_TRIANGLES};

/// Past this many runs, triangles are regrouped, since each part costs a draw call.
const MAX_RUNS: usize = 1024;

/// A per-vertex array is empty where the file has none.
#[derive(Default)]
pub struct Draft {
    pub origin: DVec3,
    pub positions: Vec<Vec3>,
    /// A corner whose normal is zero or not finite gets its face's.
    pub normals: Vec<Vec3>,
    /// Whether faces are flat even if no normal at all is usable. Otherwise such a mesh is left without normals.
    pub flat_by_default: bool,
    pub uvs: Vec<Vec2>,
    pub colors: Vec<[u8; 4]>,
    pub faces: Faces,
    pub parts: Vec<Part>,
    pub nodes: Vec<Node>,
    pub materials: Vec<Material>,
    /// Over the file's points and faces.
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

/// A colour from 0 to 1, in eight bits.
pub fn to_bytes(color: Vec4) -> [u8; 4] {
    (color * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

/// Colours that count to `least_full`, or to 255 or 65535 if their values show that they do. NaN is white.
pub fn colors_to_bytes(colors: Vec<Vec4>, least_full: f32) -> Vec<[u8; 4]> {
    let greatest = colors.iter().fold(0.0, |greatest, color| color.truncate().max_element().max(greatest));
    let full = [1.0, 255.0].into_iter().find(|&full| full >= least_full && greatest < 2.0 * full).unwrap_or(65535.0);
    // Some exporters write 0 in an alpha channel that they do not use, and others count it to 1 whatever the colours do.
    let opaque = match colors.iter().fold(0.0, |greatest, color| color.w.max(greatest)) {
        0.0 => 0.0,
        ..=1.0 => 1.0,
        _ => full,
    };
    let scaled = colors.into_iter().map(|color| color / Vec3::splat(full).extend(opaque));
    scaled.map(|color| to_bytes(Vec4::select(color.is_nan_mask(), Vec4::ONE, color))).collect()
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

impl Draft {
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
        append(&mut self.colors, copied);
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
        if self.parts.iter().all(|part| part.has_uvs && is_textured(part)) {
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
        if usable == 0 && !self.flat_by_default {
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

    pub fn finish(mut self, kind: ModelKind) -> Model {
        self.mend_normals();
        self.uvs.par_iter_mut().with_min_len(1 << 16).filter(|uv| !uv.is_finite()).for_each(|uv| *uv = Vec2::ZERO);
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
        let (mut triangles, mut diagonals) = self.faces.triangulate(&self.positions);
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
            colors: if_any(self.colors),
            diagonals: diagonals.map(Arc::new),
            ..Mesh::default()
        };
        Model {
            parts: Arc::new(self.parts),
            nodes: Arc::new(self.nodes),
            materials: Arc::new(self.materials),
            fields: self.fields,
            links: Links {
                point_count,
                point_of_vertex,
                cell_of_primitive: cell_of_primitive.map(Arc::new),
                ..Links::default()
            },
            warnings: self.warnings,
            ..Model::from_mesh(kind, mesh)
        }
    }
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
