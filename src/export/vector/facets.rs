//! From a pane's surfaces to triangles in the picture.

use glam::{DMat3, DMat4, DVec3, DVec4};
use rayon::prelude::*;

use super::hiding::Facet;
use super::polygon::{Corner, fan, for_each_band, inside_all};
use crate::base::{Progress, Result};
use crate::data::{Material, Primitive};
use crate::filters;
use crate::render::{Culling, Opacity, hides_bands};
use crate::scene::{Color, Cull, Projection, Shading, Space, Style, View};
use crate::workspace::{Drawable, Pane, PaneArea};

const BATCH: usize = 1 << 16;

/// How a pane's world lands in the picture.
pub struct Lens<'a> {
    pane: &'a Pane,
    view: View,
    clip_from_world: DMat4,
    /// The planes around what shows.
    pub window: [DVec4; 5],
}

impl<'a> Lens<'a> {
    pub fn new(pane: &'a Pane, view: View, area: &PaneArea) -> Self {
        let (half, origin) = (area.size.as_dvec2() / 2.0, area.origin.as_dvec2());
        let pixel_from_device =
            DMat4::from_translation((origin + half).extend(0.0)) * DMat4::from_scale(DVec3::new(half.x, -half.y, 1.0));
        let [left, right] = area.columns.map(f64::from);
        Self {
            pane,
            view,
            clip_from_world: pixel_from_device
                * view.clip_from_eye(area.aspect(), pane.bounds())
                * DMat4::from(view.eye_from_world()),
            window: [
                DVec4::Z + DVec4::W,
                DVec4::X - DVec4::W * left,
                DVec4::W * right - DVec4::X,
                DVec4::Y - DVec4::W * origin.y,
                DVec4::W * (origin.y + 2.0 * half.y) - DVec4::Y,
            ],
        }
    }

    /// A point of `drawable`, in clip space.
    pub fn clip(&self, drawable: &Drawable, point: DVec3) -> DVec4 {
        self.clip_from_world * drawable.world_from_object.transform_point3(point).extend(1.0)
    }

    /// How many pixels a unit of the world spans at a point in clip space.
    pub fn pixels_per_unit(&self, clip: DVec4) -> f64 {
        (self.clip_from_world * self.view.axes().x_axis.extend(0.0)).x.abs() / clip.w
    }

    /// The drawables whose triangles are filled, with their places in the pane. A ghost's are not.
    pub fn filled(&self) -> impl Iterator<Item = (u32, &Drawable)> {
        let is_filled =
            |it: &Drawable| it.primitive() == Primitive::Triangles && it.style != Style::Wireframe && !it.is_ghost;
        (0..).zip(&self.pane.drawables).filter(move |(_, drawable)| is_filled(drawable))
    }

    /// Visits the triangles that show, a batch at a time. Translucent ones count only `with_translucent`.
    pub fn visit_facets(
        &self,
        with_translucent: bool,
        progress: &Progress,
        mut visit: impl FnMut(Vec<Facet>),
    ) -> Result<()> {
        let near = self.view.depth_range(self.pane.bounds())[0];
        for (index, drawable) in self.filled() {
            let (parts, culling) =
                (&drawable.surface.model.parts, Culling::of(drawable, self.pane, self.view.eye_from_world(), near));
            let normal_matrix = filters::normal_matrix(drawable.world_from_object.matrix3);
            let counts = |resolved| with_translucent || Opacity::of(drawable, resolved) != Opacity::Translucent;
            for (run, _, resolved) in drawable.runs().filter(|run| counts(run.2)) {
                let (diffuse, cull) = (resolved.material.diffuse.truncate(), culling.faces(resolved));
                let tint = Color::from(diffuse / diffuse.max_element().max(1e-6)).to_rgb8();
                let facets_of = |triangle: usize| {
                    let drawn = self.triangle(drawable, triangle, &resolved.material, cull, normal_matrix);
                    drawn.into_iter().map(move |corners| Facet { corners, drawable: index, tint })
                };
                let end = parts[run.end - 1].triangles.end;
                for first in (parts[run.start].triangles.start..end).step_by(BATCH) {
                    progress.check()?;
                    visit((first..end.min(first + BATCH)).into_par_iter().flat_map_iter(facets_of).collect());
                }
            }
        }
        Ok(())
    }

