//! Gmsh's MSH format, versions 2 and 4.1.

mod kinds;
mod mesh;
mod views;

use self::mesh::Mesh;
use self::views::Views;
use super::dataset::{self, Array, Coordinates, DataSet, Role};
use super::input::Input;
use super::model;
use super::numbers::Scalar;
use super::reading::{Allowance, Reading};
use crate::base::Result;
use crate::data::{Location, Model, Step};
use crate::formats::{ReadContext, Source};

#[derive(Clone, Copy)]
enum Version {
    Two,
    /// With the type of its counts and tags.
    Four(Scalar),
}

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let allowance = Allowance::default();
    allowance.admit(source)?;
    let (mesh, mut views) = read_sections(source, Reading::new(context, &allowance))?;
    let mut warnings = std::mem::take(&mut views.warnings);
    if mesh.simplified_count > 0 {
        warnings.push(model::counted(model::HIGH_ORDER, mesh.simplified_count));
    }
    let (fields, timeline) = views.into_steps(&mesh, &allowance)?;
    let coordinates = Coordinates::listed(mesh.coordinates.into())?;
    let topology = dataset::listed(mesh.elements, coordinates.len())?;
    let arrays = fields.into_iter().map(|field| Array { field, role: Role::Plain }).collect();
    let model =
        model::require_geometry(model::build(DataSet { arrays, warnings, ..DataSet::new(coordinates, topology) }, &context.progress)?)?;
    if timeline.is_empty() {
        return Ok(model);
    }
    let steps = timeline.iter().map(|(time, _)| Step::at_time(*time)).collect();
    context
        .read_steps(steps, Vec::new(), move |step, _| Ok(Model { fields: timeline[step].1.clone(), ..model.clone() }))
}

fn read_sections(source: &Source, reading: Reading) -> Result<(Mesh, Views)> {
    let bytes = source.read_all()?;
    let input = &mut Input::new(&bytes);
    let (mut mesh, mut views) = (Mesh::new(bytes.len()), Views::default());
    let mut version = None;
    while !input.scanner.at_end() {
        reading.reached(input.scanner.offset() as u64, source.len())?;
        let heading = *input;
        let wanted = if version.is_some() { "a section, such as $Nodes" } else { "$MeshFormat, as in Gmsh's files" };
        let name = input.word(wanted)?.strip_prefix(b"$").ok_or_else(|| heading.expected(wanted))?;
        let end = format!("$End{}", String::from_utf8_lossy(name));
        match (name, version) {
            (b"MeshFormat", _) => version = Some(read_format(input)?),
            (b"NOD" | b"Nodes" | b"Elements", None) => return Err(heading.expected(wanted)),
            (b"Nodes", Some(Version::Two)) => mesh.read_node_list(input, false)?,
            (b"ParametricNodes", Some(Version::Two)) => mesh.read_node_list(input, true)?,
            (b"Nodes", Some(Version::Four(size))) => mesh.read_node_blocks(input, size)?,
            (b"Elements", Some(Version::Two)) => mesh.read_element_list(input)?,
            (b"Elements", Some(Version::Four(size))) => mesh.read_element_blocks(input, size)?,
            (b"NodeData", _) => views.read(input, Location::Point, &mesh, reading.allowance)?,
            (b"ElementData", _) => views.read(input, Location::Cell, &mesh, reading.allowance)?,
            (b"ElementNodeData", _) => views.read(input, Location::Corner, &mesh, reading.allowance)?,
            _ => {
                let len = memchr::memmem::find(input.scanner.rest(), end.as_bytes());
                input.scanner.bytes(len.ok_or_else(|| heading.fault(format!("the file ends before {end:.40}")))?);
            }
        }
        input.require(&end)?;
    }
    Ok((mesh, views))
}

fn read_format(input: &mut Input) -> Result<Version> {
    let number = input.real("the format's version")?;
    let is_binary = input.count("0 for text or 1 for binary")? != 0;
    let size = input.count("the data size")?;
    let version = match (number, size) {
        (2.0..3.0, _) if size == 8 || !is_binary => Version::Two,
        (4.1, 4) => Version::Four(Scalar::U32),
        (4.1, 8) => Version::Four(Scalar::U64),
        (2.0..3.0 | 4.1, _) => return Err(input.fault(format!("the data size {size} is not one that Gmsh writes"))),
        _ => return Err(input.fault(format!("Drape reads versions 2.2 and 4.1 of the format, not {number:.1}"))),
    };
    input.is_binary = is_binary;
    if is_binary {
        input.end_heading();
        input.is_big_endian = match input.bytes(4, "the byte order mark")? {
            [1, 0, 0, 0] => false,
            [0, 0, 0, 1] => true,
            _ => return Err(input.fault("the number 1, which shows the byte order, is missing")),
        };
    }
    Ok(version)
}
