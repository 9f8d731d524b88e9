//! The part of XPath and XPointer that XDMF's writers use.

use std::collections::HashSet;

use super::document::Node;
use crate::base::{Error, Result};
use crate::formats::results::solvers::budget::Budget;

/// The elements of a document that a path such as `xpointer(//Grid[@Name='mesh'][1]/*[self::Topology or
/// self::Geometry])` or `element(/1/1/2)` selects.
pub fn select(document: &Node, pointer: &str, budget: &Budget) -> Result<Vec<Node>> {
    let within = |scheme: &str| pointer.trim().strip_prefix(scheme)?.strip_suffix(')');
    let path = within("xpointer(").or_else(|| within("element(")).unwrap_or(pointer).trim();
    let unknown = || Error::new(format!("the path {path:?} uses more of XPath than Drape reads"));
    let mut nodes = vec![document.clone()];
    for step in split(path.strip_prefix('/').unwrap_or(path), "/") {
        // Nothing between two slashes stands for any number of levels.
        if step.is_empty() {
            nodes = descendants(nodes);
            budget.spend(nodes.len(), 1)?;
            continue;
        }
        let parts = split(step, "[");
        let name = parts[0].trim().trim_start_matches("child::");
        let tests = parts[1..].iter().map(|test| test.trim().strip_suffix(']').ok_or_else(unknown));
        let mut tests = tests.collect::<Result<Vec<_>>>()?;
        let is_position = name.parse::<usize>().is_ok();
        tests.extend(is_position.then_some(name));
        let mut selected = Vec::new();
        for node in &nodes {
            let mut children: Vec<_> =
                node.own_children().filter(|child| is_position || name == "*" || child.name() == name).collect();
            for &test in &tests {
                budget.spend(children.len(), test.len())?;
                let count = children.len();
                let passes = children.iter().zip(1..).map(|(child, position)| passes(child, test, position, count));
                let mut passes = passes.collect::<Option<Vec<_>>>().ok_or_else(unknown)?.into_iter();
                children.retain(|_| passes.next() == Some(true));
            }
            selected.extend(children);
        }
        nodes = selected;
    }
    Ok(nodes)
}

/// The elements and all below them, each once and in the order of the file.
fn descendants(mut open: Vec<Node>) -> Vec<Node> {
    let (mut all, mut seen) = (Vec::new(), HashSet::new());
    open.reverse();
    while let Some(node) = open.pop() {
        if seen.insert(node.identity()) {
            open.extend(node.own_children().rev());
            all.push(node);
        }
    }
    all
}

/// Whether the child at `position`, of `count`, passes a test. `None` if the test is not understood.
fn passes(node: &Node, test: &str, position: usize, count: usize) -> Option<bool> {
    let simple = |test: &str| {
        let test = test.trim();
        if let Some(attribute) = test.strip_prefix('@') {
            return Some(match attribute.split_once('=') {
                Some((name, value)) => node.attribute(name.trim()) == Some(value.trim().trim_matches(['"', '\''])),
                None => node.attribute(attribute).is_some(),
            });
        }
        match test.strip_prefix("self::") {
            Some(name) => Some(node.name() == name),
            None => Some(position == if test == "last()" { count } else { test.parse().ok()? }),
        }
    };
    let all = |test: &str| split(test, " and ").into_iter().try_fold(true, |all, test| Some(all & simple(test)?));
    split(test, " or ").into_iter().try_fold(false, |any, test| Some(any | all(test)?))
}

/// The pieces between the separators that stand outside quotes.
fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start, mut quote) = (Vec::new(), 0, None);
    for (at, letter) in text.char_indices() {
        match quote {
            Some(open) => quote = quote.filter(|_| letter != open),
            None if matches!(letter, '"' | '\'') => quote = Some(letter),
            None if at >= start && text[at..].starts_with(separator) => {
                pieces.push(&text[start..at]);
                start = at + separator.len();
            }
            None => {}
        }
    }
    pieces.push(&text[start..]);
    pieces
}
