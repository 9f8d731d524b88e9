//! Drawing clouds. Goes with points.frag.
//!
//! The points are sorted into pixels here, on all cores, and OpenGL shades only those that show. A software rasteriser
//! takes about a hundred times as long over a point, and would need a second copy of the cloud.

mod shading;
mod splat;

use glam::{DMat4, IVec2, UVec2, Vec4};
use rayon::prelude::*;

use self::shading::DepthShading;
use self::splat::{Fineness, Splatter};
use super::batch::Batch;
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::shaders::Variant;
use super::threads;
use super::visibility::{Unshaded, hides_bands};
use crate::base::Result;
use crate::data::Primitive;
use crate::gl::{Format, Gl, Program, Rect, Texture};
use crate::workspace::Drawable;

/// A draft takes this many of a cloud's points for each pixel of the pane, which is several for each that it covers.
const DRAFT_POINTS_PER_PIXEL: f32 = 1.1;
/// The drafts of a cloud with more points than this, or than three times a draft takes, have pixels twice as wide.
const MANY_POINTS: usize = 3_000_000;
const NO_POINT: u32 = u32::MAX;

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
pub struct CloudPictures(Vec<Option<(Key, CloudPicture)>>);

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

struct CloudPicture {
    /// The view's pixels that it covers.
    within: Rect,
    pixel_side: u32,
    /// The point in each pixel, bottom row first.
    points: Vec<u32>,
    color: Texture,
    eye_z: Texture,
    value: Option<Texture>,
}

impl CloudPictures {
    /// Makes a picture for each cloud of `view`.
    pub fn update(&mut self, gl: &Gl, view: &PaneView<'_>) -> Result<()> {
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
                drawable: Unshaded::of(drawable),
            };
            kept.take_if(|(known, _)| *known != key);
            if kept.is_none() {
                let picture = CloudPicture::new(gl, view, drawable, within, key.fineness)?;
                *kept = Some((key, picture));
            }
        }
        Ok(())
    }

    fn of(&self, view: &PaneView<'_>, batch: &Batch<'_>) -> Option<&CloudPicture> {
        let index = view.pane.drawables.iter().position(|drawable| std::ptr::eq(drawable, batch.drawable))?;
        self.0.get(index)?.as_ref().map(|(_, picture)| picture)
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

impl CloudPicture {
    fn new(gl: &Gl, view: &PaneView<'_>, drawable: &Drawable, covered: Rect, fineness: Fineness) -> Result<Self> {
        let (mesh, splatter) = (&drawable.surface.model.mesh, Splatter::new(view, drawable, fineness));
        let (plot, reach) = (drawable.plot.as_ref().zip(drawable.values.as_ref()), splatter.shading_reach);
        let side = fineness.pixel_side as i32;
        let (first, end) = ((covered.origin + view.origin) / side, (covered.end() + view.origin + side - 1) / side);
        let within = Rect { origin: first, size: (end - first).as_uvec2() };
        let padded = within.grown(reach);
        // A point in a hidden band must not hide those behind it.
        let splats = threads::run(|| match plot.filter(|_| hides_bands(drawable)) {
            Some((plot, values)) => {
                let is_shown = |point: usize| !plot.bands.is_hidden(plot.bands.classify(values.exact[point]));
                splatter.splat(&mesh.positions, is_shown, padded)
            }
            None => splatter.splat(&mesh.positions, |_| true, padded),
        });

        let (width, padded_width) = (within.size.x as usize, padded.size.x as usize);
        let shading = drawable.point_style.depth_shading.then(|| DepthShading::new(reach, padded_width));
        let (colors, count) = (mesh.colors.as_ref().filter(|_| plot.is_none()), width * within.size.y as usize);
        let (mut points, mut color, mut eye_z) = (vec![NO_POINT; count], vec![[0u8; 4]; count], vec![0f32; count]);
        let rows = (points.par_chunks_mut(width), color.par_chunks_mut(width), eye_z.par_chunks_mut(width));
        threads::run(|| {
            rows.into_par_iter().enumerate().for_each(|(y, (points, color, eye_z))| {
                let first = (y + reach as usize) * padded_width + reach as usize;
                let row = &splats[first..][..width];
                // Nearly every colour misses the cache. In a loop of their own, many are fetched at once.
                for (color, splat) in color.iter_mut().zip(row) {
                    *color =
                        splat.point().map_or([0; 4], |point| colors.map_or([255; 4], |colors| colors[point as usize]));
                }
                for (x, splat) in row.iter().enumerate() {
                    let Some(point) = splat.point() else { continue };
                    let pixel_length = splatter.pixel_length(splat.distance());
                    let brightness = shading.as_ref().map_or(1.0, |it| it.brightness(&splats, first + x, pixel_length));
                    let [r, g, b, alpha] = color[x];
                    let shaded = |channel: u8| (f32::from(channel) * brightness + 0.5) as u8;
                    (points[x], color[x]) = (point, [shaded(r), shaded(g), shaded(b), alpha]);
                    eye_z[x] = -(splat.distance() + view.near as f32);
                }
            })
        });
        drop(splats);

        let floats = |texels: &[f32]| Texture::new(gl, Format::R32F, within.size, Some(bytemuck::cast_slice(texels)));
        let value = plot.map(|(_, values)| {
            let is_missing = |point: usize| values.missing.as_ref().is_some_and(|missing| missing[point] > 0);
            let packed = |&point: &u32| match values.packed.get(point as usize) {
                Some(&packed) if !is_missing(point as usize) => packed,
                _ => f32::MAX,
            };
            floats(&threads::run(|| points.par_iter().with_min_len(width).map(packed).collect::<Vec<_>>()))
        });
        Ok(Self {
            within: Rect { origin: first * side - view.origin, size: within.size * fineness.pixel_side },
            pixel_side: fineness.pixel_side,
            color: Texture::new(gl, Format::RGBA8, within.size, Some(color.as_flattened()))?,
            eye_z: floats(&eye_z)?,
            value: value.transpose()?,
            points,
        })
    }
}
