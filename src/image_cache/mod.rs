//! Opening pictures of any size. Small ones are held whole while the budget lasts, and the rest stream into pyramids.

mod bases;
mod budget;
mod bump;
mod cache;
mod masked;
mod memory;
pub mod mosaic;
mod overview;
mod pass;
mod pyramid;
mod reopened;
mod resample;
mod spill;
#[cfg(test)]
mod tests;
mod upright;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

pub use self::budget::Budget;
use self::cache::{Cache, Stamp};
use self::pass::Pass;
use self::pyramid::Pyramid;
use self::reopened::Reopened;
use self::upright::Upright;
use crate::base::{Error, Progress, Result, lock};
use crate::data::picture::{Patch, Picture, Region, level_count};
use crate::data::{PictureSource, Warning};
use crate::formats::images::{self, ImageFile, MAX_UNSTREAMED_TEXELS};
use crate::formats::{Source, udim};

const MAX_WHOLE_TEXELS: u64 = 4096 * 4096;
const MAX_WHOLE_SIDE: u32 = 8192;

/// How a picture is opened.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PictureOptions {
    /// Gives a filtered copy of this width and height.
    pub resample: Option<[u32; 2]>,
    /// Streams the picture even if it is small enough to hold whole.
    pub force_tiles: bool,
    pub purpose: Purpose,
}

/// Who looks at the picture, which decides what is worth preparing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Purpose {
    /// Any part may be wanted at any moment.
    #[default]
    Window,
    /// Only what one view needs is worked out.
    OneShot,
}

/// Opens a picture within `budget`.
///
/// A large one comes back as soon as its header and length have been checked, and goes on reading in the background:
/// see [`Picture::status`] and [`Picture::set_waker`]. Any other has been read through, even if it is not held.
pub fn open(
    budget: &Arc<Budget>,
    source: &PictureSource,
    options: &PictureOptions,
    progress: &Progress,
) -> Result<Picture> {
    open_with(budget, source, options, Cache::of_user(), progress)
}

/// A picture's width and height, from its header alone. Of a UDIM set, those of its first tile.
pub fn size_of(source: &PictureSource) -> Result<[u32; 2]> {
    let bytes = bytes_of(source)?;
    images::size_of(&bytes).map_err(|fault| fault.in_file(bytes.path()))
}