    /// What is drawn of one triangle: the part that is in the window and in no hidden band.
    fn triangle(
        &self,
        drawable: &Drawable,
        triangle: usize,
        material: &Material,
        cull: Cull,
        normal_matrix: DMat3,
    ) -> Vec<[Corner; 3]> {
        let mesh = &drawable.surface.model.mesh;
        let vertices = mesh.triangles[triangle];
        let points @ [a, b, c] = vertices.map(|vertex| mesh.point(vertex));
        let face = normal_matrix * (b - a).cross(c - a);
        let to_eye = match self.view.projection {
            Projection::Perspective => self.view.eye - drawable.world_from_object.transform_point3(a),
            Projection::Orthographic => self.view.eye - self.view.target,
        };
        let is_front = face.dot(to_eye) > 0.0;
        let world = points.map(|point| drawable.world_from_object.transform_point3(point));
        let winds_forward = (world[1] - world[0]).cross(world[2] - world[0]).dot(to_eye) > 0.0;
        if cull == if winds_forward { Cull::Front } else { Cull::Back } {
            return Vec::new();
        }
        let values = drawable.values.as_ref().filter(|_| drawable.plot.is_some());
        let values = DVec3::from(vertices.map(|vertex| values.map_or(0.0, |values| values.exact[vertex as usize])));
        let normals = mesh.normals.as_ref().filter(|_| self.pane.lighting.shading != Shading::Flat);
        let corners = [0, 1, 2].map(|k| {
            let normal = normals.map_or(face, |normals| normal_matrix * normals[vertices[k] as usize].as_dvec3());
            let normal = if is_front || !self.pane.lighting.two_sided { normal } else { -normal };
            let position = world[k];
            Corner {
                clip: self.clip_from_world * position.extend(1.0),
                value: if values.is_finite() { values[k] } else { f64::NAN },
                light: self.brightness(material, position, normal.normalize_or_zero()),
            }
        });
        let is_within = self.window.iter().all(|&plane| corners.iter().all(|corner| corner.side(plane) >= 0.0));
        let polygon = if is_within { corners.to_vec() } else { inside_all(&corners, &self.window) };
        let mut drawn = Vec::new();
        match drawable.plot.as_ref().filter(|_| hides_bands(drawable) && !polygon.is_empty()) {
            Some(plot) => for_each_band(
                &polygon,
                |corner| corner.value,
                &plot.bands.edges,
                |class, part| {
                    if !plot.bands.is_hidden(class) {
                        drawn.extend(fan(part).filter_map(wound));
                    }
                },
            ),
            None => drawn.extend(fan(&polygon).filter_map(wound)),
        }
        drawn
    }

    /// The matte part of the lighting, as one grey. A vector picture darkens its bands by it.
    fn brightness(&self, material: &Material, position: DVec3, normal: DVec3) -> f64 {
        let (lighting, diffuse) = (&self.pane.lighting, material.diffuse.truncate());
        if !lighting.enabled || material.unlit {
            return diffuse.max_element().into();
        }
        let mut color = material.emission + material.ambient * lighting.ambient.rgb();
        for light in &self.pane.lights {
            let source = match light.space {
                Space::World => light.position,
                Space::Eye => {
                    let turned = self.view.axes() * light.position.truncate();
                    (turned + self.view.eye * light.position.w).extend(light.position.w)
                }
            };
            let toward = if source.w == 0.0 { source.truncate() } else { source.truncate() / source.w - position };
            let distance = toward.length();
            let fading =
                if source.w == 0.0 { 1.0 } else { light.attenuation.dot([1.0, distance, distance * distance].into()) };
            let facing = normal.dot(toward.normalize_or_zero()).max(0.0) * light.intensity;
            color += (material.ambient * light.ambient.rgb() + diffuse * light.diffuse.rgb() * facing as f32)
                / fading as f32;
        }
        color.max_element().min(1.0).into()
    }
}

/// With positive area in the picture, unless it has none.
fn wound([a, b, c]: [Corner; 3]) -> Option<[Corner; 3]> {
    let area = (b.pixel() - a.pixel()).perp_dot(c.pixel() - a.pixel());
    (area.abs() > 1e-9).then_some(if area > 0.0 { [a, b, c] } else { [a, c, b] })
}
