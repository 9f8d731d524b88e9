//! Making one data set of several pieces.

use std::collections::HashMap;
use std::sync::Arc;

use rayon::prelude::*;

use super::dataset::{self, Array, Coordinates, DataSet};
use super::reading::Allowance;
use crate::base::{Progress, Result};
use crate::data::cells::{Elements, Grid, Lattice, Topology, flatten, unflatten};
use crate::data::{Field, Location, Numbers};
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
    let starts = |location| {
        let mut starts = vec![0];
        pieces.iter().for_each(|piece| starts.push(starts[starts.len() - 1] + piece.count(location)));
        starts
    };
    let (point_starts, cell_starts) = (starts(Location::Point), starts(Location::Cell));
    if point_starts[pieces.len()] > MAX_POINTS {
        return Err(format!("the pieces have more than {MAX_POINTS} points").into());
    }
    let layout = Layout {
        pieces: &pieces,
        point_count: point_starts[pieces.len()],
        cell_count: cell_starts[pieces.len()],
        place: |piece: usize, location, tuple: usize| {
            tuple + if location == Location::Point { point_starts[piece] } else { cell_starts[piece] }
        },
    };
    let mut whole =
        layout.data_set(layout.listed_coordinates(allowance)?, Topology::Listed(Arc::default()), allowance)?;
    whole.piece_starts.clear();
    let mut elements = Elements::default();
    for (index, piece) in pieces.into_iter().enumerate() {
        whole.piece_starts.extend(piece.piece_starts.iter().map(|start| start + cell_starts[index] as u32));
        dataset::append(&mut elements, listed_cells(piece.topology, allowance)?, point_starts[index] as u32)?;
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

/// Where the pieces' points and cells go in the whole.
struct Layout<'a, Place> {
    pieces: &'a [DataSet],
    point_count: usize,
    cell_count: usize,
    place: Place,
}

impl<Place: Fn(usize, Location, usize) -> usize + Sync> Layout<'_, Place> {
    fn data_set(&self, coordinates: Coordinates, topology: Topology, allowance: &Allowance) -> Result<DataSet> {
        let mut group_of = HashMap::new();
        let mut groups: Vec<(&Array, Vec<(usize, Numbers)>)> = Vec::new();
        for (piece, data) in self.pieces.iter().enumerate() {
            for array @ Array { field, .. } in &data.arrays {
                let group = *group_of.entry((&field.name, field.location, field.components)).or_insert(groups.len());
                if group == groups.len() {
                    groups.push((array, Vec::new()));
                }
                groups[group].1.push((piece, field.read(&Progress::default())?.values));
            }
        }
        let merge = |(Array { field, role }, sources): &(&Array, Vec<_>)| {
            let values = self.merge(sources, field.location, field.components, allowance)?;
            Ok(Array { field: Field { values: values.into(), ..field.clone() }, role: *role })
        };
        let arrays = groups.par_iter().map(merge).collect::<Result<_>>()?;
        let warnings = self.pieces.iter().flat_map(|piece| piece.warnings.clone()).collect();
        Ok(DataSet { arrays, warnings, ..DataSet::new(coordinates, topology) })
    }

    fn listed_coordinates(&self, allowance: &Allowance) -> Result<Coordinates> {
        let numbers = |(piece, data): (usize, &DataSet)| match &data.coordinates {
            Coordinates::Listed(numbers) => Ok((piece, numbers.clone())),
            Coordinates::Lattice(lattice) => {
                allowance.spend(data.coordinates.len(), size_of::<[f64; 3]>())?;
                let points = (0..data.coordinates.len()).flat_map(|point| lattice.point(point).to_array());
                Ok((piece, points.collect::<Vec<_>>().into()))
            }
        };
        let sources = self.pieces.iter().enumerate().map(numbers).collect::<Result<Vec<_>>>()?;
        let mut merged = self.merge(&sources, Location::Point, 3, allowance)?;
        // The points in a grid's gaps belong to no cell, but must lie somewhere.
        let first = [0, 1, 2].map(|axis| sources[0].1.get(axis));
        match &mut merged {
            Numbers::F32(values) => fill_gaps(Arc::<Vec<_>>::make_mut(values), first.map(|value| value as f32)),
            Numbers::F64(values) => fill_gaps(Arc::<Vec<_>>::make_mut(values), first),
        }
        Ok(Coordinates::Listed(merged))
    }

    fn merge(
        &self,
        sources: &[(usize, Numbers)],
        location: Location,
        components: usize,
        allowance: &Allowance,
    ) -> Result<Numbers> {
        let count = if location == Location::Point { self.point_count } else { self.cell_count };
        let len = count.saturating_mul(components);
        let is_narrow = sources.iter().all(|(_, numbers)| matches!(numbers, Numbers::F32(_)));
        // The pieces' own values, which these replace, are paid for.
        let paid: usize = sources.iter().map(|(_, numbers)| numbers.len()).sum();
        allowance.spend(len.saturating_sub(paid), if is_narrow { 4 } else { 8 })?;
        Ok(if is_narrow {
            self.scatter(sources, location, components, len, |value| value as f32).into()
        } else {
            self.scatter(sources, location, components, len, |value| value).into()
        })
    }

    fn scatter<T: Copy>(
        &self,
        sources: &[(usize, Numbers)],
        location: Location,
        components: usize,
        len: usize,
        convert: impl Fn(f64) -> T,
    ) -> Vec<T> {
        let mut merged = vec![convert(f64::NAN); len];
        for (piece, numbers) in sources {
            for tuple in 0..numbers.len() / components {
                let start = (self.place)(*piece, location, tuple) * components;
                for (component, slot) in merged[start..start + components].iter_mut().enumerate() {
                    // Where pieces overlap, a ghost's missing value must not replace the real one.
                    let value = numbers.get(tuple * components + component);
                    if !value.is_nan() {
                        *slot = convert(value);
                    }
                }
            }
        }
        merged
    }
}

fn fill_gaps<T: Copy + Into<f64>>(coordinates: &mut [T], filler: [T; 3]) {
    coordinates.as_chunks_mut().0.iter_mut().filter(|point| point[0].into().is_nan()).for_each(|point| *point = filler);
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

    fn place(&self, piece: usize, location: Location, tuple: usize) -> usize {
        let (grid, corner) = self.tiles[piece];
        let size = |grid: &Grid| if location == Location::Point { grid.size } else { grid.cell_size() };
        let place = unflatten(tuple, size(grid));
        flatten([0, 1, 2].map(|axis| place[axis] + corner[axis]), size(&self.whole))
    }

    fn assemble(&self, pieces: &[DataSet], allowance: &Allowance) -> Result<DataSet> {
        let layout = Layout {
            pieces,
            point_count: self.whole.size.iter().product(),
            cell_count: self.whole.cell_size().iter().product(),
            place: |piece, location, tuple| self.place(piece, location, tuple),
        };
        allowance.spend(layout.cell_count, 1)?;
        let mut hidden = vec![true; layout.cell_count];
        for (piece, (grid, _)) in self.tiles.iter().enumerate() {
            for cell in (0..pieces[piece].topology.len()).filter(|&cell| !grid.is_hidden(cell)) {
                hidden[self.place(piece, Location::Cell, cell)] = false;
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
