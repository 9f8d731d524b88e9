//! A map's place on a model, in a form that a shader can look up: a matrix, or a grid where the projections differ.

use glam::{DAffine2, DMat2, DVec2, DVec3, UVec2, Vec2};
use rayon::prelude::*;

use super::ground::{Extent, Ground, Locator, MapSheet, nearest_turn};
use crate::base::{Progress, Result};

/// How many texels a look-up may be off.
const TOLERANCE: f64 = 0.1;
const FEWEST_CELLS: u32 = 16;
const MOST_CELLS: u32 = 1024;
/// The st of a node that has no place on the map.
const NOWHERE: Vec2 = Vec2::splat(1e9);

pub struct MapPlacement {
    pub is_on_globe: bool,
    /// With a warp, this is right only near the middle of the footprint.
    pub st_from_ground: DAffine2,
    pub warp: Option<Warp>,
    /// How much s grows in a full turn of longitude, where the model spans the map's seam. Otherwise 0.
    pub period: f64,
    /// The map goes right round the earth, so it repeats in s.
    pub is_ring: bool,
    /// The part of the ground that holds all of the map that shows.
    pub footprint: Extent,
}

/// The st at the corners of square cells over the footprint, between which it is interpolated.
pub struct Warp {
    pub cells: u32,
    /// `cells + 1` rows of as many nodes.
    pub nodes: Vec<Vec2>,
}

impl MapPlacement {
    pub fn fit(locator: &Locator, sheet: &MapSheet, ground: &Ground, progress: &Progress) -> Result<Self> {
        let (texels, period) = (sheet.size.as_dvec2(), locator.period);
        let mut map = Self {
            is_on_globe: ground.is_globe,
            st_from_ground: tangent(locator).unwrap_or(DAffine2::from_translation(NOWHERE.as_dvec2())),
            warp: None,
            period,
            is_ring: (period - 1.0).abs() * texels.x < TOLERANCE,
            footprint: locator.footprint,
        };
        let gap = |map: &Self, point: DVec2| {
            let (exact, found) = (locator.st_at(point)?, map.st_at(point)?);
            Some((exact, (nearest_turn(found - exact, 0.0, period) * texels).length()))
        };
        let fits = |point| gap(&map, point).is_some_and(|(_, texels)| texels <= TOLERANCE);
        if locator.is_affine() || map.footprint.lattice(FEWEST_CELLS).all(fits) {
            let within_a_turn =
                |corner| (map.st_from_ground.transform_point2(corner).x - 0.5).abs() <= 0.500_001 * period;
            if ground.extent.lattice(1).all(within_a_turn) {
                map.period = 0.0;
            }
            return Ok(map);
        }
        let mut cells = FEWEST_CELLS;
        loop {
            map.warp = Some(Warp::new(locator, cells, progress)?);
            if cells == MOST_CELLS {
                return Ok(map);
            }
            let middles = map.footprint.grown(-0.5 * map.footprint.size() / f64::from(cells)).lattice(cells - 1);
            let middles: Vec<_> = middles.collect();
            let near_map = Extent::UNIT.grown(DVec2::splat(0.02));
            let gaps =
                middles.par_iter().filter(|_| !progress.is_cancelled()).filter_map(|&point| match gap(&map, point) {
                    Some((exact, texels)) => near_map.contains(exact).then_some(texels),
                    // A cell that is left out, as on the projection's rim, must be as small as can be.
                    None => locator.st_at(point).filter(|&st| near_map.contains(st)).map(|_| f64::INFINITY),
                });
            let worst = gaps.reduce(|| 0.0, f64::max);
            progress.check()?;
            if worst <= TOLERANCE {
                return Ok(map);
            }
            // The error goes with the square of a cell's side.
            cells = (f64::from(cells) * (worst / TOLERANCE).sqrt().max(1.5) * 1.1).min(MOST_CELLS.into()) as u32;
        }
    }

