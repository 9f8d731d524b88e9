//! CalculiX results, in the format that the manual of CalculiX GraphiX describes under "Result Format".

mod deck;
mod index;
mod mesh;
mod records;

use std::collections::HashSet;
use std::sync::Arc;

use self::index::{Index, ResultBlock};
use super::budget::{Budget, deferred};
use super::steps::{self, State};
use crate::base::{Error, Result};
use crate::data::{Field, Location, Model, Numbers, Step, StepKind};
use crate::formats::results::numbers::Value;
use crate::formats::{ReadContext, Source};

/// The kinds of analysis that a result block names.
const STATIC: u32 = 0;
const FREQUENCY: u32 = 2;
const LOAD_STEP: u32 = 3;
/// The manual calls it "user named". CalculiX uses it for buckling.
const BUCKLING: u32 = 4;

pub fn read(source: &Source, context: &ReadContext) -> Result<Model> {
    let budget = Budget::new(&context.progress);
    budget.admit(source);
    let Index { nodes, elements, results, materials, cut } = Index::read(source, &budget)?;
    let cut = match cut {
        Some(fault) if results.is_empty() || !steps::is_being_written(source.path()) => return Err(fault),
        cut => cut,
    };
    let (mut mesh, numbering) = mesh::read(source, &nodes, &elements, &budget)?;
    let mut warnings = Vec::new();
    mesh.sets = deck::read_sets(source.path(), &numbering, context, &mut warnings)?;
    if mesh.sets.is_empty() {
        mesh.sets = numbering.material_sets(&materials);
    }

    let is_same_step = |a: &ResultBlock, b: &ResultBlock| (a.step, a.value.to_bits()) == (b.step, b.value.to_bits());
    let blocks: Vec<Vec<_>> = results.chunk_by(is_same_step).map(<[_]>::to_vec).collect();
    let steps = steps(&blocks);
    let (file, nodes, last) = (source.clone(), Arc::new(numbering.nodes), steps.len().saturating_sub(1));
    // A result that opens on its first mode would not otherwise tell of it.
    if let Some(fault) = cut.as_ref().filter(|_| Step::opening(&steps) < last) {
        warnings.push(Step::unfinished(fault));
    }
    steps::open(source.path(), steps, Vec::new(), context, move |step, _| {
        if let Some(fault) = cut.as_ref().filter(|_| step == last) {
            return Err(fault.clone());
        }
        let mut names = HashSet::new();
        // Where a step repeats a field, the later block is the final one.
        let blocks = blocks.get(step).into_iter().flatten().rev().filter(|block| names.insert(&block.name));
        let mut fields: Vec<_> = blocks.filter_map(|block| field(&file, block, &nodes)).collect();
        fields.reverse();
        Ok(State { warnings: warnings.clone(), ..State::new(&mesh, fields) })
    })
}

fn steps(blocks: &[Vec<ResultBlock>]) -> Vec<Step> {
    let firsts = || blocks.iter().map(|blocks| &blocks[0]);
    let is_static = |block: &&ResultBlock| matches!(block.analysis, STATIC | LOAD_STEP);
    // Load cases have one result each. Several increments of one step of the deck are a history in time.
    let mut deck_steps = HashSet::new();
    let has_cases = firsts().filter(is_static).all(|block| match block.deck_step {
        Some(step) => deck_steps.insert(step),
        None => block.value.fract() == 0.0,
    });
    let (mut analysis, mut count) = (None, 0);
    let step = |block: &ResultBlock| {
        if analysis.replace((block.analysis, block.deck_step)) != Some((block.analysis, block.deck_step)) {
            count = 0;
        }
        // A buckling step begins with the state under the reference load, whose factor is written as 0.
        let is_reference = block.analysis == BUCKLING && block.value == 0.0;
        count += u32::from(!is_reference);
        let kind = match block.analysis {
            FREQUENCY => StepKind::Mode(block.mode.unwrap_or(count)),
            BUCKLING if is_reference => StepKind::Case,
            BUCKLING => StepKind::Buckling(count),
            STATIC | LOAD_STEP if has_cases => StepKind::Case,
            _ => StepKind::Time,
        };
        Step { kind, ..Step::at_time(block.value) }
    };
    firsts().map(step).collect()
}

fn field(source: &Source, block: &ResultBlock, nodes: &Arc<mesh::Places>) -> Option<Field> {
    let components = block.components.len();
    let (file, records, nodes) = (source.clone(), block.records.clone(), nodes.clone());
    let values = deferred(source.path(), move |budget| {
        budget.admit(&file);
        Ok::<Numbers, Error>(match records.encoding {
            index::Encoding::Single => values::<f32>(&file, &records, components, &nodes, budget)?.into(),
            _ => values::<f64>(&file, &records, components, &nodes, budget)?.into(),
        })
    });
    let component_names = if components > 1 { block.components.clone() } else { Vec::new() };
    (components > 0).then(|| Field { component_names, ..Field::new(&block.name, Location::Point, components, values) })
}

/// A block's values, node by node. A block may leave nodes out, as contact results do.
fn values<T: Value>(
    source: &Source,
    records: &index::Records,
    components: usize,
    nodes: &mesh::Places,
    budget: &Budget,
) -> Result<Vec<T>> {
    budget.spend(nodes.len(), components * size_of::<T>())?;
    let runs = records::read_values::<T>(source, records, components, budget)?;
    let mut values = vec![T::from_real(f64::NAN); nodes.len() * components];
    for run in runs {
        for (&label, tuple) in run.labels.iter().zip(run.values.chunks_exact(components)) {
            // CalculiX also gives values for nodes that it leaves out of the mesh.
            if let Some(node) = nodes.of(label) {
                values[node as usize * components..][..components].copy_from_slice(tuple);
            }
        }
    }
    Ok(values)
}
