//! Each part of a figure as the text that the user edits.

use crate::base::number_text::parse_list;
use crate::figure::{Part, automatic_label, length_unit, usual_caption};
use crate::scene::Scene;
use crate::workspace::Stage;

pub const CAPTION_TIP: &str =
    "It can hold {time}, {step}, {steps}, {mode} and {frequency}, or {time:.2} for two decimals.";

/// For screen readers.
pub fn name(part: Part) -> String {
    match part {
        Part::Title => "Figure title".to_owned(),
        Part::Caption => "Step caption".to_owned(),
        Part::Note(index) => format!("Note {}", index + 1),
        Part::ScaleBar => "Scale bar handle".to_owned(),
        Part::AxisTitle(axis) => format!("Title of the {} axis", ["x", "y", "z"][axis]),
        Part::PaneLabel(index) => format!("Label of pane {}", index + 1),
    }
}

/// What an empty field shows.
pub fn hint(part: Part) -> &'static str {
    match part {
        Part::Title => "Title",
        Part::Caption => "such as t = {time} s",
        Part::Note(_) => "Note",
        Part::ScaleBar => "such as 20 mm, or mm",
        Part::AxisTitle(_) => "such as x [mm]",
        Part::PaneLabel(_) => "Automatic",
    }
}

pub fn get(part: Part, scene: &Scene, stage: &Stage) -> Option<String> {
    Some(match part {
        Part::Title => scene.title.clone().unwrap_or_default(),
        Part::Caption => scene.caption.clone().unwrap_or_else(|| usual_caption(stage.main_pane()).to_owned()),
        Part::Note(index) => scene.notes.get(index)?.text.clone(),
        Part::ScaleBar => {
            let bar = scene.scale_bar.as_ref()?;
            let unit = bar.unit.as_deref().or(length_unit(stage)).map(str::to_owned);
            bar.length.map(|length| length.to_string()).into_iter().chain(unit).collect::<Vec<_>>().join(" ")
        }
        Part::AxisTitle(axis) => {
            let axes = scene.axes.as_ref()?;
            let (title, unit) = (&axes.titles[axis], axes.unit.as_deref().or(length_unit(stage)));
            unit.filter(|unit| !unit.is_empty()).map_or_else(|| title.clone(), |unit| format!("{title} [{unit}]"))
        }
        Part::PaneLabel(index) => {
            let own = scene.panes.get(index).filter(|_| index < stage.panes.len())?.label.clone();
            own.unwrap_or_else(|| automatic_label(stage, index))
        }
    })
}

/// Empty text takes a title or a note away, hides the caption, and makes the rest automatic again.
pub fn set(part: Part, text: &str, scene: &mut Scene) {
    let given = |text: &str| Some(text.trim().to_owned()).filter(|text| !text.is_empty());
    match (part, given(text)) {
        (Part::Title, text) => scene.title = text,
        (Part::Caption, text) => scene.caption = Some(text.unwrap_or_default()),
        (Part::Note(index), Some(text)) => scene.notes.get_mut(index).into_iter().for_each(|it| it.text = text.clone()),
        (Part::Note(_), None) => remove(part, scene),
        (Part::ScaleBar, text) => {
            let (text, bar) = (text.unwrap_or_default(), scene.scale_bar.get_or_insert_default());
            let number = |end: usize| match parse_list(text.get(..end)?).ok()?[..] {
                [length] if length > 0.0 && length.is_finite() => Some((length, end)),
                _ => None,
            };
            let found = (1..=text.len().min(32)).rev().find_map(number);
            (bar.length, bar.unit) = (found.map(|(length, _)| length), given(&text[found.map_or(0, |(_, end)| end)..]));
        }
        (Part::AxisTitle(axis), text) => {
            let (text, axes) =
                (text.unwrap_or_else(|| ["x", "y", "z"][axis].into()), scene.axes.get_or_insert_default());
            let (title, unit) = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')).unwrap_or((&text, ""));
            (axes.titles[axis], axes.unit) = (title.trim().to_owned(), given(unit));
        }
        (Part::PaneLabel(index), text) => scene.panes.get_mut(index).into_iter().for_each(|it| it.label = text.clone()),
    }
}

/// An axis goes with all the axes, and a label with its pane.
pub fn remove(part: Part, scene: &mut Scene) {
    match part {
        Part::Title | Part::Caption => set(part, "", scene),
        Part::Note(index) if index < scene.notes.len() => _ = scene.notes.remove(index),
        Part::ScaleBar => scene.scale_bar = None,
        Part::AxisTitle(_) => scene.axes = None,
        Part::PaneLabel(index) if index < scene.panes.len() => scene.remove_pane(index),
        Part::Note(_) | Part::PaneLabel(_) => {}
    }
}
