//! Giving the title, legends, axes and charts room of their own, and the scene the rest.

use egui::epaint::text::FontsView;
use egui::epaint::{Rect, Vec2, vec2};
use glam::UVec2;

use super::page::{MARGIN, Page};
use super::pen::Pen;
use super::{annotations, captions, chart, gizmo, legend};
use crate::scene::Orientation;

/// The axes stand under an upright legend only if the two have this much height.
const LEAST_SHARED_HEIGHT: f32 = 220.0;
/// The scene keeps this share of each side, however much else there is.
const LEAST_SHARE: f32 = 0.2;

/// The strips along a page's borders, in points. An animation keeps those of its first frame. The default has none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Margins {
    /// The height of the title and captions.
    header: f32,
    /// The height of the charts, at the foot.
    charts: f32,
    /// The width of upright legends, at the right.
    right: f32,
    /// The height of flat legends, above the charts.
    below: f32,
    axes: AxesPlace,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum AxesPlace {
    #[default]
    OverScene,
    UnderLegend,
    BesideLegend,
    LeftOfScene,
}

/// Where each part of a figure goes, measured from the scene's top left. One that has no room lies over the scene.
pub(super) struct Rooms {
    /// From the page's top left to the scene's.
    pub offset: Vec2,
    pub scene: Rect,
    pub header: Option<Rect>,
    pub charts: Option<Rect>,
    pub legend: Option<Rect>,
    pub gizmo: Option<Rect>,
}

impl Margins {
    /// Whether the page has more than a legend and captions, which fit around a fitted scene as it is.
    pub fn are_needed(page: &Page<'_>) -> bool {
        page.stage.title.as_ref().is_some_and(|title| !title.trim().is_empty())
            || annotations::chart_count(page.stage) > 0
    }

    /// Margins that hold all of the page's title, captions, legends, axes and charts.
    pub fn of(page: &Page<'_>, fonts: &mut FontsView<'_>) -> Self {
        let (stage, whole) = (page.stage, page.rect());
        let mut pen = Pen::new(fonts, stage.background, page.scale);
        let header = captions::header_height(&mut pen, stage, whole.width() - 2.0 * MARGIN);
        let mut margins = Self {
            header: if header > 0.0 { header + MARGIN } else { 0.0 },
            charts: chart::rows_height(annotations::chart_count(stage), whole.size()),
            ..Self::default()
        };
        // A legend that the user has put somewhere stays there.
        let has_own_room = stage.legend.position.is_none();
        let is_upright = stage.legend.orientation == Orientation::Upright;
        let height = whole.height() - margins.header - margins.charts;
        let shares_strip = !is_upright || height >= LEAST_SHARED_HEIGHT;
        if stage.display.axes && shares_strip {
            margins.axes = if is_upright { AxesPlace::UnderLegend } else { AxesPlace::BesideLegend };
        }
        let size = legend::place(&mut pen, stage, margins.legend_room(whole))
            .filter(|_| has_own_room)
            .map(|it| it.rect.size());
        match size {
            Some(size) if is_upright => margins.right = size.x.max(gizmo::SMALL_SIDE),
            Some(size) => margins.below = size.y.max(gizmo::SMALL_SIDE),
            None => {}
        }
        if stage.display.axes && !(shares_strip && size.is_some()) {
            margins.axes = AxesPlace::LeftOfScene;
        }
        margins
    }

    /// Whether the legends are beside the scene, so that a fitted camera need leave no room for them.
    pub fn hold_legend(&self) -> bool {
        self.right > 0.0 || self.below > 0.0
    }

    /// The pixels of a page in which the scene is drawn, as their top left and their size.
    pub fn scene_area(&self, size: UVec2, scale: f32) -> [UVec2; 2] {
        let left = if self.axes == AxesPlace::LeftOfScene { gizmo::SMALL_SIDE } else { 0.0 };
        let before = glam::Vec2::new(left, self.header) * scale;
        let after = glam::Vec2::new(self.right, self.below + self.charts) * scale;
        let squeeze =
            (size.as_vec2() * (1.0 - LEAST_SHARE) / (before + after).max(glam::Vec2::ONE)).min(glam::Vec2::ONE);
        let [before, after] = [before, after].map(|margin| (margin * squeeze).as_uvec2());
        [before, size.saturating_sub(before + after).max(UVec2::ONE)]
    }

    pub(super) fn scene<'a>(&self, page: &Page<'a>) -> Page<'a> {
        Page { size: self.scene_area(page.size, page.scale)[1], ..*page }
    }

    /// What is left of the page between the header and the charts.
    fn body(&self, whole: Rect) -> Rect {
        whole.with_min_y(whole.top() + self.header).with_max_y(whole.bottom() - self.charts)
    }

    /// A legend's plate has padding of its own, so it may reach the border.
    fn legend_room(&self, whole: Rect) -> Rect {
        let body = self.body(whole);
        match self.axes {
            AxesPlace::UnderLegend => body.with_max_y(body.bottom() - gizmo::SMALL_SIDE),
            AxesPlace::BesideLegend => body.with_min_x(body.left() + gizmo::SMALL_SIDE),
            AxesPlace::OverScene | AxesPlace::LeftOfScene => body,
        }
    }

    pub(super) fn rooms(&self, page: &Page<'_>) -> Rooms {
        let origin = self.scene_area(page.size, page.scale)[0].as_vec2() / page.scale;
        let offset = vec2(origin.x, origin.y);
        let whole = page.rect().translate(-offset);
        let body = self.body(whole);
        let foot = body.with_min_y(body.bottom() - gizmo::SMALL_SIDE);
        Rooms {
            offset,
            scene: self.scene(page).rect().shrink(MARGIN),
            header: (self.header > 0.0).then(|| whole.shrink(MARGIN).with_max_y(body.top())),
            charts: (self.charts > 0.0).then(|| whole.with_min_y(body.bottom())),
            legend: self.hold_legend().then(|| self.legend_room(whole)),
            gizmo: match self.axes {
                AxesPlace::OverScene => None,
                AxesPlace::UnderLegend => Some(foot.with_min_x(foot.right() - self.right)),
                AxesPlace::BesideLegend | AxesPlace::LeftOfScene => {
                    Some(foot.with_max_x(foot.left() + gizmo::SMALL_SIDE))
                }
            },
        }
    }
}
