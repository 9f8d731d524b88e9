//! The Export dialog.

use egui::{Align, Layout, Ui};
use glam::{DVec2, UVec2};

use super::start;
use crate::base::Choice;
use crate::export::{Format, MAX_FRAMES, MAX_SIDE, Motion, Options};
use crate::ui::theme::dialog_button;
use crate::ui::widgets::{self, Row, Scale, Setting};
use crate::ui::{Command, Context, Pane};

const SIZES: [[u32; 2]; 5] = [[640, 480], [1280, 720], [1920, 1080], [3840, 2160], [7680, 4320]];

pub struct ExportDialog {
    format: Format,
    /// Left out: the viewport's.
    size: Option<UVec2>,
    scale: Option<f32>,
    has_overlay: bool,
    is_transparent: bool,
    /// Left out: a still picture, or for an animated format whatever suits the scene.
    motion: Option<Motion>,
    frames: Option<u32>,
    frames_per_second: Option<f64>,
}

impl Default for ExportDialog {
    fn default() -> Self {
        let (format, size, scale, is_transparent, motion, frames, frames_per_second) = Default::default();
        Self { format, size, scale, has_overlay: true, is_transparent, motion, frames, frames_per_second }
    }
}

impl Pane for ExportDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        ui.set_width(400.0);
        let formats = Format::ALL.iter().map(|&format| (format, format!("{} {}", format.name(), format.kind())));
        Row::new("Format", "The kind of file to write").options(ui, &mut self.format, formats);
        let mut options = Options::of_size(context.viewport_size);
        if self.format.is_surface() {
            widgets::note(ui, "The visible surfaces with their pictures. Bands become a small texture.");
        } else if self.format == Format::C {
            widgets::note(ui, "One source file that draws the scene with fixed-function OpenGL.");
        } else {
            self.picture_rows(ui, &mut options);
            self.motion_rows(ui, context, &mut options);
        }
        let checked = options.check(self.format);
        checked.as_ref().err().into_iter().for_each(|cause| widgets::error(ui, cause));
        ui.add_space(12.0);
        let can_copy = self.format == Format::Png && options.motion.is_none() && checked.is_ok();
        ui.allocate_ui_with_layout([ui.available_width(), 26.0].into(), Layout::right_to_left(Align::Center), |ui| {
            if ui.add_enabled(checked.is_ok(), dialog_button("Export to a file…", true)).clicked() {
                context.run(Command::Toggle(Self::NAME));
                start::save(context, self.format, options);
            }
            if ui.add_enabled(can_copy, dialog_button("Copy to the clipboard", false)).clicked() {
                context.run(Command::Toggle(Self::NAME));
                start::copy(context, options);
            }
            if ui.add(dialog_button("Cancel", false)).clicked() {
                context.run(Command::Toggle(Self::NAME));
            }
        });
    }
}

impl ExportDialog {
    pub const NAME: &str = "Export";

    fn picture_rows(&mut self, ui: &mut Ui, options: &mut Options) {
        let typed = self.size.filter(|size| !SIZES.contains(&size.to_array()));
        let sizes = SIZES.map(UVec2::from).into_iter().chain(typed);
        let sizes = sizes.map(|size| (Some(size), format!("{} × {}", size.x, size.y)));
        let sizes = [(None, "As the viewport".to_owned())].into_iter().chain(sizes);
        Row::new("Size", "A usual size for the picture").options(ui, &mut self.size, sizes);
        let mut pixels: DVec2 = self.size.unwrap_or(options.size).into();
        let (row, limits) = (Row::new("Pixels", "The picture's width and height"), 1.0..=MAX_SIDE.into());
        if row.numbers(ui, &mut pixels, ["width", "height"], 4.0, limits) {
            self.size = Some(pixels.round().as_uvec2());
        }
        options.size = self.size.unwrap_or(options.size);
        Row::new("Text scale", "Magnifies text and lines. It follows the size until it is set.").slider(
            ui,
            Setting::over(&mut self.scale, options.scale()),
            Scale::logarithmic(0.5..=8.0).typed(0.25..=70.0),
        );
        Row::new("Annotations", "The legend, axes, grid, labels and markers").checkbox(ui, &mut self.has_overlay);
        if self.format != Format::Jpeg {
            Row::new("Transparent", "Leaves the background clear").checkbox(ui, &mut self.is_transparent);
            options.transparent = self.is_transparent;
        }
        (options.scale, options.bare) = (self.scale, !self.has_overlay);
    }

    fn motion_rows(&mut self, ui: &mut Ui, context: &Context<'_>, options: &mut Options) {
        let (suited, is_animated) = (Motion::suited_to(context.scene, context.stage), self.format.is_animated());
        let is_possible = |motion: &Motion| *motion != Motion::Steps || suited == Motion::Steps;
        let moving = Motion::ALL.iter().copied().filter(is_possible).map(|motion| (Some(motion), motion.label()));
        let still = (!is_animated).then(|| (None, "Still".to_owned()));
        options.motion = self.motion.filter(is_possible).or(is_animated.then_some(suited));
        let row = Row::new("Motion", "Once round the subject, the scene as it plays, or a frame for each time step");
        if row.options(ui, &mut options.motion, still.into_iter().chain(moving)) {
            self.motion = options.motion;
        }
        let Some(motion) = options.motion else { return };
        if motion != Motion::Steps {
            let scale = Scale::logarithmic(2.0..=500.0).typed(1.0..=MAX_FRAMES.into());
            Row::new("Frames", "How many frames to draw").slider(
                ui,
                Setting::over(&mut self.frames, Motion::FRAMES),
                scale,
            );
            options.frames = self.frames;
        }
        let rate = Setting::over(&mut self.frames_per_second, motion.frames_per_second(context.scene));
        Row::new("Frame rate", "Frames a second").slider(ui, rate, Scale::linear(1.0..=50.0).typed(0.1..=240.0));
        options.frames_per_second = self.frames_per_second;
        if !is_animated {
            widgets::note(ui, "Each frame is a file, numbered from _0000.");
        }
    }
}
