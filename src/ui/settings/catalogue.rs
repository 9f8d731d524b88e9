//! Finding out all the settings that there are, and when each shows.
//!
//! There is no table of them to keep up. The panels are laid out unseen for a few small scenes, and each checkbox,
//! menu and button is tried, to see which rows come and go.

use std::collections::BTreeSet;

use glam::UVec2;

use super::gate::Gate;
use super::home::Home;
use super::specimens::{self, SPECIMENS};
use super::{Obstacle, SettingEntry, details};
use crate::base::{Progress, Result};
use crate::image_cache::Purpose;
use crate::ui::panels::Tab;
use crate::ui::selection::Mode;
use crate::ui::widgets::{Control, Found, Survey};
use crate::ui::{Context, Detail, Selection};
use crate::workspace::Workspace;

/// The most edits that it takes to make a setting show.
const DEEPEST: usize = 3;
/// A longer list is one of names, such as the system's fonts.
const MOST_STATES: usize = 16;

#[derive(Default)]
pub struct Catalogue(Vec<Listed>);

struct Listed {
    home: Home,
    row: Found,
    /// What the first scene that showed it has, as in "needs a result".
    need: &'static str,
    gates: Vec<Gate>,
    /// It has been tried, and no other row came or went.
    is_inert: bool,
}

/// One panel of one specimen.
struct Visit<'a> {
    survey: &'a Survey,
    context: &'a Context<'a>,
    home: Home,
    selection: Option<Selection>,
    need: &'static str,
    progress: &'a Progress,
}

impl Catalogue {
    pub fn build(progress: &Progress) -> Result<Self> {
        let (mut catalogue, survey, folder) = (Self::default(), &Survey::default(), specimens::write_files()?);
        let mut workspace = Workspace::headless(Purpose::Window);
        for specimen in SPECIMENS {
            let scene = &mut specimen.open(&mut workspace, folder.path())?;
            let stage = &workspace.complete_stage(scene, 0.0, progress)?;
            let (first, need) = (scene.objects.first().cloned(), specimen.need);
            let context = &Context {
                scene,
                selection: &mut None,
                stage,
                workspace: &workspace,
                time: 0.0,
                viewport_size: UVec2::splat(512),
                opened_from: None,
                mode: &mut Mode::default(),
                open_panes: &BTreeSet::new(),
                live: None,
                requests: &mut Vec::new(),
            };
            for home in Home::all() {
                let selection = first.as_ref().map(|object| object.id().into());
                catalogue.explore(&Visit { survey, context, home, selection, need, progress }, &[], &[])?;
            }
            for (object, detail) in first.iter().flat_map(|object| details(object).map(move |it| (object, it))) {
                let need = match detail {
                    Detail::Extract(index) => specimens::need_of(object.extracts[index].kind),
                    Detail::Threshold => "needs a threshold",
                    _ => "needs a flow texture",
                };
                let (home, selection) = (Home::Tab(Tab::Surface), Some(Selection::of_detail(object.id(), detail)));
                catalogue.explore(&Visit { survey, context, home, selection, need, progress }, &[], &[])?;
            }
        }
        Ok(catalogue)
    }

    fn position(&self, home: Home, row: &Found) -> Option<usize> {
        self.0.iter().position(|listed| listed.home == home && listed.row.is(row))
    }

