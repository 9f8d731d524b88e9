//! The View panel: settings for the picture as a whole.

use egui::Ui;

use crate::base::Choice;
use crate::scene::{Animation, Color, Diagnostic, Layout, Legend, Orientation, Scene, ranges};
use crate::ui::clock::is_playing;
use crate::ui::widgets::{ANY, Row, Scale, Section, Setting, buttons};
use crate::ui::{Command, Context};

pub fn show(ui: &mut Ui, context: &mut Context<'_>) {
    let scene = &mut *context.scene;
    Section::open("Picture").show(ui, |ui| picture(ui, scene));
    Section::open("Inspect and compare").show(ui, |ui| compare(ui, scene));
    Section::open("Camera").show(ui, |ui| super::camera::show(ui, context));
    Section::open("Legend").show(ui, |ui| legend(ui, &mut context.scene.legend));
    crate::ui::figure::sections(ui, context);
    Section::folded("Clock").show(ui, |ui| clock(ui, context));
}

fn picture(ui: &mut Ui, scene: &mut Scene) {
    Row::new("Title", "Written above the picture.").named("Picture title").text(ui, &mut scene.title, "None");
    let default = Scene::default().background;
    Row::new("Background", "The colour behind everything.\nglClearColor")
        .color(ui, Setting::new(&mut scene.background, default));
    let presets = [(default, "Slate"), (Color::BLACK, "Black"), (Color::WHITE, "White")];
    Row::new("", "White suits a printed report.").named("Background preset").options(
        ui,
        &mut scene.background,
        presets,
    );
    Row::new("Antialias", "Smooths the edges of surfaces once the view is still.\nglEnable(GL_MULTISAMPLE)")
        .checkbox(ui, &mut scene.antialias);
    let display = &mut scene.display;
    Row::new("Axes", "Shows which way x, y and z point.").checkbox(ui, &mut display.axes);
    Row::new("Grid", "Draws a grid under the scene. The key is G.").checkbox(ui, &mut display.grid);
    Row::new("Graticule", "Draws lines of latitude and longitude on spheres.").checkbox(ui, &mut display.graticule);
}

fn compare(ui: &mut Ui, scene: &mut Scene) {
    let views: Vec<_> = Diagnostic::ALL.iter().map(|&view| (view, Command::Diagnose(view).label(scene))).collect();
    Row::new("Diagnostic", "Shows one property of the surfaces in place of their usual look.").options(
        ui,
        Setting::new(&mut scene.display.diagnostic, Diagnostic::None),
        views,
    );
    let layouts = [
        (Layout::Single, "One view"),
        (Layout::Split, "A beside B"),
        (Layout::Environments, "All texture modes"),
        (Layout::Filters, "All filters"),
    ];
    let is_laid_out = Row::new("Layout", "Shows several looks with one camera.").options(
        ui,
        Setting::new(&mut scene.compare.layout, Layout::Single),
        layouts,
    );
    if is_laid_out {
        scene.compare.clear_grid();
    }
    let is_split = scene.compare.layout == Layout::Split;
    if is_split {
        Row::new("Divider", "Where A, the pinned look, gives way to B, the scene as it is now.").slider(
            ui,
            Setting::new(&mut scene.compare.divider, 0.5),
            Scale::linear(ranges::FRACTION),
        );
    }
    let [pin, unpin] = buttons(
        ui,
        [
            (
                "Pin as A",
                "Keeps the present look at the left, so that you can compare your next changes with it.",
                true,
            ),
            ("Unpin", "Forgets the pinned look.", scene.compare.pinned.is_some()),
        ],
    );
    if pin {
        scene.compare.clear_grid();
    }
    if pin || (is_laid_out && is_split && scene.compare.pinned.is_none()) {
        (scene.compare.pinned, scene.compare.layout) = (Some(scene.pin()), Layout::Split);
    } else if unpin {
        scene.compare.pinned = None;
        scene.compare.layout = if is_split { Layout::Single } else { scene.compare.layout };
    }
}

pub fn legend(ui: &mut Ui, legend: &mut Legend) {
    Row::new("Show legend", "Explains the colours of contours and diagnostic views. The key is B.")
        .checkbox(ui, &mut legend.visible);
    Row::new("Orientation", "Which way the legend's bar runs.").choice(ui, &mut legend.orientation);
    let usual = match legend.orientation {
        Orientation::Upright => glam::dvec2(1.0, 0.5),
        Orientation::Flat => glam::dvec2(0.5, 1.0),
    };
    Row::new("Place", "From 0 at the left and top to 1 at the right and bottom. You can also drag the legend.")
        .numbers(ui, Setting::over(&mut legend.position, usual), ["across", "down"], 0.005, ranges::FRACTION);
}

fn clock(ui: &mut Ui, context: &mut Context<'_>) {
    let default = Animation::default();
    if Row::new("Playing", "Runs the clock that spins, swings and time steps follow. The key is Space.")
        .checkbox(ui, &mut is_playing(context.shown()))
    {
        context.run(Command::Play);
    }
    let (animation, mut time) = (&mut context.scene.animation, context.time);
    if Row::new("Time", "The clock, in seconds.").slider(
        ui,
        Setting::new(&mut time, 0.0),
        Scale::linear(0.0..=60.0).typed(ANY),
    ) {
        animation.time = time;
    }
    Row::new("Speed", "Seconds on the clock for each real second.").slider(
        ui,
        Setting::new(&mut animation.speed, default.speed),
        Scale::linear(0.0..=4.0).typed(ANY).unit("×"),
    );
    Row::new("Step rate", "How many of a result's time steps pass in a second.").slider(
        ui,
        Setting::new(&mut animation.steps_per_second, default.steps_per_second),
        Scale::logarithmic(0.25..=60.0).typed(ranges::STEPS_PER_SECOND).unit("/s"),
    );
}
