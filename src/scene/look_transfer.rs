//! Giving one object the look of another.

use super::{Contour, DENSITY_FIELD, MIP_FIELD, Object, STRETCH_FIELD};
use crate::data::Model;

impl Object {
    /// Takes on how `other` is coloured, drawn, deformed and cut. It keeps its own file, place, step, parts and probes.
    ///
    /// What needs a field that its own `model` lacks is left out, and those fields are returned in quotes.
    pub fn take_look(&mut self, other: &Self, model: Option<&Model>) -> Vec<String> {
        let (mut other, mut lacking) = (other.without_children(), Vec::new());
        let mut has = |field: Option<&String>| {
            let is_built_in = |name: &str| ["x", "y", "z", DENSITY_FIELD, STRETCH_FIELD, MIP_FIELD].contains(&name);
            let missing = field.filter(|name| !is_built_in(name) && model.is_some_and(|it| it.field(name).is_none()));
            lacking.extend(missing.map(|name| format!("\"{name}\"")).filter(|name| !lacking.contains(name)));
            missing.is_none()
        };
        let is_plain = |contour: &&mut Contour| contour.formula.is_none() && contour.distance_to.is_none();
        if let Some(contour) = other.contour.as_mut().filter(is_plain).filter(|it| !has(it.field.as_ref())) {
            contour.set_field("");
            contour.field = self.contour.as_ref().and_then(|own| own.field.clone());
            other.threshold.take_if(|threshold| threshold.quantity().is_none());
        }
        other.deform.take_if(|deform| !has(Some(&deform.field)));
        other.threshold.take_if(|threshold| !has(threshold.field.as_ref()));
        other.flow_texture.take_if(|flow| !has(flow.field.as_ref()));
        other.extracts.retain(|extract| has(extract.field.as_ref()));
        other.chart.curves.retain(|curve| has(curve.field.as_ref()));

        (self.cull, self.style, self.edges, self.skin) = (other.cull, other.style, other.edges, other.skin);
        (self.normals, self.crease_degrees) = (other.normals, other.crease_degrees);
        (self.material, self.alpha_test, self.blend) = (other.material, other.alpha_test, other.blend);
        (self.texture, self.layers, self.lines, self.points) = (other.texture, other.layers, other.lines, other.points);
        (self.contour, self.threshold, self.extracts) = (other.contour, other.threshold, other.extracts);
        (self.deform, self.exaggeration, self.clip) = (other.deform, other.exaggeration, other.clip);
        (self.flow_texture, self.chart) = (other.flow_texture, other.chart);
        lacking
    }
}
