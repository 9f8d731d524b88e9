//! One file of a case: plain or gzipped, and holding one rank's data or, if it is collated, several.

use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

use flate2::bufread::MultiGzDecoder;
use rayon::prelude::*;

use super::dictionary::Dictionary;
use super::parser::{Encoding, Parser};
use super::{case, stream, units};
use crate::base::{Error, Result};
use crate::formats::Source;
use crate::formats::results::numbers::Scalar;
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::steps::is_being_written;

/// Enough for a file's banner, header and dimensions.
const HEAD_BYTES: u64 = 1 << 13;
const COLLATED: &str = "decomposedBlockData";
/// What editors and set-up scripts leave beside a field.
const BACKUP_ENDINGS: [&str; 8] = ["~", ".orig", ".org", ".bak", ".BAK", ".old", ".save", ".template"];

/// The file `name` of a folder, or its gzipped form.
pub fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    [folder.join(name), folder.join(format!("{name}.gz"))].into_iter().find(|path| path.is_file())
}

pub fn require(folder: &Path, name: &str) -> Result<PathBuf> {
    find(folder, name).ok_or_else(|| Error::new("the file does not exist").in_file(&folder.join(name)))
}

/// The name of the field that a file may hold.
pub fn field_name(file_name: &str) -> Option<&str> {
    let name = file_name.strip_suffix(".gz").unwrap_or(file_name);
    // Solvers keep the values of the step before as NAME_0, to restart from.
    let is_spare =
        name.starts_with('.') || name.ends_with("_0") || BACKUP_ENDINGS.iter().any(|end| name.ends_with(end));
    (!is_spare).then_some(name)
}

/// The name of some file in a folder that holds a field of cell values.
pub fn any_field(folder: &Path) -> Option<String> {
    let is_field = |name: &String| Head::read(&folder.join(name)).is_ok_and(|head| head.components().is_some());
    case::entries(folder).filter(|name| field_name(name).is_some()).find(is_field)
}

fn is_gzipped(source: &Source) -> bool {
    source.read_range(0, 2).is_ok_and(|magic| magic == [0x1f, 0x8b])
}

/// What a file says of itself.
#[derive(Clone, Default)]
pub struct Header {
    pub class: String,
    encoding: Encoding,
}

impl Header {
    /// Reads the `FoamFile` entry if there is one, and makes the parser follow it.
    fn read(parser: &mut Parser) -> Result<Option<Self>> {
        if !parser.accept("FoamFile") {
            return Ok(None);
        }
        let entries = Dictionary::read_braced(parser)?;
        let arch = entries.word("arch").unwrap_or_default();
        let encoding = Encoding {
            is_binary: entries.word("format") == Some("binary"),
            is_big_endian: arch.contains("MSB"),
            label: if arch.contains("label=64") { Scalar::I64 } else { Scalar::I32 },
            scalar: if arch.contains("scalar=32") { Scalar::F32 } else { Scalar::F64 },
        };
        parser.encoding = encoding;
        Ok(Some(Self { class: entries.word("class").unwrap_or_default().to_owned(), encoding }))
    }
}

/// Moves to where the bytes of a collated file's next block begin, and gives their number.
fn block_len(parser: &mut Parser) -> Result<usize> {
    while parser.eat(b';') || parser.peek().is_some_and(|byte| byte.is_ascii_alphabetic()) && parser.word().is_ok() {}
    let len = parser.count().ok_or_else(|| parser.expected("the size of a rank's block"))?;
    parser.require(b'(').map(|()| len)
}

/// What the start of a file tells.
pub struct Head {
    pub class: String,
    pub unit: Option<String>,
}

impl Head {
    pub fn read(path: &Path) -> Result<Self> {
        let source = Source::open(path)?;
        let mut text = Vec::new();
        if is_gzipped(&source) {
            // What was unpacked before a fault may well be enough.
            MultiGzDecoder::new(source.reader()).take(HEAD_BYTES).read_to_end(&mut text).ok();
        } else {
            text = source.read_range(0, source.len().min(HEAD_BYTES))?;
        }
        let budget = Budget::new(&Default::default());
        let mut parser = Parser::new(&text, 0, path, &budget);
        let mut header = Header::read(&mut parser)?.unwrap_or_default();
        if header.class == COLLATED {
            block_len(&mut parser)?;
            header = Header::read(&mut parser)?.unwrap_or_default();
        }
        Ok(Self { class: header.class, unit: units::find(parser.rest()) })
    }

    /// The components of a field of cell values.
    pub fn components(&self) -> Option<usize> {
        let kind = self.class.strip_prefix("vol")?;
        super::lists::components(kind.strip_suffix("::Internal").unwrap_or(kind).strip_suffix("Field")?)
    }
}

