//! Pictures too large for one texture, drawn from an atlas of the cells that the view needs. Goes with tiles.glsl.
//!
//! Before a frame, a coarse survey of the view says which cells to bring in. Before a final frame, a second one at full
//! size finds any that the first missed.

mod atlas;
mod gutter;
mod needs;
mod sheet;
mod store;
mod survey;

use std::time::Duration;

use self::store::Store;
use self::survey::{Sighter, Sightings, Survey};
use super::Shot;
use super::gpu::Gpu;
use crate::base::Result;
use crate::gl::Gl;
use crate::scene::Tiles;

/// What a frame does about cells that are not on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// It waits for them, and gives up if they exceed the budget.
    #[default]
    Full,
    /// It waits for them, at the finest level that fits the budget.
    WithinBudget,
    /// It draws what is at hand, at the finest level that fits the budget.
    AtHand,
}

/// The outcome of [`stock`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stock {
    Unchanged,
    Changed,
    OverBudget,
}

#[derive(Default)]
pub struct Tiling {
    store: Option<Store>,
    /// What the store's needs were found for. While it stays the same, no triangle need be drawn again.
    view: Option<(Vec<Sighter>, Detail)>,
    /// A survey at full size has found nothing more to bring in.
    is_checked: bool,
}

impl Tiling {
    pub fn store(&mut self, gl: &Gl, tiles: Tiles) -> Result<&mut Store> {
        let store = match self.store.take().filter(|store| store.suits(tiles)) {
            Some(store) => store,
            None => {
                self.view = None;
                Store::new(gl, tiles)?
            }
        };
        Ok(self.store.insert(store))
    }

    /// Frees the atlas when the last tiled picture has gone.
    pub fn sweep(&mut self) {
        if self.store.take_if(|store| store.is_unused()).is_some() {
            self.view = None;
        }
    }

    /// Brings in cells that the last frame lacked and that have since arrived, and says whether there were any.
    pub fn top_up(&mut self, gl: &Gl) -> Result<bool> {
        self.store.as_mut().map_or(Ok(false), |store| store.top_up(gl))
    }

    /// When to call [`Self::top_up`] again, if cells are still to come. A picture's waker may call for it sooner.
    pub fn again_in(&self) -> Option<Duration> {
        let store = self.store.as_ref()?;
        if store.has_backlog { Some(Duration::ZERO) } else { store.is_waiting().then_some(store::RENEWAL) }
    }

    /// Why the last frame shows less than it should, if it does.
    pub fn notice(&self) -> Option<String> {
        self.store.as_ref()?.notice()
    }
}

/// Puts on the GPU the cells that `shots`, which make one frame, will sample.
pub fn stock(gpu: &mut Gpu, shots: &[Shot<'_>], detail: Detail) -> Result<Stock> {
    let surveys: Vec<_> = shots.iter().map(Survey::new).filter(|survey| survey.sighters().next().is_some()).collect();
    let Some(shot) = shots.first().filter(|_| !surveys.is_empty() || gpu.textures.tiling.store.is_some()) else {
        return Ok(Stock::Unchanged);
    };
    let mut stocker = Stocker { gpu, surveys: &surveys, tiles: shot.stage.tiles, detail, has_changed: false };
    let view = (surveys.iter().flat_map(Survey::sighters).cloned().collect::<Vec<_>>(), detail);
    stocker.store()?;
    // The view is put back only once it has been stocked.
    if stocker.tiling().view.take().as_ref() != Some(&view) {
        stocker.store()?.begin_view(&view.0.iter().map(|sighter| sighter.sheet).collect::<Vec<_>>());
        stocker.tiling().is_checked = false;
        if !stocker.take_in(Survey::coarse)? {
            return Ok(Stock::OverBudget);
        }
    }
    stocker.bring_in()?;
    let must_be_exact = !shot.is_draft || detail != Detail::AtHand;
    while must_be_exact && !stocker.tiling().is_checked && stocker.store()?.is_complete() {
        let had = stocker.store()?.needed_count();
        if !stocker.take_in(Survey::misses)? {
            return Ok(Stock::OverBudget);
        }
        stocker.tiling().is_checked = stocker.store()?.needed_count() == had;
        stocker.bring_in()?;
    }
    stocker.tiling().view = Some(view);
    Ok(if stocker.has_changed { Stock::Changed } else { Stock::Unchanged })
}

struct Stocker<'a> {
    gpu: &'a mut Gpu,
    surveys: &'a [Survey<'a>],
    tiles: Tiles,
    detail: Detail,
    has_changed: bool,
}

impl<'a> Stocker<'a> {
    fn tiling(&mut self) -> &mut Tiling {
        &mut self.gpu.textures.tiling
    }

    fn store(&mut self) -> Result<&mut Store> {
        self.gpu.textures.tiling.store(&self.gpu.gl, self.tiles)
    }

    /// Adds what `look` sees in each survey to the view's needs, and says whether the frame can go on.
    fn take_in(&mut self, look: fn(&Survey<'a>, &mut Gpu) -> Result<Sightings>) -> Result<bool> {
        for survey in self.surveys {
            let sightings = look(survey, self.gpu)?;
            let store = self.store()?;
            sightings.into_iter().for_each(|(key, sighting)| store.add_sighting(key, sighting));
        }
        let may_coarsen = self.detail != Detail::Full;
        Ok(self.store()?.choose(may_coarsen) || may_coarsen)
    }

    fn bring_in(&mut self) -> Result<()> {
        let (gl, waits) = (self.gpu.gl.clone(), self.detail != Detail::AtHand);
        self.has_changed |= if waits { self.store()?.fill(&gl)? } else { self.store()?.top_up(&gl)? };
        Ok(())
    }
}
