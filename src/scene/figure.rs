//! What is written over the picture.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::analysis::{Component, Quantity};
use crate::base::choice;
use crate::data::Location;

choice! {
    /// Which way a legend's bar runs.
    pub enum Orientation { #[default] Upright = "upright", Flat = "flat" }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Legend {
    pub visible: bool,
    pub orientation: Orientation,
    /// From 0 (left, top) to 1 (right, bottom) of the room that it has. Left out: at the right, or below if flat.
    pub position: Option<DVec2>,
    /// Whether panes that are side by side have one legend. Left out: those whose values are of one kind.
    pub shared: Option<bool>,
}

impl Default for Legend {
    fn default() -> Self {
        Self { visible: true, orientation: Orientation::Upright, position: None, shared: None }
    }
}

choice! {
    /// Which of a plot's extremes get a marker.
    pub enum Marked { #[default] Both = "both", Min = "min", Max = "max" }
}

choice! {
    /// How a plotted line runs between its ends.
    pub enum LinePath {
        /// Over the surface if that is smooth between the ends, and otherwise through the material.
        #[default]
        Automatic = "automatic",
        Straight = "straight",
        Surface = "surface",
    }
}

/// The charts of an object's `line_plot` and `probes`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ChartSettings {
    /// Whether the charts are drawn in the figure.
    pub visible: bool,
    /// Charts each probe's value over all steps.
    pub history: bool,
    pub path: LinePath,
    /// The unit of distance along the line, and that of time. They only label the axes.
    pub length_unit: Option<String>,
    pub time_unit: Option<String>,
    /// What is plotted besides the contoured value.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub curves: Vec<CurveSettings>,
}

impl Default for ChartSettings {
    fn default() -> Self {
        let (path, length_unit, time_unit, curves) = Default::default();
        Self { visible: true, history: false, path, length_unit, time_unit, curves }
    }
}

/// One more curve of a chart.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CurveSettings {
    /// Left out, with no formula: the contoured field.
    pub field: Option<String>,
    pub location: Option<Location>,
    pub component: Option<Component>,
    pub formula: Option<String>,
    pub name: Option<String>,
    /// Curves of one unit share a y axis. Left out: the field's.
    pub unit: Option<String>,
}

impl CurveSettings {
    /// What it plots. Another component of the `contoured` field has that field's scale and offset.
    pub fn quantity(&self, contoured: &Quantity) -> Quantity {
        let is_same_field = self.formula.is_none() && self.field.as_ref().is_none_or(|name| *name == contoured.field);
        let base = if is_same_field { contoured.clone() } else { Quantity::default() };
        Quantity {
            field: self.field.clone().unwrap_or(base.field.clone()),
            location: self.location.or(base.location),
            component: self.component.clone(),
            formula: self.formula.clone(),
            ..base
        }
    }
}
