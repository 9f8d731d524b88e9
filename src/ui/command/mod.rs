//! Everything that a menu, a key or the palette can do.

mod menu;
mod tool;
mod up;

use std::path::PathBuf;

use egui::{Key, KeyboardShortcut, Modifiers, ThemePreference};
pub use menu::Menu;
pub use tool::{MEASURE, ToolCommand};
pub use up::Up;

use super::document::name_of;
use crate::base::{Choice, choice};
use crate::filters::ShapeKind;
use crate::scene::{Diagnostic, Scene};

choice! {
    /// Where the camera looks from.
    pub enum Side {
        #[default]
        Front = "front",
        Back = "back",
        Right = "right",
        Left = "left",
        Top = "top",
        Bottom = "bottom",
        Isometric = "isometric",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    New,
    /// Asks for files, which replace the scene. A picture goes onto the selected object.
    Open,
    /// Asks for a folder that holds a result, such as an OpenFOAM case.
    OpenFolder,
    /// Asks for files, which join the scene.
    Add,
    /// Asks for a picture for the selected object or part.
    OpenPicture,
    /// Replaces the scene with this file or example.
    OpenPath(PathBuf),
    NextFile,
    PreviousFile,
    Save,
    SaveAs,
    /// Stops all the work that is going on in the background.
    Cancel,
    Quit,
    Undo,
    Redo,
    Rename,
    Duplicate,
    /// Hides the selection, or shows it again.
    Hide,
    /// Shows the selected sets of a result and nothing else of it.
    Isolate,
    ShowAllParts,
    Delete,
    Deselect,
    AddShape(ShapeKind),
    AddGroup,
    Fit,
    FitSelection,
    LookFrom(Side),
    /// From the positive end of the world's x, y or z, or from the other if the camera is already there.
    LookAlong(usize),
    SetUp(Up),
    Orthographic,
    Wireframe,
    TextureMode,
    Legend,
    Grid,
    Axes,
    Play,
    NextStep,
    PreviousStep,
    /// Counted from 0.
    GoToStep(usize),
    /// Shows the slides, or just the picture, full screen.
    Present,
    /// Keeps the camera in the scene's list of views.
    SaveView,
    /// Goes to the saved view with this index.
    GoToView(usize),
    Outliner,
    Settings,
    Statistics,
    /// Turns a diagnostic view on, or off again.
    Diagnose(Diagnostic),
    Theme(ThemePreference),
    Larger,
    Smaller,
    NormalSize,
    Palette,
    Keys,
    Tool(ToolCommand),
    /// Opens or closes the [`super::Pane`] of this name.
    Toggle(&'static str),
    /// Runs the [`super::Action`] of this name.
    Act(&'static str),
}

impl Command {
    pub fn label(&self, scene: &Scene) -> String {
        match self {
            Self::New => "New scene",
            Self::Open => "Open…",
            Self::OpenFolder => "Open a case folder…",
            Self::Add => "Add to the scene…",
            Self::OpenPicture => "Put a picture on the selection…",
            Self::OpenPath(path) => return name_of(path),
            Self::NextFile => "Next file in the folder",
            Self::PreviousFile => "Previous file in the folder",
            Self::Save => "Save",
            Self::SaveAs => "Save as…",
            Self::Cancel => "Cancel",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Rename => "Rename",
            Self::Duplicate => "Duplicate",
            Self::Hide => "Hide or show",
            Self::Isolate => "Isolate the parts",
            Self::ShowAllParts => "Show all parts",
            Self::Delete => "Delete",
            Self::Deselect => "Select nothing",
            Self::AddShape(kind) => return kind.label(),
            Self::AddGroup => "Group",
            Self::Fit => "Fit everything",
            Self::FitSelection => "Fit the selection",
            Self::LookFrom(side) => return side.label(),
            Self::LookAlong(axis) => ["Look along x", "Look along y", "Look along z"][*axis % 3],
            Self::SetUp(up) => up.label(),
            Self::Orthographic => "Orthographic",
            Self::Wireframe => "Cycle wireframe",
            Self::TextureMode => "Next texture mode",
            Self::Legend => "Legend",
            Self::Grid => "Grid",
            Self::Axes => "Axes",
            Self::Play => "Play or pause",
            Self::NextStep => "Next step",
            Self::PreviousStep => "Previous step",
            Self::GoToStep(step) => return format!("Step {}", step + 1),
            Self::Present => "Present full screen",
            Self::SaveView => "Save this view",
            Self::GoToView(index) => scene.views.get(*index).map_or("", |view| &view.name),
            Self::Outliner => "Outliner",
            Self::Settings => "Settings panel",
            Self::Diagnose(Diagnostic::Density) => "Texel density",
            Self::Diagnose(Diagnostic::UvFaults) => "Flipped and overlapping uv",
            Self::Diagnose(view) => return view.label(),
            Self::Statistics => "Frame statistics",
            Self::Theme(ThemePreference::Dark) => "Dark theme",
            Self::Theme(ThemePreference::Light) => "Light theme",
            Self::Theme(ThemePreference::System) => "System theme",
            Self::Larger => "Larger text",
            Self::Smaller => "Smaller text",
            Self::NormalSize => "Normal text size",
            Self::Palette => "Find a command or a setting…",
            Self::Keys => "Keys and mouse",
            Self::Tool(tool) => tool.words().0,
            Self::Toggle(name) | Self::Act(name) => name,
        }
        .to_owned()
    }

    /// Panes and actions declare their own.
    pub fn shortcut(&self) -> Option<KeyboardShortcut> {
        let (plain, ctrl, ctrl_shift) = (Modifiers::NONE, Modifiers::COMMAND, Modifiers::COMMAND | Modifiers::SHIFT);
        let (modifiers, key) = match self {
            Self::New => (ctrl, Key::N),
            Self::Open => (ctrl, Key::O),
            Self::Add => (ctrl_shift, Key::O),
            Self::NextFile => (plain, Key::PageDown),
            Self::PreviousFile => (plain, Key::PageUp),
            Self::Save => (ctrl, Key::S),
            Self::SaveAs => (ctrl_shift, Key::S),
            Self::Quit => (ctrl, Key::Q),
            Self::Undo => (ctrl, Key::Z),
            Self::Redo => (ctrl_shift, Key::Z),
            Self::Rename => (plain, Key::F2),
            Self::Duplicate => (ctrl, Key::D),
            Self::Hide => (plain, Key::V),
            Self::Isolate => (plain, Key::Slash),
            Self::ShowAllParts => (Modifiers::SHIFT, Key::V),
            Self::NextStep => (plain, Key::Period),
            Self::PreviousStep => (plain, Key::Comma),
            Self::Delete => (plain, Key::Delete),
            Self::Deselect => (ctrl_shift, Key::A),
            Self::Fit => (plain, Key::Home),
            Self::FitSelection => (plain, Key::F),
            Self::LookFrom(Side::Front) => (plain, Key::Num1),
            Self::LookFrom(Side::Back) => (ctrl, Key::Num1),
            Self::LookFrom(Side::Right) => (plain, Key::Num3),
            Self::LookFrom(Side::Left) => (ctrl, Key::Num3),
            Self::LookFrom(Side::Top) => (plain, Key::Num7),
            Self::LookFrom(Side::Bottom) => (ctrl, Key::Num7),
            Self::LookFrom(Side::Isometric) => (plain, Key::Num9),
            Self::Orthographic => (plain, Key::Num5),
            Self::Wireframe => (plain, Key::W),
            Self::TextureMode => (plain, Key::T),
            Self::Legend => (plain, Key::B),
            Self::Grid => (plain, Key::G),
            Self::Play => (plain, Key::Space),
            Self::Outliner => (plain, Key::F9),
            Self::Settings => (plain, Key::F10),
            Self::Present => (plain, Key::F11),
            Self::Statistics => (plain, Key::F3),
            Self::Larger => (ctrl, Key::Plus),
            Self::Smaller => (ctrl, Key::Minus),
            Self::NormalSize => (ctrl, Key::Num0),
            Self::Palette => (ctrl, Key::K),
            Self::Keys => (plain, Key::H),
            Self::Tool(tool) => tool.key()?,
            _ => return None,
        };
        Some(KeyboardShortcut::new(modifiers, key))
    }

    /// Its shortcut as the user's platform writes it, or nothing.
    pub fn keys(&self, egui: &egui::Context) -> String {
        self.shortcut().map(|shortcut| egui.format_shortcut(&shortcut)).unwrap_or_default()
    }
}
