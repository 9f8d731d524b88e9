//! From a stage to pixels. It knows no widgets.
//!
//! Each layer uses only those before it:
//! 1. `frame`, `pane_view`, `visibility` and `batch` say what is to be drawn.
//! 2. `tiles` and `materials` specialise and feed the shaders, and `gpu` holds what they have uploaded.
//! 3. `triangles`, `lines` and `points` each submit one kind of drawable, and `draw` chooses among them. `raster`
//!    stands in for a software driver on dense triangles.
//! 4. `flow`, `tile_survey` and `passes` put draws together into a pane's picture.
//! 5. `renderer` draws frames, `live` paces them for the window, and `probe` explains a pixel.

mod batch;
mod draw;
mod flow;
mod frame;
mod gpu;
mod grid;
mod held_picture;
mod image_diff;
mod lights;
mod lines;
mod live;
mod materials;
mod pane_view;
mod passes;
mod pause;
mod points;
#[doc(hidden)]
pub mod probe;
mod raster;
mod renderer;
mod shaders;
pub(crate) mod texture_view;
mod threads;
mod tile_survey;
mod tiles;
mod triangles;
mod uploads;
mod vertices;
mod visibility;

pub use frame::{Frame, Quality};
#[doc(hidden)]
pub use image_diff::pixels_off;
pub(crate) use lines::edges::{color_of as line_color, lie_on as has_lines_on_it};
pub use live::{LiveView, Report};
pub(crate) use materials::bands::ISOLINE_WIDTH;
pub(crate) use materials::textures::sampler as unit_sampler;
pub use renderer::Renderer;
pub(crate) use visibility::{Culling, Opacity, hides_bands};
