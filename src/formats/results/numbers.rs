//! Arrays of numbers, from binary or text, straight into the type that they are kept in.

use bytemuck::Pod;
use rayon::prelude::*;

use crate::base::{Error, Result};
use crate::data::Numbers;
use crate::formats::text::Scanner;

/// How a file stores a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    /// From a name such as `uint8` or `float64`.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "int8" => Self::I8,
            "uint8" => Self::U8,
            "int16" => Self::I16,
            "uint16" => Self::U16,
            "int32" => Self::I32,
            "uint32" => Self::U32,
            "int64" => Self::I64,
            "uint64" => Self::U64,
            "float32" => Self::F32,
            "float64" => Self::F64,
            _ => return None,
        })
    }

    pub fn width(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// Whether f32 holds every value exactly.
    pub fn fits_f32(self) -> bool {
        self.width() < 4 || self == Self::F32
    }
}

/// A type that numbers are kept in. An unsigned one takes what it cannot hold, -1 included, as its greatest value.
pub trait Value: Pod + Send + Sync {
    const DESCRIPTION: &'static str;
    fn from_integer(integer: i64) -> Self;
    fn from_real(real: f64) -> Self;
    fn scan(scanner: &mut Scanner) -> Option<Self>;
}

macro_rules! values {
    (real: $($real:ty),+; unsigned: $($unsigned:ty),+) => {
        $(impl Value for $real {
            const DESCRIPTION: &'static str = "a number";

            fn from_integer(integer: i64) -> Self {
                integer as Self
            }

            fn from_real(real: f64) -> Self {
                real as Self
            }

            #[inline]
            fn scan(scanner: &mut Scanner) -> Option<Self> {
                scanner.real().map(Self::from_real)
            }
        })+
        $(impl Value for $unsigned {
            const DESCRIPTION: &'static str = "a whole number";

            fn from_integer(integer: i64) -> Self {
                integer.try_into().unwrap_or(Self::MAX)
            }

            fn from_real(real: f64) -> Self {
                if real >= 0.0 && real.fract() == 0.0 { real as Self } else { Self::MAX }
            }

            #[inline]
            fn scan(scanner: &mut Scanner) -> Option<Self> {
                // Scripts that save a table of mixed numbers write indices as 3.0.
                scanner.integer().map(Self::from_integer).or_else(|| scanner.real().map(Self::from_real))
            }
        })+
    };
}
values!(real: f32, f64; unsigned: u8, u32, u64);

/// How binary numbers are laid out.
#[derive(Clone, Copy)]
pub struct Binary {
    pub scalar: Scalar,
    pub is_big_endian: bool,
}

impl Binary {
    /// Fills `values` from the start of `bytes`.
    #[inline]
    pub fn decode<T: Value>(self, bytes: &[u8], values: &mut [T]) {
        macro_rules! convert {
            ($stored:ty, $convert:expr) => {{
                let pairs = values.iter_mut().zip(bytes.as_chunks().0);
                if self.is_big_endian {
                    pairs.for_each(|(value, &bytes)| *value = $convert(<$stored>::from_be_bytes(bytes).into()));
                } else {
                    pairs.for_each(|(value, &bytes)| *value = $convert(<$stored>::from_le_bytes(bytes).into()));
                }
            }};
        }
        let from_u64 = |number: u64| number.try_into().map_or_else(|_| T::from_real(number as f64), T::from_integer);
        match self.scalar {
            Scalar::I8 => convert!(i8, T::from_integer),
            Scalar::U8 => convert!(u8, T::from_integer),
            Scalar::I16 => convert!(i16, T::from_integer),
            Scalar::U16 => convert!(u16, T::from_integer),
            Scalar::I32 => convert!(i32, T::from_integer),
            Scalar::U32 => convert!(u32, T::from_integer),
            Scalar::I64 => convert!(i64, T::from_integer),
            Scalar::U64 => convert!(u64, from_u64),
            Scalar::F32 => convert!(f32, T::from_real),
            Scalar::F64 => convert!(f64, T::from_real),
        }
    }

