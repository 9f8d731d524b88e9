//! The nodes and elements of an frd file, which name each other by labels.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use rayon::prelude::*;

use super::index::Records;
use super::records;
use crate::base::Result;
use crate::data::cells::Elements;
use crate::data::{Labels, Members, NamedSet, SetKind};
use crate::formats::Source;
use crate::formats::results::dataset::{self, Coordinates, DataSet};
use crate::formats::results::solvers::assemble::{self, Sets};
use crate::formats::results::solvers::budget::Budget;

/// Where the node or element with each label is.
pub struct Places {
    /// Labels and their places, by label.
    sorted: Vec<(u32, u32)>,
    /// The place of each label from the lowest, unless the labels lie far apart.
    table: Option<Vec<u32>>,
}

impl Places {
    fn new(labels: &[u32]) -> Self {
        let mut sorted: Vec<_> = labels.iter().copied().zip(0..).collect();
        sorted.par_sort_unstable();
        let table = sorted.first().zip(sorted.last()).and_then(|(&(lowest, _), &(highest, _))| {
            let span = Some((highest - lowest) as usize).filter(|&span| span < 8 * labels.len())?;
            let mut table = vec![u32::MAX; span + 1];
            sorted.iter().for_each(|&(label, place)| table[(label - lowest) as usize] = place);
            Some(table)
        });
        Self { sorted, table }
    }

    pub fn len(&self) -> usize {
        self.sorted.len()
    }

    #[inline]
    pub fn of(&self, label: u32) -> Option<u32> {
        match &self.table {
            Some(table) => {
                table.get(label.checked_sub(self.sorted[0].0)? as usize).copied().filter(|&at| at != u32::MAX)
            }
            None => self.between(label, label).last().map(|&(_, place)| place),
        }
    }

    /// The labels from `first` to `last` that exist, and their places.
    pub fn between(&self, first: u32, last: u32) -> &[(u32, u32)] {
        let from = &self.sorted[self.sorted.partition_point(|&(label, _)| label < first)..];
        &from[..from.partition_point(|&(label, _)| label <= last)]
    }
}

pub struct Numbering {
    pub nodes: Places,
    pub elements: Places,
    /// That of each element.
    materials: Vec<i32>,
}

impl Numbering {
    /// A block for each material, if there are several.
    pub fn material_sets(&self, names: &HashMap<i32, String>) -> Vec<NamedSet> {
        let mut sets = Sets::default();
        if self.materials.iter().any(|&material| material != self.materials[0]) {
            let mut cells = BTreeMap::<_, Vec<_>>::new();
            self.materials.iter().zip(0..).for_each(|(material, cell)| cells.entry(material).or_default().push(cell));
            for (material, cells) in cells {
                let name = names.get(material).cloned().unwrap_or_else(|| format!("Material {material}"));
                sets.add(&name, "material", SetKind::Block, Members::of_cells(cells));
            }
        }
        sets.all
    }
}

pub fn read(source: &Source, nodes: &[Records], elements: &[Records], budget: &Budget) -> Result<(DataSet, Numbering)> {
    let (mut node_labels, mut coordinates) = (Vec::new(), Vec::<f64>::new());
    for block in nodes {
        for run in records::read_values::<f64>(source, block, 3, budget)? {
            node_labels.extend(run.labels);
            coordinates.extend(run.values);
        }
    }
    let nodes = Places::new(&node_labels);
    budget.progress.report(0.3)?;

    let (mut element_labels, mut materials, mut cells) = (Vec::new(), Vec::new(), Elements::default());
    for block in elements {
        let mut runs = records::read_elements(source, block, budget)?;
        runs.par_iter_mut().try_for_each(|run| -> Result<()> {
            for (corner, node) in run.cells.connectivity.iter_mut().enumerate() {
                *node = nodes.of(*node).ok_or_else(|| {
                    let element = run.labels[run.cells.offsets.partition_point(|&at| at as usize <= corner) - 1];
                    format!("element {element} has the node {node}, which is not among the nodes")
                })?;
            }
            Ok(())
        })?;
        for run in runs {
            element_labels.extend(run.labels);
            materials.extend(run.materials);
            dataset::append(&mut cells, run.cells, 0)?;
        }
    }
    budget.progress.report(0.7)?;

    let labels = |labels: &[u32]| Some(Arc::new(labels.iter().map(|&label| label.into()).collect()));
    let mut mesh = assemble::unstructured(Coordinates::listed(coordinates.into())?, cells)?;
    mesh.labels = Labels { points: labels(&node_labels), cells: labels(&element_labels) };
    Ok((mesh, Numbering { nodes, elements: Places::new(&element_labels), materials }))
}
