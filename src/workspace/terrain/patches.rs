//! A home for the small drawables that picking makes of a terrain, so that a pick can borrow one as it does any other.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::workspace::Drawable;

type Shelf = OnceLock<Box<[OnceLock<Drawable>]>>;

/// It only grows, and goes when its stage does. It is no part of what a drawable is: any two are equal, and a clone
/// is empty.
#[derive(Default)]
pub struct Patches {
    count: AtomicUsize,
    /// Shelf k has room for 2^k.
    shelves: OnceLock<Box<[Shelf; 32]>>,
}

impl Patches {
    pub(super) fn keep(&self, patch: Drawable) -> &Drawable {
        let number = self.count.fetch_add(1, Ordering::Relaxed) + 1;
        let (shelf, room) = (number.ilog2() as usize, 1 << number.ilog2());
        let places = self.shelves.get_or_init(Box::default)[shelf].get_or_init(|| vec![OnceLock::new(); room].into());
        places[number - room].get_or_init(|| patch)
    }
}

impl Clone for Patches {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Patches {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
