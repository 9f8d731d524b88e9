//! Self-freeing wrappers over glow, and the headless context. All unsafe OpenGL lives here.
//!
//! Every call assumes that the context it was made from is current on this thread, so each `SAFETY` note gives only
//! what its block needs besides. OpenGL answers a wrong number or name with an error, and touches no memory for it.

#![warn(clippy::undocumented_unsafe_blocks)]

mod buffer;
mod draw_kind;
mod framebuffer;
mod headless;
mod precompiler;
mod program;
mod state;
mod texture;
mod wide_lines;

pub(crate) use buffer::{Attribute, Buffer, Primitive, VertexArray};
#[doc(hidden)]
pub use framebuffer::Framebuffer;
pub use headless::{Headless, Profile};
pub(crate) use precompiler::Precompiler;
pub(crate) use program::Program;
#[doc(hidden)]
pub use state::Gl;
pub(crate) use state::{Blend, DepthTest, Face, Fence, Rect, State};
#[doc(hidden)]
pub use texture::Format;
pub(crate) use texture::{Texture, sampler_codes};
