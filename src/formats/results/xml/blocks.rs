//! The files that a parallel, multi-block or collection file names.

use std::collections::{HashMap, HashSet};

use super::super::reading::References;
use super::super::series::Member;
use super::document::Document;
use super::tree::Element;
use crate::base::Result;

fn text<'a>(element: &'a Element, attribute: &str) -> Option<&'a str> {
    element.attribute(attribute).filter(|text| !text.trim().is_empty())
}

pub fn pieces(body: &Element, references: &mut References) -> Vec<Member> {
    let sources = body.all("Piece").filter_map(|piece| text(piece, "Source"));
    sources.map(|source| Member { path: references.path(source), name: None }).collect()
}

/// Each block goes by its own name, or else that of the nearest block around it, or else its number.
/// Where two in different blocks have one name, those of the blocks around them come first.
pub fn blocks(body: &Element, references: &mut References) -> Vec<Member> {
    fn gather<'a>(element: &'a Element, names: &[&'a str], found: &mut Vec<(&'a str, Vec<&'a str>)>) {
        for child in &element.children {
            let is_piece = matches!(element.name.as_str(), "Piece" | "Partitions") && !names.is_empty();
            let names: Vec<_> = names.iter().copied().chain(text(child, "name").filter(|_| !is_piece)).collect();
            found.extend(text(child, "file").map(|file| (file, names.clone())));
            gather(child, &names, found);
        }
    }
    let mut found = Vec::new();
    gather(body, &[], &mut found);
    let mut seen = HashSet::new();
    found.retain(|&(file, _)| seen.insert(file));
    let mut is_shared = HashMap::new();
    for (_, names) in &found {
        let (first, is_shared) = is_shared.entry(names.last()).or_insert((names, false));
        *is_shared |= *first != names;
    }
    let member = |(index, (file, names)): (usize, &(&str, Vec<&str>))| {
        let name = match names.last() {
            None => format!("Block {index}"),
            last if is_shared[&last].1 => names.join("/"),
            Some(last) => (*last).into(),
        };
        Member { path: references.path(file), name: Some(name) }
    };
    found.iter().enumerate().map(member).collect()
}

/// The time and file of each entry of a collection.
pub fn collection(document: &Document, body: &Element, references: &mut References) -> Result<Vec<(f64, Member)>> {
    let mut entries = Vec::new();
    for entry in body.all("DataSet") {
        let [time]: [f64; 1] = document.numbers(entry, "timestep")?.unwrap_or([0.0]);
        if !time.is_finite() {
            return Err(document.fault(entry, "the timestep is not finite"));
        }
        let name = text(entry, "name").map(Into::into).or_else(|| Some(format!("Part {}", text(entry, "part")?)));
        entries.extend(text(entry, "file").map(|file| (time, Member { path: references.path(file), name })));
    }
    if entries.is_empty() {
        return Err(document.fault(body, "the collection names no files"));
    }
    Ok(entries)
}
