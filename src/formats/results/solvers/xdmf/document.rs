//! The elements of an XDMF file, with its entities, inclusions and references resolved.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::xpath;
use crate::base::{Error, Result, lock};
use crate::formats::results::solvers::budget::Budget;
use crate::formats::results::solvers::store::hdf5::Group;
use crate::formats::results::xml::tree::{self, Element};
use crate::formats::side_files::SideFiles;
use crate::formats::{ReadContext, Source};

/// For references to references, and for elements that include elements.
pub const MAX_DEPTH: usize = 64;

struct Document {
    path: PathBuf,
    text: Vec<u8>,
    /// Each element and its children. The first stands for the document, and holds the root.
    elements: Vec<(Element, Vec<usize>)>,
}

/// An element. Clones are the same element.
#[derive(Clone)]
pub struct Node {
    document: Arc<Document>,
    index: usize,
}

impl Node {
    /// The document of a file.
    fn read(source: &Source, budget: &Budget) -> Result<Self> {
        fn add(mut element: Element, all: &mut Vec<(Element, Vec<usize>)>) -> usize {
            let (index, children) = (all.len(), std::mem::take(&mut element.children));
            all.push((element, Vec::new()));
            all[index].1 = children.into_iter().map(|child| add(child, all)).collect();
            index
        }
        budget.admit(source);
        let text = with_entities_replaced(source.read_all()?, budget)?;
        let mut elements = vec![(Element::default(), vec![1])];
        add(tree::parse(&text)?, &mut elements);
        Ok(Self { document: Arc::new(Document { path: source.path().to_owned(), text, elements }), index: 0 })
    }

    fn element(&self) -> &Element {
        &self.document.elements[self.index].0
    }

    /// What tells it from every other element.
    pub fn identity(&self) -> (usize, usize) {
        (Arc::as_ptr(&self.document).addr(), self.index)
    }

    /// Its name without a namespace's prefix.
    pub fn name(&self) -> &str {
        self.element().name.rsplit(':').next().unwrap_or_default()
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.element().attribute(name).map(str::trim)
    }

    /// The first of some attributes that mean the same, in upper case, or else `default`.
    pub fn keyword(&self, names: &[&str], default: &str) -> String {
        names.iter().find_map(|name| self.attribute(name)).unwrap_or(default).to_uppercase()
    }

    /// An attribute that lists sizes.
    pub fn sizes(&self, name: &str) -> Result<Option<Vec<usize>>> {
        let parse = |text: &str| text.split_whitespace().map(str::parse).collect::<Result<Vec<_>, _>>();
        let sizes = self.attribute(name).filter(|text| !text.is_empty()).map(parse).transpose();
        sizes.map_err(|_| self.fault(format_args!("{name} should be whole numbers")))
    }

    /// Its children as they are written.
    pub fn own_children(&self) -> impl DoubleEndedIterator<Item = Self> {
        self.document.elements[self.index].1.iter().map(|&index| Self { document: self.document.clone(), index })
    }

    /// The text of an element without children, less its comments.
    pub fn text(&self) -> Cow<'_, [u8]> {
        let from_tag = &self.document.text[self.element().offset..];
        let tag_len = memchr::memchr(b'>', from_tag).map_or(from_tag.len(), |end| end + 1);
        let (tag, mut rest) = from_tag.split_at(tag_len);
        let mut text = Cow::Borrowed(&[][..]);
        while !tag.ends_with(b"/>") {
            let (plain, markup) = rest.split_at(memchr::memchr(b'<', rest).unwrap_or(rest.len()));
            if text.is_empty() {
                text = plain.into()
            } else {
                text.to_mut().extend(plain)
            }
            let (end, is_text) = match markup {
                _ if markup.starts_with(b"<!--") => (b"-->", false),
                _ if markup.starts_with(b"<![CDATA[") => (b"]]>", true),
                _ => break,
            };
            let Some(len) = memchr::memmem::find(markup, end) else { break };
            text.to_mut().extend(markup.get(9..len).filter(|_| is_text).unwrap_or(b" "));
            rest = &markup[len + end.len()..];
        }
        text
    }

    /// Its text as a name or a path.
    pub fn words(&self) -> String {
        let text = String::from_utf8_lossy(self.text().trim_ascii()).into_owned();
        quick_xml::escape::unescape(&text).map_or_else(|_| text.clone(), Cow::into_owned)
    }

    #[cold]
    pub fn fault(&self, cause: impl Display) -> Error {
        Error::in_text(&self.document.text, self.element().offset, cause).in_file(&self.document.path)
    }

    /// Gives a fault this element's place, unless it has one in this file.
    pub fn own(&self, fault: Error) -> Error {
        match fault {
            Error::Failed(failure) if failure.file.as_ref() != Some(&self.document.path) => self.fault(failure),
            placed => placed,
        }
    }
}

