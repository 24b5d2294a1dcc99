//! The hooks that instrumented functions call, and the registration that connects them. Every
//! instrumented executable and library holds a copy of `runtime/stubs/object.S`. Its probes jump
//! through pointers that stay null, and do nothing, until its constructor has registered here.

mod portable;
mod registration;

#[cfg_attr(target_arch = "x86_64", path = "x86_64/mod.rs")]
#[cfg_attr(target_arch = "aarch64", path = "aarch64.rs")]
mod arch;
