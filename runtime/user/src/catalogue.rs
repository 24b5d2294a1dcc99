//! A table that only grows, for things that programs look up by their text on every visit.

use std::hash::{BuildHasher, Hash};
use std::sync::Mutex;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use rustc_hash::{FxBuildHasher, FxHashMap};
use scorep_core::lock;

const RECENT: usize = 4096;

pub struct Catalogue<T: 'static> {
    /// The last find for each remainder of the hash. Reading it takes no lock and writes nothing.
    recent: [AtomicPtr<T>; RECENT],
    by_hash: Mutex<FxHashMap<u64, Vec<&'static T>>>,
}

impl<T: Sync> Catalogue<T> {
    pub const fn new() -> Self {
        Self {
            recent: [const { AtomicPtr::new(std::ptr::null_mut()) }; RECENT],
            by_hash: Mutex::new(FxHashMap::with_hasher(FxBuildHasher)),
        }
    }

    /// The item with this `key` that `is_wanted`, or else what `make` gives.
    #[inline]
    pub fn get(
        &self,
        key: impl Hash,
        is_wanted: impl Fn(&T) -> bool,
        make: impl FnOnce() -> Option<T>,
    ) -> Option<&'static T> {
        let hash = FxBuildHasher.hash_one(key);
        let recent = &self.recent[hash as usize % RECENT];
        // SAFETY: only leaked items are stored there.
        if let Some(item) = unsafe { recent.load(Acquire).as_ref() }.filter(|it| is_wanted(it)) {
            return Some(item);
        }
        let item = crate::prepare(|| {
            let mut by_hash = lock(&self.by_hash);
            let known = by_hash.get(&hash).into_iter().flatten().find(|item| is_wanted(item));
            known.copied().or_else(|| {
                let item: &T = Box::leak(Box::new(make()?));
                by_hash.entry(hash).or_default().push(item);
                Some(item)
            })
        })??;
        recent.store(std::ptr::from_ref(item).cast_mut(), Release);
        Some(item)
    }
}
