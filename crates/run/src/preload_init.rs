//! `scorep-preload-init`: a start-up library beside the application, and an `LD_PRELOAD` with it.

use std::ffi::{OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{self, Path, PathBuf};
use std::{fs, io};

use anyhow::{Result, anyhow, ensure};

use crate::{binary, preload_list};

const DIRECTORY: &str = ".scorep_preload";
const START_UP: &str = "lib/libscorep_constructor.so";

pub struct Prepared {
    /// The value for `LD_PRELOAD`.
    pub value: OsString,
    /// A shell script that removes the files.
    pub clean_script: PathBuf,
}

/// What to ask `scorep-config` for the libraries. The user's flags come last, and so win.
pub fn question(application: Option<&Path>, flags: Vec<OsString>) -> Vec<OsString> {
    let mpp = if application.is_some_and(binary::calls_mpi) { "--mpp=mpi" } else { "--mpp=none" };
    let is_given = |start: &str| flags.iter().any(|it| it.as_bytes().starts_with(start.as_bytes()));
    let defaults = [("--mpp=", mpp), ("--thread=", "--thread=pthread")];
    let defaults = defaults.into_iter().filter(|(start, _)| !is_given(start)).map(|(_, flag)| flag);
    let ours: Vec<_> = ["--preload-libs", "--nocompiler"].into_iter().chain(defaults).collect();
    ours.into_iter().map(OsString::from).chain(flags).collect()
}

/// `libraries` is the answer to [`question`].
pub fn prepare(
    application: Option<&Path>,
    place: Option<&Path>,
    libraries: &OsStr,
    prefix: &Path,
) -> Result<Prepared> {
    application.map_or(Ok(()), binary::check)?;
    let place = place.or(application.and_then(Path::parent)).unwrap_or(Path::new(""));
    let directory = path::absolute(place.join(DIRECTORY))?;
    let unknown = OsString::from(format!("unknown_{}", std::process::id()));
    let mut name = application.and_then(Path::file_name).map_or(unknown, OsString::from);
    name.push(".so");
    let library = directory.join(name);

    let start_up = prefix.join(START_UP);
    let listed = libraries.as_bytes().trim_ascii().split(|&byte| byte == b' ');
    let listed = listed.map(|path| PathBuf::from(OsStr::from_bytes(path)));
    let all = [library.clone()].into_iter().chain(listed.filter(|path| *path != start_up));
    let value = preload_list::before_the_users(all.collect())?;

    let clean_script = library.with_extension("clean");
    write_files(&directory, &library, &start_up, &clean_script).map_err(|cause| {
        anyhow!(
            "cannot write to '{}'\n  cause: {cause}\n  \
             help: after the application, name a writable directory that the compute nodes see",
            directory.display()
        )
    })?;
    Ok(Prepared { value, clean_script })
}

fn write_files(directory: &Path, library: &Path, start_up: &Path, script: &Path) -> io::Result<()> {
    let unless_it_exists = |outcome: io::Result<()>| match outcome {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        other => other,
    };
    unless_it_exists(fs::create_dir(directory))?;
    // A link, so that preparing again cannot change a file under a running program.
    if fs::read_link(library).ok().as_deref() != Some(start_up) {
        fs::remove_file(library).ok();
        unless_it_exists(std::os::unix::fs::symlink(start_up, library))?;
    }
    let command = std::env::current_exe()?;
    let words = [command.to_string_lossy(), "--clean".into(), library.to_string_lossy()];
    fs::write(script, shell_words::join(words) + "\n")
}

/// Removes what [`prepare`] wrote. `file` is one of those files, with any extension.
pub fn clean(file: &Path) -> Result<()> {
    let file = path::absolute(file)?;
    ensure!(
        file.parent().is_some_and(|parent| parent.ends_with(DIRECTORY)),
        "cannot clean '{}'\n  cause: it is not in a directory named {DIRECTORY}\n  \
         help: run the application's .clean script in that directory",
        file.display()
    );
    for path in ["so", "clean"].map(|extension| file.with_extension(extension)) {
        if let Err(cause) = fs::remove_file(&path)
            && cause.kind() != io::ErrorKind::NotFound
        {
            return Err(anyhow!("cannot remove '{}'\n  cause: {cause}", path.display()));
        }
    }
    Ok(())
}
