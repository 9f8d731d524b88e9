//! TIFF and BigTIFF, after the TIFF 6.0 specification and Adobe's technical notes.
//!
//! The `tiff` crate reads the directories. Its texel reader is not used: it has no palettes or subsampled YCbCr,
//! and it must hold a whole strip, which may be the whole image.

mod bands;
mod codec;
mod directory;
mod lerc;
mod masked;
mod samples;

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

pub use self::bands::Bands;
use self::codec::Codec;
use self::directory::Directories;
use self::masked::Masked;
use self::samples::{MapLook, Samples};
use super::raster::runs;
use super::{BandSink, ImageFile, Raster};
use crate::base::{Error, Result};
use crate::data::picture::{Region, level_count, level_size};
use crate::data::{Channels, Warning};
use crate::formats::Source;

/// Large enough to hold a row of tiles, or many strips, for all cores to share.
const BAND_BYTES: usize = 16 << 20;

/// One image of a file, cut into chunks: strips or tiles.
struct Page {
    source: Source,
    size: [u32; 2],
    chunk_size: [u32; 2],
    /// Where each chunk is in the file: row by row, and then plane by plane.
    chunks: Vec<Range<u64>>,
    codec: Codec,
    samples: Samples,
}

/// A TIFF that `is_map` is shown as [`MapLook`] says.
pub fn open(source: &Source, is_map: bool) -> Result<ImageFile> {
    let mut directories = Directories::read(source)?;
    let (mut page, turn) = (directories.page(0)?, directories.turn());
    let (mut reductions, mut other_pages) = (Vec::<(u32, Arc<dyn Raster>)>::new(), 0);
    let mask = mask_of(&page, &mut directories);
    if is_map && mask.is_none() {
        page.samples.look = map_look(&page, &mut directories)?;
    }
    for index in 1..directories.len() {
        let level = directories.size(index).and_then(|size| page.level_of(size));
        let mut reduction = level.and_then(|level| Some((level, directories.page(index).ok()?)));
        reduction.iter_mut().for_each(|(_, other)| other.samples.look = page.samples.look.clone());
        match reduction.filter(|(_, other)| other.channels() == page.channels() && directories.may_be_reduced(index)) {
            // A level whose size was rounded up loses its last column or row, which lay mostly outside the image.
            Some((level, other)) => {
                let other_mask = mask.as_ref().and_then(|_| mask_of(&other, &mut directories));
                if other_mask.is_some() == mask.is_some() {
                    reductions
                        .push((level, Arc::new(Cropped(masked(other, other_mask), level_size(page.size, level)))));
                }
            }
            None => other_pages += usize::from(directories.is_page(index)),
        }
    }
    let mut warnings: Vec<_> = page.samples.warning().into_iter().collect();
    if let blank @ 1.. = page.chunks.iter().filter(|chunk| chunk.is_empty()).count() {
        warnings.push(Warning::new(format!("{blank} strips or tiles hold no data and are shown blank")));
    }
    if other_pages > 0 {
        warnings.push(Warning::new(format!("only the first of {} pages is shown", other_pages + 1)));
    }
    Ok(ImageFile { raster: masked(page, mask), reductions, turn, warnings })
}

/// The range of a large page is judged from rows of chunks that are spread over it.
fn map_look(page: &Page, directories: &mut Directories) -> Result<Option<MapLook>> {
    const TEXELS_SEEN: u32 = 1 << 24;
    page.samples.map_look(directories.tags(0).no_data(), |watching| {
        let mut page = directories.page(0)?;
        page.samples.look = Some(watching);
        let ([width, height], chunk_rows) = (page.size, page.chunk_size[1]);
        let rows = (TEXELS_SEEN / width).max(1);
        let step = (height.div_ceil(rows) as usize).min(height.div_ceil(chunk_rows) as usize / 4).max(1);
        let tops = (0..height).step_by(chunk_rows as usize).skip(step / 2).step_by(step);
        let bands = tops.map(|y| Region { x: 0, y, width, height: chunk_rows.min(rows).min(height - y) });
        if step == 1 && height <= rows {
            return page.read(Region::of_size(page.size), &mut |_| Ok(()));
        }
        { bands }.try_for_each(|band| page.read(band, &mut |_| Ok(())))
    })
}

/// The mask that serves as a page's alpha. One that cannot be read leaves the picture opaque.
fn mask_of(page: &Page, directories: &mut Directories) -> Option<Page> {
    let mask = directories.mask(page.size).ok()??;
    (!page.channels().has_alpha() && mask.channels() == Channels::Luminance).then_some(mask)
}

fn masked(page: Page, mask: Option<Page>) -> Arc<dyn Raster> {
    match mask {
        Some(mask) => Arc::new(Masked { page, mask }),
        None => Arc::new(page),
    }
}

/// A chunk that is being decoded.
struct OpenChunk {
    planes: Vec<Box<dyn Read + Send>>,
    next_row: u32,
}

/// The part of a band that one chunk fills.
struct Job<'a> {
    position: [u32; 2],
    part: Region,
    rows: Vec<&'a mut [u8]>,
    open: Option<OpenChunk>,
}

impl Page {
    /// The level that an image of `size` can stand for.
    fn level_of(&self, size: [u32; 2]) -> Option<u32> {
        let fits = |level, axis: usize| {
            (level_size(self.size, level)[axis]..=self.size[axis].div_ceil(1 << level)).contains(&size[axis])
        };
        (1..level_count(self.size)).find(|&level| fits(level, 0) && fits(level, 1))
    }

