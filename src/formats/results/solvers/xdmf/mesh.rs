//! One mesh from the grids of a step, several of which may be the same mesh written again.

use std::collections::HashMap;

use super::document::{Files, Node};
use super::grid::Shape;
use super::item::Item;
use crate::base::{Result, mix_bits};
use crate::data::cells::Topology;
use crate::data::{Location, Members, Numbers, SetKind, Shared};
use crate::formats::results::dataset::{Coordinates, DataSet};
use crate::formats::results::solvers::assemble::{self, Joined, Sets, Tuples};
use crate::formats::results::solvers::budget::Budget;

pub struct Mesh {
    pub joined: Joined,
    /// That of each grid.
    places: Vec<Place>,
}

#[derive(Clone)]
struct Place {
    piece: usize,
    /// Which of the piece's cells the grid's are, unless they are all of them in order.
    cells: Option<Shared<u32>>,
}

impl Mesh {
    pub fn read(files: &Files, grids: &[&Node], shapes: &[Shape], keys: &[String], budget: &Budget) -> Result<Self> {
        let (mut pieces, mut names, mut places) = (Vec::<DataSet>::new(), Vec::new(), Vec::new());
        let (mut by_key, mut by_points) = (HashMap::<_, Place>::new(), HashMap::<_, Vec<usize>>::new());
        for ((grid, shape), key) in grids.iter().zip(shapes).zip(keys) {
            if !by_key.contains_key(key) {
                let data = shape.read(budget)?;
                let alike = by_points.entry(print(&data.coordinates)).or_default();
                let known =
                    alike.iter().find_map(|&piece| Some(Place { piece, cells: within(&data, &pieces[piece])? }));
                let place = known.unwrap_or_else(|| {
                    alike.push(pieces.len());
                    pieces.push(data);
                    names.push(grid.attribute("Name").map_or_else(|| format!("Grid {}", pieces.len()), str::to_owned));
                    Place { piece: pieces.len() - 1, cells: None }
                });
                by_key.insert(key, place);
            }
            places.push(by_key[key].clone());
        }
        let mut mesh = Self { joined: Joined::new(pieces, budget)?, places };
        let mut sets = Sets::default();
        for (piece, name) in names.iter().enumerate().filter(|_| names.len() > 1) {
            sets.add(name, "grid", SetKind::Block, assemble::run_members(mesh.joined.span(piece, Location::Cell)));
        }
        for (index, grid) in grids.iter().enumerate() {
            for set in files.children(grid, &["Set"], budget)? {
                let location = match set.keyword(&["SetType", "Type"], "NODE").as_str() {
                    "NODE" => Location::Point,
                    "CELL" => Location::Cell,
                    _ => continue,
                };
                let (tuples, ids) =
                    (mesh.tuples(index, location), Item::only(files, &set, budget)?.read::<u32>(budget)?);
                let members = ids.iter().map(|&id| tuples.get(id as usize)).collect::<Option<Vec<_>>>();
                let members = members.ok_or_else(|| set.fault("the Set has a member that its Grid lacks"))?;
                let members = if location == Location::Point {
                    assemble::point_members(members)
                } else {
                    Members::of_cells(members)
                };
                sets.add(set.attribute("Name").unwrap_or("Set"), "set", SetKind::Selection, members);
            }
        }
        mesh.joined.mesh.sets = sets.all;
        Ok(mesh)
    }

    /// Where a grid's points or cells are in the whole.
    pub fn tuples(&self, grid: usize, location: Location) -> Tuples {
        let Place { piece, cells } = &self.places[grid];
        let span = self.joined.span(*piece, location);
        match cells.as_ref().filter(|_| location == Location::Cell) {
            Some(cells) => Tuples::Listed(cells.iter().map(|cell| cell + span.start as u32).collect()),
            None => Tuples::Run(span),
        }
    }
}

/// A number that the same points have in common, and others hardly ever.
fn print(coordinates: &Coordinates) -> u64 {
    let sample = |print: u64, value: f64| mix_bits(print ^ value.to_bits());
    match coordinates {
        Coordinates::Listed(all) => {
            (0..all.len()).step_by(1 + all.len() / 100).map(|at| all.get(at)).fold(all.len() as u64, sample)
        }
        Coordinates::Lattice(lattice) => lattice.axes.iter().flatten().copied().fold(0, sample),
    }
}

/// Whether a grid has the points of `piece` and only cells of it, as FEniCS's further fields and cell tags have.
///
/// Gives those cells, unless they are all of them in order.
fn within(grid: &DataSet, piece: &DataSet) -> Option<Option<Shared<u32>>> {
    let has_same_points = match (&grid.coordinates, &piece.coordinates) {
        (Coordinates::Listed(Numbers::F32(a)), Coordinates::Listed(Numbers::F32(b))) => a == b,
        (Coordinates::Listed(Numbers::F64(a)), Coordinates::Listed(Numbers::F64(b))) => a == b,
        (Coordinates::Lattice(a), Coordinates::Lattice(b)) => a.axes == b.axes,
        _ => false,
    };
    let (own, theirs) = match (&grid.topology, &piece.topology) {
        (Topology::Grid(a), Topology::Grid(b)) => return (has_same_points && a.size == b.size).then_some(None),
        (Topology::Listed(a), Topology::Listed(b)) if has_same_points => (a, b),
        _ => return None,
    };
    if (&own.types, &own.connectivity) == (&theirs.types, &theirs.connectivity) {
        return Some(None);
    }
    if !theirs.types.contains(own.types.first()?) {
        return None;
    }
    let print = |nodes: &[u32]| nodes.iter().fold(0_u64, |print, &node| print.wrapping_add(mix_bits(node.into())));
    let cells: rustc_hash::FxHashMap<_, _> =
        (0..theirs.types.len()).map(|cell| (print(theirs.nodes(cell)), cell as u32)).collect();
    let found =
        (0..own.types.len()).map(|cell| cells.get(&print(own.nodes(cell))).copied()).collect::<Option<Vec<_>>>()?;
    Some(Some(found.into()))
}
