//! The face element of a PLY file, or its triangle strips.

use glam::Vec2;
use rayon::prelude::*;

use super::header::{Element, Header};
use super::roles::{Colors, FieldColumn, Unclaimed};
use super::rows::{BadRow, Column, Rows, vertex_index};
use crate::base::{Error, Result};
use crate::data::Location;
use crate::formats::meshes::Skipped;
use crate::formats::meshes::builder::ModelBuilder;
use crate::formats::meshes::faces::strip;
use crate::formats::meshes::variants::Variants;

/// The index that ends a strip within its list.
const RESTART: f64 = -1.0;

pub struct Polygons {
    indices: usize,
    are_strips: bool,
    corner_uvs: Option<usize>,
    texture_number: Option<usize>,
    colors: Option<Colors>,
    fields: Vec<FieldColumn>,
    point_count: usize,
    /// Keyed by the bits of the uv.
    variants: Variants<[u32; 2]>,
    records_read: usize,
}

impl Polygons {
    pub fn new(element: &Element, header: &Header, point_count: usize) -> Result<Self> {
        let mut rest = Unclaimed::of(element);
        let indices = rest.vertex_list();
        let indices = indices.ok_or_else(|| Error::at_line(element.line, "the faces lack a vertex_indices list"))?;
        let are_strips = element.name == "tristrips";
        if are_strips {
            rest = Unclaimed::none();
        }
        // A face's normal follows from its corners.
        rest.scalars(&[["nx", "ny", "nz"]]);
        let corner_uvs = rest.list(&[["texcoord"]]);
        let mut variants = Variants::default();
        variants.cover(if corner_uvs.is_some() { point_count } else { 0 });
        Ok(Self {
            indices,
            are_strips,
            corner_uvs,
            texture_number: rest.scalars(&[["texnumber"]]).map(|[column]| column),
            colors: rest.colors(element, header.encoding),
            fields: rest.into_fields(header.encoding),
            point_count,
            variants,
            records_read: 0,
        })
    }

    pub fn add(&mut self, rows: &Rows, builder: &mut ModelBuilder) -> Result<(), BadRow> {
        let column = &rows.columns[self.indices];
        let mut indices = self.checked_indices(column)?;
        let first_material = (!builder.materials.is_empty()).then_some(0);
        let is_plain = self.corner_uvs.is_none() && self.texture_number.is_none() && self.colors.is_none();
        if self.are_strips {
            for run in column.lists().flat_map(|list| list.split(|&index| index == RESTART)) {
                builder.faces.triangles.extend(strip(run).map(|triangle| triangle.map(|index| index as u32)));
            }
        } else if is_plain && column.lengths.iter().all(|&length| length == 3) {
            builder.faces.triangles.extend_from_slice(indices.as_chunks().0);
        } else {
            self.add_each(rows, &mut indices, builder);
        }
        builder.end_run(None, first_material, true);
        self.fields.iter_mut().for_each(|field| field.add(rows));
        self.records_read += rows.count;
        Ok(())
    }

    fn checked_indices(&self, column: &Column) -> Result<Vec<u32>, BadRow> {
        let count = self.point_count;
        let indices: Vec<_> = column.values.iter().map(|&value| value as u32).collect();
        let is_bad = |(&index, &value): (&u32, &f64)| (index >= count as u32) | (f64::from(index) != value);
        // Without an early exit the usual case is vectorised.
        if indices.iter().zip(&column.values).fold(false, |any, pair| any | is_bad(pair)) {
            for (row, list) in column.lists().enumerate() {
                let mut entries = list.iter().filter(|&&value| !(self.are_strips && value == RESTART));
                entries.try_for_each(|&value| vertex_index(value, count, row).map(drop))?;
            }
        }
        Ok(indices)
    }

    fn add_each(&mut self, rows: &Rows, mut indices: &mut [u32], builder: &mut ModelBuilder) {
        let mut uv_lists = self.corner_uvs.map(|column| rows.columns[column].lists());
        for (row, &length) in rows.columns[self.indices].lengths.iter().enumerate() {
            let ring = indices.split_off_mut(..length as usize).expect("a list has its entries");
            let uvs = uv_lists.as_mut().and_then(Iterator::next).map(|list| list.as_chunks::<2>().0);
            if ring.len() < 3 {
                let face = (self.records_read + row) as u32;
                builder.skipped_faces.push(face);
                if let &mut [from, to] = ring {
                    builder.lines.items.push([from, to]);
                    builder.lines.cells.push(face);
                } else if let &mut [point] = ring {
                    builder.points.items.push([point]);
                    builder.points.cells.push(face);
                }
                continue;
            }
            if let Some(uvs) = uvs {
                for (vertex, uv) in ring.iter_mut().zip(uvs.iter().chain(std::iter::repeat(&[0.0; 2]))) {
                    *vertex = self.variants.vertex(*vertex, uv.map(|value| (value as f32).to_bits()));
                }
            }
            builder.faces.push(ring);
            if let Some(colors) = &mut self.colors {
                colors.add(rows, row..row + 1);
            }
            let number = self.texture_number.map_or(0.0, |column| rows.columns[column].values[row]);
            let material = (0.0..builder.materials.len() as f64).contains(&number).then_some(number as usize);
            builder.end_run(None, material, uvs.is_none_or(|uvs| !uvs.is_empty()));
        }
    }

    /// The vertices must be in the builder by now.
    pub fn finish(self, builder: &mut ModelBuilder, skipped: &mut Skipped) {
        if self.corner_uvs.is_some() {
            builder.split(&self.variants);
            builder.uvs = self.variants.keys().map(|bits| Vec2::from(bits.map(f32::from_bits))).collect();
        }
        builder.parts.iter_mut().for_each(|part| part.has_uvs &= !builder.uvs.is_empty());
        if let Some(colors) = self.colors.map(Colors::finish).filter(|colors| !colors.is_empty()) {
            // MeshLab writes both kinds of colour, with one of them left all the same.
            let varies = |colors: &[[u8; 4]]| colors.iter().any(|color| *color != colors[0]);
            if builder.colors.is_empty() || varies(&colors) && !varies(&builder.colors) {
                builder.paint_faces(&colors);
            } else if varies(&colors) {
                skipped.add("face colours");
            }
        }
        builder.fields.extend(self.fields.into_iter().filter_map(|field| field.finish(Location::Cell, skipped)));
    }
}
