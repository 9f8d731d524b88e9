//! Sharing the picture between the scene and the figure around it.

use glam::UVec2;

use super::{Exporter, paint};
use crate::base::{Patience, Result};
use crate::figure::{Margins, Mark, Page};
use crate::workspace::Stage;

impl Exporter<'_> {
    /// Decides, once for all frames, what gets room of its own.
    ///
    /// A picture of a size in pixels is laid out as the window is, unless it has a title or charts, or its text is
    /// magnified beyond what a fitted camera allows for.
    pub(super) fn settle_margins(&mut self, stage: &Stage) {
        let (options, scale) = (self.options, self.options.scale());
        let page = Page { workspace: self.workspace, stage, size: options.size, scale, patience: Patience::Forever };
        let is_magnified = options.scale.is_some() && stage.camera.is_fitted();
        if !options.bare && (options.dpi.is_some() || is_magnified || Margins::are_needed(&page)) {
            self.margins = Margins::of(&page, &mut paint::begin(&mut self.fonts, scale).with_pixels_per_point(scale));
        }
    }

    /// The pixels that show the scene in a page of `size`, as their top left and their size.
    pub(super) fn scene_area(&self, size: UVec2) -> [UVec2; 2] {
        self.margins.scene_area(size, self.options.scale())
    }

    /// `stage` with a camera that suits what the margins leave of a page of `size`.
    pub(super) fn within_margins(&self, stage: &Stage, size: UVec2) -> Stage {
        let mut stage = stage.clone();
        stage.legend_room.take_if(|_| self.margins.hold_legend());
        let scene_size = self.scene_area(size)[1];
        let narrowing = stage.areas(scene_size)[0].aspect() / stage.areas(size)[0].aspect();
        // A camera that was set by hand backs off until it shows all that it would on the whole page.
        if narrowing < 1.0 && !stage.camera.is_fitted() {
            let mut view = stage.view(size);
            view.zoom(narrowing, view.target);
            stage.camera = view.into();
        }
        stage
    }

    /// The stage as it is to be drawn, the width that the texture view leaves of the page, and the marks over it all.
    pub(super) fn lay_out(&mut self, stage: &Stage) -> Result<(Stage, u32, Vec<Mark>)> {
        let mut stage = stage.clone();
        let width = self.place_texture_view(&mut stage);
        let page = self.size().with_x(width);
        // The camera of an animation already allows for the margins.
        let stage = if self.options.frames.is_some() { stage } else { self.within_margins(&stage, page) };
        let mut marks = self.marks(&stage, page)?;
        marks.extend(self.texture_view_caption(&stage));
        Ok((stage, width, marks))
    }

    fn marks(&mut self, stage: &Stage, size: UVec2) -> Result<Vec<Mark>> {
        if self.options.bare {
            return Ok(Vec::new());
        }
        let scale = self.options.scale();
        let page = Page { workspace: self.workspace, stage, size, scale, patience: Patience::Forever };
        self.overlay.wait(&page, self.progress)?;
        let fonts = paint::begin(&mut self.fonts, scale);
        let layout = self.overlay.lay_out_within(&page, &self.margins, &mut fonts.with_pixels_per_point(scale));
        for problem in layout.charts.into_iter().filter(|chart| chart.is_in_figure).filter_map(|chart| chart.problem) {
            self.warn(format!("chart: {problem}"));
        }
        Ok(layout.marks)
    }
}
