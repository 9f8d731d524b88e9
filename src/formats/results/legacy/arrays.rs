//! One array of a legacy file.

use super::super::input::Input;
use super::super::numbers::{Scalar, Value, unpack_bits};
use crate::base::Result;
use crate::data::Numbers;

/// The data type in an array's heading.
#[derive(Clone, Copy, PartialEq)]
pub enum DataType {
    Number(Scalar),
    Bit,
    Text,
    /// A type code and a word on each line, in binary files too.
    Variant,
}

impl DataType {
    pub fn read(input: &mut Input) -> Result<Self> {
        const WHAT: &str = "a data type, such as float";
        let start = *input;
        let name = String::from_utf8_lossy(input.word(WHAT)?).to_lowercase();
        Ok(Self::Number(match name.as_str() {
            "bit" => return Ok(Self::Bit),
            "string" | "utf8_string" => return Ok(Self::Text),
            "variant" => return Ok(Self::Variant),
            "char" | "signed_char" => Scalar::I8,
            "unsigned_char" => Scalar::U8,
            "short" => Scalar::I16,
            "unsigned_short" => Scalar::U16,
            // VTK narrows its identifiers to int in this format.
            "int" | "vtkidtype" => Scalar::I32,
            "unsigned_int" => Scalar::U32,
            "long" => Scalar::I64,
            "unsigned_long" => Scalar::U64,
            "float" => Scalar::F32,
            "double" => Scalar::F64,
            _ => name.strip_prefix("vtktype").and_then(Scalar::named).ok_or_else(|| start.expected(WHAT))?,
        }))
    }
}

/// A word with its %xx escapes decoded.
pub fn name(input: &mut Input) -> Result<String> {
    Ok(percent_encoding::percent_decode(input.word("a name")?).decode_utf8_lossy().into_owned())
}

/// An array's numbers, and the names of its components if it has any.
pub type Values = (Numbers, Vec<String>);

/// The values after a heading, or `None` if they are text.
pub fn values(
    input: &mut Input,
    data_type: DataType,
    [tuples, components]: [usize; 2],
    what: &str,
) -> Result<Option<Values>> {
    let count = tuples.saturating_mul(components);
    input.end_heading();
    let values = match data_type {
        DataType::Number(scalar) if scalar.fits_f32() => Some(input.array::<f32>(scalar, count, what)?.into()),
        DataType::Number(scalar) => Some(input.array::<f64>(scalar, count, what)?.into()),
        DataType::Bit if input.is_binary => Some(unpack_bits(input.bytes(count.div_ceil(8), what)?, count)),
        DataType::Bit => Some(input.array::<f32>(Scalar::U8, count, what)?.into()),
        DataType::Text | DataType::Variant => {
            if !input.is_binary {
                input.scanner.line();
            }
            let has_lengths = input.is_binary && data_type == DataType::Text;
            (0..count).try_for_each(|_| skip_text(input, has_lengths, what))?;
            None
        }
    };
    let names = metadata(input, components);
    Ok(values.map(|values| (values, names)))
}

/// A data type and the numbers after it.
pub fn numbers(input: &mut Input, shape: [usize; 2], what: &str) -> Result<Numbers> {
    let heading = *input;
    let data_type = DataType::read(input)?;
    Ok(values(input, data_type, shape, what)?.ok_or_else(|| heading.expected("a numeric data type"))?.0)
}

/// The whole numbers after a heading.
pub fn integers<T: Value>(input: &mut Input, scalar: Scalar, count: usize, what: &str) -> Result<Vec<T>> {
    input.end_heading();
    let values = input.array(scalar, count, what)?;
    metadata(input, 1);
    Ok(values)
}

fn skip_text(input: &mut Input, has_length: bool, what: &str) -> Result<()> {
    let Some(&first) = input.scanner.rest().first() else { return Err(input.expected(format!("more of {what}"))) };
    if has_length {
        // The top two bits tell how many bytes the length takes.
        let length = input.bytes(8 >> (first >> 6), what)?;
        let length = length[1..].iter().fold(u64::from(first & 0x3f), |length, &byte| length << 8 | u64::from(byte));
        input.bytes(length as usize, what)?;
    } else {
        input.scanner.line();
    }
    Ok(())
}

/// The names of the components, from any metadata. That ends at an empty line, but a component with no name has one too.
fn metadata(input: &mut Input, components: usize) -> Vec<String> {
    let mut names = Vec::new();
    if !input.accept("METADATA") {
        return names;
    }
    input.scanner.line();
    while let line @ [_, ..] = input.scanner.line() {
        while line.eq_ignore_ascii_case(b"COMPONENT_NAMES")
            && names.len() < components
            && !input.scanner.rest().is_empty()
        {
            names.push(percent_encoding::percent_decode(input.scanner.line()).decode_utf8_lossy().into_owned());
        }
    }
    if names.len() == components { names } else { Vec::new() }
}

/// One array of a FIELD section.
pub struct FieldArray {
    pub name: String,
    pub components: usize,
    pub tuples: usize,
    pub values: Option<Values>,
}

/// The arrays after the keyword FIELD.
pub fn field(input: &mut Input) -> Result<Vec<FieldArray>> {
    input.word("the field's name")?;
    let mut arrays = Vec::new();
    for _ in 0..input.count("the number of arrays")? {
        if input.accept("NULL_ARRAY") {
            continue;
        }
        let name = name(input)?;
        let (components, tuples) = (input.count("the number of components")?, input.count("the number of tuples")?);
        let data_type = DataType::read(input)?;
        let values = values(input, data_type, [tuples, components], &format!("the array {name:?}"))?;
        arrays.push(FieldArray { name, components, tuples, values });
    }
    Ok(arrays)
}
