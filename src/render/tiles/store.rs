//! The cells on the GPU: choosing those that fit the budget, and bringing them in.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::UVec2;

use super::atlas::Atlas;
use super::needs::{self, SampleSite};
use super::page_table::{PageTable, PageTableKey, Resident};
use crate::base::Result;
use crate::data::picture::{Cell, Picture, Region, Status, level_size};
use crate::data::{Image, Sampler};
use crate::gl::{Gl, Program};
use crate::image_cache::side_by_side;
use crate::scene::Tiles;
use crate::workspace::TextureSlot;

/// How long one of the window's frames may spend on bringing in cells.
const UPLOAD_TIME: Duration = Duration::from_millis(8);
/// How often cells are renewed while their picture is being read.
pub const RENEWAL: Duration = Duration::from_millis(250);
/// How many texels the window asks a picture for at once.
const REQUEST_TEXELS: u32 = 2 << 20;

/// A picture that is small on the screen needs a cell of each of two levels, and the one that stands in for them.
const SLOTS_PER_PICTURE: u64 = 3;

/// With no more pictures than this, the budget alone decides how many slots there are.
pub const FEW_PICTURES: usize = 32;

pub struct Store {
    /// The cell size and the budget.
    settings: (u32, u32),
    /// How many pictures it has room for, whatever the budget.
    pub picture_room: usize,
    atlas: Atlas,
    tables: BTreeMap<PageTableKey, PageTable>,
    clock: u64,
    renewed: Instant,
    /// Cells were at hand that there was no time for.
    pub has_backlog: bool,
}

impl Store {
    pub fn new(gl: &Gl, tiles: Tiles, picture_room: usize) -> Result<Self> {
        let settings @ (cell_size, budget_mb) = (tiles.snapped_cell_size(), tiles.budget_mb);
        let atlas = Atlas::new(gl, cell_size, budget_mb, SLOTS_PER_PICTURE * picture_room as u64)?;
        Ok(Self {
            settings,
            picture_room,
            atlas,
            tables: BTreeMap::new(),
            clock: 0,
            renewed: Instant::now(),
            has_backlog: false,
        })
    }

    pub fn suits(&self, tiles: Tiles) -> bool {
        self.settings == (tiles.snapped_cell_size(), tiles.budget_mb)
    }

    /// Gives the bound `program` what tiles.glsl needs.
    pub fn bind(
        &mut self,
        gl: &Gl,
        program: &Program,
        unit: usize,
        slot: &TextureSlot,
        picture: &Arc<Picture>,
        sampler: Sampler,
    ) -> Result<()> {
        let table = match self.tables.entry(PageTableKey::new(slot, picture)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(PageTable::new(gl, slot, picture, self.settings.0)?),
        };
        table.bind(program, unit, sampler);
        program.set_texture("u_atlas", &self.atlas.texture);
        program.set("u_atlas_size", self.atlas.texture.size.as_vec2());
        Ok(())
    }

    /// Starts a new view that shows `keys`. Tables of pictures that are gone, or now have other edges, are freed.
    pub fn begin_view(&mut self, keys: &[PageTableKey]) {
        let shown: Vec<_> = keys.iter().map(|key| key.picture()).collect();
        self.tables.retain(|key, table| {
            let is_kept = table.picture.strong_count() > 0 && (keys.contains(key) || !shown.contains(&key.picture()));
            if !is_kept {
                table.residents.values().for_each(|resident| self.atlas.release(resident.slot));
            }
            table.sites.clear();
            is_kept
        });
    }

    pub fn is_unused(&self) -> bool {
        self.tables.values().all(|table| table.picture.strong_count() == 0)
    }

    pub fn add_site(&mut self, key: PageTableKey, site: SampleSite) {
        self.tables.entry(key).and_modify(|table| table.sites.push(site));
    }

