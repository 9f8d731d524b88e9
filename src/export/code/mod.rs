//! A scene as fixed-function OpenGL: the calls for one object, or a whole C program.

mod bands;
mod calls;
mod differences;
mod line;
mod mesh_table;
mod overlays;
mod resources;
mod writer;

pub use calls::{VEC4, of_part as calls_of_part};
pub use line::{Kind, Line};
pub use writer::write_program;
