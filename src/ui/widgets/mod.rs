//! The controls that panels are made of: a label, a control and a reset button, in aligned columns.

mod choice;
mod color;
mod number;
mod row;
mod section;
mod setting;
mod text;

pub use choice::menu;
pub use color::{color_button, color32};
pub use number::{ANY, Scale, XYZ, number_field};
pub use row::{Row, cells, height, place};
pub use section::{Section, buttons, error, note, sentence, tabs};
pub use setting::Setting;
