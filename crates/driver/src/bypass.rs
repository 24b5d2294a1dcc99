//! Commands that must reach the plain program although they were given to `scorep`.

use std::env;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use crate::Invocation;

/// Set for all that `scorep` starts, so that only the outermost `scorep` or wrapper instruments.
pub(crate) const NESTED: &str = "SCOREP_WRAPPER_NESTED";

/// How the directories below `CMakeFiles` start in which CMake tests a compiler. The one named
/// after CMake's version holds the test that identifies it.
#[rustfmt::skip]
const CMAKE_TESTS: &[&str] = &[
    "CMakeScratch", "CMakeTmp", "CompilerId", "FortranCInterface", "_CMakeLTOTest-", "Check",
];

/// CMake puts a link launcher before these as well, with or without a target's name before them.
const ARCHIVERS: &[&str] = &["ar", "ranlib", "cmake"];

/// Why `command` is to run as it is, if it is.
pub fn reason(command: &Invocation) -> Option<&'static str> {
    if env::var_os(NESTED).is_some() {
        return Some("an outer scorep or wrapper has seen this command");
    }
    if is_archiver(&command.program) {
        return Some("it is not a compiler");
    }
    let directory = env::current_dir().unwrap_or_default();
    let output = command.arguments.windows(2).find(|pair| pair[0] == "-o");
    let output = output.map_or(Path::new(""), |pair| Path::new(&pair[1]));
    let is_test = is_cmake_test(&directory)
        || command.arguments.iter().any(|word| Path::new(word).ends_with("Modules/CMakeTestGNU.c"))
        || is_meson_test(&directory)
        || is_meson_test(output)
        || is_autoconf_test(command, &directory);
    is_test.then_some("a build system is testing the compiler")
}

/// Also `gcc-ar-12` and `x86_64-linux-gnu-ranlib`.
fn is_archiver(program: &OsStr) -> bool {
    let name = Path::new(program).file_name().unwrap_or_default().to_string_lossy();
    let last = name.rsplit('-').find(|part| !part.starts_with(|c: char| c.is_ascii_digit()));
    last.is_some_and(|last| ARCHIVERS.contains(&last))
}

fn is_cmake_test(directory: &Path) -> bool {
    let below = directory.iter().skip_while(|part| *part != "CMakeFiles").map(OsStr::as_bytes);
    let below: Vec<_> = below.filter(|part| !part[0].is_ascii_digit()).collect();
    below.windows(2).any(|pair| {
        pair[0] == b"CMakeFiles" && CMAKE_TESTS.iter().any(|it| pair[1].starts_with(it.as_bytes()))
    })
}

fn is_meson_test(path: &Path) -> bool {
    path.iter().any(|part| part == "meson-private")
}

/// `confdefs.h` exists while `configure` runs. Automake and libtool test in a directory below it.
fn is_autoconf_test(command: &Invocation, directory: &Path) -> bool {
    let is_test_file = |word: &OsStr| {
        Path::new(word).file_name().is_some_and(|name| name.as_bytes().starts_with(b"conftest"))
    };
    command.arguments.iter().any(|word| is_test_file(word))
        && directory.ancestors().take(2).any(|place| place.join("confdefs.h").exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_cmakes_own_directories_hold_tests() {
        for (directory, expected) in [
            ("/b/CMakeFiles/3.25.1/CompilerIdFortran", true),
            ("/b/CMakeFiles/CMakeScratch/TryCompile-a1", true),
            ("/b/sub/CMakeFiles/CMakeTmp", true),
            ("/b/CMakeFiles/_CMakeLTOTest-C/bin", true),
            ("/b/CMakeFiles/dependency-build", false),
            ("/b/Checkpoints", false),
        ] {
            assert_eq!(is_cmake_test(Path::new(directory)), expected, "{directory}");
        }
    }

    #[test]
    fn archivers_are_known_under_their_long_names() {
        for name in ["/usr/bin/ar", "gcc-ar-12", "x86_64-linux-gnu-ranlib"] {
            assert!(is_archiver(name.as_ref()), "{name}");
        }
        assert!(!is_archiver("armclang".as_ref()) && !is_archiver("gcc-12".as_ref()));
    }
}
