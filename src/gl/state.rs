//! The context, and the fixed state of a draw call.

use std::sync::{Arc, Mutex, MutexGuard};

use glam::{IVec2, UVec2};
use glow::HasContext;

use super::draw_kind::Bindings;
use super::wide_lines::widest_line;
use crate::base::{Result, lock};

/// An OpenGL context of version 3.3 or later. Clones share it.
#[derive(Clone)]
pub struct Gl(pub(super) Arc<glow::Context>, pub(super) Arc<Known>);

/// What is known of a context without asking the driver.
pub(super) struct Known {
    pub widest_line: f32,
    bindings: Mutex<Bindings>,
}

/// Pixels from the bottom left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    pub origin: IVec2,
    pub size: UVec2,
}

impl Rect {
    pub fn of_size(size: UVec2) -> Self {
        Self { origin: IVec2::ZERO, size }
    }

    /// With `margin` more pixels on every side.
    pub fn grown(self, margin: u32) -> Self {
        Self { origin: self.origin - margin as i32, size: self.size + 2 * margin }
    }

    pub fn union(self, other: Self) -> Self {
        let origin = self.origin.min(other.origin);
        Self { origin, size: (self.end().max(other.end()) - origin).as_uvec2() }
    }

    /// The least that holds all of `rects`.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().filter(|rect| !rect.is_empty()).reduce(Self::union).unwrap_or(Self::of_size(UVec2::ZERO))
    }

    pub fn is_empty(self) -> bool {
        self.size.min_element() == 0
    }

    pub fn end(self) -> IVec2 {
        self.origin + self.size.as_ivec2()
    }
}

/// Which fragments pass. Those of `Less` and `LessOrEqual` write their depth.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DepthTest {
    #[default]
    Off,
    Less,
    LessOrEqual,
    /// Those in front of what is there.
    InFront,
    /// Those in front of what is there, or level with it.
    NotBehind,
    /// Those behind what is there.
    Behind,
}

/// How premultiplied colour meets what is already drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Blend {
    #[default]
    Replace,
    Over,
    Under,
    Add,
    Multiply,
    Screen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Face {
    Front,
    Back,
}

/// All the fixed state that a draw depends on. It is set whole, so nothing is inherited from egui or an earlier pass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub depth: DepthTest,
    pub blend: Blend,
    pub cull: Option<Face>,
    pub scissor: Option<Rect>,
    /// Triangles are drawn as their outlines.
    pub wireframe: bool,
    /// In pixels.
    pub line_width: Option<f32>,
    /// Pushes triangles back by this many pixels' worth of their slope, so that lines on them win the depth test.
    pub push_back: Option<f32>,
}

/// A place in the stream of commands.
pub struct Fence {
    gl: Gl,
    name: glow::Fence,
}

impl Fence {
    /// Waits, for two seconds at most, until everything before it has been drawn.
    pub fn wait(self) {
        // SAFETY: The fence is alive until `self` is dropped.
        unsafe { self.gl.0.client_wait_sync(self.name, glow::SYNC_FLUSH_COMMANDS_BIT, i32::MAX) };
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
        // SAFETY: `self` owns the object, and nothing uses its name after this.
        unsafe { self.gl.0.delete_sync(self.name) }
    }
}

impl Gl {
    /// Fails if the context is older than OpenGL 3.3.
    pub fn new(context: Arc<glow::Context>) -> Result<Self> {
        let version = context.version();
        if version.is_embedded || (version.major, version.minor) < (3, 3) {
            let kind = if version.is_embedded { "OpenGL ES" } else { "OpenGL" };
            return Err(format!(
                "Drape needs OpenGL 3.3, but this system has {kind} {}.{}. Update the graphics driver, or with Mesa set \
                 LIBGL_ALWAYS_SOFTWARE=1 to draw without the GPU.",
                version.major, version.minor
            ).into());
        }
        // It starts switched on, and a driver that obeys it would change the bands' exact colours.
        // SAFETY: Only numbers are passed.
        unsafe { context.disable(glow::DITHER) };
        let known = Known { widest_line: widest_line(&context), bindings: Mutex::default() };
        Ok(Self(context, Arc::new(known)))
    }

