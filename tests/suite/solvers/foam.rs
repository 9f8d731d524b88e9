//! A case that OpenFOAM solved and decomposed, in which T = x, and cases that are written here.

use drape::formats::results::solvers::case_file;

use super::*;

fn file(class: &str, body: &str) -> String {
    format!("FoamFile {{ format ascii; class {class}; }}\n{body}\n")
}

fn write_points(folder: &Folder, mesh: &str, points: &[[f64; 3]]) {
    let list = words(points.iter().map(|point| format!("({})", words(point))));
    folder.write(&format!("{mesh}/points"), file("vectorField", &format!("{}({list})", points.len())));
}

/// A mesh of one cell, with the patches f0, f1 and so on of one face each.
fn write_cell(folder: &Folder, mesh: &str, points: &[[f64; 3]], faces: &[&[u32]]) {
    let rings = words(faces.iter().map(|ring| format!("{}({})", ring.len(), words(*ring))));
    let patch = |face| format!("f{face} {{ type wall; inGroups 1(g{}); nFaces 1; startFace {face}; }}", face / 2);
    write_points(folder, mesh, points);
    folder.write(&format!("{mesh}/faces"), file("faceList", &format!("{}({rings})", faces.len())));
    folder.write(&format!("{mesh}/owner"), file("labelList", &format!("{}{{0}}", faces.len())));
    folder.write(&format!("{mesh}/neighbour"), file("labelList", "0()"));
    folder.write(
        &format!("{mesh}/boundary"),
        file("polyBoundaryMesh", &format!("({})", words((0..faces.len()).map(patch)))),
    );
}

fn write_box(folder: &Folder, mesh: &str, shift: f64) {
    write_cell(folder, mesh, &CORNERS.map(|[x, y, z]| [x + shift, y, z]), &FACES.each_ref().map(|face| &face[..]));
}

fn uniform(value: f64) -> String {
    file(
        "volScalarField",
        &format!("dimensions [1 -1 -2 0 0 0 0];\ninternalField uniform {value};\nboundaryField\n{{\n}}"),
    )
}

#[test]
fn a_case_is_the_same_whether_it_is_whole_decomposed_or_collated() {
    for name in ["foam/serial", "foam/ranks", "foam/collated"] {
        let model = read(&fixture(name));
        assert_box(&model);
        assert_eq!(points(&model).len(), 4 * 3 * 2, "{name}");
        let patches = ["cold", "hot", "sides"].map(|patch| (patch, SetKind::Patch));
        assert_eq!(
            sets(&model),
            [&[("internalMesh", SetKind::Block)], &patches[..], &[("core", SetKind::Selection)]].concat()
        );
        let temperatures = values(&model, "T");
        // The hot end's condition is a gradient, from which its value follows.
        for cell in ["internalMesh", "cold", "hot"].iter().flat_map(|set| members(&model, set)) {
            assert_near(&[temperatures[cell]], &[centre(&model, cell).x], 1e-6);
        }
        for cell in members(&model, "core") {
            let centre = centre(&model, cell);
            assert_eq!(model.labels.cell(cell), centre.x as i64 + 3 * centre.y as i64);
            assert_eq!(model.cells.as_ref().unwrap().cell_type(cell), 12);
        }
        let field = model.field("T").unwrap();
        assert_eq!(field.unit.as_deref(), Some("K"));
        assert_near(&model.field_range(field, &Progress::default()).unwrap().unwrap(), &[0.5, 2.5], 1e-6);
    }
    assert_lazy(&fixture("foam/serial"));
}

#[test]
fn a_case_goes_by_its_folder_its_control_dictionary_or_a_foam_file() {
    let case = fixture("foam/serial");
    for path in [case.clone(), case.join("system/controlDict"), case.join("serial.foam")] {
        assert_eq!(case_file(&path), Some(case.join("serial.foam")));
        assert_eq!(captions(&read(&path)), ["Time 0", "Time 2"]);
    }
    assert_eq!([fixture("frd"), fixture("frd/bar.frd")].map(|path| case_file(&path)), [None, None]);
    let folder = Folder::copy_of("foam/serial");
    assert_eq!(case_file(&folder.write("own.foam", "").path("")), Some(folder.path("own.foam")));
    assert_box(&folder.read("own.foam"));
}

