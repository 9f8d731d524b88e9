//! A bluegill (Lepomis macrochirus), one unit long.
//!
//! Outlines are drawn from the side, with the snout at the origin and the tail along +x.

use std::f32::consts::{PI, TAU};

use drape::assets::paint::fade;
use glam::{FloatExt, Vec2, Vec3, vec2, vec3};

use crate::fish_skin::{self, EYE, EYE_RADIUS};
use crate::picture::Picture;
use crate::sheet::{Obj, Sheet, Vertex};
use crate::{Result, asset};

/// Where the body ends and the tail fin goes on.
const BODY_LENGTH: f32 = 0.82;
/// The lower left corner and the size of what the skin's picture covers.
const SKIN: [Vec2; 2] = [vec2(-0.01, -0.23), vec2(0.84, 0.48)];

/// Cross-sections: x, the back's y, the belly's y, and half the thickness.
const SECTIONS: [[f32; 4]; 14] = [
    [0.0, 0.002, -0.006, 0.0],
    [0.012, 0.022, -0.028, 0.016],
    [0.05, 0.058, -0.06, 0.033],
    [0.1, 0.104, -0.098, 0.047],
    [0.16, 0.158, -0.14, 0.057],
    [0.24, 0.205, -0.182, 0.064],
    [0.34, 0.228, -0.206, 0.064],
    [0.44, 0.22, -0.203, 0.056],
    [0.54, 0.182, -0.168, 0.043],
    [0.62, 0.13, -0.116, 0.031],
    [0.69, 0.078, -0.068, 0.02],
    [0.74, 0.057, -0.051, 0.015],
    [0.785, 0.055, -0.05, 0.01],
    [BODY_LENGTH, 0.059, -0.054, 0.0],
];

pub struct Fin {
    pub name: &'static str,
    pub rays: usize,
    /// How many of the first rays are sharp spines.
    pub spines: usize,
    /// Evenly chosen rays: x and y of the root, then of the tip.
    outline: &'static [[f32; 4]],
    /// For a pair, how far to each side the roots and the tips stand.
    splay: Option<[f32; 2]>,
}

#[rustfmt::skip]
pub const FINS: [Fin; 5] = [
    Fin { name: "dorsal", rays: 22, spines: 10, splay: None, outline: &[
        [0.25, 0.2, 0.275, 0.24], [0.325, 0.217, 0.37, 0.305], [0.41, 0.217, 0.475, 0.319], [0.49, 0.195, 0.565, 0.298],
        [0.55, 0.168, 0.665, 0.29], [0.6, 0.135, 0.745, 0.238], [0.645, 0.1, 0.77, 0.16], [0.68, 0.075, 0.735, 0.09],
    ] },
    Fin { name: "anal", rays: 14, spines: 3, splay: None, outline: &[
        [0.47, -0.188, 0.505, -0.24], [0.525, -0.166, 0.6, -0.272], [0.575, -0.138, 0.695, -0.258],
        [0.625, -0.102, 0.755, -0.18], [0.675, -0.068, 0.735, -0.088],
    ] },
    Fin { name: "tail", rays: 20, spines: 0, splay: None, outline: &[
        [0.75, 0.05, 0.92, 0.128], [0.785, 0.04, 0.995, 0.14], [0.805, 0.02, 1.0, 0.075], [0.81, 0.002, 0.965, 0.002],
        [0.805, -0.016, 0.998, -0.07], [0.785, -0.036, 0.99, -0.133], [0.75, -0.045, 0.915, -0.12],
    ] },
    Fin { name: "pectoral", rays: 12, spines: 0, splay: Some([0.058, 0.125]), outline: &[
        [0.232, -0.032, 0.43, 0.032], [0.235, -0.04, 0.465, 0.018], [0.237, -0.048, 0.41, -0.046],
        [0.237, -0.056, 0.35, -0.084], [0.234, -0.064, 0.285, -0.092],
    ] },
    Fin { name: "pelvic", rays: 6, spines: 1, splay: Some([0.018, 0.055]), outline: &[
        [0.265, -0.172, 0.335, -0.268], [0.278, -0.176, 0.395, -0.296], [0.29, -0.18, 0.4, -0.255], [0.305, -0.182, 0.38, -0.212],
    ] },
];

const MATERIALS: &str = "\
newmtl skin\nKa 1 1 1\nKd 1 1 1\nKs 0.5 0.5 0.5\nNs 30\nmap_Kd fish.bmp\n
newmtl fins\nKa 1 1 1\nKd 1 1 1\nmap_Kd fins.png\n";

