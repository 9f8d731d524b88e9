//! What is painted around and over the scene: the title, legends, axes, charts, markers and labels.
//!
//! One layout gives plain [`Mark`]s, which the window, pictures, SVG and PDF each draw in their own way.

mod annotations;
mod axes;
mod bar;
mod callouts;
mod captions;
mod chart;
mod flags;
mod fonts;
mod gizmo;
mod keys;
mod legend;
mod margins;
mod mark;
mod notes;
mod page;
mod panes;
mod pen;
mod place;
mod rulers;
mod scale_bar;
mod sites;
mod template;
mod ticks;
mod typeface;

use annotations::{Annotated, Annotations};
pub use annotations::{Probe, has_history, line_chart, probe_name};
pub use chart::Chart;
use egui::epaint::text::FontsView;
use egui::epaint::{FontFamily, Pos2};
pub use fonts::{system_font_for, system_fonts};
pub use margins::{Margins, Medium};
pub use mark::{Mark, shapes, shapes_in};
pub use page::Page;
pub use panes::{automatic_label, subject_reach};
use pen::Pen;
pub use pen::{BODY as BODY_TEXT_SIZE, Grip, HEADING as HEADING_TEXT_SIZE, Held};
pub use place::{Part, Place};
pub use scale_bar::length_unit;
pub use sites::{file_position, unmoved_mesh};
pub use template::usual_caption;
pub use typeface::{Typeface, installed_families};

use crate::base::{Patience, Progress, Result};
use crate::scene::ObjectId;

/// Lays out figures, and keeps what was slow to find in the data.
#[derive(Default)]
pub struct Overlay {
    annotations: Annotations,
}

/// A finished layout, in points from the picture's top left.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FigureLayout {
    /// From back to front.
    pub marks: Vec<Mark>,
    /// Of all their text.
    pub family: FontFamily,
    pub legend: Option<Place>,
    /// What can be edited in place. A part that shows in several panes is here for each.
    pub parts: Vec<(Part, Place)>,
    /// Where a split changes from A to B.
    pub divider: Option<f32>,
    pub grips: Vec<Grip>,
    /// Each axis, counted from 0, with the centre of its tip, from back to front.
    pub axis_tips: Vec<(usize, Pos2)>,
    pub probes: Vec<(ObjectId, Vec<Probe>)>,
    /// Every object's charts, whether or not they are among the marks.
    pub charts: Vec<Chart>,
    /// What the picture has no room for, in words.
    pub left_out: Vec<String>,
}

impl Overlay {
    /// A figure whose stage has the [`Margins::room`] of `margins`. What has no room there lies over the scene.
    pub fn lay_out_within(&mut self, page: &Page<'_>, margins: &Margins, fonts: &mut FontsView<'_>) -> FigureLayout {
        let (mut pen, rooms, stage) = (Pen::on(page, fonts), margins.rooms(page), page.stage);
        let annotated = self.annotations.of(page);
        let own = || annotated.iter().filter(|it| it.is_editable);
        let charts: Vec<_> = own().flat_map(Annotated::charts).collect();
        let probes = own().filter_map(|it| Some((it.item.id, it.probes.as_ref()?.to_vec()))).collect();
        let drawn: Vec<_> = charts.iter().filter(|chart| chart.is_in_figure && !margins.medium.omits_charts).collect();

        // What has a fixed place comes first, so that the labels on the surface can keep clear of it.
        captions::title(&mut pen, stage, rooms.header.unwrap_or(rooms.scene));
        let divider = panes::place(&mut pen, page);
        let legend = legend::place(&mut pen, stage, rooms.legend.unwrap_or(rooms.scene));
        scale_bar::place(&mut pen, page, rooms.foot);
        notes::place(&mut pen, page, true);
        let view = margins.has_gizmo(stage).then(|| stage.view(page.size));
        let axis_tips =
            view.map(|view| gizmo::place(&mut pen, &view, rooms.gizmo, rooms.scene, margins.medium.is_print));
        captions::state(&mut pen, stage, rooms.header, rooms.scene);
        match rooms.charts {
            Some(room) => chart::place_in_rows(&mut pen, &drawn, room),
            None => drawn.iter().for_each(|chart| chart::place_in_corner(&mut pen, chart, rooms.scene)),
        }
        axes::place(&mut pen, page);
        notes::place(&mut pen, page, false);
        let furniture = std::mem::take(&mut pen.marks);
        callouts::place(&mut pen, page, &annotated);
        rulers::place(&mut pen, page, &annotated);
        pen.marks.extend(furniture);
        let (Pen { marks, family, grips, parts, left_out, .. }, axis_tips) = (pen, axis_tips.unwrap_or_default());
        FigureLayout { marks, family, legend, parts, divider, grips, axis_tips, probes, charts, left_out }
    }

    /// Waits for all that the page's markers, labels and charts need, unless `progress` is cancelled first.
    pub fn wait(&mut self, page: &Page<'_>, progress: &Progress) -> Result<()> {
        while !self.annotations.settle(&Page { patience: Patience::brief(), ..*page }) {
            progress.check()?;
        }
        Ok(())
    }
}
