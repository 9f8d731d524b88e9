//! Seeded random scenes that use every part of the shading, for the probe and the exported program.

use std::path::{Path, PathBuf};

use drape::base::Choice;
use drape::data::{Filter, MinFilter, Wrap};
use drape::scene::{Cull, Environment, Projection, Shading, Space};
use fastrand::Rng;
use image::{DynamicImage, Rgba, RgbaImage};

fn numbers<const N: usize>(rng: &mut Rng, low: f64, high: f64) -> String {
    format!("{:.2?}", [(); N].map(|()| low + (high - low) * rng.f64()))
}

fn any<C: Choice>(rng: &mut Rng) -> &'static str {
    C::ALL[rng.usize(..C::ALL.len())].key()
}

/// Noise in one of the four base formats.
fn picture(rng: &mut Rng, path: &Path) {
    let (width, height) = (4 << rng.u32(..6), 4 << rng.u32(..5));
    let texel = |_, _| Rgba([rng.u8(..), rng.u8(..), rng.u8(..), [0, 90, 255, 255][rng.usize(..4)]]);
    let noise = DynamicImage::from(RgbaImage::from_fn(width, height, texel));
    let formats = [noise.to_luma8().into(), noise.to_luma_alpha8().into(), noise.to_rgb8().into(), noise];
    formats[rng.usize(..4)].save(path).unwrap();
}

fn light(rng: &mut Rng) -> String {
    let [x, y, z] = [rng.i32(-4..=4), rng.i32(-4..=4), rng.i32(2..6)];
    let mut text = format!(
        "[[lights]]\nposition = [{x}, {y}, {z}, {}]\nspace = '{}'\ndiffuse = {}\nspecular = {}\nambient = {}\n\
         intensity = {}\nattenuation = [1, 0.05, 0.01]\n",
        rng.u8(..2),
        any::<Space>(rng),
        numbers::<3>(rng, 0.2, 1.0),
        numbers::<3>(rng, 0.0, 1.0),
        numbers::<3>(rng, 0.0, 0.2),
        0.5 + rng.f64(),
    );
    if rng.u8(..3) == 0 {
        text += &format!("spot = {{ direction = [{}, {}, -9], cutoff = 25, exponent = 3 }}\n", -x, -y);
    }
    text
}

/// The objects stand apart in depth, and overlap in the picture.
fn object(rng: &mut Rng, folder: &Path, index: usize) -> String {
    let kind = ["sphere", "torus", "box", "plane", "octahedron"][rng.usize(..5)];
    let [red, green, blue] = [(); 3].map(|()| 0.3 + 0.7 * rng.f64());
    let mut text = format!(
        "[[objects]]\nshape = {{ kind = '{kind}', resolution = [16, 8] }}\ntranslate = [{}, {}, {}]\ncull = '{}'\n\
         rotate = {{ axis = {}, degrees = {} }}\nscale = [{}, 1.1, 0.8]\n\
         material = {{ diffuse = [{red}, {green}, {blue}, {}], specular = {}, emission = {}, shininess = {} }}\n",
        rng.f64() * 2.0 - 1.0,
        rng.f64() - 0.5,
        -4.0 * index as f64,
        if rng.u8(..4) == 0 { any::<Cull>(rng) } else { "none" },
        numbers::<3>(rng, 0.1, 1.0),
        rng.i32(-50..50),
        [1.3, 1.0, -1.0][rng.usize(..3)],
        [1.0, 1.0, 0.6][rng.usize(..3)],
        numbers::<3>(rng, 0.0, 0.8),
        numbers::<3>(rng, 0.0, 0.2),
        rng.u8(2..60),
    );
    if rng.u8(..4) > 0 {
        picture(rng, &folder.join(format!("{index}.png")));
        text += &format!(
            "[objects.texture]\nfile = '{index}.png'\nenv = '{}'\nenv_color = {}\nmag_filter = '{}'\nmin_filter = '{}'\n\
             wrap = ['{}', '{}']\nborder_color = {}\nscale = {}\noffset = {}\nrotation = {}\nflip = [{}, false]\n",
            any::<Environment>(rng),
            numbers::<3>(rng, 0.0, 1.0),
            any::<Filter>(rng),
            any::<MinFilter>(rng),
            any::<Wrap>(rng),
            any::<Wrap>(rng),
            numbers::<4>(rng, 0.0, 1.0),
            numbers::<2>(rng, 0.5, 2.0),
            numbers::<2>(rng, -0.4, 0.2),
            [0, 25][rng.usize(..2)],
            rng.bool(),
        );
    }
    if rng.u8(..3) == 0 {
        let edges = ["range = [-0.7, 0.6]\nbands = 5", "edges = [-0.9, -0.5, -0.4, 0.7]"][rng.usize(..2)];
        let hidden = ["[]", "[1]"][rng.usize(..2)];
        text +=
            &format!("[objects.contour]\nfield = 'x'\n{edges}\nhidden = {hidden}\nfilter = '{}'\n", any::<Filter>(rng));
    }
    text
}

/// Writes scene number `seed` and its pictures into `folder`. It has no antialiasing.
pub fn write(seed: u64, folder: &Path) -> PathBuf {
    let rng = &mut Rng::with_seed(seed);
    let mut text = format!(
        "version = 1\nantialias = false\nbackground = {}\ncamera = {{ eye = [0.4, 0.5, 4.5], projection = '{}' }}\n\
         lighting = {{ enabled = {}, shading = '{}', two_sided = {} }}\n",
        numbers::<3>(rng, 0.0, 1.0),
        any::<Projection>(rng),
        rng.u8(..6) > 0,
        any::<Shading>(rng),
        rng.bool(),
    );
    text.extend((0..rng.usize(1..4)).map(|_| light(rng)));
    text.extend((0..rng.usize(1..4)).map(|index| object(rng, folder, index)));
    let path = folder.join("scene.toml");
    std::fs::write(&path, text).unwrap();
    path
}
