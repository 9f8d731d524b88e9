//! `drape bench`: the times of the frames that the window draws.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use glam::UVec2;
use serde::Serialize;

use super::load::{Loaded, Settings, Size};
use super::{Failure, output};
use crate::base::{Patience, Result};
use crate::image_cache::Purpose;
use crate::render::{Frame, LiveView, Report, pixels_off};
use crate::scene::{self, Assignment, Scene};
use crate::workspace::{Stage, Workspace};

const WARM_UP_FRAMES: usize = 3;
const STOPS_TO_SETTLE: usize = 5;
const MIN_FRAMES: usize = 5;
const MAX_FRAMES: usize = 120;
const TIME_FOR_EACH_JOB: Duration = Duration::from_secs(2);
const DEGREES_A_FRAME: f64 = 3.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh, result, grid, image or scene file, or example:NAME
    input: PathBuf,
    #[command(flatten)]
    size: Size,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    settings: Settings,
    /// Instead, make each of these changes in turn, as with --set, and time how long it takes to show
    #[arg(long = "change", value_name = "KEY=VALUE")]
    changes: Vec<Assignment>,
}

#[derive(Serialize)]
struct Changes {
    changes: Vec<ChangeTimes>,
}

#[derive(Serialize)]
struct ChangeTimes {
    change: String,
    /// Until a frame shows it.
    shown_ms: f64,
    /// Until the final frame shows it.
    final_ms: f64,
    /// The longest that the window would have been held up meanwhile.
    longest_frame_ms: f64,
}

#[derive(Serialize)]
struct Figures {
    orbit_ms: f64,
    edit_ms: f64,
    final_ms: f64,
    draft_error: f64,
    triangles: usize,
    draft_triangles: usize,
    device: String,
}

/// The window's viewport, without the window.
struct Viewport {
    workspace: Workspace,
    scene: Scene,
    live: LiveView,
    size: UVec2,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let inputs = std::slice::from_ref(&arguments.input);
    let (Loaded { workspace, mut scene, stage }, context) =
        Loaded::with_context(inputs, &arguments.settings.assignments, None, Purpose::Window)?;
    let size = arguments.size.pixels;
    let mut view = stage.view(size);
    scene.camera = view.into();
    let mut viewport = Viewport { workspace, scene, live: LiveView::new(context.gl().clone())?, size };
    viewport.come_to_rest()?;
    if !arguments.changes.is_empty() {
        let changes = arguments.changes.iter().map(|change| viewport.time_change(change)).collect::<Result<_, _>>()?;
        return output::print(&Changes { changes }, arguments.json);
    }
    // Each stop tells the renderer how good its drafts are, so after a few they are the ones that it will keep using.
    for _ in 0..STOPS_TO_SETTLE {
        view.orbit(-DEGREES_A_FRAME.to_radians(), 0.0);
        viewport.scene.camera = view.into();
        viewport.come_to_rest()?;
    }

    let edit_ms = median_ms(|frame| {
        edit(&mut viewport.scene, frame);
        viewport.frame(true).map(drop)
    })?;
    viewport.come_to_rest()?;
    let orbit_ms = median_ms(|_| {
        view.orbit(DEGREES_A_FRAME.to_radians(), 0.0);
        viewport.scene.camera = view.into();
        viewport.frame(true).map(drop)
    })?;

    let stage = viewport.stage();
    let renderer = viewport.live.renderer();
    let (draft, draft_triangles) = (renderer.read(), renderer.triangles());
    let final_ms = median_ms(|_| renderer.draw_afresh(&stage, &Frame::of_size(size)).map(|()| renderer.gl().finish()))?;
    let (exact, triangles) = (renderer.read(), renderer.triangles());
    renderer.draw(&stage, &Frame { transparent: true, ..Frame::of_size(size) })?;
    let covered = renderer.read().pixels().filter(|pixel| pixel[3] > 0).count();
    let draft_error = pixels_off(&draft, &exact, false) as f64 / covered.max(1) as f64;
    let device = renderer.gl().device();
    output::print(
        &Figures { orbit_ms, edit_ms, final_ms, draft_error, triangles, draft_triangles, device },
        arguments.json,
    )
}

impl Viewport {
    fn stage(&mut self) -> Stage {
        self.workspace.stage(&self.scene, self.scene.animation.time, Patience::Forever)
    }

    fn frame(&mut self, is_moving: bool) -> Result<Report> {
        let stage = self.stage();
        // A slow draft takes several calls, which all count.
        loop {
            let report = self.live.draw(&stage, self.size, 1.0, is_moving)?;
            if report.redrew || report.again_in != Some(Duration::ZERO) {
                return Ok(report);
            }
        }
    }

    /// Makes `change`, and draws as the window does, never waiting long for data, until it is in a final frame.
    fn time_change(&mut self, change: &Assignment) -> Result<ChangeTimes, Failure> {
        self.scene
            .assign(std::slice::from_ref(change), None)
            .map_err(|cause| Failure::Usage(format!("--change {cause}")))?;
        let (began, mut shown, mut longest) = (Instant::now(), None, Duration::ZERO);
        loop {
            let start = Instant::now();
            let stage = self.workspace.stage(&self.scene, self.scene.animation.time, Patience::brief());
            if let Some(problem) = stage.error() {
                return Err(problem.message.clone().into());
            }
            let report = self.live.draw(&stage, self.size, 1.0, false)?;
            longest = longest.max(start.elapsed());
            shown = shown.or((report.is_current && !stage.is_pending).then(|| began.elapsed()));
            if report.again_in.is_none() && !stage.is_pending {
                let [shown_ms, final_ms, longest_frame_ms] =
                    [shown.unwrap_or_default(), began.elapsed(), longest].map(milliseconds);
                self.come_to_rest()?;
                return Ok(ChangeTimes { change: change.to_string(), shown_ms, final_ms, longest_frame_ms });
            }
        }
    }

    /// Draws until the final frame shows and background work has ended.
    fn come_to_rest(&mut self) -> Result<()> {
        loop {
            let report = self.frame(false)?;
            match report.again_in {
                Some(wait) => std::thread::sleep(wait),
                None if report.wants_drafts => {
                    let stage = self.stage();
                    self.workspace.prepare_drafts(&stage, Patience::Forever);
                    return Ok(());
                }
                None => return Ok(()),
            }
        }
    }
}

/// Changes the bands, or the light's intensity where there are none.
fn edit(scene: &mut Scene, frame: usize) {
    let mut has_bands = false;
    scene::walk_mut(&mut scene.objects, &mut |object| {
        if let Some(contour) = &mut object.contour {
            (contour.bands, contour.edges, contour.colors) = (8 + frame % 5, None, None);
            contour.spacing = crate::analysis::Spacing::Equal;
            has_bands = true;
        }
    });
    if let Some(light) = scene.lights.first_mut().filter(|_| !has_bands) {
        light.intensity = 1.0 - (frame % 10) as f64 * 0.05;
    }
}

fn median_ms(mut draw: impl FnMut(usize) -> Result<()>) -> Result<f64> {
    (0..WARM_UP_FRAMES).try_for_each(&mut draw)?;
    let (mut times, began) = (Vec::new(), Instant::now());
    while times.len() < MIN_FRAMES || (times.len() < MAX_FRAMES && began.elapsed() < TIME_FOR_EACH_JOB) {
        let start = Instant::now();
        draw(WARM_UP_FRAMES + times.len())?;
        times.push(start.elapsed());
    }
    times.sort_unstable();
    Ok(milliseconds(times[times.len() / 2]))
}

fn milliseconds(time: Duration) -> f64 {
    time.as_micros() as f64 / 1000.0
}
