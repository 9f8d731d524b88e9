//! An open VTK XML file, which gives the values of its attributes and arrays.

use std::fmt::Display;
use std::str::FromStr;
use std::sync::Mutex;

use super::super::numbers::{self, Binary, Scalar, Value};
use super::super::reading::Reading;
use super::binary::{Compressor, Packed, open_base64};
use super::deferred::{self, DeferredArray, Stamp};
use super::tree::{self, Element};
use crate::base::{Error, Result, lock};
use crate::data::{Numbers, Storage};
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
    /// The offsets of all arrays in order, since each one ends where the next begins.
    offsets: Vec<u64>,
    is_base64: bool,
    /// Known if the file is on a disk and ends as it should, so that its arrays can be left for later.
    stamp: Option<Stamp>,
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
        let mut offsets = Vec::new();
        gather_offsets(&self.root, &mut offsets);
        offsets.sort_unstable();
        let len = self.source.len();
        let is_whole = || {
            let tail = self.source.read_range(len.saturating_sub(64), len.min(64));
            tail.is_ok_and(|tail| tail.trim_ascii_end().ends_with(b"</VTKFile>"))
        };
        Some(Appended {
            start: (self.text.len() - data.len()) as u64,
            offsets,
            is_base64: element.attribute("encoding").is_none_or(|encoding| !encoding.eq_ignore_ascii_case("raw")),
            stamp: deferred::stamp(self.source.path()).filter(|stamp| stamp.0 == len && is_whole()),
        })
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

    /// The `count` values of a field. A large appended one is read when it is first wanted.
    pub fn field_values(&self, array: &Element, count: usize) -> Result<Storage> {
        let is_worth_it =
            count >= deferred::MIN_VALUES && format(array) == "appended" && array.attribute("type") != Some("Bit");
        let Some((appended, stamp)) =
            self.appended.as_ref().and_then(|appended| Some((appended, appended.stamp?))).filter(|_| is_worth_it)
        else {
            return Ok(self.reals(array, Amount::About(count))?.into());
        };
        let (layout, range) = (Binary { scalar: self.scalar(array)?, ..self.header }, self.appended_range(array)?);
        if appended.is_base64 {
            self.reading.allowance.spend(count, size_of::<f64>()).map_err(|cause| self.fault(array, cause))?;
        } else {
            self.open_packed(array, Amount::About(count), size_of::<f32>())?;
        }
        let array = DeferredArray {
            path: self.source.path().to_owned(),
            stamp,
            what: describe(array),
            start: range.start,
            base64_end: appended.is_base64.then_some(range.end),
            header: self.header,
            compressor: self.compressor,
            layout,
            count,
        };
        Ok(array.into_storage())
    }

    /// The values of an array, at the width that it needs.
    pub fn reals(&self, array: &Element, amount: Amount) -> Result<Numbers> {
        if array.attribute("type") == Some("Bit") && format(array) != "ascii" {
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
        self.reading.reached(array.offset as u64, self.source.len())?;
        if format(array) == "ascii" {
            let mut scanner = Scanner::new(&self.text[..array.text.end.max(array.offset)]);
            scanner.bytes(array.text.start.max(array.offset));
            let values = numbers::scan(&mut scanner, count, &describe(array))?;
            self.check_length(array, amount, count + std::iter::from_fn(|| scanner.word()).count())?;
            return Ok(values);
        }
        let layout = Binary { scalar: self.scalar(array)?, ..self.header };
        let packed = self.open_packed(array, amount, size_of::<T>())?;
        packed.unpack(layout, count, &self.reading.context.progress).map_err(|inner| self.array_fault(array, inner))
    }

    fn array_fault(&self, array: &Element, inner: impl Into<Error>) -> Error {
        match inner.into() {
            Error::Cancelled => Error::Cancelled,
            inner => self.fault(array, format!("{}: {}", describe(array), inner.cause())),
        }
    }

    fn check_length(&self, array: &Element, amount: Amount, held: usize) -> Result<()> {
        let count = amount.least();
        if !(count..=amount.most()).contains(&held) {
            return Err(self.array_fault(array, format!("it holds {held} values, but should have {count}")));
        }
        if held > count && matches!(amount, Amount::About(_)) {
            let what = describe(array);
            lock(&self.warnings)
                .push(format!("{what} holds {held} values, of which only the first {count} have a place"));
        }
        Ok(())
    }

    /// A binary array whose length is checked and paid for, at no less than `kept_width` bytes a value.
    fn open_packed(&self, array: &Element, amount: Amount, kept_width: usize) -> Result<Packed> {
        let fault = |inner| self.array_fault(array, inner);
        let width = self.scalar(array)?.width();
        let needed = amount.least().saturating_mul(width);
        let (source, offset, room) = match format(array).as_str() {
            "binary" => (open_base64(self.source, &self.text[array.text.clone()]).map_err(fault)?, 0, u64::MAX),
            "appended" => {
                let range = self.appended_range(array)?;
                self.reading.reached(range.start, self.source.len())?;
                if self.appended.as_ref().is_some_and(|appended| appended.is_base64) {
                    let text = self.source.read_range(range.start, range.end - range.start)?;
                    // Many arrays could name one offset, and have its text decoded again and again.
                    self.reading.allowance.spend(text.len(), 1).map_err(fault)?;
                    (open_base64(self.source, &text).map_err(fault)?, 0, u64::MAX)
                } else {
                    (self.source.clone(), range.start, range.end - range.start)
                }
            }
            other => return Err(self.array_fault(array, format!("the format {other:?} is unknown"))),
        };
        let packed = Packed::open(source, offset, self.header, self.compressor, needed).map_err(fault)?;
        // A plain array that runs into the next one has an overstated length.
        let room =
            if self.compressor.is_none() { room.saturating_sub(self.header.scalar.width() as u64) } else { u64::MAX };
        let overruns = packed.len as u64 > room;
        let held = if overruns { room.min(needed as u64) as usize } else { packed.len };
        self.check_length(array, amount, held / width)?;
        self.reading.allowance.spend(packed.len / width, width.max(kept_width)).map_err(fault)?;
        Ok(packed)
    }

    /// Sorted, since arrays are read side by side.
    pub fn take_warnings(&self) -> Vec<String> {
        let mut warnings = std::mem::take(&mut *lock(&self.warnings));
        warnings.sort_unstable();
        warnings
    }

    /// From where an appended array begins to where the next one does.
    fn appended_range(&self, array: &Element) -> Result<std::ops::Range<u64>> {
        let appended =
            self.appended.as_ref().ok_or_else(|| self.array_fault(array, "the file has no appended data"))?;
        let [offset]: [u64; 1] =
            self.numbers(array, "offset")?.ok_or_else(|| self.array_fault(array, "it has no offset"))?;
        let place = |offset: u64| appended.start.saturating_add(offset).min(self.source.len());
        let next = appended.offsets.get(appended.offsets.partition_point(|&other| other <= offset));
        Ok(place(offset)..place(next.copied().unwrap_or(u64::MAX)))
    }
}

fn format(array: &Element) -> String {
    array.attribute("format").unwrap_or("ascii").trim().to_ascii_lowercase()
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
