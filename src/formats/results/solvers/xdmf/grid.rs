//! The Topology and Geometry of one uniform grid.

use glam::DAffine3;

use super::document::{Files, Node};
use super::item::Item;
use crate::base::{Error, Result};
use crate::data::cells::{Elements, cell_type};
use crate::formats::results::dataset::{self, Coordinates, DataSet};
use crate::formats::results::solvers::assemble::{self, Slab};
use crate::formats::results::solvers::budget::Budget;

const POLYHEDRON_CODE: u32 = 16;

/// A topology's names, its code in a mixed one, VTK's type, and its nodes unless each cell tells them.
const KINDS: [(&[&str], u32, u8, Option<usize>); 20] = [
    (&["POLYVERTEX"], 1, cell_type::POLY_VERTEX, None),
    (&["POLYLINE"], 2, cell_type::POLY_LINE, None),
    (&["POLYGON"], 3, cell_type::POLYGON, None),
    (&["TRIANGLE"], 4, cell_type::TRIANGLE, Some(3)),
    (&["QUADRILATERAL"], 5, cell_type::QUAD, Some(4)),
    (&["TETRAHEDRON"], 6, cell_type::TETRAHEDRON, Some(4)),
    (&["PYRAMID"], 7, 14, Some(5)),
    (&["WEDGE"], 8, 13, Some(6)),
    (&["HEXAHEDRON"], 9, cell_type::HEXAHEDRON, Some(8)),
    (&["EDGE_3"], 34, 21, Some(3)),
    (&["QUADRILATERAL_9", "QUAD_9"], 35, 28, Some(9)),
    (&["TRIANGLE_6", "TRI_6"], 36, 22, Some(6)),
    (&["QUADRILATERAL_8", "QUAD_8"], 37, 23, Some(8)),
    (&["TETRAHEDRON_10", "TET_10"], 38, 24, Some(10)),
    (&["PYRAMID_13"], 39, 27, Some(13)),
    (&["WEDGE_15"], 40, 26, Some(15)),
    (&["WEDGE_18"], 41, 32, Some(18)),
    (&["HEXAHEDRON_20", "HEX_20"], 48, 25, Some(20)),
    (&["HEXAHEDRON_24", "HEX_24"], 49, 33, Some(24)),
    (&["HEXAHEDRON_27", "HEX_27"], 50, 29, Some(27)),
];

/// A grid's mesh, not yet read.
pub struct Shape {
    topology: Node,
    geometry: Node,
    cells: Vec<Item>,
    points: Vec<Item>,
}

impl Shape {
    pub fn of(files: &Files, grid: &Node, budget: &Budget) -> Result<Self> {
        let part = |name: &str| {
            let first = files.children(grid, &[name], budget)?.into_iter().next();
            first.ok_or_else(|| grid.fault(format_args!("the Grid has no {name}")))
        };
        let (topology, geometry) = (part("Topology")?, part("Geometry")?);
        Ok(Self {
            cells: Item::all(files, &topology, budget)?,
            points: Item::all(files, &geometry, budget)?,
            topology,
            geometry,
        })
    }

    /// Text that two grids have in common only if their meshes are the same.
    pub fn key(&self) -> String {
        let names =
            ["TopologyType", "GeometryType", "Type", "Dimensions", "NumberOfElements", "NodesPerElement", "BaseOffset"];
        let attributes = [&self.topology, &self.geometry].map(|node| names.map(|name| node.attribute(name)));
        format!("{attributes:?} {:?}", self.cells.iter().chain(&self.points).map(Item::key).collect::<Vec<_>>())
    }

    pub fn read(&self, budget: &Budget) -> Result<DataSet> {
        let kind = self.topology.keyword(&["TopologyType", "Type"], "");
        let mesh = if kind.ends_with("MESH") {
            self.structured(budget)
        } else {
            let coordinates = self.coordinates(budget)?;
            self.elements(&kind, coordinates.len(), budget).and_then(|cells| assemble::unstructured(coordinates, cells))
        };
        mesh.map_err(|fault| self.topology.own(fault))
    }

    fn layout(&self) -> String {
        self.geometry.keyword(&["GeometryType", "Type"], "XYZ")
    }

    fn coordinates(&self, budget: &Budget) -> Result<Coordinates> {
        let read = || match (self.layout().as_str(), &self.points[..]) {
            ("X_Y_Z", axes @ [_, _, _]) | ("X_Y" | "X_Y_Z", axes @ [_, _]) => {
                assemble::points_from_axes(axes.iter().map(|axis| axis.numbers(budget)).collect::<Result<_>>()?, budget)
            }
            (layout @ ("XYZ" | "XY" | "X"), [all, ..]) => {
                // Some writers name one layout and store another.
                let size = match all.shape[..] {
                    [_, size @ 2..=3] => size,
                    _ => layout.len(),
                };
                let slab = Slab::new(0..all.len() / size, 0..size, all.numbers(budget)?);
                Coordinates::listed(assemble::gather(all.len() / size, 3, 0.0, &[slab], budget)?)
            }
            (layout, items) => {
                Err(format!("a Geometry of the type {layout} with {} DataItems cannot be read", items.len()).into())
            }
        };
        read().map_err(|fault| self.geometry.own(fault))
    }

