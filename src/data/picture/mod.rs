//! Pictures of any size, as pyramids of levels.

mod halve;

use super::{Channels, Image};

/// A texture: an image and its mip levels. Level 0 is the image itself.
pub struct Picture {
    levels: Vec<Image>,
    is_translucent: bool,
}

impl Picture {
    /// A picture that is held in memory with all of its levels.
    pub fn whole(image: Image) -> Self {
        let step = image.channels.count();
        let is_translucent = image.channels.has_alpha() && image.pixels.chunks_exact(step).any(|p| p[step - 1] < 255);
        let coarser = |level: &Image| (level.width > 1 || level.height > 1).then(|| halve::halve(level));
        Self { levels: std::iter::successors(Some(image), coarser).collect(), is_translucent }
    }

    /// Width and height in texels.
    pub fn size(&self) -> [u32; 2] {
        [self.levels[0].width, self.levels[0].height]
    }

    pub fn channels(&self) -> Channels {
        self.levels[0].channels
    }

    /// Whether some alpha is below 255, or may be.
    pub fn is_translucent(&self) -> bool {
        self.is_translucent
    }

    /// Every level down to 1×1, or `None` if the picture is too large to hold whole.
    pub fn levels(&self) -> Option<&[Image]> {
        Some(&self.levels)
    }

    /// The finest level with no side above `max_side`, if it is at hand. Never waits.
    pub fn thumbnail(&self, max_side: u32) -> Option<Image> {
        self.levels.iter().find(|level| level.width.max(level.height) <= max_side).cloned()
    }

    /// The texel in column `x` of row `y` from the top, if there is one and it is at hand. Never waits.
    pub fn texel(&self, level: u32, x: u32, y: u32) -> Option<[u8; 4]> {
        let image = self.levels.get(level as usize)?;
        (x < image.width && y < image.height).then(|| image.rgba(x, y))
    }
}