    /// Lists the rows that show after `edits`, and tries those of them that were not there `before` the last.
    fn explore(&mut self, visit: &Visit<'_>, edits: &[(Found, usize)], before: &[Found]) -> Result<()> {
        let &Visit { survey, context, home, need, progress, .. } = visit;
        let rows_after = |edits: &[_]| progress.check().map(|()| home.rows(survey, context, &visit.selection, edits));
        let (rows, known) = (rows_after(edits)?, self.0.len());
        for row in &rows {
            if self.position(home, row).is_none() {
                self.0.push(Listed { home, row: row.clone(), need, gates: Vec::new(), is_inert: false });
            }
        }
        if self.0.len() == known || edits.len() == DEEPEST || home.is_docked_pane() {
            return Ok(());
        }
        // A dialog's buttons start work.
        let is_tried = |row: &&Found| {
            row.control.states() <= MOST_STATES && (row.control != Control::Button || matches!(home, Home::Tab(_)))
        };
        for row in rows.iter().filter(is_tried).filter(|row| !before.iter().any(|earlier| earlier.is(row))) {
            let Some(index) = self.position(home, row).filter(|&index| !self.0[index].is_inert) else { continue };
            let with = |state: usize| [edits, &[(row.clone(), state)]].concat();
            let outcomes: Vec<_> =
                (0..row.control.states()).map(|state| rows_after(&with(state))).collect::<Result<_>>()?;
            let is_same =
                |other: &Vec<Found>| other.len() == rows.len() && other.iter().zip(&rows).all(|(a, b)| a.is(b));
            self.0[index].is_inert = outcomes.len() > 1 && outcomes.iter().all(is_same);
            for (state, outcome) in outcomes.iter().enumerate() {
                if outcome.iter().any(|row| self.position(home, row).is_none()) {
                    self.explore(visit, &with(state), &rows)?;
                }
            }
            for listed in
                self.0.iter_mut().filter(|it| it.home == home && !it.gates.iter().any(|gate| gate.row.is(row)))
            {
                let is_open: Vec<_> = outcomes.iter().map(|rows| rows.iter().any(|it| it.is(&listed.row))).collect();
                if is_open.contains(&true) && is_open.contains(&false) {
                    listed.gates.push(Gate { row: row.clone(), is_open });
                }
            }
        }
        Ok(())
    }

    /// The settings that are not among the `present` ones.
    pub fn others(&self, present: &[SettingEntry]) -> Vec<SettingEntry> {
        let is_present = |listed: &&Listed| present.iter().any(|entry| entry.is(listed.home, &listed.row));
        let met: BTreeSet<_> = self.0.iter().filter(is_present).map(|listed| listed.need).collect();
        let entry = |listed: &Listed| SettingEntry {
            home: listed.home,
            row: listed.row.clone(),
            selection: None,
            // Such a pane says for itself what it lacks.
            obstacle: (!listed.home.is_docked_pane()).then(|| {
                let by_gate = self.shut_gate(listed, present, DEEPEST).filter(|_| met.contains(listed.need));
                by_gate.unwrap_or(Obstacle { reason: listed.need.to_owned(), remedy: None })
            }),
        };
        // One "Pane 1 label" stands for those of all panes.
        let kind =
            |home: Home, row: &Found| (home.label(), row.sections.clone(), row.name.replace(char::is_numeric, ""));
        let mut kinds: BTreeSet<_> = present.iter().map(|entry| kind(entry.home, &entry.row)).collect();
        let is_new =
            |listed: &&Listed| listed.row.control != Control::Fact && kinds.insert(kind(listed.home, &listed.row));
        self.0.iter().filter(is_new).map(entry).collect()
    }

    /// The present setting that keeps `listed` from showing, directly or through at most `depth` others.
    fn shut_gate(&self, listed: &Listed, present: &[SettingEntry], depth: usize) -> Option<Obstacle> {
        let now = |gate: &Gate| present.iter().find(|entry| entry.is(listed.home, &gate.row));
        let direct = listed.gates.iter().find_map(|gate| {
            let entry = now(gate).filter(|entry| gate.is_shut(&entry.row))?;
            Some(Obstacle { reason: gate.reason(), remedy: Some(Box::new(entry.clone())) })
        });
        let mut absent = listed.gates.iter().filter(|gate| depth > 0 && now(gate).is_none());
        let through = |gate: &Gate| self.shut_gate(&self.0[self.position(listed.home, &gate.row)?], present, depth - 1);
        direct.or_else(|| absent.find_map(through))
    }

    /// Every row, those that are only read too.
    #[cfg(feature = "internals")]
    pub fn rows(&self) -> impl Iterator<Item = &Found> {
        self.0.iter().map(|listed| &listed.row)
    }
}
