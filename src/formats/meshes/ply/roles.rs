//! What the properties of an element mean, by the names that exporters give them.

use std::ops::Range;

use glam::Vec4;

use super::header::{Element, Encoding, Property};
use super::rows::Rows;
use crate::data::{Field, Location, Numbers};
use crate::formats::meshes::Skipped;
use crate::formats::meshes::color::colors_to_bytes;
use crate::formats::results::Scalar;

/// The properties of an element that have no meaning yet.
pub struct Unclaimed<'a>(Vec<(usize, &'a Property)>);

impl<'a> Unclaimed<'a> {
    pub fn of(element: &'a Element) -> Self {
        Self(element.properties.iter().enumerate().collect())
    }

    pub fn none() -> Self {
        Self(Vec::new())
    }

    pub fn find(&self, name: &str, is_list: bool) -> Option<(usize, &'a Property)> {
        let is_it =
            |property: &Property| property.name.eq_ignore_ascii_case(name) && property.length.is_some() == is_list;
        self.0.iter().copied().find(|(_, property)| is_it(property))
    }

    /// The columns of the first set of names that is all there.
    fn claim<const N: usize>(&mut self, spellings: &[[&str; N]], is_list: bool) -> Option<[usize; N]> {
        let columns = |names: &[&str; N]| -> Option<Vec<_>> {
            names.iter().map(|name| Some(self.find(name, is_list)?.0)).collect()
        };
        let columns = spellings.iter().find_map(columns)?;
        self.0.retain(|(column, _)| !columns.contains(column));
        columns.try_into().ok()
    }

    pub fn scalars<const N: usize>(&mut self, spellings: &[[&str; N]]) -> Option<[usize; N]> {
        self.claim(spellings, false)
    }

    pub fn list(&mut self, spellings: &[[&str; 1]]) -> Option<usize> {
        self.claim(spellings, true).map(|[column]| column)
    }

    pub fn vertex_list(&mut self) -> Option<usize> {
        self.list(&[["vertex_indices"], ["vertex_index"], ["vertex_indexes"]])
    }

    pub fn colors(&mut self, element: &Element, encoding: Encoding) -> Option<Colors> {
        let rgb = self.scalars(&[
            ["red", "green", "blue"],
            ["diffuse_red", "diffuse_green", "diffuse_blue"],
            ["r", "g", "b"],
        ])?;
        let alpha = self.scalars(&[["alpha"], ["diffuse_alpha"], ["a"]]).map(|[alpha]| alpha);
        let is_real = matches!(element.properties[rgb[0]].scalar, Scalar::F32 | Scalar::F64);
        let are_bytes = rgb.iter().chain(&alpha).all(|&column| element.properties[column].scalar == Scalar::U8);
        let values = if are_bytes && encoding != Encoding::Ascii {
            ColorValues::Bytes(Vec::with_capacity(element.count))
        } else {
            ColorValues::Numbers(Vec::new())
        };
        Some(Colors { rgb, alpha, is_real, values })
    }

    /// Makes a field of all that is left, but for MeshLab's selection bits.
    pub fn into_fields(mut self, encoding: Encoding) -> Vec<FieldColumn> {
        self.scalars(&[["flags"]]);
        let field = |(column, property): (usize, &Property)| {
            let is_narrow =
                property.scalar.width() < 4 || property.scalar == Scalar::F32 && encoding != Encoding::Ascii;
            let values = if is_narrow { Values::Narrow(Vec::new()) } else { Values::Wide(Vec::new()) };
            FieldColumn { column, name: property.name.clone(), components: None, values }
        };
        self.0.into_iter().map(field).collect()
    }
}

/// The colours of vertices or faces.
pub struct Colors {
    rgb: [usize; 3],
    alpha: Option<usize>,
    is_real: bool,
    values: ColorValues,
}

enum ColorValues {
    Bytes(Vec<[u8; 4]>),
    /// What they count to is known only once all are read.
    Numbers(Vec<Vec4>),
}

impl Colors {
    pub fn add(&mut self, rows: &Rows, range: Range<usize>) {
        let channel = |column: usize| &rows.columns[column].values[range.clone()];
        let ([red, green, blue], alpha) = (self.rgb.map(channel), self.alpha.map(channel));
        let colors =
            (0..range.len()).map(|k| [red[k], green[k], blue[k], alpha.map_or(f64::INFINITY, |alpha| alpha[k])]);
        match &mut self.values {
            ColorValues::Bytes(values) => values.extend(colors.map(|color| color.map(|channel| channel as u8))),
            ColorValues::Numbers(values) => {
                values.extend(colors.map(|color| Vec4::from(color.map(|channel| channel as f32))))
            }
        }
    }

    pub fn finish(self) -> Vec<[u8; 4]> {
        match self.values {
            ColorValues::Numbers(colors) => colors_to_bytes(colors, if self.is_real { 1.0 } else { 255.0 }),
            ColorValues::Bytes(mut colors) => {
                // Alpha may be unused, or count to 1.
                if colors.iter().all(|color| color[3] <= 1) {
                    let is_unused = colors.iter().all(|color| color[3] == 0);
                    colors.iter_mut().for_each(|color| color[3] = if is_unused { 255 } else { 255 * color[3] });
                }
                colors
            }
        }
    }
}

enum Values {
    Narrow(Vec<f32>),
    Wide(Vec<f64>),
    /// Lists whose lengths differ.
    Ragged,
}

/// A property on its way to being a field.
pub struct FieldColumn {
    column: usize,
    name: String,
    components: Option<u32>,
    values: Values,
}

impl FieldColumn {
    pub fn add(&mut self, rows: &Rows) {
        let column = &rows.columns[self.column];
        if column.lengths.iter().any(|&length| length == 0 || length != *self.components.get_or_insert(length)) {
            self.values = Values::Ragged;
        }
        match &mut self.values {
            Values::Narrow(values) => values.extend(column.values.iter().map(|&value| value as f32)),
            Values::Wide(values) => values.extend(&column.values),
            Values::Ragged => {}
        }
    }

    pub fn finish(self, location: Location, skipped: &mut Skipped) -> Option<Field> {
        let values: Numbers = match self.values {
            Values::Narrow(values) => values.into(),
            Values::Wide(values) => values.into(),
            Values::Ragged => {
                skipped.add(self.name);
                return None;
            }
        };
        Some(Field::new(self.name, location, self.components.unwrap_or(1) as usize, values))
    }
}
