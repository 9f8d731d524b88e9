//! The nodes and elements of a Gmsh file.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::super::input::Input;
use super::super::numbers::Scalar;
use super::groups::{Groups, Key};
use super::kinds::Kind;
use crate::base::Result;
use crate::data::cells::{Elements, cell_type};

/// The indices of things that the file numbers as it likes.
pub struct Tags {
    /// Indices plus one, for the tags below `dense_limit`.
    dense: Vec<u32>,
    dense_limit: u64,
    sparse: FxHashMap<u64, u32>,
}

impl Tags {
    fn new(file_len: usize) -> Self {
        Self { dense: Vec::new(), dense_limit: file_len as u64 / 8, sparse: FxHashMap::default() }
    }

    fn insert(&mut self, tag: u64, index: usize) {
        if tag < self.dense_limit {
            self.dense.resize(self.dense.len().max(tag as usize + 1), 0);
            self.dense[tag as usize] = index as u32 + 1;
        } else {
            self.sparse.insert(tag, index as u32);
        }
    }

    #[inline]
    pub fn index(&self, tag: u64) -> Option<u32> {
        if tag < self.dense_limit {
            self.dense.get(tag as usize)?.checked_sub(1)
        } else {
            self.sparse.get(&tag).copied()
        }
    }
}

pub struct Mesh {
    pub coordinates: Vec<f64>,
    pub node_tags: Tags,
    pub elements: Elements,
    pub element_tags: Tags,
    /// Gmsh's type of each element.
    element_types: Vec<u8>,
    pub node_labels: Vec<i64>,
    pub element_labels: Vec<i64>,
    pub groups: Groups,
    /// How many elements the sections before this one had.
    earlier_elements: usize,
}

impl Mesh {
    pub fn new(file_len: usize) -> Self {
        Self {
            coordinates: Vec::new(),
            node_tags: Tags::new(file_len),
            elements: Elements::default(),
            element_tags: Tags::new(file_len),
            element_types: Vec::new(),
            node_labels: Vec::new(),
            element_labels: Vec::new(),
            groups: Groups::default(),
            earlier_elements: 0,
        }
    }

    pub fn kind(&self, cell: usize) -> Kind {
        Kind::of(self.element_types[cell].into()).expect("only known types are kept")
    }

    fn add_node(&mut self, tag: u64, position: &[f64], place: &Input) -> Result<()> {
        if !position.iter().all(|coordinate| coordinate.is_finite()) {
            return Err(place.fault(format!("node {tag} has a coordinate that is not finite")));
        }
        // Gmsh writes the mesh again with each view that it appends.
        if self.node_tags.index(tag).is_none() {
            self.node_tags.insert(tag, self.node_labels.len());
            self.node_labels.push(tag as i64);
            self.coordinates.extend(position);
        }
        Ok(())
    }

    fn add_element(
        &mut self,
        tag: u64,
        (number, kind): (u8, Kind),
        key: Key,
        nodes: &[u64],
        place: &Input,
    ) -> Result<()> {
        if self.earlier_elements > 0
            && self.element_tags.index(tag).is_some_and(|cell| (cell as usize) < self.earlier_elements)
        {
            return Ok(());
        }
        for node in kind.nodes() {
            let missing = || place.fault(format!("element {tag} has the node {}, which the file lacks", nodes[node]));
            self.elements.connectivity.push(self.node_tags.index(nodes[node]).ok_or_else(missing)?);
        }
        if self.elements.connectivity.len() >= u32::MAX as usize {
            return Err(place.fault(format!("the elements have more than {} nodes in all", u32::MAX)));
        }
        self.element_tags.insert(tag, self.element_types.len());
        self.elements.push(kind.cell_type, []);
        self.element_types.push(number);
        self.groups.add(self.element_labels.len() as u32, key);
        self.element_labels.push(tag as i64);
        Ok(())
    }

    /// Format 2. A parametric node also has its entity and its place on that.
    pub fn read_node_list(&mut self, input: &mut Input, is_parametric: bool) -> Result<()> {
        let count = input.count("the number of nodes")?;
        input.end_heading();
        for _ in 0..count {
            let tag = input.number(Scalar::I32, "a node's number")?;
            let mut coordinate = || input.number(Scalar::F64, "a node's coordinate");
            self.add_node(tag, &[coordinate()?, coordinate()?, coordinate()?], input)?;
            if is_parametric {
                let dimension: u32 = input.number(Scalar::I32, "an entity's dimension")?;
                input.number::<u32>(Scalar::I32, "an entity's number")?;
                input.array::<f64>(Scalar::F64, dimension as usize % 3, "a node's parameters")?;
            }
        }
        Ok(())
    }