    /// Works out the cells that the sites need, and says whether they fit. If they do not and `may_coarsen`,
    /// the pictures that need the most are held to coarser levels until they do.
    pub fn choose(&mut self, may_coarsen: bool) -> bool {
        let limit = self.atlas.limit();
        let choose_for = |table: &mut PageTable, finest| {
            table.finest_level = finest;
            table.needed = needs::cells(table.grid, table.edges.wrap, &table.sites, finest, limit);
            if !table.needed.is_empty() && (may_coarsen || is_root_cheap(table)) {
                table.needed.insert(table.root());
            }
        };
        self.tables.values_mut().for_each(|table| choose_for(table, 0));
        while self.needed_count() > limit && may_coarsen {
            let can_coarsen =
                |table: &&mut PageTable| table.needed.len() > 1 && table.finest_level < table.root().level;
            let Some(table) = self.tables.values_mut().filter(can_coarsen).max_by_key(|table| table.needed.len())
            else {
                break;
            };
            choose_for(table, table.finest_level + 1);
        }
        self.clock += 1;
        for table in self.tables.values_mut() {
            let needed = table.residents.iter_mut().filter(|(cell, _)| table.needed.contains(cell));
            needed.for_each(|(_, resident)| resident.used = self.clock);
        }
        self.needed_count() <= limit
    }

    pub fn needed_count(&self) -> usize {
        self.tables.values().map(|table| table.needed.len()).sum()
    }

    pub fn is_complete(&self) -> bool {
        self.tables.values().all(|table| table.needed.iter().all(|&cell| table.has_final(cell)))
    }

    /// The pictures that lack cells, with those cells.
    fn lacking(&self) -> Vec<(PageTableKey, Arc<Picture>, Vec<Cell>)> {
        let lacking = |(&key, table): (_, &PageTable)| Some((key, table.picture.upgrade()?, table.lacking()));
        self.tables.iter().filter_map(lacking).filter(|(.., cells)| !cells.is_empty()).collect()
    }

    /// Brings in every needed cell, however long its file takes. Says whether any was lacking.
    pub fn fill(&mut self, gl: &Gl) -> Result<bool> {
        self.atlas.reserve(gl, self.needed_count())?;
        let lacking = self.lacking();
        let frames = |(key, picture, cells): &(PageTableKey, Arc<Picture>, Vec<Cell>)| {
            (picture.clone(), cells.iter().map(|&cell| self.tables[key].framed(cell)).collect::<Vec<_>>())
        };
        let wanted: Vec<_> = lacking.iter().map(frames).collect();
        let read = side_by_side(&wanted, |(picture, frames)| {
            picture.read(&frames.iter().flat_map(|framed| &framed.patches).copied().collect::<Vec<_>>())
        })?;
        for (((key, _, cells), (_, frames)), images) in lacking.iter().zip(wanted).zip(read) {
            let mut images = images.into_iter();
            for (&cell, framed) in cells.iter().zip(frames) {
                self.put(*key, cell, &framed.assemble(images.by_ref()), true);
            }
        }
        Ok(!lacking.is_empty())
    }

    /// Brings in the needed cells that are at hand, asks for the rest, and says whether anything came. Never waits.
    pub fn top_up(&mut self, gl: &Gl) -> Result<bool> {
        // The cells that stand in for absent ones take a third more. Growing is slow, so it leaves room to spare, which
        // keeps the cells that were just left.
        if 3 * self.atlas.capacity() < 4 * self.needed_count() {
            self.atlas.reserve(gl, 2 * self.needed_count())?;
        }
        let (start, renews, mut has_changed) = (Instant::now(), self.renewed.elapsed() > RENEWAL, false);
        if renews {
            self.renewed = start;
        }
        self.has_backlog = false;
        for (key, picture, cells) in self.lacking() {
            let renews = renews && matches!(picture.status(), Status::Preparing(_));
            let mut absent = Vec::new();
            for cell in cells {
                self.has_backlog |= has_changed && start.elapsed() > UPLOAD_TIME;
                let has_come = !self.has_backlog && self.put_if_at_hand(key, &picture, cell, renews);
                has_changed |= has_come;
                absent.extend((!self.tables[&key].residents.contains_key(&cell)).then_some(cell));
            }
            let table = &self.tables[&key];
            let asked = absent.iter().take((REQUEST_TEXELS / self.settings.0.pow(2)) as usize);
            picture.request(asked.flat_map(|&cell| table.framed(cell).patches).collect());

            let mut stand_ins: Vec<_> = absent.iter().flat_map(|&cell| table.ancestors(cell)).collect();
            stand_ins.sort_unstable();
            stand_ins.dedup();
            let spare = self.atlas.limit().saturating_sub(self.needed_count()) / 2;
            for cell in stand_ins.into_iter().rev().take(spare).take_while(|_| start.elapsed() < UPLOAD_TIME) {
                has_changed |= !self.tables[&key].has_final(cell) && self.put_if_at_hand(key, &picture, cell, renews);
            }
        }
        Ok(has_changed)
    }

