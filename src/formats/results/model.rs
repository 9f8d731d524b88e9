//! From a data set to the model that draws it.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::dataset::{Array, Coordinates, DataSet, Role};
use super::{convex, high_order, looks, sets};
use crate::base::{Error, Progress, Result, lock};
use crate::data::cells::{Points, Topology, cell_type};
use crate::data::{
    Bounds, Cells, Geometry, Links, Location, Mesh, Model, ModelKind, Numbers, Primitive, Shared, Warning,
};
use crate::filters::skin::{self, Form};
use crate::formats::limits::MAX_TRIANGLES;

pub fn build(data: DataSet, progress: &Progress) -> Result<Model> {
    MeshCache::default().build(data, progress)
}

/// The last mesh that a result's steps had, so that those on one mesh share it and find its skin once.
#[derive(Default)]
pub struct MeshCache(Mutex<Option<Model>>);

impl MeshCache {
    pub fn build(&self, mut data: DataSet, progress: &Progress) -> Result<Model> {
        take_global_ids(&mut data, progress)?;
        let point_count = data.coordinates.len();
        let element_sides = high_order::subdivide(&mut data, progress)?;
        let listed_points = element_sides.as_ref().map(|_| point_count);
        let DataSet { coordinates, topology, is_covered, mut arrays, sets, labels, mut warnings, .. } = data;
        let (origin, points) = offsets_from_origin(coordinates);
        let mut cells = Cells::new(origin, points, topology);
        (cells.element_sides, cells.is_covered) = (element_sides, is_covered);
        convex::into_polyhedra(&mut cells, progress)?;
        warnings.extend(unknown_cells(&cells.topology));
        let mut model = self.bare_model(cells, progress)?;

        arrays.sort_by_key(|array| (array.role, array.field.location != Location::Point));
        let looks = arrays.split_off(arrays.partition_point(|array| array.role < Role::Normals));
        looks::apply(&mut model, &looks, progress)?;
        let mut seen = HashSet::new();
        Ok(Model {
            fields: arrays.into_iter().map(|array| array.field).collect(),
            sets: Arc::new(model.cells.as_ref().map(|cells| sets::settled(sets, cells)).unwrap_or_default()),
            labels,
            listed_points,
            warnings: warnings.iter().filter(|&warning| seen.insert(warning)).map(Warning::new).collect(),
            ..model
        })
    }

    fn bare_model(&self, cells: Cells, progress: &Progress) -> Result<Model> {
        if let (true, Points::Listed(points)) = (cells.is_empty(), &cells.points) {
            return Ok(cloud(cells.origin, points.clone()));
        }
        let is_same = |known: &Cells| {
            known.origin == cells.origin && known.topology == cells.topology && known.points == cells.points
        };
        let last = lock(&self.0).clone();
        if let Some(last) = last.filter(|last| last.cells.as_ref().is_some_and(is_same)) {
            return Ok(last);
        }
        let model = skin::model_of(cells, progress)?;
        if model.mesh.triangles.len() > MAX_TRIANGLES {
            return Err(Error::new(format!("the surface has more than {MAX_TRIANGLES} triangles")));
        }
        *lock(&self.0) = Some(model.clone());
        Ok(model)
    }
}

fn take_global_ids(data: &mut DataSet, progress: &Progress) -> Result<()> {
    for Array { field, .. } in data.arrays.iter().filter(|array| array.role == Role::GlobalIds) {
        let ids = field.read(progress)?;
        let id = |tuple: usize| Some(ids.component(tuple, 0)).filter(|id| id.is_finite()).map_or(-1, |id| id as i64);
        let labels = if field.location == Location::Point { &mut data.labels.points } else { &mut data.labels.cells };
        labels.get_or_insert_with(|| Shared::new((0..ids.tuple_count()).map(id).collect()));
    }
    Ok(())
}

fn cloud(origin: DVec3, positions: Shared<Vec3>) -> Model {
    let links = Links { point_count: positions.len(), ..Links::default() };
    let mesh = Mesh { origin, positions, primitive: Primitive::Points, ..Mesh::default() };
    let points = (links.point_count > 0).then(|| Geometry { mesh, links: links.clone() });
    Model { points, links, ..Model::from_mesh(ModelKind::Result, Mesh { origin, ..Mesh::default() }) }
}

/// Refuses a model with no surface, lines or points.
pub fn require_geometry(model: Model) -> Result<Model> {
    if model.geometries().any(|(mesh, _)| mesh.primitive_count() > 0) {
        return Ok(model);
    }
    let reasons: String = model.warnings.iter().map(|warning| format!("; {}", warning.message)).collect();
    Err(Error::new(format!("there is nothing to draw{reasons}")))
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

/// Warnings of the cells that are not drawn, or not in full.
fn unknown_cells(topology: &Topology) -> Vec<String> {
    let Topology::Listed(elements) = topology else { return Vec::new() };
    let (mut unknown, mut types, mut simplified) = (0, BTreeSet::new(), 0);
    if elements.types.iter().fold(0, |last, &kind| last.max(kind)) > cell_type::PYRAMID {
        for (run, form) in Form::runs(elements) {
            match form {
                Form::Corners(_) => simplified += run.len(),
                Form::Unknown => {
                    unknown += run.len();
                    types.insert(elements.types[run.start]);
                }
                _ => {}
            }
        }
    }
    let types = types.iter().map(u8::to_string).collect::<Vec<_>>().join(", ");
    let counts = [
        (unknown, format!("cells of unsupported VTK types ({types}) are not drawn")),
        (simplified, "cells whose number of nodes fits no order are drawn by their corners".into()),
    ];
    counts
        .into_iter()
        .filter(|&(count, _)| count > 0)
        .map(|(count, what)| format!("{what} (the file has {count})"))
        .collect()
}
