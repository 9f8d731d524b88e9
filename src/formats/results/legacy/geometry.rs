//! The points and cells of a legacy file.

use glam::{DAffine3, DVec3};

use super::super::dataset::{self, Coordinates, DataSet};
use super::super::input::Input;
use super::super::numbers::Scalar;
use super::super::reading::Allowance;
use super::arrays::{self, DataType};
use crate::base::{Error, Result};
use crate::data::Numbers;
use crate::data::cells::{Elements, Lattice, Topology, cell_type};

#[derive(Clone, Copy)]
enum Kind {
    Polygonal,
    Unstructured,
    Structured,
    Rectilinear,
    Image,
}

/// Offsets that begin with 0, and connectivity.
type CellList = (Vec<u32>, Vec<u32>);

const POLYGONAL_KEYWORDS: [&str; 4] = ["VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"];
const AXIS_KEYWORDS: [&str; 3] = ["X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES"];

/// The sections so far, which may come in any order.
pub struct Geometry<'a> {
    kind: Kind,
    /// The last heading that gave cells or dimensions, where faults in them are reported.
    topology_heading: Input<'a>,
    points: Option<Coordinates>,
    polygonal: [Option<CellList>; 4],
    cells: Option<CellList>,
    cell_types: Option<Vec<u8>>,
    dimensions: Option<[usize; 3]>,
    /// The first point's indices, which an EXTENT may make other than 0.
    start: DVec3,
    origin: Option<DVec3>,
    spacing: Option<DVec3>,
    axes: [Option<Numbers>; 3],
    blanked: Vec<bool>,
}

impl<'a> Geometry<'a> {
    /// Reads the word after DATASET.
    pub fn begin(input: &mut Input<'a>) -> Result<Self> {
        let kinds = [
            ("POLYDATA", Kind::Polygonal),
            ("UNSTRUCTURED_GRID", Kind::Unstructured),
            ("STRUCTURED_GRID", Kind::Structured),
            ("RECTILINEAR_GRID", Kind::Rectilinear),
            ("STRUCTURED_POINTS", Kind::Image),
        ];
        let found = kinds.into_iter().find(|(keyword, _)| input.accept(keyword));
        let (_, kind) =
            found.ok_or_else(|| input.expected(format!("one of {}", kinds.map(|kind| kind.0).join(", "))))?;
        Ok(Self {
            kind,
            topology_heading: *input,
            points: None,
            polygonal: Default::default(),
            cells: None,
            cell_types: None,
            dimensions: None,
            start: DVec3::ZERO,
            origin: None,
            spacing: None,
            axes: Default::default(),
            blanked: Vec::new(),
        })
    }

