//! One chart with its cursor, and the values there.

use egui::{CursorIcon, Label, PopupAnchor, RichText, Role, Sense, Stroke, Tooltip, Ui, WidgetInfo};

use crate::base::format_value;
use crate::figure::{self, Chart};
use crate::scene::{Color, StepChoice};
use crate::ui::inside::written;
use crate::ui::steps::Stepped;
use crate::ui::widgets::{height, place};
use crate::ui::{Command, Context};

/// Fills `ui`, and returns the row under the pointer. `in_scene` is the row of a line that is pointed at in the scene.
pub fn show(ui: &mut Ui, context: &mut Context<'_>, chart: &Chart, in_scene: Option<usize>) -> Option<usize> {
    let (rect, foot) = ui.max_rect().split_top_bottom_at_y(ui.max_rect().bottom() - height(ui));
    let response = ui.interact(rect, ui.scope_id().with("chart"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, "Chart"));
    let ([red, green, blue, _], scale) = (ui.visuals().panel_fill.to_array(), ui.pixels_per_point());
    let (axes, further_axes, shapes) = ui.fonts_mut(|fonts| {
        let layout = chart.lay_out(rect.size(), Color::from_rgb8([red, green, blue]), scale, fonts);
        (layout.axes, layout.further_axes, figure::shapes(&layout.marks, rect.min, fonts))
    });
    let (painter, origin) = (ui.painter().with_clip_rect(rect.expand(6.0)), rect.min.to_vec2());
    painter.extend(shapes);

    let pointer = response.interact_pointer_pos().or(response.hover_pos());
    let pointed = pointer.and_then(|pointer| chart.row_at(axes.x_at(pointer - origin)));
    let marked = pointed.or(in_scene.filter(|&row| chart.line.is_some() && row < chart.x.len()));
    if let Some(row) = marked {
        let (at, visuals) = (|y: f64| axes.position([chart.x[row], y]) + origin, ui.visuals());
        painter.line_segment(axes.y.map(at), Stroke::new(1.0, visuals.hyperlink_color));
        for curve in chart.curves.iter().filter(|curve| curve.values[row].is_finite()) {
            let own = curve.axis.checked_sub(1).map_or(axes, |further| further_axes[further]);
            painter.circle(
                own.position([chart.x[row], curve.values[row]]) + origin,
                3.5,
                visuals.hyperlink_color,
                Stroke::new(1.0, visuals.panel_fill),
            );
        }
    }
    if let Some(step) = pointed.filter(|_| chart.line.is_none()) {
        ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
        if response.clicked() || response.dragged() {
            go_to_step(context, chart, step);
        }
    }
    let values = marked.or(chart.cursor.and_then(|x| chart.row_at(x))).map(|row| values_at(chart, row));
    let hint = RichText::new("Point at the chart or at the line to read its values.").weak();
    let text = values.as_ref().map_or(hint, |values| values.join("  ·  ").into());
    place(ui, foot, Label::new(text).truncate());
    // The one line under the chart has no room for many curves.
    if let Some(values) = values.filter(|_| pointed.is_some() && chart.curves.len() > 2) {
        let tooltip = Tooltip::always_open(ui.ctx().clone(), ui.layer_id(), response.id, PopupAnchor::Pointer);
        tooltip.gap(14.0).show(|ui| ui.add(Label::new(values.join("\n")).selectable(false).extend()));
    }
    pointed
}

fn go_to_step(context: &mut Context<'_>, chart: &Chart, step: usize) {
    // The command steps the selected result, and leaves one that is held at a step by hand.
    if Stepped::of(context.shown()).is_none_or(|stepped| stepped.object != chart.object) {
        *context.selection = Some(chart.object.into());
    }
    if Stepped::of(context.shown()).is_some_and(|stepped| stepped.object == chart.object) {
        context.run(Command::GoToStep(step));
    } else {
        context.edit(Some(chart.object), |object| object.step = Some(StepChoice::Number(step)));
    }
}

/// The row's x, each curve's value, and a line's position.
fn values_at(chart: &Chart, row: usize) -> Vec<String> {
    let name = if chart.line.is_some() { "Distance" } else { &chart.x_label };
    let curves = chart.curves.iter().map(|curve| (&*curve.name, curve.values[row]));
    let values = [(name, chart.x[row])].into_iter().chain(curves);
    let values = values.map(|(name, value)| format!("{name}: {}", format_value(value)));
    let position =
        chart.line.as_ref().map(|line| format!("at {}", written(line[row].position, 10.0 * chart.x_range[1])));
    values.chain(position).collect()
}
