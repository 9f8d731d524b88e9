//! Windows and OS/2 bitmaps, after Microsoft's documentation of `BITMAPV5HEADER` and of bitmap compression.

use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;

use super::raster::{band_rows, read_bands, runs};
use super::{BandSink, ImageFile, Raster, check_length, check_size, check_unstreamed, packed_sample, truncated};
use crate::base::{Error, Result};
use crate::data::Channels;
use crate::data::picture::Region;
use crate::formats::Source;

const FILE_HEADER: usize = 14;

struct Bmp {
    /// The file, or the indices that its run-length coding unpacks to.
    source: Source,
    start: u64,
    stride: u64,
    size: [u32; 2],
    top_down: bool,
    bits: usize,
    texels: Texels,
}

enum Texels {
    Indexed(Vec<[u8; 3]>),
    Bgr,
    /// One mask for each channel.
    Masked(Vec<Mask>),
}

#[derive(Clone, Copy)]
struct Mask {
    shift: u32,
    max: u32,
}

impl Mask {
    fn new(bits: u32) -> Self {
        let shift = bits.trailing_zeros() % 32;
        Self { shift, max: bits >> shift }
    }

    fn extract(self, texel: u32) -> u8 {
        let (value, max) = (u64::from(texel >> self.shift & self.max), u64::from(self.max));
        (if max == 255 || max == 0 { value } else { (value * 255 + max / 2) / max }) as u8
    }
}

pub fn open(source: &Source) -> Result<ImageFile> {
    let mut head = source.read_range(0, source.len().clamp(26, 2048))?;
    head.resize(2048, 0);
    let number = |at: usize, len: usize| little_endian(&head[at..at + len]);
    let (start, header_len) = (u64::from(number(10, 4)), number(14, 4) as usize);
    if header_len != 12 && !(16..=124).contains(&header_len) {
        return Err(Error::at_byte(14, format!("no BMP header is {header_len} bytes long")));
    }
    // OS/2 headers may stop short, and what they leave out is zero.
    let field = |at: usize| if at + 4 <= FILE_HEADER + header_len { number(at, 4) } else { 0 };
    let (width, height, bits, entry_len) = match header_len {
        12 => (number(18, 2), number(20, 2) as i32, number(24, 2) as usize, 3),
        _ => (field(18), field(22) as i32, number(28, 2) as usize, 4),
    };
    let size = check_size([width, height.unsigned_abs()])?;
    let masks = |masks: &[u32]| Texels::Masked(masks.iter().copied().map(Mask::new).collect());
    let compression = field(30);
    let texels = match (compression, bits) {
        (0, 1 | 2 | 4 | 8) | (1, 8) | (2, 4) => {
            let entries = head[FILE_HEADER + header_len..].chunks(entry_len);
            let room = start.saturating_sub((FILE_HEADER + header_len) as u64) as usize / entry_len;
            let colors = entries.take(room).map(|bgr| [bgr[2], bgr[1], bgr[0]]);
            Texels::Indexed(colors.chain(std::iter::repeat([0; 3])).take(256).collect())
        }
        (0, 16) => masks(&[0x7c00, 0x3e0, 0x1f]),
        (0, 24) => Texels::Bgr,
        (0, 32) => masks(&[0xff_0000, 0xff00, 0xff]),
        (3 | 6, 16 | 32) => {
            let has_alpha = (compression == 6 || header_len >= 56) && number(66, 4) != 0;
            masks(&[54, 58, 62, 66].map(|at| number(at, 4))[..3 + usize::from(has_alpha)])
        }
        _ => {
            return Err(Error::at_byte(28, format!("BMP compression {compression} with {bits} bits is not supported")));
        }
    };
    let row_bytes = (u64::from(width) * bits as u64).div_ceil(8);
    let stride = row_bytes.next_multiple_of(4);
    let mut bmp = Bmp { source: source.clone(), start, stride, size, top_down: height < 0, bits, texels };
    if matches!(compression, 1 | 2) {
        check_unstreamed(size, "a run-length BMP")?;
        let indices = Source::from_bytes(source.path(), bmp.unpack_runs()?);
        bmp = Bmp { source: indices, start: 0, stride: width.into(), bits: 8, ..bmp };
    } else {
        check_length(source, size, start + stride * u64::from(size[1] - 1) + row_bytes)?;
        bmp.drop_unused_alpha()?;
    }
    Ok(ImageFile::new(bmp))
}

fn little_endian(bytes: &[u8]) -> u32 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u32::from(byte))
}

