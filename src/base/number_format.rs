//! Numbers as people read them.

use crate::base::choice;

choice! {
    /// How a legend writes its numbers.
    pub enum NumberFormat {
        /// Fixed, unless that is long and scientific is shorter.
        #[default]
        Automatic = "automatic",
        Fixed = "fixed",
        Scientific = "scientific",
        /// Scientific, with exponents that are multiples of three.
        Engineering = "engineering",
    }
}

/// An iterative solver leaves a bounded field outside its bounds by less than this share of the range.
pub const SOLVER_TOLERANCE: f64 = 1e-6;
/// A label may miss its edge by this share of the narrower band beside it.
const TOLERANCE: f64 = 0.005;
/// An edge of this many digits or fewer was probably chosen, so it is written in full.
const CHOSEN_DIGITS: usize = 5;
/// When bands differ this much in width, each label has only the decimals that it needs.
const UNEVEN: f64 = 30.0;
const LONGEST_PLAIN: usize = 7;

/// The format that `Automatic` stands for with these edges. Any other stays as it is.
fn settled(format: NumberFormat, edges: &[f64]) -> NumberFormat {
    if format != NumberFormat::Automatic {
        return format;
    }
    let longest = |format| {
        let labels = edge_labels(edges, format, None);
        labels.iter().map(|label| label.trim_start_matches('-').len()).max().unwrap_or(0)
    };
    let (fixed, scientific) = (longest(NumberFormat::Fixed), longest(NumberFormat::Scientific));
    // Nobody can count the zeros of a million at a glance.
    let has_millions = edges.iter().any(|edge| edge.abs() >= 1e6);
    let is_plain = if has_millions { fixed < scientific } else { fixed <= scientific.max(LONGEST_PLAIN) };
    if is_plain { NumberFormat::Fixed } else { NumberFormat::Scientific }
}

/// One value in the manner of the [`edge_labels`] of the same arguments. Without `digits` it keeps six of its own.
pub fn value_label(value: f64, edges: &[f64], format: NumberFormat, digits: Option<u8>) -> String {
    let (short, own) = (to_digits(value, 6), settled(format, edges));
    match digits {
        _ if !value.is_finite() => format_value(value),
        Some(digits) => write(value, own, digits.into()),
        None if format == NumberFormat::Automatic && (own == NumberFormat::Fixed || value.abs() >= 1e7) => {
            format_value(value)
        }
        None => write(short, own, decimals_of(short, own)),
    }
}

/// Text that a spreadsheet would run as a formula, guarded so that it stays text.
pub fn spreadsheet_text(text: &str) -> String {
    let guard = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{text}")
}

/// A label for each of the increasing `edges`. `digits` follow the decimal point, and are raised if two labels would
/// otherwise be alike; `None` takes as many as the edges need.
pub fn edge_labels(edges: &[f64], format: NumberFormat, digits: Option<u8>) -> Vec<String> {
    let format = settled(format, edges);
    let widths: Vec<f64> = edges.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let narrowest = |widths: &[f64]| widths.iter().copied().reduce(f64::min);
    let slack = widths.iter().map(|width| width * SOLVER_TOLERANCE).sum::<f64>();
    let shorten = |(index, &edge): (usize, &f64)| {
        let beside = &widths[index.saturating_sub(1)..widths.len().min(index + 1)];
        let tolerance = narrowest(beside).unwrap_or(edge.abs()) * TOLERANCE;
        let lies_beyond_zero = index == if edge < 0.0 { 0 } else { widths.len() };
        if lies_beyond_zero && edge.abs() < slack.min(tolerance) { 0.0 } else { shortest_within(edge, tolerance) }
    };
    let short: Vec<f64> = edges.iter().enumerate().map(shorten).collect();
    let needed = |value: f64| decimals_of(value, format);
    let most = short.iter().map(|&value| needed(value)).max().unwrap_or(0);
    let all_with = |decimals| -> Vec<String> {
        let denoised = edges.iter().zip(&short).map(|(&edge, &short)| if short == 0.0 { 0.0 } else { edge });
        denoised.map(|edge| write(edge, format, decimals)).collect()
    };
    if let Some(digits) = digits.map(usize::from) {
        let are_distinct = |labels: &Vec<String>| labels.windows(2).all(|pair| pair[0] != pair[1]);
        return (digits..most).map(all_with).find(are_distinct).unwrap_or_else(|| all_with(digits.max(most)));
    }
    if narrowest(&widths).is_some_and(|least| widths.iter().any(|&width| width > least * UNEVEN)) {
        return short.iter().map(|&value| write(value, format, needed(value))).collect();
    }
    all_with(most)
}

/// One value to six significant digits, or to the thousandth if that keeps a large one apart from its round
/// neighbours, as with 1000000000.25.
pub fn format_value(value: f64) -> String {
    if value.is_nan() {
        return "missing".into();
    }
    let (short, fine) = (to_digits(value, 6), (value * 1e3).round() / 1e3);
    let looks_rounder_than_it_is = (1e5..1e12).contains(&value.abs()) && short == to_digits(value, 3) && short != fine;
    let value = if looks_rounder_than_it_is { fine } else { short };
    let is_plain = value == 0.0 || (1e-4..1e7).contains(&value.abs()) || looks_rounder_than_it_is;
    if is_plain { format!("{}", value + 0.0) } else { format!("{value:e}") }
}

/// `value` rounded to so many significant digits.
pub fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The power of ten of the leading digit.
pub fn exponent_of(value: f64) -> i32 {
    format!("{value:e}").rsplit('e').next().and_then(|exponent| exponent.parse().ok()).unwrap_or(0)
}

