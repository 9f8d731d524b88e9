//! What CalculiX wrote for a bar under tension and compression, and for a column.

use std::f64::consts::PI;

use drape::data::StepKind;

use super::*;

#[test]
fn a_stretched_bar_has_the_stress_and_displacement_of_hookes_law() {
    for name in ["frd/bar.frd", "frd/binary.frd"] {
        let model = read(&fixture(name));
        assert_box(&model);
        assert_lazy(&fixture(name));
        assert_eq!((model.step, captions(&model)), (1, vec!["Step 1 of 2".into(), "Step 2 of 2".into()]));
        assert_eq!(model.field("STRESS").unwrap().component_names, ["SXX", "SYY", "SZZ", "SXY", "SYZ", "SZX"]);
        for (step, strain) in [(0, 0.01), (1, -0.02)] {
            let (step, points) = (at_step(&model, step), points(&model));
            let moved = points.iter().flat_map(|point| (point * DVec3::new(1.0, -0.25, -0.25) * strain).to_array());
            assert_near(&values(&step, "DISP"), &moved.collect::<Vec<_>>(), 1e-6);
            assert_near(&values(&step, "STRESS"), &[1000.0 * strain, 0., 0., 0., 0., 0.].repeat(points.len()), 1e-2);
        }
    }
}

#[test]
fn sets_and_labels_are_those_of_the_deck_and_the_files_that_it_includes() {
    let model = read(&fixture("frd/bar.frd"));
    let labels = |set| members(&model, set).into_iter().map(|cell| model.labels.cell(cell)).collect::<Vec<_>>();
    assert_eq!(
        sets(&model)[..3],
        [("Bricks", SetKind::Block), ("Wedges", SetKind::Block), ("Eall", SetKind::Selection)]
    );
    assert_eq!([labels("Wedges"), labels("Eall"), labels("Odd")], [vec![13, 14], vec![11, 12, 13, 14], vec![11, 13]]);
    let at_end = points(&model).into_iter().enumerate().filter(|(_, point)| point.x == 3.0);
    assert_eq!(members(&model, "End"), at_end.map(|(index, _)| index).collect::<Vec<_>>());
    assert_eq!(model.labels.point(0), 101);
    assert!(model.files.contains(&fixture("frd/mesh.inp")));

    let folder = Folder::copy_of("frd");
    let model = folder.edit("bar.inp", "mesh.inp", "gone.inp").read("bar.frd");
    assert_eq!(messages(&model), ["the included file \"gone.inp\" was not found"]);
    assert_eq!(members(&folder.edit("bar.inp", "gone.inp", "bar.inp").read("bar.frd"), "Odd"), [0, 2]);
}

#[test]
fn modes_have_the_frequency_and_buckling_load_of_beam_theory() {
    let model = read(&fixture("frd/column.frd"));
    let steps = &model.timeline.as_ref().unwrap().steps;
    let kinds: Vec<_> = steps.iter().map(|step| step.kind).collect();
    assert_eq!(kinds, [StepKind::Mode(1), StepKind::Mode(2), StepKind::Case, StepKind::Buckling(1)]);
    assert_eq!(model.step, 0);
    let (stiffness, length, mass, load) = (1000.0 / 6.0, 40.0_f64, 2e-3, 0.01);
    let frequency = 3.516 / (2.0 * PI) * (stiffness / (mass * length.powi(4))).sqrt();
    let factor = PI * PI * stiffness / (4.0 * length * length) / load;
    assert_near(&[steps[0].value / frequency, steps[3].value / factor], &[1.0; 2], 0.03);
    // Only the nodes at the free end were written.
    assert_eq!(values(&model, "DISP").iter().filter(|value| !value.is_nan()).count(), 3 * 8);
}

#[test]
fn increments_of_one_step_are_times() {
    let folder = Folder::copy_of("frd");
    let text = String::from_utf8(folder.bytes("bar.frd")).unwrap();
    let same_step =
        |line: &str| if line.starts_with("    1PSTEP") { format!("{}{:12}", &line[..48], 1) } else { line.into() };
    folder.write("bar.frd", text.lines().map(|line| same_step(line) + "\r\n").collect::<String>());
    assert_eq!(captions(&folder.read("bar.frd")), ["Time 1", "Time 2"]);
}

#[test]
fn short_labels_three_digit_exponents_and_long_records_are_read() {
    let components: String = (1..=7).map(|number| format!(" -5  SDV{number}        1    1    0    0\n")).collect();
    let text = format!(
        "    2C\n -1    70.00000E+0000.00000E+0000.00000E+000\n -1 9000-2.00000E+0000.00000E+000-1.00000E+001\n -3\n\
         \x20   3C\n -1    5   11    0    1\n -2    7 9000\n -3\n  100CL  101 1.000000000\n -4  SDV         7    1\n{components}\
         \x20-1 9000{}\n -2     -7.00000E+00\n -3\n 9999\n",
        " 1.00000E+00".repeat(6)
    );
    let model = Folder::new().write("a.frd", text).read("a.frd");
    assert_eq!(points(&model), [DVec3::ZERO, DVec3::new(-2.0, 0.0, -10.0)]);
    assert_near(&values(&model, "SDV"), &[[f64::NAN; 7], [1., 1., 1., 1., 1., 1., -7.]].concat(), 0.0);
}

#[test]
fn a_step_that_is_being_written_is_waited_for_and_a_file_that_was_cut_is_refused() {
    for (name, place) in [("bar.frd", "line "), ("binary.frd", "byte ")] {
        let folder = Folder::copy_of("frd");
        let model = folder.cut(name, 300).try_read(name).unwrap();
        assert_eq!(model.step, 0);
        assert!(messages(&model)[0].ends_with("the file ends in the middle of STRESS"));
        let refusal = folder.age(name).refusal(name);
        assert!(refusal.starts_with(&format!("{name}: {place}")) && refusal.ends_with("middle of STRESS"), "{refusal}");
    }
    // A job that is still running has no last line.
    assert_eq!(Folder::copy_of("frd").cut("bar.frd", 6).age("bar.frd").read("bar.frd").step, 1);
}

#[test]
fn faults_name_their_line() {
    for (old, new, refusal) in [
        (
            " -1       102 1.00000E+00",
            " -1       102 1.0000xE+00",
            "line 14: expected a number, found \" 1.0000xE+00\"",
        ),
        (" -2       101", " -2       999", "element 11 has the node 999, which is not among the nodes"),
        (" -1       102 1.00000E+00 0.00000E+00 0.00000E+00\n", "", "line 58: the block has 45 records, not 46"),
    ] {
        assert_eq!(Folder::copy_of("frd").edit("bar.frd", old, new).refusal("bar.frd"), format!("bar.frd: {refusal}"));
    }
}
