//! `drape render`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::load::{Loaded, Settings, Size};
use super::{Failure, batch};
use crate::base::{Choice, Progress, Result};
use crate::export::{Exporter, Files, Format, HeadlessRenderer, Motion, Options, Saved};
use crate::image_cache::Purpose;

const EXAMPLES: &str = "\
Examples:
  drape render result.vtu -o figure.png --size 3840x2160 --set background=#ffffff
  drape render result.vtu -o figure.svg --set objects.0.contour.isolines=true
  drape render model.obj -o turn.gif --frames 100 --size 640x480
  drape render run.pvd -o step.png --motion steps     step_0000.png, step_0001.png, ...
  drape render result.vtu -o banded.glb
  drape render look.toml runs/*.vtu -o 'figures/{name}.png'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Mesh, result, grid, image or scene files, or example:NAME
    #[arg(value_name = "INPUT", required = true)]
    pub inputs: Vec<PathBuf>,
    /// A .png, .jpg, .svg, .gif, .apng, .obj, .glb or .c to write. With {name} in it, each input gets its own
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    #[command(flatten)]
    size: Size,
    /// Magnify text and lines by this, in place of a factor that follows the size
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f32>,
    /// The moment to show
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// Leave out the legend, axes, grid, labels and markers
    #[arg(long)]
    bare: bool,
    /// Leave the background clear
    #[arg(long)]
    transparent: bool,
    /// Write a turntable of this many frames: one GIF or APNG, or else numbered files
    #[arg(long, value_name = "N")]
    frames: Option<u32>,
    /// What moves from frame to frame
    #[arg(long, value_parser = motion_parser())]
    motion: Option<Motion>,
    /// Frames a second
    #[arg(long, value_name = "RATE")]
    fps: Option<f64>,
    #[command(flatten)]
    pub settings: Settings,
}

fn motion_parser() -> impl TypedValueParser<Value = Motion> {
    PossibleValuesParser::new(Motion::ALL.iter().map(|motion| motion.key()))
        .map(|key| Motion::ALL.iter().copied().find(|motion| motion.key() == key).unwrap_or_default())
}

impl Arguments {
    fn options(&self) -> Options {
        let Self { scale, time, bare, transparent, motion, frames, fps, .. } = *self;
        Options { size: self.size.pixels, scale, time, bare, transparent, motion, frames, frames_per_second: fps }
    }

    /// Prints the warnings, and at a terminal how far it has come.
    pub fn export(
        &self,
        loaded: Loaded,
        renderer: &mut HeadlessRenderer,
        path: &Path,
        files: &mut Files,
    ) -> Result<Saved> {
        let (Loaded { scene, mut workspace, .. }, progress) = (loaded, Progress::default());
        let exporter = Exporter::new(scene, &mut workspace, renderer, self.options(), &progress);
        let saved = with_meter(&progress, || exporter.save(path, files))?;
        saved.warnings.iter().for_each(|warning| eprintln!("drape: warning: {warning}"));
        Ok(saved)
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { inputs, output, time, settings: Settings { assignments }, .. } = arguments;
    let format = Format::of(output).map_err(Failure::usage)?;
    arguments.options().check(format).map_err(Failure::usage)?;
    let mut files = Files::default();
    files.protect(inputs.clone());
    if batch::is_template(output) {
        return batch::run(arguments, files);
    }
    let (loaded, mut renderer) = if format.needs_opengl() {
        let (loaded, context) = Loaded::with_context(inputs, assignments, *time, Purpose::OneShot)?;
        (loaded, HeadlessRenderer::on(context)?)
    } else {
        (Loaded::from(inputs, assignments, *time, Purpose::OneShot)?, HeadlessRenderer::default())
    };
    Ok(arguments.export(loaded, &mut renderer, output, &mut files).map(drop)?)
}

fn with_meter<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    std::thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            while ended.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
                eprint!("{:3.0}%\r", 100.0 * progress.fraction());
            }
            eprint!("    \r");
        });
        work()
    })
}
