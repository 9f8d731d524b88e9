//! Painting the overlay into pixels, with no OpenGL.

use egui::epaint::text::{FontDefinitions, Fonts, TextOptions, ViewportKey};
use egui::epaint::{ColorImage, FontFamily, Mesh, Pos2, TessellationOptions, Tessellator, Vertex};
use glam::{DVec2, UVec2, Vec2, Vec4};
use image::RgbaImage;

use crate::figure;
use crate::figure::Mark;

/// The fonts for one more picture. They are loaded the first time.
pub fn begin(fonts: &mut Option<Fonts>, scale: f32) -> &mut Fonts {
    let is_large = scale > 4.0;
    let options = TextOptions {
        max_texture_side: if scale > 24.0 { 8192 } else { 2048 << usize::from(is_large) },
        subpixel_binning: !is_large,
        ..TextOptions::default()
    };
    let load = || Fonts::new(options, FontDefinitions::default()).with_font_providers(vec![figure::system_fonts()]);
    let fonts = fonts.get_or_insert_with(load);
    fonts.begin_pass(options, ViewportKey::default());
    fonts
}

/// Marks as epaint's triangles, in pixels.
pub struct Painting {
    mesh: Mesh,
    atlas: ColorImage,
}

impl Painting {
    pub fn new(marks: &[Mark], family: &FontFamily, fonts: &mut Fonts, scale: f32) -> Self {
        let shapes = figure::shapes_in(family, marks, Pos2::ZERO, &mut fonts.with_pixels_per_point(scale));
        let mut tessellator =
            Tessellator::new(scale, TessellationOptions::default(), fonts.font_image_resolution(), Vec::new());
        let mut mesh = Mesh::default();
        shapes.into_iter().for_each(|shape| tessellator.tessellate_shape(shape, &mut mesh));
        mesh.vertices.iter_mut().for_each(|vertex| vertex.pos *= scale);
        Self { mesh, atlas: fonts.image() }
    }

    /// Paints over `strip`, which has straight alpha and holds the picture's rows from `top` on.
    pub fn paint(&self, strip: &mut RgbaImage, top: u32) {
        for triangle in self.mesh.indices.as_chunks::<3>().0 {
            self.fill(triangle.map(|vertex| &self.mesh.vertices[vertex as usize]), strip, top);
        }
    }

    fn fill(&self, mut vertices: [&Vertex; 3], strip: &mut RgbaImage, top: u32) {
        // On a grid of 1/256, the sums below are exact, so two triangles never both claim a pixel.
        let place = |vertex: &Vertex| {
            (Vec2::new(vertex.pos.x, vertex.pos.y).as_dvec2() * 256.0).round() / 256.0 - DVec2::Y * f64::from(top)
        };
        let [a, b, c] = vertices.map(place);
        let area = (b - a).perp_dot(c - a);
        if area < 0.0 {
            vertices.swap(1, 2);
        }
        let [a, b, c] = vertices.map(place);
        let size = UVec2::from(strip.dimensions());
        let [first, end] = [a.min(b).min(c).floor(), a.max(b).max(c).ceil()].map(|at| at.as_uvec2().min(size));
        let sides = [(b, c), (c, a), (a, b)];
        for (x, y) in (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| (x, y))) {
            let center = UVec2::new(x, y).as_dvec2() + 0.5;
            let shares = sides.map(|(from, to)| (to - from).perp_dot(center - from));
            let owns =
                |k: usize| shares[k] > 0.0 || (shares[k] == 0.0 && sides[k].0.to_array() < sides[k].1.to_array());
            if area != 0.0 && (0..3).all(owns) {
                let weighted = || vertices.iter().zip(shares.map(|share| (share / area.abs()) as f32));
                let color: Vec4 = weighted().map(|(vertex, share)| unit(vertex.color.to_array()) * share).sum();
                let uv: Vec2 = weighted().map(|(vertex, share)| Vec2::new(vertex.uv.x, vertex.uv.y) * share).sum();
                blend(&mut strip.get_pixel_mut(x, y).0, color * self.texel(uv));
            }
        }
    }

    /// Upright text lies on whole texels, so the nearest one is exact.
    fn texel(&self, uv: Vec2) -> Vec4 {
        let [width, height] = self.atlas.resolution();
        let (x, y) = ((uv.x * width as f32) as usize, (uv.y * height as f32) as usize);
        unit(self.atlas.pixels()[y.min(height - 1) * width + x.min(width - 1)].to_array())
    }
}

fn unit(bytes: [u8; 4]) -> Vec4 {
    Vec4::from(bytes.map(f32::from)) / 255.0
}

/// Lays premultiplied `color` over a straight `pixel`.
fn blend(pixel: &mut [u8; 4], color: Vec4) {
    let under = unit(*pixel);
    let sum = color + (under.truncate() * under.w).extend(under.w) * (1.0 - color.w);
    if sum.w > 0.0 {
        *pixel = ((sum.truncate() / sum.w).extend(sum.w) * 255.0).round().as_u8vec4().to_array();
    }
}
