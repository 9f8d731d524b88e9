//! A mountain lake at sunset, 8000 by 3000 texels. It is painted when asked for, since it is too large to embed.
//!
//! Whatever is smooth is worked out on a coarse grid; only edges and grain cost time at every texel.
//! Places are in texels from the top left.

mod canvas;
mod lake;
mod mountains;
mod shore;
mod sky;

use canvas::{Canvas, Texel};

const WIDTH: usize = 8000;
const HEIGHT: usize = 3000;
/// The first row of water.
const SHORE: usize = 1900;

/// The picture as a 24-bit BMP file, which needs no encoding and next to no decoding.
pub fn bmp() -> Vec<u8> {
    const HEADER: usize = 54;
    let mut file = vec![0; HEADER + WIDTH * HEIGHT * size_of::<Texel>()];
    let (planes_and_bits, top_row_first) = (1 | 24 << 16, -(HEIGHT as i32));
    let fields = [file.len() as i32, 0, HEADER as i32, 40, WIDTH as i32, top_row_first, planes_and_bits];
    let header = [b"BM", fields.map(i32::to_le_bytes).as_flattened()].concat();
    file[..header.len()].copy_from_slice(&header);
    paint(file[HEADER..].as_chunks_mut().0);
    file
}

fn paint(texels: &mut [Texel]) {
    let (sky, mountains) = (sky::Sky::new(), mountains::Mountains::new());
    let (land, water) = texels.split_at_mut(SHORE * WIDTH);
    Canvas::in_strips(land, |canvas| {
        sky.paint(canvas);
        mountains.paint(canvas);
        shore::paint(canvas);
    });
    lake::reflect(land, water);
    Canvas::in_strips(texels, |canvas| {
        lake::paint_foreground(canvas);
        sky::paint_birds(canvas);
    });
}
