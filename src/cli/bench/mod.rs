//! `drape bench`: the times of the frames that the window draws.

mod screen;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::Serialize;

use self::screen::{Screen, Viewport};
use super::load::{Loaded, Settings, Size};
use super::{Failure, output};
use crate::base::{Patience, Result, lock};
use crate::image_cache::Purpose;
use crate::render::{Frame, LiveView, pixels_off};
use crate::scene::{self, Assignment, Scene};

const WARM_UP_FRAMES: usize = 3;
const STOPS_TO_SETTLE: usize = 5;
const MIN_FRAMES: usize = 5;
const MAX_FRAMES: usize = 120;
const TIME_FOR_EACH_JOB: Duration = Duration::from_secs(2);
/// A window that waits for data draws this often, for its progress bar.
const WHILE_WAITING: Duration = Duration::from_millis(50);
const DEGREES_A_FRAME: f64 = 3.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A mesh, result, grid, image or scene file, or example:NAME
    input: PathBuf,
    #[command(flatten)]
    size: Size,
    /// Draw the whole window at that size, with its panels and legend
    #[cfg(feature = "window")]
    #[arg(long)]
    window: bool,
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

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let inputs = std::slice::from_ref(&arguments.input);
    let (Loaded { workspace, scene, .. }, context) =
        Loaded::with_context(inputs, &arguments.settings.assignments, None, Purpose::Window)?;
    let size = arguments.size.pixels;
    #[cfg(feature = "window")]
    if arguments.window {
        return time(&mut crate::ui::OffscreenWindow::new(context.gl(), workspace, scene, size)?, arguments);
    }
    time(&mut Viewport { workspace, scene, live: LiveView::new(context.gl().clone())?.into(), size }, arguments)
}

fn time(screen: &mut dyn Screen, arguments: &Arguments) -> Result<(), Failure> {
    let mut parts = screen.parts();
    let (size, mut view) = (parts.size, parts.stage(Patience::Forever).view(parts.size));
    parts.scene.camera = view.into();
    come_to_rest(screen)?;
    if !arguments.changes.is_empty() {
        let changes = arguments.changes.iter().map(|change| time_change(screen, change)).collect::<Result<_, _>>()?;
        return output::print(&Changes { changes }, arguments.json);
    }
    // Each stop tells the renderer how good its drafts are, so after a few they are the ones that it will keep using.
    for _ in 0..STOPS_TO_SETTLE {
        view.orbit(-DEGREES_A_FRAME.to_radians(), 0.0);
        screen.parts().scene.camera = view.into();
        come_to_rest(screen)?;
    }

    let edit_ms = median_ms(|frame| {
        edit(screen.parts().scene, frame);
        show(screen)
    })?;
    come_to_rest(screen)?;
    let orbit_ms = median_ms(|_| {
        view.orbit(DEGREES_A_FRAME.to_radians(), 0.0);
        screen.parts().scene.camera = view.into();
        show(screen)
    })?;

    let (stage, _) = screen.draw(true)?;
    let mut live = lock(screen.parts().live);
    let renderer = live.renderer();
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

/// Draws until the last edit shows, as a draft if need be. A slow draft takes several frames, which all count.
fn show(screen: &mut dyn Screen) -> Result<()> {
    loop {
        let (stage, report) = screen.draw(true)?;
        if report.is_current && !stage.is_pending {
            return Ok(());
        }
    }
}

/// Makes `change`, and draws until it is in a final frame.
fn time_change(screen: &mut dyn Screen, change: &Assignment) -> Result<ChangeTimes, Failure> {
    let assigned = screen.parts().scene.assign(std::slice::from_ref(change), None);
    assigned.map_err(|cause| Failure::Usage(format!("--change {cause}")))?;
    let [shown_ms, final_ms, longest_frame_ms] = come_to_rest(screen)?.map(milliseconds);
    Ok(ChangeTimes { change: change.to_string(), shown_ms, final_ms, longest_frame_ms })
}

/// Draws until the final frame shows and background work has ended. It gives the times until the scene first showed
/// and until the final frame, and the longest frame's.
fn come_to_rest(screen: &mut dyn Screen) -> Result<[Duration; 3]> {
    let (began, mut shown, mut longest) = (Instant::now(), None, Duration::ZERO);
    loop {
        let start = Instant::now();
        let (stage, report) = screen.draw(false)?;
        if let Some(problem) = stage.error() {
            return Err(problem.message.clone().into());
        }
        longest = longest.max(start.elapsed());
        shown = shown.or((report.is_current && !stage.is_pending).then(|| began.elapsed()));
        match report.again_in {
            Some(wait) => std::thread::sleep(wait),
            None if stage.is_pending => drop(screen.parts().stage(Patience::Until(Instant::now() + WHILE_WAITING))),
            None => {
                let times = [shown.unwrap_or_default(), began.elapsed(), longest];
                if report.wants_drafts {
                    screen.parts().workspace.prepare_drafts(&stage, Patience::Forever);
                }
                return Ok(times);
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
