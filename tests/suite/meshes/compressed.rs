//! One slope, as gltfpack and Google's Draco encoder compress it. tests/data/meshes/make.mjs describes it.

use glam::Vec2;

use super::*;

const FILES: [&[u8]; 3] = [
    include_bytes!("../../data/meshes/draco.glb"),
    include_bytes!("../../data/meshes/meshopt.glb"),
    include_bytes!("../../data/meshes/meshopt_khr.glb"),
];

#[test]
fn every_attribute_comes_back_at_its_vertex() {
    for bytes in FILES {
        let model = parse("a.glb", bytes);
        let (mesh, normal) = (&model.mesh, Vec3::new(0.0, -0.6, 0.8));
        assert_eq!((mesh.triangles.len(), messages(&model)), (32, vec![]));
        assert!((mesh.area() - 20.0).abs() < 0.01 && facing(&model, 31).abs_diff_eq(normal, 0.01));
        for (vertex, point) in mesh.positions.iter().enumerate() {
            assert!(mesh.normals.as_ref().unwrap()[vertex].abs_diff_eq(normal, 0.02));
            assert!(mesh.uvs.as_ref().unwrap()[vertex].abs_diff_eq(Vec2::new(point.x, 4.0 - point.y) / 4.0, 0.01));
            let [red, _, _, alpha] = mesh.colors.as_ref().unwrap()[vertex];
            assert_eq!((red > 250, red < 20, alpha), (point.x > 3.5, point.x < 3.5, 255));
        }
    }
}

#[test]
fn damaged_files_are_refused_or_sound() {
    let mut random = fastrand::Rng::with_seed(9);
    for bytes in FILES {
        let refusals = (0..600).filter(|_| {
            let mut damaged = bytes.to_vec();
            damaged[random.usize(bytes.len() / 2..bytes.len())] = random.u8(..);
            try_parse("a.glb", damaged).is_err()
        });
        assert!((1..600).contains(&refusals.count()));
    }
}
