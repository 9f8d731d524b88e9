//! The real program on a display of its own, driven by xdotool.
//!
//! Widgets are found in a [`Window`] that shows the same, since a bare X server cannot be asked where they are.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use drape::scene::Scene;
use egui::{Rect, Role};
use egui_kittest::kittest::Queryable;
use image::RgbImage;
use tempfile::TempDir;

use crate::window::TWO_BALLS;
use crate::window_harness::{GIVE_UP, SIZE, Window, changed_share, crop};

/// An X server, and a home folder for the programs on it.
struct Desktop {
    server: Child,
    display: String,
    home: TempDir,
}

/// Killed when dropped, with no chance to tidy up.
struct Running {
    process: Child,
    window: String,
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        // Asked politely, the server removes its socket.
        _ = Command::new("sh").args(["-c", &format!("kill {}", self.server.id())]).status();
        _ = self.server.wait();
    }
}

fn wait_for<T>(what: &str, mut find: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = find() {
            return found;
        }
        assert!(start.elapsed() < GIVE_UP, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}

impl Desktop {
    fn new() -> Self {
        let screen = format!("{}x{}x24", SIZE.x, SIZE.y);
        let arguments = ["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen];
        let mut server = Command::new("Xvfb")
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .expect("Xvfb is installed");
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { server, display: format!(":{number}"), home: tempfile::tempdir().unwrap() }
    }

    /// Cut off from the user's own desktop and settings.
    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(std::env::vars_os().filter(|(name, _)| name == "PATH"));
        command.env("DISPLAY", &self.display).env("HOME", self.home.path()).current_dir(self.home.path());
        command.env("DBUS_SESSION_BUS_ADDRESS", "disabled:").env("WINIT_X11_SCALE_FACTOR", "1");
        command
    }

    /// `words` are split at spaces.
    fn xdotool(&self, words: &str) -> Option<String> {
        let output = self.command("xdotool").args(words.split(' ')).output().expect("xdotool is installed");
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }

    fn focus(&self, class: &str) -> String {
        let window = wait_for(class, || self.xdotool(&format!("search --onlyvisible --limit 1 --class {class}")));
        self.xdotool(&format!("windowfocus --sync {window}"));
        window
    }

    fn start(&self, inputs: &[&Path]) -> Running {
        let process = self.command(env!("CARGO_BIN_EXE_drape")).args(inputs).spawn().unwrap();
        let mut running = Running { process, window: String::new() };
        running.window = self.focus("drape");
        self.xdotool(&format!("windowmove {0} 0 0 windowsize {0} {1} {2}", running.window, SIZE.x, SIZE.y));
        running
    }

    fn wait_for_title(&self, drape: &Running, title: &str) {
        wait_for(title, || self.xdotool(&format!("getwindowname {}", drape.window)).filter(|now| now == title));
    }

    fn picture(&self, within: Rect) -> RgbImage {
        let png = self.command("import").args(["-window", "root", "png:-"]).output().expect("ImageMagick is installed");
        crop(&image::load_from_memory(&png.stdout).unwrap().into_rgb8(), within)
    }

    /// Waits until `within` looks as it does in `model`.
    fn wait_to_match(&self, model: &mut Window, within: Rect) -> RgbImage {
        let expected = crop(&model.picture(), within);
        wait_for("the same picture", || Some(self.picture(within)).filter(|it| changed_share(it, &expected) < 0.02))
    }

    fn click(&self, widget: Rect) {
        self.xdotool(&format!("mousemove {:.0} {:.0} sleep 0.2 click 1", widget.center().x, widget.center().y));
    }
}

#[test]
fn a_file_opens_through_the_system_dialog_and_a_slider_changes_the_picture() {
    let mut model = Window::of_scene("[[objects]]\nshape.kind = 'sphere'");
    let desktop = Desktop::new();
    let drape = desktop.start(&[]);
    desktop.wait_for_title(&drape, "Welcome - Drape");
    desktop.xdotool("key ctrl+o");
    desktop.focus("zenity");
    // The dialog shows before it listens.
    wait_for("the dialog to close", || {
        let dialog = desktop.xdotool("search --onlyvisible --limit 1 --class zenity");
        let Some(dialog) = dialog else { return Some(()) };
        desktop.xdotool(&format!("windowfocus {dialog} sleep 0.5 key ctrl+l ctrl+a"));
        desktop.command("xdotool").arg("type").arg(model.path("scene.toml")).status().unwrap();
        desktop.xdotool("sleep 0.5 key Return sleep 1");
        None
    });
    desktop.wait_for_title(&drape, "scene.toml - Drape");
    desktop.focus("drape");
    desktop.xdotool("mousemove 640 5");
    let viewport = model.app().viewport_rect();
    let before = desktop.wait_to_match(&mut model, viewport);

    desktop.click(model.harness.get_by_role_and_label(Role::Tab, "Light").rect());
    model.click_role(Role::Tab, "Light");
    let slider = model.harness.get_by_role_and_label(Role::Slider, "Intensity").rect();
    desktop.wait_to_match(&mut model, slider);
    let ([from, to], y) = ([slider.center().x, slider.left()], slider.center().y);
    desktop.xdotool(&format!("mousemove {from:.0} {y:.0} sleep 0.3 mousedown 1 sleep 0.3 mousemove {to:.0} {y:.0}"));
    wait_for("a darker ball", || (changed_share(&before, &desktop.picture(viewport)) > 0.2).then_some(()));
    desktop.xdotool("mouseup 1");
    desktop.wait_for_title(&drape, "*scene.toml - Drape");
}

#[test]
fn work_survives_a_kill() {
    let desktop = Desktop::new();
    let [path, recovery] = ["scene.toml", ".local/share/drape/recovery"].map(|name| desktop.home.path().join(name));
    std::fs::write(&path, format!("version = 1\n{TWO_BALLS}")).unwrap();
    let drape = desktop.start(&[&path]);
    desktop.wait_for_title(&drape, "scene.toml - Drape");
    desktop.xdotool("key g");
    wait_for("the copy", || recovery.read_dir().ok()?.flatten().find(|entry| entry.path().join("scene.toml").exists()));
    drop(drape);
    assert!(!Scene::load(&path).unwrap().display.grid);

    let mut offered = Window::recovering_from(&recovery);
    let button = offered.harness.get_by_label("Recover").rect();
    let expected = crop(&offered.picture(), button);
    drop(offered);
    let mut drape = desktop.start(&[]);
    wait_for("the offer", || (changed_share(&desktop.picture(button), &expected) < 0.1).then_some(()));
    desktop.click(button);
    desktop.wait_for_title(&drape, "*scene.toml - Drape");
    desktop.xdotool("key ctrl+s");
    desktop.wait_for_title(&drape, "scene.toml - Drape");
    assert!(Scene::load(&path).unwrap().display.grid);

    desktop.xdotool("key ctrl+q");
    assert!(wait_for("the exit", || drape.process.try_wait().unwrap()).success());
    assert_eq!(recovery.read_dir().unwrap().count(), 0);
    let remembered = std::fs::read_to_string(recovery.with_file_name("app.ron")).unwrap();
    assert!(remembered.contains(path.to_str().unwrap()));
}

#[test]
fn without_a_display_it_says_what_to_do() {
    let home = tempfile::tempdir().unwrap();
    let output = Command::new(env!("CARGO_BIN_EXE_drape")).env_clear().env("HOME", home.path()).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("no display") && message.contains("drape render"));
}
