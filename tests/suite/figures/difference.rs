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

/// The heights are planes, which any grid holds exactly. The finest has enough of them to be drawn by levels of detail.
#[test]
fn terrains_are_subtracted_at_the_same_place_on_the_map() {
    let desk = Desk::new();
    let write = |name: &str, [count, cell]: [u32; 2], slope: u32| {
        let row = (0..count).map(|column| format!("{} ", slope * column * cell)).collect::<String>() + "\n";
        let head = format!("ncols {count}\nnrows {count}\nxllcenter 0\nyllcenter 0\ncellsize {cell}\n");
        desk.write(name, &(head + &row.repeat(count as usize)));
    };
    write("a.asc", [8, 150], 3);
    let scene = PAIR.replace(".vtk", ".asc");
    for grid in [[8, 150], [22, 50], [1051, 1]] {
        write("b.asc", grid, 1);
        assert_close(values(&stage(&desk, &scene), 0), (0..64).map(|point| 300.0 * f64::from(point % 8)));
    }
    // The last of them rises at 45 degrees, so the first is that much nearer to it than it is above it.
    let distances = values(&stage(&desk, &scene.replace("minus", "distance_to")), 0);
    assert!((distances[8 + 3] - 900.0 / 2_f64.sqrt()).abs() < 1e-3, "{distances:?}");
}

#[test]
fn a_cloud_less_a_terrain_is_its_height_above_the_ground() {
    let desk = Desk::new();
    desk.write("b.asc", "ncols 3\nnrows 2\nxllcenter 0\nyllcenter 0\ncellsize 10\n0 20 40\n0 20 40\n");
    let head = "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z";
    desk.write("a.ply", &format!("{head}\nend_header\n5 5 17\n12 1 20\n21 5 50\n"));
    let scene = PAIR.replace("b.vtk", "b.asc").replace("a.vtk", "a.ply") + "contour.field = 'z'";
    assert_close(values(&stage(&desk, &scene), 0), [7.0, -4.0, f64::NAN].into_iter());
}
