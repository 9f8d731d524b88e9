use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Condvar, Mutex};

use tempfile::TempDir;

use super::*;
use crate::data::picture::{Status, level_size};
use crate::data::{Channels, Image};

/// Large enough to have a level finer than the overview.
const SIZE: [u32; 2] = [2301, 1903];

struct Bench {
    folder: TempDir,
    cache: Cache,
}

impl Bench {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        Self { cache: Cache { folder: Some(folder.path().join("cache")), cap: 1 << 30 }, folder }
    }

    fn save(&self, name: &str, image: &Image) -> PathBuf {
        use image::ColorType::{L8, La8, Rgb8, Rgba8};
        let (path, color) = (self.folder.path().join(name), [L8, La8, Rgb8, Rgba8][image.channels.count() - 1]);
        image::save_buffer(&path, &image.pixels, image.width, image.height, color).unwrap();
        path
    }

    fn open(&self, path: &Path, purpose: Purpose) -> Picture {
        let options = PictureOptions { force_tiles: true, purpose, resample: None };
        open_with(
            &Budget::new(purpose),
            &PictureSource::File(path.into()),
            &options,
            self.cache.clone(),
            &Progress::default(),
        )
        .unwrap()
    }

    /// Opens a file for the window and waits until it is prepared.
    fn prepare(&self, path: &Path) -> Picture {
        let picture = self.open(path, Purpose::Window);
        wait_until(&picture, || matches!(picture.status(), Status::Ready).then_some(()));
        picture
    }

    fn cached(&self) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.cache.folder.as_ref().unwrap()).into_iter().flatten();
        entries.map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("lock")).collect()
    }
}

fn noise(size: [u32; 2], channels: Channels, seed: u64) -> Image {
    let mut image = Image::blank(size, channels);
    fastrand::Rng::with_seed(seed).fill(&mut image.pixels);
    image
}

/// Tries again only when the picture wakes its window.
fn wait_until<T>(picture: &Picture, mut attempt: impl FnMut() -> Option<T>) -> T {
    let signal = Arc::new((Mutex::new(false), Condvar::new()));
    let theirs = signal.clone();
    picture.set_waker(Arc::new(move || {
        *theirs.0.lock().unwrap() = true;
        theirs.1.notify_all();
    }));
    loop {
        if let Some(result) = attempt() {
            return result;
        }
        let patience = std::time::Duration::from_secs(60);
        let (mut woken, _) = signal.1.wait_timeout_while(signal.0.lock().unwrap(), patience, |woken| !*woken).unwrap();
        assert!(std::mem::take(&mut *woken), "the picture never woke the window");
    }
}

/// Reads random patches of every level, and the far corner, and compares them with the whole picture's.
fn assert_shows(picture: &Picture, image: &Image) {
    let (mut rng, whole) = (fastrand::Rng::with_seed(5), Picture::whole(image.clone()));
    let mut patch = |level| {
        let spans = level_size(image.size(), level).map(|side| {
            let start = rng.u32(..side);
            start..side.min(start + rng.u32(1..300))
        });
        Patch { level, region: Region::from_spans(spans) }
    };
    let mut patches: Vec<_> = (0..level_count(image.size())).flat_map(|level| [level; 3]).map(&mut patch).collect();
    patches.push(Patch { level: 0, region: Region { x: image.width - 2, y: image.height - 1, width: 2, height: 1 } });
    assert!(picture.read(&patches).unwrap() == whole.read(&patches).unwrap());
}

#[test]
fn streamed_levels_equal_whole_ones() {
    let (bench, image) = (Bench::new(), noise(SIZE, Channels::Rgb, 1));
    for name in ["a.png", "a.bmp", "a.tif"] {
        let path = bench.save(name, &image);
        for purpose in [Purpose::OneShot, Purpose::Window, Purpose::OneShot] {
            assert_shows(&bench.open(&path, purpose), &image);
        }
    }
}

#[test]
fn a_turned_photograph_streams_upright() {
    let bench = Bench::new();
    let path = bench.save("a.jpg", &noise([301, 203], Channels::Rgb, 9));
    let plain = fs::read(&path).unwrap();
    let exif = b"\xff\xe1\0\x22Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x08\0\0\0\0\0\0\0";
    fs::write(&path, [&plain[..2], exif, &plain[2..]].concat()).unwrap();
    let pixels = image::load_from_memory(&plain).unwrap().rotate270().into_bytes();
    let (expected, region) = (
        Image { width: 203, height: 301, channels: Channels::Rgb, pixels },
        Region { x: 9, y: 150, width: 70, height: 99 },
    );
    let picture = bench.open(&path, Purpose::OneShot);
    assert_eq!(picture.size(), [203, 301]);
    assert!(picture.read(&[Patch { level: 0, region }]).unwrap() == [expected.crop(region)]);
}

#[test]
fn the_window_gets_texels_without_waiting() {
    let (bench, image) = (Bench::new(), noise(SIZE, Channels::Rgba, 2));
    let picture = bench.open(&bench.save("a.png", &image), Purpose::Window);
    assert_eq!(picture.thumbnail(100).unwrap().size(), [71, 59]);
    assert_eq!(wait_until(&picture, || picture.texel(0, 2300, 1902)), image.rgba(2300, 1902));
    assert_eq!(picture.texel(0, 2301, 0), None);
    assert!(picture.is_translucent());
}

#[test]
fn a_one_shot_spills_only_when_it_keeps_coming_back() {
    let (bench, image) = (Bench::new(), noise(SIZE, Channels::Luminance, 3));
    let picture = bench.open(&bench.save("a.png", &image), Purpose::OneShot);
    assert_shows(&picture, &image);
    assert!(bench.cached().is_empty());
    (0..3).for_each(|_| assert_shows(&picture, &image));
    assert_eq!(bench.cached().len(), 1);
}

