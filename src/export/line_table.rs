//! The values along a plotted line.

use crate::base::Progress;
use crate::figure::line_chart;
use crate::workspace::Item;

/// The CSV of the item's line plot, and how many rows it has. It takes a pass over the whole model.
pub fn csv(item: &Item) -> Option<(String, usize)> {
    let chart = line_chart(item, &Progress::default()).ok().filter(|chart| !chart.x.is_empty())?;
    Some((chart.csv(), chart.x.len()))
}
