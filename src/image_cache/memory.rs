//! The most recently used tiles of the fine levels of all streamed pictures.

use std::sync::atomic::{AtomicU64, Ordering};

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::picture::{Cell, CellGrid, Patch};
use crate::data::{Channels, Image};

const TILE_SIDE: u32 = 256;
const MAX_TILES: usize = 512;
/// Several pictures may be served at once, and none must displace what another has only just been given.
const MAX_TILES_AT_ONCE: usize = 160;

/// One picture, as the memory knows it.
#[derive(Clone, Copy)]
pub struct TileOwner {
    id: u64,
    grid: CellGrid,
    channels: Channels,
}

impl TileOwner {
    pub fn new(size: [u32; 2], channels: Channels) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self { id: NEXT.fetch_add(1, Ordering::Relaxed), grid: CellGrid::new(size, TILE_SIDE), channels }
    }
}

#[derive(Default)]
pub struct TileMemory {
    /// By owner, each with the time of its last use.
    tiles: FxHashMap<(u64, Cell), (Image, u64)>,
    clock: u64,
}

fn tiles_under(Patch { level, region }: Patch) -> impl Iterator<Item = Cell> {
    region.blocks([TILE_SIDE; 2]).positions().map(move |[column, row]| Cell { level, row, column })
}

impl TileMemory {
    /// Marks a tile as used, and tells whether it is here.
    fn touch(&mut self, owner: TileOwner, tile: Cell) -> bool {
        self.clock += 1;
        self.tiles.get_mut(&(owner.id, tile)).map(|(_, used)| *used = self.clock).is_some()
    }

    pub fn peek(&mut self, owner: TileOwner, patch: Patch) -> Option<Image> {
        tiles_under(patch).all(|tile| self.touch(owner, tile)).then(|| {
            let mut image = Image::blank(patch.region.size(), owner.channels);
            for tile in tiles_under(patch) {
                image.paste(patch.region, &self.tiles[&(owner.id, tile)].0, owner.grid.patch(tile).region);
            }
            image
        })
    }

    /// The tiles that the first of `patches` lack. They are few enough to be held along with those that are here.
    pub fn lacking(&mut self, owner: TileOwner, patches: impl Iterator<Item = Patch>) -> Vec<Patch> {
        let mut seen = FxHashSet::default();
        let tiles = patches.flat_map(tiles_under).filter(|&tile| seen.insert(tile)).take(MAX_TILES_AT_ONCE);
        tiles.filter(|&tile| !self.touch(owner, tile)).map(|tile| owner.grid.patch(tile)).collect()
    }

    /// Takes a tile that [`Self::lacking`] named.
    pub fn insert(&mut self, owner: TileOwner, tile: Patch, image: Image) {
        if self.tiles.len() >= MAX_TILES
            && let Some((&oldest, _)) = self.tiles.iter().min_by_key(|(_, (_, used))| used)
        {
            self.tiles.remove(&oldest);
        }
        self.clock += 1;
        self.tiles.extend(tiles_under(tile).next().map(|tile| ((owner.id, tile), (image, self.clock))));
    }

    pub fn forget(&mut self, owner: TileOwner) {
        self.tiles.retain(|(id, _), _| *id != owner.id);
    }
}
