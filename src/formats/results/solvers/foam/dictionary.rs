//! Dictionaries of keywords and values, with the `$` references and `#include`s that people write in initial fields.

use std::collections::HashMap;
use std::sync::Arc;

use super::parser::Parser;
use super::{file, lists};
use crate::base::Result;
use crate::data::Shared;
use crate::formats::results::numbers::Scalar;
use crate::formats::side_files::SideFiles;
use crate::formats::{ReadContext, Source};

/// For dictionaries, lists and included files together.
const MAX_DEPTH: usize = 64;
const MAX_INCLUDES: usize = 4096;

/// One of the things between a keyword and its semicolon.
#[derive(Clone)]
pub enum Item {
    Word(Arc<str>),
    Number(f64),
    /// A tuple or a list, flattened.
    Reals(Shared<f64>),
    Labels(Shared<u32>),
    Words(Arc<[Arc<str>]>),
    Dictionary(Arc<Dictionary>),
    /// What only OpenFOAM can work out, such as `#calc`.
    Unknown,
}

#[derive(Clone)]
pub struct Entry {
    pub key: Arc<str>,
    /// Whether the key was quoted, which makes it a regular expression.
    pub is_pattern: bool,
    pub items: Arc<[Item]>,
}

#[derive(Clone, Default)]
pub struct Dictionary {
    pub entries: Vec<Entry>,
    places: HashMap<Arc<str>, usize>,
    /// How deep the dictionaries within it nest.
    depth: usize,
}

impl Dictionary {
    /// The entries up to the end of the file.
    pub fn read(parser: &mut Parser) -> Result<Self> {
        let mut scopes = Scopes { open: vec![Self::default()], includes: 0 };
        scopes.entries(parser, None, 0)?;
        Ok(scopes.open.pop().unwrap_or_default())
    }

    /// The entries between braces. They cannot include files.
    pub fn read_braced(parser: &mut Parser) -> Result<Self> {
        Scopes { open: Vec::new(), includes: MAX_INCLUDES }.braced(parser, 0)
    }

    /// A list of named dictionaries, as patches and zones are.
    pub fn read_list(parser: &mut Parser) -> Result<Vec<(String, Self)>> {
        if parser.count() == Some(0) && parser.peek() != Some(b'(') {
            return Ok(Vec::new());
        }
        parser.require(b'(')?;
        let mut list = Vec::new();
        while !parser.eat(b')') {
            list.push((parser.word()?, Self::read_braced(parser)?));
        }
        Ok(list)
    }

    pub fn items(&self, key: &str) -> Option<&[Item]> {
        self.places.get(key).map(|&place| &*self.entries[place].items)
    }

    pub fn word(&self, key: &str) -> Option<&str> {
        if let [Item::Word(word)] = self.items(key)? { Some(word) } else { None }
    }

    pub fn count(&self, key: &str) -> Option<usize> {
        let [Item::Number(number)] = self.items(key)? else { return None };
        (*number >= 0.0 && number.fract() == 0.0).then_some(*number as usize)
    }

    pub fn dictionary(&self, key: &str) -> Option<&Self> {
        as_dictionary(self.items(key)?)
    }

    /// A later entry replaces an earlier one, except that dictionaries are merged.
    fn add(&mut self, mut entry: Entry, parser: &Parser) -> Result<()> {
        parser.budget.spend(2, size_of::<Entry>())?;
        if let (Some(old), Some(new)) = (self.dictionary(&entry.key), as_dictionary(&entry.items)) {
            let mut merged = Self::default();
            old.entries.iter().chain(&new.entries).try_for_each(|entry| merged.add(entry.clone(), parser))?;
            entry.items = [Item::Dictionary(Arc::new(merged))].into();
        }
        for item in entry.items.iter() {
            if let Item::Dictionary(inner) = item {
                self.depth = self.depth.max(inner.depth + 1);
            }
        }
        check_depth(self.depth, parser)?;
        match *self.places.entry(entry.key.clone()).or_insert(self.entries.len()) {
            place if place == self.entries.len() => self.entries.push(entry),
            place => self.entries[place] = entry,
        }
        Ok(())
    }
}

