//! The size, mean, integral, sum and flux of what is selected.

use egui::{Button, Label, RichText, Ui};

use super::units::{times_length, with_unit};
use crate::analysis::Quantity;
use crate::analysis::volume::Figures;
use crate::base::{Handle, Memo, Patience, Progress, Result, Task, spreadsheet_text};
use crate::scene::{ExtractKind, Object, ObjectId};
use crate::ui::panels::quantity::{Picked, Picker};
use crate::ui::widgets::{Row, XYZ, buttons, error, note, place};
use crate::ui::{Context, Detail, Selection};
use crate::workspace::extracts::{self, Region};
use crate::workspace::{Content, Item};

#[derive(Clone)]
struct Measure {
    content: Handle<Content>,
    subject: Subject,
}

/// What the figures are of. Those of one subject stand in, dimmed, while it is measured again after a change.
#[derive(Clone, PartialEq)]
struct Subject {
    object: ObjectId,
    region: Region,
    quantity: Option<Quantity>,
}

impl PartialEq for Measure {
    /// Deforming, clipping and other extracts make a new content too, but change no figure.
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [&self.content, &other.content].map(|content| {
            let made = content.extracts.iter().find(|made| self.subject.region == Region::Extract(made.index));
            (&content.source.model, &content.shown, &content.scalars, made.map(|made| &made.derived))
        });
        self.subject == other.subject && ours == theirs
    }
}

impl Task for Measure {
    type Output = Figures;

    fn run(&self, progress: &Progress) -> Result<Figures> {
        extracts::figures(&self.content, self.subject.region.clone(), self.subject.quantity.as_ref(), progress)
    }

    fn supersedes(&self, running: &Self) -> bool {
        self.subject != running.subject
    }
}

#[derive(Default)]
pub struct State {
    /// What is measured in place of the contoured value, and on which object.
    quantity: Option<(ObjectId, Quantity)>,
    figures: Memo<Measure>,
}

/// One line of the list.
struct Figure {
    name: String,
    tip: &'static str,
    value: f64,
    unit: Option<String>,
}

impl State {
    pub fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>, item: &Item) {
        let Some(object) = context.scene.object_mut(item.id) else { return };
        let (region, name) = choose_region(ui, object, &item.content, context.selection);
        let subject = Subject { object: item.id, region, quantity: self.choose_quantity(ui, item) };
        Row::new("Length unit", "The unit of the file's coordinates. It labels the figures, and converts nothing.")
            .text(ui, &mut object.chart.length_unit, "such as mm");
        ui.add_space(4.0);

        let task = Measure { content: item.content.clone(), subject };
        let is_current = self.figures.settle(&task, context.workspace.waker(), Patience::none());
        if let Some((_, failure)) = self.figures.failure() {
            return error(ui, failure);
        }
        let Some((measured, figures)) = self.figures.last().filter(|(last, _)| last.subject == task.subject) else {
            return note(ui, "Measuring…");
        };
        let list = listed(figures, item, task.subject.quantity.as_ref(), object.chart.length_unit.as_deref());
        if list.is_empty() {
            return note(ui, "Nothing of it shows, so there is nothing to measure.");
        }
        list.iter().for_each(|figure| figure.show(ui, context, is_current));
        let tip =
            "Copies the figures with every digit, as rows for a spreadsheet. A click on a number copies that alone.";
        if let [true] = buttons(ui, [("Copy all", tip, is_current)]) {
            ui.ctx().copy_text(table(&name, measured, &list));
            context.notify(format!("Copied the figures of {name}"));
        }
        if figures.flux.is_none() && figures.resultant.is_none() && figures.length.is_none() {
            note(ui, "Choose a vector under Field for its flux or its resultant.");
        }
    }

    fn choose_quantity(&mut self, ui: &mut Ui, item: &Item) -> Option<Quantity> {
        let model = &item.content.source.model;
        let current = self.quantity.take().filter(|(id, _)| *id == item.id).map(|(_, quantity)| quantity);
        let contoured = item.content.scalars.as_ref().map_or("None".into(), |it| format!("As shown: {}", it.title));
        let tip = "What is averaged, integrated and summed. Choosing another leaves the picture as it is.";
        let picked = Picker { model, tip, default: Some(&contoured), built_in: &[] }.show(ui, current.as_ref());
        let chosen = picked.map_or(current.clone(), |picked| applied(picked, current));
        self.quantity = chosen.clone().map(|quantity| (item.id, quantity));
        chosen
    }
}

/// What `current` becomes once the user has picked something. `None` stands for the contoured value.
pub fn applied(picked: Picked, current: Option<Quantity>) -> Option<Quantity> {
    match picked {
        Picked::Default => None,
        Picked::Field(quantity) => Some(quantity),
        Picked::Component(component) => current.map(|current| Quantity { component: Some(component), ..current }),
        Picked::SameAsFormula(text) | Picked::Formula(text) => {
            Some(Quantity { formula: Some(text), ..Quantity::default() })
        }
    }
}

