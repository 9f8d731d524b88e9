//! How a file looks when it is first opened.

use std::path::Path;

use glam::{DQuat, DVec3, DVec4};

use crate::base::Progress;
use crate::data::picture::Picture;
use crate::data::{Mesh, Model, ModelKind, Step, Wrap};
use crate::filters::{Deformation, Shape, ShapeKind, terrain};
use crate::scene::{
    self, Color, Contour, Deform, Light, MaterialModel, MaterialSettings, Object, Scene, StepChoice, Subject,
};
use crate::{analysis, formats};

/// A usual view is given up if it shows less than this share of the surface that another would.
const LEAST_SHARE_SEEN: f64 = 0.7;
/// How many triangles are looked at to judge a view.
const SAMPLED_TRIANGLES: usize = 20_000;

/// A result opens on its last step or first mode, contoured by its solution unless it has colours of its own.
pub(super) fn object_for_model(path: &Path, model: &Model, progress: &Progress) -> Object {
    let mut object = Object { file: Some(path.to_owned()), ..Object::default() };
    let mut meshes = [&model.mesh].into_iter().chain(model.lines.iter().chain(&model.points).map(|it| &it.mesh));
    let has_colors =
        meshes.any(|mesh| mesh.colors.is_some()) || model.materials.iter().any(|material| material.texture.is_some());
    if let Some(quantity) = (!has_colors).then(|| analysis::first_quantity(model, progress)).flatten() {
        object.contour = Some(Contour { automatic: true, location: quantity.location, ..Contour::of(&quantity.field) });
        if model.materials.is_empty() {
            object.material = MaterialSettings::white();
        }
    }
    if model.materials.iter().any(|material| material.pbr.is_some()) {
        object.material.model = Some(MaterialModel::Pbr);
    }
    if let Some(timeline) = &model.timeline {
        let opening = Step::opening(&timeline.steps);
        let is_mode = timeline.steps[opening].is_mode();
        object.step = Some(if is_mode { StepChoice::Number(opening) } else { StepChoice::Last });
        let shape = model.fields.iter().find(|field| is_mode && Deformation::accepts(field));
        object.deform = shape.map(|field| Deform { field: field.name.clone(), oscillate: true, ..Deform::default() });
    }
    // OpenFOAM works in SI units throughout.
    if formats::results::solvers::case_file(path).is_some() {
        (object.chart.length_unit, object.chart.time_unit) = (Some("m".into()), Some("s".into()));
    }
    if model.kind == ModelKind::Heights {
        let in_metres = |center| Some((center, terrain::in_metres(model, center, progress).ok()?));
        let projected = terrain::center_in_degrees(model).and_then(in_metres);
        object.exaggeration = formats::heights::suggested_exaggeration(projected.as_ref().map_or(model, |it| &it.1));
        object.projection_center = projected.map(|(center, _)| center);
        object.texture.wrap = Some([Wrap::ClampToEdge; 2]);
    }
    object
}

/// Gives the terrains in degrees that are added to `scene` the centre and the exaggeration of its first, so that they
/// lie and rise as they do on the earth.
pub(super) fn share_projection(scene: &Scene, added: &mut [Object]) {
    let settings = |object: &Object| Some((object.projection_center?, object.exaggeration));
    let first = scene::walk(&scene.objects).find_map(settings).or_else(|| added.iter().find_map(settings));
    let Some((center, exaggeration)) = first else { return };
    for object in added.iter_mut().filter(|object| object.projection_center.is_some()) {
        (object.projection_center, object.exaggeration) = (Some(center), exaggeration);
    }
}

/// Sets up the camera, the clock and the lights of a new scene whose first object shows `model`.
pub(super) fn set_up(scene: &mut Scene, model: &Model) {
    scene.camera.up = (model.kind != ModelKind::Surface).then_some(DVec3::Z);
    scene.animation.playing = model.timeline.is_none() || scene.objects.iter().any(|object| object.deform.is_some());
    if model.kind == ModelKind::Result {
        scene.camera.side = better_side(&model.mesh);
    }
    if scene.objects.iter().any(|object| object.contour.is_some()) {
        // A plot is meant for a page, and the dark end of a colour map would be lost on the usual background.
        scene.background = Color::WHITE;
        // A terrain is read by its relief, so it keeps the stronger shading.
        if model.kind != ModelKind::Heights {
            light_for_bands(scene);
        }
    }
}

/// No face gets less than three quarters of its band's colour, and one that faces the viewer gets nearly all of it.
fn light_for_bands(scene: &mut Scene) {
    scene.lighting.ambient = Color::grey(0.78);
    scene.lights = vec![Light { position: DVec4::new(-0.15, 0.35, 1.0, 0.0), intensity: 0.22, ..Light::default() }];
}

/// Another side to look from, if the usual one would see a thin wall nearly on edge.
fn better_side(mesh: &Mesh) -> Option<DVec3> {
    let usual = Subject { bounds: mesh.bounds(), radius: 0.0, up: DVec3::Z }.best_side(DVec3::Z);
    // A seeded choice, since an even stride can fall in step with a grid.
    let count = mesh.triangles.len();
    let chosen = (0..count.min(SAMPLED_TRIANGLES)).map(|index| {
        if count > SAMPLED_TRIANGLES { crate::base::mix_bits(index as u64) as usize % count } else { index }
    });
    let area_vector = |triangle: usize| {
        let [a, b, c] = mesh.corners(mesh.triangles[triangle]).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a)
    };
    let faces: Vec<_> = chosen.map(area_vector).collect();
    let seen = |side: DVec3| faces.iter().map(|face| face.dot(side).abs()).sum::<f64>();
    // The nearest turns about the vertical come first, so that they win a tie.
    let turned = [0.0, -30.0, 30.0, -60.0, 60.0, -90.0, 90.0, -120.0, 120.0, -150.0, 150.0, 180.0]
        .map(|degrees: f64| DQuat::from_rotation_z(degrees.to_radians()) * usual)
        .map(|side| (side, seen(side)));
    let most = turned.iter().map(|(_, seen)| *seen).fold(0.0, f64::max);
    let (side, _) = turned.into_iter().find(|(_, seen)| *seen >= 0.85 * most)?;
    (seen(usual) < LEAST_SHARE_SEEN * most).then(|| (side * 1e3).round() / 1e3)
}

/// An unlit plane 2 units tall in the picture's proportions, and half its width.
pub(super) fn plane_for_picture(path: &Path, picture: &Picture) -> (Object, f64) {
    let [width, height] = picture.size().map(f64::from);
    let mut plane = Object {
        name: path.file_name().map(|name| name.to_string_lossy().into_owned()),
        shape: Some(Shape { size: Some([2.0 * width / height, 2.0]), ..Shape::new(ShapeKind::Plane) }),
        material: MaterialSettings { unlit: Some(true), ..MaterialSettings::white() },
        ..Object::default()
    };
    plane.set_picture(path.to_owned());
    plane.texture.wrap = Some([Wrap::ClampToEdge; 2]);
    (plane, width / height)
}
