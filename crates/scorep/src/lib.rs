//! What the scorep commands share. Each command, in `src/bin`, only parses, calls a library and
//! prints.

#![forbid(unsafe_code)]

/// The release of Score-P whose interfaces the commands follow. Site checks and language bindings
/// parse it, and need exactly one digit on each side of the dot.
pub const COMPATIBLE_VERSION: &str = "9.0";

/// The answer to `--version`.
pub fn version_line() -> String {
    format!(
        "Score-P {COMPATIBLE_VERSION} compatible: scorep-rs {}, an independent implementation",
        env!("CARGO_PKG_VERSION")
    )
}
