//! The bytes of a glTF file's buffers, wherever they are.

use std::collections::HashMap;
use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::schema::{Document, Flaw, View, with_entry};
use crate::base::{Error, Result};
use crate::formats::side_files::SideFiles;
use crate::formats::{ReadContext, udim};

/// What a URI stands for.
pub enum Resource {
    Bytes(Vec<u8>),
    File(std::path::PathBuf),
    /// A file of this name.
    Missing(String),
}

pub fn resolve(uri: &str, files: &mut SideFiles) -> Result<Resource, Flaw> {
    if let Some((kind, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let data = std::borrow::Cow::from(percent_decode_str(data));
        if !kind.ends_with(";base64") {
            return Ok(Resource::Bytes(data.into_owned()));
        }
        let bytes = STANDARD_PAD_INDIFFERENT.decode(data).map_err(|error| format!("its base64 is broken ({error})"))?;
        return Ok(Resource::Bytes(bytes));
    }
    // Some exporters leave the name unescaped, percent signs included.
    let name = percent_decode_str(uri).decode_utf8_lossy();
    Ok(udim::find(&name, |name| files.find(name))
        .or_else(|| files.find(uri))
        .map_or_else(|| Resource::Missing(name.into()), Resource::File))
}

pub struct Contents {
    /// A buffer that is not there is a fault only when it is used.
    buffers: Vec<Result<Arc<Vec<u8>>>>,
    /// Of all the distinct buffers.
    pub total_bytes: usize,
}

impl Contents {
    /// `chunk` is a GLB file's binary chunk.
    pub fn load(
        document: &Document,
        mut chunk: Option<Vec<u8>>,
        files: &mut SideFiles,
        context: &ReadContext,
    ) -> Result<Self, Flaw> {
        let (mut by_path, mut total_bytes) = (HashMap::new(), 0);
        let mut keep = |bytes: Vec<u8>| {
            total_bytes += bytes.len();
            Arc::new(bytes)
        };
        let mut load = |uri: Option<&str>| {
            Ok(match uri.map(|uri| resolve(uri, files)).transpose()? {
                None => chunk.take().map(&mut keep).ok_or_else(|| "it has neither a uri nor a binary chunk".into()),
                Some(Resource::Bytes(bytes)) => Ok(keep(bytes)),
                Some(Resource::Missing(name)) => Err(Error::new(format!("the file \"{name}\" was not found"))),
                Some(Resource::File(path)) => {
                    let key = path.canonicalize().unwrap_or_else(|_| path.clone());
                    if !by_path.contains_key(&key) {
                        let bytes = context.open(&path)?.read_all().map_err(|fault| fault.in_file(&path))?;
                        by_path.insert(key.clone(), keep(bytes));
                    }
                    Ok(by_path[&key].clone())
                }
            })
        };
        let buffers = &document.buffers;
        let contents =
            (0..buffers.len()).map(|index| with_entry("buffers", buffers, index, |buffer| load(buffer.uri.as_deref())));
        Ok(Self { buffers: contents.collect::<Result<_, _>>()?, total_bytes })
    }

    /// Adds a buffer, and gives a view of all of it.
    pub fn add(&mut self, bytes: Vec<u8>) -> View {
        let view = View { buffer: self.buffers.len(), byte_length: bytes.len(), ..View::default() };
        self.total_bytes += bytes.len();
        self.buffers.push(Ok(Arc::new(bytes)));
        view
    }

    pub fn range(&self, buffer: usize, start: usize, length: usize) -> Result<&[u8], Flaw> {
        let bytes = with_entry("buffers", &self.buffers, buffer, |bytes| Ok(bytes.as_ref()?))?;
        let end = start.saturating_add(length);
        Ok(bytes
            .get(start..end)
            .ok_or_else(|| format!("it ends at byte {end} of buffer {buffer}, which has {}", bytes.len()))?)
    }

    /// A view's bytes and stride.
    pub fn view(&self, document: &Document, index: usize) -> Result<(&[u8], usize), Flaw> {
        with_entry("bufferViews", &document.buffer_views, index, |view| {
            Ok((self.range(view.buffer, view.byte_offset, view.byte_length)?, view.byte_stride))
        })
    }
}
