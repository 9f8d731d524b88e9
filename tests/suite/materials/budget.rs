//! Pictures that share a budget.

use drape::base::Progress;
use drape::data::PictureSource;
use drape::data::picture::{Patch, Picture};
use drape::image_cache::{self, Budget, PictureOptions, Purpose};
use image::{Rgb, RgbImage};

use super::Folder;

#[test]
fn a_picture_that_finds_no_room_still_gives_every_texel() {
    let (folder, mut rng) = (Folder::new(), fastrand::Rng::with_seed(5));
    let noise = RgbImage::from_fn(700, 600, |_, _| Rgb([rng.u8(..), rng.u8(..), rng.u8(..)]));
    noise.save(folder.path("noise.png")).unwrap();
    let level =
        |picture: &Picture, level| picture.read(&[Patch::whole_level([700, 600], level)]).unwrap().remove(0).pixels;
    for purpose in [Purpose::Window, Purpose::OneShot] {
        let (budget, options) =
            (Budget::of_texels(700 * 600, 0), PictureOptions { purpose, ..PictureOptions::default() });
        let source = PictureSource::File(folder.path("noise.png"));
        let open = || image_cache::open(&budget, &source, &options, &Progress::default()).unwrap();
        let (first, second) = (open(), open());
        assert!(first.levels().is_some() && second.levels().is_none());
        assert!(level(&second, 0) == *noise.as_raw());
        assert!(level(&second, 1) == level(&first, 1));
        drop(first);
        assert!(open().levels().is_some(), "a closed picture gives its room back");
    }
}
