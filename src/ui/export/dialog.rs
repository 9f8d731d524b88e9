//! The Export dialog.

use egui::{Align, Key, Layout, Ui, vec2};
use glam::{DVec2, UVec2};

use super::preview::Preview;
use super::start;
use crate::base::Choice;
use crate::export::{Format, MAX_FRAMES, MAX_SIDE, Motion, Options, PRINT_SIZES};
use crate::ui::theme::dialog_button;
use crate::ui::widgets::{self, Row, Scale, Setting};
use crate::ui::{Command, Context, Pane};

const SIZES: [[u32; 2]; 5] = [[640, 480], [1280, 720], [1920, 1080], [3840, 2160], [7680, 4320]];
const USUAL_DPI: f64 = 600.0;
const ROWS_WIDTH: f32 = 380.0;
/// As tall as the most rows that there can be, so that the dialog holds still when they come and go.
const BODY_HEIGHT: f32 = 330.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Size {
    #[default]
    Viewport,
    Pixels(UVec2),
    Millimetres(DVec2),
}

/// What is left out has its usual value.
#[derive(Default)]
pub struct ExportDialog {
    format: Format,
    size: Size,
    scale: Option<f32>,
    dpi: Option<f64>,
    text_points: Option<f32>,
    line_points: Option<f32>,
    is_bare: bool,
    is_transparent: bool,
    /// Left out: a still picture, or for an animated format whatever suits the scene.
    motion: Option<Motion>,
    frames: Option<u32>,
    frames_per_second: Option<f64>,
    preview: Preview,
}

