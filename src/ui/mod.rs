//! The window.
//!
//! Panels, panes and tools see only a [`Context`]. Commands and the work on files see the session, which lends it.
//! [`App`] owns them all, and nothing refers back to it.

mod about;
mod actions;
mod aiming;
mod app;
mod availability;
mod charts;
mod chooser;
mod clock;
mod code;
mod command;
mod context;
mod dialogs;
mod difference;
mod document;
mod edits;
mod explain;
mod export;
mod extension;
mod extent;
mod figure;
mod files;
mod flight;
mod folder;
mod gallery;
mod hit;
mod icons;
mod inside;
mod keys;
mod launch;
mod layers;
mod menus;
mod messages;
mod native;
mod navigation;
mod offscreen;
mod outliner;
mod palette;
pub mod panels;
mod panes;
mod panorama;
mod parts;
mod preferences;
mod registry;
mod selection;
mod session;
mod settings;
mod shown;
mod slides;
mod status;
mod steps;
mod tasks;
mod texture_view;
mod theme;
pub mod tools;
mod viewport;
mod viewport_panel;
pub mod widgets;

pub use app::App;
pub use command::{Command, Menu};
#[cfg(feature = "internals")]
pub use command::{Side, Up};
pub use context::{Context, FileChoice, Notice, Request, Work};
pub use extension::{Action, Pane, PaneKind, Place, Tool};
pub use launch::Launch;
pub use native::run;
pub(crate) use offscreen::OffscreenWindow;
pub use selection::{Detail, Selection};
#[cfg(feature = "internals")]
pub use settings::Catalogue;
pub use shown::Shown;
pub use viewport::Viewport;
