//! Giving the title, legends, axes and charts room of their own, and the scene the rest.

use egui::epaint::text::FontsView;
use egui::epaint::{Rect, Vec2, vec2};
use glam::DVec2;

use super::page::{MARGIN, Page};
use super::pen::{PADDING, Pen};
use super::{annotations, axes, captions, chart, gizmo, legend, panes, scale_bar};
use crate::scene::Orientation;
use crate::workspace::{Room, Stage};

/// The gizmo stands under an upright legend only if the two have this much height.
const LEAST_SHARED_HEIGHT: f32 = 220.0;
/// A legend lies over the scene only while a fitted camera can keep clear of it by giving up this share of the picture.
const MOST_LEGEND_SHARE: f64 = 0.4;
/// A fitted camera makes its subject this many times smaller than would just fit.
const FITTED_SLACK: f64 = 1.1;
/// In the window a legend's room grows by this many points at a time, so that the scene holds still while steps play.
const STEADY_STEP: f32 = 12.0;

/// What a figure is laid out for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Medium {
    pub is_print: bool,
    /// Even a lone legend gets a strip, whether or not it would cover the scene.
    pub always_has_strips: bool,
    /// A legend that is too wide gets a strip even if the camera was set by hand.
    pub is_window_like: bool,
    /// The camera stays where it is, so the layout can suit this one view.
    pub is_still: bool,
    /// The window shows the charts in a pane.
    pub omits_charts: bool,
}

/// What a figure takes of a page, in points. An animation keeps those of its first frame. The default takes nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Margins {
    pub(super) medium: Medium,
    /// The height of the title and captions.
    header: f32,
    /// The height of the charts, at the foot.
    charts: f32,
    /// The width of upright legends, at the right.
    right: f32,
    /// The height of flat legends, above the charts.
    below: f32,
    /// The height of the scale bar, under the scene.
    foot: f32,
    gizmo: GizmoPlace,
    /// Around each pane: at its left and top, and at its right and bottom.
    gutters: [Vec2; 2],
    /// The width or height of the legends, whether or not they have a strip.
    legend: f32,
    legend_share: Option<f64>,
    grid: Option<(u32, f64)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum GizmoPlace {
    #[default]
    OverScene,
    UnderLegend,
    BesideLegend,
    LeftOfScene,
}

/// Where each part of a figure goes. One that has no room lies over the scene.
pub(super) struct Rooms {
    pub scene: Rect,
    pub header: Option<Rect>,
    pub charts: Option<Rect>,
    pub legend: Option<Rect>,
    pub foot: Option<Rect>,
    pub gizmo: Option<Rect>,
}

impl Margins {
    /// The margins that `page` needs. Those of the frame before, if it is one of many, keep them steady.
    pub fn of(page: &Page<'_>, medium: Medium, before: Option<&Self>, fonts: &mut FontsView<'_>) -> Self {
        let stage = &Stage { room: Room::default(), ..page.stage.clone() };
        let (page, mut pen) = (&Page { stage, ..*page }, Pen::on(page, fonts));
        let charts = if medium.omits_charts { 0 } else { annotations::chart_count(stage) };
        let lettering = &stage.lettering;
        let has_bar = lettering.scale_bar.as_ref().is_some_and(|bar| bar.position.is_none());
        let has_title = stage.title.as_ref().is_some_and(|title| !title.trim().is_empty());
        let has_more = has_title || charts > 0 || has_bar || lettering.axes.is_some() || stage.is_side_by_side();
        let mut margins = Self { medium, ..Self::default() };
        if !(medium.always_has_strips || has_more) && margins.lay_legend_over(&mut pen, page, before) {
            return margins;
        }
        let header = captions::header_height(&mut pen, stage, page.rect().width() - 2.0 * MARGIN);
        margins = Self {
            medium,
            header: if header > 0.0 { header + MARGIN } else { 0.0 },
            charts: chart::rows_height(charts, page.rect().size()),
            foot: if has_bar { scale_bar::HEIGHT } else { 0.0 },
            ..Self::default()
        };
        margins.add_legend_and_gizmo(&mut pen, page, before);
        margins.add_gutters(&mut pen, page);
        margins
    }

