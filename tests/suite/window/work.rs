//! Background work, and what must not be lost to it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use drape::ui::Command;
use egui::{Key, Modifiers, ViewportCommand};
use egui_kittest::kittest::Queryable;

use super::results::square;
use crate::window_harness::Window;

/// Starts work that goes on until it is cancelled, or until the flag is set.
fn start_writing(window: &mut Window, label: &str) -> Arc<AtomicBool> {
    let is_done = Arc::new(AtomicBool::new(false));
    let flag = is_done.clone();
    let work = move |progress: &drape::base::Progress| {
        while !flag.load(Ordering::Relaxed) {
            progress.check()?;
            std::thread::sleep(Duration::from_millis(1));
        }
        Ok(())
    };
    window.context().write(label, work, |_, ()| {});
    window.harness.run_steps(3);
    is_done
}

fn is_closing(window: &Window) -> bool {
    window.harness.output().viewport_output.values().any(|output| output.commands.contains(&ViewportCommand::Close))
}

#[test]
fn cancel_stops_all_the_work() {
    let mut window = Window::of_scene("");
    let _flags = ["First", "Second"].map(|label| start_writing(&mut window, label));
    window.click("Cancel");
    assert!(!window.app().is_busy() && window.shows("Cancelled"));
}

#[test]
fn quitting_asks_about_an_export_and_waits_for_it() {
    let mut window = Window::of_scene("");
    let is_done = start_writing(&mut window, "Exporting film.gif");
    window.context().run(Command::Quit);
    window.harness.run_steps(3);
    window.harness.get_by_label("Finish, then quit").click();
    for _ in 0..5 {
        window.step();
        assert!(!is_closing(&window));
    }
    is_done.store(true, Ordering::Relaxed);
    window.wait_until(|window| is_closing(window));
}

#[test]
fn eight_presses_of_page_down_open_only_the_eighth_file() {
    let mut window = Window::of_scene("");
    let files: Vec<_> = (1..=10).map(|number| window.write(&format!("{number}.vtk"), square(number.into()))).collect();
    window.run(Command::OpenPath(files[0].clone()));
    // These would show an error if they were read.
    files[1..8].iter().for_each(|file| std::fs::write(file, "not a mesh").unwrap());
    (0..8).for_each(|_| window.context().run(Command::NextFile));
    window.wait_until(|window| {
        assert!(!window.shows("Dismiss") || window.shows("numbered files"));
        window.field_range() == Some([0.0, 9.0])
    });
}

#[test]
fn a_reloaded_scene_keeps_what_the_command_line_set() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().canonicalize().unwrap().join("scene.toml");
    std::fs::write(&path, "version = 1\n").unwrap();
    let mut window = Window::open_with(&[&path], &["display.grid=true"]);
    std::fs::write(&path, "version = 1\nantialias = false\n").unwrap();
    window.wait_until(|window| !window.scene().antialias);
    assert!(window.scene().display.grid && !window.app().title().starts_with('*'));
}

#[test]
fn a_picture_that_is_opened_or_dropped_on_an_unedited_example_shows_alone() {
    for is_dropped in [false, true] {
        let mut window = Window::open_with(&["example:welcome"], &["animation.playing=false"]);
        let path = window.path("photo.png");
        image::RgbImage::from_pixel(256, 256, image::Rgb([10, 200, 30])).save(&path).unwrap();
        if is_dropped {
            window.drop_file(&path, window.at([0.5, 0.5]));
        } else {
            window.press(Modifiers::COMMAND, Key::O);
            window.choose(&path);
        }
        assert!(window.scene().camera.flat);
        assert_eq!((window.object().label().as_str(), window.middle_color()), ("photo.png", [10, 200, 30]));
    }
}

#[test]
fn a_view_that_cancelled_work_left_behind_says_so_until_it_is_resumed() {
    let mut window = Window::open(&["example:/flow.vtu"]);
    let lines = "objects.0.extracts.0={kind='streamlines', count=10000, length=1000}".parse().unwrap();
    window.context().scene.assign(&[lines], None).unwrap();
    window.step();
    window.run(Command::Cancel);
    window.let_pass(60.0);
    assert!(window.shows("lacks the last change to flow.vtu"));
    window.harness.get_by_label("Resume").click();
    window.harness.run_steps(3);
    assert!(window.context().stage.is_pending && !window.shows("lacks the last change"));
}

#[test]
fn the_old_picture_stays_whole_while_a_shader_is_compiled() {
    let mut window = Window::of_scene(super::TWO_BALLS);
    let [red, green] = [[0.3, 0.5], [0.7, 0.5]].map(|share| window.at(share));
    assert_eq!([red, green].map(|at| window.color_at(at)), [[255, 0, 0], [0, 255, 0]]);
    // The red ball is drawn first and as before, and only the green one needs a new shader.
    let texture = ["objects.1.texture.file=example:/checker.png", "objects.1.texture.env=add"];
    window.context().scene.assign(&texture.map(|it| it.parse().unwrap()), None).unwrap();
    let before = window.viewport();
    window.wait_until(|window| {
        let picture = window.picture();
        let [left, right] = [red, green].map(|at| picture[(at.x as u32, at.y as u32)].0);
        assert!(left == [255, 0, 0] && right[1] == 255, "{left:?} {right:?}");
        crate::window_harness::changed_share(&before, &window.viewport()) > 0.01
    });
}
