//! Flat, smooth and creased normals.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec3A};
use rayon::prelude::*;

use super::CHUNK;
use super::buckets::Buckets;
use super::split::{unwelded, with_copies};
use super::weld::{first_at_same_position, seals};
use crate::data::{Mesh, Model, choice};

choice! {
    /// Where a mesh's normals come from.
    pub enum NormalMode {
        /// The file's own, or where it has none, those that suit its kind.
        #[default]
        File = "file",
        Flat = "flat",
        /// The mean of the unit normals of the faces that meet at a position.
        Smooth = "smooth",
        /// Smooth, except across edges that are sharper than the crease angle.
        Crease = "crease",
    }
}

/// For a vertex that only triangles without area use, since a shader cannot normalise zero.
const ANY_NORMAL: Vec3 = Vec3::Z;

/// A triangle's unit normal, or zero if it has no area beyond rounding error.
#[inline]
pub fn face_normal(corners: [Vec3; 3]) -> Vec3A {
    const THINNEST: f32 = 2e-7;
    let [a, b, c] = corners.map(Vec3A::from);
    let (u, v) = (b - a, c - a);
    // Scaled, so that the squares of very small or large models stay in range.
    let scale = u.abs().max(v.abs()).max_element().recip();
    let cross = (u * scale).cross(v * scale);
    let length = cross.length();
    if length > THINNEST { cross * length.recip() } else { Vec3A::ZERO }
}

pub fn with_normals(model: &Model, normals: Option<Vec<Vec3>>) -> Model {
    Model { mesh: Mesh { normals: normals.map(Arc::new), ..model.mesh.clone() }, ..model.clone() }
}

/// Each triangle has vertices of its own, which carry its normal.
pub fn faceted(model: &Model) -> Model {
    let mesh = &model.mesh;
    let normal = |&triangle: &[u32; 3]| [Vec3::from(face_normal(mesh.corners(triangle))).normalize_or(ANY_NORMAL); 3];
    let normals = mesh.triangles.par_iter().with_min_len(CHUNK).map(normal).collect::<Vec<_>>().into_flattened();
    with_normals(&unwelded(&with_normals(model, None)), Some(normals))
}

pub fn smooth_normals(mesh: &Mesh) -> Vec<Vec3> {
    Fans::of(mesh).normals()
}

/// The model with its vertices split along creases, and a normal for each vertex of that.
pub fn creased(model: &Model, degrees: f32) -> (Model, Vec<Vec3>) {
    let mesh = &model.mesh;
    let fans = Fans::of(mesh);
    let mut normals = fans.normals();
    let Some(suspects) = fans.suspects(degrees) else { return (model.clone(), normals) };
    let least_cosine = degrees.to_radians().cos() - 1e-6;
    let ranges = thread_ranges(mesh.positions.len());
    let shares: Vec<_> =
        ranges.into_par_iter().map(|range| Creases::find(mesh, &suspects, range, least_cosine)).collect();

    for &(vertex, normal) in shares.iter().flat_map(|share| &share.changed) {
        normals[vertex as usize] = normal;
    }
    if shares.iter().all(|share| share.copies.is_empty()) {
        return (model.clone(), normals);
    }
    let mut triangles = mesh.triangles.to_vec();
    let mut copies = Vec::new();
    for share in shares {
        for (corner, copy) in share.moved_corners {
            triangles.as_flattened_mut()[corner as usize] = normals.len() as u32 + copy;
        }
        copies.extend(share.copies.iter().map(|&(vertex, _)| vertex));
        normals.extend(share.copies.iter().map(|&(_, normal)| normal));
    }
    (with_copies(model, mesh.positions.len(), &copies, triangles), normals)
}

/// How many vertices a thread owns. Each thread reads every triangle and writes only to its own vertices,
/// which needs no atomics and gives the same sums on any number of cores.
fn vertices_per_thread(count: usize) -> usize {
    count.div_ceil(rayon::current_num_threads().min(8)).max(CHUNK)
}