    fn put_if_at_hand(&mut self, key: PageTableKey, picture: &Picture, cell: Cell, renews: bool) -> bool {
        let (framed, is_resident) = (self.tables[&key].framed(cell), self.tables[&key].residents.contains_key(&cell));
        let Some(glimpses) = framed.patches.iter().map(|&patch| picture.peek(patch)).collect::<Option<Vec<_>>>() else {
            return false;
        };
        let is_final = glimpses.iter().all(|glimpse| glimpse.is_final);
        (is_final || renews || !is_resident)
            && self.put(key, cell, &framed.assemble(glimpses.into_iter().map(|glimpse| glimpse.image)), is_final)
    }

    /// Says whether there was room.
    fn put(&mut self, key: PageTableKey, cell: Cell, framed: &Image, is_final: bool) -> bool {
        let own_slot = self.tables[&key].residents.get(&cell).map(|resident| resident.slot);
        let is_needed = self.tables[&key].needed.contains(&cell);
        let Some(slot) = own_slot.or_else(|| self.atlas.take_slot()).or_else(|| self.evict(is_needed)) else {
            return false;
        };
        self.atlas.write(slot, framed);
        self.tables.entry(key).and_modify(|table| table.insert(cell, Resident { slot, used: self.clock, is_final }));
        true
    }

    /// Frees the slot of the longest unneeded cell. One stand-in never displaces another, or they would take turns.
    fn evict(&mut self, for_needed_cell: bool) -> Option<UVec2> {
        let spare = self.tables.iter().flat_map(|(&key, table)| {
            let unneeded = table.residents.iter().filter(|(cell, _)| !table.needed.contains(cell));
            unneeded.map(move |(&cell, resident)| (resident.used, key, cell))
        });
        let (_, key, cell) = spare.min().filter(|&(used, ..)| for_needed_cell || used < self.clock)?;
        self.tables.get_mut(&key)?.remove(cell)
    }

    /// Whether a picture that is still being read lacks a needed cell.
    pub fn is_waiting(&self) -> bool {
        self.lacking().iter().any(|(_, picture, _)| !matches!(picture.status(), Status::Failed(_)))
    }

    /// Says so if the budget holds the view to a coarser level than it asks for.
    pub fn notice(&self) -> Option<String> {
        let level = self.tables.values().map(|table| table.finest_level).max().filter(|&level| level > 0)?;
        let budget = self.settings.1;
        Some(format!("This view needs more than the tile budget of {budget} MB, so level {level} is the finest shown"))
    }
}

/// Whether the root costs little more than the needed cells. It takes every texel, so a close view goes without.
fn is_root_cheap(table: &PageTable) -> bool {
    let share = |&cell: &Cell| {
        let level = Region::of_size(level_size(table.grid.size(), cell.level));
        table.grid.patch(cell).region.area() as f64 / level.area() as f64
    };
    let is_at_hand =
        |picture: Arc<Picture>| picture.peek(table.grid.patch(table.root())).is_some_and(|glimpse| glimpse.is_final);
    table.needed.iter().map(share).sum::<f64>() > 0.5
        || table.has_final(table.root())
        || table.picture.upgrade().is_some_and(is_at_hand)
}
