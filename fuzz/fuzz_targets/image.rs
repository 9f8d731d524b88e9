#![no_main]

use drape::base::Progress;
use drape::formats::images::ImageFile;

/// Larger images are sound inputs that would only slow the search.
const MAX_TEXELS: u64 = 1 << 18;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // The content tells every format but TGA.
    if let Ok(file) = ImageFile::open(&drape_fuzz::source("tga", bytes))
        && file.size().map(u64::from).iter().product::<u64>() <= MAX_TEXELS
        && let Ok(image) = file.decode(&Progress::default())
    {
        assert_eq!([image.width, image.height], file.size());
        assert_eq!(image.pixels.len(), image.width as usize * image.height as usize * image.channels.count());
    }
});
