//! Where a function of the points is zero within cells. Filled cuts, slices and isosurfaces are all made here.

mod curved;
mod cutter;
mod piece;
mod plane;
mod rings;

use glam::{DVec3, Vec3};
pub use plane::Plane;
use rayon::prelude::*;
pub use rings::Edge;
use rustc_hash::FxHashSet;

use self::cutter::Cutter;
use self::piece::{Assembly, Piece};
use crate::base::{Progress, Result};
use crate::data::{Cells, Geometry, Primitive};

/// A surface through the cells, as the height of each point above it.
pub trait Level: Sync {
    /// Exactly 0 for a point on it. A cell with a height that is not finite is not cut.
    fn height(&self, cells: &Cells, point: u32) -> f64;

    /// Its unit normal and its distance from the cells' origin, if it is flat.
    fn plane(&self) -> Option<(DVec3, f64)>;

    /// The same surface with its sides swapped.
    fn reversed(&self) -> Self;
}

/// Where the skin was cut, which a filling must meet without a crack.
#[derive(Default)]
pub struct Rim {
    keys: FxHashSet<u64>,
    below: FxHashSet<u32>,
}

impl Rim {
    /// Adds an edge that was cut, or a point on the level as an edge from itself to itself.
    pub fn add(&mut self, edge: Edge) {
        self.keys.insert(key_of(edge, [-1.0, 1.0]));
        self.below.insert(edge[0]);
    }

    fn has(&self, key: u64) -> bool {
        self.keys.contains(&key)
    }

    fn is_beside(&self, point: u32) -> bool {
        self.below.contains(&point)
    }
}

/// Names the vertex on an edge. All edges that end on the level at one point have the same.
#[inline]
fn key_of([low, high]: Edge, heights: [f64; 2]) -> u64 {
    u64::from(if heights[1] == 0.0 { high } else { low }) << 32 | u64::from(high)
}

/// How far along an edge with these heights the level is.
#[inline]
pub fn share([low, high]: [f64; 2]) -> f64 {
    low / (low - high)
}

/// Where the level crosses the line between two positions. The skin and its filling must agree on this to the last bit.
#[inline]
pub fn between([low, high]: [Vec3; 2], heights: [f64; 2]) -> Vec3 {
    if heights[1] == 0.0 { high } else { low.as_dvec3().lerp(high.as_dvec3(), share(heights)).as_vec3() }
}

#[inline]
fn crossing(cells: &Cells, [low, high]: Edge, heights: [f64; 2]) -> Vec3 {
    between([cells.point(low as usize), cells.point(high as usize)], heights)
}

const PRIMITIVES: [Primitive; 3] = [Primitive::Points, Primitive::Lines, Primitive::Triangles];

/// Any number of cuts through one mesh. Solids give triangles that face uphill, shells give lines and beams points.
pub struct Cuts<'a> {
    cells: &'a Cells,
    assemblies: [Assembly; 3],
    normal: Option<Vec3>,
}

impl<'a> Cuts<'a> {
    pub fn new(cells: &'a Cells) -> Self {
        Self { cells, assemblies: Default::default(), normal: None }
    }

    /// Adds the cut through `candidates`, which must include every cell that the level touches.
    pub fn add(&mut self, level: &impl Level, candidates: &[u32], progress: &Progress) -> Result<()> {
        let pieces = cut_pieces(self.cells, level, None, candidates, progress)?;
        // A face that lies in the level goes with the cell below it. At the very bottom there is only the cell above.
        if pieces.iter().flatten().all(Piece::is_empty) {
            self.join(level, &cut_pieces(self.cells, &level.reversed(), None, candidates, progress)?, true);
        } else {
            self.join(level, &pieces, false);
        }
        Ok(())
    }

    /// Adds the triangles that close the solids behind `plane`, whose skin was cut along `rim`.
    pub fn add_filling(&mut self, plane: &Plane, rim: &Rim, progress: &Progress) -> Result<()> {
        let candidates = plane.candidates(self.cells, None, progress)?;
        self.join(plane, &cut_pieces(self.cells, plane, Some(rim), &candidates, progress)?, false);
        Ok(())
    }

    fn join(&mut self, level: &impl Level, pieces: &[[Piece; 3]], is_reversed: bool) {
        self.normal = level.plane().map(|(normal, _)| normal.as_vec3());
        for (kind, assembly) in self.assemblies.iter_mut().enumerate() {
            let pieces: Vec<_> = pieces.iter().map(|pieces| &pieces[kind]).collect();
            assembly.add(&pieces, PRIMITIVES[kind], self.cells.point_count(), is_reversed);
        }
    }

    /// The triangles, the lines and the points, as far as there are any.
    pub fn finish(self) -> Vec<Geometry> {
        let kinds = self.assemblies.into_iter().zip(PRIMITIVES).rev();
        kinds.filter_map(|(assembly, primitive)| assembly.finish(self.cells, primitive, self.normal)).collect()
    }
}

fn cut_pieces(
    cells: &Cells,
    level: &impl Level,
    rim: Option<&Rim>,
    candidates: &[u32],
    progress: &Progress,
) -> Result<Vec<[Piece; 3]>> {
    let cut_piece = |candidates: &[u32]| {
        let mut cutter = Cutter::new(cells, level, rim, candidates.len());
        for run in candidates.chunks(256) {
            progress.check()?;
            cutter.cut(run);
        }
        Ok(cutter.pieces)
    };
    // The size does not depend on the number of cores, so neither does the result.
    candidates.par_chunks((candidates.len() / 12).clamp(128, 4096)).map(cut_piece).collect()
}
