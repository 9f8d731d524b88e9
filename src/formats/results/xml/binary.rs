//! The binary form of one array: a header, and then its bytes, plain or in compressed blocks.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use rayon::prelude::*;

use super::super::numbers::{Binary, Value, zeroed};
use crate::base::{Error, Progress, Result};
use crate::formats::Source;

/// About how many bytes one task unpacks, so that they are still in the cache when they are converted.
const RUN_BYTES: usize = 1 << 18;

#[derive(Clone, Copy)]
pub enum Compressor {
    Zlib,
    Lz4,
    Lzma,
}

/// An array's header, read and checked against the file's length.
pub struct Packed {
    source: Source,
    /// The array's size once it is unpacked.
    pub len: usize,
    compressor: Option<Compressor>,
    block_len: usize,
    /// Where each block begins, and then where the last ends.
    block_starts: Vec<u64>,
}

impl Packed {
    /// `needed` is how many bytes the array should have. Where just so many end the source, they are the array,
    /// whatever a plain header says.
    pub fn open(
        source: Source,
        offset: u64,
        header: Binary,
        compressor: Option<Compressor>,
        needed: usize,
    ) -> Result<Self> {
        let width = header.scalar.width() as u64;
        let ends_early = || "the data ends early".to_owned();
        let words = |first: u64, count: u64| {
            let bytes = source.read_range(offset.saturating_add(first * width), count.saturating_mul(width));
            bytes.and_then(|bytes| header.decode_all::<u64>(&bytes)).map_err(|_| ends_early())
        };
        let (len, block_len, block_starts) = if compressor.is_some() {
            let [blocks, block_len, last_len] = words(0, 3)?[..] else { return Err(ends_early().into()) };
            if last_len > block_len || blocks > 0 && block_len == 0 {
                return Err("the header of the compressed data is inconsistent".into());
            }
            let sizes = words(3, blocks)?;
            let mut starts = vec![offset + (3 + blocks) * width];
            sizes.iter().for_each(|&size| starts.push(starts[starts.len() - 1].saturating_add(size)));
            // A last block that is full is given as 0.
            let short_by = if last_len == 0 { 0 } else { block_len - last_len };
            (blocks.saturating_mul(block_len).saturating_sub(short_by), block_len, starts)
        } else {
            let (stated, held, needed) = (words(0, 1)?[0], source.len() - offset - width, needed as u64);
            // OpenFOAM's sampled surfaces state four times their length, and other writers count the header in.
            let is_overstated = stated > needed && (stated > held && held >= needed || stated == needed + width);
            let len = if held == needed || is_overstated { needed } else { stated };
            (len, 0, vec![offset + width, (offset + width).saturating_add(len)])
        };
        let end = block_starts[block_starts.len() - 1];
        if end > source.len() {
            return Err(format!("the data ends {} bytes early", end - source.len()).into());
        }
        Ok(Self { source, len: len as usize, compressor, block_len: block_len.min(len) as usize, block_starts })
    }

    /// The first `count` values, which the array must hold.
    pub fn unpack<T: Value>(&self, layout: Binary, count: usize, progress: &Progress) -> Result<Vec<T>> {
        let width = layout.scalar.width();
        let mut values = zeroed(count)?;
        let Some(compressor) = self.compressor else {
            let runs = values.par_chunks_mut(RUN_BYTES / width).enumerate();
            runs.try_for_each_init(Vec::new, |bytes, (run, values)| {
                progress.check()?;
                bytes.resize(values.len() * width, 0);
                self.source.read_at(self.block_starts[0] + (run * RUN_BYTES) as u64, bytes)?;
                layout.decode(bytes, values);
                Ok::<_, Error>(())
            })?;
            return Ok(values);
        };

        // A run must end between two values, though a block need not.
        let whole_values = if self.block_len.is_multiple_of(width) { 1 } else { width };
        let run_blocks = RUN_BYTES.div_ceil(self.block_len).next_multiple_of(whole_values);
        let run_len = run_blocks * self.block_len;
        let scratch = || (libdeflater::Decompressor::new(), Vec::new(), Vec::new());
        let runs = values.par_chunks_mut(run_len / width).enumerate();
        runs.try_for_each_init(scratch, |(inflater, packed, bytes), (run, values)| {
            progress.check()?;
            let len = run_len.min(self.len - run * run_len);
            let starts = &self.block_starts[run * run_blocks..][..=len.div_ceil(self.block_len)];
            packed.resize((starts[starts.len() - 1] - starts[0]) as usize, 0);
            self.source.read_at(starts[0], packed)?;
            if bytes.len() < len {
                *bytes = zeroed(len)?;
            }
            for (index, block) in bytes[..len].chunks_mut(self.block_len).enumerate() {
                let input = &packed[(starts[index] - starts[0]) as usize..(starts[index + 1] - starts[0]) as usize];
                if !compressor.fill(block, input, inflater) {
                    let number = run * run_blocks + index;
                    return Err(Error::new(format!("compressed block {number} is damaged or not of the size stated")));
                }
            }
            layout.decode(bytes, values);
            Ok(())
        })?;
        Ok(values)
    }
}

impl Compressor {
    /// Whether `input` unpacked to exactly the length of `block`.
    fn fill(self, block: &mut [u8], input: &[u8], inflater: &mut libdeflater::Decompressor) -> bool {
        /// Twice the dictionary of xz's strongest preset.
        const LZMA_MEMORY_KB: u32 = 128 * 1024;
        match self {
            Self::Zlib => inflater.zlib_decompress(input, block).is_ok_and(|len| len == block.len()),
            Self::Lz4 => lz4_flex::block::decompress_into(input, block).is_ok_and(|len| len == block.len()),
            Self::Lzma => {
                let mut reader = lzma_rust2::XzReader::new_mem_limit(input, false, LZMA_MEMORY_KB);
                reader.read_exact(block).is_ok() && reader.read(&mut [0]).is_ok_and(|more| more == 0)
            }
        }
    }
}

/// The bytes of base64 `text` from `source`. The text ends at any tag.
pub fn open_base64(source: &Source, text: &[u8]) -> Result<Source> {
    let bytes = decode_base64(&text[..memchr::memchr(b'<', text).unwrap_or(text.len())]);
    Ok(Source::from_bytes(source.path(), bytes.map_err(|_| "its base64 text is damaged or cut short")?))
}

/// Decodes base64 that may be wrapped in lines, and padded in the middle where a header was encoded by itself.
fn decode_base64(text: &[u8]) -> Result<Vec<u8>, base64::DecodeSliceError> {
    const RUN_CHARACTERS: usize = 1 << 18;
    let unwrapped: Vec<u8>;
    let mut text = text.trim_ascii();
    if memchr::memchr3(b'\n', b'\r', b' ', text).is_some() {
        unwrapped = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        text = &unwrapped;
    }
    let mut bytes = vec![0; text.len() * 3 / 4];
    let mut len = 0;
    while !text.is_empty() {
        let (digits, rest) = text.split_at(memchr::memchr(b'=', text).unwrap_or(text.len()));
        let decoded = &mut bytes[len..][..digits.len() * 3 / 4];
        len += decoded.len();
        let runs = digits.par_chunks(RUN_CHARACTERS).zip(decoded.par_chunks_mut(RUN_CHARACTERS / 4 * 3));
        runs.try_for_each(|(digits, decoded)| STANDARD_PAD_INDIFFERENT.decode_slice(digits, decoded).map(drop))?;
        text = &rest[rest.iter().take_while(|&&byte| byte == b'=').count()..];
    }
    bytes.truncate(len);
    Ok(bytes)
}
