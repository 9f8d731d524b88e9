//! The stored levels from which patches are made, and the cheapest passes over them.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::pass::Pass;
use super::spill::Spill;
use crate::data::picture::{Patch, Region};
use crate::formats::images::{ImageFile, Raster};

/// A stored level that a patch can be made from.
#[derive(Clone)]
pub struct Base {
    pub level: u32,
    pub raster: Arc<dyn Raster>,
    pub is_spilled: bool,
}

impl Base {
    /// The file's coarsest level that is no coarser than `level`.
    pub fn in_file(file: &ImageFile, level: u32) -> Self {
        let reduction = file.reductions.iter().filter(|(own, _)| *own <= level).max_by_key(|(own, _)| own);
        let (level, raster) = reduction.cloned().unwrap_or_else(|| (0, file.raster.clone()));
        Self { level, raster, is_spilled: false }
    }

    pub fn of(file: &ImageFile, spill: Option<&Arc<Spill>>, patch: Patch) -> Self {
        let spilled = spill.and_then(|spill| spill.raster_holding(patch));
        spilled.map_or_else(
            || Self::in_file(file, patch.level),
            |(level, raster)| Self { level, raster, is_spilled: true },
        )
    }

    /// Whether a screenful of `level` can be made from this in a moment.
    pub fn is_quick_for(&self, level: u32) -> bool {
        level <= self.level + 1 && self.raster.granule().iter().all(|&side| side <= 2048)
    }

    /// How many texels must be decoded to read `region`: each granule from its top, and in its full width.
    pub fn cost(&self, region: Region) -> u64 {
        let [width, height] = self.raster.granule();
        let blocks = region.blocks([width, height]);
        Region::of_size([blocks.width * width, region.rows().end - blocks.y * height]).area()
    }
}

/// A pass and the indices of the patches that it makes.
pub struct Sweep {
    pub base: Base,
    pub pass: Pass,
    pub members: Vec<usize>,
}

/// Shares `wanted` among passes. Patches that lie apart, as on both sides of a date line, get separate ones.
pub fn plan(file: &ImageFile, spill: Option<&Arc<Spill>>, wanted: &[Patch]) -> Vec<Sweep> {
    let pass = |base: &Base, members: &[usize]| {
        Pass::new(file.raster.size(), base.level, members.iter().map(|&index| wanted[index]))
    };
    let mut by_base = BTreeMap::new();
    for (index, &patch) in wanted.iter().enumerate() {
        let base = Base::of(file, spill, patch);
        let blocks = pass(&base, &[index]).footprint().blocks(base.raster.granule());
        by_base.entry((base.level, base.is_spilled)).or_insert((base, Vec::new())).1.push((index, blocks));
    }
    let sweeps_over = |(base, items): (Base, _)| {
        let groups = split_at_gaps(items, 1).into_iter().flat_map(|band| split_at_gaps(band, 0));
        groups.map(move |group| {
            let members: Vec<_> = group.into_iter().map(|(index, _)| index).collect();
            Sweep { pass: pass(&base, &members), base: base.clone(), members }
        })
    };
    by_base.into_values().flat_map(sweeps_over).collect()
}

fn split_at_gaps(mut items: Vec<(usize, Region)>, axis: usize) -> Vec<Vec<(usize, Region)>> {
    items.sort_by_key(|(_, region)| region.span(axis).start);
    let (mut groups, mut end) = (Vec::<Vec<_>>::new(), 0);
    for item in items {
        let span = item.1.span(axis);
        match groups.last_mut() {
            Some(group) if span.start <= end => group.push(item),
            _ => groups.push(vec![item]),
        }
        end = end.max(span.end);
    }
    groups
}
