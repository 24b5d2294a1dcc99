//! Directives in the program, and the region that each has at an address.

use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use scorep_model::{CodeAddress, Name, Paradigm, Place, Region, RegionId, Role, Source};

use crate::containment::is_inside;
use crate::log::{Kind, Slot};
use crate::{Thread, contain, functions};

/// A construct's end often tells no more of it than this.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    /// It ends at the latest where its thread meets the next one or a barrier, since runtimes
    /// report no end of a cancelled one.
    Worksharing,
    Barrier,
    /// A wait for tasks.
    Wait,
    /// Only one thread at a time gets into its [`Class::Block`].
    Exclusion,
    Block,
    Other,
}

impl Class {
    const ALL: [Self; 6] =
        [Self::Worksharing, Self::Barrier, Self::Wait, Self::Exclusion, Self::Block, Self::Other];

    pub(crate) fn of(slot: Slot) -> Self {
        Self::ALL[slot.stack]
    }
}

pub struct Directive {
    pub name: &'static str,
    pub role: Role,
    pub class: Class,
}

/// A directive at an address, in a list that only grows.
///
/// Threads share the lists without a lock: a link is written once, and `OnceLock` publishes it.
/// `region` is a bare number, and threads that race to define it get the same one.
struct Site {
    directive: &'static Directive,
    address: usize,
    region: AtomicU32,
    next: Link,
}

type Link = OnceLock<Box<Site>>;

const UNDEFINED: u32 = RegionId::PROGRAM.0;

static SITES: [Link; 1024] = [const { Link::new() }; _];

fn sites_from(first: &'static Link) -> impl Iterator<Item = &'static Site> {
    std::iter::successors(first.get(), |site| site.next.get()).map(|site| &**site)
}

/// Forgets addresses that other code may soon take.
pub(crate) fn forget(addresses: &std::ops::Range<usize>) {
    let gone = SITES.iter().flat_map(sites_from).filter(|site| addresses.contains(&site.address));
    gone.for_each(|site| site.region.store(UNDEFINED, Relaxed));
}

impl Directive {
    /// The region of this directive at `address`, which is 0 if unknown.
    #[inline]
    pub fn at(&'static self, address: usize) -> Option<RegionId> {
        let first = &SITES[address % SITES.len()];
        let site = sites_from(first).find(|site| self.is_at(site, address));
        match site.map_or(UNDEFINED, |site| site.region.load(Relaxed)) {
            UNDEFINED => self.add_site(first, address),
            region => Some(RegionId(region)),
        }
    }

    #[inline]
    fn is_at(&self, site: &Site, address: usize) -> bool {
        site.address == address && std::ptr::eq(site.directive, self)
    }

    #[cold]
    fn add_site(&'static self, mut link: &'static Link, address: usize) -> Option<RegionId> {
        if is_inside() {
            return None;
        }
        contain(|| {
            let region = self.define(address);
            let undefined = || {
                let region = AtomicU32::new(UNDEFINED);
                Box::new(Site { directive: self, address, region, next: Link::new() })
            };
            loop {
                let site = link.get_or_init(undefined);
                if self.is_at(site, address) {
                    site.region.store(region.0, Relaxed);
                    return region;
                }
                link = &site.next;
            }
        })
    }

    fn define(&self, address: usize) -> RegionId {
        let region =
            |name, place| Region { name, place, paradigm: Paradigm::OpenMp, role: self.role };
        functions::define_region_at(address, |code| match code.filter(is_in_program) {
            Some(code) => region(Name::Construct(self.name.into()), Place::Instruction(code)),
            None => region(Name::Given(self.name.into()), Place::Source(Source::file("OMP"))),
        })
    }
}

/// After a tail call, and for some of libomp's constructs, the address is the runtime's or ours.
fn is_in_program(code: &CodeAddress) -> bool {
    const RUNTIMES: [&str; 4] = ["libgomp.so", "libomp.so", "libiomp5.so", "libscorep_"];
    let file = Path::new(&code.binary.path).file_name().unwrap_or_default().to_string_lossy();
    !RUNTIMES.iter().any(|start| file.starts_with(start))
}

impl Thread {
    #[inline]
    pub fn enter_construct(self, directive: &'static Directive, address: usize) {
        if let Some(region) = directive.at(address) {
            self.note_callers();
            self.append(Slot::new(Kind::EnterConstruct, region.index(), directive.class as usize));
        }
    }

    /// Leaves the current task's innermost construct of `class`, if it has one.
    #[inline]
    pub fn leave_construct(self, class: Class) {
        self.append(Slot::new(Kind::LeaveConstruct, 0, class as usize));
    }

    /// Like [`Self::leave_construct`], at the time of the event before.
    #[inline]
    pub fn leave_construct_at_once(self, class: Class) {
        self.append_at(0, Slot::new(Kind::LeaveConstruct, 0, class as usize));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_comes_back_from_its_slot() {
        for class in Class::ALL {
            assert!(Class::of(Slot::new(Kind::LeaveConstruct, 0, class as usize)) == class);
        }
    }
}
