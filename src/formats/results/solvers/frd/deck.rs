//! The node and element sets of the input deck that lies beside a result.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::mesh::{Numbering, Places};
use crate::base::{Error, Result};
use crate::data::{Members, NamedSet, SetKind, Warning};
use crate::formats::ReadContext;
use crate::formats::results::input::without_mark;
use crate::formats::results::solvers::assemble::{Sets, point_members};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::side_files::{self, SideFiles};
use crate::formats::text::Scanner;

/// Files that include files that include files.
const MAX_DEPTH: usize = 16;

/// The sets of the deck with the result's name, if there is one. A deck that cannot be read costs only its sets.
pub fn read_sets(
    result: &Path,
    numbering: &Numbering,
    context: &ReadContext,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<NamedSet>> {
    let mut files = SideFiles::new(result, context);
    let name = result.with_extension("inp");
    let Some(path) = files.find(&name.file_name().unwrap_or_default().to_string_lossy()) else { return Ok(Vec::new()) };
    let mut deck = Deck {
        numbering,
        context,
        budget: Budget::new(&context.progress),
        files,
        included: HashSet::new(),
        sets: Vec::new(),
        by_name: HashMap::new(),
        card: Card::Other,
        warnings,
    };
    match deck.include(&path, 0) {
        Err(Error::Failed(failure)) => {
            warnings.push(Warning::new(format!("the sets cannot be read: {failure}")));
            return Ok(Vec::new());
        }
        outcome => outcome?,
    }
    let mut sets = Sets::default();
    deck.sets.sort_by_key(|set| set.is_of_nodes);
    for Set { name, is_of_nodes, kind, members } in deck.sets {
        match is_of_nodes {
            true => sets.add(&name, "nodes", kind, point_members(members)),
            false => sets.add(&name, "elements", kind, Members::of_cells(members)),
        }
    }
    Ok(sets.all)
}

struct Set {
    name: String,
    is_of_nodes: bool,
    kind: SetKind,
    /// Places in the result, which may lack some of the deck's nodes and elements.
    members: Vec<u32>,
}

/// What the lines after a keyword add to which set.
#[derive(Clone, Copy)]
enum Card {
    Other,
    /// The first number of a line defines a node.
    Nodes(usize),
    /// An element's number and nodes may take several lines. `left` of its numbers are still to come.
    Elements {
        set: usize,
        numbers: Option<usize>,
        left: usize,
    },
    List(usize),
    Generate(usize),
}

struct Deck<'a> {
    numbering: &'a Numbering,
    context: &'a ReadContext,
    budget: Budget,
    files: SideFiles<'a>,
    included: HashSet<PathBuf>,
    sets: Vec<Set>,
    by_name: HashMap<(bool, String), usize>,
    card: Card,
    warnings: &'a mut Vec<Warning>,
}

