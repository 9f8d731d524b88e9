use glam::DMat3;

use super::*;
use crate::analysis::Picker;

#[test]
fn hits_are_those_of_solving_for_every_triangle() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut mesh = Mesh { origin: DVec3::new(5e6, -3e6, 40.0), ..shape(ShapeKind::Torus, [150, 70]).mesh };
    random.shuffle(Arc::make_mut(&mut mesh.triangles).as_mut_slice());
    let picker = Picker::new(&mesh);
    let mut total = 0;
    for _ in 0..60 {
        let (origin, direction) = (mesh.origin + random_point(&mut random) * 0.7, random_point(&mut random));
        let solve = |(index, triangle): (usize, &[u32; 3])| {
            let [a, b, c] = triangle.map(|vertex| mesh.point(vertex));
            let [s, t, distance] = (DMat3::from_cols(b - a, c - a, -direction).inverse() * (origin - a)).to_array();
            let is_front = (b - a).cross(c - a).dot(direction) < 0.0;
            (s.min(t).min(distance) >= 0.0 && s + t <= 1.0).then_some((index, DVec3::new(s, t, distance), is_front))
        };
        let mut wanted: Vec<_> = mesh.triangles.iter().enumerate().filter_map(solve).collect();
        wanted.sort_by(|a, b| a.1.z.total_cmp(&b.1.z));
        let hits = picker.hits(&mesh, origin, direction);
        assert_eq!(hits.len(), wanted.len());
        for (hit, (triangle, solution, is_front)) in hits.iter().zip(wanted) {
            assert_eq!((hit.triangle, hit.is_front), (triangle, is_front));
            assert!(solution.abs_diff_eq(DVec3::new(hit.weights[1], hit.weights[2], hit.distance), 1e-5));
            total += 1;
        }
    }
    assert!(total > 30);
}

#[test]
fn a_ray_through_a_vertex_or_an_edge_hits_once() {
    let mesh = shape(ShapeKind::Sphere, [16, 8]).mesh;
    let picker = Picker::new(&mesh);
    for &[a, b, _] in mesh.triangles.iter() {
        for target in [mesh.point(a), mesh.point(a).midpoint(mesh.point(b))] {
            for origin in [DVec3::ZERO, DVec3::new(0.1, -0.2, 0.3)] {
                assert_eq!(picker.hits(&mesh, origin, target - origin).len(), 1);
            }
        }
    }
}

#[test]
fn an_empty_mesh_or_a_ray_without_direction_hits_nothing() {
    assert_eq!(Picker::new(&Mesh::default()).hits(&Mesh::default(), DVec3::ZERO, DVec3::X), []);
    assert_eq!(Picker::new(&cube()).hits(&cube(), DVec3::ZERO, DVec3::ZERO), []);
}