    /// The sizes, the origin and the spacing are listed from z to x.
    fn structured(&self, budget: &Budget) -> Result<DataSet> {
        fn reversed<T: Copy>(values: &[T], missing: T) -> [T; 3] {
            [1, 2, 3].map(|back| values.len().checked_sub(back).map_or(missing, |at| values[at]))
        }
        let declared = self.topology.sizes("Dimensions")?.or(self.topology.sizes("NumberOfElements")?);
        let size = reversed(&declared.ok_or("a structured Topology needs Dimensions")?, 1);
        let layout = self.layout();
        if !layout.starts_with("ORIGIN") && !layout.starts_with("VXVY") {
            return assemble::curvilinear(size, self.coordinates(budget)?, budget);
        }
        let lists = self.points.iter().take(3).map(|item| item.read::<f64>(budget)).collect::<Result<Vec<_>>>()?;
        let axes = match &lists[..] {
            [origin, spacing] if layout.starts_with("ORIGIN") => {
                assemble::even_axes(size, reversed(origin, 0.0), reversed(spacing, 1.0), budget)?
            }
            [_, _, ..] if layout.starts_with("VXVY") => {
                [0, 1, 2].map(|axis| lists.get(axis).cloned().unwrap_or_else(|| vec![0.0]))
            }
            _ => return Err(self.geometry.fault(format_args!("a Geometry of the type {layout} needs more DataItems"))),
        };
        assemble::lattice(axes, DAffine3::IDENTITY, budget)
    }

    fn elements(&self, kind: &str, point_count: usize, budget: &Budget) -> Result<Elements> {
        let first = |name: &str| Ok::<_, Error>(self.topology.sizes(name)?.and_then(|sizes| sizes.first().copied()));
        let base = first("BaseOffset")?.unwrap_or(0) as u32;
        let numbers = match self.cells.first() {
            Some(item) => item.read::<u32>(budget)?,
            // Without a list, the cells take the points in order.
            None => (base..).take(point_count).collect(),
        };
        if kind == "MIXED" || kind == "POLYHEDRON" {
            return mixed(&numbers, base, kind != "MIXED", budget);
        }
        let known = KINDS.iter().find(|(names, ..)| names.contains(&kind));
        let &(_, code, cell_type, size) =
            known.ok_or_else(|| format!("a Topology of the type {kind:?} cannot be read"))?;
        let by_count =
            first("NumberOfElements")?.or(first("Dimensions")?).and_then(|count| numbers.len().checked_div(count));
        let by_shape = self.cells.first().and_then(|item| item.shape.get(1).copied());
        let size = [size, first("NodesPerElement")?, by_shape, by_count].into_iter().flatten().find(|&size| size > 0);
        assemble::uniform_cells(cell_type, size.unwrap_or(code as usize), &[], assemble::count_from_zero(numbers, base))
    }
}

/// Cells that each begin with their code, unless they are all polyhedra.
fn mixed(numbers: &[u32], base: u32, are_polyhedra: bool, budget: &Budget) -> Result<Elements> {
    let (mut elements, mut rest) = (Elements::default(), numbers);
    let node = |&number: &u32| number.checked_sub(base).unwrap_or(u32::MAX);
    while !rest.is_empty() {
        budget.progress.check()?;
        let cell = elements.types.len();
        let short = || format!("the list ends in the middle of cell {cell}");
        let code = if are_polyhedra { POLYHEDRON_CODE } else { *rest.split_off_first().ok_or_else(short)? };
        if code == POLYHEDRON_CODE {
            let mut faces = dataset::polyhedron_faces(rest).ok_or_else(short)?;
            rest = &rest[1 + faces.len()..];
            let mut stream = Vec::with_capacity(faces.len());
            while let Some(ring) = faces.split_off_first().and_then(|&count| faces.split_off(..count as usize)) {
                stream.push(ring.len() as u32);
                stream.extend(ring.iter().map(node));
            }
            assemble::push_polyhedron(&mut elements, stream);
            continue;
        }
        let known = KINDS.iter().find(|kind| kind.1 == code);
        let &(.., cell_type, size) = known.ok_or_else(|| format!("cell {cell} has the unknown type {code}"))?;
        let size = size.or_else(|| rest.split_off_first().map(|&size| size as usize));
        elements.push(cell_type, size.and_then(|size| rest.split_off(..size)).ok_or_else(short)?.iter().map(node));
    }
    Ok(elements)
}
