//! VTKHDF, as the "VTKHDF format specification" in VTK's documentation describes it.

mod block;
mod pieces;

use std::collections::HashMap;
use std::ops::Range;

use self::block::{Block, Extent};
use super::assemble::{self, Joined, Sets, Slab};
use super::budget::{Budget, deferred};
use super::groups::Groups;
use super::steps::{self, Latest, State};
use super::store::Stored;
use super::store::hdf5::Group;
use crate::base::{Error, Result};
use crate::data::{Field, Location, Model, SetKind};
use crate::formats::limits::MAX_NESTING;
use crate::formats::results::dataset::{Array, Role};
use crate::formats::results::ghosts;
use crate::formats::{ReadContext, Source};

const GHOSTS: &str = "vtkGhostType";

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let budget = Budget::new(&context.progress);
    let root = Group::open(source)?.group("VTKHDF")?.ok_or("it is an HDF5 file, but has no group VTKHDF")?;
    if let Some(&[major, minor]) = root.numbers("Version").as_deref().filter(|version| version.first() > Some(&2.0)) {
        return Err(format!("it is of version {major}.{minor}, and Drape reads versions 1 and 2").into());
    }
    let blocks = match root.text("Type").as_deref() {
        Some("MultiBlockDataSet" | "PartitionedDataSetCollection") => blocks(&root, &budget)?,
        _ => vec![Block::open(String::new(), root, &budget)?],
    };
    let steps = blocks.iter().map(|block| &block.steps).max_by_key(|steps| steps.len()).cloned().unwrap_or_default();
    let (path, latest) = (source.path().to_owned(), Latest::default());
    steps::open(source.path(), steps, Vec::new(), context, move |step, context| {
        let budget = Budget::new(&context.progress);
        let extents = blocks.iter().map(|block| block.extent(step, &budget).map_err(|fault| block.group.own(fault)));
        let extents = extents.collect::<Result<Vec<_>>>()?;
        let mesh = latest.get_or_read(extents.clone(), || Mesh::read(&blocks, &extents, &budget))?;
        let mut state = State::new(&mesh.joined.mesh, Vec::new());
        let mut fields = Groups::new();
        for (number, block) in blocks.iter().enumerate() {
            for location in [Location::Point, Location::Cell] {
                let span = mesh.span(number, location);
                for array in block.arrays(location, step, &extents[number], span.len(), &mut state.mesh, &budget)? {
                    fields.of((array.name, location, array.components)).push((span.clone(), array.values, array.role));
                }
            }
        }
        for ((name, location, components), parts) in fields.all {
            let (count, role) = (state.mesh.count(location), parts[0].2);
            let values = deferred(&path, move |budget| {
                let slab = |(span, values, _): &(Range<usize>, Stored, _)| {
                    Ok(Slab::new(span.clone(), 0..components, values.numbers(budget)?))
                };
                assemble::gather(
                    count,
                    components,
                    f32::NAN,
                    &parts.iter().map(slab).collect::<Result<Vec<_>>>()?,
                    budget,
                )
            });
            let role = if name.starts_with("vtkOriginal") { Role::Identifiers } else { role };
            state.mesh.arrays.push(Array { field: Field::new(name, location, components, values), role });
        }
        if state.mesh.arrays.iter().any(|array| array.field.name == GHOSTS) {
            ghosts::apply(&mut state.mesh, &budget.allowance)?;
        }
        Ok(state)
    })
}

/// The blocks of a composite file, named as its assembly names them.
fn blocks(root: &Group, budget: &Budget) -> Result<Vec<Block>> {
    let mut names = HashMap::new();
    let mut open: Vec<_> = root.group("Assembly")?.map(|group| (group, 0)).into_iter().collect();
    while let Some((group, depth)) = open.pop() {
        for name in group.members()?.0 {
            budget.spend(1, 1 << 12)?;
            let Some(member) = group.group(&name)? else { continue };
            let is_new = !names.contains_key(&member.identity());
            let order = names.len();
            names.entry(member.identity()).or_insert((order, name));
            if is_new && depth < MAX_NESTING && member.text("Type").is_none() {
                open.push((member, depth + 1));
            }
        }
    }
    let mut blocks = Vec::new();
    for own_name in root.members()?.0.into_iter().filter(|name| name != "Assembly") {
        // A block without a type is an empty one.
        if let Some(group) = root.group(&own_name)?.filter(|group| group.text("Type").is_some()) {
            let (order, name) = names.get(&group.identity()).cloned().unwrap_or((usize::MAX, own_name));
            blocks.push((order, Block::open(name, group, budget)?));
        }
    }
    blocks.sort_by_key(|&(order, _)| order);
    Ok(blocks.into_iter().map(|(_, block)| block).collect())
}

struct Mesh {
    joined: Joined,
    /// The pieces of each block.
    blocks: Vec<Range<usize>>,
}

impl Mesh {
    fn read(blocks: &[Block], extents: &[Extent], budget: &Budget) -> Result<Self> {
        let (mut all, mut ranges) = (Vec::new(), Vec::new());
        for (block, extent) in blocks.iter().zip(extents) {
            let start = all.len();
            all.extend(pieces::read(block, extent, budget).map_err(|fault: Error| block.group.own(fault))?);
            ranges.push(start..all.len());
        }
        let mut mesh = Self { joined: Joined::new(all, budget)?, blocks: ranges };
        let mut sets = Sets::default();
        for (number, block) in blocks.iter().enumerate().filter(|(_, block)| !block.name.is_empty()) {
            sets.add(&block.name, "block", SetKind::Block, assemble::run_members(mesh.span(number, Location::Cell)));
        }
        mesh.joined.mesh.sets = sets.all;
        Ok(mesh)
    }

    /// A block's tuples in a field of the whole.
    fn span(&self, block: usize, location: Location) -> Range<usize> {
        match self.blocks[block].clone() {
            pieces if pieces.is_empty() => 0..0,
            pieces => self.joined.span(pieces.start, location).start..self.joined.span(pieces.end - 1, location).end,
        }
    }
}
