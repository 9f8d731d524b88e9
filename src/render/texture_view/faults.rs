//! Marks on the triangles of a layout whose uv is at fault.

use glam::{DAffine2, DVec2, UVec2, Vec2, Vec3};
use image::RgbaImage;

use crate::data::{Mesh, Model, Part};
use crate::workspace::UvFault;

/// The pixels that the triangles may cover. Past that they lie many deep, and a sample serves.
const MOST_PIXELS: f64 = 2e8;
/// These two are in line widths.
const RIM: f64 = 2.0;
const STRIPE_SPACING: f64 = 8.0;
/// How much of a fault's colour there is on its rim, on a stripe, and between the stripes.
const OPACITIES: [f32; 3] = [1.0, 0.8, 0.2];

pub struct Faults(Vec<(UvFault, [Vec2; 3])>);

impl Faults {
    /// All of the triangles of `mesh` are on one picture.
    pub fn of(mesh: &Mesh) -> Self {
        let Some(uvs) = &mesh.uvs else { return Self(Vec::new()) };
        let part = Part { triangles: 0..mesh.triangles.len(), node: None, material: None, has_uvs: true };
        let faults = UvFault::of_triangles(&Model { mesh: mesh.clone(), parts: vec![part].into(), ..Model::default() });
        let marked = |(fault, triangle): (Option<UvFault>, &[u32; 3])| {
            Some((fault.filter(|&fault| fault != UvFault::Sound)?, triangle.map(|vertex| uvs[vertex as usize])))
        };
        let mut all: Vec<_> = faults.into_iter().zip(mesh.triangles.iter()).filter_map(marked).collect();
        all.sort_by_key(|&(fault, _)| fault as u8);
        Self(all)
    }

    /// How many triangles have `fault`.
    pub fn count(&self, fault: UvFault) -> usize {
        let before = |rank: u8| self.0.partition_point(|&(own, _)| (own as u8) < rank);
        before(fault as u8 + 1) - before(fault as u8)
    }

    /// Hatches each patch of faults within a solid rim. A tiny patch is all rim, so it shows as a dot.
    pub fn draw(&self, image: &mut RgbaImage, pixel_from_uv: DAffine2, line_width: f64) {
        if self.0.is_empty() {
            return;
        }
        // The margin makes the rims the same whether an export is drawn whole or in strips.
        let rim = (RIM * line_width).round().clamp(1.0, 32.0) as u32;
        let size = UVec2::from(image.dimensions()) + 2 * rim;
        let mask = self.mask(size, DAffine2::from_translation(DVec2::splat(rim.into())) * pixel_from_uv, rim.into());
        let phase = pixel_from_uv.translation.element_sum();
        for (x, y, pixel) in image.enumerate_pixels_mut() {
            let at = |across: u32, down: u32| mask.faults[mask.index(x + across * rim, y + down * rim)];
            let fault = at(1, 1);
            if fault != UvFault::Sound {
                let is_rim = [at(0, 1), at(2, 1), at(1, 0), at(1, 2)].iter().any(|&other| other != fault);
                let is_stripe = ((f64::from(x + y) - phase) / line_width).rem_euclid(STRIPE_SPACING) < RIM;
                let opacity = OPACITIES[if is_rim { 0 } else { 2 - usize::from(is_stripe) }];
                let [under, color] =
                    [[pixel[0], pixel[1], pixel[2]], fault.color()].map(|it| Vec3::from(it.map(f32::from)));
                pixel.0 = under.lerp(color, opacity).round().extend(255.0).as_u8vec4().to_array();
            }
        }
    }

    fn mask(&self, size: UVec2, pixel_from_uv: DAffine2, reach: f64) -> Mask {
        let in_view = |&(fault, uvs): &(UvFault, [Vec2; 3])| {
            let corners @ [a, b, c] = uvs.map(|uv| pixel_from_uv.transform_point2(uv.as_dvec2()));
            let [min, max] = [a.min(b).min(c) - reach, a.max(b).max(c) + reach];
            let area = (max.min(size.as_dvec2()) - min.max(DVec2::ZERO)).max(DVec2::ZERO).element_product();
            (area > 0.0).then_some((fault, corners, area))
        };
        let mut mask = Mask { size, faults: vec![UvFault::Sound; size.x as usize * size.y as usize] };
        for alike in self.0.chunk_by(|a, b| a.0 == b.0) {
            let shown = alike.iter().filter_map(in_view);
            let stride = (shown.clone().map(|(.., area)| area).sum::<f64>() / MOST_PIXELS).ceil().max(1.0);
            for (fault, corners @ [a, b, c], _) in shown.step_by(stride as usize) {
                let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
                let is_thin = (b - a).perp_dot(c - a).abs() <= 2.0 * reach * longest;
                mask.fill(corners, if is_thin { reach } else { 0.0 }, fault);
            }
        }
        mask
    }
}

/// The fault at each pixel.
struct Mask {
    size: UVec2,
    faults: Vec<UvFault>,
}

impl Mask {
    fn index(&self, x: u32, y: u32) -> usize {
        y as usize * self.size.x as usize + x as usize
    }

    /// Marks the pixels whose middles are within `reach` of a triangle along both axes.
    fn fill(&mut self, [a, b, c]: [DVec2; 3], reach: f64, fault: UvFault) {
        let pixels =
            |low: f64, high: f64, side: u32| [low - reach, high + reach].map(|end| (end.round() as u32).min(side));
        let [top, bottom] = pixels(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y), self.size.y);
        for y in top..bottom {
            let band = [-reach, reach].map(|offset| f64::from(y) + 0.5 + offset);
            let crossings = [[a, b], [b, c], [c, a]].into_iter().flat_map(|side| within(side, band)).flatten();
            let (low, high) = crossings.fold((f64::MAX, f64::MIN), |(low, high), x| (low.min(x), high.max(x)));
            let [left, right] = pixels(low, high, self.size.x).map(|x| self.index(x, y));
            self.faults[left..right.max(left)].fill(fault);
        }
    }
}

/// The x of both ends of the part of a side that lies between two values of y.
fn within([from, to]: [DVec2; 2], [top, bottom]: [f64; 2]) -> Option<[f64; 2]> {
    let x_near = |end: DVec2| match end.y.clamp(top, bottom) {
        y if y == end.y => end.x,
        y => from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y),
    };
    (from.y.min(to.y) <= bottom && from.y.max(to.y) >= top).then(|| [from, to].map(x_near))
}
