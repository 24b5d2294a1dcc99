//! Adds to an installation what `cargo install`, which copies only executables, leaves out.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{env, fs};

use scorep_driver::wrapper;

use crate::cli::scout;

/// Makes the commands that cargo cannot build, since no crate's name may hold a `+` or a `.`, and
/// shows CMake its package.
/// Where that fails the installation is somebody else's, and is left alone.
pub fn complete_installation() {
    let executable = env::current_exe().unwrap_or_default();
    let Some(bin) = executable.parent().filter(|bin| bin.join(wrapper::MAKER).exists()) else {
        return;
    };
    let unbuilt = wrapper::COMPILERS.iter().filter(|name| name.contains('+'));
    for program in unbuilt.chain(wrapper::ARCHIVERS) {
        wrapper::create(program.as_ref(), None, bin).ok();
    }
    for variant in scout::VARIANTS.iter().filter(|_| bin.join(scout::NAME).exists()) {
        symlink(scout::NAME, bin.join(variant)).ok();
    }
    link_cmake_package(bin);
}

/// `find_package` looks into `lib/scorep/cmake` beside each `bin` on `PATH`.
fn link_cmake_package(bin: &Path) -> Option<()> {
    let own = bin.parent().filter(|_| bin.ends_with("bin"))?;
    if own.join("lib/cmake/ScoreP").exists() {
        return None;
    }
    let directory = own.join("lib/scorep");
    let unpacked = scorep_bundle::prefix().ok()?;
    let target = unpacked.strip_prefix(&directory).ok()?.join("lib/cmake/ScoreP");
    let link = directory.join("cmake");
    if fs::read_link(&link).is_ok_and(|old| old != target) {
        fs::remove_file(&link).ok();
    }
    symlink(target, link).ok()
}
