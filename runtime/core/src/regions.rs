//! The regions that this process has met.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex};

use scorep_model::{Name, Paradigm, Place, Region, RegionId, Role, Source};

use crate::interner::Interner;
use crate::{contain, lock, remark};

pub(crate) static THREADS: StaticRegion =
    StaticRegion::new("THREADS", "THREADS", Paradigm::Pthread, Role::Artificial);
pub(crate) static TASKS: StaticRegion =
    StaticRegion::new("TASKS", "TASKS", Paradigm::OpenMp, Role::Artificial);
pub(crate) static COLLAPSE: StaticRegion =
    StaticRegion::new("COLLAPSE", "", Paradigm::User, Role::Unknown);
pub(crate) static MEASUREMENT_OFF: StaticRegion =
    StaticRegion::new("MEASUREMENT OFF", "", Paradigm::User, Role::Artificial);

static TABLE: LazyLock<Mutex<Interner<Region>>> = LazyLock::new(Mutex::default);

/// Gives equal regions the same id. Call it within [`contain`].
pub fn define(region: Region) -> RegionId {
    RegionId(lock(&TABLE).number(region))
}

pub(crate) fn get(id: RegionId) -> Region {
    lock(&TABLE).items[id.index()].clone()
}

pub(crate) fn is_sampled(id: RegionId) -> bool {
    lock(&TABLE).items[id.index()].paradigm == Paradigm::Sampling
}

/// Stands for one visit of any dynamic region.
pub(crate) fn instance(number: u32) -> RegionId {
    define(Region {
        name: Name::Given(format!("instance={number}")),
        place: Place::Source(Source::default()),
        paradigm: Paradigm::User,
        role: Role::Unknown,
    })
}

/// A [`remark`] that names the region, if it has a name yet.
pub(crate) fn remark_on(id: RegionId, text: &str) {
    match get(id).name {
        Name::Given(name) | Name::Function { name, .. } | Name::Symbol(name) => {
            remark(text, Some(&name))
        }
        Name::Construct(_) => remark(text, None),
    }
}

/// Replaces a region with a better-described form of itself.
pub(crate) fn refine(id: RegionId, region: Region) {
    lock(&TABLE).items[id.index()] = region;
}

pub(crate) fn all() -> Vec<Region> {
    lock(&TABLE).items.clone()
}

/// Holds a region from its first use on. It may lie in a table of C, as a `uint32_t` of zero.
#[repr(transparent)]
pub struct RegionCell(AtomicU32);

impl RegionCell {
    /// `None` after a panic. Threads that race to define the region get the same id.
    #[inline]
    pub fn get(&self, describe: impl FnOnce() -> Region) -> Option<RegionId> {
        const _: () = assert!(RegionId::PROGRAM.0 == 0, "no cell holds that region");
        match self.0.load(Relaxed) {
            0 => self.fill(describe),
            id => Some(RegionId(id)),
        }
    }

    #[cold]
    #[inline(never)]
    fn fill(&self, describe: impl FnOnce() -> Region) -> Option<RegionId> {
        contain(|| define(describe())).inspect(|id| self.0.store(id.0, Relaxed))
    }
}

/// A region without a place in the source. `label` stands for its file.
pub fn labelled(name: impl Into<String>, label: &str, paradigm: Paradigm, role: Role) -> Region {
    let (name, place) = (Name::Given(name.into()), Place::Source(Source::file(label)));
    Region { name, place, paradigm, role }
}

/// A region that an adapter knows at compile time, and that is defined on first use.
pub struct StaticRegion {
    name: &'static str,
    file: &'static str,
    paradigm: Paradigm,
    role: Role,
    id: RegionCell,
}

impl StaticRegion {
    pub const fn new(
        name: &'static str,
        file: &'static str,
        paradigm: Paradigm,
        role: Role,
    ) -> Self {
        Self { name, file, paradigm, role, id: RegionCell(AtomicU32::new(0)) }
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    #[inline]
    pub fn id(&self) -> RegionId {
        let describe = || labelled(self.name, self.file, self.paradigm, self.role);
        self.id.get(describe).unwrap_or(RegionId::PROGRAM)
    }
}
