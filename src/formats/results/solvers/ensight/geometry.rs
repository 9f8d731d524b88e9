//! A geometry file's parts, each with points of its own.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use glam::DAffine3;

use super::records::Records;
use crate::base::{Error, Result};
use crate::data::cells::{Elements, Topology, cell_type};
use crate::data::{Location, Numbers};
use crate::formats::results::dataset::{self, Coordinates, DataSet};
use crate::formats::results::ghosts;
use crate::formats::results::solvers::assemble::{self, Lists, count_from_zero};
use crate::formats::results::solvers::store::product;

/// Each element type's name, VTK's type and its nodes. Only a bar's middle node is in another place than in VTK.
const ELEMENTS: [(&str, u8, usize, &[u8]); 15] = [
    ("point", cell_type::POLY_VERTEX, 1, &[]),
    ("bar2", 3, 2, &[]),
    ("bar3", 21, 3, &[0, 2, 1]),
    ("tria3", cell_type::TRIANGLE, 3, &[]),
    ("tria6", 22, 6, &[]),
    ("quad4", cell_type::QUAD, 4, &[]),
    ("quad8", 23, 8, &[]),
    ("tetra4", cell_type::TETRAHEDRON, 4, &[]),
    ("tetra10", 24, 10, &[]),
    ("pyramid5", 14, 5, &[]),
    ("pyramid13", 27, 13, &[]),
    ("penta6", 13, 6, &[]),
    ("penta15", 26, 15, &[]),
    ("hexa8", cell_type::HEXAHEDRON, 8, &[]),
    ("hexa20", 25, 20, &[]),
];

#[derive(Clone)]
pub struct Part {
    pub number: usize,
    pub name: String,
    /// The cells of each element type, or of the block, in the file's order.
    pub sections: Vec<(String, Range<usize>)>,
}

/// Whether the file lists the solver's numbers for nodes or elements.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Ids {
    Absent,
    Given,
    /// Listed, but not to be used.
    Ignored,
}

struct Reader<'a, 'b> {
    records: &'a mut Records<'b>,
    node_ids: Ids,
    element_ids: Ids,
}

pub fn read(records: &mut Records) -> Result<Vec<(Part, DataSet)>> {
    records.require_line("a description")?;
    records.require_line("a second line of description")?;
    let mut ids = |start: &str| {
        let line = records.keyword()?.and_then(|line| Some(line.strip_prefix(start)?.trim().to_owned()));
        match line.as_deref().and_then(|line| line.split_whitespace().next()) {
            Some("given") => Ok(Ids::Given),
            Some("ignore") => Ok(Ids::Ignored),
            Some(_) => Ok(Ids::Absent),
            None => Err(records.fault(format_args!("expected \"{start}\" and off, given, assign or ignore"))),
        }
    };
    let (node_ids, element_ids) = (ids("node id")?, ids("element id")?);
    let mut reader = Reader { records, node_ids, element_ids };
    let (mut parts, mut line) = (Vec::new(), reader.records.keyword()?);
    if line.as_deref().is_some_and(|line| line.starts_with("extents")) {
        reader.records.skip(6, "the extents")?;
        line = reader.records.keyword()?;
    }
    while let Some(found) = line {
        if !is_part(&found) {
            return Err(reader.records.fault(format_args!("expected \"part\" or a type of element, found {found:?}")));
        }
        let number = reader.records.part_number()?;
        let name = Some(reader.records.require_line("a part's name")?).filter(|name| !name.is_empty());
        let mut part = Part { number, name: name.unwrap_or_else(|| format!("Part {number}")), sections: Vec::new() };
        let data;
        (data, line) = match reader.records.keyword()? {
            Some(kind) if kind.starts_with("block") => reader.block(&kind, &mut part)?,
            Some(kind) if kind.starts_with("coordinates") => reader.unstructured(&mut part)?,
            Some(next) if is_part(&next) => (DataSet::empty(), Some(next)),
            _ => return Err(reader.records.fault("expected \"coordinates\" or \"block\"")),
        };
        parts.push((part, data));
    }
    Ok(parts)
}

