//! The area in each band of a contour plot.

use std::fmt;

use serde::Serialize;

use crate::analysis::{BandAreas, band_areas};
use crate::base::{NumberFormat, edge_labels, format_value, spreadsheet_text};
use crate::data::{Mesh, Primitive};
use crate::figure::unmoved_mesh;
use crate::workspace::{Drawable, Item, Role, Sight};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BandTable {
    pub field: String,
    /// What the figures are: the "area" of surfaces, the "length" of lines or the "count" of points.
    pub quantity: &'static str,
    /// The extracts that were measured, if the model's own skin shows no bands.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub extracts: Vec<String>,
    pub bands: Vec<BandRow>,
    pub below: f64,
    pub above: f64,
    pub missing: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct BandRow {
    pub from: f64,
    pub to: f64,
    pub area: f64,
}

/// The skin if it shows bands, or else the banded surfaces inside it, or else the lines, or else the points.
fn measured(item: &Item) -> Vec<&Drawable> {
    let banded = || item.drawables.iter().filter(|drawable| drawable.plot.is_some());
    if item.main.role != Role::Skin || banded().any(|drawable| drawable.role == Role::Skin) {
        return vec![&item.main];
    }
    let is_arrows = |drawable: &Drawable| {
        let mut extracts = item.content.extracts.iter();
        extracts.any(|extract| drawable.role == Role::Extract(extract.index) && extract.derived.fit.is_none())
    };
    let of_kind = |primitive| {
        let has_own_shape = |it: &&Drawable| it.primitive() == primitive && !is_arrows(it);
        Some(banded().filter(has_own_shape).collect::<Vec<_>>()).filter(|found| !found.is_empty())
    };
    [Primitive::Triangles, Primitive::Lines, Primitive::Points]
        .into_iter()
        .find_map(of_kind)
        .unwrap_or(vec![&item.main])
}

fn areas_of(drawable: &Drawable, edges: &[f64], sight: Option<&Sight>) -> Option<BandAreas> {
    let (values, linear) = (drawable.values.as_ref()?, drawable.world_from_object.matrix3);
    if let Some(sight) = sight.filter(|_| Sight::matters_to(drawable)) {
        return Some(sight.areas(drawable, edges));
    } else if drawable.primitive() != Primitive::Triangles || drawable.materials.iter().all(Option::is_some) {
        return Some(values.areas(edges, linear));
    }
    let (mesh, parts) = (unmoved_mesh(&drawable.surface), &drawable.surface.model.parts);
    let shown =
        drawable.runs().flat_map(|(run, ..)| &parts[run]).flat_map(|part| &mesh.triangles[part.triangles.clone()]);
    Some(band_areas(
        &Mesh { triangles: shown.copied().collect::<Vec<_>>().into(), ..mesh },
        &values.exact,
        edges,
        linear,
    ))
}

impl BandTable {
    /// Measures what shows of the item, in world units, if it is contoured. Only mip levels need a `sight`.
    pub fn of(item: &Item, sight: Option<&Sight>) -> Option<Self> {
        let (edges, measured) = (&item.plot.as_ref()?.bands.edges, measured(item));
        let areas = measured.iter().filter_map(|drawable| areas_of(drawable, edges, sight));
        let BandAreas { bands, below, above, missing } = areas.reduce(|sum, areas| sum.plus(&areas))?;
        let extracts = measured.iter().filter(|drawable| matches!(drawable.role, Role::Extract(_)));
        Some(Self {
            field: item.main.values.as_ref()?.scalars.title.clone(),
            quantity: match measured[0].primitive() {
                Primitive::Triangles => "area",
                Primitive::Lines => "length",
                Primitive::Points => "count",
            },
            extracts: extracts.map(|drawable| drawable.label.clone()).collect(),
            bands: edges
                .windows(2)
                .zip(bands)
                .map(|(ends, area)| BandRow { from: ends[0], to: ends[1], area })
                .collect(),
            below,
            above,
            missing,
        })
    }

    pub fn total(&self) -> f64 {
        self.bands.iter().map(|band| band.area).chain(self.outside().map(|(_, area)| area)).sum()
    }

    fn outside(&self) -> [(&'static str, f64); 3] {
        [("below", self.below), ("above", self.above), ("missing", self.missing)]
    }

    /// A row for each band, and one each for below, above and missing, with every digit.
    pub fn csv(&self) -> String {
        let field = spreadsheet_text(&self.field);
        let bands = (1..)
            .zip(&self.bands)
            .map(|(number, band): (usize, _)| (number.to_string(), Some(band.from), Some(band.to), band.area));
        let outside = self.outside().map(|(name, area)| (name.to_owned(), None, None, area));
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = writer.write_record(["field", "band", "from", "to", self.quantity]).and_then(|()| {
            bands.chain(outside).try_for_each(|(name, from, to, area)| writer.serialize((&field, name, from, to, area)))
        });
        written.expect("memory takes any row");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any row")).into_owned()
    }
}

impl fmt::Display for BandTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edges: Vec<_> =
            self.bands.iter().map(|band| band.from).chain(self.bands.last().map(|band| band.to)).collect();
        let (labels, total) = (edge_labels(&edges, NumberFormat::Automatic, None), self.total().max(f64::MIN_POSITIVE));
        let place = if self.extracts.is_empty() { String::new() } else { format!(" on {}", self.extracts.join("; ")) };
        writeln!(f, "{}{place}\n{:>14} {:>14} {:>14} {:>8}", self.field, "from", "to", self.quantity, "share")?;
        let bands =
            labels.windows(2).zip(&self.bands).map(|(ends, band)| (ends[0].as_str(), ends[1].as_str(), band.area));
        let outside = self.outside().into_iter().filter(|&(_, area)| area > 0.0).map(|(name, area)| (name, "", area));
        bands.chain(outside).try_for_each(|(from, to, area)| {
            writeln!(f, "{from:>14} {to:>14} {:>14} {:>7.2}%", format_value(area), 100.0 * area / total)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_name_stays_text_in_csv() {
        let bands = vec![BandRow { from: -1.0, to: 0.5, area: 2.0 }];
        let table = BandTable {
            field: "=cmd(\"a\",1)".into(),
            quantity: "area",
            extracts: Vec::new(),
            bands,
            below: 0.0,
            above: 0.0,
            missing: 0.25,
        };
        let csv = table.csv();
        let rows: Vec<_> = csv.lines().collect();
        assert_eq!(rows[1], "\"'=cmd(\"\"a\"\",1)\",1,-1.0,0.5,2.0");
        assert!(rows[4].ends_with(",missing,,,0.25"));
    }
}
