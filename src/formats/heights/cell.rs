//! One cell of a table, as spreadsheets and people write numbers.

use crate::base::number_text::{DecimalMark, parse_formatted};

const MISSING: [&str; 16] =
    ["", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "null", "none", "nodata", "no data", "missing", "<na>"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Missing,
    Text,
}

impl Cell {
    #[inline]
    pub fn parse(bytes: &[u8], mark: DecimalMark) -> Self {
        let bytes = bytes.trim_ascii();
        match fast_float2::parse::<f64, _>(bytes) {
            Ok(number) if number.is_nan() => Self::Missing,
            Ok(number) if mark == DecimalMark::Point || !bytes.contains(&b'.') => Self::Number(number),
            _ => Self::parse_text(&String::from_utf8_lossy(bytes), mark),
        }
    }

    /// What a cell is while the file's mark is still unknown.
    pub fn parse_either(bytes: &[u8]) -> Self {
        match Self::parse(bytes, DecimalMark::Point) {
            Self::Text => Self::parse(bytes, DecimalMark::Comma),
            cell => cell,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }

    fn parse_text(text: &str, mark: DecimalMark) -> Self {
        let text = text.trim().trim_matches(['"', '\'']).trim();
        // Spreadsheets write their errors as #N/A, #DIV/0! and so on.
        let is_error = text.starts_with('#') && (text.contains('/') || text.ends_with(['!', '?']));
        if is_error || MISSING.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return Self::Missing;
        }
        parse_formatted(text, mark).map_or(Self::Text, Self::Number)
    }
}
