//! XDMF 2 and 3, as "XDMF Model and Format" at xdmf.org describes them.

mod attributes;
mod document;
mod grid;
mod item;
mod mesh;
mod xpath;

use std::collections::BTreeMap;

use self::document::{Files, MAX_DEPTH, Node};
use self::grid::Shape;
use self::item::Item;
use self::mesh::Mesh;
use super::budget::Budget;
use super::steps::{self, Latest, State};
use crate::base::Result;
use crate::data::{Model, Step};
use crate::formats::{ReadContext, Source};

/// A uniform grid.
struct Leaf {
    grid: Node,
    time: Option<f64>,
    /// The temporal collection that it is in, counted from 1.
    series: usize,
}

/// The walk through a file's collections.
struct Walk<'a> {
    files: &'a Files,
    budget: &'a Budget,
    leaves: Vec<Leaf>,
    series_count: usize,
    has_times: bool,
}

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let budget = Budget::new(&context.progress);
    let files = Files::open(source, context, &budget)?;
    let mut walk = Walk { files: &files, budget: &budget, leaves: Vec::new(), series_count: 0, has_times: false };
    walk.visit(&files.document, None, 0, 0)?;
    let Walk { leaves, series_count, has_times, .. } = walk;
    if leaves.is_empty() {
        return Err("there is no Grid within an Xdmf and a Domain element".into());
    }
    let Schedule { times, always } = Schedule::of(&leaves, series_count);
    let step =
        |(step, &(time, _)): (usize, &(f64, _))| if has_times { Step::at_time(time) } else { steps::numbered(step) };
    let (steps, latest) = (times.iter().enumerate().map(step).collect(), Latest::default());
    steps::open(source.path(), steps, Vec::new(), context, move |step, context| {
        let budget = Budget::new(&context.progress);
        let mut shown: Vec<_> =
            always.iter().chain(times.get(step).into_iter().flat_map(|(_, own)| own)).copied().collect();
        shown.sort_unstable();
        let grids: Vec<_> = shown.iter().map(|&leaf| &leaves[leaf].grid).collect();
        let shapes = grids.iter().map(|grid| Shape::of(&files, grid, &budget)).collect::<Result<Vec<_>>>()?;
        let keys: Vec<_> = shapes.iter().map(Shape::key).collect();
        let mesh = latest.get_or_read(keys.clone(), || Mesh::read(&files, &grids, &shapes, &keys, &budget))?;
        let mut state = State::new(&mesh.joined.mesh, Vec::new());
        state.fields = attributes::fields(&files, &grids, &mesh, &mut state.warnings, &budget)?;
        files.take_named().iter().for_each(|path| context.remember(path));
        Ok(state)
    })
}

/// Which leaves show when. Writers give each field a series of its own, so a step is a time and not a grid.
struct Schedule {
    times: Vec<(f64, Vec<usize>)>,
    always: Vec<usize>,
}

impl Schedule {
    fn of(leaves: &[Leaf], series_count: usize) -> Self {
        let (mut first_times, mut changes) = (vec![None; series_count + 1], vec![false; series_count + 1]);
        for (series, time) in leaves.iter().filter_map(|leaf| Some((leaf.series, leaf.time?))) {
            changes[series] |= *first_times[series].get_or_insert(time) != time;
        }
        // A field that was written once, beside others that change, holds throughout.
        let any_changes = changes.contains(&true);
        let (mut times, mut always) = (BTreeMap::new(), Vec::new());
        for (index, leaf) in leaves.iter().enumerate() {
            match leaf.time.filter(|_| changes[leaf.series] || !any_changes) {
                // Adding zero makes -0 and 0 the same.
                Some(time) => times.entry((time + 0.0).to_bits()).or_insert((time, Vec::new())).1.push(index),
                None => always.push(index),
            }
        }
        let mut times: Vec<_> = times.into_values().collect();
        times.sort_by(|a, b| a.0.total_cmp(&b.0));
        Self { times, always }
    }
}

impl Walk<'_> {
    fn visit(&mut self, node: &Node, time: Option<f64>, mut series: usize, depth: usize) -> Result<()> {
        if depth == MAX_DEPTH {
            return Err(node.fault("the Grids include each other in a loop"));
        }
        self.budget.spend(1, 1 << 9)?;
        let children = self.files.children(node, &["Xdmf", "Domain", "Grid", "Time", "Topology"], self.budget)?;
        let times = children.iter().find(|child| child.name() == "Time").map(|time| self.times(time)).transpose()?;
        let times = times.unwrap_or_default();
        self.has_times |= !times.is_empty();
        let grids: Vec<_> = children.iter().filter(|child| !matches!(child.name(), "Time" | "Topology")).collect();
        let is_temporal = node.keyword(&["CollectionType"], "") == "TEMPORAL";
        if node.name() == "Grid" && grids.is_empty() {
            // An empty collection has no Topology, and nor has a subset of another grid.
            if children.iter().any(|child| child.name() == "Topology")
                || node.keyword(&["GridType"], "UNIFORM") == "UNIFORM"
            {
                self.leaves.push(Leaf { grid: node.clone(), time: times.first().copied().or(time), series });
            }
            return Ok(());
        }
        if is_temporal {
            self.series_count += 1;
            series = self.series_count;
        }
        for (index, grid) in grids.into_iter().enumerate() {
            let own = if is_temporal {
                Some(times.get(index).copied().unwrap_or(index as f64))
            } else {
                times.first().copied()
            };
            self.visit(grid, own.or(time), series, depth + 1)?;
        }
        Ok(())
    }

    /// The time of a grid, or those of a collection's grids.
    fn times(&self, node: &Node) -> Result<Vec<f64>> {
        let mut times: Vec<f64> = match node.attribute("Value") {
            Some(value) => {
                vec![value.parse().map_err(|_| node.fault(format_args!("the time {value:?} is not a number")))?]
            }
            None => Item::only(self.files, node, self.budget)?.read(self.budget)?,
        };
        if let ([start, stride, count], "HYPERSLAB") = (&times[..], node.keyword(&["TimeType", "Type"], "").as_str()) {
            self.budget.spend(*count as usize, size_of::<f64>())?;
            times = (0..*count as usize).map(|index| start + stride * index as f64).collect();
        }
        if times.iter().all(|time| time.is_finite()) { Ok(times) } else { Err(node.fault("a time is not finite")) }
    }
}