fn shortest_within(value: f64, tolerance: f64) -> f64 {
    let is_close = |other: &f64| (other - value).abs() <= tolerance;
    // A chosen number may have passed through f32.
    let chosen = Some(to_digits(value, CHOSEN_DIGITS)).filter(|short| (short - value).abs() <= value.abs() * 1e-7);
    if value.abs() < tolerance * 1e-6 {
        return 0.0;
    }
    chosen.into_iter().chain((1..17).map(|digits| to_digits(value, digits))).find(is_close).unwrap_or(value)
}

/// The power of ten that `format` takes out of a value.
fn scale_of(value: f64, format: NumberFormat) -> i32 {
    match format {
        NumberFormat::Automatic | NumberFormat::Fixed => 0,
        NumberFormat::Scientific => exponent_of(value),
        NumberFormat::Engineering => exponent_of(value).div_euclid(3) * 3,
    }
}

/// How many decimals it takes to write a value in full.
fn decimals_of(value: f64, format: NumberFormat) -> usize {
    let digits = format!("{value:e}").bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    (digits as i32 - 1 - exponent_of(value) + scale_of(value, format)).max(0) as usize
}

fn write(value: f64, format: NumberFormat, decimals: usize) -> String {
    match format {
        NumberFormat::Automatic | NumberFormat::Fixed => {
            let digits = format!("{:.decimals$}", value.abs());
            if value < 0.0 && digits.contains(|c| c > '0') { format!("-{digits}") } else { digits }
        }
        _ if value == 0.0 => "0".into(),
        NumberFormat::Scientific => format!("{value:.decimals$e}"),
        NumberFormat::Engineering => {
            // The point is moved in the text, since dividing would disturb the last digits.
            let shift_of = |value| exponent_of(value).rem_euclid(3) as usize;
            let value = to_digits(value, 1 + shift_of(value) + decimals);
            let text = format!("{:.*e}", shift_of(value) + decimals, value.abs()).replace('.', "");
            let (whole, fraction) = text.split('e').next().unwrap_or_default().split_at(1 + shift_of(value));
            let (sign, point) = (if value < 0.0 { "-" } else { "" }, if decimals > 0 { "." } else { "" });
            format!("{sign}{whole}{point}{fraction}e{}", scale_of(value, format))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::NumberFormat::*;
    use super::*;
    use crate::analysis::{Spacing, band_edges};
    use crate::base::Choice;

    #[test]
    fn labels_are_short_and_alike_in_form() {
        for (edges, format, digits, expected) in [
            (&[0.0, 0.25, 0.5][..], Automatic, None, "0.00 0.25 0.50"),
            (&[-0.1, -1e-17, 0.1 + 0.2], Automatic, None, "-0.1 0.0 0.3"),
            (&[-1.0, -0.5, 8e-7], Automatic, None, "-1.0 -0.5 0.0"),
            (&[1e-7, 1.0, 10.0], Automatic, None, "1e-7 1e0 1e1"),
            (&[94.0, 127.666_666, 161.333_333], Automatic, None, "94.0 127.7 161.3"),
            (&[0.0, 100.5, 200.0], Automatic, None, "0.0 100.5 200.0"),
            (&[1e9 - 1.0, 1e9, 1e9 + 1.0], Automatic, None, "999999999 1000000000 1000000001"),
            (&[0.0, 2.5e-12, 5e-12], Automatic, None, "0 2.5e-12 5.0e-12"),
            (&[0.0, 5e7, 1e8], Automatic, None, "0 5e7 1e8"),
            (&[0.0, 4.5e6, 9e6], Automatic, None, "0 4.5e6 9.0e6"),
            (&[0.001, 0.01, 0.1, 1.0, 10.0], Automatic, None, "0.001 0.01 0.1 1 10"),
            (&[-25e3, 999_960.0, 1.5e6], Engineering, Some(1), "-25.0e3 1.0e6 1.5e6"),
            (&[1.0, 2.0], Fixed, Some(2), "1.00 2.00"),
            (&[-0.01, 0.01, 0.3], Fixed, Some(0), "-0.01 0.01 0.30"),
        ] {
            assert_eq!(edge_labels(edges, format, digits).join(" "), expected);
        }
    }

    #[test]
    fn a_value_is_written_as_its_legend_is() {
        assert_eq!(value_label(8_765_432.1, &[0.0, 9e6], Automatic, None), "8.76543e6");
        assert_eq!(value_label(489.6123, &[0.0, 500.0], Automatic, Some(1)), "489.6");
        assert_eq!(value_label(48_961.0, &[0.0, 5e4], Engineering, None), "48.961e3");
        assert_eq!(value_label(f64::NAN, &[0.0, 1.0], Fixed, Some(2)), "missing");
    }

    #[test]
    fn labels_always_increase() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let low = (random.f64() - 0.5) * 10_f64.powi(random.i32(-15..15));
            let range = [low, low + low.abs() * 10_f64.powf(random.f64() * 20.0 - 16.0)];
            let edges = band_edges(*random.choice(Spacing::ALL).unwrap(), range, random.usize(1..20), None);
            let labels = edge_labels(&edges, *random.choice(NumberFormat::ALL).unwrap(), random.bool().then_some(1));
            let read = labels.iter().map(|label| label.parse::<f64>().unwrap());
            assert!(read.is_sorted_by(|a, b| a < b), "{edges:?} {labels:?}");
        }
    }

    #[test]
    fn values_are_short_without_looking_rounder_than_they_are() {
        let values = [f64::from(0.3_f32), -0.0, 1234.56789, 2.5e8, 123_456_789.0, 1e9 + 0.25, 1e-12, f64::NAN];
        assert_eq!(values.map(format_value).join(" "), "0.3 0 1234.57 2.5e8 1.23457e8 1000000000.25 1e-12 missing");
    }
}
