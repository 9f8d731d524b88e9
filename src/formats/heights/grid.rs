//! From heights in rows and columns to a model.

use std::sync::Arc;

use glam::{DAffine2, DVec2};

use crate::base::{Error, Result};
use crate::data::grid::{HeightGrid, has_room_for, slant_fields};
use crate::data::{Crs, Field, Geometry, Links, Location, Mesh, Model, ModelKind, Numbers, Primitive, Warning};
use crate::formats::limits::MAX_TRIANGLES;
use crate::formats::{ReadContext, TableAs};

/// Heights this large stand for no data: programs write the limits of f32, often without declaring them.
pub const NO_DATA_MAGNITUDE: f64 = 1e38;

/// Heights at every pair of an x and a y, row by row, with NaN for none.
pub struct Grid {
    pub xs: Vec<f64>,
    pub ys: Vec<f64>,
    pub heights: Numbers,
    /// The file's further bands, by name.
    pub bands: Vec<(String, Numbers)>,
    /// Takes `xs` and `ys` to the file's own coordinates.
    pub map_from_grid: DAffine2,
    /// How far a picture reaches past the outer heights, in `xs` and `ys`. A raster's heights are at its cells' centres.
    pub margin: f64,
    pub crs: Option<Crs>,
    pub warnings: Vec<Warning>,
}

/// The size and place of a raster, as its header gives them.
#[derive(Clone)]
pub struct Footprint {
    /// Its columns and rows.
    pub size: [usize; 2],
    /// Takes a column and row to the centre of that cell.
    pub map_from_grid: DAffine2,
    pub crs: Option<Crs>,
    pub warnings: Vec<Warning>,
}

impl Footprint {
    /// A system that cannot be used is only a warning, since the heights can still be shown.
    pub fn new(size: [usize; 2], map_from_grid: DAffine2, crs: Result<Option<Crs>>) -> Result<Self> {
        check_size(size[0], size[1])?;
        let (crs, warning) = match crs {
            Ok(None) if is_in_arc_seconds(size, map_from_grid) => {
                (Some(Crs::wgs84()), Some("its cells are in seconds of arc, so x and y were taken as degrees".into()))
            }
            Ok(crs) => (crs, None),
            Err(error) => (None, Some(error.to_string())),
        };
        Ok(Self { size, map_from_grid, crs, warnings: warning.map(Warning::new).into_iter().collect() })
    }
}

/// Whether the cells are a whole number of seconds of arc, in a size such as 0.000833333 that no one would give in
/// metres, and lie on the earth.
fn is_in_arc_seconds([columns, rows]: [usize; 2], map_from_grid: DAffine2) -> bool {
    let is_whole = |number: f64| (number - number.round()).abs() < 2e-4 * number;
    let is_arc = |side: f64| side < 0.2 && is_whole(side * 3600.0) && (side * 3600.0).round() % 9.0 != 0.0;
    let last = DVec2::new(columns as f64 - 1.0, rows as f64 - 1.0);
    let is_on_earth = |at: DVec2| map_from_grid.transform_point2(at).abs().cmple(DVec2::new(360.001, 90.001)).all();
    is_arc(map_from_grid.x_axis.x.abs())
        && is_arc(map_from_grid.y_axis.y.abs())
        && [DVec2::ZERO, last].map(is_on_earth) == [true; 2]
}

/// Refuses a grid that is too large, before anything is read into it.
pub fn check_size(columns: usize, rows: usize) -> Result<()> {
    let (count, size) = (columns.saturating_mul(rows), format!("a grid of {columns} by {rows} heights"));
    if columns < 2 || rows < 2 {
        Err(Error::new(format!("{size} is no surface; it takes at least 2 by 2")))
    } else if count > MAX_TRIANGLES / 2 {
        Err(Error::new(format!("{size} is over the limit of {} million", MAX_TRIANGLES / 2_000_000)))
    } else if !has_room_for(count * size_of::<f64>()) {
        Err(Error::new(format!("there is not enough memory for {size}")))
    } else {
        Ok(())
    }
}

/// 0, 1, 2 and so on.
pub fn counting(count: usize) -> Vec<f64> {
    (0..count).map(|index| index as f64).collect()
}

impl Grid {
    pub fn raster(Footprint { size, map_from_grid, crs, warnings }: Footprint, heights: Numbers) -> Self {
        let [xs, ys] = size.map(counting);
        Self { xs, ys, heights, bands: Vec::new(), map_from_grid, margin: 0.5, crs, warnings }
    }

    pub fn into_model(self, context: &ReadContext) -> Result<Model> {
        let (progress, Self { xs, ys, heights, bands, map_from_grid, margin, crs, warnings }) =
            (&context.progress, self);
        let grid = HeightGrid::new([xs, ys], heights.clone(), map_from_grid, margin, progress)?;
        progress.report(0.8)?;
        let mut model = Model { crs, warnings, ..height_model(Mesh::default(), heights) };
        model.fields.extend(bands.into_iter().map(|(name, values)| Field::new(name, Location::Point, 1, values)));
        if context.table == TableAs::Points {
            let vertices = grid.geometry(&grid.every_height(), false, progress)?.mesh;
            return Ok(as_points(model, &vertices, grid.heights()));
        }
        if !grid.has_triangles() {
            return Err(Error::new("no three neighbouring cells have heights, so there is no surface"));
        }
        Ok(with_slant(model.with_grid(grid, progress)?))
    }
}

pub fn height_model(mesh: Mesh, heights: Numbers) -> Model {
    let field = Field::new("height", Location::Point, 1, heights);
    Model { fields: vec![field], ..Model::from_mesh(ModelKind::Heights, mesh) }
}

/// Adds the slope and the aspect, unless the file has fields of those names.
pub fn with_slant(mut model: Model) -> Model {
    for field in slant_fields(&model) {
        model.fields.extend(model.field(&field.name).is_none().then_some(field));
    }
    model
}

/// The vertices that have a height, as a cloud.
fn as_points(model: Model, vertices: &Mesh, heights: &Numbers) -> Model {
    let kept: Vec<u32> = (0..heights.len() as u32).filter(|&at| !heights.get(at as usize).is_nan()).collect();
    let positions = Arc::new(kept.iter().map(|&at| vertices.positions[at as usize]).collect());
    let (links, origin) = (Links { point_count: heights.len(), ..Links::default() }, vertices.origin);
    let points = Geometry {
        mesh: Mesh { origin, positions, primitive: Primitive::Points, ..Mesh::default() },
        links: Links { point_of_vertex: Some(kept.into()), ..links.clone() },
    };
    Model { kind: ModelKind::Survey, mesh: Mesh { origin, ..Mesh::default() }, points: Some(points), links, ..model }
}
