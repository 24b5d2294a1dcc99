//! Gives distinct keys consecutive numbers.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// Numbers keys in the order in which they are first seen.
#[derive(Clone)]
pub struct Numbering<Key>(FxHashMap<Key, u32>);

impl<Key> Default for Numbering<Key> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<Key: Hash + Eq> Numbering<Key> {
    /// The key's number, and whether the key is new.
    pub fn number(&mut self, key: Key) -> (u32, bool) {
        let next = self.0.len() as u32;
        let number = *self.0.entry(key).or_insert(next);
        (number, number == next)
    }

    pub fn get(&self, key: &Key) -> Option<u32> {
        self.0.get(key).copied()
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = (&Key, u32)> {
        self.0.iter().map(|(key, &number)| (key, number))
    }

    pub fn into_keys(self) -> Vec<Key> {
        let mut entries: Vec<_> = self.0.into_iter().collect();
        entries.sort_unstable_by_key(|&(_, number)| number);
        entries.into_iter().map(|(key, _)| key).collect()
    }
}
