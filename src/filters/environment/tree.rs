//! Summing an environment's light around a direction, from small cells nearby and large ones far off.
//!
//! Unlike random samples, this leaves no noise around a small, bright sun.

use glam::{Vec3, Vec3A};

use crate::data::OctahedralMap;

/// The finest cells, this many along a side, are half as wide as the narrowest lobe that is summed.
const FINEST_SIDE: usize = 128;
const COARSEST_SIDE: usize = 8;
/// About the angle that the widest cell spans, times the count of cells along a side.
const SPAN: f32 = 4.5;

#[derive(Clone, Copy, Default)]
struct Cell {
    /// Radiance times solid angle.
    light: Vec3A,
    solid_angle: f32,
    /// The mean direction of the cell, and of its light.
    middle: Vec3A,
    brightest: Vec3A,
}

impl Cell {
    fn add(&mut self, other: Self) {
        self.light += other.light;
        self.solid_angle += other.solid_angle;
        self.middle += other.middle;
        self.brightest += other.brightest;
    }
}

/// Square grids of cells, from the coarsest to the finest.
pub struct LightTree(Vec<Vec<Cell>>);

impl LightTree {
    pub fn new(map: &OctahedralMap) -> Self {
        let mut finest = vec![Cell::default(); FINEST_SIDE * FINEST_SIDE];
        for (index, &radiance) in map.samples.iter().enumerate() {
            let (point, place) =
                (Vec3A::from(OctahedralMap::point(map.side, index)), [index % map.side, index / map.side]);
            // A sample on an edge of the square is there twice.
            let share: f32 = place.iter().map(|&at| if at == 0 || at == map.side - 1 { 0.5 } else { 1.0 }).product();
            let (solid_angle, way) = (share / point.length().powi(3), point.normalize());
            let light = Vec3A::from(radiance) * solid_angle;
            let [column, row] = place.map(|at| at * FINEST_SIDE / map.side);
            let cell = Cell { light, solid_angle, middle: way * solid_angle, brightest: way * light.element_sum() };
            finest[row * FINEST_SIDE + column].add(cell);
        }
        let coarser = |cells: &Vec<Cell>| {
            let side = cells.len().isqrt();
            (side > COARSEST_SIDE).then(|| {
                let mut sums = vec![Cell::default(); cells.len() / 4];
                for (index, &cell) in cells.iter().enumerate() {
                    sums[index / side / 2 * (side / 2) + index % side / 2].add(cell);
                }
                sums
            })
        };
        let mut levels: Vec<_> = std::iter::successors(Some(finest), coarser).collect();
        levels.reverse();
        for cell in levels.iter_mut().flatten() {
            cell.middle = cell.middle.normalize_or_zero();
            cell.brightest = cell.brightest.normalize_or(cell.middle);
        }
        Self(levels)
    }

    /// The mean radiance on the side that `way` points to. `weight` is given a cosine, and changes little over angles
    /// smaller than `lobe`.
    pub fn mean_around(&self, way: Vec3, lobe: f32, weight: impl Fn(f32) -> f32) -> Vec3 {
        let (way, mut light, mut total) = (Vec3A::from(way), Vec3A::ZERO, 0.0);
        let mut open: Vec<_> =
            (0..COARSEST_SIDE.pow(2)).map(|at| (0, at % COARSEST_SIDE, at / COARSEST_SIDE)).collect();
        while let Some((level, column, row)) = open.pop() {
            let side = COARSEST_SIDE << level;
            let cell = &self.0[level][row * side + column];
            let (cosine, reach) = (cell.middle.dot(way), 2.0 * SPAN / side as f32);
            if side < FINEST_SIDE && reach > lobe && reach * reach > 2.0 - 2.0 * cosine {
                open.extend([0, 1, 2, 3].map(|child| (level + 1, 2 * column + child % 2, 2 * row + child / 2)));
            } else {
                light += cell.light * weight(cell.brightest.dot(way).max(0.0));
                total += cell.solid_angle * weight(cosine.max(0.0));
            }
        }
        (light / total).into()
    }
}
