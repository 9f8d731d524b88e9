//! Leaving out some of a mesh's triangles, segments or points.

use std::sync::Arc;

use super::Threshold;
use crate::base::{Progress, Result};
use crate::data::{Geometry, Location, Model, Primitive};
use crate::filters::in_runs;
use crate::filters::split::{gathered, with_copies};

/// A threshold on a model without cells. The triangles of one polygon stay or go together.
pub fn within(model: &Model, threshold: &Threshold, progress: &Progress) -> Result<Model> {
    let passing = Arc::new(threshold.passes(progress)?);
    let grid = model.large_grid();
    let grid = grid.map(|grid| grid.thresholded(passing.clone(), progress).map(Arc::new)).transpose()?;
    let passes = |tuple: usize| passing.get(tuple) == Some(&true);
    let filtered = |model: &Model| {
        let (mesh, links) = (&model.mesh, &model.links);
        let has_point = |primitive| mesh.vertices(primitive).iter().any(|&vertex| passes(links.point(vertex as usize)));
        match (threshold.location, &links.cell_of_primitive) {
            (Location::Cell, _) => retained(model, |primitive| passes(links.cell(primitive)), progress),
            (_, None) => retained(model, has_point, progress),
            (_, Some(cells)) => {
                let mut is_kept = vec![false; cells.iter().max().map_or(0, |&last| last as usize + 1)];
                for (primitive, &cell) in cells.iter().enumerate() {
                    progress.check()?;
                    is_kept[cell as usize] |= has_point(primitive);
                }
                retained(model, |primitive| is_kept[cells[primitive] as usize], progress)
            }
        }
    };
    let other = |geometry: &Option<Geometry>| -> Result<_> {
        let kept = geometry.clone().map(|geometry| filtered(&model.with_geometry(geometry))).transpose()?;
        Ok(kept
            .map(|Model { mesh, links, .. }| Geometry { mesh, links })
            .filter(|kept| kept.mesh.primitive_count() > 0))
    };
    Ok(Model { grid, lines: other(&model.lines)?, points: other(&model.points)?, ..filtered(model)? })
}

/// The model with those primitives of its mesh that are kept. Triangles and segments keep all the vertices.
pub fn retained(model: &Model, is_kept: impl Fn(usize) -> bool + Sync, progress: &Progress) -> Result<Model> {
    let mesh = &model.mesh;
    let kept = in_runs(mesh.primitive_count(), progress, |run| {
        run.filter(|&primitive| is_kept(primitive)).map(|primitive| primitive as u32).collect::<Vec<_>>()
    })?
    .concat();
    if kept.len() == mesh.primitive_count() {
        return Ok(model.clone());
    }
    let mut result = model.clone();
    match mesh.primitive {
        Primitive::Points => result = with_copies(model, 0, &kept, Vec::new()),
        Primitive::Lines => result.mesh.segments = gathered(&mesh.segments, &kept),
        Primitive::Triangles => {
            result.mesh.triangles = gathered(&mesh.triangles, &kept);
            result.mesh.diagonals = mesh.diagonals.as_ref().map(|diagonals| gathered(diagonals, &kept));
            let rank = |triangle: usize| kept.partition_point(|&other| (other as usize) < triangle);
            for part in Arc::make_mut(&mut result.parts) {
                part.triangles = rank(part.triangles.start)..rank(part.triangles.end);
            }
        }
    }
    let cells = model.links.cell_of_primitive.as_ref().map(|cells| gathered(cells, &kept));
    result.links.cell_of_primitive = Some(cells.unwrap_or_else(|| kept.into()));
    Ok(result)
}
