//! What the outliner lists.

use std::collections::HashMap;

use crate::data::{Model, NamedSet, SetKind};
use crate::scene::{ExtractKind, Object, ObjectId};
use crate::ui::edits::sets_of;
use crate::ui::icons::Icon;
use crate::ui::parts::{SetGroup, Visibility};
use crate::ui::widgets::grouped;
use crate::ui::{Detail, Selection};
use crate::workspace::{Source, Workspace};

/// A group of more sets than this starts folded.
const FEW_SETS: usize = 12;

#[derive(Clone, Copy)]
pub enum Entry<'a> {
    Object,
    /// One of a mesh's own nodes or materials.
    Part(&'a str),
    Extract(usize),
    Threshold,
    FlowTexture,
    /// With how many sets it has.
    Group(SetGroup, usize),
    Set(&'a NamedSet),
}

#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub object: &'a Object,
    pub entry: Entry<'a>,
    pub icon: Option<Icon>,
    pub depth: usize,
    /// `None` where it holds nothing.
    pub is_unfolded: Option<bool>,
    pub is_visible: bool,
    pub is_under_hidden: bool,
}

/// An object, or one of its groups of sets.
pub type Branch = (ObjectId, Option<SetGroup>);

impl Row<'_> {
    pub fn name(&self) -> String {
        match self.entry {
            Entry::Object => self.object.label(),
            Entry::Part(name) => name.to_owned(),
            Entry::Extract(index) => self.object.extracts[index].label(),
            Entry::Threshold => "Threshold".to_owned(),
            Entry::FlowTexture => "Flow texture".to_owned(),
            Entry::Group(group, count) => format!("{} ({})", group.title(), grouped(count)),
            Entry::Set(set) => set.name.clone(),
        }
    }

    pub fn branch(&self) -> Branch {
        (self.object.id(), if let Entry::Group(group, _) = self.entry { Some(group) } else { None })
    }

    pub fn is(&self, selection: &Selection) -> bool {
        let is_other = matches!(self.entry, Entry::Object) && selection.others.contains(&self.object.id());
        is_other
            || selection.object == self.object.id()
                && match self.entry {
                    Entry::Object => selection.is_whole_object(),
                    Entry::Part(name) => selection.part.as_deref() == Some(name),
                    Entry::Extract(index) => selection.extract() == Some(index),
                    Entry::Threshold => selection.detail == Some(Detail::Threshold),
                    Entry::FlowTexture => selection.detail == Some(Detail::FlowTexture),
                    Entry::Group(..) => false,
                    Entry::Set(set) => selection.sets().contains(&set.name),
                }
    }
}

/// Lists the rows, and remembers what the user has done to the list.
#[derive(Default)]
pub struct Tree {
    /// What the user unfolded or folded.
    pub unfolded: HashMap<Branch, bool>,
    /// Only the sets with this in their name are listed.
    pub filter: String,
}

impl Tree {
    /// What a click on `row` selects. A heading stands for all of its sets.
    pub fn selection(&self, row: &Row<'_>, workspace: &Workspace) -> Selection {
        let id = row.object.id();
        let detail = match row.entry {
            Entry::Object => return id.into(),
            Entry::Part(name) => return Selection::of_part(id, name),
            Entry::Extract(index) => Detail::Extract(index),
            Entry::Threshold => Detail::Threshold,
            Entry::FlowTexture => Detail::FlowTexture,
            Entry::Group(group, _) => {
                Detail::Sets(self.members(sets_of(workspace, id), group).iter().map(|set| set.name.clone()).collect())
            }
            Entry::Set(set) => Detail::Sets(vec![set.name.clone()]),
        };
        Selection::of_detail(id, detail)
    }

    pub fn rows<'a>(&self, objects: &'a [Object], workspace: &'a Workspace) -> Vec<Row<'a>> {
        let mut rows = Vec::new();
        objects.iter().for_each(|object| self.list(object, 0, false, workspace, &mut rows));
        rows
    }

