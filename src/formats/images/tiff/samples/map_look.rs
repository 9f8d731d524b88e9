//! A map's samples as a GIS shows them: clear where there is no data, and stretched if they are measurements.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::{Color, Number, Samples};
use crate::base::lock;

#[derive(Clone)]
pub struct MapLook {
    /// The value of GDAL's tag, or NaN.
    no_data: f64,
    /// The samples that are black and white.
    range: Option<[f64; 2]>,
    /// While this is there, it is widened to hold every sample that is read.
    seen: Option<Arc<Mutex<[f64; 2]>>>,
}

/// Programs that write no tag mark what has no data with a number at least this large.
const NO_DATA_MAGNITUDE: f64 = 1e30;

impl Samples {
    /// Gives them the look of a map, if that differs from a picture's. `read_some` reads a fair share of the texels.
    pub fn map_look<E>(
        &self,
        no_data: f64,
        read_some: impl FnOnce(MapLook) -> Result<(), E>,
    ) -> Result<Option<MapLook>, E> {
        let is_plain = matches!(self.color, Color::BlackIsZero | Color::Rgb);
        let no_data = if self.number == Number::Float && self.bits == 32 { f64::from(no_data as f32) } else { no_data };
        let mut look = MapLook { no_data, range: None, seen: None };
        if is_plain && (self.bits > 8 || self.number != Number::Unsigned) {
            let seen = Arc::new(Mutex::new([f64::INFINITY, f64::NEG_INFINITY]));
            read_some(MapLook { seen: Some(seen.clone()), ..look.clone() })?;
            let [least, most] = *lock(&seen);
            // A photograph of 16 bits uses most of them, and one of real numbers lies between 0 and 1.
            let is_photograph = match self.number {
                Number::Unsigned => most > f64::from(self.bits as u32 - 1).exp2(),
                Number::Float => self.color == Color::Rgb && least >= 0.0 && most <= 1.0,
                Number::Signed => false,
            };
            look.range = (least < most && !is_photograph).then_some([least, most]);
        }
        let differs = look.range.is_some() || !no_data.is_nan() || self.number == Number::Float;
        Ok((differs && self.subsampling == [1, 1]).then_some(look))
    }

    /// Finishes texels that [`Samples::convert`] has coloured, from the `planes` of their row. `out` has alpha.
    pub(super) fn apply_look(&self, look: &MapLook, planes: &[&mut [u8]], columns: Range<usize>, out: &mut [u8]) {
        let (bands, step, size) = (self.color.sample_count(), self.step(), self.channels().count());
        let is_byte = self.bits == 8 && self.number == Number::Unsigned;
        let mut seen = [f64::INFINITY, f64::NEG_INFINITY];
        for (x, texel) in columns.zip(out.chunks_exact_mut(size)) {
            let (mut has_data, is_hidden) = (false, self.alpha.is_some() && texel[size - 1] == 0);
            for band in 0..bands {
                let (row, index) = (&*planes[self.plane_of(band)], x * step + band - self.plane_of(band));
                let number = if is_byte { row[index].into() } else { self.number(self.any_word(row, index)) };
                if number != look.no_data && number.abs() < NO_DATA_MAGNITUDE && !is_hidden {
                    (has_data, seen) = (true, [seen[0].min(number), seen[1].max(number)]);
                }
                if let Some([black, white]) = look.range {
                    texel[band] = ((number - black) / (white - black) * 255.0 + 0.5) as u8;
                }
            }
            if self.alpha.is_none() || !has_data {
                texel[size - 1] = if has_data { u8::MAX } else { 0 };
            }
        }
        if let Some(mut all) = look.seen.as_deref().map(lock) {
            *all = [all[0].min(seen[0]), all[1].max(seen[1])];
        }
    }
}
