//! The nodes, element blocks, side sets and node sets of an Exodus file.

use std::collections::HashSet;
use std::ops::Range;

use super::elements::{Kind, Side};
use crate::base::{Error, Result};
use crate::data::cells::{Elements, cell_type};
use crate::data::{Labels, Members, Numbers, SetKind};
use crate::formats::results::dataset::{self, DataSet};
use crate::formats::results::solvers::assemble::{self, Lists, Sets, count_from_zero};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::store::Stored;
use crate::formats::results::solvers::store::netcdf::NetCdf;

/// The blocks and sets are in the file's order, which their variables go by.
pub struct Mesh {
    pub data: DataSet,
    pub blocks: Vec<Range<usize>>,
    /// The cell that stands for each side.
    pub side_sets: Vec<Vec<u32>>,
    pub node_sets: Vec<Vec<u32>>,
}

struct Reader<'a> {
    file: &'a NetCdf,
    budget: &'a Budget,
    elements: Elements,
    /// The cells of each block, and what they are unless they are polygons, polyhedra or unknown.
    blocks: Vec<(Range<usize>, Option<Kind>)>,
    /// The element that each side's cell is a side of.
    parents: Vec<u32>,
    /// The faces of all the face blocks, once a polyhedron has asked for them.
    faces: Option<Lists>,
    warnings: Vec<String>,
}

impl Mesh {
    pub fn read(file: &NetCdf, budget: &Budget) -> Result<Self> {
        let axes = axes(file)?.iter().map(|axis| axis.numbers(budget)).collect::<Result<Vec<_>>>()?;
        let is_level = |z: &Numbers| (0..z.len()).all(|node| z.get(node) == z.get(0));
        let is_flat = axes.get(2).is_none_or(is_level);
        let coordinates = assemble::points_from_axes(axes, budget)?;
        budget.progress.report(0.3)?;

        let (elements, blocks, parents, warnings) = Default::default();
        let mut reader = Reader { file, budget, elements, blocks, parents, faces: None, warnings };
        let mut sets = Sets::default();
        for (name, number) in reader.names("eb", "Block", "connect")?.iter().zip(1..) {
            let cells = reader.add_block(number, is_flat).map_err(|fault| fault.during(name))?;
            sets.add(name, "block", SetKind::Block, assemble::run_members(cells));
        }
        let element_count = reader.elements.types.len();
        let mut side_sets = Vec::new();
        for (name, number) in reader.names("ss", "Side set", "elem_ss")?.iter().zip(1..) {
            let cells = reader.add_side_set(number).map_err(|fault| fault.during(name))?;
            let has_elements = cells.iter().any(|&cell| (cell as usize) < element_count);
            let kind = if has_elements { SetKind::Selection } else { SetKind::Patch };
            sets.add(name, "side set", kind, Members::of_cells(cells.clone()));
            side_sets.push(cells);
        }
        let mut node_sets = Vec::new();
        for (name, number) in reader.names("ns", "Node set", "node_ns")?.iter().zip(1..) {
            let nodes = reader.numbers(&format!("node_ns{number}"))?;
            if nodes.iter().any(|&node| node as usize >= coordinates.len()) {
                return Err(format!("{name} has a node that is not among the {} nodes", coordinates.len()).into());
            }
            sets.add(name, "node set", SetKind::Selection, assemble::point_members(nodes.clone()));
            node_sets.push(nodes);
        }
        budget.progress.report(0.7)?;

        let mut cells = reader.labels("elem_num_map", element_count)?;
        reader.parents.iter().for_each(|&parent| cells.push(cells[parent as usize]));
        let labels = Labels {
            points: Some(reader.labels("node_num_map", coordinates.len())?.into()),
            cells: Some(cells.into()),
        };
        let data = assemble::unstructured(coordinates, reader.elements)?;
        let data = DataSet { sets: sets.all, labels, warnings: reader.warnings, ..data };
        Ok(Self { data, blocks: reader.blocks.into_iter().map(|(cells, _)| cells).collect(), side_sets, node_sets })
    }
}

/// The nodes' coordinates along each axis, which old files hold in one variable.
fn axes(file: &NetCdf) -> Result<Vec<Stored>> {
    let apart = ["coordx", "coordy", "coordz"]
        .iter()
        .map_while(|name| file.array(name).transpose())
        .collect::<Result<Vec<_>>>()?;
    if !apart.is_empty() {
        return Ok(apart);
    }
    let all = file.array("coord")?.ok_or("it is not an Exodus file: there is no variable coord or coordx")?;
    (0..all.row_count().min(3)).map(|axis| all.at(axis)).collect()
}

