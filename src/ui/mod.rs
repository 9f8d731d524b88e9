//! The window.

mod actions;
mod app;
mod chooser;
mod clock;
mod command;
mod context;
mod dialogs;
mod document;
mod export;
mod extensions;
mod files;
mod gallery;
mod icons;
mod launch;
mod menus;
mod messages;
mod navigation;
mod opening;
mod outliner;
mod palette;
pub mod panels;
mod reloading;
mod session;
mod status;
mod theme;
pub mod tools;
mod viewport;
pub mod widgets;

pub use app::App;
pub use command::Command;
pub use context::{Context, FileChoice, Notice, Request, Selection, Then, Work};
pub use extensions::{Action, Pane, PaneKind, Place, Tool};
pub use launch::{Launch, run};
pub use menus::Menu;
pub use viewport::Viewport;
