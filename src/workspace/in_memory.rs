//! Models that a program built, in place of files.

use std::path::PathBuf;

use super::Workspace;
use crate::base::{Progress, Result};
use crate::data::{Field, Location, Mesh, Model, Primitive};
use crate::scene::{IN_MEMORY, Scene};

impl Workspace {
    /// A scene that shows `model` as a file of that name would first be shown.
    ///
    /// Giving another model the same name replaces it in the scenes that show it.
    pub fn open_model(&mut self, name: &str, model: Model) -> Result<Scene> {
        check(&model).map_err(|error| error.during(name))?;
        // A scene holds the paths of files as absolute ones, so this never hides a file.
        let path = PathBuf::from(IN_MEMORY).join(name);
        self.reload(&path);
        self.file_cache.provide(&path, model);
        let opened = super::Opened::of_model(path, &self.file_cache, &Progress::default())?;
        Ok(opened.new_scene().0)
    }
}

/// The readers check these things of a file. The rest of Drape relies on them.
fn check(model: &Model) -> Result<()> {
    let mut meshes = [&model.mesh].into_iter().chain(model.lines.iter().chain(&model.points).map(|it| &it.mesh));
    meshes.try_for_each(check_mesh)?;
    if model.mesh.primitive != Primitive::Triangles {
        return Err("a model's mesh is of triangles; put lines in `lines` and points in `points`".into());
    }
    model.fields.iter().try_for_each(|field| check_field(model, field))
}

fn check_mesh(mesh: &Mesh) -> Result<()> {
    let count = mesh.positions.len();
    if let Some(vertex) = mesh
        .triangles
        .as_flattened()
        .iter()
        .chain(mesh.segments.as_flattened())
        .find(|&&vertex| vertex as usize >= count)
    {
        return Err(format!("there is no vertex {vertex} among the {count} positions").into());
    }
    if let Some(vertex) = mesh.positions.iter().position(|position| !position.is_finite()) {
        return Err(format!("the position of vertex {vertex} is not finite").into());
    }
    let lengths = [
        mesh.normals.as_ref().map(|it| it.len()),
        mesh.uvs.as_ref().map(|it| it.len()),
        mesh.colors.as_ref().map(|it| it.len()),
    ];
    match lengths.into_iter().flatten().find(|&length| length != count) {
        Some(length) => Err(format!("there are {length} normals, uv or colours for {count} positions").into()),
        None => Ok(()),
    }
}

fn check_field(model: &Model, field: &Field) -> Result<()> {
    let tuples = match (field.location, &model.cells) {
        (Location::Point, _) => model.links.point_count,
        (Location::Cell, Some(cells)) => cells.len(),
        (Location::Cell, None) if model.links.cell_of_primitive.is_none() => model.mesh.triangles.len(),
        _ => return Ok(()),
    };
    let (given, wanted) = (field.read(&Progress::default())?.values.len(), tuples * field.components.max(1));
    if given != wanted || field.components == 0 {
        return Err(format!("the field \"{}\" has {given} numbers where {wanted} are needed", field.name).into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use glam::DVec3;

    use super::*;
    use crate::base::Patience;
    use crate::data::ModelKind;
    use crate::image_cache::Purpose;

    fn triangle(corners: [u32; 3], values: &[f64]) -> Model {
        let mesh = Mesh::from_points(&[DVec3::ZERO, DVec3::X, DVec3::Y], vec![corners]);
        Model {
            fields: vec![Field::new("heat", Location::Point, 1, values.to_vec())],
            ..Model::from_mesh(ModelKind::Result, mesh)
        }
    }

    #[test]
    fn a_model_in_memory_is_contoured_and_can_be_replaced() {
        let mut workspace = Workspace::headless(Purpose::OneShot);
        let scene = workspace.open_model("plate", triangle([0, 1, 2], &[1.0, 2.0, 3.0])).unwrap();
        let range = |workspace: &mut Workspace| {
            workspace.stage(&scene, 0.0, Patience::Forever).main_pane().items[0].content.field_range
        };
        assert_eq!(range(&mut workspace), Some([1.0, 3.0]));
        workspace.open_model("plate", triangle([0, 1, 2], &[4.0, 5.0, 6.0])).unwrap();
        assert_eq!(range(&mut workspace), Some([4.0, 6.0]));
    }

    #[test]
    fn a_model_that_does_not_fit_together_is_refused() {
        let error = |model| Workspace::headless(Purpose::OneShot).open_model("plate", model).unwrap_err().to_string();
        assert_eq!(error(triangle([0, 1, 3], &[0.0; 3])), "plate: there is no vertex 3 among the 3 positions");
        assert_eq!(error(triangle([0, 1, 2], &[0.0; 2])), "plate: the field \"heat\" has 2 numbers where 3 are needed");
    }
}
