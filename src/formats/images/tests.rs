use std::io::Write;

use image::{DynamicImage, ImageFormat};

use super::*;
use crate::base::Result;
use crate::data::Channels;
use crate::data::picture::Region;

fn noise(size: [u32; 2], channels: Channels) -> Image {
    let mut image = Image::blank(size, channels);
    fastrand::Rng::with_seed(7).fill(&mut image.pixels);
    image
}

fn encoded(image: &Image, format: ImageFormat) -> Vec<u8> {
    use image::ColorType::{L8, La8, Rgb8, Rgba8};
    let (mut bytes, color) = (std::io::Cursor::new(Vec::new()), [L8, La8, Rgb8, Rgba8][image.channels.count() - 1]);
    image::write_buffer_with_format(&mut bytes, &image.pixels, image.width, image.height, color, format).unwrap();
    bytes.into_inner()
}

/// The name matters only to TGA.
fn open(bytes: &[u8]) -> Result<ImageFile> {
    ImageFile::open(&Source::from_bytes("picture.TGA", bytes.to_vec()))
}

fn decode(bytes: &[u8]) -> Result<Image> {
    open(bytes)?.decode(&Progress::default())
}

fn refusal(bytes: &[u8]) -> String {
    open(bytes).err().expect("a refusal").to_string()
}

fn read_region(raster: &dyn Raster, region: Region) -> Vec<u8> {
    let mut texels = Vec::new();
    let mut gather = |band: &mut Vec<u8>| {
        texels.append(band);
        Ok(())
    };
    raster.read(region, &mut gather).unwrap();
    texels
}

/// A BMP with a 40-byte header. `table` is the palette or the masks.
fn bmp([width, height]: [i32; 2], bits: u32, compression: u32, table: &[u32], texels: &[u8]) -> Vec<u8> {
    let start = 54 + 4 * table.len() as u32;
    let words = [0, 0, start, 40, width as u32, height as u32, bits << 16 | 1, compression, 0, 0, 0, 0, 0];
    let numbers = words.iter().chain(table).flat_map(|word| word.to_le_bytes());
    b"BM".iter().copied().chain(numbers).chain(texels.iter().copied()).collect()
}

/// The tags of a directory, and its strips or tiles.
type TiffPage = (Vec<(u16, Vec<u32>)>, Vec<Vec<u8>>);

fn tiff_page([width, height]: [u32; 2], tags: &[(u16, &[u32])], chunks: Vec<Vec<u8>>) -> TiffPage {
    let size = [(256, vec![width]), (257, vec![height])];
    (tags.iter().map(|&(tag, values)| (tag, values.to_vec())).chain(size).collect(), chunks)
}

/// A big-endian TIFF.
fn tiff(pages: Vec<TiffPage>) -> Vec<u8> {
    let (mut file, mut link) = (b"MM\0*\0\0\0\0".to_vec(), 4);
    for (mut tags, chunks) in pages {
        let mut append = |bytes: &[u8]| (file.len() as u32, file.extend(bytes)).0;
        let (offsets, lengths) = chunks.iter().map(|chunk| (append(chunk), chunk.len() as u32)).unzip();
        let is_tiled = tags.iter().any(|(tag, _)| *tag == 322);
        tags.extend(if is_tiled { [(324, offsets), (325, lengths)] } else { [(273, offsets), (279, lengths)] });
        tags.sort();
        let mut directory = (tags.len() as u16).to_be_bytes().to_vec();
        for (tag, values) in tags {
            let bytes: Vec<_> = values.iter().flat_map(|value| value.to_be_bytes()).collect();
            let (kind, value) = match values[..] {
                [short @ ..=0xffff] => (3, short << 16),
                [long] => (4, long),
                _ => (4, append(&bytes)),
            };
            directory.extend([u32::from(tag) << 16 | kind, values.len() as u32, value].map(u32::to_be_bytes).concat());
        }
        let start = append(&[directory, vec![0; 4]].concat());
        file[link..link + 4].copy_from_slice(&start.to_be_bytes());
        link = file.len() - 4;
    }
    file
}

/// An RGB image as deflated 16×16 tiles, plane by plane.
fn planar_tiles(image: &Image, kind: u32) -> TiffPage {
    let tile = |plane: usize, [column, row]: [u32; 2]| {
        let texels = Region { x: column * 16, y: row * 16, width: 16, height: 16 }.positions();
        let samples: Vec<_> = texels.map(|[x, y]| image.rgba(x % image.width, y % image.height)[plane]).collect();
        let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
        encoder.write_all(&samples).unwrap();
        encoder.finish().unwrap()
    };
    let grid = Region::of_size(image.size()).blocks([16, 16]);
    let tiles = (0..3).flat_map(|plane| grid.positions().map(move |position| tile(plane, position))).collect();
    let tags: [(u16, &[u32]); 8] =
        [(254, &[kind]), (258, &[8]), (259, &[8]), (262, &[2]), (277, &[3]), (284, &[2]), (322, &[16]), (323, &[16])];
    tiff_page(image.size(), &tags, tiles)
}

