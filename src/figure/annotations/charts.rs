//! From an item's line and history to charts.

use glam::DVec3;

use super::curves::{Column, History, Trace};
use super::y_axes::YAxes;
use crate::data::StepKind;
use crate::figure::bar::{title_of, with_unit};
use crate::figure::chart::{Chart, Curve, LineSample};
use crate::workspace::Item;

/// Where a point in the file's coordinates is drawn, in its object's.
pub fn drawn_position(item: &Item, position: DVec3, displacement: DVec3) -> DVec3 {
    let recipe = &item.main.surface.recipe;
    let scale = recipe.deformation.as_ref().map_or(0.0, |deformation| deformation.scale);
    (position + displacement * scale) * DVec3::new(1.0, 1.0, recipe.exaggeration)
}

/// What a probe is called in a history, and then in the scene too.
pub fn probe_name(index: usize) -> String {
    format!("P{}", index + 1)
}

/// The name of the item's further curve `index`, whose values have `title`.
fn curve_name(item: &Item, index: usize, title: &str) -> String {
    item.chart.curves.get(index).and_then(|curve| curve.name.clone()).unwrap_or_else(|| title.to_owned())
}

pub fn of_line(item: &Item, trace: &Trace) -> Option<Chart> {
    let sample = |point: &super::curves::TracePoint| LineSample {
        position: point.at.position,
        drawn: item.world_from_object.transform_point3(drawn_position(item, point.at.position, point.displacement)),
        run: point.run,
    };
    let contoured = (title_of(item)?, trace.points.iter().map(|point| point.at.value).collect::<Vec<_>>());
    let others = trace.columns.iter().enumerate().filter_map(|(index, column)| {
        let (title, values) = column.as_ref().ok()?;
        Some((index + 1, (curve_name(item, index, title), values.clone())))
    });
    let mut axes = YAxes::of(item)?;
    let on_axis =
        |(quantity, (name, values)): (usize, Column)| Curve { axis: axes.add(quantity, &name, &values), name, values };
    let curves: Vec<_> = [(0, contoured)].into_iter().chain(others).map(on_axis).collect();
    let (y_label, further_y_labels) = axes.labels();
    let is_empty = !curves[0].values.iter().any(|value| value.is_finite());
    let failure = trace.columns.iter().find_map(|column| Some(column.as_ref().err()?.to_string()));
    Some(Chart {
        object: item.id,
        x_label: with_unit("Distance from A to B", item.chart.length_unit.as_deref()),
        y_label,
        further_y_labels,
        x: trace.points.iter().map(|point| point.at.distance).collect(),
        x_range: [0.0, trace.length],
        line: Some(trace.points.iter().map(sample).collect()),
        curves,
        cursor: None,
        problem: failure.or(is_empty.then(|| "the line crosses no values".to_owned())),
        is_in_figure: item.chart.visible,
    })
}

pub fn of_history(item: &Item, history: &History) -> Option<Chart> {
    let (source, title) = (&item.content.source, title_of(item)?);
    let steps = &source.opened.timeline.as_ref()?.steps;
    let times: Vec<_> = steps.iter().map(|step| step.value).collect();
    let (x_label, x) = if steps.iter().all(|step| step.kind == StepKind::Time) && times.is_sorted() {
        (with_unit("Time", item.chart.time_unit.as_deref()), times)
    } else {
        let name = if steps.iter().all(|step| step.is_mode()) { "Mode" } else { "Step" };
        (name.to_owned(), (1..=steps.len()).map(|number| number as f64).collect())
    };
    let (mut curves, mut axes) = (Vec::new(), YAxes::of(item)?);
    for (quantity, columns) in history.columns.iter().enumerate() {
        let own_title = columns.first().map_or("", |(title, _)| title);
        let name = quantity.checked_sub(1).map_or(title.clone(), |index| curve_name(item, index, own_title));
        let axis =
            axes.add(quantity, &name, &columns.iter().flat_map(|(_, values)| values).copied().collect::<Vec<_>>());
        for (probe, (_, values)) in columns.iter().enumerate().filter(|(_, (_, values))| values.len() == x.len()) {
            let name = match history.columns.len() {
                1 if columns.len() > 1 => probe_name(probe),
                _ => format!("{name} at {}", probe_name(probe)),
            };
            curves.push(Curve { name, axis, values: values.clone() });
        }
    }
    let is_empty = !curves.iter().flat_map(|curve| &curve.values).any(|value| value.is_finite());
    let (y_label, further_y_labels) = axes.labels();
    let failure = history.problem.as_ref().map(ToString::to_string);
    Some(Chart {
        object: item.id,
        x_label,
        y_label: if let [only] = &curves[..] { only.name.clone() } else { y_label },
        further_y_labels,
        x_range: [x[0], x[x.len() - 1]],
        cursor: x.get(source.step).copied(),
        x,
        line: None,
        curves,
        problem: failure.or(is_empty.then(|| "the probes have no values".to_owned())),
        is_in_figure: item.chart.visible,
    })
}
