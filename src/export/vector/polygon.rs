//! Convex polygons in clip space, where the picture's lines and a triangle's values are both linear.

use glam::{DVec2, DVec3, DVec4, Vec4Swizzles};

use crate::analysis::{Class, band_polygons};

/// A corner that is this many pixels from a cut lies on it, so that neighbours never hide each other.
const ON_THE_CUT: f64 = 1e-6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Corner {
    /// Homogeneous: x and y over w are pixels from the top left, and z over w is the depth.
    pub clip: DVec4,
    pub value: f64,
    /// The share of its colour that the lights bring out.
    pub light: f64,
}

impl Corner {
    /// Its pixel and depth.
    pub fn seen(&self) -> DVec3 {
        self.clip.xyz() / self.clip.w
    }

    pub fn pixel(&self) -> DVec2 {
        self.clip.xy() / self.clip.w
    }

    /// How far it lies on the inner side of `plane`, and 0 if it is on it.
    pub fn side(&self, plane: DVec4) -> f64 {
        Some(plane.dot(self.clip)).filter(|side| side.abs() > ON_THE_CUT * self.clip.w.abs()).unwrap_or(0.0)
    }

    fn toward(&self, other: &Self, share: f64) -> Self {
        Self {
            clip: self.clip.lerp(other.clip, share),
            value: self.value + (other.value - self.value) * share,
            light: self.light + (other.light - self.light) * share,
        }
    }
}

/// The part of `polygon` on the inner side of `plane`. It is empty if it would have no area.
pub fn inside(polygon: &[Corner], plane: DVec4) -> Vec<Corner> {
    crate::data::Mesh::clip_polygon(polygon, |corner| corner.side(plane), Corner::toward)
}

pub fn inside_all(polygon: &[Corner], planes: &[DVec4]) -> Vec<Corner> {
    planes.iter().fold(polygon.to_vec(), |rest, &plane| inside(&rest, plane))
}

pub fn fan(polygon: &[Corner]) -> impl Iterator<Item = [Corner; 3]> {
    (2..polygon.len()).map(|last| [polygon[0], polygon[last - 1], polygon[last]])
}

/// Cuts `polygon` where `measure` crosses `edges`, and visits each part with its class.
pub fn for_each_band(
    polygon: &[Corner],
    measure: fn(&Corner) -> f64,
    edges: &[f64],
    mut visit: impl FnMut(Class, &[Corner]),
) {
    let class = Class::of(measure(&polygon[0]), edges);
    if polygon[1..].iter().all(|corner| Class::of(measure(corner), edges) == class) {
        return visit(class, polygon);
    }
    for corners @ [a, b, c] in fan(polygon) {
        let blend = |weights: DVec3| Corner {
            clip: a.clip * weights.x + b.clip * weights.y + c.clip * weights.z,
            value: a.value + weights.y * (b.value - a.value) + weights.z * (c.value - a.value),
            light: DVec3::new(a.light, b.light, c.light).dot(weights),
        };
        for (class, weights) in band_polygons(corners.each_ref().map(measure), edges) {
            visit(class, &weights.into_iter().map(blend).collect::<Vec<_>>());
        }
    }
}
