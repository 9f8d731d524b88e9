//! Pictures on the GPU. Goes with sampling.glsl.

use std::sync::Arc;

use glam::UVec2;

use super::pbr::MAX_UNITS;
use crate::base::{Handle, Result};
use crate::data::picture::Picture;
use crate::data::{Channels, Filter, Image, MinFilter, Sampler};
use crate::gl::{Format, Gl, Program, Texture};
use crate::render::pane_view::PaneView;
use crate::render::pause::Pause;
use crate::render::shaders::{Switch, Variant};
use crate::render::tiles::Tiling;
use crate::render::uploads::Uploads;
use crate::render::visibility::border_channels;
use crate::workspace::{Pane, Stage, TextureSlot};

/// A software driver converts this many in a few milliseconds.
const TEXELS_PER_STEP: u32 = 1 << 20;

#[derive(Default)]
pub struct Textures {
    /// A texture has one set of filters and wrap modes, so each unit that repeats a material's picture has its own copy.
    copies: [Uploads<Texture>; MAX_UNITS],
    /// The same with all four channels, for a border that has more of them than its picture.
    widened: [Uploads<Texture>; MAX_UNITS],
    /// For this frame only, pictures without the levels finer than the one given.
    partial: Vec<(Handle<Picture>, u32, Arc<Texture>)>,
    /// A picture of which some has been uploaded.
    begun: Option<(Handle<Picture>, Upload)>,
    pub tiling: Tiling,
    placements: super::overlay::Tables,
}

/// The unit's picture, if it is drawn from cells.
pub fn tiled_picture(slot: &TextureSlot) -> Option<&Arc<Picture>> {
    slot.picture.as_ref().map(|picture| &picture.0).filter(|picture| picture.levels().is_none())
}

/// Whether any layer or map in `pane` is drawn from cells.
pub fn has_tiled_pictures(pane: &Pane) -> bool {
    pane.drawables.iter().flat_map(|drawable| drawable.materials.iter().flatten()).any(|resolved| {
        let maps = resolved.pbr.iter().flat_map(|pbr| &pbr.maps).map(|map| &map.slot);
        resolved.units().map(|(_, slot, _)| slot).chain(maps).any(|slot| tiled_picture(slot).is_some())
    })
}

/// The unit's sampler, less its mipmaps if the scene turns them off.
pub fn sampler(slot: &TextureSlot, stage: &Stage) -> Sampler {
    let sampler = slot.texturing.sampler;
    let plain =
        if sampler.min_filter.within_level() == Filter::Nearest { MinFilter::Nearest } else { MinFilter::Linear };
    if stage.tiles.mipmaps { sampler } else { Sampler { min_filter: plain, ..sampler } }
}

/// The shaders' number for how levels are chosen: 0 without mipmaps, 1 for the nearest level and 2 between levels.
pub fn level_filter(slot: &TextureSlot, stage: &Stage) -> u8 {
    sampler(slot, stage).min_filter.between_levels().map_or(0, |filter| if filter == Filter::Nearest { 1 } else { 2 })
}

/// Adds `slot` to the variant as its last unit so far.
pub fn specialize(unit: usize, slot: &TextureSlot, view: &PaneView<'_>, variant: &mut Variant) {
    variant.set(Switch::UnitCount, unit as u32 + 1);
    variant.set_for_unit(Switch::Anisotropic, unit, slot.texturing.anisotropy >= 2.0);
    variant.set_for_unit(Switch::Biased, unit, slot.texturing.lod_bias != 0.0);
    if tiled_picture(slot).is_some() {
        variant.set_for_unit(Switch::Tiled, unit, true);
        variant.set_for_unit(Switch::TileLevels, unit, level_filter(slot, view.stage));
        variant.set(Switch::TileOverlay, view.stage.tiles.overlay);
    }
}

