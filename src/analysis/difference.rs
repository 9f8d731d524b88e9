//! One result's values less another's, on the first one's mesh.

use glam::DVec3;
use rayon::prelude::*;

use super::Scalars;
use super::sites::{for_each_corner, point_finder};
use super::volume::Sampler;
use crate::base::{CHUNK, Progress, Result};
use crate::data::{Location, Model, ModelKind};
use crate::filters::{tabulated, terrain};

/// Two files' points are the same within this share of the diagonal, which allows for six printed digits.
const SAME_PLACE: f64 = 1e-5;
/// Two meshes cut a curved wall differently, so a point may lie this share of the diagonal outside the other one.
const REACH: f64 = 5e-3;
/// A corner's value is looked for this far toward its cell's centre, so that it is that cell's and not a neighbour's.
const INWARD: f64 = 1e-4;

/// A model with values that were evaluated on it.
pub type Valued<'a> = (&'a Model, &'a Scalars);

/// `own` less `other`. Where the meshes differ, the other is interpolated by its own shape functions, and the value is
/// missing where it does not reach. The nodes of one run are the same nodes even if they have moved.
pub fn difference(
    own: Valued<'_>,
    other: Valued<'_>,
    is_one_run: bool,
    title: String,
    progress: &Progress,
) -> Result<Scalars> {
    let ((model, scalars), (other_model, others)) = (own, other);
    if [own, other].iter().all(|(model, it)| (model.kind, it.location) == (ModelKind::Heights, Location::Point)) {
        return on_the_map(own, other, title, progress);
    }
    let (count, location) = (scalars.numbers().len(), scalars.location);
    let is_alike = (others.numbers().len(), others.location) == (count, location);
    let own_places = if is_alike && is_one_run { Vec::new() } else { places(own, progress)? };
    let tolerance = SAME_PLACE * model.bounds().diagonal();
    let is_near = |(a, b): (&DVec3, DVec3)| a.distance(b) <= tolerance || (a.is_nan() && b.is_nan());
    let values = if is_alike
        && (is_one_run || own_places.par_iter().zip(places(other, progress)?).with_min_len(CHUNK).all(is_near))
    {
        tabulated(count, progress, |tuple| scalars.numbers().get(tuple) - others.numbers().get(tuple))?
    } else {
        let sampler = Sampler::new(other_model, progress)?;
        let reach = REACH * sampler.diagonal();
        let value = |(tuple, &place): (usize, &DVec3)| {
            progress.check()?;
            let found = place.is_finite().then(|| sampler.value_within(others, place, reach)).flatten();
            Ok(scalars.numbers().get(tuple) - found.unwrap_or(f64::NAN))
        };
        let values: Vec<f64> = own_places.par_iter().enumerate().with_min_len(64).map(value).collect::<Result<_>>()?;
        if scalars.range.is_some() && others.range.is_some() && values.iter().all(|value| value.is_nan()) {
            return Err("the two meshes have no point in common, in their files' own coordinates".into());
        }
        values
    };
    Ok(Scalars::new(title, location, values.into()))
}

/// The difference of two terrains, whose points go together by x and y alone.
fn on_the_map(own: Valued<'_>, other: Valued<'_>, title: String, progress: &Progress) -> Result<Scalars> {
    let ((model, scalars), (other_model, others)) = (own, other);
    let Some((grid, other_grid)) = model.grid.as_ref().zip(other_model.grid.as_ref()) else {
        let (flat, other_flat) = (terrain::flattened(model, progress)?, terrain::flattened(other_model, progress)?);
        return difference((&flat, scalars), (&other_flat, others), false, title, progress);
    };
    let mut values = grid.resampled(other_grid, others.numbers(), progress)?;
    let pairs = values.par_iter_mut().enumerate().with_min_len(CHUNK);
    pairs.for_each(|(point, value)| *value = scalars.numbers().get(point) - *value);
    let found = Scalars::new(title, Location::Point, values.into());
    if found.range.is_none() && scalars.range.is_some() && others.range.is_some() {
        return Err("the two terrains have no ground in common".into());
    }
    Ok(found)
}

/// Where each value is, in the file's own coordinates.
fn places((model, scalars): Valued<'_>, progress: &Progress) -> Result<Vec<DVec3>> {
    let (position, count, location) = (point_finder(model), scalars.numbers().len(), scalars.location);
    if location == Location::Point {
        return tabulated(count.min(model.links.point_count), progress, position);
    }
    let mut sums = Vec::new();
    for_each_corner(model, progress, |corner| {
        sums.resize(sums.len().max(corner.cell + 1), (DVec3::ZERO, 0.0));
        let (sum, corners) = &mut sums[corner.cell];
        (*sum, *corners) = (*sum + position(corner.point), *corners + 1.0);
    })?;
    let mut places = vec![DVec3::NAN; count];
    let inward = if location == Location::Cell { 1.0 } else { INWARD };
    for_each_corner(model, progress, |corner| {
        let (sum, corners) = sums[corner.cell];
        if let Some(place) = places.get_mut(corner.tuple(location)) {
            *place = position(corner.point).lerp(sum / corners, inward);
        }
    })?;
    Ok(places)
}
