//! VTK's XML formats: data sets, their parallel forms, multi-block files and ParaView's collections.

mod binary;
mod blocks;
mod cells;
mod deferred;
mod document;
mod piece;
pub(super) mod tree;

use rayon::prelude::*;

use self::document::Document;
use super::join::{join, join_pieces};
use super::reading::{Reading, References};
use super::{Content, read_files};
use crate::base::Result;
use crate::formats::Source;

pub fn read(source: &Source, reading: Reading) -> Result<Content> {
    let document = Document::open(source, reading)?;
    let kind = document.root.attribute("type").unwrap_or_default();
    let body = || document.child(&document.root, kind);
    let references = &mut References::new(source, reading.context);
    let mut data = match kind {
        "UnstructuredGrid" | "PolyData" | "StructuredGrid" | "RectilinearGrid" | "ImageData" => {
            let body = body()?;
            let pieces: Vec<_> = body.all("Piece").collect();
            let pieces: Vec<_> = pieces.par_iter().map(|piece| piece::read(&document, body, piece)).collect();
            join_pieces(pieces.into_iter().collect::<Result<_, _>>()?, reading.allowance)?
        }
        "PUnstructuredGrid" | "PPolyData" | "PStructuredGrid" | "PRectilinearGrid" | "PImageData" => {
            join_pieces(read_files(&blocks::pieces(body()?, references), reading.nested()?)?, reading.allowance)?
        }
        "vtkMultiBlockDataSet"
        | "vtkMultiPieceDataSet"
        | "vtkMultiGroupDataSet"
        | "vtkPartitionedDataSetCollection"
        | "vtkPartitionedDataSet" => {
            let mut members = blocks::blocks(body()?, references);
            if matches!(kind, "vtkMultiPieceDataSet" | "vtkPartitionedDataSet") {
                members.iter_mut().for_each(|piece| piece.name = None);
            }
            join(read_files(&members, reading.nested()?)?, reading.allowance)?
        }
        "Collection" => return blocks::collection(&document, body()?, references).map(Content::Series),
        _ => return Err(document.fault(&document.root, format!("the type {kind:?} is not one that Drape reads"))),
    };
    data.warnings.extend(document.take_warnings());
    Ok(Content::Data(data.into()))
}
