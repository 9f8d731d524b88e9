//! What takes a pass over the data to find: markers, probes, isoline labels and charts. None depends on the camera.

mod charts;
mod curves;
mod levels;
mod path;
mod pins;
mod sampled;
mod y_axes;

pub use charts::{drawn_position, probe_name};
pub use curves::Trace;
use curves::{History, ReadHistory, TraceLine};
use levels::FindLevels;
pub use levels::Level;
pub use pins::Probe;
use pins::{Extreme, FindExtremes, ReadProbes};
use rustc_hash::{FxHashMap, FxHashSet};
use sampled::{IndexModel, Sampled};

use super::chart::Chart;
use super::page::Page;
use crate::analysis::Quantity;
use crate::base::{Handle, Memo, Progress, Result, Task, edge_labels};
use crate::data::Primitive;
use crate::scene::{Note, ObjectId};
use crate::workspace::{AllSteps, Item, PaneArea, Stage};

/// All that is known so far about one item of one pane.
pub struct Annotated<'a> {
    pub item: &'a Item,
    /// Into [`Stage::panes`].
    pub pane: usize,
    pub area: PaneArea,
    /// It is the scene's own, and no pinned copy.
    pub is_editable: bool,
    pub extremes: Option<Handle<Vec<Extreme>>>,
    pub probes: Option<Handle<Vec<Probe>>>,
    /// The notes that are pinned to it, each with its index among the scene's.
    pub notes: Vec<(usize, &'a Note)>,
    /// What each of them reads, if any must follow a deformation or give a value.
    pub note_readings: Option<Handle<Vec<Probe>>>,
    pub trace: Option<Handle<Trace>>,
    pub levels: Option<Handle<Vec<Level>>>,
    pub sampled: Option<Sampled>,
    history: Option<Handle<History>>,
}

impl Annotated<'_> {
    pub fn charts(&self) -> impl Iterator<Item = Chart> {
        let line = self.trace.as_ref().and_then(|trace| charts::of_line(self.item, trace));
        line.into_iter().chain(self.history.as_ref().and_then(|history| charts::of_history(self.item, history)))
    }

    fn has_callouts(&self) -> bool {
        !self.notes.is_empty()
            || self.extremes.is_some()
            || self.probes.is_some()
            || self.trace.is_some()
            || self.levels.is_some()
    }
}

/// A note belongs to the first item of a pane that it may be pinned to.
fn pinned_notes(stage: &Stage, pane: usize) -> FxHashMap<ObjectId, Vec<(usize, &Note)>> {
    let mut pinned = FxHashMap::<_, Vec<_>>::default();
    for (index, (note, objects)) in stage.lettering.notes.iter().enumerate() {
        let mut items = stage.panes[pane].items.iter().map(|item| item.id);
        if note.at.is_some()
            && note.pane.is_none_or(|own| own == pane || !stage.is_side_by_side())
            && let Some(id) = items.find(|id| objects.as_ref().is_none_or(|ids| ids.contains(id)))
        {
            pinned.entry(id).or_default().push((index, note));
        }
    }
    pinned
}

/// Whether it has any annotation other than notes.
fn is_marked(item: &Item) -> bool {
    let has_labels = item.plot.as_ref().is_some_and(|plot| plot.contour.markers || plot.contour.isoline_labels);
    has_labels || has_line(item) || !item.probes.is_empty() || !item.rulers.is_empty()
}

fn has_line(item: &Item) -> bool {
    item.line_plot.is_some() && item.plot.is_some()
}

/// Whether the item has a chart of its probes over the steps.
pub fn has_history(item: &Item) -> bool {
    let has_values = item.plot.is_some() && item.content.scalars.is_some();
    item.chart.history && has_values && !item.probes.is_empty() && item.content.source.step_count() > 1
}

/// How many charts are in the figure.
pub fn chart_count(stage: &Stage) -> usize {
    let items = stage.own_items().into_iter().map(|(_, item)| item).filter(|item| item.chart.visible);
    items.map(|item| usize::from(has_line(item)) + usize::from(has_history(item))).sum()
}

/// The contoured quantity, and then those of the item's further curves.
fn quantities(item: &Item) -> Vec<Quantity> {
    let Some(contour) = &item.content.contour else { return Vec::new() };
    let contoured = contour.quantity(&item.content.source.model);
    [contoured.clone()].into_iter().chain(item.chart.curves.iter().map(|curve| curve.quantity(&contoured))).collect()
}

fn trace_line(item: &Item, sampled: Sampled) -> Option<TraceLine> {
    let (ends, quantities) =
        (item.line_plot.filter(|_| has_line(item))?, quantities(item).into_iter().skip(1).collect());
    Some(TraceLine { sampled, ends, path: item.chart.path, quantities })
}

/// The chart of an item's line, worked out on this thread.
pub fn line_chart(item: &Item, progress: &Progress) -> Result<Chart> {
    let (whole, shown) = (&item.content.source.model, &item.content.shown);
    let index = |model| IndexModel::of(item, model).run(progress).map(Handle::new);
    let sampled = Sampled { whole: index(whole)?, shown: (shown != whole).then(|| index(shown)).transpose()? };
    let trace = trace_line(item, sampled).map(|task| task.run(progress)).transpose()?;
    trace.and_then(|trace| charts::of_line(item, &trace)).ok_or_else(|| "there is no contoured line to plot".into())
}

#[derive(Default)]
struct Memos {
    whole: Memo<IndexModel>,
    shown: Memo<IndexModel>,
    extremes: Memo<FindExtremes>,
    probes: Memo<ReadProbes>,
    notes: Memo<ReadProbes>,
    trace: Memo<TraceLine>,
    history: Memo<ReadHistory>,
    levels: Memo<FindLevels>,
}

