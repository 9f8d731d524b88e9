//! What the rest of the program takes for granted in a model. The fuzz targets check it too.

use drape::data::{Location, Model};

pub fn assert_sound(model: &Model) {
    let others = model.lines.iter().chain(&model.points);
    assert!(others.clone().all(|geometry| geometry.mesh.primitive_count() > 0));
    assert!(!model.mesh.triangles.is_empty() || others.clone().next().is_some());
    assert_drawable(model);
    others.for_each(|geometry| assert_drawable(&model.with_geometry(geometry.clone())));
}

fn assert_drawable(model: &Model) {
    let mesh = &model.mesh;
    let count = mesh.positions.len();
    assert!(mesh.positions.iter().all(|position| position.is_finite()));
    let corners = mesh.triangles.as_flattened().iter().chain(mesh.segments.as_flattened());
    assert!(corners.copied().all(|vertex| (vertex as usize) < count));
    assert!(mesh.normals.iter().all(|normals| normals.len() == count && normals.iter().all(|n| n.is_normalized())));
    assert!(mesh.uvs.iter().all(|uvs| uvs.len() == count && uvs.iter().all(|uv| uv.is_finite())));
    assert!(mesh.colors.iter().all(|colors| colors.len() == count));
    assert!(mesh.diagonals.iter().all(|bits| bits.len() == mesh.triangles.len()));
    let covered = model.parts.iter().flat_map(|part| part.triangles.clone());
    assert!(covered.eq(0..mesh.triangles.len()));
    for part in model.parts.iter() {
        assert!(part.material < Some(model.materials.len()) && part.node < Some(model.nodes.len()));
        assert!(!part.has_uvs || mesh.uvs.is_some());
    }
    assert!(model.nodes.iter().enumerate().all(|(index, node)| node.parent < Some(index)));
    for field in &model.fields {
        let last = match field.location {
            Location::Point => (0..count).map(|vertex| model.links.point(vertex)).max(),
            _ => (0..mesh.primitive_count()).map(|primitive| model.links.cell(primitive)).max(),
        };
        assert!(last < Some(field.read(&Default::default()).unwrap().tuple_count()));
    }
}
