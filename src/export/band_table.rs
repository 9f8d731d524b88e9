//! The area in each band of a contour plot.

use std::fmt;

use serde::Serialize;

use crate::analysis::BandAreas;
use crate::base::{NumberFormat, edge_labels, format_value};
use crate::workspace::{Item, Sight};

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct BandTable {
    pub field: String,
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

/// A spreadsheet would run a field's name as a formula if it began like one.
pub(crate) fn spreadsheet_text(name: &str) -> String {
    let guard = if name.starts_with(['=', '+', '-', '@', '\t', '\r']) { "'" } else { "" };
    format!("{guard}{name}")
}

impl BandTable {
    /// Measures the item's whole surface, in world units, if it is contoured. Only mip levels need a `sight`.
    pub fn of(item: &Item, sight: Option<&Sight>) -> Option<Self> {
        let (edges, values) = (&item.plot.as_ref()?.bands.edges, item.main.values.as_ref()?);
        let BandAreas { bands, below, above, missing } = match sight.filter(|_| Sight::matters_to(&item.main)) {
            Some(sight) => sight.areas(&item.main, edges),
            None => values.areas(edges, item.world_from_object.matrix3),
        };
        let bands =
            edges.windows(2).zip(bands).map(|(ends, area)| BandRow { from: ends[0], to: ends[1], area }).collect();
        Some(Self { field: values.scalars.title.clone(), bands, below, above, missing })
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
        let written = writer.write_record(["field", "band", "from", "to", "area"]).and_then(|()| {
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
        writeln!(f, "{}\n{:>14} {:>14} {:>14} {:>8}", self.field, "from", "to", "area", "share")?;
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
        let table = BandTable { field: "=cmd(\"a\",1)".into(), bands, below: 0.0, above: 0.0, missing: 0.25 };
        let csv = table.csv();
        let rows: Vec<_> = csv.lines().collect();
        assert_eq!(rows[1], "\"'=cmd(\"\"a\"\",1)\",1,-1.0,0.5,2.0");
        assert!(rows[4].ends_with(",missing,,,0.25"));
    }
}
