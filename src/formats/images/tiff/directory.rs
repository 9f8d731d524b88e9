//! The directories of a TIFF, and what their tags say.

use std::io::BufReader;

use image::metadata::Orientation;
use tiff::decoder::ifd::Value;
use tiff::decoder::{Decoder, IfdDecoder};
use tiff::tags::{ByteOrder, IfdPointer, Tag};
use tiff::{Directory, TiffError};

use super::Page;
use super::codec::Codec;
use super::samples::Samples;
use crate::base::{Error, Result};
use crate::data::picture::Region;
use crate::formats::images::{Turn, check_size, check_unstreamed, truncated};
use crate::formats::{Cursor, Source};

/// More than any pyramid has. It also ends a chain that loops.
const MAX_DIRECTORIES: usize = 64;
/// Every tile across the image may have a decompressor open at once.
const MAX_CHUNKS_ACROSS: u64 = 8192;
const MAX_ROW_BYTES: usize = 64 << 20;

/// The first directory, those that follow it and its children.
pub struct Directories {
    source: Source,
    decoder: Decoder<BufReader<Cursor>>,
    all: Vec<Directory>,
}

/// The tags of one directory.
pub struct Tags<'a> {
    decoder: IfdDecoder<'a>,
    source: &'a Source,
    pub is_big_endian: bool,
}

fn fault(source: &Source, error: TiffError) -> Error {
    match error {
        TiffError::IoError(error) if error.kind() == std::io::ErrorKind::UnexpectedEof => truncated(source),
        error => Error::new(format!("the TIFF's directory cannot be used: {error}")),
    }
}

impl Tags<'_> {
    /// A tag's values, or none if it is absent. A fraction counts as two.
    pub fn list(&mut self, tag: Tag) -> Result<Vec<u64>> {
        // A count that the file cannot hold would otherwise be allocated for.
        if self.decoder.find_entry(tag).is_some_and(|entry| entry.count() > self.source.len()) {
            return Err(truncated(self.source));
        }
        let values = match self.decoder.find_tag(tag).map_err(|error| fault(self.source, error))? {
            Some(Value::List(values)) => values,
            value => value.into_iter().collect(),
        };
        let mut numbers = Vec::with_capacity(values.len());
        for value in values {
            numbers.extend(value.into_u64_vec().map_err(|error| fault(self.source, error))?);
        }
        Ok(numbers)
    }

    /// A tag's first value.
    pub fn number(&mut self, tag: Tag, default: u32) -> Result<u32> {
        Ok(self.list(tag)?.first().map_or(default, |&value| value.min(u32::MAX.into()) as u32))
    }

    /// The sample that GDAL's tag says stands for no data, or NaN.
    pub fn no_data(&mut self) -> f64 {
        let text = self.decoder.find_tag(Tag::GdalNodata).ok().flatten().and_then(|value| value.into_string().ok());
        text.and_then(|text| text.trim().parse().ok()).unwrap_or(f64::NAN)
    }

    fn size(&mut self) -> Result<[u32; 2]> {
        check_size([self.number(Tag::ImageWidth, 0)?, self.number(Tag::ImageLength, 0)?])
    }
}

impl Directories {
    pub fn read(source: &Source) -> Result<Self> {
        let mut decoder = Decoder::new(source.reader()).map_err(|error| fault(source, error))?;
        let mut pointers: Vec<_> = decoder.ifd_pointer().into_iter().collect();
        let mut directories = Self { source: source.clone(), decoder, all: Vec::new() };
        while let Some(&pointer) = pointers.get(directories.len()).filter(|_| directories.len() < MAX_DIRECTORIES) {
            let directory = directories.decoder.read_directory(pointer).map_err(|error| fault(source, error))?;
            let next = directory.next();
            directories.all.push(directory);
            let children = if directories.len() == 1 { directories.tags(0).list(Tag::SubIfd)? } else { Vec::new() };
            for pointer in children.into_iter().take(MAX_DIRECTORIES).map(IfdPointer).chain(next) {
                if !pointers.contains(&pointer) {
                    pointers.push(pointer);
                }
            }
        }
        Ok(directories)
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn tags(&mut self, index: usize) -> Tags<'_> {
        let is_big_endian = self.decoder.byte_order() == ByteOrder::BigEndian;
        Tags { decoder: self.decoder.read_directory_tags(&self.all[index]), source: &self.source, is_big_endian }
    }

