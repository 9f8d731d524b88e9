//! Which faces show, now that some cells may be hidden.

use rayon::prelude::*;

use super::face::turn_outward;
use super::neighbours;
use crate::base::{CHUNK, Progress, Result};
use crate::data::cells::{Grid, Topology, flatten};
use crate::data::{Boundary, CellFace, Cells};
use crate::filters::in_runs;

/// The faces to draw, in order. The volume's faces in `openings`, which is in order too, are left out.
pub fn visible_faces(
    cells: &Cells,
    boundary: &Boundary,
    openings: &[CellFace],
    progress: &Progress,
) -> Result<Vec<CellFace>> {
    let mut solid = if boundary.dimensions[3] { solid_faces(cells, boundary, progress)? } else { Vec::new() };
    if !boundary.dimensions[2] {
        return Ok(solid);
    }
    let dimensions = super::Form::dimensions();
    let free = in_runs(cells.len(), progress, |run| {
        let is_free =
            |&cell: &usize| dimensions[usize::from(cells.cell_type(cell))] == Some(2) && cells.carrier(cell).is_none();
        run.filter(is_free).map(|cell| CellFace::new(cell, 0)).collect::<Vec<_>>()
    })?;
    let mut faces = free.concat();
    if !boundary.dimensions[3] {
        return Ok(faces);
    }

    let is_shown = |face: CellFace| !cells.is_hidden(face.cell as usize);
    let mut is_covered = vec![false; solid.len()];
    for covers in boundary.covers_by_surface().filter(|covers| is_shown(covers[0].surface)) {
        progress.check()?;
        match covers.iter().find_map(|cover| Some((cover.surface, solid.binary_search(&cover.carrier).ok()?))) {
            Some((surface, index)) => {
                faces.extend((!std::mem::replace(&mut is_covered[index], true)).then_some(surface))
            }
            // A surface inside the volume can be seen through an opening.
            None if !openings.is_empty() || !covers.iter().any(|cover| is_shown(cover.carrier)) => {
                faces.push(covers[0].surface);
            }
            None => {}
        }
    }
    let mut is_covered = is_covered.into_iter();
    solid.retain(|face| is_covered.next() == Some(false) && openings.binary_search(face).is_err());
    faces.extend(solid);
    faces.par_sort();
    Ok(faces)
}

/// The faces of the shown volume cells that touch no other shown one.
fn solid_faces(cells: &Cells, boundary: &Boundary, progress: &Progress) -> Result<Vec<CellFace>> {
    let hidden = match (&cells.topology, &cells.hidden) {
        (Topology::Grid(grid), _) => return turn_outward(cells, grid_faces(cells, grid, progress)?, progress),
        (_, None) => return Ok(boundary.outer.clone()),
        (_, Some(hidden)) => hidden.as_slice(),
    };
    let is_shown = |face: &CellFace| !hidden[face.cell as usize];
    let mut faces: Vec<_> = boundary.outer.iter().copied().filter(is_shown).collect();
    let seams = boundary.seams.par_iter().with_min_len(CHUNK).filter(|[a, b]| is_shown(a) != is_shown(b));
    faces.par_extend(seams.map(|[a, b]| if is_shown(a) { *a } else { *b }));

    // Hiding only patches should not wait for the table.
    let is_hidden_solid = |cell: usize| hidden[cell] && super::Form::of(cells.topology.cell_type(cell), 0).is_volume();
    if (0..cells.len()).any(is_hidden_solid) {
        let neighbours = neighbours::of(cells, boundary, progress)?;
        let revealed = in_runs(cells.len(), progress, |run| {
            let mut revealed = Vec::new();
            for cell in run.filter(|&cell| !hidden[cell]) {
                for (face, &neighbour) in neighbours.of(cell).iter().enumerate() {
                    if hidden[neighbour as usize] {
                        revealed.push(CellFace::new(cell, face));
                    }
                }
            }
            revealed
        })?;
        faces.extend(turn_outward(cells, revealed.concat(), progress)?);
    }
    faces.sort();
    faces.dedup();
    Ok(faces)
}

fn grid_faces(cells: &Cells, grid: &Grid, progress: &Progress) -> Result<Vec<CellFace>> {
    let size = grid.cell_size();
    let strides = [1, size[0], size[0] * size[1]];
    let is_whole = grid.hidden.is_none() && cells.hidden.is_none();
    let is_hidden = |cell: usize| grid.is_hidden(cell) || cells.is_hidden(cell);
    let row_faces = |row: usize| {
        progress.check()?;
        let (j, k) = (row % size[1], row / size[1]);
        let is_buried = is_whole && (1..size[1] - 1).contains(&j) && (1..size[2] - 1).contains(&k);
        let step = if is_buried { (size[0] - 1).max(1) } else { 1 };
        let mut faces = Vec::new();
        for place in (0..size[0]).step_by(step).map(|i| [i, j, k]) {
            let cell = flatten(place, size);
            if is_hidden(cell) {
                continue;
            }
            for axis in 0..3 {
                if place[axis] == 0 || is_hidden(cell - strides[axis]) {
                    faces.push(CellFace::new(cell, 2 * axis));
                }
                if place[axis] + 1 == size[axis] || is_hidden(cell + strides[axis]) {
                    faces.push(CellFace::new(cell, 2 * axis + 1));
                }
            }
        }
        Ok(faces)
    };
    Ok((0..size[1] * size[2]).into_par_iter().map(row_faces).collect::<Result<Vec<_>>>()?.concat())
}
