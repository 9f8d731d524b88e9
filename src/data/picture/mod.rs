//! Pictures of any size, as pyramids of levels.

mod cells;
mod halve;
mod region;
mod tiles;

use std::sync::Arc;

pub use cells::{Cell, CellGrid};
pub use halve::Halver;
pub use region::{Patch, Region, level_count, level_size};
pub use tiles::{Glimpse, Status, TileSource};

use super::{Channels, Image, Warning};
use crate::base::{Result, Waker};

/// A texture: an image and its mip levels, which have OpenGL's sizes. Level 0 is the image itself.
pub struct Picture {
    body: Body,
    warnings: Vec<Warning>,
    uv_span: [u32; 2],
    held: Vec<Box<dyn Send + Sync>>,
}

enum Body {
    Whole { levels: Vec<Image>, is_translucent: bool },
    Tiled(Arc<dyn TileSource>),
}

impl Picture {
    /// A picture that is held in memory with all of its levels.
    pub fn whole(image: Image) -> Self {
        let coarser = |level: &Image| (level.size() != [1, 1]).then(|| halve::halve(level));
        Self::from_levels(std::iter::successors(Some(image), coarser).collect())
    }

    /// A picture that is held in memory, from every level down to 1×1.
    pub fn from_levels(levels: Vec<Image>) -> Self {
        assert_eq!(levels.len() as u32, level_count(levels[0].size()), "a level is missing");
        let is_translucent = levels[0].channels.any_translucent(&levels[0].pixels);
        Self::of(Body::Whole { levels, is_translucent })
    }

    /// A picture whose texels are fetched as they are needed.
    pub fn tiled(source: Arc<dyn TileSource>) -> Self {
        Self::of(Body::Tiled(source))
    }

    fn of(body: Body) -> Self {
        Self { body, warnings: Vec::new(), uv_span: [1, 1], held: Vec::new() }
    }

    /// Keeps `guard`, such as its share of a budget, for as long as it lives.
    pub fn holding(mut self, guard: impl Send + Sync + 'static) -> Self {
        self.held.push(Box::new(guard));
        self
    }

    pub fn with_uv_span(self, uv_span: [u32; 2]) -> Self {
        Self { uv_span, ..self }
    }

    /// How many unit squares of uv it covers, across and up. Only a UDIM set covers more than one.
    pub fn uv_span(&self) -> [u32; 2] {
        self.uv_span
    }

    pub fn with_warnings(self, warnings: Vec<Warning>) -> Self {
        Self { warnings, ..self }
    }

    /// What the file holds that is not shown.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        match &self.body {
            Body::Whole { levels, .. } => levels[0].size(),
            Body::Tiled(source) => source.size(),
        }
    }

    pub fn channels(&self) -> Channels {
        match &self.body {
            Body::Whole { levels, .. } => levels[0].channels,
            Body::Tiled(source) => source.channels(),
        }
    }

    /// Whether some alpha is below 255, or may be.
    pub fn is_translucent(&self) -> bool {
        match &self.body {
            Body::Whole { is_translucent, .. } => *is_translucent,
            Body::Tiled(source) => source.is_translucent(),
        }
    }

    /// Every level down to 1×1, or `None` if the picture is too large to hold whole.
    pub fn levels(&self) -> Option<&[Image]> {
        match &self.body {
            Body::Whole { levels, .. } => Some(levels),
            Body::Tiled(_) => None,
        }
    }

    /// The finest level with no side above `max_side`, if it is at hand. Never waits.
    /// While the status is [`Status::Preparing`], the part that has not been read yet is grey.
    pub fn thumbnail(&self, max_side: u32) -> Option<Image> {
        let mut levels = (0..level_count(self.size())).map(|level| Patch::whole_level(self.size(), level));
        let patch = levels.find(|patch| patch.region.width.max(patch.region.height) <= max_side)?;
        Some(self.peek(patch)?.image)
    }

    /// The texel in column `x` of row `y` from the top, if there is one and it is at hand. Never waits:
    /// a texel that is not at hand is requested.
    pub fn texel(&self, level: u32, x: u32, y: u32) -> Option<[u8; 4]> {
        let patch = self.texel_patch(level, x, y)?;
        let glimpse = self.peek(patch).filter(|glimpse| glimpse.is_final);
        if glimpse.is_none() {
            self.request(vec![patch]);
        }
        Some(glimpse?.image.rgba(0, 0))
    }

    /// [`Picture::texel`], waiting for the file if need be.
    pub fn read_texel(&self, level: u32, x: u32, y: u32) -> Result<Option<[u8; 4]>> {
        Ok(self.read(self.texel_patch(level, x, y).as_slice())?.first().map(|image| image.rgba(0, 0)))
    }

    fn texel_patch(&self, level: u32, x: u32, y: u32) -> Option<Patch> {
        let [width, height] = (level < level_count(self.size())).then(|| level_size(self.size(), level))?;
        (x < width && y < height).then_some(Patch { level, region: Region { x, y, width: 1, height: 1 } })
    }

    /// See [`TileSource::peek`].
    pub fn peek(&self, patch: Patch) -> Option<Glimpse> {
        match &self.body {
            Body::Whole { levels, .. } => {
                Some(Glimpse { image: levels[patch.level as usize].crop(patch.region), is_final: true })
            }
            Body::Tiled(source) => source.peek(patch),
        }
    }

    /// See [`TileSource::request`].
    pub fn request(&self, patches: Vec<Patch>) {
        if let Body::Tiled(source) = &self.body {
            source.request(patches);
        }
    }

    /// See [`TileSource::read`].
    pub fn read(&self, patches: &[Patch]) -> Result<Vec<Image>> {
        match &self.body {
            Body::Whole { levels, .. } => {
                Ok(patches.iter().map(|patch| levels[patch.level as usize].crop(patch.region)).collect())
            }
            Body::Tiled(source) => source.read(patches),
        }
    }

    pub fn status(&self) -> Status {
        match &self.body {
            Body::Whole { .. } => Status::Ready,
            Body::Tiled(source) => source.status(),
        }
    }

    /// See [`TileSource::set_waker`].
    pub fn set_waker(&self, waker: Waker) {
        if let Body::Tiled(source) = &self.body {
            source.set_waker(waker);
        }
    }
}