    /// The legends' width, or if they are flat their height. One that the user has put somewhere takes no room.
    fn measure_legend(&mut self, pen: &mut Pen<'_, '_>, stage: &Stage, room: Rect, before: Option<&Self>) {
        let across = usize::from(stage.legend.orientation != Orientation::Upright);
        let place = stage.legend.position.is_none().then(|| legend::place(pen, stage, room)).flatten();
        let size = place.map_or(0.0, |place| place.rect.size()[across]);
        self.legend = match before {
            Some(before) if size > 0.0 && (size..size + 3.0 * STEADY_STEP).contains(&before.legend) => before.legend,
            Some(_) => (size / STEADY_STEP).ceil() * STEADY_STEP,
            None => size,
        };
    }

    /// Leaves the scene the whole page, and says whether a fitted camera can then keep clear of the legend.
    fn lay_legend_over(&mut self, pen: &mut Pen<'_, '_>, page: &Page<'_>, before: Option<&Self>) -> bool {
        let (stage, whole) = (page.stage, page.rect());
        let can_move = stage.camera.is_fitted() || self.medium.is_window_like;
        let Some(orientation) = stage.legend_room.filter(|_| can_move && !stage.panes[0].is_in_grid) else {
            return true;
        };
        self.measure_legend(pen, stage, whole.shrink(MARGIN), before);
        let side = if orientation == Orientation::Upright { whole.width() } else { whole.height() };
        // The subject stays in the middle, so it gives up as much on the other side.
        let needed = 1.0 - FITTED_SLACK * f64::from(1.0 - 2.0 * (self.legend + MARGIN) / side);
        let usual = stage.legend_share(orientation, whole.aspect_ratio().into());
        self.legend_share = (needed > usual).then_some(needed);
        needed <= MOST_LEGEND_SHARE.max(usual)
    }

    fn add_legend_and_gizmo(&mut self, pen: &mut Pen<'_, '_>, page: &Page<'_>, before: Option<&Self>) {
        let (stage, whole) = (page.stage, page.rect());
        let (is_upright, has_gizmo) = (stage.legend.orientation == Orientation::Upright, self.has_gizmo(stage));
        let shares_strip = !is_upright || self.body(whole).height() >= LEAST_SHARED_HEIGHT;
        if has_gizmo && shares_strip {
            self.gizmo = if is_upright { GizmoPlace::UnderLegend } else { GizmoPlace::BesideLegend };
        }
        self.measure_legend(pen, stage, self.legend_room(whole), before);
        if self.legend > 0.0 {
            let least = if self.gizmo == GizmoPlace::OverScene { 0.0 } else { gizmo::SMALL_SIDE };
            *(if is_upright { &mut self.right } else { &mut self.below }) = self.legend.max(least);
            self.legend_share = Some(0.0);
        }
        if has_gizmo && !(shares_strip && self.legend > 0.0) {
            self.gizmo = GizmoPlace::LeftOfScene;
        }
    }

    fn add_gutters(&mut self, pen: &mut Pen<'_, '_>, page: &Page<'_>) {
        let (stage, is_still) = (page.stage, self.medium.is_still);
        let for_axes = axes::usual_gutters(pen, stage);
        let mut around = [Vec2::ZERO; 2];
        if stage.is_side_by_side() {
            let scene = Page { stage: &self.applied(page), ..*page }.scene_rect().size();
            let grid = panes::grid(stage, scene, for_axes[0] + for_axes[1], is_still);
            let label = panes::label_height(pen, stage, scene.x / grid.0 as f32);
            (self.grid, around) = (Some(grid), [vec2(panes::GAP, label), Vec2::splat(panes::GAP)]);
        }
        let with = |axes: [Vec2; 2]| [around[0] + axes[0], around[1] + axes[1]];
        self.gutters = with(for_axes);
        if stage.lettering.axes.is_some() && is_still && stage.camera.is_fitted() {
            // Labels move with the model as that shrinks, so a few rounds find just the room that they need.
            let mut needed = [Vec2::ZERO; 2];
            for _ in 0..4 {
                self.gutters = with(needed);
                let overflow = axes::overflow(pen, &Page { stage: &self.applied(page), ..*page });
                needed = [0, 1].map(|side| needed[side].max(overflow[side]));
            }
            self.gutters = with(needed.map(|side| side + Vec2::splat(PADDING / 2.0)));
        }
    }

