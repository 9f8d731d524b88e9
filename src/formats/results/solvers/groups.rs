//! Gathering the pieces of sets and fields by name.

use std::collections::HashMap;
use std::hash::Hash;

/// A list for each key, in the order in which the keys are first met.
pub struct Groups<Key, Item> {
    pub all: Vec<(Key, Vec<Item>)>,
    places: HashMap<Key, usize>,
}

impl<Key: Clone + Eq + Hash, Item> Groups<Key, Item> {
    pub fn new() -> Self {
        Self { all: Vec::new(), places: HashMap::new() }
    }

    pub fn of(&mut self, key: Key) -> &mut Vec<Item> {
        let place = *self.places.entry(key.clone()).or_insert(self.all.len());
        if place == self.all.len() {
            self.all.push((key, Vec::new()));
        }
        &mut self.all[place].1
    }

    pub fn has(&self, key: &Key) -> bool {
        self.places.contains_key(key)
    }
}