    pub(super) fn bindings(&self) -> MutexGuard<'_, Bindings> {
        lock(&self.1.bindings)
    }

    pub fn context(&self) -> &Arc<glow::Context> {
        &self.0
    }

    pub fn set(&self, state: &State) {
        self.bindings().state = *state;
        let gl = &self.0;
        // SAFETY: Only numbers are passed.
        let switch =
            |capability: u32, on: bool| unsafe { if on { gl.enable(capability) } else { gl.disable(capability) } };
        switch(glow::DEPTH_TEST, state.depth != DepthTest::Off);
        switch(glow::BLEND, state.blend != Blend::Replace);
        switch(glow::CULL_FACE, state.cull.is_some());
        switch(glow::SCISSOR_TEST, state.scissor.is_some());
        switch(glow::POLYGON_OFFSET_FILL, state.push_back.is_some());
        let (test, writes) = match state.depth {
            DepthTest::Off | DepthTest::Less => (glow::LESS, true),
            DepthTest::LessOrEqual => (glow::LEQUAL, true),
            DepthTest::InFront => (glow::LESS, false),
            DepthTest::NotBehind => (glow::LEQUAL, false),
            DepthTest::Behind => (glow::GREATER, false),
        };
        let (over, under) = ([glow::ONE, glow::ONE_MINUS_SRC_ALPHA], [glow::ONE_MINUS_DST_ALPHA, glow::ONE]);
        let (color, alpha) = match state.blend {
            Blend::Replace | Blend::Over => (over, over),
            Blend::Under => (under, under),
            Blend::Add => ([glow::ONE, glow::ONE], over),
            Blend::Multiply => ([glow::ZERO, glow::SRC_COLOR], [glow::ZERO, glow::ONE]),
            Blend::Screen => ([glow::ONE, glow::ONE_MINUS_SRC_COLOR], over),
        };
        // SAFETY: Only numbers are passed.
        unsafe {
            gl.depth_func(test);
            gl.depth_mask(writes);
            gl.blend_func_separate(color[0], color[1], alpha[0], alpha[1]);
            gl.cull_face(if state.cull == Some(Face::Front) { glow::FRONT } else { glow::BACK });
            gl.polygon_mode(glow::FRONT_AND_BACK, if state.wireframe { glow::LINE } else { glow::FILL });
            gl.polygon_offset(state.push_back.unwrap_or(0.0), 4.0);
            gl.line_width(state.line_width.filter(|&width| width <= self.1.widest_line).unwrap_or(1.0));
            if let Some(Rect { origin, size }) = state.scissor {
                gl.scissor(origin.x, origin.y, size.x as i32, size.y as i32);
            }
        }
    }

    pub fn viewport(&self, rect: Rect) {
        // SAFETY: Only numbers are passed.
        unsafe { self.0.viewport(rect.origin.x, rect.origin.y, rect.size.x as i32, rect.size.y as i32) }
    }

    /// Where drawing goes now. `None` is the window.
    pub fn target(&self) -> Option<glow::Framebuffer> {
        // SAFETY: Only parameters that are one integer are asked for.
        unsafe { self.0.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) }
    }

    /// Hands the context back to its owner, drawing into `target`, with the state that egui does not set itself.
    pub fn restore(&self, target: Option<glow::Framebuffer>) {
        self.set(&State::default());
        // SAFETY: Only numbers are passed.
        unsafe { self.0.bind_framebuffer(glow::FRAMEBUFFER, target) }
    }

    /// Starts the drawing of everything asked for so far.
    pub fn flush(&self) {
        // SAFETY: Only numbers are passed.
        unsafe { self.0.flush() }
    }

    /// Marks the present end of the commands.
    pub fn fence(&self) -> Option<Fence> {
        // SAFETY: Making an object touches no memory of ours, and its wrapper deletes it once.
        Some(Fence { gl: self.clone(), name: unsafe { self.0.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }.ok()? })
    }

    /// Waits until everything asked for so far has been drawn.
    pub fn finish(&self) {
        // SAFETY: Only numbers are passed.
        unsafe { self.0.finish() }
    }

    /// How many of the samples that `draw` draws pass the depth test. It waits for the answer.
    pub fn count_samples<T>(&self, draw: impl FnOnce() -> Result<T>) -> Result<(u32, T)> {
        let gl = &self.0;
        // SAFETY: Making a name touches no memory of ours.
        let query = unsafe { gl.create_query() }?;
        // SAFETY: The object is alive, and no memory of ours is passed.
        unsafe { gl.begin_query(glow::SAMPLES_PASSED, query) };
        self.bindings().counts_samples = true;
        let result = draw();
        self.bindings().counts_samples = false;
        // SAFETY: The query is the one begun above, its result is one integer, and it is deleted once.
        let passed = unsafe {
            gl.end_query(glow::SAMPLES_PASSED);
            let passed = gl.get_query_parameter_u32(query, glow::QUERY_RESULT);
            gl.delete_query(query);
            passed
        };
        Ok((passed, result?))
    }

    /// The longest side of a texture, and of anything drawn in one piece.
    pub fn max_side(&self) -> u32 {
        self.integer(glow::MAX_TEXTURE_SIZE)
    }

    pub fn max_samples(&self) -> u32 {
        self.integer(glow::MAX_COLOR_TEXTURE_SAMPLES).min(self.integer(glow::MAX_DEPTH_TEXTURE_SAMPLES))
    }

    /// The driver's name for the device.
    pub fn device(&self) -> String {
        // SAFETY: Every context has this string, and glow copies it.
        unsafe { self.0.get_parameter_string(glow::RENDERER) }
    }

    /// Whether the device is one of the common software rasterisers.
    pub fn is_software(&self) -> bool {
        let device = self.device();
        ["llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"].iter().any(|name| device.contains(name))
    }

    /// Fails if the driver has run out of memory since the last call.
    pub(super) fn check_memory(&self) -> Result<()> {
        // SAFETY: Only numbers are passed.
        match unsafe { self.0.get_error() } {
            glow::OUT_OF_MEMORY => Err("the graphics driver is out of memory".into()),
            _ => Ok(()),
        }
    }

    fn integer(&self, name: u32) -> u32 {
        // SAFETY: Only parameters that are one integer are asked for.
        unsafe { self.0.get_parameter_i32(name) as u32 }
    }
}
