//! Gmsh's MSH format, versions 2 and 4.1.

mod groups;
mod kinds;
mod mesh;
mod steps;
mod views;

use self::mesh::Mesh;
use self::views::Views;
use super::dataset::{self, Array, Coordinates, DataSet, Role};
use super::input::Input;
use super::model;
use super::numbers::Scalar;
use super::reading::{Allowance, Reading};
use crate::base::Result;
use crate::data::cells::cell_type;
use crate::data::{Labels, Location, Model};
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
    let (mesh, mut views, version) = read_sections(source, Reading::new(context, &allowance))?;
    let warnings = std::mem::take(&mut views.warnings);
    let steps = views.into_steps(&mesh, &allowance)?;
    let data = DataSet { warnings, ..data_set(mesh, matches!(version, Some(Version::Four(_))))? };
    let (list, cache) = (steps.steps.clone(), model::MeshCache::default());
    let at_step = move |data: DataSet, step: usize, context: &ReadContext| {
        let arrays = steps.fields(step).map(|field| Array { field, role: Role::Plain }).collect();
        model::require_geometry(cache.build(DataSet { arrays, ..data }, &context.progress)?)
    };
    if list.is_empty() {
        return at_step(data, 0, context);
    }
    context.read_steps(list, Vec::new(), move |step, context| at_step(data.clone(), step, context))
}

fn data_set(mesh: Mesh, has_entities: bool) -> Result<DataSet> {
    let Mesh { coordinates, mut elements, node_labels, element_labels, groups, .. } = mesh;
    // Point elements stand for the corners and centres of the geometry, and are no part of the mesh made from it.
    if elements.types.iter().any(|&kind| kind > cell_type::VERTEX) {
        elements.types.iter_mut().filter(|kind| **kind == cell_type::VERTEX).for_each(|kind| *kind = cell_type::EMPTY);
    }
    let sets = groups.into_sets(&elements, has_entities);
    let labels = Labels { points: Some(node_labels.into()), cells: Some(element_labels.into()) };
    let coordinates = Coordinates::listed(coordinates.into())?;
    let topology = dataset::listed(elements, coordinates.len())?;
    Ok(DataSet { sets, labels, ..DataSet::new(coordinates, topology) })
}

fn read_sections(source: &Source, reading: Reading) -> Result<(Mesh, Views, Option<Version>)> {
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
            (b"PhysicalNames", _) => mesh.groups.read_names(input)?,
            (b"Entities", Some(Version::Four(size))) => mesh.groups.read_entities(input, size, false)?,
            (b"PartitionedEntities", Some(Version::Four(size))) => mesh.groups.read_entities(input, size, true)?,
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
    if mesh.element_labels.is_empty() && views.is_empty() {
        return Err(input.expected("$Elements with at least one element"));
    }
    Ok((mesh, views, version))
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
