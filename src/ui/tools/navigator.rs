//! The flat view's furniture: the zoom, the overview map and the grid of texels.

use egui::emath::GuiRounding;
use egui::{
    Align, Align2, Button, Color32, CursorIcon, Id, Layout, Pos2, Rect, RectAlign, Sense, Shape, Stroke, StrokeKind,
    Ui, UiBuilder, Vec2, vec2,
};
use glam::{DVec2, UVec2};

use super::flat::Flat;
use super::handle::{ACCENT, CASING, Grab, Lens, MARGIN, card, cased_line, drag_of};
use super::{ToolCommand, toolbar};
use crate::base::Handle;
use crate::data::picture::Picture;
use crate::ui::panels::thumbnail::Thumbnail;
use crate::ui::shown::picture_of;
use crate::ui::{Command, Context, Tool, Viewport};

/// The most room that the overview map takes. The row of buttons is as wide.
const MAP: Vec2 = vec2(150.0, 110.0);
const ROW: f32 = 22.0;
const GAP: f32 = 3.0;
/// The grid fades in while a texel grows from the first of these sizes to the second, in points.
const GRID_FADE: [f64; 2] = [8.0, 16.0];

#[derive(Default)]
pub struct Navigator {
    thumbnail: Thumbnail,
    /// From the pointer to the middle of the visible rectangle, while that is dragged.
    held_at: Option<Vec2>,
    /// The pane's size and the camera's height, if the last frame showed the picture at its actual size.
    actual_at: Option<(UVec2, f64)>,
}

impl Tool for Navigator {
    /// Keeps a picture at its actual size crisp after a drag by part of a pixel, or when the viewport is resized.
    fn interact(&mut self, _: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) -> bool {
        if let Some((flat, (size, height))) = Flat::shown(context).zip(self.actual_at)
            && flat.view.visible_height() == height
            && (flat.area.size != size || viewport.response.drag_stopped())
        {
            context.scene.camera = flat.at_actual_size().into();
        }
        false
    }

    fn underlay(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let (stage, Some(flat)) = (context.stage, Flat::shown(context)) else { return };
        for (pane, area) in stage.panes.iter().zip(stage.areas(viewport.size)) {
            let lens = Lens { viewport, view: flat.view, area };
            pane.items.iter().filter_map(|item| Flat::of(item, flat.view, area)).for_each(|it| grid(ui, &lens, &it));
        }
    }

    fn paint(&mut self, ui: &mut Ui, viewport: &Viewport, context: &mut Context<'_>) {
        let flat = Flat::shown(context);
        self.actual_at = flat.filter(Flat::is_actual_size).map(|flat| (flat.area.size, flat.view.visible_height()));
        let picture = context.shown().plane().and_then(picture_of).cloned();
        let Some((flat, picture)) = flat.zip(picture) else { return };
        let texels = UVec2::from(picture.size()).as_dvec2();
        let [min, max] = flat.pane();
        let is_all_seen = flat.extent[0].cmpge(min - 1.0).all() && flat.extent[1].cmple(max + 1.0).all();
        let shape = vec2(texels.x as f32, texels.y as f32);
        let map = (shape * (MAP / shape).min_elem()).round().max(Vec2::splat(12.0));
        let has_map = !is_all_seen && viewport.rect.height() > 2.5 * MAP.y;
        let size = vec2(MAP.x, ROW + if has_map { map.y + GAP } else { 0.0 }) + card(ui).total_margin().sum();
        let rect = Align2::RIGHT_BOTTOM.align_size_within_rect(size, viewport.rect.shrink(MARGIN));
        let place = UiBuilder::new().id_salt("navigator").max_rect(rect).layout(Layout::top_down(Align::Center));
        let mut ui = ui.new_child(place.sense(Sense::CLICK));
        ui.spacing_mut().item_spacing = Vec2::splat(GAP);
        card(&ui).show(&mut ui, |ui| {
            if has_map {
                let (_, rect) = ui.allocate_space(map);
                self.overview(ui, context, &flat, &picture, rect);
            }
            let row = UiBuilder::new().scope_id(Id::unique("zoom")).layout(Layout::left_to_right(Align::Center));
            ui.scope_builder(row, |ui| zoom_row(ui, context, &flat));
        });
    }
}

