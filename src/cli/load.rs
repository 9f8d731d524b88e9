//! What the commands share: their inputs, `--set`, `--size`, and getting from those to a stage.

use std::path::PathBuf;
use std::time::Duration;

use glam::UVec2;

use super::Failure;
use crate::base::{Patience, Result};
use crate::formats;
use crate::gl::{Headless, Profile};
use crate::image_cache::Purpose;
use crate::scene::{self, Assignment, Scene};
use crate::workspace::{Stage, Workspace};

/// Long enough for the threads that read files to start.
const HEAD_START: Duration = Duration::from_millis(1);

#[derive(clap::Args)]
pub struct Settings {
    /// Change a setting of the scene, as in camera.fov=30 or objects.0.contour.field=stress
    #[arg(long = "set", value_name = "KEY=VALUE")]
    pub assignments: Vec<Assignment>,
}

#[derive(clap::Args)]
pub struct Size {
    /// The picture's width and height in pixels
    #[arg(long = "size", value_name = "WxH", default_value = "1280x720", value_parser = super::size::parse_pixels)]
    pub pixels: UVec2,
}

/// A scene with all of its data.
pub struct Loaded {
    pub workspace: Workspace,
    pub scene: Scene,
    pub stage: Stage,
}

impl Loaded {
    /// Prints the warnings. `time` left out is the scene's own.
    pub fn from(
        inputs: &[PathBuf],
        assignments: &[Assignment],
        time: Option<f64>,
        purpose: Purpose,
    ) -> Result<Self, Failure> {
        let mut workspace = Workspace::headless(purpose);
        let scene = workspace.open(inputs)?;
        Self::of(workspace, scene, inputs, assignments, time)
    }

    /// [`Loaded::from`], for a `scene` that was already made of `inputs`.
    pub fn of(
        workspace: Workspace,
        mut scene: Scene,
        inputs: &[PathBuf],
        assignments: &[Assignment],
        time: Option<f64>,
    ) -> Result<Self, Failure> {
        Self::assign(&mut scene, inputs, assignments, time)?;
        Self::staged(workspace, scene, inputs, time)
    }

    /// The first half of [`Loaded::of`].
    pub fn assign(
        scene: &mut Scene,
        inputs: &[PathBuf],
        assignments: &[Assignment],
        time: Option<f64>,
    ) -> Result<(), Failure> {
        let scene_file = scene_file(inputs);
        if time.is_some() {
            scene.follow_clock();
        }
        scene
            .assign(assignments, scene_file.and_then(|file| file.parent()))
            .map_err(|cause| Failure::usage(format!("--set {cause}")))
    }

    /// The second half.
    pub fn staged(
        mut workspace: Workspace,
        scene: Scene,
        inputs: &[PathBuf],
        time: Option<f64>,
    ) -> Result<Self, Failure> {
        let scene_file = scene_file(inputs);
        let stage = workspace.stage(&scene, time.unwrap_or(scene.animation.time), Patience::Forever);
        if let Some((id, problem)) = stage.problems.iter().find(|(_, problem)| problem.is_error) {
            let label = scene.object(*id).map(|object| object.label()).filter(|label| !problem.message.contains(label));
            let place = scene_file.map(|file| file.display().to_string()).into_iter().chain(label);
            return Err(place.chain([problem.message.clone()]).collect::<Vec<_>>().join(": ").into());
        }
        for (_, problem) in &stage.problems {
            eprintln!("drape: warning: {}", problem.message);
        }
        Ok(Self { workspace, scene, stage })
    }

    /// [`Loaded::from`], while this thread makes an OpenGL context.
    pub fn with_context(
        inputs: &[PathBuf],
        assignments: &[Assignment],
        time: Option<f64>,
        purpose: Purpose,
    ) -> Result<(Self, Headless), Failure> {
        with_context(|| Self::from(inputs, assignments, time, purpose))
    }
}

fn scene_file(inputs: &[PathBuf]) -> Option<&PathBuf> {
    inputs.iter().find(|input| formats::extension(input) == scene::EXTENSION)
}

/// Runs `load` while this thread makes an OpenGL context.
pub fn with_context(load: impl FnOnce() -> Result<Loaded, Failure> + Send) -> Result<(Loaded, Headless), Failure> {
    let (loaded, context) = std::thread::scope(|scope| {
        let loading = scope.spawn(load);
        // Loading the driver holds the dynamic loader's lock, which a thread needs as it starts.
        rayon::broadcast(|_| rayon::yield_now());
        std::thread::sleep(HEAD_START);
        let context = Headless::new(Profile::Core);
        (loading.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), context)
    });
    Ok((loaded?, context?))
}
