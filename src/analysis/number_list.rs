//! A typed or pasted list of band edges.

use super::MAX_BANDS;
use crate::base::Result;
use crate::base::number_text::parse_list;

/// Reads a list of numbers and sorts them, leaving out repeats.
pub fn parse_edges(text: &str) -> Result<Vec<f64>> {
    let mut edges = parse_list(text)?;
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
