//! From a data set to the model that draws it.

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use glam::{DVec3, Vec2, Vec3};
use rayon::prelude::*;

use super::dataset::{Array, Coordinates, DataSet, Role};
use crate::base::{Error, Progress, Result};
use crate::data::cells::{Points, Topology};
use crate::data::{Bounds, Cells, Links, Location, Mesh, Model, ModelKind, Numbers, Shared, Tuples, Warning};
use crate::filters::skin;
use crate::filters::skin::Form;
use crate::formats::limits::MAX_TRIANGLES;

pub fn build(data: DataSet) -> Result<Model> {
    let DataSet { coordinates, topology, mut arrays, piece_starts, mut warnings, .. } = data;
    let census = Census::of(&topology);
    let (origin, points) = offsets_from_origin(coordinates);
    let cells = Cells { origin, points, topology };
    let (mut mesh, mut links) = skin::extract(&cells, &piece_starts);
    if mesh.triangles.len() > MAX_TRIANGLES {
        return Err(Error::new(format!("the surface has more than {MAX_TRIANGLES} triangles")));
    }

    arrays.sort_by_key(|array| (array.role, array.field.location != Location::Point));
    let looks = arrays.split_off(arrays.partition_point(|array| array.role < Role::Normals));
    dress(&mut mesh, &mut links, &looks)?;
    let fields: Vec<_> = arrays.into_iter().map(|array| array.field).collect();

    warnings.extend(census.warnings(cells.point_count(), cells.is_empty()));
    let mut seen = HashSet::new();
    let warnings = warnings.iter().filter(|&warning| seen.insert(warning)).map(Warning::new).collect();
    let needs_cells = census.has_volume || fields.iter().any(|field| field.location == Location::Corner);
    Ok(Model {
        fields,
        links,
        cells: needs_cells.then_some(cells),
        warnings,
        ..Model::from_mesh(ModelKind::Result, mesh)
    })
}

pub fn require_surface(model: Model) -> Result<Model> {
    if !model.mesh.triangles.is_empty() {
        return Ok(model);
    }
    let reasons: String = model.warnings.iter().map(|warning| format!("; {}", warning.message)).collect();
    Err(Error::new(format!("there is no surface or volume to draw{reasons}")))
}

fn offsets_from_origin(coordinates: Coordinates) -> (DVec3, Points) {
    fn bounds<T: Copy + Into<f64> + Sync>(values: &[T]) -> Bounds {
        let run_bounds = |run: &[[T; 3]]| Bounds::of(run.iter().map(|point| point.map(Into::into).into()));
        values.as_chunks().0.par_chunks(1 << 14).map(run_bounds).reduce(|| Bounds::EMPTY, Bounds::union)
    }
    fn offsets<T: Copy + Into<f64> + Sync>(values: &[T], origin: DVec3) -> Vec<Vec3> {
        values.as_chunks().0.par_iter().map(|point| (DVec3::from(point.map(Into::into)) - origin).as_vec3()).collect()
    }

    let origin = Mesh::origin_for(match &coordinates {
        Coordinates::Listed(Numbers::F32(values)) => bounds(values),
        Coordinates::Listed(Numbers::F64(values)) => bounds(values),
        Coordinates::Lattice(lattice) => Bounds::of([0, coordinates.len() - 1].map(|point| lattice.point(point))),
    });
    let points = match coordinates {
        Coordinates::Lattice(lattice) => return (origin, Points::Lattice(Arc::new(lattice))),
        Coordinates::Listed(Numbers::F32(values)) if origin == DVec3::ZERO => {
            bytemuck::cast_slice_box(Arc::unwrap_or_clone(values).into_boxed_slice()).into_vec()
        }
        Coordinates::Listed(Numbers::F32(values)) => offsets(&values, origin),
        Coordinates::Listed(Numbers::F64(values)) => offsets(&values, origin),
    };
    (origin, Points::Listed(points.into()))
}

