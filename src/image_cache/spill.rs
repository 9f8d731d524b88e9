//! Levels of one picture, uncompressed, in a file of the cache.
//!
//! The coarsest level comes first, so the file's length tells which levels it has. A level is stored in bands of rows,
//! each cut into blocks. Every block ends with a checksum, since a power cut can leave holes even in a renamed file.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use tempfile::TempPath;

use super::cache::Cache;
use crate::base::{Error, Result, lock};
use crate::data::Channels;
use crate::data::picture::{Patch, Region, level_size};
use crate::formats::images::{BandSink, Raster};

/// Low, so that a band of the widest picture is small.
const BLOCK: [u32; 2] = [256, 32];
const CHECKSUM_LEN: usize = 4;

/// Where the blocks of a picture's levels, up to the coarsest that is spilled, lie in the file.
#[derive(Clone, Copy)]
pub struct SpillLayout {
    pub size: [u32; 2],
    pub channels: Channels,
    pub coarsest: u32,
}

impl SpillLayout {
    fn level(self, level: u32) -> Region {
        Patch::whole_level(self.size, level).region
    }

    /// The bytes that the blocks of `region` take. It starts at a block's corner.
    fn len(self, region: Region) -> u64 {
        region.area() * self.channels.count() as u64 + region.blocks(BLOCK).area() * CHECKSUM_LEN as u64
    }

    /// The length of a file that has `finest` and the levels after it.
    fn file_len(self, finest: u32) -> u64 {
        (finest..=self.coarsest).map(|level| self.len(self.level(level))).sum()
    }

    fn block(self, level: u32, [column, row]: [u32; 2]) -> Region {
        Region { x: column * BLOCK[0], y: row * BLOCK[1], width: BLOCK[0], height: BLOCK[1] }
            .intersection(self.level(level))
    }

    fn offset(self, level: u32, block: Region) -> u64 {
        let above = Region { height: block.y, ..self.level(level) };
        self.file_len(level + 1) + self.len(above) + self.len(Region { x: 0, width: block.x, ..block })
    }
}

/// Never zero for a block of zeros, so that a hole is noticed.
fn checksum(texels: &[u8]) -> [u8; CHECKSUM_LEN] {
    (libdeflater::crc32(texels) | 1).to_le_bytes()
}

pub struct Spill {
    layout: SpillLayout,
    levels: RangeInclusive<u32>,
    file: Mutex<File>,
    /// By level.
    rows_written: [AtomicU32; 32],
    /// Where the file is or will be kept.
    home: Option<PathBuf>,
    /// Removes the file when dropped, until it is kept.
    temporary: Mutex<Option<TempPath>>,
}

impl Spill {
    /// The levels that an earlier run left.
    pub fn find(cache: &Cache, key: u64, layout: SpillLayout) -> Option<Arc<Self>> {
        let file = cache.find(key)?;
        let len = file.metadata().ok()?.len();
        let finest = (0..=layout.coarsest).find(|&level| layout.file_len(level) == len)?;
        let rows_written = std::array::from_fn(|_| AtomicU32::new(u32::MAX));
        let (levels, home) = (finest..=layout.coarsest, cache.path(key));
        Some(Arc::new(Self { layout, levels, file: file.into(), rows_written, home, temporary: None.into() }))
    }

    /// An empty file for the levels from `finest` on, or for as many of the coarser ones as the cache has room for.
    pub fn create(cache: &Cache, key: Option<u64>, layout: SpillLayout, finest: u32) -> io::Result<Arc<Self>> {
        let lengths: Vec<_> = (finest..=layout.coarsest).map(|level| layout.file_len(level)).collect();
        let (left_out, file) = cache.create(&lengths)?;
        let (file, temporary) = file.into_parts();
        Ok(Arc::new(Self {
            layout,
            levels: finest + left_out as u32..=layout.coarsest,
            file: file.into(),
            rows_written: Default::default(),
            home: key.and_then(|key| cache.path(key)),
            temporary: Some(temporary).into(),
        }))
    }

    pub fn finest(&self) -> u32 {
        *self.levels.start()
    }

    /// Leaves the complete file for later runs. If that fails, this run still has it.
    pub fn keep(&self) {
        if let Some(home) = &self.home {
            let file = lock(&self.file);
            if lock(&self.temporary).take().is_some_and(|path| path.persist(home).is_ok()) {
                file.unlock().and_then(|()| file.lock_shared()).ok();
            }
        }
    }

