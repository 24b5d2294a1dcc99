//! Ranges: regions that the program may open in one function and close in another.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use scorep_model::RegionId;

use crate::containment::is_inside;
use crate::location::Location;
use crate::log::{Kind, Slot};
use crate::{Thread, contain, regions};

/// In the subject of a [`Kind::BeginRange`]: each visit gets a subtree of its own.
pub(crate) const DYNAMIC: usize = 1 << 32;

/// The text of a remark.
pub const NOT_OPEN: &str = "regions were ended that were not open on their thread";

/// The program's stack pointer just before it called an adapter. Frames below it are dead.
/// [`crate::with_caller_stack`] makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct CallerStack(usize);

impl CallerStack {
    pub(crate) fn address(self) -> usize {
        self.0
    }
}

/// The thread on which a range began.
#[derive(Clone, Copy)]
pub struct RangeOwner(&'static Location);

impl RangeOwner {
    /// Differs between threads that are alive together.
    pub fn number(self) -> u32 {
        self.0.index
    }
}

impl Thread {
    /// Opens a range. If the calling function returns first, the range goes on under its caller.
    #[inline(always)]
    pub fn begin_range(self, region: RegionId, stack: CallerStack) {
        self.note_callers();
        self.append(Slot::new(Kind::BeginRange, region.index(), stack.0));
    }

    /// Like [`Self::begin_range`]. Each visit of a dynamic range gets a subtree of its own.
    #[inline(always)]
    pub fn begin_user_range(self, region: RegionId, is_dynamic: bool, stack: CallerStack) {
        let subject = region.index() | if is_dynamic { DYNAMIC } else { 0 };
        self.note_callers();
        self.append(Slot::new(Kind::BeginRange, subject, stack.0));
    }

    /// Closes the calling thread's innermost range of `region`.
    #[inline(always)]
    pub fn end_range(self, region: RegionId, stack: CallerStack) {
        self.append(Slot::new(Kind::EndRange, region.index(), stack.0));
    }

    pub fn range_owner(self) -> RangeOwner {
        RangeOwner(self.log().location)
    }

    /// Like [`Self::end_range`], for a range that may have begun on another thread.
    pub fn end_range_of(self, owner: RangeOwner, region: RegionId, stack: CallerStack) {
        if owner.number() == self.range_owner().number() {
            self.end_range(region, stack);
        } else if !is_inside() {
            contain(|| owner.0.lock().end_range_from_outside(region));
        }
    }
}

static MAY_STAY_OPEN: AtomicBool = AtomicBool::new(false);

/// For a program that ends the measurement before its own end, and so within its regions.
pub fn excuse_open_ranges() {
    MAY_STAY_OPEN.store(true, Relaxed);
}

/// What keeps a range from being shown as the program made it.
#[derive(Clone, Copy)]
pub(crate) enum Flaw {
    Overlaps,
    EndsLate,
    NeverEnds,
    NotOpen,
}

impl Flaw {
    #[cold]
    pub fn remark(self, region: RegionId) {
        let text = match self {
            Self::Overlaps => "regions overlap, so the one that began later is shown in pieces",
            Self::NotOpen => NOT_OPEN,
            Self::EndsLate => {
                "regions that were closed inside a parallel region or library call last to its end"
            }
            Self::NeverEnds if MAY_STAY_OPEN.load(Relaxed) => return,
            Self::NeverEnds => {
                "regions were still open at the end of their thread or parallel region, and end there"
            }
        };
        regions::remark_on(region, text);
    }
}
