//! The real window, without a display: egui_kittest finds the widgets, and a headless context draws the pixels.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use drape::base::Result;
use drape::gl::{Format, Framebuffer, Gl, Headless, Profile};
use drape::scene::{Assignment, Scene};
use drape::ui::{App, Command, Context, Launch};
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role, TexturesDelta, Vec2};
use egui_kittest::kittest::Queryable;
use egui_kittest::{Harness, TestRenderer};
use glam::UVec2;
use image::{RgbImage, imageops};
use tempfile::TempDir;

/// Far longer than anything takes. It only keeps a broken test from hanging.
pub const GIVE_UP: Duration = Duration::from_secs(120);
pub const SIZE: UVec2 = UVec2::new(1280, 800);

/// Each method that acts as the user returns once the window has settled.
pub struct Window {
    pub harness: Harness<'static, App>,
    painter: Painter,
    screen: Framebuffer,
    /// Holds whatever a test writes.
    pub folder: TempDir,
    /// Last, since the others free what they made with it.
    _context: Headless,
}

#[derive(Clone)]
struct Painter(Rc<RefCell<egui_glow::Painter>>);

impl TestRenderer for Painter {
    fn setup_eframe(&self, creation: &mut eframe::CreationContext<'_>, _: &mut eframe::Frame) {
        creation.gl = Some(self.0.borrow().gl().clone());
    }

    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        self.0.borrow_mut().paint_and_update_textures([1, 1], 1.0, &[], delta);
    }
}

impl Drop for Window {
    fn drop(&mut self) {
        self.painter.0.borrow_mut().destroy();
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

impl Window {
    /// As `drape INPUT...` would open it.
    pub fn open(inputs: &[impl AsRef<Path>]) -> Self {
        Self::open_with(inputs, &[])
    }

    /// `settings` are as `--set` takes them.
    pub fn open_with(inputs: &[impl AsRef<Path>], settings: &[&str]) -> Self {
        Self::launch(inputs, settings, None)
    }

    /// As `drape` would open it, with the copies of unsaved work that are in `folder`.
    pub fn recovering_from(folder: &Path) -> Self {
        Self::launch(&["example:welcome"], &[], Some(folder.to_owned()))
    }

    fn launch(inputs: &[impl AsRef<Path>], settings: &[&str], recovery_folder: Option<PathBuf>) -> Self {
        let (context, folder) = (Headless::new(Profile::Core).unwrap(), tempfile::tempdir().unwrap());
        let painter = egui_glow::Painter::new(context.gl().clone(), "", None, false).unwrap();
        let painter = Painter(Rc::new(RefCell::new(painter)));
        let screen = Framebuffer::with_depth(&Gl::new(context.gl().clone()).unwrap(), Format::RGBA8, SIZE, 0).unwrap();
        let assignments = settings.iter().map(|setting| setting.parse::<Assignment>().unwrap()).collect();
        let mut launch = Launch::start(inputs.iter().map(|input| input.as_ref().to_owned()).collect(), assignments);
        (launch.recovery_folder, launch.uses_system_dialogs) = (recovery_folder, false);
        let harness = Harness::builder()
            .with_size([SIZE.x as f32, SIZE.y as f32])
            .with_step_dt(0.05)
            .allow_missing_glyphs()
            .renderer(painter.clone())
            .build_eframe(|creation| App::new(creation, launch).unwrap());
        let mut window = Self { harness, painter, screen, folder, _context: context };
        window.settle();
        window
    }

    /// Opens a scene file whose lines after the version are `text`.
    pub fn of_scene(text: &str) -> Self {
        let mut window = Self::open(&["example:/triangle.ply"]);
        let path = window.write("scene.toml", format!("version = 1\n{text}"));
        window.run(Command::OpenPath(path));
        window
    }

    /// A path in the window's own temporary folder.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }

    pub fn app(&self) -> &App {
        self.harness.state()
    }

    /// Call [`Window::settle`] after editing through it.
    pub fn context(&mut self) -> Context<'_> {
        self.harness.state_mut().context()
    }

    pub fn scene(&mut self) -> Scene {
        self.context().scene.clone()
    }

    /// Lays out and paints one frame.
    pub fn step(&mut self) {
        self.harness.step();
        let primitives = self.harness.ctx.tessellate(self.harness.output().shapes.clone(), 1.0);
        // The widgets are painted only when a test looks at them.
        let callbacks: Vec<_> =
            primitives.into_iter().filter(|it| matches!(it.primitive, egui::epaint::Primitive::Callback(_))).collect();
        self.screen.bind();
        self.painter.0.borrow_mut().paint_primitives(SIZE.into(), 1.0, &callbacks);
    }

    /// One frame, `seconds` after the last.
    pub fn let_pass(&mut self, seconds: f64) {
        self.harness.input_mut().time = Some(self.harness.ctx.time() + seconds);
        self.step();
        self.harness.input_mut().time = None;
    }

    /// Takes the pointer out of the window, and with it any tooltip or readout.
    pub fn look_away(&mut self) {
        self.harness.remove_cursor();
        self.let_pass(1.0);
        self.settle();
    }

    /// Runs frames until `is_done`.
    pub fn wait_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < GIVE_UP, "the window never got there");
            self.step();
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    /// Runs frames until nothing is loading, moving or being laid out.
    pub fn settle(&mut self) {
        let mut quiet_frames = -1;
        self.wait_until(|window| {
            quiet_frames = if window.app().is_busy() { 0 } else { quiet_frames + 1 };
            quiet_frames > 3
        });
    }

