//! From a location's own ids and clock to the archive's.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::*;

/// A field of an event. Most stay as they are.
pub(crate) trait Translate {
    #[inline(always)]
    fn translate(&mut self, _: &mut Translation) {}
}

macro_rules! unchanged {
    ($($type:ty)*) => { $(impl Translate for $type {})* };
}
unchanged!(u8 u16 u32 u64 i8 i16 i32 i64 f32 f64 MetricValue);

impl Translate for Timestamp {
    fn translate(&mut self, translation: &mut Translation) {
        self.0 = translation.time(self.0);
    }
}

impl Translate for Attribute {
    fn translate(&mut self, translation: &mut Translation) {
        self.id.translate(translation);
        self.value.translate(translation);
    }
}

const MAPPING_TYPES: usize = MappingType::LOCATION_GROUP.0 as usize + 1;

pub(crate) struct Translation {
    maps: [Option<Arc<IdMap>>; MAPPING_TYPES],
    clock: Stretch,
    later_stretches: std::vec::IntoIter<Stretch>,
}

/// The time between two clock offsets. The first and last stretch go on without end.
#[derive(Clone, Copy)]
struct Stretch {
    start: u64,
    end: u64,
    offset: i64,
    drift: f64,
}

impl Translation {
    pub(super) fn new(local: LocalDefinitions, shared: &SharedMaps) -> Self {
        let mut maps = [const { None }; MAPPING_TYPES];
        for (kind, map) in local.mappings {
            if let Some(slot) = maps.get_mut(usize::from(kind.0)) {
                *slot = Some(shared.share(quickest_form(map)));
            }
        }
        let pairs = local.clock_offsets.iter().zip(local.clock_offsets.iter().skip(1));
        let mut stretches: Vec<_> = pairs
            .map(|(from, to)| Stretch {
                start: from.time,
                end: to.time,
                offset: from.offset,
                drift: to.offset.wrapping_sub(from.offset) as f64
                    / to.time.wrapping_sub(from.time) as f64,
            })
            .collect();
        if let Some(last) = stretches.last_mut() {
            last.end = u64::MAX;
        }
        let mut later_stretches = stretches.into_iter();
        let uncorrected = Stretch { start: 0, end: u64::MAX, offset: 0, drift: 0.0 };
        Self { maps, clock: later_stretches.next().unwrap_or(uncorrected), later_stretches }
    }

    #[inline(always)]
    pub fn id(&self, kind: MappingType, local: u64) -> u64 {
        self.maps[usize::from(kind.0)].as_ref().map_or(local, |map| map.global(local))
    }

    /// Agrees with libotf2 to the tick, and like it never returns to an earlier stretch.
    #[inline(always)]
    pub fn time(&mut self, local: u64) -> u64 {
        if local > self.clock.end {
            self.move_on(local);
        }
        let Stretch { start, offset, drift, .. } = self.clock;
        if drift == 0.0 {
            return local.wrapping_add_signed(offset);
        }
        let drifted = round(drift * (local.wrapping_sub(start) as i64 as f64));
        local.wrapping_add_signed(offset.wrapping_add(drifted))
    }

    #[cold]
    fn move_on(&mut self, local: u64) {
        self.clock = self.later_stretches.find(|it| local <= it.end).unwrap_or(self.clock);
    }
}

/// Rounds halves to even, without the library call that plain x86-64 needs for it.
#[inline(always)]
fn round(number: f64) -> i64 {
    // Doubles of this size are exactly one apart, so adding it rounds.
    const SHIFT: f64 = (3u64 << 51) as f64;
    if number.abs() < SHIFT / 3.0 {
        (number + SHIFT).to_bits() as i64 - SHIFT.to_bits() as i64
    } else {
        number.round_ties_even() as i64
    }
}

/// Spells a sparse map out if that costs little memory.
fn quickest_form(map: IdMap) -> IdMap {
    match &map {
        IdMap::Sparse(pairs) => match pairs.last() {
            Some(&(last, _)) if last < 256 + 8 * pairs.len() as u64 => {
                IdMap::Dense((0..=last).map(|local| map.global(local)).collect())
            }
            _ => map,
        },
        IdMap::Dense(_) => map,
    }
}

/// The maps in use, by their hash. All threads of a process have the same ones, and often all
/// processes do.
#[derive(Default)]
pub(super) struct SharedMaps(Mutex<HashMap<u64, Weak<IdMap>>>);

impl SharedMaps {
    fn share(&self, map: IdMap) -> Arc<IdMap> {
        let hash = std::hash::BuildHasherDefault::<std::hash::DefaultHasher>::new().hash_one(&map);
        let mut in_use = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let slot = in_use.entry(hash).or_default();
        slot.upgrade().filter(|known| **known == map).unwrap_or_else(|| {
            let map = Arc::new(map);
            *slot = Arc::downgrade(&map);
            map
        })
    }
}
