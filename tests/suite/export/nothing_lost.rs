//! An export replaces only what the user named and what it wrote itself, and lands whole or not at all.

use crate::command_line::drape;
use crate::export_support::Desk;

const SMALL: &str = "--bare --size 40x20";

#[test]
fn side_files_go_round_unrelated_ones_and_a_second_run_replaces_its_own() {
    let desk = Desk::new();
    ["part.mtl", "part_texture1.png"].into_iter().for_each(|name| desk.write(name, "mine"));
    for _ in 0..2 {
        desk.render("ramp.toml -o part.obj");
        let written = ["part.mtl", "part.obj", "part_2.mtl", "part_texture1.png", "part_texture1_2.png"];
        assert_eq!(desk.names()[..6], [&written[..], &["ramp.toml"]].concat());
        assert_eq!([desk.text("part.mtl"), desk.text("part_texture1.png")], ["mine"; 2]);
    }
    assert!(desk.text("part.obj").starts_with("mtllib part_2.mtl\n"));
    assert!(
        desk.text("part_2.mtl").contains("map_Kd part_texture1_2.png")
            && desk.picture("part_texture1_2.png").width() > 0
    );
}

#[test]
fn the_side_files_of_another_export_and_edited_ones_are_kept() {
    let desk = Desk::new();
    desk.render("ramp.toml -o my_part.obj");
    let first = desk.text("my_part.mtl");
    assert!(drape(&desk.path(""), &["render", "ramp.vtk", "-o", "my part.obj"]).status.success());
    assert_eq!(desk.text("my_part.mtl"), first);
    let edited = first.replace("Kd 1 1 1", "Kd 1 0 1");
    desk.write("my_part.mtl", &edited);
    desk.render("ramp.toml -o my_part.obj");
    assert!(edited != first && desk.text("my_part.mtl") == edited);
}

#[test]
fn frames_replace_only_their_own_and_leave_none_that_is_stale() {
    for extension in ["png", "jpg", "svg"] {
        let desk = Desk::new();
        let name = |index: u32| format!("fig_{index:04}.{extension}");
        desk.render(&format!("ramp.toml -o {} {SMALL}", name(3)));
        let (status, errors) = desk.try_render(&format!("ramp.toml -o fig.{extension} --frames 4 {SMALL}"));
        assert!(status == 1 && errors.contains(&name(3)) && !desk.path(&name(0)).exists(), "{errors}");
        for frames in [3, 1] {
            desk.render(&format!("ramp.toml -o fig.{extension} --frames {frames} {SMALL}"));
        }
        assert_eq!(desk.names(), [&name(0), &name(3), "ramp.toml", "ramp.vtk"]);
        assert!(extension == "svg" || desk.picture(&name(0)).width() == 40);
    }
}

#[test]
fn frames_that_fail_part_way_change_nothing() {
    let desk = Desk::new();
    desk.write("mid.vtk", &desk.text("ramp.vtk"));
    let step = |(time, file)| format!(r#"<DataSet timestep="{time}" file="{file}.vtk"/>"#);
    let steps = [(0, "ramp"), (1, "mid"), (2, "ramp")].map(step).concat();
    desk.write("run.pvd", &format!(r#"<VTKFile type="Collection"><Collection>{steps}</Collection></VTKFile>"#));
    let words = "ramp.toml --set objects.0.file=run.pvd -o s.svg --motion steps --bare";
    desk.render(words);
    desk.write("mid.vtk", "broken");
    let before = (desk.names(), desk.text("s_0000.svg"));
    assert_eq!(desk.try_render(&format!("{words} --size 50x50")).0, 1);
    assert_eq!((desk.names(), desk.text("s_0000.svg")), before);
}

#[test]
fn a_hidden_model_keeps_its_picture() {
    let desk = Desk::new();
    desk.render("ramp.toml -o model.obj");
    desk.write("both.toml", &format!("{}[[objects]]\nfile = 'model.obj'\nvisible = false", desk.text("ramp.toml")));
    let (status, errors) = desk.try_render("both.toml -o model_texture1.png");
    assert!(status == 1 && errors.contains("is an input"), "{errors}");
}

#[cfg(target_os = "linux")]
#[test]
fn names_that_are_not_utf8_work() {
    use std::os::unix::ffi::OsStrExt;
    let (desk, name) = (Desk::new(), std::ffi::OsStr::from_bytes);
    std::fs::copy(desk.path("ramp.vtk"), desk.path("").join(name(b"caf\xe9.vtk"))).unwrap();
    for (output, written) in [(&b"{name}.obj"[..], &b"caf\xe9.obj"[..]), (b"\xff.svg", b"\xff.svg")] {
        let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_drape"));
        let run = command.current_dir(desk.path("")).args([&b"render"[..], b"caf\xe9.vtk", b"-o", output].map(name));
        assert!(run.output().unwrap().status.success() && desk.path("").join(name(written)).exists());
    }
}

#[cfg(unix)]
#[test]
fn an_interrupt_leaves_no_temporary_file() {
    use std::os::unix::process::ExitStatusExt;
    use std::process::Command;
    for signal in [2, 15] {
        let desk = Desk::new();
        let mut command = Command::new(env!("CARGO_BIN_EXE_drape"));
        let words = ["render", "ramp.toml", "-o", "fig.svg", "--frames", "10000"];
        let mut child = command.current_dir(desk.path("")).args(words).spawn().unwrap();
        while desk.names().len() < 4 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(desk.names(), ["ramp.toml", "ramp.vtk"]);
    }
}
