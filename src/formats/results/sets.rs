//! From the sets that a file lists to a model's.

use std::collections::HashMap;
use std::ops::Range;

use crate::data::cells::cell_type;
use crate::data::{Cells, Members, NamedSet, SetKind};

/// Joins the sets of one name and drops empty ones. A block that lies on the volume's faces becomes a patch.
pub fn settled(listed: Vec<NamedSet>, cells: &Cells) -> Vec<NamedSet> {
    let is_of_points = |set: &NamedSet| matches!(set.members, Members::Points(_));
    let (mut sets, mut index_of) = (Vec::<NamedSet>::new(), HashMap::new());
    for set in listed {
        let index = *index_of.entry((set.name.clone(), is_of_points(&set))).or_insert(sets.len());
        match (sets.get_mut(index).map(|known| &mut known.members), set.members) {
            (Some(Members::Cells(runs)), Members::Cells(more)) => runs.extend(more),
            (Some(Members::Points(points)), Members::Points(more)) => points.extend(more),
            (_, members) => sets.push(NamedSet { members, ..set }),
        }
    }
    sets.retain_mut(|NamedSet { name, kind, members }| match members {
        Members::Cells(runs) => {
            merge_runs(runs, cells.len() as u32);
            let mut drawn = runs
                .iter()
                .cloned()
                .flatten()
                .map(|cell| cell as usize)
                .filter(|&cell| cells.cell_type(cell) != cell_type::EMPTY)
                .peekable();
            if *kind == SetKind::Block && drawn.peek().is_some() && drawn.all(|cell| cells.carrier(cell).is_some()) {
                *kind = SetKind::Patch;
            }
            !runs.is_empty()
        }
        Members::Points(points) => {
            if index_of.contains_key(&(name.clone(), false)) {
                name.push_str(" (nodes)");
            }
            points.retain(|&point| (point as usize) < cells.point_count());
            points.sort_unstable();
            points.dedup();
            !points.is_empty()
        }
    });
    sets
}

fn merge_runs(runs: &mut Vec<Range<u32>>, cell_count: u32) {
    runs.iter_mut().for_each(|run| run.end = run.end.min(cell_count));
    runs.retain(|run| !run.is_empty());
    runs.sort_unstable_by_key(|run| run.start);
    runs.dedup_by(|next, run| {
        let touches = next.start <= run.end;
        if touches {
            run.end = run.end.max(next.end);
        }
        touches
    });
}
