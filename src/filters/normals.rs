//! Flat, smooth and creased normals.

use std::ops::Range;
use std::sync::Arc;

use glam::{DMat3, DVec3, Vec3, Vec3A};
use rayon::prelude::*;

use super::buckets::Buckets;
use super::sets::Sets;
use super::split::{unwelded, with_copies};
use super::weld::{first_at_same_position, seals};
use super::{tabulated, thread_ranges, vertices_per_thread};
use crate::base::{CHUNK, Progress, Result, choice};
use crate::data::{Mesh, Model};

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
    let (u, v) = (Vec3A::from(corners[1] - corners[0]), Vec3A::from(corners[2] - corners[0]));
    // Scaled, so that the squares of very small or large models stay in range.
    let scale = u.abs().max(v.abs()).max_element().recip();
    let cross = (u * scale).cross(v * scale);
    let length = cross.length();
    if length > THINNEST { cross * length.recip() } else { Vec3A::ZERO }
}

/// What turns normals under `linear`: its inverse transpose up to a positive factor.
/// By cofactors it also serves a scale of zero along one axis.
pub fn normal_matrix(linear: DMat3) -> DMat3 {
    let [x, y, z]: [DVec3; 3] = [0, 1, 2].map(|axis| linear.col(axis));
    let cofactors = [y.cross(z), z.cross(x), x.cross(y)];
    let longest = cofactors.map(DVec3::length).into_iter().fold(f64::MIN_POSITIVE, f64::max);
    DMat3::from_cols(cofactors[0], cofactors[1], cofactors[2])
        * (if linear.determinant() < 0.0 { -1.0 } else { 1.0 } / longest)
}

/// The least cosine between the normals of two faces that make no crease. Rounding alone never makes one.
pub fn least_cosine(crease_degrees: f32) -> f32 {
    crease_degrees.to_radians().cos() - 1e-6
}

pub fn with_normals(model: &Model, normals: Option<Vec<Vec3>>) -> Model {
    Model { mesh: Mesh { normals: normals.map(Arc::new), ..model.mesh.clone() }, ..model.clone() }
}

/// Each triangle has vertices of its own, which carry its normal.
pub fn faceted(model: &Model, progress: &Progress) -> Result<Model> {
    let mesh = &model.mesh;
    let normal =
        |triangle: usize| [Vec3::from(face_normal(mesh.corners(mesh.triangles[triangle]))).normalize_or(ANY_NORMAL); 3];
    let normals = tabulated(mesh.triangles.len(), progress, normal)?.into_flattened();
    Ok(with_normals(&unwelded(&with_normals(model, None)), Some(normals)))
}

