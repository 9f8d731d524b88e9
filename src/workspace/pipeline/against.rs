//! Opening the second model of a difference or a distance.

use glam::{DAffine3, DMat3};

use super::Pipeline;
use crate::base::{Error, Result, format_value};
use crate::scene::{self, Contour, Object, StepChoice};
use crate::workspace::file_cache::{LoadHandle, ModelFile};
use crate::workspace::stages::against::{Against, IndexSurface, is_same_moment, matching_step};
use crate::workspace::stages::read::ReadStep;
use crate::workspace::{Problem, Source};

/// The object that a contour names in `minus` or `distance_to`.
#[derive(Clone, PartialEq)]
pub(in crate::workspace) struct Other {
    object: Box<Object>,
    is_own: bool,
    /// Both are at time 0, so that a spinning scene is not measured again in every frame.
    other_from_own: DAffine3,
    stretch: DMat3,
}

impl Other {
    /// What `own`, which is among `objects`, is measured against.
    pub fn of(own: &Object, objects: &[Object]) -> Option<Result<Self>> {
        let contour = own.contour.as_ref()?;
        let (key, reference) = match (&contour.distance_to, &contour.minus) {
            (Some(reference), _) => ("distance_to", reference),
            (None, reference) => ("minus", reference.as_ref()?),
        };
        let found = reference.find(objects, Some(own.id())).and_then(|object| {
            if object.is_group() {
                return Err(format!("{reference} is a group; name one of its models").into());
            }
            let [own_place, place] = [own, object].map(|it| scene::world_from_object(objects, it.id(), 0.0));
            // A flattened object has no inverse, and its NaN would never compare equal to itself.
            let other_from_own = Some(place.inverse() * own_place).filter(DAffine3::is_finite).unwrap_or_default();
            let is_own = object.id() == own.id();
            Ok(Self { object: object.without_children().into(), is_own, other_from_own, stretch: place.matrix3 })
        });
        Some(found.map_err(|error| error.during(key)))
    }
}

/// With what keeps its file in the cache.
type Opened = (Option<Against>, Option<LoadHandle<ModelFile>>);

impl Pipeline<'_> {
    pub(super) fn against(&mut self, source: &Source, contour: Option<&Contour>) -> Result<Opened> {
        let Some(contour) = contour.filter(|contour| contour.is_against_another()) else { return Ok((None, None)) };
        let (reader, name, load, other) = match &self.request.other {
            Some(other) => {
                let other = other.as_ref().map_err(Error::clone)?;
                let (opened, load) = self.open(&other.object, None)?;
                // A distance is measured where the other is drawn, and a difference in this object's coordinates.
                let is_distance = contour.distance_to.is_some();
                let center = if is_distance { &other.object } else { self.object }.projection_center;
                let as_one_mesh = is_distance || source.model.grid.is_none() || !other.object.columns.is_empty();
                let opened = self.terrain_as(opened, center, as_one_mesh)?;
                let reader = ReadStep { opened, columns: other.object.columns.clone(), ..source.reader.clone() };
                (reader, other.object.label(), load, Some(other))
            }
            None => (source.reader.clone(), String::new(), None, None),
        };
        let is_distance = contour.distance_to.is_some();
        let chosen = if is_distance { other.and_then(|other| other.object.step) } else { contour.minus_step };
        let step = matching_step(&source.model, &reader.opened, chosen);
        self.follow_steps(source, &reader, (step, chosen), contour.spans_all_steps(), &name);
        let against = match other.filter(|_| is_distance) {
            Some(&Other { other_from_own, stretch, .. }) => {
                let is_open = step == reader.opened.step;
                let model = if is_open { reader.opened } else { self.runner.run(ReadStep { step, ..reader })? };
                let index = self.runner.run(IndexSurface { model, stretch });
                let index = index.map_err(|error| error.during(format_args!("distance to {name}")))?;
                Against::Distance { index, other_from_own, name }
            }
            None => {
                let name = other.filter(|other| !other.is_own).map(|_| name);
                Against::Minus { other: reader, step: chosen, name }
            }
        };
        Ok((Some(against), load))
    }

    /// Watches the other model's files, and says if its step is of another moment than the object's.
    fn follow_steps(
        &mut self,
        source: &Source,
        other: &ReadStep,
        (step, chosen): (usize, Option<StepChoice>),
        reads_all: bool,
        name: &str,
    ) {
        self.files.extend(other.columns.iter().map(|column| column.file.clone()));
        let Some(timeline) = &other.opened.timeline else { return };
        let read = timeline.steps.iter().enumerate().filter(|(index, _)| reads_all || *index == step);
        self.files.extend(read.flat_map(|(_, step)| step.files.clone()));
        if let Some((own, theirs)) = source.shown_step().zip(timeline.steps.get(step))
            && chosen.is_none()
            && !is_same_moment(own, theirs)
        {
            let (wanted, used) = (format_value(own.value), timeline.caption(step).to_lowercase());
            self.problems.push(Problem::warning(format!("{name} has no step at {wanted}, so {used} is used")));
        }
    }
}
