//! Everything that a menu, a key or the palette can do.

use std::path::PathBuf;

use crate::data::geometry::ShapeKind;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    /// Asks for files, which replace the scene. A picture goes onto the selected object.
    Open,
    /// Asks for files, which join the scene.
    Add,
    /// Asks for a picture for the selected object or part.
    OpenPicture,
    OpenPath(PathBuf),
    Save,
    SaveAs,
    Undo,
    Redo,
    AddShape(ShapeKind),
    AddGroup,
    Fit,
    Front,
    Right,
    Top,
    Orthographic,
    Wireframe,
    TextureMode,
    Legend,
    Grid,
    Play,
    /// Keeps the camera in the scene's list of views.
    SaveView,
    /// Goes to the saved view with this index.
    GoToView(usize),
}
