//! The elements of an XML file, with their text left where it is.

use std::ops::Range;

use quick_xml::events::{BytesStart, Event};

use crate::base::{Error, Result};
use crate::formats::limits::MAX_NESTING;

#[derive(Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The first text that is not blank.
    pub text: Range<usize>,
    /// Where its start tag is.
    pub offset: usize,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn new(tag: &BytesStart, offset: usize) -> Result<Self, quick_xml::Error> {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let mut attributes = Vec::new();
        // The check for repeated names is quadratic.
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute?;
            let value = text(&attribute.value);
            // Writers that print their XML leave a bare & in names.
            let unescaped = quick_xml::escape::unescape(&value).map_or_else(|_| value.clone(), Into::into);
            attributes.push((text(attribute.key.as_ref()), unescaped));
        }
        Ok(Self { name: text(tag.name().as_ref()), attributes, offset, ..Self::default() })
    }
}

/// The root element, which also ends at the start tag of an AppendedData element, since what follows is no XML.
pub fn parse(text: &[u8]) -> Result<Element> {
    let mark = text.len() - super::super::input::without_mark(text).len();
    let mut reader = quick_xml::Reader::from_reader(&text[mark..]);
    let mut open: Vec<Element> = Vec::new();
    loop {
        let start = mark + reader.buffer_position() as usize;
        let malformed = |error: quick_xml::Error| Error::in_text(text, start, error);
        let mut closed = 0;
        match reader.read_event().map_err(malformed)? {
            Event::Start(_) if open.len() == MAX_NESTING => {
                return Err(Error::in_text(text, start, format!("elements nest more than {MAX_NESTING} deep")));
            }
            Event::Start(tag) => {
                let mut element = Element::new(&tag, start).map_err(malformed)?;
                if element.name == "AppendedData" {
                    element.text.start = mark + reader.buffer_position() as usize;
                    closed = open.len() + 1;
                }
                open.push(element);
            }
            Event::Empty(tag) => {
                open.push(Element::new(&tag, start).map_err(malformed)?);
                closed = 1;
            }
            Event::End(_) => closed = 1,
            Event::Text(content) if !content.trim_ascii().is_empty() => {
                if let Some(element) = open.last_mut().filter(|element| element.text.is_empty()) {
                    element.text = start..start + content.len();
                }
            }
            Event::Eof => {
                let name = open.last().map_or("VTKFile", |element| &element.name);
                return Err(Error::in_text(text, start, format!("the file ends before </{name}>")));
            }
            _ => {}
        }
        for _ in 0..closed {
            let element = open.pop().ok_or_else(|| Error::in_text(text, start, "an end tag has no start tag"))?;
            match open.last_mut() {
                Some(parent) => parent.children.push(element),
                None => return Ok(element),
            }
        }
    }
}
