//! Sliders and typed numbers.

use std::ops::RangeInclusive;

use egui::emath::Numeric;
use egui::{DragValue, Rect, Response, Slider, SliderClamping, Ui, UiBuilder};

use super::row::{cells, place, split_off_value};
use super::{Row, Setting};
use crate::base::number_text::plain_typed;
use crate::base::{Formula, to_digits};

/// The parts of a point or direction.
pub const XYZ: [&str; 3] = ["x", "y", "z"];

/// How a slider runs, and how far past its ends a typed value may go.
#[derive(Clone)]
pub struct Scale {
    rail: RangeInclusive<f64>,
    limits: RangeInclusive<f64>,
    is_logarithmic: bool,
    unit: &'static str,
}

impl Scale {
    pub fn linear(rail: RangeInclusive<f64>) -> Self {
        Self { limits: rail.clone(), rail, is_logarithmic: false, unit: "" }
    }

    pub fn logarithmic(rail: RangeInclusive<f64>) -> Self {
        Self { is_logarithmic: true, ..Self::linear(rail) }
    }

    pub fn typed(self, limits: RangeInclusive<f64>) -> Self {
        Self { limits, ..self }
    }

    pub fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    /// Round values from one end of the rail to the other, for comparing.
    fn stops(&self, is_integral: bool) -> Vec<f64> {
        let (low, high) = (*self.rail.start(), *self.rail.end());
        let stop = |share: f64| {
            let value = if self.is_logarithmic && low > 0.0 {
                low * (high / low).powf(share)
            } else {
                low + share * (high - low)
            };
            let digits = ((value.abs() / (high - low)).log10().ceil().max(0.0) as usize + 2).min(15);
            (if is_integral { value.round() } else { to_digits(value, digits) }).clamp(low, high)
        };
        let mut stops = [0.0, 0.2, 0.4, 0.6, 0.8, 1.0].map(stop).to_vec();
        stops.dedup();
        stops
    }
}

impl Row<'_> {
    /// A slider with its number beside it.
    pub fn slider<'s, N: Numeric>(self, ui: &mut Ui, setting: impl Into<Setting<'s, N>>, scale: Scale) -> bool {
        self.edit(ui, setting.into(), |ui, rect, mut value| {
            let (rail, field) = split_off_value(rect);
            ui.spacing_mut().slider_width = rail.width();
            let before = value;
            let slider = Slider::new(&mut value, N::from_f64(*scale.rail.start())..=N::from_f64(*scale.rail.end()))
                .logarithmic(scale.is_logarithmic)
                .clamping(SliderClamping::Edits)
                .show_value(false);
            self.describe(place(ui, rail, slider));
            // A slider follows any button, and the right one only compares.
            if ui.input(|input| input.pointer.secondary_down() || input.pointer.secondary_released()) {
                value = before;
            }
            let stops = || scale.stops(N::INTEGRAL);
            let labels = || stops().iter().map(|stop| format!("{} {stop}{}", self.name, scale.unit)).collect();
            let swept = super::Sweep::choice(ui, rect, labels).and_then(|step| stops().get(step).copied());
            let mut number = swept.unwrap_or(value.to_f64());
            let span = if scale.is_logarithmic { number.abs().max(0.1) } else { scale.rail.end() - scale.rail.start() };
            let speed = if N::INTEGRAL { 1.0 } else { span / 200.0 };
            self.describe(number_field(ui, field, &mut number, speed, scale.limits, scale.unit));
            Some(N::from_f64(if N::INTEGRAL { number.round() } else { number }))
        })
    }

    /// Numbers side by side, each named after the row and its entry in `parts`. A drag adds `speed` for each point.
    pub fn numbers<'s, T: Copy + PartialEq + From<[f64; N]> + Into<[f64; N]> + 's, const N: usize>(
        self,
        ui: &mut Ui,
        setting: impl Into<Setting<'s, T>>,
        parts: [&str; N],
        speed: f64,
        limits: RangeInclusive<f64>,
    ) -> bool {
        self.edit(ui, setting.into(), |ui, rect, value| {
            let mut numbers: [f64; N] = value.into();
            for ((number, part), cell) in numbers.iter_mut().zip(parts).zip(cells(rect, N)) {
                let (name, tip) = (format!("{} {part}", self.name), format!("{} ({part})", self.name));
                number_field(ui, cell, number, speed, limits.clone(), "")
                    .accessible_name(name)
                    .on_hover_text(format!("{tip}\n{}", self.tip));
            }
            Some(numbers.into())
        })
    }
}

