//! The text at the top of a PLY file, which lays out the rest.

use crate::base::{Error, Result};
use crate::formats::Source;
use crate::formats::results::Scalar;
use crate::formats::text::{Scanner, quoted};

const MAX_HEADER_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Ascii,
    LittleEndian,
    BigEndian,
}

pub struct Property {
    pub name: String,
    pub scalar: Scalar,
    /// The type of a list's length.
    pub length: Option<Scalar>,
}

pub struct Element {
    pub name: String,
    pub count: usize,
    pub properties: Vec<Property>,
    pub line: u64,
}

pub struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// From MeshLab's `TextureFile` comments.
    pub textures: Vec<String>,
    pub body_offset: u64,
    pub body_line: u64,
}

impl Header {
    pub fn read(source: &Source) -> Result<Self> {
        let header = Self::parse(&source.read_range(0, source.len().min(MAX_HEADER_BYTES))?)?;
        header.check_counts(source.len() - header.body_offset)?;
        Ok(header)
    }

    fn parse(text: &[u8]) -> Result<Self> {
        let mut scanner = Scanner::new(text);
        if !scanner.word().is_some_and(|word| word.eq_ignore_ascii_case(b"ply")) {
            return Err(Error::at_line(1, "a PLY file begins with \"ply\", and this does not"));
        }
        let ends_lines_with_cr = scanner.rest().starts_with(b"\r") && !scanner.rest().starts_with(b"\r\n");
        let (mut encoding, mut elements, mut textures) = (None, Vec::<Element>::new(), Vec::new());
        for line in 2.. {
            scanner.line();
            if scanner.rest().is_empty() {
                break;
            }
            match &scanner.word_in_line().unwrap_or_default().to_ascii_lowercase()[..] {
                b"format" => encoding = Some(parse_encoding(&mut scanner)?),
                b"element" => {
                    let name = name(&mut scanner)?.to_lowercase();
                    let count = if scanner.at_line_end() { None } else { scanner.integer() };
                    let count = count.ok_or_else(|| scanner.expected("a count"))?;
                    elements.push(Element { name, count, properties: Vec::new(), line });
                }
                b"property" => {
                    let element = elements.last_mut().ok_or_else(|| scanner.fault("a property has no element"))?;
                    element.properties.push(parse_property(&mut scanner)?);
                }
                b"comment" if scanner.word_in_line().is_some_and(|word| word.eq_ignore_ascii_case(b"TextureFile")) => {
                    textures.push(String::from_utf8_lossy({ scanner }.line()).into());
                }
                b"end_header" => {
                    let encoding = encoding.ok_or_else(|| scanner.fault("the header has no format line"))?;
                    // A binary body may itself begin with the byte of a line end.
                    if !(ends_lines_with_cr && scanner.eat(b'\r')) {
                        scanner.line();
                    }
                    return Ok(Self {
                        encoding,
                        elements,
                        textures,
                        body_offset: scanner.offset() as u64,
                        body_line: line + 1,
                    });
                }
                // Comments, `obj_info`, and the bare remarks of some exporters.
                _ => {}
            }
        }
        Err(scanner.fault("the header has no end_header line in its first megabyte"))
    }

    fn check_counts(&self, mut bytes_left: u64) -> Result<()> {
        let least_size = |property: &Property| match self.encoding {
            Encoding::Ascii => 1,
            _ => property.length.unwrap_or(property.scalar).width() as u64,
        };
        for Element { name, count, properties, line } in &self.elements {
            let bytes = properties.iter().map(least_size).sum::<u64>().saturating_mul(*count as u64);
            let cause = || format!("the file is too short to hold {count} of the element {}", quoted(name.as_bytes()));
            bytes_left = bytes_left.checked_sub(bytes).ok_or_else(|| Error::at_line(*line, cause()))?;
        }
        Ok(())
    }
}

fn name(scanner: &mut Scanner) -> Result<String> {
    scanner.word_in_line().map(|word| String::from_utf8_lossy(word).into()).ok_or_else(|| scanner.expected("a name"))
}

fn parse_encoding(scanner: &mut Scanner) -> Result<Encoding> {
    match &{ *scanner }.word_in_line().unwrap_or_default().to_ascii_lowercase()[..] {
        b"ascii" => Ok(Encoding::Ascii),
        b"binary_little_endian" => Ok(Encoding::LittleEndian),
        b"binary_big_endian" => Ok(Encoding::BigEndian),
        _ => Err(scanner.expected("ascii, binary_little_endian or binary_big_endian")),
    }
}

fn parse_property(scanner: &mut Scanner) -> Result<Property> {
    let mut ahead = *scanner;
    let mut length = None;
    if ahead.word_in_line().is_some_and(|word| word.eq_ignore_ascii_case(b"list")) {
        *scanner = ahead;
        length = Some(parse_scalar(scanner)?);
    }
    let scalar = parse_scalar(scanner)?;
    Ok(Property { name: name(scanner)?, scalar, length })
}

fn parse_scalar(scanner: &mut Scanner) -> Result<Scalar> {
    let start = *scanner;
    let name = String::from_utf8_lossy(scanner.word_in_line().unwrap_or_default()).to_lowercase();
    let sized_name = match name.as_str() {
        "char" => "int8",
        "uchar" => "uint8",
        "short" => "int16",
        "ushort" => "uint16",
        "int" => "int32",
        "uint" => "uint32",
        "float" => "float32",
        "double" => "float64",
        other => other,
    };
    Scalar::named(sized_name).ok_or_else(|| start.expected("a type such as float or uchar"))
}
