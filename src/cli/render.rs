//! `drape render`.

use std::path::PathBuf;

use super::Failure;
use super::load::{Loaded, Settings, Size};
use crate::pictures::Purpose;
use crate::render::{Frame, Renderer};

#[derive(clap::Args)]
pub struct Arguments {
    /// Mesh, result, grid, image or scene files, or example:NAME
    #[arg(value_name = "INPUT", required = true)]
    inputs: Vec<PathBuf>,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    size: Size,
    /// The moment to show
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    time: Option<f64>,
    /// Leave out the legend, axes, grid, labels and markers
    #[arg(long)]
    bare: bool,
    /// Leave the background clear
    #[arg(long)]
    transparent: bool,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let (mut loaded, context) =
        Loaded::with_context(&arguments.inputs, &arguments.settings.assignments, arguments.time, Purpose::OneShot)?;
    loaded.stage.display.grid &= !arguments.bare;
    let mut renderer = Renderer::new(context.gl().clone())?;
    renderer
        .draw(&loaded.stage, &Frame { transparent: arguments.transparent, ..Frame::of_size(arguments.size.pixels) })?;
    Ok(renderer.read().save(&arguments.output).map_err(|error| format!("{}: {error}", arguments.output.display()))?)
}
