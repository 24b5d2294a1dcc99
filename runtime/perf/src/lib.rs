//! The kernel's perf events, for counters and sampling alike: what a name of `perf list` or a
//! PAPI preset stands for, how it is opened with the rights that the user has, and why it could
//! not be, in words for a message.

mod names;
mod open;

pub use names::Event;
pub use open::{Opened, Refusal, open};
pub use perf_event_open_sys::bindings::{self, perf_event_attr as Attributes};
pub use perf_event_open_sys::ioctls;
