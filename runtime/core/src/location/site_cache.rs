//! What a thread remembers about code addresses, so that it needs no shared table per event.

use rustc_hash::FxHashMap;

use crate::functions::{self, Function, Heat, Probe};

/// An index into a [`SiteCache`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct UseId(u32);

/// A function as one thread has used it.
pub struct Use {
    pub function: &'static Function,
    pub heat: Heat,
}

const RECENT: usize = 1024;

#[derive(Clone, Copy)]
struct Line {
    site: usize,
    id: UseId,
    /// Repeats that of the use, which saves each entry a dependent load.
    function: &'static Function,
}

pub struct SiteCache {
    uses: Vec<Use>,
    by_site: FxHashMap<usize, UseId>,
    /// A direct-mapped front to `by_site`; empty until it is needed.
    recent: Vec<Line>,
}

impl SiteCache {
    pub fn new() -> Self {
        Self { uses: Vec::new(), by_site: FxHashMap::default(), recent: Vec::new() }
    }

    #[inline(always)]
    pub fn find(&mut self, site: usize, probe: Probe) -> (UseId, &'static Function) {
        match self.recent.get(Self::line_of(site)) {
            Some(line) if line.site == site => (line.id, line.function),
            _ => self.find_slowly(site, probe),
        }
    }

    /// Functions mostly start at multiples of 16.
    #[inline(always)]
    fn line_of(site: usize) -> usize {
        (site / 16) % RECENT
    }

    #[inline(never)]
    fn find_slowly(&mut self, site: usize, probe: Probe) -> (UseId, &'static Function) {
        let id = *self.by_site.entry(site).or_insert_with(|| {
            self.uses
                .push(Use { function: functions::at_entry(site, probe), heat: Heat::default() });
            UseId(self.uses.len() as u32 - 1)
        });
        let function = self.function(id);
        self.recent.resize(RECENT, Line { site: 0, id, function });
        self.recent[Self::line_of(site)] = Line { site, id, function };
        (id, function)
    }

    #[inline(always)]
    pub fn get(&mut self, id: UseId) -> &mut Use {
        &mut self.uses[id.0 as usize]
    }

    pub fn function(&self, id: UseId) -> &'static Function {
        self.uses[id.0 as usize].function
    }

    /// Forgets addresses that other code may soon take. Open frames keep their ids.
    pub fn forget(&mut self, addresses: &std::ops::Range<usize>) {
        self.by_site.retain(|site, _| !addresses.contains(site));
        self.release_memory();
    }

    pub fn release_memory(&mut self) {
        self.recent = Vec::new();
    }
}
