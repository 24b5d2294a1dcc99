//! What a thread remembers about code addresses, so that it needs no shared table per event.

use rustc_hash::FxHashMap;

use super::shortcuts::{Lines, Shortcut, Shortcuts};
use crate::functions::{self, Function, Heat, Probe};

/// An index into a [`SiteCache`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct UseId(u32);

impl UseId {
    pub const FIRST: Self = Self(0);
}

/// A function as one thread has used it.
pub struct Use {
    function: &'static Function,
    heat: Heat,
}

impl Use {
    #[inline(always)]
    pub fn of(uses: &mut [Self], id: UseId) -> &mut Self {
        &mut uses[id.0 as usize]
    }

    #[inline(always)]
    pub fn add_heat(&mut self, ticks: u64, too_hot: &mut Vec<&'static Function>) {
        if self.heat.add_visit(ticks) {
            self.heat.judge(self.function, too_hot);
        }
    }
}

const RECENT: usize = 1024;

#[derive(Clone, Copy)]
struct Line {
    site: usize,
    id: UseId,
    /// Repeats that of the use, which saves each entry a dependent load.
    function: &'static Function,
}

#[derive(Default)]
pub struct SiteCache {
    uses: Vec<Use>,
    by_site: FxHashMap<usize, UseId>,
    /// A direct-mapped front to `by_site`; empty until it is needed.
    recent: Vec<Line>,
    /// Into the recorded tree. That of a pause has no plain levels, and so never asks.
    shortcuts: Shortcuts,
}

impl SiteCache {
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
        Use::of(&mut self.uses, id)
    }

    #[inline(always)]
    pub fn shortcuts_and_uses(&mut self) -> (Lines<'_>, &mut [Use]) {
        (self.shortcuts.lines(), &mut self.uses)
    }

    pub fn add_shortcut(&mut self, shortcut: Shortcut) {
        self.shortcuts.add(shortcut);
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
        (self.recent, self.shortcuts) = Default::default();
    }

    #[cfg(test)]
    pub fn knowing(functions: &[&'static Function]) -> Self {
        let uses = functions.iter().map(|&function| Use { function, heat: Heat::default() });
        let by_site = functions.iter().zip(0..).map(|(function, id)| (function.site, UseId(id)));
        Self { uses: uses.collect(), by_site: by_site.collect(), ..Self::default() }
    }
}
