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
pub mod overlay;
mod peel;
mod plan;
mod renderer;
mod reshade;
mod shaders;
mod shot;
mod surfaces;
mod textures;
mod tiles;
mod uploads;

pub use bands::ISOLINE_WIDTH;
pub use likeness::pixels_off;
pub use lines::color_of as line_color;
pub use live::{LiveView, Report};
pub use renderer::{Frame, Quality, Renderer};
use shot::Shot;
