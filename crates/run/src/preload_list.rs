//! The value of `LD_PRELOAD`.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub const VARIABLE: &str = "LD_PRELOAD";

/// `libraries`, and then whatever the user preloads.
pub fn before_the_users(libraries: Vec<PathBuf>) -> Result<OsString> {
    for library in &libraries {
        ensure!(
            !library.as_os_str().as_encoded_bytes().iter().any(|byte| b" :".contains(byte)),
            "cannot preload '{}'\n  cause: the loader splits {VARIABLE} at blanks and colons\n  \
             help: use a directory whose path has neither",
            library.display()
        );
    }
    let users = std::env::var_os(VARIABLE).filter(|value| !value.is_empty());
    let entries: Vec<_> = libraries.into_iter().map(PathBuf::into_os_string).chain(users).collect();
    Ok(entries.join(OsStr::new(":")))
}