    pub fn decode_all<T: Value>(self, bytes: &[u8]) -> Result<Vec<T>> {
        const RUN: usize = 1 << 15;
        let mut values = zeroed(bytes.len() / self.scalar.width())?;
        let runs = values.par_chunks_mut(RUN).zip(bytes.par_chunks(RUN * self.scalar.width()));
        runs.for_each(|(values, bytes)| self.decode(bytes, values));
        Ok(values)
    }
}

/// Zeros whose pages the system provides only as they are written.
pub fn zeroed<T: Pod>(count: usize) -> Result<Vec<T>> {
    bytemuck::try_zeroed_vec(count).map_err(|()| Error::new(format!("there is not enough memory for {count} values")))
}

/// VTK packs bits from the highest down.
pub fn unpack_bits(bytes: &[u8], count: usize) -> Numbers {
    (0..count).map(|bit| f32::from(bytes[bit / 8] >> (7 - bit % 8) & 1)).collect::<Vec<_>>().into()
}

/// Takes the next `count` words as numbers. `what` names them in messages.
pub fn scan<T: Value>(scanner: &mut Scanner, count: usize, what: &str) -> Result<Vec<T>> {
    const RUN_BYTES: usize = 1 << 16;
    // Counting words is many times quicker than parsing them, and tells each run of text where its numbers go.
    let mut runs = Vec::new();
    let (mut ahead, mut left) = (*scanner, count);
    while left > 0 {
        if ahead.at_end() {
            return Err(ahead.fault(format!("{what} should have {count} values, but ends after {}", count - left)));
        }
        let rest = ahead.rest();
        // No word is shorter than one byte and its space, so this holds at most those that are left.
        let least = RUN_BYTES.min(left.saturating_mul(2) - 1).min(rest.len());
        let text = &rest[..least + rest[least..].iter().take_while(|&&byte| byte > b' ').count()];
        let starts = text.iter().zip(&text[1..]).map(|(&before, &byte)| u32::from((before <= b' ') & (byte > b' ')));
        let words = 1 + starts.sum::<u32>() as usize;
        runs.push((ahead, words));
        ahead.bytes(text.len());
        left -= words;
    }

    let mut values = zeroed(count)?;
    let mut unfilled = &mut values[..];
    let runs: Vec<_> =
        runs.into_iter().filter_map(|(start, words)| Some((start, unfilled.split_off_mut(..words)?))).collect();
    let parse = |(mut scanner, values): (_, &mut [T])| {
        let is_read = values.iter_mut().all(|value| T::scan(&mut scanner).map(|number| *value = number).is_some());
        (!is_read).then_some(scanner)
    };
    let stuck =
        if count < RUN_BYTES { runs.into_iter().find_map(parse) } else { runs.into_par_iter().find_map_first(parse) };
    if let Some(stuck) = stuck {
        return Err(stuck.expected(format_args!("{} in {what}", T::DESCRIPTION)));
    }
    *scanner = ahead;
    Ok(values)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_split_between_words_and_no_further_than_asked() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [0, 1, 2, 3, 100, 70_000] {
            let numbers: Vec<u32> = (0..count).map(|_| random.u32(..) >> random.u32(..32)).collect();
            let gaps = [" ", "\r\n", "  \t "];
            let text: String = numbers.iter().map(|number| format!("{number}{}", gaps[random.usize(..3)])).collect();
            let text = text + "7 NEXT";
            let mut scanner = Scanner::new(text.as_bytes());
            assert_eq!(scan::<u32>(&mut scanner, count, "it").unwrap(), numbers);
            assert_eq!(scanner.word(), Some(&b"7"[..]));
        }
    }

    #[test]
    fn indices_that_do_not_fit_are_never_wrapped_into_range() {
        let bytes: Vec<u8> = [5_i64, -1, (1 << 32) + 5].iter().flat_map(|number| number.to_be_bytes()).collect();
        let values = Binary { scalar: Scalar::I64, is_big_endian: true }.decode_all::<u32>(&bytes);
        assert_eq!(values.unwrap(), [5, u32::MAX, u32::MAX]);
    }
}
