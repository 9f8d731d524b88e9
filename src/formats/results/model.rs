//! From a data set to the model that draws it.

use std::collections::{BTreeSet, HashSet};
use std::sync::{Arc, Mutex};

use glam::{DVec3, Vec3};
use rayon::prelude::*;

use super::dataset::{Coordinates, DataSet, Role};
use super::{looks, sets};
use crate::base::{Error, Progress, Result, lock};
use crate::data::cells::{Points, Topology};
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
    pub fn build(&self, data: DataSet, progress: &Progress) -> Result<Model> {
        let DataSet { coordinates, topology, mut arrays, sets, labels, mut warnings, .. } = data;
        warnings.extend(unknown_cells(&topology));
        let (origin, points) = offsets_from_origin(coordinates);
        let mut model = self.bare_model(Cells::new(origin, points, topology), progress)?;

        arrays.sort_by_key(|array| (array.role, array.field.location != Location::Point));
        let looks = arrays.split_off(arrays.partition_point(|array| array.role < Role::Normals));
        looks::apply(&mut model, &looks, progress)?;
        let mut seen = HashSet::new();
        Ok(Model {
            fields: arrays.into_iter().map(|array| array.field).collect(),
            sets: Arc::new(model.cells.as_ref().map(|cells| sets::settled(sets, cells)).unwrap_or_default()),
            labels,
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

/// A warning of the cells whose types are not known.
fn unknown_cells(topology: &Topology) -> Option<String> {
    let Topology::Listed(elements) = topology else { return None };
    let runs = elements.types.chunk_by(|a, b| a == b).filter(|run| matches!(Form::of(run[0], 0), Form::Unknown));
    let types: Vec<_> = runs.clone().map(|run| run[0]).collect::<BTreeSet<_>>().iter().map(u8::to_string).collect();
    let what = format!("cells of unsupported VTK types ({}) are not drawn", types.join(", "));
    (!types.is_empty()).then(|| counted(&what, runs.map(<[u8]>::len).sum()))
}

pub const HIGH_ORDER: &str = "cells of high order are drawn by their corners alone";

/// A warning about `count` things.
pub fn counted(what: &str, count: usize) -> String {
    format!("{what} (the file has {count})")
}
