//! Instrumented functions: which one an address means, and whether it is recorded.

pub(crate) mod executable;
mod function;
mod object;
mod origin;
mod patch;
mod portable;
mod sampled;
mod selection;
mod table;
mod throttle;

pub(crate) use function::{Function, Probe, State};
pub use object::Instrumentation;
pub use origin::CallSite;
pub use patch::write_code;
pub use portable::{ignores_entry, ignores_return};
pub(crate) use sampled::Resolver;
pub(crate) use table::{announce_objects, at_entry, throttled_regions, update_objects};
pub use table::{
    define_region_at, excludes_library_call, excludes_region, excludes_user_region,
    note_loaded_objects, on_new_objects, register_object, unregister_object,
};
pub(crate) use throttle::{Heat, settle_returns, throttle};
