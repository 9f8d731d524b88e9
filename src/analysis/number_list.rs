//! A typed or pasted list of band edges.

use super::MAX_BANDS;
use crate::base::Result;

/// Reads numbers set apart by commas, semicolons or white space, and sorts them, leaving out repeats.
/// A comma is a decimal comma where something else sets the numbers apart.
pub fn parse_edges(text: &str) -> Result<Vec<f64>> {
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
    let mut edges = plain.split_whitespace().map(parse).collect::<Result<Vec<_>, _>>()?;
    edges.sort_by(f64::total_cmp);
    edges.dedup();
    match edges.len() {
        0 | 1 => Err("bands need at least two different edges".into()),
        count if count > MAX_BANDS + 1 => {
            Err(format!("{count} edges are too many; the most is {}", MAX_BANDS + 1).into())
        }
        _ => Ok(edges),
    }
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
    fn lists_read_however_they_are_pasted() {
        for text in ["-1,0.5,20", "[20, -1, 0.5]", "−1\t0,5\t20\r\n", "-1; 0,5; 2e1;", "-1\n0.5\n\n20\n20", "-1,.5 20"]
        {
            assert_eq!(parse_edges(text), Ok(vec![-1.0, 0.5, 20.0]), "{text}");
        }
        assert_eq!(parse_edges("100,200,300"), Ok(vec![100.0, 200.0, 300.0]));
    }

    #[test]
    fn doubtful_lists_are_refused() {
        for (text, message) in
            [("500 1,000", "two ways"), ("0,10, 50", "two ways"), ("1 2 x", "\"x\""), ("1 inf", "inf"), ("3 3", "two")]
        {
            assert!(parse_edges(text).unwrap_err().cause().contains(message), "{text}");
        }
    }
}
