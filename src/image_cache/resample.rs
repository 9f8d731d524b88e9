//! A copy of an image at another size, made as its rows stream past.

use std::collections::VecDeque;

use crate::base::{Error, Progress, Result};
use crate::data::Image;
use crate::formats::images::{ImageFile, Raster};

/// The texels of the source that make one of the copy, under a tent as wide as two texels of the coarser of them.
struct Taps {
    first: u32,
    weights: Vec<f32>,
}

impl Taps {
    fn along(from: u32, to: u32) -> Vec<Self> {
        let scale = f64::from(from) / f64::from(to);
        let radius = scale.max(1.0);
        let taps = |index| {
            let centre = (f64::from(index) + 0.5) * scale - 0.5;
            let span = (centre - radius + 1.0) as u32..((centre + radius).ceil() as u32).min(from);
            let tent = span.clone().map(|texel| 1.0 - (f64::from(texel) - centre).abs() / radius);
            let total: f64 = tent.clone().sum();
            Self { first: span.start, weights: tent.map(|weight| (weight / total) as f32).collect() }
        };
        (0..to).map(taps).collect()
    }

    fn last(&self) -> u32 {
        self.first + self.weights.len() as u32 - 1
    }

    /// Adds its share of `row`, which is row `y` of the source, to `sums`.
    fn add(&self, y: u32, row: &[u8], sums: &mut [f32]) {
        let weight = self.weights[(y - self.first) as usize];
        sums.iter_mut().zip(row).for_each(|(sum, &value)| *sum += weight * f32::from(value));
    }
}

/// The file's image, upright, at `size`.
pub fn upright(file: &ImageFile, size: [u32; 2], progress: &Progress) -> Result<Image> {
    let stored_size = file.turn.size(size);
    let suffices = |raster: &&dyn Raster| (0..2).all(|axis| raster.size()[axis] / 2 >= stored_size[axis]);
    let reductions = file.reductions.iter().map(|(_, raster)| &**raster);
    let smallest = reductions.filter(suffices).min_by_key(|raster| raster.size());
    Ok(file.turn.apply(resample(smallest.unwrap_or(&*file.raster), stored_size, progress)?))
}

pub fn resample(raster: &dyn Raster, size @ [width, height]: [u32; 2], progress: &Progress) -> Result<Image> {
    if !super::fits_in_memory(size) {
        return Err(Error::new(format!("it cannot be resampled to {width}×{height}: the limit is 16384×16384")));
    }
    if size == raster.size() {
        return raster.read_whole(progress);
    }
    let [columns, rows] = [0, 1].map(|axis| Taps::along(raster.size()[axis], size[axis]));
    let (mut copy, step) = (Image::blank(size, raster.channels()), raster.channels().count());
    // A row of the copy starts only at its second source row, so few are open at once however much it is enlarged.
    let (mut open, mut next_to_open, mut previous) = (VecDeque::<(usize, Vec<f32>)>::new(), 0, Vec::new());
    raster.for_each_row(progress, &mut |y, row| {
        while let Some(taps) = rows.get(next_to_open).filter(|taps| taps.last().min(taps.first + 1) == y) {
            let mut sums = vec![0.0; row.len()];
            if taps.first < y {
                taps.add(taps.first, &previous, &mut sums);
            }
            if taps.last() == y && open.is_empty() {
                taps.add(y, row, &mut sums);
                finish_row(&sums, &columns, step, copy.row_mut(next_to_open as u32));
            } else {
                open.push_back((next_to_open, sums));
            }
            next_to_open += 1;
        }
        open.iter_mut().for_each(|(index, sums)| rows[*index].add(y, row, sums));
        while let Some((index, sums)) = open.pop_front_if(|(index, _)| rows[*index].last() == y) {
            finish_row(&sums, &columns, step, copy.row_mut(index as u32));
        }
        row.clone_into(&mut previous);
    })?;
    Ok(copy)
}

fn finish_row(sums: &[f32], columns: &[Taps], step: usize, out: &mut [u8]) {
    for (taps, texel) in columns.iter().zip(out.chunks_exact_mut(step)) {
        for (channel, value) in texel.iter_mut().enumerate() {
            let samples = sums[taps.first as usize * step + channel..].iter().step_by(step);
            *value = (samples.zip(&taps.weights).map(|(sample, weight)| sample * weight).sum::<f32>() + 0.5) as u8;
        }
    }
}

#[cfg(test)]
mod tests {
    use image::imageops::{FilterType, resize};

    use super::*;
    use crate::data::Channels;

    #[test]
    fn copies_agree_with_the_image_crates_triangle_filter() {
        let mut source = Image::blank([97, 61], Channels::Rgb);
        fastrand::Rng::with_seed(2).fill(&mut source.pixels);
        let theirs = image::RgbImage::from_raw(97, 61, source.pixels.clone()).unwrap();
        for [width, height] in [[1, 1], [16, 8], [64, 512], [128, 60], [97, 62], [500, 2], [96, 61]] {
            let ours = resample(&source, [width, height], &Progress::default()).unwrap();
            let expected = resize(&theirs, width, height, FilterType::Triangle);
            let worst = ours.pixels.iter().zip(expected.as_raw()).map(|(a, &b)| a.abs_diff(b)).max();
            assert!(worst <= Some(1), "{width}×{height} is off by {worst:?}");
        }
    }
}
