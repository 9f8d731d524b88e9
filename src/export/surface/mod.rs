//! The scene's surfaces, lines and points as meshes for other programs.

mod glb;
mod glb_pbr;
mod obj;
mod overlays;
mod palette;
mod pbr;
mod piece;

use std::io::{self, Write};

use glam::{DMat3, Vec2, Vec3};
pub use glb::y_up_from;
use image::ImageEncoder;
use image::codecs::png::PngEncoder;
use overlays::{BakedMaps, Layer};
use palette::Palette;
use pbr::{BaseUvs, MAX_PICTURE_SIDE, PbrFinish, read_reduced};
use piece::Piece;

use crate::analysis::Bands;
use crate::base::{Handle, Progress, Result};
use crate::data::picture::Picture;
use crate::data::{Channels, Image, Material, Mesh, Primitive, Sampler, Wrap};
use crate::scene::{Color, Cull, Environment, Mix, Overlay};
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
    /// It is a map or a decal that lies just above another piece.
    is_patch: bool,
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
        // Bands that are all white leave the surface to its pictures, as under isolines that are drawn alone.
        let is_blank = |bands: &Bands| {
            bands.colors.iter().chain([&bands.below]).all(|color| *color == [u8::MAX; 3])
                && !bands.hidden.contains(&true)
        };
        let palette =
            drawable.plot.as_ref().filter(|plot| !is_blank(&plot.bands)).map(|plot| Palette::new(&plot.bands));
        let mut palette_image = None;
        let mut runs: Vec<_> = drawable.runs().collect();
        runs.sort_by_key(|(_, slot, _)| *slot);
        for alike in runs.chunk_by(|a, b| a.1 == b.1) {
            let (resolved, parts) = (alike[0].2, &drawable.surface.model.parts);
            let triangles = alike.iter().flat_map(|run| &parts[run.0.clone()]).flat_map(|part| part.triangles.clone());
            let mut layers = Layer::all(resolved);
            if palette.is_some() && layers.extract_if(.., |layer| layer.map().is_some()).count() > 0 {
                self.warnings.push(format!("{}: the bands take the place of its maps", drawable.label));
            }
            let is_bare = resolved.units().count() == layers.len() && drawable.surface.model.mesh.colors.is_none();
            let is_baked = |layer: &&Layer<'_>| is_bare && layer.map().is_some() && layer.overlay.mix != Mix::Unlit;
            let (maps, patches) = layers.split_at(layers.iter().take_while(is_baked).count());
            let baked =
                BakedMaps::new(drawable, maps, resolved.material.diffuse.truncate(), MAX_PICTURE_SIDE, progress)?;
            let picture_from_uv = resolved.base.texturing.picture_from_uv();
            let uv_of = |mesh: &Mesh, vertex: usize| match &baked {
                Some(baked) => baked.uv(mesh, vertex),
                None => mesh.uvs.as_ref().map_or(Vec2::ZERO, |uvs| picture_from_uv.transform_point2(uvs[vertex])),
            };
            let mut piece =
                Piece::of_triangles(drawable, file_from_world, &uv_of, triangles.clone(), palette.as_ref(), progress)?;
            if piece.indices.is_empty() {
                continue;
            }
            if let Some(palette) = palette.as_ref().filter(|_| palette_image.is_none()) {
                palette_image = Some(self.images.len());
                self.images.push(palette.image());
            }
            let mut finish = self.finish(drawable, resolved, palette.as_ref().zip(palette_image))?;
            let base = match (&baked, finish.image) {
                (Some(_), _) => BaseUvs::Other,
                (None, image) => image.map_or(BaseUvs::None, |_| BaseUvs::Placed(picture_from_uv)),
            };
            finish.pbr = resolved.pbr.as_ref().filter(|_| palette.is_none()).map(|pbr| {
                let warn = &mut |cause: &str| self.warnings.push(format!("{}: {cause}", drawable.label));
                PbrFinish::new(pbr, (drawable, file_from_world), (&mut piece, triangles.clone()), base, warn)
            });
            baked.into_iter().for_each(|baked| self.cover_with(baked, &mut finish));
            let is_two_sided = finish.is_two_sided;
            self.pieces.push((piece, finish));
            for (rank, layer) in patches.iter().enumerate() {
                let piece =
                    overlays::patch(drawable, file_from_world, (layer.placement, rank), triangles.clone(), progress)?;
                if !piece.indices.is_empty() {
                    let finish = self.patch_finish(drawable, resolved, layer)?;
                    self.pieces.push((piece, Finish { is_two_sided, is_patch: true, ..finish }));
                }
            }
        }
        Ok(())
    }

    fn cover_with(&mut self, baked: BakedMaps<'_>, finish: &mut Finish) {
        if baked.is_reduced {
            self.warnings
                .push(format!("{}: its maps are reduced to at most {MAX_PICTURE_SIDE} texels a side", finish.name));
        }
        (finish.material.ambient, finish.material.diffuse) = (Vec3::ONE, Vec3::ONE.extend(finish.material.diffuse.w));
        finish.sampler = Sampler { wrap: [Wrap::ClampToEdge; 2], ..Sampler::default() };
        finish.image = Some(self.images.len());
        self.images.push(baked.image);
    }

    /// A patch is a white surface with the layer's picture on it.
    fn patch_finish(&mut self, drawable: &Drawable, below: &ResolvedMaterial, layer: &Layer<'_>) -> Result<Finish> {
        let Overlay { opacity, mix, .. } = *layer.overlay;
        let name =
            layer.slot.texturing.source.iter().flat_map(|source| source.name().file_name()).next().unwrap_or_default();
        let mut resolved = ResolvedMaterial::plain(&Material {
            name: name.to_string_lossy().into_owned(),
            ambient: Vec3::ONE,
            diffuse: Vec3::ONE.extend(opacity),
            unlit: below.material.unlit || mix == Mix::Unlit,
            ..Material::default()
        });
        (resolved.base.picture, resolved.base.texturing.sampler) =
            (Some(layer.picture.clone()), layer.slot.texturing.sampler);
        if mix == Mix::Multiply {
            self.warnings.push(format!(
                "{}: other programs will lay {} over the surface, and not multiply",
                drawable.label,
                name.display()
            ));
        }
        Ok(Finish {
            name: format!("{}, {}", drawable.label, name.display()),
            ..self.finish(drawable, &resolved, None)?
        })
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
            is_patch: false,
            is_two_sided: drawable.cull != Cull::Back && !resolved.material.single_sided,
        };
        let mut warn = |cause: &str| self.warnings.push(format!("{}: {cause}", drawable.label));
        match (palette, resolved.base.picture.as_ref().filter(|_| resolved.base.texturing.overlay.is_none())) {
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
