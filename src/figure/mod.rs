//! What is painted around and over the scene: the title, legends, axes, charts, markers and labels.
//!
//! One layout gives plain [`Mark`]s, which the window, pictures, SVG and PDF each draw in their own way.

mod annotations;
mod bar;
mod callouts;
mod captions;
mod chart;
mod fonts;
mod gizmo;
mod keys;
mod legend;
mod margins;
mod mark;
mod page;
mod pen;
mod rulers;
mod sites;

use annotations::{Annotated, Annotations};
pub use annotations::{Probe, has_history, line_chart, probe_name};
pub use chart::Chart;
use egui::epaint::Pos2;
use egui::epaint::text::FontsView;
pub use fonts::{system_font_for, system_fonts};
pub use legend::LegendPlace;
pub use margins::Margins;
pub use mark::{Mark, shapes};
pub use page::Page;
use pen::Pen;
pub use pen::{BODY as BODY_TEXT_SIZE, Grip, Held};
pub use sites::{file_position, unmoved_mesh};

use crate::base::{Patience, Progress, Result};
use crate::scene::ObjectId;

/// Lays out figures, and keeps what was slow to find in the data.
#[derive(Default)]
pub struct Overlay {
    annotations: Annotations,
    /// Leaves the charts out of the marks, for a window that shows them in a pane.
    pub omits_charts: bool,
}

/// A finished layout, in points from the picture's top left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FigureLayout {
    /// From back to front.
    pub marks: Vec<Mark>,
    pub legend: Option<LegendPlace>,
    /// Where a split changes from A to B.
    pub divider: Option<f32>,
    pub grips: Vec<Grip>,
    /// Each axis, counted from 0, with the centre of its tip, from back to front.
    pub axis_tips: Vec<(usize, Pos2)>,
    pub probes: Vec<(ObjectId, Vec<Probe>)>,
    /// Every object's charts, whether or not they are among the marks.
    pub charts: Vec<Chart>,
}

impl Overlay {
    /// A figure whose scene fills the page. `fonts` measures the text.
    pub fn lay_out(&mut self, page: &Page<'_>, fonts: &mut FontsView<'_>) -> FigureLayout {
        self.lay_out_within(page, &Margins::default(), fonts)
    }

    /// A figure whose scene is drawn inside `margins`. What has no room there lies over the scene.
    pub fn lay_out_within(&mut self, page: &Page<'_>, margins: &Margins, fonts: &mut FontsView<'_>) -> FigureLayout {
        let mut pen = Pen::new(fonts, page.stage.background, page.scale);
        let (scene, rooms) = (margins.scene(page), margins.rooms(page));
        let annotated = self.annotations.of(&scene);
        let own = || annotated.iter().filter(|it| it.is_editable);
        let charts: Vec<_> = own().flat_map(Annotated::charts).collect();
        let probes = own().filter_map(|it| Some((it.item.id, it.probes.as_ref()?.to_vec()))).collect();
        let drawn: Vec<_> = charts.iter().filter(|chart| chart.is_in_figure && !self.omits_charts).collect();

        // What has a fixed place comes first, so that the labels on the surface can keep clear of it.
        captions::title(&mut pen, page.stage, rooms.header.unwrap_or(rooms.scene));
        let divider = captions::panes(&mut pen, &scene);
        let legend = legend::place(&mut pen, page.stage, rooms.legend.unwrap_or(rooms.scene));
        let view = page.stage.display.axes.then(|| page.stage.view(scene.size));
        let tips = view.map_or(Vec::new(), |view| gizmo::place(&mut pen, &view, rooms.gizmo, rooms.scene));
        captions::state(&mut pen, page.stage, rooms.header, rooms.scene);
        match rooms.charts {
            Some(room) => chart::place_in_rows(&mut pen, &drawn, room),
            None => drawn.iter().for_each(|chart| chart::place_in_corner(&mut pen, chart, rooms.scene)),
        }
        let furniture = std::mem::take(&mut pen.marks);
        callouts::place(&mut pen, &scene, &annotated);
        rulers::place(&mut pen, &scene, &annotated);
        pen.marks.extend(furniture);
        pen.marks.iter_mut().for_each(|mark| mark.shift(rooms.offset));
        pen.grips.iter_mut().for_each(|grip| grip.at += rooms.offset);
        let axis_tips = tips.into_iter().map(|(axis, tip)| (axis, tip + rooms.offset)).collect();
        FigureLayout { marks: pen.marks, legend, divider, grips: pen.grips, axis_tips, probes, charts }
    }

    /// Waits for all that the page's markers, labels and charts need, unless `progress` is cancelled first.
    pub fn wait(&mut self, page: &Page<'_>, progress: &Progress) -> Result<()> {
        while !self.annotations.settle(&Page { patience: Patience::brief(), ..*page }) {
            progress.check()?;
        }
        Ok(())
    }
}
