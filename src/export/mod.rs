//! Pictures, animations, surfaces and code, made from a stage.

mod animation;
pub mod band_table;
mod banding;
pub(crate) mod code;
mod files;
mod frame_renderer;
mod inputs;
mod layout;
mod motion;
mod options;
mod paint;
mod picture;
mod stamp;
mod surface;
mod texture_view;
mod vector;
mod video;

use std::path::{Path, PathBuf};

use egui::epaint::FontFamily;
use egui::epaint::text::Fonts;
#[doc(hidden)]
pub use files::Files;
pub(crate) use files::Output;
#[doc(hidden)]
pub use frame_renderer::FrameRenderer;
pub(crate) use frame_renderer::HeadlessRenderer;
use glam::{DMat3, UVec2};
pub(crate) use inputs::side_files;
pub use motion::Motion;
pub(crate) use options::PRINT_SIZES;
pub use options::{Format, MAX_FRAMES, MAX_SIDE, Options};
use surface::Baked;

use crate::base::{Error, Progress, Result};
use crate::figure::{Margins, Overlay, Typeface};
use crate::render::texture_view::Drawing;
use crate::scene::Scene;
use crate::workspace::{Sight, Stage, Workspace};

/// One scene on its way into a file. Every call waits for all the data that it needs.
pub struct Exporter<'a> {
    scene: Scene,
    workspace: &'a mut Workspace,
    renderer: &'a mut dyn FrameRenderer,
    options: Options,
    progress: &'a Progress,
    overlay: Overlay,
    margins: Margins,
    warnings: Vec<String>,
    /// The texture view beside the last picture, whose layout the next may share.
    flat: Option<Drawing>,
    /// Loaded by the first overlay.
    fonts: Option<Fonts>,
    /// The font that the scene chooses, and the family that the marks were laid out in.
    typeface: Option<Typeface>,
    family: FontFamily,
}

/// Writes `scene` in the format that `path`'s extension names, with no window.
pub fn save(scene: &Scene, workspace: &mut Workspace, path: &Path, options: Options) -> Result<Saved> {
    let (mut renderer, progress) = (HeadlessRenderer::default(), Progress::default());
    Exporter::new(scene.clone(), workspace, &mut renderer, options, &progress).save(path, &mut Files::default())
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
        renderer: &'a mut dyn FrameRenderer,
        options: Options,
        progress: &'a Progress,
    ) -> Self {
        let (overlay, margins, warnings, flat, fonts, typeface, family) = Default::default();
        Self {
            scene,
            workspace,
            renderer,
            options,
            progress,
            overlay,
            margins,
            warnings,
            flat,
            fonts,
            typeface,
            family,
        }
    }

    /// Writes the format that `path`'s extension names. `files` gains the scene's own inputs.
    pub fn save(mut self, path: &Path, files: &mut Files) -> Result<Saved> {
        let format = Format::of(path)?;
        self.options.check(format)?;
        let stage = self.stage_at(self.time())?;
        self.protect_inputs(&stage, files);
        let is_geometry = matches!(format, Format::Obj | Format::Glb | Format::C);
        let stage = if is_geometry { stage.with_every_height(self.progress)? } else { stage };
        let (mut output, mut saved) = (files.begin(path, self.progress), Saved::default());
        match format {
            Format::Obj => {
                let baked = Baked::of(&stage, DMat3::IDENTITY, self.progress)?;
                baked.save_obj(&mut output, self.progress)?;
                saved.warnings = baked.warnings;
            }
            Format::Glb => {
                let baked = Baked::of(&stage, surface::y_up_from(stage.view(self.size()).up), self.progress)?;
                output.write(|out| baked.write_glb(out))?;
                saved.warnings = baked.warnings;
            }
            Format::C => {
                saved.warnings = code::write_program(&self.scene, &stage, self.time(), self.size(), &mut output)?
            }
            _ if self.options.is_moving(format) => self.save_animation(&stage, format, &mut output)?,
            _ => {
                self.settle_margins(&stage)?;
                output.write(|out| self.write_still(&stage, format, out))?;
            }
        }
        saved.paths = output.finish()?;
        if !format.needs_opengl() && !format.is_vector() && stage.main_pane().drawables.iter().any(Sight::matters_to) {
            saved.warnings.push(format!("mip levels belong to pixels, so {} shows them as missing", format.name()));
        }
        saved.warnings.extend(self.texture_view_warning(&stage, format));
        saved.warnings.append(&mut self.warnings);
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

    fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }
}
