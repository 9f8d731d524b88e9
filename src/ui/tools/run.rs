//! Carrying out the tools' commands.

use super::{clip, compare, extracts, flat, legend, probes, staging};
use crate::data::Filter;
use crate::scene::{self, Layout};
use crate::ui::command::MEASURE;
use crate::ui::command::ToolCommand::{self, *};
use crate::ui::panels::{self, Tab};
use crate::ui::selection::Mode;
use crate::ui::shown::picture_of;
use crate::ui::{Command, Context};

impl ToolCommand {
    pub(in crate::ui) fn run(self, egui: &egui::Context, context: &mut Context<'_>) {
        let shown = context.shown();
        let was_on = self.is_on(shown) == Some(true);
        match self {
            Probe | Ruler | Line | Transform if was_on => *context.mode = Mode::Navigate,
            Probe => *context.mode = Mode::Probe,
            Ruler => *context.mode = Mode::Ruler,
            Transform => *context.mode = Mode::Transform,
            Line => *context.mode = Mode::Line,
            Measure => context.run(Command::Toggle(MEASURE)),
            ClearProbes => scene::walk_mut(&mut context.scene.objects, &mut |object| object.probes.clear()),
            ClearRulers => scene::walk_mut(&mut context.scene.objects, &mut |object| object.rulers.clear()),
            CopyLine => probes::copy_line(egui, context),
            RemoveLine => context.edit(shown.line().map(|item| item.id), |object| object.line_plot = None),
            Clip => clip::toggle(context),
            FlipClip => clip::flip(context),
            Slice | Isosurface | Threshold | Arrows | Streamlines | FlowTexture => {
                extracts::add(context, self);
                panels::select(egui, Tab::Surface);
            }
            TurnLegend => legend::turn(&mut context.scene.legend),
            FlatView => staging::lay_flat(context),
            SpaceView => staging::stand_in_space(context),
            Globe => staging::wrap_globe(context),
            Panorama => staging::enter_panorama(context),
            ActualSize => flat::actual_size(context),
            SharpTexels => {
                let id = shown.target(|item| picture_of(item).is_some()).map(|item| item.id);
                let filter = if was_on { Filter::Linear } else { Filter::Nearest };
                context.edit(id, |object| object.texture.mag_filter = Some(filter));
            }
            Graticule => context.scene.display.graticule ^= true,
            Pin => compare::pin(context),
            Unpin => compare::stop(context),
            CompareModes => compare::toggle_grid(context, Layout::Environments),
            CompareFilters => compare::toggle_grid(context, Layout::Filters),
        }
    }
}
