//! Where a picture that is seen face on has its texels, and the camera moves that are measured in them.

use glam::{DAffine2, DMat2, DVec2, Vec3Swizzles};

use crate::data::Mesh;
use crate::data::picture::Picture;
use crate::filters::ShapeKind;
use crate::scene::{Projection, Texturing, View};
use crate::ui::Context;
use crate::ui::shown::picture_of;
use crate::workspace::{Item, PaneArea};

/// Texels count from the picture's top left, with centres at halves.
pub fn texel_from_uv(texturing: &Texturing, picture: &Picture) -> DAffine2 {
    let [width, height] = picture.size().map(f64::from);
    let texel_from_picture = DAffine2::from_cols(DVec2::X * width, DVec2::NEG_Y * height, DVec2::Y * height);
    texel_from_picture * texturing.picture_from_uv().as_daffine2()
}

/// A picture on a plane that faces the camera.
#[derive(Clone, Copy)]
pub struct Flat {
    pub view: View,
    pub area: PaneArea,
    pub pixel_from_texel: DAffine2,
    /// The least and greatest pixel that the plane covers.
    pub extent: [DVec2; 2],
}

impl Flat {
    /// `None` unless every texel has the same shape in the picture.
    pub fn of(item: &Item, view: View, area: PaneArea) -> Option<Self> {
        let (surface, place) = (&item.main.surface, item.world_from_object);
        let (corner, size) = (surface.bounds.min, surface.bounds.size());
        let normal = place.matrix3.x_axis.cross(place.matrix3.y_axis).normalize_or_zero();
        let is_even = view.projection == Projection::Orthographic || normal.dot(view.axes().z_axis).abs() > 1.0 - 1e-9;
        if item.main.shape != Some(ShapeKind::Plane)
            || !is_even
            || !spans_uv_square(&surface.model.mesh, corner.xy(), size.xy())
        {
            return None;
        }
        let pixel = |uv: DVec2| {
            Some(area.to_pixel(view.project(place.transform_point3(corner + size * uv.extend(0.0)), area.aspect())?))
        };
        let [origin, right, top, far] = [pixel(DVec2::ZERO)?, pixel(DVec2::X)?, pixel(DVec2::Y)?, pixel(DVec2::ONE)?];
        let pixel_from_uv = DAffine2::from_cols(right - origin, top - origin, origin);
        let resolved = item.main.materials.first()?.as_ref()?;
        let pixel_from_texel = pixel_from_uv * texel_from_uv(&resolved.base.texturing, picture_of(item)?).inverse();
        let extent = extent([origin, right, top, far]);
        (pixel_from_texel.is_finite() && pixel_from_texel.inverse().is_finite()).then_some(Self {
            view,
            area,
            pixel_from_texel,
            extent,
        })
    }

    /// Of the picture that the flat view is about.
    pub fn shown(context: &Context<'_>) -> Option<Self> {
        let (stage, size) = (context.stage, context.viewport_size);
        let item = context.shown().plane().filter(|_| stage.camera.flat)?;
        Self::of(item, stage.view(size), stage.areas(size)[stage.main_index()])
    }

    /// Pixels to a texel, across and down the picture.
    pub fn zoom(&self) -> DVec2 {
        let DMat2 { x_axis, y_axis } = self.pixel_from_texel.matrix2;
        DVec2::new(x_axis.length(), y_axis.length())
    }

    pub fn is_actual_size(&self) -> bool {
        (self.zoom().x - 1.0).abs() < 1e-6
    }

    pub fn middle_texel(&self) -> DVec2 {
        self.pixel_from_texel.inverse().transform_point2(self.area.to_pixel(DVec2::ZERO))
    }

    /// The least and greatest texel within the pixels from `min` to `max`.
    pub fn texels_in(&self, [min, max]: [DVec2; 2]) -> [DVec2; 2] {
        let texel_from_pixel = self.pixel_from_texel.inverse();
        extent([min, max, min.with_x(max.x), max.with_x(min.x)].map(|pixel| texel_from_pixel.transform_point2(pixel)))
    }

    /// The least and greatest pixel of the pane.
    pub fn pane(&self) -> [DVec2; 2] {
        [self.area.origin, self.area.origin + self.area.size].map(|pixel| pixel.as_dvec2())
    }

    /// The view with `texel` in the middle. Moving by whole pixels keeps a picture at its actual size crisp.
    pub fn centred_on(&self, texel: DVec2) -> View {
        self.shifted((self.area.to_pixel(DVec2::ZERO) - self.pixel_from_texel.transform_point2(texel)).round())
    }

    /// With one texel on each pixel, and their edges in line. The middle moves by less than a pixel.
    pub fn at_actual_size(mut self) -> View {
        let (factor, middle) = (1.0 / self.zoom().x, self.area.to_pixel(DVec2::ZERO));
        self.view.zoom(factor, self.view.target);
        let corner = self.pixel_from_texel.transform_point2(self.middle_texel().round());
        let corner = middle + (corner - middle) * factor;
        self.shifted(corner.round() - corner)
    }

    fn shifted(mut self, pixels: DVec2) -> View {
        self.view.pan(self.area.to_device(self.area.to_pixel(DVec2::ZERO) + pixels), self.area.aspect());
        self.view
    }
}

fn extent(points: [DVec2; 4]) -> [DVec2; 2] {
    points.into_iter().fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], at| [min.min(at), max.max(at)])
}

/// Whether a plane's corners have their usual uv. Its first and last two vertices depend on all four.
fn spans_uv_square(mesh: &Mesh, corner: DVec2, size: DVec2) -> bool {
    let Some(uvs) = mesh.uvs.as_ref().filter(|uvs| uvs.len() >= 4) else { return false };
    [0, 1, uvs.len() - 2, uvs.len() - 1]
        .into_iter()
        .all(|vertex| ((mesh.point(vertex as u32).xy() - corner) / size).abs_diff_eq(uvs[vertex].as_dvec2(), 1e-6))
}

pub fn actual_size(context: &mut Context<'_>) {
    let Some(flat) = Flat::shown(context) else {
        return context.notify("The picture's texels differ in size here, so it has no actual size.");
    };
    context.scene.camera = flat.at_actual_size().into();
    if (flat.zoom().y / flat.zoom().x - 1.0).abs() > 1e-4 {
        context.notify("The plane stretches the picture, so only its width is at actual size.");
    }
}
