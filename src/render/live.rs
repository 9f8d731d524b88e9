//! The window's frames: nothing when nothing changed, drafts while things move, and one final frame at rest.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{IVec2, UVec2};

use super::tiles::Detail;
use super::{Frame, Quality, Renderer};
use crate::workspace::Stage;

/// A GPU whose final frames are this quick needs no drafts.
const GPU_KEEPS_UP: Duration = Duration::from_millis(16);
/// A software rasteriser takes its time from the window's own cores, so it has less to spare.
const SOFTWARE_KEEPS_UP: Duration = Duration::from_millis(2);
/// Playing an animation needs only 30 frames a second, and is watched closely, so it may take longer over each.
const KEEPS_UP_PLAYING: Duration = Duration::from_millis(20);
/// How long things must stand still before the final frame, if the pointer is still down.
const REST: Duration = Duration::from_millis(150);
/// How long one call works on a final frame.
const SLICE: Duration = Duration::from_millis(30);
/// With no time measured yet, a final frame of fewer triangles than this is quick enough to draw at once.
const FEW_TRIANGLES: usize = 100_000;

/// What one call did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// There is more to do: call again after this long.
    pub again_in: Option<Duration>,
    /// The device is too slow to move the full meshes smoothly.
    pub wants_drafts: bool,
    pub redrew: bool,
    /// Of the last frame that was finished.
    pub frame_time: Duration,
    pub triangles: usize,
    /// Something that the user should know about the picture.
    pub notice: Option<String>,
}

/// What is on the screen.
struct Shown {
    stage: Stage,
    frame: Frame,
    since: Instant,
    /// The time spent so far on the final frame that will replace a draft.
    refining: Option<Duration>,
}

pub struct LiveView {
    renderer: Renderer,
    shown: Option<Shown>,
    /// The last final frame's time and triangles.
    final_cost: Option<(Duration, usize)>,
    keeps_up: Duration,
    report: Report,
}

impl LiveView {
    pub fn new(context: Arc<glow::Context>) -> Result<Self, String> {
        let renderer = Renderer::new(context)?;
        let keeps_up = if renderer.gl().is_software() { SOFTWARE_KEEPS_UP } else { GPU_KEEPS_UP };
        Ok(Self { renderer, keeps_up, shown: None, final_cost: None, report: Report::default() })
    }

    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// Brings the kept picture toward `stage`. `is_moving` says that more changes are likely, as during a drag.
    pub fn draw(&mut self, stage: &Stage, size: UVec2, scale: f32, is_moving: bool) -> Result<Report, String> {
        let frame = Frame { scale, ..Frame::of_size(size) };
        self.report = Report { redrew: false, again_in: None, ..std::mem::take(&mut self.report) };
        let is_same =
            |shown: &Shown| (shown.frame.size, shown.frame.scale) == (size, scale) && shown.stage.draws_as(stage);
        let shown = self.shown.take();
        let is_current = shown.as_ref().is_some_and(is_same) && !self.has_new_cells()?;
        match shown {
            Some(shown) if is_current => self.refine(shown, is_moving)?,
            before => self
                .redraw(stage, Frame { quality: self.quality_for(stage, before.map(|shown| shown.stage)), ..frame })?,
        }
        self.report.wants_drafts = self.final_cost.is_some_and(|(time, _)| time > self.keeps_up);
        let tiling = &self.renderer.gpu.textures.tiling;
        self.report.again_in = tiling.has_backlog().then_some(Duration::ZERO).or(self.report.again_in);
        self.report.notice = tiling.notice();
        Ok(self.report.clone())
    }

    /// Brings in the cells of large pictures that have arrived since the last frame, and says whether there were any.
    fn has_new_cells(&mut self) -> Result<bool, String> {
        let gpu = &mut self.renderer.gpu;
        let has_new = gpu.textures.tiling.top_up(&gpu.gl)?;
        if has_new {
            self.renderer.forget_pixels();
        }
        Ok(has_new)
    }

    /// Copies the kept picture into `target`, which is left bound.
    pub fn present(&self, target: Option<glow::Framebuffer>, left_bottom: IVec2) {
        self.renderer.present(target, left_bottom);
    }

    fn quality_for(&self, stage: &Stage, before: Option<Stage>) -> Quality {
        let triangles = triangles_of(stage);
        let is_playing = before.is_some_and(|before| {
            before.camera == stage.camera && before.main_pane().bounds() != stage.main_pane().bounds()
        });
        let keeps_up = match self.final_cost {
            Some((time, then)) => {
                time <= if is_playing { KEEPS_UP_PLAYING } else { self.keeps_up }
                    && triangles <= 2 * then + FEW_TRIANGLES
            }
            None => triangles < FEW_TRIANGLES,
        };
        if keeps_up { Quality::Final } else { Quality::Draft }
    }

    fn redraw(&mut self, stage: &Stage, frame: Frame) -> Result<(), String> {
        let start = Instant::now();
        self.renderer.begin(stage, &frame, Detail::AtHand)?;
        self.renderer.advance(stage, &frame, None)?;
        self.renderer.gl().finish();
        self.finished(stage, frame.quality, start.elapsed());
        self.report.again_in = (frame.quality == Quality::Draft).then_some(Duration::ZERO);
        self.shown = Some(Shown { stage: stage.clone(), frame, since: Instant::now(), refining: None });
        Ok(())
    }

    /// Works on the final frame if a draft is showing and things have come to rest.
    fn refine(&mut self, mut shown: Shown, is_moving: bool) -> Result<(), String> {
        let wait = REST.checked_sub(shown.since.elapsed()).filter(|_| is_moving);
        if shown.frame.quality == Quality::Draft && wait.is_none() {
            let (start, frame) = (Instant::now(), Frame { quality: Quality::Final, ..shown.frame });
            if shown.refining.is_none() {
                self.renderer.begin(&shown.stage, &frame, Detail::AtHand)?;
            }
            let is_finished = self.renderer.advance(&shown.stage, &frame, Some(start + SLICE))?;
            self.renderer.gl().finish();
            let spent = *shown.refining.insert(shown.refining.unwrap_or_default() + start.elapsed());
            if is_finished {
                shown.frame = frame;
                self.finished(&shown.stage, Quality::Final, spent);
            }
        }
        self.report.again_in = (shown.frame.quality == Quality::Draft).then(|| wait.unwrap_or_default());
        self.shown = Some(shown);
        Ok(())
    }

    fn finished(&mut self, stage: &Stage, quality: Quality, time: Duration) {
        (self.report.redrew, self.report.frame_time, self.report.triangles) = (true, time, self.renderer.triangles());
        let triangles = triangles_of(stage);
        // Compiling happens once, so a small frame that compiled says little about the next.
        if quality == Quality::Final && !(self.renderer.gpu.has_compiled && triangles < FEW_TRIANGLES) {
            self.final_cost = Some((time, triangles));
        }
    }
}

fn triangles_of(stage: &Stage) -> usize {
    stage.panes.iter().flat_map(|pane| &pane.items).map(|item| item.content.surface.model.mesh.triangles.len()).sum()
}