/// `read` of each item, in order, on a few threads of their own. Reading a picture waits for other threads, which would
/// starve the pool if it were done there.
pub fn side_by_side<T: Sync, R: Send>(items: &[T], read: impl Fn(&T) -> Result<R> + Sync) -> Result<Vec<R>> {
    let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
    let work = || {
        while let index = next.fetch_add(1, Ordering::Relaxed)
            && let Some(item) = items.get(index)
        {
            let result = read(item);
            lock(&results).push((index, result));
        }
    };
    std::thread::scope(|scope| {
        (1..items.len().min(budget::decoder_count())).for_each(|_| drop(scope.spawn(work)));
        work();
    });
    let mut results = std::mem::take(&mut *lock(&results));
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn open_with(
    budget: &Arc<Budget>,
    source: &PictureSource,
    options: &PictureOptions,
    cache: Cache,
    progress: &Progress,
) -> Result<Picture> {
    let (named, name) = (|fault: Error| fault.in_file(source.name()), source.name().to_owned());
    let _turn = budget.decoders.enter(progress)?;
    // The stamps are taken first, so that any later change to a file shows.
    let stamp = match source {
        PictureSource::File(path) => Stamp::of(path),
        // Its texels may differ from those of the same file as a plain picture.
        PictureSource::Map(file) => Stamp::of(file.name()).map(|mut stamp| {
            stamp.key = !stamp.key;
            stamp
        }),
        _ => None,
    };
    let (versions, &PictureOptions { resample, force_tiles, purpose }) = (reopened::versions(source), options);
    let file = open_file_at(source, resample, progress)?;
    let warning = |warning: &Warning| Warning::new(format!("{}: {}", source.name().display(), warning.message));
    let warnings = file.warnings.iter().map(warning).collect();
    let (size, channels, turn) = (file.raster.size(), file.raster.channels(), file.turn);
    let tiled = |stored| Picture::tiled(Arc::new(Upright { stored, turn }));
    let picture = if force_tiles || !is_holdable(size) {
        let stamp = stamp.filter(|_| resample.is_none());
        tiled(Pyramid::new(name, file, stamp, cache, purpose, budget).start())
    } else if let Some(reservation) = budget.hold_whole(size) {
        read_whole(&file, progress).map_err(named)?.holding(reservation)
    } else {
        let again = Reopened { source: source.clone(), resample, versions, size, channels, budget: budget.clone() };
        let pyramid = Pyramid::new(name, ImageFile::new(again), None, cache, purpose, budget);
        tiled(pyramid.with_overview_of(&*file.raster, progress).map_err(named)?)
    };
    Ok(picture.with_warnings(warnings))
}

/// Whether a picture of `size` can be one texture.
fn is_holdable(size: [u32; 2]) -> bool {
    Region::of_size(size).area() <= MAX_WHOLE_TEXELS && size[0].max(size[1]) <= MAX_WHOLE_SIDE
}

/// Makes the mip levels while the image is being decoded.
fn read_whole(file: &ImageFile, progress: &Progress) -> Result<Picture> {
    let size = file.raster.size();
    let levels: Vec<_> = (0..level_count(size)).map(|level| Patch::whole_level(size, level)).collect();
    let stored = Pass::new(size, 0, levels.iter().copied()).capture(&*file.raster, &levels, progress)?;
    Ok(Picture::from_levels(stored.into_iter().map(|level| file.turn.apply(level)).collect()))
}

/// The picture as it is, or else a copy of the size in `resample`.
fn open_file_at(source: &PictureSource, resample: Option<[u32; 2]>, progress: &Progress) -> Result<ImageFile> {
    let file = open_file(source, progress)?;
    let Some(size) = resample.filter(|&size| size != file.size()) else { return Ok(file) };
    let copy = resample::upright(&file, size, progress).map_err(|fault| fault.in_file(source.name()))?;
    Ok(ImageFile { warnings: file.warnings, ..ImageFile::new(copy) })
}

fn open_file(source: &PictureSource, progress: &Progress) -> Result<ImageFile> {
    match source {
        PictureSource::Masked { color, opacity } => masked::open(color.as_deref(), opacity, progress),
        PictureSource::Bump(heights) => {
            bump::as_normal_map(open_file(heights, progress)?, progress).map_err(|fault| fault.in_file(source.name()))
        }
        PictureSource::Map(file) => ImageFile::open_map(&bytes_of(file)?).map_err(|fault| fault.in_file(file.name())),
        _ => {
            let bytes = bytes_of(source)?;
            ImageFile::open(&bytes).map_err(|fault| fault.in_file(bytes.path()))
        }
    }
}

/// Of a masked picture, those of its colours.
pub fn bytes_of(source: &PictureSource) -> Result<Source> {
    match source {
        PictureSource::File(path) => Source::open(udim::first_tile(path).as_ref().unwrap_or(path)),
        PictureSource::Bump(inner) | PictureSource::Map(inner) => bytes_of(inner),
        PictureSource::Udim(set) => bytes_of(&set.tiles[0].1),
        PictureSource::Embedded { name, bytes } => Ok(Source::from_bytes(name, bytes.0.clone())),
        PictureSource::Masked { color, opacity } => bytes_of(color.as_ref().unwrap_or(opacity)),
    }
}

/// Whether an image of `size` may be made in memory.
fn fits_in_memory(size: [u32; 2]) -> bool {
    (1..=MAX_UNSTREAMED_TEXELS).contains(&Region::of_size(size).area())
        && size[0].max(size[1]) <= crate::formats::limits::MAX_IMAGE_SIDE
}
