//! Faces that are buried or revealed, patches, lines and points.

use std::sync::Arc;

use drape::analysis::Quantity;
use drape::base::{Error, Progress};
use drape::data::{Location, Model};
use drape::filters::{Deformation, Recipe, Selection, Threshold, prepare, selected};
use glam::{DQuat, DVec3, dvec3};

use super::support::{Grid, area_of_value, array, assert_near, enclosed_volume, quantity, scalars};
use super::{SQUARE, legacy, parse};

const TOP: [DVec3; 4] = [dvec3(0.0, 0.0, 1.0), dvec3(1.0, 0.0, 1.0), dvec3(1.0, 1.0, 1.0), dvec3(0.0, 1.0, 1.0)];

fn within(model: &Model, field: &str, range: [f64; 2]) -> Model {
    let scalars = scalars(model, &quantity(field));
    let threshold = Threshold { location: scalars.location, values: scalars.numbers().clone(), range };
    selected(model, &Selection { parts: Vec::new(), threshold: Some(threshold) }, &Progress::default()).unwrap()
}

fn deformed(model: &Model, scale: f64) -> Model {
    let recipe = Recipe { deformation: Some(Deformation { field: "u".into(), scale }), ..Recipe::default() };
    prepare(model, &recipe, &Progress::default()).unwrap()
}

#[test]
fn faces_are_buried_between_cells_with_their_own_nodes_and_at_hanging_nodes() {
    let turn = DQuat::from_axis_angle(dvec3(1.0, 2.0, 3.0).normalize(), 0.7);
    for (sides, shares) in [([3, 3], false), ([1, 2], true), ([4, 1], false), ([2, 6], true), ([1, 3], true)] {
        for turn in [DQuat::IDENTITY, turn] {
            let mut grid = Grid::default();
            grid.add_cubes(DVec3::ZERO, sides[0], shares);
            grid.add_cubes(DVec3::X, sides[1], shares);
            let mut random = fastrand::Rng::with_seed(1);
            grid.points.iter_mut().for_each(|point| *point = turn * *point + 1e-15 * random.f64());
            let model = grid.model();
            assert_near(model.mesh.area(), 10.0);
            assert_near(enclosed_volume(&model), 2.0);
        }
    }
}

#[test]
fn hanging_nodes_may_lie_on_a_curve_that_the_larger_face_cuts_short() {
    let mut grid = Grid::default();
    grid.add_cubes(DVec3::ZERO, 1, true);
    grid.add_cubes(DVec3::X, 2, true);
    let bent = |at: DVec3| (glam::DVec2::from_angle(0.5 * at.y) * (2.0 + at.x)).extend(at.z);
    grid.points.iter_mut().for_each(|point| *point = bent(*point));
    // The larger cell keeps five faces, and the smaller ones four on each of five sides.
    assert_eq!(grid.model().mesh.triangles.len(), 2 * (5 + 20));
}

#[test]
fn a_narrow_gap_and_a_sharp_notch_stay_open() {
    for gap_at_hinge in [0.0, 0.002] {
        let mut grid = Grid::default();
        grid.add_cubes(DVec3::ZERO, 1, true);
        grid.add_cubes(DVec3::X, 2, false);
        grid.points[8..].iter_mut().for_each(|point| point.x += gap_at_hinge + 0.002 * point.z);
        assert!((grid.model().mesh.area() - 12.0).abs() < 1e-4);
    }
}

#[test]
fn a_convex_point_set_is_its_hull() {
    let mut grid = Grid::default();
    grid.add_cubes(DVec3::ZERO, 1, true);
    grid.add(41, [TOP[2], dvec3(0.5, 0.5, 1.2), TOP[0], dvec3(0.5, 0.5, 2.0), TOP[1], TOP[3]], true);
    let model = grid.model();
    assert_near(model.mesh.area(), 5.0 + 5_f64.sqrt());
    assert_near(enclosed_volume(&model), 4.0 / 3.0);
}

#[test]
fn a_body_that_comes_twice_does_not_vanish() {
    let mut grid = Grid::default();
    (0..2).for_each(|_| grid.add_cubes(DVec3::ZERO, 1, false));
    assert_near(grid.model().mesh.area(), 12.0);
}

