//! The settings of one picture of the texture view.

use glam::UVec2;

use super::layout::UvLayout;
use super::lens::Lens;
use super::skin::Skin;
use crate::analysis::Rgb8;
use crate::base::Handle;
use crate::scene::Channel;

/// All that one drawing of the view depends on.
#[derive(Clone, PartialEq)]
pub struct Drawing {
    pub skin: Skin,
    pub layout: Option<Handle<UvLayout>>,
    pub shows_layout: bool,
    /// Only together with the layout.
    pub shows_faults: bool,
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
}