impl Reader<'_> {
    /// The names of the blocks or sets whose variables begin with `prefix`. One without a name is called by its id.
    fn names(&self, prefix: &str, what: &str, members: &str) -> Result<Vec<String>> {
        let ids = self.file.array(&format!("{prefix}_prop1"))?.map(|ids| ids.labels(self.budget)).transpose()?;
        let ids = match ids {
            Some(ids) => ids,
            None => {
                let all: HashSet<_> = self.file.names()?.into_iter().collect();
                (1..).take_while(|number| all.contains(&format!("{members}{number}"))).collect()
            }
        };
        self.budget.spend(ids.len(), 1 << 10)?;
        let names = self.file.array(&format!("{prefix}_names"))?.map(|names| names.texts(self.budget)).transpose()?;
        let mut names = names.into_iter().flatten();
        Ok(ids
            .iter()
            .map(|id| names.next().filter(|name| !name.is_empty()).unwrap_or_else(|| format!("{what} {id}")))
            .collect())
    }

    /// A list of nodes, elements or faces. An empty block or set has no variable.
    fn numbers(&self, name: &str) -> Result<Vec<u32>> {
        self.file.array(name)?.map_or(Ok(Vec::new()), |list| Ok(count_from_zero(list.read(self.budget)?, 1)))
    }

    fn labels(&self, map: &str, count: usize) -> Result<Vec<i64>> {
        match self.file.array(map)?.filter(|map| map.len() == count) {
            Some(map) => map.labels(self.budget),
            None => Ok((1..=count as i64).collect()),
        }
    }

    /// Lists of the sizes that `sizes` holds.
    fn lists(&self, items: &str, sizes: &str) -> Result<Lists> {
        Lists::new(assemble::offsets_of(&self.file.require(sizes)?.read(self.budget)?)?, self.numbers(items)?)
    }

    fn add_block(&mut self, number: usize, is_flat: bool) -> Result<Range<usize>> {
        let [connect, faces, sizes] = ["connect", "facconn", "ebepecnt"].map(|name| format!("{name}{number}"));
        let name = self.file.text(&connect, "elem_type").unwrap_or_default();
        let mut kind = None;
        let cells = match self.file.array(&connect)?.filter(|nodes| nodes.len() > 0) {
            None if self.file.array(&faces)?.is_some() => self.polyhedra(&self.lists(&faces, &sizes)?)?,
            None => Elements::default(),
            Some(_) if name.eq_ignore_ascii_case("nsided") => {
                self.lists(&connect, &sizes)?.into_cells(cell_type::POLYGON)
            }
            Some(nodes) => {
                let (size, mut numbers) = (nodes.row_len(), self.numbers(&connect)?);
                kind = Kind::of(&name, size, is_flat);
                match kind {
                    Some(kind) => {
                        if kind.nodes < size {
                            numbers =
                                numbers.chunks_exact(size).flat_map(|nodes| &nodes[..kind.nodes]).copied().collect();
                        }
                        assemble::uniform_cells(kind.cell_type, kind.nodes, kind.order, numbers)?
                    }
                    None => {
                        let what = format!("elements of the type {name:?} with {size} nodes are not drawn");
                        self.warnings.push(format!("{what} (the file has {})", nodes.row_count()));
                        assemble::uniform_cells(cell_type::EMPTY, size, &[], numbers)?
                    }
                }
            }
        };
        let start = self.elements.types.len();
        dataset::append(&mut self.elements, cells, 0)?;
        self.blocks.push((start..self.elements.types.len(), kind));
        Ok(start..self.elements.types.len())
    }

    fn polyhedra(&mut self, cells: &Lists) -> Result<Elements> {
        let faces = self.faces.take().map_or_else(|| self.face_blocks(), Ok)?;
        let mut elements = Elements::default();
        for cell in 0..cells.len() {
            assemble::push_polyhedron(&mut elements, faces.face_stream(cells.at(cell).iter().copied(), self.budget)?);
        }
        self.faces = Some(faces);
        Ok(elements)
    }

    fn face_blocks(&self) -> Result<Lists> {
        let (mut sizes, mut nodes) = (Vec::new(), Vec::new());
        for number in 1.. {
            let name = format!("fbconn{number}");
            let Some(block) = self.file.array(&name)? else { break };
            nodes.extend(self.numbers(&name)?);
            match self.file.array(&format!("fbepecnt{number}"))? {
                Some(own) => sizes.extend(own.read::<u32>(self.budget)?),
                None => sizes.extend(std::iter::repeat_n(block.row_len() as u32, block.row_count().min(block.len()))),
            }
        }
        Lists::new(assemble::offsets_of(&sizes)?, nodes)
    }

    /// Adds a cell on each side, and gives them.
    fn add_side_set(&mut self, number: usize) -> Result<Vec<u32>> {
        let (elements, sides) =
            (self.numbers(&format!("elem_ss{number}"))?, self.numbers(&format!("side_ss{number}"))?);
        if elements.len() != sides.len() {
            return Err(format!("it has {} elements, but {} sides", elements.len(), sides.len()).into());
        }
        self.budget.spend(sides.len(), size_of::<[u32; 12]>())?;
        let add = |(&element, &side): (&u32, &u32)| {
            let cell = element as usize;
            let missing =
                || Error::new(format!("element {} has no side {}", element.wrapping_add(1), side.wrapping_add(1)));
            let (_, kind) =
                self.blocks.get(self.blocks.partition_point(|(cells, _)| cells.end <= cell)).ok_or_else(missing)?;
            let own = self.elements.nodes(cell);
            let (cell_type, nodes): (_, Vec<_>) = match (kind, self.elements.types[cell]) {
                (Some(kind), _) => match kind.side(side.wrapping_add(1)).ok_or_else(missing)? {
                    Side::Whole => return Ok(element),
                    Side::Part(cell_type, places) => {
                        (cell_type, places.iter().map(|&at| own[usize::from(at)]).collect())
                    }
                },
                (None, cell_type::POLYHEDRON) => (
                    cell_type::POLYGON,
                    self.elements.polyhedron_faces(cell).nth(side as usize).ok_or_else(missing)?.to_vec(),
                ),
                (None, cell_type::POLYGON) if (side as usize) < own.len() => {
                    (cell_type::POLY_LINE, [0, 1].map(|end| own[(side as usize + end) % own.len()]).to_vec())
                }
                (None, _) => return Ok(element),
            };
            self.budget.spend(nodes.len(), size_of::<u32>())?;
            self.elements.push(cell_type, nodes);
            self.parents.push(element);
            Ok(self.elements.types.len() as u32 - 1)
        };
        elements.iter().zip(&sides).map(add).collect()
    }
}