/// Gives the skin the file's normals, texture coordinates and colours.
fn dress(mesh: &mut Mesh, links: &mut Links, looks: &[Array]) -> Result<()> {
    let find = |role, location| {
        let array = looks.iter().find(|array| array.role == role && array.field.location == location);
        array.map(|array| array.field.read(&Progress::default())).transpose()
    };
    let color = |field: &Tuples, tuple: usize| {
        let channel = |k| if k < field.components { field.component(tuple, k) } else { f64::NAN };
        [0, 1, 2, 3].map(channel).map(|value| if value.is_nan() { 255 } else { value as u8 })
    };
    let point_colors = find(Role::Colors, Location::Point)?;
    if let (None, Some(field)) = (&point_colors, &find(Role::Colors, Location::Cell)?) {
        // Each triangle needs vertices of its own to take its cell's colour.
        let vertices = mesh.triangles.as_flattened();
        mesh.colors =
            Some(Shared::new((0..vertices.len()).map(|corner| color(field, links.cell(corner / 3))).collect()));
        mesh.positions = Shared::new(vertices.iter().map(|&vertex| mesh.positions[vertex as usize]).collect());
        links.point_of_vertex = Some(Shared::new(vertices.iter().map(|&v| links.point(v as usize) as u32).collect()));
        mesh.triangles = Shared::new((0..mesh.triangles.len() as u32).map(|t| [3 * t, 3 * t + 1, 3 * t + 2]).collect());
    }

    let vertex_count = mesh.positions.len();
    let points = || (0..vertex_count).into_par_iter().map(|vertex| links.point(vertex));
    if let Some(field) = &point_colors {
        mesh.colors = Some(Shared::new(points().map(|point| color(field, point)).collect()));
    }
    if let Some(field) = find(Role::TextureCoordinates, Location::Point)? {
        let uv = |point| Vec2::from([0, 1].map(|k| field.component(point, k) as f32));
        mesh.uvs = Some(Shared::new(points().map(uv).map(|uv| if uv.is_finite() { uv } else { Vec2::ZERO }).collect()));
    }
    if let Some(field) = find(Role::Normals, Location::Point)? {
        let normal = |point| Vec3::from([0, 1, 2].map(|k| field.component(point, k) as f32)).try_normalize();
        mesh.normals = points().map(normal).collect::<Option<Vec<_>>>().map(Shared::new);
    }
    Ok(())
}

/// What kinds of cell there are.
#[derive(Default)]
struct Census {
    has_volume: bool,
    wires: usize,
    high_order: usize,
    unknown: usize,
    unknown_types: BTreeSet<u8>,
}

impl Census {
    fn of(topology: &Topology) -> Self {
        let mut census = Self::default();
        match topology {
            Topology::Grid(grid) => {
                census.has_volume = grid.dimension() == 3;
                census.wires = if grid.dimension() < 2 { topology.len() } else { 0 };
            }
            Topology::Listed(elements) => {
                for (run, form) in Form::runs(elements) {
                    census.has_volume |= form.is_volume();
                    match form {
                        Form::Wire => census.wires += run.len(),
                        Form::Corners(_) => census.high_order += run.len(),
                        Form::Unknown => {
                            census.unknown += run.len();
                            census.unknown_types.insert(elements.types[run.start]);
                        }
                        _ => {}
                    }
                }
            }
        }
        census
    }

    fn warnings(&self, point_count: usize, has_no_cells: bool) -> impl Iterator<Item = String> {
        let types: Vec<_> = self.unknown_types.iter().map(u8::to_string).collect();
        let counts = [
            (if has_no_cells { point_count } else { 0 }, "points that belong to no cell are not drawn".into()),
            (self.wires, "point and line cells are not drawn".into()),
            (self.high_order, HIGH_ORDER.into()),
            (self.unknown, format!("cells of unsupported VTK types ({}) are not drawn", types.join(", "))),
        ];
        counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, what): (_, String)| counted(&what, count))
    }
}

pub const HIGH_ORDER: &str = "cells of high order are drawn by their corners alone";

/// A warning about `count` things.
pub fn counted(what: &str, count: usize) -> String {
    format!("{what} (the file has {count})")
}
