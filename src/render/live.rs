//! The window's frames: nothing when nothing changed, drafts while things move, and one final frame at rest.

mod terrain_budget;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{IVec2, UVec2};
use image::RgbaImage;

use self::terrain_budget::TerrainBudget;
use super::frame::{Frame, Quality};
use super::held_picture::HeldPicture;
use super::image_diff::pixels_off;
use super::materials::textures::has_tiled_pictures;
use super::renderer::Renderer;
use super::visibility::Opacity;
use crate::base::{Patience, Result};
use crate::data::Primitive;
use crate::workspace::{Drawable, Fineness, Stage};

/// A GPU whose final frames are this quick needs no drafts.
const GPU_KEEPS_UP: Duration = Duration::from_millis(16);
/// A software rasteriser takes its time from the window's own cores, so it has less to spare.
const SOFTWARE_KEEPS_UP: Duration = Duration::from_millis(2);
/// Playing an animation needs only 30 frames a second, and is watched closely, so it may take longer over each.
const KEEPS_UP_PLAYING: Duration = Duration::from_millis(20);
/// How long things must stand still before the final frame, if the pointer is still down.
const REST: Duration = Duration::from_millis(150);
/// How long one call works on a slow frame.
const SLICE: Duration = Duration::from_millis(20);
/// With no time measured yet, a final frame of fewer triangles than this is quick enough to draw at once.
const FEW_TRIANGLES: usize = 60_000;
/// With fewer triangles than this, even the lightest draft would keep them all.
const FEWEST_TO_SIMPLIFY: usize = 16_000;
/// A draft of more triangles than this may hold the window up, so it is drawn in slices too.
const MANY_TRIANGLES: usize = 600_000;
/// The share of covered pixels that may be visibly off. It leaves room below 3% for other views than the one judged.
const DRAFT_ERROR: f64 = 0.022;

/// What one call did.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// There is more to do: call again after this long.
    pub again_in: Option<Duration>,
    /// The device is too slow to move the full meshes smoothly, and now is the time to simplify them.
    pub wants_drafts: bool,
    pub redrew: bool,
    /// The picture is of the stage that was given, if only as a draft.
    pub is_current: bool,
    /// Of the last frame that was finished.
    pub frame_time: Duration,
    pub triangles: usize,
    /// Something that the user should know about the picture.
    pub notice: Option<String>,
}

/// A frame that is on the screen or on its way.
struct StagedFrame {
    stage: Stage,
    /// The stage with the meshes that this frame has of its large terrains, if it has any.
    detailed: Option<Stage>,
    frame: Frame,
    /// The time spent drawing it so far.
    spent: Duration,
    /// When it was last worked on.
    since: Instant,
}

pub struct LiveView {
    renderer: Renderer,
    shown: Option<StagedFrame>,
    /// A slow frame, which is drawn over several calls so that the window stays alive.
    unfinished: Option<StagedFrame>,
    /// The simplified draft that is showing, kept to be judged against its final frame.
    draft_to_judge: Option<RgbaImage>,
    is_draft_current: bool,
    /// The last final frame's time and [`cost`].
    final_cost: Option<(Duration, usize)>,
    keeps_up: Duration,
    terrain_budget: TerrainBudget,
    report: Report,
    held: HeldPicture,
}

impl LiveView {
    pub fn new(context: Arc<glow::Context>) -> Result<Self> {
        let renderer = Renderer::new(context)?;
        let keeps_up = if renderer.gpu.is_software { SOFTWARE_KEEPS_UP } else { GPU_KEEPS_UP };
        let terrain_budget = TerrainBudget::new(renderer.gpu.is_software);
        let (shown, unfinished, draft_to_judge, is_draft_current, final_cost, report, held) = Default::default();
        Ok(Self {
            renderer,
            shown,
            unfinished,
            draft_to_judge,
            is_draft_current,
            final_cost,
            keeps_up,
            terrain_budget,
            report,
            held,
        })
    }

