//! Numbers with their units, as text.

use glam::DVec3;

use crate::base::format_value;

pub fn with_unit(value: f64, unit: Option<&str>) -> String {
    format!("{} {}", format_value(value), unit.unwrap_or_default()).trim_end().to_owned()
}

pub fn written(position: DVec3) -> String {
    position.to_array().map(format_value).join(", ")
}

/// `unit` times `length` to the `power`, which is from 0 to 3. It is unknown unless all that it is made of is known.
///
/// A pure number has the empty unit.
pub fn times_length(unit: Option<&str>, length: Option<&str>, power: usize) -> Option<String> {
    if power == 0 {
        return unit.map(str::to_owned);
    }
    let (unit, length) = (unit?, length?);
    let raised = |power: usize| format!("{length}{}", ["", "", "²", "³", "⁴"][power]);
    Some(match unit.strip_prefix(length) {
        _ if unit.is_empty() => raised(power),
        Some(rest) if rest.is_empty() || rest.starts_with('/') => raised(power + 1) + rest,
        _ if unit.contains('/') => format!("({unit})·{}", raised(power)),
        _ => format!("{unit}·{}", raised(power)),
    })
}