#[test]
fn each_kind_of_cell_is_recognised_however_its_faces_are_listed() {
    let hexahedron = FACES.each_ref().map(|face| &face[..]);
    let kinds: [(u8, f64, &[&[u32]]); 5] = [
        (12, 6.0, &hexahedron),
        (13, 3.0, &[&[0, 2, 1], &[4, 5, 6], &[0, 1, 5, 4], &[1, 2, 6, 5], &[2, 0, 4, 6]]),
        (14, 2.0, &[&[0, 3, 2, 1], &[0, 1, 4], &[1, 2, 4], &[2, 3, 4], &[3, 0, 4]]),
        (10, 1.0, &[&[0, 3, 1], &[0, 1, 4], &[1, 3, 4], &[3, 0, 4]]),
        (42, 6.0, &[&hexahedron[..5], &[&[4, 5, 6], &[4, 6, 7]]].concat()),
    ];
    let mut random = fastrand::Rng::with_seed(1);
    for (cell_type, volume, faces) in kinds.into_iter().cycle().take(40) {
        let mut faces: Vec<_> = faces.iter().map(|ring| ring.to_vec()).collect();
        random.shuffle(&mut faces);
        faces.iter_mut().for_each(|ring| ring.rotate_left(random.usize(..3)));
        let folder = Folder::new();
        write_cell(&folder, "constant/polyMesh", &CORNERS, &faces.iter().map(Vec::as_slice).collect::<Vec<_>>());
        let model = folder.read("a.foam");
        assert_eq!(model.cells.as_ref().unwrap().cell_type(0), cell_type);
        assert_near(&[total_volume(&model, &Progress::default()).unwrap()], &[volume], 1e-5);
    }
}