pub fn make() -> Result {
    let mut obj = Obj::new("fish.mtl");
    let from_side = |vertex: &Vertex| (vec2(0.5 - vertex.position.x, vertex.position.y) - SKIN[0]) / SKIN[1];
    obj.add("body", "skin", &Sheet::new([36, 40], &body), &from_side)?;
    for side in [1.0, -1.0] {
        obj.add("eyes", "skin", &Sheet::new([4, 16], &|place| eye(place, side)), &from_side)?;
    }
    for (index, fin) in FINS.iter().enumerate() {
        for side in if fin.splay.is_some() { &[1.0, -1.0][..] } else { &[0.0] } {
            let sheet = Sheet::new([2 * (fin.rays - 1), 3], &|place| fin.point(place, *side));
            let in_row = |vertex: &Vertex| vec2(vertex.place.x, (index as f32 + 0.03 + 0.94 * vertex.place.y) / 5.0);
            obj.add(fin.name, "fins", &sheet, &|vertex| in_row(vertex) * vec2(0.98, 1.0) + vec2(0.01, 0.0))?;
        }
    }
    std::fs::write(asset("fish.obj"), obj.text)?;
    std::fs::write(asset("fish.mtl"), MATERIALS)?;

    Picture::opaque([728, 416], 2, &|uv| fish_skin::skin(SKIN[0] + uv * SKIN[1])).save_8_bit_bmp("fish.bmp")?;
    let fins =
        |uv: Vec2| fish_skin::fin(&FINS[(uv.y * 5.0) as usize], vec2((uv.x - 0.01) / 0.98, (uv.y * 5.0).fract()));
    Picture::with_alpha([384, 200], 2, &fins).save_png("fins.png")
}

/// The Catmull-Rom curve through evenly spaced `rows`, at `t` from 0 to 1.
fn spline(rows: &[[f32; 4]], t: f32) -> [f32; 4] {
    let last = rows.len() - 1;
    let index = ((t * last as f32) as usize).min(last - 1);
    let t = t * last as f32 - index as f32;
    let [a, b, c, d] = [index.max(1) - 1, index, index + 1, (index + 2).min(last)].map(|i| glam::Vec4::from(rows[i]));
    (b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))).to_array()
}

/// The y of the back and the belly at `x`, and half the thickness.
pub fn section(x: f32) -> [f32; 3] {
    let next = SECTIONS.partition_point(|row| row[0] < x).clamp(1, SECTIONS.len() - 1);
    let within = f32::inverse_lerp(SECTIONS[next - 1][0], SECTIONS[next][0], x).clamp(0.0, 1.0);
    let [_, rest @ ..] = spline(&SECTIONS, ((next - 1) as f32 + within) / (SECTIONS.len() - 1) as f32);
    rest
}

/// From the drawing into the model, which is centred, heads along +x and has a slight sweep of the tail.
fn model(x: f32, y: f32, z: f32) -> Vec3 {
    vec3(0.5 - x, y, z + 0.22 * (x - 0.45).max(0.0).powi(2))
}

fn body(place: Vec2) -> Vec3 {
    let [x, back, belly, half_thickness] = spline(&SECTIONS, place.x);
    let (out, up) = (place.y * TAU).sin_cos();
    // Sharper than an ellipse at the back and the belly.
    let rounded_end = 0.03 * up * up * fade(0.76, BODY_LENGTH, x);
    model(x - rounded_end, belly.lerp(back, 0.5 - 0.5 * up), -half_thickness * out * (0.7 + 0.3 * out * out))
}

fn eye(place: Vec2, side: f32) -> Vec3 {
    let (out, up) = (place.x * PI / 2.0).sin_cos();
    let at = EYE + Vec2::from_angle(-side * place.y * TAU) * out * EYE_RADIUS * 1.08;
    let head = section(at.x)[2] * 0.8 - 0.22 * (at.y - EYE.y);
    model(at.x, at.y, side * (head + 0.012 * up))
}

impl Fin {
    /// `place` runs across the rays, then along them.
    fn point(&self, place: Vec2, side: f32) -> Vec3 {
        let [root_x, root_y, tip_x, tip_y] = spline(self.outline, place.x);
        let ray = place.x * (self.rays - 1) as f32;
        // The web dips deeply between spines, and barely between soft rays.
        let dip = if ray < self.spines as f32 { 0.27 } else { 0.015 } * (ray * PI).sin().abs();
        let along = place.y * (1.0 - dip);
        let [root, tip] = self.splay.unwrap_or_default();
        let (x, y) = (root_x.lerp(tip_x, along * (0.85 + 0.15 * along)), root_y.lerp(tip_y, along));
        let length = vec2(tip_x - root_x, tip_y - root_y).length();
        model(x, y, side * root.lerp(tip, along * length / 0.2) + 0.006 * along * (place.x * 7.0).sin())
    }
}
