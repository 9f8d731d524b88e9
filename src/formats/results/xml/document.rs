//! An open VTK XML file, which gives the values of its attributes and arrays.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Mutex;

use super::super::numbers::{self, Binary, Scalar, Value};
use super::super::reading::Reading;
use super::binary::{Compressor, Packed, decode_base64};
use super::tree::{self, Element};
use crate::base::{Error, Result};
use crate::data::Numbers;
use crate::formats::Source;
use crate::formats::text::Scanner;

pub struct Document<'a> {
    pub source: &'a Source,
    pub reading: Reading<'a>,
    pub root: Element,
    /// The file, at least up to its appended data.
    text: Vec<u8>,
    header: Binary,
    compressor: Option<Compressor>,
    appended: Option<Appended>,
    warnings: Mutex<Vec<String>>,
}

struct Appended {
    /// Where offsets count from.
    start: u64,
    /// For base64, the offsets of all arrays in order, since each one's text ends where the next begins.
    base64_offsets: Option<Vec<u64>>,
}

/// How many values an array must have.
#[derive(Clone, Copy)]
pub enum Amount {
    Exactly(usize),
    /// Where the file's other arrays only tell how many of them are used.
    AtLeast(usize),
    /// Of a field, which may have several times as many, with a warning. Houdini stores values for each corner of a
    /// cell as cell data, and VTK reads such files.
    About(usize),
}

impl Amount {
    fn least(self) -> usize {
        let (Self::Exactly(count) | Self::AtLeast(count) | Self::About(count)) = self;
        count
    }

    fn most(self) -> usize {
        match self {
            Self::Exactly(count) => count,
            Self::AtLeast(_) => usize::MAX,
            Self::About(count) => count.saturating_mul(32),
        }
    }
}

impl<'a> Document<'a> {
    pub fn open(source: &'a Source, reading: Reading<'a>) -> Result<Self> {
        let text = read_markup(source)?;
        let root = tree::parse(&text)?;
        let header = Binary { scalar: Scalar::U32, is_big_endian: root.attribute("byte_order") == Some("BigEndian") };
        let mut document =
            Self { source, reading, root, text, header, compressor: None, appended: None, warnings: Mutex::default() };
        let root = &document.root;
        if root.name != "VTKFile" {
            return Err(document.fault(root, format!("expected <VTKFile>, found <{}>", root.name)));
        }
        document.header.scalar = match root.attribute("header_type") {
            None | Some("UInt32" | "Int32") => Scalar::U32,
            Some("UInt64" | "Int64") => Scalar::U64,
            Some(other) => return Err(document.fault(root, format!("the header type {other:?} is unknown"))),
        };
        document.compressor = match root.attribute("compressor") {
            None | Some("") => None,
            Some("vtkZLibDataCompressor") => Some(Compressor::Zlib),
            Some("vtkLZ4DataCompressor") => Some(Compressor::Lz4),
            Some("vtkLZMADataCompressor") => Some(Compressor::Lzma),
            Some(other) => return Err(document.fault(root, format!("the compressor {other:?} is unknown"))),
        };
        document.appended = document.find_appended();
        Ok(document)
    }

    fn find_appended(&self) -> Option<Appended> {
        fn gather_offsets(element: &Element, offsets: &mut Vec<u64>) {
            offsets.extend(element.attribute("offset").and_then(|offset| offset.trim().parse::<u64>().ok()));
            element.children.iter().for_each(|child| gather_offsets(child, offsets));
        }
        let element = self.root.all("AppendedData").next()?;
        let data = self.text[element.text.start..].trim_ascii_start().strip_prefix(b"_")?;
        let base64_offsets = (element.attribute("encoding") != Some("raw")).then(|| {
            let mut offsets = Vec::new();
            gather_offsets(&self.root, &mut offsets);
            offsets.sort_unstable();
            offsets
        });
        Some(Appended { start: (self.text.len() - data.len()) as u64, base64_offsets })
    }

    pub fn fault(&self, element: &Element, cause: impl Display) -> Error {
        Error::in_text(&self.text, element.offset, cause)
    }