pub fn is_part(line: &str) -> bool {
    line.split_whitespace().next() == Some("part")
}

impl Reader<'_, '_> {
    /// Without any, things are counted from 1.
    fn labels(&mut self, ids: Ids, first: usize, count: usize, what: &str) -> Result<Vec<i64>> {
        match ids {
            Ids::Given => return Ok(self.records.integers(count, what)?.into_iter().map(i64::from).collect()),
            Ids::Ignored => self.records.skip(count, what)?,
            Ids::Absent => {}
        }
        self.records.budget.spend(count, size_of::<i64>())?;
        Ok((first as i64 + 1..=(first + count) as i64).collect())
    }

    fn coordinates(&mut self, count: usize) -> Result<Coordinates> {
        let axes = (0..3).map(|_| self.records.reals(count, "the coordinates")).collect::<Result<_>>()?;
        assemble::points_from_axes(axes, self.records.budget).map_err(|fault| self.own(fault))
    }

    fn own(&self, fault: Error) -> Error {
        if let Error::Failed(failure) = fault { self.records.fault(failure) } else { fault }
    }

    /// Gives the line after the part too.
    fn unstructured(&mut self, part: &mut Part) -> Result<(DataSet, Option<String>)> {
        let count = self.records.count("the number of nodes")?;
        let listed =
            (self.node_ids != Ids::Absent).then(|| self.labels(self.node_ids, 0, count, "the node ids")).transpose()?;
        let coordinates = self.coordinates(count)?;
        let node_labels = listed.map_or_else(|| self.labels(Ids::Absent, 0, count, ""), Ok)?;
        let (mut elements, mut element_labels) = (Elements::default(), Vec::new());
        let next = loop {
            let line = self.records.keyword()?;
            let name = line.as_deref().and_then(|line| line.split_whitespace().next()).unwrap_or_default();
            let kind = name.strip_prefix("g_").unwrap_or(name);
            if !matches!(kind, "nsided" | "nfaced") && !ELEMENTS.iter().any(|known| known.0 == kind) {
                break line;
            }
            let (first, count) = (elements.types.len(), self.records.count("the number of elements")?);
            let ids = self.element_ids;
            let listed = (ids != Ids::Absent).then(|| self.labels(ids, first, count, "the element ids")).transpose()?;
            let mut cells = self.cells(kind, count)?;
            element_labels.extend(listed.map_or_else(|| self.labels(Ids::Absent, first, count, ""), Ok)?);
            // Ghost cells repeat those of another part.
            if kind != name {
                cells.types.fill(cell_type::EMPTY);
                cells.polyhedra.clear();
            }
            dataset::append(&mut elements, cells, 0)?;
            part.sections.push((name.to_owned(), first..first + count));
        };
        let mut data = assemble::unstructured(coordinates, elements).map_err(|fault| fault.during(&part.name))?;
        (data.labels.points, data.labels.cells) = (Some(Arc::new(node_labels)), Some(Arc::new(element_labels)));
        Ok((data, next))
    }

    fn cells(&mut self, kind: &str, count: usize) -> Result<Elements> {
        if let Some(&(_, cell_type, size, order)) = ELEMENTS.iter().find(|known| known.0 == kind) {
            let nodes = self.records.integers(count.saturating_mul(size), "the elements")?;
            return assemble::uniform_cells(cell_type, size, order, count_from_zero(nodes, 1));
        }
        if kind == "nsided" {
            return Ok(self.rings(count)?.into_cells(cell_type::POLYGON));
        }
        let firsts = assemble::offsets_of(&self.records.integers(count, "the numbers of faces")?)
            .map_err(|fault| self.own(fault))?;
        let (faces, mut elements) = (self.rings(firsts[count] as usize)?, Elements::default());
        for &[first, end] in firsts.array_windows() {
            assemble::push_polyhedron(&mut elements, faces.face_stream(first..end, self.records.budget)?);
        }
        Ok(elements)
    }