fn thread_ranges(count: usize) -> Vec<Range<u32>> {
    let length = vertices_per_thread(count);
    (0..count).step_by(length).map(|start| start as u32..(start + length).min(count) as u32).collect()
}

/// The faces around one vertex.
#[derive(Clone, Copy, Default)]
struct Fan {
    normal_sum: Vec3,
    faces: f32,
    seal: u32,
}

/// The fans of all vertices. Those on a border are joined with others at the same position.
struct Fans {
    fans: Vec<Fan>,
    /// Each border vertex, and the first at its position.
    joined: Vec<(u32, u32)>,
}

impl Fans {
    fn of(mesh: &Mesh) -> Self {
        let count = mesh.positions.len();
        let mut fans: Vec<_> = rayon::iter::repeat_n(Fan::default(), count).with_min_len(CHUNK).collect();
        fans.par_chunks_mut(vertices_per_thread(count)).zip(thread_ranges(count)).for_each(|(fans, range)| {
            for &triangle in mesh.triangles.iter() {
                let slots = triangle.map(|vertex| vertex.wrapping_sub(range.start) as usize);
                if slots.iter().all(|&slot| slot >= fans.len()) {
                    continue;
                }
                let normal = face_normal(mesh.corners(triangle));
                let faces = f32::from(normal != Vec3A::ZERO);
                for (slot, seal) in slots.into_iter().zip(seals(triangle)) {
                    if let Some(fan) = fans.get_mut(slot) {
                        fan.normal_sum += Vec3::from(normal);
                        fan.faces += faces;
                        fan.seal ^= seal;
                    }
                }
            }
        });

        let border: Vec<u32> = (0..count as u32).filter(|&vertex| fans[vertex as usize].seal != 0).collect();
        let firsts = first_at_same_position(&mesh.positions, &border);
        let joined: Vec<_> = border.into_iter().zip(firsts).filter(|(vertex, first)| vertex != first).collect();
        for &(vertex, first) in &joined {
            let fan = fans[vertex as usize];
            fans[first as usize].normal_sum += fan.normal_sum;
            fans[first as usize].faces += fan.faces;
        }
        for &(vertex, first) in &joined {
            fans[vertex as usize] = fans[first as usize];
        }
        Self { fans, joined }
    }

    fn normals(&self) -> Vec<Vec3> {
        self.fans.par_iter().with_min_len(CHUNK).map(|fan| fan.normal_sum.normalize_or(ANY_NORMAL)).collect()
    }

    /// The vertices that a crease may touch, if there are any.
    fn suspects(self, degrees: f32) -> Option<Suspects> {
        // The count of faces less the length of their sum is the sum of 1 - cos(angle to the mean). If that keeps
        // each face within half the crease angle of the mean, no two of them make a crease.
        let slack = 1.0 - (degrees / 2.0).to_radians().cos();
        let fans = self.fans.par_iter().with_min_len(CHUNK);
        let is_suspect: Vec<bool> = fans.map(|fan| fan.faces - fan.normal_sum.length() >= slack).collect();
        is_suspect.contains(&true).then(|| {
            let mut first: Vec<u32> = (0..self.fans.len() as u32).collect();
            self.joined.iter().for_each(|&(vertex, joined)| first[vertex as usize] = joined);
            Suspects { is_suspect, first }
        })
    }
}

struct Suspects {
    is_suspect: Vec<bool>,
    /// For each vertex, the one that stands for its position.
    first: Vec<u32>,
}

/// How the vertices in one range change.
#[derive(Default)]
struct Creases {
    changed: Vec<(u32, Vec3)>,
    copies: Vec<(u32, Vec3)>,
    /// Corners, counted three to a triangle, and which of `copies` each now uses.
    moved_corners: Vec<(u32, u32)>,
}

