//! How far a draft is from the final frame.

use image::{Rgba, RgbaImage};

/// A pixel is visibly off when a channel differs by more than this.
const VISIBLE_DIFFERENCE: u8 = 16;

/// How many of the draft's pixels are visibly off.
///
/// If `exact` is antialiased, its edges differ from any draft's. A pixel then counts only if it is no blend of the
/// draft's pixels around it.
pub fn pixels_off(draft: &RgbaImage, exact: &RgbaImage, is_antialiased: bool) -> usize {
    let is_between = |pixel: &Rgba<u8>, others: &[&Rgba<u8>]| {
        (0..3).all(|channel| {
            others.iter().any(|other| other[channel].saturating_sub(VISIBLE_DIFFERENCE) <= pixel[channel])
                && others.iter().any(|other| other[channel].saturating_add(VISIBLE_DIFFERENCE) >= pixel[channel])
        })
    };
    let is_off = |&((x, y, pixel), drafted): &((u32, u32, &Rgba<u8>), &Rgba<u8>)| {
        let beside = |(right, down)| {
            draft.get_pixel_checked(x.wrapping_add_signed(right), y.wrapping_add_signed(down)).unwrap_or(drafted)
        };
        pixel != drafted
            && !is_between(pixel, &[drafted])
            && !(is_antialiased && is_between(pixel, &[(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)].map(beside)))
    };
    exact.enumerate_pixels().zip(draft.pixels()).filter(is_off).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smoothed_edge_is_forgiven_and_a_lost_spot_is_not() {
        let grey = |levels: [u8; 6]| RgbaImage::from_fn(6, 1, |x, _| Rgba([levels[x as usize], 0, 0, 255]));
        let (draft, exact) = (grey([0, 0, 0, 0, 200, 200]), grey([16, 90, 0, 100, 200, 200]));
        assert_eq!(pixels_off(&draft, &exact, false), 2);
        assert_eq!(pixels_off(&draft, &exact, true), 1);
    }
}