    fn rings(&mut self, count: usize) -> Result<Lists> {
        let offsets = assemble::offsets_of(&self.records.integers(count, "the numbers of nodes")?)
            .map_err(|fault| self.own(fault))?;
        let nodes = self.records.integers(offsets[count] as usize, "the faces' nodes")?;
        Lists::new(offsets, count_from_zero(nodes, 1))
    }

    /// `kind` is such as "block rectilinear iblanked". Gives the line after the part too.
    fn block(&mut self, kind: &str, part: &mut Part) -> Result<(DataSet, Option<String>)> {
        let budget = self.records.budget;
        let sizes = self.records.integers(3, "the block's size")?;
        let mut size = [0, 1, 2].map(|axis| sizes[axis] as usize);
        if kind.contains("range") {
            let range = self.records.integers(6, "the block's range")?;
            size = [0, 1, 2].map(|axis| (range[2 * axis + 1] as usize + 1).saturating_sub(range[2 * axis] as usize));
        }
        let list = |numbers: Numbers| (0..numbers.len()).map(|index| numbers.get(index)).collect::<Vec<_>>();
        let mut data = if size.contains(&0) {
            Ok(DataSet::empty())
        } else if kind.contains("uniform") {
            let mut triple = |what| self.records.reals(3, what).map(|numbers| [0, 1, 2].map(|axis| numbers.get(axis)));
            let (origin, spacing) = (triple("the block's origin")?, triple("the block's spacing")?);
            assemble::even_axes(size, origin, spacing, budget)
                .and_then(|axes| assemble::lattice(axes, DAffine3::IDENTITY, budget))
        } else if kind.contains("rectilinear") {
            let [x, y, z] = size.map(|side| self.records.reals(side, "the coordinates").map(list));
            assemble::lattice([x?, y?, z?], DAffine3::IDENTITY, budget)
        } else {
            assemble::curvilinear(size, self.coordinates(product(&size))?, budget)
        }
        .map_err(|fault| self.own(fault))?;

        let (points, cells) = (data.count(Location::Point), data.count(Location::Cell));
        part.sections.push(("block".into(), 0..cells));
        if kind.contains("iblanked") {
            let outside = self.records.integers(points, "the blanking")?.iter().map(|&flag| flag == 0).collect();
            ghosts::hide(&mut data, Location::Point, outside);
        }
        loop {
            let line = self.records.keyword()?;
            match line.as_deref() {
                Some("ghost_flags") => {
                    let is_ghost =
                        self.records.integers(cells, "the ghost flags")?.iter().map(|&flag| flag != 0).collect();
                    ghosts::hide(&mut data, Location::Cell, is_ghost);
                }
                Some("node_ids") => {
                    data.labels.points = Some(Arc::new(self.labels(Ids::Given, 0, points, "the node ids")?))
                }
                Some("element_ids") => {
                    data.labels.cells = Some(Arc::new(self.labels(Ids::Given, 0, cells, "the element ids")?))
                }
                _ => return Ok((data, line)),
            }
        }
    }
}

/// Gives parts that hold only points the cells of those with the same numbers.
pub fn borrow_cells(parts: &mut [(Part, DataSet)], whole: &[(Part, DataSet)]) -> Result<()> {
    let by_number: HashMap<_, _> = whole.iter().map(|known| (known.0.number, known)).collect();
    for (part, data) in
        parts.iter_mut().filter(|(_, data)| matches!(data.topology, Topology::Listed(_)) && data.topology.is_empty())
    {
        let Some((known, with_cells)) = by_number.get(&part.number) else { continue };
        if with_cells.coordinates.len() != data.coordinates.len() {
            return Err(format!(
                "{} has {} nodes, but its elements are for {}",
                part.name,
                data.coordinates.len(),
                with_cells.coordinates.len()
            )
            .into());
        }
        part.sections.clone_from(&known.sections);
        (data.topology, data.labels) = (with_cells.topology.clone(), with_cells.labels.clone());
    }
    Ok(())
}
