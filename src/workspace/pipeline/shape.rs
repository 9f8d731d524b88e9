//! The meshes of an object.

use glam::dvec3;

use super::Pipeline;
use crate::base::{Error, Handle, Result};
use crate::data::{Field, Model, Primitive, Step};
use crate::filters::{Deformation, Recipe};
use crate::workspace::stages::extracts::{self, Extracted};
use crate::workspace::stages::select::TakePrimitives;
use crate::workspace::stages::shape::{FindScale, Prepare};
use crate::workspace::{Problem, Role, Source, Surface};

impl Pipeline<'_> {
    /// `None` if the object is not deformed, or cannot be.
    pub(super) fn deformation_scale(&mut self, source: &Source) -> Result<Option<f64>> {
        let Some(deform) = &self.object.deform else { return Ok(None) };
        let is_it = |field: &Field| field.name == deform.field && Deformation::accepts(field);
        if !source.model.fields.iter().any(is_it) {
            return self.or_report(Err(format!(
                "there is no vector field `{}` on the points to deform by",
                deform.field
            )
            .into()));
        }
        if deform.scale.is_some() {
            return Ok(deform.scale);
        }
        // Each mode is normalised by itself, so it shares its scale with no other step.
        let steps = match source.opened.timeline.as_deref().filter(|_| !source.shown_step().is_some_and(Step::is_mode))
        {
            Some(timeline) => (0..timeline.steps.len()).filter(|&step| !timeline.steps[step].is_mode()).collect(),
            None => vec![source.step],
        };
        let stage = FindScale {
            opened: source.opened.clone(),
            field: deform.field.clone(),
            steps,
            revision: self.request.revision,
        };
        match self.over_steps(stage.clone())? {
            Some(scale) => Ok(Some(scale)),
            None => Ok(self.over_steps(FindScale { steps: vec![source.step], ..stage })?.or(Some(1.0))),
        }
    }

    pub(super) fn recipe(&mut self, source: &Source, deformation_scale: Option<f64>) -> Result<Recipe> {
        let object = self.object;
        let clip = object.clip.map(|clip| {
            // The first step's middle, so that the plane stays still while the steps play.
            let mut middle = || {
                self.read_step(&source.opened, 0)
                    .map(|first| first.bounds().center() * dvec3(1.0, 1.0, object.exaggeration))
            };
            Ok::<_, Error>((clip.point.map_or_else(&mut middle, Ok)?, clip.normal.normalize()))
        });
        let deformation = object.deform.as_ref().zip(deformation_scale);
        Ok(Recipe {
            normals: object.normals,
            crease_degrees: object.crease_degrees as f32,
            facet_normals_needed: self.request.lit_at_vertices,
            projection: object.mesh_projection(),
            exaggeration: object.exaggeration,
            deformation: deformation
                .map(|(deform, scale)| Deformation { field: deform.field.clone(), scale: scale * self.request.phase }),
            clip: clip.transpose()?,
            ..Recipe::default()
        })
    }

    /// The skin, the lines and the points, of which there is at least one.
    pub(super) fn own_surfaces(
        &mut self,
        whole: &Handle<Model>,
        shown: &Handle<Model>,
        recipe: &Recipe,
    ) -> Result<Vec<(Role, Handle<Surface>)>> {
        let mut surfaces = Vec::new();
        if !shown.mesh.triangles.is_empty() || (shown.lines.is_none() && shown.points.is_none()) {
            surfaces.push((Role::Skin, self.runner.run(Prepare { model: shown.clone(), recipe: recipe.clone() })?));
        }
        let recipe =
            Recipe { is_skin: false, projection: None, uvs_needed: false, separate_triangles: false, ..recipe.clone() };
        let kinds = [(Role::Lines, Primitive::Lines, &shown.lines), (Role::Points, Primitive::Points, &shown.points)];
        for (role, primitive, _) in kinds.into_iter().filter(|(.., geometry)| geometry.is_some()) {
            let model = self.runner.run(TakePrimitives { model: shown.clone(), primitive })?;
            let model = if role == Role::Points { self.painted(whole, model)? } else { model };
            surfaces.push((role, self.runner.run(Prepare { model, recipe: recipe.clone() })?));
        }
        Ok(surfaces)
    }

    /// The visible extracts. One that cannot be made, or that finds nothing, says why.
    pub(super) fn extracts(&mut self, inputs: &extracts::Inputs<'_>, recipe: &Recipe) -> Result<Vec<Extracted>> {
        let mut all = Vec::new();
        for (index, extract) in self.object.extracts.iter().enumerate().filter(|(_, extract)| extract.visible) {
            let outcome = extracts::extract(index, inputs, recipe, &mut self.runner);
            let earlier = self.problems.len();
            let made = self.or_report(outcome.map_err(|error| error.during(extract.label())))?;
            let why_empty = made.iter().flat_map(|made| &made.derived.why_empty);
            self.problems.extend(why_empty.map(|why| Problem::warning(format!("{}: {why}", extract.label()))));
            self.attribute(earlier, Role::Extract(index));
            all.extend(made);
        }
        Ok(all)
    }
}
