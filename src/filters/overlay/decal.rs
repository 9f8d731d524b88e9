//! A picture thrown onto a model as by a slide projector. It shows on what faces the projector and is not in shadow.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, Ordering};

use glam::{DAffine3, DMat3, DMat4, DQuat, DVec2, DVec3, DVec4, Vec4Swizzles};
use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};
use crate::data::Mesh;

/// The side of the depth map. One from the camera spans the whole view, and has twice as many texels a side.
const DEPTH_SIDE: usize = 512;
/// The cosine of the angle at which a surface gets half of the decal, in placement.glsl too.
const GRAZING: f64 = 0.125;

/// Where a decal is, in its object's coordinates as drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    pub position: DVec3,
    /// Toward the projector.
    pub normal: DVec3,
    pub up: DVec3,
    /// Degrees counter-clockwise about the normal.
    pub rotation: f64,
    pub size: DVec2,
    /// How far it reaches in front of its position, and behind it.
    pub depth: f64,
    /// From its position to the projector, unless the rays are parallel.
    pub distance: Option<f64>,
    /// The object's scale less its uniform part. Directions and lengths are measured after it, so that a picture keeps
    /// its proportions on a stretched or mirrored object.
    pub stretch: DVec3,
}

impl Pose {
    /// Its x and y run right and up, and its z toward the projector.
    pub fn object_from_frame(&self) -> DAffine3 {
        let normal = self.normal.normalize_or(DVec3::Z);
        let rights = [self.up, DVec3::Y, DVec3::NEG_Z * normal.y].map(|up| up.normalize_or_zero().cross(normal));
        let right = rights.into_iter().find(|right| right.length() > 1e-6).unwrap_or(DVec3::X).normalize();
        let right = DQuat::from_axis_angle(normal, self.rotation.to_radians()) * right;
        let axes = DMat3::from_diagonal(self.stretch.recip()) * DMat3::from_cols(right, normal.cross(right), normal);
        DAffine3::from_mat3_translation(axes, self.position)
    }
}

pub struct DecalPlacement {
    pub pose: Pose,
    /// x and y over w are st. z is the height toward the projector, from 0 to 1 over the decal's reach.
    pub picture_from_object: DMat4,
    /// The projector in the object's coordinates, or with w = 0 the direction toward it.
    pub projector: DVec4,
    /// `side` rows of as many texels over the picture. What has a z below its texel's is in shadow.
    pub floors: Vec<f32>,
    pub side: usize,
}

impl DecalPlacement {
    /// The `shown` triangles of `mesh` cast shadows.
    pub fn project(pose: Pose, mesh: &Mesh, shown: &[Range<usize>], progress: &Progress) -> Result<Self> {
        let (object_from_frame, nearness) = (pose.object_from_frame(), pose.distance.map_or(0.0, f64::recip));
        let w = DVec4::new(0.0, 0.0, -nearness, 1.0);
        let z = DVec4::new(0.0, 0.0, 0.5 / pose.depth, 0.5);
        let rows = DMat4::from_cols(DVec4::X / pose.size.x + w / 2.0, DVec4::NEG_Y / pose.size.y + w / 2.0, z, w);
        let picture_from_object = rows.transpose() * object_from_frame.inverse();
        let side = if shown.is_empty() { 1 } else { DEPTH_SIDE << usize::from(pose.distance.is_some()) };
        let heights = highest(picture_from_object * DMat4::from_translation(mesh.origin), mesh, shown, side, progress)?;
        // The lowest of the neighbours is below any point of a plane within the texel, however steep the plane is.
        // The margin is for the bottom of a groove.
        let margin = (1.5 * pose.size.max_element() / side as f64 / pose.depth) as f32;
        let floor = |index: usize| {
            let around = |at: usize| at.saturating_sub(1)..(at + 2).min(side);
            let (x, y) = (index % side, index / side);
            let near = around(y).flat_map(|y| &heights[y * side..][around(x)]);
            // On the rim, the lower neighbour may be missing.
            let is_on_rim = [x, y].iter().any(|&at| at == 0 || at == side - 1);
            (near.fold(1f32, |least, &height| least.min(height)) - margin * if is_on_rim { 3.0 } else { 1.0 }).max(0.0)
        };
        Ok(Self {
            floors: (0..side * side).into_par_iter().with_min_len(CHUNK).map(floor).collect(),
            projector: DMat4::from(object_from_frame) * DVec4::new(0.0, 0.0, 1.0, nearness),
            pose,
            picture_from_object,
            side,
        })
    }