fn one_strip(size: [u32; 2], tags: &[(u16, &[u32])], strip: &[u8]) -> Image {
    decode(&tiff(vec![tiff_page(size, tags, vec![strip.to_vec()])])).unwrap()
}

fn samples() -> Vec<Vec<u8>> {
    let image = noise([37, 21], Channels::Rgb);
    let formats =
        [ImageFormat::Bmp, ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tga, ImageFormat::Tiff, ImageFormat::WebP];
    let runs = bmp([5, 2], 8, 1, &[1, 2, 3], &[2, 1, 0, 3, 0, 2, 1, 0, 0, 0, 0, 2, 1, 0, 4, 2, 0, 1]);
    formats
        .map(|format| encoded(&image, format))
        .into_iter()
        .chain([runs, tiff(vec![planar_tiles(&image, 0)])])
        .collect()
}

#[test]
fn lossless_formats_give_back_their_texels_and_base_format() {
    use Channels::*;
    let cases: [(_, &[_]); 5] = [
        (ImageFormat::Png, &[Luminance, LuminanceAlpha, Rgb, Rgba]),
        (ImageFormat::Tga, &[Luminance, LuminanceAlpha, Rgb, Rgba]),
        (ImageFormat::Tiff, &[Luminance, Rgb, Rgba]),
        (ImageFormat::Bmp, &[Rgb, Rgba]),
        (ImageFormat::WebP, &[Rgb, Rgba]),
    ];
    for (format, &channels) in cases.iter().flat_map(|(format, all)| all.iter().map(move |one| (*format, one))) {
        let image = noise([131, 67], channels);
        assert!(decode(&encoded(&image, format)).unwrap() == image, "{format:?} {channels:?}");
    }
}

#[test]
fn a_region_is_the_same_as_that_part_of_the_whole() {
    let image = noise([1500, 600], Channels::Rgb);
    let files = [ImageFormat::Bmp, ImageFormat::Png, ImageFormat::Jpeg, ImageFormat::Tiff]
        .map(|format| encoded(&image, format));
    for bytes in files.into_iter().chain([tiff(vec![planar_tiles(&image, 0)])]) {
        let (file, region) = (open(&bytes).unwrap(), Region { x: 701, y: 259, width: 333, height: 300 });
        assert!(read_region(&*file.raster, region) == decode(&bytes).unwrap().crop(region).pixels);
    }
}

#[test]
fn a_strip_taller_than_a_band_streams() {
    let image = noise([4200, 4100], Channels::Luminance);
    assert!(one_strip(image.size(), &[(258, &[8]), (262, &[1])], &image.pixels) == image);
}

#[test]
fn a_jpeg_is_turned_upright_and_may_have_a_trailer() {
    let plain = encoded(&noise([24, 16], Channels::Rgb), ImageFormat::Jpeg);
    let exif = b"\xff\xe1\0\x22Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    let turned = decode(&[&plain[..2], exif, &plain[2..], b"a video"].concat()).unwrap();
    let expected = DynamicImage::rotate90(&image::load_from_memory(&plain).unwrap());
    assert_eq!((turned.size(), turned.pixels.as_slice()), ([16, 24], expected.as_bytes()));
}

#[test]
fn a_tgas_fourth_channel_is_alpha_only_where_the_file_says_so() {
    let texel = |alpha_bits: u8, fourth: u8, attributes_type: Option<u8>| {
        let mut bytes = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 1, 0, 32, alpha_bits, 10, 20, 30, fourth];
        if let Some(kind) = attributes_type {
            bytes.extend(
                [&[0xef, 1][..], &[0; 492], &[kind], &[22, 0, 0, 0, 0, 0, 0, 0], b"TRUEVISION-XFILE.\0"].concat(),
            );
        }
        let file = ImageFile::open(&Source::from_bytes("a.tga", bytes)).unwrap();
        file.decode(&Progress::default()).unwrap().rgba(0, 0)
    };
    for opaque in [texel(0, 0, None), texel(0, 51, None), texel(8, 0, None), texel(8, 51, Some(2))] {
        assert_eq!(opaque, [30, 20, 10, 255]);
    }
    assert_eq!([texel(8, 51, None), texel(0, 51, Some(3))], [[30, 20, 10, 51]; 2]);
    assert_eq!(texel(8, 51, Some(4)), [150, 100, 50, 51]);
}