/// A number that is dragged or typed, and never wider than `rect`.
pub fn number_field(
    ui: &mut Ui,
    rect: Rect,
    value: &mut f64,
    speed: f64,
    limits: RangeInclusive<f64>,
    unit: &str,
) -> Response {
    let layout = egui::Layout::centered_and_justified(egui::Direction::LeftToRight);
    let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
    ui.spacing_mut().button_padding.x = 1.0;
    ui.style_mut().explanation_tooltips = false;
    let font = ui.style().drag_value_text_style.resolve(ui.style());
    let room = ((rect.width() - 2.0) / ui.fonts_mut(|fonts| fonts.glyph_width(&font, '0'))) as usize;
    // Enough digits to show a drag, which at 1e9 ± 1 is many, and else not so many that they crowd the field.
    let digits = (((value.abs() / speed).log10().ceil() + 1.0) as usize).clamp(room.clamp(5, 8) - 2, 15);
    let is_typing = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
    let untouched = in_full(*value);
    let field = DragValue::new(value)
        .speed(speed)
        .range(limits)
        .clamp_existing_to_range(false)
        .update_while_editing(false)
        .min_size(rect.size())
        .clip_text(true)
        .custom_formatter(|value, _| match is_typing {
            true => in_full(value),
            false => fitted(value, digits, room.saturating_sub(unit.chars().count())) + unit,
        })
        // Tabbing through a field must not round or clamp its value.
        .custom_parser(|text| parse(text.trim_end_matches(unit)).filter(|_| text != untouched));
    ui.add(field)
}

/// `1,234,567`.
pub fn grouped(number: usize) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// A number as it is shown for typing over.
pub fn in_full(value: f64) -> String {
    fitted(value, 15, 22)
}

/// `value` with as many of its first `digits` as fit in `room` characters.
fn fitted(value: f64, digits: usize, room: usize) -> String {
    let written = |digits| {
        let rounded = to_digits(value, digits) + 0.0;
        let (plain, scientific) = (format!("{rounded}"), format!("{rounded:e}"));
        if plain.len() <= room.min(scientific.len().max(7)) { plain } else { scientific }
    };
    (1..=digits).rev().map(written).find(|text| text.len() <= room).unwrap_or_else(|| written(1))
}

/// A number, or arithmetic such as `1/298.26`. A comma is a decimal one, unless it could set off thousands.
fn parse(text: &str) -> Option<f64> {
    let text = plain_typed(text);
    Some(Formula::parse(&text, &[""; 0]).ok()?.evaluate(&[])).filter(|value| value.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_keep_the_digits_that_fit() {
        let shown = [(0.1 + 0.2, 16), (-0.123_456_789, 7), (1e9 + 1.0, 11), (1e9 + 1.0, 7), (2.5e-12, 7), (1500.0, 7)];
        assert_eq!(
            shown.map(|(value, room)| fitted(value, 15, room)).join(" "),
            "0.3 -0.1235 1000000001 1e9 2.5e-12 1500"
        );
    }

    #[test]
    fn numbers_are_read_as_people_type_them() {
        assert_eq!([" −0,125", "1/8", "2,5", "1e3"].map(parse), [-0.125, 0.125, 2.5, 1000.0].map(Some));
        assert_eq!(["1,000", "nan", "1/0", ""].map(parse), [None; 4]);
    }
}
