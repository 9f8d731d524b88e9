//! Lines wider than the driver draws. On macOS that is any over one pixel.

use glam::{IVec2, Vec2};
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
fn shifts(width: f32) -> impl Iterator<Item = Vec2> {
    let gaps = (width - 1.0).ceil() as u32;
    let across = move |direction: Vec2| {
        (0..=gaps).map(move |step| direction * (width - 1.0) * (step as f32 / gaps as f32 - 0.5))
    };
    let directions = [Vec2::X, Vec2::Y, Vec2::ONE.normalize(), Vec2::new(-1.0, 1.0).normalize()];
    let all = directions.into_iter().take(if width < 2.5 { 2 } else { 4 }).flat_map(across);
    all.filter(|&shift| shift != Vec2::ZERO).chain(gaps.is_multiple_of(2).then_some(Vec2::ZERO))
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
        let version = self.0.version();
        let takes_fractions =
            (version.major, version.minor) >= (4, 1) || self.0.supported_extensions().contains("GL_ARB_viewport_array");
        for shift in shifts(width) {
            let (origin, size) = (viewport.origin.as_vec2() + shift, viewport.size.as_vec2());
            if takes_fractions {
                // SAFETY: The context has the call, which reads one viewport and is given one.
                unsafe { self.0.viewport_f32_slice(0, 1, &[[origin.x, origin.y, size.x, size.y]]) };
            } else {
                self.viewport(Rect { origin: (origin + 0.5).floor().as_ivec2(), ..viewport });
            }
            draw();
        }
        self.viewport(viewport);
    }
}
