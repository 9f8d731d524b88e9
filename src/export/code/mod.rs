//! A scene as fixed-function OpenGL: the calls for one object, or a whole C program.

mod bands;
mod data;
mod limits;
mod line;
mod program;
mod state;

pub use line::{Kind, Line};
pub use program::Program;
pub use state::of_part as calls_of_part;