impl Textures {
    /// Gives `unit` of the bound `program` its picture and sampler. `copy` counts the earlier units with that picture.
    pub fn bind(
        &mut self,
        gl: &Gl,
        program: &Program,
        [unit, copy]: [usize; 2],
        slot: &TextureSlot,
        view: &PaneView<'_>,
    ) -> Result<()> {
        let (Some(picture), sampler) = (&slot.picture, sampler(slot, view.stage)) else { return Ok(()) };
        self.placements.bind(gl, program, unit, slot)?;
        program.set_at("u_picture_size", unit, UVec2::from(picture.size()).as_vec2());
        program.set_at("u_anisotropy", unit, slot.texturing.anisotropy.floor() as f32);
        program.set_at("u_lod_bias", unit, slot.texturing.lod_bias as f32);
        let Some(levels) = picture.levels() else {
            return self.tiling.store(gl, view.stage.tiles)?.bind(gl, program, unit, slot, &picture.0, sampler);
        };
        let (first_level, texture) = match self.partial.iter().find(|(known, ..)| known == picture && copy == 0) {
            _ if border_channels(slot, picture) != picture.channels() => (
                0,
                self.widened[copy].get(&picture.0, |_| upload(gl, &levels.iter().map(widen).collect::<Vec<_>>()))?,
            ),
            Some((_, first_level, texture)) => (*first_level, texture.clone()),
            None => (0, self.copies[copy].get(&picture.0, |_| upload(gl, levels))?),
        };
        texture.set_sampler(sampler, slot.texturing.border_color.rgba().saturate());
        program.set_texture_at("u_picture", unit, &texture);
        program.set_at("u_first_level", unit, first_level as f32);
        Ok(())
    }

    /// Uploads the picture of `slot` until `pause` is past, and says whether it is all there.
    pub fn prepare(&mut self, gl: &Gl, slot: &TextureSlot, pause: &Pause) -> Result<bool> {
        let is_plain = |picture: &&Handle<Picture>| border_channels(slot, picture) == picture.channels();
        let Some(picture) = slot.picture.as_ref().filter(is_plain) else { return Ok(true) };
        let Some(levels) = picture.levels().filter(|_| !self.copies[0].contains(&picture.0)) else { return Ok(true) };
        let begun = self.begun.take().filter(|(begun, _)| begun == picture);
        let mut upload = begun.map_or_else(|| Upload::begin(gl, levels), |(_, upload)| Ok(upload))?;
        if !upload.advance(levels, pause) {
            self.begun = Some((picture.clone(), upload));
            return Ok(false);
        }
        self.copies[0].get(&picture.0, |_| Ok(upload.texture)).map(|_| true)
    }

    /// Uploads `picture` for this frame only, without its levels finer than `level`.
    pub fn upload_from_level(&mut self, gl: &Gl, picture: &Handle<Picture>, level: u32) -> Result<()> {
        let Some(levels) = picture.levels() else { return Ok(()) };
        let level = (level as usize).min(levels.len() - 1);
        self.partial.push((picture.clone(), level as u32, Arc::new(upload(gl, &levels[level..])?)));
        Ok(())
    }

    pub fn sweep(&mut self) {
        self.copies.iter_mut().chain(&mut self.widened).for_each(Uploads::sweep);
        self.partial.clear();
        self.begun = None;
        self.tiling.sweep();
        self.placements.sweep();
    }
}

fn widen(image: &Image) -> Image {
    let texels = image.pixels.chunks(image.channels.count()).flat_map(|texel| image.channels.to_rgba(texel));
    Image { pixels: texels.collect(), channels: Channels::Rgba, ..*image }
}

fn upload(gl: &Gl, levels: &[Image]) -> Result<Texture> {
    let mut upload = Upload::begin(gl, levels)?;
    upload.advance(levels, &Pause::at(None));
    Ok(upload.texture)
}

/// A texture, and the level and row at which its texels are still to come.
struct Upload {
    texture: Texture,
    level: usize,
    row: u32,
}

impl Upload {
    fn begin(gl: &Gl, levels: &[Image]) -> Result<Self> {
        let (format, size) = (Format::Bytes(levels[0].channels), levels[0].size().into());
        let texture = Texture::with_levels(gl, format, size, levels.len() as u32)?;
        Ok(Self { texture, level: 0, row: 0 })
    }

    /// Says whether it finished before `pause` was past.
    fn advance(&mut self, levels: &[Image], pause: &Pause) -> bool {
        while let Some(Image { width, height, channels, pixels }) = levels.get(self.level) {
            let (rows, length) =
                (TEXELS_PER_STEP.div_ceil(*width).min(height - self.row), *width as usize * channels.count());
            let texels = &pixels[self.row as usize * length..][..rows as usize * length];
            self.texture.write_level(self.level as u32, UVec2::new(0, self.row), UVec2::new(*width, rows), texels);
            self.row = (self.row + rows) % height;
            self.level += usize::from(self.row == 0);
            if pause.is_past() {
                return false;
            }
        }
        true
    }
}
