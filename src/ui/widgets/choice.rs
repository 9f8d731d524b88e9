//! Choosing one of a few values.

use egui::{Button, ComboBox, CornerRadius, Rect, Response, Role, TextStyle, Ui, WidgetInfo};

use super::row::within;
use super::{Row, Setting, finder};
use crate::base::Choice;

const SEGMENT_PADDING: f32 = 10.0;

impl Row<'_> {
    pub fn choice<'s, C: Choice>(self, ui: &mut Ui, setting: impl Into<Setting<'s, C>>) -> bool {
        self.options(ui, setting, C::ALL.iter().map(|&value| (value, value.label())))
    }

    /// Buttons side by side where their labels fit, and otherwise a menu.
    pub fn options<'s, T: Clone + PartialEq + 's>(
        self,
        ui: &mut Ui,
        setting: impl Into<Setting<'s, T>>,
        options: impl IntoIterator<Item = (T, impl Into<String>)>,
    ) -> bool {
        let options: Vec<(T, String)> = options.into_iter().map(|(value, label)| (value, label.into())).collect();
        self.edit(ui, setting.into(), |ui, rect, current| {
            let selected = options.iter().position(|(value, _)| *value == current);
            let labels: Vec<_> = options.iter().map(|(_, label)| label.as_str()).collect();
            let chosen = match segment_widths(ui, rect, &labels) {
                Some(widths) => self.segments(ui, rect, &labels, &widths, selected),
                None => self.list(ui, rect, &labels, selected),
            };
            chosen.map(|index| options[index].0.clone())
        })
    }

    /// A menu of `labels`. Returns the index of the one that was clicked.
    pub fn list(self, ui: &mut Ui, rect: Rect, labels: &[impl AsRef<str>], selected: Option<usize>) -> Option<usize> {
        finder::report_unless_done(ui, self.name, self.tip, rect);
        let swept = super::Sweep::choice(ui, rect, || labels.iter().map(|label| label.as_ref().to_owned()).collect());
        let mut chosen = swept.or(finder::report_choices(ui, labels, selected));
        let response = menu(ui, rect, selected.map_or("Custom", |index| labels[index].as_ref()), |ui| {
            for (index, label) in labels.iter().enumerate() {
                if ui.selectable_label(selected == Some(index), label.as_ref()).clicked() {
                    chosen = Some(index);
                }
            }
        });
        self.describe(response);
        chosen
    }

    fn segments(
        self,
        ui: &mut Ui,
        rect: Rect,
        labels: &[&str],
        widths: &[f32],
        selected: Option<usize>,
    ) -> Option<usize> {
        ui.spacing_mut().button_padding.x = 0.0;
        let radius = ui.visuals().widgets.inactive.corner_radius.nw;
        let swept = super::Sweep::choice(ui, rect, || labels.iter().map(|&label| label.to_owned()).collect());
        let (mut chosen, mut left) = (swept.or(finder::report_choices(ui, labels, selected)), rect.left());
        for (index, (label, width)) in labels.iter().zip(widths).enumerate() {
            let [west, east] = [index == 0, index + 1 == labels.len()].map(|is_end| if is_end { radius } else { 0 });
            let cell = rect.with_min_x(left.round()).with_max_x((left + width).round() - f32::from(east == 0));
            let is_selected = selected == Some(index);
            let corners = CornerRadius { nw: west, sw: west, ne: east, se: east };
            let response = ui.place(cell, Button::new(*label).selected(is_selected).corner_radius(corners).truncate());
            let name = format!("{}: {label}", self.name);
            response.widget_info(|| WidgetInfo::selected(Role::RadioButton, ui.is_enabled(), is_selected, &name));
            chosen = chosen.or(response.on_hover_text(self.tip).clicked().then_some(index));
            left += width;
        }
        chosen
    }
}

/// Widths that fill `rect`, if there is room for every label.
fn segment_widths(ui: &Ui, rect: Rect, labels: &[&str]) -> Option<Vec<f32>> {
    let widths: Vec<_> = labels.iter().map(|label| text_width(ui, label)).collect();
    let padding = (rect.width() - widths.iter().sum::<f32>()) / labels.len() as f32;
    let even = rect.width() / labels.len() as f32;
    let fit_evenly = widths.iter().all(|width| width + SEGMENT_PADDING <= even);
    (padding >= SEGMENT_PADDING)
        .then(|| widths.iter().map(|width| if fit_evenly { even } else { width + padding }).collect())
}

pub(super) fn text_width(ui: &Ui, text: &str) -> f32 {
    let font = TextStyle::Button.resolve(ui.style());
    ui.painter().layout_no_wrap(text.to_owned(), font, egui::Color32::PLACEHOLDER).size().x
}

/// A drop-down that fills `rect`.
pub fn menu(ui: &mut Ui, rect: Rect, selected: &str, contents: impl FnOnce(&mut Ui)) -> Response {
    let menu = ComboBox::from_id_salt("menu").width(rect.width()).height(460.0).truncate().selected_text(selected);
    let close_set = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        contents(ui);
    };
    menu.show_ui(&mut within(ui, rect), close_set).response
}
