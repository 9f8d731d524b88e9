//! The context, and the fixed state of a draw call.

use std::sync::Arc;

use glam::{IVec2, UVec2};
use glow::HasContext;

use crate::base::Result;

/// An OpenGL context of version 3.3 or later. Clones share it.
#[derive(Clone)]
pub struct Gl(pub(super) Arc<glow::Context>);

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
    /// In pixels. Drivers need not draw lines wider than 1.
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
        unsafe { self.gl.0.client_wait_sync(self.name, glow::SYNC_FLUSH_COMMANDS_BIT, i32::MAX) };
    }
}

impl Drop for Fence {
    fn drop(&mut self) {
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
        Ok(Self(context))
    }

    pub fn context(&self) -> &Arc<glow::Context> {
        &self.0
    }

    pub fn set(&self, state: &State) {
        let gl = &self.0;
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
        let (source, destination) = match state.blend {
            Blend::Replace | Blend::Over => (glow::ONE, glow::ONE_MINUS_SRC_ALPHA),
            Blend::Under => (glow::ONE_MINUS_DST_ALPHA, glow::ONE),
        };
        unsafe {
            gl.depth_func(test);
            gl.depth_mask(writes);
            gl.blend_func(source, destination);
            gl.cull_face(if state.cull == Some(Face::Front) { glow::FRONT } else { glow::BACK });
            gl.polygon_mode(glow::FRONT_AND_BACK, if state.wireframe { glow::LINE } else { glow::FILL });
            gl.polygon_offset(state.push_back.unwrap_or(0.0), 4.0);
            gl.line_width(state.line_width.unwrap_or(1.0));
            if let Some(Rect { origin, size }) = state.scissor {
                gl.scissor(origin.x, origin.y, size.x as i32, size.y as i32);
            }
        }
    }

    pub fn viewport(&self, rect: Rect) {
        unsafe { self.0.viewport(rect.origin.x, rect.origin.y, rect.size.x as i32, rect.size.y as i32) }
    }

    /// Where drawing goes now. `None` is the window.
    pub fn target(&self) -> Option<glow::Framebuffer> {
        unsafe { self.0.get_parameter_framebuffer(glow::DRAW_FRAMEBUFFER_BINDING) }
    }

    /// Hands the context back to its owner, drawing into `target`, with the state that egui does not set itself.
    pub fn restore(&self, target: Option<glow::Framebuffer>) {
        self.set(&State::default());
        unsafe { self.0.bind_framebuffer(glow::FRAMEBUFFER, target) }
    }

    /// Starts the drawing of everything asked for so far.
    pub fn flush(&self) {
        unsafe { self.0.flush() }
    }

    /// Marks the present end of the commands.
    pub fn fence(&self) -> Option<Fence> {
        Some(Fence { gl: self.clone(), name: unsafe { self.0.fence_sync(glow::SYNC_GPU_COMMANDS_COMPLETE, 0) }.ok()? })
    }

    /// Waits until everything asked for so far has been drawn.
    pub fn finish(&self) {
        unsafe { self.0.finish() }
    }

    /// How many of the samples that `draw` draws pass the depth test. It waits for the answer.
    pub fn count_samples<T>(&self, draw: impl FnOnce() -> Result<T>) -> Result<(u32, T)> {
        let gl = &self.0;
        let query = unsafe { gl.create_query() }?;
        unsafe { gl.begin_query(glow::SAMPLES_PASSED, query) };
        let result = draw();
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
        unsafe { self.0.get_parameter_string(glow::RENDERER) }
    }

    /// Whether the device is one of the common software rasterisers.
    pub fn is_software(&self) -> bool {
        let device = self.device();
        ["llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"].iter().any(|name| device.contains(name))
    }

    /// Fails if the driver has run out of memory since the last call.
    pub(super) fn check_memory(&self) -> Result<()> {
        match unsafe { self.0.get_error() } {
            glow::OUT_OF_MEMORY => Err("the graphics driver is out of memory".into()),
            _ => Ok(()),
        }
    }

    fn integer(&self, name: u32) -> u32 {
        unsafe { self.0.get_parameter_i32(name) as u32 }
    }
}
