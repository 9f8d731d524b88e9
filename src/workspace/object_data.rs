//! One object's latest content, and the work on its next.

use std::path::Path;

use glam::DAffine3;

use super::pipeline::Request;
use super::stages::read::Revision;
use super::{Content, Item, Plot, Problem, Workspace};
use crate::base::{Error, Handle, Memo, Patience, Progress};
use crate::scene::{Object, ObjectId, StepChoice};

#[derive(Default)]
pub(super) struct ObjectData {
    now: Memo<Request>,
    /// The next step, while steps are playing.
    ahead: Memo<Request>,
    pub revision: Revision,
    /// The content is that of the last request.
    is_current: bool,
    /// The last that was made of current content, which is new whenever the object's settings are.
    item: Option<Item>,
}

impl ObjectData {
    pub fn fork(&self) -> Self {
        Self { now: self.now.fork(), revision: self.revision, ..Self::default() }
    }

    /// The last that was built without fault. It stays while a newer one is built, and if that fails.
    pub fn content(&self) -> Option<&Handle<Content>> {
        self.now.value()
    }

    /// Moves toward `request`, and says whether it got there within `patience`.
    pub fn settle(&mut self, request: &Request, patience: Patience) -> bool {
        if self.ahead.is_for(request) && !self.now.is_for(request) {
            self.now = std::mem::take(&mut self.ahead);
        }
        let is_settled = self.now.settle(request, &request.files.waker, patience);
        self.is_current = is_settled && self.now.failure().is_none();
        is_settled
    }

    /// As [`Item::new`] for the object that was last settled. An edit of one object thus costs little for the others.
    pub fn item(&mut self, object: &Object, content: Handle<Content>, place: DAffine3, plot: Option<Plot>) -> Item {
        let still_holds = |item: &Item| {
            self.is_current && (&item.content, item.world_from_object, &item.plot) == (&content, place, &plot)
        };
        let item = self.item.take().filter(still_holds).unwrap_or_else(|| Item::new(object, content, place, plot));
        self.item = self.is_current.then(|| item.clone());
        item
    }

    /// Starts on the same request at `step`, or with none drops what was read ahead.
    pub fn read_ahead(&mut self, request: Request, step: Option<usize>) {
        let Some(step) = step else { return self.ahead = Memo::default() };
        let next = Request { step: StepChoice::Number(step), ..request };
        if !self.ahead.is_for(&next) && self.ahead.failure().is_none_or(|(failed, _)| *failed != next) {
            self.ahead = self.now.fork();
            self.ahead.settle(&next, &next.files.waker, Patience::none());
        }
    }

    /// Why the content is not what was asked for. Work that the user cancelled is no fault.
    pub fn failure(&self) -> Option<Problem> {
        let (request, error) = self.now.failure().filter(|(_, error)| **error != Error::Cancelled)?;
        Some(Problem::error(error, named_files(request)))
    }

    fn is_cancelled(&self) -> bool {
        self.now.failure().is_some_and(|(_, error)| *error == Error::Cancelled)
    }

    /// Every file that the content was made from, or that it lacked.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        let used = self.content().into_iter().flat_map(|content| &content.files).map(|file| file.as_path());
        let failed = self.now.failure().into_iter().flat_map(|(request, _)| {
            let timeline = self.content().and_then(|content| content.source.opened.timeline.as_ref());
            let step = match request.step {
                StepChoice::Number(step) => timeline.and_then(|timeline| timeline.steps.get(step)),
                StepChoice::Last => None,
            };
            named_files(request).chain(step.into_iter().flat_map(|step| &step.files).map(|file| file.as_path()))
        });
        used.chain(failed)
    }

    /// Work that is under way, or that lacked something, may depend on any file.
    pub fn may_depend_on(&self, path: &Path) -> bool {
        let lacks = |content: &Handle<Content>| content.problems.iter().any(|problem| problem.missing_file.is_some());
        let is_unsettled = self.now.running().is_some() || self.now.failure().is_some();
        is_unsettled || self.content().is_none_or(lacks) || self.files().any(|file| file == path)
    }

    /// The file of the work in hand, and how far that has come.
    pub fn activity(&self) -> Option<(&Path, &Progress)> {
        let (request, progress) = self.now.running()?;
        Some((request.object.file.as_deref()?, progress))
    }
}

fn named_files(Request { object, .. }: &Request) -> impl Iterator<Item = &Path> {
    object
        .file
        .iter()
        .chain(&object.adjoining)
        .chain(object.columns.iter().map(|column| &column.file))
        .map(|file| file.as_path())
}

impl Workspace {
    /// The objects whose data is not what the scene asks for, because the user cancelled the work on it.
    pub fn cancelled(&self) -> impl Iterator<Item = ObjectId> {
        self.objects.iter().filter(|(_, data)| data.is_cancelled()).map(|(&(_, id), _)| id)
    }

    /// Lets the next stage take that work up again.
    pub fn resume(&mut self) {
        self.complete = None;
        self.objects.values_mut().filter(|data| data.is_cancelled()).for_each(|data| *data = data.fork());
    }
}
