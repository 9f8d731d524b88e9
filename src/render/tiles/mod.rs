//! Pictures too large for one texture, drawn from an atlas of the cells that the view needs. Goes with tiles.glsl.

mod atlas;
mod gutter;
mod needs;
mod page_table;
mod store;
mod survey_key;

use std::time::Duration;

pub use self::needs::SampleSite;
pub use self::page_table::PageTableKey;
pub use self::store::Store;
pub use self::survey_key::SurveyKey;
use crate::base::Result;
use crate::gl::Gl;
use crate::scene::Tiles;

/// What a frame does about cells that are not on the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    /// It waits for them, and gives up if they exceed the budget.
    #[default]
    Full,
    /// It waits for them, at the finest level that fits the budget.
    WithinBudget,
    /// It draws what is at hand, at the finest level that fits the budget.
    AtHand,
}

#[derive(Default)]
pub struct Tiling {
    store: Option<Store>,
    /// How many tiled pictures the frame shows.
    pub picture_count: usize,
    /// What the store's needs were found for. While it stays the same, no triangle need be drawn again.
    pub view: Option<(Vec<SurveyKey>, Detail)>,
    /// A survey at full size has found nothing more to bring in.
    pub is_checked: bool,
}

impl Tiling {
    pub fn store(&mut self, gl: &Gl, tiles: Tiles) -> Result<&mut Store> {
        let store = match self
            .store
            .take()
            .filter(|store| store.suits(tiles) && store.picture_room.max(store::FEW_PICTURES) >= self.picture_count)
        {
            Some(store) => store,
            None => {
                self.view = None;
                // Room is added in large steps, since a new store starts empty.
                let is_few = self.picture_count <= store::FEW_PICTURES;
                Store::new(gl, tiles, if is_few { 0 } else { self.picture_count.next_multiple_of(128) })?
            }
        };
        Ok(self.store.insert(store))
    }

    pub fn is_in_use(&self) -> bool {
        self.store.is_some()
    }

    /// Frees the atlas when the last tiled picture has gone.
    pub fn sweep(&mut self) {
        if self.store.take_if(|store| store.is_unused()).is_some() {
            self.view = None;
        }
    }

    /// Brings in cells that the last frame lacked and that have since arrived, and says whether there were any.
    pub fn top_up(&mut self, gl: &Gl) -> Result<bool> {
        self.store.as_mut().map_or(Ok(false), |store| store.top_up(gl))
    }

    /// When to call [`Self::top_up`] again, if cells are still to come. A picture's waker may call for it sooner.
    pub fn again_in(&self) -> Option<Duration> {
        let store = self.store.as_ref()?;
        if store.has_backlog { Some(Duration::ZERO) } else { store.is_waiting().then_some(store::RENEWAL) }
    }

    /// Why the last frame shows less than it should, if it does.
    pub fn notice(&self) -> Option<String> {
        self.store.as_ref()?.notice()
    }
}
