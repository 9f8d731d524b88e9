//! The eight ways in which an image can be stored.

use image::metadata::Orientation;
use rayon::prelude::*;

use crate::data::Image;
use crate::data::picture::Region;

/// Turns a stored image upright: it is mirrored along its own axes, and then its axes may be swapped.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Turn {
    mirrors: [bool; 2],
    swaps: bool,
}

impl From<Orientation> for Turn {
    fn from(orientation: Orientation) -> Self {
        let code = orientation.to_exif();
        Self { mirrors: [matches!(code, 2 | 3 | 7 | 8), matches!(code, 3 | 4 | 6 | 7)], swaps: code > 4 }
    }
}

impl Turn {
    fn swapped<T>(self, [a, b]: [T; 2]) -> [T; 2] {
        if self.swaps { [b, a] } else { [a, b] }
    }

    pub fn inverse(self) -> Self {
        Self { mirrors: self.swapped(self.mirrors), swaps: self.swaps }
    }

    /// The upright size for a stored one, or the reverse.
    pub fn size(self, size: [u32; 2]) -> [u32; 2] {
        self.swapped(size)
    }

    /// Where a region of the upright image is in the stored one, which has `size`.
    pub fn stored_region(self, upright: Region, size: [u32; 2]) -> Region {
        let mut spans = self.swapped([upright.columns(), upright.rows()]);
        for axis in (0..2).filter(|&axis| self.mirrors[axis]) {
            spans[axis] = size[axis] - spans[axis].end..size[axis] - spans[axis].start;
        }
        Region::from_spans(spans)
    }

    pub fn apply(self, stored: Image) -> Image {
        if self == Self::default() {
            return stored;
        }
        let mut upright = Image::blank(self.size(stored.size()), stored.channels);
        let (step, row_bytes) = (stored.channels.count(), upright.row_bytes());
        let mirrored = |axis: usize, index| if self.mirrors[axis] { stored.size()[axis] - 1 - index } else { index };
        upright.pixels.par_chunks_mut(row_bytes).enumerate().with_min_len(64).for_each(|(y, row)| {
            for (x, texel) in row.chunks_exact_mut(step).enumerate() {
                let [x, y] = self.swapped([x as u32, y as u32]);
                let from = &stored.row(mirrored(1, y))[mirrored(0, x) as usize * step..];
                texel.iter_mut().zip(from).for_each(|(to, from)| *to = *from);
            }
        });
        upright
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Channels;

    #[test]
    fn every_orientation_agrees_with_the_image_crate() {
        let stored = Image { width: 5, height: 4, channels: Channels::Luminance, pixels: (0..20).collect() };
        for orientation in (1..=8).filter_map(Orientation::from_exif) {
            let mut expected = image::DynamicImage::from(image::GrayImage::from_raw(5, 4, (0..20).collect()).unwrap());
            expected.apply_orientation(orientation);
            let turn = Turn::from(orientation);
            let upright = turn.apply(stored.clone());
            assert_eq!((upright.width, upright.pixels.as_slice()), (expected.width(), expected.as_bytes()));

            let part = Region { x: 1, y: 0, width: 2, height: 3 };
            assert_eq!(turn.apply(stored.crop(turn.stored_region(part, [5, 4]))), upright.crop(part));
            assert_eq!(turn.inverse().apply(upright), stored);
        }
    }
}
