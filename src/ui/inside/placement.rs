//! Where points in a file's own coordinates show, once the object is deformed and placed.

use glam::{DAffine3, DVec3, dvec3};

use crate::analysis::volume::Sampler;
use crate::base::{Handle, Memo, Patience, Progress, Result, Task, Waker};
use crate::data::{Location, Model};
use crate::filters::extract::cell::Values;
use crate::workspace::Item;

/// How far to look for the mesh, as shares of its diagonal. A point outside it moves with the nearest material.
const REACHES: [f64; 4] = [0.0, 0.01, 0.1, 1.0];

#[derive(Clone, PartialEq)]
struct Displace {
    model: Handle<Model>,
    field: String,
    points: Vec<DVec3>,
}

struct Displaced {
    sampler: Sampler,
    /// One for each point, before the deformation's scale.
    shifts: Vec<DVec3>,
}

impl Displace {
    fn with(&self, sampler: Sampler, progress: &Progress) -> Result<Displaced> {
        let mut fields = self.model.fields.iter();
        let field = fields.find(|field| field.name == self.field && field.location == Location::Point);
        let values = Values::of_vector_field(&self.model, field.ok_or("the field is gone")?, progress)?;
        let shift = |&point: &DVec3| {
            let within = |share: f64| sampler.vector(&values, point, share * sampler.diagonal());
            REACHES.into_iter().find_map(within).unwrap_or_default()
        };
        Ok(Displaced { shifts: self.points.iter().map(shift).collect(), sampler })
    }
}

impl Task for Displace {
    type Output = Displaced;

    fn run(&self, progress: &Progress) -> Result<Displaced> {
        self.with(Sampler::new(&self.model, progress)?, progress)
    }

    fn update(&self, previous: &Displaced, progress: &Progress) -> Result<Displaced> {
        self.with(previous.sampler.for_step(&self.model, progress)?, progress)
    }
}

#[derive(Default)]
pub struct Placement(Memo<Displace>);

impl Placement {
    /// `world_from_file` near each of `points`. Until a moved point's displacement is known, its last one stands in.
    pub fn near<const N: usize>(&mut self, item: &Item, points: [DVec3; N], waker: &Waker) -> [DAffine3; N] {
        let recipe = &item.main.surface.recipe;
        let world_from_file = item.world_from_object * DAffine3::from_scale(dvec3(1.0, 1.0, recipe.exaggeration));
        let Some(deformation) = &recipe.deformation else {
            *self = Self::default();
            return [world_from_file; N];
        };
        let model = item.content.source.model.clone();
        let task = Displace { model, field: deformation.field.clone(), points: points.into() };
        let shifts = self.0.get(&task, waker, Patience::none()).map_or(&[][..], |displaced| &displaced.shifts);
        std::array::from_fn(|index| {
            let shift = shifts.get(index).filter(|_| shifts.len() == N).copied().unwrap_or_default();
            world_from_file * DAffine3::from_translation(shift * deformation.scale)
        })
    }
}
