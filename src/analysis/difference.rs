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
/// The same for grids, whose places are computed and whose cells may be far smaller than that.
const SAME_ON_MAP: f64 = 1e-6;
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
    if let Some((grid, other_grid)) = model.grid.as_ref().zip(other_model.grid.as_ref())
        && [scalars.location, others.location] == [Location::Point; 2]
    {
        return less(scalars, grid.resampled(other_grid, others.numbers(), progress)?, title);
    }
    let (count, location) = (scalars.numbers().len(), scalars.location);
    let is_alike = (others.numbers().len(), others.location) == (count, location);
    // Heights are a function of x and y, so a terrain is compared on the map.
    let is_on_map = other_model.kind == ModelKind::Heights;
    let flat = |place: DVec3| if is_on_map { place.with_z(0.0) } else { place };
    let own_places = if is_alike && is_one_run { Vec::new() } else { places(own, progress)? };
    let tolerance = if is_on_map { SAME_ON_MAP } else { SAME_PLACE } * model.bounds().diagonal();
    // A point that nothing uses has no place, and shows nowhere.
    let is_near = |(a, b): (&DVec3, DVec3)| flat(*a).distance(flat(b)) <= tolerance || flat(*a + b).is_nan();
    let values = if is_alike
        && (is_one_run || own_places.par_iter().zip(places(other, progress)?).with_min_len(CHUNK).all(is_near))
    {
        tabulated(count, progress, |tuple| scalars.numbers().get(tuple) - others.numbers().get(tuple))?
    } else {
        let sampler = match is_on_map {
            true => Sampler::new(&terrain::flattened(other_model, progress)?, progress)?,
            false => Sampler::new(other_model, progress)?,
        };
        let reach = if is_on_map { SAME_ON_MAP } else { REACH } * sampler.diagonal();
        let value = |(tuple, &place): (usize, &DVec3)| {
            progress.check()?;
            let found =
                Some(flat(place)).filter(|it| it.is_finite()).and_then(|it| sampler.value_within(others, it, reach));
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

/// A grid's `scalars` less the `values` that another grid has at its points.
fn less(scalars: &Scalars, mut values: Vec<f64>, title: String) -> Result<Scalars> {
    let pairs = values.par_iter_mut().enumerate().with_min_len(CHUNK);
    pairs.for_each(|(point, value)| *value = scalars.numbers().get(point) - *value);
    let found = Scalars::new(title, Location::Point, values.into());
    if found.range.is_none() && scalars.range.is_some() {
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
