//! Drawing clouds. Goes with points.frag.
//!
//! The points are sorted into pixels here, on all cores, and OpenGL shades only those that show. A software rasteriser
//! takes about a hundred times as long over a point, and would need a second copy of the cloud.

mod pixels;
mod shading;
mod splat;

use std::sync::Arc;

use glam::{DMat4, IVec2, UVec2, Vec4};

use self::pixels::{CloudPixels, NO_POINT};
use self::splat::{Fineness, Splatter};
use super::batch::Batch;
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::pause::Pause;
use super::shaders::Variant;
use super::threads;
use super::visibility::Unshaded;
use crate::base::{Job, Patience, Progress, Result};
use crate::data::{Primitive, Shared};
use crate::gl::{Format, Gl, Program, Rect, Texture};
use crate::workspace::Drawable;

/// A draft takes this many of a cloud's points for each pixel of the pane, which is several for each that it covers.
const DRAFT_POINTS_PER_PIXEL: f32 = 1.1;
/// The drafts of a cloud with more points than this, or than three times a draft takes, have pixels twice as wide.
const MANY_POINTS: usize = 3_000_000;

pub fn variant() -> Variant {
    Variant::new("screen.vert", "points.frag")
}

fn fineness(view: &PaneView<'_>, drawable: &Drawable) -> Fineness {
    let count = if view.is_draft { drawable.surface.model.mesh.positions.len() } else { 0 };
    let budget = DRAFT_POINTS_PER_PIXEL * view.pane_size.as_vec2().element_product();
    let stride = count.div_ceil(budget as usize).max(1);
    Fineness { stride, pixel_side: if count > MANY_POINTS || stride > 3 { 2 } else { 1 } }
}

/// The pictures of one view's clouds, kept while only materials and bands change.
#[derive(Default)]
pub struct CloudPictures(Vec<Option<(Key, Cloud)>>);

/// All that a cloud's picture depends on.
#[derive(PartialEq)]
struct Key {
    clip_from_world: DMat4,
    size: UVec2,
    line_scale: f32,
    fineness: Fineness,
    is_banded: bool,
    drawable: Unshaded,
}

enum Cloud {
    Finding(Job<CloudPixels>, Rect),
    Found(CloudPicture),
}

struct CloudPicture {
    /// The view's pixels that it covers.
    within: Rect,
    pixel_side: u32,
    /// The point in each pixel, bottom row first.
    points: Shared<u32>,
    color: Texture,
    eye_z: Texture,
    value: Option<Texture>,
}

impl CloudPictures {
    /// Works on a picture for each cloud of `view` until `pause` is past, and says whether they are all there.
    pub fn advance(&mut self, gl: &Gl, view: &PaneView<'_>, pause: &Pause) -> Result<bool> {
        self.0.resize_with(view.pane.drawables.len(), || None);
        for (drawable, kept) in view.pane.drawables.iter().zip(&mut self.0) {
            let within = (drawable.primitive() == Primitive::Points).then(|| view.pixels_of(drawable));
            let Some(within) = within.filter(|within| !within.is_empty()) else {
                *kept = None;
                continue;
            };
            let key = Key {
                clip_from_world: view.clip_from_world(),
                size: view.size,
                line_scale: view.line_scale,
                fineness: fineness(view, drawable),
                is_banded: drawable.plot.is_some(),
                drawable: Unshaded([drawable.clone()].into_iter().collect()),
            };
            kept.take_if(|(known, _)| *known != key);
            let fineness = key.fineness;
            let (_, cloud) = kept.get_or_insert_with(|| (key, Cloud::start(view, drawable, within, fineness)));
            if let Cloud::Finding(job, within) = cloud {
                let Some(pixels) = job.result(pause.deadline.map_or(Patience::Forever, Patience::Until)) else {
                    return Ok(false);
                };
                let pixels = pixels.as_ref().map_err(Clone::clone)?;
                *cloud = Cloud::Found(CloudPicture::new(gl, view, pixels, *within, fineness.pixel_side)?);
                if pause.is_past() {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }

    fn of(&self, view: &PaneView<'_>, batch: &Batch<'_>) -> Option<&CloudPicture> {
        let index = view.pane.drawables.iter().position(|drawable| std::ptr::eq(drawable, batch.drawable))?;
        if let (_, Cloud::Found(picture)) = self.0.get(index)?.as_ref()? { Some(picture) } else { None }
    }

    /// The point of the batch's cloud that shows in `pixel`, which counts from the bottom left.
    pub fn point_at(&self, view: &PaneView<'_>, batch: &Batch<'_>, pixel: IVec2) -> Option<usize> {
        let CloudPicture { within, points, pixel_side, color, .. } = self.of(view, batch)?;
        let at = UVec2::try_from(pixel - within.origin).ok().filter(|at| at.cmplt(within.size).all())? / *pixel_side;
        let point = points[at.y as usize * color.size.x as usize + at.x as usize];
        (point != NO_POINT).then_some(point as usize)
    }

    /// Draws the batch's whole cloud with the bound `program`.
    pub fn submit(&self, gpu: &Gpu, program: &Program, view: &PaneView<'_>, batch: &Batch<'_>) {
        let Some(picture) = self.of(view, batch) else { return };
        program.set_texture("u_point_color", &picture.color);
        program.set_texture("u_point_eye_z", &picture.eye_z);
        picture.value.iter().for_each(|value| program.set_texture("u_point_value", value));
        program.set("u_point_origin", picture.within.origin.as_vec2().extend(1.0 / picture.pixel_side as f32));
        let DMat4 { z_axis: slope, w_axis: offset, .. } = view.pane_from_eye;
        program.set("u_clip_from_eye_z", Vec4::from([slope.z, offset.z, slope.w, offset.w].map(|term| term as f32)));
        gpu.gl.viewport(picture.within);
        gpu.vertices.draw_screen();
        gpu.gl.viewport(Rect::of_size(view.size));
    }
}

impl Cloud {
    /// Starts on the pixels that are `covered` in the view.
    fn start(view: &PaneView<'_>, drawable: &Drawable, covered: Rect, fineness: Fineness) -> Self {
        let (splatter, drawable, side) =
            (Splatter::new(view, drawable, fineness), drawable.clone(), fineness.pixel_side as i32);
        let (first, end) = ((covered.origin + view.origin) / side, (covered.end() + view.origin + side - 1) / side);
        let within = Rect { origin: first, size: (end - first).as_uvec2() };
        let find = move |progress: &Progress| threads::run(|| CloudPixels::new(&drawable, &splatter, within, progress));
        Self::Finding(Job::start(Arc::new(|| {}), find), within)
    }
}

impl CloudPicture {
    /// `within` counts in pixels of `pixel_side` from the corner of the pane.
    fn new(gl: &Gl, view: &PaneView<'_>, pixels: &CloudPixels, within: Rect, pixel_side: u32) -> Result<Self> {
        let floats = |texels: &[f32]| Texture::new(gl, Format::R32F, within.size, Some(bytemuck::cast_slice(texels)));
        Ok(Self {
            within: Rect { origin: within.origin * pixel_side as i32 - view.origin, size: within.size * pixel_side },
            pixel_side,
            color: Texture::new(gl, Format::RGBA8, within.size, Some(pixels.color.as_flattened()))?,
            eye_z: floats(&pixels.eye_z)?,
            value: pixels.value.as_deref().map(floats).transpose()?,
            points: pixels.points.clone(),
        })
    }
}
