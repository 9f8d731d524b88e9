//! A small result with steps, written to disk as a solver would.

use std::path::{Path, PathBuf};

/// Points along each side of the cube.
const SIDE: usize = 4;

/// A unit cube of hexahedra. The temperature is `load` times x, and the displacement bends it by `load` / 100.
pub fn cube(load: f64) -> String {
    let at =
        |index: usize| [index % SIDE, index / SIDE % SIDE, index / SIDE / SIDE].map(|n| n as f64 / (SIDE - 1) as f64);
    let rows =
        |row: &dyn Fn([f64; 3]) -> String| (0..SIDE.pow(3)).map(|index| row(at(index)) + "\n").collect::<String>();
    let (points, cells) = (SIDE.pow(3), (SIDE - 1).pow(3));
    format!(
        "# vtk DataFile Version 3.0\ncube\nASCII\nDATASET STRUCTURED_GRID\nDIMENSIONS {SIDE} {SIDE} {SIDE}\n\
         POINTS {points} double\n{}POINT_DATA {points}\nSCALARS temperature double\nLOOKUP_TABLE default\n{}\
         VECTORS shift double\n{}CELL_DATA {cells}\nSCALARS damage double\nLOOKUP_TABLE default\n{}",
        rows(&|[x, y, z]| format!("{x} {y} {z}")),
        rows(&|[x, _, _]| format!("{}", load * x)),
        rows(&|[x, y, _]| format!("0 {} {}", load * y / 1000.0, load * x * x / 100.0)),
        (0..cells).map(|cell| format!("{}\n", load * cell as f64 / 7.0)).collect::<String>(),
    )
}

pub fn step_file(folder: &Path, step: usize) -> PathBuf {
    folder.join(format!("run_{step}.vtk"))
}

/// Writes a step for each load and a collection of them, and returns the collection.
pub fn write_run(folder: &Path, loads: &[f64]) -> PathBuf {
    let mut entries = String::new();
    for (step, &load) in loads.iter().enumerate() {
        std::fs::write(step_file(folder, step), cube(load)).unwrap();
        entries += &format!("<DataSet timestep='{}' file='run_{step}.vtk'/>", step as f64 / 2.0);
    }
    let path = folder.join("run.pvd");
    std::fs::write(&path, format!("<VTKFile type='Collection'><Collection>{entries}</Collection></VTKFile>")).unwrap();
    path
}

/// Writes a table with a row for each of the cube's points, whose values run from `first` up by ones.
pub fn write_column(folder: &Path, first: f64) -> PathBuf {
    let rows: String = (0..SIDE.pow(3)).map(|row| format!("{}\n", first + row as f64)).collect();
    let path = folder.join("measured.csv");
    std::fs::write(&path, format!("measured\n{rows}")).unwrap();
    path
}
