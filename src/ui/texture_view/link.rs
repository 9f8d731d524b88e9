//! Marking in the viewport the point that is hovered in the texture view, and the reverse.

use egui::{Color32, Id, Painter, Pos2, Stroke, Ui};
use glam::{DVec2, DVec3};

use crate::base::Patience;
use crate::render::texture_view::make_room;
use crate::scene::ObjectId;
use crate::ui::{Context, Tool, Viewport};

/// A texel that more points than this share is marked on a sample of them.
const MOST_MARKS: usize = 48;

/// A point of a surface that is under the pointer in the viewport.
#[derive(Clone, Copy, PartialEq)]
pub struct Seen {
    pub object: ObjectId,
    pub triangle: usize,
    pub uv: DVec2,
    pub is_clicked: bool,
}

/// What the pane and the viewport leave for each other. The pane is laid out first.
#[derive(Clone, Default)]
pub struct Link {
    seen: Option<Seen>,
    /// The pane's object, and the points of it to mark. `None` while the pane is closed.
    offered: Option<(ObjectId, Vec<DVec3>)>,
}

impl Link {
    fn with<T>(egui: &egui::Context, change: impl FnOnce(&mut Self) -> T) -> T {
        egui.data_mut(|data| change(data.get_temp_mut_or_default(Id::unique("texture link"))))
    }

    /// What the viewport last saw.
    pub fn seen(egui: &egui::Context) -> Option<Seen> {
        Self::with(egui, |link| link.seen)
    }

    /// `points` are in the object's own coordinates.
    pub fn offer(egui: &egui::Context, object: ObjectId, points: &[DVec3]) {
        let sample = points.iter().step_by(points.len().div_ceil(MOST_MARKS).max(1));
        Self::with(egui, |link| link.offered = Some((object, sample.copied().collect())));
    }
}

/// The viewport's side of the link.
#[derive(Default)]
pub struct Marker {
    /// The object that the pane showed in the last frame.
    shown: Option<ObjectId>,
}

impl Tool for Marker {
    /// The pane takes its width from the viewport, which would cut off the sides of what is in it.
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        let shown = Link::with(ui.ctx(), |link| link.offered.as_ref().map(|(id, _)| *id));
        let before = std::mem::replace(&mut self.shown, shown);
        if shown.is_some() && before.is_none_or(|id| context.scene.object(id).is_none()) {
            context.scene.camera = make_room(context.stage, viewport.size);
        }
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let Some((id, points)) = Link::with(ui.ctx(), |link| link.offered.take()) else { return };
        let (stage, size) = (context.stage, viewport.size);
        let nearest = |pixel| context.workspace.pick(stage, size, pixel, Patience::none()).first().copied();
        let pick = viewport.hovered_pixel().filter(|_| !viewport.response.dragged()).and_then(nearest);
        let is_clicked = viewport.response.clicked();
        let seen = pick.and_then(|pick| {
            Some(Seen { object: pick.item.id, triangle: pick.hit.triangle, uv: pick.uv()?, is_clicked })
        });
        if Link::with(ui.ctx(), |link| std::mem::replace(&mut link.seen, seen)) != seen {
            ui.ctx().request_repaint();
        }

        let (Some(item), view) = (stage.item(id), stage.view(size)) else { return };
        let areas = stage.areas(size);
        for (area, point) in areas.iter().flat_map(|area| points.iter().map(move |point| (area, point))) {
            let point = item.world_from_object.transform_point3(*point);
            let pixel = view.project(point, area.aspect()).map(|device| area.to_pixel(device));
            if let Some(pixel) = pixel.filter(|&pixel| area.contains(pixel)) {
                let slack = 1e-4 * item.bounds().diagonal();
                let is_hidden = nearest(pixel).is_some_and(|pick| pick.world_position().distance(point) > slack);
                mark(ui.painter(), viewport.to_position(pixel), !is_hidden);
            }
        }
    }
}

/// A ring that shows on any colour. It is small and faint for a point that lies behind something.
pub fn mark(painter: &Painter, position: Pos2, is_in_sight: bool) {
    let (radius, opacity) = if is_in_sight { (6.0, 1.0) } else { (3.5, 0.5) };
    let [dark, bright] = [Color32::BLACK, Color32::from_rgb(255, 224, 64)].map(|color| color.gamma_multiply(opacity));
    painter.circle_stroke(position, radius - 1.0, Stroke::new(4.0, dark));
    painter.circle_stroke(position, radius, Stroke::new(2.0, bright));
}
