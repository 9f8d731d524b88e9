//! What the viewport's tools can be told to do, by the toolbar, a menu, the palette or a key.

use egui::{Key, Modifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ToolCommand {
    Probe,
    ClearProbes,
    Ruler,
    ClearRulers,
    Line,
    CopyLine,
    RemoveLine,
    /// The toolbar's button for the pane named [`MEASURE`].
    Measure,
    Transform,
    Clip,
    FlipClip,
    Slice,
    Isosurface,
    Threshold,
    Arrows,
    Streamlines,
    FlowTexture,
    TurnLegend,
    FlatView,
    SpaceView,
    Globe,
    Panorama,
    ActualSize,
    SharpTexels,
    Graticule,
    Pin,
    Unpin,
    CompareModes,
    CompareFilters,
}

use ToolCommand::*;

pub const MEASURE: &str = "Measure";

impl ToolCommand {
    /// The groups of the Tools menu.
    pub const GROUPS: [&[Self]; 4] = [
        &[Probe, ClearProbes, Ruler, ClearRulers, Line, CopyLine, RemoveLine],
        &[Transform, Clip, FlipClip, TurnLegend],
        &[FlatView, SpaceView, Globe, Panorama, ActualSize, SharpTexels, Graticule],
        &[Pin, Unpin, CompareModes, CompareFilters],
    ];

    /// Those that add something to a result, which the Add menu lists.
    pub const INSIDE: [Self; 6] = [Slice, Isosurface, Threshold, Arrows, Streamlines, FlowTexture];

    /// Its name, and what it does.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Probe => ("Pin probes", "Click the surface to pin its value there."),
            ClearProbes => ("Remove all probes", "Takes the pinned values off every surface."),
            Ruler => ("Measure a distance", "Click two points. Near a corner it snaps, unless you hold Ctrl."),
            ClearRulers => ("Remove all rulers", "Takes the measured distances off every model."),
            Line => ("Plot along a line", "Drag across the surface to chart the value from A to B."),
            CopyLine => ("Copy the line's values", "Copies distance, position and value as CSV."),
            RemoveLine => ("Remove the line", "Takes away the line and its chart."),
            Measure => (MEASURE, "Volume, area, mean, sum and flux of what is selected, and probes by coordinates."),
            Transform => ("Move, turn and scale", "Gives the selected object a handle."),
            Clip => ("Cut with a plane", "Drag the disc to slide the plane, and the arrow to tilt it."),
            FlipClip => ("Keep the other side", "Swaps the side that the plane cuts away."),
            Slice => ("Slice", "Shows the result on a plane through it."),
            Isosurface => ("Isosurface", "Shows the surface on which the field has one value."),
            Threshold => ("Threshold", "Keeps only the elements whose values lie in a range."),
            Arrows => ("Arrows", "Shows a vector field's direction and size."),
            Streamlines => ("Streamlines", "Follows the flow from seed points."),
            FlowTexture => ("Flow texture", "Combs the surface and the slices along the flow."),
            TurnLegend => ("Turn the legend", "Stands the legend upright, or lays it flat."),
            FlatView => ("Flat picture", "Shows the picture face on. Dragging pans."),
            SpaceView => ("Picture in 3D", "Shows the picture as a plane in space. Dragging orbits."),
            Globe => ("Picture on a globe", "Wraps the picture around a sphere, as a world map."),
            Panorama => ("360° picture from inside", "Dragging looks around, and the wheel changes the field of view."),
            ActualSize => ("Actual size", "Shows one texel on each pixel of the screen."),
            SharpTexels => ("Sharp texels", "Magnifies texels as squares, without blending them.\nGL_NEAREST"),
            Graticule => ("Latitude and longitude", "Draws the graticule on spheres."),
            Pin => ("Pin the look as A", "Then change anything, and drag the divider between A and B."),
            Unpin => ("Stop comparing", "Forgets the pinned look, and goes back to one view."),
            CompareModes => ("Compare texture modes", "Lays out all five environment modes with one camera."),
            CompareFilters => ("Compare filters", "Lays out all six filters with one camera."),
        }
    }

    pub fn key(self) -> Option<(Modifiers, Key)> {
        let (plain, shift) = (Modifiers::NONE, Modifiers::SHIFT);
        Some(match self {
            Probe => (plain, Key::P),
            Ruler => (plain, Key::R),
            Line => (plain, Key::L),
            Measure => (shift, Key::M),
            Transform => (plain, Key::M),
            Clip => (plain, Key::C),
            Slice => (plain, Key::S),
            Isosurface => (plain, Key::I),
            Threshold => (shift, Key::T),
            Arrows => (shift, Key::A),
            Streamlines => (shift, Key::S),
            FlowTexture => (shift, Key::F),
            FlatView => (plain, Key::Num2),
            ActualSize => (plain, Key::Num0),
            Pin => (plain, Key::A),
            _ => return None,
        })
    }
}