#[test]
fn a_contact_shows_its_faces_once_it_opens() {
    for fine in [1, 4] {
        let mut grid = Grid::default();
        grid.add_cubes(DVec3::ZERO, 1, false);
        grid.add_cubes(DVec3::X, fine, false);
        let with_shift = |grid: &mut Grid, first: f64| {
            let shifts = (0..grid.points.len()).flat_map(|point| [if point < 8 { first } else { 1.0 }, 0.0, 0.0]);
            grid.point_data = array("u", r#"NumberOfComponents="3""#, shifts);
            deformed(&grid.model(), 0.1)
        };
        assert_near(with_shift(&mut grid, 1.0).mesh.area(), 10.0);
        let parted = with_shift(&mut grid, 0.0);
        assert_near(parted.mesh.area(), 12.0);
        assert_near(enclosed_volume(&parted), 2.0);
        assert_eq!(parted.parts[0].triangles.end, parted.mesh.triangles.len());
    }
}

#[test]
fn a_surface_cell_on_a_face_shows_its_own_values_or_else_the_volumes() {
    for (shares, is_reversed) in [(true, false), (true, true), (false, false), (false, true)] {
        let mut grid = Grid::default();
        grid.add_cubes(DVec3::ZERO, 1, true);
        grid.add(9, if is_reversed { [3, 2, 1, 0] } else { [0, 1, 2, 3] }.map(|corner| TOP[corner]), shares);
        grid.cell_data = array("flux", "", [0, 7]) + &array("p", "", ["5", "nan"]);
        let lift = grid
            .points
            .iter()
            .enumerate()
            .flat_map(|(point, at)| if point < 8 { [0.0, 0.0, at.z] } else { [f64::NAN; 3] });
        grid.point_data = array("u", r#"NumberOfComponents="3""#, lift);
        let model = grid.model();
        assert_near(enclosed_volume(&model), 1.0);
        assert_near(area_of_value(&model, &scalars(&model, &quantity("flux")), 7.0), 1.0);
        assert_near(area_of_value(&model, &scalars(&model, &quantity("p")), 5.0), 6.0);
        assert_near(enclosed_volume(&deformed(&model, 1.0)), 2.0);
        let smooth = scalars(&model, &Quantity { averaged: true, ..quantity("flux") }).at_vertices(&model);
        assert!(smooth.contains(&7.0) && smooth.iter().all(|&value| value == 0.0 || value == 7.0));
    }
}

#[test]
fn a_threshold_leaves_closed_solids_and_their_range() {
    let mut random = fastrand::Rng::with_seed(2);
    let values: Vec<_> = (0..64).map(|_| random.u8(..10)).collect();
    let kept = values.iter().filter(|value| (3..=6).contains(*value)).count();
    let cell_data = array("c", "", &values);
    let image = format!(r#"<Piece Extent="0 4 0 4 0 4"><CellData>{cell_data}</CellData></Piece>"#);
    let image = super::xml("ImageData", &image).replace("<ImageData>", r#"<ImageData Spacing=".25 .25 .25">"#);
    let models = [true, false].map(|shares| {
        let mut grid = Grid { cell_data: cell_data.clone(), ..Grid::default() };
        grid.add_cubes(DVec3::ZERO, 4, shares);
        grid.model()
    });
    let is_kept = |place: [i32; 3]| {
        place.iter().all(|k| (0..4).contains(k))
            && (3..=6).contains(&values[(place[0] + 4 * place[1] + 16 * place[2]) as usize])
    };
    let places = (0..125).map(|index| [index % 5, index / 5 % 5, index / 25]);
    let walls: usize = places
        .map(|[i, j, k]| {
            [[i - 1, j, k], [i, j - 1, k], [i, j, k - 1]]
                .into_iter()
                .filter(|&before| is_kept(before) != is_kept([i, j, k]))
                .count()
        })
        .sum();
    for model in models.into_iter().chain([parse("vti", image).unwrap()]) {
        let shown = within(&model, "c", [3.0, 6.0]);
        assert_near(enclosed_volume(&shown), kept as f64 / 64.0);
        assert_near(shown.mesh.area(), walls as f64 / 16.0);
        let scalars = scalars(&model, &quantity("c")).restricted_to(&shown);
        assert_eq!(scalars.extremes(&shown).unwrap().map(|extreme| extreme.value), [3.0, 6.0]);
        assert_near(enclosed_volume(&within(&model, "x", [0.6, 0.8])), 0.5);
    }
}

#[test]
fn a_threshold_works_on_plain_meshes_and_clouds() {
    let strip = parse("obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 3 0 0\nv 3 1 0\nf 1 2 3 4\nf 2 5 6 3\n").unwrap();
    let shown = within(&strip, "x", [2.0, 4.0]);
    assert_eq!((shown.mesh.area(), shown.parts.last().unwrap().triangles.end), (2.0, 2));
    assert_eq!(scalars(&strip, &quantity("x")).restricted_to(&shown).range, Some([1.0, 3.0]));

    let cloud = parse("vtk", legacy(&format!("{SQUARE}POINT_DATA 4\nSCALARS t float\n0.3 0.1 0.2 0.4"))).unwrap();
    let shown = within(&cloud, "t", [0.0, 0.2]);
    let points = shown.with_geometry(shown.points.clone().unwrap());
    let scalars = scalars(&cloud, &quantity("t")).restricted_to(&shown);
    assert_eq!(scalars.at_vertices(&points).iter().map(|&value| value as f32).collect::<Vec<_>>(), [0.1, 0.2]);
    assert_eq!(scalars.extremes(&shown).unwrap()[1].position, dvec3(1.0, 1.0, 0.0));
}

#[test]
fn beams_are_drawn_and_mere_edges_are_not() {
    let mut grid = Grid::default();
    grid.add(9, TOP, true);
    grid.add(3, [TOP[0], TOP[1]], true);
    grid.add(1, [TOP[2]], true);
    let plate = grid.model();
    assert!(plate.lines.is_none() && plate.points.is_none());

    grid.add(21, [TOP[0], DVec3::ZERO, DVec3::Z / 2.0], true);
    grid.add(1, [DVec3::splat(3.0)], true);
    grid.cell_data = array("c", "", 0..5);
    grid.point_data = array("u", r#"NumberOfComponents="3""#, grid.points.iter().flat_map(DVec3::to_array));
    let table = grid.model();
    let recipe = Recipe {
        separate_cells: true,
        deformation: Some(Deformation { field: "u".into(), scale: 1.0 }),
        ..Recipe::default()
    };
    let [lines, points] = [&table.lines, &table.points].map(|geometry| {
        prepare(&table.with_geometry(geometry.clone().unwrap()), &recipe, &Progress::default()).unwrap()
    });
    let values = scalars(&table, &quantity("c"));
    assert_eq!((values.location, values.at_vertices(&lines)), (Location::Cell, vec![1.0, 1.0, 3.0, 3.0, 3.0, 3.0]));
    assert_eq!(lines.mesh.positions[2..].iter().map(|at| at.z).collect::<Vec<_>>(), [2.0, 1.0, 1.0, 0.0]);
    assert_eq!((values.at_vertices(&points), points.mesh.point(0)), (vec![4.0], DVec3::splat(6.0)));
    assert!(lines.mesh.normals.is_none());
}

#[test]
fn a_cloud_is_not_copied_and_a_slice_moves_no_cells() {
    let cloud = parse("vtk", legacy(&format!("{SQUARE}VERTICES 1 5\n4 0 1 2 3\n"))).unwrap();
    let points = cloud.with_geometry(cloud.points.clone().unwrap());
    let prepared =
        prepare(&points, &Recipe { uvs_needed: true, separate_cells: true, ..Recipe::default() }, &Progress::default());
    assert!(
        Arc::ptr_eq(&prepared.unwrap().mesh.positions, &points.mesh.positions)
            && points.links.point_of_vertex.is_none()
    );

    let mut grid = Grid::default();
    grid.add_cubes(DVec3::ZERO, 2, true);
    let (model, recipe) = (grid.model(), Recipe { exaggeration: 2.0, is_skin: false, ..Recipe::default() });
    let slice = prepare(&model, &recipe, &Progress::default()).unwrap();
    assert_eq!((slice.mesh.bounds().max.z, &slice.cells.unwrap().points), (2.0, &model.cells.as_ref().unwrap().points));

    let cancelled = Progress::default();
    cancelled.cancel();
    assert!(matches!(prepare(&model, &Recipe::default(), &cancelled), Err(Error::Cancelled)));
}

#[test]
fn faces_that_mirror_each_other_about_the_origin_are_not_taken_to_touch() {
    let plate = drape::formats::read_model("example:/plate.vtu".as_ref(), &Default::default()).unwrap();
    // Two faces and two rims of 128 quadrilaterals around and 24 outward.
    assert_eq!(plate.mesh.triangles.len(), 2 * (2 * 128 * 24 + 2 * 128));
}
