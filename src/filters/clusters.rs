//! Boxes around short runs of triangles, by which a renderer leaves out many at once.

use std::ops::Range;

use glam::{Vec3, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::order::spatial_order;

/// A cluster grows by this many triangles at a time.
const GROUP: usize = 8;
const TRIANGLES_PER_TASK: usize = 1 << 15;
/// A group that is this many times the size of the one before it probably leaps to another place.
const LEAP: f32 = 4.0;

/// All of a mesh's triangles.
pub struct Clusters {
    /// In the order of their triangles.
    pub list: Vec<Cluster>,
    /// Without it, the clusters are runs of the mesh's own list.
    pub packing: Option<Packing>,
}

/// The triangles with neighbours together, over vertices that each cluster has to itself. It is quicker to draw.
pub struct Packing {
    /// For each triangle, its index in the mesh, which is in the same part, and its corners among its cluster's vertices.
    pub indices: Vec<u32>,
    pub corners: Vec<[u16; 3]>,
    /// The x, y and z of eight vertices at a time.
    pub vertices: Vec<[[f32; 8]; 3]>,
}

impl Clusters {
    pub fn in_order(positions: &[Vec3], triangles: &[[u32; 3]]) -> Self {
        let tasks = triangles.par_chunks(TRIANGLES_PER_TASK).enumerate();
        let list = tasks.flat_map_iter(|(task, some)| Cluster::all(positions, some, task * TRIANGLES_PER_TASK));
        Self { list: list.collect(), packing: None }
    }

    /// `parts` are runs that follow one another and make up `triangles`.
    pub fn packed(positions: &[Vec3], triangles: &[[u32; 3]], parts: &[Range<usize>]) -> Self {
        let mut indices: Vec<u32> = (0..triangles.len() as u32).collect();
        for part in parts.iter().filter(|part| part.len() > Cluster::MAX_TRIANGLES) {
            let corner = |triangle: &[u32; 3]| Vec3A::from(positions[triangle[0] as usize]);
            let order = spatial_order(triangles[part.clone()].iter().map(corner));
            indices[part.clone()].iter_mut().zip(order).for_each(|(index, at)| *index = part.start as u32 + at);
        }
        let sorted: Vec<_> = indices.iter().map(|&index| triangles[index as usize]).collect();
        let (mut list, mut numbers) = (Self::in_order(positions, &sorted).list, FxHashMap::default());
        let (mut corners, mut vertices) = (Vec::with_capacity(sorted.len()), Vec::new());
        for cluster in &mut list {
            let mut own = Vec::new();
            numbers.clear();
            let mut number = |vertex: u32| {
                *numbers.entry(vertex).or_insert_with(|| {
                    own.push(positions[vertex as usize]);
                    own.len() as u16 - 1
                })
            };
            let range = cluster.triangles.start as usize..cluster.triangles.end as usize;
            corners.extend(sorted[range].iter().map(|triangle| triangle.map(&mut number)));
            let eight = |some: &[Vec3]| [0, 1, 2].map(|axis| std::array::from_fn(|at| some[at % some.len()][axis]));
            cluster.vertices.start = vertices.len() as u32;
            vertices.extend(own.chunks(8).map(eight));
            cluster.vertices.end = vertices.len() as u32;
        }
        Self { list, packing: Some(Packing { indices, corners, vertices }) }
    }
}

/// Triangles that follow one another, and that lie together if the mesh lists neighbours together.
#[derive(Clone, Debug)]
pub struct Cluster {
    pub triangles: Range<u32>,
    /// Into [`Packing::vertices`].
    pub vertices: Range<u32>,
    pub min: Vec3,
    pub max: Vec3,
}

impl Cluster {
    pub const MAX_TRIANGLES: usize = 128;

    fn all(positions: &[Vec3], triangles: &[[u32; 3]], first: usize) -> Vec<Self> {
        let (mut clusters, mut last_size) = (Vec::<Self>::new(), 0.0);
        for (start, group) in (first as u32..).step_by(GROUP).zip(triangles.chunks(GROUP)) {
            let corners = group.as_flattened().iter().map(|&vertex| Vec3A::from(positions[vertex as usize]));
            let (min, max) =
                corners.fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), at| (at.min(min), at.max(max)));
            let (size, end) = ((max - min).max_element(), start + group.len() as u32);
            let (min, max) = (Vec3::from(min), Vec3::from(max));
            match clusters.last_mut() {
                Some(last)
                    if last.triangles.len() < Self::MAX_TRIANGLES
                        && size.max(last_size) <= LEAP * size.min(last_size)
                        && (min - last.max).max(last.min - max).max_element() <= size =>
                {
                    (last.triangles.end, last.min, last.max) = (end, last.min.min(min), last.max.max(max));
                }
                _ => clusters.push(Self { triangles: start..end, vertices: 0..0, min, max }),
            }
            last_size = size;
        }
        clusters
    }
}
