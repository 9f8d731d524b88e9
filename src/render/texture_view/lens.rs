//! Which part of a picture is shown, and how large.

use glam::{DAffine2, DVec2, UVec2};

/// Points of the picture run from 0 to 1 with y up. Pixels count from the top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    /// The point of the picture in the middle of the view.
    pub center: DVec2,
    /// The pixels along the picture's width and height.
    pub scale: DVec2,
    /// Of the view, in pixels.
    pub size: UVec2,
}

impl Lens {
    /// Shows all of the box `min` to `max` of a picture of `texels`, with `margin` pixels around it.
    pub fn fitting([min, max]: [DVec2; 2], texels: [u32; 2], size: UVec2, margin: f64) -> Self {
        let texels = UVec2::from(texels).as_dvec2();
        let room = (size.as_dvec2() - 2.0 * margin).max(DVec2::ONE);
        Self { center: min.midpoint(max), scale: texels * (room / (texels * (max - min))).min_element(), size }
    }

    pub fn pixel_from_picture(&self) -> DAffine2 {
        DAffine2::from_translation(self.size.as_dvec2() / 2.0)
            * DAffine2::from_scale(self.scale * DVec2::new(1.0, -1.0))
            * DAffine2::from_translation(-self.center)
    }

    pub fn to_pixel(self, at: DVec2) -> DVec2 {
        self.pixel_from_picture().transform_point2(at)
    }

    pub fn to_picture(self, pixel: DVec2) -> DVec2 {
        self.center + (pixel - self.size.as_dvec2() / 2.0) / self.scale * DVec2::new(1.0, -1.0)
    }

    /// Slides the picture by `pixels`.
    pub fn pan(&mut self, pixels: DVec2) {
        self.center = self.to_picture(self.size.as_dvec2() / 2.0 - pixels);
    }

    /// Magnifies by `factor`, keeping what is at the pixel `anchor` there.
    pub fn zoom(&mut self, factor: f64, anchor: DVec2) {
        let held = self.to_picture(anchor);
        self.scale *= factor;
        self.pan(anchor - self.to_pixel(held));
    }

    /// The view of `count` of these rows, from `top` down.
    pub fn rows(&self, top: u32, count: u32) -> Self {
        let size = self.size.with_y(count);
        Self { center: self.to_picture(size.as_dvec2() / 2.0 + DVec2::Y * f64::from(top)), size, ..*self }
    }
}
