//! Lines wider than the driver draws. On macOS that is any over one pixel.

use glam::IVec2;
use glow::HasContext;

use super::{Gl, Rect};

/// The widest line that `context` draws by itself, in pixels.
pub(super) fn widest_line(context: &glow::Context) -> f32 {
    let mut range = [1.0; 2];
    // SAFETY: The range is two numbers, and the flags are one.
    let flags = unsafe {
        context.get_parameter_f32_slice(glow::ALIASED_LINE_WIDTH_RANGE, &mut range);
        context.get_parameter_i32(glow::CONTEXT_FLAGS) as u32
    };
    // A forward-compatible context refuses a wider one, whatever range it states.
    if flags & glow::CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT == 0 { range[1].max(1.0) } else { 1.0 }
}

/// The shifts, in pixels, at which copies of a thin line add up to one of `width`. They lie along both axes and both
/// diagonals, so that a line of any slope is widened about equally.
fn shifts(width: f32) -> impl Iterator<Item = IVec2> {
    let across = move |direction: IVec2| {
        let count = ((width - 1.0) / direction.as_vec2().length() + 0.5) as i32;
        (-count / 2..=count - count / 2).filter(|&step| step != 0).map(move |step| step * direction)
    };
    let directions = [IVec2::X, IVec2::Y, IVec2::new(1, 1), IVec2::new(-1, 1)];
    [IVec2::ZERO].into_iter().chain(directions.into_iter().take(if width < 2.5 { 2 } else { 4 }).flat_map(across))
}

impl Gl {
    /// Calls `draw` as often as it takes to make its lines `width` pixels wide.
    pub(super) fn widen(&self, width: f32, draw: impl Fn()) {
        if width <= self.1.widest_line {
            return draw();
        }
        let mut corners = [0; 4];
        // SAFETY: The viewport is four numbers.
        unsafe { self.0.get_parameter_i32_slice(glow::VIEWPORT, &mut corners) };
        let viewport = Rect { origin: IVec2::from_slice(&corners), size: IVec2::from_slice(&corners[2..]).as_uvec2() };
        for shift in shifts(width) {
            self.viewport(Rect { origin: viewport.origin + shift, ..viewport });
            draw();
        }
        self.viewport(viewport);
    }
}
