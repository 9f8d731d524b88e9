//! The vertices of a clipped mesh.

use glam::{Vec2, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::base::{CHUNK, Progress, Result};
use crate::data::{Blend, Geometry, Links, Mesh, Model, Shared};
use crate::filters::extract::cut::{Edge, Plane, Rim, between, share};
use crate::filters::skin::subset::Subset;

/// Where a vertex is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Kept,
    On,
    Removed,
}

/// Those of a model's vertices that are kept, and then the new ones.
pub struct Vertices<'a> {
    model: &'a Model,
    plane: &'a Plane,
    /// Of each of the model's vertices.
    sides: Vec<Side>,
    kept: Subset,
    positions: Vec<Vec3>,
    points: Vec<u32>,
    normals: Option<Vec<Vec3>>,
    uvs: Option<Vec<Vec2>>,
    second_uvs: Option<Vec<Vec2>>,
    tangents: Option<Vec<Vec4>>,
    colors: Option<Vec<[u8; 4]>>,
    blends: Vec<Blend>,
    /// The point where the plane crosses the line between two others.
    point_on: FxHashMap<Edge, u32>,
    /// The new vertex between two of the model's.
    vertex_on: FxHashMap<Edge, u32>,
}

impl<'a> Vertices<'a> {
    pub fn new(model: &'a Model, plane: &'a Plane, progress: &Progress) -> Result<Self> {
        fn copy<T: Copy + Send + Sync>(values: &[T], vertices: &[u32], progress: &Progress) -> Result<Vec<T>> {
            progress.check()?;
            Ok(vertices.par_iter().with_min_len(CHUNK).map(|&vertex| values[vertex as usize]).collect())
        }
        let side = |&position: &Vec3| match plane.distance(position) {
            ..0.0 => Side::Kept,
            0.0 => Side::On,
            _ => Side::Removed,
        };
        let Model { mesh, links, .. } = model;
        let sides: Vec<_> = mesh.positions.par_iter().with_min_len(CHUNK).map(side).collect();
        progress.check()?;
        let kept: Vec<_> = (0..sides.len() as u32).filter(|&vertex| sides[vertex as usize] != Side::Removed).collect();
        Ok(Self {
            model,
            plane,
            kept: Subset::new(sides.len(), &kept),
            sides,
            positions: copy(&mesh.positions, &kept, progress)?,
            normals: mesh.normals.as_ref().map(|normals| copy(normals, &kept, progress)).transpose()?,
            uvs: mesh.uvs.as_ref().map(|uvs| copy(uvs, &kept, progress)).transpose()?,
            second_uvs: mesh.second_uvs.as_ref().map(|uvs| copy(uvs, &kept, progress)).transpose()?,
            tangents: mesh.tangents.as_ref().map(|tangents| copy(tangents, &kept, progress)).transpose()?,
            colors: mesh.colors.as_ref().map(|colors| copy(colors, &kept, progress)).transpose()?,
            points: match &links.point_of_vertex {
                Some(points) => copy(points, &kept, progress)?,
                None => kept,
            },
            blends: links.blends.to_vec(),
            point_on: FxHashMap::default(),
            vertex_on: FxHashMap::default(),
        })
    }

    #[inline]
    pub fn side(&self, vertex: u32) -> Side {
        self.sides[vertex as usize]
    }

    /// The new number of a vertex that is not removed.
    #[inline]
    pub fn number(&self, vertex: u32) -> u32 {
        self.kept.rank(vertex)
    }

    /// The old numbers of the vertices that are not removed.
    pub fn kept(&self) -> Vec<u32> {
        self.kept.members()
    }

