//! The parts and the threshold of an object.

use super::Pipeline;
use crate::analysis::Scalars;
use crate::base::{Handle, Result, suggestion};
use crate::data::Model;
use crate::workspace::stages::extracts;
use crate::workspace::stages::select::Select;
use crate::workspace::stages::values::Restrict;
use crate::workspace::{Problem, Role, names_of};

impl Pipeline<'_> {
    /// The sets that the object shows or hides. A name that the model lacks is reported.
    pub(super) fn named_sets(&mut self, model: &Model) -> Vec<(String, bool)> {
        let is_set = |name: &String| model.sets.iter().any(|set| set.name == *name);
        let names =
            || model.sets.iter().map(|set| &set.name).chain(model.parts.iter().flat_map(|part| names_of(model, part)));
        for part in self.object.parts.iter().filter(|part| !names().any(|name| *name == part.name)) {
            let hint = suggestion(&part.name, names().map(String::as_str));
            self.problems.push(Problem::warning(format!("there is no part \"{}\"{hint}", part.name)));
        }
        let sets = self.object.parts.iter().filter(|part| is_set(&part.name));
        sets.filter_map(|part| Some((part.name.clone(), part.visible?))).collect()
    }

    pub(super) fn threshold(
        &mut self,
        model: &Handle<Model>,
        contoured: Option<&Handle<Scalars>>,
    ) -> Result<Option<(Handle<Scalars>, [f64; 2])>> {
        let Some(threshold) = self.object.threshold.as_ref().filter(|threshold| threshold.visible) else {
            return Ok(None);
        };
        let earlier = self.problems.len();
        let scalars = match threshold.quantity() {
            Some(quantity) => self.evaluate(model, &quantity)?,
            None => self.or_report(contoured.cloned().ok_or_else(|| "the threshold needs a field".into()))?,
        };
        let [from, to] = threshold.range;
        let missed = scalars.as_ref().and_then(|scalars| extracts::missed(from, to, scalars.range?));
        self.problems.extend(missed.map(|why| Problem::warning(format!("Threshold: {why}"))));
        self.attribute(earlier, Role::Skin);
        Ok(scalars.map(|scalars| (scalars, threshold.range)))
    }

    pub(super) fn select(
        &mut self,
        model: &Handle<Model>,
        parts: &[(String, bool)],
        threshold: Option<(Handle<Scalars>, [f64; 2])>,
    ) -> Result<Handle<Model>> {
        if parts.is_empty() && threshold.is_none() {
            return Ok(model.clone());
        }
        self.runner.run(Select { model: model.clone(), parts: parts.to_vec(), threshold })
    }

    pub(super) fn restrict(
        &mut self,
        scalars: Option<&Handle<Scalars>>,
        whole: &Handle<Model>,
        shown: &Handle<Model>,
    ) -> Result<Option<Handle<Scalars>>> {
        match scalars {
            Some(scalars) if shown != whole => {
                self.runner.run(Restrict { scalars: scalars.clone(), shown: shown.clone() }).map(Some)
            }
            _ => Ok(scalars.cloned()),
        }
    }
}