    /// Has shaders compiled on another thread where that is possible. The old picture shows meanwhile.
    pub fn compiling_in_background(self) -> Self {
        Self { held: HeldPicture::new(self.renderer.gl()), ..self }
    }

    pub fn renderer(&mut self) -> &mut Renderer {
        &mut self.renderer
    }

    /// A pixel from the top left, if what is showing is `stage` drawn as `frame`.
    pub fn shown_pixel(&self, stage: &Stage, frame: &Frame, at: UVec2) -> Option<[u8; 3]> {
        let is_showing = |shown: &StagedFrame| shown.frame == *frame && shown.stage.draws_as(stage);
        (self.unfinished.is_none() && self.shown.as_ref().is_some_and(is_showing)).then(|| self.renderer.pixel(at))
    }

    /// Brings the kept picture toward `stage`. `is_moving` says that more changes are likely, as during a drag.
    pub fn draw(&mut self, stage: &Stage, size: UVec2, scale: f32, is_moving: bool) -> Result<Report> {
        let (stage, frame) = (&stage.for_drawing(), Frame { scale, ..Frame::of_size(size) });
        self.report.redrew = false;
        if self.held.is_waiting_for(stage) {
            return Ok(Report { again_in: Some(SLICE), is_current: false, wants_drafts: false, ..self.report.clone() });
        }
        let fits = |picture: &StagedFrame| (picture.frame.size, picture.frame.scale) == (size, scale);
        let shows_stage = |picture: &StagedFrame| fits(picture) && picture.stage.draws_as(stage);
        let is_current = self.shown.as_ref().is_some_and(shows_stage) && !self.has_new_cells()?;
        let rested = self.shown.as_ref().map_or(REST, |shown| shown.since.elapsed());
        let wait = if is_moving { REST.saturating_sub(rested) } else { Duration::ZERO };
        let shows_draft =
            |shown: &Option<StagedFrame>| shown.as_ref().is_some_and(|shown| shown.frame.quality == Quality::Draft);
        match self.unfinished.take() {
            // A slow draft is finished even if it is out of date, or nothing would show during a drag.
            Some(picture) if fits(&picture) && (is_current || picture.frame.quality == Quality::Draft) => {
                self.work_on(picture, Some(Instant::now() + SLICE))?
            }
            _ if !is_current && !self.has_pictures(stage, &frame)? => {}
            _ if !is_current => {
                let quality = self.quality_for(stage);
                self.is_draft_current = drawables(stage).all(|it| it.lods.is_current() || it.large_grid().is_some());
                let fineness = Fineness::Draft(self.terrain_budget.vertices());
                // A mesh for a moving camera would be out of date by the next call.
                let is_still = self.shown.as_ref().is_some_and(|shown| shown.stage.camera == stage.camera);
                let patience = if is_still { Patience::Until(Instant::now() + SLICE) } else { Patience::Forever };
                if let Some(detailed) = stage.for_picture(size, None, fineness, patience).transpose()? {
                    let is_slow =
                        draft_cost(&detailed) > MANY_TRIANGLES || (!is_moving && is_slow_however_light(stage));
                    let may_pause = quality == Quality::Draft && is_slow;
                    self.start(stage, detailed, Frame { quality, ..frame }, may_pause)?;
                }
            }
            _ if shows_draft(&self.shown) && wait.is_zero() => {
                // The draft stays until the terrains' final meshes are built, and the pictures' cells are known.
                if let Some(detailed) = stage.for_picture(size, None, Fineness::Final, Patience::brief()).transpose()?
                    && self.held.look_for_cells(&mut self.renderer, &detailed, &frame, Instant::now() + SLICE)?
                {
                    let can_regrade = self.is_draft_current && can_judge_meshes(stage);
                    self.draft_to_judge = can_regrade.then(|| self.renderer.read());
                    self.start(stage, detailed, frame, true)?;
                }
            }
            _ => {}
        }
        let tiling = &self.renderer.gpu.materials.textures.tiling;
        self.report.is_current = self.shown.as_ref().is_some_and(shows_stage);
        let is_behind = self.unfinished.is_some() || !self.report.is_current;
        let for_frames = if is_behind { Some(Duration::ZERO) } else { shows_draft(&self.shown).then_some(wait) };
        self.report.again_in = for_frames.into_iter().chain(tiling.again_in()).min();
        // Simplifying would take the cores from a final frame, and make each of its slices twice as long.
        let is_finishing = for_frames.is_some() && !is_moving;
        self.report.wants_drafts = !is_finishing
            && self.final_cost.map_or(cost(stage) > MANY_TRIANGLES && self.renderer.gpu.is_software, |(time, _)| {
                time > self.keeps_up
            });
        self.report.notice = tiling.notice();
        Ok(self.report.clone())
    }

