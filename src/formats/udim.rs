//! The names of a UDIM set's files. Tile 1001 covers the unit square of uv, and the numbers run along rows of ten.

use std::path::{Path, PathBuf};

/// What stands for a tile's number in the name of a set.
const TOKEN: &str = "<UDIM>";
const FIRST: u32 = 1001;
/// How many columns and rows a set can have.
pub const GRID: [u32; 2] = [10, 100];

fn number([column, row]: [u32; 2]) -> String {
    (FIRST + column + GRID[0] * row).to_string()
}

/// The place of the token in `name`, in any letter case.
fn token_in(name: &str) -> Option<std::ops::Range<usize>> {
    let start = name.to_ascii_uppercase().rfind(TOKEN)?;
    Some(start..start + TOKEN.len())
}

fn name_of(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

fn replaced(name: &str, span: std::ops::Range<usize>, with: &str) -> String {
    [&name[..span.start], with, &name[span.end..]].concat()
}

pub fn is_pattern(path: &Path) -> bool {
    token_in(name_of(path)).is_some()
}

/// The file of the tile in this column and row. A path that names no set is the same for all.
pub fn tile(pattern: &Path, place: [u32; 2]) -> PathBuf {
    let name = name_of(pattern);
    token_in(name).map_or(pattern.into(), |token| pattern.with_file_name(replaced(name, token, &number(place))))
}

/// The set in which `path` would be the tile at `place`.
pub fn pattern_of(path: &Path, place: [u32; 2]) -> Option<PathBuf> {
    let (name, number) = (name_of(path), number(place));
    let is_digit = |letter: char| letter.is_ascii_digit();
    let mut spans = name.rmatch_indices(&number).map(|(start, _)| start..start + number.len());
    let span = spans.find(|span| !name[..span.start].ends_with(is_digit) && !name[span.end..].starts_with(is_digit))?;
    Some(path.with_file_name(replaced(name, span, TOKEN)))
}

/// Every place in the first ten rows, which is as far as sets go in practice.
pub fn usual_places() -> impl Iterator<Item = [u32; 2]> {
    (0..10 * GRID[0]).map(|index| [index % GRID[0], index / GRID[0]])
}

/// The first file that there is of the set that `pattern` names, if it names one.
pub fn first_tile(pattern: &Path) -> Option<PathBuf> {
    is_pattern(pattern).then(|| usual_places().map(|place| tile(pattern, place)).find(|file| file.is_file()))?
}

/// The path of `name`, where `find_file` finds files. A set is where its first tile is.
pub fn find(name: &str, mut find_file: impl FnMut(&str) -> Option<PathBuf>) -> Option<PathBuf> {
    let Some(token) = token_in(name) else { return find_file(name) };
    usual_places().find_map(|place| pattern_of(&find_file(&replaced(name, token.clone(), &number(place)))?, place))
}
