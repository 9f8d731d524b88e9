//! Handles, true numbers and charts in the window.

mod charts;
mod handles;
mod numbers;

use drape::ui::Command;
use egui::Pos2;
use egui_kittest::kittest::Queryable;
use glam::DVec3;

use crate::window_harness::Window;

/// A box of 8 by 4 by 2 in unit cells, with `heat` = `factor` x, `velocity` = (1 + y, 0, 0) and `shift` = (0, 0, 1).
fn block(factor: usize) -> String {
    let each =
        |value: &dyn Fn(usize, usize) -> String| (0..135).map(|at| value(at % 9, at / 9 % 5)).collect::<String>();
    format!(
        "# vtk DataFile Version 3.0\nblock\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 9 5 3\nORIGIN 0 0 0\n\
         SPACING 1 1 1\nPOINT_DATA 135\nSCALARS heat double\nLOOKUP_TABLE default\n{}\nVECTORS velocity double\n{}\n\
         VECTORS shift double\n{}\n",
        each(&|x, _| format!("{} ", factor * x)),
        each(&|_, y| format!("{} 0 0 ", 1 + y)),
        "0 0 1 ".repeat(135),
    )
}

/// Opens `file`, of which there is `block.vtk` and the steps `run_1.vtk` to `run_3.vtk`, with more of the object's keys.
fn open(file: &str, keys: &str) -> Window {
    let mut window = Window::of_scene("");
    window.write("block.vtk", block(10));
    for step in 1..=3 {
        window.write(&format!("run_{step}.vtk"), block(step * step));
    }
    let camera = "camera = { eye = [4, -20, 1], target = [4, 2, 1], up = [0, 0, 1] }";
    let scene = format!("version = 1\n{camera}\n[[objects]]\nfile = '{file}'\ncontour.field = 'heat'\n{keys}");
    window.run(Command::OpenPath(window.write("inside.toml", scene)));
    // That tab has a row called Field too.
    window.tab("View");
    window
}

/// Where a point of the world shows in the window.
fn on_screen(window: &mut Window, point: [f64; 3]) -> Pos2 {
    let rect = window.app().viewport_rect();
    let context = window.context();
    let at = context.stage.view(context.viewport_size).project(DVec3::from(point), rect.aspect_ratio().into()).unwrap();
    rect.lerp_inside([0.5 + 0.5 * at.x as f32, 0.5 - 0.5 * at.y as f32])
}

/// Waits for numbers that are worked out in the background.
fn wait_for(window: &mut Window, text: &str) {
    window.wait_until(|window| window.shows(text));
    window.settle();
}

fn middle_of(window: &mut Window, name: &str) -> Pos2 {
    window.wait_until(|window| window.harness.query_by_label(name).is_some());
    window.harness.get_by_label(name).rect().center()
}
