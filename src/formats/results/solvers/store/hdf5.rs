//! HDF5 files, through a library that is kept within Drape's limits.

use std::fmt::Display;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::Arc;

use hdf5_reader::error::Error as LibraryError;
use hdf5_reader::storage::DynStorage;
use hdf5_reader::{
    Attribute, ByteOrder, Dataset, Datatype, ExternalLinkResolver, H5Type, Hdf5File, OpenOptions, SliceInfo,
    SliceInfoElem, StorageBuffer,
};

use super::{Body, Stored, padded_text};
use crate::base::{Error, Result};
use crate::formats::results::numbers::{Binary, Scalar, Value};
use crate::formats::side_files::SideFiles;
use crate::formats::{ReadContext, Source};

/// Deflate cannot pack more than this into one byte, so a chunk that claims more is damaged.
const MAX_DEFLATE_RATIO: usize = 1032;
/// Writers choose the size of chunks before they know the data, so small files may have chunks up to this size.
const LEAST_CHUNK_LIMIT: usize = 1 << 26;
const MAX_CHUNK_BYTES: usize = 1 << 31;

/// Calls the library. Damage that it does not foresee must not end the program.
pub fn contained<T, E: Display>(call: impl FnOnce() -> Result<T, E>) -> Result<T> {
    match catch_unwind(AssertUnwindSafe(call)) {
        Ok(outcome) => outcome.map_err(Error::new),
        Err(_) => Err(Error::new("the file is damaged")),
    }
}

/// A file as the HDF5 and netCDF libraries read it. They would otherwise map it.
pub fn storage(source: &Source) -> DynStorage {
    struct Storage(Source);

    impl hdf5_reader::Storage for Storage {
        fn len(&self) -> u64 {
            self.0.len()
        }

        fn read_range(&self, offset: u64, len: usize) -> Result<StorageBuffer, LibraryError> {
            self.0.read_range(offset, len as u64).map(StorageBuffer::from_vec).map_err(library_error)
        }
    }
    Arc::new(Storage(source.clone()))
}

fn library_error(fault: Error) -> LibraryError {
    LibraryError::Other(fault.to_string())
}

/// Follows links into local files, which may not link on.
struct Links(PathBuf);

impl ExternalLinkResolver for Links {
    fn resolve_external_link(&self, name: &str) -> Result<Option<Hdf5File>, LibraryError> {
        let path = SideFiles::new(&self.0, &ReadContext::default()).find(name);
        path.map(|path| open_file(&Source::open(&path)?, None)).transpose().map_err(library_error)
    }
}

fn open_file(source: &Source, links: Option<Arc<dyn ExternalLinkResolver>>) -> Result<Hdf5File> {
    let options = OpenOptions {
        // Each chunk is wanted once.
        chunk_cache_bytes: 0,
        external_link_resolver: links,
        max_chunk_bytes: (source.len() as usize)
            .saturating_mul(MAX_DEFLATE_RATIO)
            .clamp(LEAST_CHUNK_LIMIT, MAX_CHUNK_BYTES),
        ..OpenOptions::default()
    };
    let file = contained(|| Hdf5File::from_storage_with_options(storage(source), options));
    let file = file.map_err(|fault| fault.during("it cannot be read as HDF5"))?;
    match file.superblock().eof_address {
        end if end > source.len() => {
            Err(Error::at_byte(source.len(), format!("the file ends early: its header says that it has {end} bytes")))
        }
        _ => Ok(file),
    }
}

/// A group of arrays and other groups. A file is its root group.
#[derive(Clone)]
pub struct Group {
    inner: hdf5_reader::group::Group,
    path: String,
    source: Source,
}

impl Group {
    pub fn open(source: &Source) -> Result<Self> {
        let root = open_file(source, Some(Arc::new(Links(source.path().to_owned()))))
            .and_then(|file| contained(|| file.root_group()));
        Ok(Self {
            inner: root.map_err(|fault| fault.in_file(source.path()))?,
            path: String::new(),
            source: source.clone(),
        })
    }

    /// What two links to one group have in common.
    pub fn identity(&self) -> (u64, u64) {
        (self.inner.storage().len(), self.inner.address())
    }

    /// The names of its groups, and those of its arrays.
    pub fn members(&self) -> Result<(Vec<String>, Vec<String>)> {
        contained(|| self.inner.member_names()).map_err(|fault| self.own(fault))
    }

    pub fn group(&self, name: &str) -> Result<Option<Self>> {
        let inner = self.look_up(name, || self.inner.group(name))?;
        Ok(inner.map(|inner| Self { inner, path: self.path_of(name), source: self.source.clone() }))
    }

    pub fn array(&self, name: &str) -> Result<Option<Stored>> {
        let Some(dataset) = self.look_up(name, || self.inner.dataset(name))? else { return Ok(None) };
        let name = self.path_of(name);
        let binary = binary(dataset.dtype()).ok_or_else(|| {
            Error::new(format!("{name} holds something other than numbers")).in_file(self.source.path())
        })?;
        let shape = dataset.shape().iter().map(|&size| size as usize).collect();
        let body = Body::Hdf5 { dataset: Arc::new(dataset), fixed: Vec::new(), first_row: 0 };
        Ok(Some(Stored { name, shape, binary, source: self.source.clone(), body }))
    }

    /// Whether an array is one of numbers, and not of text or records.
    pub fn holds_numbers(&self, name: &str) -> Result<bool> {
        let dataset = self.look_up(name, || self.inner.dataset(name))?;
        Ok(dataset.is_some_and(|dataset| {
            binary(dataset.dtype()).is_some() && !matches!(dataset.dtype(), Datatype::String { .. })
        }))
    }

