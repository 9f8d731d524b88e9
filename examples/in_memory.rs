//! A mesh and a field that are built in memory become a picture: `cargo run --example in_memory`.

use drape::data::{Field, Location, Mesh, Model, ModelKind};
use drape::export::{self, Options};
use drape::glam::{dvec3, uvec2};
use drape::pictures::Purpose;
use drape::workspace::Workspace;

fn main() -> Result<(), drape::Error> {
    let points = [dvec3(0.0, 0.0, 0.0), dvec3(2.0, 0.0, 0.0), dvec3(2.0, 1.0, 0.0), dvec3(0.0, 1.0, 0.0)];
    let mesh = Mesh::from_points(&points, vec![[0, 1, 2], [0, 2, 3]]);
    let temperature = Field::new("Temperature", Location::Point, 1, vec![20.0, 60.0, 100.0, 40.0]);
    let model = Model { fields: vec![temperature], ..Model::from_mesh(ModelKind::Result, mesh) };

    let mut workspace = Workspace::headless(Purpose::OneShot);
    let scene = workspace.open_model("plate", model)?;
    export::save(&scene, &mut workspace, "plate.png".as_ref(), Options::of_size(uvec2(800, 500)))?;
    Ok(())
}