/// By pane and object.
#[derive(Default)]
pub struct Annotations {
    memos: FxHashMap<(usize, ObjectId), Memos>,
    is_pending: bool,
}

impl Annotations {
    /// The small panes of a grid of looks have no room for labels, so only the first gets them.
    pub fn of<'a>(&mut self, page: &Page<'a>) -> Vec<Annotated<'a>> {
        let (stage, mut earlier, mut all) = (page.stage, std::mem::take(self).memos, Vec::new());
        let own: FxHashSet<_> = stage.own_items().into_iter().map(|(pane, item)| (pane, item.id)).collect();
        let panes = stage.panes.iter().zip(stage.areas(page.size)).enumerate();
        for (index, (pane, area)) in
            panes.take(if stage.is_split() || stage.is_side_by_side() { usize::MAX } else { 1 })
        {
            let mut pinned = pinned_notes(stage, index);
            for item in &pane.items {
                let (key, notes) = ((index, item.id), pinned.remove(&item.id).unwrap_or_default());
                if !notes.is_empty() || is_marked(item) {
                    let mut memos = earlier.remove(&key).unwrap_or_default();
                    all.push(self.annotate(page, (item, notes), (index, area), own.contains(&key), &mut memos));
                    self.memos.insert(key, memos);
                }
            }
        }
        all
    }

    /// Whether all is found within the page's patience, along with the indices that tell what is hidden.
    pub fn settle(&mut self, page: &Page<'_>) -> bool {
        let has_callouts = self.of(page).iter().any(Annotated::has_callouts);
        let mut drawables =
            page.stage.panes.iter().flat_map(|pane| &pane.drawables).filter(|it| has_callouts && !it.is_ghost);
        !self.is_pending
            && drawables.all(|it| {
                it.surface.picker(page.workspace.waker(), page.patience).is_some() || !it.surface.is_indexing()
            })
    }

    fn annotate<'a>(
        &mut self,
        page: &Page<'a>,
        (item, notes): (&'a Item, Vec<(usize, &'a Note)>),
        (pane, area): (usize, PaneArea),
        is_editable: bool,
        memos: &mut Memos,
    ) -> Annotated<'a> {
        let (whole, shown) = (&item.content.source.model, &item.content.shown);
        let is_deformed = item.main.surface.recipe.deformation.is_some();
        let reads_notes = notes.iter().any(|(_, note)| is_deformed || note.text.contains("{value}"));
        let is_sampled =
            !item.probes.is_empty() || has_line(item) || reads_notes || (is_deformed && !item.rulers.is_empty());
        let some_shown =
            self.ask(page, &mut memos.shown, (is_sampled && shown != whole).then(|| IndexModel::of(item, shown)));
        let index = || IndexModel::of(item, whole).also_at(notes.iter().filter_map(|(_, note)| note.at));
        let whole = self.ask(page, &mut memos.whole, is_sampled.then(index));
        let sampled = whole.map(|whole| Sampled { whole, shown: some_shown });
        let probes = sampled
            .clone()
            .filter(|_| !item.probes.is_empty())
            .map(|sampled| ReadProbes { sampled, points: item.probes.clone() });
        let probes = self.ask(page, &mut memos.probes, probes);
        let points = || notes.iter().filter_map(|(_, note)| note.at).collect();
        let readings = sampled.clone().filter(|_| reads_notes).map(|sampled| ReadProbes { sampled, points: points() });
        let history = probes.as_ref().filter(|_| is_editable && has_history(item)).map(|probes| ReadHistory {
            steps: AllSteps {
                reader: item.content.source.reader.clone(),
                quantities: quantities(item),
                against: item.content.against.clone(),
            },
            points: probes.iter().map(|probe| probe.position).collect(),
        });
        let extremes = item.main.values.clone().filter(|_| item.plot.as_ref().is_some_and(|plot| plot.contour.markers));
        let levels = item.plot.as_ref().filter(|plot| plot.contour.isoline_labels).map(|plot| {
            let banded = item.drawables.iter().filter(|it| it.plot.is_some() && it.primitive() == Primitive::Triangles);
            let (edges, index_lines) = (&plot.bands.edges, plot.contour.index_lines(&plot.bands.edges));
            FindLevels {
                index_edges: (0..edges.len())
                    .filter(|&edge| index_lines.as_ref().is_some_and(|it| it.has(edge)))
                    .collect(),
                surfaces: banded.filter_map(|drawable| drawable.values.clone()).collect(),
                edges: plot.bands.edges.clone(),
                labels: edge_labels(&plot.bands.edges, plot.contour.number_format, plot.contour.digits),
            }
        });
        Annotated {
            item,
            pane,
            area,
            note_readings: self.ask(page, &mut memos.notes, readings),
            notes,
            is_editable,
            extremes: self.ask(page, &mut memos.extremes, extremes.map(FindExtremes)),
            probes,
            sampled: sampled.clone(),
            trace: self.ask(page, &mut memos.trace, sampled.and_then(|sampled| trace_line(item, sampled))),
            levels: self.ask(page, &mut memos.levels, levels),
            history: self.ask(page, &mut memos.history, history),
        }
    }

    /// The task's value if it comes within the page's patience, and otherwise the one before, so that marks do not
    /// flicker during an edit.
    fn ask<T: Task>(&mut self, page: &Page<'_>, memo: &mut Memo<T>, task: Option<T>) -> Option<Handle<T::Output>> {
        match task {
            Some(task) => self.is_pending |= !memo.settle(&task, page.workspace.waker(), page.patience),
            None => *memo = Memo::default(),
        }
        memo.value().filter(|_| memo.failure().is_none()).cloned()
    }
}
