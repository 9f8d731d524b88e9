//! The flow texture: line integral convolution on the screen. Goes with the shaders named flow.
//!
//! The flow's direction is drawn for each pixel, with a margin of half a streak around the view so that tiles agree.
//! Noise is then averaged along it, and surfaces look the result up by their pixel. Working on the screen keeps streaks
//! equally fine on any mesh and at any zoom.

mod noise;

use std::sync::Arc;

use glam::{Affine2, DMat4, IVec2, Mat3, UVec2, Vec2, Vec4};

use super::batch::{Batch, Pass};
use super::draw::{Drawer, Prepared};
use super::gpu::Gpu;
use super::materials::streaks::Streaks;
use super::pane_view::PaneView;
use super::pause::{Pause, STEP_SIZE};
use super::shaders::Variant;
use super::visibility::Unshaded;
use crate::base::Result;
use crate::data::{Channels, MinFilter, Sampler, Wrap};
use crate::gl::{Blend, Format, Framebuffer, Gl, Rect, State, Texture};
use crate::scene::Shading;

/// The side of a texel of noise, in points. A light and a dark streak together are about seven texels wide.
const NOISE_TEXEL: f32 = 0.55;
/// In radians. It keeps the noise's repeats from lining up with a level or upright flow.
const NOISE_TURN: f32 = 0.4;
/// In points. A longer step beats against the pixels that hold the noise, which leaves dotted streaks.
const STEP_LENGTH: f32 = 1.0;
/// How far the average reaches to each side, in streak lengths. Its ends weigh little.
const REACH: f32 = 0.65;
const MAX_STEPS: f32 = 255.0;
/// Drafts have shorter streaks of the same grain.
const MAX_DRAFT_STEPS: f32 = 8.0;
/// The streaks' standard deviation before they are eased into -1..1. At about 1, most pixels are clearly light or dark.
const SHARPNESS: f32 = 1.1;
/// A software rasteriser takes about as long over this many samples as over a step's triangles.
const SAMPLES_PER_STEP: u32 = 1 << 22;

/// All that the streaks depend on.
#[derive(PartialEq)]
struct Key {
    clip_from_world: DMat4,
    size: UVec2,
    line_scale: f32,
    is_draft: bool,
    shading: Shading,
    drawables: Unshaded,
}

/// One view's streaks, kept while only lights, materials and bands change.
#[derive(Default)]
pub struct FlowTexture {
    current: Option<(Key, Convolution)>,
    noise: Option<Texture>,
}

struct Convolution {
    /// The directions and the noise, until the last row is done.
    field: Option<Arc<Texture>>,
    streaks: Framebuffer,
    within: Rect,
    margin: u32,
    steps: f32,
    rows_done: u32,
}

impl FlowTexture {
    /// Works toward the streaks of `view`, which is not supersampled, until `pause` is due. It says whether they are done.
    pub fn advance(&mut self, gpu: &mut Gpu, view: &PaneView<'_>, pause: &mut Pause) -> Result<bool> {
        let flowing = || view.pane.drawables.iter().filter(|drawable| drawable.flow_texture.is_some());
        let within = Rect::around(flowing().map(|drawable| view.pixels_of(drawable)));
        if within.is_empty() {
            self.current = None;
            return Ok(true);
        }
        let key = Key {
            clip_from_world: view.clip_from_world(),
            size: view.size,
            line_scale: view.line_scale,
            is_draft: view.is_draft,
            shading: view.pane.lighting.shading,
            drawables: Unshaded(flowing().cloned().collect()),
        };
        let convolution = match self.current.take().filter(|(known, _)| *known == key) {
            Some((_, convolution)) => convolution,
            None => {
                let longest = flowing().flat_map(|it| &it.flow_texture).map(|flow| flow.length).fold(1.0, f64::max);
                let noise = self.noise.take().map_or_else(|| noise_texture(&gpu.gl), Ok)?;
                Convolution::start(gpu, view, within, longest, self.noise.insert(noise))?
            }
        };
        self.current.insert((key, convolution)).1.advance(gpu, view.line_scale, pause)
    }

    pub fn forget(&mut self) {
        self.current = None;
    }

    pub fn streaks(&self) -> Option<Streaks> {
        let (_, Convolution { streaks, within, .. }) = self.current.as_ref()?;
        Some(Streaks { texture: streaks.colors[0].clone()?, within: *within })
    }
}

