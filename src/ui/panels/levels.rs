//! The settings of a threshold and of an isosurface, which both pick values of a field.

use egui::Ui;

use super::quantity::{Picked, Picker};
use crate::analysis::{Component, Quantity, Scalars};
use crate::base::number_text::parse_list;
use crate::base::{Error, Handle, Memo, Patience, Progress, Result, Task, Waker};
use crate::data::{Location, Model};
use crate::scene::{Extract, Threshold};
use crate::ui::widgets::{ANY, Row, Scale, Setting, in_full};

/// The least and greatest value in the whole model. What shows would shrink under a threshold's own slider.
#[derive(Clone, PartialEq)]
pub struct FindRange(Handle<Model>, Quantity);

impl Task for FindRange {
    type Output = Option<[f64; 2]>;

    fn run(&self, progress: &Progress) -> Result<Self::Output> {
        Ok(Scalars::evaluate(&self.0, &self.1, progress)?.range)
    }

    fn supersedes(&self, _: &Self) -> bool {
        true
    }
}

/// What the rows need to know of the object.
pub struct Levels<'a> {
    pub model: &'a Handle<Model>,
    pub contoured: Option<Quantity>,
    pub ranges: &'a mut Memo<FindRange>,
    pub waker: &'a Waker,
}

/// The field, location, component and formula of a threshold or an extract.
type Named<'a> = (&'a mut Option<String>, &'a mut Option<Location>, &'a mut Option<Component>, &'a mut Option<String>);

impl Levels<'_> {
    pub fn threshold(&mut self, ui: &mut Ui, threshold: &mut Threshold) {
        let (current, open) = (threshold.quantity(), Threshold::default().range);
        let Threshold { field, location, component, formula, range, .. } = threshold;
        if self.field(ui, current.as_ref(), (field, location, component, formula)) {
            *range = open;
        }
        let ends = self.range(current);
        let rows = [
            Row::new("At least", "Keeps the elements that reach this value somewhere."),
            Row::new("At most", "Keeps the elements that come down to this value somewhere."),
        ];
        for (side, row) in rows.into_iter().enumerate() {
            let mut end = Some(range[side]).filter(|end| end.abs() < open[1]);
            if row.slider(ui, Setting::over(&mut end, ends[side]), Scale::linear(ends[0]..=ends[1]).typed(ANY)) {
                range[side] = end.unwrap_or(open[side]);
                // One end pushes the other along.
                if range[0] > range[1] {
                    range[1 - side] = range[side];
                }
            }
        }
        Row::new("Outline", "Also draws the edges of the whole model.").checkbox(ui, &mut threshold.outline);
    }

    pub fn isosurface(&mut self, ui: &mut Ui, extract: &mut Extract) {
        Row::new("Follow bands", "Puts a surface at each band edge, so that dragging an edge in Contours moves it.")
            .checkbox(ui, &mut extract.follow_bands);
        ui.add_enabled_ui(!extract.follow_bands, |ui| {
            let current = extract.quantity();
            let Extract { field, location, component, formula, values, .. } = extract;
            if self.field(ui, current.as_ref(), (field, location, component, formula)) {
                values.clear();
            }
            let [min, max] = self.range(current);
            let mut first = values.first().copied();
            let row = Row::new("Value", "The value that the field has on the surface.");
            if row.slider(ui, Setting::over(&mut first, min.midpoint(max)), Scale::linear(min..=max).typed(ANY)) {
                values.splice(..values.len().min(1), first);
            }
            let more: Vec<_> = values.iter().skip(1).copied().map(in_full).collect();
            let row = Row::new("More values", "Type a list for further surfaces. Enter applies it.");
            if let Some(more) = row.checked_text(ui, &more.join(", "), "such as 10, 20, 50", parse_values) {
                *values = [first.unwrap_or(min.midpoint(max))].into_iter().chain(more).collect();
            }
        });
    }

    /// Says whether other values were chosen.
    fn field(&self, ui: &mut Ui, current: Option<&Quantity>, (field, location, component, formula): Named<'_>) -> bool {
        let tip = "The value that is tested. The colours stay those of the Contours panel.";
        match (Picker { model: self.model, tip, default: Some("As contoured"), built_in: &[] }).show(ui, current) {
            None => return false,
            Some(Picked::Default) => (*field, *location, *component, *formula) = Default::default(),
            Some(Picked::Field(it)) => {
                (*field, *location, *component, *formula) = (Some(it.field), it.location, None, None)
            }
            Some(Picked::Component(chosen)) => *component = Some(chosen),
            Some(Picked::SameAsFormula(text) | Picked::Formula(text)) => *formula = Some(text),
        }
        true
    }

    /// Until it is known, the last one stands in for it.
    fn range(&mut self, quantity: Option<Quantity>) -> [f64; 2] {
        let task = quantity.or(self.contoured.clone()).map(|quantity| FindRange(self.model.clone(), quantity));
        task.and_then(|task| **self.ranges.get(&task, self.waker, Patience::none())?).unwrap_or([0.0, 1.0])
    }
}

fn parse_values(text: &str) -> Result<Vec<f64>> {
    let values = if text.trim().is_empty() { Vec::new() } else { parse_list(text)? };
    let fits = values.len() < Extract::MAX_VALUES && values.iter().all(|value| ANY.contains(value));
    fits.then_some(values)
        .ok_or_else(|| Error::new(format!("list fewer than {} values, each below 3e38", Extract::MAX_VALUES)))
}