    /// Removes a file that has proved damaged.
    pub fn discard(&self) {
        self.home.as_ref().map(std::fs::remove_file);
    }

    /// The stored level that `patch` can be made from, if its rows have been written.
    pub fn raster_holding(self: &Arc<Self>, patch: Patch) -> Option<(u32, Arc<dyn Raster>)> {
        let level = patch.level.min(self.layout.coarsest);
        let rows_needed = if level == patch.level { patch.region.rows().end } else { self.layout.level(level).height };
        let is_written =
            self.levels.contains(&level) && self.rows_written[level as usize].load(Ordering::Acquire) >= rows_needed;
        is_written.then(|| (level, Arc::new(SpilledLevel { spill: self.clone(), level }) as _))
    }

    fn file_at(&self, offset: u64, transfer: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
        let mut file = lock(&self.file);
        file.seek(SeekFrom::Start(offset))?;
        transfer(&mut file)
    }
}

/// Gathers each level's rows into bands of blocks and writes them.
pub struct SpillWriter {
    pub spill: Arc<Spill>,
    bands: [Vec<u8>; 32],
}

impl SpillWriter {
    pub fn new(spill: Arc<Spill>) -> Self {
        Self { spill, bands: Default::default() }
    }

    pub fn put_row(&mut self, level: u32, y: u32, row: &[u8]) -> io::Result<()> {
        if !self.spill.levels.contains(&level) {
            return Ok(());
        }
        let (layout, band) = (self.spill.layout, &mut self.bands[level as usize]);
        let first = layout.block(level, [0, y / BLOCK[1]]);
        band.resize(layout.len(Region { width: layout.level(level).width, ..first }) as usize, 0);
        let is_last_row = y + 1 == first.rows().end;
        let pieces = row.chunks(BLOCK[0] as usize * layout.channels.count());
        for (block, piece) in band.chunks_mut(layout.len(first) as usize).zip(pieces) {
            block[(y - first.y) as usize * piece.len()..][..piece.len()].copy_from_slice(piece);
            if is_last_row && let Some((texels, sum)) = block.split_last_chunk_mut() {
                *sum = checksum(texels);
            }
        }
        if is_last_row {
            self.spill.file_at(layout.offset(level, first), |file| file.write_all(band))?;
            self.spill.rows_written[level as usize].store(y + 1, Ordering::Release);
        }
        Ok(())
    }
}

struct SpilledLevel {
    spill: Arc<Spill>,
    level: u32,
}

impl Raster for SpilledLevel {
    fn size(&self) -> [u32; 2] {
        level_size(self.spill.layout.size, self.level)
    }

    fn channels(&self) -> Channels {
        self.spill.layout.channels
    }

    fn granule(&self) -> [u32; 2] {
        BLOCK
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let (layout, blocks, channels) = (self.spill.layout, region.blocks(BLOCK), self.channels());
        let (mut stored, mut band) = (Vec::new(), Vec::new());
        for row in blocks.rows() {
            let [first, last] =
                [blocks.x, blocks.columns().end - 1].map(|column| layout.block(self.level, [column, row]));
            stored.resize(layout.len(first.union(last)) as usize, 0);
            self.spill.file_at(layout.offset(self.level, first), |file| file.read_exact(&mut stored))?;
            let row_bytes = region.width as usize * channels.count();
            band.resize(first.intersection(region).height as usize * row_bytes, 0);
            for (column, bytes) in blocks.columns().zip(stored.chunks(layout.len(first) as usize)) {
                let intact = bytes.split_last_chunk().filter(|&(texels, sum)| checksum(texels) == *sum);
                let (texels, _) = intact.ok_or_else(|| Error::new("the cache is damaged"))?;
                let block = layout.block(self.level, [column, row]);
                let part = block.intersection(region);
                let [from, to] = [block, region].map(|frame| frame.bytes_of(part.columns(), channels));
                let rows = texels.chunks(block.width as usize * channels.count()).skip((part.y - block.y) as usize);
                for (out, row) in band.chunks_mut(row_bytes).zip(rows) {
                    out[to.clone()].copy_from_slice(&row[from.clone()]);
                }
            }
            sink(&mut band)?;
        }
        Ok(())
    }
}
