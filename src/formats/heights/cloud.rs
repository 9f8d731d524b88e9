//! A table whose rows are the points of a scan, and telling one from a height field.

use glam::{DVec2, DVec3, Vec3A, Vec4};
use rustc_hash::FxHashSet;

use super::layout::stem;
use super::table::Table;
use crate::base::{Error, Progress, Result, mix_bits};
use crate::data::{Bounds, Field, Location, Model, ModelKind, Numbers};
use crate::filters::order::spatial_order;
use crate::formats::meshes::{ModelBuilder, NOT_FINITE, Points, colors_to_bytes, is_finite};

const SAMPLED_POINTS: usize = 50_000;
/// Among fewer points, neighbours are too far apart for their slope to mean anything.
const LEAST_DENSE_COUNT: usize = 100;
/// With this share of neighbours lying over each other, the points are no height field.
const STACKED_SHARE: f64 = 0.15;
/// Heights that span this many times the width are in another unit, as metres over degrees are.
const OTHER_UNIT: f64 = 20.0;

/// Whether each place has one height. A body, a room or a wood has many points over each other: neighbours as seen from
/// above that are far apart in height.
pub fn is_height_field(places: &[DVec2], heights: &Numbers, is_in_degrees: bool) -> bool {
    let count = places.len();
    // Rows at even steps could all fall on one side of a scan.
    let row = |index: usize| if count > SAMPLED_POINTS { mix_bits(index as u64) as usize % count } else { index };
    let point = |row: usize| places[row].extend(heights.get(row));
    let points: Vec<DVec3> =
        (0..count.min(SAMPLED_POINTS)).map(row).map(point).filter(|point| point.is_finite()).collect();
    let bounds = Bounds::of(points.iter().copied());
    let size = bounds.size().max(DVec3::splat(f64::MIN_POSITIVE));
    let from_above = points.iter().map(|&point| Vec3A::from(((point - bounds.min) / size).with_z(0.0).as_vec3()));
    let order = spatial_order(from_above);
    let steps = || order.array_windows().map(|&[a, b]| (points[a as usize] - points[b as usize]).abs());

    let is_far_in_height = |step: &DVec3| step.z > 0.05 * size.z;
    let is_straight_up = |step: &DVec3| step.truncate() == DVec2::ZERO && is_far_in_height(step);
    let stops =
        |axis: usize| points.iter().map(|point| mix_bits(point[axis].to_bits())).collect::<FxHashSet<_>>().len();
    let is_grid = !steps().any(|step| is_straight_up(&step)) && stops(0) * stops(1) <= 2 * count;
    let has_slopes =
        count >= LEAST_DENSE_COUNT && !is_grid && !is_in_degrees && size.z < OTHER_UNIT * size.x.max(size.y);
    let is_wall = |step: &DVec3| {
        let share = step / size;
        is_far_in_height(step) && step.z > 0.02 * size.max_element() && share.z > 5.0 * share.truncate().length()
    };
    let stacked = steps().filter(|step| is_straight_up(step) || has_slopes && is_wall(step)).count();
    // A few stations that were measured twice are still a survey.
    stacked < 3 || (stacked as f64) < STACKED_SHARE * points.len() as f64
}

/// A point for each row that has a height. The columns that hold colours or normals are taken out of `extras`.
pub fn read(
    table: &Table,
    places: &[DVec2],
    heights: &Numbers,
    extras: &mut Vec<usize>,
    progress: &Progress,
) -> Result<Model> {
    let point = |row: usize| places[row].extend(heights.get(row));
    let rows: Vec<u32> = (0..places.len() as u32).filter(|&row| !heights.get(row as usize).is_nan()).collect();
    if !rows.iter().all(|&row| is_finite(point(row as usize))) {
        return Err(Error::new(NOT_FINITE));
    }
    let mut builder = ModelBuilder::default();
    (builder.origin, builder.positions) = Points::rebase(&rows, |row| point(row as usize));
    let triples = |columns: [usize; 3]| {
        rows.iter().map(move |&row| {
            DVec3::from(columns.map(|column| table.values[row as usize * table.columns.len() + column]))
        })
    };
    progress.check()?;
    let is_normal =
        |columns| triples(columns).all(|normal| (normal.length_squared() - 1.0).abs() < 0.05 || normal == DVec3::ZERO);
    if let Some(columns) = take_triple(table, extras, &[["nx", "ny", "nz"]], is_normal) {
        builder.normals = triples(columns).map(|normal| normal.as_vec3()).collect();
    }
    progress.check()?;
    let is_color = |columns| {
        let all_up_to =
            |full: f64| triples(columns).all(|color| color.min_element() >= 0.0 && color.max_element() <= full);
        all_up_to(1.0) || all_up_to(255.0) && triples(columns).all(|color| color.fract() == DVec3::ZERO)
    };
    if let Some(columns) =
        take_triple(table, extras, &[["red", "green", "blue"], ["r", "g", "b"], ["rf", "gf", "bf"]], is_color)
    {
        let colors: Vec<Vec4> = triples(columns).map(|color| color.as_vec3().extend(f32::INFINITY)).collect();
        builder.colors = colors_to_bytes(colors, 1.0);
    }
    builder.fields.push(Field::new("height", Location::Point, 1, heights.clone()));
    let mut model = builder.finish(ModelKind::Survey, progress)?;
    // The fields keep a value for every row, as they do for a surface.
    model.links.point_count = places.len();
    if let Some(points) = &mut model.points {
        points.links.point_count = places.len();
        points.links.point_of_vertex = (rows.len() < places.len()).then(|| rows.into());
    }
    Ok(model)
}

/// Three columns by their names or, in a table without names, the last three in a row whose values fit.
fn take_triple(
    table: &Table,
    extras: &mut Vec<usize>,
    spellings: &[[&str; 3]],
    fits: impl Fn([usize; 3]) -> bool,
) -> Option<[usize; 3]> {
    let named = |name: &str| extras.iter().copied().find(|&column| stem(&table.columns[column].name) == name);
    let columns = if table.has_header {
        spellings.iter().find_map(|&[a, b, c]| Some([named(a)?, named(b)?, named(c)?]))
    } else {
        extras.array_windows().rev().copied().find(|&columns| fits(columns))
    }?;
    extras.retain(|column| !columns.contains(column));
    Some(columns)
}