    /// Format 2. In binary, a header gives the type and tag count of a run of elements.
    pub fn read_element_list(&mut self, input: &mut Input) -> Result<()> {
        let mut left = input.count("the number of elements")?;
        input.end_heading();
        self.earlier_elements = self.element_types.len();
        let mut nodes = Vec::new();
        let (mut group_of_entity, mut has_several_groups) = (FxHashMap::default(), false);
        while left > 0 {
            let tag_in_text =
                if input.is_binary { None } else { Some(input.number(Scalar::I32, "an element's number")?) };
            let kind = element_kind(input)?;
            let run: u32 = if input.is_binary { input.number(Scalar::I32, "a number of elements")? } else { 1 };
            let tag_count: u32 = input.number(Scalar::I32, "a number of tags")?;
            left = left.checked_sub(run as usize).ok_or_else(|| input.fault("there are more elements than stated"))?;
            for _ in 0..run {
                let tag = tag_in_text.map_or_else(|| input.number(Scalar::I32, "an element's number"), Ok)?;
                let mut tags = [0_u32; 3];
                for index in 0..tag_count as usize {
                    tags[index.min(2)] = input.number(Scalar::I32, "an element's tag")?;
                }
                let [group, entity, _] = tags;
                has_several_groups |= *group_of_entity.entry((kind.0, entity)).or_insert(group) != group;
                nodes.clear();
                for _ in 0..kind.1.node_count {
                    nodes.push(input.number(Scalar::I32, "an element's node")?);
                }
                self.add_element(tag, kind, (kind.1.dimension, group), &nodes, input)?;
            }
        }
        if has_several_groups {
            self.merge_copies();
        }
        Ok(())
    }

    /// Format 4.1, whose counts and tags are stored as `size`.
    pub fn read_node_blocks(&mut self, input: &mut Input, size: Scalar) -> Result<()> {
        each_block(input, size, "nodes", |input, (dimension, _)| {
            let is_parametric = input.number::<u32>(Scalar::I32, "0 or 1")? != 0;
            let count = input.number::<u64>(size, "the number of nodes in a block")? as usize;
            let block = *input;
            let tags: Vec<u64> = input.array(size, count, "a block of node numbers")?;
            let stride = 3 + if is_parametric { dimension.min(3) as usize } else { 0 };
            let rows: Vec<f64> = input.array(Scalar::F64, count * stride, "a block of coordinates")?;
            tags.iter().zip(rows.chunks(stride)).try_for_each(|(&tag, row)| self.add_node(tag, &row[..3], &block))?;
            Ok(count)
        })
    }

    /// Format 4.1.
    pub fn read_element_blocks(&mut self, input: &mut Input, size: Scalar) -> Result<()> {
        /// Bounds the memory that wide tags take before they become indices.
        const BATCH: usize = 1 << 16;
        self.earlier_elements = self.element_types.len();
        each_block(input, size, "elements", |input, entity| {
            let kind = element_kind(input)?;
            let count = input.number::<u64>(size, "the number of elements in a block")? as usize;
            let block = *input;
            let stride = 1 + kind.1.node_count;
            for first in (0..count).step_by(BATCH) {
                let rows: Vec<u64> = input.array(size, BATCH.min(count - first) * stride, "a block of elements")?;
                rows.chunks(stride).try_for_each(|row| self.add_element(row[0], kind, entity, &row[1..], &block))?;
            }
            Ok(count)
        })
    }

    /// Format 2 repeats an element for each physical group that it is in, and the copies' faces would cancel its own.
    /// Data may name any copy.
    fn merge_copies(&mut self) {
        let mut order: Vec<_> = (self.earlier_elements..self.element_types.len()).collect();
        let identity = |cell: usize| (self.element_types[cell], self.elements.nodes(cell));
        order.par_sort_by_key(|&cell| identity(cell));
        let repeated: Vec<_> =
            order.chunk_by(|&a, &b| identity(a) == identity(b)).filter(|same| same.len() > 1).collect();
        for same in repeated {
            for &copy in &same[1..] {
                self.elements.types[copy] = cell_type::EMPTY;
                self.element_tags.insert(self.element_labels[copy] as u64, same[0]);
                self.groups.add_copy(same[0] as u32, copy as u32);
            }
        }
    }
}

fn element_kind(input: &mut Input) -> Result<(u8, Kind)> {
    let number = input.number(Scalar::I32, "an element type")?;
    let kind = Kind::of(number)
        .ok_or_else(|| input.fault(format!("the element type {number} is not one that Drape reads")))?;
    Ok((number as u8, kind))
}

/// Reads a section of format 4.1. `read_block` gets the entity, and tells how many things it read.
fn each_block(
    input: &mut Input,
    size: Scalar,
    things: &str,
    mut read_block: impl FnMut(&mut Input, Key) -> Result<usize>,
) -> Result<()> {
    input.end_heading();
    let header: Vec<u64> = input.array(size, 4, "the section's header")?;
    let heading = *input;
    let mut count = 0;
    for _ in 0..header[0] {
        let dimension = input.number(Scalar::I32, "an entity's dimension")?;
        let entity = input.number(Scalar::I32, "an entity's number")?;
        count += read_block(input, (dimension, entity))? as u64;
    }
    if count != header[1] {
        return Err(heading.fault(format!("the section should have {} {things}, but has {count}", header[1])));
    }
    Ok(())
}
