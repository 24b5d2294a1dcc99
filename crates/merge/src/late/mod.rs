//! Late parts: what a process did after the profile was written.

mod open;
mod store;
mod sum;

use std::path::{Path, PathBuf};

pub use open::{OpenError, Opened, open_profile};
pub use store::write_late_part;

const PART_EXTENSION: &str = "part";

/// Named after the profile, so that other `.cubex` files beside it have no late parts.
fn late_directory(profile: &Path) -> PathBuf {
    profile.with_extension("late")
}
