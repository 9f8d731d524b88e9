//! The Examples menu.

use egui::{
    ColorImage, Id, Image, Label, Rect, RichText, Role, Sense, TextureHandle, TextureOptions, Ui, UiBuilder, Vec2,
    WidgetInfo, vec2,
};

use super::{Command, Context};
use crate::assets::{EXAMPLES, Example};

const THUMBNAIL: Vec2 = vec2(144.0, 90.0);
const PADDING: f32 = 6.0;
const TITLE_HEIGHT: f32 = 22.0;
const COLUMNS: usize = 4;
const HINTS_HEIGHT: f32 = 62.0;
/// For the menu bar, the heading and the separators.
const OTHER_HEIGHT: f32 = 96.0;

/// Grids of the examples' and the lessons' thumbnails, with the hints of the one that is pointed at below them.
pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    let mut pointed_at = shown_in(context);
    let (lessons, scenes): (Vec<_>, Vec<_>) = EXAMPLES.iter().partition(|example| example.is_lesson);
    let rows = (scenes.len().div_ceil(COLUMNS) + lessons.len().div_ceil(COLUMNS)) as f32;
    // The thumbnails shrink where the window is too low for them.
    let room = (ui.ctx().content_rect().height() - HINTS_HEIGHT - OTHER_HEIGHT) / rows - 2.0 * PADDING - TITLE_HEIGHT;
    let size = vec2(THUMBNAIL.x, room.clamp(30.0, THUMBNAIL.y).floor());
    grid(ui, context, &scenes, size, &mut pointed_at);
    ui.separator();
    ui.weak("  Lessons in classic OpenGL");
    let width = grid(ui, context, &lessons, size, &mut pointed_at);
    ui.separator();
    let (_, below) = ui.allocate_space(vec2(width, HINTS_HEIGHT));
    let hints =
        pointed_at.map_or(RichText::new("Point at an example to see what to try.").weak(), |it| it.hints.into());
    ui.new_child(UiBuilder::new().max_rect(below.shrink(PADDING))).add(Label::new(hints).wrap().selectable(false));
}

/// Returns its width.
fn grid(
    ui: &mut Ui,
    context: &mut Context<'_>,
    examples: &[&'static Example],
    size: Vec2,
    pointed_at: &mut Option<&'static Example>,
) -> f32 {
    let card = size + vec2(2.0 * PADDING, 2.0 * PADDING + TITLE_HEIGHT);
    let (_, grid) = ui.allocate_space(card * vec2(COLUMNS as f32, examples.len().div_ceil(COLUMNS) as f32));
    for (index, &example) in examples.iter().enumerate() {
        let rect =
            Rect::from_min_size(grid.min + card * vec2((index % COLUMNS) as f32, (index / COLUMNS) as f32), card);
        let response = ui.interact(rect, Id::unique(("example", example.name)), Sense::click());
        response.widget_info(|| WidgetInfo::labeled(Role::MenuItem, true, example.title));
        if response.hovered() || response.has_focus() {
            ui.painter().rect_filled(rect, 6.0, ui.visuals().widgets.hovered.weak_bg_fill);
            *pointed_at = Some(example);
        }
        let picture = Rect::from_min_size(rect.min + Vec2::splat(PADDING), size);
        if let Some(texture) = thumbnail(ui.ctx(), example) {
            let middle = Rect::from_center_size(egui::pos2(0.5, 0.5), size / THUMBNAIL);
            Image::new(&texture).uv(middle).corner_radius(4.0).paint_at(ui, picture);
        }
        let (font, color) = (egui::TextStyle::Button.resolve(ui.style()), ui.visuals().strong_text_color());
        ui.painter().text(picture.left_bottom() + vec2(1.0, 6.0), egui::Align2::LEFT_TOP, example.title, font, color);
        if response.clicked() {
            context.run(Command::OpenPath(example.path()));
            ui.close();
        }
    }
    grid.width()
}

/// The example that the scene began as.
pub fn shown_in(context: &Context<'_>) -> Option<&'static Example> {
    Example::at(context.opened_from?)
}

/// Decoded when the menu first opens, and kept.
fn thumbnail(egui: &egui::Context, example: &Example) -> Option<TextureHandle> {
    let id = Id::unique(("thumbnail", example.name));
    egui.data(|data| data.get_temp(id)).or_else(|| {
        let image = image::load_from_memory(example.thumbnail).ok()?.into_rgb8();
        let image = ColorImage::from_rgb([image.width() as usize, image.height() as usize], &image);
        let texture = egui.load_texture(example.name, image, TextureOptions::LINEAR);
        egui.data_mut(|data| data.insert_temp(id, texture.clone()));
        Some(texture)
    })
}
