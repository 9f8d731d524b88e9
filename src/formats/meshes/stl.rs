//! STL, ASCII and binary, after 3D Systems' "StereoLithography Interface Specification".
//!
//! Facet normals are not read: they are often zero or stale, and follow from the corners.

use std::collections::HashMap;
use std::hash::Hash;

use glam::{DVec3, Vec3, Vec4};

use super::blocks::{BLOCK_BYTES, Lines, number, parse_in_order, report, without_byte_order_mark};
use super::builder::{ModelBuilder, check_size};
use super::color::to_bytes;
use super::points::{self, Points};
use super::weld::Welder;
use crate::base::{Error, Progress, Result};
use crate::data::{Model, ModelKind, Node, Warning};
use crate::formats::text::Scanner;
use crate::formats::{ReadContext, Source};

const HEADER_BYTES: usize = 84;
const FACET_BYTES: usize = 50;

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let start = |source: &Source| source.read_range(0, source.len().min(512));
    let header = start(source)?;
    let count = header.get(80..HEADER_BYTES).map(|bytes| u32::from_le_bytes(bytemuck::pod_read_unaligned(bytes)));
    // A binary header may hold anything, "solid" and byte order marks included. A count that fits the length tells.
    let fits = count.is_some_and(|count| HEADER_BYTES as u64 + u64::from(count) * FACET_BYTES as u64 == source.len());
    let text = if fits { None } else { Some(without_byte_order_mark(source)?) };
    let builder = match (text, count) {
        (Some(text), _) if is_text(&start(&text)?) => read_ascii(&text, &context.progress)?,
        (_, Some(count)) => read_binary(source, &header[..80], count.into(), &context.progress)?,
        (_, None) => return Err(Error::at_byte(source.len(), "the file ends within its header")),
    };
    if builder.faces.triangles.is_empty() {
        Err(Error::new("the file has no faces"))
    } else {
        builder.finish(ModelKind::Facets, &context.progress)
    }
}

/// Whether a file that starts like this is ASCII. A binary count below 150 million has a control character in it.
fn is_text(start: &[u8]) -> bool {
    let has = |word: &[u8]| start.windows(word.len()).any(|window| window.eq_ignore_ascii_case(word));
    (has(b"solid") || has(b"facet")) && start.iter().skip(80).all(|&byte| byte >= b'\t')
}

/// One block's corners, welded among themselves, which leaves less for the one thread that merges.
struct Corners<Point> {
    points: Vec<Point>,
    numbers: Vec<u32>,
}

impl<Point: Copy + Eq + Hash> Corners<Point> {
    fn new(corners: &[Point]) -> Self {
        let mut welder = Welder::with_capacity(corners.len());
        Self { numbers: welder.numbers(corners), points: welder.points }
    }

    /// The corners' numbers among all the points of `welder`.
    fn merge(self, welder: &mut Welder<Point>) -> Vec<u32> {
        let renumbered = welder.numbers(&self.points);
        self.numbers.into_iter().map(|number| renumbered[number as usize]).collect()
    }
}

fn read_binary(source: &Source, header: &[u8], declared: u64, progress: &Progress) -> Result<ModelBuilder> {
    let mut builder = ModelBuilder::default();
    let body = source.len() - HEADER_BYTES as u64;
    let held = body / FACET_BYTES as u64;
    if declared > held {
        return Err(Error::at_byte(80, format!("the header counts {declared} facets, but the file holds only {held}")));
    }
    // Exporters that stream their facets never come back to write the count.
    let count = if declared == 0 && body.is_multiple_of(FACET_BYTES as u64) { held } else { declared } as usize;
    check_size(0, count)?;
    if held > count as u64 {
        builder
            .warnings
            .push(Warning::new(format!("the file goes on after the {count} facets that its header counts")));
    }

    let per_block = BLOCK_BYTES / FACET_BYTES;
    let parse = |first: usize| {
        let offset = (HEADER_BYTES + first * FACET_BYTES) as u64;
        report(progress, source, offset)?;
        let bytes = source.read_range(offset, (per_block.min(count - first) * FACET_BYTES) as u64)?;
        let facets = bytes.as_chunks::<FACET_BYTES>().0;
        // Adding zero makes -0 and 0 the same point.
        let corners = |facet: &[u8; FACET_BYTES]| -> [f32; 9] {
            std::array::from_fn(|k| f32::from_le_bytes(facet[12..].as_chunks().0[k]) + 0.0)
        };
        let coordinates: Vec<_> = facets.iter().map(corners).collect();
        if let Some(facet) = coordinates.iter().position(|facet| !facet.iter().fold(true, |all, x| all & x.is_finite()))
        {
            return Err(Error::at_byte(offset + (facet * FACET_BYTES) as u64, points::NOT_FINITE));
        }
        let attributes: Vec<_> = facets.iter().map(|&[.., low, high]| u16::from_le_bytes([low, high])).collect();
        Ok((Corners::<[u32; 3]>::new(bytemuck::cast_slice(&coordinates)), attributes))
    };
    // A closed surface has half as many points as facets.
    let mut welder = Welder::with_capacity((count / 2).min(1 << 24));
    let mut attributes = Vec::new();
    parse_in_order((0..count).step_by(per_block).map(Ok), parse, |(corners, block_attributes)| {
        if block_attributes.iter().any(|&attribute| attribute != 0) {
            attributes.resize(builder.faces.triangles.len(), 0);
            attributes.extend(block_attributes);
        }
        builder.faces.triangles.extend_from_slice(corners.merge(&mut welder).as_chunks().0);
        Ok(())
    })?;
    (builder.origin, builder.positions) =
        Points::rebase(&welder.points, |bits| Vec3::from(bits.map(f32::from_bits)).as_dvec3());
    builder.end_run(None, None, false);
    if let Some(colors) = facet_colors(header, attributes, count) {
        builder.paint_faces(&colors);
    }
    Ok(builder)
}

