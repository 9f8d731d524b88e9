//! When each tool applies, and whether it is on.

use super::extracts;
use crate::data::Filter;
use crate::filters::ShapeKind;
use crate::scene::Layout;
use crate::ui::command::ToolCommand::{self, *};
use crate::ui::selection::Mode;
use crate::ui::shown::{Shown, picture_of};

impl ToolCommand {
    pub(in crate::ui) fn is_enabled(self, shown: Shown<'_>) -> bool {
        let compare = &shown.scene.compare;
        match self {
            Probe | Ruler | Pin | Transform => !shown.items().is_empty(),
            ClearProbes => shown.any(|item| !item.probes.is_empty()),
            ClearRulers => shown.any(|item| !item.rulers.is_empty()),
            Line | Measure => shown.any(|item| item.plot.is_some()),
            CopyLine | RemoveLine => shown.line().is_some(),
            Clip => shown.subject().is_some(),
            FlipClip => Clip.is_on(shown) == Some(true),
            Slice | Isosurface | Threshold | Arrows | Streamlines | FlowTexture => {
                extracts::target(shown, self).is_some()
            }
            TurnLegend => shown.scene.legend.visible,
            ActualSize => FlatView.is_on(shown) == Some(true),
            FlatView | SpaceView => shown.plane().or(shown.lone(ShapeKind::Sphere)).is_some(),
            Globe | Panorama => shown.lone(ShapeKind::Plane).or(shown.lone(ShapeKind::Sphere)).is_some(),
            SharpTexels => shown.target(|item| picture_of(item).is_some()).is_some(),
            Graticule => shown.any(|item| item.main.shape == Some(ShapeKind::Sphere)),
            Unpin => compare.is_on(),
            CompareModes | CompareFilters => {
                self.is_on(shown) == Some(true) || shown.any(|item| picture_of(item).is_some())
            }
        }
    }

    /// What it lacks when it is not enabled.
    pub(in crate::ui) fn need(self) -> &'static str {
        match self {
            Probe | Ruler | Pin | Transform => "needs an object",
            ClearProbes => "needs a probe",
            ClearRulers => "needs a ruler",
            Line | Measure => "needs contours",
            CopyLine | RemoveLine => "needs a plotted line",
            Clip => "needs a selected object",
            FlipClip => "needs a cutting plane",
            Slice | Isosurface | Threshold => "needs a result",
            Arrows | Streamlines | FlowTexture => "needs a result with a vector field",
            TurnLegend => "needs the legend to show",
            ActualSize => "needs the flat view of a picture",
            FlatView | SpaceView | Globe | Panorama => "needs a picture that is opened alone",
            SharpTexels | CompareModes | CompareFilters => "needs a picture on an object",
            Graticule => "needs a sphere",
            Unpin => "needs a comparison",
        }
    }

    /// Whether what it switches is on, if it is a switch.
    pub(in crate::ui) fn is_on(self, shown: Shown<'_>) -> Option<bool> {
        let scene = shown.scene;
        Some(match self {
            Probe => shown.mode == Mode::Probe,
            Ruler => shown.mode == Mode::Ruler,
            Transform => shown.mode == Mode::Transform,
            Line => shown.mode == Mode::Line,
            Clip => shown.subject().is_some_and(|(_, object)| object.clip.is_some()),
            FlatView => shown.plane().is_some() && scene.camera.flat,
            SpaceView => shown.plane().is_some() && !scene.camera.flat,
            Globe => shown.lone(ShapeKind::Sphere).is_some() && !scene.camera.flat && !scene.camera.inside,
            Panorama => scene.camera.inside,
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
}