    fn chunk_region(&self, [column, row]: [u32; 2]) -> Region {
        let [width, height] = self.chunk_size;
        Region { x: column * width, y: row * height, width, height }.intersection(Region::of_size(self.size))
    }

    fn chunk_range(&self, [column, row]: [u32; 2], plane: usize) -> Range<u64> {
        let [across, down] = Region::of_size(self.size).blocks(self.chunk_size).size().map(|count| count as usize);
        self.chunks[(plane * down + row as usize) * across + column as usize].clone()
    }

    fn open_chunk(&self, position: [u32; 2]) -> io::Result<OpenChunk> {
        let region = self.chunk_region(position);
        let size = [self.chunk_size[0], region.height];
        let open = |plane| self.codec.open(&self.source, self.chunk_range(position, plane), size, &self.samples);
        Ok(OpenChunk { planes: (0..self.samples.planes()).map(open).collect::<io::Result<_>>()?, next_row: region.y })
    }

    /// Fills the job's rows, and leaves its chunk open if more rows are to come from it.
    fn run(&self, job: &mut Job, buffers: &mut Vec<Vec<u8>>) -> io::Result<()> {
        let mut chunk = job.open.take().map_or_else(|| self.open_chunk(job.position), Ok)?;
        let (region, row_bytes) = (self.chunk_region(job.position), self.samples.row_bytes(self.chunk_size[0]));
        let columns = (job.part.x - region.x) as usize..(job.part.columns().end - region.x) as usize;
        buffers.resize(chunk.planes.len(), Vec::new());
        for (plane, buffer) in chunk.planes.iter_mut().zip(buffers.iter_mut()) {
            io::copy(&mut plane.take(u64::from(job.part.y - chunk.next_row) * row_bytes as u64), &mut io::sink())?;
            buffer.resize(job.rows.len() * row_bytes, 0);
            plane.read_exact(buffer)?;
        }
        let mut scratch = Vec::new();
        for (index, out) in job.rows.iter_mut().enumerate() {
            let planes = buffers.iter_mut().map(|buffer| &mut buffer[index * row_bytes..][..row_bytes]);
            self.samples.convert(planes, columns.clone(), &mut scratch, out);
        }
        chunk.next_row = job.part.rows().end;
        job.open = (chunk.next_row < region.rows().end).then_some(chunk);
        Ok(())
    }

    /// Shares out the rows of `band`, which shows `area`, among the chunks.
    fn jobs<'a>(&self, area: Region, band: &'a mut [u8]) -> Vec<Job<'a>> {
        let (blocks, step) = (area.blocks(self.chunk_size), self.channels().count());
        let job = |position| Job {
            position,
            part: self.chunk_region(position).intersection(area),
            rows: Vec::new(),
            open: None,
        };
        let mut jobs: Vec<_> = blocks.positions().map(job).collect();
        for (y, mut row) in area.rows().zip(band.chunks_exact_mut(area.width as usize * step)) {
            let first = (y / self.chunk_size[1] - blocks.y) as usize * blocks.width as usize;
            for job in &mut jobs[first..][..blocks.width as usize] {
                job.rows.extend(row.split_off_mut(..job.part.width as usize * step));
            }
        }
        jobs
    }

    fn fault(&self, position: [u32; 2], error: &io::Error) -> Error {
        let cause = match error.kind() {
            io::ErrorKind::UnexpectedEof => "a strip or tile ends early".into(),
            _ => format!("a strip or tile is damaged: {error}"),
        };
        Error::at_byte(self.chunk_range(position, 0).start, cause)
    }
}

impl Raster for Page {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn channels(&self) -> Channels {
        self.samples.channels()
    }

    fn granule(&self) -> [u32; 2] {
        self.chunk_size
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        let chunk_row_bytes = self.samples.row_bytes(self.chunk_size[0]) * self.samples.planes();
        let row_bytes = region.width as usize * self.channels().count();
        let stored_row_bytes = region.blocks(self.chunk_size).width as usize * chunk_row_bytes;
        let most_rows = (BAND_BYTES / stored_row_bytes.max(row_bytes)).max(1) as u32;
        // Bands end where chunks do, unless a row of chunks is too large for one band.
        let group_rows = (most_rows / self.chunk_size[1]).max(1) * self.chunk_size[1];
        let (mut band, mut open) = (Vec::new(), HashMap::new());
        for group in runs(region.y - region.y % self.chunk_size[1]..region.rows().end, group_rows) {
            for rows in runs(group.start.max(region.y)..group.end, most_rows) {
                band.resize(rows.len() * row_bytes, 0);
                let mut jobs = self.jobs(Region::from_spans([region.columns(), rows]), &mut band);
                jobs.iter_mut().for_each(|job| job.open = open.remove(&job.position));
                jobs.par_iter_mut().try_for_each_init(Vec::new, |buffers, job| {
                    self.run(job, buffers).map_err(|error| self.fault(job.position, &error))
                })?;
                open.extend(jobs.into_iter().filter_map(|job| Some((job.position, job.open?))));
                sink(&mut band)?;
            }
        }
        Ok(())
    }
}

/// The top left of a page, with the given size.
struct Cropped(Arc<dyn Raster>, [u32; 2]);

impl Raster for Cropped {
    fn size(&self) -> [u32; 2] {
        self.1
    }

    fn channels(&self) -> Channels {
        self.0.channels()
    }

    fn granule(&self) -> [u32; 2] {
        self.0.granule()
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        self.0.read(region, sink)
    }
}
