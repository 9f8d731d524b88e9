//! Streamlines and arrows.

use std::f64::consts::TAU;

use super::*;
use crate::analysis::volume::{Fit, Measured, of_geometry};
use crate::filters::extract::streamlines::Streamlines;
use crate::filters::extract::{ArrowStyle, Direction, Seeds, Tracing, arrows, point_values, streamlines};

fn swirl(at: DVec3) -> DVec3 {
    dvec3(0.5 - at.y, at.x - 0.5, 0.1)
}

fn trace(case: &Case, field: impl Fn(DVec3) -> DVec3, seeds: Seeds, direction: Direction) -> (Streamlines, f64) {
    let (tracing, progress) = (Tracing { seeds, direction, length: None, tolerance: 1e-6 }, Progress::default());
    let lines = streamlines(&case.volume, &vectors(&case.volume.cells, field), &tracing, &progress).unwrap();
    let model = case.model.with_geometry(lines.geometry.clone());
    (lines, of_geometry(&model, &Measured::default(), Fit::Vertices, &progress).unwrap().length.unwrap())
}

#[test]
fn a_swirl_makes_a_helix_in_every_solid() {
    let helix = |z: f64| (glam::DVec2::from_angle(10.0 * (z - 0.2)) * 0.3 + 0.5).extend(z);
    for (name, cells) in linear_cubes(4).into_iter().chain(quadratic_cubes(2)) {
        let case = case(cells, linear);
        for (direction, rise, end) in [(Direction::Both, 1.0, 1.0), (Direction::Backward, 0.2, 0.0)] {
            let (lines, length) = trace(&case, swirl, Seeds::Listed(vec![helix(0.2), DVec3::splat(2.0)]), direction);
            assert_eq!((lines.ends.len(), lines.seeds_inside), (1, 1));
            assert_near(lines.ends[0].distance(helix(end)), 0.0, 3e-4, name);
            assert_near(length / (rise * 10_f64.sqrt()), 1.0, 1e-3, name);
            let model = case.model.with_geometry(lines.geometry);
            for (value, vertex) in case.scalars.at_vertices(&model).into_iter().zip(0..) {
                assert_near(value, linear(model.mesh.point(vertex)), 1e-4, name);
            }
        }
    }
}

#[test]
fn lines_on_shells_close_or_end_at_the_border() {
    for (corners, kind, pieces) in [(5, 5, TRIANGLES), (9, 9, QUAD), (9, 23, QUAD)] {
        let case = case(mesh(5, corners, kind, pieces), linear);
        let seed = || Seeds::Listed(vec![dvec3(0.8, 0.5, 0.0)]);
        assert_near(trace(&case, swirl, seed(), Direction::Both).1, 0.3 * TAU, 2e-3, "a circle");
        let (lines, _) = trace(&case, |_| dvec3(1.0, 2.0, 0.0), seed(), Direction::Forward);
        assert_near(lines.ends[0].distance(dvec3(1.0, 0.9, 0.0)), 0.0, 1e-4, "the border");
    }
    let pipe = |at: DVec3| glam::DVec2::from_angle(3.0 * at.x).extend(at.y);
    let case = case(moved(&mesh(30, 9, 9, QUAD), pipe), linear);
    let seeds = Seeds::Listed(vec![pipe(dvec3(0.1, 0.0, 0.0))]);
    let (lines, _) = trace(&case, |at| dvec3(-at.y, at.x, 0.5), seeds, Direction::Forward);
    assert_near(lines.ends[0].distance(pipe(dvec3(2.3 / 3.0, 1.0, 0.0))), 0.0, 1e-2, "a curved shell");
}

#[test]
fn a_line_ends_in_a_sink() {
    let sink = dvec3(0.4, 0.55, 0.6);
    let (lines, _) =
        trace(&case(lattice(4), linear), |at| sink - at, Seeds::Listed(vec![DVec3::splat(0.1)]), Direction::Forward);
    assert_near(lines.ends[0].distance(sink), 0.0, 1e-3, "the end");
    assert!(lines.geometry.mesh.segments.len() < 100);
}

#[test]
fn every_kind_of_seeds_gives_its_count_of_lines() {
    let case = case(lattice(6), linear);
    let (ends, center) = ([DVec3::splat(0.1), DVec3::splat(0.9)], DVec3::splat(0.5));
    for (seeds, counts) in [
        (Seeds::Line { ends, count: 7 }, 7..=7),
        (Seeds::Ball { center, radius: 0.2, count: 9 }, 9..=9),
        (Seeds::Cells { runs: std::iter::once(0..36).collect(), count: 20 }, 18..=22),
        (Seeds::Automatic(12), 8..=12),
    ] {
        let (lines, length) = trace(&case, |_| DVec3::Z, seeds.clone(), Direction::Both);
        assert!(counts.contains(&lines.ends.len()), "{seeds:?}: {}", lines.ends.len());
        assert_near(length / lines.ends.len() as f64, 1.0, 1e-3, "from floor to ceiling");
    }
}

#[test]
fn arrows_are_spread_and_point_along_the_field() {
    let case = case(lattice(8), linear);
    let (cells, skin) =
        (&case.volume.cells, crate::data::Geometry { mesh: case.model.mesh.clone(), links: case.model.links.clone() });
    let style = ArrowStyle { count: 60, scale: 1.0, is_uniform: false };
    for on in [None, Some(std::slice::from_ref(&skin))] {
        let found = arrows(cells, &vectors(cells, swirl), on, &style, &Progress::default()).unwrap().unwrap();
        let tails = point_values(&found.links, found.mesh.positions.len(), &vectors(cells, |at| at));
        let runs: Vec<_> = tails.chunk_by(|a, b| a == b).collect();
        assert!((54..=66).contains(&runs.len()), "{}", runs.len());
        let scale = |arrow: usize| {
            let (tail, tip) = (runs[arrow][0], found.mesh.point(((arrow + 1) * runs[0].len() - 1) as u32));
            assert!((tip - tail).normalize().distance(swirl(tail).normalize()) < 1e-4);
            assert!(runs[..arrow].iter().all(|other| other[0].distance(tail) > 0.15));
            tip.distance(tail) / swirl(tail).length()
        };
        (1..runs.len()).for_each(|arrow| assert_near(scale(arrow), scale(0), 1e-4, "one scale"));
    }
    assert!(arrows(cells, &vectors(cells, |_| DVec3::ZERO), None, &style, &Progress::default()).unwrap().is_none());
}
