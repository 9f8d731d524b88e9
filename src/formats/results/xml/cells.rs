//! The cells of an unstructured or polygonal piece.

use super::super::dataset;
use super::document::{Amount, Document};
use super::tree::Element;
use crate::base::Result;
use crate::data::cells::{Elements, Polyhedron, cell_type};

/// The arrays inside a Cells, Polys or like element.
struct CellArrays<'a> {
    document: &'a Document<'a>,
    element: &'a Element,
}

impl CellArrays<'_> {
    fn find(&self, name: &str) -> Result<&Element> {
        let found = self.element.children.iter().find(|array| array.attribute("Name") == Some(name));
        found.ok_or_else(|| self.document.fault(self.element, format!("<{}> has no array {name:?}", self.element.name)))
    }

    /// Offsets that begin with 0, and the entries that they part into `count` lists.
    fn lists(&self, offsets: &str, count: Amount, entries: &str) -> Result<(Vec<u32>, Vec<u32>)> {
        let array = self.find(offsets)?;
        // Some writers begin with the 0 that the format leaves out, as VTK's own arrays do in memory.
        let with_zero = || match count {
            Amount::Exactly(count) => self.document.values(array, Amount::Exactly(count.saturating_add(1))).ok(),
            _ => None,
        };
        let offsets = match self.document.values::<u32>(array, count) {
            Ok(mut offsets) => {
                offsets.reserve_exact(1);
                offsets.insert(0, 0);
                offsets
            }
            Err(fault) => with_zero().filter(|offsets: &Vec<u32>| offsets[0] == 0).ok_or(fault)?,
        };
        let len = offsets[offsets.len() - 1] as usize;
        dataset::check_offsets(&offsets, len).map_err(|cause| self.document.fault(array, cause))?;
        Ok((offsets, self.document.values(self.find(entries)?, Amount::AtLeast(len))?))
    }

    /// Up to VTK 9.3 each polyhedron has a stream of its own, and other cells have the offset -1.
    fn streamed_polyhedra(&self, types: &[u8]) -> Result<Vec<Polyhedron>> {
        let ends: Vec<u32> = self.document.values(self.find("faceoffsets")?, Amount::Exactly(types.len()))?;
        let polyhedra = || polyhedra(types).map(|cell| (cell, ends[cell] as usize));
        let array = self.find("faces")?;
        let len = polyhedra().map(|(_, end)| end).max().unwrap_or(0);
        let streams: Vec<u32> = self.document.values(array, Amount::AtLeast(len))?;
        let mut start = 0;
        let read = |(cell, end)| {
            let faces = streams.get(std::mem::replace(&mut start, end)..end).and_then(dataset::polyhedron_faces);
            let fault = || self.document.fault(array, format!("the faces of cell {cell} do not fit its offsets"));
            Ok((cell as u32, faces.ok_or_else(fault)?.into()))
        };
        polyhedra().map(read).collect()
    }

    /// Since VTK 9.4 polyhedra name their faces, which they may share.
    fn indexed_polyhedra(&self, types: &[u8]) -> Result<Vec<Polyhedron>> {
        let (starts, faces) = self.lists("polyhedron_offsets", Amount::Exactly(types.len()), "polyhedron_to_faces")?;
        let face_count = faces.iter().max().map_or(0, |&last| last as usize + 1);
        let (face_starts, points) = self.lists("face_offsets", Amount::AtLeast(face_count), "face_connectivity")?;
        let ring = |&face: &u32| &points[face_starts[face as usize] as usize..face_starts[face as usize + 1] as usize];
        let len = faces.iter().map(|face| 1 + ring(face).len()).sum();
        let allowance = self.document.reading.allowance;
        allowance.spend(len, size_of::<u32>()).map_err(|cause| self.document.fault(self.element, cause))?;
        let stream = |cell: usize| {
            let rings = faces[starts[cell] as usize..starts[cell + 1] as usize].iter().map(ring);
            rings.flat_map(|ring| std::iter::once(ring.len() as u32).chain(ring.iter().copied())).collect()
        };
        Ok(polyhedra(types).map(|cell| (cell as u32, stream(cell))).collect())
    }
}

fn polyhedra(types: &[u8]) -> impl Iterator<Item = usize> {
    (0..types.len()).filter(|&cell| types[cell] == cell_type::POLYHEDRON)
}

pub fn unstructured(document: &Document, piece: &Element) -> Result<Elements> {
    let count = document.count(piece, "NumberOfCells", 0)?;
    if count == 0 {
        return Ok(Elements::default());
    }
    let arrays = CellArrays { document, element: document.child(piece, "Cells")? };
    let (offsets, connectivity) = arrays.lists("offsets", Amount::Exactly(count), "connectivity")?;
    let types: Vec<u8> = document.values(arrays.find("types")?, Amount::Exactly(count))?;
    let polyhedra = match types.contains(&cell_type::POLYHEDRON) {
        false => Vec::new(),
        true if arrays.find("polyhedron_offsets").is_ok() => arrays.indexed_polyhedra(&types)?,
        true => arrays.streamed_polyhedra(&types)?,
    };
    let mut elements = Elements { types, offsets, connectivity, polyhedra };

    // File version 2.1 swapped two edges of the Lagrange hexahedron, to number them as the quadratic one does.
    let version = document.root.attribute("version").and_then(|version| version.parse().ok()).unwrap_or(0.1);
    if version < 2.1 && elements.types.contains(&cell_type::LAGRANGE_HEXAHEDRON) {
        for cell in 0..count {
            let corners = elements.corners(cell);
            if elements.types[cell] == cell_type::LAGRANGE_HEXAHEDRON && corners.len() == 27 {
                elements.connectivity[corners].swap(18, 19);
            }
        }
    }
    Ok(elements)
}

pub fn polygonal(document: &Document, piece: &Element) -> Result<Elements> {
    let mut lists = [None, None, None, None];
    for (list, name) in lists.iter_mut().zip(["Verts", "Lines", "Polys", "Strips"]) {
        let count = document.count(piece, &format!("NumberOf{name}"), 0)?;
        if count > 0 {
            let arrays = CellArrays { document, element: document.child(piece, name)? };
            *list = Some(arrays.lists("offsets", Amount::Exactly(count), "connectivity")?);
        }
    }
    dataset::polygonal_cells(lists).map_err(|cause| document.fault(piece, cause))
}