impl Bmp {
    /// One palette index for each texel, in the file's row order. Texels that the runs skip have index 0.
    fn unpack_runs(&self) -> Result<Vec<u8>> {
        let [width, height] = self.size.map(|side| side as usize);
        let (mut indices, mut reader) = (vec![0; width * height], self.source.reader());
        reader.seek(SeekFrom::Start(self.start))?;
        let mut take = |bytes: &mut [u8]| reader.read_exact(bytes).map_err(|_| truncated(&self.source));
        let (mut x, mut y, mut code, mut data) = (0, 0, [0; 2], [0; 256]);
        while y < height && (y + 1 < height || x < width) {
            take(&mut code)?;
            let count = match code.map(usize::from) {
                [0, 0] => {
                    (x, y) = (0, y + 1);
                    continue;
                }
                [0, 1] => break,
                [0, 2] => {
                    take(&mut code)?;
                    (x, y) = (x + usize::from(code[0]), y + usize::from(code[1]));
                    continue;
                }
                [0, count] => take(&mut data[..(count * self.bits).div_ceil(16) * 2]).map(|()| count)?,
                [count, _] => {
                    data[..count].fill(code[1]);
                    count
                }
            };
            let run = indices[y * width..][..width].iter_mut().skip(x).take(count);
            run.enumerate().for_each(|(k, index)| *index = packed_sample(&data, k, self.bits) as u8);
            x += count;
        }
        Ok(indices)
    }

    /// Some programs declare alpha and leave it zero throughout. They mean an opaque image.
    fn drop_unused_alpha(&mut self) -> Result<()> {
        if self.channels() != Channels::Rgba {
            return Ok(());
        }
        let (row_bytes, mut band) = (self.size[0] as usize * 4, Vec::new());
        for rows in runs(0..self.size[1], band_rows(row_bytes)) {
            band.resize(rows.len() * row_bytes, 0);
            self.fill(0..self.size[0], rows, &mut band)?;
            if band.as_chunks::<4>().0.iter().any(|texel| texel[3] > 0) {
                return Ok(());
            }
        }
        if let Texels::Masked(masks) = &mut self.texels {
            masks.pop();
        }
        Ok(())
    }

    fn fill(&self, columns: Range<u32>, rows: Range<u32>, band: &mut [u8]) -> Result<()> {
        let first_bit = columns.start as usize * self.bits;
        let len = (columns.end as usize * self.bits).div_ceil(8) - first_bit / 8;
        let first_row = if self.top_down { rows.start } else { self.size[1] - rows.end };
        let offset = self.start + u64::from(first_row) * self.stride + first_bit as u64 / 8;
        // Rows that are mostly wanted are read at one go, which a disk does far faster.
        let stride = if 2 * len as u64 > self.stride { self.stride as usize } else { len };
        let mut all = vec![0; (rows.len() - 1) * stride + len];
        let piece_len = if stride as u64 == self.stride { all.len() } else { len };
        for (piece, row) in all.chunks_mut(piece_len).zip(0..) {
            self.source.read_at(offset + row * self.stride, piece)?;
        }
        for (y, row) in band.chunks_exact_mut(columns.len() * self.channels().count()).enumerate() {
            let stored = &all[if self.top_down { y } else { rows.len() - 1 - y } * stride..][..len];
            match &self.texels {
                Texels::Indexed(palette) => {
                    for (texel, x) in row.as_chunks_mut().0.iter_mut().zip(first_bit % 8 / self.bits..) {
                        let index = if self.bits == 8 { stored[x].into() } else { packed_sample(stored, x, self.bits) };
                        *texel = palette[usize::from(index)];
                    }
                }
                Texels::Bgr => {
                    let pairs = row.as_chunks_mut().0.iter_mut().zip(stored.as_chunks().0);
                    pairs.for_each(|(texel, &[blue, green, red])| *texel = [red, green, blue]);
                }
                Texels::Masked(masks) => {
                    for (texel, bytes) in row.chunks_exact_mut(masks.len()).zip(stored.chunks_exact(self.bits / 8)) {
                        let value = little_endian(bytes);
                        texel.iter_mut().zip(masks).for_each(|(channel, mask)| *channel = mask.extract(value));
                    }
                }
            }
        }
        Ok(())
    }
}

impl Raster for Bmp {
    fn size(&self) -> [u32; 2] {
        self.size
    }

    fn channels(&self) -> Channels {
        if matches!(&self.texels, Texels::Masked(masks) if masks.len() == 4) { Channels::Rgba } else { Channels::Rgb }
    }

    fn granule(&self) -> [u32; 2] {
        [1, 1]
    }

    fn read(&self, region: Region, sink: BandSink) -> Result<()> {
        read_bands(region, self.channels(), sink, |rows, band| self.fill(region.columns(), rows, band))
    }
}
