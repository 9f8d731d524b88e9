//! Self-freeing wrappers over glow, and the headless context. All unsafe OpenGL lives here.
//!
//! Every call assumes that the context it was made from is current on this thread. Calls that take data check its
//! length first, so that the driver never reads past it.

mod buffer;
mod framebuffer;
mod headless;
mod program;
mod state;
mod texture;

pub use buffer::{Attribute, Buffer, Primitive, VertexArray};
pub use framebuffer::Framebuffer;
pub use headless::{Headless, Profile};
pub use program::{Program, Uniform};
pub use state::{Blend, DepthTest, Face, Fence, Gl, Rect, State};
pub use texture::{Format, Texture, sampler_codes};
