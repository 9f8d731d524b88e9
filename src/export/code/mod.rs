//! A scene as fixed-function OpenGL: the calls for one object, or a whole C program.

mod bands;
mod calls;
mod data;
mod differences;
mod limits;
mod line;
mod mesh_table;
mod program;
mod resources;
mod state;
mod writer;

pub use calls::{VEC4, of_part as calls_of_part};
pub use line::{Kind, Line};
pub use program::Program;
pub use writer::write_program;
