//! The panels and panes that hold settings, and laying one out unseen.

use crate::base::Choice;
use crate::ui::panels::{self, Tab};
use crate::ui::registry::{self, PANES};
use crate::ui::widgets::{Found, Survey};
use crate::ui::{Context, Menu, Place, Selection, code, explain};

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Tab(Tab),
    Pane(&'static str),
}

impl Home {
    pub fn all() -> impl Iterator<Item = Self> {
        let only_read = [explain::PANE.name, code::PANE.name];
        let panes = PANES.iter().filter(move |kind| kind.menu != Menu::Help && !only_read.contains(&kind.name));
        Tab::ALL.iter().copied().map(Self::Tab).chain(panes.map(|kind| Self::Pane(kind.name)))
    }

    /// Such a pane starts work on the data when it is laid out, so it is surveyed only with small specimens.
    pub fn is_docked_pane(self) -> bool {
        matches!(self, Self::Pane(name) if registry::pane(name).is_some_and(|kind| kind.place != Place::Dialog))
    }

    pub fn label(self) -> String {
        match self {
            Self::Tab(tab) => tab.label(),
            Self::Pane(name) => name.to_owned(),
        }
    }

    /// Its rows once `edits` are made in it, one after another, on a copy of the scene.
    pub fn rows(
        self,
        survey: &Survey,
        context: &Context<'_>,
        selection: &Option<Selection>,
        edits: &[(Found, usize)],
    ) -> Vec<Found> {
        let (scene, selection, mode) = (&mut context.scene.clone(), &mut selection.clone(), &mut { *context.mode });
        let mut copy = Context { scene, selection, mode, requests: &mut Vec::new(), ..*context };
        let mut pane = if let Self::Pane(name) = self { registry::pane(name).map(|kind| (kind.new)()) } else { None };
        let mut lay_out = |edit| {
            survey.rows(edit, |ui| match self {
                Self::Tab(tab) => panels::show_tab(ui, &mut copy, tab),
                Self::Pane(_) => pane.iter_mut().for_each(|pane| pane.show(ui, &mut copy)),
            })
        };
        edits.iter().for_each(|edit| _ = lay_out(Some(edit.clone())));
        lay_out(None)
    }
}
