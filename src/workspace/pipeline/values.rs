//! The numbers that an object shows.

use super::Pipeline;
use crate::analysis::{Quantity, Scalars};
use crate::base::{Error, Handle, Result};
use crate::data::{Field, Model};
use crate::scene::Contour;
use crate::workspace::Source;
use crate::workspace::file_cache::{LoadHandle, ModelFile};
use crate::workspace::stages::against::Against;
use crate::workspace::stages::values::{Evaluate, EvaluateAgainst, MapVectors};

/// An object's contoured value over its whole data set.
#[derive(Default)]
pub(super) struct Contoured {
    pub scalars: Option<Handle<Scalars>>,
    pub against: Option<Against>,
    /// Keeps the second model's file in the cache, even while its object is hidden.
    pub load: Option<LoadHandle<ModelFile>>,
}

impl Pipeline<'_> {
    pub(super) fn evaluate(&mut self, model: &Handle<Model>, quantity: &Quantity) -> Result<Option<Handle<Scalars>>> {
        let outcome = self.runner.run(Evaluate { model: model.clone(), quantity: quantity.clone() });
        self.or_report(outcome)
    }

    pub(super) fn contoured(
        &mut self,
        source: &Source,
        contour: Option<&Contour>,
        quantity: Option<&Quantity>,
    ) -> Result<Contoured> {
        let opened = self.against(source, contour);
        let (Some((against, load)), Some(quantity)) = (self.or_report(opened)?, quantity) else {
            return Ok(Contoured::default());
        };
        let own = Evaluate { model: source.model.clone(), quantity: quantity.clone() };
        let outcome = match against.clone() {
            Some(against) => self.runner.run(EvaluateAgainst(own, against)),
            None => self.runner.run(own),
        };
        Ok(Contoured { scalars: self.or_report(outcome)?, against, load })
    }

    /// The components of the field that the flow texture shows.
    pub(super) fn flow_components(
        &mut self,
        model: &Handle<Model>,
        contoured: Option<&Quantity>,
    ) -> Result<Option<Vec<Handle<Scalars>>>> {
        let Some(flow) = self.object.flow_texture.as_ref().filter(|flow| flow.visible) else { return Ok(None) };
        let named = |name: &String| model.fields.iter().find(|field| field.name == *name && is_vector(field));
        let field = match &flow.field {
            Some(name) => named(name).ok_or_else(|| format!("there is no vector field `{name}` for the flow texture")),
            None => contoured
                .and_then(|quantity| named(&quantity.field))
                .or_else(|| model.fields.iter().find(|field| is_vector(field)))
                .ok_or_else(|| "there is no vector field for the flow texture".to_owned()),
        };
        let Some(field) = self.or_report(field.map_err(Error::new))? else { return Ok(None) };
        MapVectors::quantities(field).map(|quantity| self.evaluate(model, &quantity)).collect()
    }
}

fn is_vector(field: &Field) -> bool {
    matches!(field.kind(), crate::data::TupleKind::Vector(_))
}

/// A formula, a conversion or a distance gives values in another unit than the file's.
pub(super) fn unit_of(model: &Model, quantity: &Quantity, against: Option<&Against>) -> Option<String> {
    if matches!(against, Some(Against::Distance { .. })) {
        return None;
    }
    let is_it = |field: &&Field| {
        field.name == quantity.field && quantity.location.is_none_or(|location| location == field.location)
    };
    model
        .fields
        .iter()
        .find(is_it)
        .filter(|_| quantity.formula.is_none() && quantity.conversion.is_none())?
        .unit
        .clone()
}