    /// The array at a path below this group, which must exist.
    pub fn require(&self, path: &str) -> Result<Stored> {
        let missing = || Error::new(format!("there is no array {}", self.path_of(path))).in_file(self.source.path());
        let mut names = path.split('/').filter(|name| !name.is_empty());
        let last = names.next_back().ok_or_else(missing)?;
        let group = names.try_fold(self.clone(), |group, name| group.group(name)?.ok_or_else(missing))?;
        group.array(last)?.ok_or_else(missing)
    }

    /// An attribute that is text.
    pub fn text(&self, name: &str) -> Option<String> {
        text(contained(|| self.inner.attribute(name)).ok()?)
    }

    /// An attribute that is one number or several.
    pub fn numbers(&self, name: &str) -> Option<Vec<f64>> {
        let attribute = contained(|| self.inner.attribute(name)).ok()?;
        binary(&attribute.datatype)?.decode_all(&attribute.raw_data).ok()
    }

    /// Names this group and its file in a fault.
    pub fn own(&self, fault: Error) -> Error {
        if self.path.is_empty() { fault } else { fault.during(&self.path) }.in_file(self.source.path())
    }

    fn path_of(&self, name: &str) -> String {
        format!("{}/{}", self.path, name.trim_start_matches('/'))
    }

    fn look_up<T>(&self, name: &str, find: impl FnOnce() -> Result<T, LibraryError>) -> Result<Option<T>> {
        let found = contained(|| match find() {
            Err(LibraryError::GroupNotFound(_) | LibraryError::DatasetNotFound(_)) => Ok(None),
            outcome => outcome.map(Some),
        });
        found.map_err(|fault| fault.during(self.path_of(name)).in_file(self.source.path()))
    }
}

impl Stored {
    /// An attribute of an HDF5 array that is text.
    pub fn text(&self, name: &str) -> Option<String> {
        let Body::Hdf5 { dataset, .. } = &self.body else { return None };
        text(contained(|| dataset.attribute(name)).ok()?)
    }
}

fn text(attribute: Attribute) -> Option<String> {
    Some(padded_text(contained(|| attribute.read_strings()).ok()?.first()?.as_bytes()))
}

fn binary(datatype: &Datatype) -> Option<Binary> {
    let (name, size, order) = match datatype {
        Datatype::FixedPoint { size, signed, byte_order } => (if *signed { "int" } else { "uint" }, *size, *byte_order),
        Datatype::FloatingPoint { size, byte_order } => ("float", *size, *byte_order),
        // h5py stores truth values so.
        Datatype::Enum { base, .. } => return binary(base),
        // netCDF stores characters so.
        Datatype::String { size: hdf5_reader::StringSize::Fixed(1), .. } => ("uint", 1, ByteOrder::LittleEndian),
        _ => return None,
    };
    let scalar = Scalar::named(&format!("{name}{}", 8 * u32::from(size)))?;
    Some(Binary { scalar, is_big_endian: order == ByteOrder::BigEndian })
}

/// A number as its file holds it, so that the library copies bytes and Drape converts them once.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Raw<const WIDTH: usize>([u8; WIDTH]);

impl<const WIDTH: usize> H5Type for Raw<WIDTH> {
    fn hdf5_type() -> Datatype {
        Datatype::FixedPoint { size: WIDTH as u8, signed: false, byte_order: ByteOrder::LittleEndian }
    }

    fn from_bytes(bytes: &[u8], _: &Datatype) -> Result<Self, LibraryError> {
        bytes.try_into().map(Self).map_err(|_| library_error(Error::new("a number has the wrong size")))
    }

    fn element_size(_: &Datatype) -> usize {
        WIDTH
    }

    fn native_copy_compatible(_: &Datatype) -> bool {
        true
    }

    fn decode_vec(raw: &[u8], _: &Datatype, count: usize) -> Option<Result<Vec<Self>, LibraryError>> {
        Some(Ok(raw.as_chunks().0.get(..count)?.iter().copied().map(Self).collect()))
    }
}

/// Fills `values` with some rows of the array that is left when the leading indices are `fixed`.
pub(super) fn read_rows<T: Value>(
    dataset: &Dataset,
    fixed: &[u64],
    rows: Range<u64>,
    binary: Binary,
    values: &mut [T],
) -> Result<()> {
    fn bytes<const WIDTH: usize>(dataset: &Dataset, slice: &SliceInfo) -> Result<Vec<u8>> {
        let array = contained(|| match dataset.ndim() {
            0 => dataset.read_array::<Raw<WIDTH>>(),
            _ => dataset.read_slice::<Raw<WIDTH>>(slice),
        })?;
        Ok(array.into_raw_vec_and_offset().0.into_iter().map(|raw| raw.0).collect::<Vec<_>>().into_flattened())
    }

    let select = |(axis, &size): (usize, &u64)| {
        let whole = if axis == fixed.len() { rows.clone() } else { 0..size };
        let Range { start, end } = fixed.get(axis).map_or(whole, |&index| index..index + 1);
        SliceInfoElem::Slice { start, end, step: 1 }
    };
    let slice = SliceInfo { selections: dataset.shape().iter().enumerate().map(select).collect() };
    let bytes = match binary.scalar.width() {
        1 => bytes::<1>(dataset, &slice),
        2 => bytes::<2>(dataset, &slice),
        4 => bytes::<4>(dataset, &slice),
        _ => bytes::<8>(dataset, &slice),
    }?;
    binary.decode(&bytes, values);
    Ok(())
}
