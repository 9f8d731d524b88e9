//! Every setting, for the palette to find: those that the panels show now, and the others with what they need.

mod catalogue;
mod gate;
mod home;
mod specimens;

pub use catalogue::Catalogue;
use home::Home;

use super::panels::{self, Tab};
use super::session::Session;
use super::widgets::{Found, Survey, seek};
use super::{Context, Detail, Selection};
use crate::scene::Object;

#[derive(Clone)]
pub struct SettingEntry {
    home: Home,
    pub row: Found,
    /// What has to be selected for it to show.
    selection: Option<Selection>,
    pub obstacle: Option<Obstacle>,
}

/// Why a setting does not show now.
#[derive(Clone)]
pub struct Obstacle {
    /// Such as "needs Kind to be Spot".
    pub reason: String,
    /// The setting that would make it show.
    remedy: Option<Box<SettingEntry>>,
}

/// What of `object` has settings of its own in the Surface panel.
fn details(object: &Object) -> impl Iterator<Item = Detail> {
    let all = (0..object.extracts.len()).map(Detail::Extract).chain([Detail::Threshold, Detail::FlowTexture]);
    all.filter(|detail| detail.is_in(object))
}

impl SettingEntry {
    /// Those that show for the scene as it is. With nothing selected among several objects, the first one's are listed.
    pub fn present(context: &Context<'_>) -> Vec<Self> {
        let shown = context.shown();
        let subject = shown.edited().or_else(|| Some(shown.targets(|_| true).first()?.id().into()));
        let whole = subject.clone().map(|selection| Selection { detail: None, ..selection });
        let object = subject.as_ref().and_then(|selection| context.scene.object(selection.object));
        let of_details =
            object.into_iter().flat_map(|it| details(it).map(|detail| Selection::of_detail(it.id(), detail)));
        // Of rows with one name, that of the selected extract is the one to find.
        let selected = subject.clone().filter(|selection| selection.detail.is_some() && selection.sets().is_empty());
        let in_surface = |selection| (Home::Tab(Tab::Surface), Some(selection));
        let own = Home::all().filter(|home| !home.is_docked_pane()).map(|home| (home, whole.clone()));
        let places = selected.map(in_surface).into_iter().chain(own).chain(of_details.map(in_surface));
        let (survey, mut entries) = (Survey::default(), Vec::<Self>::new());
        for (home, selection) in places {
            for row in home.rows(&survey, context, &selection, &[]) {
                if !entries.iter().any(|entry| entry.is(home, &row)) {
                    entries.push(Self { home, row, selection: selection.clone(), obstacle: None });
                }
            }
        }
        entries
    }

    fn is(&self, home: Home, row: &Found) -> bool {
        self.home == home && self.row.is(row)
    }

    /// Such as "Texture › Sampling".
    pub fn place(&self) -> String {
        [self.home.label()].into_iter().chain(self.row.sections.last().cloned()).collect::<Vec<_>>().join(" › ")
    }

    /// Brings it into view and makes the `choice` in it, or else says what it needs and goes to the setting for that.
    pub fn reveal(self, session: &mut Session, choice: Option<usize>) {
        if let Some(Obstacle { reason, remedy }) = self.obstacle {
            session.context().notify(format!("{} {reason}", self.row.name));
            return remedy.into_iter().for_each(|remedy| remedy.reveal(session, None));
        }
        match self.home {
            Home::Tab(tab) => {
                if !matches!(tab, Tab::Light | Tab::View) {
                    session.selection = self.selection;
                }
                session.preferences.shows_settings = true;
                panels::select(&session.egui, tab);
            }
            Home::Pane(name) if session.open_panes.contains(name) => {}
            Home::Pane(name) => session.toggle_pane(name),
        }
        seek(&session.egui, self.row, choice);
        session.egui.request_repaint();
    }
}
