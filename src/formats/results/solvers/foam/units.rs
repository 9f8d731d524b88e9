//! A field's `dimensions` as a unit.

const BASE: [&str; 7] = ["kg", "m", "s", "K", "mol", "A", "cd"];
/// Units that people know by another name than that of their base units.
const DERIVED: [([i8; 7], &str); 12] = [
    ([1, -1, -2, 0, 0, 0, 0], "Pa"),
    ([1, -1, -1, 0, 0, 0, 0], "Pa·s"),
    ([1, -2, -2, 0, 0, 0, 0], "Pa/m"),
    ([1, 1, -2, 0, 0, 0, 0], "N"),
    ([1, 2, -2, 0, 0, 0, 0], "J"),
    ([1, 2, -3, 0, 0, 0, 0], "W"),
    ([1, 0, -3, 0, 0, 0, 0], "W/m²"),
    ([1, -1, -3, 0, 0, 0, 0], "W/m³"),
    ([1, 1, -3, -1, 0, 0, 0], "W/(m·K)"),
    ([0, 2, -2, -1, 0, 0, 0], "J/(kg·K)"),
    ([1, 2, -3, 0, 0, -1, 0], "V"),
    ([1, 0, -2, 0, 0, -1, 0], "T"),
];

/// The unit that the start of a field's entries gives, unless it has no dimensions.
pub fn find(text: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(text);
    let lines = text.lines().map(|line| line.split("//").next().unwrap_or_default());
    let mut entries = lines.flat_map(|line| line.split(';'));
    let inner = entries
        .find_map(|entry| entry.trim().strip_prefix("dimensions")?.trim().strip_prefix('[')?.strip_suffix(']'))?;
    let unit = match inner.split_whitespace().map(str::parse).collect::<Result<Vec<f64>, _>>() {
        Ok(powers) => of_powers(&powers),
        // It is spelled out, as in [m/s].
        Err(_) => inner.trim().to_owned(),
    };
    (!unit.is_empty()).then_some(unit)
}

fn of_powers(powers: &[f64]) -> String {
    let power = |base: usize| powers.get(base).copied().unwrap_or(0.0);
    if let Some((_, name)) = DERIVED.iter().find(|(known, _)| (0..7).all(|base| f64::from(known[base]) == power(base)))
    {
        return (*name).to_owned();
    }
    let factors = |sign: f64| -> Vec<_> {
        let factor = |base: usize| match sign * power(base) {
            1.0 => Some(BASE[base].to_owned()),
            2.0 => Some(format!("{}²", BASE[base])),
            3.0 => Some(format!("{}³", BASE[base])),
            power => (power > 0.0).then(|| format!("{}^{power}", BASE[base])),
        };
        (0..7).filter_map(factor).collect()
    };
    let (above, below) = (factors(1.0).join("·"), factors(-1.0));
    let numerator = if above.is_empty() { "1" } else { &above };
    match &below[..] {
        [] => above,
        [only] => format!("{numerator}/{only}"),
        _ => format!("{numerator}/({})", below.join("·")),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn dimensions_are_written_as_engineers_write_units() {
        for (dimensions, unit) in [
            ("0 1 -1 0 0 0 0", Some("m/s")),
            ("0 2 -3 0 0", Some("m²/s³")),
            (" 1 -1 -2 0 0 0 0 ", Some("Pa")),
            ("0 0 -1 0 0 0 0", Some("1/s")),
            ("1 -3 -1 0 0 0 0", Some("kg/(m³·s)")),
            ("0 0.5 0 0 0 0 0", Some("m^0.5")),
            ("m^2 s^-2", Some("m^2 s^-2")),
            ("0 0 0 0 0 0 0", None),
            ("", None),
        ] {
            let text = format!("// dimensions [1 0 0 0 0];\r\ndimensions  [{dimensions}];\r\n");
            assert_eq!(super::find(text.as_bytes()).as_deref(), unit);
        }
    }
}
