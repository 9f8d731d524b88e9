//! Every setting that applies to the scene, for the palette to find.

use super::panels::{self, Tab};
use super::registry::PANES;
use super::session::Session;
use super::widgets::{Found, Survey, seek};
use super::{Context, Menu, Place, Selection};
use crate::base::Choice;

#[derive(Clone)]
pub struct SettingEntry {
    home: Home,
    pub row: Found,
}

#[derive(Clone)]
enum Home {
    /// With what has to be selected for it to show.
    Tab(Tab, Option<Selection>),
    Dialog(&'static str),
}

impl SettingEntry {
    /// With nothing selected among several objects, the first one's settings are listed.
    pub fn all(context: &Context<'_>) -> Vec<Self> {
        let shown = context.shown();
        let subject = shown.edited().or_else(|| Some(shown.targets(|_| true).first()?.id().into()));
        let whole = subject.clone().map(|selection| Selection { detail: None, ..selection });
        let detail = subject.filter(|selection| selection.detail.is_some() && selection.sets().is_empty());
        let tabs = Tab::ALL.iter().map(|&tab| Home::Tab(tab, whole.clone()));
        let dialogs = PANES
            .iter()
            .filter(|kind| kind.place == Place::Dialog && kind.menu != Menu::Help)
            .map(|kind| Home::Dialog(kind.name));
        let homes = detail.map(|detail| Home::Tab(Tab::Surface, Some(detail))).into_iter().chain(tabs).chain(dialogs);
        let (survey, mut scene, mut mode) = (Survey::default(), context.scene.clone(), *context.mode);
        let entries_in = |home: Home| {
            let mut selection = if let Home::Tab(_, selection) = &home { selection.clone() } else { None };
            let requests = &mut Vec::new();
            let mut copy =
                Context { scene: &mut scene, selection: &mut selection, mode: &mut mode, requests, ..*context };
            let rows = survey.rows(|ui| match home {
                Home::Tab(tab, _) => panels::show_tab(ui, &mut copy, tab),
                Home::Dialog(name) => {
                    PANES.iter().filter(|it| it.name == name).for_each(|it| (it.new)().show(ui, &mut copy))
                }
            });
            rows.into_iter().map(move |row| Self { home: home.clone(), row })
        };
        homes.flat_map(entries_in).collect()
    }

    /// Such as "Texture › Sampling".
    pub fn place(&self) -> String {
        let home = match &self.home {
            Home::Tab(tab, _) => tab.label(),
            Home::Dialog(name) => (*name).to_owned(),
        };
        [home].into_iter().chain(self.row.sections.last().cloned()).collect::<Vec<_>>().join(" › ")
    }

    pub fn reveal(self, session: &mut Session) {
        match self.home {
            Home::Tab(tab, selection) => {
                if !matches!(tab, Tab::Light | Tab::View) {
                    session.selection = selection;
                }
                session.preferences.shows_settings = true;
                panels::select(&session.egui, tab);
            }
            Home::Dialog(name) => session.toggle_pane(name),
        }
        seek(&session.egui, self.row);
        session.egui.request_repaint();
    }
}
