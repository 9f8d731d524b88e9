//! netCDF files: classic, 64-bit, or netCDF-4, which is HDF5.

use std::collections::HashMap;

use netcdf_reader::classic::data::compute_record_stride;
use netcdf_reader::{NcFile, NcType, NcVariable};

use super::hdf5::{self, Group, contained};
use super::{Body, Stored, padded_text};
use crate::base::{Error, Result};
use crate::formats::Source;
use crate::formats::results::numbers::{Binary, Scalar};

pub enum NetCdf {
    Classic { source: Source, variables: HashMap<String, NcVariable>, record_stride: u64 },
    Hdf5(Group),
}

impl NetCdf {
    /// Goes by the first bytes, since no extension tells the kinds apart.
    pub fn open(source: &Source) -> Result<Self> {
        if source.read_range(0, source.len().min(3))? != b"CDF" {
            return Group::open(source).map(Self::Hdf5);
        }
        let header = contained(|| {
            let variables = NcFile::from_storage(hdf5::storage(source))?.variables()?.to_vec();
            compute_record_stride(&variables).map(|stride| (variables, stride))
        });
        let (variables, record_stride) = header.map_err(|fault| fault.during("it is cut short or damaged"))?;
        let variables = variables.into_iter().map(|variable| (variable.name.clone(), variable)).collect();
        Ok(Self::Classic { source: source.clone(), variables, record_stride })
    }

    pub fn array(&self, name: &str) -> Result<Option<Stored>> {
        let (source, variable, record_stride) = match self {
            Self::Hdf5(root) => return root.array(name),
            Self::Classic { source, variables, record_stride } => match variables.get(name) {
                Some(variable) => (source, variable, *record_stride),
                None => return Ok(None),
            },
        };
        let scalar = match variable.dtype {
            NcType::Byte => Scalar::I8,
            NcType::Char | NcType::UByte => Scalar::U8,
            NcType::Short => Scalar::I16,
            NcType::UShort => Scalar::U16,
            NcType::Int => Scalar::I32,
            NcType::UInt => Scalar::U32,
            NcType::Int64 => Scalar::I64,
            NcType::UInt64 => Scalar::U64,
            NcType::Float => Scalar::F32,
            NcType::Double => Scalar::F64,
            _ => return Err(format!("{name} holds something other than numbers").into()),
        };
        let shape = variable.dimensions.iter().map(|dimension| dimension.size as usize).collect();
        let (offset, binary) = (variable.data_offset, Binary { scalar, is_big_endian: true });
        // The variables that grow take turns in the file, with one row each.
        let body = Body::Plain { offset, row_stride: variable.is_record_var.then_some(record_stride) };
        Ok(Some(Stored { body, ..Stored::plain(name, source, offset, binary, shape) }))
    }

    pub fn require(&self, name: &str) -> Result<Stored> {
        self.array(name)?.ok_or_else(|| Error::new(format!("there is no variable {name}")))
    }

    /// An attribute of a variable that is text.
    pub fn text(&self, variable: &str, name: &str) -> Option<String> {
        match self {
            Self::Hdf5(root) => root.array(variable).ok()??.text(name),
            Self::Classic { variables, .. } => {
                let attribute = variables.get(variable)?.attributes.iter().find(|attribute| attribute.name == name)?;
                Some(padded_text(attribute.value.as_string()?.as_bytes()))
            }
        }
    }

    /// The names of the variables, in no order.
    pub fn names(&self) -> Result<Vec<String>> {
        match self {
            Self::Hdf5(root) => Ok(root.members()?.1),
            Self::Classic { variables, .. } => Ok(variables.keys().cloned().collect()),
        }
    }
}
