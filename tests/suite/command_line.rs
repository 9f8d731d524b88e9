//! The commands as a user runs them, with no display.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

pub fn drape(folder: &Path, arguments: &[&str]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_drape"));
    command.args(arguments).current_dir(folder).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command.env("XDG_CACHE_HOME", folder).env("XDG_DATA_HOME", folder).output().unwrap()
}

pub fn json(folder: &Path, arguments: &[&str]) -> Value {
    let output = drape(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

/// A folder with `ramp.vtk`: a 4 by 1 strip whose field `load` is 10 x.
pub fn folder_with_ramp() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let text = "# vtk DataFile Version 3.0\nramp\nASCII\nDATASET POLYDATA\nPOINTS 4 float\n0 0 0 4 0 0 4 1 0 0 1 0\n\
                POLYGONS 1 5\n4 0 1 2 3\nPOINT_DATA 4\nSCALARS load float\nLOOKUP_TABLE default\n0 40 40 0\n";
    std::fs::write(folder.path().join("ramp.vtk"), text).unwrap();
    folder
}

#[test]
fn bands_gives_the_areas_of_uneven_bands() {
    let folder = folder_with_ramp();
    let table = json(folder.path(), &["bands", "ramp.vtk", "--json", "--set", "objects.0.contour.edges=[5, 10, 32]"]);
    assert_eq!(table["field"], "load");
    let areas =
        [&table["below"], &table["bands"][0]["area"], &table["bands"][1]["area"], &table["above"], &table["missing"]];
    for (area, expected) in areas.into_iter().zip([0.5, 0.5, 2.2, 0.8, 0.0]) {
        assert!((area.as_f64().unwrap() - expected).abs() < 1e-9, "{table}");
    }
}

#[test]
fn areas_follow_scale_but_not_exaggeration() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("slope.csv"), "x,y,z\n0,0,0\n3,0,4\n0,1,0\n3,1,4\n").unwrap();
    let sets = [
        "--set",
        "objects.0.exaggeration=7",
        "--set",
        "objects.0.scale=[2, 2, 2]",
        "--set",
        "objects.0.contour.bands=1",
    ];
    let table = json(folder.path(), &[&["bands", "slope.csv", "--json"], &sets[..]].concat());
    let area: f64 = table["bands"].as_array().unwrap().iter().map(|band| band["area"].as_f64().unwrap()).sum();
    assert!((area - 20.0).abs() < 1e-5, "{table}");
}

#[test]
fn an_image_alone_is_drawn_upright_unlit_and_fitted() {
    let folder = tempfile::tempdir().unwrap();
    let picture = image::RgbImage::from_fn(8, 4, |x, y| image::Rgb([x as u8 * 30, y as u8 * 60, 200]));
    picture.save(folder.path().join("in.png")).unwrap();
    assert!(drape(folder.path(), &["render", "in.png", "--bare", "--size", "8x4", "-o", "out.png"]).status.success());
    assert_eq!(image::open(folder.path().join("out.png")).unwrap().to_rgb8(), picture);
    let info = json(folder.path(), &["info", "in.png", "--json"]);
    assert_eq!((&info["width"], &info["mean_rgba"]), (&8.into(), &serde_json::json!([105.0, 90.0, 200.0, 255.0])));
}

#[test]
fn failures_have_their_status_and_name_their_cause() {
    let folder = folder_with_ramp();
    std::fs::write(folder.path().join("bad.obj"), "v 0 0 0\nf 1 2 3\n").unwrap();
    std::fs::write(folder.path().join("lost.toml"), "version = 1\n[[objects]]\nfile = 'gone.ply'").unwrap();
    std::fs::write(folder.path().join("typo.toml"), "version = 1\nbackgound = [0, 0, 0]").unwrap();
    for (arguments, status, cause) in [
        (&["info", "bad.obj"][..], 1, "bad.obj: line 2"),
        (&["render", "lost.toml", "-o", "out.png"], 1, "gone.ply"),
        (
            &["render", "typo.toml", "-o", "out.png"],
            1,
            "typo.toml: line 2: unknown key `backgound`; did you mean `background`?",
        ),
        (&["render", "example:fsh", "-o", "out.png"], 1, "fish"),
        (&["bands", "ramp.vtk", "--set", "objects.0.contour.field=lode"], 1, "load"),
        (&["bands", "ramp.vtk", "--set", "camera.fow=3"], 2, "`fov`"),
        (&["render", "ramp.vtk", "-o", "out.png", "--size", "0x5"], 2, "1280x720"),
        (&["render", "ramp.vtk"], 2, "--output"),
        (&["ramp.vtk"], 1, "display"),
    ] {
        let output = drape(folder.path(), arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(status) && message.contains(cause),
            "{arguments:?}: {} {message}",
            output.status
        );
        assert!(output.stdout.is_empty() && !folder.path().join("out.png").exists());
    }
}

