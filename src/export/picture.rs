//! PNG and JPEG of any size, drawn in tiles and encoded a strip at a time.

use std::cell::RefCell;
use std::io::{self, Write};

use glam::UVec2;
use image::codecs::jpeg::{JpegEncoder, PixelDensity};
use image::{GenericImageView, Pixel, Rgb, Rgba, RgbaImage, imageops};

use super::paint::{self, Painting};
use super::{Exporter, Format, Options};
use crate::base::Result;
use crate::figure::Mark;
use crate::render::Frame;
use crate::render::texture_view::Drawing;
use crate::workspace::Stage;

/// A picture within both of these is drawn at once. Drivers allow far more, but a multisampled pixel is costly.
const WHOLE_SIDE: u32 = 4096;
const WHOLE_PIXELS: u32 = 4096 * 2304;
const TILE_SIDE: u32 = 2048;
const STRIP_PIXELS: u32 = 1 << 24;
const JPEG_QUALITY: u8 = 93;

/// One picture that is being drawn from the top down.
struct Strips<'a, 'e> {
    exporter: &'a mut Exporter<'e>,
    stage: Stage,
    /// The width of the page, which the texture view may have taken some of.
    width: u32,
    painting: Option<Painting>,
    tile: UVec2,
}

impl Strips<'_, '_> {
    /// The rows from `top` down, as many as a tile has.
    fn draw(&mut self, top: u32) -> Result<RgbaImage> {
        let size = self.exporter.size().with_x(self.width);
        let Exporter { renderer, options, progress, flat, .. } = &mut *self.exporter;
        let height = self.tile.y.min(options.size.y - top);
        let frame = Frame { scale: options.line_scale(), transparent: options.transparent, ..Frame::of_size(size) };
        let mut tile = |left: u32| {
            let done = (top as f32 + height as f32 * left as f32 / size.x as f32) / options.size.y as f32;
            // An animation counts its frames instead.
            let done = if options.frames.is_some() { progress.fraction() } else { done };
            progress.report(done)?;
            let region = [UVec2::new(left, top), UVec2::new(self.tile.x.min(size.x - left), height)];
            renderer.draw(&self.stage, &Frame { region: Some(region), ..frame })
        };
        let is_one_tile = self.tile.x == options.size.x && size == options.size;
        let [red, green, blue] = self.stage.background.to_rgb8();
        let paper = Rgba([red, green, blue, if options.transparent { 0 } else { 255 }]);
        let mut strip = if is_one_tile { tile(0)? } else { RgbaImage::from_pixel(options.size.x, height, paper) };
        for left in (0..size.x).step_by(self.tile.x as usize).filter(|_| !is_one_tile) {
            imageops::replace(&mut strip, &tile(left)?, left.into(), 0);
        }
        if let Some(flat) = flat {
            let rows = Drawing { lens: flat.lens.rows(top, height), ..flat.clone() };
            imageops::replace(&mut strip, &rows.draw()?, self.width.into(), 0);
        }
        self.painting.iter().for_each(|painting| painting.paint(&mut strip, top));
        Ok(strip)
    }

    fn tops(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.exporter.size().y).step_by(self.tile.y as usize)
    }
}

impl<'e> Exporter<'e> {
    /// The whole picture in memory, as for the clipboard.
    pub fn picture(mut self) -> Result<RgbaImage> {
        self.options.check(Format::Apng).map_err(|cause| cause.cause().replace("APNG export", "a copied picture"))?;
        let stage = self.stage_at(self.time())?;
        self.settle_margins(&stage)?;
        self.whole(&stage)
    }

    pub(super) fn whole(&mut self, stage: &Stage) -> Result<RgbaImage> {
        let (stage, width, marks) = self.lay_out(stage)?;
        self.bitmap(stage, width, &marks)
    }

    /// The picture in memory, of what [`Exporter::lay_out`] gave.
    pub(super) fn bitmap(&mut self, stage: Stage, width: u32, marks: &[Mark]) -> Result<RgbaImage> {
        let mut whole = RgbaImage::new(self.size().x, self.size().y);
        let mut strips = self.strips(stage, width, marks);
        for top in strips.tops() {
            imageops::replace(&mut whole, &strips.draw(top)?, 0, top.into());
        }
        Ok(whole)
    }

    pub(super) fn write_still(&mut self, stage: &Stage, format: Format, out: &mut dyn Write) -> io::Result<()> {
        let (stage, width, marks) = self.lay_out(stage)?;
        match format {
            _ if format.is_vector() => self.write_vectors(format, &stage, width, marks, out),
            Format::Jpeg => write_jpeg(self.strips(stage, width, &marks), out),
            _ => write_png(self.strips(stage, width, &marks), out),
        }
    }

