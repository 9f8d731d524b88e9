//! The scene's surfaces, lines and points as meshes for other programs.

mod glb;
mod glb_pbr;
mod obj;
mod palette;
mod pbr;
mod piece;

use std::io::{self, Write};

use glam::{DMat3, Vec3};
pub use glb::y_up_from;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use palette::Palette;
use pbr::{BaseUvs, MAX_PICTURE_SIDE, PbrFinish, read_reduced};
use piece::Piece;

use crate::base::{Handle, Progress, Result};
use crate::data::picture::Picture;
use crate::data::{Channels, Image, Material, Primitive, Sampler};
use crate::scene::{Color, Cull, Environment};
use crate::workspace::{Drawable, ResolvedMaterial, Stage};

/// What is drawn, placed as in the scene, with one piece for each material of each drawable.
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
    pbr: Option<PbrFinish>,
    is_two_sided: bool,
}

impl Baked {
    /// `file_from_world` turns the scene to the file's axes.
    pub fn of(stage: &Stage, file_from_world: DMat3, progress: &Progress) -> Result<Self> {
        let (mut baked, pane) = (Self::default(), stage.main_pane());
        for (index, drawable) in pane.drawables.iter().enumerate().filter(|(_, drawable)| !drawable.is_ghost) {
            progress.report(index as f32 / pane.drawables.len() as f32)?;
            match drawable.primitive() {
                Primitive::Triangles => baked.add_triangles(drawable, file_from_world, progress)?,
                _ => baked.add_lines_or_points(drawable, file_from_world, progress)?,
            }
        }
        baked.pieces.iter_mut().for_each(|(_, finish)| finish.material.unlit |= !pane.lighting.enabled);
        baked.warnings.dedup();
        if baked.pieces.is_empty() { Err("the scene shows nothing to export".into()) } else { Ok(baked) }
    }

    fn add_triangles(&mut self, drawable: &Drawable, file_from_world: DMat3, progress: &Progress) -> Result<()> {
        let palette = drawable.plot.as_ref().map(|plot| Palette::new(&plot.bands));
        let mut palette_image = None;
        let mut runs: Vec<_> = drawable.runs().collect();
        runs.sort_by_key(|(_, slot, _)| *slot);
        for alike in runs.chunk_by(|a, b| a.1 == b.1) {
            let (resolved, parts) = (alike[0].2, &drawable.surface.model.parts);
            let triangles = alike.iter().flat_map(|run| &parts[run.0.clone()]).flat_map(|part| part.triangles.clone());
            let mut piece = Piece::of_triangles(
                drawable,
                file_from_world,
                resolved,
                triangles.clone(),
                palette.as_ref(),
                progress,
            )?;
            if piece.indices.is_empty() {
                continue;
            }
            if let Some(palette) = palette.as_ref().filter(|_| palette_image.is_none()) {
                palette_image = Some(self.images.len());
                self.images.push(palette.image());
            }
            let mut finish = self.finish(drawable, resolved, palette.as_ref().zip(palette_image))?;
            let base =
                finish.image.map_or(BaseUvs::None, |_| BaseUvs::Placed(resolved.base.texturing.picture_from_uv()));
            finish.pbr = resolved.pbr.as_ref().filter(|_| palette.is_none()).map(|pbr| {
                let warn = &mut |cause: &str| self.warnings.push(format!("{}: {cause}", drawable.label));
                PbrFinish::new(pbr, (drawable, file_from_world), (&mut piece, triangles), base, warn)
            });
            self.pieces.push((piece, finish));
        }
        Ok(())
    }

    fn add_lines_or_points(&mut self, drawable: &Drawable, file_from_world: DMat3, progress: &Progress) -> Result<()> {
        let Some(resolved) = drawable.material_of(0) else { return Ok(()) };
        for (color, piece) in Piece::by_color(drawable, file_from_world, progress)? {
            let mut finish = self.finish(drawable, resolved, None)?;
            let (material, color) = (&mut finish.material, color.map_or(Vec3::ONE, |it| Color::from_rgb8(it).rgb()));
            (material.ambient, material.diffuse) = (material.ambient * color, material.diffuse * color.extend(1.0));
            material.unlit |= !piece.has_normals;
            self.pieces.push((piece, finish));
        }
        Ok(())
    }

    fn finish(
        &mut self,
        drawable: &Drawable,
        resolved: &ResolvedMaterial,
        palette: Option<(&Palette, usize)>,
    ) -> Result<Finish> {
        let mut finish = Finish {
            name: drawable.label.clone(),
            material: resolved.material.clone(),
            image: None,
            pbr: None,
            sampler: resolved.base.texturing.sampler,
            is_two_sided: drawable.cull != Cull::Back && !resolved.material.single_sided,
        };
        let mut warn = |cause: &str| self.warnings.push(format!("{}: {cause}", drawable.label));
        match (palette, &resolved.base.picture) {
            (Some((palette, image)), picture) => {
                picture.iter().for_each(|_| warn("the bands take the place of its picture"));
                (finish.image, finish.sampler) = (Some(image), palette.sampler());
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
        self.known.push((picture.clone(), self.images.len()));
        self.images.push(read_reduced(picture)?);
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
