//! What is drawn from inside a result.

use std::ops::RangeInclusive;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::check::{Checked, require, within};
use super::{Color, is_default};
use crate::analysis::{Component, Quantity};
use crate::base::{Choice, choice};
use crate::data::{Bounds, Location};
pub use crate::filters::extract::Direction;

choice! {
    pub enum ExtractKind {
        #[default]
        Slice = "slice",
        Isosurface = "isosurface",
        Streamlines = "streamlines",
        Arrows = "arrows",
    }
}

choice! {
    /// Where arrows stand.
    pub enum ArrowsOn {
        Skin = "skin",
        /// The object's slices, even those that are not visible.
        Slices = "slices",
        /// The nodes, or the cells' middles for cell data.
        #[default]
        Points = "points",
    }
}

/// It is coloured by the object's contour, under its legend. Each kind ignores the others' settings.
///
/// Positions are in the file's undeformed coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Extract {
    pub kind: ExtractKind,
    pub name: Option<String>,
    pub visible: bool,
    /// Takes the place of the contour's colours.
    pub color: Option<Color>,
    /// How many slices, seeds or arrows there are. See [`Extract::count`].
    pub count: Option<usize>,

    /// On a slice, or in the middle of a stack. See [`Extract::plane`].
    pub point: Option<DVec3>,
    pub normal: Option<DVec3>,
    /// Between the slices of a stack. Left out, they fill the model's depth.
    pub spacing: Option<f64>,

    /// Left out: the contoured value, or for streamlines and arrows the most likely vector field.
    pub field: Option<String>,
    pub location: Option<Location>,
    pub component: Option<Component>,
    pub formula: Option<String>,
    /// Those of an isosurface. Left empty: the middle of the range.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<f64>,
    /// The inner edges of the contour's bands take the place of `values`, and its value the place of `field`.
    #[serde(skip_serializing_if = "is_default")]
    pub follow_bands: bool,

    /// Streamlines start from these, or else from the first of `line`, `ball` and `patch`, or else all over.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub seeds: Vec<DVec3>,
    pub line: Option<[DVec3; 2]>,
    /// Its centre.
    pub ball: Option<DVec3>,
    /// The ball's. See [`Extract::radius`].
    pub radius: Option<f64>,
    /// The name of a part.
    pub patch: Option<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub direction: Direction,
    /// The most that a streamline runs each way.
    pub length: Option<f64>,
    /// The error allowed in one step of a streamline, as a share of the model's diagonal.
    pub tolerance: Option<f64>,

    /// Left out: the slices if there are any, and else the points.
    pub on: Option<ArrowsOn>,
    /// Multiplies the length of arrows.
    pub scale: Option<f64>,
    /// All arrows have one length.
    #[serde(skip_serializing_if = "is_default")]
    pub uniform: bool,
}

impl Default for Extract {
    fn default() -> Self {
        Self::of(ExtractKind::Slice)
    }
}

impl Extract {
    pub const MAX_VALUES: usize = 256;
    pub const TOLERANCES: RangeInclusive<f64> = 1e-10..=1e-2;
    pub const DEFAULT_TOLERANCE: f64 = 1e-6;
    pub const SCALES: RangeInclusive<f64> = 0.01..=100.0;

    /// One whose place, field and values all suit the model by themselves.
    pub fn of(kind: ExtractKind) -> Self {
        Self {
            kind,
            name: None,
            visible: true,
            color: None,
            count: None,
            point: None,
            normal: None,
            spacing: None,
            field: None,
            location: None,
            component: None,
            formula: None,
            values: Vec::new(),
            follow_bands: false,
            seeds: Vec::new(),
            line: None,
            ball: None,
            radius: None,
            patch: None,
            direction: Direction::Both,
            length: None,
            tolerance: None,
            on: None,
            scale: None,
            uniform: false,
        }
    }

    /// Its name in the outliner and in messages.
    pub fn label(&self) -> String {
        match &self.name {
            Some(name) => name.clone(),
            None if self.kind == ExtractKind::Slice && self.count() > 1 => format!("{} slices", self.count()),
            None => self.kind.label(),
        }
    }

    /// Whether it lies within the volume, where a solid skin would hide it.
    pub fn is_inside(&self) -> bool {
        self.visible && !(self.kind == ExtractKind::Arrows && self.on == Some(ArrowsOn::Skin))
    }

    pub fn count(&self) -> usize {
        self.count.unwrap_or(match self.kind {
            ExtractKind::Slice | ExtractKind::Isosurface => 1,
            ExtractKind::Streamlines => 40,
            ExtractKind::Arrows => 400,
        })
    }

    /// What [`Extract::count`] may be.
    pub fn counts(&self) -> RangeInclusive<usize> {
        1..=if self.kind == ExtractKind::Slice { Self::MAX_VALUES } else { 10_000 }
    }

    /// A slice's point and normal in a model with these bounds.
    ///
    /// It lies in the middle and across the shortest side, where it is largest. A flat model is cut across its longest.
    pub fn plane(&self, bounds: Bounds) -> (DVec3, DVec3) {
        let size = bounds.size();
        let is_flat = size.min_element() <= 1e-6 * size.max_element();
        // Of equal sides, z is taken before y.
        let axis = if is_flat { size.max_position() } else { (size * DVec3::new(1.002, 1.001, 1.0)).min_position() };
        (self.point.unwrap_or(bounds.center()), self.normal.unwrap_or(DVec3::AXES[axis]))
    }

    /// The radius of the ball of seeds in a model with these bounds.
    pub fn radius(&self, bounds: Bounds) -> f64 {
        self.radius.unwrap_or(bounds.diagonal() / 20.0)
    }

    /// What an isosurface is of, unless that is the contoured value.
    pub fn quantity(&self) -> Option<Quantity> {
        (!self.follow_bands && (self.field.is_some() || self.formula.is_some())).then(|| Quantity {
            field: self.field.clone().unwrap_or_default(),
            location: self.location,
            formula: self.formula.clone(),
            component: self.component.clone(),
            ..Quantity::default()
        })
    }

    pub(super) fn check(&self) -> Checked {
        let at_most = |count: usize, most: usize, key| require(count <= most, key, format_args!("list at most {most}"));
        within(self.count, self.counts(), "count")?;
        require(self.normal != Some(DVec3::ZERO), "normal", "must not be zero")?;
        at_most(self.values.len(), Self::MAX_VALUES, "values")?;
        at_most(self.seeds.len(), 10_000, "seeds")?;
        within(self.tolerance, Self::TOLERANCES, "tolerance")?;
        within(self.scale, Self::SCALES, "scale")?;
        let sizes = [(self.spacing, "spacing"), (self.radius, "radius"), (self.length, "length")];
        sizes
            .into_iter()
            .try_for_each(|(size, key)| require(size.is_none_or(|size| size > 0.0), key, "must be above 0"))
    }
}
