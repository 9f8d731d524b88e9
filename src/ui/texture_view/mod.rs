//! The pane that shows an object's picture flat, with its uv layout.

mod controls;
mod corners;
mod link;
mod sheet;
mod work;

use egui::{Color32, Label, Rect, RichText, Role, Sense, TextureHandle, TextureOptions, Ui, WidgetInfo};
use glam::DVec2;
use link::Link;
pub use link::Marker;
use sheet::Sheet;
use work::{Draw, FindPoints, LayOut};

use super::widgets::{self, error, note};
use super::{Context, Menu, Pane, PaneKind, Place, Selection};
use crate::base::{Memo, Patience};
use crate::render::texture_view::{Drawing, Lens, Skin, shown_item, shows_faults};
use crate::scene::ObjectId;
use crate::workspace::{Item, names_of};

pub const PANE: PaneKind = PaneKind {
    name: "Texture view",
    menu: Menu::Inspect,
    shortcut: Some(egui::KeyboardShortcut::new(egui::Modifiers::NONE, egui::Key::U)),
    place: Place::Beside,
    new: || Box::<TexturePane>::default(),
};

/// Points around a fitted picture, which leave room for the handles at its corners.
const MARGIN: f32 = 12.0;

#[derive(Default)]
struct TexturePane {
    /// The selection that the settings last followed.
    followed: Option<Selection>,
    /// The object and which of its pictures, for which the rest holds.
    subject: Option<(ObjectId, usize, [u32; 2])>,
    /// `None` fits.
    lens: Option<Lens>,
    layouts: Memo<LayOut>,
    images: Memo<Draw>,
    uploaded: Option<(Drawing, TextureHandle)>,
    points: Memo<FindPoints>,
}

impl Pane for TexturePane {
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        let seen = Link::seen(ui.ctx());
        if !context.stage.is_pending && shown_item(context.stage, &context.scene.texture_view).is_none() {
            context.scene.texture_view.object = None;
        }
        let Some(item) = context.selected_item().or_else(|| shown_item(context.stage, &context.scene.texture_view))
        else {
            return note(ui, "Select an object to see its picture and how its triangles lie on it.");
        };
        let skins = Skin::all_of(item);
        self.follow_selection(context, item, &skins);
        let seen = seen.filter(|seen| seen.object == item.id);
        let seen_on = seen.and_then(|seen| skins.iter().position(|skin| skin.holds(seen.triangle)));
        if let Some(clicked) = seen_on.filter(|_| seen.is_some_and(|seen| seen.is_clicked)) {
            context.scene.texture_view.picture = clicked;
        }
        let index = context.scene.texture_view.picture.min(skins.len().saturating_sub(1));
        let Some(skin) = skins.get(index) else {
            return note(ui, &format!("{} has no uv. A picture or a projection gives it some.", item.label));
        };
        let subject = Some((item.id, index, skin.size()));
        if self.subject != subject {
            *self = Self { followed: self.followed.take(), subject, ..Self::default() };
        }
        let shows_faults = shows_faults(context.stage, context.scene);
        if controls::show(ui, &mut context.scene.texture_view, &skins, index, shows_faults) {
            self.lens = None;
        }

