//! The point records of a LAS or LAZ file, through the `las` crate.

use std::panic::{AssertUnwindSafe, catch_unwind};

use las::{Header, LazParallelism, PointDataBuilder, Reader, ReaderOptions};
use rayon::prelude::*;

use crate::base::{CHUNK, Error, Progress, Result};
use crate::formats::Source;
use crate::formats::meshes::builder::check_size;

/// Enough for each core to unpack a LAZ chunk of the usual 50,000 points.
const BATCH_POINTS_PER_CORE: usize = 50_000;
const MAX_BATCH_BYTES: usize = 64 << 20;
/// The parallel decompressor holds a whole chunk, so larger ones are read in sequence.
const MAX_PARALLEL_CHUNK: u32 = 1 << 20;

/// The records as they are stored, without those that are marked as deleted.
pub struct Records {
    bytes: Vec<u8>,
    pub length: usize,
    pub withheld: usize,
}

impl Records {
    pub fn read(source: &Source, progress: &Progress) -> Result<(Header, Self)> {
        let mut reader = open(source)?;
        let header = reader.header().clone();
        let count = usize::try_from(header.number_of_points()).unwrap_or(usize::MAX);
        check_size(count, 0)?;
        let withheld_bit = if header.point_format().is_extended { 1 << 2 } else { 1 << 7 };
        let mut batch = PointDataBuilder::new().for_header(&header).build();
        let (mut bytes, length, mut done) = (Vec::new(), batch.record_len(), 0);
        let wanted = (BATCH_POINTS_PER_CORE * rayon::current_num_threads()).min(MAX_BATCH_BYTES / length);
        while done < count {
            progress.report(0.9 * done as f32 / count as f32)?;
            // The decompressor asserts what its chunk table says, which cannot be checked from outside it.
            match catch_unwind(AssertUnwindSafe(|| reader.fill_points(wanted as u64, &mut batch))) {
                Ok(Ok(read @ 1..)) => done += read as usize,
                _ => return Err(format!("the file is damaged or ends early, short of its {count} points").into()),
            }
            let kept = batch.raw_bytes().chunks_exact(length).filter(|record| record[15] & withheld_bit == 0);
            kept.for_each(|record| bytes.extend_from_slice(record));
        }
        Ok((header, Self { withheld: done - bytes.len() / length, bytes, length }))
    }

    pub fn each(&self) -> impl IndexedParallelIterator<Item = &[u8]> {
        self.bytes.par_chunks_exact(self.length).with_min_len(CHUNK)
    }
}

/// A reader, once the lengths for which the library would allocate are known to fit the file.
fn open(source: &Source) -> Result<Reader> {
    if source.read_range(0, source.len().min(4))? != b"LASF" {
        return Err(Error::at_byte(0, "a lidar file begins with \"LASF\", and this does not"));
    }
    let in_header = |error| Error::new(format!("the header cannot be read: {error}"));
    let number = |at: u64, length| -> Result<u64> {
        Ok(source.read_range(at, length)?.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte)))
    };
    let raw = las::raw::Header::read_from(source.reader()).map_err(in_header)?;
    if let Some(start) = raw.evlr.map(|records| records.start_of_first_evlr)
        && number(start.saturating_add(20), 8)? > source.len()
    {
        return Err(Error::at_byte(start, "an extended record is longer than the file"));
    }
    let header = Header::new(source.reader()).map_err(in_header)?;
    let mut is_parallel = false;
    if header.point_format().is_compressed {
        let (packing, start) = (header.laz_vlr().map_err(in_header)?, u64::from(raw.offset_to_point_data));
        if packing.items_size() != u64::from(header.point_format().len()) {
            return Err(Error::new("the compressed records are not as long as the header says"));
        }
        // The place of the chunk table comes before the points, or last in a file that was written as a stream.
        let is_place = |place: &u64| (start + 1..=i64::MAX as u64).contains(place);
        let table = [number(start, 8)?, number(source.len() - 8, 8)?].into_iter().find(is_place);
        let chunks = table.and_then(|table| number(table + 4, 4).ok());
        if chunks.is_some_and(|chunks| chunks > source.len()) {
            return Err(Error::new("the table of compressed chunks is damaged"));
        }
        let is_small = packing.uses_variable_size_chunks() || packing.chunk_size() <= MAX_PARALLEL_CHUNK;
        is_parallel = is_small && chunks.is_some_and(|chunks| chunks > 1);
    }
    let with =
        |parallelism| Reader::with_options(source.reader(), ReaderOptions::default().with_laz_parallelism(parallelism));
    // The oldest LAZ files have no chunks to share out.
    let parallel = is_parallel.then(|| with(LazParallelism::Yes).ok()).flatten();
    parallel.map_or_else(|| with(LazParallelism::No).map_err(in_header), Ok)
}