#[test]
fn the_cache_is_reused_until_the_source_changes() {
    let (bench, [old, new]) = (Bench::new(), [4, 5].map(|seed| noise(SIZE, Channels::Luminance, seed)));
    let path = bench.save("a.png", &old);
    let copies = std::thread::scope(|scope| {
        [(); 2].map(|()| scope.spawn(|| bench.prepare(&path))).map(|copy| copy.join().unwrap())
    });
    let later = bench.prepare(&path);
    assert_eq!(bench.cached().len(), 1);

    // Only the cache still has the old texels.
    let time = path.metadata().unwrap().modified().unwrap();
    bench.save("a.png", &new);
    fs::File::options().write(true).open(&path).unwrap().set_modified(time).unwrap();
    copies.iter().chain([&later]).for_each(|picture| assert_shows(picture, &old));
    assert_shows(&bench.prepare(&path), &new);
}

#[test]
fn a_source_that_changes_under_a_picture_is_a_fault() {
    let (bench, image) = (Bench::new(), noise(SIZE, Channels::Rgb, 6));
    let path = bench.save("a.bmp", &image);
    let picture = bench.prepare(&path);
    fs::File::options().write(true).open(&path).unwrap().set_len(5000).unwrap();
    let message = picture.read_texel(0, 5, 5).unwrap_err().to_string();
    assert!(message.ends_with("a.bmp: the file changed while it was being read"), "{message}");
    assert!(matches!(picture.status(), Status::Failed(_)));
}

#[test]
fn damage_and_debris_in_the_cache_do_no_harm() {
    let (bench, image) = (Bench::new(), noise(SIZE, Channels::Luminance, 7));
    let path = bench.save("a.png", &image);
    drop(bench.prepare(&path));
    let entry = bench.cached().remove(0);
    let intact = fs::read(&entry).unwrap();
    // First the overview's level is a hole, and then only the finest one.
    for hole in [0..intact.len(), intact.len() / 3..intact.len()] {
        let mut bytes = intact.clone();
        bytes[hole].fill(0);
        fs::write(&entry, bytes).unwrap();
        fs::write(entry.with_extension("partial"), "left by a crash").unwrap();
        let picture = bench.prepare(&path);
        (0..4).for_each(|_| assert_shows(&picture, &image));
        assert_eq!(bench.cached(), std::slice::from_ref(&entry));
        assert!(fs::read(&entry).unwrap() == intact);
    }
}

#[test]
fn the_cap_holds_and_a_picture_needs_no_cache() {
    let (mut bench, image) = (Bench::new(), noise(SIZE, Channels::Luminance, 8));
    bench.cache.cap = 7 << 20;
    let [first, second, third] = ["a.png", "b.png", "c.png"].map(|name| bench.save(name, &image));
    let in_use = bench.prepare(&first);
    let first_entry = bench.cached().remove(0);
    assert_shows(&bench.prepare(&second), &image);
    assert!(first_entry.exists() && bench.cached().len() == 2, "the second picture spills only what fits");

    drop(in_use);
    while fs::File::open(&first_entry).unwrap().try_lock().is_err() {
        std::thread::yield_now();
    }
    assert_shows(&bench.prepare(&third), &image);
    assert!(!first_entry.exists());
    assert!(bench.cached().iter().map(|path| path.metadata().unwrap().len()).sum::<u64>() <= bench.cache.cap);

    bench.cache.folder = Some(first.join("not a folder"));
    let picture = bench.open(&second, Purpose::Window);
    assert_eq!(wait_until(&picture, || picture.texel(0, 9, 1900)), image.rgba(9, 1900));
}

#[test]
fn a_mask_gives_alpha_from_its_alpha_or_luminance() {
    let bench = Bench::new();
    let file = |name, width, channels, pixels: &[u8]| {
        Box::new(PictureSource::File(bench.save(name, &Image { width, height: 1, channels, pixels: pixels.into() })))
    };
    let masked = |color, opacity| {
        let picture = open(
            &Budget::new(Purpose::Window),
            &PictureSource::Masked { color, opacity },
            &PictureOptions::default(),
            &Progress::default(),
        );
        picture.unwrap().levels().unwrap()[0].pixels.clone()
    };
    let orange = file("orange.png", 1, Channels::Rgb, &[255, 128, 0]);
    let grey = file("grey.png", 2, Channels::Rgb, &[40, 40, 40, 0, 255, 0]);
    assert_eq!(masked(Some(orange), grey.clone()), [255, 128, 0, 40, 255, 128, 0, 149]);
    assert_eq!(masked(None, grey.clone()), [255, 40, 255, 149]);
    assert_eq!(
        masked(Some(grey), file("alpha.png", 1, Channels::LuminanceAlpha, &[1, 77])),
        [40, 40, 40, 77, 0, 255, 0, 77]
    );
}

#[test]
fn a_resampled_copy_averages_fine_detail() {
    let mut stripes = Image::blank([9000, 4], Channels::Luminance);
    stripes.pixels.iter_mut().step_by(2).for_each(|texel| *texel = 200);
    let bench = Bench::new();
    let source = PictureSource::File(bench.save("a.png", &stripes));
    let copy = |size| {
        open(
            &Budget::new(Purpose::Window),
            &source,
            &PictureOptions { resample: Some(size), ..Default::default() },
            &Progress::default(),
        )
    };
    let picture = copy([64, 512]).unwrap();
    assert_eq!(picture.size(), [64, 512]);
    assert!(picture.levels().unwrap()[0].pixels.iter().all(|&texel| texel == 100));
    assert!(copy([1 << 20, 1 << 20]).is_err() && copy([0, 4]).is_err());
}
