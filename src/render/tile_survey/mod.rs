//! Finding the cells of tiled pictures that a frame samples, and loading them.
//!
//! Before a frame, a coarse survey of the view says which cells to bring in. Before a final frame, a second one at full
//! size finds any that the first missed.

mod survey;

use rustc_hash::FxHashSet;

use self::survey::{MissSearch, SampleSites, Survey};
use super::gpu::Gpu;
use super::pane_view::PaneView;
use super::pause::Pause;
use super::tiles::{Detail, Store, Tiling};
use crate::base::Result;
use crate::scene::Tiles;

/// The outcome of [`load_cells`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Residency {
    Unchanged,
    Changed,
    OverBudget,
}

/// A survey at full size that has not been finished.
#[derive(Default)]
pub struct Check {
    /// What was found in the views that are done.
    found: Vec<SampleSites>,
    search: Option<MissSearch>,
}

/// Puts on the GPU the cells that `views`, which make one frame, will sample.
///
/// If `pause` comes during the survey at full size, `paused` holds what the next call goes on from.
pub fn load_cells(
    gpu: &mut Gpu,
    views: &[PaneView<'_>],
    detail: Detail,
    (pause, paused): (&mut Pause, &mut Option<Check>),
) -> Result<Residency> {
    let mut earlier = paused.take();
    let surveys: Vec<_> = views.iter().map(Survey::new).filter(|survey| survey.keys().next().is_some()).collect();
    let Some(view) = views.first().filter(|_| !surveys.is_empty() || gpu.materials.textures.tiling.is_in_use()) else {
        return Ok(Residency::Unchanged);
    };
    let mut loader = Loader { gpu, tiles: view.stage.tiles, detail, has_changed: false };
    let keys = (surveys.iter().flat_map(Survey::keys).cloned().collect::<Vec<_>>(), detail);
    loader.tiling().picture_count = keys.0.iter().map(|key| key.table).collect::<FxHashSet<_>>().len();
    loader.store()?;
    // The keys are put back only once their cells are loaded.
    if loader.tiling().view.take().as_ref() != Some(&keys) {
        loader.store()?.begin_view(&keys.0.iter().map(|key| key.table).collect::<Vec<_>>());
        (loader.tiling().is_checked, earlier) = (false, None);
        let found = surveys.iter().map(|survey| survey.coarse(loader.gpu)).collect::<Result<_>>()?;
        if !loader.take_in(found)? {
            return Ok(Residency::OverBudget);
        }
    }
    loader.bring_in()?;
    let must_be_exact = !view.is_draft || detail != Detail::AtHand;
    while must_be_exact && !loader.tiling().is_checked && loader.store()?.is_complete() {
        let mut check = earlier.take().unwrap_or_default();
        while let Some(survey) = surveys.get(check.found.len())
            && let Some(sites) = survey.misses(loader.gpu, &mut check.search, pause)?
        {
            check.found.push(sites);
        }
        if check.found.len() < surveys.len() {
            *paused = Some(check);
            break;
        }
        let had = loader.store()?.needed_count();
        if !loader.take_in(check.found)? {
            return Ok(Residency::OverBudget);
        }
        loader.tiling().is_checked = loader.store()?.needed_count() == had;
        loader.bring_in()?;
    }
    loader.tiling().view = Some(keys);
    Ok(if loader.has_changed { Residency::Changed } else { Residency::Unchanged })
}

struct Loader<'a> {
    gpu: &'a mut Gpu,
    tiles: Tiles,
    detail: Detail,
    has_changed: bool,
}

impl Loader<'_> {
    fn tiling(&mut self) -> &mut Tiling {
        &mut self.gpu.materials.textures.tiling
    }

    fn store(&mut self) -> Result<&mut Store> {
        self.gpu.materials.textures.tiling.store(&self.gpu.gl, self.tiles)
    }

    /// Adds what the surveys `found` to the view's needs, and says whether the frame can go on.
    fn take_in(&mut self, found: Vec<SampleSites>) -> Result<bool> {
        let store = self.store()?;
        found.into_iter().flatten().for_each(|(key, site)| store.add_site(key, site));
        let may_coarsen = self.detail != Detail::Full;
        Ok(self.store()?.choose(may_coarsen) || may_coarsen)
    }

    fn bring_in(&mut self) -> Result<()> {
        let (gl, waits) = (self.gpu.gl.clone(), self.detail != Detail::AtHand);
        self.has_changed |= if waits { self.store()?.fill(&gl)? } else { self.store()?.top_up(&gl)? };
        Ok(())
    }
}
