//! Colouring a surface by a field.

use serde::{Deserialize, Serialize};

use super::{Color, Marked, ObjectRef, StepChoice, is_default};
use crate::analysis;
use crate::analysis::{Bands, ColorMap, Component, Histogram, Quantity, Spacing};
use crate::base::{NumberFormat, choice};
use crate::data::{Filter, Location, Model, ModelKind};

choice! {
    /// The colour of values past the first and last edge.
    pub enum Outside { #[default] Distinct = "distinct", Clamp = "clamp" }
}

choice! {
    /// Which values of a result with time steps make the default range.
    pub enum RangeOver { #[default] Step = "step", AllSteps = "all_steps" }
}

/// Texels for each unit of length, a field that every textured surface has.
pub const DENSITY_FIELD: &str = "texel_density";
/// How unevenly uv stretches a triangle, a field that every textured surface has.
pub const STRETCH_FIELD: &str = "uv_stretch";
/// The mip level that each pixel samples, which is below 0 where the picture is magnified.
pub const MIP_FIELD: &str = "mip_level";

/// An object's contour plot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Contour {
    /// Drape added it when the file was opened, so a picture turns it off. Editing it clears this.
    #[serde(skip_serializing_if = "is_default")]
    pub automatic: bool,
    /// Left out: the file's first field, or its upward coordinate.
    pub field: Option<String>,
    /// Which is meant where a point field and a cell field share the name.
    pub location: Option<Location>,
    /// Takes the place of `field`.
    pub formula: Option<String>,
    /// Left out: the one that suits the field, such as the von Mises value of a tensor.
    pub component: Option<Component>,
    /// Plots the value less that of this object, on its own mesh.
    pub minus: Option<ObjectRef>,
    /// The step that is subtracted: of `minus`, or else of the object itself. Left out: the one at the same time.
    pub minus_step: Option<StepChoice>,
    /// Plots the signed distance to this object, in place of any field.
    pub distance_to: Option<ObjectRef>,
    /// Averages cell values to the points.
    pub average: bool,
    /// Each value is multiplied by this and then `offset` is added, as from Pa to MPa or from K to °C.
    pub scale: f64,
    pub offset: f64,
    pub range: Option<[f64; 2]>,
    /// Left out: the step's, except while steps are played.
    pub range_over: Option<RangeOver>,
    /// How many bands there are, unless `edges` or `colors` says.
    pub bands: usize,
    pub spacing: Spacing,
    pub edges: Option<Vec<f64>>,
    pub colors: Option<Vec<Color>>,
    pub color_map: ColorMap,
    pub reverse: bool,
    /// The bands that are not drawn, counted from 0.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hidden: Vec<usize>,
    pub filter: Filter,
    pub outside: Outside,
    /// False leaves the bands uncoloured and draws only the isolines, as over a map.
    #[serde(skip_serializing_if = "Clone::clone")]
    pub fill: bool,
    pub isolines: bool,
    /// One isoline in this many is heavier. 0: none is.
    #[serde(skip_serializing_if = "is_default")]
    pub index_every: usize,
    pub isoline_color: Color,
    pub isoline_labels: bool,
    /// Marks the least and greatest value.
    pub markers: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub marked: Marked,
    pub title: Option<String>,
    pub unit: Option<String>,
    pub number_format: NumberFormat,
    pub digits: Option<u8>,
}

impl Default for Contour {
    fn default() -> Self {
        Self {
            automatic: false,
            field: None,
            formula: None,
            location: None,
            component: None,
            minus: None,
            minus_step: None,
            distance_to: None,
            average: false,
            range: None,
            range_over: None,
            scale: 1.0,
            offset: 0.0,
            bands: 10,
            spacing: Spacing::Equal,
            edges: None,
            colors: None,
            color_map: ColorMap::default(),
            reverse: false,
            hidden: Vec::new(),
            filter: Filter::Nearest,
            outside: Outside::Distinct,
            fill: true,
            isolines: false,
            index_every: 0,
            isoline_color: Color::grey(0.1),
            isoline_labels: false,
            markers: false,
            marked: Marked::default(),
            title: None,
            unit: None,
            number_format: NumberFormat::default(),
            digits: None,
        }
    }
}

impl Contour {
    /// A plot of `field` in round-numbered bands.
    pub fn of(field: &str) -> Self {
        Self { field: Some(field.to_owned()), spacing: Spacing::Round, ..Self::default() }
    }

    /// Whether it plots a difference or a distance.
    pub fn is_against_another(&self) -> bool {
        self.minus.is_some() || self.minus_step.is_some() || self.distance_to.is_some()
    }

    /// Plots the difference from `other`, or the plain value again.
    pub fn set_minus(&mut self, other: Option<ObjectRef>) {
        self.measure_against(|contour| (contour.minus, contour.distance_to) = (other, None));
    }

    pub fn set_minus_step(&mut self, step: Option<StepChoice>) {
        self.measure_against(|contour| (contour.minus_step, contour.distance_to) = (step, None));
    }

    /// Plots the distance to `other`, or the field again.
    pub fn set_distance_to(&mut self, other: Option<ObjectRef>) {
        if other.is_some() != self.distance_to.is_some() {
            self.set_conversion(1.0, 0.0);
        }
        self.measure_against(|it| (it.minus, it.minus_step, it.distance_to) = (None, None, other));
    }

    /// A difference or a distance has a sign, so it starts with colours that part at zero.
    fn measure_against(&mut self, change: impl FnOnce(&mut Self)) {
        let was_signed = self.is_against_another();
        change(self);
        (self.title, self.hidden) = Default::default();
        self.set_range(None);
        if was_signed != self.is_against_another() {
            (self.colors, self.reverse) = (None, false);
            (self.spacing, self.color_map) =
                if was_signed { Default::default() } else { (Spacing::Symmetric, ColorMap::BlueRed) };
        }
    }

    /// What to evaluate on `model`.
    pub fn quantity(&self, model: &Model) -> Quantity {
        let upward = if model.kind == ModelKind::Surface { "y" } else { "z" };
        self.quantity_or(model.fields.first().map_or(upward, |field| &field.name))
    }

    /// What to evaluate, if the contour says that without a model.
    pub(super) fn named_quantity(&self) -> Option<Quantity> {
        (self.field.is_some() || self.formula.is_some()).then(|| self.quantity_or(""))
    }

    fn quantity_or(&self, first: &str) -> Quantity {
        Quantity {
            field: self.field.as_deref().unwrap_or(first).to_owned(),
            formula: self.formula.clone(),
            location: self.location,
            component: self.component.clone(),
            conversion: Some([self.scale, self.offset]).filter(|&conversion| conversion != [1.0, 0.0]),
            averaged: self.average,
        }
    }

    /// Whether the bands span the values of every step.
    pub fn spans_all_steps(&self) -> bool {
        self.range_over == Some(RangeOver::AllSteps) && self.range.is_none() && self.edges.is_none()
    }

    /// Whether [`Contour::resolve`] needs the histogram.
    pub fn needs_histogram(&self) -> bool {
        self.edges.is_none() && self.spacing == Spacing::EqualArea
    }

    /// The bands for a field whose values span `field_range`.
    pub fn resolve(&self, field_range: [f64; 2], histogram: Option<&Histogram>) -> Bands {
        let edges = self.edges.clone().unwrap_or_else(|| {
            let range = self.range.unwrap_or(field_range);
            let count = self.colors.as_ref().map_or(self.bands, Vec::len);
            // Round numbers give only about as many bands as asked for, and listed colours need exactly their own count.
            let spacing =
                if self.spacing == Spacing::Round && self.colors.is_some() { Spacing::Equal } else { self.spacing };
            analysis::band_edges(spacing, range, count, histogram)
        });
        let count = edges.len() - 1;
        let mut colors = match &self.colors {
            // A constant field has one band however many colours are listed.
            Some(listed) => {
                (0..count).map(|band| listed[(2 * band + 1) * listed.len() / (2 * count)].to_rgb8()).collect()
            }
            None => self.color_map.colors(count),
        };
        if self.reverse {
            colors.reverse();
        }
        Bands {
            hidden: (0..count).map(|band| self.hidden.contains(&band)).collect(),
            filter: self.filter,
            clamp: self.outside == Outside::Clamp,
            ..Bands::new(edges, colors)
        }
    }
}