/// The region that is selected, and its name. Choosing another here selects it.
fn choose_region(
    ui: &mut Ui,
    object: &Object,
    content: &Content,
    selection: &mut Option<Selection>,
) -> (Region, String) {
    let has_threshold = object.threshold.as_ref().is_some_and(|threshold| threshold.visible);
    let mut options = vec![(Region::Shown, if has_threshold { "Threshold" } else { "All that shows" }.to_owned())];
    let extracts = object.extracts.iter().enumerate().filter(|(_, extract)| extract.kind != ExtractKind::Arrows);
    options.extend(extracts.map(|(index, extract)| (Region::Extract(index), extract.label())));
    options.extend(content.source.model.sets.iter().map(|set| (Region::Part(set.name.clone()), set.name.clone())));
    let selected = selection.as_ref().filter(|selection| selection.object == object.id()).and_then(|selection| {
        selection.extract().map(Region::Extract).or(selection.sets().last().cloned().map(Region::Part))
    });
    let mut index = options.iter().position(|(region, _)| Some(region) == selected.as_ref()).unwrap_or(0);
    let row = Row::new("Region", "What is measured. It follows the selection. Deforming and clipping do not count.");
    let labels: Vec<_> = options.iter().map(|(_, label)| label).collect();
    if let Some(chosen) = row.custom(ui, |ui, rect| row.list(ui, rect, &labels, Some(index))) {
        index = chosen;
        let detail = match &options[index].0 {
            Region::Shown => has_threshold.then_some(Detail::Threshold),
            Region::Part(name) => Some(Detail::Sets(vec![name.clone()])),
            Region::Extract(index) => Some(Detail::Extract(*index)),
        };
        *selection = Some(Selection { detail, ..object.id().into() });
    }
    options.swap_remove(index)
}

/// The figures that apply, with their units.
fn listed(figures: &Figures, item: &Item, other: Option<&Quantity>, length_unit: Option<&str>) -> Vec<Figure> {
    let Figures { volume, area, length, min, max, mean, integral, nodal_sum, resultant, flux } = *figures;
    let (model, contour) = (&item.content.source.model, item.plot.as_ref().map(|plot| &plot.contour));
    let quantity = other.cloned().or(contour.map(|contour| contour.quantity(model)));
    // Vectors are summed as the file has them, whatever the contoured value is converted to.
    let vector_unit = quantity.filter(|it| it.formula.is_none()).and_then(|it| it.field_in(model)?.unit.as_deref());
    let unit = if other.is_some() { vector_unit } else { contour.and_then(|contour| contour.unit.as_deref()) };
    let (size, unit) = (Some(""), unit.filter(|unit| !unit.is_empty()));
    let dimension = [length, area, volume].iter().rposition(Option::is_some).map_or(0, |index| index + 1);
    let rows = [
        ("Volume", "Of the solid elements.", volume, size, 3),
        ("Area", "Of the surface, or of a solid's skin.", area, size, 2),
        ("Length", "Of all the lines.", length, size, 1),
        ("Min", "The least value.", min, unit, 0),
        ("Max", "The greatest value.", max, unit, 0),
        ("Mean", "Weighted by volume, area or length.", mean, unit, 0),
        ("Integral", "Over the volume, or else the area, or else the length.", integral, unit, dimension),
        ("Flux", "Of the vector along the surface's normal. Out of a solid is positive.", flux, vector_unit, 2),
        ("Nodal sum", "Of the value, with each node counted once.", nodal_sum, unit, 0),
    ];
    let rows = rows.map(|(name, tip, value, unit, power)| (name.to_owned(), tip, value, unit, power));
    let tip = "The sum of the vectors at the nodes, such as the total reaction.";
    let sums =
        (0..3).map(|axis| (format!("Resultant {}", XYZ[axis]), tip, resultant.map(|it| it[axis]), vector_unit, 0));
    let figure = |(name, tip, value, unit, power): (_, _, Option<f64>, _, _)| {
        Some(Figure { name, tip, value: value?, unit: times_length(unit, length_unit, power) })
    };
    rows.into_iter().chain(sums).filter_map(figure).collect()
}

impl Figure {
    fn show(&self, ui: &mut Ui, context: &mut Context<'_>, is_current: bool) {
        Row::new(&self.name, self.tip).custom(ui, |ui, rect| {
            let text = with_unit(self.value, self.unit.as_deref());
            let name = format!("{}: {text}", self.name);
            let response = match is_current {
                true => place(ui, rect, Button::new(RichText::new(text).strong()).frame(false).truncate()),
                false => place(ui, rect, Label::new(RichText::new(text).weak()).truncate()),
            };
            if response.accessible_name(name).on_hover_text(format!("{}\nClick to copy.", self.tip)).clicked() {
                ui.ctx().copy_text(format!("{:?}", self.value));
                context.notify(format!("Copied {:?}", self.value));
            }
        });
    }
}

/// Rows of a name, a value and a unit between tabs, which is what a spreadsheet takes from the clipboard.
fn table(region: &str, measured: &Measure, list: &[Figure]) -> String {
    let Measure { content, subject } = measured;
    let cell = |text: &str| spreadsheet_text(&text.replace(char::is_control, " "));
    let other =
        subject.quantity.as_ref().map(|it| it.formula.clone().unwrap_or(it.variable_name(&content.source.model)));
    let field = other.or(content.scalars.as_ref().map(|scalars| scalars.title.clone()));
    let heads = [("Region", Some(region.to_owned())), ("Field", field), ("Step", content.source.caption())];
    let heads = heads.into_iter().filter_map(|(name, text)| Some(format!("{name}\t{}\n", cell(&text?))));
    let row = |it: &Figure| format!("{}\t{:?}\t{}\n", it.name, it.value, cell(it.unit.as_deref().unwrap_or_default()));
    heads.chain(list.iter().map(row)).collect()
}
