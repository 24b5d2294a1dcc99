//! Has the driver plan a made-up command, and keeps what it adds.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use scorep_driver::options::Options;
use scorep_driver::{Invocation, Plan, nvcc};

use crate::host::Language;

const RUNTIME: &str = "libscorep_measurement.so";

/// What a command that ends with `stage` (`-c` or `-E`) gains.
pub(super) fn for_source(
    options: &Options,
    compiler: &Invocation,
    language: Language,
    stage: &str,
    prefix: &Path,
) -> Result<Vec<OsString>> {
    let source = ["any.c", "any.cpp", "any.F90"][language as usize];
    let plan = plan(options, compiler, &[stage, source], prefix)?;
    // nvcc's pass for the device needs these too.
    let is_for_preprocessor = |flag: &OsString| matches!(flag.as_bytes(), [b'-', b'I' | b'D', ..]);
    let (headers, others): (Vec<_>, _) = plan.added.into_iter().partition(is_for_preprocessor);
    Ok([respelled(others, plan.is_nvcc)?, headers].concat())
}

/// What a link gains, respelled with `-L`, `-l` and `-Wl`: the language bindings drop other words.
pub(super) struct Link {
    /// In the order of linking.
    files: Vec<PathBuf>,
    linker_flags: Vec<OsString>,
    library_directory: PathBuf,
    is_nvcc: bool,
}

impl Link {
    pub fn new(options: &Options, compiler: &Invocation, prefix: &Path) -> Result<Self> {
        let (mut files, mut linker_flags) = (Vec::new(), Vec::new());
        let Plan { added, is_nvcc, .. } = plan(options, compiler, &["/dev/null/any.o"], prefix)?;
        let mut words = added.into_iter();
        // The other words are one compiler's probe flags, which only `-flto` needs.
        while let Some(word) = words.next() {
            if word == "-Xlinker" {
                match words.next() {
                    Some(file) if Path::new(&file).is_absolute() => files.push(file.into()),
                    flag => linker_flags.extend(flag.iter().flat_map(|flag| to_linker(flag))),
                }
            } else if word.as_bytes().starts_with(b"-Wl,") && !sets_state(&word) {
                linker_flags.push(word);
            }
        }
        Ok(Self { files, linker_flags, library_directory: prefix.join("lib"), is_nvcc })
    }

    /// The directories are searched in the files' order, so an adapter's empty twin is found first.
    pub fn flags(&self) -> Result<Vec<OsString>> {
        let mut flags = Vec::new();
        for directory in self.files.iter().filter_map(|file| file.parent()) {
            let flag = joined("-L", directory);
            if !flags.contains(&flag) {
                flags.push(flag);
            }
        }
        respelled([flags, self.linker_flags.clone()].concat(), self.is_nvcc)
    }

    /// No code refers to the twins, so `--as-needed` must not apply to them.
    pub fn libraries(&self, events: bool, management: bool) -> Result<Vec<OsString>> {
        let wanted = |name: &&OsStr| if *name == RUNTIME { management } else { events };
        let names = self.names().filter(wanted).map(|name| match library_name(name) {
            Some(library) => joined("-l", library),
            None => joined("-l:", name),
        });
        let before = ["-Wl,--push-state,--no-as-needed".into()];
        let words = before.into_iter().chain(names).chain(["-Wl,--pop-state".into()]);
        respelled(words.collect(), self.is_nvcc)
    }

    pub fn preload_list(&self) -> Result<OsString> {
        ensure!(
            !self.library_directory.as_os_str().as_bytes().contains(&b' '),
            "the libraries in '{}' cannot be preloaded\n  cause: the loader splits LD_PRELOAD at \
             blanks\n  help: install scorep under a path without them",
            self.library_directory.display()
        );
        let libraries = self.names().filter(|name| library_name(name).is_some());
        let paths = libraries.map(|name| self.library_directory.join(name).into_os_string());
        Ok(paths.collect::<Vec<_>>().join(OsStr::new(" ")))
    }

    fn names(&self) -> impl Iterator<Item = &OsStr> {
        self.files.iter().filter_map(|file| file.file_name())
    }
}

fn plan(
    options: &Options,
    compiler: &Invocation,
    arguments: &[&str],
    prefix: &Path,
) -> Result<Plan> {
    let mut command = compiler.clone();
    command.arguments.extend(arguments.iter().map(OsString::from));
    Ok(scorep_driver::plan(options, &command, prefix)?)
}

fn respelled(words: Vec<OsString>, is_nvcc: bool) -> Result<Vec<OsString>> {
    Ok(if is_nvcc { nvcc::in_order(&words)? } else { words })
}

fn sets_state(flag: &OsStr) -> bool {
    flag.to_str().is_some_and(|flag| flag.contains("--push-state") || flag.contains("--pop-state"))
}

fn to_linker(flag: &OsStr) -> Vec<OsString> {
    if flag.as_bytes().contains(&b',') {
        return vec!["-Xlinker".into(), flag.into()];
    }
    match flag.as_bytes().strip_prefix(b"-rpath=") {
        Some(directory) => vec![joined("-Wl,-rpath,", OsStr::from_bytes(directory))],
        None => vec![joined("-Wl,", flag)],
    }
}

/// `m` for `libm.so`.
fn library_name(file: &OsStr) -> Option<&str> {
    file.to_str()?.strip_prefix("lib")?.strip_suffix(".so")
}

fn joined(flag: &str, value: impl AsRef<OsStr>) -> OsString {
    [OsStr::new(flag), value.as_ref()].join(OsStr::new(""))
}
