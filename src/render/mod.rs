//! From a stage to pixels. It knows no widgets.

mod bands;
mod batch;
mod canvas;
mod diagnostic;
mod gpu;
mod grid;
mod lights;
mod likeness;
mod lines;
mod live;
mod pause;
mod peel;
mod plan;
pub mod probe;
mod renderer;
mod reshade;
mod shaders;
mod shot;
mod sieve;
mod surfaces;
pub mod texture_view;
mod textures;
mod tiles;
mod uploads;
mod visibility;

pub use bands::ISOLINE_WIDTH;
pub use likeness::pixels_off;
pub use lines::{color_of as line_color, lie_on as has_lines_on_it};
pub use live::{LiveView, Report};
pub use renderer::{Frame, Quality, Renderer};
use shot::Shot;
pub use textures::sampler as sampler_of;
pub use visibility::{Culling, Opacity, hides_bands};