impl Convolution {
    fn start(gpu: &mut Gpu, view: &PaneView<'_>, within: Rect, longest: f64, noise: &Texture) -> Result<Self> {
        let most = if view.is_draft { MAX_DRAFT_STEPS } else { MAX_STEPS };
        let steps = (REACH * longest as f32 / STEP_LENGTH).clamp(1.0, most);
        let room = gpu.gl.max_side().saturating_sub(within.size.max_element()) / 2;
        let margin = ((1.1 * steps * STEP_LENGTH * view.line_scale) as u32 + 2).min(room);
        // With one sample a pixel, the triangles that cover no pixel's centre can be left out.
        let padded = PaneView { is_antialiased: false, ..view.clone() }.cropped(within.grown(margin));
        let field = Framebuffer::with_depth(&gpu.gl, Format::RGBA8, padded.size, 1)?;
        field.clear_color(Vec4::new(0.5, 0.5, 0.0, 0.0), None);
        field.clear_depth(1.0);
        let (counted, prepared) = (gpu.triangles, Prepared::default());
        let mut drawer = Drawer { gpu, view: &padded, prepared: &prepared };
        for batch in Batch::all(&padded).into_iter().filter(|batch| batch.has_flow_texture(view)) {
            batch.split(STEP_SIZE).try_for_each(|piece| drawer.draw(&piece, Pass::FlowDirections { longest }))?;
        }
        gpu.triangles = counted;

        let program = gpu.program(Variant::new("screen.vert", "flow_noise.frag"))?;
        let period = noise::SIDE as f32 * NOISE_TEXEL * view.line_scale;
        let from_middle = padded.origin.as_vec2() - padded.pane_size.as_vec2() / 2.0;
        let noise_from_pixel = Affine2::from_scale_angle_translation(Vec2::splat(1.0 / period), NOISE_TURN, Vec2::ZERO)
            * Affine2::from_translation(from_middle);
        program.set_texture("u_noise", noise);
        program.set("u_noise_from_pixel", Mat3::from(noise_from_pixel));
        gpu.gl.set(&State { blend: Blend::Add, ..State::default() });
        gpu.vertices.draw_screen();

        let streaks = Arc::new(Texture::target(&gpu.gl, Format::RGBA8, within.size, 1)?);
        let field = field.colors[0].clone();
        field.iter().chain([&streaks]).for_each(|texture| smooth(texture, Wrap::ClampToEdge));
        let streaks = Framebuffer::of(&gpu.gl, vec![Some(streaks)], None)?;
        Ok(Self { field, streaks, within, margin, steps, rows_done: 0 })
    }

    fn advance(&mut self, gpu: &mut Gpu, line_scale: f32, pause: &mut Pause) -> Result<bool> {
        let Some(field) = &self.field else { return Ok(true) };
        let program = gpu.program(Variant::new("screen.vert", "flow_convolve.frag"))?;
        let (texel, size) = (1.0 / field.size.as_vec2(), self.within.size);
        let offset = texel * self.margin as f32;
        program.set_texture("u_field", field);
        program.set("u_field_from_pixel", texel.extend(offset.x).extend(offset.y));
        program.set("u_step", texel * STEP_LENGTH * line_scale);
        program.set("u_steps", self.steps);
        program.set("u_gain", SHARPNESS / noise::SPREAD);
        self.streaks.bind();
        let rows = (SAMPLES_PER_STEP / (2 * self.steps as u32 * size.x)).max(1).next_multiple_of(128);
        while self.rows_done < size.y {
            let strip = Rect { origin: IVec2::new(0, self.rows_done as i32), size: size.with_y(rows) };
            gpu.gl.set(&State { scissor: Some(strip), ..State::default() });
            gpu.vertices.draw_screen();
            self.rows_done += rows;
            if pause.is_due(&gpu.gl, STEP_SIZE) {
                return Ok(false);
            }
        }
        self.field = None;
        Ok(true)
    }
}

fn noise_texture(gl: &Gl) -> Result<Texture> {
    let size = UVec2::splat(noise::SIDE as u32);
    Texture::new(gl, Format::Bytes(Channels::Luminance), size, Some(&noise::TEXELS))
        .inspect(|it| smooth(it, Wrap::Repeat))
}

fn smooth(texture: &Texture, wrap: Wrap) {
    texture.set_sampler(Sampler { min_filter: MinFilter::Linear, wrap: [wrap; 2], ..Sampler::default() }, Vec4::ZERO);
}
