//! `drape render`.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::load::{self, Loaded, Settings};
use super::output::with_progress_bar;
use super::panes::{self, Panes};
use super::size::{self, PageSize};
use super::{Failure, batch};
use crate::base::{Choice, Progress, Result};
use crate::export::{Exporter, Files, Format, HeadlessRenderer, Motion, Options, Saved};
use crate::image_cache::Purpose;
use crate::scene::Scene;
use crate::workspace::Workspace;

/// What most journals ask for.
const USUAL_DPI: f64 = 300.0;

const EXAMPLES: &str = "\
Examples:
  drape render result.vtu -o figure.png --size 3840x2160 --set background=#ffffff
  drape render result.vtu -o figure.svg --set objects.0.contour.isolines=true
  drape render result.vtu -o figure.pdf --size 85x60mm --set title=Bracket
  drape render a.vtu b.vtu -o both.pdf --size 170x60mm --panes difference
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
    /// A .png, .jpg, .svg, .pdf, .gif, .apng, .mp4, .obj, .glb or .c to write. With {name} in it, each input gets its own
    #[arg(short, long, value_name = "OUT")]
    pub output: PathBuf,
    /// The width and height in pixels, or for print in mm, cm or in, as in 85x60mm
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size::parse)]
    size: PageSize,
    /// Pixels to an inch in print [default: 300 for a size in mm, cm or in]
    #[arg(long)]
    dpi: Option<f64>,
    /// The size of text in print [default: 8]
    #[arg(long, value_name = "POINTS", conflicts_with = "scale")]
    text_size: Option<f32>,
    /// The width of a mesh's edges in print [default: 0.3]
    #[arg(long, value_name = "POINTS")]
    line_width: Option<f32>,
    /// Show one of the scene's saved views, by its name or its number
    #[arg(long, value_name = "NAME|N")]
    pub view: Option<String>,
    /// Panes side by side: files, difference, step=0,5,last, field=A,B or component=xx,yy. Twice makes rows and columns
    #[arg(long, value_name = "WHAT")]
    panes: Vec<Panes>,
    /// Magnify text and lines by this, in place of a factor that follows the size
    #[arg(long, value_name = "FACTOR")]
    scale: Option<f32>,
    /// The moment to show
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub time: Option<f64>,
    /// Leave out the title, legend, axes, grid, charts, labels and markers
    #[arg(long)]
    bare: bool,
    /// Leave the background clear
    #[arg(long)]
    transparent: bool,
    /// Write a turntable of this many frames: one GIF, APNG or MP4, or else numbered files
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
        let usual = match self.size {
            PageSize::Pixels(size) => Options { dpi: self.dpi, ..Options::of_size(size) },
            PageSize::Millimetres(size) => Options::for_print(size, self.dpi.unwrap_or(USUAL_DPI)),
        };
        let text_points = self.text_size.unwrap_or(usual.text_points);
        let line_points = self.line_width.unwrap_or(usual.line_points);
        Options {
            scale,
            text_points,
            line_points,
            time,
            bare,
            transparent,
            motion,
            frames,
            frames_per_second: fps,
            ..usual
        }
    }

    pub fn load(&self, inputs: &[PathBuf]) -> Result<Loaded, Failure> {
        let mut workspace = Workspace::headless(Purpose::OneShot);
        let mut scene = workspace.open(inputs)?;
        self.show_view(&mut scene)?;
        let arranged = panes::arrange(&self.panes, &mut scene, &workspace, inputs.len());
        arranged.map_err(|error| Failure::usage(format!("--panes: {error}")))?;
        let opened = scene.objects.clone();
        Loaded::assign(&mut scene, inputs, &self.settings.assignments, self.time)?;
        if !scene.pane_objects().is_empty() {
            panes::share_look(&mut scene, &opened, &workspace);
        }
        Loaded::staged(workspace, scene, inputs, self.time)
    }

    pub fn show_view(&self, scene: &mut Scene) -> Result<(), Failure> {
        if let Some(name) = &self.view {
            scene.show_view(scene.find_view(name).map_err(|error| Failure::usage(format!("--view: {error}")))?);
        }
        Ok(())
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
        let saved = with_progress_bar("Exporting", || progress.fraction(), || exporter.save(path, files))?;
        saved.warnings.iter().for_each(|warning| eprintln!("drape: warning: {warning}"));
        Ok(saved)
    }
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { inputs, output, .. } = arguments;
    let format = Format::of(output).map_err(Failure::usage)?;
    arguments.options().check(format).map_err(Failure::usage)?;
    if arguments.options().dpi.is_none() && arguments.text_size.or(arguments.line_width).is_some() {
        return Err(Failure::usage("points need a size in print: add --dpi, or give one such as --size 85x60mm"));
    }
    let mut files = Files::default();
    files.protect(inputs.clone());
    if batch::is_template(output) {
        if !arguments.panes.is_empty() {
            return Err(Failure::usage(
                "--panes makes one figure; for one for each file, put the panes in a scene file",
            ));
        }
        return batch::run(arguments, files);
    }
    let (loaded, mut renderer) = if format.needs_opengl() {
        let (loaded, context) = load::with_context(|| arguments.load(inputs))?;
        (loaded, HeadlessRenderer::on(context)?)
    } else {
        (arguments.load(inputs)?, HeadlessRenderer::default())
    };
    Ok(arguments.export(loaded, &mut renderer, output, &mut files).map(drop)?)
}
