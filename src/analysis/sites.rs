//! Where a model's points, cells and corners are, and how values move between them.

use glam::DVec3;

use crate::data::{Location, Model};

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

/// Visits each point of each cell. A surface's cells are its faces.
pub fn for_each_corner(model: &Model, mut visit: impl FnMut(Corner)) {
    let mut index = 0;
    let mut next = |cell, point| {
        visit(Corner { cell, point, index });
        index += 1;
    };
    if let Some(cells) = &model.cells {
        for cell in 0..cells.len() {
            cells.nodes(cell).iter().for_each(|&point| next(cell, point as usize));
        }
        return;
    }
    // The triangles of one face share points, which must count once.
    let mut last_cell = vec![u32::MAX; model.links.point_count];
    for (triangle, vertices) in model.mesh.triangles.iter().enumerate() {
        let cell = model.links.cell(triangle);
        for point in vertices.map(|vertex| model.links.point(vertex as usize)) {
            if last_cell.get_mut(point).is_some_and(|last| std::mem::replace(last, cell as u32) != cell as u32) {
                next(cell, point);
            }
        }
    }
}

/// Values at `from`, as the mean of those that meet at each tuple of `to`. Missing values are left out of a point's
/// mean, but make a cell's missing.
pub fn moved(model: &Model, value: impl Fn(usize) -> f64, from: Location, to: Location) -> Vec<f64> {
    let mut means = vec![(0.0, 0_u32); if to == Location::Point { model.links.point_count } else { 0 }];
    for_each_corner(model, |corner| {
        let (value, tuple) = (value(corner.tuple(from)), corner.tuple(to));
        if tuple >= means.len() {
            means.resize(tuple + 1, (0.0, 0));
        }
        if value.is_finite() || to != Location::Point {
            // A running mean keeps a constant field exactly constant.
            let (mean, count) = &mut means[tuple];
            *count += 1;
            *mean += (value - *mean) / f64::from(*count);
        }
    });
    means.into_iter().map(|(mean, count)| if count == 0 { f64::NAN } else { mean }).collect()
}

/// Finds each point in the file's own coordinates. A point that no vertex stands for is at NaN.
pub fn point_finder(model: &Model) -> impl Fn(usize) -> DVec3 + Sync {
    let vertex_of_point = model.links.point_of_vertex.as_ref().filter(|_| model.cells.is_none()).map(|points| {
        let mut vertices = vec![u32::MAX; model.links.point_count + model.links.blends.len()];
        points.iter().zip(0..).for_each(|(&point, vertex)| vertices[point as usize] = vertex);
        vertices
    });
    move |point| match (&model.cells, vertex_of_point.as_ref().map_or(point as u32, |vertices| vertices[point])) {
        (Some(cells), _) => cells.origin + cells.point(point).as_dvec3(),
        (None, u32::MAX) => DVec3::NAN,
        (None, vertex) => model.mesh.point(vertex),
    }
}

/// Which points, or which cells, the surface's triangles use.
pub fn on_surface(model: &Model, location: Location, count: usize) -> Vec<bool> {
    let mut is_used = vec![false; count];
    let mut mark = |tuple: usize| is_used.get_mut(tuple).into_iter().for_each(|flag| *flag = true);
    if location == Location::Cell {
        (0..model.mesh.triangles.len()).for_each(|triangle| mark(model.links.cell(triangle)));
    } else {
        model.mesh.triangles.as_flattened().iter().for_each(|&vertex| mark(model.links.point(vertex as usize)));
    }
    is_used
}
