//! The tiles of a UDIM set as one picture. Each tile stays a picture of its own, which the budget holds or streams.

use std::sync::Arc;

use glam::UVec2;

use super::budget::Budget;
use crate::base::{Result, Waker};
use crate::data::picture::{Glimpse, Patch, Picture, Region, Status, TileSource, level_count};
use crate::data::{Channels, Image, UdimSet};

/// Smaller tiles are enlarged, so that filtering reaches no way into their neighbours.
const LEAST_SIDE: u32 = 256;
const GREATEST_SIDE: u32 = 16384;
/// A set with no more texels than this is joined into one texture, which is quicker to draw than cells.
const MAX_JOINED_TEXELS: u64 = 4 << 20;

/// The side that tiles of these `sizes` are all brought to. As a power of two, it halves into levels that still abut.
pub fn tile_side(sizes: impl Iterator<Item = [u32; 2]>) -> u32 {
    sizes.flatten().max().unwrap_or(1).clamp(LEAST_SIDE, GREATEST_SIDE).next_power_of_two()
}

/// `tiles` has a picture of `side` for each of the set's tiles that could be read.
pub fn join(set: &UdimSet, side: u32, tiles: Vec<([u32; 2], Arc<Picture>)>, budget: &Budget) -> Result<Picture> {
    let grid = set.tiles.iter().fold(UVec2::ONE, |grid, (place, _)| grid.max(UVec2::from(*place) + 1));
    let has_alpha = tiles.iter().any(|(_, tile)| tile.channels().has_alpha());
    let placed = |([column, row], tile): ([u32; 2], _)| (UVec2::new(column, grid.y - 1 - row), tile);
    let mosaic = Mosaic {
        grid,
        side,
        channels: if has_alpha { Channels::Rgba } else { Channels::Rgb },
        blank: Channels::Rgb.to_rgba(&set.blank),
        tiles: tiles.into_iter().map(placed).collect(),
    };
    let size = mosaic.size();
    let is_small = Region::of_size(size).area() <= MAX_JOINED_TEXELS && super::is_holdable(size);
    let picture = match is_small.then(|| budget.hold_whole(size)).flatten() {
        Some(reservation) => {
            let levels: Vec<_> = (0..level_count(size)).map(|level| Patch::whole_level(size, level)).collect();
            Picture::from_levels(mosaic.read(&levels)?).holding(reservation)
        }
        None => Picture::tiled(Arc::new(mosaic)),
    };
    Ok(picture.with_uv_span(grid.into()))
}

struct Mosaic {
    grid: UVec2,
    side: u32,
    channels: Channels,
    blank: [u8; 4],
    /// Each with its column and its row from the top.
    tiles: Vec<(UVec2, Arc<Picture>)>,
}

impl Mosaic {
    /// The patch that `patch` is made from. The levels in which a tile is less than a texel are halved from the one in
    /// which it is just one.
    fn source_of(&self, patch: Patch) -> Patch {
        if patch.level > self.side.ilog2() { Patch::whole_level(self.size(), self.side.ilog2()) } else { patch }
    }

    /// What the tile at `place` gives to `patch`: where that goes, and its own patch.
    fn share(&self, place: UVec2, patch: Patch) -> Option<(Region, Patch)> {
        let Patch { level, region } = self.source_of(patch);
        let side = self.side >> level;
        let [x, y] = (place * side).to_array();
        let part = Region { x, y, width: side, height: side }.intersection(region);
        (part.area() > 0).then(|| (part, Patch { level, region: Region { x: part.x - x, y: part.y - y, ..part } }))
    }

    fn patches_of(&self, place: UVec2, patches: &[Patch]) -> Vec<Patch> {
        patches.iter().filter_map(|&patch| Some(self.share(place, patch)?.1)).collect()
    }

    /// `patch`, from what `fetch` gives for the patches of tiles, each known by its index.
    fn assemble(&self, patch: Patch, mut fetch: impl FnMut(usize, Patch) -> Option<Image>) -> Option<Image> {
        let (source, step) = (self.source_of(patch), self.channels.count());
        let pixels = self.blank[..step].repeat(source.region.area() as usize);
        let mut image =
            Image { width: source.region.width, height: source.region.height, channels: self.channels, pixels };
        for (index, (place, _)) in self.tiles.iter().enumerate() {
            let Some((part, own)) = self.share(*place, patch) else { continue };
            let mut piece = fetch(index, own)?;
            if piece.channels != self.channels {
                let texels = piece.pixels.chunks(piece.channels.count()).map(|texel| piece.channels.to_rgba(texel));
                let pixels = texels.flat_map(|texel| texel.into_iter().take(step)).collect();
                piece = Image { pixels, channels: self.channels, ..piece };
            }
            image.paste(source.region, &piece, part);
        }
        if source == patch {
            return Some(image);
        }
        Some(Picture::whole(image).peek(Patch { level: patch.level - source.level, ..patch })?.image)
    }
}

impl TileSource for Mosaic {
    fn size(&self) -> [u32; 2] {
        (self.grid * self.side).into()
    }

    fn channels(&self) -> Channels {
        self.channels
    }

    fn is_translucent(&self) -> bool {
        self.tiles.iter().any(|(_, tile)| tile.is_translucent())
    }

    fn peek(&self, patch: Patch) -> Option<Glimpse> {
        let mut is_final = true;
        let image = self.assemble(patch, |index, own| {
            let glimpse = self.tiles[index].1.peek(own)?;
            is_final &= glimpse.is_final;
            Some(glimpse.image)
        })?;
        Some(Glimpse { image, is_final })
    }

    fn request(&self, patches: Vec<Patch>) {
        let shares = self.tiles.iter().map(|(place, tile)| (tile, self.patches_of(*place, &patches)));
        shares.filter(|(_, own)| !own.is_empty()).for_each(|(tile, own)| tile.request(own));
    }

    fn read(&self, patches: &[Patch]) -> Result<Vec<Image>> {
        let read = |(place, tile): &(UVec2, Arc<Picture>)| match &self.patches_of(*place, patches)[..] {
            [] => Ok(Vec::new()),
            own => tile.read(own),
        };
        let mut pieces: Vec<_> = super::side_by_side(&self.tiles, read)?.into_iter().map(Vec::into_iter).collect();
        Ok(patches.iter().filter_map(|&patch| self.assemble(patch, |index, _| pieces[index].next())).collect())
    }

    fn status(&self) -> Status {
        let mut statuses = self.tiles.iter().map(|(_, tile)| tile.status());
        statuses.find(|status| !matches!(status, Status::Ready)).unwrap_or(Status::Ready)
    }

    fn set_waker(&self, waker: Waker) {
        self.tiles.iter().for_each(|(_, tile)| tile.set_waker(waker.clone()));
    }
}
