//! Identifies an object that several processes make together, without any message between them.
//!
//! All that make it know its seed: its kind, parent and members. They make the objects of one seed
//! in the same order, so the seed and a count give the same key everywhere.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{LazyLock, Mutex};

use rustc_hash::FxHashMap;
use scorep_model::SharedKey;

use crate::lock;

/// The same key for the same seed.
pub fn fixed(seed: impl Hash) -> SharedKey {
    let half = |which: u8| {
        let mut hasher = DefaultHasher::new();
        (which, &seed).hash(&mut hasher);
        SharedKey::from(hasher.finish())
    };
    half(0) << 64 | half(1)
}

/// The key of the next object of this seed.
pub fn next(seed: impl Hash) -> SharedKey {
    static COUNTS: LazyLock<Mutex<FxHashMap<SharedKey, u64>>> = LazyLock::new(Mutex::default);
    let seed = fixed(seed);
    let mut counts = lock(&COUNTS);
    let count = counts.entry(seed).or_default();
    *count += 1;
    fixed((seed, *count))
}
