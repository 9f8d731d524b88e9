//! Which of a chart's curves share a y axis.

use crate::data::range_union;
use crate::figure::bar::with_unit;
use crate::workspace::{Item, are_comparable};

/// What is known of the unit of one plotted quantity.
#[derive(Clone)]
struct Kind {
    /// Left out for a formula, a difference or a distance.
    field: Option<String>,
    unit: Option<String>,
}

struct Member {
    kind: Kind,
    name: String,
    range: Option<[f64; 2]>,
}

impl Member {
    /// Where neither unit is known, values of a like size are taken to be of one kind.
    fn goes_with(&self, other: &Self) -> bool {
        match (&self.kind.unit, &other.kind.unit) {
            (Some(own), Some(theirs)) => own == theirs,
            (None, None) if self.kind.field.is_some() && self.kind.field == other.kind.field => true,
            (None, None) => self.range.zip(other.range).is_none_or(|(a, b)| are_comparable(a, b)),
            _ => false,
        }
    }
}

pub struct YAxes {
    /// For the contoured quantity, and then for each further curve.
    kinds: Vec<Kind>,
    axes: Vec<Vec<Member>>,
}

impl YAxes {
    pub fn of(item: &Item) -> Option<Self> {
        let (contour, model) = (&item.plot.as_ref()?.contour, &item.content.source.model);
        let contoured = contour.quantity(model);
        let is_plain = contoured.formula.is_none() && !contour.is_against_another();
        let first = Kind { field: is_plain.then(|| contoured.field.clone()), unit: contour.unit.clone() };
        let further = item.chart.curves.iter().map(|curve| {
            let quantity = curve.quantity(&contoured);
            let field = quantity.formula.is_none().then(|| quantity.field.clone());
            let unit = match &field {
                None => None,
                Some(_) if field == first.field => first.unit.clone(),
                Some(_) => {
                    quantity.field_in(model).filter(|_| quantity.conversion.is_none()).and_then(|it| it.unit.clone())
                }
            };
            Kind { field, unit: curve.unit.clone().or(unit) }
        });
        Some(Self { kinds: [first.clone()].into_iter().chain(further).collect(), axes: Vec::new() })
    }

    /// The axis for the `values` of a quantity, which is counted from the contoured one.
    pub fn add(&mut self, quantity: usize, name: &str, values: &[f64]) -> usize {
        // The data may be a moment behind a curve that was removed.
        let kind = self.kinds.get(quantity).cloned().unwrap_or(Kind { field: None, unit: None });
        let range = values.iter().filter(|value| value.is_finite()).map(|&value| [value; 2]).reduce(range_union);
        // The contoured value's name is its legend's title, which has the unit already.
        let name = with_unit(name, kind.unit.as_deref().filter(|_| quantity > 0));
        let member = Member { kind, name, range };
        let axis =
            self.axes.iter().position(|axis| axis.iter().any(|it| it.goes_with(&member))).unwrap_or(self.axes.len());
        self.axes.resize_with(self.axes.len().max(axis + 1), Vec::new);
        self.axes[axis].push(member);
        axis
    }

    /// The label of the first axis, and those of the others. Curves that share one are named in the key.
    pub fn labels(&self) -> (String, Vec<String>) {
        let label = |members: &Vec<Member>| {
            let Kind { field, unit } = &members[0].kind;
            let shared = field.as_deref().filter(|_| members.iter().all(|other| other.kind.field == *field));
            if let [only] = &members[..] {
                only.name.clone()
            } else {
                with_unit(shared.unwrap_or("Value"), unit.as_deref())
            }
        };
        let mut labels = self.axes.iter().map(label);
        (labels.next().unwrap_or_default(), labels.collect())
    }
}
