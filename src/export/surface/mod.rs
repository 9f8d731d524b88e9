//! The scene's surfaces as meshes for other programs.

mod glb;
mod obj;
mod palette;
mod piece;

use std::io::{self, Write};

use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use palette::Palette;
use piece::Piece;

use crate::base::{Handle, Progress, Result};
use crate::data::picture::{Patch, Picture, level_count};
use crate::data::{Channels, Image, Material, Sampler};
use crate::scene::Environment;
use crate::workspace::{Drawable, ResolvedMaterial, Stage};

/// Viewers load a texture whole, and many stop at this size.
const MAX_PICTURE_SIDE: u32 = 8192;

/// What is drawn, in world coordinates, with one piece for each material of each object.
#[derive(Default)]
pub struct Baked {
    pieces: Vec<(Piece, Finish)>,
    images: Vec<Image>,
    /// What the file cannot hold.
    pub warnings: Vec<String>,
    /// The pictures that are already among `images`.
    known: Vec<(Handle<Picture>, usize)>,
}

/// How a piece looks.
struct Finish {
    name: String,
    material: Material,
    /// Into [`Baked::images`].
    image: Option<usize>,
    sampler: Sampler,
    is_two_sided: bool,
}

impl Baked {
    pub fn of(stage: &Stage, progress: &Progress) -> Result<Self> {
        let (mut baked, pane) = (Self::default(), stage.main_pane());
        for (index, drawable) in pane.drawables.iter().enumerate() {
            let palette = drawable.plot.as_ref().map(|plot| (Palette::new(&plot.bands), baked.images.len()));
            baked.images.extend(palette.as_ref().map(|(palette, _)| palette.image()));
            let mut runs: Vec<_> = drawable.runs().collect();
            runs.sort_by_key(|(_, slot, _)| *slot);
            for alike in runs.chunk_by(|a, b| a.1 == b.1) {
                progress.report(index as f32 / pane.drawables.len() as f32)?;
                let (resolved, parts) = (alike[0].2, &drawable.surface.model.parts);
                let triangles =
                    alike.iter().flat_map(|run| &parts[run.0.clone()]).flat_map(|part| part.triangles.clone());
                let piece = Piece::new(drawable, resolved, triangles, palette.as_ref().map(|(palette, _)| palette));
                if !piece.triangles.is_empty() {
                    let mut finish = baked.finish(drawable, resolved, palette.as_ref())?;
                    finish.material.unlit |= !pane.lighting.enabled;
                    baked.pieces.push((piece, finish));
                }
            }
        }
        baked.warnings.dedup();
        if baked.pieces.is_empty() { Err("the scene shows no surface to export".into()) } else { Ok(baked) }
    }

    fn finish(
        &mut self,
        drawable: &Drawable,
        resolved: &ResolvedMaterial,
        palette: Option<&(Palette, usize)>,
    ) -> Result<Finish> {
        let mut finish = Finish {
            name: drawable.label.clone(),
            material: resolved.material.clone(),
            image: None,
            sampler: resolved.base.texturing.sampler,
            is_two_sided: drawable.cull != crate::scene::Cull::Back,
        };
        let mut warn = |cause: &str| self.warnings.push(format!("{}: {cause}", drawable.label));
        match (palette, &resolved.base.picture) {
            (Some((palette, image)), picture) => {
                picture.iter().for_each(|_| warn("the bands take the place of its picture"));
                (finish.image, finish.sampler) = (Some(*image), palette.sampler());
            }
            (None, Some(picture)) => {
                match resolved.base.texturing.env {
                    Environment::Modulate => {}
                    Environment::Replace => {
                        finish.material = Material { diffuse: glam::Vec4::ONE, unlit: true, ..finish.material };
                    }
                    _ => warn("other programs will modulate by its picture, since the file has no environment mode"),
                }
                if picture.size().iter().any(|&side| side > MAX_PICTURE_SIDE) {
                    warn(&format!("its picture is reduced to at most {MAX_PICTURE_SIDE} texels a side"));
                }
                finish.image = Some(self.image_of(picture)?);
            }
            (None, None) => {}
        }
        Ok(finish)
    }

    fn image_of(&mut self, picture: &Handle<Picture>) -> Result<usize> {
        if let Some((_, index)) = self.known.iter().find(|(known, _)| known == picture) {
            return Ok(*index);
        }
        let mut levels = (0..level_count(picture.size())).map(|level| Patch::whole_level(picture.size(), level));
        let patch = levels.find(|patch| patch.region.width.max(patch.region.height) <= MAX_PICTURE_SIDE);
        self.known.push((picture.clone(), self.images.len()));
        self.images.extend(picture.read(patch.as_slice())?);
        Ok(self.images.len() - 1)
    }
}

fn write_png(image: &Image, out: &mut dyn Write) -> io::Result<()> {
    let color = match image.channels {
        Channels::Luminance => image::ColorType::L8,
        Channels::LuminanceAlpha => image::ColorType::La8,
        Channels::Rgb => image::ColorType::Rgb8,
        Channels::Rgba => image::ColorType::Rgba8,
    };
    PngEncoder::new(out).write_image(&image.pixels, image.width, image.height, color.into()).map_err(io::Error::other)
}
