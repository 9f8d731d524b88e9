//! Which charts a scene has.

use crate::figure::{Chart, has_history};
use crate::scene::ObjectId;
use crate::workspace::{Item, Stage};

pub const PANE_NAME: &str = "Charts";

#[derive(Clone, Copy, PartialEq)]
pub struct ChartId {
    pub object: ObjectId,
    /// Otherwise it is the object's line.
    pub is_history: bool,
}

impl ChartId {
    pub fn of(chart: &Chart) -> Self {
        Self { object: chart.object, is_history: chart.line.is_none() }
    }

    pub fn name(self) -> &'static str {
        if self.is_history { "History" } else { "Line" }
    }
}

/// Those that are asked for, whose numbers may still be on their way.
pub fn wanted(stage: &Stage) -> Vec<ChartId> {
    let of_item = |item: &Item| {
        let kinds = [(false, item.line_plot.is_some() && item.plot.is_some()), (true, has_history(item))];
        kinds.map(|(is_history, is_wanted)| is_wanted.then_some(ChartId { object: item.id, is_history }))
    };
    stage.own_items().into_iter().flat_map(|(_, item)| of_item(item)).flatten().collect()
}
