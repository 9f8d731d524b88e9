//! The typed arrays in a glTF file's buffers.

use glam::{DMat4, DVec4};

use super::contents::Contents;
use super::schema::{Document, Flaw, with_entry};

pub struct Buffers<'a> {
    pub document: &'a Document,
    pub contents: Contents,
}

impl Buffers<'_> {
    /// A view's bytes and stride.
    pub fn view(&self, index: usize) -> Result<(&[u8], usize), Flaw> {
        self.contents.view(self.document, index)
    }

    fn array(
        &self,
        view: usize,
        offset: usize,
        count: usize,
        component: Component,
        width: usize,
    ) -> Result<Array<'_>, Flaw> {
        let (bytes, stride) = self.view(view)?;
        let size = component.size() * width;
        let stride = if stride == 0 { size } else { stride };
        let length = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        let too_short =
            || format!("{count} values from byte {offset} do not fit the {} bytes of its view", bytes.len());
        Ok(Array { bytes: bytes.get(offset..offset.saturating_add(length)).ok_or_else(too_short)?, stride, component })
    }

    /// An accessor, checked to lie within its buffer and to have one of these numbers of components.
    pub fn accessor(&self, index: usize, widths: &[usize]) -> Result<Accessor<'_>, Flaw> {
        with_entry("accessors", &self.document.accessors, index, |accessor| {
            let types = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
            let found = types.into_iter().find(|(name, width)| *name == accessor.r#type && widths.contains(width));
            let (_, width) = found.ok_or_else(|| format!("the type {:?} does not suit its use", accessor.r#type))?;
            let (component, count) = (Component::of(accessor.component_type)?, accessor.count);
            let dense =
                accessor.buffer_view.map(|view| self.array(view, accessor.byte_offset, count, component, width));
            let sparse = accessor.sparse.as_ref().map(|sparse| {
                let (indices, values) = (&sparse.indices, &sparse.values);
                let index_type = Component::of(indices.component_type)?;
                Ok::<_, Flaw>(Sparse {
                    count: sparse.count,
                    indices: self.array(indices.buffer_view, indices.byte_offset, sparse.count, index_type, 1)?,
                    values: self.array(values.buffer_view, values.byte_offset, sparse.count, component, width)?,
                })
            });
            let full = if accessor.normalized { component.full() } else { 1.0 };
            Ok(Accessor { count, width, component, full, dense: dense.transpose()?, sparse: sparse.transpose()? })
        })
    }
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn of(code: u32) -> Result<Self, Flaw> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is no component type").into()),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    /// The value that stands for 1 when normalised.
    fn full(self) -> f64 {
        match self {
            Self::I8 => i8::MAX.into(),
            Self::U8 => u8::MAX.into(),
            Self::I16 => i16::MAX.into(),
            Self::U16 => u16::MAX.into(),
            Self::U32 => u32::MAX.into(),
            Self::F32 => 1.0,
        }
    }
}

struct Array<'a> {
    bytes: &'a [u8],
    stride: usize,
    component: Component,
}

impl Array<'_> {
    #[inline]
    fn get(&self, index: usize, k: usize) -> f64 {
        let bytes = &self.bytes[index * self.stride..];
        match self.component {
            Component::I8 => bytes[k].cast_signed().into(),
            Component::U8 => bytes[k].into(),
            Component::I16 => i16::from_le_bytes(bytes.as_chunks().0[k]).into(),
            Component::U16 => u16::from_le_bytes(bytes.as_chunks().0[k]).into(),
            Component::U32 => u32::from_le_bytes(bytes.as_chunks().0[k]).into(),
            Component::F32 => f32::from_le_bytes(bytes.as_chunks().0[k]).into(),
        }
    }
}

/// Values that replace some of an accessor's, in rising order of index.
struct Sparse<'a> {
    count: usize,
    indices: Array<'a>,
    values: Array<'a>,
}

impl Sparse<'_> {
    fn find(&self, index: usize) -> Option<(&Array<'_>, usize)> {
        let mut range = 0..self.count;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match (self.indices.get(middle, 0) as usize).cmp(&index) {
                std::cmp::Ordering::Less => range.start = middle + 1,
                std::cmp::Ordering::Equal => return Some((&self.values, middle)),
                std::cmp::Ordering::Greater => range.end = middle,
            }
        }
        None
    }
}

/// An array that is decoded as it is read, since many primitives may each use a little of it.
pub struct Accessor<'a> {
    pub count: usize,
    pub width: usize,
    component: Component,
    full: f64,
    /// Without it, values are zero.
    dense: Option<Array<'a>>,
    sparse: Option<Sparse<'a>>,
}

impl Accessor<'_> {
    /// Reads integers as fractions, as colours and weights always are, whatever the file says.
    pub fn normalized(self) -> Self {
        Self { full: self.component.full(), ..self }
    }

    /// The first `N` components of a value, padded with zeros.
    #[inline]
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let mut value = [0.0; N];
        let replaced = self.sparse.as_ref().and_then(|sparse| sparse.find(index));
        if let Some((array, index)) = replaced.or(self.dense.as_ref().map(|array| (array, index))) {
            for (k, component) in value.iter_mut().enumerate().take(self.width) {
                *component = array.get(index, k);
            }
        }
        if self.full == 1.0 { value } else { value.map(|component| (component / self.full).max(-1.0)) }
    }

    pub fn vector(&self, index: usize) -> DVec4 {
        self.get(index).into()
    }

    pub fn matrix(&self, index: usize) -> DMat4 {
        DMat4::from_cols_array(&self.get(index))
    }
}