    /// Brings in the cells of large pictures that have arrived since the last frame, and says whether there were any.
    fn has_new_cells(&mut self) -> Result<bool> {
        let gpu = &mut self.renderer.gpu;
        let has_new = gpu.materials.textures.tiling.top_up(&gpu.gl)?;
        if has_new {
            self.renderer.forget_pixels();
        }
        Ok(has_new)
    }

    /// Uploads for a while the pictures that `stage` may have gained, and says whether they are all there.
    fn has_pictures(&mut self, stage: &Stage, frame: &Frame) -> Result<bool> {
        let has_same = |shown: &StagedFrame| shown.stage.main_pane().drawables == stage.main_pane().drawables;
        Ok(self.shown.as_ref().is_some_and(has_same)
            || self.renderer.upload_pictures(stage, frame, Instant::now() + SLICE)?)
    }

    /// Copies the kept picture into `target`, which is left bound.
    pub fn present(&self, target: Option<glow::Framebuffer>, left_bottom: IVec2) {
        self.held.present(&self.renderer, target, left_bottom);
    }

    fn quality_for(&self, stage: &Stage) -> Quality {
        let is_playing = self.shown.as_ref().is_some_and(|before| {
            before.stage.camera == stage.camera && before.stage.main_pane().bounds() != stage.main_pane().bounds()
        });
        let keeps_up = match self.final_cost {
            Some((time, then)) => {
                time <= if is_playing { KEEPS_UP_PLAYING } else { self.keeps_up }
                    && cost(stage) <= 2 * then + FEW_TRIANGLES
            }
            None => cost(stage) < FEW_TRIANGLES,
        };
        if keeps_up && !stage.has_large_terrain() { Quality::Final } else { Quality::Draft }
    }

    fn start(&mut self, stage: &Stage, detailed: Cow<'_, Stage>, frame: Frame, may_pause: bool) -> Result<()> {
        self.held.keep(&self.renderer, self.shown.as_ref().map(|it| (&it.stage, &it.frame)), (stage, &frame))?;
        let since = Instant::now();
        self.draft_to_judge.take_if(|_| !may_pause || frame.quality == Quality::Draft);
        if !self.held.begin(&mut self.renderer, &detailed, &frame)? {
            (self.shown, self.draft_to_judge) = (None, None);
            return Ok(());
        }
        let detailed = stage.has_large_terrain().then(|| detailed.into_owned());
        let picture = StagedFrame { stage: stage.clone(), detailed, frame, spent: since.elapsed(), since };
        self.work_on(picture, may_pause.then(|| since + SLICE))
    }

