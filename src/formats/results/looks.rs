//! The arrays that are normals, texture coordinates or colours, and not fields.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use rayon::prelude::*;

use super::dataset::{Array, Role};
use crate::base::{Progress, Result};
use crate::data::{Links, Location, Mesh, Model, Primitive, Shared, Tuples};

/// Gives the model's surface, lines and points the arrays in `looks`.
pub fn apply(model: &mut Model, looks: &[Array], progress: &Progress) -> Result<()> {
    apply_to(&mut model.mesh, &mut model.links, looks, progress)?;
    let has_uvs = model.mesh.uvs.is_some();
    Arc::make_mut(&mut model.parts).iter_mut().for_each(|part| part.has_uvs = has_uvs);
    let mut others = model.lines.iter_mut().chain(&mut model.points);
    others.try_for_each(|geometry| apply_to(&mut geometry.mesh, &mut geometry.links, looks, progress))
}

fn apply_to(mesh: &mut Mesh, links: &mut Links, looks: &[Array], progress: &Progress) -> Result<()> {
    let find = |role, location| {
        let array = looks.iter().find(|array| array.role == role && array.field.location == location);
        array.map(|array| array.field.read(progress)).transpose()
    };
    let color = |field: &Tuples, tuple: usize| {
        let channel =
            |k| if k < field.components && tuple < field.tuple_count() { field.component(tuple, k) } else { f64::NAN };
        [0, 1, 2, 3].map(channel).map(|value| if value.is_nan() { 255 } else { value as u8 })
    };
    let point_colors = find(Role::Colors, Location::Point)?;
    if let (None, Some(field)) = (&point_colors, &find(Role::Colors, Location::Cell)?) {
        // Each primitive needs vertices of its own to take its cell's colour.
        let count = mesh.primitive_count();
        let vertices: Vec<_> = (0..count).flat_map(|primitive| mesh.vertices(primitive).to_vec()).collect();
        let cell = |corner: usize| links.cell(corner / (vertices.len() / count));
        let colors = (0..vertices.len()).map(cell).map(|cell| color(field, cell));
        mesh.colors = Some(Shared::new(colors.collect()));
        mesh.positions = Shared::new(vertices.iter().map(|&vertex| mesh.positions[vertex as usize]).collect());
        links.point_of_vertex = Some(Shared::new(vertices.iter().map(|&v| links.point(v as usize) as u32).collect()));
        let primitives = 0..count as u32;
        match mesh.primitive {
            Primitive::Triangles => {
                mesh.triangles = Shared::new(primitives.map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect())
            }
            Primitive::Lines => mesh.segments = Shared::new(primitives.map(|k| [2 * k, 2 * k + 1]).collect()),
            Primitive::Points => {}
        }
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
