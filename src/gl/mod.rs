//! Self-freeing wrappers over glow, and the headless context. All unsafe OpenGL lives here.
//!
//! Every call assumes that the context it was made from is current on this thread, so each `SAFETY` note gives only
//! what its block needs besides. OpenGL answers a wrong number or name with an error, and touches no memory for it.

#![warn(clippy::undocumented_unsafe_blocks)]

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
