//! The menus of the menu bar.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    File,
    Edit,
    Add,
    View,
    Tools,
    Inspect,
    Examples,
    Window,
    Help,
}

impl Menu {
    pub const ALL: [Self; 9] = [
        Self::File,
        Self::Edit,
        Self::Add,
        Self::View,
        Self::Tools,
        Self::Inspect,
        Self::Examples,
        Self::Window,
        Self::Help,
    ];

    pub fn title(self) -> String {
        format!("{self:?}")
    }
}
