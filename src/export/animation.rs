//! Animations: GIF, APNG, MP4 and numbered frames.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use image::RgbaImage;
use rayon::prelude::*;

use super::motion::Sequence;
use super::picture::{png_bytes, png_encoder};
use super::{Exporter, Format, MAX_FRAMES, Output};
use crate::base::Result;
use crate::workspace::Stage;

/// Browsers slow down a GIF whose frames are shorter than two hundredths of a second.
const MAX_GIF_RATE: f64 = 50.0;
/// NeuQuant learns a frame's palette from one pixel in this many.
const GIF_SAMPLING: i32 = 4;

impl Exporter<'_> {
    pub(super) fn save_animation(&mut self, stage: &Stage, format: Format, output: &mut Output<'_>) -> Result<()> {
        let sequence = self.sequence(stage)?;
        match format {
            Format::Gif if sequence.frames_per_second > MAX_GIF_RATE => {
                Err(format!("a GIF can show at most {MAX_GIF_RATE} frames a second; write an APNG").into())
            }
            Format::Gif => output.write(|out| self.write_gif(&sequence, out)),
            Format::Apng => output.write(|out| self.write_apng(&sequence, out)),
            Format::Mp4 => output.write_file(|file, path| self.write_mp4(&sequence, file, path)),
            _ => {
                let path = output.path();
                for index in 0..sequence.frames {
                    self.progress.check().and_then(|()| output.check_side(&numbered(path, index)))?;
                }
                for index in 0..sequence.frames {
                    let stage = self.frame(&sequence, index)?;
                    output.write_side(&numbered(path, index), |out| self.write_still(&stage, format, out))?;
                }
                output.remove_stale((sequence.frames..MAX_FRAMES).map(|index| numbered(path, index)));
                Ok(())
            }
        }
    }

    pub(super) fn frame_picture(&mut self, sequence: &Sequence, index: u32) -> io::Result<RgbaImage> {
        self.frame(sequence, index).and_then(|stage| self.whole(&stage)).map_err(io::Error::other)
    }

    fn write_apng(&mut self, sequence: &Sequence, out: &mut dyn Write) -> io::Result<()> {
        let mut encoder = png_encoder(out, &self.options);
        encoder.set_animated(sequence.frames, 0)?;
        encoder.set_frame_delay(100, (100.0 * sequence.frames_per_second).round() as u16)?;
        let mut writer = encoder.write_header()?;
        for index in 0..sequence.frames {
            writer.write_image_data(&png_bytes(self.frame_picture(sequence, index)?, &self.options))?;
        }
        Ok(writer.finish()?)
    }

    fn write_gif(&mut self, sequence: &Sequence, out: &mut dyn Write) -> io::Result<()> {
        let [width, height] = self.size().as_u16vec2().to_array();
        let mut encoder = gif::Encoder::new(out, width, height, &[]).map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        // Rounding the moments, and not the delays, keeps the overall speed.
        let moment = |index: u32| (100.0 * f64::from(index) / sequence.frames_per_second).round();
        let quantised = |(index, mut picture): (u32, RgbaImage)| {
            picture.pixels_mut().for_each(|pixel| pixel[3] = if pixel[3] < 128 { 0 } else { 255 });
            let mut frame = gif::Frame::from_rgba_speed(width, height, &mut picture, GIF_SAMPLING);
            frame.delay = (moment(index + 1) - moment(index)) as u16;
            frame.dispose = gif::DisposalMethod::Background;
            frame.make_lzw_pre_encoded();
            frame
        };
        let batch = rayon::current_num_threads().min((1 << 26) / self.size().element_product() as usize);
        for indices in (0..sequence.frames).collect::<Vec<_>>().chunks(batch) {
            let drawn = indices.iter().map(|&index| Ok((index, self.frame_picture(sequence, index)?)));
            for frame in drawn.collect::<io::Result<Vec<_>>>()?.into_par_iter().map(quantised).collect::<Vec<_>>() {
                encoder.write_lzw_pre_encoded_frame(&frame).map_err(io::Error::other)?;
            }
        }
        encoder.into_inner().map(drop).map_err(io::Error::other)
    }
}

/// The name of one frame: `path` with the number in place of a `%d` or `%04d`, or else after its stem.
fn numbered(path: &Path, index: u32) -> PathBuf {
    let mut name = path.file_stem().unwrap_or_default().to_owned();
    let filled = name.to_str().and_then(|stem| {
        let (before, rest) = stem.rsplit_once('%')?;
        let (digits, after) = rest.split_once('d')?;
        let width = usize::from(format!("0{digits}").parse::<u8>().ok()?);
        Some(format!("{before}{index:0width$}{after}"))
    });
    name.push(format!("_{index:04}"));
    path.with_file_name(filled.map_or(name, Into::into)).with_added_extension(path.extension().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn frames_are_numbered_where_the_name_says() {
        for (path, expected) in [
            ("a/v1.2.png", "a/v1.2_0007.png"),
            ("f%03d_x.jpg", "f007_x.jpg"),
            ("%d.svg", "7.svg"),
            ("5% load.png", "5% load_0007.png"),
        ] {
            assert_eq!(numbered(Path::new(path), 7), Path::new(expected));
        }
    }
}
