//! Numbers with their units, as text.

use glam::DVec3;

use crate::base::format_value;

pub fn with_unit(value: f64, unit: Option<&str>) -> String {
    format!("{} {}", format_value(value), unit.unwrap_or_default()).trim_end().to_owned()
}

/// A coordinate that is only the round-off of the others is written as 0.
pub fn written(position: DVec3) -> String {
    let noise = 1e-12 * position.abs().max_element();
    position.to_array().map(|along| format_value(if along.abs() < noise { 0.0 } else { along })).join(", ")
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_length_joins_the_unit_that_it_multiplies() {
        let times_area = |unit| times_length(Some(unit), Some("m"), 2).unwrap();
        assert_eq!(["", "m/s", "m", "mm", "Pa", "W/m²"].map(times_area), ["m²", "m³/s", "m³", "mm·m²", "Pa·m²", "(W/m²)·m²"]);
        assert_eq!([times_length(None, Some("m"), 2), times_length(Some("Pa"), None, 2)], [None, None]);
    }
}