    /// In print, axes with ticks say all that it would.
    pub(super) fn has_gizmo(&self, stage: &Stage) -> bool {
        stage.display.axes && !(self.medium.is_print && stage.lettering.axes.is_some())
    }

    /// What they take of `page`, for its stage's `room`.
    pub fn room(&self, page: &Page<'_>) -> Room {
        let left = if self.gizmo == GizmoPlace::LeftOfScene { gizmo::SMALL_SIDE } else { 0.0 };
        let strips = [vec2(left, self.header), vec2(self.right, self.foot + self.below + self.charts)];
        let share =
            |side: Vec2| DVec2::new(side.x.into(), side.y.into()) * f64::from(page.scale) / page.size.as_dvec2();
        // A bare picture has no margins, and its panes are still arranged as the scene says.
        let (stage, strips, gutters) = (page.stage, strips.map(share), self.gutters.map(share));
        let grid = self.grid.or(stage.lettering.pane_columns.filter(|_| stage.is_side_by_side()).map(|it| (it, 1.0)));
        Room { strips, gutters, legend: self.legend_share.or(stage.is_side_by_side().then_some(0.0)), grid }
    }

    fn applied(&self, page: &Page<'_>) -> Stage {
        Stage { room: self.room(page), ..page.stage.clone() }
    }

    /// What is left of the page between the header and the charts.
    fn body(&self, whole: Rect) -> Rect {
        whole.with_min_y(whole.top() + self.header).with_max_y(whole.bottom() - self.charts)
    }

    /// A legend's plate has padding of its own, so it may reach the border.
    fn legend_room(&self, whole: Rect) -> Rect {
        let body = self.body(whole);
        match self.gizmo {
            GizmoPlace::UnderLegend => body.with_max_y(body.bottom() - gizmo::SMALL_SIDE),
            GizmoPlace::BesideLegend => body.with_min_x(body.left() + gizmo::SMALL_SIDE),
            GizmoPlace::OverScene | GizmoPlace::LeftOfScene => body,
        }
    }

    pub(super) fn rooms(&self, page: &Page<'_>) -> Rooms {
        let (whole, scene) = (page.rect(), page.scene_rect());
        let body = self.body(whole);
        let corner = body.with_min_y(body.bottom() - gizmo::SMALL_SIDE);
        let under_panes = page.cells().iter().map(|cell| cell.bottom()).fold(0.0, f32::max);
        Rooms {
            scene: scene.shrink(MARGIN),
            header: (self.header > 0.0).then(|| whole.shrink(MARGIN).with_max_y(body.top())),
            charts: (self.charts > 0.0).then(|| whole.with_min_y(body.bottom())),
            legend: (self.right > 0.0 || self.below > 0.0).then(|| self.legend_room(whole)),
            foot: (self.foot > 0.0).then(|| scene.with_min_y(under_panes).with_max_y(under_panes + self.foot)),
            gizmo: match self.gizmo {
                GizmoPlace::OverScene => None,
                GizmoPlace::UnderLegend => Some(corner.with_min_x(corner.right() - self.right)),
                GizmoPlace::BesideLegend | GizmoPlace::LeftOfScene => {
                    Some(corner.with_max_x(corner.left() + gizmo::SMALL_SIDE))
                }
            },
        }
    }
}
