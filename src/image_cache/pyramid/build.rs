//! The pass over the whole file that makes the overview and the spill.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::{Pyramid, State, without_panic};
use crate::base::{Progress, Result, lock};
use crate::data::picture::Patch;
use crate::formats::images::Raster;
use crate::image_cache::bases::Base;
use crate::image_cache::pass::Pass;
use crate::image_cache::spill::{Spill, SpillWriter};

const WAKE_INTERVAL: Duration = Duration::from_millis(100);

impl Pyramid {
    pub(super) fn start_build(self: &Arc<Self>, state: &mut State, spills: bool) {
        let (pyramid, progress) = (self.clone(), Progress::default());
        state.build = Some(progress.clone());
        state.has_tried_spilling |= spills;
        std::thread::spawn(move || {
            let built = pyramid
                .budget
                .builders
                .enter(&progress)
                .and_then(|_turn| without_panic(|| pyramid.build(&progress, spills)));
            // A one-shot's overview is only a guess at what will be wanted, so its end is no failure.
            if let Some(fault) = built.err().filter(|_| spills || !progress.is_cancelled()) {
                pyramid.fail(fault);
            }
            lock(&pyramid.state).build = None;
            pyramid.build_ended.notify_all();
            pyramid.wake();
        });
    }

    /// Runs `pass` into the overview and the spill, and says whether it met a translucent texel of level 0.
    pub(super) fn fill(
        &self,
        pass: &Pass,
        base: &dyn Raster,
        writer: &mut Option<SpillWriter>,
        progress: &Progress,
    ) -> Result<bool> {
        let (mut is_translucent, mut last_wake) = (false, Instant::now());
        pass.run(base, progress, &mut |Patch { level, .. }, y, row| {
            is_translucent = is_translucent || (level == 0 && self.channels().any_translucent(row));
            if writer.as_mut().is_some_and(|writer| writer.put_row(level, y, row).is_err()) {
                // The disk is full. Dropping the file gives the space back.
                (*writer, lock(&self.state).spill) = (None, None);
            }
            if level >= self.overview_level {
                lock(&self.overview).put_row(level, y, row);
                if last_wake.elapsed() > WAKE_INTERVAL {
                    last_wake = Instant::now();
                    self.wake();
                }
            }
        })?;
        Ok(is_translucent)
    }

    fn build(&self, progress: &Progress, spills: bool) -> Result<()> {
        let found = lock(&self.state).spill.clone();
        let mut writer = if spills && found.is_none() { self.create_spill().map(SpillWriter::new) } else { None };
        let finest = writer.as_ref().map_or(self.overview_level, |writer| writer.spill.finest());
        let base = Base::of(&self.file, found.as_ref(), Patch::whole_level(self.size(), finest));
        let pass = Pass::new(self.size(), base.level, self.whole_levels(finest));
        let result = self.fill(&pass, &*base.raster, &mut writer, progress);
        if self.is_spill_at_fault(&base, &result, progress) {
            return self.build(progress, spills);
        }
        let is_translucent =
            result.and_then(|found| self.note_reading(&base, &pass).map(|()| found)).inspect_err(|_| {
                writer.take().inspect(|_| lock(&self.state).spill = None);
            })?;
        writer.inspect(|writer| writer.spill.keep());
        if base.level == 0 {
            self.is_translucent.store(is_translucent, Ordering::Relaxed);
        }
        Ok(())
    }

    /// Makes room for the levels that the file cannot give quickly, if there are any.
    fn create_spill(&self) -> Option<Arc<Spill>> {
        let finest = (0..self.layout.coarsest).find(|&level| !Base::in_file(&self.file, level).is_quick_for(level))?;
        let spill = Spill::create(&self.cache, self.stamp.as_ref().map(|stamp| stamp.key), self.layout, finest).ok();
        lock(&self.state).spill.clone_from(&spill);
        spill
    }
}