impl Navigator {
    fn overview(&mut self, ui: &Ui, context: &mut Context<'_>, flat: &Flat, picture: &Handle<Picture>, map: Rect) {
        let texels = UVec2::from(picture.size()).as_dvec2();
        let on_map = |texel: DVec2| map.lerp_inside((texel / texels).as_vec2().to_array());
        let [min, max] = flat.texels_in(flat.pane()).map(|texel| map.clamp(on_map(texel)));
        let seen = Rect::from_center_size(min.lerp(max, 0.5), (max - min).max(Vec2::splat(5.0)));

        let grab = Grab { name: "Overview map", tip: "Click or drag to move the view.", cursor: CursorIcon::Move };
        let response = grab.at(ui, Id::unique("overview"), map);
        let held_at = self.held_at.take();
        let goal = match drag_of(&response) {
            Some([from, to]) => {
                let offset = if seen.contains(from) { on_map(flat.middle_texel()) - from } else { Vec2::ZERO };
                Some(to + *self.held_at.insert(held_at.unwrap_or(offset)))
            }
            None => response.interact_pointer_pos().filter(|_| response.clicked()),
        };
        if let Some(goal) = goal {
            let share = (map.clamp(goal) - map.min) / map.size();
            let camera = flat.centred_on(DVec2::new(share.x.into(), share.y.into()) * texels).into();
            if std::mem::replace(&mut context.scene.camera, camera) != camera {
                ui.ctx().request_repaint();
            }
        }

        if let Some(texture) = self.thumbnail.texture(ui, picture, map.size().max_elem()) {
            egui::Image::new(texture).bg_fill(Color32::GRAY).paint_at(ui, map);
        }
        let painter = ui.painter().with_clip_rect(map.expand(2.0));
        let seen = seen.round_to_pixels(ui.pixels_per_point());
        let beside = map.with_min_y(seen.top()).with_max_y(seen.bottom());
        let unseen = [
            map.with_max_y(seen.top()),
            map.with_min_y(seen.bottom()),
            beside.with_max_x(seen.left()),
            beside.with_min_x(seen.right()),
        ];
        painter.extend(unseen.map(|rect| Shape::rect_filled(rect.intersect(map), 0.0, Color32::from_black_alpha(70))));
        painter.rect_stroke(seen, 0.0, Stroke::new(2.0, CASING), StrokeKind::Outside);
        painter.rect_stroke(seen, 0.0, Stroke::new(1.0, Color32::WHITE), StrokeKind::Outside);
    }
}

fn zoom_row(ui: &mut Ui, context: &mut Context<'_>, flat: &Flat) {
    let button = |text, is_on| Button::new(text).selected(is_on).frame_when_inactive(is_on).min_size(vec2(36.0, ROW));
    toolbar::run_on_click(
        ui.add(button("Fit", false)),
        context,
        Command::Fit,
        "Shows the whole picture.",
        RectAlign::TOP_END,
    );
    let (actual, command) = (ui.add(button("1:1", flat.is_actual_size())), ToolCommand::ActualSize);
    toolbar::run_on_click(actual, context, Command::Tool(command), command.words().1, RectAlign::TOP_END);
    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
        ui.add_space(4.0);
        ui.label(percentage(flat)).on_hover_text("Pixels of the screen to a texel. Scroll to zoom at the pointer.");
    });
}

/// "100%" is kept for the actual size.
fn percentage(flat: &Flat) -> String {
    let percent = 100.0 * flat.zoom().x;
    if percent >= 1e6 {
        return format!("{percent:.0e}%");
    }
    let is_nearly_actual = percent.round() == 100.0 && !flat.is_actual_size();
    let decimals = if is_nearly_actual { 2 } else { (1.0 - percent.log10().floor()).clamp(0.0, 4.0) as usize };
    format!("{percent:.decimals$}%")
}

/// Lines between the texels, and a frame around the one under the pointer.
fn grid(ui: &Ui, lens: &Lens<'_>, flat: &Flat) {
    let (viewport, [faint, full]) = (lens.viewport, GRID_FADE);
    let strength = ((flat.zoom().min_element() / f64::from(viewport.pixels_per_point) - faint) / (full - faint)) as f32;
    let [min, max] = [flat.extent[0].max(flat.pane()[0]), flat.extent[1].min(flat.pane()[1])];
    if strength <= 0.0 || min.cmpge(max).any() {
        return;
    }
    let rect = Rect::from_min_max(viewport.to_position(min), viewport.to_position(max)).intersect(lens.rect());
    let painter = ui.painter().with_clip_rect(rect);
    let position = |texel: DVec2| viewport.to_position(flat.pixel_from_texel.transform_point2(texel));
    let [first, last] = flat.texels_in([min, max]);
    // Mid grey shows on both dark and light texels.
    let stroke = Stroke::new(1.0 / viewport.pixels_per_point, Color32::GRAY.gamma_multiply(0.5 * strength.min(1.0)));
    for side in 0..2 {
        // A sheared texture could ask for any number of lines.
        for line in (first[side].ceil() as i64..=last[side].floor() as i64).take(4096) {
            let ends = [first, last].map(|mut end| {
                end[side] = line as f64;
                position(end).round_to_pixel_center(viewport.pixels_per_point)
            });
            painter.line_segment(ends, stroke);
        }
    }
    let pointer = viewport.response.hover_pos().filter(|&at| rect.contains(at) && !viewport.response.dragged());
    if let Some(pixel) = pointer.map(|at| viewport.pixel_under(at)) {
        let texel = flat.pixel_from_texel.inverse().transform_point2(pixel).floor();
        let corners = [DVec2::ZERO, DVec2::X, DVec2::ONE, DVec2::Y, DVec2::ZERO];
        // Far beyond the window, f32 would misplace a corner.
        let corner = |corner| -> Pos2 { rect.expand(1e4).clamp(position(texel + corner)) };
        cased_line(
            &painter,
            corners.map(corner).map(|at| at.round_to_pixel_center(viewport.pixels_per_point)).into(),
            1.0,
            ACCENT,
        );
    }
}