#[test]
fn bench_times_frames_and_single_changes() {
    let folder = folder_with_ramp();
    let figures = json(folder.path(), &["bench", "ramp.vtk", "--json", "--size", "64x48", "--set", "antialias=false"]);
    assert!(["orbit_ms", "edit_ms", "final_ms"].iter().all(|key| figures[key].as_f64().unwrap() > 0.0), "{figures}");
    assert_eq!((&figures["draft_error"], &figures["triangles"]), (&0.0.into(), &2.into()));
    let timed =
        json(folder.path(), &["bench", "ramp.vtk", "--json", "--size", "64x48", "--change", "objects.0.clip={}"]);
    assert_eq!(timed["changes"][0]["change"], "objects.0.clip={}");
    assert!(timed["changes"][0]["shown_ms"].as_f64().unwrap() > 0.0, "{timed}");
}

#[test]
fn bench_times_the_whole_window() {
    let folder = folder_with_ramp();
    let window = ["bench", "ramp.vtk", "--json", "--window", "--size", "720x480", "--set", "antialias=false"];
    let figures = json(folder.path(), &window);
    assert_eq!((&figures["draft_error"], &figures["triangles"]), (&0.0.into(), &2.into()));
    let timed = json(folder.path(), &[&window[..], &["--change", "texture_view.visible=true"]].concat());
    let [longest, all] = ["longest_frame_ms", "final_ms"].map(|key| timed["changes"][0][key].as_f64().unwrap());
    assert!(longest > 0.0 && longest <= all, "{timed}");
}

#[test]
fn completions_know_the_commands() {
    let script = drape(Path::new("."), &["completions", "bash"]).stdout;
    assert!(String::from_utf8(script).unwrap().contains("--transparent"));
}

#[test]
fn bands_measures_what_shows() {
    use crate::export_support::{BEAMS, Desk, HOT_CUBE};
    let desk = Desk::new();
    let measure = |file: &str, settings: &[&str]| {
        let settings = settings.iter().flat_map(|setting| ["--set", setting]);
        let table = json(&desk.path(""), &["bands", file, "--json"].into_iter().chain(settings).collect::<Vec<_>>());
        let sizes = table["bands"].as_array().unwrap().iter().map(|band| band["area"].as_f64().unwrap() as f32);
        (table["quantity"].as_str().unwrap().to_owned(), sizes.collect::<Vec<_>>())
    };
    desk.write("ramp.vtk", BEAMS);
    assert_eq!(measure("ramp.toml", &[]), ("length".into(), vec![0.1, 2.4, 2.25]));
    desk.write("ramp.vtk", &BEAMS.replace("LINES", "VERTICES"));
    assert_eq!(measure("ramp.toml", &[]), ("count".into(), vec![1.0, 0.0, 2.0]));
    desk.write("cube.vtk", HOT_CUBE);
    let one_band = "objects.0.contour.edges=[-1,200]";
    assert_eq!(measure("cube.vtk", &[one_band, "objects.0.extracts=[{kind='slice'}]"]), ("area".into(), vec![4.0]));
    desk.write("two.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -3 0\no small\nf 1 2 3\no large\nf 1 4 2\n");
    let hidden = "objects.0.parts=[{name='small',visible=false}]";
    assert_eq!(measure("two.obj", &["objects.0.contour.field=x", one_band, hidden]).1, [1.5]);
}

#[test]
fn info_describes_the_step_that_is_asked_for() {
    let desk = crate::export_support::Desk::new();
    desk.write("cube.vtk", crate::export_support::HOT_CUBE);
    let steps = r#"<DataSet timestep="0" file="ramp.vtk"/><DataSet timestep="2.5" file="cube.vtk"/>"#;
    desk.write("run.pvd", &format!(r#"<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>"#));
    let volume =
        |step: &[&str]| json(&desk.path(""), &[&["info", "run.pvd", "--json"], step].concat())["volume"].as_f64();
    assert_eq!(
        [&[][..], &["--step", "1"], &["--step", "last"]].map(|step| volume(step).unwrap() as f32),
        [0.0, 8.0, 8.0]
    );
    assert_eq!(drape(&desk.path(""), &["info", "run.pvd", "--step", "2"]).status.code(), Some(1));
}

#[test]
fn info_warns_of_a_picture_that_it_cannot_read() {
    let desk = crate::export_support::Desk::new();
    desk.render("ramp.toml -o a.obj");
    let whole = std::fs::read(desk.path("a_texture1.png")).unwrap();
    std::fs::write(desk.path("a_texture1.png"), &whole[..50]).unwrap();
    assert!(json(&desk.path(""), &["info", "a.obj", "--json"])["warnings"].to_string().contains("a_texture1.png"));
}
