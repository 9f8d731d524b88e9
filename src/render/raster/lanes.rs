//! Arithmetic on eight triangles or pixels at once.
//!
//! All of it is inlined, since only then is it compiled for the processor that `dispatch!` has found.

use std::ops::{Add, Mul, Sub};

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Mat3, Vec3, Vec4};

pub const LANES: usize = 8;

/// A vector in each lane, or a number for each corner of each lane's triangle.
#[derive(Clone, Copy)]
pub struct Triple<S: Simd>(pub [f32x8<S>; 3]);

macro_rules! by_element {
    ($($name:ident $method:ident),+) => {$(
        impl<S: Simd> $name for Triple<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self([x, y, z]): Self) -> Self {
                Self([self.0[0].$method(x), self.0[1].$method(y), self.0[2].$method(z)])
            }
        }

        impl<S: Simd> $name<f32x8<S>> for Triple<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, each: f32x8<S>) -> Self {
                self.$method(Self([each; 3]))
            }
        }
    )+};
}

by_element!(Add add, Sub sub, Mul mul);

impl<S: Simd> Triple<S> {
    #[inline(always)]
    pub fn of_vectors(simd: S, vectors: [Vec3; LANES]) -> Self {
        Self([
            f32x8::from_fn(simd, |lane| vectors[lane].x),
            f32x8::from_fn(simd, |lane| vectors[lane].y),
            f32x8::from_fn(simd, |lane| vectors[lane].z),
        ])
    }

    /// The `number` of each corner's vertex.
    #[inline(always)]
    pub fn of_corners(simd: S, triangles: &[[impl Copy + Into<u32>; 3]; LANES], number: impl Fn(usize) -> f32) -> Self {
        let mut corners = [[0.0; LANES]; 3];
        for (lane, triangle) in triangles.iter().enumerate() {
            for (corner, &vertex) in corners.iter_mut().zip(triangle) {
                corner[lane] = number(vertex.into() as usize);
            }
        }
        let [a, b, c] = corners;
        Self([f32x8::load_array(simd, a), f32x8::load_array(simd, b), f32x8::load_array(simd, c)])
    }

    #[inline(always)]
    pub fn sum(self) -> f32x8<S> {
        self.0[0] + self.0[1] + self.0[2]
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        (self * other).sum()
    }

    /// Each element takes the place of the one before it.
    #[inline(always)]
    pub fn next(self) -> Self {
        Self([self.0[1], self.0[2], self.0[0]])
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        (self * other.next() - self.next() * other).next()
    }

    #[inline(always)]
    pub fn least(self) -> f32x8<S> {
        self.0[0].min(self.0[1]).min(self.0[2])
    }

    #[inline(always)]
    pub fn greatest(self) -> f32x8<S> {
        self.0[0].max(self.0[1]).max(self.0[2])
    }

    #[inline(always)]
    pub fn greatest_size(self) -> f32x8<S> {
        Self([self.0[0].abs(), self.0[1].abs(), self.0[2].abs()]).greatest()
    }

    /// The point times a `row` of a matrix.
    #[inline(always)]
    pub fn affine(self, row: &Vec4) -> f32x8<S> {
        let &[x, y, z, w] = row.as_ref();
        self.0[0] * x + self.0[1] * y + self.0[2] * z + w
    }

    #[inline(always)]
    pub fn transformed(self, Mat3 { x_axis: x, y_axis: y, z_axis: z }: &Mat3) -> Self {
        let [a, b, c] = self.0;
        Self([a * x.x + b * y.x + c * z.x, a * x.y + b * y.y + c * z.y, a * x.z + b * y.z + c * z.z])
    }
}

/// What `vectors` holds for one corner of each triangle.
#[inline(always)]
pub fn gather<S: Simd>(simd: S, vectors: &[Vec3], triangles: &[[u32; 3]; LANES], corner: usize) -> Triple<S> {
    let mut found = [Vec3::ZERO; LANES];
    for (vector, triangle) in found.iter_mut().zip(triangles) {
        *vector = vectors[triangle[corner] as usize];
    }
    Triple::of_vectors(simd, found)
}
