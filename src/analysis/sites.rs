//! Where a model's points, cells and corners are, and how values move between them.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use crate::base::{CHUNK, Progress, Result};
use crate::data::cells::cell_type;
use crate::data::{Location, Model, Numbers, Primitive, Shared};

/// One point of one cell.
#[derive(Clone, Copy)]
pub struct Corner {
    pub cell: usize,
    pub point: usize,
    index: usize,
}

impl Corner {
    /// Its tuple in a field at `location`.
    pub fn tuple(self, location: Location) -> usize {
        match location {
            Location::Point => self.point,
            Location::Cell => self.cell,
            Location::Corner => self.index,
        }
    }
}

/// Visits each point of each shown cell. The cells of a model that has none are its primitives' polygons.
pub fn for_each_corner(model: &Model, progress: &Progress, mut visit: impl FnMut(Corner)) -> Result<()> {
    if let Some(cells) = &model.cells {
        for cell in (0..cells.len()).filter(|&cell| cells.cell_type(cell) != cell_type::EMPTY) {
            progress.check()?;
            for (&point, index) in cells.nodes(cell).iter().zip(cells.corners(cell)) {
                visit(Corner { cell, point: point as usize, index });
            }
        }
        return Ok(());
    }
    // The triangles of one face share points, which must count once.
    let (mut last_cell, mut index) = (vec![u32::MAX; model.links.point_count], 0);
    for (mesh, links) in model.geometries() {
        for primitive in 0..mesh.primitive_count() {
            progress.check()?;
            let cell = links.cell(primitive);
            for point in mesh.vertices(primitive).iter().map(|&vertex| links.point(vertex as usize)) {
                if last_cell.get_mut(point).is_some_and(|last| std::mem::replace(last, cell as u32) != cell as u32) {
                    visit(Corner { cell, point, index });
                    index += 1;
                }
            }
        }
    }
    Ok(())
}

/// A running mean, which keeps a constant field exactly constant.
#[derive(Clone, Copy, Default)]
struct Mean {
    value: f64,
    count: u32,
}

impl Mean {
    fn add(&mut self, value: f64) {
        self.count += 1;
        self.value += (value - self.value) / f64::from(self.count);
    }

    fn get(self) -> f64 {
        if self.count == 0 { f64::NAN } else { self.value }
    }
}

/// Values at `from`, as the mean of those that meet at each cell or corner.
pub fn moved(model: &Model, values: &Numbers, from: Location, to: Location, progress: &Progress) -> Result<Vec<f64>> {
    let mut means = Vec::new();
    for_each_corner(model, progress, |corner| {
        let tuple = corner.tuple(to);
        if tuple >= means.len() {
            means.resize(tuple + 1, Mean::default());
        }
        means[tuple].add(values.get(corner.tuple(from)));
    })?;
    if let Some(cells) = &model.cells {
        means.resize(if to == Location::Cell { cells.len() } else { cells.topology.corner_count() }, Mean::default());
    }
    Ok(means.into_iter().map(Mean::get).collect())
}

/// The mean of the values that meet at each point. Where a patch has values of its own, they alone count.
pub fn averaged_at_points(model: &Model, values: &Numbers, from: Location, progress: &Progress) -> Result<Vec<f64>> {
    let mut means = vec![Mean::default(); model.links.point_count];
    let mut is_on_patch = vec![false; means.len()];
    let mut last = (usize::MAX, false);
    for_each_corner(model, progress, |corner| {
        if last.0 != corner.cell {
            last = (corner.cell, model.cells.as_ref().is_some_and(|cells| cells.carrier(corner.cell).is_some()));
        }
        let (value, is_patch, point) = (values.get(corner.tuple(from)), last.1, corner.point);
        if value.is_finite() && is_patch >= is_on_patch[point] {
            if std::mem::replace(&mut is_on_patch[point], is_patch) != is_patch {
                means[point] = Mean::default();
            }
            means[point].add(value);
        }
    })?;
    Ok(means.into_iter().map(Mean::get).collect())
}

/// Finds each point in the file's own coordinates. A point that no vertex stands for is at NaN.
pub fn point_finder(model: &Model) -> impl Fn(usize) -> DVec3 + Sync {
    let count = model.links.point_count;
    let in_order =
        model.geometries().find(|(mesh, links)| links.point_of_vertex.is_none() && mesh.positions.len() >= count);
    let (origin, positions) = match in_order {
        _ if model.cells.is_some() || model.large_grid().is_some() => Default::default(),
        Some((mesh, _)) => (mesh.origin, mesh.positions.clone()),
        None => {
            let drawn = || model.geometries().filter(|(mesh, _)| !mesh.positions.is_empty());
            let origin = drawn().next().map_or(DVec3::ZERO, |(mesh, _)| mesh.origin);
            let mut positions = vec![Vec3::NAN; count];
            for (mesh, links) in drawn() {
                let shift = (mesh.origin - origin).as_vec3();
                for (vertex, &position) in mesh.positions.iter().enumerate() {
                    positions.get_mut(links.point(vertex)).into_iter().for_each(|slot| *slot = position + shift);
                }
            }
            (origin, Shared::new(positions))
        }
    };
    move |point| match (&model.cells, model.large_grid()) {
        (Some(cells), _) => cells.origin + cells.point(point).as_dvec3(),
        (_, Some(grid)) => grid.point(point),
        _ => origin + positions[point].as_dvec3(),
    }
}

/// Which points, or which cells, the model's triangles, lines and points use.
pub fn on_surface(model: &Model, location: Location, count: usize) -> Vec<bool> {
    if let Some(grid) = model.large_grid().filter(|_| location == Location::Point) {
        return grid.shown_points();
    }
    let mut is_used = vec![false; count];
    let mut mark = |tuple: usize| is_used.get_mut(tuple).into_iter().for_each(|flag| *flag = true);
    for (mesh, links) in model.geometries() {
        match (location, mesh.primitive) {
            (Location::Cell, _) => (0..mesh.primitive_count()).for_each(|primitive| mark(links.cell(primitive))),
            (_, Primitive::Points) => (0..mesh.positions.len()).for_each(|vertex| mark(links.point(vertex))),
            _ => {
                let vertices = mesh.triangles.as_flattened().iter().chain(mesh.segments.as_flattened());
                vertices.for_each(|&vertex| mark(links.point(vertex as usize)));
            }
        }
    }
    is_used
}

/// Which tuples belong to what is shown, interior included. `None`: all of them.
pub fn shown_tuples(model: &Model, location: Location, count: usize) -> Option<Vec<bool>> {
    let Some(cells) = &model.cells else { return Some(on_surface(model, location, count)) };
    if cells.hidden.is_none() && cells.element_sides.is_none() {
        return None;
    }
    // A node set shows its points without their cells.
    let marked = model.points.as_ref().filter(|_| location == Location::Point);
    let is_shown: Vec<_> = std::iter::repeat_with(AtomicBool::default).take(count).collect();
    let mark = |tuple: usize| is_shown.get(tuple).into_iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    marked
        .iter()
        .for_each(|marked| (0..marked.mesh.positions.len()).for_each(|vertex| mark(marked.links.point(vertex))));
    let shown =
        (0..cells.len()).into_par_iter().with_min_len(CHUNK).filter(|&cell| cells.cell_type(cell) != cell_type::EMPTY);
    shown.for_each(|cell| match location {
        Location::Point => cells.nodes(cell).iter().for_each(|&point| mark(point as usize)),
        Location::Cell => mark(cell),
        Location::Corner => cells.corners(cell).for_each(mark),
    });
    Some(is_shown.into_iter().map(AtomicBool::into_inner).collect())
}
