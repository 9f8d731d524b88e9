//! Showing the values in another unit.

use egui::Ui;

use crate::scene::Contour;
use crate::ui::widgets::{ANY, Row};

/// From one unit to another, with the scale and the offset.
const CONVERSIONS: [(&str, &str, [f64; 2]); 12] = [
    ("Pa", "kPa", [1e-3, 0.0]),
    ("Pa", "MPa", [1e-6, 0.0]),
    ("Pa", "bar", [1e-5, 0.0]),
    ("Pa", "psi", [0.0254 * 0.0254 / (0.453_592_37 * 9.806_65), 0.0]),
    ("K", "°C", [1.0, -273.15]),
    ("°C", "K", [1.0, 273.15]),
    ("°C", "°F", [1.8, 32.0]),
    ("m", "mm", [1e3, 0.0]),
    ("mm", "µm", [1e3, 0.0]),
    ("m", "ft", [1.0 / 0.3048, 0.0]),
    ("m/s", "km/h", [3.6, 0.0]),
    ("N", "kN", [1e-3, 0.0]),
];

/// Where the file gives a `unit`, only the conversions from that one are offered.
pub fn show(ui: &mut Ui, contour: &mut Contour, unit: Option<&str>) {
    let offered: Vec<_> = CONVERSIONS.iter().filter(|(from, ..)| unit.is_none_or(|unit| unit == *from)).collect();
    let named = offered.iter().map(|(from, to, _)| format!("{from} to {to}"));
    let labels: Vec<_> =
        ["As in the file".to_owned()].into_iter().chain(named).chain(["Scale and offset".to_owned()]).collect();
    let (mut numbers, id) = ([contour.scale, contour.offset], ui.scope_id().with("is typing a conversion"));
    let known = offered.iter().position(|(_, to, own)| *own == numbers && contour.unit.as_deref() == Some(to));
    let known = known.map(|index| index + 1).or((numbers == [1.0, 0.0]).then_some(0));
    let selected = known.filter(|_| ui.data(|data| data.get_temp(id)) != Some(true)).unwrap_or(labels.len() - 1);
    let row =
        Row::new("Convert", "Shows the values in another unit: each is multiplied by a scale, and an offset is added.");
    if let Some(index) = row.custom(ui, |ui, rect| row.list(ui, rect, &labels, Some(selected))) {
        ui.data_mut(|data| data.insert_temp(id, index + 1 == labels.len()));
        match index.checked_sub(1).map(|index| offered.get(index)) {
            None => contour.set_conversion(1.0, 0.0),
            Some(Some((_, to, [scale, offset]))) => {
                contour.set_conversion(*scale, *offset);
                contour.unit = Some((*to).to_owned());
            }
            Some(None) => {}
        }
    }
    let row = Row::new("Scale, offset", "The value shown is the file's times the scale, plus the offset.")
        .named("Conversion");
    if selected + 1 == labels.len()
        && row.numbers(ui, &mut numbers, ["scale", "offset"], 0.01, ANY)
        && numbers[0] != 0.0
    {
        contour.set_conversion(numbers[0], numbers[1]);
    }
}