    /// Adds a row for `object`, and for all that is unfolded below it.
    fn list<'a>(
        &self,
        object: &'a Object,
        depth: usize,
        is_under_hidden: bool,
        workspace: &'a Workspace,
        rows: &mut Vec<Row<'a>>,
    ) {
        let source = source_of(object, workspace);
        let model = source.map(|source| &*source.opened);
        let model = model.filter(|model| model.parts.len() > 1 && model.nodes.len() + model.materials.len() > 0);
        let sets = match source.map_or(&[][..], |source| &source.model.sets) {
            // One block is the whole model.
            [only] if only.kind == SetKind::Block => &[],
            sets => sets,
        };
        let details = details(object);
        // A mesh's own nodes and materials are many and seldom wanted, so alone they start folded.
        let starts_unfolded = !(object.children.is_empty() && sets.is_empty() && details.is_empty());
        let is_unfolded = (starts_unfolded || model.is_some())
            .then(|| self.unfolded.get(&(object.id(), None)).copied().unwrap_or(starts_unfolded));
        let icon = Some(match (&object.file, &object.shape) {
            (Some(_), _) => Icon::Model,
            (_, Some(_)) => Icon::Shape,
            _ => Icon::Group,
        });
        let row =
            Row { object, entry: Entry::Object, icon, depth, is_unfolded, is_visible: object.visible, is_under_hidden };
        rows.push(row);
        if is_unfolded != Some(true) {
            return;
        }
        let below =
            Row { depth: depth + 1, is_unfolded: None, is_under_hidden: is_under_hidden || !object.visible, ..row };
        let visibility = Visibility::of(object);
        rows.extend(details.into_iter().map(|(entry, icon, is_visible)| Row {
            entry,
            icon: Some(icon),
            is_visible,
            ..below
        }));
        for group in SetGroup::ALL {
            let members = self.members(sets, group);
            let starts_unfolded = members.len() <= FEW_SETS || !self.filter.is_empty();
            let is_unfolded = self.unfolded.get(&(object.id(), Some(group))).copied().unwrap_or(starts_unfolded);
            rows.extend((!members.is_empty()).then(|| Row {
                entry: Entry::Group(group, members.len()),
                icon: None,
                is_unfolded: Some(is_unfolded),
                is_visible: members.iter().any(|set| visibility.shows(set)),
                ..below
            }));
            rows.extend(members.into_iter().filter(|_| is_unfolded).map(|set| Row {
                entry: Entry::Set(set),
                icon: Some(Icon::Set),
                is_visible: visibility.shows(set),
                ..below
            }));
        }
        rows.extend(model.into_iter().flat_map(parts_of).map(|(name, icon, deeper)| Row {
            entry: Entry::Part(name),
            icon: Some(icon),
            depth: below.depth + deeper,
            is_visible: !visibility.hides(name),
            ..below
        }));
        object.children.iter().for_each(|child| self.list(child, below.depth, below.is_under_hidden, workspace, rows));
    }

    fn members<'a>(&self, sets: &'a [NamedSet], group: SetGroup) -> Vec<&'a NamedSet> {
        let wanted = self.filter.trim().to_lowercase();
        let is_wanted = |set: &&NamedSet| wanted.is_empty() || set.name.to_lowercase().contains(&wanted);
        sets.iter().filter(|set| SetGroup::of(set) == group).filter(is_wanted).collect()
    }
}

/// Only a file has parts and sets, so the data of a scene's many shapes is not looked at.
pub fn source_of<'a>(object: &Object, workspace: &'a Workspace) -> Option<&'a Source> {
    object.file.as_ref()?;
    Some(&workspace.content(object.id())?.source)
}

/// What has been added to a result, and whether each is visible.
fn details(object: &Object) -> Vec<(Entry<'static>, Icon, bool)> {
    let extracts = object.extracts.iter().enumerate().map(|(index, extract)| {
        let icon = match extract.kind {
            ExtractKind::Slice => Icon::Slice,
            ExtractKind::Isosurface => Icon::Isosurface,
            ExtractKind::Streamlines => Icon::Streamlines,
            ExtractKind::Arrows => Icon::Arrows,
        };
        (Entry::Extract(index), icon, extract.visible)
    });
    let threshold = object.threshold.iter().map(|it| (Entry::Threshold, Icon::Threshold, it.visible));
    let flow = object.flow_texture.iter().map(|it| (Entry::FlowTexture, Icon::FlowTexture, it.visible));
    threshold.chain(flow).chain(extracts).collect()
}

/// A model's named nodes as a tree and then its materials, each with its depth.
fn parts_of(model: &Model) -> Vec<(&str, Icon, usize)> {
    let mut children = vec![Vec::new(); model.nodes.len() + 1];
    for (index, node) in model.nodes.iter().enumerate().rev() {
        children[node.parent.unwrap_or(model.nodes.len())].push(index);
    }
    let (mut parts, mut pending) = (Vec::new(), Vec::from_iter(children[model.nodes.len()].iter().map(|&it| (it, 0))));
    while let Some((index, depth)) = pending.pop() {
        let name = model.nodes[index].name.as_str();
        parts.push((name, Icon::Node, depth));
        pending.extend(children[index].iter().map(|&child| (child, depth + usize::from(!name.is_empty()))));
    }
    parts.extend(model.materials.iter().map(|material| (material.name.as_str(), Icon::Material, 0)));
    parts.retain(|(name, ..)| !name.is_empty());
    parts
}