/// One face's corner at the position in hand.
struct Wedge {
    corner: u32,
    vertex: u32,
    normal: Vec3A,
    /// Another wedge of the same smooth patch, or this one if it is the patch's root.
    parent: usize,
    /// At a root, the sum over the patch.
    normal_sum: Vec3A,
}

fn root(wedges: &mut [Wedge], mut wedge: usize) -> usize {
    while wedges[wedge].parent != wedge {
        wedges[wedge].parent = wedges[wedges[wedge].parent].parent;
        wedge = wedges[wedge].parent;
    }
    wedge
}

impl Creases {
    fn find(mesh: &Mesh, suspects: &Suspects, range: Range<u32>, least_cosine: f32) -> Self {
        let corners = mesh.triangles.as_flattened().iter().zip(0u32..);
        let around = Buckets::new(
            range.len(),
            corners
                .filter(|&(&vertex, _)| suspects.is_suspect[vertex as usize])
                .map(|(&vertex, corner)| (suspects.first[vertex as usize].wrapping_sub(range.start), corner))
                .filter(|&(slot, _)| (slot as usize) < range.len()),
        );
        let mut creases = Self::default();
        let (mut wedges, mut spokes, mut uses) = (Vec::new(), Vec::new(), Vec::new());
        for corners in around.iter().filter(|corners| corners.len() > 1) {
            wedges.clear();
            spokes.clear();
            for &corner in corners {
                let (triangle, k) = (mesh.triangles[corner as usize / 3], corner as usize % 3);
                let (normal, parent) = (face_normal(mesh.corners(triangle)), wedges.len());
                if normal != Vec3A::ZERO {
                    spokes.extend([1, 2].map(|step| (suspects.first[triangle[(k + step) % 3] as usize], parent)));
                    wedges.push(Wedge { corner, vertex: triangle[k], normal, parent, normal_sum: normal });
                }
            }
            if join_patches(&mut wedges, &mut spokes, least_cosine) > 1 {
                uses.clear();
                uses.extend((0..wedges.len()).map(|i| (wedges[i].vertex, root(&mut wedges, i), wedges[i].corner)));
                creases.split(&wedges, &mut uses);
            }
        }
        creases
    }

    /// A vertex stays with the first patch that uses it, and the others get copies. `uses`: vertex, patch, corner.
    fn split(&mut self, wedges: &[Wedge], uses: &mut [(u32, usize, u32)]) {
        uses.sort_unstable();
        for of_vertex in uses.chunk_by(|a, b| a.0 == b.0) {
            for (rank, of_patch) in of_vertex.chunk_by(|a, b| a.1 == b.1).enumerate() {
                let (vertex, patch, _) = of_patch[0];
                let normal = wedges[patch].normal_sum.normalize_or(wedges[patch].normal).into();
                if rank == 0 {
                    self.changed.push((vertex, normal));
                } else {
                    self.moved_corners.extend(of_patch.iter().map(|&(.., corner)| (corner, self.copies.len() as u32)));
                    self.copies.push((vertex, normal));
                }
            }
        }
    }
}

/// Joins wedges that meet gently along a spoke (its far vertex, and the wedge), and counts the patches that result.
fn join_patches(wedges: &mut [Wedge], spokes: &mut [(u32, usize)], least_cosine: f32) -> usize {
    // More faces than this on one edge are compared with their neighbours in the list only, to stay linear.
    const MOST_FACES: usize = 8;
    let mut patches = wedges.len();
    spokes.sort_unstable_by_key(|&(end, _)| end);
    for (index, &(end, a)) in spokes.iter().enumerate() {
        for &(_, b) in spokes[index + 1..].iter().take(MOST_FACES).take_while(|other| other.0 == end) {
            if wedges[a].normal.dot(wedges[b].normal) >= least_cosine {
                let (a, b) = (root(wedges, a), root(wedges, b));
                if a != b {
                    wedges[b].parent = a;
                    wedges[a].normal_sum += wedges[b].normal_sum;
                    patches -= 1;
                }
            }
        }
    }
    patches
}
