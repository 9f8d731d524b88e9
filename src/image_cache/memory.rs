//! The most recently used tiles of a picture's fine levels.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::data::picture::{Cell, CellGrid, Patch};
use crate::data::{Channels, Image};

const TILE_SIDE: u32 = 256;
const MAX_TILES: usize = 384;

pub struct TileMemory {
    grid: CellGrid,
    channels: Channels,
    /// Each with the time of its last use.
    tiles: FxHashMap<Cell, (Image, u64)>,
    clock: u64,
}

fn tiles_under(Patch { level, region }: Patch) -> impl Iterator<Item = Cell> {
    region.blocks([TILE_SIDE; 2]).positions().map(move |[column, row]| Cell { level, row, column })
}

impl TileMemory {
    pub fn new(size: [u32; 2], channels: Channels) -> Self {
        Self { grid: CellGrid::new(size, TILE_SIDE), channels, tiles: FxHashMap::default(), clock: 0 }
    }

    /// Marks a tile as used, and tells whether it is here.
    fn touch(&mut self, tile: Cell) -> bool {
        self.clock += 1;
        self.tiles.get_mut(&tile).map(|(_, used)| *used = self.clock).is_some()
    }

    pub fn peek(&mut self, patch: Patch) -> Option<Image> {
        tiles_under(patch).all(|tile| self.touch(tile)).then(|| {
            let mut image = Image::blank(patch.region.size(), self.channels);
            tiles_under(patch)
                .for_each(|tile| image.paste(patch.region, &self.tiles[&tile].0, self.grid.patch(tile).region));
            image
        })
    }

    /// The tiles that the first of `patches` lack. They are few enough to be held along with those that are here.
    pub fn lacking(&mut self, patches: impl Iterator<Item = Patch>) -> Vec<Patch> {
        let (mut seen, grid) = (FxHashSet::default(), self.grid);
        let tiles = patches.flat_map(tiles_under).filter(|&tile| seen.insert(tile)).take(MAX_TILES / 2);
        tiles.filter(|&tile| !self.touch(tile)).map(|tile| grid.patch(tile)).collect()
    }

    /// Takes a tile that [`Self::lacking`] named.
    pub fn insert(&mut self, tile: Patch, image: Image) {
        if self.tiles.len() >= MAX_TILES
            && let Some((&oldest, _)) = self.tiles.iter().min_by_key(|(_, (_, used))| used)
        {
            self.tiles.remove(&oldest);
        }
        self.clock += 1;
        self.tiles.extend(tiles_under(tile).next().map(|tile| (tile, (image, self.clock))));
    }
}
