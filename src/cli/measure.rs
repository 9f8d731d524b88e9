//! `drape measure`: volumes, areas, means, integrals, sums and fluxes.

use std::path::PathBuf;

use serde_json::json;

use super::load::{Loaded, Settings};
use super::sample::{Format, contoured, number_text, print_table};
use super::{Failure, output};
use crate::analysis::volume::Figures;
use crate::base::{Progress, Result, spreadsheet_text};
use crate::image_cache::Purpose;
use crate::scene::{ObjectId, Scene, StepChoice};
use crate::workspace::extracts::Measurement;
use crate::workspace::{Content, Workspace};

#[derive(clap::Args)]
pub struct Arguments {
    /// A result, grid, mesh or scene file. In a scene, the first contoured object is measured
    input: PathBuf,
    /// Measure this block, patch or set in place of the cells that are shown
    #[arg(long, value_name = "NAME")]
    part: Option<String>,
    /// Measure every step
    #[arg(long)]
    all_steps: bool,
    #[command(flatten)]
    format: Format,
    #[command(flatten)]
    settings: Settings,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    let Arguments { input, part, format, .. } = arguments;
    let Loaded { mut workspace, mut scene, stage } =
        Loaded::from(std::slice::from_ref(input), &arguments.settings.assignments, None, Purpose::OneShot)?;
    let items = &stage.main_pane().items;
    // Sizes need no contour.
    let item = contoured(items).or(items.first()).ok_or_else(|| format!("{}: it shows nothing", input.display()))?;
    let steps: Result<Vec<_>> = if arguments.all_steps {
        let at_step = |step| measure_step(&mut workspace, &mut scene, item.id, step, part.as_deref());
        (0..item.content.source.step_count()).map(at_step).collect()
    } else {
        measure(&scene, item.id, &item.content, part.as_deref()).map(|measurement| vec![measurement])
    };
    let steps = steps.map_err(|error| error.in_file(input))?;
    if format.csv || (arguments.all_steps && !format.json) {
        return print_rows(&steps, part.as_deref().unwrap_or("shown"), format.csv);
    }
    let mut report = if arguments.all_steps { json!({ "steps": steps }) } else { json!(steps[0]) };
    if !format.json {
        // People get the number of lines, since their ends would fill the screen.
        for extract in report["extracts"].as_array_mut().into_iter().flatten().filter_map(|it| it.as_object_mut()) {
            let lines = extract.shift_remove("ends").and_then(|ends| Some(ends.as_array()?.len()));
            extract.insert("lines".into(), json!(lines));
        }
    }
    output::print(&report, format.json)
}

fn measure(scene: &Scene, id: ObjectId, content: &Content, part: Option<&str>) -> Result<Measurement> {
    Measurement::of(scene.object(id).ok_or("the object is gone")?, content, part, &Progress::default())
}

fn measure_step(
    workspace: &mut Workspace,
    scene: &mut Scene,
    id: ObjectId,
    step: usize,
    part: Option<&str>,
) -> Result<Measurement> {
    scene.object_mut(id).into_iter().for_each(|object| object.step = Some(StepChoice::Number(step)));
    let stage = workspace.stage(scene, scene.animation.time, crate::base::Patience::Forever);
    // A field need not be present at every step, so what is wrong with one only leaves figures out.
    stage.problems.iter().for_each(|(_, problem)| eprintln!("drape: warning: step {step}: {}", problem.message));
    let item = stage.item(id).filter(|item| item.content.source.step == step);
    measure(scene, id, &item.ok_or_else(|| format!("step {step} cannot be read"))?.content, part)
}

/// A row for the cells and one for each extract, at each step.
fn print_rows(steps: &[Measurement], name: &str, is_csv: bool) -> Result<(), Failure> {
    #[rustfmt::skip]
    const HEADINGS: [&str; 14] = [
        "name", "time", "volume", "area", "length", "min", "max", "mean", "integral", "nodal_sum", "flux",
        "resultant_x", "resultant_y", "resultant_z",
    ];
    let row = |name: &str, time: Option<f64>, figures: &Figures| {
        let Figures { volume, area, length, min, max, mean, integral, nodal_sum, resultant, flux } = *figures;
        let numbers = [time, volume, area, length, min, max, mean, integral, nodal_sum, flux].into_iter();
        let numbers = numbers.chain([0, 1, 2].map(|axis| resultant.map(|sum| sum[axis])));
        let name = if is_csv { spreadsheet_text(name) } else { name.to_owned() };
        [name].into_iter().chain(numbers.map(|number| number_text(number, is_csv))).collect::<Vec<_>>()
    };
    let mut rows = Vec::new();
    for step in steps {
        rows.push(row(name, step.time, &step.figures));
        rows.extend(step.extracts.iter().map(|extract| row(&extract.name, step.time, &extract.figures)));
    }
    print_table(&HEADINGS, rows, is_csv)
}