/// The model with its vertices split along creases, and a normal for each vertex of that.
pub fn creased(model: &Model, degrees: f32, progress: &Progress) -> Result<(Model, Vec<Vec3>)> {
    let mesh = &model.mesh;
    let fans = Fans::of(mesh, progress)?;
    let mut normals = fans.normals();
    let Some(suspects) = fans.suspects(degrees) else { return Ok((model.clone(), normals)) };
    let least_cosine = least_cosine(degrees);
    let ranges = thread_ranges(mesh.positions.len());
    let shares: Vec<_> = ranges
        .into_par_iter()
        .map(|range| Creases::find(mesh, &suspects, range, least_cosine, progress))
        .collect::<Result<_>>()?;

    for &(vertex, normal) in shares.iter().flat_map(|share| &share.changed) {
        normals[vertex as usize] = normal;
    }
    if shares.iter().all(|share| share.copies.is_empty()) {
        return Ok((model.clone(), normals));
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
    progress.check()?;
    Ok((with_copies(model, mesh.positions.len(), &copies, triangles), normals))
}

/// The faces around one vertex.
#[derive(Clone, Copy, Default)]
struct Fan {
    normal_sum: Vec3,
    faces: f32,
    seal: u32,
}

/// The fans of all vertices. Those on a border are joined with others at the same position.
pub struct Fans {
    fans: Vec<Fan>,
    /// Each border vertex, and the first at its position.
    joined: Vec<(u32, u32)>,
}

impl Fans {
    pub fn of(mesh: &Mesh, progress: &Progress) -> Result<Self> {
        let count = mesh.positions.len();
        let mut fans = Vec::with_capacity(count);
        while fans.len() < count {
            progress.check()?;
            fans.par_extend(
                rayon::iter::repeat_n(Fan::default(), (count - fans.len()).min(64 * CHUNK)).with_min_len(CHUNK),
            );
        }
        fans.par_chunks_mut(vertices_per_thread(count)).zip(thread_ranges(count)).for_each(|(fans, range)| {
            for &triangle in mesh.triangles.chunks(CHUNK).take_while(|_| !progress.is_cancelled()).flatten() {
                let slot = |corner: usize| triangle[corner].wrapping_sub(range.start) as usize;
                let slots = [slot(0), slot(1), slot(2)];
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

        progress.check()?;
        let border: Vec<u32> = (0..count as u32).filter(|&vertex| fans[vertex as usize].seal != 0).collect();
        let firsts = first_at_same_position(&mesh.positions, &border);
        progress.check()?;
        let joined: Vec<_> = border.into_iter().zip(firsts).filter(|(vertex, first)| vertex != first).collect();
        for &(vertex, first) in &joined {
            let fan = fans[vertex as usize];
            fans[first as usize].normal_sum += fan.normal_sum;
            fans[first as usize].faces += fan.faces;
        }
        for &(vertex, first) in &joined {
            fans[vertex as usize] = fans[first as usize];
        }
        Ok(Self { fans, joined })
    }

    pub fn normals(&self) -> Vec<Vec3> {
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
    /// The first wedge that it is smoothly joined to.
    patch: u32,
}

impl Creases {
    fn find(
        mesh: &Mesh,
        suspects: &Suspects,
        range: Range<u32>,
        least_cosine: f32,
        progress: &Progress,
    ) -> Result<Self> {
        let corners = mesh.triangles.as_flattened().iter().zip(0u32..);
        let owned: Vec<_> = corners
            .filter(|&(&vertex, _)| suspects.is_suspect[vertex as usize])
            .map(|(&vertex, corner)| (suspects.first[vertex as usize].wrapping_sub(range.start), corner))
            .filter(|&(slot, _)| (slot as usize) < range.len())
            .collect();
        progress.check()?;
        let mut creases = Self::default();
        let (mut wedges, mut spokes, mut patches, mut sums) = (Vec::new(), Vec::new(), Sets::new(0), Vec::new());
        for corners in Buckets::new(range.len(), owned.iter().copied()).iter().filter(|corners| corners.len() > 1) {
            progress.check()?;
            wedges.clear();
            spokes.clear();
            for &corner in corners {
                let (triangle, k) = (mesh.triangles[corner as usize / 3], corner as usize % 3);
                let (normal, index) = (face_normal(mesh.corners(triangle)), wedges.len() as u32);
                if normal != Vec3A::ZERO {
                    spokes.extend([1, 2].map(|step| (suspects.first[triangle[(k + step) % 3] as usize], index)));
                    wedges.push(Wedge { corner, vertex: triangle[k], normal, patch: index });
                }
            }
            patches.reset(wedges.len());
            join_patches(&wedges, &mut spokes, least_cosine, &mut patches);
            if patches.count > 1 {
                sums.clear();
                sums.resize(wedges.len(), Vec3A::ZERO);
                for wedge in &mut wedges {
                    wedge.patch = patches.root(wedge.patch);
                    sums[wedge.patch as usize] += wedge.normal;
                }
                creases.split(&mut wedges, &sums);
            }
        }
        Ok(creases)
    }

    /// A vertex stays with the first patch that uses it, and the others get copies.
    fn split(&mut self, wedges: &mut [Wedge], normal_sums: &[Vec3A]) {
        wedges.sort_unstable_by_key(|wedge| (wedge.vertex, wedge.patch));
        for of_vertex in wedges.chunk_by(|a, b| a.vertex == b.vertex) {
            for (rank, of_patch) in of_vertex.chunk_by(|a, b| a.patch == b.patch).enumerate() {
                let Wedge { vertex, patch, normal, .. } = of_patch[0];
                let normal = normal_sums[patch as usize].normalize_or(normal).into();
                if rank == 0 {
                    self.changed.push((vertex, normal));
                } else {
                    self.moved_corners.extend(of_patch.iter().map(|wedge| (wedge.corner, self.copies.len() as u32)));
                    self.copies.push((vertex, normal));
                }
            }
        }
    }
}

/// Joins wedges that meet gently along a spoke, which is an edge's far vertex and a wedge beside it.
fn join_patches(wedges: &[Wedge], spokes: &mut [(u32, u32)], least_cosine: f32, patches: &mut Sets) {
    // Comparing each face on an edge with only so many others keeps the work linear.
    const MOST_FACES: usize = 8;
    spokes.sort_unstable_by_key(|&(end, _)| end);
    for (index, &(end, a)) in spokes.iter().enumerate() {
        for &(_, b) in spokes[index + 1..].iter().take(MOST_FACES).take_while(|other| other.0 == end) {
            if wedges[a as usize].normal.dot(wedges[b as usize].normal) >= least_cosine {
                patches.join(a, b);
            }
        }
    }
}
