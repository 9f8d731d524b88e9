//! One piece of a data set: its points, cells and arrays.

use glam::{DAffine3, DMat3};
use rayon::prelude::*;

use super::super::dataset::{self, Array, Coordinates, DataSet, Role};
use super::super::{ghosts, high_order};
use super::cells;
use super::document::{Amount, Document};
use super::tree::Element;
use crate::base::Result;
use crate::data::cells::Lattice;
use crate::data::{Field, Location};

/// Reads a Piece element of `data_set`, whose name tells its kind.
pub fn read(document: &Document, data_set: &Element, piece: &Element) -> Result<DataSet> {
    let mut data = match data_set.name.as_str() {
        "UnstructuredGrid" | "PolyData" => {
            let count = document.count(piece, "NumberOfPoints", 0)?;
            let read_cells = if data_set.name == "PolyData" { cells::polygonal } else { cells::unstructured };
            let (points, elements) = rayon::join(|| points(document, piece, count), || read_cells(document, piece));
            let (points, elements) = (points?, elements?);
            DataSet::new(points, dataset::listed(elements, count).map_err(|cause| document.fault(piece, cause))?)
        }
        _ => grid(document, data_set, piece)?,
    };
    for (name, location) in [("PointData", Location::Point), ("CellData", Location::Cell)] {
        for section in piece.all(name) {
            read_arrays(document, section, location, &mut data)?;
        }
    }
    ghosts::apply(&mut data, document.reading.allowance).map_err(|cause| document.fault(piece, cause))?;
    Ok(data)
}

fn points(document: &Document, piece: &Element, count: usize) -> Result<Coordinates> {
    if count == 0 {
        return Ok(DataSet::empty().coordinates);
    }
    let array = document.child(document.child(piece, "Points")?, "DataArray")?;
    let numbers = match document.count(array, "NumberOfComponents", 3)? {
        3 => document.reals(array, Amount::Exactly(count.saturating_mul(3)))?,
        2 => {
            let plane: Vec<f64> = document.values(array, Amount::Exactly(count.saturating_mul(2)))?;
            plane.as_chunks().0.iter().flat_map(|&[x, y]| [x, y, 0.0]).collect::<Vec<_>>().into()
        }
        _ => return Err(document.fault(array, "points must have 2 or 3 components")),
    };
    Coordinates::listed(numbers).map_err(|cause| document.fault(array, cause))
}

fn grid(document: &Document, data_set: &Element, piece: &Element) -> Result<DataSet> {
    let extent = document.numbers(piece, "Extent")?.or(document.numbers(data_set, "WholeExtent")?);
    let extent: [i32; 6] = extent.ok_or_else(|| document.fault(piece, "<Piece> has no Extent"))?;
    let grid_start = [0, 1, 2].map(|axis| i64::from(extent[2 * axis]));
    let size = [0, 1, 2].map(|axis| (i64::from(extent[2 * axis + 1]) - grid_start[axis] + 1).max(0) as usize);
    if size.contains(&0) {
        return Ok(DataSet::empty());
    }
    let topology = dataset::grid(size, document.reading.allowance).map_err(|cause| document.fault(piece, cause))?;
    let coordinates = match data_set.name.as_str() {
        "StructuredGrid" => points(document, piece, size.iter().product())?,
        "RectilinearGrid" => {
            let element = document.child(piece, "Coordinates")?;
            let mut arrays = element.all("DataArray");
            let mut axis = |axis: usize| {
                let array = arrays.next().ok_or_else(|| document.fault(element, "<Coordinates> needs three arrays"))?;
                document.values(array, Amount::Exactly(size[axis]))
            };
            let lattice = Lattice { axes: [axis(0)?, axis(1)?, axis(2)?], point_from_axes: DAffine3::IDENTITY };
            Coordinates::lattice(lattice).map_err(|cause| document.fault(element, cause))?
        }
        _ => {
            let origin = document.numbers(data_set, "Origin")?.unwrap_or([0.0; 3]);
            let spacing = document.numbers(data_set, "Spacing")?.unwrap_or([1.0; 3]);
            let rows = document.numbers(data_set, "Direction")?.unwrap_or(DMat3::IDENTITY.to_cols_array());
            let axis = |axis: usize| (grid_start[axis]..).take(size[axis]).map(|k| k as f64 * spacing[axis]).collect();
            let point_from_axes =
                DAffine3::from_mat3_translation(DMat3::from_cols_array(&rows).transpose(), origin.into());
            let lattice = Lattice { axes: [0, 1, 2].map(axis), point_from_axes };
            Coordinates::lattice(lattice).map_err(|cause| document.fault(data_set, cause))?
        }
    };
    Ok(DataSet { grid_start, ..DataSet::new(coordinates, topology) })
}

/// None, or one for each component.
fn component_names(array: &Element, components: usize) -> Vec<String> {
    /// No writer names more, and a file without points may state any number.
    const MAX_NAMED: usize = 4096;
    let mut names = Vec::new();
    for (key, name) in array.attributes.iter().filter(|_| components <= MAX_NAMED) {
        if let Some(index) = key.strip_prefix("ComponentName").and_then(|index| index.parse::<usize>().ok()) {
            names.resize(components, String::new());
            names.get_mut(index).into_iter().for_each(|slot| *slot = name.trim().into());
        }
    }
    names
}

fn read_arrays(document: &Document, section: &Element, location: Location, data: &mut DataSet) -> Result<()> {
    let roles = [
        ("Normals", Role::Normals),
        ("TCoords", Role::TextureCoordinates),
        ("Scalars", Role::ActiveScalars),
        ("Vectors", Role::ActiveVectors),
        ("GlobalIds", Role::GlobalIds),
        ("PedigreeIds", Role::Identifiers),
    ]
    .map(|(attribute, role)| (section.attribute(attribute), role));
    let arrays = section.children.iter().filter(|child| matches!(child.name.as_str(), "DataArray" | "Array"));
    let (texts, arrays): (Vec<_>, Vec<_>) = arrays.partition(|array| array.attribute("type") == Some("String"));
    texts.iter().for_each(|array| data.skip_text_array(array.attribute("Name").unwrap_or_default()));

    let tuples = data.count(location);
    let read = |(index, array): (usize, &Element)| {
        let name = array.attribute("Name").map_or_else(|| format!("Array {index}"), str::to_owned);
        // VTK takes 0 components for 1.
        let components = document.count(array, "NumberOfComponents", 1)?.max(1);
        let values = document.field_values(array, tuples.saturating_mul(components))?;
        let role = roles.iter().find(|(active, _)| *active == Some(&name)).map_or(Role::Plain, |&(_, role)| role);
        let standard =
            [high_order::ORDERS, high_order::WEIGHTS].into_iter().find(|key| section.attribute(key) == Some(&name));
        let field = Field::new(standard.map_or(name, Into::into), location, components, values);
        Ok(Array::new(
            Field { component_names: component_names(array, components), ..field },
            document.scalar(array)?,
            role,
        ))
    };
    let arrays: Vec<Result<_>> = arrays.into_par_iter().enumerate().map(read).collect();
    arrays.into_iter().try_for_each(|array| array.map(|array| data.arrays.push(array)))
}