pub fn as_dictionary(items: &[Item]) -> Option<&Dictionary> {
    if let [Item::Dictionary(dictionary)] = items { Some(dictionary) } else { None }
}

fn check_depth(depth: usize, parser: &Parser) -> Result<()> {
    if depth > MAX_DEPTH { Err(parser.fault(format_args!("entries nest more than {MAX_DEPTH} deep"))) } else { Ok(()) }
}

/// The dictionaries that are being read, from the outermost.
struct Scopes {
    open: Vec<Dictionary>,
    includes: usize,
}

impl Scopes {
    fn braced(&mut self, parser: &mut Parser, depth: usize) -> Result<Dictionary> {
        parser.require(b'{')?;
        self.open.push(Dictionary::default());
        self.entries(parser, Some(b'}'), depth + 1)?;
        parser.at += 1;
        Ok(self.open.pop().unwrap_or_default())
    }

    fn entries(&mut self, parser: &mut Parser, end: Option<u8>, depth: usize) -> Result<()> {
        check_depth(depth, parser)?;
        loop {
            match parser.peek() {
                next if next == end => return Ok(()),
                None => return Err(parser.expected("\"}\"")),
                Some(b';') => parser.at += 1,
                Some(b'#') => self.directive(parser, depth)?,
                Some(b'$') => {
                    let items = self.reference(parser)?;
                    let entries = as_dictionary(&items).map_or(&[][..], |dictionary| &dictionary.entries);
                    entries.iter().try_for_each(|entry| self.add(entry.clone(), parser))?;
                }
                Some(first) => {
                    let key = parser.word()?.into();
                    let items = match parser.peek() {
                        Some(b'{') => vec![Item::Dictionary(Arc::new(self.braced(parser, depth)?))],
                        _ => self.items(parser, b';', depth)?,
                    };
                    self.add(Entry { key, is_pattern: first == b'"', items: items.into() }, parser)?;
                }
            }
        }
    }

    fn add(&mut self, entry: Entry, parser: &Parser) -> Result<()> {
        self.open.last_mut().map_or(Ok(()), |innermost| innermost.add(entry, parser))
    }

    fn directive(&mut self, parser: &mut Parser, depth: usize) -> Result<()> {
        match parser.word()?.as_str() {
            "#include" | "#includeIfPresent" | "#sinclude" => {
                let name = parser.word()?;
                let name = name.replace("$FOAM_CASE", "..").replace("${FOAM_CASE}", "..").replace("<case>", "..");
                let name = name.replace("<constant>", "../constant").replace("<system>", "../system");
                self.includes += 1;
                if self.includes > MAX_INCLUDES {
                    return Err(parser.fault("too many files are included"));
                }
                // What a missing file would have defined stays unknown.
                let context = ReadContext::default();
                let Some(path) = SideFiles::new(parser.path, &context).find(&name) else { return Ok(()) };
                let text = file::read_bytes(&Source::open(&path)?, parser.budget)?;
                parser.budget.spend(text.len(), 1)?;
                self.entries(&mut Parser::new(&text, 0, &path, parser.budget), None, depth + 1)
                    .map_err(|fault| fault.in_file(&path))
            }
            "#codeStream" => self.braced(parser, depth).map(drop),
            _ if parser.eat(b'(') => self.items(parser, b')', depth + 1).map(drop),
            _ => {
                parser.skip_past(b"\n");
                Ok(())
            }
        }
    }

    /// The items up to `end`.
    fn items(&mut self, parser: &mut Parser, end: u8, depth: usize) -> Result<Vec<Item>> {
        check_depth(depth, parser)?;
        let mut items = Vec::new();
        while !parser.eat(end) {
            parser.budget.spend(1, size_of::<Item>())?;
            match parser.peek() {
                None | Some(b')' | b'}') => return Err(parser.expected(format_args!("\"{}\"", char::from(end)))),
                Some(b';') => parser.at += 1,
                Some(b'$') => {
                    let found = self.reference(parser)?;
                    parser.budget.spend(found.len(), size_of::<Item>())?;
                    items.extend_from_slice(&found);
                }
                Some(b'{') => items.push(Item::Dictionary(Arc::new(self.braced(parser, depth)?))),
                Some(b'#') => items.push(self.computed(parser, depth)?),
                Some(b'(') => {
                    parser.at += 1;
                    items.push(flattened(&self.items(parser, b')', depth + 1)?, parser)?);
                }
                Some(_) => items.push(match parser.number() {
                    // A list of no named type whose items are all the same, such as a zone's flipMap.
                    Some(_) if parser.rest().starts_with(b"{") && parser.skip_past(b"}") => Item::Unknown,
                    Some(number) => Item::Number(number),
                    None => typed_list(parser.word()?, parser)?,
                }),
            }
        }
        Ok(items)
    }

