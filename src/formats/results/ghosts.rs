//! Blanked points and cells, and the ghost cells that repeat another piece's.

use std::sync::Arc;

use rayon::prelude::*;

use super::dataset::{DataSet, FACE_BYTES};
use super::reading::Allowance;
use crate::base::{Progress, Result};
use crate::data::cells::{Grid, Topology, cell_type};
use crate::data::{Field, Location, Numbers, Storage};

/// Flags of `vtkDataSetAttributes`.
const HIDDEN_POINT: u8 = 2;
const DUPLICATE_REFINED_OR_HIDDEN_CELL: u8 = 1 | 8 | 32;

/// Acts on a data set's ghost arrays, and removes them.
pub fn apply(data: &mut DataSet, allowance: &Allowance) -> Result<()> {
    let is_ghost = |field: &Field| matches!(field.name.as_str(), "vtkGhostType" | "vtkGhostLevels");
    let ghosts: Vec<_> = data.arrays.extract_if(.., |array| is_ghost(&array.field)).collect();
    for field in ghosts.into_iter().map(|array| array.field) {
        // Before VTK 6.3 the array held the number of each ghost layer.
        let mask = match (field.name == "vtkGhostType", field.location) {
            (true, Location::Point) => HIDDEN_POINT,
            (true, _) => DUPLICATE_REFINED_OR_HIDDEN_CELL,
            (false, Location::Point) => 0,
            (false, _) => u8::MAX,
        };
        let flags = field.read(&Progress::default())?;
        let is_hidden = |tuple: usize| flags.component(tuple, 0) as u8 & mask != 0;
        hide(data, field.location, (0..flags.tuple_count()).into_par_iter().map(is_hidden).collect());
    }
    // Holes add to a grid's skin, wherever a hidden cell is next to one that shows.
    if let Topology::Grid(grid @ Grid { hidden: Some(hidden), .. }) = &data.topology {
        let [columns, rows, _] = grid.cell_size();
        let walls = |stride: usize| hidden.par_iter().zip(&hidden[stride..]).filter(|(a, b)| a != b).count();
        allowance.spend([1, columns, columns * rows].map(walls).iter().sum(), FACE_BYTES)?;
    }
    Ok(())
}

/// Hides points with their cells, or cells. Their values are often rubbish, and so become missing.
pub fn hide(data: &mut DataSet, location: Location, hidden: Vec<bool>) {
    if !hidden.contains(&true) {
        return;
    }
    let hidden = Arc::new(hidden);
    for field in data.arrays.iter_mut().map(|array| &mut array.field).filter(|field| field.location == location) {
        match &mut field.values {
            Storage::Read(numbers) => blank_numbers(numbers, &hidden),
            Storage::Deferred(_) => {
                let (own, hidden) = (field.values.clone(), hidden.clone());
                field.values = Storage::deferred(move |progress| {
                    let mut numbers = own.fetch(progress)?;
                    blank_numbers(&mut numbers, &hidden);
                    Ok(numbers)
                });
            }
        }
    }
    if location == Location::Point {
        let has_hidden_point = |cell| data.topology.nodes(cell).iter().any(|&node| hidden[node as usize]);
        let cells = (0..data.topology.len()).into_par_iter().map(has_hidden_point).collect();
        return hide(data, Location::Cell, cells);
    }
    match &mut data.topology {
        Topology::Listed(elements) => blank(&mut Arc::make_mut(elements).types, &hidden, cell_type::EMPTY),
        Topology::Grid(grid) => {
            let either = hidden.iter().enumerate().map(|(cell, &is_hidden)| is_hidden || grid.is_hidden(cell));
            grid.hidden = Some(Arc::new(either.collect()));
        }
    }
}

fn blank_numbers(numbers: &mut Numbers, hidden: &[bool]) {
    match numbers {
        Numbers::F32(values) => blank(Arc::<Vec<_>>::make_mut(values), hidden, f32::NAN),
        Numbers::F64(values) => blank(Arc::<Vec<_>>::make_mut(values), hidden, f64::NAN),
    }
}

fn blank<T: Copy>(values: &mut [T], hidden: &[bool], blank: T) {
    let tuples = values.chunks_mut(values.len() / hidden.len());
    tuples.zip(hidden).filter(|&(_, &is_hidden)| is_hidden).for_each(|(tuple, _)| tuple.fill(blank));
}
