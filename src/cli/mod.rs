//! The command line.

mod bands;
mod batch;
mod bench;
mod console;
mod info;
mod interrupt;
mod load;
mod measure;
mod output;
mod panes;
mod probe;
mod render;
mod sample;
mod size;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::{Error, remove_pending_files};

const EXAMPLES: &str = "\
Examples:
  drape model.obj map.png                 Open a model with a picture on it
  drape example:planets                   Open a built-in scene
  drape render result.vtu -o stress.png --set objects.0.contour.bands=12
  drape bands result.vtu --csv            The area in each contour band
  drape info model.glb --json";

/// A workbench for putting images and data on 3D surfaces. With no command, it opens the window.
#[derive(Parser)]
#[command(name = "drape", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// Mesh, result, grid, image or scene files, or example:NAME
    #[arg(value_name = "INPUT")]
    inputs: Vec<std::path::PathBuf>,
    #[command(flatten)]
    settings: load::Settings,
}

#[derive(Subcommand)]
enum Command {
    /// Write a picture, an animation or a surface, with no display
    Render(render::Arguments),
    /// Print a file's size, area, fields and warnings
    Info(info::Arguments),
    /// Print the exact surface area in each contour band
    Bands(bands::Arguments),
    /// Print the contoured value at a point, along a line or over time
    Sample(sample::Arguments),
    /// Print volumes, areas, means, integrals and fluxes
    Measure(measure::Arguments),
    /// Explain how one pixel got its colour
    Probe(probe::Arguments),
    /// Time the viewport's frames
    Bench(bench::Arguments),
    /// Print a script that makes a shell complete these commands
    Completions { shell: clap_complete::Shell },
}

/// Why a command did not do its job.
#[derive(Debug)]
enum Failure {
    /// An input could not be used.
    Input(Error),
    Usage(String),
}

impl Failure {
    fn usage(cause: impl std::fmt::Display) -> Self {
        Self::Usage(cause.to_string())
    }
}

impl<E: Into<Error>> From<E> for Failure {
    fn from(error: E) -> Self {
        Self::Input(error.into())
    }
}

/// Runs the command that the process was given.
pub fn run() -> ExitCode {
    #[cfg(windows)]
    console::attach();
    let arguments = Arguments::parse();
    interrupt::clean_up_first();
    let outcome = match arguments.command {
        #[cfg(not(feature = "window"))]
        None => Err(Failure::usage("this build has no window, so give it a command; see `drape --help`")),
        #[cfg(feature = "window")]
        None => console::run_window(arguments.inputs, arguments.settings.assignments).map_err(Into::into),
        Some(Command::Render(arguments)) => render::run(&arguments),
        Some(Command::Info(arguments)) => info::run(&arguments),
        Some(Command::Bands(arguments)) => bands::run(&arguments),
        Some(Command::Sample(arguments)) => sample::run(&arguments),
        Some(Command::Measure(arguments)) => measure::run(&arguments),
        Some(Command::Probe(arguments)) => probe::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "drape", &mut script);
            output::write(&script)
        }
    };
    // The window may have been closed on an export, whose thread is still writing.
    std::mem::forget(remove_pending_files());
    let (status, message) = match outcome {
        Ok(()) => return ExitCode::SUCCESS,
        Err(Failure::Input(error)) => (1, error.to_string()),
        Err(Failure::Usage(message)) => (2, message),
    };
    eprintln!("drape: {message}");
    ExitCode::from(status)
}
