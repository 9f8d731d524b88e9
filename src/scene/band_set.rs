//! Bands in a file of their own, to use on other plots.

use std::io::Write;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::file::{check_finite, with_suggestion};
use super::{Color, Contour, Outside, check};
use crate::analysis::{Bands, ColorMap, MAX_BANDS};
use crate::base::{Error, Result, write_atomically};
use crate::data::Filter;
use crate::formats::Source;

const VERSION: i64 = 1;
const MAX_BYTES: u64 = 1 << 20;

/// The keys mean what they do in a [`Contour`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BandSet {
    version: i64,
    edges: Vec<f64>,
    colors: Option<Vec<Color>>,
    #[serde(default)]
    color_map: ColorMap,
    #[serde(default)]
    reverse: bool,
    #[serde(default)]
    hidden: Vec<usize>,
    filter: Option<Filter>,
    #[serde(default)]
    outside: Outside,
}

impl BandSet {
    /// `contour`'s bands, with the edges that are `shown`.
    pub fn of(contour: &Contour, shown: &Bands) -> Self {
        let mut listed = contour.clone();
        listed.set_edges(shown.edges.clone());
        let Contour { colors, color_map, reverse, filter, outside, .. } = listed;
        let (edges, hidden) = (shown.edges.clone(), contour.hidden.clone());
        Self { version: VERSION, edges, colors, color_map, reverse, hidden, filter: Some(filter), outside }
    }

    pub fn apply(&self, contour: &mut Contour) {
        let Self { edges, colors, color_map, reverse, hidden, filter, outside, .. } = self.clone();
        *contour = Contour {
            automatic: false,
            range: None,
            bands: edges.len().saturating_sub(1).clamp(1, MAX_BANDS),
            edges: Some(edges),
            colors,
            color_map,
            reverse,
            hidden,
            filter: filter.unwrap_or(Contour::default().filter),
            outside,
            ..contour.clone()
        };
    }

    pub fn read(source: &Source) -> Result<Self> {
        if source.len() > MAX_BYTES {
            return Err(Error::new(format!("a band set can be at most {} MB", MAX_BYTES >> 20)));
        }
        Self::parse(&encoding_rs::UTF_8.decode(&source.read_all()?).0)
    }

    fn parse(text: &str) -> Result<Self> {
        let located = |error: toml::de::Error| {
            Error::in_text(text.as_bytes(), error.span().map_or(0, |span| span.start), with_suggestion(error.message()))
        };
        let table: toml::Table = toml::from_str(text).map_err(located)?;
        match table.get("version").and_then(toml::Value::as_integer) {
            Some(VERSION) if table.contains_key("edges") => check_finite(&table).map_err(Error::new)?,
            Some(newer) if newer > VERSION => {
                return Err(Error::new(format!("it is version {newer}, from a newer Drape")));
            }
            _ => {
                return Err(Error::new(format!("this is not a band set, which has `version = {VERSION}` and `edges`")));
            }
        }
        let set: Self = toml::from_str(text).map_err(located)?;
        let mut trial = Contour::default();
        set.apply(&mut trial);
        check::contour(&trial).map(|()| set).map_err(Error::new)
    }

    /// Writes the set whole or not at all.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        let text = toml::to_string(self).map_err(std::io::Error::other)?;
        write_atomically(path, |file| file.write_all(text.as_bytes()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_set_gives_another_field_the_same_bands() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.bands.toml");
        let range = [1e9 - 1.0, 1e9 + 1.0];
        let mut contour = Contour { reverse: true, hidden: vec![2], filter: Filter::Linear, ..Contour::of("a") };
        contour.set_band_color(&contour.resolve(range, None), 1, [9, 8, 7]);
        let shown = contour.resolve(range, None);
        BandSet::of(&contour, &shown).save(&path).unwrap();
        let mut other = Contour { range: Some([0.0, 5.0]), ..Contour::of("b") };
        BandSet::read(&Source::open(&path).unwrap()).unwrap().apply(&mut other);
        assert_eq!(other.resolve([0.0, 1.0], None), shown);
    }

    #[test]
    fn bad_sets_are_refused_with_the_cause() {
        for (text, cause) in [
            ("version = 1\nedges = [2, 1]", "edges: must rise"),
            ("version = 1\nedges = []", "edges: list 2 to 257"),
            ("version = 1\nedges = [0, inf]", "finite"),
            ("version = 1\nedges = [0, 1, 2]\ncolors = ['#000000']", "need 2 colours"),
            ("version = 1\nedges = [0, 1]\nrevers = true", "line 3: unknown key `revers`; did you mean `reverse`?"),
            ("version = 2\nedges = [0, 1]", "newer Drape"),
            ("version = 1\n[[objects]]", "not a band set"),
        ] {
            let refusal = BandSet::parse(text).unwrap_err().to_string();
            assert!(refusal.contains(cause), "{refusal}");
        }
    }
}
