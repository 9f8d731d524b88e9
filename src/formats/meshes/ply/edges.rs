//! The edge element of a PLY file.

use super::header::{Element, Header};
use super::roles::{Colors, FieldColumn, Unclaimed};
use super::rows::{BadRow, Rows, vertex_index};
use crate::data::{Field, Location, Storage};
use crate::formats::meshes::Skipped;
use crate::formats::meshes::builder::ModelBuilder;

enum Ends {
    Pair([usize; 2]),
    /// A list of two or more vertices.
    Polyline(usize),
}

pub struct Edges {
    ends: Ends,
    colors: Option<Colors>,
    fields: Vec<FieldColumn>,
    point_count: usize,
    /// Each segment, and the record that it is from.
    segments: Vec<([u32; 2], u32)>,
    records_read: usize,
}

impl Edges {
    /// `None` if the element names no vertices.
    pub fn new(element: &Element, header: &Header, point_count: usize) -> Option<Self> {
        let mut rest = Unclaimed::of(element);
        let pair = rest.scalars(&[["vertex1", "vertex2"], ["v1", "v2"], ["v0", "v1"], ["source", "target"]]);
        let ends = pair.map(Ends::Pair).or_else(|| rest.vertex_list().map(Ends::Polyline))?;
        let colors = rest.colors(element, header.encoding);
        let fields = rest.into_fields(header.encoding);
        Some(Self { ends, colors, fields, point_count, segments: Vec::new(), records_read: 0 })
    }

    pub fn add(&mut self, rows: &Rows) -> Result<(), BadRow> {
        let mut add = |row: usize, ends: [f64; 2]| {
            let [from, to] = ends.map(|index| vertex_index(index, self.point_count, row));
            self.segments.push(([from?, to?], (self.records_read + row) as u32));
            Ok(())
        };
        match self.ends {
            Ends::Pair(columns) => {
                (0..rows.count).try_for_each(|row| add(row, columns.map(|column| rows.columns[column].values[row])))
            }
            Ends::Polyline(column) => rows.columns[column]
                .lists()
                .enumerate()
                .try_for_each(|(row, list)| list.array_windows().try_for_each(|&ends| add(row, ends))),
        }?;
        self.colors.iter_mut().for_each(|colors| colors.add(rows, 0..rows.count));
        self.fields.iter_mut().for_each(|field| field.add(rows));
        self.records_read += rows.count;
        Ok(())
    }

    /// The edges become the cells after the `face_count` faces. Neither has values of the other's fields.
    pub fn finish(self, builder: &mut ModelBuilder, face_count: usize, skipped: &mut Skipped) {
        let lines = &mut builder.lines;
        if let Some(colors) = self.colors.map(Colors::finish) {
            lines.colors.resize(lines.items.len(), [255; 4]);
            lines.colors.extend(self.segments.iter().map(|&(_, record)| colors[record as usize]));
        }
        lines.items.extend(self.segments.iter().map(|&(ends, _)| ends));
        lines.cells.extend(self.segments.iter().map(|&(_, record)| face_count as u32 + record));
        let cell_count = face_count + self.records_read;
        for field in builder.fields.iter_mut().filter(|field| field.location == Location::Cell) {
            spread(field, 0, cell_count);
        }
        for mut field in self.fields.into_iter().filter_map(|field| field.finish(Location::Cell, skipped)) {
            if builder.fields.iter().any(|other| other.name == field.name && other.location == Location::Cell) {
                field.name += " (edges)";
            }
            spread(&mut field, face_count, cell_count);
            builder.fields.push(field);
        }
    }
}

/// Puts a field's tuples at `first` among `count`, with the rest missing.
fn spread(field: &mut Field, first: usize, count: usize) {
    if let Storage::Read(own) = &field.values {
        let mut values = vec![f64::NAN; count * field.components];
        values[first * field.components..].iter_mut().zip(0..own.len()).for_each(|(value, at)| *value = own.get(at));
        field.values = values.into();
    }
}
