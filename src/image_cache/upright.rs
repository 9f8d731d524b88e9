//! Turns the patches of a pyramid that was built as its file stores it.

use super::pyramid::Pyramid;
use crate::base::{Result, Waker};
use crate::data::picture::{Glimpse, Patch, Status, TileSource, level_size};
use crate::data::{Channels, Image};
use crate::formats::images::Turn;

pub struct Upright {
    pub stored: std::sync::Arc<Pyramid>,
    pub turn: Turn,
}

impl Upright {
    fn stored_patch(&self, Patch { level, region }: Patch) -> Patch {
        Patch { level, region: self.turn.stored_region(region, level_size(self.stored.size(), level)) }
    }

    fn stored_patches(&self, patches: &[Patch]) -> Vec<Patch> {
        patches.iter().map(|&patch| self.stored_patch(patch)).collect()
    }
}

impl TileSource for Upright {
    fn size(&self) -> [u32; 2] {
        self.turn.size(self.stored.size())
    }

    fn channels(&self) -> Channels {
        self.stored.channels()
    }

    fn is_translucent(&self) -> bool {
        self.stored.is_translucent()
    }

    fn peek(&self, patch: Patch) -> Option<Glimpse> {
        let glimpse = self.stored.peek(self.stored_patch(patch))?;
        Some(Glimpse { image: self.turn.apply(glimpse.image), ..glimpse })
    }

    fn request(&self, patches: Vec<Patch>) {
        self.stored.request(self.stored_patches(&patches));
    }

    fn read(&self, patches: &[Patch]) -> Result<Vec<Image>> {
        Ok(self.stored.read(&self.stored_patches(patches))?.into_iter().map(|image| self.turn.apply(image)).collect())
    }

    fn status(&self) -> Status {
        self.stored.status()
    }

    fn set_waker(&self, waker: Waker) {
        self.stored.set_waker(waker);
    }
}

/// The pyramid's threads share it, so they are told to stop when the picture goes.
impl Drop for Upright {
    fn drop(&mut self) {
        self.stored.close();
    }
}
