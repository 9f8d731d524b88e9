//! The settings that only results, beams and clouds have.

use serde::{Deserialize, Serialize};

use super::ranges::ANY;
use crate::analysis::{Component, Quantity};
use crate::base::choice;
use crate::data::Location;

choice! {
    /// How the outside of a model shows.
    pub enum Skin {
        #[default]
        Shown = "shown",
        /// Faint, with its outline.
        Ghost = "ghost",
        Outline = "outline",
        Hidden = "hidden",
    }
}

/// Which of a result's steps is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(expecting = "expected a step's number or `last`")]
pub enum StepChoice {
    /// The newest, also as a running solver adds more. It gives way to the clock once that is moved.
    #[serde(rename = "last")]
    Last,
    /// Counted from 0.
    #[serde(untagged)]
    Number(usize),
}

/// Keeps the cells that have any value in a range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Threshold {
    /// Left out, with no formula: the contoured value.
    pub field: Option<String>,
    pub location: Option<Location>,
    pub component: Option<Component>,
    pub formula: Option<String>,
    pub range: [f64; 2],
    /// Draws the whole model's outline too.
    pub outline: bool,
    pub visible: bool,
}

impl Default for Threshold {
    fn default() -> Self {
        Self {
            field: None,
            location: None,
            component: None,
            formula: None,
            range: [*ANY.start(), *ANY.end()],
            outline: false,
            visible: true,
        }
    }
}

impl Threshold {
    /// What it tests, unless that is the contoured value.
    pub fn quantity(&self) -> Option<Quantity> {
        (self.field.is_some() || self.formula.is_some()).then(|| Quantity {
            field: self.field.clone().unwrap_or_default(),
            location: self.location,
            formula: self.formula.clone(),
            component: self.component.clone(),
            ..Quantity::default()
        })
    }
}

/// How beams, polylines and streamlines are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LineStyle {
    /// In points.
    pub width: f64,
    /// Lit as round tubes.
    pub tubes: bool,
}

impl Default for LineStyle {
    fn default() -> Self {
        Self { width: 4.0, tubes: true }
    }
}

/// How a cloud's points are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PointStyle {
    /// In points. Left out: to suit how many there are.
    pub size: Option<f64>,
    /// Darkens a point that lies behind its neighbours, which shows a cloud's shape.
    pub depth_shading: bool,
}

impl Default for PointStyle {
    fn default() -> Self {
        Self { size: None, depth_shading: true }
    }
}

/// Line integral convolution of a vector field, under the bands of the skin and of slices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlowTexture {
    /// Left out: the contoured field if it is a vector, or else the first vector field.
    pub field: Option<String>,
    /// Of a streak, in points.
    pub length: f64,
    pub contrast: f64,
    pub visible: bool,
}

impl Default for FlowTexture {
    fn default() -> Self {
        Self { field: None, length: 40.0, contrast: 0.6, visible: true }
    }
}
