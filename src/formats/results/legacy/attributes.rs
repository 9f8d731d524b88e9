//! The POINT_DATA and CELL_DATA of a legacy file.

use std::collections::HashSet;

use super::super::dataset::{Array, DataSet, Role};
use super::super::input::Input;
use super::super::numbers::Scalar;
use super::arrays::{self, DataType, FieldArray};
use crate::base::{Choice, Result};
use crate::data::{Field, Location};

pub fn read(input: &mut Input, data: &mut DataSet, report: impl Fn(&Input) -> Result<()>) -> Result<()> {
    let mut location = None;
    let mut taken_roles = HashSet::new();
    while !input.scanner.at_end() {
        report(input)?;
        let sections = [("POINT_DATA", Location::Point), ("CELL_DATA", Location::Cell)];
        if let Some((keyword, section)) = sections.into_iter().find(|(keyword, _)| input.accept(keyword)) {
            let (count, wanted) = (input.count("the number of values")?, data.count(section));
            if count != wanted {
                return Err(input.fault(format!("{keyword} has {count} values for {wanted} {}s", section.key())));
            }
            location = Some(section);
            continue;
        }
        let location = location.ok_or_else(|| input.expected("a section of the data set, POINT_DATA or CELL_DATA"))?;
        if input.accept("FIELD") {
            arrays::field(input)?.into_iter().for_each(|array| add_field_array(data, location, array));
        } else if input.accept("LOOKUP_TABLE") {
            input.word("the table's name")?;
            let size = input.count("the table's size")?;
            colors(input, size.saturating_mul(4), "the lookup table")?;
        } else if let Some(mut array) = attribute(input, data, location)? {
            // The first attribute of each kind is the active one.
            if array.role < Role::Plain && !taken_roles.insert((location, array.role)) {
                array.role = Role::Plain;
            }
            data.arrays.push(array);
        }
    }
    Ok(())
}

fn add_field_array(data: &mut DataSet, location: Location, array: FieldArray) {
    let FieldArray { name, components, tuples, values } = array;
    match values {
        None => data.skip_text_array(&name),
        Some((values, _)) if values.is_empty() => {}
        Some(_) if tuples != data.count(location) => {
            let wanted = format!("{} {}s", data.count(location), location.key());
            data.warnings.push(format!("the array {name:?} is left out, since it has {tuples} tuples for {wanted}"));
        }
        Some((values, component_names)) => {
            let field = Field { component_names, ..Field::new(name, location, components, values) };
            data.arrays.push(Array::new(field, Scalar::F32, Role::Plain));
        }
    }
}

/// Colour channels are bytes in binary files, and run from 0 to 1 in text.
fn colors(input: &mut Input, count: usize, what: &str) -> Result<Vec<f32>> {
    let mut channels: Vec<f32> = arrays::integers(input, Scalar::U8, count, what)?;
    if !input.is_binary {
        channels.iter_mut().for_each(|channel| *channel = (*channel * 255.0).round());
    }
    Ok(channels)
}

fn component_count(input: &mut Input) -> Result<usize> {
    match input.count("the number of components")? {
        0 => Err(input.fault("an array cannot have 0 components")),
        count => Ok(count),
    }
}

/// One attribute, or `None` if it is of no use.
fn attribute(input: &mut Input, data: &mut DataSet, location: Location) -> Result<Option<Array>> {
    const WHAT: &str = "an attribute, such as SCALARS or VECTORS";
    let start = *input;
    let keyword = input.word(WHAT)?.to_ascii_uppercase();
    let (role, fixed_components) = match &keyword[..] {
        b"SCALARS" => (Role::ActiveScalars, Some(1)),
        b"COLOR_SCALARS" => (Role::ActiveScalars, None),
        b"VECTORS" => (Role::ActiveVectors, Some(3)),
        b"NORMALS" => (Role::Normals, Some(3)),
        b"TEXTURE_COORDINATES" => (Role::TextureCoordinates, None),
        b"TENSORS" => (Role::Plain, Some(9)),
        b"TENSORS6" => (Role::Plain, Some(6)),
        b"GLOBAL_IDS" => (Role::GlobalIds, Some(1)),
        b"PEDIGREE_IDS" | b"EDGE_FLAGS" => (Role::Identifiers, Some(1)),
        _ => return Err(start.expected(WHAT)),
    };
    let name = arrays::name(input)?;
    let what = format!("the array {name:?}");
    let tuples = data.count(location);
    let mut components = fixed_components.map_or_else(|| component_count(input), Ok)?;
    let (data_type, values) = if keyword == b"COLOR_SCALARS" {
        (
            DataType::Number(Scalar::U8),
            Some((colors(input, tuples.saturating_mul(components), &what)?.into(), Vec::new())),
        )
    } else {
        let data_type = DataType::read(input)?;
        if keyword == b"SCALARS" {
            if !input.scanner.at_line_end() && !{ *input }.accept("LOOKUP_TABLE") {
                components = component_count(input)?;
            }
            if input.accept("LOOKUP_TABLE") {
                input.word("the table's name")?;
            }
        }
        (data_type, arrays::values(input, data_type, [tuples, components], &what)?)
    };
    let Some((values, component_names)) = values else {
        data.skip_text_array(&name);
        return Ok(None);
    };
    let scalar = if let DataType::Number(scalar) = data_type { scalar } else { Scalar::F32 };
    Ok(Some(Array::new(Field { component_names, ..Field::new(name, location, components, values) }, scalar, role)))
}
