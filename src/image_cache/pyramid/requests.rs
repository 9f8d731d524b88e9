//! Making, in the background, the tiles that the window asks for.

use std::sync::Arc;

use super::{Pyramid, READINGS_BEFORE_SPILLING, State};
use crate::base::lock;
use crate::data::picture::Patch;
use crate::image_cache::bases::Base;
use crate::image_cache::is_holdable;

const MAX_WAITING_REQUESTS: usize = 3;

impl Pyramid {
    pub fn request(self: &Arc<Self>, patches: Vec<Patch>) {
        let mut state = lock(&self.state);
        if state.failure.is_some() {
            return;
        }
        if state.build.is_none() && !lock(&self.overview).is_complete() {
            self.start_build(&mut state, true);
        }
        state.requests.push_front(patches);
        state.requests.truncate(MAX_WAITING_REQUESTS);
        if !std::mem::replace(&mut state.is_serving, true) {
            let pyramid = self.clone();
            std::thread::spawn(move || pyramid.serve_requests());
        }
    }

    fn serve_requests(self: &Arc<Self>) {
        while let Some(tiles) = self.next_tiles() {
            match self.make(&tiles) {
                Ok(images) => {
                    let mut memory = lock(&self.budget.tiles);
                    tiles.iter().zip(images).for_each(|(&tile, image)| memory.insert(self.owner, tile, image));
                }
                Err(fault) => drop(self.fail(fault)),
            }
            self.wake();
        }
    }

    /// The tiles for the newest request that lacks any. What must wait for the build is left out: the build's waking
    /// leads to a new request.
    fn next_tiles(self: &Arc<Self>) -> Option<Vec<Patch>> {
        let mut state = lock(&self.state);
        while let Some(patches) = state.requests.pop_front().filter(|_| state.failure.is_none()) {
            let fine = patches.into_iter().filter(|patch| patch.level < self.overview_level);
            let mut tiles = lock(&self.budget.tiles).lacking(self.owner, fine);
            let is_quick =
                |state: &State, tile: Patch| Base::of(&self.file, state.spill.as_ref(), tile).is_quick_for(tile.level);
            // A picture of ordinary size decodes in a moment, so it goes to the disk only if it is looked at for long.
            let is_worth_it = !is_holdable(self.size()) || state.decoded > READINGS_BEFORE_SPILLING;
            let may_spill = is_worth_it && !state.has_tried_spilling && state.build.is_none() && state.spill.is_none();
            if may_spill && !tiles.iter().all(|&tile| is_quick(&state, tile)) {
                self.start_build(&mut state, true);
            }
            tiles.retain(|&tile| state.build.is_none() || is_quick(&state, tile));
            if !tiles.is_empty() {
                return Some(tiles);
            }
        }
        state.is_serving = false;
        None
    }
}
