//! VTK's XML formats: data sets, their parallel forms, multi-block files and ParaView's collections.

mod binary;
mod cells;
mod document;
mod piece;
mod tree;

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use self::document::Document;
use self::tree::Element;
use super::join::{join, join_pieces};
use super::reading::Reading;
use super::{Content, read_files};
use crate::base::Result;
use crate::formats::Source;
use crate::formats::side_files::SideFiles;

pub fn read(source: &Source, reading: Reading) -> Result<Content> {
    let document = Document::open(source, reading)?;
    let kind = document.root.attribute("type").unwrap_or_default();
    let body = || document.child(&document.root, kind);
    let folder = source.path().parent().unwrap_or(Path::new(""));
    let mut references = References { folder, files: SideFiles::new(source.path(), reading.context) };
    let mut data = match kind {
        "UnstructuredGrid" | "PolyData" | "StructuredGrid" | "RectilinearGrid" | "ImageData" => {
            let body = body()?;
            let pieces: Vec<_> = body.all("Piece").collect();
            let pieces: Vec<_> = pieces.par_iter().map(|piece| piece::read(&document, body, piece)).collect();
            join_pieces(pieces.into_iter().collect::<Result<_, _>>()?, reading.allowance)?
        }
        "PUnstructuredGrid" | "PPolyData" | "PStructuredGrid" | "PRectilinearGrid" | "PImageData" => {
            let paths: Vec<_> = body()?.all("Piece").filter_map(|piece| references.path(piece, "Source")).collect();
            join_pieces(read_files(&paths, reading.nested()?)?, reading.allowance)?
        }
        "vtkMultiBlockDataSet" | "vtkMultiPieceDataSet" | "vtkMultiGroupDataSet" => {
            let mut paths = Vec::new();
            references.gather_blocks(body()?, &mut paths);
            join(read_files(&paths, reading.nested()?)?, reading.allowance)?
        }
        "Collection" => return series(&document, body()?, references),
        _ => return Err(document.fault(&document.root, format!("the type {kind:?} is not one that Drape reads"))),
    };
    data.warnings.extend(document.take_warnings());
    Ok(Content::Data(data.into()))
}

/// Finds the files that a document names.
struct References<'a> {
    folder: &'a Path,
    files: SideFiles<'a>,
}

impl References<'_> {
    /// A file that is not found keeps its name, so that opening it tells of it.
    fn path(&mut self, element: &Element, attribute: &str) -> Option<PathBuf> {
        let name = element.attribute(attribute).filter(|name| !name.is_empty())?;
        Some(self.files.find(name).unwrap_or_else(|| self.folder.join(name.trim_start_matches(['/', '\\']))))
    }

    fn gather_blocks(&mut self, element: &Element, paths: &mut Vec<PathBuf>) {
        paths.extend(self.path(element, "file"));
        element.children.iter().for_each(|child| self.gather_blocks(child, paths));
    }
}

fn series(document: &Document, collection: &Element, mut references: References) -> Result<Content> {
    let mut entries = Vec::new();
    for entry in collection.all("DataSet") {
        let [time]: [f64; 1] = document.numbers(entry, "timestep")?.unwrap_or([0.0]);
        if !time.is_finite() {
            return Err(document.fault(entry, "the timestep is not finite"));
        }
        // Adding zero makes -0 and 0 the same.
        entries.extend(references.path(entry, "file").map(|path| (time + 0.0, path)));
    }
    if entries.is_empty() {
        return Err(document.fault(collection, "the collection names no files"));
    }
    // A run that was restarted lists some files again.
    let mut seen = std::collections::HashSet::new();
    entries.retain(|(time, path)| seen.insert((time.to_bits(), path.clone())));
    entries.sort_by(|a, b| a.0.total_cmp(&b.0));
    let steps = entries.chunk_by(|a, b| a.0 == b.0);
    let (times, files) = steps.map(|step| (step[0].0, step.iter().map(|(_, path)| path.clone()).collect())).unzip();
    Ok(Content::Series(times, files))
}
