//! Call paths from the machine's stack: at samples, and wherever an adapter enters a region.
//!
//! An [`Unwinder`] walks stacks and makes the interrupts. A thread puts each stack into its own
//! ring, as bare addresses. Whoever holds the location's lock names them, and applies them between
//! the events of the log. So the signal handler needs neither a lock nor memory.

mod collector;
pub(crate) mod estimate;
mod objects;
mod post;
pub(crate) mod ring;

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use otf2::InterruptGeneratorRef;
use scorep_config::Settings;
use scorep_model::{Definition, InterruptGenerator, ValueType};

pub(crate) use self::collector::{thread_begins, thread_ends};
pub use self::objects::{around_unloading, generation};
pub use self::post::take_sample;
pub(crate) use self::post::{Post, SamplesHeld};
pub use self::ring::{StackFrame, StackWriter};
use crate::metrics::StaticMetric;
use crate::{snapshot, trace};

/// glibc keeps this one for `setuid`, and lets no program block it, wait for it or handle it.
pub const SAMPLE_SIGNAL: libc::c_int = 33;

pub(crate) static HITS: StaticMetric =
    StaticMetric::new("hits", "Number of samples", "occ", ValueType::Count);

pub trait Unwinder: Send + Sync {
    /// What triggers samples, if anything does.
    fn generator(&self) -> Option<InterruptGenerator>;
    /// Starts the calling thread's interrupts. Dropping the walker ends them.
    fn attach(&self) -> Box<dyn Walker>;
}

/// Walks the stack of the thread that made it, without a lock, an allocation, a fault or a change
/// of `errno`.
pub trait Walker: Send {
    /// Starts where a signal found the thread, or else at the caller.
    fn walk(&mut self, from: Option<&libc::ucontext_t>, stack: &mut StackWriter) -> Walk;
}

#[derive(Clone, Copy, Default)]
pub struct Walk {
    /// It reached the thread's first frame.
    pub is_complete: bool,
    /// It passed code that the walker did not remember.
    pub met_new_code: bool,
}

/// The error is a bad setting, with cause and remedy.
pub type Factory = fn(&Settings) -> Result<Box<dyn Unwinder>, String>;

static FACTORY: OnceLock<Factory> = OnceLock::new();
static UNWINDER: OnceLock<Box<dyn Unwinder>> = OnceLock::new();
static IS_ON: AtomicBool = AtomicBool::new(false);
static GENERATOR: OnceLock<InterruptGeneratorRef> = OnceLock::new();

/// Must precede [`crate::start`].
pub fn provide(factory: Factory) {
    FACTORY.get_or_init(|| factory);
}

#[inline(always)]
pub fn is_on() -> bool {
    IS_ON.load(Relaxed)
}

/// `None` if no samples are taken.
pub(crate) fn generator() -> Option<InterruptGeneratorRef> {
    GENERATOR.get().copied()
}

pub(crate) fn begin(settings: &Settings) -> Result<(), String> {
    let is_wanted = settings.enable_unwinding && settings.records_anything();
    let Some(factory) = FACTORY.get().filter(|_| is_wanted) else { return Ok(()) };
    let unwinder = factory(settings)?;
    if let Some(generator) = unwinder.generator() {
        let id = trace::define(Definition::InterruptGenerator(generator));
        GENERATOR.get_or_init(|| InterruptGeneratorRef(id.0));
        collector::keep_clear_of_forks();
    }
    UNWINDER.get_or_init(|| unwinder);
    // Tools look for the metric to learn that a run unwound, so it exists without any sample.
    HITS.amount(0);
    objects::refresh();
    snapshot::before_results(objects::refresh);
    IS_ON.store(true, Relaxed);
    Ok(())
}
