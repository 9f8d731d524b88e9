//! All that decides where one texture unit of one batch samples its picture.

use std::ops::Range;
use std::sync::{Arc, Weak};

use glam::{Affine2, DAffine3, DMat4, DVec4, UVec2};

use super::page_table::PageTableKey;
use crate::data::Sampler;
use crate::data::picture::Picture;
use crate::gl::State;
use crate::render::batch::Batch;
use crate::render::pane_view::PaneView;
use crate::render::visibility::{Opacity, hides_bands};
use crate::scene::{Interpolation, Overlay, TexGen};
use crate::workspace::{Surface, TextureSlot};

#[derive(Clone, PartialEq)]
pub struct SurveyKey {
    pub table: PageTableKey,
    pub sampler: Sampler,
    /// The batch hides what is behind it.
    pub is_solid: bool,
    /// How many of the batch's tiled units come before this one.
    pub rank: usize,
    surface: SameSurface,
    placing: (usize, Range<usize>, DAffine3, DMat4, UVec2, State),
    coordinates: (Affine2, Option<TexGen>, [DVec4; 2], Interpolation, bool),
    overlay: Option<Overlay>,
    anisotropy_and_bias: [f64; 2],
}

/// It compares by identity, and does not keep a closed model in memory.
#[derive(Clone)]
struct SameSurface(Weak<Surface>);

impl PartialEq for SameSurface {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl SurveyKey {
    /// `sampler` and `state` are those that the unit is drawn with.
    pub fn new(
        view: &PaneView<'_>,
        batch: &Batch<'_>,
        (rank, slot, picture): (usize, &TextureSlot, &Arc<Picture>),
        sampler: Sampler,
        state: State,
    ) -> Self {
        let (drawable, texturing, triangles) = (batch.drawable, &slot.texturing, Arc::as_ptr(batch.triangles).addr());
        Self {
            table: PageTableKey::new(slot, picture),
            sampler,
            is_solid: batch.opacity == Opacity::Opaque && !hides_bands(drawable),
            rank,
            surface: SameSurface(Arc::downgrade(&drawable.surface.0)),
            placing: (
                triangles,
                batch.range.clone(),
                drawable.world_from_object,
                view.clip_from_world(),
                view.size,
                state,
            ),
            coordinates: (
                texturing.picture_from_uv(),
                texturing.tex_gen,
                texturing.planes,
                texturing.interpolation,
                batch.has_normals(view),
            ),
            overlay: texturing.overlay.clone(),
            anisotropy_and_bias: [texturing.anisotropy, texturing.lod_bias],
        }
    }
}
