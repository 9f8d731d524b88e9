//! glTF 2.0 and its binary container GLB, after the Khronos specification.

mod bake;
mod buffers;
mod compression;
mod contents;
mod hierarchy;
mod materials;
mod pbr;
mod primitive;
mod schema;

use std::collections::HashMap;

use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_json::value::RawValue;

use self::buffers::Buffers;
use self::contents::Contents;
use self::materials::{Found, Materials};
use self::schema::{Document, EXTENSIONS, Flaw, Preamble};
use super::Skipped;
use super::blocks::without_byte_order_mark;
use crate::base::{Error, Result};
use crate::data::{Model, ModelKind, Warning};
use crate::formats::side_files::SideFiles;
use crate::formats::{ReadContext, Source};

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let (json, chunk) = if source.read_range(0, source.len().min(4))? == b"glTF" {
        read_container(source)?
    } else {
        (Json { text: without_byte_order_mark(source)?.read_all()?, offset: None }, None)
    };
    let unknown_extensions = check_preamble(&json)?;
    let mut document: Document = json.parse()?;
    let mut files = SideFiles::new(source.path(), context);
    // A flaw is only text, and so cannot say that the work was cancelled.
    let fault = |flaw| context.progress.check().err().unwrap_or_else(|| json.locate(flaw));
    let mut contents = Contents::load(&document, chunk, &mut files, context).map_err(fault)?;
    compression::unpack(&mut document, &mut contents, &context.progress).map_err(fault)?;
    let buffers = Buffers { document: &document, contents };
    let mut materials = Materials {
        document: &document,
        buffers: &buffers,
        files,
        context,
        model: source.path(),
        found: Found::default(),
    };
    let mut builder = bake::bake(&document, &mut materials).map_err(fault)?;
    let Found { materials, warnings, other_maps, .. } = materials.found;
    drop(buffers);
    (builder.materials, builder.warnings) = (materials, warnings);
    builder.warnings.extend(other_maps.warning("material maps that are not drawn"));
    builder.warnings.extend(unknown_extensions.warning("extensions that are not followed"));
    if !document.animations.is_empty() {
        builder.warnings.push(Warning::new("animations are not played: the model is shown at rest"));
    }
    if document.scenes.len() > 1 {
        builder
            .warnings
            .push(Warning::new(format!("only one of the file's {} scenes is shown", document.scenes.len())));
    }
    builder.finish(ModelKind::Surface, &context.progress)
}

/// Refuses a file that cannot be drawn right, and gives the extensions that it can do without.
fn check_preamble(json: &Json) -> Result<Skipped> {
    let Preamble { asset, extensions_required, extensions_used } = json.parse()?;
    let version = asset.ok_or_else(|| json.fault_at(0, "the JSON has no \"asset\", so it is not glTF"))?.version;
    if version.split('.').next() != Some("2") {
        return Err(json.fault_at_key("asset", format!("the glTF version is {version:?}, and Drape reads 2")));
    }
    let is_unknown = |name: &&String| !EXTENSIONS.contains(&name.as_str());
    let lacking: Vec<_> = extensions_required.iter().filter(is_unknown).map(String::as_str).collect();
    if !lacking.is_empty() {
        let cause = format!("the file requires {}, which Drape lacks", lacking.join(" and "));
        return Err(json.fault_at_key("extensionsRequired", cause));
    }
    let mut unknown = Skipped::default();
    extensions_used.iter().filter(is_unknown).for_each(|name| unknown.add(name));
    Ok(unknown)
}

/// A GLB file's JSON and binary chunks.
fn read_container(source: &Source) -> Result<(Json, Option<Vec<u8>>)> {
    let number = |offset| Ok::<_, Error>(u64::from(u32::from_le_bytes(source.read_range(offset, 4)?.as_chunks().0[0])));
    let version = number(4)?;
    if version != 2 {
        return Err(Error::at_byte(4, format!("the GLB version is {version}, and Drape reads 2")));
    }
    let length = number(8)?;
    if length > source.len() {
        return Err(Error::at_byte(
            8,
            format!("the header counts {length} bytes, but the file ends after {}", source.len()),
        ));
    }
    let chunk = |offset: u64, kind: &[u8]| {
        let is_there = offset + 8 <= source.len() && source.read_range(offset + 4, 4)? == kind;
        is_there.then(|| source.read_range(offset + 8, number(offset)?)).transpose()
    };
    let mut text = chunk(12, b"JSON")?.ok_or_else(|| Error::at_byte(12, "the first chunk is not JSON"))?;
    let binary = chunk(20 + text.len() as u64, b"BIN\0")?;
    // The padding should be spaces, but some exporters use zeros.
    while text.pop_if(|byte| *byte == 0).is_some() {}
    Ok((Json { text, offset: Some(20) }, binary))
}

fn make_integers(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(make_integers).collect(),
        Value::Object(entries) => entries.into_iter().map(|(key, value)| (key, make_integers(value))).collect(),
        _ => value
            .as_f64()
            .filter(|&number| f64::from(number as u32) == number)
            .map_or(value, |whole| (whole as u32).into()),
    }
}

struct Json {
    text: Vec<u8>,
    /// Where it lies in a GLB file, in which lines mean nothing.
    offset: Option<u64>,
}

impl Json {
    fn parse<T: DeserializeOwned>(&self) -> Result<T> {
        let text = String::from_utf8_lossy(&self.text);
        // The specification lets a whole number be written as 3.0 or 3e0, which serde takes for no integer.
        let with_integers = || serde_json::from_value(make_integers(serde_json::from_str(&text).ok()?)).ok();
        serde_json::from_str(&text).or_else(|error| with_integers().ok_or(error)).map_err(|error| {
            let lines_before = self.text.split_inclusive(|&byte| byte == b'\n').take(error.line().saturating_sub(1));
            let at = lines_before.map(<[u8]>::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            let cause: String = message.split(" at line ").next().unwrap_or_default().chars().take(200).collect();
            self.fault_at(at, format!("the JSON is not valid glTF ({cause})"))
        })
    }

    fn fault_at(&self, at: usize, cause: impl std::fmt::Display) -> Error {
        match self.offset {
            Some(offset) => Error::at_byte(offset + at as u64, cause),
            None => Error::in_text(&self.text, at, cause),
        }
    }

    fn top_level(&self, key: &str) -> Option<&RawValue> {
        serde_json::from_slice::<HashMap<String, &RawValue>>(&self.text).ok()?.remove(key)
    }

    fn fault_in(&self, value: Option<&RawValue>, cause: String) -> Error {
        match value {
            Some(value) => self.fault_at(value.get().as_ptr().addr() - self.text.as_ptr().addr(), cause),
            None => Error::new(cause),
        }
    }

    fn fault_at_key(&self, key: &str, cause: String) -> Error {
        self.fault_in(self.top_level(key), cause)
    }

    /// Finds the place of a flaw's entry in the text.
    fn locate(&self, Flaw { cause, entry }: Flaw) -> Error {
        let Some((list, index)) = entry else { return self.fault_at(0, cause) };
        let entries = self.top_level(list).and_then(|list| serde_json::from_str::<Vec<&RawValue>>(list.get()).ok());
        self.fault_in(entries.and_then(|entries| entries.get(index).copied()), format!("{list}[{index}]: {cause}"))
    }
}
