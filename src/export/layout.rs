//! Sharing the picture between the scene and the figure around it.

use glam::UVec2;

use super::{Exporter, paint};
use crate::base::{Patience, Result};
use crate::figure::{Margins, Mark, Medium, Page, Typeface, subject_reach};
use crate::workspace::Stage;

impl Exporter<'_> {
    /// Decides, once for all frames, what gets room of its own.
    ///
    /// A picture of a size in pixels is laid out as the window is, unless its text is magnified beyond what a fitted
    /// camera allows for.
    pub(super) fn settle_margins(&mut self, stage: &Stage) -> Result<()> {
        let (options, scale) = (self.options, self.options.scale());
        if options.bare {
            return Ok(());
        }
        self.typeface = stage.lettering.font.as_deref().map(Typeface::find).transpose()?;
        let size = self.page_size(stage);
        let page = Page { workspace: self.workspace, stage, size, scale, patience: Patience::Forever };
        let medium = Medium {
            is_print: options.dpi.is_some(),
            always_has_strips: options.dpi.is_some() || (options.scale.is_some() && stage.camera.is_fitted()),
            is_window_like: options.is_of_window,
            is_still: options.frames.is_none(),
            omits_charts: false,
        };
        let fonts = &mut paint::begin(&mut self.fonts, scale).with_pixels_per_point(scale);
        self.margins = Margins::of(&page, medium, None, fonts);
        Ok(())
    }

    /// `stage` with the room that the margins take of a page of `size`.
    fn with_room(&self, stage: &Stage, size: UVec2) -> Stage {
        let scale = self.options.scale();
        let page = Page { workspace: self.workspace, stage, size, scale, patience: Patience::Forever };
        Stage { room: self.margins.room(&page), ..stage.clone() }
    }

    /// [`Exporter::with_room`], with a camera that suits what is left.
    pub(super) fn within_margins(&self, whole: &Stage, size: UVec2) -> Stage {
        let (mut stage, mut view) = (self.with_room(whole, size), whole.view(size));
        let aspect = stage.areas(size)[0].aspect();
        // A camera that was set by hand backs off until it shows all that it would on the whole page. Side by side
        // there is no such page, so it is made to hold just the whole subject, unless it is a close-up.
        let zoom = match subject_reach(&stage, &view).filter(|_| stage.is_side_by_side()) {
            Some(reach) if reach.y < 1.2 => (aspect / reach.x).min(1.0 / reach.y) / 1.05,
            _ => (aspect / whole.areas(size)[0].aspect()).min(1.0),
        };
        if zoom != 1.0 && !stage.camera.is_fitted() {
            // Moving the eye would change the perspective, and with it how far the subject reaches.
            if stage.is_side_by_side() {
                view.fov = (2.0 * ((view.fov.to_radians() / 2.0).tan() / zoom).atan()).to_degrees();
                view.height /= zoom;
            } else {
                view.zoom(zoom, view.target);
            }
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
        let stage = if self.options.frames.is_some() {
            self.with_room(&stage, page)
        } else {
            self.within_margins(&stage, page)
        };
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
        for text in layout.left_out {
            self.warn(format!("the figure has no room for {text}; make it larger, or its text smaller"));
        }
        self.family = layout.family;
        Ok(layout.marks)
    }
}
