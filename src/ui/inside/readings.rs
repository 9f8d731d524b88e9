//! The numbers that the viewport's overlay has found, for the panes to show.

use std::sync::{Arc, Mutex};

use egui::Id;

use crate::figure::{Chart, FigureLayout, Probe};
use crate::scene::ObjectId;

/// The panes are laid out before the viewport, so what they read here is a frame old.
#[derive(Default)]
pub struct Readings {
    pub charts: Vec<Chart>,
    pub probes: Vec<(ObjectId, Vec<Probe>)>,
    /// The row of an object's line that the pointer is at in the chart, and the one that it is at in the viewport.
    pub pointed_in_chart: Option<(ObjectId, usize)>,
    pub pointed_in_scene: Option<(ObjectId, usize)>,
}

impl Readings {
    pub fn of(egui: &egui::Context) -> Arc<Mutex<Self>> {
        egui.data_mut(|data| data.get_temp_mut_or_default::<Arc<Mutex<Self>>>(Id::unique("readings")).clone())
    }

    /// Says whether anything is new, for which the panes need another frame.
    pub fn take_from(&mut self, layout: &FigureLayout) -> bool {
        let is_new = numbers(&self.charts, &self.probes).ne(numbers(&layout.charts, &layout.probes))
            || words(&self.charts).ne(words(&layout.charts));
        if is_new {
            (self.charts, self.probes) = (layout.charts.clone(), layout.probes.clone());
        }
        is_new
    }
}

/// As bits, since a missing value is NaN and would never equal itself.
fn numbers<'a>(charts: &'a [Chart], probes: &'a [(ObjectId, Vec<Probe>)]) -> impl Iterator<Item = u64> + 'a {
    let of_chart = |chart: &'a Chart| {
        let values = chart.curves.iter().flat_map(|curve| &curve.values).chain(&chart.x).chain(&chart.cursor);
        values.copied().chain(chart.line.iter().flatten().flat_map(|sample| sample.position.to_array()))
    };
    let of_probe = |probe: &Probe| probe.position.extend(probe.value).to_array();
    let probed = probes.iter().flat_map(|(_, probes)| probes).flat_map(of_probe);
    charts.iter().flat_map(of_chart).chain(probed).map(f64::to_bits)
}

fn words(charts: &[Chart]) -> impl Iterator<Item = (ObjectId, &String)> {
    charts.iter().flat_map(|chart| {
        let names = chart.curves.iter().map(|curve| &curve.name);
        names.chain([&chart.x_label, &chart.y_label]).chain(&chart.problem).map(|text| (chart.object, text))
    })
}
