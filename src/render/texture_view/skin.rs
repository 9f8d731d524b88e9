//! One of an object's pictures, with the triangles that it is on.

use std::ops::Range;

use glam::{DAffine2, DVec2};

use super::layout::UvLayout;
use crate::base::Handle;
use crate::data::Wrap;
use crate::data::picture::{Picture, level_count};
use crate::workspace::{Item, ResolvedMaterial, Surface};

/// How many repeats of the picture a fitted view shows at most on either side of it.
const MOST_REPEATS: f64 = 64.0;

/// One of an object's pictures, and the triangles that it is on.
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
        let (mut skin_of_material, mut known) =
            (vec![None; item.main.materials.len()], rustc_hash::FxHashMap::default());
        for (parts, index, resolved) in item.main.runs() {
            for part in surface.model.parts[parts].iter().filter(|part| part.has_uvs) {
                let skin = *skin_of_material[index].get_or_insert_with(|| {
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
    pub fn extent(&self, layout: Option<&UvLayout>) -> [DVec2; 2] {
        let corners =
            layout.into_iter().flat_map(UvLayout::corners).map(|uv| self.picture_from_uv.transform_point2(uv));
        let [min, max] = corners.fold([DVec2::ZERO, DVec2::ONE], |[min, max], at| [min.min(at), max.max(at)]);
        [min.max(DVec2::splat(-MOST_REPEATS)), max.min(DVec2::splat(1.0 + MOST_REPEATS))]
    }
}
