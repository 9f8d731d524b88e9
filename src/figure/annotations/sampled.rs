//! A model as its file has it, uncut and undeformed, ready to give its value anywhere.

use glam::DVec3;

use crate::analysis::Scalars;
use crate::analysis::volume::Sampler;
use crate::base::{Handle, Progress, Result, Task};
use crate::data::{Geometry, Location, Mesh, Model, Primitive};
use crate::figure::sites::{MeshPoint, unmoved_mesh};
use crate::filters::extract::cell::Values as FieldValues;
use crate::filters::terrain::Excerpt;
use crate::filters::{self, Deformation, NormalMode, Recipe};
use crate::workspace::{Item, Values};

/// How far a curved element may lie from the flat faces that stand for it, as a share of the model's diagonal.
pub const CURVED_REACH: f64 = 1e-2;
/// A point this near to the skin, as a share of the diagonal, is on it.
const ON_THE_SKIN: f64 = 1e-4;

#[derive(Clone, PartialEq)]
pub struct IndexModel {
    model: Handle<Model>,
    scalars: Option<Handle<Scalars>>,
    /// Values that were measured on the drawn triangles, such as the texel density. They take the model's place.
    measured: Option<Handle<Values>>,
    /// The field that it is deformed by.
    displacement: Option<String>,
    has_more_curves: bool,
    /// Of a large terrain, only the ground at the probes and under the plotted line is indexed.
    places: Option<(Vec<DVec3>, Option<[DVec3; 2]>)>,
}

impl IndexModel {
    /// `model` is the item's whole data set, or the cells of it that show.
    pub fn of(item: &Item, model: &Handle<Model>) -> Self {
        Self {
            model: model.clone(),
            scalars: item.content.scalars.clone(),
            measured: item.main.values.clone().filter(|_| item.content.scalars.is_none()),
            displacement: item.main.surface.recipe.deformation.as_ref().map(|deformation| deformation.field.clone()),
            has_more_curves: !item.chart.curves.is_empty(),
            places: model.large_grid().map(|_| (item.probes.clone(), item.line_plot)),
        }
    }

    /// The same, with values at more points than the item's probes.
    pub fn also_at(mut self, points: impl Iterator<Item = DVec3>) -> Self {
        if let Some((probes, _)) = &mut self.places {
            probes.extend(points);
        }
        self
    }

    fn build(&self, earlier: Option<&Sampler>, progress: &Progress) -> Result<SampledModel> {
        if let Some((grid, (probes, line))) = self.model.large_grid().zip(self.places.as_ref()) {
            let Excerpt { model, points } = Excerpt::new(&self.model, grid, probes, *line, progress)?;
            let scalars = self.scalars.as_ref().map(|scalars| Handle::new(scalars.of_points(&points)));
            return Self { model: Handle::new(model), scalars, ..self.clone() }.build(None, progress);
        }
        let drawn = |values: &Values| Model { mesh: unmoved_mesh(&values.surface), ..values.surface.model.clone() };
        let model = self.measured.as_deref().map_or_else(|| self.model.clone(), |values| Handle::new(drawn(values)));
        let scalars = self.scalars.clone().or(self.measured.as_ref().map(|values| values.scalars.clone()));
        let mut meshes = Vec::new();
        for (mesh, links) in model.geometries().filter(|(mesh, _)| mesh.primitive_count() > 0) {
            let mut own = model.with_geometry(Geometry { mesh: mesh.clone(), links: links.clone() });
            if scalars.as_ref().is_some_and(|scalars| scalars.location != Location::Point) {
                let recipe = Recipe { normals: NormalMode::Flat, separate_cells: true, ..Recipe::default() };
                own = filters::prepare(&own, &recipe, progress)?;
            }
            if let Some(angles) = scalars.as_ref().and_then(|scalars| scalars.angles()) {
                own = filters::cut_at_north(&own, &angles, progress)?;
            }
            let values =
                scalars.as_ref().map_or_else(|| vec![f64::NAN; mesh.positions.len()], |it| it.at_vertices(&own));
            meshes.push(ValuedMesh { mesh: own.mesh, values });
        }
        let is_it = |field: &&_| Deformation::accepts(field) && Some(&field.name) == self.displacement.as_ref();
        let displacement =
            model.fields.iter().find(is_it).map(|field| FieldValues::of_vector_field(&model, field, progress));
        let sampler = (model.cells.is_some() || displacement.is_some() || self.has_more_curves).then(|| {
            earlier.map_or_else(|| Sampler::new(&model, progress), |earlier| earlier.for_step(&model, progress))
        });
        let (diagonal, displacement) = (model.bounds().diagonal(), displacement.transpose()?);
        Ok(SampledModel { diagonal, displacement, sampler: sampler.transpose()?, meshes, scalars, model })
    }
}

