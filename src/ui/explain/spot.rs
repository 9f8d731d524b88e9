//! The point that is explained. It sticks to the surface, so it survives orbiting and a change of the viewport's size.

use std::time::{Duration, Instant};

use egui::{Color32, Id, Key, KeyboardShortcut, Modifiers, Pos2, Stroke, Ui, Vec2};
use glam::{DVec2, DVec3, UVec2};

use crate::base::Patience;
use crate::scene::ObjectId;
use crate::ui::{Context, Tool, Viewport};

pub const NAME: &str = "Explain this pixel";
pub const KEY: KeyboardShortcut = KeyboardShortcut::new(Modifiers::NONE, Key::E);
/// Long enough to index a small surface in the frame that first asks.
const INDEX_PATIENCE: Duration = Duration::from_millis(5);

/// Whether what lies under `pixel` can be picked without waiting. The workspace wakes the window when an index is built.
pub fn has_indexes(context: &Context<'_>, pixel: glam::DVec2) -> bool {
    let patience = Patience::Until(Instant::now() + INDEX_PATIENCE);
    // Picking starts the indexes of only those surfaces that the ray may meet.
    context.workspace.pick(context.stage, context.viewport_size, pixel, patience);
    let mut items = context.stage.panes.iter().flat_map(|pane| &pane.items);
    !items.any(|item| item.main.surface.is_indexing())
}

#[derive(Clone, Copy)]
struct Spot {
    pane: usize,
    /// `None` for the background.
    object: Option<ObjectId>,
    /// In the object, or else in the world.
    point: DVec3,
}

fn id() -> Id {
    Id::unique("explained spot")
}

impl Spot {
    fn at(context: &Context<'_>, pixel: DVec2) -> Option<Self> {
        let Context { stage, workspace, viewport_size: size, .. } = *context;
        let (pane, area) = stage.areas(size).into_iter().enumerate().find(|(_, area)| area.contains(pixel))?;
        Some(match workspace.pick(stage, size, pixel, Patience::none()).first() {
            Some(pick) => Self { pane, object: Some(pick.item.id), point: pick.local_position() },
            None => Self { pane, object: None, point: stage.view(size).point_at(area.to_device(pixel), area.aspect()) },
        })
    }
}

/// Where the last click's point shows now, or the middle of the view if there is none. `None` if it is out of view.
pub fn pixel(egui: &egui::Context, context: &Context<'_>) -> Option<UVec2> {
    let (stage, size) = (context.stage, context.viewport_size);
    let in_world = |spot: Spot| match spot.object {
        Some(object) => Some((spot.pane, stage.item(object)?.world_from_object.transform_point3(spot.point))),
        None => Some((spot.pane, spot.point)),
    };
    let Some((pane, point)) = egui.data(|data| data.get_temp(id())).and_then(in_world) else { return Some(size / 2) };
    let area = stage.areas(size)[pane.min(stage.panes.len() - 1)];
    let device = stage.view(size).project(point, area.aspect())?;
    (device.abs().max_element() < 1.0).then(|| area.to_pixel(device).as_uvec2().min(size - 1))
}

/// Takes note of clicks, and marks the explained pixel.
#[derive(Default)]
pub struct Pointer {
    /// A click that waits for the indexes that find what is under it.
    click: Option<DVec2>,
    has_hinted: bool,
}

impl Tool for Pointer {
    fn interact(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        if let Some(position) = viewport.response.interact_pointer_pos().filter(|_| viewport.response.clicked()) {
            self.click = Some(viewport.to_pixel(position).floor() + 0.5);
        }
        if let Some(spot) =
            self.click.take_if(|pixel| has_indexes(context, *pixel)).and_then(|pixel| Spot::at(context, pixel))
        {
            ui.data_mut(|data| data.insert_temp(id(), spot));
            ui.ctx().request_repaint();
            if spot.object.is_some() && !std::mem::replace(&mut self.has_hinted, true) && !context.is_open(NAME) {
                let keys = ui.ctx().format_shortcut(&KEY);
                context.notify(format!("Press {keys} to see how this pixel got its colour."));
            }
        }
        false
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        if let Some(pixel) = context.is_open(NAME).then(|| pixel(ui.ctx(), context)).flatten() {
            crosshair(ui, viewport.to_position(pixel.as_dvec2() + 0.5));
        }
    }
}

/// Open in the middle, so that the pixel itself stays in sight, and cased so that it shows on any colour.
fn crosshair(ui: &Ui, center: Pos2) {
    for stroke in [Stroke::new(3.5, Color32::from_black_alpha(170)), Stroke::new(1.5, Color32::WHITE)] {
        ui.painter().circle_stroke(center, 7.0, stroke);
        for way in [Vec2::UP, Vec2::DOWN, Vec2::LEFT, Vec2::RIGHT] {
            ui.painter().line_segment([center + 7.0 * way, center + 13.0 * way], stroke);
        }
    }
}
