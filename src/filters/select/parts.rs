//! What showing and hiding sets by name asks of each cell.

use rustc_hash::FxHashMap;

use crate::data::{Cells, Members, NamedSet, SetKind};

/// Of the choices of the sets that hold a cell, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Choice {
    None,
    /// In a patch that is neither hidden nor expressly shown.
    InPatch,
    Hidden,
    InHiddenPatch,
    Shown,
}

impl Choice {
    pub fn is_hidden(self) -> bool {
        matches!(self, Self::Hidden | Self::InHiddenPatch)
    }
}

#[derive(Default)]
pub struct Choices {
    /// Empty where no set is listed.
    pub cells: Vec<Choice>,
    /// The members of the node sets that are shown, in order.
    pub points: Vec<u32>,
}

impl Choices {
    pub fn new(sets: &[NamedSet], parts: &[(String, bool)], cells: &Cells) -> Self {
        let parts: FxHashMap<_, _> = parts.iter().map(|(name, is_shown)| (name.as_str(), *is_shown)).collect();
        let listed = |set: &NamedSet| parts.get(set.name.as_str()).copied();
        if !sets.iter().any(|set| listed(set).is_some()) {
            return Self::default();
        }
        // A node set that is not listed is not shown, so it need not be hidden to isolate the others.
        let is_of_cells = |set: &&NamedSet| matches!(set.members, Members::Cells(_));
        let is_isolating = sets.iter().filter(is_of_cells).all(|set| listed(set).is_some())
            && sets.iter().any(|set| listed(set) == Some(true))
            && sets.iter().any(|set| is_of_cells(&set));
        let mut choices = vec![if is_isolating { Choice::Hidden } else { Choice::None }; cells.len()];
        let mut points = Vec::new();
        for set in sets {
            let choice = match (listed(set), set.kind) {
                (Some(true), _) => Choice::Shown,
                (Some(false), SetKind::Patch) => Choice::InHiddenPatch,
                (Some(false), _) => Choice::Hidden,
                (None, SetKind::Patch) => Choice::InPatch,
                (None, _) => continue,
            };
            match &set.members {
                Members::Cells(runs) => {
                    for run in runs {
                        let members = choices.get_mut(run.start as usize..run.end as usize).unwrap_or_default();
                        members.iter_mut().for_each(|member| *member = choice.max(*member));
                    }
                }
                Members::Points(members) if choice == Choice::Shown => points.extend(members),
                Members::Points(_) => {}
            }
        }
        points.retain(|&point| (point as usize) < cells.point_count());
        points.sort_unstable();
        points.dedup();
        Self { cells: choices, points }
    }

    /// Whether no set is listed.
    pub fn is_all(&self) -> bool {
        self.cells.is_empty()
    }

    #[inline]
    pub fn of(&self, cell: u32) -> Choice {
        self.cells.get(cell as usize).copied().unwrap_or(Choice::None)
    }
}
