//! A table by name that only grows, and whose values are made once.

use std::sync::{PoisonError, RwLock};

use rustc_hash::FxHashMap;

pub struct Memo<T>(RwLock<FxHashMap<String, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<T: Copy> Memo<T> {
    /// Call it within [`crate::contain`].
    pub fn get(&self, key: &str, make: impl FnOnce() -> T) -> T {
        let known = self.0.read().unwrap_or_else(PoisonError::into_inner).get(key).copied();
        known.unwrap_or_else(|| {
            let mut table = self.0.write().unwrap_or_else(PoisonError::into_inner);
            *table.entry(key.into()).or_insert_with(make)
        })
    }
}