    /// Skips code, whether it is `#{ … #}`, `#calc "…"`, `#eval{ … }` or `#codeStream { … }`.
    fn computed(&mut self, parser: &mut Parser, depth: usize) -> Result<Item> {
        if parser.rest().starts_with(b"#{") {
            parser.skip_past(b"#}");
        } else if parser.word()? == "#codeStream" {
            self.braced(parser, depth)?;
        } else if parser.eat(b'{') {
            let mut open = 1_usize;
            while open > 0 {
                let byte = parser.bytes(1, "an expression")?[0];
                open = open + usize::from(byte == b'{') - usize::from(byte == b'}');
            }
        }
        Ok(Item::Unknown)
    }

    /// What `$name`, `${name}`, `$:outer.name`, `$!outer/name` or `$../name` stands for.
    fn reference(&self, parser: &mut Parser) -> Result<Arc<[Item]>> {
        let mut name = parser.word()?.split_off(1);
        if name.is_empty() && parser.eat(b'{') {
            let rest = parser.rest();
            let len = memchr::memchr(b'}', rest).unwrap_or(rest.len());
            name = String::from_utf8_lossy(&parser.bytes(len + 1, "a reference")?[..len]).trim().to_owned();
        }
        let scopes = if name.starts_with([':', '!', '/']) { &self.open[..self.open.len().min(1)] } else { &self.open };
        let name = name.trim_start_matches([':', '!', '/', '.']);
        fn within<'a>(dictionary: &'a Dictionary, name: &str) -> Option<&'a Arc<[Item]>> {
            // Names may hold dots themselves.
            let own = dictionary.places.get(name).map(|&place| &dictionary.entries[place].items);
            own.or_else(|| {
                name.split_once(['.', '/']).and_then(|(outer, inner)| within(dictionary.dictionary(outer)?, inner))
            })
        }
        Ok(scopes.iter().rev().find_map(|scope| within(scope, name)).cloned().unwrap_or_else(|| [Item::Unknown].into()))
    }
}

/// The list that follows a word such as `List<vector>`, or else that word.
fn typed_list(word: String, parser: &mut Parser) -> Result<Item> {
    let kind = word.strip_prefix("List<").and_then(|kind| kind.strip_suffix('>')).unwrap_or_default();
    Ok(match (kind, lists::components(kind)) {
        ("label", _) => Item::Labels(parser.labels()?.into()),
        ("bool", _) if parser.encoding.is_binary => Item::Labels(parser.list::<u32>(Scalar::U8, 1)?.into()),
        (_, Some(components)) => Item::Reals(parser.reals(components)?.into()),
        _ => Item::Word(word.into()),
    })
}

/// A list in round brackets, if it is all numbers or all words.
fn flattened(items: &[Item], parser: &Parser) -> Result<Item> {
    let word = |item: &Item| if let Item::Word(word) = item { Some(word.clone()) } else { None };
    if let Some(words) = items.iter().map(word).collect::<Option<Arc<[_]>>>().filter(|words| !words.is_empty()) {
        return Ok(Item::Words(words));
    }
    let mut numbers = Vec::new();
    for item in items {
        match item {
            Item::Number(number) => numbers.push(*number),
            Item::Reals(more) => {
                parser.budget.spend(more.len(), size_of::<f64>())?;
                numbers.extend_from_slice(more);
            }
            _ => return Ok(Item::Unknown),
        }
    }
    Ok(Item::Reals(numbers.into()))
}
