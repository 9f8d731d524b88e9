//! Finding the cells of tiled pictures that a frame samples, and loading them.
//!
//! Before a frame, a coarse survey of the view says which cells to bring in. Before a final frame, a second one at full
//! size finds any that the first missed.

mod survey;

use rustc_hash::FxHashSet;

use self::survey::{SampleSites, Survey};
use super::gpu::Gpu;
use super::pane_view::PaneView;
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

/// Puts on the GPU the cells that `views`, which make one frame, will sample.
pub fn load_cells(gpu: &mut Gpu, views: &[PaneView<'_>], detail: Detail) -> Result<Residency> {
    let surveys: Vec<_> = views.iter().map(Survey::new).filter(|survey| survey.keys().next().is_some()).collect();
    let Some(view) = views.first().filter(|_| !surveys.is_empty() || gpu.materials.textures.tiling.is_in_use()) else {
        return Ok(Residency::Unchanged);
    };
    let mut loader = Loader { gpu, surveys: &surveys, tiles: view.stage.tiles, detail, has_changed: false };
    let keys = (surveys.iter().flat_map(Survey::keys).cloned().collect::<Vec<_>>(), detail);
    loader.tiling().picture_count = keys.0.iter().map(|key| key.table).collect::<FxHashSet<_>>().len();
    loader.store()?;
    // The keys are put back only once their cells are loaded.
    if loader.tiling().view.take().as_ref() != Some(&keys) {
        loader.store()?.begin_view(&keys.0.iter().map(|key| key.table).collect::<Vec<_>>());
        loader.tiling().is_checked = false;
        if !loader.take_in(Survey::coarse)? {
            return Ok(Residency::OverBudget);
        }
    }
    loader.bring_in()?;
    let must_be_exact = !view.is_draft || detail != Detail::AtHand;
    while must_be_exact && !loader.tiling().is_checked && loader.store()?.is_complete() {
        let had = loader.store()?.needed_count();
        if !loader.take_in(Survey::misses)? {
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
    surveys: &'a [Survey<'a>],
    tiles: Tiles,
    detail: Detail,
    has_changed: bool,
}

impl<'a> Loader<'a> {
    fn tiling(&mut self) -> &mut Tiling {
        &mut self.gpu.materials.textures.tiling
    }

    fn store(&mut self) -> Result<&mut Store> {
        self.gpu.materials.textures.tiling.store(&self.gpu.gl, self.tiles)
    }

    /// Adds what `survey_by` sees in each survey to the view's needs, and says whether the frame can go on.
    fn take_in(&mut self, survey_by: fn(&Survey<'a>, &mut Gpu) -> Result<SampleSites>) -> Result<bool> {
        for survey in self.surveys {
            let sites = survey_by(survey, self.gpu)?;
            let store = self.store()?;
            sites.into_iter().for_each(|(key, site)| store.add_site(key, site));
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