    fn strips<'a>(&'a mut self, stage: Stage, width: u32, marks: &[Mark]) -> Strips<'a, 'e> {
        let (size, scale) = (self.size(), self.options.scale());
        let painting = (!marks.is_empty())
            .then(|| Painting::new(marks, &self.family, paint::begin(&mut self.fonts, scale), scale));
        let is_small = size.max_element() <= WHOLE_SIDE && size.element_product() <= WHOLE_PIXELS;
        // JPEG's blocks are at most 16 rows high, and must not straddle two strips.
        let rows = TILE_SIDE.min(STRIP_PIXELS / size.x / 16 * 16);
        let tile = if is_small { size } else { size.min(UVec2::new(TILE_SIDE, rows)) };
        Strips { exporter: self, stage, width, painting, tile }
    }
}

pub(super) fn png_encoder<'w>(out: &'w mut dyn Write, options: &Options) -> png::Encoder<'static, &'w mut dyn Write> {
    let mut encoder = png::Encoder::new(out, options.size.x, options.size.y);
    encoder.set_color(if options.transparent { png::ColorType::Rgba } else { png::ColorType::Rgb });
    let per_metre = options.dpi.map(|dpi| (dpi / 0.0254).round() as u32);
    encoder.set_pixel_dims(per_metre.map(|count| png::PixelDimensions {
        xppu: count,
        yppu: count,
        unit: png::Unit::Meter,
    }));
    // A bare picture is mostly read by a program, and a figure is kept.
    if options.bare && options.frames.is_none() {
        encoder.set_compression(png::Compression::Fastest);
    } else {
        encoder.set_deflate_compression(png::DeflateCompression::Level(4));
    }
    encoder
}

/// The bytes that [`png_encoder`] expects.
pub(super) fn png_bytes(picture: RgbaImage, options: &Options) -> Vec<u8> {
    let mut bytes = picture.into_raw();
    if !options.transparent {
        let count = bytes.len() / 4;
        (0..count).for_each(|pixel| bytes.copy_within(4 * pixel..4 * pixel + 4, 3 * pixel));
        bytes.truncate(3 * count);
    }
    bytes
}

fn write_png(mut strips: Strips<'_, '_>, out: &mut dyn Write) -> io::Result<()> {
    let options = strips.exporter.options;
    let mut writer = png_encoder(out, &options).write_header()?;
    let mut rows = writer.stream_writer_with_size(1 << 16)?;
    for top in strips.tops() {
        for some in png_bytes(strips.draw(top)?, &options).chunks(1 << 20) {
            strips.exporter.progress.check()?;
            rows.write_all(some)?;
        }
    }
    rows.finish()?;
    Ok(writer.finish()?)
}

/// A picture whose strips are drawn as the JPEG encoder reaches them.
struct OnDemand<'a, 'e> {
    size: UVec2,
    rows: u32,
    strips: RefCell<Strips<'a, 'e>>,
    /// The strip at hand, with its top row.
    held: RefCell<Result<(u32, RgbaImage)>>,
}

impl GenericImageView for OnDemand<'_, '_> {
    type Pixel = Rgb<u8>;

    fn dimensions(&self) -> (u32, u32) {
        self.size.into()
    }

    fn get_pixel(&self, x: u32, y: u32) -> Rgb<u8> {
        let held = &mut *self.held.borrow_mut();
        if held.as_ref().is_ok_and(|(top, _)| !(*top..top + self.rows).contains(&y)) {
            let top = y - y % self.rows;
            *held = self.strips.borrow_mut().draw(top).map(|strip| (top, strip));
        }
        held.as_ref().map_or(Rgb([0; 3]), |(top, strip)| strip.get_pixel(x, y - top).to_rgb())
    }
}

/// Stops the encoder once a strip has failed, which `get_pixel` has no way to do.
struct UntilFailure<'a>(&'a mut dyn Write, &'a RefCell<Result<(u32, RgbaImage)>>);

impl Write for UntilFailure<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.1.borrow().as_ref().map_err(|cause| io::Error::other(cause.clone()))?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

fn write_jpeg(mut strips: Strips<'_, '_>, out: &mut dyn Write) -> io::Result<()> {
    let dpi = strips.exporter.options.dpi;
    let held = RefCell::new(strips.draw(0).map(|strip| (0, strip)));
    let picture = OnDemand { size: strips.exporter.size(), rows: strips.tile.y, strips: strips.into(), held };
    let mut encoder = JpegEncoder::new_with_quality(UntilFailure(out, &picture.held), JPEG_QUALITY);
    dpi.into_iter().for_each(|dpi| encoder.set_pixel_density(PixelDensity::dpi(dpi.round() as u16)));
    encoder.encode_image(&picture).map_err(io::Error::other)
}
