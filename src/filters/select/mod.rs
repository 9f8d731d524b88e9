//! Showing only some of a model's cells.

mod parts;
mod primitives;

use std::sync::Arc;

use self::parts::{Choice, Choices};
use super::{in_runs, skin};
use crate::base::{Progress, Result};
use crate::data::{Boundary, CellFace, Cells, Location, Mesh, Model, Numbers, Shared};

/// Which cells are shown.
#[derive(Clone, Debug, Default)]
pub struct Selection {
    /// Sets by name, each hidden or expressly shown. A cell is hidden if it is in a hidden set and in no shown one.
    /// Where all the sets are listed and some are shown, the cells that are in no set are hidden too.
    pub parts: Vec<(String, bool)>,
    pub threshold: Option<Threshold>,
}

/// Keeps the cells that have any value within `range`, its ends included.
#[derive(Clone, Debug)]
pub struct Threshold {
    pub location: Location,
    pub values: Numbers,
    pub range: [f64; 2],
}

impl Threshold {
    /// Whether each tuple is within the range.
    fn passes(&self, progress: &Progress) -> Result<Vec<bool>> {
        let [low, high] = [self.range[0].min(self.range[1]), self.range[0].max(self.range[1])];
        let runs = in_runs(self.values.len(), progress, |run| -> Vec<_> {
            match &self.values {
                // Rounding the ends as the values were keeps a stored 0.1 within a range that ends at 0.1.
                Numbers::F32(values) => {
                    values[run].iter().map(|value| (low as f32..=high as f32).contains(value)).collect()
                }
                Numbers::F64(values) => values[run].iter().map(|value| (low..=high).contains(value)).collect(),
            }
        })?;
        Ok(runs.concat())
    }

    /// Whether each cell has no value within the range.
    fn fails(&self, cells: &Cells, progress: &Progress) -> Result<Vec<bool>> {
        let passes = self.passes(progress)?;
        let passes = |tuple: usize| passes.get(tuple) == Some(&true);
        let fails = |cell: usize| match self.location {
            Location::Point => !cells.nodes(cell).iter().fold(false, |any, &point| any | passes(point as usize)),
            Location::Cell => !passes(cell),
            Location::Corner => !cells.corners(cell).any(passes),
        };
        Ok(in_runs(cells.len(), progress, |run| run.map(fails).collect::<Vec<_>>())?.concat())
    }

    fn is_missing(&self, cells: &Cells, cell: usize) -> bool {
        let is_missing = |tuple: usize| tuple >= self.values.len() || self.values.get(tuple).is_nan();
        match self.location {
            Location::Point => cells.nodes(cell).iter().all(|&point| is_missing(point as usize)),
            Location::Cell => is_missing(cell),
            Location::Corner => cells.corners(cell).all(is_missing),
        }
    }
}

/// `model`, as it was read, with the surface, lines and points of the selected cells. The others become hidden.
///
/// A hidden patch leaves an opening, unless the volume beneath is expressly shown or there is a threshold.
pub fn selected(model: &Model, selection: &Selection, progress: &Progress) -> Result<Model> {
    let threshold = selection.threshold.as_ref();
    let Some(cells) = &model.cells else {
        return threshold.map_or_else(|| Ok(model.clone()), |threshold| primitives::within(model, threshold, progress));
    };
    let choices = Choices::new(&model.sets, &selection.parts, cells);
    if choices.is_all() && threshold.is_none() {
        return Ok(model.clone());
    }
    let (cells, boundary) = skin::with_boundary(cells.clone(), progress)?;
    let (hidden, openings) = hidden_cells(&cells, &boundary, &choices, threshold, progress)?;
    let cells = cells.with_hidden(Some(hidden.into()));
    let surface = if boundary.dimensions[3] {
        let faces = skin::visible_faces(&cells, &boundary, &openings, progress)?;
        with_looks_of(model, model.with_geometry(skin::surface(&cells, &faces, progress)?))
    } else {
        primitives::retained(model, |primitive| !cells.is_hidden(model.links.cell(primitive)), progress)?
    };
    Ok(Model {
        lines: skin::lines(&cells, &boundary, &[], progress)?,
        points: skin::points(&cells, &boundary, &[], &choices.points, progress)?,
        cells: Some(cells),
        ..surface
    })
}

/// Whether each cell is hidden, and the faces that hidden patches leave open.
fn hidden_cells(
    cells: &Cells,
    boundary: &Boundary,
    choices: &Choices,
    threshold: Option<&Threshold>,
    progress: &Progress,
) -> Result<(Vec<bool>, Vec<CellFace>)> {
    let mut hidden =
        threshold.map_or_else(|| Ok(vec![false; cells.len()]), |threshold| threshold.fails(cells, progress))?;
    hidden.iter_mut().zip(&choices.cells).for_each(|(is_hidden, choice)| *is_hidden |= choice.is_hidden());
    for &cell in &boundary.attached {
        hidden[cell as usize] |= choices.of(cell) != Choice::Shown;
    }
    // A patch goes with the cells beneath it, unless that would leave nothing of a model whose volume is hidden.
    let has_carriers = boundary.covers.iter().any(|cover| !choices.of(cover.carrier.cell).is_hidden())
        || (0..cells.len())
            .any(|cell| !choices.of(cell as u32).is_hidden() && skin::face::form(cells, cell).is_volume());
    let mut openings = Vec::new();
    for covers in boundary.covers_by_surface() {
        progress.check()?;
        let (surface, carriers) = (covers[0].surface.cell, || covers.iter().map(|cover| cover.carrier));
        let choice = choices.of(surface);
        let stands_alone = |carrier: CellFace| match choices.of(carrier.cell).is_hidden() {
            true => choice == Choice::Shown || !has_carriers && choice == Choice::InPatch,
            false => threshold.is_some_and(|threshold| threshold.is_missing(cells, carrier.cell as usize)),
        };
        let shown_carriers = carriers().filter(|carrier| !hidden[carrier.cell as usize]).count();
        // A surface without a name between two shown cells, such as a border between partitions, stays buried.
        let is_carried = !choice.is_hidden() && (shown_carriers == 1 || shown_carriers > 1 && choice != Choice::None);
        hidden[surface as usize] = !is_carried && (hidden[surface as usize] || !carriers().any(stands_alone));
        if choice == Choice::InHiddenPatch && threshold.is_none() {
            openings.extend(carriers().filter(|carrier| choices.of(carrier.cell) != Choice::Shown));
        }
    }
    openings.sort_unstable();
    Ok((hidden, openings))
}

/// Gives a new surface the colours and texture coordinates that its points have on the old one.
fn with_looks_of(old: &Model, new: Model) -> Model {
    fn carried<T: Copy>(values: &[T], old: &Model, new: &Model, filler: T) -> Shared<T> {
        let mut of_point = vec![filler; old.links.point_count];
        values.iter().enumerate().for_each(|(vertex, &value)| of_point[old.links.point(vertex)] = value);
        Shared::new((0..new.mesh.positions.len()).map(|vertex| of_point[new.links.point(vertex)]).collect())
    }
    let colors = old.mesh.colors.as_ref().map(|colors| carried(colors, old, &new, [255; 4]));
    let uvs = old.mesh.uvs.as_ref().map(|uvs| carried(uvs, old, &new, glam::Vec2::ZERO));
    let mut parts = new.parts.to_vec();
    parts.iter_mut().for_each(|part| part.has_uvs = uvs.is_some());
    Model { mesh: Mesh { colors, uvs, ..new.mesh }, parts: Arc::new(parts), ..new }
}
