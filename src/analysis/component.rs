//! Which number of a field's tuples is plotted.

use serde::{Deserialize, Serialize};

use super::Measure;
use super::measure::Reduction;
use crate::base::Choice;
use crate::data::{Field, TupleKind};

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
    /// What can be plotted of `field`, in menu order: what is derived from its components, and then each of them.
    pub fn offered(field: &Field) -> Vec<Self> {
        let kind = field.kind();
        let derived = match kind {
            TupleKind::Scalar => return vec![Self::Measure(Measure::Magnitude)],
            TupleKind::Vector(_) => &[Measure::Magnitude][..],
            TupleKind::Tensor(_) => &Measure::INVARIANTS,
            TupleKind::List => &[],
        };
        let mut offered: Vec<_> = derived.iter().copied().map(Self::Measure).collect();
        let stored = (0..field.components.min(MAX_OFFERED)).map(|index| Self::stored(field, kind, index));
        offered.extend(stored.filter(|component| !derived.iter().any(|measure| *component == Self::Measure(*measure))));
        offered
    }

    /// What is plotted of `field` unless the scene says.
    pub fn natural(field: &Field) -> Self {
        match field.kind() {
            TupleKind::Scalar | TupleKind::Vector(_) => Self::Measure(Measure::Magnitude),
            TupleKind::Tensor(_) => Self::Measure(Measure::VonMises),
            TupleKind::List => Self::stored(field, TupleKind::List, 0),
        }
    }

    /// The same component as [`Component::offered`] spells it.
    pub fn as_offered(&self, field: &Field) -> Self {
        match self.reduction(field) {
            Some(Reduction::Stored(index)) if field.components > 1 => Self::stored(field, field.kind(), index),
            _ => self.clone(),
        }
    }

    fn stored(field: &Field, kind: TupleKind, index: usize) -> Self {
        let names = &field.component_names;
        let own =
            names.get(index).filter(|name| !name.is_empty() && !names[..index].contains(name)).map(String::as_str);
        let usual = ["x", "y", "z", "xx", "yy", "zz", "xy", "yz", "xz", "yx", "zy", "zx"];
        let usual = || usual.into_iter().find(|name| kind.component(name) == Some(index));
        let Some(name) = own.or_else(usual) else { return Self::Index(index) };
        let measure = Measure::ALL.iter().find(|measure| measure.key() == name);
        measure.map_or_else(|| Self::Named(name.into()), |&measure| Self::Measure(measure))
    }

    /// How this is got from the tuples of `field`, if they have it.
    pub(super) fn reduction(&self, field: &Field) -> Option<Reduction> {
        let (key, kind, names) = (self.key(), field.kind(), &field.component_names);
        let by_name = || {
            let exact = names.iter().position(|name| *name == key);
            exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(&key)))
        };
        let by_number = || key.parse().ok().filter(|&index| index < field.components);
        // Three components have an x, a y and a z whatever else they are.
        let by_axis = || ["x", "y", "z"].iter().position(|axis| *axis == key).filter(|_| field.components <= 3);
        let stored = match self {
            _ if kind == TupleKind::Scalar => Some(0),
            Self::Index(_) => by_number().or_else(by_name),
            _ => by_name()
                .or_else(by_number)
                .or_else(|| kind.component(&key))
                .or_else(|| by_axis().filter(|_| !matches!(kind, TupleKind::Vector(_)))),
        };
        match (stored.filter(|&index| index < field.components), self, kind) {
            (Some(index), ..) => Some(Reduction::Stored(index)),
            (_, Self::Measure(Measure::Magnitude), TupleKind::Vector(parts)) => Some(Reduction::Length(parts)),
            (_, Self::Measure(Measure::Magnitude), _) => Some(Reduction::Norm),
            (_, &Self::Measure(measure), TupleKind::Tensor(parts)) if Measure::INVARIANTS.contains(&measure) => {
                Some(Reduction::Invariant(measure, parts))
            }
            _ => None,
        }
    }

    /// How it is written in a scene file, and after a field's name in a formula.
    pub fn key(&self) -> String {
        match self {
            Self::Measure(measure) => measure.key().to_owned(),
            Self::Named(name) => name.clone(),
            Self::Index(index) => index.to_string(),
        }
    }

    /// How it reads after a field's name.
    pub fn words(&self) -> String {
        match self {
            Self::Measure(measure) => measure.words(),
            Self::Named(name) => name.clone(),
            Self::Index(index) => format!("component {index}"),
        }
    }

    /// Its name in a menu.
    pub fn label(&self) -> String {
        match self {
            Self::Measure(measure) if *measure != Measure::VonMises && measure.key().len() > 2 => measure.label(),
            Self::Index(index) => format!("Component {index}"),
            _ => self.words(),
        }
    }
}

/// No menu is of use with more. The others can still be asked for by name or number.
const MAX_OFFERED: usize = 1000;
