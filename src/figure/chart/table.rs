//! What a chart shows.

use glam::DVec3;

use crate::base::spreadsheet_text;
use crate::scene::ObjectId;

/// A table with a row for each `x`, and a column for each curve.
#[derive(Clone, Debug, PartialEq)]
pub struct Chart {
    pub object: ObjectId,
    /// The labels of the axes, with their units.
    pub x_label: String,
    pub y_label: String,
    /// Those of the y axes at the right, for curves in other units.
    pub further_y_labels: Vec<String>,
    /// It never decreases.
    pub x: Vec<f64>,
    /// What the x axis spans.
    pub x_range: [f64; 2],
    /// For a line plot, one for each row. A history has none: its row is its step.
    pub line: Option<Vec<LineSample>>,
    pub curves: Vec<Curve>,
    /// The x at which an upright line is drawn. In a history it is the step that shows.
    pub cursor: Option<f64>,
    /// Why a curve is missing.
    pub problem: Option<String>,
    /// The object's `chart.visible`.
    pub is_in_figure: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    pub name: String,
    /// 0 is the y axis at the left.
    pub axis: usize,
    /// One for each row, and NaN where there is none.
    pub values: Vec<f64>,
}

/// Where one row of a line plot lies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineSample {
    /// In the file's coordinates.
    pub position: DVec3,
    /// In the world, as the object is drawn.
    pub drawn: DVec3,
    /// Counted from 1, it goes up after each hole or missing value.
    pub run: usize,
}

impl Chart {
    /// The row whose x is nearest.
    pub fn row_at(&self, x: f64) -> Option<usize> {
        let next = self.x.partition_point(|&other| other < x).min(self.x.len().checked_sub(1)?);
        Some(if next > 0 && x - self.x[next - 1] < self.x[next] - x { next - 1 } else { next })
    }

    /// The unbroken stretches of a curve, as x and value.
    pub fn runs(&self, curve: &Curve) -> Vec<Vec<[f64; 2]>> {
        let rows: Vec<_> = (0..self.x.len()).filter(|&row| curve.values[row].is_finite()).collect();
        let is_joined =
            |&a: &usize, &b: &usize| a + 1 == b && self.line.as_ref().is_none_or(|line| line[a].run == line[b].run);
        rows.chunk_by(is_joined).map(|run| run.iter().map(|&row| [self.x[row], curve.values[row]]).collect()).collect()
    }

    /// Every row with every digit. A line's rows also have their position and run, and a history's their step.
    pub fn csv(&self) -> String {
        let (first, last) = match self.line {
            Some(_) => ("distance", &["x", "y", "z", "run"][..]),
            None => (&*self.x_label, &["step"][..]),
        };
        let names = [first].into_iter().chain(self.curves.iter().map(|curve| &*curve.name)).chain(last.iter().copied());
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = writer.write_record(names.map(spreadsheet_text)).and_then(|()| {
            self.x.iter().enumerate().try_for_each(|(row, x)| {
                let values = self.curves.iter().map(|curve| Some(curve.values[row]).filter(|value| value.is_finite()));
                let values: Vec<_> = values.collect();
                match &self.line {
                    Some(line) => writer.serialize((x, values, line[row].position.to_array(), line[row].run)),
                    None => writer.serialize((x, values, row)),
                }
            })
        });
        written.expect("memory takes any row");
        String::from_utf8_lossy(&writer.into_inner().expect("memory takes any row")).into_owned()
    }
}
