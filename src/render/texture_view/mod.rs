//! A picture laid flat with the uv layout over it, for the window's pane and for exports.
//!
//! It is drawn without OpenGL, so that another thread can do it however large the picture and the mesh are.

mod layout;
mod lens;
mod texels;

use std::ops::Range;

use glam::{DAffine2, DVec2, UVec2};
use image::RgbaImage;
pub use layout::Layout;
pub use lens::Lens;

use crate::analysis::Rgb8;
use crate::base::{Handle, Result};
use crate::data::Wrap;
use crate::data::picture::{Picture, level_count, level_size};
use crate::scene::{Camera, Channel, TextureView};
use crate::workspace::{Item, ResolvedMaterial, Stage, Surface};

/// How many repeats of the picture a fitted view shows at most on either side of it.
const MOST_REPEATS: f64 = 64.0;

/// One of an object's pictures, and the triangles that wear it.
#[derive(Clone, PartialEq)]
pub struct Skin {
    pub name: String,
    pub surface: Handle<Surface>,
    pub triangles: Vec<Range<usize>>,
    pub picture: Option<Handle<Picture>>,
    pub picture_from_uv: DAffine2,
    pub wrap: [Wrap; 2],
}

impl Skin {
    /// Those with a picture come first. Parts without uv have none.
    pub fn all_of(item: &Item) -> Vec<Self> {
        let (surface, mut skins) = (&item.main.surface, Vec::<Self>::new());
        let (mut skin_of_look, mut known) = (vec![None; item.main.materials.len()], rustc_hash::FxHashMap::default());
        for (parts, index, resolved) in item.main.runs() {
            for part in surface.model.parts[parts].iter().filter(|part| part.has_uvs) {
                let skin = *skin_of_look[index].get_or_insert_with(|| {
                    let picture = resolved.base.picture.as_ref().map(|picture| std::sync::Arc::as_ptr(&picture.0));
                    let placement = resolved.base.texturing.picture_from_uv().to_cols_array().map(f32::to_bits);
                    *known.entry((picture, placement)).or_insert_with(|| {
                        skins.push(Self::bare(surface, resolved));
                        skins.len() - 1
                    })
                });
                match skins[skin].triangles.last_mut() {
                    Some(last) if last.end == part.triangles.start => last.end = part.triangles.end,
                    _ => skins[skin].triangles.push(part.triangles.clone()),
                }
            }
        }
        skins.sort_by_key(|skin| skin.picture.is_none());
        skins
    }

    fn bare(surface: &Handle<Surface>, resolved: &ResolvedMaterial) -> Self {
        let file = resolved.base.texturing.source.as_ref().and_then(|source| source.name().file_name());
        Self {
            name: file.map_or("No picture".into(), |name| name.to_string_lossy().into_owned()),
            surface: surface.clone(),
            triangles: Vec::new(),
            picture: resolved.base.picture.clone(),
            picture_from_uv: resolved.base.texturing.picture_from_uv().as_daffine2(),
            wrap: resolved.base.texturing.sampler.wrap,
        }
    }

    pub fn holds(&self, triangle: usize) -> bool {
        self.triangles.iter().any(|range| range.contains(&triangle))
    }

    /// In texels. No picture counts as one texel.
    pub fn size(&self) -> [u32; 2] {
        self.picture.as_ref().map_or([1, 1], |picture| picture.size())
    }

    pub fn last_level(&self) -> u32 {
        level_count(self.size()) - 1
    }

    /// The corners of the box around the picture and `layout`, where the picture spans 0 to 1.
    pub fn extent(&self, layout: Option<&Layout>) -> [DVec2; 2] {
        let corners = layout.into_iter().flat_map(Layout::corners).map(|uv| self.picture_from_uv.transform_point2(uv));
        let [min, max] = corners.fold([DVec2::ZERO, DVec2::ONE], |[min, max], at| [min.min(at), max.max(at)]);
        [min.max(DVec2::splat(-MOST_REPEATS)), max.min(DVec2::splat(1.0 + MOST_REPEATS))]
    }
}

/// The item that `settings` name, or else the first that has a picture, or else the first that has uv.
pub fn shown_item<'a>(stage: &'a Stage, settings: &TextureView) -> Option<&'a Item> {
    let items = || stage.main_pane().items.iter();
    match &settings.object {
        Some(name) => items().find(|item| item.label == *name),
        None => items()
            .find(|item| item.main.materials.iter().flatten().any(|resolved| resolved.base.picture.is_some()))
            .or_else(|| items().find(|item| item.main.surface.model.mesh.uvs.is_some())),
    }
}

/// A camera that keeps the subject within the narrow picture of `size` that is left beside the texture view.
/// One without an eye fits itself.
pub fn make_room(stage: &Stage, size: UVec2) -> Camera {
    let before = stage.view(size);
    let mut view = before;
    view.make_room(&stage.subject, stage.areas(size)[0].aspect());
    if stage.camera.eye.is_some() && view != before { view.into() } else { stage.camera }
}

/// All that one drawing of the view depends on.
#[derive(Clone, PartialEq)]
pub struct Drawing {
    pub skin: Skin,
    pub layout: Option<Handle<Layout>>,
    pub shows_layout: bool,
    pub lens: Lens,
    pub level: u32,
    pub channel: Channel,
    /// The colour around the picture.
    pub paper: Rgb8,
    pub is_paper_clear: bool,
    /// In pixels.
    pub line_width: f32,
}

impl Drawing {
    /// The level that is drawn: the chosen one, unless its texels are far smaller than a pixel.
    pub fn shown_level(&self) -> u32 {
        let texels_per_pixel = (UVec2::from(self.skin.size()).as_dvec2() / self.lens.scale).max_element();
        self.level.max(texels_per_pixel.log2() as u32).min(self.skin.last_level())
    }

    /// The column and row, from the top left, of the chosen level's texel at a point of the picture.
    pub fn texel_at(&self, at: DVec2) -> Option<[u32; 2]> {
        let size = level_size(self.skin.size(), self.level.min(self.skin.last_level()));
        let [x, y] = [0, 1].map(|axis| texels::index(&self.skin, axis, at[axis], size[axis]));
        Some([x?, y?])
    }

    /// It waits for a large picture's texels.
    pub fn draw(&self) -> Result<RgbaImage> {
        let mut image = texels::draw(self)?;
        if let Some(layout) = self.layout.as_ref().filter(|_| self.shows_layout) {
            layout.draw(&mut image, self.lens.pixel_from_picture() * self.skin.picture_from_uv, self.line_width);
        }
        Ok(image)
    }
}
