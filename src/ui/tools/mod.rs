//! Direct manipulation in the viewport: the toolbar, the handles and the readout.

mod axes;
mod clip;
mod compare;
pub(super) mod compare_setting;
mod decal;
mod extracts;
mod flat;
pub(super) mod handle;
mod legend;
mod lights;
mod navigator;
pub(super) mod plane_handle;
mod probes;
mod readout;
mod rulers;
mod run;
mod staging;
mod state;
pub(super) mod toolbar;
mod transform;

use super::Tool;
pub use super::command::ToolCommand;
pub use super::selection::Mode;

/// In the order of [`super::registry::tools`]. Of two handles that overlap, the later one gets the pointer.
pub(super) fn all() -> Vec<Box<dyn Tool>> {
    vec![
        Box::new(readout::Readout),
        Box::new(axes::AxisTips),
        Box::new(compare::Divider),
        Box::new(legend::LegendHandle::default()),
        Box::new(super::figure::FigureHandles::default()),
        Box::new(clip::ClipHandle::default()),
        Box::new(super::inside::Handles::default()),
        Box::new(super::charts::Marker::default()),
        Box::new(lights::LightHandles::default()),
        Box::new(decal::DecalHandle::default()),
        Box::new(transform::TransformHandle::default()),
        Box::new(navigator::Navigator::default()),
        Box::new(rulers::Rulers::default()),
        Box::new(probes::Probes::default()),
        Box::new(super::explain::Pointer::default()),
    ]
}
