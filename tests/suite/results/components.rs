//! Components, fields of one name, and the first picture.

use drape::analysis::{Component, Measure, Quantity, Scalars, Spacing, band_edges, first_quantity};
use drape::base::Progress;
use drape::data::{Field, Location, Model, Storage};
use glam::DVec3;

use super::support::{Grid, array, assert_near, quantity, scalars};
use super::{SQUARE, legacy, parse};

/// One cube with a cell field whose components have `names`, unless those are blank.
fn cube_with(field: &str, names: &str, tuple: &[f64]) -> Model {
    let names: String =
        names.split_whitespace().enumerate().map(|(k, name)| format!(r#"ComponentName{k}="{name}" "#)).collect();
    let cell_data = array(field, &format!(r#"{names} NumberOfComponents="{}""#, tuple.len()), tuple);
    let mut grid = Grid { cell_data, ..Grid::default() };
    grid.add_cubes(DVec3::ZERO, 1, true);
    grid.model()
}

/// The value of a component as a scene file names it, or of the default.
fn value(model: &Model, key: &str) -> f64 {
    let component = (!key.is_empty()).then(|| serde_json::from_value::<Component>(key.into()).unwrap());
    scalars(model, &Quantity { component, ..quantity(&model.fields[0].name) }).value(0)
}

fn von_mises([xx, yy, zz, xy, yz, xz]: [f64; 6]) -> f64 {
    (((xx - yy).powi(2) + (yy - zz).powi(2) + (zz - xx).powi(2)) / 2.0 + 3.0 * (xy * xy + yz * yz + xz * xz)).sqrt()
}

#[test]
fn a_tensor_is_the_same_in_any_order_and_spelling() {
    let stress @ [xx, yy, zz, xy, yz, xz] = [100.0, 40.0, -7.0, 11.0, 23.0, 5.0];
    let forms: [(&str, &[f64]); 9] = [
        ("", &stress),
        ("0 1 2 3 4 5", &stress),
        ("XX XY XZ YY YZ ZZ", &[xx, xy, xz, yy, yz, zz]),
        ("S11 S22 S33 S12 S13 S23", &[xx, yy, zz, xy, xz, yz]),
        ("sigma_zy sigma_zx sigma_yx sigma_zz sigma_yy sigma_xx", &[yz, xz, xy, zz, yy, xx]),
        ("sigma_x sigma_y sigma_z tau_yz tau_zx tau_xy", &[xx, yy, zz, yz, xz, xy]),
        ("(0,0) (0,1) (0,2) (1,1) (1,2) (2,2)", &[xx, xy, xz, yy, yz, zz]),
        ("Max SXX SYY SZZ SXY SYZ SZX Min", &[999.0, xx, yy, zz, xy, yz, xz, -999.0]),
        ("", &[xx, xy, xz, xy, yy, yz, xz, yz, zz]),
    ];
    for (names, tuple) in forms {
        let model = cube_with("S", names, tuple);
        assert_near(value(&model, ""), von_mises(stress));
        assert_eq!(["xx", "yy", "zz", "xy", "yz", "xz"].map(|key| value(&model, key)), stress, "{names}");
        assert_eq!(["YX", "S23", "zx"].map(|key| value(&model, key)), [xy, yz, xz], "{names}");
        let trace = Quantity { formula: Some("S_xx + S_yy + S_zz - S_xy".into()), ..quantity("") };
        assert_eq!(scalars(&model, &trace).value(0), xx + yy + zz - xy);
    }
}

#[test]
fn plane_tensors_have_their_invariants() {
    let forms: [(&str, &str, &[f64], f64); 6] = [
        ("S", "XX YY XY", &[100.0, 40.0, 40.0], 0.0),
        ("S", "11 22 33 12", &[100.0, 40.0, 42.0, 40.0], 42.0),
        ("S", "xx xy yx yy", &[100.0, 40.0, 40.0, 40.0], 0.0),
        ("stress", "", &[100.0, 40.0, 40.0], 0.0),
        ("stress", "", &[100.0, 40.0, 42.0, 40.0], 42.0),
        ("S", "rr zz tt rz", &[100.0, 40.0, 42.0, 40.0], 42.0),
    ];
    for (field, names, tuple, out_of_plane) in forms {
        let model = cube_with(field, names, tuple);
        assert_near(value(&model, ""), von_mises([100.0, 40.0, out_of_plane, 40.0, 0.0, 0.0]));
        assert_near(value(&model, "max_principal"), 120.0);
    }
    assert_eq!(value(&cube_with("stress", "", &[100.0, 7.0, 7.0, 40.0]), "yy"), 40.0);
}

#[test]
fn every_stored_component_is_offered_and_no_meaningless_magnitude() {
    let cases: [(&str, &[f64], &str, f64); 6] = [
        ("", &[3.0, 4.0, 12.0], "magnitude x y z", 13.0),
        ("Z Y X", &[12.0, 4.0, 3.0], "magnitude Z Y X", 13.0),
        ("U1 U2 U3 UR1 UR2 UR3", &[3.0, 4.0, 12.0, 1.0, 2.0, 5.0], "magnitude U1 U2 U3 UR1 UR2 UR3", 13.0),
        ("rho p T", &[3.0, 4.0, 12.0], "rho p T", 3.0),
        ("", &[3.0, 4.0, 12.0, 1.0, 2.0], "0 1 2 3 4", 3.0),
        ("mode1 mode2 mode3 mode4", &[3.0, 4.0, 12.0, 1.0], "mode1 mode2 mode3 mode4", 3.0),
    ];
    for (names, tuple, keys, first) in cases {
        let model = cube_with("f", names, tuple);
        let offered: Vec<_> = Component::offered(&model.fields[0]).iter().map(Component::key).collect();
        assert_eq!((offered.join(" "), value(&model, "")), (keys.into(), first));
        let stored: Vec<_> = offered[offered.len() - tuple.len()..].iter().map(|key| value(&model, key)).collect();
        assert_eq!(stored, tuple);
        let numbered = Quantity { component: Some(Component::Index(2)), ..quantity("f") };
        assert_eq!(scalars(&model, &numbered).value(0), tuple[2]);
    }
    assert_eq!(value(&cube_with("f", "Z Y X", &[12.0, 4.0, 3.0]), "x"), 3.0);
}

#[test]
fn a_legacy_file_names_components_in_its_metadata() {
    let body = "POLYGONS 1 5\n4 0 1 2 3\nCELL_DATA 1\nFIELD f 1\nS 3 1 float\n5 1 2\nMETADATA\nCOMPONENT_NAMES\nS%20xy\nS%20xx\nS%20yy\n\n";
    let model = parse("vtk", legacy(&format!("{SQUARE}{body}"))).unwrap();
    assert_eq!(Component::Measure(Measure::Xy).as_offered(&model.fields[0]), Component::Named("S xy".into()));
    assert_eq!(value(&model, "xy"), 5.0);
}

#[test]
fn fields_of_one_name_are_told_apart() {
    let mut grid = Grid { point_data: array("p", "", [1; 8]), cell_data: array("p", "", [10]), ..Grid::default() };
    grid.add_cubes(DVec3::ZERO, 1, true);
    let model = grid.model();
    let on_cells =
        scalars(&model, &Quantity { location: Some(Location::Cell), conversion: Some([2.0, 1.0]), ..quantity("p") });
    assert_eq!((on_cells.title.as_str(), on_cells.range), ("p (cells)", Some([21.0; 2])));
    assert_eq!(scalars(&model, &quantity("p")).title, "p (points)");
    assert_eq!(scalars(&model, &Quantity { formula: Some("p_cell - p_point".into()), ..quantity("") }).value(0), 9.0);
    let error = Scalars::evaluate(&model, &quantity("q"), &Progress::default()).unwrap_err();
    assert!(error.cause().contains("p (points), p (cells)"), "{error}");
}

#[test]
fn the_first_picture_is_of_the_solution() {
    let field = |name: &str, location, values: [f64; 2]| Field::new(name, location, 1, values.to_vec());
    let unread = |name: &str| Field::new(name, Location::Cell, 1, Storage::deferred(|_| panic!("it was read")));
    let mut fields = vec![
        unread("CellEntityIds"),
        unread("material_id"),
        field("f_12", Location::Cell, [1.0, 2.0]),
        field("density", Location::Point, [7.8, 7.8]),
        field("material_stress", Location::Cell, [0.5, 2.0]),
        unread("temperature"),
    ];
    let first =
        |fields: &[Field]| first_quantity(&Model { fields: fields.to_vec(), ..Model::default() }, &Progress::default());
    assert_eq!(first(&fields), Some(quantity("material_stress")));
    fields.truncate(4);
    assert_eq!(first(&fields), Some(quantity("f_12")));
    assert_eq!(first(&[field("Label", Location::Cell, [1.0, 2.0])]), Some(quantity("Label")));
    assert_eq!(first(&[]), None);
}

#[test]
fn a_solvers_slight_overshoot_widens_the_end_band_and_keeps_its_value() {
    let (low, high) = (-1.2e-9, 1.000_000_03);
    let scalars = Scalars::from_cell_values("alpha", vec![low, high]);
    assert_eq!([scalars.value(0), scalars.value(1)], [low, high]);
    let edges = band_edges(Spacing::Round, scalars.range.unwrap(), 5, None);
    assert_eq!(edges, [low, 0.2, 0.4, 0.6, 0.8, high]);
    assert_eq!(drape::base::edge_labels(&edges, Default::default(), None), ["0.0", "0.2", "0.4", "0.6", "0.8", "1.0"]);
    assert_eq!(band_edges(Spacing::Symmetric, [low, high], 4, None), [-1.0, -0.5, 0.0, 0.5, high]);
    assert_eq!(band_edges(Spacing::Round, [-1e-4, 1.0], 5, None), [-0.25, 0.0, 0.25, 0.5, 0.75, 1.0]);
}

#[test]
fn round_off_adds_no_band_and_leaves_no_value_outside() {
    let cases = [
        ([-6e-18, 1.0000000000000004], [0.0, 1.0]),
        ([0.7_f32, 1.7].map(f64::from), [0.7, 1.7]),
        ([1e-12, 1.001], [1e-12, 1.001]),
    ];
    for (values, range) in cases {
        let scalars = Scalars::from_cell_values("t", values.to_vec());
        assert_eq!((scalars.range, [scalars.value(0), scalars.value(1)]), (Some(range), range));
    }
    let noisy = Scalars::from_cell_values("t", vec![20.0_f64.next_down(), 20.0_f64.next_up()]);
    assert_eq!(band_edges(Spacing::Round, noisy.range.unwrap(), 10, None), [19.0, 21.0]);
}
