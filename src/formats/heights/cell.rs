//! One cell of a table, as spreadsheets and people write numbers.

const MISSING: [&str; 16] =
    ["", "-", "--", "–", "—", ".", "?", "na", "n/a", "n.a.", "null", "none", "nodata", "no data", "missing", "<na>"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cell {
    Number(f64),
    Missing,
    Text,
}

/// The character between a number's whole part and its fraction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

impl Cell {
    #[inline]
    pub fn parse(bytes: &[u8], mark: Mark) -> Self {
        let bytes = bytes.trim_ascii();
        match fast_float2::parse::<f64, _>(bytes) {
            Ok(number) if number.is_nan() => Self::Missing,
            Ok(number) if mark == Mark::Point || !bytes.contains(&b'.') => Self::Number(number),
            _ => Self::parse_dressed(&String::from_utf8_lossy(bytes), mark),
        }
    }

    /// What a cell is while the file's mark is still unknown.
    pub fn parse_either(bytes: &[u8]) -> Self {
        match Self::parse(bytes, Mark::Point) {
            Self::Text => Self::parse(bytes, Mark::Comma),
            cell => cell,
        }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Self::Number(_))
    }

    fn parse_dressed(text: &str, mark: Mark) -> Self {
        let text = text.trim().trim_matches(['"', '\'']).trim();
        // Spreadsheets write their errors as #N/A, #DIV/0! and so on.
        let is_error = text.starts_with('#') && (text.contains('/') || text.ends_with(['!', '?']));
        if is_error || MISSING.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return Self::Missing;
        }
        let (point, group) = if mark == Mark::Point { ('.', ',') } else { (',', '.') };
        // Accounting formats write a negative number as (5) or 5-.
        let negated = text.strip_prefix(['-', '−', '–']).or(text.strip_suffix('-'));
        let negated = negated.or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
        let (is_negative, digits) = (negated.is_some(), negated.unwrap_or(text.trim_start_matches('+')));
        if digits.starts_with(['-', '+']) {
            return Self::Text;
        }
        let (whole, fraction) = digits.split_once(point).unwrap_or((digits, ""));
        let groups: Vec<&str> = whole.split([group, ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
        let is_grouped = (1..=3).contains(&groups[0].len())
            && !groups[0].starts_with('0')
            && groups[1..].iter().all(|group| group.len() == 3);
        let plain = groups.concat() + if whole.len() < digits.len() { "." } else { "" } + fraction;
        // Fortran writes its exponents with a D.
        match plain.replace(['D', 'd'], "e").parse::<f64>() {
            Ok(number) if groups.len() == 1 || is_grouped => Self::Number(if is_negative { -number } else { number }),
            _ => Self::Text,
        }
    }
}