    pub fn st_at(&self, position: DVec3) -> Option<DVec2> {
        let at = self.picture_from_object * position.extend(1.0);
        (at.w > 0.0).then(|| at.xy() / at.w)
    }

    /// Whether the projector's light gets to a point, on the side that `normal` points to.
    pub fn reaches(&self, position: DVec3, normal: Option<DVec3>) -> bool {
        let at = self.picture_from_object * position.extend(1.0);
        let texel = (at.xy() / at.w * self.side as f64).to_array().map(|along| (along as usize).min(self.side - 1));
        let toward = (self.projector.xyz() - position * self.projector.w) * self.pose.stretch;
        let cosine = |normal: DVec3| (normal / self.pose.stretch).normalize().dot(toward.normalize());
        (f64::from(self.floors[texel[1] * self.side + texel[0]])..=1.0).contains(&at.z)
            && normal.is_none_or(|normal| cosine(normal) >= GRAZING)
    }
}

/// The greatest z from 0 to 1 of the triangles at the centre of each texel, or 0.
fn highest(matrix: DMat4, mesh: &Mesh, shown: &[Range<usize>], side: usize, progress: &Progress) -> Result<Vec<f32>> {
    // The bits of a float that is not negative are in the order of its value.
    let bits: Vec<_> = (0..side * side).map(|_| AtomicU32::new(0)).collect();
    let (narrow, scale) = (matrix.as_mat4(), side as f64);
    // One bit for each face of the projector's box that a vertex is outside of.
    let outside = |position: &glam::Vec3| {
        let at = narrow * position.extend(1.0);
        (at.xyz().cmplt(glam::Vec3::ZERO).bitmask() | at.xyz().cmpgt(at.www().with_z(1.0)).bitmask() << 3) as u8
    };
    let positions = if shown.is_empty() { &[] } else { &mesh.positions[..] };
    let codes: Vec<u8> = positions.par_iter().with_min_len(CHUNK).map(outside).collect();
    let draw = |triangle: &[u32; 3]| {
        if triangle.iter().fold(u8::MAX, |all, &vertex| all & codes[vertex as usize]) != 0 {
            return;
        }
        let [a, b, c] = mesh.corners(*triangle).map(|corner| matrix * corner.as_dvec3().extend(1.0));
        let [p, q, r] = [a, b, c].map(|corner| corner.xy() / corner.w * scale - 0.5);
        let is_ahead = a.w.min(b.w).min(c.w) > 0.0;
        let (first, last) =
            if is_ahead { (p.min(q).min(r).ceil(), p.max(q).max(r).floor()) } else { (DVec2::ZERO, DVec2::MAX) };
        let (first, last) = (first.max(DVec2::ZERO), last.min(DVec2::splat(scale - 1.0)));
        if first.cmpgt(last).any() {
            return;
        }
        // In homogeneous coordinates, a triangle that passes behind the projector needs no clipping (Olano and Greer).
        let weights_at = DMat3::from_cols(a.xyw(), b.xyw(), c.xyw()).inverse();
        for y in first.y as usize..=last.y as usize {
            for x in first.x as usize..=last.x as usize {
                let weights = weights_at * DVec3::new((x as f64 + 0.5) / scale, (y as f64 + 0.5) / scale, 1.0);
                let z = weights.dot(DVec3::new(a.z, b.z, c.z)) / weights.element_sum();
                if weights.min_element() >= -1e-9 && z > 0.0 && z <= 1.0 {
                    bits[y * side + x].fetch_max((z as f32).to_bits(), Ordering::Relaxed);
                }
            }
        }
    };
    let triangles = shown.par_iter().flat_map(|range| mesh.triangles[range.clone()].par_chunks(256));
    triangles.try_for_each(|chunk| progress.check().map(|()| chunk.iter().for_each(draw)))?;
    Ok(bits.into_iter().map(|bits| f32::from_bits(bits.into_inner())).collect())
}
