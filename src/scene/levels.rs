//! What follows the contoured value, when that changes.

use super::ranges::ANY;
use super::{Extract, ExtractKind, Object};
use crate::analysis::Quantity;
use crate::base::to_digits;

impl Object {
    /// A threshold or an isosurface of the contoured value stays where it is when another field or unit is plotted.
    pub fn hold_levels(&mut self, before: &Quantity, after: &Quantity) {
        let is_same_field =
            *before == Quantity { conversion: before.conversion, averaged: before.averaged, ..after.clone() };
        if is_same_field && before.conversion == after.conversion {
            return;
        }
        let [old_scale, old_offset] = before.conversion.unwrap_or([1.0, 0.0]);
        // A field that is named has the file's own values.
        let [scale, offset] = after.conversion.filter(|_| is_same_field).unwrap_or([1.0, 0.0]);
        let converted = |value: f64| {
            to_digits((value - old_offset) / old_scale * scale + offset, 15).clamp(*ANY.start(), *ANY.end())
        };
        let named = || (Some(before.field.clone()), before.location, before.component.clone(), before.formula.clone());
        if let Some(it) = self.threshold.as_mut().filter(|threshold| threshold.quantity().is_none()) {
            let is_open = |end: f64| end.abs() >= *ANY.end();
            it.range =
                it.range.map(|end| if is_open(end) { end * (scale / old_scale).signum() } else { converted(end) });
            it.range.sort_by(f64::total_cmp);
            if !is_same_field {
                (it.field, it.location, it.component, it.formula) = named();
            }
        }
        let follows =
            |it: &&mut Extract| it.kind == ExtractKind::Isosurface && !it.follow_bands && it.quantity().is_none();
        for it in self.extracts.iter_mut().filter(follows) {
            it.values.iter_mut().for_each(|value| *value = converted(*value));
            if !is_same_field {
                (it.field, it.location, it.component, it.formula) = named();
            }
        }
    }
}
