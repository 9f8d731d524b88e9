//! Showing, hiding and isolating a result's named sets.

use std::collections::{HashMap, HashSet};

use crate::data::{Members, NamedSet, SetKind};
use crate::scene::{Object, PartSettings};

/// The sets that share a heading in the outliner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SetGroup {
    Blocks,
    Patches,
    ElementSets,
    NodeSets,
}

impl SetGroup {
    pub const ALL: [Self; 4] = [Self::Blocks, Self::Patches, Self::ElementSets, Self::NodeSets];

    pub fn of(set: &NamedSet) -> Self {
        match (&set.members, set.kind) {
            (Members::Points(_), _) => Self::NodeSets,
            (_, SetKind::Block) => Self::Blocks,
            (_, SetKind::Patch) => Self::Patches,
            (_, SetKind::Selection) => Self::ElementSets,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Blocks => "Blocks",
            Self::Patches => "Patches",
            Self::ElementSets => "Element sets",
            Self::NodeSets => "Node sets",
        }
    }
}

/// What an object says of each part that it lists: hidden, or expressly shown.
pub struct Visibility<'a>(HashMap<&'a str, bool>);

impl<'a> Visibility<'a> {
    pub fn of(object: &'a Object) -> Self {
        Self(object.parts.iter().filter_map(|part| Some((part.name.as_str(), part.visible?))).collect())
    }

    /// A node set shows only when it is asked for.
    pub fn shows(&self, set: &NamedSet) -> bool {
        self.0.get(set.name.as_str()).copied().unwrap_or(SetGroup::of(set) != SetGroup::NodeSets)
    }

    pub fn hides(&self, name: &str) -> bool {
        self.0.get(name) == Some(&false)
    }
}

/// Hides the named sets if any of them shows, and otherwise shows them.
pub fn toggle(object: &mut Object, sets: &[NamedSet], names: &[String]) {
    let (visibility, named) = (Visibility::of(object), named(sets, names));
    let hides = named.iter().any(|set| visibility.shows(set));
    // Beside sets that are isolated, one that was merely not hidden would still be lost where it overlaps the rest.
    let is_isolating = sets.iter().filter(is_of_cells).all(|set| visibility.0.contains_key(set.name.as_str()))
        && sets.iter().any(|set| visibility.0.get(set.name.as_str()) == Some(&true));
    let setting = |set: &NamedSet| match (hides, is_of_cells(&set)) {
        (true, is_of_cells) => is_of_cells.then_some(false),
        (false, is_of_cells) => (is_isolating || !is_of_cells).then_some(true),
    };
    apply(object, named.into_iter().map(|set| (set, setting(set))));
}

/// Shows the named sets and nothing else.
pub fn isolate(object: &mut Object, sets: &[NamedSet], names: &[String]) {
    let names: HashSet<_> = names.iter().collect();
    let setting =
        |set: &NamedSet| if names.contains(&set.name) { Some(true) } else { is_of_cells(&set).then_some(false) };
    apply(object, sets.iter().map(|set| (set, setting(set))));
}

/// Goes back to what the file shows when it is opened.
pub fn show_all(object: &mut Object) {
    object.parts.iter_mut().for_each(|part| part.visible = None);
    apply(object, std::iter::empty());
}

/// The sets that hold a cell, with patches and blocks before the selections that lie over them.
pub fn holding(sets: &[NamedSet], cell: usize) -> Vec<&NamedSet> {
    let holds = |set: &&NamedSet| match &set.members {
        Members::Cells(runs) => {
            runs.get(runs.partition_point(|run| run.end as usize <= cell)).is_some_and(|run| run.start as usize <= cell)
        }
        Members::Points(_) => false,
    };
    let mut found: Vec<_> = sets.iter().filter(holds).collect();
    found.sort_by_key(|set| set.kind);
    found
}

fn is_of_cells(set: &&NamedSet) -> bool {
    matches!(set.members, Members::Cells(_))
}

fn named<'a>(sets: &'a [NamedSet], names: &[String]) -> Vec<&'a NamedSet> {
    let names: HashSet<_> = names.iter().collect();
    sets.iter().filter(|set| names.contains(&set.name)).collect()
}

/// [`Object::edit_part`] for any number of sets in one pass.
fn apply<'a>(object: &mut Object, settings: impl Iterator<Item = (&'a NamedSet, Option<bool>)>) {
    let listed: HashMap<_, _> =
        object.parts.iter().enumerate().map(|(index, part)| (part.name.clone(), index)).collect();
    let blank = |name: &str| PartSettings { name: name.to_owned(), ..PartSettings::default() };
    for (set, visible) in settings {
        match listed.get(&set.name) {
            Some(&index) => object.parts[index].visible = visible,
            None => object.parts.push(PartSettings { visible, ..blank(&set.name) }),
        }
    }
    object.parts.retain(|part| *part != blank(&part.name));
}