#[test]
fn linear_light_is_shown_as_srgb() {
    let saved = |image: image::DynamicImage, format| {
        let mut bytes = std::io::Cursor::new(Vec::new());
        image.write_to(&mut bytes, format).unwrap();
        decode(bytes.get_ref()).unwrap().rgba(0, 0)
    };
    // Half the light is 188 in sRGB, and a quarter 137.
    let plain = image::Rgb32FImage::from_pixel(1, 1, [0.5, 0.25, 4.0].into());
    assert_eq!(
        [ImageFormat::OpenExr, ImageFormat::Hdr].map(|format| saved(plain.clone().into(), format)),
        [[188, 137, 255, 255]; 2]
    );
    let premultiplied = image::Rgba32FImage::from_pixel(1, 1, [0.25, 0.125, -1.0, 0.5].into());
    assert_eq!(saved(premultiplied.into(), ImageFormat::OpenExr), [188, 137, 0, 128]);
}

#[test]
fn bmp_palettes_runs_and_masks() {
    let blues = |bytes: Vec<u8>| decode(&bytes).unwrap().pixels.into_iter().skip(2).step_by(3).collect::<Vec<_>>();
    let palette = [10, 11, 12, 13];
    assert_eq!(blues(bmp([3, -1], 1, 0, &palette[..2], &[0b1010_0000, 0, 0, 0])), [11, 10, 11]);
    assert_eq!(
        blues(bmp([3, 2], 2, 0, &palette, &[0b0001_1000, 0, 0, 0, 0b1111_0100, 0, 0, 0])),
        [13, 13, 11, 10, 11, 12]
    );
    let runs = [2, 0x12, 0, 3, 0x32, 0x10, 0, 0, 0, 2, 2, 0, 3, 0x31, 0, 1];
    assert_eq!(blues(bmp([5, 2], 4, 2, &palette, &runs)), [10, 10, 13, 11, 13, 11, 12, 13, 12, 11]);

    assert_eq!(
        decode(&bmp([1, 1], 16, 3, &[0xf800, 0x7e0, 0x1f], &[0x10, 0xfc, 0, 0])).unwrap().pixels,
        [255, 130, 132]
    );
    let with_alpha = |alpha| decode(&bmp([1, 1], 32, 6, &[0xff, 0xff00, 0xff_0000, 0xff00_0000], &[1, 2, 3, alpha]));
    assert_eq!(with_alpha(4).unwrap().pixels, [1, 2, 3, 4]);
    assert_eq!(with_alpha(0).unwrap().pixels, [1, 2, 3], "alpha that is zero throughout is unused");
}

#[test]
fn tiff_colour_spaces_and_depths() {
    let map: &[u32] = &[0, 65535, 0, 257, 0, 0, 65535, 514, 0, 0, 0, 771];
    assert_eq!(one_strip([2, 1], &[(258, &[2]), (262, &[3]), (320, map)], &[0b0111_0000]).pixels, [255, 0, 0, 1, 2, 3]);
    assert_eq!(one_strip([3, 1], &[(258, &[4]), (262, &[0])], &[0x0f, 0x30]).pixels, [255, 0, 204]);
    assert_eq!(one_strip([2, 1], &[(258, &[16]), (262, &[1])], &[0x80, 0x80, 0x01, 0xff]).pixels, [128, 2]);
    assert_eq!(one_strip([1, 1], &[(258, &[8]), (262, &[5]), (277, &[4])], &[255, 0, 51, 51]).pixels, [0, 204, 163]);
    let premultiplied = one_strip([1, 1], &[(258, &[8]), (262, &[2]), (277, &[4]), (338, &[1])], &[51, 10, 0, 51]);
    assert_eq!(premultiplied.pixels, [255, 50, 0, 51]);
    let ycbcr = one_strip([2, 1], &[(258, &[8]), (262, &[6]), (277, &[3]), (530, &[2, 1])], &[76, 100, 85, 255]);
    assert_eq!(ycbcr.pixels, [254, 0, 0, 255, 24, 24]);
    let packed = one_strip([5, 1], &[(258, &[8]), (259, &[32773]), (262, &[1])], &[254, 7, 128, 1, 8, 9]);
    assert_eq!(packed.pixels, [7, 7, 7, 8, 9]);
}