/// Refuses a field's file that plainly stops before its end, at little cost.
pub fn check_complete(path: &Path, budget: &Budget) -> Result<()> {
    let source = Source::open(path)?;
    if is_gzipped(&source) {
        return if is_being_written(path) { File::open(path, budget).map(drop) } else { Ok(()) };
    }
    let tail = source.read_range(source.len().saturating_sub(256), source.len().min(256))?;
    let tail = tail.trim_ascii_end();
    // OpenFOAM ends a field with a line of stars, and other writers with a brace. Anything else needs a closer look.
    // A brace within a line may close only a patch, but a solver that died seldom stopped just there.
    if tail.ends_with(b"*** //") || tail.ends_with(b"\n}") || (tail.ends_with(b"}") && !is_being_written(path)) {
        return Ok(());
    }
    File::open(path, budget)?.each_block(budget, |parser, _| Dictionary::read(parser).map(drop)).map(drop)
}

/// The items of a file that is one list in plain text.
///
/// This is the quick way for the commonest files. It gives nothing for any other.
pub fn plain_list<'a>(path: &Path, budget: &'a Budget) -> Option<stream::Items<'a>> {
    let source = Source::open(path).ok()?;
    budget.admit(&source);
    let head = source.read_range(0, source.len().min(HEAD_BYTES)).ok()?;
    let mut parser = Parser::new(&head, 0, path, budget);
    let header = Header::read(&mut parser).ok()??;
    let is_plain = !header.encoding.is_binary && ![COLLATED, "faceCompactList"].contains(&header.class.as_str());
    let count = parser.count().filter(|_| is_plain && parser.eat(b'('))?;
    Some(stream::Items { start: parser.at as u64, source, count, budget })
}

pub struct File {
    path: PathBuf,
    bytes: Vec<u8>,
    header: Header,
    blocks: Vec<Range<usize>>,
}

impl File {
    pub fn open(path: &Path, budget: &Budget) -> Result<Self> {
        Self::read(path, budget).map_err(|fault| fault.in_file(path))
    }

    fn read(path: &Path, budget: &Budget) -> Result<Self> {
        let bytes = read_bytes(&Source::open(path)?, budget)?;
        let mut parser = Parser::new(&bytes, 0, path, budget);
        let mut header = Header::read(&mut parser)?.ok_or_else(|| parser.expected("a FoamFile header"))?;
        let mut blocks = Vec::new();
        if header.class == COLLATED {
            parser.encoding.is_binary = true;
            while parser.peek().is_some() {
                let len = block_len(&mut parser)?;
                let start = parser.at;
                parser.bytes(len, "a rank's block")?;
                parser.require(b')')?;
                parser.eat(b';');
                blocks.push(start..start + len);
            }
            // The first block's header holds for those that have none.
            let first = blocks.first().ok_or_else(|| parser.expected("a rank's block"))?;
            header =
                Header::read(&mut Parser::new(&bytes[..first.end], first.start, path, budget))?.unwrap_or_default();
        } else {
            blocks.push(parser.at..bytes.len());
        }
        Ok(Self { path: path.to_owned(), bytes, header, blocks })
    }

    /// What `read` makes of each rank's data.
    pub fn each_block<T: Send>(
        &self,
        budget: &Budget,
        read: impl Fn(&mut Parser, &Header) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let read_block = |block: &Range<usize>| {
            let mut parser = Parser::new(&self.bytes[..block.end], block.start, &self.path, budget);
            parser.encoding = self.header.encoding;
            Header::read(&mut parser)?;
            read(&mut parser, &self.header)
        };
        in_order(&self.blocks, read_block).map_err(|fault| fault.in_file(&self.path))
    }
}

/// What `read` makes of each rank's data in these files.
///
/// `quick` is tried on each file first.
pub fn each_rank<T: Send>(
    paths: &[PathBuf],
    budget: &Budget,
    quick: impl Fn(&Path) -> Option<T> + Sync,
    read: impl Fn(&mut Parser, &Header) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    Ok(in_order(paths, |path| {
        quick(path).map_or_else(|| File::open(path, budget)?.each_block(budget, &read), |only| Ok(vec![only]))
    })?
    .into_iter()
    .flatten()
    .collect())
}

/// Collecting first makes the error that of the earliest item, whichever thread meets it.
fn in_order<Item: Sync, T: Send>(items: &[Item], read: impl Fn(&Item) -> Result<T> + Sync + Send) -> Result<Vec<T>> {
    items.par_iter().map(read).collect::<Vec<_>>().into_iter().collect()
}

pub fn read_bytes(source: &Source, budget: &Budget) -> Result<Vec<u8>> {
    const RUN: usize = 1 << 22;
    budget.admit(source);
    if !is_gzipped(source) {
        let mut bytes = crate::formats::results::numbers::zeroed(source.len() as usize)?;
        bytes.par_chunks_mut(RUN).enumerate().try_for_each(|(run, bytes)| source.read_at((run * RUN) as u64, bytes))?;
        return Ok(bytes);
    }
    let (mut decoder, mut bytes) = (MultiGzDecoder::new(source.reader()), Vec::new());
    loop {
        let unpacked = decoder.by_ref().take(RUN as u64).read_to_end(&mut bytes);
        match unpacked
            .map_err(|error| Error::at_byte(source.len(), format!("the gzip data is cut short or damaged ({error})")))?
        {
            0 => return Ok(bytes),
            count => budget.spend(count, 1)?,
        }
    }
}
