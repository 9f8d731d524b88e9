//! Text with names in braces that stand for the step's numbers.

use crate::base::{format_value, to_digits};
use crate::data::StepKind;
use crate::workspace::{Pane, Source};

/// The result whose steps a pane's text speaks of.
fn source_of(pane: &Pane) -> Option<&Source> {
    let sources = pane.items.iter().rev().map(|item| &item.content.source);
    sources.filter(|source| source.shown_step().is_some()).max_by_key(|source| source.step_count())
}

/// `text` with each `{name}` or `{name:.2}` that is known replaced. `value` is what a pinned note's `{value}` reads.
pub(super) fn filled(text: &str, pane: &Pane, value: Option<&str>) -> String {
    let (source, mut pieces) = (source_of(pane), text.split('{'));
    let number = |name: &str| {
        let (source, step) = source.zip(source?.shown_step())?;
        Some(match (name, step.kind) {
            ("time", _) => (step.value, 15),
            ("frequency" | "factor", _) => (step.value, 4),
            ("mode", StepKind::Mode(mode) | StepKind::Buckling(mode)) => (mode.into(), 15),
            ("step", _) => (source.step as f64 + 1.0, 15),
            ("steps", _) => (source.step_count() as f64, 15),
            _ => return None,
        })
    };
    let replacement = |name: &str| match name.split_once(":.") {
        Some((name, decimals)) => {
            let decimals = decimals.trim_end_matches('f').parse::<usize>().ok().filter(|&count| count <= 17)?;
            Some(format!("{:.decimals$}", number(name)?.0))
        }
        None if name == "value" => value.map(str::to_owned),
        None => number(name).map(|(number, digits)| format_value(to_digits(number, digits))),
    };
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let known = piece.split_once('}').and_then(|(name, rest)| Some(replacement(name)? + rest));
        filled += &known.unwrap_or_else(|| format!("{{{piece}"));
    }
    filled
}

/// The text that gives a pane's usual step caption, for the user to start from.
pub fn usual_caption(pane: &Pane) -> &'static str {
    match source_of(pane).and_then(Source::shown_step).map(|step| step.kind) {
        None => "",
        Some(StepKind::Time) => "Time {time}",
        Some(StepKind::Case) => "Step {step} of {steps}",
        Some(StepKind::Mode(_)) => "Mode {mode}, {frequency} Hz",
        Some(StepKind::Buckling(_)) => "Buckling mode {mode}, factor {factor}",
    }
}
