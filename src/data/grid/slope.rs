//! How steep the ground is, and which way it faces.

use glam::{DMat2, DVec2, DVec3};
use rayon::prelude::*;

use super::HeightGrid;
use crate::base::{Progress, Result};
use crate::data::{Crs, Field, Location, Mesh, Model, Storage};

/// A measure of the ground's gradient, in degrees.
#[derive(Clone, Copy)]
enum Slant {
    /// From the horizontal.
    Slope,
    /// The way downhill, clockwise from north. Level ground has none.
    Aspect,
}

impl Slant {
    /// `gradient` is the rise toward east and toward north.
    fn of(self, gradient: DVec2) -> f32 {
        let gradient = gradient.as_vec2();
        match self {
            Self::Slope => gradient.length().atan().to_degrees(),
            Self::Aspect if gradient == glam::Vec2::ZERO => f32::NAN,
            Self::Aspect => (180.0 + gradient.x.atan2(gradient.y).to_degrees()) % 360.0,
        }
    }
}

/// The slope and aspect of a terrain as its file has it, which are worked out when they are first wanted.
pub fn slant_fields(model: &Model) -> [Field; 2] {
    [("slope", Slant::Slope), ("aspect", Slant::Aspect)].map(|(name, slant)| {
        let ground = Ground::of(model.crs.as_ref());
        let values = match model.grid.clone() {
            Some(grid) => Storage::deferred(move |progress| Ok(on_grid(&grid, ground, slant, progress)?.into())),
            None => {
                let mesh = model.mesh.clone();
                Storage::deferred(move |progress| Ok(on_triangles(&mesh, ground, slant, progress)?.into()))
            }
        };
        Field { unit: Some("°".into()), ..Field::new(name, Location::Point, 1, values) }
    })
}

/// What a unit of x and of y is on the ground.
#[derive(Clone, Copy)]
enum Ground {
    /// The same as one of height.
    Plane,
    Ellipsoid {
        major: f64,
        eccentricity_squared: f64,
        radians_per_unit: f64,
    },
}

impl Ground {
    fn of(crs: Option<&Crs>) -> Self {
        let Some((crs, degrees)) = crs.and_then(|crs| Some((crs, crs.degrees_per_unit()?))) else { return Self::Plane };
        let (major, minor) = crs.ellipsoid();
        Self::Ellipsoid {
            major,
            eccentricity_squared: 1.0 - (minor / major).powi(2),
            radians_per_unit: degrees.to_radians(),
        }
    }

    /// The lengths at `y`. On an ellipsoid they follow from the radii of curvature of the parallel and the meridian.
    fn scale(self, y: f64) -> DVec2 {
        let Self::Ellipsoid { major, eccentricity_squared, radians_per_unit } = self else { return DVec2::ONE };
        let (sine, cosine) = (y * radians_per_unit).sin_cos();
        let squared = 1.0 - eccentricity_squared * sine * sine;
        DVec2::new(cosine.abs(), (1.0 - eccentricity_squared) / squared) * major * radians_per_unit / squared.sqrt()
    }
}

/// By Horn's method, as in `gdaldem`. Beside a hole or the border, the side that has heights counts alone.
fn on_grid(grid: &HeightGrid, ground: Ground, slant: Slant, progress: &Progress) -> Result<Vec<f32>> {
    let [columns, rows] = grid.size();
    let mut values = vec![0.0; columns * rows];
    values.par_chunks_mut(columns).enumerate().try_for_each(|(row, values)| {
        let line = |row: usize| -> Vec<f64> {
            let height = |column: usize| {
                if row < rows && column < columns { grid.heights.get(row * columns + column) } else { f64::NAN }
            };
            (0..columns + 2).map(|padded| height(padded.wrapping_sub(1))).collect()
        };
        let [above, level, below] = [row.wrapping_sub(1), row, row + 1].map(line);
        let mut known_scale = (f64::NAN, DVec2::ONE);
        for (column, value) in values.iter_mut().enumerate() {
            let around = |line: &[f64]| [line[column], line[column + 1], line[column + 2]];
            let ([a, b, c], [d, e, f], [g, h, i]) = (around(&above), around(&level), around(&below));
            let rises = DVec2::new(rise([[a, b, c], [d, e, f], [g, h, i]]), rise([[a, d, g], [b, e, h], [c, f, i]]));
            let y = grid.on_map(column, row).y;
            if known_scale.0 != y {
                known_scale = (y, ground.scale(y));
            }
            let steps = DVec2::new(step_at(&grid.xs, column), step_at(&grid.ys, row));
            let cell = DMat2::from_diagonal(known_scale.1) * grid.map_from_grid.matrix2 * DMat2::from_diagonal(steps);
            *value = if e.is_nan() { f32::NAN } else { slant.of(cell.transpose().inverse() * rises) };
        }
        progress.check()
    })?;
    Ok(values)
}

/// The mean rise from one height to the next along three lines, of which the middle one counts twice.
#[inline]
fn rise(lines: [[f64; 3]; 3]) -> f64 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for ([before, middle, after], weight) in lines.into_iter().zip([1.0, 2.0, 1.0]) {
        let rises = [(after - before) / 2.0, after - middle, middle - before];
        if let Some(rise) = rises.into_iter().find(|rise| !rise.is_nan()) {
            (sum, weights) = (sum + weight * rise, weights + weight);
        }
    }
    sum / weights
}

/// The mean distance from one of `stops` to its neighbours.
#[inline]
fn step_at(stops: &[f64], index: usize) -> f64 {
    let (before, after) = (index.saturating_sub(1), (index + 1).min(stops.len() - 1));
    (stops[after] - stops[before]) / (after - before) as f64
}

/// From the gradients of the triangles around each vertex, weighted by their areas on the map.
fn on_triangles(mesh: &Mesh, ground: Ground, slant: Slant, progress: &Progress) -> Result<Vec<f32>> {
    let mut normals = vec![DVec3::ZERO; mesh.positions.len()];
    for &triangle in mesh.triangles.iter() {
        progress.check()?;
        let [a, b, c] = mesh.corners(triangle).map(|corner| corner.as_dvec3());
        triangle.into_iter().for_each(|vertex| normals[vertex as usize] += (b - a).cross(c - a));
    }
    let value =
        |(normal, vertex): (&DVec3, u32)| slant.of(-normal.truncate() / normal.z / ground.scale(mesh.point(vertex).y));
    Ok(normals.iter().zip(0..).map(value).collect())
}
