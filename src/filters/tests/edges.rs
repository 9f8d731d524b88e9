use std::collections::HashSet;

use super::*;
use crate::filters::{EdgeKind, edges, is_solid, triangle_edges};

fn edges_of(mesh: &crate::data::Mesh, kind: EdgeKind) -> Vec<[u32; 2]> {
    edges(mesh, kind, &Default::default()).unwrap()
}

#[test]
fn a_cube_has_each_edge_once_however_its_vertices_are_split() {
    for form in [cube(), soup(&cube()), welded(&cube())] {
        assert_eq!(triangle_edges(&form).len(), 18);
        assert_eq!(edges_of(&form, EdgeKind::Features { degrees: 91.0 }).len(), 0);
        let form = Mesh { diagonals: cube().diagonals, ..form };
        for edges in [edges_of(&form, EdgeKind::Features { degrees: 89.0 }), edges_of(&form, EdgeKind::Elements)] {
            assert_eq!(edges.len(), 12);
            assert!(edges.iter().all(|&[a, b]| form.point(a).distance(form.point(b)) == 2.0));
        }
    }
}

#[test]
fn a_large_grid_has_the_edges_that_counting_gives() {
    let plane = shape(ShapeKind::Plane, [200, 150]).mesh;
    let sorted = |[a, b]: [u32; 2]| [a.min(b), a.max(b)];
    let wanted: HashSet<_> =
        plane.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(sorted).collect();
    assert_eq!(triangle_edges(&plane).len(), wanted.len());
    assert_eq!(triangle_edges(&plane).into_iter().map(sorted).collect::<HashSet<_>>(), wanted);
    assert_eq!(edges_of(&plane, EdgeKind::Elements).len(), 200 * 151 + 201 * 150);
    assert_eq!(edges_of(&plane, EdgeKind::Features { degrees: 30.0 }).len(), 700);
}

#[test]
fn a_seam_in_the_picture_is_no_feature() {
    let (torus, sphere) = (shape(ShapeKind::Torus, [30, 20]).mesh, shape(ShapeKind::Sphere, [30, 20]).mesh);
    assert_eq!(edges_of(&torus, EdgeKind::UvSeams).len(), 50);
    assert_eq!(
        edges_of(&torus, EdgeKind::Features { degrees: 30.0 }).len()
            + edges_of(&sphere, EdgeKind::Features { degrees: 30.0 }).len(),
        0
    );
}

#[test]
fn a_triangle_wound_the_other_way_makes_no_crease() {
    let mut plane = shape(ShapeKind::Plane, [1, 1]).mesh;
    Arc::make_mut(&mut plane.triangles)[0].reverse();
    assert_eq!(edges_of(&plane, EdgeKind::Features { degrees: 30.0 }).len(), 4);
}

#[test]
fn a_solid_has_no_hole_and_nothing_inside_out() {
    let sphere = shape(ShapeKind::Sphere, [10, 6]).mesh;
    for form in [soup, welded, Mesh::clone] {
        let with_moon = |scale: f32| together(&[form(&sphere), form(&placed(&cube(), |point| point * scale + 3.0))]);
        assert!(is_solid(&form(&sphere)) && is_solid(&with_moon(0.01)));
        assert!(!is_solid(&with_moon(-0.01)));
        assert!(!is_solid(&form(&placed(&sphere, |point| -point))));

        let (mut holed, mut turned) = (form(&sphere), form(&sphere));
        Arc::make_mut(&mut holed.triangles).remove(50);
        Arc::make_mut(&mut turned.triangles)[50].reverse();
        assert!(!is_solid(&holed) && !is_solid(&turned));
    }
    assert!(!is_solid(&Mesh::default()));
}
