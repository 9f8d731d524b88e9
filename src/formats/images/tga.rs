//! What a TGA says of its alpha, after Truevision's TGA File Format Specification 2.0.

use crate::base::Result;
use crate::data::{Channels, Image};
use crate::formats::Source;

const FOOTER_BYTES: u64 = 26;
const SIGNATURE: &[u8] = b"TRUEVISION-XFILE.\0";
/// Where the attributes type is in the extension area.
const ATTRIBUTES_TYPE: u64 = 494;

/// The picture without its fourth channel where that is no alpha, and with straight alpha where it is.
pub fn with_meant_alpha(mut image: Image, source: &Source) -> Result<Image> {
    if image.channels != Channels::Rgba {
        return Ok(image);
    }
    let header = source.read_range(0, 18)?;
    // The header's count of alpha bits is that of a pixel, and says nothing of a colour map's entries.
    let has_alpha_bits = header[17] & 0x0f != 0 || header[1] == 1;
    let (attributes, texels) = (attributes_type(source), image.pixels.as_chunks_mut::<4>().0);
    // Types 0 to 2 are no alpha or undefined data, 3 is alpha and 4 is premultiplied alpha.
    let is_alpha = attributes.map_or(has_alpha_bits, |kind| kind >= 3);
    if !is_alpha || texels.iter().all(|texel| texel[3] == 0) {
        let pixels = texels.iter().flat_map(|&[red, green, blue, _]| [red, green, blue]).collect();
        return Ok(Image { channels: Channels::Rgb, pixels, ..image });
    }
    if attributes == Some(4) {
        for [color @ .., alpha] in texels {
            *color = super::straight(*color, *alpha);
        }
    }
    Ok(image)
}

fn attributes_type(source: &Source) -> Option<u8> {
    let footer = source.read_range(source.len().checked_sub(FOOTER_BYTES)?, FOOTER_BYTES).ok()?;
    let extension = u32::from_le_bytes(*footer.first_chunk()?);
    let is_there = footer.ends_with(SIGNATURE) && extension != 0;
    is_there.then(|| Some(source.read_range(u64::from(extension) + ATTRIBUTES_TYPE, 1).ok()?[0]))?
}
