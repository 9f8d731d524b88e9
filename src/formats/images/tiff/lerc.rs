//! Esri's Limited Error Raster Compression, as libtiff puts it in a strip or tile.

use std::io;

use super::samples::Samples;
use crate::formats::images::MAX_UNSTREAMED_TEXELS;

/// The rows that a blob stands for, as they would be stored plainly.
///
/// A blob has a mask of its valid texels. Libtiff uses it for the NaNs of real numbers, and for the alpha of bytes.
/// Where bands have their NaNs in different places, each has a blob of its own, one after the other.
pub fn decode(blob: &[u8], [width, height]: [u32; 2], samples: &Samples) -> io::Result<Vec<u8>> {
    let misfit = || io::Error::other("its size is not the one in the directory");
    let (step, texels) = (samples.step(), width as usize * height as usize);
    let (mut rest, mut band) = (blob, 0);
    let mut rows = vec![0; samples.row_bytes(width) * height as usize];
    while band < step {
        let info = lerc_reader::inspect_first(rest).map_err(io::Error::other)?;
        let (depth, stored) = (info.depth as usize, u64::from(info.width) * u64::from(info.height));
        // A tile is whole even where it reaches past the image.
        if info.width != width
            || info.height < height
            || stored > MAX_UNSTREAMED_TEXELS
            || !(1..=step - band).contains(&depth)
        {
            return Err(misfit());
        }
        let decoded = lerc_reader::decode_first_to_f64(rest).map_err(io::Error::other)?;
        rest = rest.get(info.blob_size..).unwrap_or_default();
        let is_mask_alpha = rest.is_empty() && band + depth + 1 == step;
        for (texel, values) in decoded.pixels.chunks_exact(depth).take(texels).enumerate() {
            let is_valid = decoded.mask.as_ref().is_none_or(|mask| mask.get(texel) != Some(&0));
            let values = values.iter().map(|&value| if is_valid { value } else { f64::NAN });
            let alpha = is_mask_alpha.then_some(if is_valid { 255.0 } else { 0.0 });
            for (index, value) in (texel * step + band..).zip(values.chain(alpha)) {
                samples.put(&mut rows, index, value).ok_or_else(misfit)?;
            }
        }
        band += depth + usize::from(is_mask_alpha);
    }
    Ok(rows)
}