    pub fn run(&mut self, command: Command) {
        self.context().run(command);
        self.settle();
    }

    /// Clicks the one widget with this name.
    pub fn click(&mut self, label: &str) {
        self.harness.get_by_label(label).click();
        self.settle();
    }

    pub fn click_role(&mut self, role: Role, label: &str) {
        self.harness.get_by_role_and_label(role, label).click();
        self.settle();
    }

    /// Whether some widget's name or text has `text` in it.
    pub fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.settle();
    }

    /// Types into the field that has the keyboard, and presses Enter.
    pub fn enter(&mut self, text: &str) {
        self.harness.event(Event::Text(text.to_owned()));
        self.press(Modifiers::NONE, Key::Enter);
    }

    /// Answers the file dialog that is open.
    pub fn choose(&mut self, path: &Path) {
        self.enter(path.to_str().unwrap());
    }

    /// The place in the viewport that lies `share` of the way from its top left to its bottom right.
    pub fn at(&self, share: [f32; 2]) -> Pos2 {
        self.app().viewport_rect().lerp_inside(Vec2::from(share))
    }

    fn button(&self, pos: Pos2, button: PointerButton, pressed: bool) {
        self.harness.event(Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE });
    }

    /// `count` is 2 for a double click.
    pub fn click_at(&mut self, position: Pos2, count: usize) {
        self.harness.hover_at(position);
        // Long enough that it does not count with the click before.
        self.let_pass(1.0);
        for _ in 0..count {
            self.button(position, PointerButton::Primary, true);
            self.button(position, PointerButton::Primary, false);
        }
        self.settle();
    }

    pub fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        self.harness.hover_at(from);
        self.button(from, button, true);
        (1..=4).for_each(|step| self.harness.hover_at(from.lerp(to, step as f32 / 4.0)));
        self.button(to, button, false);
        self.settle();
    }

    /// Turns the wheel by `points`. Above 0 zooms in.
    pub fn scroll(&mut self, position: Pos2, points: f32) {
        self.harness.hover_at(position);
        let (unit, phase) = (egui::MouseWheelUnit::Point, egui::TouchPhase::Move);
        self.harness.event(Event::MouseWheel {
            source: egui::MouseWheelSource::Wheel,
            unit,
            delta: Vec2::new(0.0, points),
            phase,
            modifiers: Modifiers::NONE,
        });
        self.harness.run_steps(10);
        self.settle();
    }

    pub fn drop_file(&mut self, path: &Path, position: Pos2) {
        self.harness.hover_at(position);
        self.step();
        self.harness.input_mut().dropped_files.push(Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    /// The whole window.
    pub fn picture(&mut self) -> RgbImage {
        let primitives = self.harness.ctx.tessellate(self.harness.output().shapes.clone(), 1.0);
        let mut painter = self.painter.0.borrow_mut();
        self.screen.bind();
        painter.clear(SIZE.into(), [0.0, 0.0, 0.0, 1.0]);
        painter.paint_primitives(SIZE.into(), 1.0, &primitives);
        self.screen.bind();
        let bottom_up = RgbImage::from_raw(SIZE.x, SIZE.y, painter.read_screen_rgb(SIZE.into())).unwrap();
        imageops::flip_vertical(&bottom_up)
    }

    /// The viewport's part of [`Window::picture`].
    pub fn viewport(&mut self) -> RgbImage {
        crop(&self.picture(), self.app().viewport_rect())
    }

    pub fn color_at(&mut self, position: Pos2) -> [u8; 3] {
        self.picture().get_pixel(position.x as u32, position.y as u32).0
    }
}

pub fn crop(picture: &RgbImage, within: egui::Rect) -> RgbImage {
    let [x, y, width, height] = [within.left(), within.top(), within.width(), within.height()].map(|side| side as u32);
    imageops::crop_imm(picture, x, y, width, height).to_image()
}

/// The share of the pixels in which two pictures of one size differ visibly.
pub fn changed_share(a: &RgbImage, b: &RgbImage) -> f64 {
    assert_eq!(a.dimensions(), b.dimensions());
    let differs =
        |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 8);
    a.pixels().zip(b.pixels()).filter(differs).count() as f64 / f64::from(a.width() * a.height())
}
