//! How many bands there are, and where their edges go.

use egui::Ui;

use super::colors;
use super::data::Data;
use crate::analysis::{MAX_BANDS, Spacing, parse_edges};
use crate::base::{Choice, format_value};
use crate::formats::color_maps::Stops;
use crate::scene::{Contour, RangeOver};
use crate::ui::widgets::{ANY, Row, Scale, Setting, in_full};

pub fn show(ui: &mut Ui, contour: &mut Contour, data: Data<'_>, has_steps: bool, imported: &[(String, Stops)]) {
    let mut count = contour.count();
    let label = if contour.edges.is_none() && contour.spacing == Spacing::Round { "Rough count" } else { "Count" };
    let row = Row::new(label, "How many bands there are. Round numbers may give a few more or fewer.").named("Count");
    if row.slider(ui, Setting::new(&mut count, Contour::default().bands), Scale::logarithmic(1.0..=MAX_BANDS as f64)) {
        // An imported map is sampled afresh, where listed colours would only be stretched.
        let map = colors::imported_in_use(contour, imported);
        contour.set_count(count);
        if let Some(index) = map {
            contour.colors = Some(colors::listed(&imported[index].1, count));
        }
    }
    let label = |spacing: Spacing| match spacing {
        Spacing::Round => "Round numbers".to_owned(),
        Spacing::Equal => "Equal steps".to_owned(),
        Spacing::EqualArea => "Equal areas".to_owned(),
        Spacing::Symmetric => "Symmetric about zero".to_owned(),
        Spacing::Logarithmic => spacing.label(),
    };
    let mut spacing = contour.edges.is_none().then_some(contour.spacing);
    let options = Spacing::ALL.iter().map(|&spacing| (Some(spacing), label(spacing)));
    if Row::new("Spacing", "How the edges are spread over the range.").options(ui, &mut spacing, options) {
        contour.set_spacing(spacing.unwrap_or_default(), data.range);
    }
    range(ui, contour, data);
    // It stays, greyed, once a range is typed, or else the rows below would move while one is typing in them.
    if has_steps {
        let options = [(RangeOver::Step, "This step"), (RangeOver::AllSteps, "All steps")];
        let mut over = contour.range_over.unwrap_or_default();
        let row = Row::new("Range over", "With all steps, a colour means the same value throughout.");
        if ui.add_enabled_ui(contour.chosen_range().is_none(), |ui| row.options(ui, &mut over, options)).inner {
            contour.range_over = Some(over);
        }
    }
    list(ui, contour, data);
}

fn range(ui: &mut Ui, contour: &mut Contour, data: Data<'_>) {
    let mut range = contour.chosen_range();
    let [low, high] = range.unwrap_or(data.range);
    let width = if high > low { high - low } else { low.abs().max(1.0) };
    let [least, greatest] = data.range.map(format_value);
    let tip = format!(
        "The values that the bands cover. Reset it to follow the field, which runs from {least} to {greatest}."
    );
    if Row::new("Range", &tip).numbers(ui, Setting::over(&mut range, data.range), ["from", "to"], width / 200.0, ANY) {
        // One end pushes the other along, so that a new range can be typed from either end.
        let rising = range.map(|[from, to]| match from < to {
            true => [from, to],
            false if from != low => [from, (from + width).max(from.next_up())],
            false => [(to - width).min(to.next_down()), to],
        });
        if rising.iter().flatten().all(|end| ANY.contains(end)) {
            contour.set_range(rising);
        }
    }
}

fn list(ui: &mut Ui, contour: &mut Contour, data: Data<'_>) {
    let current = data.bands(contour).edges.into_iter().map(in_full).collect::<Vec<_>>().join(", ");
    let check = |text: &str| {
        let edges = parse_edges(text)?;
        edges.iter().all(|edge| ANY.contains(edge)).then_some(edges).ok_or_else(|| "an edge must be below 3e38".into())
    };
    let row =
        Row::new("Edges", "Type or paste a list of edges, such as a spreadsheet's row or column. Enter applies it.");
    if let Some(edges) = row.checked_text(ui, &current, "", check) {
        contour.set_edges(edges);
    }
}
