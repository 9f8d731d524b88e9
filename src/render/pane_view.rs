//! One pane as seen into one framebuffer.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, IVec2, UVec2, Vec4};

use super::frame::{Frame, Quality};
use super::grid::Grid;
use super::lights::EyeLights;
use crate::data::{Bounds, Primitive};
use crate::gl::Rect;
use crate::scene::{Diagnostic, Fog, Projection, View};
use crate::workspace::{Drawable, Pane, PaneArea, Stage};

#[derive(Clone)]
pub struct PaneView<'a> {
    pub stage: &'a Stage,
    pub pane: &'a Pane,
    pub camera: View,
    pub eye_from_world: DAffine3,
    /// For the whole pane. What must not depend on how a picture is cut into tiles is worked out with this.
    pub pane_from_eye: DMat4,
    /// Cropped to the part of the pane that is drawn.
    pub clip_from_eye: DMat4,
    pub near: f64,
    pub lights: EyeLights,
    pub grid: Option<Grid>,
    /// The whole pane's size, and where the framebuffer lies from its bottom left, in the framebuffer's pixels.
    pub pane_size: UVec2,
    pub origin: IVec2,
    /// The framebuffer's size.
    pub size: UVec2,
    /// How many of the framebuffer's pixels make one side of a pixel of the picture.
    pub supersampling: u32,
    /// The framebuffer's pixels in a line of width 1.
    pub line_scale: f32,
    /// Premultiplied.
    pub background: Vec4,
    pub is_draft: bool,
    pub is_antialiased: bool,
}

impl Frame {
    /// Each pane's view and where it lies in the region, or `None` if it is outside.
    pub(super) fn views<'a>(&self, stage: &'a Stage) -> impl Iterator<Item = Option<(PaneView<'a>, UVec2)>> {
        let [origin, size] = self.region();
        stage.panes.iter().zip(stage.areas(self.size)).map(move |(pane, area)| {
            let first = area.origin.with_x(area.columns[0]).max(origin);
            let end = (area.origin + area.size).with_x(area.columns[1]).min(origin + size);
            first.cmplt(end).all().then(|| {
                let corner = UVec2::new(first.x - area.origin.x, area.origin.y + area.size.y - end.y);
                let crop = Rect { origin: corner.as_ivec2(), size: end - first };
                (PaneView::new(stage, pane, area, self).cropped(crop), first - origin)
            })
        })
    }
}

impl<'a> PaneView<'a> {
    fn new(stage: &'a Stage, pane: &'a Pane, area: PaneArea, frame: &Frame) -> Self {
        let camera = stage.view(frame.size);
        let grid = stage.display.grid.then(|| Grid::under(&stage.subject, &camera));
        let bounds = pane.bounds().union(grid.map_or(Bounds::EMPTY, |grid| grid.bounds()));
        let (pane_from_eye, is_draft) = (camera.clip_from_eye(area.aspect(), bounds), frame.quality == Quality::Draft);
        Self {
            stage,
            pane,
            camera,
            eye_from_world: camera.eye_from_world(),
            pane_from_eye,
            clip_from_eye: pane_from_eye,
            near: camera.depth_range(bounds)[0],
            lights: EyeLights::new(&pane.lighting, &pane.lights, camera.eye_from_world()),
            grid,
            pane_size: area.size,
            origin: IVec2::ZERO,
            size: area.size,
            supersampling: 1,
            line_scale: frame.scale,
            background: if frame.transparent { Vec4::ZERO } else { stage.background.rgb().extend(1.0) },
            is_draft,
            is_antialiased: stage.antialias && !is_draft,
        }
    }

    /// The view of `crop`, which counts from this one's bottom left and may reach outside it.
    pub fn cropped(self, crop: Rect) -> Self {
        let (origin, size, whole) = (self.origin + crop.origin, crop.size, self.pane_size.as_dvec2());
        let middle = (2.0 * origin.as_dvec2() + size.as_dvec2()) / whole - 1.0;
        let cropping =
            DMat4::from_scale((whole / size.as_dvec2()).extend(1.0)) * DMat4::from_translation(-middle.extend(0.0));
        Self { clip_from_eye: cropping * self.pane_from_eye, origin, size, ..self }
    }

    /// The same view with `factor` times as many pixels along each side.
    pub fn supersampled(self, factor: u32) -> Self {
        Self {
            pane_size: self.pane_size * factor,
            origin: self.origin * factor as i32,
            size: self.size * factor,
            supersampling: factor,
            line_scale: self.line_scale * factor as f32,
            ..self
        }
    }

    /// For positions that are offsets from `origin` in an object. It is all in f64, so a distant origin costs no digits.
    pub fn eye_from_offsets(&self, world_from_object: DAffine3, origin: DVec3) -> DMat4 {
        (self.eye_from_world * world_from_object * DAffine3::from_translation(origin)).into()
    }

    pub fn eye_from_mesh(&self, drawable: &Drawable) -> DMat4 {
        self.eye_from_offsets(drawable.world_from_object, drawable.surface.model.mesh.origin)
    }

    pub fn clip_from_world(&self) -> DMat4 {
        self.clip_from_eye * DMat4::from(self.eye_from_world)
    }

    pub fn is_perspective(&self) -> bool {
        self.camera.projection == Projection::Perspective
    }

    /// The pixels across a unit of length, where clip w is 1.
    pub fn focal_length(&self) -> f64 {
        self.pane_from_eye.y_axis.y * f64::from(self.pane_size.y) / 2.0
    }

    /// A diagnostic view's colours must match its legend, so it has none.
    pub fn fog(&self) -> Option<&Fog> {
        self.pane.fog.as_ref().filter(|_| self.pane.diagnostic == Diagnostic::None)
    }

    /// Pixels that hold all that shows of `drawable`.
    pub fn pixels_of(&self, drawable: &Drawable) -> Rect {
        let radius = match drawable.primitive() {
            Primitive::Triangles => 0.0,
            Primitive::Lines => drawable.line_style.width / 2.0,
            Primitive::Points => drawable.point_size().greatest,
        };
        let clip_from_world = self.clip_from_world();
        let corners = drawable.bounds().corners().map(|corner| clip_from_world * corner.extend(1.0));
        if !corners.iter().all(|corner| corner.w > 0.0) {
            return Rect::of_size(self.size);
        }
        let pixel = |corner: DVec4| (DVec2::new(corner.x, corner.y) / corner.w + 1.0) / 2.0 * self.size.as_dvec2();
        let seen = Bounds::of(corners.map(|corner| pixel(corner).extend(0.0)));
        let margin = 1.0 + (1.0 + 1.1 * radius) * f64::from(self.line_scale);
        let [first, end] = [seen.min - margin, seen.max + margin]
            .map(|at| at.truncate().as_ivec2().clamp(IVec2::ZERO, self.size.as_ivec2()));
        Rect { origin: first, size: (end - first).max(IVec2::ZERO).as_uvec2() }
    }
}