impl Task for IndexModel {
    type Output = SampledModel;

    fn run(&self, progress: &Progress) -> Result<SampledModel> {
        self.build(None, progress)
    }

    fn update(&self, previous: &SampledModel, progress: &Progress) -> Result<SampledModel> {
        self.build(previous.sampler.as_ref(), progress)
    }
}

/// A model's triangles, lines or points, with the value at each vertex.
pub struct ValuedMesh {
    pub mesh: Mesh,
    pub values: Vec<f64>,
}

pub struct SampledModel {
    pub model: Handle<Model>,
    pub scalars: Option<Handle<Scalars>>,
    pub diagonal: f64,
    meshes: Vec<ValuedMesh>,
    /// A plain mesh has one only if more than its contoured value is wanted.
    sampler: Option<Sampler>,
    displacement: Option<FieldValues>,
}

/// A point of a model.
#[derive(Clone, Copy)]
pub struct Located<'a> {
    pub position: DVec3,
    /// The nearest of the model's triangles, lines and points, and the place on it.
    pub nearest: (&'a ValuedMesh, MeshPoint),
    /// It is in the volume, and not on the skin.
    pub is_inside: bool,
}

impl SampledModel {
    pub fn mesh_of(&self, primitive: Primitive) -> Option<&ValuedMesh> {
        self.meshes.iter().find(|valued| valued.mesh.primitive == primitive)
    }

    /// The sampler and values of a model that has elements, and so shape functions.
    pub fn elements(&self) -> Option<(&Sampler, &Scalars)> {
        self.sampler.as_ref().filter(|_| self.model.cells.is_some()).zip(self.scalars.as_deref())
    }

    /// `point` itself if it is in the volume, and otherwise the nearest point of the model.
    pub fn locate(&self, point: DVec3) -> Option<Located<'_>> {
        let found = self.meshes.iter().filter_map(|valued| Some((valued, MeshPoint::nearest(&valued.mesh, point)?)));
        let distance = |(valued, at): &(&ValuedMesh, MeshPoint)| at.position(&valued.mesh).distance(point);
        let nearest = found.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        let is_in_volume = self.sampler.as_ref().is_some_and(|sampler| sampler.is_in_volume(point));
        Some(Located {
            position: if is_in_volume { point } else { nearest.1.position(&nearest.0.mesh) },
            is_inside: is_in_volume && distance(&nearest) > ON_THE_SKIN * self.diagonal,
            nearest,
        })
    }

    /// The contoured value, or NaN.
    pub fn value(&self, at: &Located<'_>) -> f64 {
        match self.elements() {
            Some((_, scalars)) => self.value_of(scalars, at.position),
            None => at.nearest.1.value(&at.nearest.0.mesh, &at.nearest.0.values),
        }
    }

    /// Any value at a point of the model, or NaN.
    pub fn value_of(&self, scalars: &Scalars, position: DVec3) -> f64 {
        self.sampler.as_ref().map_or(f64::NAN, |sampler| value_near(sampler, scalars, position))
    }

    /// The displacement at a point of the model, before any scale.
    pub fn displacement(&self, position: DVec3) -> DVec3 {
        let known = self.sampler.as_ref().zip(self.displacement.as_ref());
        known
            .and_then(|(sampler, field)| sampler.vector(field, position, CURVED_REACH * self.diagonal))
            .unwrap_or_default()
    }
}

/// The value at a position, or NaN. One that is just off the elements, as a click on a curved skin is, still has one.
pub fn value_near(sampler: &Sampler, scalars: &Scalars, position: DVec3) -> f64 {
    let reach = if sampler.is_in_volume(position) { 0.0 } else { CURVED_REACH * sampler.diagonal() };
    sampler.value_within(scalars, position, reach).unwrap_or(f64::NAN)
}

/// An item's whole data set, and the cells that show if some do not.
#[derive(Clone, PartialEq)]
pub struct Sampled {
    pub whole: Handle<SampledModel>,
    pub shown: Option<Handle<SampledModel>>,
}

impl Sampled {
    /// The value in a cell that shows. On a face that it shares with a hidden one, that is the value which is drawn.
    pub fn shown_value(&self, position: DVec3) -> Option<f64> {
        let (sampler, scalars) = self.shown.as_ref()?.elements()?;
        sampler.value(scalars, position)
    }
}