        let whole = ui.available_rect_before_wrap();
        let line = ui.text_style_height(&egui::TextStyle::Body);
        let foot_height = 2.0 * line + 10.0 + if shows_faults { line + ui.spacing().item_spacing.y } else { 0.0 };
        let (rect, foot) = whole.split_top_bottom_at_y(whole.bottom() - foot_height);
        let response = ui.interact(rect, egui::Id::unique("texture sheet"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Picture and uv layout"));
        let waker = context.workspace.waker();
        let layout =
            self.layouts.get(&LayOut(skin.surface.clone(), skin.triangles.clone()), waker, Patience::none()).cloned();
        let mut sheet = Sheet::new(rect, ui.pixels_per_point(), self.lens, |size, scale| {
            Lens::fitting(skin.extent(layout.as_deref()), skin.size(), size, f64::from(MARGIN * scale))
        });
        if sheet.navigate(ui, &response, skin.size()) {
            self.lens = Some(sheet.lens);
        }
        self.lens.take_if(|_| response.double_clicked());

        let (settings, [red, green, blue, _]) = (&context.scene.texture_view, ui.visuals().extreme_bg_color.to_array());
        let drawing = Drawing {
            skin: skin.clone(),
            layout,
            shows_layout: settings.layout,
            shows_faults,
            lens: sheet.lens,
            level: settings.level,
            channel: settings.channel,
            paper: [red, green, blue],
            is_paper_clear: false,
            line_width: ui.pixels_per_point(),
        };
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(whole));
        self.paint(ui, context, &sheet, &drawing);
        // The view must hold still under a corner, though the layout's extent changes.
        if corners::drag(ui, context, item.id, skin, &sheet) {
            self.lens = Some(sheet.lens);
        }

        let hovered = response.hover_pos().filter(|_| !response.dragged()).map(|position| sheet.to_picture(position));
        let seen = seen.filter(|_| seen_on == Some(index));
        let marked = seen.map(|seen| skin.picture_from_uv.transform_point2(seen.uv));
        marked.into_iter().for_each(|at| link::mark(&ui.painter_at(rect), sheet.to_position(at), true));
        let asked = drawing.layout.clone().zip(hovered.map(|at| skin.picture_from_uv.inverse().transform_point2(at)));
        let points = asked.and_then(|(layout, uv)| self.points.get(&FindPoints(layout, uv), waker, Patience::none()));
        Link::offer(ui.ctx(), item.id, points.map_or(&[], |points| points));

        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(foot.with_min_y(foot.top() + 5.0)));
        let lines = match seen_on.filter(|&other| other != index) {
            Some(other) => [format!("That part: {}", skins[other].name), "Click it to show that".to_owned()],
            None => controls::readout(&drawing, hovered.or(marked)),
        };
        for line in lines {
            ui.add(Label::new(RichText::new(line).weak()).truncate());
        }
        controls::fault_key(ui, &drawing);
    }
}

impl TexturePane {
    fn follow_selection(&mut self, context: &mut Context<'_>, item: &Item, skins: &[Skin]) {
        let settings = &mut context.scene.texture_view;
        if settings.object.replace(item.label.clone()).is_some_and(|before| before != item.label) {
            settings.picture = 0;
        }
        if self.followed != *context.selection {
            self.followed = context.selection.clone();
            let model = &item.main.surface.model;
            let name = self.followed.as_ref().filter(|it| it.object == item.id).and_then(|it| it.part.as_ref());
            let part =
                name.and_then(|name| model.parts.iter().find(|part| names_of(model, part).any(|own| own == name)));
            let worn = part.and_then(|part| skins.iter().position(|skin| skin.holds(part.triangles.start)));
            settings.picture = worn.unwrap_or(settings.picture);
        }
    }

    /// Until the drawing is ready, the one before stands in for it, moved to where it now belongs.
    fn paint(&mut self, ui: &mut Ui, context: &Context<'_>, sheet: &Sheet, drawing: &Drawing) {
        let painter = ui.painter_at(sheet.rect);
        painter.rect_filled(sheet.rect, 0.0, widgets::color32(drawing.paper));
        let ui = &mut ui.new_child(egui::UiBuilder::new().max_rect(sheet.rect.shrink(MARGIN)));
        self.images.settle(&Draw(drawing.clone()), context.workspace.waker(), Patience::none());
        let (drawn, image) = match (self.images.failure(), self.images.last()) {
            (Some((_, message)), _) => return error(ui, message),
            (None, Some((Draw(drawn), image))) => (drawn, &**image),
            (None, None) => return note(ui, "Reading the picture…"),
        };
        self.uploaded.take_if(|(uploaded, _)| uploaded != drawn);
        let upload = || (drawn.clone(), ui.ctx().load_texture(PANE.name, image.clone(), TextureOptions::NEAREST));
        let (_, texture) = self.uploaded.get_or_insert_with(upload);
        let [min, max] =
            [DVec2::ZERO, drawn.lens.size.as_dvec2()].map(|at| sheet.to_position(drawn.lens.to_picture(at)));
        let all = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        painter.image(texture.id(), Rect::from_min_max(min, max), all, Color32::WHITE);
    }
}
