//! The field on which a model opens.

use super::{Quantity, Scalars};
use crate::base::{Error, Progress};
use crate::data::{Field, Location, Model};

/// Words in the names of fields that number things or sort them into groups.
const LABEL_WORDS: &str = "id ids index indices idx label labels tag tags marker markers attribute region regions \
    material materials mat subdomain subdomains partition rank proc processor block zone group part entity physical \
    geometrical ref ghost flag flags mask type";
/// Such names in one word, and those of fields that only repeat the mesh or the time.
const LABEL_NAMES: &str = "cellid pointid nodeid elementid elemid globalid procid patchid blockid objectid regionid \
    level time timevalue coordinates coords higherorderdegrees rationalweights";

/// The model's first field that is a solution, and not a label or a constant. Failing that, the nearest to one.
///
/// Fields are read in turn until one will do, and those with a label's name only if none does.
pub fn first_quantity(model: &Model, progress: &Progress) -> Option<Quantity> {
    let (labels, others): (Vec<_>, Vec<_>) = model.fields.iter().partition(|field| is_label_name(&field.name));
    let mut whole_numbers = None;
    let mut varying = |fields: &[&Field], wants_fractions: bool| {
        for field in fields {
            let quantity = Quantity::of_field(model, field);
            match Scalars::evaluate(model, &quantity, progress) {
                Err(Error::Cancelled) => return None,
                Ok(scalars) if varies(&scalars) => {
                    if !(wants_fractions && field.location == Location::Cell && is_whole_numbers(&scalars)) {
                        return Some(quantity);
                    }
                    whole_numbers.get_or_insert(quantity);
                }
                _ => {}
            }
        }
        whole_numbers.take()
    };
    let found = varying(&others, true);
    // A solution that is still uniform, as at its first step, is more to the point than a label.
    let uniform = || others.first().map(|field| Quantity::of_field(model, field));
    found
        .or_else(uniform)
        .or_else(|| varying(&labels, false))
        .or_else(|| Some(Quantity::of_field(model, labels.first()?)))
}

fn varies(scalars: &Scalars) -> bool {
    scalars.range.is_some_and(|[low, high]| high - low > 1e-12 * low.abs().max(high.abs()))
}

/// Regions are numbered so, whatever the field is called.
fn is_whole_numbers(scalars: &Scalars) -> bool {
    let values = scalars.numbers();
    (0..values.len()).map(|tuple| values.get(tuple)).all(|value| value.is_nan() || value.fract() == 0.0)
}

fn is_label_name(name: &str) -> bool {
    // Words end at signs, and where lower case turns to upper, as in CellEntityIds.
    let mut spaced = String::new();
    let mut was_lower = false;
    for letter in name.chars() {
        if !letter.is_alphabetic() || was_lower && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase().filter(|letter| letter.is_alphabetic()));
        was_lower = letter.is_lowercase();
    }
    let is_in = |list: &str, word: &str| list.split_whitespace().any(|listed| listed == word);
    let mut words = spaced.split_whitespace();
    // The last word says what a field is: material_id is a label, and material_stress is not.
    words.next_back().is_some_and(|last| is_in(LABEL_WORDS, last))
        || is_in(LABEL_NAMES, &spaced.replace(' ', ""))
        || name.starts_with("vtk")
        || name.starts_with("gmsh:")
}