    /// Reads the next section, if it is one of the geometry's.
    pub fn read_section(&mut self, input: &mut Input<'a>) -> Result<bool> {
        input.scanner.at_end();
        let heading = *input;
        if input.accept("POINTS") {
            let count = input.count("the number of points")?;
            let numbers = arrays::numbers(input, [count, 3], "POINTS")?;
            self.points = Some(Coordinates::listed(numbers).map_err(|cause| heading.fault(cause))?);
        } else if let Some(index) = POLYGONAL_KEYWORDS.iter().position(|keyword| input.accept(keyword)) {
            self.polygonal[index] = Some(cell_list(input, POLYGONAL_KEYWORDS[index])?);
            self.topology_heading = heading;
        } else if input.accept("CELLS") {
            self.cells = Some(cell_list(input, "CELLS")?);
            self.topology_heading = heading;
        } else if input.accept("CELL_TYPES") {
            let count = input.count("the number of cells")?;
            let types = arrays::integers(input, Scalar::I32, count, "CELL_TYPES")?;
            // A file cut within the last type, such as 12 or 42, would make points or a line of that cell.
            let last_len =
                self.cells.as_ref().and_then(|(offsets, _)| offsets.last_chunk()).map(|[start, end]| end - start);
            if input.scanner.rest().is_empty()
                && !input.is_binary
                && matches!((types.last(), last_len), (Some(1 | 2), Some(2..)) | (Some(3 | 4), Some(3..)))
            {
                return Err(input.fault("the file ends within CELL_TYPES"));
            }
            self.cell_types = Some(types);
        } else if input.accept("DIMENSIONS") {
            let mut side = || input.count("three numbers of points");
            self.dimensions = Some([side()?, side()?, side()?]);
            self.topology_heading = heading;
        } else if input.accept("EXTENT") {
            let mut range = || Ok::<_, Error>([input.real("six indices")?, input.real("six indices")?]);
            let ranges = [range()?, range()?, range()?];
            self.dimensions = Some(ranges.map(|[first, last]| (last - first + 1.0) as usize));
            self.start = ranges.map(|[first, _]| first).into();
            self.topology_heading = heading;
        } else if input.accept("ORIGIN") {
            self.origin = Some(vector(input)?);
        } else if input.accept("SPACING") || input.accept("ASPECT_RATIO") {
            self.spacing = Some(vector(input)?);
        } else if let Some(axis) = AXIS_KEYWORDS.iter().position(|keyword| input.accept(keyword)) {
            let count = input.count("the number of coordinates")?;
            self.axes[axis] = Some(arrays::numbers(input, [count, 1], AXIS_KEYWORDS[axis])?);
        } else if input.accept("BLANKING") {
            let count = input.count("the number of points")?;
            let visible = arrays::numbers(input, [count, 1], "BLANKING")?;
            self.blanked = (0..count).map(|point| visible.get(point) == 0.0).collect();
        } else if input.accept("FIELD") {
            // These arrays describe the data set as a whole, and have no place on it.
            arrays::field(input)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The data set, and which of its points are blanked. `end` is where its sections ended.
    pub fn finish(mut self, end: &Input, allowance: &Allowance) -> Result<(DataSet, Vec<bool>)> {
        let heading = self.topology_heading;
        let at_heading = |cause: Error| heading.fault(cause);
        let data = match self.kind {
            Kind::Polygonal | Kind::Unstructured => {
                let points = self.points.ok_or_else(|| end.expected("POINTS"))?;
                let elements = match (self.kind, self.cells, self.cell_types) {
                    // Polygonal data may be a bare cloud, but a grid that ends with its points was cut short.
                    (Kind::Unstructured, None, None) if end.scanner.rest().is_empty() => {
                        return Err(end.expected("CELLS"));
                    }
                    (Kind::Polygonal, ..) | (_, None, None) => dataset::polygonal_cells(self.polygonal),
                    (_, Some(cells), Some(types)) => unstructured_cells(cells, types),
                    (_, Some(_), None) => return Err(end.expected("CELL_TYPES")),
                    (_, None, Some(_)) => return Err(end.expected("CELLS")),
                };
                let topology = elements.and_then(|elements| dataset::listed(elements, points.len()));
                DataSet::new(points, topology.map_err(at_heading)?)
            }
            _ => match self.dimensions.ok_or_else(|| end.expected("DIMENSIONS"))? {
                size if size.contains(&0) => DataSet::empty(),
                size => {
                    let topology: Topology = dataset::grid(size, allowance).map_err(at_heading)?;
                    DataSet::new(self.grid_coordinates(size, end)?, topology)
                }
            },
        };
        if !self.blanked.is_empty() && self.blanked.len() != data.coordinates.len() {
            return Err(at_heading(
                format!("BLANKING has {} values for {} points", self.blanked.len(), data.coordinates.len()).into(),
            ));
        }
        Ok((data, self.blanked))
    }

    fn grid_coordinates(&mut self, size: [usize; 3], end: &Input) -> Result<Coordinates> {
        let heading = self.topology_heading;
        let mismatch = |keyword: &str, count: usize, wanted: usize| {
            Err(heading.fault(format!("the dimensions call for {wanted} {keyword}, but there are {count}")))
        };
        let mut lattice = Lattice { axes: Default::default(), point_from_axes: DAffine3::IDENTITY };
        match self.kind {
            Kind::Image => {
                // VTK has defaults for these, but a file that ends without them was cut short.
                if end.scanner.rest().is_empty() && self.origin.and(self.spacing).is_none() {
                    return Err(end.expected("ORIGIN and SPACING"));
                }
                let (origin, spacing) = (self.origin.unwrap_or(DVec3::ZERO), self.spacing.unwrap_or(DVec3::ONE));
                let coordinate = |axis: usize, k: usize| origin[axis] + (self.start[axis] + k as f64) * spacing[axis];
                lattice.axes = [0, 1, 2].map(|axis| (0..size[axis]).map(|k| coordinate(axis, k)).collect());
            }
            Kind::Rectilinear => {
                for (axis, keyword) in AXIS_KEYWORDS.into_iter().enumerate() {
                    let numbers = self.axes[axis].as_ref().ok_or_else(|| end.expected(keyword))?;
                    if numbers.len() != size[axis] {
                        return mismatch(keyword, numbers.len(), size[axis]);
                    }
                    lattice.axes[axis] = (0..size[axis]).map(|k| numbers.get(k)).collect();
                }
            }
            _ => {
                let (points, wanted) =
                    (self.points.take().ok_or_else(|| end.expected("POINTS"))?, size.iter().product());
                return if points.len() == wanted { Ok(points) } else { mismatch("POINTS", points.len(), wanted) };
            }
        }
        Coordinates::lattice(lattice).map_err(|cause| heading.fault(cause))
    }
}

fn vector(input: &mut Input) -> Result<DVec3> {
    let mut component = || input.real("three numbers");
    Ok(DVec3::new(component()?, component()?, component()?))
}

/// Reads offsets and connectivity, or before version 5.1 each cell's number of points followed by the points.
fn cell_list(input: &mut Input, keyword: &str) -> Result<CellList> {
    let heading = *input;
    let (count, size) = (input.count("the number of cells")?, input.count("the size of the cell list")?);
    if size >= u32::MAX as usize {
        return Err(heading.fault(format!("{keyword} has a size of {size}, beyond the limit of {}", u32::MAX)));
    }
    if input.accept("OFFSETS") {
        let indices = |input: &mut Input, count, what| match DataType::read(input)? {
            DataType::Number(scalar) => arrays::integers(input, scalar, count, what),
            _ => Err(input.fault(format!("{what} must be whole numbers"))),
        };
        let mut offsets = indices(input, count, "OFFSETS")?;
        input.require("CONNECTIVITY")?;
        let connectivity = indices(input, size, "CONNECTIVITY")?;
        offsets.resize(count.max(1), 0);
        dataset::check_offsets(&offsets, size).map_err(|cause| heading.fault(cause))?;
        return Ok((offsets, connectivity));
    }

    let mut list: Vec<u32> = arrays::integers(input, Scalar::I32, size, keyword)?;
    let mut offsets = Vec::with_capacity(count.min(size) + 1);
    offsets.push(0);
    // The counts are squeezed out in place.
    let mut start = 0;
    for cell in 0..count {
        let end = list.get(start).map(|&points| start + 1 + points as usize).filter(|&end| end <= size);
        let end =
            end.ok_or_else(|| heading.fault(format!("cell {cell} of {count} runs past the list's size of {size}")))?;
        list.copy_within(start + 1..end, start - cell);
        offsets.push((end - cell - 1) as u32);
        start = end;
    }
    if start != size {
        return Err(heading.fault(format!("the {count} cells take {start} numbers, but the list's size is {size}")));
    }
    list.truncate(size - count);
    Ok((offsets, list))
}

fn unstructured_cells((offsets, connectivity): CellList, types: Vec<u8>) -> Result<Elements> {
    if types.len() != offsets.len() - 1 {
        return Err(format!("there are {} CELLS but {} CELL_TYPES", offsets.len() - 1, types.len()).into());
    }
    let listed = Elements { types, offsets, connectivity, polyhedra: Vec::new() };
    if !listed.types.contains(&cell_type::POLYHEDRON) {
        return Ok(listed);
    }
    // A polyhedron lists its faces where other cells list their points.
    let mut elements = Elements::default();
    for (cell, &kind) in listed.types.iter().enumerate() {
        let mut nodes = listed.nodes(cell).to_vec();
        if kind == cell_type::POLYHEDRON {
            let faces = dataset::polyhedron_faces(&nodes)
                .ok_or_else(|| format!("the faces of cell {cell} run past its end"))?;
            elements.polyhedra.push((cell as u32, faces.into()));
            nodes = elements.polyhedron_faces(cell).flatten().copied().collect();
            nodes.sort_unstable();
            nodes.dedup();
        }
        elements.push(kind, nodes);
    }
    Ok(elements)
}
