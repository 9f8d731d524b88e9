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

#[test]
fn points_and_segments_near_a_ray_are_those_that_stepping_along_them_finds() {
    use crate::data::Primitive;
    let mut random = fastrand::Rng::with_seed(2);
    let starts: Vec<_> = (0..300).map(|_| random_point(&mut random)).collect();
    let ends: Vec<_> = starts.iter().map(|&start| start + random_point(&mut random) * 0.3).collect();
    let vertices =
        Mesh { origin: DVec3::new(5e6, -3e6, 40.0), ..Mesh::from_points(&[starts, ends].concat(), Vec::new()) };
    let segments = Arc::new((0..300).map(|start| [start, start + 300]).collect());
    let lines = Mesh { primitive: Primitive::Lines, segments, ..vertices.clone() };
    for mesh in [lines, Mesh { primitive: Primitive::Points, ..vertices }] {
        let (picker, mut total) = (Picker::new(&mesh), 0);
        for (radius, spread) in [(0.1, 0.0), (0.0, 0.3), (0.05, 0.1)].repeat(4) {
            let (origin, direction) = (mesh.origin + random_point(&mut random) * 0.3, random_point(&mut random));
            let miss = |point: DVec3| {
                let distance = (point - origin).dot(direction) / direction.length_squared();
                let miss = point.distance(origin + direction * distance) / (radius + spread * distance);
                if distance < 0.0 { f64::INFINITY } else { miss }
            };
            let hits = picker.near(&mesh, origin, direction, radius, spread);
            assert!(hits.is_sorted_by_key(|hit| hit.distance));
            for index in 0..mesh.primitive_count() {
                let [a, b] = mesh.segments.get(index).unwrap_or(&[index as u32; 2]).map(|vertex| mesh.point(vertex));
                let least =
                    (0..=100).map(|step| miss(a.lerp(b, f64::from(step) / 100.0))).fold(f64::INFINITY, f64::min);
                match hits.iter().find(|hit| hit.primitive == index) {
                    Some(hit) => {
                        assert!(hit.miss < least + 1e-6 && (miss(a.lerp(b, hit.along)) - hit.miss).abs() < 1e-6)
                    }
                    None => assert!(least > 1.0),
                }
            }
            total += hits.len();
        }
        assert!(total > 20);
    }
}
