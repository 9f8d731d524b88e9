//! Finding the cells that a ray, a line on the map or a point concerns.

use glam::{DVec2, DVec3};

use super::HeightGrid;
use crate::data::Bounds;

/// A block is searched in squares of this many cells a side.
const SQUARE: usize = 8;

impl HeightGrid {
    /// The cells that the ray may meet.
    pub fn cells_on_ray(&self, origin: DVec3, direction: DVec3) -> Vec<u32> {
        let is_sound = origin.is_finite() && direction.length_squared().is_normal();
        self.cells_where(|bounds| is_sound && crosses(bounds, origin, direction, f64::INFINITY))
    }

    /// The cells that a line on the map passes over, and a few on each side.
    pub fn cells_under(&self, from: DVec2, to: DVec2) -> Vec<u32> {
        let widened = |bounds: Bounds| {
            let margin = 2.0 * bounds.size();
            Bounds { min: (bounds.min - margin).with_z(-1.0), max: (bounds.max + margin).with_z(1.0) }
        };
        self.cells_where(|bounds| crosses(widened(bounds), from.extend(0.0), (to - from).extend(0.0), 1.0))
    }

    /// The cell that is nearest to a place on the map, and then those about as near.
    pub fn cells_near(&self, place: DVec2) -> Vec<u32> {
        let distance = |Bounds { min, max }| place.clamp(min.truncate(), max.truncate()).distance(place);
        let nearest_block = self.blocks().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        let (mut reach, mut found) = (f64::INFINITY, Vec::new());
        let blocks = nearest_block.into_iter().chain(self.blocks().filter(|&block| Some(block) != nearest_block));
        for (block, bounds) in blocks {
            let within = reach;
            if distance(bounds) <= within {
                self.visit_cells(block, &|bounds| distance(bounds) <= within, |cell, bounds| {
                    reach = reach.min(distance(bounds) + bounds.size().truncate().length() / 2.0);
                    found.extend((distance(bounds) <= reach).then_some((cell, distance(bounds))));
                });
            }
        }
        found.sort_by(|a, b| a.1.total_cmp(&b.1));
        found.into_iter().take_while(|&(_, distance)| distance <= reach).map(|(cell, _)| cell).collect()
    }

    /// The x and y of a cell's first corner.
    pub fn place_of_cell(&self, cell: u32) -> DVec2 {
        self.place(cell as usize % self.xs.len(), cell as usize / self.xs.len())
    }

    /// Where `value` of the points' numbers changes sign, as near to `place` as it does along a row or a column.
    /// It looks about as far as an overview may be off.
    pub fn zero_near(&self, place: DVec2, value: impl Fn(usize) -> f64) -> Option<DVec3> {
        let (start, [columns, rows]) = (*self.cells_near(place).first()? as usize, self.size());
        let point = |(right, down): (isize, isize), steps: isize| {
            let column = (start % columns).checked_add_signed(right * steps).filter(|&column| column < columns)?;
            Some((start / columns).checked_add_signed(down * steps).filter(|&row| row < rows)? * columns + column)
        };
        let crossing = |(steps, way): (isize, (isize, isize))| {
            let ends = [point(way, steps)?, point(way, steps + 1)?];
            let ([from, to], [near, far]) = (ends.map(&value), ends.map(|end| self.point(end)));
            (from * to <= 0.0).then(|| near.lerp(far, from / (from - to))).filter(|position| position.is_finite())
        };
        let reach = (columns.max(rows) / 100) as isize;
        (0..reach).flat_map(|steps| [(1, 0), (-1, 0), (0, 1), (0, -1)].map(|way| (steps, way))).find_map(crossing)
    }

    pub fn has_triangles(&self) -> bool {
        self.blocks().any(|(block, _)| {
            let mut has_cell = false;
            self.visit_cells(block, &|_| true, |_, _| has_cell = true);
            has_cell
        })
    }

    /// The cells whose boxes pass `test`, which must pass every box around one that it passes.
    fn cells_where(&self, test: impl Fn(Bounds) -> bool) -> Vec<u32> {
        let mut cells = Vec::new();
        for (block, _) in self.blocks().filter(|&(_, bounds)| test(bounds)) {
            self.visit_cells(block, &test, |cell, _| cells.push(cell));
        }
        cells
    }

    /// Visits the cells of a block that have a triangle and pass `test`.
    pub(super) fn visit_cells(
        &self,
        block: [usize; 2],
        test: &impl Fn(Bounds) -> bool,
        mut visit: impl FnMut(u32, Bounds),
    ) {
        let squares = |axis: usize| {
            let (first, last) = self.block_span(axis, block[axis]).into_inner();
            (first..last).step_by(SQUARE).map(move |start| [start, last.min(start + SQUARE)])
        };
        for (rows, columns) in squares(1).flat_map(|rows| squares(0).map(move |columns| (rows, columns))) {
            if !self.box_of(columns, rows).is_some_and(test) {
                continue;
            }
            for (row, column) in (rows[0]..rows[1]).flat_map(|r| (columns[0]..columns[1]).map(move |c| (r, c))) {
                if let Some(bounds) = self.box_of([column, column + 1], [row, row + 1]).filter(|&bounds| test(bounds)) {
                    visit((row * self.xs.len() + column) as u32, bounds);
                }
            }
        }
    }

    /// The box from the first to the last of some columns and rows, if they have heights enough for a triangle.
    fn box_of(&self, [left, right]: [usize; 2], [top, bottom]: [usize; 2]) -> Option<Bounds> {
        let points = (top..=bottom).flat_map(|row| row * self.xs.len() + left..=row * self.xs.len() + right);
        let heights = points.map(|point| self.heights.get(point) * self.exaggeration).filter(|it| !it.is_nan());
        let widen = |(count, low, high): (u32, f64, f64), height: f64| (count + 1, low.min(height), high.max(height));
        let (count, low, high) = heights.fold((0, f64::INFINITY, f64::NEG_INFINITY), widen);
        let corners = [(left, top), (right, top), (left, bottom), (right, bottom)];
        let Bounds { min, max } = Bounds::of(corners.map(|(column, row)| self.place(column, row).extend(0.0)));
        (count >= 3).then_some(Bounds { min: min.with_z(low), max: max.with_z(high) })
    }
}

/// Whether a box is met within `length` times `direction` of `origin`.
fn crosses(bounds: Bounds, origin: DVec3, direction: DVec3, length: f64) -> bool {
    // Meshes hold their vertices in f32, which may put them just outside.
    let slack = 0.02 * bounds.size() + 1e-6 * (bounds.center() - origin).abs() + f64::MIN_POSITIVE;
    let [a, b] = [bounds.min - slack, bounds.max + slack].map(|corner| (corner - origin) / direction);
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(length)
}
