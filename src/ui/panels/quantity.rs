//! Choosing a field, a component or a formula.

use egui::Ui;

use crate::analysis::{Component, Quantity};
use crate::base::Formula;
use crate::data::Model;
use crate::ui::widgets::{Row, XYZ};

/// How many of the model's variables the formula's tooltip lists.
const NAMES_IN_TIP: usize = 40;

pub enum Picked {
    /// The first entry, which stands for no choice.
    Default,
    Field(Quantity),
    Component(Component),
    /// A formula that gives what was chosen before, to be edited.
    SameAsFormula(String),
    Formula(String),
}

pub struct Picker<'a> {
    pub model: &'a Model,
    pub tip: &'a str,
    /// What the first entry is called, if there is one that stands for no choice.
    pub default: Option<&'a str>,
    /// The names that there are besides the model's fields, x, y and z.
    pub built_in: &'a [&'a str],
}

impl Picker<'_> {
    pub fn show(&self, ui: &mut Ui, current: Option<&Quantity>) -> Option<Picked> {
        let picked = self.field(ui, current);
        let below = current.and_then(|current| match &current.formula {
            Some(text) => self.formula(ui, text),
            None => self.component(ui, current),
        });
        picked.or(below)
    }

    fn field(&self, ui: &mut Ui, current: Option<&Quantity>) -> Option<Picked> {
        let model = self.model;
        let built_in: Vec<_> = XYZ.iter().chain(self.built_in).filter(|name| model.field(name).is_none()).collect();
        let mut labels: Vec<_> = self.default.iter().map(|&label| label.to_owned()).collect();
        let first = labels.len();
        labels.extend(model.fields.iter().map(|field| model.field_label(field)));
        labels.extend(built_in.iter().map(|&&name| name.to_owned()).chain(["Formula".to_owned()]));
        let selected = current.map_or(Some(0), |current| match (&current.formula, current.field_in(model)) {
            (Some(_), _) => Some(labels.len() - 1),
            (None, Some(field)) => Some(first + model.fields.iter().position(|other| std::ptr::eq(other, field))?),
            (None, None) => {
                Some(first + model.fields.len() + built_in.iter().position(|name| **name == current.field)?)
            }
        });
        let row = Row::new("Field", self.tip);
        let index =
            row.custom(ui, |ui, rect| row.list(ui, rect, &labels, selected)).filter(|&it| Some(it) != selected)?;
        Some(match index.checked_sub(first) {
            None => Picked::Default,
            Some(_) if index + 1 == labels.len() => Picked::SameAsFormula(self.as_formula(current)),
            Some(index) => Picked::Field(match model.fields.get(index) {
                Some(field) => Quantity::of_field(model, field),
                None => Quantity { field: (*built_in[index - model.fields.len()]).to_owned(), ..Quantity::default() },
            }),
        })
    }

    fn as_formula(&self, current: Option<&Quantity>) -> String {
        let name = current.map(|current| current.variable_name(self.model)).unwrap_or_default();
        let names = Quantity::variable_names(self.model);
        let stands_for_it = |text: &String| {
            Formula::parse(text, &names)
                .is_ok_and(|formula| matches!(formula.variables(), &[only] if names[only] == name))
        };
        [name.clone(), format!("{{{name}}}")].into_iter().find(stands_for_it).unwrap_or_else(|| "z".to_owned())
    }

    fn formula(&self, ui: &mut Ui, text: &str) -> Option<Picked> {
        let names = Quantity::variable_names(self.model);
        let listed = names[..names.len().min(NAMES_IN_TIP)].join(", ");
        let tip = format!(
            "Arithmetic such as sqrt(x^2 + y^2) / 1e6. Enter applies it. Put a name with spaces in {{braces}}.\nNames: {listed}"
        );
        let check = |text: &str| Formula::parse(text, &names).map(|_| Picked::Formula(text.to_owned()));
        Row::new("Formula", &tip).checked_text(ui, text, "", check)
    }

    fn component(&self, ui: &mut Ui, current: &Quantity) -> Option<Picked> {
        let field = current.field_in(self.model).filter(|field| field.components > 1)?;
        let offered = Component::offered(field);
        let component = current.component.as_ref().map_or_else(|| Component::natural(field), |it| it.as_offered(field));
        let mut index = offered.iter().position(|other| *other == component).unwrap_or(usize::MAX);
        let row = Row::new("Component", "Which number of each vector or tensor is taken.");
        let is_changed = row.options(ui, &mut index, offered.iter().map(Component::label).enumerate());
        is_changed.then(|| Picked::Component(offered[index].clone()))
    }
}
