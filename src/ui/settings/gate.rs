//! One setting on which the showing of another depends.

use crate::ui::widgets::{Control, Found};

/// The most letters that a reason spends on naming choices.
const MOST_LETTERS: usize = 32;

#[derive(Clone)]
pub struct Gate {
    pub row: Found,
    /// For each of the row's states, whether the other setting shows.
    pub is_open: Vec<bool>,
}

impl Gate {
    /// Whether the row, as it is `now`, keeps the other setting from showing.
    pub fn is_shut(&self, now: &Found) -> bool {
        let state = match (&now.control, &self.row.control) {
            (Control::Button, _) => Some(0),
            (Control::Checkbox(is_on), _) => Some(usize::from(*is_on)),
            // Choices such as a file's fields differ from scene to scene.
            (Control::Choice { labels, selected: Some(selected) }, Control::Choice { labels: known, .. }) => {
                known.iter().position(|label| *label == labels[*selected])
            }
            _ => None,
        };
        state.is_some_and(|state| self.is_open.get(state) == Some(&false))
    }

    /// Such as "needs Kind to be Point or Spot".
    pub fn reason(&self) -> String {
        let name = self.row.name.trim_end_matches('…');
        let Control::Choice { labels, .. } = &self.row.control else {
            return match self.row.control {
                Control::Button => format!("needs a click on {name}"),
                _ => format!("needs {name} {}", if self.is_open[1] { "ticked" } else { "unticked" }),
            };
        };
        let those = |is_open: bool| {
            let chosen = labels.iter().zip(&self.is_open).filter(|(_, it)| **it == is_open);
            // What follows a comma only describes the choice.
            chosen.filter_map(|(label, _)| label.split(", ").next()).collect::<Vec<_>>().join(" or ")
        };
        match [those(true), those(false)] {
            [open, _] if open.len() <= MOST_LETTERS => format!("needs {name} to be {open}"),
            [_, shut] if shut.len() <= MOST_LETTERS => format!("needs {name} not to be {shut}"),
            _ => format!("needs another {name}"),
        }
    }
}
