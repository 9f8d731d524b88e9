//! One pane as seen into one framebuffer.

use glam::{DAffine3, DMat4, DVec2, DVec3, DVec4, IVec2, UVec2, Vec4};

use super::grid::Grid;
use super::lights::Rig;
use super::{Frame, Quality};
use crate::data::Bounds;
use crate::gl::Rect;
use crate::scene::View;
use crate::workspace::{Pane, PaneArea, Stage};

pub struct Shot<'a> {
    pub stage: &'a Stage,
    pub pane: &'a Pane,
    pub view: View,
    pub eye_from_world: DAffine3,
    /// Cropped to the part of the pane that is drawn.
    pub clip_from_eye: DMat4,
    pub near: f64,
    pub rig: Rig,
    pub grid: Option<Grid>,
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

impl<'a> Shot<'a> {
    /// `crop` is the part of the picture to draw: its origin from the top left, and its size.
    pub fn new(stage: &'a Stage, pane: &'a Pane, area: PaneArea, crop: [UVec2; 2], frame: &Frame) -> Self {
        let view = stage.view(frame.size);
        let grid = stage.display.grid.then(|| Grid::under(&stage.subject, &view));
        let bounds = pane.bounds().union(grid.map_or(Bounds::EMPTY, |grid| grid.bounds()));
        let [first, last] = [crop[0], crop[0] + crop[1]].map(|corner| area.to_device(corner.as_dvec2()));
        let zoom = 2.0 / (last - first).abs();
        let cropping =
            DMat4::from_scale(zoom.extend(1.0)) * DMat4::from_translation((-(first + last) / 2.0).extend(0.0));
        let is_draft = frame.quality == Quality::Draft;
        Self {
            stage,
            pane,
            view,
            eye_from_world: view.eye_from_world(),
            clip_from_eye: cropping * view.clip_from_eye(area.aspect(), bounds),
            near: view.depth_range(bounds)[0],
            rig: Rig::new(&pane.lighting, &pane.lights, view.eye_from_world()),
            grid,
            size: crop[1],
            supersampling: 1,
            line_scale: frame.scale,
            background: if frame.transparent { Vec4::ZERO } else { stage.background.rgb().extend(1.0) },
            is_draft,
            is_antialiased: stage.antialias && !is_draft,
        }
    }

    /// The same shot with `factor` times as many pixels along each side.
    pub fn supersampled(self, factor: u32) -> Self {
        Self { size: self.size * factor, supersampling: factor, line_scale: self.line_scale * factor as f32, ..self }
    }

    /// For positions that are offsets from `origin` in an object. It is all in f64, so a distant origin costs no digits.
    pub fn eye_from_mesh(&self, world_from_object: DAffine3, origin: DVec3) -> DMat4 {
        (self.eye_from_world * world_from_object * DAffine3::from_translation(origin)).into()
    }

    /// Pixels that hold all that shows of `bounds`, which are in the world.
    pub fn pixels_of(&self, bounds: Bounds) -> Rect {
        let clip_from_world = self.clip_from_eye * DMat4::from(self.eye_from_world);
        let corners = bounds.corners().map(|corner| clip_from_world * corner.extend(1.0));
        if !corners.iter().all(|corner| corner.w > 0.0) {
            return Rect::of_size(self.size);
        }
        let pixel = |corner: DVec4| (DVec2::new(corner.x, corner.y) / corner.w + 1.0) / 2.0 * self.size.as_dvec2();
        let seen = Bounds::of(corners.map(|corner| pixel(corner).extend(0.0)));
        let margin = 1.0 + f64::from(self.line_scale);
        let [first, end] = [seen.min - margin, seen.max + margin]
            .map(|at| at.truncate().as_ivec2().clamp(IVec2::ZERO, self.size.as_ivec2()));
        Rect { origin: first, size: (end - first).as_uvec2() }
    }
}
