//! The OBJ, PLY, STL and glTF readers, on small files with the traits of real ones.

mod bad_input;
mod compressed;
mod gltf;
mod las;
mod lines_and_points;
mod mtl;
mod obj;
mod ply;
mod sides;
mod sound;
mod stl;

use std::path::Path;

use drape::base::Result;
use drape::data::{Material, Model, PictureSource};
use drape::formats;
use drape::formats::{ReadContext, Source};
use glam::{DVec3, Vec3};

use self::sound::assert_sound;

fn try_parse(name: &str, bytes: impl AsRef<[u8]>) -> Result<Model> {
    let source = Source::from_bytes(Path::new("no such folder").join(name), bytes.as_ref().to_vec());
    formats::parse_model(&source, &ReadContext::default()).inspect(assert_sound)
}

fn parse(name: &str, bytes: impl AsRef<[u8]>) -> Model {
    try_parse(name, bytes).unwrap()
}

/// Writes these files to a folder and reads the first.
fn read_files(files: &[(&str, &[u8])]) -> Model {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    formats::read_model(&folder.path().join(files[0].0), &ReadContext::default()).inspect(assert_sound).unwrap()
}

fn corners(model: &Model, triangle: usize) -> [DVec3; 3] {
    model.mesh.triangles[triangle].map(|vertex| model.mesh.point(vertex))
}

/// The way that a triangle faces by its winding.
fn facing(model: &Model, triangle: usize) -> Vec3 {
    let [a, b, c] = corners(model, triangle);
    (b - a).cross(c - a).normalize().as_vec3()
}

/// A per-vertex array at the corners of a triangle.
fn at_corners<T: Copy>(model: &Model, values: &Option<std::sync::Arc<Vec<T>>>, triangle: usize) -> [T; 3] {
    model.mesh.triangles[triangle].map(|vertex| values.as_ref().unwrap()[vertex as usize])
}

fn material(model: &Model, part: usize) -> &Material {
    &model.materials[model.parts[part].material.unwrap()]
}

fn picture(model: &Model, part: usize) -> &PictureSource {
    &material(model, part).texture.as_ref().unwrap().picture
}

fn messages(model: &Model) -> Vec<&str> {
    model.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

fn node_names(model: &Model) -> Vec<(&str, Option<usize>)> {
    model.nodes.iter().map(|node| (node.name.as_str(), node.parent)).collect()
}
