//! From the places where pixels sample a picture to the cells that they need.

use std::ops::{Range, RangeInclusive};

use glam::Vec2;
use rustc_hash::FxHashSet;

use crate::data::picture::{Cell, CellGrid, Region, level_count, level_size};
use crate::data::{Filter, Wrap};

/// A place that some pixels sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SampleSite {
    /// Wrapped into the picture, from its top left, to 16 bits.
    pub st: Vec2,
    /// The least and the greatest level of detail of those pixels.
    pub lods: [f32; 2],
    /// How far from `st` they may sample, in pixels.
    pub reach: f32,
    /// How levels are chosen, or `None` without mipmaps.
    pub between_levels: Option<Filter>,
}

impl SampleSite {
    /// The levels that tiles.glsl takes.
    fn levels(&self, finest: u32, last: u32) -> RangeInclusive<u32> {
        let [low, high] = self.lods.map(|lod| lod.clamp(finest as f32, last as f32));
        match self.between_levels {
            None => finest..=finest,
            Some(Filter::Nearest) => (low - 0.5).ceil() as u32..=(high - 0.5).ceil() as u32,
            Some(Filter::Linear) => (low + 1.0 / 256.0) as u32..=(high - 1.0 / 256.0).ceil() as u32,
        }
    }
}

/// The texels within `radius` of `centre` in a row of `size`: those inside it, and those that come round from an end.
fn spans(centre: f32, radius: f32, size: u32, wrap: Wrap) -> [Range<u32>; 2] {
    let (start, end, whole) = (centre - radius, centre + radius + 1.0, size as f32);
    let round = match wrap {
        Wrap::Repeat if start < 0.0 => (start + whole) as u32..size,
        Wrap::Repeat if end > whole => 0..size.min((end - whole) as u32),
        _ => 0..0,
    };
    [(start as u32).min(size - 1)..size.min(end as u32), round]
}

/// The cells, of level `finest` or coarser, that `sites` need. It stops once it has found more than `limit`.
pub fn cells(grid: CellGrid, wrap: [Wrap; 2], sites: &[SampleSite], finest: u32, limit: usize) -> FxHashSet<Cell> {
    let (mut cells, last) = (FxHashSet::default(), level_count(grid.size()) - 1);
    for site in sites {
        for level in site.levels(finest, last) {
            let size = level_size(grid.size(), level);
            let reach = site.reach * (site.lods[1] - level as f32).exp2();
            let [across, down] = [0, 1].map(|axis| {
                let side = size[axis] as f32;
                spans(site.st[axis] * side, reach + side / 65536.0 + 0.5, size[axis], wrap[axis])
            });
            let regions = down
                .iter()
                .flat_map(|rows| across.iter().map(|columns| Region::from_spans([columns.clone(), rows.clone()])));
            for [column, row] in regions
                .filter(|region| region.area() > 0)
                .flat_map(|region| region.blocks([grid.cell_size(); 2]).positions())
            {
                if cells.insert(Cell { level, row, column }) && cells.len() > limit {
                    return cells;
                }
            }
        }
    }
    cells
}

#[cfg(test)]
mod tests {
    use super::*;

    fn needed(st: [f32; 2], lod: f32, wrap: Wrap, finest: u32) -> Vec<[u32; 3]> {
        let site = SampleSite { st: st.into(), lods: [lod; 2], reach: 8.0, between_levels: Some(Filter::Linear) };
        let cells = cells(CellGrid::new([4096, 1024], 256), [wrap; 2], &[site], finest, 100);
        let mut cells: Vec<_> = cells.into_iter().map(|cell| [cell.level, cell.column, cell.row]).collect();
        cells.sort_unstable();
        cells
    }

    #[test]
    fn a_site_needs_its_two_levels_and_what_lies_across_a_seam() {
        assert_eq!(needed([0.3, 0.6], 0.0, Wrap::Repeat, 0), [[0, 4, 2]]);
        assert_eq!(needed([0.3, 0.6], 0.4, Wrap::Repeat, 0), [[0, 4, 2], [1, 2, 1]]);
        assert_eq!(needed([0.3, 0.6], 0.4, Wrap::Repeat, 2), [[2, 1, 0]]);
        assert_eq!(needed([0.999, 0.6], -1.0, Wrap::ClampToEdge, 0), [[0, 15, 2]]);
        assert_eq!(needed([0.999, 0.6], 0.0, Wrap::Repeat, 0), [[0, 0, 2], [0, 15, 2]]);
    }
}
