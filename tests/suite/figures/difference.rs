//! `minus`, on fields whose difference is known.

use super::{stage, values};
use crate::command_line::json;
use crate::export_support::Desk;
use crate::run_files::{cube, write_run};

const PAIR: &str =
    "[[objects]]\nfile = 'b.vtk'\nvisible = false\n[[objects]]\nfile = 'a.vtk'\ncontour.minus = 'b.vtk'\n";

/// The x of each of the cube's 64 points.
fn xs() -> impl Iterator<Item = f64> {
    (0..64).map(|point| f64::from(point % 4) / 3.0)
}

fn assert_close(found: Vec<f64>, wanted: impl Iterator<Item = f64>) {
    let wanted: Vec<_> = wanted.collect();
    let is_close = |(a, b): (&f64, &f64)| (a - b).abs() < 1e-5 || (a.is_nan() && b.is_nan());
    assert!(found.len() == wanted.len() && found.iter().zip(&wanted).all(is_close), "{found:?} {wanted:?}");
}

#[test]
fn on_one_mesh_points_and_cells_are_subtracted_and_an_offset_cancels() {
    let desk = Desk::new();
    desk.write("a.vtk", &cube(5.0));
    desk.write("b.vtk", &cube(2.0));
    let converted = format!("{PAIR}contour.field = 'temperature'\ncontour.scale = 1.8\ncontour.offset = 32");
    assert_close(values(&stage(&desk, &converted), 0), xs().map(|x| 1.8 * 3.0 * x));
    let of_cells = values(&stage(&desk, &format!("{PAIR}contour.field = 'damage'")), 0);
    assert_close(of_cells, (0..27).map(|cell| 3.0 * f64::from(cell) / 7.0));
}

/// The other mesh has as many points, but covers only x up to 0.75.
#[test]
fn another_mesh_is_interpolated_and_gives_nothing_where_it_does_not_reach() {
    let desk = Desk::new();
    desk.write("a.vtk", &cube(5.0));
    let rows: String = (0..64).map(|point| format!("{}\n", f64::from(point % 4) * 0.5)).collect();
    let grid = "DATASET STRUCTURED_POINTS\nDIMENSIONS 4 4 4\nORIGIN 0 0 0\nSPACING 0.25 0.5 0.5\nPOINT_DATA 64";
    desk.write(
        "b.vtk",
        &format!(
            "# vtk DataFile Version 3.0\nb\nASCII\n{grid}\nSCALARS temperature double\nLOOKUP_TABLE default\n{rows}"
        ),
    );
    let found = values(&stage(&desk, &format!("{PAIR}contour.field = 'temperature'")), 0);
    assert_close(found, xs().map(|x| if x < 0.75 { 3.0 * x } else { f64::NAN }));
    let lacking = stage(&desk, &format!("{PAIR}contour.field = 'damage'"));
    assert!(lacking.error().unwrap().message.contains("minus b.vtk: there is no field \"damage\""));
}

#[test]
fn runs_are_subtracted_at_equal_times_or_at_a_chosen_step() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("other")).unwrap();
    write_run(&desk.path(""), &[1.0, 4.0, 9.0]);
    write_run(&desk.path("other"), &[1.0, 2.0, 3.0, 50.0]);
    let history = |sets: [&str; 2]| {
        let words = ["sample", "run.pvd", "--at", "1,0,0", "--all-steps", "--json", "--set", sets[0], "--set", sets[1]];
        let report = json(&desk.path(""), &[&words[..], &["--set", "objects.0.contour.field=temperature"]].concat());
        report["samples"].as_array().unwrap().iter().map(|sample| sample["value"].as_f64().unwrap()).collect()
    };
    let other = "objects.1.file=other/run.pvd";
    assert_close(history([other, "objects.0.contour.minus=run.pvd"]), [0.0, 2.0, 6.0].into_iter());
    assert_close(history([other, "objects.0.contour.minus_step=1"]), [-3.0, 0.0, 5.0].into_iter());
    let all_steps = "[[objects]]\nfile = 'run.pvd'\ncontour = { minus_step = 1, range_over = 'all_steps' }";
    assert_eq!(stage(&desk, all_steps).panes[0].items[0].content.field_range, Some([-3.0, 5.0]));
}
