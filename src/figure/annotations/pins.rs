//! The points that get a label: probes and extremes.

use glam::DVec3;

use super::sampled::Sampled;
use crate::analysis::Site;
use crate::base::{Handle, Progress, Result, Task};
use crate::workspace::Values;

#[derive(Clone, PartialEq)]
pub struct ReadProbes {
    pub sampled: Sampled,
    pub points: Vec<DVec3>,
}

/// What a probe reads.
#[derive(Clone, Debug, PartialEq)]
pub struct Probe {
    /// In the file's coordinates.
    pub position: DVec3,
    pub displacement: DVec3,
    pub value: f64,
    pub is_inside: bool,
}

impl Task for ReadProbes {
    type Output = Vec<Probe>;

    fn run(&self, progress: &Progress) -> Result<Vec<Probe>> {
        let whole = &self.sampled.whole;
        let probe = |&point: &DVec3| {
            let at = whole.locate(point)?;
            let value = self.sampled.shown_value(at.position).unwrap_or_else(|| whole.value(&at));
            Some(Probe {
                position: at.position,
                displacement: whole.displacement(at.position),
                value,
                is_inside: at.is_inside,
            })
        };
        self.points.iter().filter_map(|point| progress.check().map(|()| probe(point)).transpose()).collect()
    }
}

/// The least and then the greatest value of the cells that show.
#[derive(Clone, PartialEq)]
pub struct FindExtremes(pub Handle<Values>);

pub struct Extreme {
    /// In its object's coordinates, as drawn.
    pub position: DVec3,
    pub value: f64,
    pub is_inside: bool,
    /// Such as "node 1204", in a file that numbers its own.
    pub site: Option<String>,
}

impl Task for FindExtremes {
    type Output = Vec<Extreme>;

    fn run(&self, _: &Progress) -> Result<Vec<Extreme>> {
        // The drawn model has the file's cells and points, moved to where they are shown.
        let (scalars, model) = (&self.0.scalars, &self.0.surface.model);
        let labels = &model.labels;
        let extreme = |found: crate::analysis::Extreme| Extreme {
            position: found.position,
            value: found.value,
            is_inside: found.is_interior,
            site: match found.site {
                Site::Point(point) => {
                    labels.points.as_ref().and_then(|all| all.get(point)).map(|it| format!("node {it}"))
                }
                Site::Cell(cell) => {
                    labels.cells.as_ref().and_then(|all| all.get(cell)).map(|it| format!("element {it}"))
                }
            },
        };
        Ok(scalars.extremes(model).into_iter().flatten().map(extreme).collect())
    }
}
