//! A large picture's levels, and the background work that makes them.
//!
//! One pass over the file makes the overview. For the window it also spills the finer levels that the file cannot give
//! quickly. Any patch can always be made from the file alone, so a cache that is full or damaged only costs time.

mod build;
mod requests;

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::Purpose;
use super::bases::{self, Base, Sweep};
use super::budget::{self, Budget, Reservation};
use super::cache::{Cache, Stamp};
use super::memory::TileOwner;
use super::overview::Overview;
use super::pass::Pass;
use super::spill::{Spill, SpillLayout};
use crate::base::{Error, Progress, Result, Waker, lock};
use crate::data::picture::{Glimpse, Patch, Region, Status, level_count};
use crate::data::{Channels, Image};
use crate::formats::images::{ImageFile, Raster, changed};

/// Past two readings of the file, spilling is the cheaper way.
const READINGS_BEFORE_SPILLING: f64 = 2.5;

pub struct Pyramid {
    name: PathBuf,
    file: ImageFile,
    stamp: Option<Stamp>,
    cache: Cache,
    purpose: Purpose,
    layout: SpillLayout,
    overview: Mutex<Overview>,
    /// The overview's finest level.
    overview_level: u32,
    _reservation: Reservation,
    budget: Arc<Budget>,
    owner: TileOwner,
    is_translucent: AtomicBool,
    /// Cancelled when the picture goes.
    lifetime: Progress,
    state: Mutex<State>,
    build_ended: Condvar,
}

#[derive(Default)]
struct State {
    /// The pass that is making the overview.
    build: Option<Progress>,
    failure: Option<Error>,
    spill: Option<Arc<Spill>>,
    has_tried_spilling: bool,
    /// How much passes have decoded from the file, in whole readings.
    decoded: f64,
    /// The newest first.
    requests: VecDeque<Vec<Patch>>,
    is_serving: bool,
    waker: Option<Waker>,
}

impl Pyramid {
    pub fn new(
        name: PathBuf,
        file: ImageFile,
        stamp: Option<Stamp>,
        cache: Cache,
        purpose: Purpose,
        budget: &Arc<Budget>,
    ) -> Arc<Self> {
        let (size, channels) = (file.raster.size(), file.raster.channels());
        let layout = SpillLayout { size, channels, coarsest: budget::finest_overview(size) };
        let spill = stamp.as_ref().and_then(|stamp| Spill::find(&cache, stamp.key, layout));
        let (overview_level, reservation) = budget.hold_overview(size);
        Arc::new(Self {
            name,
            file,
            stamp,
            cache,
            purpose,
            layout,
            overview: Overview::new(size, channels, overview_level).into(),
            overview_level,
            _reservation: reservation,
            budget: budget.clone(),
            owner: TileOwner::new(size, channels),
            is_translucent: channels.has_alpha().into(),
            lifetime: Progress::default(),
            state: State { spill, ..State::default() }.into(),
            build_ended: Condvar::new(),
        })
    }

    /// Begins the overview in the background. A command most often shows the whole picture, so even it begins one
    /// while OpenGL starts.
    pub fn start(self: Arc<Self>) -> Arc<Self> {
        self.start_build(&mut lock(&self.state), self.purpose == Purpose::Window);
        self
    }

    /// Makes the overview at once, from `raster`, which has the file's texels.
    pub fn with_overview_of(self: Arc<Self>, raster: &dyn Raster, progress: &Progress) -> Result<Arc<Self>> {
        let pass = Pass::new(self.size(), 0, self.whole_levels(self.overview_level));
        self.is_translucent.store(self.fill(&pass, raster, &mut None, progress)?, Ordering::Relaxed);
        Ok(self)
    }

    pub fn size(&self) -> [u32; 2] {
        self.layout.size
    }

    pub fn channels(&self) -> Channels {
        self.layout.channels
    }

    pub fn is_translucent(&self) -> bool {
        self.is_translucent.load(Ordering::Relaxed)
    }

    pub fn status(&self) -> Status {
        let state = lock(&self.state);
        let unfailed = || state.build.clone().map_or(Status::Ready, Status::Preparing);
        state.failure.clone().map_or_else(unfailed, Status::Failed)
    }

    pub fn set_waker(&self, waker: Waker) {
        lock(&self.state).waker = Some(waker);
    }

    /// Stops all background work.
    pub fn close(&self) {
        self.lifetime.cancel();
        lock(&self.state).build.iter().for_each(Progress::cancel);
        lock(&self.budget.tiles).forget(self.owner);
    }

    pub fn peek(&self, patch: Patch) -> Option<Glimpse> {
        if patch.level >= self.overview_level {
            return lock(&self.overview).peek(patch);
        }
        lock(&self.budget.tiles).peek(self.owner, patch).map(|image| Glimpse { image, is_final: true })
    }

