//! Colours, type sizes and spacing.

use egui::style::{HandleShape, WidgetVisuals};
use egui::{
    Atom, Button, Color32, CornerRadius, FontId, Frame, Margin, RichText, Shadow, Stroke, Style, TextStyle, Theme, Ui,
    vec2,
};

pub struct Palette {
    /// The menu bar and the status bar.
    pub bar: Color32,
    panel: Color32,
    popup: Color32,
    field: Color32,
    line: Color32,
    /// A control at rest, pointed at and pressed.
    control: [Color32; 3],
    /// Weak, ordinary and strong.
    text: [Color32; 3],
    accent: Color32,
    selected: Color32,
    warning: Color32,
    error: Color32,
}

const fn hex(rgb: u32) -> Color32 {
    let [_, r, g, b] = rgb.to_be_bytes();
    Color32::from_rgb(r, g, b)
}

const DARK: Palette = Palette {
    bar: hex(0x16181d),
    panel: hex(0x1c1f25),
    popup: hex(0x23262e),
    field: hex(0x131519),
    line: hex(0x30343e),
    control: [hex(0x2f333d), hex(0x3b414d), hex(0x485061)],
    text: [hex(0x939aa7), hex(0xd0d4dc), hex(0xf5f7fa)],
    accent: hex(0x6cb0ff),
    selected: hex(0x2b5389),
    warning: hex(0xf0b95e),
    error: hex(0xff8a80),
};

const LIGHT: Palette = Palette {
    bar: hex(0xe9ebef),
    panel: hex(0xf5f6f8),
    popup: hex(0xffffff),
    field: hex(0xffffff),
    line: hex(0xd2d6dd),
    control: [hex(0xe1e4ea), hex(0xd3d8e0), hex(0xc2c9d4)],
    text: [hex(0x5b6370), hex(0x1f242c), hex(0x05070a)],
    accent: hex(0x1763c6),
    selected: hex(0xb9d5fa),
    warning: hex(0x935c00),
    error: hex(0xb8261c),
};

/// The fill of a dialog's main button, on which white reads well in both themes.
const PRIMARY: Color32 = hex(0x2569c8);

pub fn install(egui: &egui::Context) {
    egui.style_mut_of(Theme::Dark, |style| dress(style, &DARK));
    egui.style_mut_of(Theme::Light, |style| dress(style, &LIGHT));
}

pub fn palette(ui: &Ui) -> &'static Palette {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

fn dress(style: &mut Style, palette: &Palette) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.0)),
        (TextStyle::Body, FontId::proportional(13.0)),
        (TextStyle::Button, FontId::proportional(13.0)),
        (TextStyle::Heading, FontId::proportional(17.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.interaction.selectable_labels = false;

    let spacing = &mut style.spacing;
    (spacing.item_spacing, spacing.button_padding) = (vec2(6.0, 4.0), vec2(8.0, 3.0));
    (spacing.interact_size.y, spacing.slider_rail_height) = (22.0, 4.0);
    (spacing.menu_margin, spacing.tooltip_width) = (Margin::same(6), 340.0);

    // The bar gets room of its own, so that it never lies over a row's last button.
    (spacing.scroll.floating_allocated_width, spacing.scroll.bar_width) = (6.0, 6.0);

    let visuals = &mut style.visuals;
    let [weak, ordinary, strong] = palette.text;
    let [rest, hovered, pressed] = palette.control;
    let widget = |fill, edge, text| WidgetVisuals {
        bg_fill: fill,
        weak_bg_fill: fill,
        bg_stroke: edge,
        corner_radius: CornerRadius::same(4),
        fg_stroke: Stroke::new(1.0, text),
        expansion: 0.0,
    };
    let line = Stroke::new(1.0, palette.line);
    visuals.widgets.noninteractive = widget(palette.panel, line, ordinary);
    visuals.widgets.inactive = widget(rest, Stroke::NONE, ordinary);
    visuals.widgets.hovered = widget(hovered, Stroke::NONE, strong);
    // egui draws a widget that has the keyboard as it draws a pressed one, so this edge is the focus ring.
    visuals.widgets.active = widget(pressed, Stroke::new(1.0, palette.accent), strong);
    visuals.widgets.open = widget(hovered, Stroke::NONE, strong);
    (visuals.selection.bg_fill, visuals.selection.stroke) = (palette.selected, Stroke::new(1.0, strong));
    (visuals.weak_text_color, visuals.hyperlink_color) = (Some(weak), palette.accent);
    (visuals.warn_fg_color, visuals.error_fg_color) = (palette.warning, palette.error);
    (visuals.panel_fill, visuals.window_fill, visuals.window_stroke) = (palette.panel, palette.popup, line);
    (visuals.extreme_bg_color, visuals.faint_bg_color) = (palette.field, palette.bar);
    (visuals.window_corner_radius, visuals.menu_corner_radius) = (CornerRadius::same(8), CornerRadius::same(6));
    let color = Color32::from_black_alpha(if visuals.dark_mode { 90 } else { 36 });
    visuals.popup_shadow = Shadow { offset: [0, 4], blur: 14, spread: 0, color };
    visuals.window_shadow = visuals.popup_shadow;
    (visuals.slider_trailing_fill, visuals.handle_shape) = (true, HandleShape::Rect { aspect_ratio: 0.55 });
    // A blinking cursor would draw frames while nothing happens.
    visuals.text_cursor.blink = false;
}

pub fn dialog_frame(egui: &egui::Context) -> Frame {
    Frame::window(&egui.global_style()).inner_margin(18)
}

pub fn dialog_title(ui: &mut Ui, title: &str) {
    ui.label(RichText::new(title).heading().strong());
    ui.add_space(8.0);
}

/// One of the buttons at the foot of a dialog. The main one stands out.
pub fn dialog_button(label: &str, is_main: bool) -> Button<'static> {
    let button = if is_main {
        Button::new((Atom::grow(), RichText::new(label).color(Color32::WHITE), Atom::grow())).fill(PRIMARY)
    } else {
        Button::new((Atom::grow(), label.to_owned(), Atom::grow()))
    };
    button.min_size(vec2(76.0, 26.0))
}
