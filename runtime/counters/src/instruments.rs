//! The open counters of one thread.

use scorep_model::{CounterSet, Scope, Timing};

use crate::{Reader, Source};

/// Counters that have values all together or not at all.
pub struct Set {
    pub definition: CounterSet,
    /// Each with the number of its values.
    readers: Vec<(Box<dyn Reader>, usize)>,
    is_foreign: bool,
}

impl Set {
    pub(crate) fn new(timing: Timing, scope: Scope, thread: u32) -> Self {
        let recorder = (scope != Scope::OwnThread).then_some(thread);
        let definition = CounterSet { members: Vec::new(), timing, scope, recorder };
        Self { definition, readers: Vec::new(), is_foreign: false }
    }

    pub(crate) fn add(&mut self, source: &dyn Source, reader: Box<dyn Reader>) {
        self.definition.members.extend_from_slice(source.counters());
        self.readers.push((reader, source.counters().len()));
        self.is_foreign |= source.is_foreign();
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.readers.is_empty()
    }

    fn read(&self, mut values: &mut [u64]) -> bool {
        self.readers.iter().all(|(reader, count)| {
            values.split_off_mut(..*count).is_some_and(|own| reader.read(own))
        })
    }
}

/// They stay on the thread that opened them.
pub struct Instruments {
    /// Those with members come first.
    sets: Vec<Set>,
    count: usize,
    is_foreign: bool,
}

impl Instruments {
    pub(crate) fn new(mut sets: Vec<Set>) -> Option<Self> {
        sets.sort_by_key(|set| set.definition.members.is_empty());
        let count = sets.iter().map(|set| set.definition.members.len()).sum();
        let is_foreign = sets.iter().any(|set| set.is_foreign);
        (!sets.is_empty()).then_some(Self { sets, count, is_foreign })
    }

    pub fn sets(&self) -> impl Iterator<Item = &CounterSet> {
        self.sets.iter().map(|set| &set.definition).filter(|set| !set.members.is_empty())
    }

    /// The members of all sets.
    pub fn count(&self) -> usize {
        self.count
    }

    /// Whether [`Self::read`] runs PAPI or a plug-in. Otherwise it takes no lock, allocates
    /// nothing, and calls nothing that could be intercepted.
    pub fn is_foreign(&self) -> bool {
        self.is_foreign
    }

    /// Fills in the values of all sets in turn, and gives a bit for each set that has some.
    pub fn read(&self, mut values: &mut [u64]) -> u64 {
        let mut valid = 0;
        for (position, set) in (0..).zip(&self.sets) {
            let own = values.split_off_mut(..set.definition.members.len());
            if own.is_some_and(|own| set.read(own)) {
                valid |= 1u64.checked_shl(position).unwrap_or(0);
            }
        }
        valid
    }
}
