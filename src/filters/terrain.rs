//! Terrains in true metres, and ordinary models of some or all of a large one's heights.

use std::sync::Arc;

use glam::{DVec2, DVec3, UVec2};
use rayon::prelude::*;

use super::tabulated;
use crate::base::{Error, Progress, Result, format_value};
use crate::data::grid::{HeightGrid, MapFrame, Sampling, Warp};
use crate::data::{Bounds, Field, Geometry, Links, Mesh, Model, ModelKind, Numbers, Shared, Storage, Warning};

/// Straight lines this many degrees long lie within a centimetre of the projection's curves.
const WARP_STEP: f64 = 0.005;
const MOST_WARP_STEPS: u32 = 360;
/// Further than this many degrees from its centre, the azimuthal projection bends a map too much.
const AZIMUTHAL_REACH: f64 = 60.0;

/// The box around a model's longitudes and latitudes, if it has them, and the size of their unit in degrees.
fn extent_in_degrees(model: &Model) -> Option<(Bounds, f64)> {
    let unit = model.crs.as_ref()?.degrees_per_unit()?;
    Some((model.grid.as_ref().map_or_else(|| model.bounds(), |grid| grid.map_extent()), unit))
}

/// The longitude and latitude of the middle of a model that is in degrees.
pub fn center_in_degrees(model: &Model) -> Option<DVec2> {
    let (extent, unit) = extent_in_degrees(model)?;
    // A file may say that it is in degrees and hold metres.
    let is_on_earth = extent.min.abs().max(extent.max.abs()).truncate().cmple(DVec2::new(720.0, 91.0) / unit).all();
    is_on_earth.then(|| (extent.center().truncate() * unit * 1e6).round() / 1e6)
}

/// A model that is in degrees, with x and y in metres east and north of `center`. Any other stays as it is.
///
/// The projections keep areas as they are on the ellipsoid: Lambert's azimuthal one, or Equal Earth for a continent.
pub fn in_metres(model: &Model, center: DVec2, progress: &Progress) -> Result<Model> {
    let Some(((extent, unit), crs)) = extent_in_degrees(model).zip(model.crs.as_ref()) else {
        return Ok(model.clone());
    };
    let size = extent.size().truncate() * unit;
    let is_wide = size.max_element() > 2.0 * AZIMUTHAL_REACH;
    let (name, words) = match is_wide {
        true => ("Equal Earth", format!("+proj=eqearth +lon_0={}", center.x)),
        false => ("Lambert azimuthal equal-area", format!("+proj=laea +lon_0={} +lat_0={}", center.x, center.y)),
    };
    let place = format!("{}, {}", format_value(center.x), format_value(center.y));
    let metric = crs.with_projection(&words)?.named(format!("{name} about {place}"));
    let transformer = crs.to(&metric);
    // A map of the whole earth must not wrap round to its other side.
    let reach = DVec2::new(if is_wide { 179.999_999 } else { f64::INFINITY }, 90.0) / unit;
    let middle = DVec2::X * center.x / unit;
    let steps = (size / WARP_STEP).ceil().as_uvec2().clamp(UVec2::ONE, UVec2::splat(MOST_WARP_STEPS));
    let warp = Warp::new(extent, steps, |point| transformer.apply(point.clamp(middle - reach, middle + reach)))
        .ok_or_else(|| Error::new(format!("the terrain cannot be projected about longitude and latitude {place}")))?;

    let mut model = Model { crs: Some(metric), ..model.clone() };
    if is_wide {
        model.warnings.push(Warning::new("on a map this wide, areas are true but distances are not"));
    }
    if let Some(grid) = model.grid.take() {
        return model.with_grid(grid.warped(warp.into()), progress);
    }
    let origin = MapFrame::origin_for(warp.bounds());
    for mesh in [&mut model.mesh].into_iter().chain(model.points.as_mut().map(|points| &mut points.mesh)) {
        let position = |vertex: usize| {
            let place = warp.apply(mesh.point(vertex as u32).truncate()) - origin.truncate();
            place.as_vec2().extend(mesh.positions[vertex].z)
        };
        let positions = tabulated(mesh.positions.len(), progress, position)?.into();
        *mesh = Mesh { origin: origin.with_z(mesh.origin.z), positions, ..mesh.clone() };
    }
    Ok(model)
}

/// A large terrain as one mesh of all its heights. Any other model stays as it is.
pub fn with_every_height(model: &Model, progress: &Progress) -> Result<Model> {
    let Some(grid) = model.large_grid() else { return Ok(model.clone()) };
    Ok(model.with_geometry(grid.geometry(&grid.every_height(), false, progress)?))
}

/// A terrain as a plain surface at z = 0, in which points are found by x and y alone.
pub fn flattened(model: &Model, progress: &Progress) -> Result<Model> {
    let whole = with_every_height(model, progress)?;
    Ok(Model { kind: ModelKind::Survey, grid: None, ..super::deform::moved(&whole, None, 0.0, true, progress)? })
}

/// The cells of a large terrain that are needed to read its values at some points and under a line.
pub struct Excerpt {
    /// An ordinary model, with fields of its own.
    pub model: Model,
    /// The terrain's number for each of its points.
    pub points: Shared<u32>,
}

impl Excerpt {
    pub fn new(
        model: &Model,
        grid: &HeightGrid,
        points: &[DVec3],
        line: Option<[DVec3; 2]>,
        progress: &Progress,
    ) -> Result<Self> {
        // Tolerances are shares of a model's size, which its corners keep.
        let Bounds { min, max } = grid.bounds();
        let wanted: Vec<_> = points
            .iter()
            .copied()
            .chain(line.into_iter().flatten())
            .chain([min, max])
            .filter(|point| point.is_finite())
            .collect();
        let near = wanted.par_iter().map(|&point| progress.check().map(|()| grid.cells_near(point.truncate())));
        let mut cells = near.collect::<Result<Vec<_>>>()?.concat();
        // The line runs between the points of the terrain that are nearest to its ends.
        let on_terrain = |end: DVec3| Some(grid.place_of_cell(*grid.cells_near(end.truncate()).first()?));
        if let Some([Some(from), Some(to)]) = line.map(|ends| ends.map(on_terrain)) {
            cells.extend(grid.cells_under(from, to));
        }
        cells.sort_unstable();
        cells.dedup();
        let Geometry { mesh, links } = grid.geometry(&Sampling::Cells(cells), false, progress)?;
        let points: Shared<u32> = Arc::new((0..mesh.positions.len()).map(|at| links.point(at) as u32).collect());
        let gathered = |field: &Field| {
            let (whole, points) = (field.clone(), points.clone());
            let read = move |progress: &Progress| -> Result<Numbers> {
                let (tuples, count) = (whole.read(progress)?, whole.components);
                let tuple = |&point: &u32| (0..count).map(move |component| (point as usize, component));
                Ok(points.iter().flat_map(tuple).map(|(at, k)| tuples.component(at, k)).collect::<Vec<_>>().into())
            };
            Field { values: Storage::deferred(read), ..field.clone() }
        };
        let (fields, links) =
            (model.fields.iter().map(gathered).collect(), Links { point_count: points.len(), ..Links::default() });
        Ok(Self { model: Model { fields, ..model.with_geometry(Geometry { mesh, links }) }, points })
    }
}