#[test]
fn tiff_lzw_with_a_predictor() {
    use ::tiff::encoder::colortype::RGB16;
    use ::tiff::encoder::{Compression, Predictor, TiffEncoder};
    let (image, mut bytes) = (noise([90, 70], Channels::Rgb), std::io::Cursor::new(Vec::new()));
    let wide: Vec<_> = image.pixels.iter().map(|&value| u16::from(value) * 257).collect();
    let encoder = TiffEncoder::new_big(&mut bytes).unwrap().with_compression(Compression::Lzw);
    encoder.with_predictor(Predictor::Horizontal).write_image::<RGB16>(90, 70, &wide).unwrap();
    assert!(decode(bytes.get_ref()).unwrap() == image);
}

#[test]
fn a_tiffs_reductions_are_found_and_other_pages_reported() {
    let page = |size, kind| planar_tiles(&noise(size, Channels::Rgb), kind);
    let file = open(&tiff(vec![page([67, 40], 0), page([34, 20], 1), page([8, 5], 1), page([67, 40], 0)])).unwrap();
    let levels: Vec<_> = file.reductions.iter().map(|(level, raster)| (*level, raster.size())).collect();
    assert_eq!(levels, [(1, [33, 20]), (3, [8, 5])]);
    assert_eq!(file.warnings, [Warning::new("only the first of 2 pages is shown")]);
}

#[test]
fn the_summary_has_the_mean_of_each_channel() {
    let image = Image { width: 2, height: 1, channels: Channels::LuminanceAlpha, pixels: vec![10, 255, 21, 0] };
    let summary = summarize(&Source::from_bytes("wrong.jpg", encoded(&image, ImageFormat::Png))).unwrap();
    assert_eq!((summary.width, summary.height, summary.mean_rgba), (2, 1, [15.5, 15.5, 15.5, 127.5]));
}

#[test]
fn a_cut_file_is_refused_on_opening() {
    for bytes in samples() {
        for tenths in 3..10 {
            let message = refusal(&bytes[..bytes.len() * tenths / 10]);
            assert!(message.contains("ends early"), "{message} for {:?}", &bytes[..4]);
        }
    }
    assert_eq!(refusal(&[]), "the file is empty");
}

#[test]
fn a_png_with_one_wrong_byte_is_refused() {
    let mut bytes = encoded(&noise([8, 8], Channels::Rgb), ImageFormat::Png);
    let near_end = bytes.len() - 30;
    bytes[near_end] ^= 1;
    assert!(decode(&bytes).unwrap_err().cause().contains("damaged"));
}

#[test]
fn absurd_sizes_are_refused() {
    assert!(refusal(&bmp([2_000_000_000, 2], 24, 0, &[], &[0; 64])).contains("the limit is 262144 a side"));
    assert!(refusal(&bmp([200_000, 200_000], 24, 0, &[], &[0; 64])).contains("too short for 200000×200000"));
    assert!(refusal(&bmp([60_000, 60_000], 8, 1, &[0], &[0, 1])).contains("over the limit"));
    assert!(refusal(&bmp([0, 2], 24, 0, &[], &[0; 64])).contains("holds no texel"));

    let mut jpeg = encoded(&noise([8, 8], Channels::Rgb), ImageFormat::Jpeg);
    let frame = memchr::memmem::find(&jpeg, &[0xff, 0xc0]).unwrap();
    jpeg[frame + 5..frame + 9].fill(0xfe);
    assert!(refusal(&jpeg).contains("too short for 65278×65278"));
    jpeg[frame + 5..frame + 9].copy_from_slice(&[0, 200, 0, 200]);
    assert!(decode(&jpeg).is_err(), "missing blocks are not made up");

    let mut png = encoded(&noise([8, 8], Channels::Rgb), ImageFormat::Png);
    png[16..24].copy_from_slice(&[100_000u32.to_be_bytes(); 2].concat());
    let checksum = libdeflater::crc32(&png[12..29]);
    png[29..33].copy_from_slice(&checksum.to_be_bytes());
    assert!(refusal(&png).contains("too short for 100000×100000"));
}

#[test]
fn mutated_files_never_panic() {
    let (mut rng, mut refused) = (fastrand::Rng::with_seed(3), 0);
    for sample in samples() {
        for _ in 0..400 {
            let mut bytes = sample.clone();
            for _ in 0..rng.usize(1..4) {
                // Headers and directories are at the ends.
                let near = rng.usize(..bytes.len().min(200));
                let at = [near, bytes.len() - 1 - near, rng.usize(..bytes.len())][rng.usize(..3)];
                bytes[at] = [0, 1, 255, rng.u8(..)][rng.usize(..4)];
            }
            match decode(&bytes) {
                Ok(image) => assert_eq!(image.pixels.len(), image.row_bytes() * image.height as usize),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 400, "only {refused} were refused");
}