/// Hand-written files name their sizes and HDF5 files once, as in `<!ENTITY Heavy "run.h5">`.
fn with_entities_replaced(text: Vec<u8>, budget: &Budget) -> Result<Vec<u8>> {
    let prolog = &text[..memchr::memmem::find(&text, b"<Xdmf").unwrap_or(0)];
    let declaration = |at: usize| {
        let rest = prolog[at + "<!ENTITY".len()..].trim_ascii_start();
        let (name, rest) = rest.split_at(rest.iter().position(u8::is_ascii_whitespace)?);
        // One that stands for another file has no quote here, and is left alone.
        let (&quote, rest) = rest.trim_ascii_start().split_first().filter(|(quote, _)| b"\"'".contains(quote))?;
        Some((name, &rest[..memchr::memchr(quote, rest)?]))
    };
    let entities: HashMap<_, _> =
        memchr::memmem::find_iter(prolog, b"<!ENTITY").take(1024).filter_map(declaration).collect();
    if entities.is_empty() {
        return Ok(text);
    }
    fn replace(
        text: &[u8],
        entities: &HashMap<&[u8], &[u8]>,
        depth: usize,
        all: &mut Vec<u8>,
        budget: &Budget,
    ) -> Result<()> {
        budget.spend(text.len().max(1 << 8), 1)?;
        let mut pieces = text.split(|&byte| byte == b'&');
        all.extend(pieces.next().unwrap_or_default());
        for piece in pieces {
            match memchr::memchr(b';', piece)
                .and_then(|end| Some((entities.get(&piece[..end]).filter(|_| depth < 4)?, end)))
            {
                Some((value, end)) => {
                    replace(value, entities, depth + 1, all, budget)?;
                    all.extend(&piece[end + 1..]);
                }
                None => all.extend(b"&".iter().chain(piece)),
            }
        }
        Ok(())
    }
    let mut all = prolog.to_vec();
    replace(&text[prolog.len()..], &entities, 0, &mut all, budget).map(|()| all)
}

/// The files of one result, each opened once.
pub struct Files {
    pub document: Node,
    search_folders: Vec<PathBuf>,
    documents: Mutex<HashMap<PathBuf, Node>>,
    /// What a path selects in a document. Every step of a series repeats the same one.
    selections: Mutex<HashMap<(usize, String), Vec<Node>>>,
    heavy: Mutex<HashMap<PathBuf, Group>>,
    named: Mutex<Vec<PathBuf>>,
}

impl Files {
    pub fn open(source: &Source, context: &ReadContext, budget: &Budget) -> Result<Self> {
        let document = Node::read(source, budget)?;
        let (documents, selections, heavy, named) = Default::default();
        Ok(Self { document, search_folders: context.search_folders.clone(), documents, selections, heavy, named })
    }

    pub fn path(&self) -> &Path {
        &self.document.document.path
    }

    /// The files that have been found since this was last asked.
    pub fn take_named(&self) -> Vec<PathBuf> {
        let mut named = std::mem::take(&mut *lock(&self.named));
        named.sort();
        named.dedup();
        named
    }

    /// The local file that an element names.
    pub fn find(&self, node: &Node, name: &str) -> Result<PathBuf> {
        let mut context = ReadContext::default();
        context.search_folders.clone_from(&self.search_folders);
        let path = SideFiles::new(self.path(), &context).find_from(&node.document.path, name);
        let path = path.ok_or_else(|| node.fault(format_args!("the file {name:?} was not found")))?;
        lock(&self.named).push(path.clone());
        Ok(path)
    }

    pub fn hdf5(&self, node: &Node, name: &str) -> Result<Group> {
        /// A run may have a file for each step, and a process may keep only so many open.
        const MAX_OPEN: usize = 32;
        let path = self.find(node, name)?;
        if let Some(root) = lock(&self.heavy).get(&path) {
            return Ok(root.clone());
        }
        let root = Group::open(&Source::open(&path)?)?;
        let mut open = lock(&self.heavy);
        if open.len() >= MAX_OPEN {
            open.clear();
        }
        open.insert(path, root.clone());
        Ok(root)
    }

    /// An element's children that have one of `names`, with what is included or referred to in its place.
    pub fn children(&self, node: &Node, names: &[&str], budget: &Budget) -> Result<Vec<Node>> {
        let mut children = Vec::new();
        node.own_children().try_for_each(|child| self.add(child, names, 0, &mut children, budget))?;
        Ok(children)
    }

    fn add(&self, node: Node, names: &[&str], depth: usize, all: &mut Vec<Node>, budget: &Budget) -> Result<()> {
        // Elements that each include several others multiply, so each one met counts against the limit.
        budget.spend(1, 1 << 7)?;
        let targets = match (node.name(), node.attribute("Reference")) {
            _ if depth == MAX_DEPTH => return Err(node.fault("the references form a loop")),
            ("include", _) => {
                let document = match node.attribute("href").filter(|name| !name.is_empty()) {
                    Some(name) => self.included(&self.find(&node, name)?, budget)?,
                    None => Node { index: 0, ..node.clone() },
                };
                self.select(&document, node.attribute("xpointer").unwrap_or("/*"), &node, budget)?
            }
            (name, _) if !names.contains(&name) => return Ok(()),
            (_, Some(reference)) => {
                let path = if reference.eq_ignore_ascii_case("XML") { node.words() } else { reference.to_owned() };
                self.select(&Node { index: 0, ..node.clone() }, &path, &node, budget)?[..1].to_vec()
            }
            (_, None) => {
                all.push(node);
                return Ok(());
            }
        };
        targets.into_iter().try_for_each(|target| self.add(target, names, depth + 1, all, budget))
    }

    fn included(&self, path: &Path, budget: &Budget) -> Result<Node> {
        let key = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if let Some(document) = lock(&self.documents).get(&key) {
            return Ok(document.clone());
        }
        let document = Node::read(&Source::open(path)?, budget).map_err(|fault| fault.in_file(path))?;
        Ok(lock(&self.documents).entry(key).or_insert(document).clone())
    }

    /// The elements, at least one, that `asker` names by `path`.
    fn select(&self, document: &Node, path: &str, asker: &Node, budget: &Budget) -> Result<Vec<Node>> {
        let key = (document.identity().0, path.to_owned());
        if let Some(nodes) = lock(&self.selections).get(&key) {
            return Ok(nodes.clone());
        }
        let nodes = xpath::select(document, path, budget).map_err(|fault| asker.own(fault))?;
        if nodes.is_empty() {
            return Err(asker.fault(format_args!("{path:?} names no element")));
        }
        lock(&self.selections).insert(key, nodes.clone());
        Ok(nodes)
    }
}
