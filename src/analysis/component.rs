//! Which number of a field's tuples is plotted.

use serde::{Deserialize, Serialize};

use super::Measure;
use crate::base::Choice;
use crate::data::Field;

/// In a scene file it is a measure's key, a stored component's name, or a stored component's number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected the name or the number of a component")]
pub enum Component {
    Measure(Measure),
    /// As the file names it.
    Named(String),
    /// Counted from 0.
    Index(usize),
}

impl Component {
    /// What can be plotted of `field`, in menu order.
    pub fn offered(field: &Field) -> Vec<Self> {
        Measure::available(field.components).into_iter().map(Self::Measure).collect()
    }

    /// What is plotted of `field` unless the scene says.
    pub fn natural(field: &Field) -> Self {
        Self::Measure(if matches!(field.components, 6 | 9) { Measure::VonMises } else { Measure::Magnitude })
    }

    /// How it is written in a scene file, and after a field's name in a formula.
    pub fn key(&self) -> String {
        match self {
            Self::Measure(measure) => measure.key().to_owned(),
            Self::Named(name) => name.clone(),
            Self::Index(index) => index.to_string(),
        }
    }

    /// Its name in a menu.
    pub fn label(&self) -> String {
        match self {
            Self::Measure(measure) if *measure == Measure::VonMises || measure.key().len() <= 2 => measure.words(),
            Self::Measure(measure) => measure.label(),
            _ => self.key(),
        }
    }
}
