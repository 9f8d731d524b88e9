//! Height files through the commands.

mod degrees;
mod difference;
mod large;
mod support;
mod tiles;

use std::process::{Command, Output};

use serde_json::{Value, json};

fn info(name: &str, text: &str) -> Output {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, text).unwrap();
    Command::new(env!("CARGO_BIN_EXE_drape")).arg("info").arg(path).arg("--json").output().unwrap()
}

/// A slope of 3 in 4, in enough text to be read in several pieces.
fn slope(separator: &str) -> String {
    let row = |row: u32| vec![(f64::from(row) * 0.75).to_string(); 501].join(separator) + "\n";
    (0..=800).map(row).collect()
}

#[test]
fn a_large_slope_has_its_area_in_each_format() {
    let esri = format!("ncols 501\nnrows 801\nxllcenter 0\nyllcenter 0\ncellsize 1\n{}", slope(" "));
    for (name, text) in [("slope.ASC", esri), ("slope.csv", slope(",")), ("slope.tsv", slope("\t").replace('.', ","))] {
        let found: Value = serde_json::from_slice(&info(name, &text).stdout).unwrap();
        assert_eq!(found["bounds"], json!([[0.0, 0.0, 0.0], [500.0, 800.0, 600.0]]), "{name}");
        assert_eq!(found["area"], 500.0 * 1000.0, "{name}");
        assert_eq!(found["fields"][0]["name"], "height");
    }
}

#[test]
fn a_fault_late_in_a_file_is_placed_on_its_line() {
    let output = info("slope.csv", &slope(",").replacen("599.25", "oops", 1));
    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1));
    assert!(message.contains("slope.csv: line 800: expected a number, found \"oops\""), "{message}");
}