impl Pane for ExportDialog {
    fn show(&mut self, ui: &mut Ui, context: &mut Context<'_>) {
        // This is asked before a field has had the key and let go of the keyboard.
        let is_free = ui.memory(|memory| memory.focused().is_none()) && !ui.ctx().any_popup_open();
        let is_entered = is_free && ui.input(|input| input.key_pressed(Key::Enter));
        let preview_width = (ui.ctx().content_rect().width() - ROWS_WIDTH - 90.0).clamp(0.0, 440.0);
        ui.set_width(ROWS_WIDTH + preview_width + ui.spacing().item_spacing.x);
        let (options, is_valid) = ui
            .horizontal_top(|ui| {
                let (options, is_valid) = ui.vertical(|ui| self.rows(ui, context)).inner;
                let (_, room) = ui.allocate_space(vec2(preview_width, BODY_HEIGHT));
                let is_picture = !self.format.is_surface() && self.format != Format::C;
                self.preview.show(ui, context, room, Some(options).filter(|_| is_valid && is_picture));
                (options, is_valid)
            })
            .inner;
        ui.add_space(12.0);
        let can_copy = self.format == Format::Png && options.motion.is_none() && is_valid;
        ui.allocate_ui_with_layout([ui.available_width(), 26.0].into(), Layout::right_to_left(Align::Center), |ui| {
            if ui.add_enabled(is_valid, dialog_button("Export to a file…", true)).clicked() || (is_valid && is_entered)
            {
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

    /// Gives the options, and whether the format can be written with them.
    fn rows(&mut self, ui: &mut Ui, context: &Context<'_>) -> (Options, bool) {
        ui.set_width(ROWS_WIDTH);
        let formats = Format::ALL.iter().map(|&format| (format, format!("{} {}", format.name(), format.kind())));
        Row::new("Format", "The kind of file to write").options(ui, &mut self.format, formats);
        let mut options =
            Options { is_of_window: self.size == Size::Viewport, ..Options::of_size(context.viewport_size) };
        if self.format.is_surface() {
            widgets::note(ui, "The visible surfaces with their pictures. Bands become a small texture.");
        } else if self.format == Format::C {
            widgets::note(ui, "One source file that draws the scene with fixed-function OpenGL.");
        } else {
            self.size_rows(ui, &mut options);
            self.picture_rows(ui, &mut options);
            self.motion_rows(ui, context, &mut options);
        }
        let checked = options.check(self.format);
        checked.as_ref().err().into_iter().for_each(|cause| widgets::error(ui, cause));
        (options, checked.is_ok())
    }

    fn size_rows(&mut self, ui: &mut Ui, options: &mut Options) {
        let pixels = SIZES.map(|[width, height]| (Size::Pixels([width, height].into()), format!("{width} × {height}")));
        let printed = PRINT_SIZES.map(|(name, [width, height])| {
            (Size::Millimetres([width, height].into()), format!("{name}, {width} × {height} mm"))
        });
        let sizes = [(Size::Viewport, "As the viewport".to_owned())].into_iter().chain(printed).chain(pixels);
        Row::new("Size", "A usual size for a screen, or for a figure in print").options(ui, &mut self.size, sizes);
        match &mut self.size {
            Size::Millimetres(size) => {
                Row::new("Millimetres", "The figure's width and height in print. For inches, type such as 3.5*25.4.")
                    .numbers(ui, &mut *size, ["width", "height"], 0.5, 1.0..=5000.0);
                let scale = Scale::logarithmic(72.0..=1200.0).typed(30.0..=4800.0);
                Row::new("Dots per inch", "The resolution of the pixels").slider(
                    ui,
                    Setting::over(&mut self.dpi, USUAL_DPI),
                    scale,
                );
                *options = Options::for_print(*size, self.dpi.unwrap_or(USUAL_DPI).round());
                let scale = Scale::linear(5.0..=16.0).typed(3.0..=72.0).unit(" pt");
                Row::new("Text size", "Of the legend's numbers. Other text is in proportion.").slider(
                    ui,
                    Setting::over(&mut self.text_points, options.text_points),
                    scale,
                );
                let scale = Scale::logarithmic(0.05..=2.0).typed(0.01..=10.0).unit(" pt");
                Row::new("Line width", "Of a mesh's edges. Other lines are in proportion.").slider(
                    ui,
                    Setting::over(&mut self.line_points, options.line_points),
                    scale,
                );
                options.text_points = self.text_points.unwrap_or(options.text_points);
                options.line_points = self.line_points.unwrap_or(options.line_points);
            }
            size => {
                let mut pixels: DVec2 = if let Size::Pixels(pixels) = *size { pixels } else { options.size }.into();
                let (row, limits) = (Row::new("Pixels", "The picture's width and height"), 1.0..=MAX_SIDE.into());
                if row.numbers(ui, &mut pixels, ["width", "height"], 4.0, limits) {
                    *size = Size::Pixels(pixels.round().as_uvec2());
                }
                options.size = pixels.round().as_uvec2();
                Row::new("Text scale", "Magnifies text and lines. It follows the size until it is set.").slider(
                    ui,
                    Setting::over(&mut self.scale, options.scale()),
                    Scale::logarithmic(0.5..=8.0).typed(0.25..=70.0),
                );
                options.scale = self.scale;
            }
        }
    }

    fn picture_rows(&mut self, ui: &mut Ui, options: &mut Options) {
        let mut has_overlay = !self.is_bare;
        Row::new("Annotations", "The legend, axes, grid, labels and markers").checkbox(ui, &mut has_overlay);
        (self.is_bare, options.bare) = (!has_overlay, !has_overlay);
        let is_possible = self.format.can_be_transparent();
        ui.add_enabled_ui(is_possible, |ui| {
            Row::new("Transparent", "Leaves the background clear").checkbox(ui, &mut self.is_transparent)
        });
        options.transparent = self.is_transparent && is_possible;
    }

    fn motion_rows(&mut self, ui: &mut Ui, context: &Context<'_>, options: &mut Options) {
        let (suited, is_animated) = (Motion::suited_to(context.scene, context.stage), self.format.is_animated());
        let is_possible = |motion: &Motion| motion.check(context.scene, context.stage).is_ok();
        let moving = Motion::ALL.iter().copied().filter(is_possible).map(|motion| (Some(motion), motion.label()));
        let still = (!is_animated).then(|| (None, "Still".to_owned()));
        options.motion = self.motion.filter(is_possible).or(is_animated.then_some(suited));
        let row = Row::new(
            "Motion",
            "Once round the subject, the scene as it plays, a frame for each time step, or one swing of a mode",
        );
        if row.options(ui, &mut options.motion, still.into_iter().chain(moving)) {
            self.motion = options.motion;
        }
        let Some(motion) = options.motion else { return };
        if motion != Motion::Steps {
            let scale = Scale::logarithmic(2.0..=500.0).typed(1.0..=MAX_FRAMES.into());
            Row::new("Frames", "How many frames to draw").slider(
                ui,
                Setting::over(
                    &mut self.frames,
                    motion.frames(
                        context.stage,
                        self.frames_per_second.unwrap_or(motion.frames_per_second(context.scene)),
                    ),
                ),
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