    pub fn read(self: &Arc<Self>, patches: &[Patch]) -> Result<Vec<Image>> {
        let mut state = lock(&self.state);
        if self.purpose == Purpose::OneShot
            && !state.has_tried_spilling
            && patches.iter().any(|patch| patch.level < self.overview_level)
        {
            state.build.iter().for_each(Progress::cancel);
        }
        state = self.await_build(state)?;
        let cost = self.cost(patches);
        if !state.has_tried_spilling
            && state.spill.is_none()
            && cost > 0.0
            && state.decoded + cost > READINGS_BEFORE_SPILLING
        {
            self.start_build(&mut state, true);
            state = self.await_build(state)?;
        }
        drop(state);

        let in_overview = |&patch: &Patch| lock(&self.overview).peek(patch).filter(|glimpse| glimpse.is_final);
        let at_hand: Vec<_> = patches.iter().map(in_overview).collect();
        let mut lacking: Vec<_> =
            patches.iter().zip(&at_hand).filter(|(_, held)| held.is_none()).map(|(&patch, _)| patch).collect();
        // A view that spans many levels has a horizon, where it will turn out to need scraps of the coarse ones.
        let (wanted, levels) = (lacking.len(), || patches.iter().map(|patch| patch.level));
        if cost > 0.25
            && levels().max() > levels().min().map(|finest| finest + 1)
            && !lock(&self.overview).is_complete()
        {
            lacking.extend(self.whole_levels(self.overview_level));
        }
        let mut made = self.make(&lacking).map_err(|fault| self.fail(fault))?;
        for (image, patch) in made.drain(wanted..).zip(&lacking[wanted..]) {
            patch.region.rows().for_each(|y| lock(&self.overview).put_row(patch.level, y, image.row(y)));
        }
        let mut made = made.into_iter();
        Ok(at_hand.into_iter().filter_map(|held| held.map(|glimpse| glimpse.image).or_else(|| made.next())).collect())
    }

    /// How much of the file must be decoded for those of `patches` that are not in the overview, in whole readings.
    fn cost(&self, patches: &[Patch]) -> f64 {
        let has_overview = lock(&self.overview).is_complete();
        let lacking: Vec<_> =
            patches.iter().copied().filter(|patch| patch.level < self.overview_level || !has_overview).collect();
        bases::plan(&self.file, None, &lacking).iter().map(|sweep| self.readings(&sweep.base, &sweep.pass)).sum()
    }

    fn readings(&self, base: &Base, pass: &Pass) -> f64 {
        base.cost(pass.footprint()) as f64 / Region::of_size(self.size()).area() as f64
    }

    fn whole_levels(&self, finest: u32) -> impl Iterator<Item = Patch> + Clone {
        (finest..level_count(self.size())).map(|level| Patch::whole_level(self.size(), level))
    }

    fn await_build<'a>(&self, state: MutexGuard<'a, State>) -> Result<MutexGuard<'a, State>> {
        let state =
            self.build_ended.wait_while(state, |state| state.build.is_some()).unwrap_or_else(PoisonError::into_inner);
        state.failure.clone().map_or(Ok(state), Err)
    }

    fn fail(&self, fault: Error) -> Error {
        let failure = self.check_source().err().unwrap_or(fault).in_file(&self.name);
        lock(&self.state).failure.get_or_insert(failure).clone()
    }

    fn check_source(&self) -> Result<()> {
        if self.stamp.as_ref().is_none_or(Stamp::holds) { Ok(()) } else { Err(changed()) }
    }

    fn wake(&self) {
        let waker = lock(&self.state).waker.clone();
        waker.inspect(|wake| wake());
    }

    /// Gives up the spill if a pass over it failed, and says so.
    fn is_spill_at_fault<T>(&self, base: &Base, result: &Result<T>, progress: &Progress) -> bool {
        let is_at_fault = base.is_spilled && result.is_err() && !progress.is_cancelled();
        if is_at_fault {
            let mut state = lock(&self.state);
            state.spill.take().inspect(|spill| spill.discard());
            state.has_tried_spilling &= state.build.is_some();
        }
        is_at_fault
    }

    /// Counts a pass over the file, and makes sure that it read the file that was opened.
    fn note_reading(&self, base: &Base, pass: &Pass) -> Result<()> {
        if base.is_spilled {
            return Ok(());
        }
        lock(&self.state).decoded += self.readings(base, pass);
        self.check_source()
    }

    /// Makes patches from the spill or the file.
    fn make(&self, patches: &[Patch]) -> Result<Vec<Image>> {
        let spill = lock(&self.state).spill.clone();
        let mut made = Vec::new();
        for Sweep { base, pass, members } in bases::plan(&self.file, spill.as_ref(), patches) {
            let wanted: Vec<_> = members.iter().map(|&index| patches[index]).collect();
            let images = without_panic(|| pass.capture(&*base.raster, &wanted, &self.lifetime));
            if self.is_spill_at_fault(&base, &images, &self.lifetime) {
                return self.make(patches);
            }
            made.extend(members.into_iter().zip(images?));
            self.note_reading(&base, &pass)?;
        }
        made.sort_unstable_by_key(|(index, _)| *index);
        Ok(made.into_iter().map(|(_, image)| image).collect())
    }
}

/// Others wait for this work, so a panic in a decoder must reach them as a fault.
fn without_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Error::new("its decoder failed")))
}
