//! Samples as numbers, and not as colours.

use super::{Number, Predictor, Samples};

impl Samples {
    /// Samples in a texel.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn plane_of(&self, band: usize) -> usize {
        if self.is_planar { band } else { 0 }
    }

    pub fn fit_f32(&self) -> bool {
        self.bits <= if self.number == Number::Float { 32 } else { 24 }
    }

    /// The number that a sample's bits stand for.
    #[inline]
    pub(super) fn number(&self, word: u64) -> f64 {
        match (self.number, self.bits) {
            (Number::Unsigned, _) => word as f64,
            (Number::Signed, bits) => ((word << (64 - bits)).cast_signed() >> (64 - bits)) as f64,
            (Number::Float, 64) => f64::from_bits(word),
            (Number::Float, 32) => f32::from_bits(word as u32).into(),
            // Half precision has 5 bits of exponent, biased by 15, and 10 of fraction.
            (Number::Float, _) => {
                let (sign, fraction) = (if word >> 15 == 0 { 1.0 } else { -1.0 }, (word & 0x3ff) as f64 / 1024.0);
                sign * match (word >> 10 & 31) as i32 {
                    0 => fraction * 2_f64.powi(-14),
                    31 => {
                        if fraction == 0.0 {
                            f64::INFINITY
                        } else {
                            f64::NAN
                        }
                    }
                    exponent => (1.0 + fraction) * 2_f64.powi(exponent - 15),
                }
            }
        }
    }

    /// Gives each target its number of `band`, from one row of that band's plane.
    pub fn store_numbers<T>(&self, row: &mut [u8], band: usize, targets: &mut [T], store: impl Fn(&mut T, f64)) {
        self.undo_predictor(row);
        let (first, step) = (band - self.plane_of(band), self.step());
        let is_plain = step == 1 && !self.is_big_endian && self.predictor != Predictor::Float;
        let targets = targets.iter_mut();
        // Nearly all terrain is of the first two kinds.
        match (self.number, self.bits) {
            (Number::Float, 32) if is_plain => {
                targets
                    .zip(row.as_chunks().0)
                    .for_each(|(target, &bytes)| store(target, f32::from_le_bytes(bytes).into()));
            }
            (Number::Signed, 16) if is_plain => {
                targets
                    .zip(row.as_chunks().0)
                    .for_each(|(target, &bytes)| store(target, i16::from_le_bytes(bytes).into()));
            }
            (Number::Float, 32) if self.predictor == Predictor::Float => {
                let count = row.len() / 4;
                let sample = |index: usize| f32::from_be_bytes([0, 1, 2, 3].map(|k| row[k * count + index]));
                targets.enumerate().for_each(|(x, target)| store(target, sample(first + x * step).into()));
            }
            _ => targets
                .enumerate()
                .for_each(|(x, target)| store(target, self.number(self.any_word(row, first + x * step)))),
        }
    }

    /// Writes sample `index`, lowest byte first. `None` if it is out of range, or no whole number of bytes long.
    pub fn put(&self, rows: &mut [u8], index: usize, value: f64) -> Option<()> {
        let word = match (self.number, self.bits) {
            (Number::Float, 64) => value.to_bits(),
            (Number::Float, 32) => (value as f32).to_bits().into(),
            (Number::Signed | Number::Unsigned, 8 | 16 | 32) => (value as i64).cast_unsigned(),
            _ => return None,
        };
        let length = self.bits / 8;
        rows.get_mut(index * length..(index + 1) * length)?.copy_from_slice(&word.to_le_bytes()[..length]);
        Some(())
    }
}
