//! `distance_to`, against closed forms.

use glam::{DQuat, DVec3};

use super::{stage, values};
use crate::command_line::json;
use crate::export_support::Desk;

/// Each facet has its own vertices, as CAD programs write them.
fn stl(facets: &[[DVec3; 3]]) -> String {
    let facet = |corners: &[DVec3; 3]| {
        let vertices = corners.map(|at| format!("vertex {} {} {}\n", at.x, at.y, at.z)).concat();
        format!("facet normal 0 0 0\nouter loop\n{vertices}endloop\nendfacet\n")
    };
    format!("solid\n{}endsolid\n", facets.iter().map(facet).collect::<String>())
}

/// From -1 to 1, with `count` squares along each side of a face.
fn cube(count: u32) -> Vec<[DVec3; 3]> {
    let mut facets = Vec::new();
    for (axis, side, cell) in (0..6).flat_map(|face| (0..count * count).map(move |it| (face / 2, face % 2, it))) {
        let sign = [1.0, -1.0][side];
        let at = |u: u32, v: u32| {
            let [u, v] = [cell % count + u, cell / count + v].map(|step| f64::from(2 * step) / f64::from(count) - 1.0);
            DVec3::AXES[axis] * sign + DVec3::AXES[(axis + 1) % 3] * u * sign + DVec3::AXES[(axis + 2) % 3] * v
        };
        facets.extend([[at(0, 0), at(1, 0), at(1, 1)], [at(0, 0), at(1, 1), at(0, 1)]]);
    }
    facets
}

/// Writes `scan.ply`, and gives its points, which f32 holds exactly.
fn scan(desk: &Desk, reach: f32) -> Vec<DVec3> {
    let mut rng = fastrand::Rng::with_seed(7);
    let mut point = |_| DVec3::from_array([(); 3].map(|()| f64::from((rng.f32() * 2.0 - 1.0) * reach)));
    let points: Vec<_> = (0..3000).map(&mut point).collect();
    let rows: String = points.iter().map(|at| format!("{} {} {}\n", at.x, at.y, at.z)).collect();
    let properties = "property double x\nproperty double y\nproperty double z";
    desk.write("scan.ply", &format!("ply\nformat ascii 1.0\nelement vertex 3000\n{properties}\nend_header\n{rows}"));
    points
}

fn distance_to_box(point: DVec3, half: DVec3) -> f64 {
    let beyond = point.abs() - half;
    beyond.max(DVec3::ZERO).length() + beyond.max_element().min(0.0)
}

const SCAN: &str = "[[objects]]\nfile = 'scan.ply'\ncontour.distance_to = 'design.stl'\n";
const DESIGN: &str = "[[objects]]\nfile = 'design.stl'\nvisible = false\n";

#[test]
fn the_distance_to_a_box_is_exact_whichever_way_both_are_placed() {
    let desk = Desk::new();
    let points = scan(&desk, 2.5);
    let turn = DQuat::from_axis_angle(DVec3::new(1.0, 2.0, 3.0).normalize(), 40_f64.to_radians());
    let moved = "translate = [500000.5, 0, 0.25]\nscale = [2, 2, 2]\n";
    let stretched = "translate = [500000, 1, 0]\nscale = [-3, 1, 2]\nrotate = { axis = [1, 2, 3], degrees = 40 }";
    for count in [1, 8] {
        desk.write("design.stl", &stl(&cube(count)));
        for (found, point) in values(&stage(&desk, &format!("{SCAN}{DESIGN}")), 0).into_iter().zip(&points) {
            assert!((found - distance_to_box(*point, DVec3::ONE)).abs() < 1e-12, "{point}");
        }
        let placed = values(&stage(&desk, &format!("{SCAN}{moved}{DESIGN}{stretched}")), 0);
        for (found, point) in placed.into_iter().zip(&points) {
            let in_box = turn.inverse() * (*point * 2.0 + DVec3::new(0.5, -1.0, 0.25));
            assert!((found - distance_to_box(in_box, DVec3::new(3.0, 1.0, 2.0))).abs() < 1e-8, "{point}");
        }
    }
}

/// Around a spike, the nearest triangle's own normal often points away from a point that is outside. One face is cut
/// into many triangles at the tip, which misleads a mean of the normals that is not weighted by angle.
#[test]
fn the_sign_is_right_around_sharp_edges_and_corners() {
    let desk = Desk::new();
    let points = scan(&desk, 2.0);
    let [a, b, c, tip] = [[-0.5, -0.25, -1.0], [0.5, -0.25, -1.0], [0.0, 0.25, -1.0], [0.0, 0.0, 1.0]].map(DVec3::from);
    let along = |step: u32| a.lerp(b, f64::from(step) / 16.0);
    let fans = (0..16).flat_map(|step| [[along(step), along(step + 1), tip], [along(step + 1), along(step), c]]);
    let facets: Vec<_> = fans.chain([[b, c, tip], [c, a, tip]]).collect();
    desk.write("design.stl", &stl(&facets));
    for (found, point) in values(&stage(&desk, &format!("{SCAN}{DESIGN}")), 0).into_iter().zip(points) {
        let is_inside = facets.iter().all(|&[a, b, c]| (b - a).cross(c - a).dot(point - a) < 0.0);
        assert_eq!(found < 0.0, is_inside, "{point}");
    }
}

#[test]
fn the_distance_to_a_cloud_is_that_to_its_nearest_point() {
    let desk = Desk::new();
    let points = scan(&desk, 2.0);
    let scene =
        format!("{}translate = [0.3, 0, 0]\n[[objects]]\nfile = 'scan.ply'", SCAN.replace("design.stl", "scan.ply"));
    for (found, point) in values(&stage(&desk, &scene), 0).into_iter().zip(&points).step_by(20) {
        let nearest = points.iter().map(|other| other.distance(*point + DVec3::X * 0.3)).fold(f64::MAX, f64::min);
        assert!((found - nearest).abs() < 1e-12);
    }
}

/// The ramp lies in z = 0 from x = 0 to 4, and the design's nearest face is the plane x = 1.
#[test]
fn bands_and_measure_see_the_distance() {
    let desk = Desk::new();
    desk.write("design.stl", &stl(&cube(1)));
    let design = "objects.1={ file = 'design.stl', scale = [10, 10, 10], translate = [-9, 0, 0] }";
    let run = |command: &str| {
        let sets =
            ["--set", design, "--set", "objects.0.contour.distance_to=1", "--set", "objects.0.contour.edges=[-1,0,3]"];
        json(&desk.path(""), &[&[command, "ramp.vtk", "--json"], &sets[..]].concat())
    };
    let (bands, figures) = (run("bands"), run("measure"));
    assert_eq!(bands["field"], "Distance to design.stl");
    let found =
        [&bands["bands"][0]["area"], &bands["bands"][1]["area"], &figures["min"], &figures["max"], &figures["mean"]];
    for (found, wanted) in found.into_iter().zip([1.0, 3.0, -1.0, 3.0, 1.0]) {
        assert!((found.as_f64().unwrap() - wanted).abs() < 1e-6, "{bands} {figures}");
    }
    let (status, errors) =
        desk.try_render("ramp.vtk design.stl -o a.svg --set objects.0.contour.distance_to=desing.stl");
    assert!(
        status == 1 && errors.contains("there is no object \"desing.stl\"") && errors.contains("design.stl"),
        "{errors}"
    );
}
