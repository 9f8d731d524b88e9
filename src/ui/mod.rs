//! The window.

mod command;
mod context;
pub mod panels;
pub mod widgets;

pub use command::Command;
pub use context::{Context, FileChoice, Notice, Request, Selection, Then, Work};