impl<'a> Deck<'a> {
    fn include(&mut self, path: &Path, depth: usize) -> Result<()> {
        // A file that is included twice adds nothing to the sets.
        if !self.included.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned())) {
            return Ok(());
        }
        let source = self.context.open(path)?;
        self.budget.admit(&source);
        let text = source.read_all()?;
        let mut scanner = Scanner::new(without_mark(&text));
        while !scanner.at_end() {
            let start = scanner;
            let outcome = match scanner.line() {
                [b'*', b'*', ..] => Ok(()),
                [b'*', keyword @ ..] => self.keyword(&String::from_utf8_lossy(keyword), path, depth),
                line => self.data(line),
            };
            outcome.map_err(|fault| match fault {
                Error::Failed(failure) => start.fault(failure).in_file(path),
                cancelled => cancelled,
            })?;
        }
        Ok(())
    }

    fn keyword(&mut self, line: &str, path: &Path, depth: usize) -> Result<()> {
        let mut words = line.split(',').map(|word| word.split_once('=').unwrap_or((word, "")));
        let keyword = key(words.next().unwrap_or_default().0);
        let parameters: HashMap<_, _> =
            words.map(|(name, value)| (key(name), value.trim().trim_matches('"'))).collect();
        let parameter = |name: &str| parameters.get(name).copied().filter(|value| !value.is_empty());
        let list = if parameters.contains_key("GENERATE") { Card::Generate } else { Card::List };
        let card = match keyword.as_str() {
            "INCLUDE" if depth == MAX_DEPTH => {
                return Err(format!("files are included more than {MAX_DEPTH} deep").into());
            }
            "INCLUDE" => {
                let name = parameter("INPUT").unwrap_or_default();
                match self.files.find_from(path, name) {
                    Some(included) => self.include(&included, depth + 1)?,
                    None => self.warnings.push(side_files::missing("included file", name)),
                }
                return Ok(());
            }
            "NODE" => parameter("NSET").map(|name| Card::Nodes(self.set(name, true))),
            "NSET" => parameter("NSET").map(|name| list(self.set(name, true))),
            "ELSET" => parameter("ELSET").map(|name| list(self.set(name, false))),
            "ELEMENT" => parameter("ELSET").map(|name| {
                let set = self.set(name, false);
                self.sets[set].kind = SetKind::Block;
                Card::Elements { set, numbers: numbers_of_long_element(parameter("TYPE").unwrap_or_default()), left: 0 }
            }),
            _ => None,
        };
        self.card = card.unwrap_or(Card::Other);
        Ok(())
    }

    fn data(&mut self, line: &[u8]) -> Result<()> {
        let mut words = line.split(|&byte| byte == b',').map(<[u8]>::trim_ascii).filter(|word| !word.is_empty());
        let label = |word: &[u8]| Scanner::new(word).integer::<u32>();
        match self.card {
            Card::Other => Ok(()),
            Card::Nodes(set) => self.add(set, words.next().and_then(label)),
            Card::Elements { set, numbers, left } => {
                let own = words.next().and_then(label).filter(|_| left == 0);
                if let Some(numbers) = numbers {
                    let left = if left == 0 { numbers } else { left }.saturating_sub(1 + words.count());
                    self.card = Card::Elements { set, numbers: Some(numbers), left };
                }
                self.add(set, own)
            }
            Card::List(set) => words.try_for_each(|word| match label(word) {
                None => self.add_set(set, &String::from_utf8_lossy(word)),
                label => self.add(set, label),
            }),
            Card::Generate(set) => {
                let [Some(first), Some(last), step] = [(); 3].map(|()| words.next().and_then(label)) else {
                    return Err("expected a first and a last number".into());
                };
                let within = self.places(set).between(first, last);
                self.budget.spend(within.len(), size_of::<u32>())?;
                let members =
                    within.iter().filter(|(label, _)| (label - first).is_multiple_of(step.unwrap_or(1).max(1)));
                self.sets[set].members.extend(members.map(|&(_, place)| place));
                Ok(())
            }
        }
    }

    /// The set with a name in any letter case, which is made if it is new.
    fn set(&mut self, name: &str, is_of_nodes: bool) -> usize {
        *self.by_name.entry((is_of_nodes, key(name))).or_insert_with(|| {
            self.sets.push(Set { name: name.to_owned(), is_of_nodes, kind: SetKind::Selection, members: Vec::new() });
            self.sets.len() - 1
        })
    }

    fn places(&self, set: usize) -> &'a Places {
        if self.sets[set].is_of_nodes { &self.numbering.nodes } else { &self.numbering.elements }
    }

    fn add(&mut self, set: usize, label: Option<u32>) -> Result<()> {
        let place = label.and_then(|label| self.places(set).of(label));
        self.sets[set].members.extend(place);
        self.budget.progress.check()
    }

    fn add_set(&mut self, set: usize, name: &str) -> Result<()> {
        let other = self.by_name.get(&(self.sets[set].is_of_nodes, key(name.trim_matches('"'))));
        if let Some(&other) = other.filter(|&&other| other != set) {
            // Sets that name each other would double at every line if repeats were kept.
            let members = &mut self.sets[other].members;
            members.sort_unstable();
            members.dedup();
            self.budget.spend(members.len(), size_of::<u32>())?;
            let members = members.clone();
            self.sets[set].members.extend(members);
        }
        Ok(())
    }
}

/// CalculiX ignores blanks and letter case.
fn key(word: &str) -> String {
    word.chars().filter(|letter| !letter.is_whitespace()).collect::<String>().to_uppercase()
}

/// How many numbers define an element whose type may take more than one line: its own, and its nodes'.
fn numbers_of_long_element(kind: &str) -> Option<usize> {
    let kind = key(kind);
    let digits: String = kind.split_once("3D")?.1.chars().take_while(char::is_ascii_digit).collect();
    digits.parse::<u8>().ok().map(|nodes| 1 + usize::from(nodes))
}