    pub fn child<'e>(&self, element: &'e Element, name: &str) -> Result<&'e Element> {
        element.all(name).next().ok_or_else(|| self.fault(element, format!("<{}> has no <{name}>", element.name)))
    }

    /// An attribute of `N` numbers.
    pub fn numbers<T: FromStr, const N: usize>(&self, element: &Element, name: &str) -> Result<Option<[T; N]>> {
        let parse = |text: &str| {
            let numbers: Option<Vec<T>> = text.split_whitespace().map(|word| word.parse().ok()).collect();
            let wanted = if N == 1 { "a number in range".into() } else { format!("{N} numbers in range") };
            let numbers = numbers.and_then(|numbers| numbers.try_into().ok());
            numbers.ok_or_else(|| self.fault(element, format!("{name} should be {wanted}, not {text:?}")))
        };
        element.attribute(name).filter(|text| !text.trim().is_empty()).map(parse).transpose()
    }

    pub fn count(&self, element: &Element, name: &str, default: usize) -> Result<usize> {
        Ok(self.numbers(element, name)?.map_or(default, |[count]| count))
    }

    pub fn scalar(&self, array: &Element) -> Result<Scalar> {
        let name = array.attribute("type").unwrap_or_default();
        let scalar = if name == "Bit" { Some(Scalar::U8) } else { Scalar::named(&name.to_lowercase()) };
        scalar.ok_or_else(|| self.fault(array, format!("{} has the unknown type {name:?}", describe(array))))
    }

    /// The values of an array, at the width that it needs.
    pub fn reals(&self, array: &Element, amount: Amount) -> Result<Numbers> {
        if array.attribute("type") == Some("Bit") && !is_ascii(array) {
            let count = amount.least();
            self.reading.allowance.spend(count, size_of::<f32>()).map_err(|cause| self.fault(array, cause))?;
            return Ok(numbers::unpack_bits(&self.values(array, Amount::AtLeast(count.div_ceil(8)))?, count));
        }
        Ok(if self.scalar(array)?.fits_f32() {
            self.values::<f32>(array, amount)?.into()
        } else {
            self.values::<f64>(array, amount)?.into()
        })
    }

    pub fn values<T: Value>(&self, array: &Element, amount: Amount) -> Result<Vec<T>> {
        let count = amount.least();
        if count == 0 {
            return Ok(Vec::new());
        }
        let what = describe(array);
        let fault = |cause: String| self.fault(array, format!("{what}: {cause}"));
        let check_length = |held: usize| {
            if !(count..=amount.most()).contains(&held) {
                return Err(fault(format!("it holds {held} values, but should have {count}")));
            }
            if held > count && matches!(amount, Amount::About(_)) {
                let warning = format!("{what} holds {held} values, of which only the first {count} have a place");
                self.warnings.lock().expect("no panic while locked").push(warning);
            }
            Ok(())
        };
        self.reading.reached(array.offset as u64, self.source.len())?;
        if is_ascii(array) {
            let mut scanner = Scanner::new(&self.text[..array.text.end.max(array.offset)]);
            scanner.bytes(array.text.start.max(array.offset));
            let values = numbers::scan(&mut scanner, count, &what)?;
            check_length(count + std::iter::from_fn(|| scanner.word()).count())?;
            return Ok(values);
        }

        let layout = Binary { scalar: self.scalar(array)?, ..self.header };
        let (source, offset) = self.binary_data(array)?;
        let packed =
            Packed::open(source, offset, self.header, self.compressor).map_err(|inner| fault(inner.cause().into()))?;
        let width = layout.scalar.width();
        // Some writers count a plain array's header as part of it.
        let with_header = count.saturating_mul(width).saturating_add(self.header.scalar.width());
        if packed.is_compressed() || packed.len != with_header {
            check_length(packed.len / width)?;
        }
        self.reading
            .allowance
            .spend(packed.len / width, width.max(size_of::<T>()))
            .map_err(|inner| fault(inner.cause().into()))?;
        packed.unpack(layout, count).map_err(|inner| fault(inner.cause().into()))
    }

    /// Sorted, since arrays are read side by side.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = std::mem::take(&mut *self.warnings.lock().expect("no panic while locked"));
        warnings.sort_unstable();
        warnings
    }

    /// The bytes that hold a binary array, and where in them its header is.
    fn binary_data(&self, array: &Element) -> Result<(Source, u64)> {
        let fault = |cause: &str| self.fault(array, format!("{}: {cause}", describe(array)));
        let decode = |text: &[u8]| match decode_base64(text) {
            Ok(bytes) => Ok((Source::from_bytes(self.source.path(), bytes), 0)),
            Err(_) => Err(fault("its base64 text is damaged or cut short")),
        };
        match array.attribute("format") {
            Some("binary") => decode(&self.text[array.text.clone()]),
            Some("appended") => {
                let appended = self.appended.as_ref().ok_or_else(|| fault("the file has no appended data"))?;
                let [offset]: [u64; 1] = self.numbers(array, "offset")?.ok_or_else(|| fault("it has no offset"))?;
                let place = |offset: u64| appended.start.saturating_add(offset).min(self.source.len());
                let start = place(offset);
                self.reading.reached(start, self.source.len())?;
                let Some(offsets) = &appended.base64_offsets else { return Ok((self.source.clone(), start)) };
                let next = offsets.get(offsets.partition_point(|&other| other <= offset));
                let text = self.source.read_range(start, place(next.copied().unwrap_or(u64::MAX)) - start)?;
                // Many arrays could name one offset, and have its text decoded again and again.
                self.reading.allowance.spend(text.len(), 1).map_err(|cause| fault(cause.cause()))?;
                decode(&text[..memchr::memchr(b'<', &text).unwrap_or(text.len())])
            }
            other => Err(fault(&format!("the format {:?} is unknown", other.unwrap_or_default()))),
        }
    }
}

fn is_ascii(array: &Element) -> bool {
    array.attribute("format").is_none_or(|format| format.eq_ignore_ascii_case("ascii"))
}

fn describe(array: &Element) -> String {
    array.attribute("Name").map_or_else(|| "the array".into(), |name| format!("the array {name:?}"))
}

/// The file, or just its start if appended data begins there. That data is then read as it is needed.
fn read_markup(source: &Source) -> Result<Vec<u8>> {
    const START_BYTES: u64 = 1 << 17;
    let start = source.read_range(0, source.len().min(START_BYTES))?;
    let tag = memchr::memmem::find(&start, b"<AppendedData");
    let is_enough = tag.is_some_and(|tag| start[tag..].contains(&b'_')) || source.len() <= START_BYTES;
    if is_enough { Ok(start) } else { source.read_all() }
}
