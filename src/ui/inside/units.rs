//! Numbers with their units, as text.

use glam::DVec3;

use crate::base::{exponent_of, format_value, to_digits};
use crate::ui::widgets::in_full;

pub fn with_unit(value: f64, unit: Option<&str>) -> String {
    format!("{} {}", format_value(value), unit.unwrap_or_default()).trim_end().to_owned()
}

/// To about a millionth of the `size` of what it lies in. That hides round-off, and keeps a map's long coordinates.
pub fn written(position: DVec3, size: f64) -> String {
    let rounded = |along: f64| match exponent_of(along) - exponent_of(size) + 7 {
        ..=0 => 0.0,
        digits => to_digits(along, digits.min(15) as usize),
    };
    position.to_array().map(|along| in_full(rounded(along))).join(", ")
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
        assert_eq!(
            ["", "m/s", "m", "mm", "Pa", "W/m²"].map(times_area),
            ["m²", "m³/s", "m³", "mm·m²", "Pa·m²", "(W/m²)·m²"]
        );
        assert_eq!([times_length(None, Some("m"), 2), times_length(Some("Pa"), None, 2)], [None, None]);
    }

    #[test]
    fn a_position_is_as_fine_as_its_model_needs() {
        assert_eq!(written(DVec3::new(500_123.456_78, 0.1 + 0.2, 1.5e-17), 300.0), "500123.4568, 0.3, 0");
    }
}
