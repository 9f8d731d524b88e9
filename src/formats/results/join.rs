//! Making one data set of several pieces.

use std::sync::Arc;

use super::dataset::{self, Coordinates, DataSet};
use super::layout::{Layout, Placement};
use super::reading::Allowance;
use crate::base::Result;
use crate::data::cells::{Elements, Grid, Lattice, Topology};
use crate::data::{Location, Members};
use crate::formats::limits::MAX_POINTS;

/// Joins the pieces of one data set. Those of a grid stay a grid, unless much of it is absent.
pub fn join_pieces(mut pieces: Vec<DataSet>, allowance: &Allowance) -> Result<DataSet> {
    pieces.retain(|piece| piece.coordinates.len() > 0);
    match Tiling::of(&pieces) {
        Some(tiling) if pieces.len() > 1 => tiling.assemble(&pieces, allowance),
        _ => join(pieces, allowance),
    }
}

/// Puts data sets side by side. An array that a piece lacks is missing there.
pub fn join(mut pieces: Vec<DataSet>, allowance: &Allowance) -> Result<DataSet> {
    pieces.retain(|piece| piece.coordinates.len() > 0);
    if pieces.len() < 2 {
        return Ok(pieces.pop().unwrap_or_else(DataSet::empty));
    }
    concatenate(pieces, allowance)
}

fn concatenate(pieces: Vec<DataSet>, allowance: &Allowance) -> Result<DataSet> {
    let (mut starts, mut counts) = (Vec::new(), [0; 3]);
    for piece in &pieces {
        starts.push(counts);
        counts = [Location::Point, Location::Cell, Location::Corner].map(|at| counts[at as usize] + piece.count(at));
    }
    if counts[0] > MAX_POINTS {
        return Err(format!("the pieces have more than {MAX_POINTS} points").into());
    }
    let placements = starts.iter().map(|&starts| Placement::From(starts)).collect();
    let layout = Layout { pieces: &pieces, counts, placements };
    let mut whole =
        layout.data_set(layout.listed_coordinates(allowance)?, Topology::Listed(Arc::default()), allowance)?;
    let mut elements = Elements::default();
    for (piece, starts) in pieces.into_iter().zip(starts) {
        let [first_point, first_cell, _] = starts.map(|start| start as u32);
        dataset::append(&mut elements, listed_cells(piece.topology, allowance)?, first_point)?;
        for mut set in piece.sets {
            match &mut set.members {
                Members::Cells(runs) => {
                    runs.iter_mut().for_each(|run| *run = run.start + first_cell..run.end + first_cell)
                }
                Members::Points(points) => points.iter_mut().for_each(|point| *point += first_point),
            }
            whole.sets.push(set);
        }
    }
    Ok(DataSet { topology: Topology::Listed(Arc::new(elements)), ..whole })
}

fn listed_cells(topology: Topology, allowance: &Allowance) -> Result<Elements> {
    if let Topology::Listed(elements) = topology {
        return Ok(Arc::unwrap_or_clone(elements));
    }
    allowance.spend(topology.len(), size_of::<[u32; 10]>())?;
    let mut elements = Elements::default();
    (0..topology.len()).for_each(|cell| elements.push(topology.cell_type(cell), topology.nodes(cell).iter().copied()));
    Ok(elements)
}

/// Grids that fill a larger one.
struct Tiling<'a> {
    start: [i64; 3],
    whole: Grid,
    /// Each piece's grid, and where it begins in the whole.
    tiles: Vec<(&'a Grid, [usize; 3])>,
}

impl<'a> Tiling<'a> {
    fn of(pieces: &'a [DataSet]) -> Option<Self> {
        let grid = |piece: &'a DataSet| match &piece.topology {
            Topology::Grid(grid) => Some(grid),
            Topology::Listed(_) => None,
        };
        let has_corner_data =
            |piece: &DataSet| piece.arrays.iter().any(|array| array.field.location == Location::Corner);
        if pieces.iter().any(|piece| !piece.sets.is_empty() || has_corner_data(piece)) {
            return None;
        }
        let grids = pieces.iter().map(grid).collect::<Option<Vec<_>>>()?;
        let start = pieces.iter().map(|piece| piece.grid_start).reduce(|a, b| [0, 1, 2].map(|k| a[k].min(b[k])))?;
        let corners = pieces.iter().map(|piece| [0, 1, 2].map(|k| (piece.grid_start[k] - start[k]) as usize));
        let tiles: Vec<_> = grids.into_iter().zip(corners).collect();
        let size = [0, 1, 2].map(|k| tiles.iter().map(|(grid, corner)| corner[k] + grid.size[k]).fold(1, usize::max));
        let points = size.iter().fold(1, |product: usize, &side| product.saturating_mul(side));
        let is_filled = points <= pieces.iter().map(|piece| piece.coordinates.len()).sum::<usize>().min(MAX_POINTS);
        let is_alike = tiles.iter().all(|(grid, _)| grid.size.map(|side| side > 1) == size.map(|side| side > 1));
        // Some writers give every piece the same extent and its own points.
        let mut corners: Vec<_> = tiles.iter().map(|&(grid, corner)| (corner, grid.size)).collect();
        corners.sort_unstable();
        let is_distinct = corners.array_windows().all(|[a, b]| a != b);
        (is_filled && is_alike && is_distinct).then_some(Self { start, whole: Grid { size, hidden: None }, tiles })
    }

    fn assemble(&self, pieces: &[DataSet], allowance: &Allowance) -> Result<DataSet> {
        let counts = [self.whole.size.iter().product(), self.whole.cell_size().iter().product(), 0];
        let placement = |&(grid, corner): &(&Grid, _)| Placement::Tile {
            sizes: [grid, &self.whole].map(|grid| [grid.size, grid.cell_size()]),
            corner,
        };
        let layout = Layout { pieces, counts, placements: self.tiles.iter().map(placement).collect() };
        allowance.spend(counts[1], 1)?;
        let mut hidden = vec![true; counts[1]];
        for (piece, (grid, _)) in self.tiles.iter().enumerate() {
            for cell in (0..pieces[piece].topology.len()).filter(|&cell| !grid.is_hidden(cell)) {
                hidden[layout.placements[piece].place(Location::Cell, cell)] = false;
            }
        }
        let grid = Grid { size: self.whole.size, hidden: hidden.contains(&true).then(|| hidden.into()) };
        let coordinates = match self.lattice(pieces) {
            Some(lattice) => Coordinates::Lattice(lattice),
            None => layout.listed_coordinates(allowance)?,
        };
        Ok(DataSet { grid_start: self.start, ..layout.data_set(coordinates, Topology::Grid(grid), allowance)? })
    }

    /// The lattice that all the pieces lie on, if there is one.
    fn lattice(&self, pieces: &[DataSet]) -> Option<Lattice> {
        let mut axes = self.whole.size.map(|side| vec![f64::NAN; side]);
        let mut transform = None;
        for (piece, (_, corner)) in pieces.iter().zip(&self.tiles) {
            let Coordinates::Lattice(lattice) = &piece.coordinates else { return None };
            if *transform.get_or_insert(lattice.point_from_axes) != lattice.point_from_axes {
                return None;
            }
            for (axis, coordinates) in lattice.axes.iter().enumerate() {
                axes[axis][corner[axis]..][..coordinates.len()].copy_from_slice(coordinates);
            }
        }
        let point_from_axes = transform.filter(|_| axes.iter().flatten().all(|coordinate| !coordinate.is_nan()))?;
        Some(Lattice { axes, point_from_axes })
    }
}
