//! Pictures, animations, surfaces and code, made from a stage.

mod animation;
pub mod band_table;
pub mod code;
mod easel;
mod files;
pub mod line_table;
mod motion;
mod options;
mod paint;
mod picture;
mod surface;
mod svg;
mod texture_view;

use std::path::{Path, PathBuf};

pub use easel::{Easel, HeadlessEasel};
use egui::epaint::text::Fonts;
pub use files::Files;
use glam::UVec2;
pub use motion::Motion;
pub use options::{Format, MAX_FRAMES, MAX_SIDE, Options};
use surface::Baked;

use crate::base::{Error, Patience, Progress, Result};
use crate::figure::{Canvas, Mark, Overlay};
use crate::render::texture_view::Drawing;
use crate::scene::Scene;
use crate::workspace::{Sight, Stage, Workspace, files_of};

/// One scene on its way into a file. Every call waits for all the data that it needs.
pub struct Exporter<'a> {
    scene: Scene,
    workspace: &'a mut Workspace,
    easel: &'a mut dyn Easel,
    options: Options,
    progress: &'a Progress,
    overlay: Overlay,
    /// The texture view beside the last picture, whose layout the next may share.
    flat: Option<Drawing>,
    /// Loaded by the first overlay.
    fonts: Option<Fonts>,
}

/// What an export did.
#[derive(Debug, Default)]
pub struct Saved {
    pub paths: Vec<PathBuf>,
    /// What the format could not hold.
    pub warnings: Vec<String>,
}

impl<'a> Exporter<'a> {
    pub fn new(
        scene: Scene,
        workspace: &'a mut Workspace,
        easel: &'a mut dyn Easel,
        options: Options,
        progress: &'a Progress,
    ) -> Self {
        Self { scene, workspace, easel, options, progress, overlay: Overlay::default(), flat: None, fonts: None }
    }

    /// Writes the format that `path`'s extension names. `files` gains the scene's own inputs.
    pub fn save(mut self, path: &Path, files: &mut Files) -> Result<Saved> {
        let format = Format::of(path)?;
        self.options.check(format)?;
        let stage = self.stage_at(self.time())?;
        files.protect(self.workspace.files());
        // A model's own pictures are inputs even while the scene turns them off.
        let models = stage.panes.iter().flat_map(|pane| &pane.items).map(|item| &item.content.source.model);
        let textures = models.flat_map(|model| model.materials.iter()).flat_map(|material| &material.texture);
        files.protect(textures.flat_map(|texture| files_of(&texture.picture)).map(Path::to_owned));
        self.scene.for_each_path(|path| files.protect([path.clone()]));
        let mut saved = Saved { paths: vec![path.to_owned()], ..Saved::default() };
        match format {
            Format::Obj | Format::Glb => {
                let baked = Baked::of(&stage, self.progress)?;
                match format {
                    Format::Obj => saved.paths = baked.save_obj(path, files, self.progress)?,
                    _ => files.write(path, |out| baked.write_glb(out))?,
                }
                saved.warnings = baked.warnings;
            }
            Format::C => {
                let program = code::Program::of(&stage, self.size(), self.progress)?;
                files.write(path, |out| out.write_all(program.source.as_bytes()))?;
                saved.warnings = program.warnings;
            }
            _ if self.options.is_moving(format) => saved.paths = self.save_animation(&stage, format, path, files)?,
            _ => files.write(path, |out| self.write_still(&stage, format, out))?,
        }
        if format == Format::Svg {
            saved.warnings = svg::warnings(&stage);
        }
        if !format.needs_opengl() && stage.main_pane().drawables.iter().any(Sight::matters_to) {
            saved.warnings.push(format!("mip levels belong to pixels, so {} shows them as missing", format.name()));
        }
        saved.warnings.extend(self.texture_view_warning(&stage, format));
        Ok(saved)
    }

    fn time(&self) -> f64 {
        self.options.time.unwrap_or(self.scene.animation.time)
    }

    fn size(&self) -> UVec2 {
        self.options.size
    }

    fn stage_at(&mut self, time: f64) -> Result<Stage> {
        let mut stage = self.workspace.complete_stage(&self.scene, time, self.progress)?;
        stage.display.grid &= !self.options.bare;
        stage.error().map(|problem| Error::new(&problem.message)).map_or(Ok(stage), Err)
    }

    fn marks(&mut self, stage: &Stage, size: UVec2) -> Vec<Mark> {
        if self.options.bare {
            return Vec::new();
        }
        let scale = self.options.scale();
        let canvas = Canvas { workspace: self.workspace, stage, size, scale, patience: Patience::Forever };
        let fonts = paint::begin(&mut self.fonts, scale);
        self.overlay.lay_out(&canvas, &mut fonts.with_pixels_per_point(scale)).marks
    }
}
