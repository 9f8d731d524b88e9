//! A finished flow texture, as a surface's shader reads it. Goes with flow.glsl.

use std::sync::Arc;

use crate::gl::{Program, Rect, Texture};
use crate::render::pane_view::PaneView;

pub struct Streaks {
    pub texture: Arc<Texture>,
    /// The pixels of the view that it covers, before any supersampling.
    pub within: Rect,
}

impl Streaks {
    pub fn bind(&self, program: &Program, view: &PaneView<'_>) {
        let size = self.within.size.as_vec2();
        let (scale, offset) = (1.0 / (size * view.supersampling as f32), -self.within.origin.as_vec2() / size);
        program.set_texture("u_streaks", &self.texture);
        program.set("u_streaks_from_pixel", scale.extend(offset.x).extend(offset.y));
    }
}
