//! Leads from a call path and an entry probe to the callee's call path in one look-up.
//!
//! A `HashMap` would double the instructions of an entry, hence this table with linear probing.

use scorep_model::RegionId;

use super::call_tree::NodeId;
use super::site_cache::UseId;
use crate::functions::Function;
use crate::memory;

const LEAST_LINES: usize = 256;
/// 2 MB, for 32,768 call paths. Further ones go without a shortcut.
const MOST_LINES: usize = 1 << 16;

#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct Shortcut {
    pub site: usize,
    pub caller: NodeId,
    pub callee: NodeId,
    /// `None` if the function is pinned, so that neither its state nor its heat matters.
    pub throttleable: Option<&'static Function>,
    pub id: UseId,
    pub region: RegionId,
}

const _: () = assert!(size_of::<Shortcut>() == 32);

impl Shortcut {
    /// No probe is at address 0.
    const FREE: Self = Self {
        site: 0,
        caller: 0,
        callee: 0,
        throttleable: None,
        id: UseId::FIRST,
        region: RegionId::PROGRAM,
    };

    #[inline(always)]
    pub fn is_recorded(&self) -> bool {
        self.throttleable.is_none_or(Function::is_recorded)
    }
}

#[derive(Default)]
pub struct Shortcuts {
    /// A power of two of them, or none. At most half are in use, so every search ends.
    lines: Vec<Shortcut>,
    used: usize,
}

/// The lines of a table that has some.
#[derive(Clone, Copy)]
pub struct Lines<'a>(&'a [Shortcut]);

impl<'a> Lines<'a> {
    /// Fails with the free line where the shortcut belongs.
    #[inline(always)]
    pub fn find(self, caller: NodeId, site: usize) -> Result<&'a Shortcut, usize> {
        const GOLDEN_RATIO: usize = 0x9e37_79b9_7f4a_7c15;
        let mut line = (site ^ (caller as usize) << 20).wrapping_mul(GOLDEN_RATIO) >> 48;
        loop {
            line &= self.0.len() - 1;
            match &self.0[line] {
                found if found.site == site && found.caller == caller => return Ok(found),
                other if other.site == Shortcut::FREE.site => return Err(line),
                _ => line += 1,
            }
        }
    }
}

impl Shortcuts {
    #[inline(always)]
    pub fn lines(&self) -> Lines<'_> {
        Lines(if self.lines.is_empty() { &[Shortcut::FREE] } else { &self.lines })
    }

    pub fn add(&mut self, shortcut: Shortcut) {
        if 2 * self.used == self.lines.len() {
            let size = (2 * self.lines.len()).max(LEAST_LINES);
            if size > MOST_LINES || !memory::system_has(size * size_of::<Shortcut>()) {
                return;
            }
            let old = std::mem::replace(self, Self { lines: vec![Shortcut::FREE; size], used: 0 });
            let in_use = old.lines.into_iter().filter(|it| it.site != Shortcut::FREE.site);
            in_use.for_each(|shortcut| self.add(shortcut));
        }
        if let Err(line) = self.lines().find(shortcut.caller, shortcut.site) {
            self.lines[line] = shortcut;
            self.used += 1;
        }
    }
}
