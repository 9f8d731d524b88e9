//! Time steps that are each in files of their own, and ParaView's JSON list of them.

use std::collections::HashSet;
use std::path::PathBuf;

use serde::Deserialize;

use super::model::{self, MeshCache};
use super::reading::{Allowance, Reading, References};
use super::{input, join, read_files};
use crate::base::{Error, Result};
use crate::data::{Model, Step};
use crate::formats::{ReadContext, Source, extension, read_model};

/// A file that another one names.
#[derive(Clone)]
pub struct Member {
    pub path: PathBuf,
    /// The block that it is.
    pub name: Option<String>,
}

/// Opens a result whose `entries`, at least one, are times and their files. Those of one time are its blocks.
pub fn open(mut entries: Vec<(f64, Member)>, context: &ReadContext) -> Result<Model> {
    // Adding zero makes -0 and 0 the same.
    entries.iter_mut().for_each(|(time, _)| *time += 0.0);
    // A run that was restarted lists some files again.
    let mut seen = HashSet::new();
    entries.retain(|(time, member)| seen.insert((time.to_bits(), member.path.clone())));
    entries.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut steps, mut members) = (Vec::new(), Vec::new());
    for step in entries.chunk_by(|a, b| a.0 == b.0) {
        steps.push(Step {
            files: step.iter().map(|(_, member)| member.path.clone()).collect(),
            ..Step::at_time(step[0].0)
        });
        let named = |(_, member): &(f64, Member)| Member {
            name: member.name.clone().filter(|_| step.len() > 1),
            ..member.clone()
        };
        members.push(step.iter().map(named).collect::<Vec<_>>());
    }
    let (is_single, cache) = (steps.len() == 1, MeshCache::default());
    let model =
        context.read_steps(steps, Vec::new(), move |step, context| read_step(&members[step], &cache, context))?;
    if is_single { model::require_geometry(Model { timeline: None, ..model }) } else { Ok(model) }
}

fn read_step(members: &[Member], cache: &MeshCache, context: &ReadContext) -> Result<Model> {
    let kind = extension(&members[0].path);
    if ["stl", "ply", "obj"].contains(&kind.as_str()) && members.len() == 1 {
        return read_model(&members[0].path, context);
    }
    let allowance = Allowance::default();
    let blocks = read_files(members, Reading::new(context, &allowance).nested()?)?;
    let model = join::join(blocks, &allowance).and_then(|data| cache.build(data, &context.progress));
    model.map_err(|fault| fault.in_file(&members[0].path))
}

#[derive(Deserialize)]
struct List {
    files: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    name: String,
    time: Option<f64>,
}

/// Reads a `.series` file.
pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let text = without_last_commas(input::without_mark(&source.read_all()?));
    let list: List = serde_json::from_slice(&text).map_err(|error| {
        let cause = error.to_string();
        Error::at_line(error.line() as u64, cause.split(" at line ").next().unwrap_or_default())
    })?;
    if list.files.is_empty() {
        return Err(Error::new("the series names no files"));
    }
    let mut references = References::new(source, context);
    let entry = |(index, entry): (usize, Entry)| {
        (entry.time.unwrap_or(index as f64), Member { path: references.path(&entry.name), name: None })
    };
    open(list.files.into_iter().enumerate().map(entry).collect(), context)
}

/// Scripts that print a list leave a comma after its last entry, which ParaView accepts.
fn without_last_commas(text: &[u8]) -> Vec<u8> {
    let mut text = text.to_vec();
    let (mut is_quoted, mut is_escaped, mut comma) = (false, false, None);
    for index in 0..text.len() {
        match text[index] {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'"' => (is_quoted, comma) = (!is_quoted, None),
            byte if is_quoted || byte.is_ascii_whitespace() => {}
            b',' => comma = Some(index),
            b']' | b'}' => comma.take().into_iter().for_each(|comma| text[comma] = b' '),
            _ => comma = None,
        }
    }
    text
}
