//! Numbers as people and programs type them: with decimal commas, thousands separators and other minus signs.

use std::borrow::Cow;

use super::Result;

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// Text that a program wrote in a locale with decimal commas, and in which a comma can mean nothing else.
pub fn with_decimal_points(text: &[u8]) -> Cow<'_, [u8]> {
    match memchr::memchr(b',', text) {
        Some(_) => text.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect(),
        None => text.into(),
    }
}

/// One typed number or formula in plain ASCII. A comma is a decimal one, unless it could set off thousands or
/// arguments.
pub fn plain_typed(text: &str) -> String {
    let text = text.trim().replace('−', "-");
    if text.contains(['(', '.']) || has_thousands(&text) { text } else { text.replace(',', ".") }
}

/// A number as a spreadsheet shows it, with thousands separators or in an accounting format.
pub fn parse_formatted(text: &str, mark: DecimalMark) -> Option<f64> {
    let (point, group) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    // Accounting formats write a negative number as (5) or 5-.
    let negated = text.strip_prefix(['-', '−', '–']).or(text.strip_suffix('-'));
    let negated = negated.or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    let (is_negative, digits) = (negated.is_some(), negated.unwrap_or(text.trim_start_matches('+')));
    if digits.starts_with(['-', '+']) {
        return None;
    }
    let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
    let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    let plain = groups.concat() + if whole.len() < digits.len() { "." } else { "" } + fraction;
    // Fortran writes its exponents with a D.
    let number: f64 = plain.replace(['D', 'd'], "e").parse().ok()?;
    (groups.len() == 1 || is_grouped).then_some(if is_negative { -number } else { number })
}

/// Finite numbers set apart by commas, semicolons or white space. A comma is a decimal comma where something else
/// sets the numbers apart, and a list that can be read in two ways is refused.
pub fn parse_list(text: &str) -> Result<Vec<f64>> {
    let text = text.replace('−', "-");
    let is_gap = |c: char| c.is_whitespace() || ";[](){}\"".contains(c);
    let words: Vec<&str> = text.split(is_gap).filter(|word| !word.is_empty()).collect();
    let with_commas: Vec<&str> = words.iter().map(|word| word.trim_matches(',')).filter(|w| w.contains(',')).collect();
    let has_list_commas = words.iter().any(|word| word.trim_matches(',') != *word);
    let may_be_decimal =
        words.len() > 1 && !text.contains('.') && with_commas.iter().all(|word| word.matches(',').count() == 1);
    let may_be_grouped = words.len() > 1 && with_commas.iter().all(|word| has_thousands(word));
    if let Some(word) = with_commas.first().filter(|_| may_be_grouped || (may_be_decimal && has_list_commas)) {
        return Err(
            format!("\"{word}\" can be read in two ways; use a decimal point, and no commas within a number").into()
        );
    }
    let plain = words.join(" ").replace(',', if may_be_decimal && !has_list_commas { "." } else { " " });
    let parse = |word: &str| {
        let number = word.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| format!("\"{word}\" is not a number"))
    };
    Ok(plain.split_whitespace().map(parse).collect::<Result<_, _>>()?)
}

/// Whether a word's commas could set off thousands.
fn has_thousands(word: &str) -> bool {
    let mut groups = word.trim_start_matches(['-', '+']).split('.').next().unwrap_or_default().split(',');
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.map(str::len).collect::<Vec<_>>().starts_with(&[3])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_comma_is_decimal_only_where_it_can_be_nothing_else() {
        let typed = [" −1,5", "0,125", "1234,567", "1,250", "max(1,2)"].map(plain_typed);
        assert_eq!(typed, ["-1.5", "0.125", "1234.567", "1,250", "max(1,2)"]);
    }
}
