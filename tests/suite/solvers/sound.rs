//! What the rest of the program takes for granted in a result. The fuzz targets check it too.

use drape::base::Progress;
use drape::data::{Location, Members, Model};

/// A step or a field may be refused when it is read, but what is given must fit the mesh.
///
/// Tells whether everything could be read.
pub fn assert_sound_result(model: &Model) -> bool {
    let progress = Progress::default();
    let is_sound_step = |step: &Model| {
        let (points, cells) = (step.links.point_count, step.cells.as_ref().map_or(0, |cells| cells.len()));
        for (mesh, links) in step.geometries() {
            let corners = mesh.triangles.as_flattened().iter().chain(mesh.segments.as_flattened());
            assert!(corners.copied().all(|vertex| (vertex as usize) < mesh.positions.len()));
            assert!(mesh.positions.iter().all(|position| position.is_finite()));
            assert!((0..mesh.positions.len()).all(|vertex| links.point(vertex) < points + links.blends.len()));
            assert!(cells == 0 || (0..mesh.primitive_count()).all(|primitive| links.cell(primitive) < cells));
        }
        for set in step.sets.iter() {
            assert!(match &set.members {
                Members::Cells(runs) => runs.iter().all(|run| run.end as usize <= cells),
                Members::Points(members) => members.iter().all(|&point| (point as usize) < points),
            });
        }
        let tuples = step.fields.iter().filter_map(|field| Some((field, field.read(&progress).ok()?)));
        let read = tuples.inspect(|(field, tuples)| {
            let count = if field.location == Location::Point { points } else { cells };
            assert_eq!(tuples.values.len(), count * field.components, "{}", field.name);
        });
        read.count() == step.fields.len()
    };
    let steps = (0..model.step_count()).take(4).map(|step| model.at_step(step, &progress));
    steps.fold(true, |all, step| all & step.is_ok_and(|step| is_sound_step(&step)))
}