    /// A globe's longitude and latitude are those of its uv, so that a map agrees with its picture and its graticule.
    pub const GROUND_FROM_UV: DAffine2 =
        DAffine2::from_cols(DVec2::new(360.0, 0.0), DVec2::new(0.0, 180.0), Extent::GLOBE.min);

    pub fn ground_at(&self, position: DVec3, uv: DVec2) -> DVec2 {
        if self.is_on_globe { Self::GROUND_FROM_UV.transform_point2(uv) } else { position.truncate() }
    }

    /// From the ground to st, or with a warp to its cells.
    pub fn matrix(&self) -> DAffine2 {
        self.warp.as_ref().map_or(self.st_from_ground, |warp| {
            DAffine2::from_scale(f64::from(warp.cells) / self.footprint.size())
                * DAffine2::from_translation(-self.footprint.min)
        })
    }

    /// The st of a point of the ground, if the map covers it.
    pub fn shown_at(&self, ground: DVec2) -> Option<DVec2> {
        let st = self.st_at(ground)?;
        Some(if self.is_ring { st.with_x(st.x.rem_euclid(1.0)) } else { st }).filter(|&st| Extent::UNIT.contains(st))
    }

    pub fn st_at(&self, ground: DVec2) -> Option<DVec2> {
        let at = self.matrix().transform_point2(ground);
        let st = self.warp.as_ref().map_or(Some(at), |warp| warp.st_at(at, self.period))?;
        Some(if self.is_ring { st } else { nearest_turn(st, 0.5, self.period) })
    }
}

/// The matrix that agrees with `locator` about the middle of its footprint.
fn tangent(locator: &Locator) -> Option<DAffine2> {
    let (middle, step) = (locator.footprint.at(DVec2::splat(0.5)), locator.footprint.size() / 8.0);
    let slope = |axis: DVec2| {
        let [before, after] = [-1.0, 1.0].map(|side| locator.st_at(middle + side * step * axis));
        Some(nearest_turn(after? - before?, 0.0, locator.period) / (2.0 * step.dot(axis)))
    };
    let linear = DMat2::from_cols(slope(DVec2::X)?, slope(DVec2::Y)?);
    Some(DAffine2::from_mat2_translation(linear, locator.st_at(middle)? - linear * middle))
}

impl Warp {
    fn new(locator: &Locator, cells: u32, progress: &Progress) -> Result<Self> {
        let node = |index: u32| {
            let shares = UVec2::new(index % (cells + 1), index / (cells + 1)).as_dvec2() / f64::from(cells);
            let st = if progress.is_cancelled() { None } else { locator.st_at(locator.footprint.at(shares)) };
            st.map_or(NOWHERE, |st| st.as_vec2())
        };
        let nodes = (0..(cells + 1).pow(2)).into_par_iter().map(node).collect();
        progress.check().map(|()| Self { cells, nodes })
    }

    /// `at` counts in cells. A cell whose corners lie far apart spans a break in the projection, and is left out.
    fn st_at(&self, at: DVec2, period: f64) -> Option<DVec2> {
        let cell = at.floor().clamp(DVec2::ZERO, DVec2::splat(f64::from(self.cells - 1)));
        let (within, side) = (at - cell, self.cells as usize + 1);
        let node = |step: usize| self.nodes[cell.y as usize * side + cell.x as usize + step].as_dvec2();
        let first = node(0);
        let [right, above, across] = [1, side, side + 1].map(|step| nearest_turn(node(step) - first, 0.0, period));
        let is_whole = first.x < 1e8 && right.abs().max(above.abs()).max(across.abs()).max_element() <= 0.51;
        let is_within = within.cmpge(DVec2::splat(-0.5)).all() && within.cmple(DVec2::splat(1.5)).all();
        (is_whole && is_within).then(|| first + (right * within.x).lerp(above.lerp(across, within.x), within.y))
    }
}
