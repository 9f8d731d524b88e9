//! The legends of the diagnostic views.

use crate::analysis::Rgb8;
use crate::scene::Diagnostic;
use crate::workspace::diagnostic_colors::{BACK_COLOR, COLUMN_COLORS, FRONT_COLOR, SEAM_COLOR};
use crate::workspace::{LineKind, Pane, UvFault};

/// A legend of named colours.
#[derive(Clone, Debug, PartialEq)]
pub struct Key {
    pub title: String,
    pub swatches: Vec<(Rgb8, String)>,
}

/// The legend of the pane's view, unless that is a plot's own bar.
pub fn key(pane: &Pane) -> Option<Key> {
    let key = |title: &str, swatches: Vec<(Rgb8, String)>| Some(Key { title: title.to_owned(), swatches });
    let named = |swatches: &[(Rgb8, &str)]| swatches.iter().map(|&(color, name)| (color, name.to_owned())).collect();
    match pane.diagnostic {
        Diagnostic::None | Diagnostic::MipLevel | Diagnostic::Density | Diagnostic::Stretch => None,
        Diagnostic::Checker => {
            let names = ["A (left)", "B", "C", "D", "E", "F", "G", "H (right)"].map(String::from);
            key("Checker", COLUMN_COLORS.into_iter().zip(names).collect())
        }
        Diagnostic::BackFaces => key("Faces", named(&[(FRONT_COLOR, "Front"), (BACK_COLOR, "Back")])),
        Diagnostic::Normals => {
            let swatch = |index: usize| {
                let mut color = [128; 3];
                color[index / 2] = [255, 0][index % 2];
                (color, format!("{}{}", ['+', '−'][index % 2], ['X', 'Y', 'Z'][index / 2]))
            };
            key("Normals", (0..6).map(swatch).collect())
        }
        Diagnostic::Seams => {
            let lines = pane.items.iter().flat_map(|item| &item.main.lines);
            let count: usize =
                lines.filter(|lines| lines.kind == LineKind::Seams).map(|lines| lines.segments.len()).sum();
            key("Uv seams", vec![(SEAM_COLOR, format!("{count} edge{}", if count == 1 { "" } else { "s" }))])
        }
        Diagnostic::UvFaults => {
            let plotted = || pane.items.iter().filter_map(|item| item.plot.as_ref().zip(item.main.values.as_ref()));
            let swatch = |fault: UvFault| {
                let surveys = plotted().filter_map(|(_, values)| values.survey);
                let count: usize = surveys.map(|survey| survey.fault_counts[fault as usize]).sum();
                (fault.color(), format!("{}: {count}", fault.label()))
            };
            let bare = plotted().find(|(_, values)| values.missing.is_some());
            let bare = bare.map(|(plot, _)| (plot.bands.missing, "No uv".to_owned()));
            key("Uv faults", UvFault::ALL.into_iter().map(swatch).chain(bare).collect())
        }
    }
}