/// The colours that two programs keep in the facets' spare bytes, five bits a channel.
///
/// Materialise Magics says `COLOR=` in the header, has red lowest, and clears the top bit of a facet with its own colour.
/// VisCAM and SolidView have blue lowest, and set it.
fn facet_colors(header: &[u8], mut attributes: Vec<u16>, count: usize) -> Option<Vec<[u8; 4]>> {
    let magics = memchr::memmem::find(header, b"COLOR=").and_then(|at| header[at + 6..].first_chunk::<3>());
    let has_color = |attribute: u16| (attribute >> 15 == 0) == magics.is_some();
    // Bytes that are the same throughout are more likely padding than paint.
    if attributes.is_empty() || attributes.iter().all(|&attribute| attribute == attributes[0]) && magics.is_none() {
        return None;
    }
    attributes.resize(count, 0);
    let plain = magics.map_or([204, 204, 204, 255], |&[red, green, blue]| [red, green, blue, 255]);
    let color = |&attribute: &u16| {
        let shifts = if magics.is_some() { [0, 5, 10] } else { [10, 5, 0] };
        let [red, green, blue] = shifts.map(|shift| f32::from(attribute >> shift & 31) / 31.0);
        if has_color(attribute) { to_bytes(Vec4::new(red, green, blue, 1.0)) } else { plain }
    };
    (magics.is_some() || attributes.iter().any(|&attribute| has_color(attribute)))
        .then(|| attributes.iter().map(color).collect())
}

/// A keyword that ends or begins something, after so many of its block's corners.
struct Mark {
    corners_before: usize,
    line: u64,
    kind: MarkKind,
}

enum MarkKind {
    Solid(String),
    EndLoop,
    EndSolid,
}

fn parse_ascii(scanner: &mut Scanner, mut line: u64) -> Result<(Corners<[u64; 3]>, Vec<Mark>)> {
    let (mut corners, mut marks) = (Vec::new(), Vec::new());
    while !scanner.rest().is_empty() {
        let mut mark = |kind| marks.push(Mark { corners_before: corners.len(), line, kind });
        let before = *scanner;
        let Some(word) = scanner.word_in_line() else {
            scanner.line();
            line += 1;
            continue;
        };
        let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
        if is("vertex") {
            let mut coordinate = || number(scanner).ok_or_else(|| scanner.expected("a number"));
            let point = DVec3::new(coordinate()?, coordinate()?, coordinate()?) + 0.0;
            if !points::is_finite(point) {
                return Err(scanner.fault(points::NOT_FINITE));
            }
            corners.push(point.to_array().map(f64::to_bits));
        } else if is("endloop") || is("endfacet") {
            mark(MarkKind::EndLoop);
        } else if is("normal") || is("color") {
            for _ in 0..3 {
                scanner.word_in_line();
            }
        } else if is("solid") || is("endsolid") || is("end") {
            let rest = scanner.rest();
            let rest = &rest[..memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())];
            // The name runs to the end of the line, unless the whole solid is on it.
            let name = &rest[..memchr::memmem::find(rest, b"facet normal").unwrap_or(rest.len())];
            scanner.bytes(name.len());
            mark(match name.trim_ascii() {
                name if is("solid") => MarkKind::Solid(String::from_utf8_lossy(name).into()),
                name if is("endsolid") || name.to_ascii_lowercase().starts_with(b"solid") => MarkKind::EndSolid,
                _ => MarkKind::EndLoop,
            });
        } else if !(is("facet") || is("outer") || is("loop")) {
            return Err(before.expected("a keyword such as facet or vertex"));
        }
    }
    Ok((Corners::new(&corners), marks))
}

fn read_ascii(source: &Source, progress: &Progress) -> Result<ModelBuilder> {
    let (mut builder, mut welder) = (ModelBuilder::default(), Welder::with_capacity(0));
    let (mut ring, mut node, mut nodes_by_name) = (Vec::new(), None, HashMap::new());
    let (mut last_line, mut is_closed) = (1, false);
    let parse = |lines: Lines| lines.scan(|scanner| parse_ascii(scanner, lines.first_line));
    parse_in_order(Lines::blocks(source, 0, 1, progress), parse, |(corners, marks)| {
        let (mut vertices, mut taken) = (corners.merge(&mut welder).into_iter(), 0);
        for Mark { corners_before, line, kind } in marks {
            ring.extend(vertices.by_ref().take(corners_before - taken));
            match ring.len() {
                0 => {}
                1 | 2 => return Err(Error::at_line(line, "a facet has fewer than three vertices")),
                _ => builder.faces.push(&ring),
            }
            ring.clear();
            (taken, last_line, is_closed) = (corners_before, line, matches!(kind, MarkKind::EndSolid));
            if let MarkKind::Solid(name) = kind {
                builder.end_run(node, None, false);
                let name = if name.is_empty() { format!("Solid {}", builder.nodes.len() + 1) } else { name };
                node = Some(*nodes_by_name.entry(name).or_insert_with_key(|name| {
                    builder.nodes.push(Node { name: name.clone(), parent: None });
                    builder.nodes.len() - 1
                }));
            }
        }
        ring.extend(vertices);
        check_size(welder.points.len(), builder.faces.triangles.len())
    })?;
    if !is_closed || !ring.is_empty() {
        return Err(Error::at_line(last_line, "the file ends early, with no endsolid"));
    }
    builder.end_run(node, None, false);
    (builder.origin, builder.positions) = Points::rebase(&welder.points, |bits| bits.map(f64::from_bits).into());
    Ok(builder)
}