    pub fn turn(&mut self) -> Turn {
        let code = self.tags(0).number(Tag::Orientation, 1).ok().and_then(|code| u8::try_from(code).ok());
        code.and_then(Orientation::from_exif).map(Turn::from).unwrap_or_default()
    }

    pub fn size(&mut self, index: usize) -> Option<[u32; 2]> {
        self.tags(index).size().ok()
    }

    /// Whether a directory holds an image in its own right, and not a reduced copy or a mask.
    pub fn is_page(&mut self, index: usize) -> bool {
        self.tags(index).number(Tag::NewSubfileType, 0).is_ok_and(|kind| kind & 0b101 == 0)
    }

    /// Whether a directory is marked as a reduced copy. Slide scanners mark nothing, but their levels are tiled.
    pub fn may_be_reduced(&mut self, index: usize) -> bool {
        let kind = self.tags(index).number(Tag::NewSubfileType, 0);
        kind.is_ok_and(|kind| kind == 1 || kind == 0 && self.all[index].contains(Tag::TileWidth))
    }

    /// GDAL's internal mask for an image of `size`, which is 0 where there is no data.
    pub fn mask(&mut self, size: [u32; 2]) -> Result<Option<Page>> {
        let is_mask = |tags: &mut Tags| {
            tags.number(Tag::NewSubfileType, 0).is_ok_and(|kind| kind & 0b100 != 0) && tags.size() == Ok(size)
        };
        (1..self.len()).find(|&index| is_mask(&mut self.tags(index))).map(|index| self.page(index)).transpose()
    }

    pub fn page(&mut self, index: usize) -> Result<Page> {
        let (source, is_tiled) = (self.source.clone(), self.all[index].contains(Tag::TileOffsets));
        let mut tags = self.tags(index);
        let size = tags.size()?;
        let (chunk_size, offsets, lengths) = if is_tiled {
            let tile = [tags.number(Tag::TileWidth, 0)?, tags.number(Tag::TileLength, 0)?];
            (tile, Tag::TileOffsets, Tag::TileByteCounts)
        } else {
            ([size[0], tags.number(Tag::RowsPerStrip, size[1])?.min(size[1])], Tag::StripOffsets, Tag::StripByteCounts)
        };
        check_size(chunk_size).map_err(|_| Error::new("the size of the strips or tiles is absurd"))?;
        let codec = Codec::from_tags(&mut tags)?;
        let samples = Samples::from_tags(&mut tags, &codec)?;
        let (offsets, lengths) = (tags.list(offsets)?, tags.list(lengths)?);
        let chunks: Vec<_> = offsets.into_iter().zip(lengths).map(|(at, len)| at..at.saturating_add(len)).collect();

        let (grid, planes) = (Region::of_size(size).blocks(chunk_size), samples.planes());
        if (chunks.len() as u64) < grid.area() * planes as u64 {
            return Err(Error::new("the directory lists too few strips or tiles for the image's size"));
        }
        if chunks.iter().any(|chunk| chunk.end > source.len()) {
            return Err(truncated(&source));
        }
        let row_bytes = samples.row_bytes(chunk_size[0]) * planes * grid.width as usize;
        if u64::from(grid.width) * planes as u64 > MAX_CHUNKS_ACROSS || row_bytes > MAX_ROW_BYTES {
            return Err(Error::new("one row of the image has too many tiles or samples"));
        }
        if codec.decodes_whole_chunks() || samples.subsampling != [1, 1] {
            check_unstreamed([size[0].max(chunk_size[0]), chunk_size[1]], "a row of strips or tiles of this kind")?;
        }
        Ok(Page { source, size, chunk_size, chunks, codec, samples })
    }
}
