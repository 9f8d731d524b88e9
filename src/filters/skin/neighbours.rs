//! The cell across each face, which makes the skin of any selection one quick pass.

use std::collections::hash_map::Entry;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::boundary::{each_print, stripes};
use super::face::{each_ring, form};
use crate::base::{Progress, Result};
use crate::data::{Boundary, Cells, Neighbours};

/// The neighbours of all the cells, shown or not, which are found the first time.
pub fn of<'a>(cells: &Cells, boundary: &'a Boundary, progress: &Progress) -> Result<&'a Neighbours> {
    if let Some(neighbours) = boundary.neighbours.get() {
        return Ok(neighbours);
    }
    let neighbours = find(&cells.with_hidden(None), progress)?;
    Ok(boundary.neighbours.get_or_init(|| neighbours))
}

/// The cell and number of each face that waits for its other side, by its print.
type Unpaired = FxHashMap<u64, (u32, u32)>;

fn find(cells: &Cells, progress: &Progress) -> Result<Neighbours> {
    let (mut starts, mut across) = (vec![0], Vec::new());
    for cell in 0..cells.len() {
        progress.check()?;
        let form = form(cells, cell);
        match form.shape() {
            _ if !form.is_volume() => {}
            Some(shape) => across.extend(shape.outline.faces.iter().map(|_| AtomicU32::new(cell as u32))),
            None => each_ring(cells, cell, |_, _| across.push(AtomicU32::new(cell as u32))),
        }
        starts.push(across.len());
    }
    let pair = |unpaired: &mut Unpaired, print: u64, (cell, face): (u32, u32)| match unpaired.entry(print) {
        Entry::Vacant(entry) => drop(entry.insert((cell, face))),
        Entry::Occupied(entry) => {
            let (other, other_face) = entry.remove();
            across[starts[cell as usize] + face as usize].store(other, Relaxed);
            across[starts[other as usize] + other_face as usize].store(cell, Relaxed);
        }
    };
    let pair_stripe = |stripe: std::ops::Range<usize>| {
        let mut unpaired = Unpaired::default();
        for cell in stripe.filter(|&cell| starts[cell] < starts[cell + 1]) {
            progress.check()?;
            each_print(cells, cell, |face, _, print| pair(&mut unpaired, print, (cell as u32, face as u32)));
        }
        Ok(unpaired)
    };
    let mut leftovers = stripes(cells.len()).map(pair_stripe).collect::<Result<Vec<_>>>()?;
    let mut unpaired = leftovers.pop().unwrap_or_default();
    for (print, face) in leftovers.into_iter().flatten() {
        progress.check()?;
        pair(&mut unpaired, print, face);
    }
    Ok(Neighbours { starts, cells: across.into_iter().map(AtomicU32::into_inner).collect() })
}
