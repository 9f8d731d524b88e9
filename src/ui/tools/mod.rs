//! Direct manipulation in the viewport: the toolbar, the handles and the readout.

mod clip;
mod command;
mod compare;
mod flat;
mod glyphs;
mod handle;
mod legend;
mod navigator;
mod probes;
mod readout;
mod shown;
mod staging;
mod toolbar;

pub use command::ToolCommand;
use shown::Shown;

use super::Tool;

/// What the left button does on a surface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Navigate,
    Probe,
    Line,
}

/// In the order of [`super::extensions::tools`]. Of two handles that overlap, the later one gets the pointer.
pub(super) fn all() -> Vec<Box<dyn Tool>> {
    vec![
        Box::new(readout::Readout),
        Box::new(toolbar::Toolbar),
        Box::new(compare::Divider),
        Box::new(legend::LegendHandle::default()),
        Box::new(clip::ClipHandle::default()),
        Box::new(navigator::Navigator::default()),
        Box::new(probes::Probes::default()),
        Box::new(super::explain::Pointer::default()),
    ]
}