    /// The new vertex between a kept vertex and a removed one.
    pub fn crossing(&mut self, edge: Edge) -> u32 {
        if let Some(&vertex) = self.vertex_on.get(&edge) {
            return vertex;
        }
        let Model { mesh, links, .. } = self.model;
        let [from, to] = edge.map(|vertex| vertex as usize);
        let ends = [mesh.positions[from], mesh.positions[to]];
        let heights = ends.map(|end| self.plane.distance(end));
        let point = match [from, to].map(|vertex| links.point(vertex) as u32) {
            [from, to] if from == to => from,
            [from, to] => *self.point_on.entry([from, to]).or_insert_with(|| {
                self.blends.push(Blend { from, to, t: share(heights) });
                (links.point_count + self.blends.len() - 1) as u32
            }),
        };
        let t = share(heights) as f32;
        self.positions.push(between(ends, heights));
        self.points.push(point);
        if let Some((new, old)) = self.normals.as_mut().zip(mesh.normals.as_ref()) {
            new.push(old[from].lerp(old[to], t).normalize_or(old[from]));
        }
        let uv_sets =
            [self.uvs.as_mut().zip(mesh.uvs.as_ref()), self.second_uvs.as_mut().zip(mesh.second_uvs.as_ref())];
        for (new, old) in uv_sets.into_iter().flatten() {
            new.push(old[from].lerp(old[to], t));
        }
        if let Some((new, old)) = self.tangents.as_mut().zip(mesh.tangents.as_ref()) {
            new.push(old[from].lerp(old[to], t));
        }
        if let Some((new, old)) = self.colors.as_mut().zip(mesh.colors.as_ref()) {
            let [from, to] = [from, to].map(|vertex| Vec4::from(old[vertex].map(f32::from)));
            new.push(from.lerp(to, t).round().to_array().map(|channel| channel as u8));
        }
        self.vertex_on.insert(edge, self.points.len() as u32 - 1);
        self.points.len() as u32 - 1
    }

    /// Where the plane has met the mesh so far.
    pub fn rim(&self) -> Rim {
        let on_plane = (0..self.sides.len()).filter(|&vertex| self.sides[vertex] == Side::On);
        let mut rim = Rim::default();
        on_plane.for_each(|vertex| rim.add([self.model.links.point(vertex) as u32; 2]));
        self.point_on.keys().for_each(|&edge| rim.add(edge));
        rim
    }

    /// Adds the vertices of a filling, and gives the number of the first.
    pub fn append(&mut self, Geometry { mesh, links }: &Geometry) -> u32 {
        let (first, shift) = (self.positions.len(), self.blends.len() as u32);
        let moved = |point: u32| if point as usize >= links.point_count { point + shift } else { point };
        self.blends.extend(links.blends.iter().map(|&Blend { from, to, t }| Blend {
            from: moved(from),
            to: moved(to),
            t,
        }));
        self.points.extend((0..mesh.positions.len()).map(|vertex| moved(links.point(vertex) as u32)));
        self.positions.extend(mesh.positions.iter());
        let count = self.positions.len();
        self.normals.iter_mut().for_each(|normals| normals.resize(count, self.plane.normal.as_vec3()));
        self.uvs.iter_mut().chain(&mut self.second_uvs).for_each(|uvs| uvs.resize(count, Vec2::ZERO));
        self.tangents.iter_mut().for_each(|tangents| tangents.resize(count, Vec4::ZERO));
        self.colors.iter_mut().for_each(|colors| colors.resize(count, [255; 4]));
        first as u32
    }

    /// The primitives of `mesh` over these vertices. The links lack their cells.
    pub fn finish(self, mesh: Mesh) -> Geometry {
        let mesh = Mesh {
            positions: self.positions.into(),
            normals: self.normals.map(Shared::new),
            uvs: self.uvs.map(Shared::new),
            second_uvs: self.second_uvs.map(Shared::new),
            tangents: self.tangents.map(Shared::new),
            colors: self.colors.map(Shared::new),
            ..mesh
        };
        let links =
            Links { point_of_vertex: Some(self.points.into()), blends: self.blends.into(), ..self.model.links.clone() };
        Geometry { mesh, links }
    }
}
