//! From a mesh's positions to pixels.
//!
//! Corners are snapped to 1/256 of a pixel, as OpenGL drivers snap them. The tests of the edges are then exact, so
//! triangles that share an edge leave no gap between them.

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{DMat4, IVec2, Mat4, UVec2, Vec3, Vec4, Vec4Swizzles};

use super::lanes::Triple;

pub const SUBPIXELS: f32 = 256.0;
/// How many pixels from any of the framebuffer's a corner may lie, for the snapping to hold.
pub const GUARD_BAND: f64 = 16_000.0;
/// Adding this to a float rounds it to a whole number of subpixels.
const SNAPS: f32 = (3 << 22) as f32 / SUBPIXELS;

#[derive(Clone, Copy)]
pub struct Projection {
    /// The transpose of the matrix.
    rows: Mat4,
}

/// Eight points on the screen, which each have a lane.
#[derive(Clone, Copy)]
pub struct Corners<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub depth: f32x8<S>,
    pub per_w: f32x8<S>,
}

impl<S: Simd> Corners<S> {
    #[inline(always)]
    pub fn snapped(self) -> Self {
        Self { x: self.x + SNAPS - SNAPS, y: self.y + SNAPS - SNAPS, ..self }
    }
}

impl Projection {
    /// Onto a framebuffer of `size`, with pixels counted from the centre of the one at `origin`.
    pub fn new(clip_from_mesh: DMat4, size: UVec2, origin: IVec2) -> Self {
        let half = size.as_dvec2() / 2.0;
        let to_origin = DMat4::from_translation((half - 0.5 - origin.as_dvec2()).extend(0.5));
        Self { rows: (to_origin * DMat4::from_scale(half.extend(0.5)) * clip_from_mesh).as_mat4().transpose() }
    }

    /// The snapped x and y, the depth from 0 to 1, and 1 / w.
    #[inline(always)]
    pub fn corner(&self, Vec3 { x, y, z }: Vec3) -> Vec4 {
        let (Mat4 { x_axis, y_axis, z_axis, w_axis }, snaps) =
            (self.rows.transpose(), Vec4::new(SNAPS, SNAPS, 0.0, 0.0));
        let clip = x_axis * x + y_axis * y + z_axis * z + w_axis;
        clip.with_w(1.0) * clip.wwww().recip() + snaps - snaps
    }

    /// [`Projection::corner`] of eight positions. It takes the same steps, and so rounds alike.
    #[inline(always)]
    pub fn corners<S: Simd>(&self, at: Triple<S>) -> Corners<S> {
        self.unsnapped(at).snapped()
    }

    #[inline(always)]
    pub fn unsnapped<S: Simd>(&self, at: Triple<S>) -> Corners<S> {
        let Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: w } = &self.rows;
        let per_w = at.affine(w).recip();
        Corners { x: at.affine(x) * per_w, y: at.affine(y) * per_w, depth: at.affine(z) * per_w, per_w }
    }
}
