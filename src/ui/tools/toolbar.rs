//! The column of buttons for the tools that suit what is shown.

use egui::scroll_area::ScrollBarVisibility;
use egui::{Button, Frame, Panel, RectAlign, Response, Role, ScrollArea, Tooltip, Ui, Vec2, WidgetInfo, vec2};

use super::{Mode, ToolCommand};
use crate::data::ModelKind;
use crate::filters::ShapeKind;
use crate::scene;
use crate::ui::command::MEASURE;
use crate::ui::icons::Icon;
use crate::ui::shown::{Shown, picture_of};
use crate::ui::{Command, Context};

pub const BUTTON: f32 = 26.0;
/// Between groups of buttons.
const GAP: f32 = 7.0;

const PADDING: i8 = 3;
pub const WIDTH: f32 = BUTTON + 2.0 * PADDING as f32 + 1.0;

/// Fewer than the Tools menu has: only those that a user would look for here.
fn groups(shown: Shown<'_>) -> Vec<Vec<ToolCommand>> {
    use ToolCommand::*;
    let suits = |command: &ToolCommand| match command {
        Probe => Probe.is_on(shown) == Some(true) || Line.is_enabled(shown) || ClearProbes.is_enabled(shown),
        Clip => shown.subject().is_some_and(|(item, object)| {
            object.clip.is_some() || matches!(item.content.source.model.kind, ModelKind::Result | ModelKind::Heights)
        }),
        Threshold => Slice.is_enabled(shown),
        // A structure's vectors are displacements and forces, which nothing flows along.
        Streamlines | FlowTexture => !shown.any(|item| {
            item.content.source.model.fields.iter().any(|field| field.name.to_lowercase().starts_with("disp"))
        }),
        Transform => shown.mode == Mode::Transform || shown.items().len() > 1,
        Ruler => shown.mode == Mode::Ruler || !(shown.scene.camera.flat || shown.scene.camera.inside),
        SharpTexels => FlatView.is_on(shown) == Some(true),
        Graticule => shown.any(|item| item.main.shape == Some(ShapeKind::Sphere) && picture_of(item).is_some()),
        _ => true,
    };
    let pin =
        if shown.scene.compare.layout == scene::Layout::Split || shown.scene.compare.has_grid() { Unpin } else { Pin };
    let all: [&[ToolCommand]; 5] = [
        &[Transform, Probe, Ruler, Line, Measure, Clip],
        &ToolCommand::INSIDE,
        &[FlatView, SpaceView, Globe, Panorama],
        &[SharpTexels, Graticule],
        &[pin, CompareModes, CompareFilters],
    ];
    let offered = |group: &[ToolCommand]| -> Vec<_> {
        group.iter().copied().filter(|command| command.is_enabled(shown)).filter(suits).collect()
    };
    all.into_iter().map(offered).filter(|group| !group.is_empty()).collect()
}

/// Shows it at the left of `ui`, beside the viewport so that it covers nothing.
pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    let frame = Frame::new().fill(ui.visuals().panel_fill).inner_margin(PADDING);
    Panel::left("toolbar").resizable(false).exact_size(WIDTH).frame(frame).show(ui, |ui| {
        ui.spacing_mut().item_spacing = Vec2::ZERO;
        ScrollArea::vertical().scroll_bar_visibility(ScrollBarVisibility::AlwaysHidden).show(ui, |ui| {
            for (index, group) in groups(context.shown()).into_iter().enumerate() {
                if index > 0 {
                    let (_, gap) = ui.allocate_space(vec2(BUTTON, GAP));
                    ui.painter().hline(gap.x_range().shrink(4.0), gap.center().y, ui.visuals().window_stroke);
                }
                group.into_iter().for_each(|command| button(ui, context, command));
            }
        });
    });
}

/// A command that has no button has no icon.
fn icon(command: ToolCommand) -> Option<Icon> {
    use ToolCommand::*;
    Some(match command {
        Transform => Icon::Move,
        Probe => Icon::Probe,
        Ruler => Icon::Ruler,
        Panorama => Icon::Panorama,
        Line => Icon::Chart,
        Measure => Icon::Sum,
        Clip => Icon::Scissors,
        Slice => Icon::Slice,
        Isosurface => Icon::Isosurface,
        Threshold => Icon::Threshold,
        Arrows => Icon::Arrows,
        Streamlines => Icon::Streamlines,
        FlowTexture => Icon::FlowTexture,
        TurnLegend => Icon::TurnLegend,
        FlatView => Icon::FlatPicture,
        SpaceView => Icon::TiltedPicture,
        Globe => Icon::Globe,
        Graticule => Icon::Graticule,
        SharpTexels => Icon::Texels,
        Pin | Unpin => Icon::Split,
        CompareModes => Icon::Blend,
        CompareFilters => Icon::Filter,
        _ => return None,
    })
}

/// A square with the command's picture.
pub fn button(ui: &mut Ui, context: &mut Context<'_>, command: ToolCommand) {
    let is_on =
        if command == ToolCommand::Measure { Some(context.is_open(MEASURE)) } else { command.is_on(context.shown()) };
    // It stands where the button that began the comparison stood, and looks like that one pressed.
    let is_pressed = is_on == Some(true) || command == ToolCommand::Unpin;
    let button = Button::new(()).selected(is_pressed).frame_when_inactive(is_pressed).min_size(Vec2::splat(BUTTON));
    let response = ui.push_id(command.words().0, |ui| ui.add(button)).inner;
    let color = ui.style().interact_selectable(&response, is_pressed).text_color();
    icon(command).into_iter().for_each(|icon| icon.paint(ui.painter(), response.rect.center(), color));
    let name = command.words().0;
    response.widget_info(|| match is_on {
        Some(is_on) => WidgetInfo::selected(Role::Button, true, is_on, name),
        None => WidgetInfo::labeled(Role::Button, true, name),
    });
    run_on_click(response, context, Command::Tool(command), command.words().1, RectAlign::RIGHT);
}

/// Gives `response` a tooltip with the command's name, its key and `tip`, on a `side` where it hides no other button.
pub fn run_on_click(response: Response, context: &mut Context<'_>, command: Command, tip: &str, side: RectAlign) {
    let explain = |ui: &mut Ui| {
        ui.horizontal(|ui| {
            ui.strong(command.label(context.scene));
            if command.shortcut().is_some() {
                ui.weak(format!("(key {})", command.keys(ui.ctx())));
            }
        });
        ui.label(tip);
    };
    let mut tooltip = Tooltip::for_enabled(&response).gap(8.0);
    tooltip.popup = tooltip.popup.align(side);
    // One that is open would otherwise stay over a dialog that a key brings up.
    if response.ctx.memory(|memory| memory.top_modal_layer().is_none()) {
        tooltip.show(explain);
    }
    if response.clicked() {
        context.run(command);
    }
}