    fn work_on(&mut self, mut picture: StagedFrame, deadline: Option<Instant>) -> Result<()> {
        let start = Instant::now();
        let drawn = picture.detailed.as_ref().unwrap_or(&picture.stage);
        let Some(is_finished) = self.held.advance(&mut self.renderer, drawn, &picture.frame, deadline)? else {
            (self.shown, self.draft_to_judge) = (None, None);
            return Ok(());
        };
        self.renderer.gl().finish();
        (picture.spent, picture.since) = (picture.spent + start.elapsed(), Instant::now());
        if !is_finished {
            self.unfinished = Some(picture);
            return Ok(());
        }
        (self.report.redrew, self.report.frame_time, self.report.triangles) =
            (true, picture.spent, self.renderer.triangles());
        let cost = cost(&picture.stage);
        // Compiling happens once, so a small frame that compiled says little about the next.
        if picture.frame.quality == Quality::Final && !(self.renderer.gpu.has_compiled && cost < FEW_TRIANGLES) {
            self.final_cost = Some((picture.spent, cost));
        }
        let has_moved = self.shown.as_ref().is_some_and(|before| before.stage.camera != picture.stage.camera);
        if picture.detailed.is_some() && picture.frame.quality == Quality::Draft && has_moved {
            self.terrain_budget.follow(picture.spent);
        }
        if let Some(draft) = self.draft_to_judge.take() {
            regrade(&picture.stage, &draft, &self.renderer.read());
        }
        self.shown = Some(picture);
        Ok(())
    }
}

/// Asks for finer drafts if this one was visibly off, and for coarser ones if it was better than it need be.
fn regrade(stage: &Stage, draft: &RgbaImage, exact: &RgbaImage) {
    let background = stage.background.to_rgb8();
    let covered = exact.pixels().filter(|pixel| pixel.0[..3] != background).count();
    let share = pixels_off(draft, exact, stage.antialias) as f64 / covered.max(1) as f64;
    // Forgiving antialiased edges also forgives some real faults, so the limit is tighter there.
    let limit = if stage.antialias { DRAFT_ERROR / 6.0 } else { DRAFT_ERROR };
    let step = isize::from(share > limit) - isize::from(share < limit / 10.0);
    // Panes that differ only in their materials share their drafts, which must move by one grade only.
    let mut seen = rustc_hash::FxHashSet::default();
    let distinct = drawables(stage).filter(|drawable| seen.insert(Arc::as_ptr(&drawable.lods.0)));
    distinct.for_each(|drawable| drawable.lods.regrade(step, !stage.antialias));
}

fn drawables(stage: &Stage) -> impl Iterator<Item = &Drawable> {
    stage.panes.iter().flat_map(|pane| &pane.drawables)
}

/// How many triangles would take about as long to draw as `drawable` does with `triangles` of its own.
fn cost_of(drawable: &Drawable, triangles: usize) -> usize {
    let count = drawable.surface.model.mesh.primitive_count();
    match drawable.primitive() {
        Primitive::Triangles if drawable.flow_texture.is_some() => 2 * triangles + FEW_TRIANGLES,
        Primitive::Triangles => triangles,
        Primitive::Lines => 4 * count,
        Primitive::Points => count.min(MANY_TRIANGLES / 2),
    }
}

fn cost(stage: &Stage) -> usize {
    drawables(stage).map(|drawable| cost_of(drawable, drawable.surface.model.mesh.triangles.len())).sum()
}

fn draft_cost(stage: &Stage) -> usize {
    let count = |drawable: &Drawable| {
        drawable.lods.best().map_or(&drawable.surface.model.mesh.triangles, |draft| &draft.triangles).len()
    };
    drawables(stage).map(|drawable| cost_of(drawable, count(drawable))).sum()
}

/// Large pictures and terrains share the cores with their work in the background, and glass is drawn in several layers.
fn is_slow_however_light(stage: &Stage) -> bool {
    let has_glass = |drawable: &Drawable| {
        drawable.materials.iter().flatten().any(|resolved| Opacity::of(drawable, resolved) == Opacity::Translucent)
    };
    stage.has_large_terrain() || stage.panes.iter().any(has_tiled_pictures) || drawables(stage).any(has_glass)
}

/// Whether comparing a draft with its final frame can tell how good the simplified meshes are. A flow texture's
/// drafts differ whatever the mesh.
fn can_judge_meshes(stage: &Stage) -> bool {
    let triangles: usize = drawables(stage).map(Drawable::triangles_to_simplify).sum();
    triangles > FEWEST_TO_SIMPLIFY && drawables(stage).all(|drawable| drawable.flow_texture.is_none())
}
