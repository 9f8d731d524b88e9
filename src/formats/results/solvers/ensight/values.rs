//! A variable file: values for some parts, by node or by type of element.

use std::collections::HashMap;
use std::ops::Range;

use super::geometry::{Part, is_part};
use super::records::Records;
use crate::base::Result;
use crate::data::{Location, Numbers};
use crate::formats::results::solvers::assemble::{self, Joined, Slab, Tuples};

pub fn read(
    records: &mut Records,
    parts: &[Part],
    joined: &Joined,
    location: Location,
    components: usize,
) -> Result<Numbers> {
    let places: HashMap<_, _> = parts.iter().enumerate().map(|(place, part)| (part.number, place)).collect();
    let (mut slabs, mut sections) = (Vec::new(), Vec::new());
    records.require_line("a description")?;
    while let Some(line) = records.keyword()? {
        if is_part(&line) {
            let number = records.part_number()?;
            let &place =
                places.get(&number).ok_or_else(|| records.fault(format_args!("the geometry has no part {number}")))?;
            let span = joined.span(place, location);
            let shifted = |(name, cells): &(String, Range<usize>)| {
                (name.clone(), span.start + cells.start..span.start + cells.end)
            };
            sections = match location {
                Location::Point => ["coordinates", "block"].map(|name| (name.to_owned(), span.clone())).to_vec(),
                _ => parts[place].sections.iter().map(shifted).collect(),
            };
            continue;
        }
        let mut words = line.split_whitespace();
        let name = words.next().unwrap_or_default();
        // A part may have several sections of one type.
        let found = sections.iter().position(|(own, _)| own == name);
        let found = found.ok_or_else(|| records.fault(format_args!("the part has no {name:?} to give values to")))?;
        read_section(records, sections.remove(found).1, words.next(), components, &mut slabs)?;
    }
    assemble::gather(joined.mesh.count(location), components, f32::NAN, &slabs, records.budget)
}

/// The values of one component come before those of the next.
fn read_section(
    records: &mut Records,
    tuples: Range<usize>,
    option: Option<&str>,
    components: usize,
    slabs: &mut Vec<Slab>,
) -> Result<()> {
    let undefined = (option == Some("undef")).then(|| records.reals(1, "the undefined value")).transpose()?;
    let mut listed = None;
    if option == Some("partial") {
        let count = records.count("the number of values")?;
        let place = |&number: &u32| tuples.clone().nth((number as usize).checked_sub(1)?).map(|tuple| tuple as u32);
        let places =
            records.integers(count, "the list of nodes or elements")?.iter().map(place).collect::<Option<Vec<_>>>();
        listed = Some(places.ok_or_else(|| records.fault("the list names a node or element that the part lacks"))?);
    }
    for component in 0..components {
        let tuples = listed.clone().map_or_else(|| Tuples::Run(tuples.clone()), Tuples::Listed);
        let values = match (records.reals(tuples.len(), "the values")?, undefined.as_ref().map(|marker| marker.get(0)))
        {
            (values, None) => values,
            (Numbers::F32(values), Some(marker)) => without(&values, marker, f32::NAN).into(),
            (Numbers::F64(values), Some(marker)) => without(&values, marker, f64::NAN).into(),
        };
        slabs.push(Slab { tuples, components: component..component + 1, values });
    }
    Ok(())
}

fn without<T: Copy + Into<f64>>(values: &[T], marker: f64, missing: T) -> Vec<T> {
    values.iter().map(|&value| if value.into() == marker { missing } else { value }).collect()
}
