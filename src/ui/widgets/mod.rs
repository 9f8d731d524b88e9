//! The controls that panels are made of: a label, a control and a reset button, in aligned columns.

mod choice;
mod color;
mod finder;
mod number;
mod picker;
mod row;
mod section;
mod setting;
mod sweep;
mod text;

pub use choice::menu;
pub use finder::{Control, Found, Survey, seek};
pub use number::{Scale, XYZ, grouped, in_full, number_field};
pub use picker::color32;
pub use row::{Row, cells, height, place, strip};
pub use section::{Section, buttons, error, note, sentence, tabs, warning};
pub use setting::Setting;
pub use sweep::Sweep;

pub use crate::scene::ranges::ANY;
