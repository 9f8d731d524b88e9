//! What the viewport's tools can be told to do, by the toolbar, a menu, the palette or a key.

use egui::Key;

use super::shown::picture_of;
use super::{Mode, Shown, clip, compare, flat, legend, probes, staging};
use crate::data::Filter;
use crate::filters::ShapeKind;
use crate::scene::{self, Layout};
use crate::ui::Context;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolCommand {
    Probe,
    ClearProbes,
    Line,
    CopyLine,
    RemoveLine,
    Clip,
    FlipClip,
    TurnLegend,
    FlatView,
    SpaceView,
    Globe,
    ActualSize,
    SharpTexels,
    Graticule,
    Pin,
    Unpin,
    CompareModes,
    CompareFilters,
}

use ToolCommand::*;

impl ToolCommand {
    /// The groups of the Tools menu.
    pub const GROUPS: [&[Self]; 4] = [
        &[Probe, ClearProbes, Line, CopyLine, RemoveLine],
        &[Clip, FlipClip, TurnLegend],
        &[FlatView, SpaceView, Globe, ActualSize, SharpTexels, Graticule],
        &[Pin, Unpin, CompareModes, CompareFilters],
    ];

    /// Its name, and what it does.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Probe => ("Pin probes", "Click the surface to pin its value there."),
            ClearProbes => ("Remove all probes", "Takes the pinned values off every surface."),
            Line => ("Plot along a line", "Drag across the surface to chart the value from A to B."),
            CopyLine => ("Copy the line's values", "Copies distance, position and value as CSV."),
            RemoveLine => ("Remove the line", "Takes away the line and its chart."),
            Clip => ("Cut with a plane", "Drag the disc to slide the plane, and the arrow to tilt it."),
            FlipClip => ("Keep the other side", "Swaps the side that the plane cuts away."),
            TurnLegend => ("Turn the legend", "Stands the legend upright, or lays it flat."),
            FlatView => ("Flat picture", "Shows the picture face on. Dragging pans."),
            SpaceView => ("Picture in 3D", "Shows the picture as a plane in space. Dragging orbits."),
            Globe => ("Picture on a globe", "Wraps the picture around a sphere, as a world map."),
            ActualSize => ("Actual size", "Shows one texel on each pixel of the screen."),
            SharpTexels => ("Sharp texels", "Magnifies texels as squares, without blending them.\nGL_NEAREST"),
            Graticule => ("Latitude and longitude", "Draws the graticule on spheres."),
            Pin => ("Pin the look as A", "Then change anything, and drag the divider between A and B."),
            Unpin => ("Stop comparing", "Forgets the pinned look, and goes back to one view."),
            CompareModes => ("Compare texture modes", "Lays out all five environment modes with one camera."),
            CompareFilters => ("Compare filters", "Lays out all six filters with one camera."),
        }
    }

    pub fn key(self) -> Option<Key> {
        Some(match self {
            Probe => Key::P,
            Line => Key::L,
            Clip => Key::C,
            FlatView => Key::Num2,
            ActualSize => Key::Num0,
            Pin => Key::A,
            _ => return None,
        })
    }

    pub(in crate::ui) fn is_enabled(self, shown: Shown<'_>) -> bool {
        let compare = &shown.scene.compare;
        match self {
            Probe | Pin => !shown.items().is_empty(),
            ClearProbes => shown.any(|item| !item.probes.is_empty()),
            Line => shown.any(|item| item.main.values.is_some()),
            CopyLine | RemoveLine => shown.line().is_some(),
            Clip => shown.subject().is_some(),
            FlipClip => Clip.is_on(shown) == Some(true),
            TurnLegend => shown.scene.legend.visible,
            ActualSize => FlatView.is_on(shown) == Some(true),
            FlatView | SpaceView => shown.plane().or(shown.lone(ShapeKind::Sphere)).is_some(),
            Globe => shown.lone(ShapeKind::Plane).or(shown.lone(ShapeKind::Sphere)).is_some(),
            SharpTexels => shown.target(|item| picture_of(item).is_some()).is_some(),
            Graticule => shown.any(|item| item.main.shape == Some(ShapeKind::Sphere)),
            Unpin => compare.pinned.is_some() || compare.layout != Layout::Single,
            CompareModes | CompareFilters => {
                self.is_on(shown) == Some(true) || shown.any(|item| picture_of(item).is_some())
            }
        }
    }

    /// Whether what it switches is on, if it is a switch.
    pub(in crate::ui) fn is_on(self, shown: Shown<'_>) -> Option<bool> {
        let scene = shown.scene;
        Some(match self {
            Probe => shown.mode == Mode::Probe,
            Line => shown.mode == Mode::Line,
            Clip => shown.subject().is_some_and(|(_, object)| object.clip.is_some()),
            FlatView => shown.plane().is_some() && scene.camera.flat,
            SpaceView => shown.plane().is_some() && !scene.camera.flat,
            Globe => shown.lone(ShapeKind::Sphere).is_some() && !scene.camera.flat,
            SharpTexels => shown.target(|item| picture_of(item).is_some()).is_some_and(|item| {
                item.main
                    .materials
                    .iter()
                    .flatten()
                    .all(|resolved| resolved.base.texturing.sampler.mag_filter == Filter::Nearest)
            }),
            Graticule => scene.display.graticule,
            CompareModes => scene.compare.layout == Layout::Environments,
            CompareFilters => scene.compare.layout == Layout::Filters,
            _ => return None,
        })
    }

    pub(in crate::ui) fn run(self, egui: &egui::Context, context: &mut Context<'_>) {
        let shown = Shown::from(&*context);
        let was_on = self.is_on(shown) == Some(true);
        match self {
            Probe | Line if was_on => *context.mode = Mode::Navigate,
            Probe => *context.mode = Mode::Probe,
            Line => *context.mode = Mode::Line,
            ClearProbes => scene::walk_mut(&mut context.scene.objects, &mut |object| object.probes.clear()),
            CopyLine => probes::copy_line(egui, context),
            RemoveLine => context.edit(shown.line().map(|item| item.id), |object| object.line_plot = None),
            Clip => clip::toggle(context),
            FlipClip => clip::flip(context),
            TurnLegend => legend::turn(&mut context.scene.legend),
            FlatView => staging::lay_flat(context),
            SpaceView => staging::stand_in_space(context),
            Globe => staging::wrap_globe(context),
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

impl Context<'_> {
    /// Changes the object, if there is one.
    pub(super) fn edit(&mut self, id: Option<scene::ObjectId>, change: impl FnOnce(&mut scene::Object)) {
        if let Some(object) = id.and_then(|id| self.scene.object_mut(id)) {
            change(object);
        }
    }
}