#[test]
fn patches_have_what_their_conditions_give() {
    let folder = Folder::new();
    write_box(&folder, "constant/polyMesh", 0.0);
    folder.write("0/include/initial", "speed 3; flow ($speed 4 5); /* shared */ wall { type noSlip; }");
    let body = r#"#include "include/initial"
        internalField uniform $flow;
        boundaryField {
            #includeEtc "caseDicts/setConstraintTypes"
            ".*" { type fixedValue; value uniform (9 9 9); }
            f0 { $:wall; }
            "f(0|1)" { type zeroGradient; value $internalField; }
            g1 { type slip; }
            f3 { type codedFixedValue; code #{ if (a) { b(); } #}; value nonuniform List<vector> 1((1 2 3)); }
            f4 { type uniformFixedValue; uniformValue constant (6 7 8); }
        }"#;
    let model = folder.write("0/U", file("volVectorField", body)).read("a.foam");
    let wanted = [[3., 4., 5.], [0.; 3], [f64::NAN; 3], [3., 0., 5.], [1., 2., 3.], [6., 7., 8.], [9.; 3]];
    assert_near(&values(&model, "U"), wanted.as_flattened(), 1e-12);
}

#[test]
fn times_are_sorted_as_numbers_and_the_mesh_moves_with_them() {
    let folder = Folder::new();
    write_box(&folder, "constant/polyMesh", 0.0);
    write_points(&folder, "2/polyMesh", &CORNERS.map(|[x, y, z]| [2.0 * x, y, z]));
    for (name, value) in [("10/p", 10.0), ("1e-05/p", 1e-5), ("2/p", 2.0), ("2/p.orig", 0.0), ("0.orig/p", 0.0)] {
        folder.write(name, uniform(value));
    }
    let model = folder.write("11/phi", file("surfaceScalarField", "")).read("a.foam");
    assert_eq!(model.timeline.as_ref().unwrap().folders, [folder.0.path()]);
    assert_eq!(model.step_count(), 3);
    for (step, time, area, volume) in [(0, 1e-5, 22.0, 6.0), (1, 2.0, 40.0, 12.0), (2, 10.0, 40.0, 12.0)] {
        let step = at_step(&model, step);
        assert_size(&step, area, volume);
        assert_eq!((step.fields.len(), values(&step, "p")[0]), (1, time));
    }
}

#[test]
fn regions_are_blocks_and_the_faces_between_them_are_buried() {
    let folder = Folder::new();
    write_box(&folder, "constant/fluid/polyMesh", 0.0);
    write_box(&folder, "constant/solid/polyMesh", 3.0);
    let model = folder
        .write("1/fluid/p", uniform(1.0))
        .write("1/fluid/T", uniform(2.0))
        .write("1/solid/T", uniform(3.0))
        .read("a.foam");
    assert_size(&model, 40.0, 12.0);
    let cells = ["fluid", "solid"].map(|region| members(&model, region)[0]);
    assert_eq!(cells.map(|cell| values(&model, "T")[cell]), [2.0, 3.0]);
    assert_near(&cells.map(|cell| values(&model, "p")[cell]), &[1.0, f64::NAN], 0.0);
    assert_eq!(centre(&model, members(&model, "solid/f1")[0]).x, 6.0);
}

#[test]
fn face_zones_and_point_zones_are_sets() {
    let folder = Folder::copy_of("foam/serial");
    let zone = "1(baffle { type faceZone; faceLabels List<label> 2(0 7); flipMap List<bool> 2{0}; })";
    folder.write("constant/polyMesh/faceZones", file("regIOobject", zone));
    let model = folder
        .write("constant/polyMesh/pointZones", file("regIOobject", "1(tip { pointLabels 1(3); })"))
        .read("a.foam");
    assert_box(&model);
    let centres: Vec<_> = members(&model, "baffle").into_iter().map(|cell| centre(&model, cell).to_array()).collect();
    assert_eq!(centres, [[0.0, 0.5, 0.5], [1.0, 0.5, 0.5]]);
    assert_eq!(members(&model, "tip"), [3]);
}

#[test]
fn a_time_that_is_being_written_is_waited_for() {
    let whole = uniform(1.0);
    for len in [0, 20, whole.len() - 30, whole.len() - 2] {
        let folder = Folder::new();
        write_box(&folder, "constant/polyMesh", 0.0);
        folder.write("1/p", &whole).write("1/T", &whole).write("2/T", &whole);
        let model = folder.write("2/p", &whole[..len]).try_read("a.foam").unwrap();
        assert!(model.step == 0 && messages(&model)[0].starts_with("the last step cannot be read yet"), "{len}");
    }
}

#[test]
fn faults_name_their_file_and_place() {
    let refusal = |name, old, new| Folder::copy_of("foam/serial").edit(name, old, new).refusal("a.foam");
    let (points, owner) = ("constant/polyMesh/points", "constant/polyMesh/owner");
    for (refusal, wanted) in [
        (refusal(points, "(1 0 0)", "(1 o 0)"), "/points: line 22: expected a number or the list's end, found \"o\""),
        (
            refusal(points, "\n24\n", "\n4000000000\n"),
            "/points: line 19: the list should have 4000000000 items, but has 24",
        ),
        (refusal(owner, "(\n0\n", "(\n77\n"), ": a face belongs to a cell that 29 faces cannot have"),
        (
            refusal("constant/polyMesh/boundary", "nFaces          2", "nFaces 3"),
            ": the patch hot begins at face 9, but should at 10",
        ),
    ] {
        assert_eq!(refusal, format!("a.foam: constant/polyMesh{wanted}"));
    }
    assert!(refusal(owner, "\n29\n", "\n9000000000{0}").contains("the limit is 1 GiB"));
    let folder = Folder::copy_of("foam/ranks");
    std::fs::remove_dir_all(folder.path("processor1")).unwrap();
    assert!(folder.refusal("a.foam").ends_with("has no match on rank 1, whose folder may be missing"));
    assert!(Folder::new().refusal("a.foam").ends_with("is not an OpenFOAM case: it has no constant/polyMesh"));
}
