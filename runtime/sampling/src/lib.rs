//! Sampling and unwinding: what interrupts a thread, the signal handler, and the walk up a stack by
//! the unwind tables. It hands bare addresses to the core, which names them and builds the tree.

mod arch;
mod interrupts;
mod signal;
mod trigger;
mod walk;

use std::ffi::{c_int, c_void};
use std::sync::OnceLock;

use scorep_config::Settings;
use scorep_core::unwinding::{self, StackWriter, Unwinder, Walk, Walker};
use scorep_loader::Library;
use scorep_model::InterruptGenerator;

use interrupts::Interrupts;
use trigger::Trigger;
use walk::StackWalker;

/// Must run before the measurement starts.
pub extern "C" fn install() {
    unwinding::provide(start);
}

fn start(settings: &Settings) -> Result<Box<dyn Unwinder>, String> {
    let wanted = trigger::parse(&settings.sampling_events, &settings.sampling_sep)?;
    walk::initialise();
    Ok(Box::new(Sampling(wanted.and_then(interrupts::settle))))
}

struct Sampling(Option<Trigger>);

impl Unwinder for Sampling {
    fn generator(&self) -> Option<InterruptGenerator> {
        self.0.as_ref().map(|trigger| InterruptGenerator {
            name: trigger.name.clone(),
            period: trigger.period,
            is_clock: trigger.is_clock(),
        })
    }

    fn attach(&self) -> Box<dyn Walker> {
        let trigger = self.0.as_ref().filter(|_| signal::is_handled());
        let _interrupts = trigger.and_then(Interrupts::start);
        Box::new(SampledThread { walker: StackWalker::new(), _interrupts })
    }
}

struct SampledThread {
    walker: StackWalker,
    _interrupts: Option<Interrupts>,
}

impl Walker for SampledThread {
    fn walk(&mut self, from: Option<&libc::ucontext_t>, stack: &mut StackWriter) -> Walk {
        self.walker.walk(from, |frame| stack.push(frame))
    }
}

/// Does what libc's function does, once the samples in the library have their names.
///
/// # Safety
/// As for that function.
pub unsafe fn dlclose(handle: *mut c_void) -> c_int {
    type Real = unsafe extern "C" fn(*mut c_void) -> c_int;
    static REAL: OnceLock<Option<Real>> = OnceLock::new();
    // The look-up takes the loader's lock, whose holder may come here too, so nobody waits for it.
    let real = REAL.get().copied().unwrap_or_else(|| {
        // SAFETY: the symbol has that type.
        let found = unsafe { Library::NEXT.function(c"dlclose") }.ok();
        *REAL.get_or_init(|| found)
    });
    // SAFETY: the caller's contract.
    real.map_or(-1, |real| unwinding::around_unloading(|| unsafe { real(handle) }))
}
