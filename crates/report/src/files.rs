//! Finds the files of an experiment.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fmt, fs, io};

use crate::Error;

/// In order of preference. Any other profile comes after them.
const PROFILES: [&str; 2] = ["profile.cubex", "summary.cubex"];
/// Only a run without a normal end leaves this directory.
const CHECKPOINTS: &str = "unfinished";
const TRACE: &str = "traces.otf2";
/// What analysers make of a trace. The trace itself says more.
const TRACE_RESULTS: [&str; 2] = ["scout.cubex", "trace.cubex"];

/// At least one of profile and trace is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Files {
    pub directory: PathBuf,
    pub profile: Option<PathBuf>,
    /// The `.otf2` anchor file.
    pub trace: Option<PathBuf>,
    is_one_file: bool,
}

impl Files {
    /// A file stands for itself alone. A directory stands for its results or, if it has none, for
    /// the newest experiment in it. Without a path that is the working directory's newest. The
    /// results of an unfinished run are recovered first.
    pub fn find(path: Option<&Path>) -> Result<Self, Error> {
        let start = path.unwrap_or(Path::new("."));
        let unread = |cause| Error::Path { path: start.into(), cause };
        if !start.is_dir() {
            recover(start)?;
            return start.metadata().map(|_| Self::of_file(start)).map_err(unread);
        }
        let own = last_result(start).map_err(unread)?;
        let mut candidates = Vec::from_iter(own.map(|time| (time, start.to_owned())));
        if own.is_none() || path.is_none() {
            for entry in fs::read_dir(start).map_err(unread)?.flatten() {
                let inner = path.map_or_else(|| entry.file_name().into(), |_| entry.path());
                candidates.extend(last_result(&inner).ok().flatten().map(|time| (time, inner)));
            }
        }
        let (_, directory) =
            candidates.into_iter().max().ok_or_else(|| Error::NoExperiment(start.into()))?;
        Self::of_directory(directory)
    }

    fn of_file(path: &Path) -> Self {
        let directory = path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        let is_trace = has_extension(path, "otf2");
        Self {
            directory: directory.into(),
            profile: (!is_trace).then(|| path.into()),
            trace: is_trace.then(|| path.into()),
            is_one_file: true,
        }
    }

    fn of_directory(directory: PathBuf) -> Result<Self, Error> {
        let list =
            || results(&directory).map_err(|cause| Error::Path { path: directory.clone(), cause });
        recover(list()?.first().unwrap_or(&directory.join(PROFILES[0])))?;
        let results = list()?;
        let is_named = |path: &Path, names: &[&str]| names.iter().any(|name| path.ends_with(name));
        let best = |extension, favourites: &[&str], shunned: &[&str]| {
            let found = results.iter().filter(|it| has_extension(it, extension));
            let favourite = |path: &Path| favourites.iter().rev().position(|it| path.ends_with(it));
            let found = found.filter(|it| !is_named(it, shunned));
            found.max_by_key(|path| (favourite(path), modified(path), *path)).cloned()
        };
        let trace = best("otf2", &[TRACE], &[]);
        let profile = best("cubex", &PROFILES, if trace.is_some() { &TRACE_RESULTS } else { &[] });
        if profile.is_none() && trace.is_none() {
            return Err(Error::NoExperiment(directory));
        }
        Ok(Self { directory, profile, trace, is_one_file: false })
    }
}

/// The directory, or the one file that was asked for.
impl fmt::Display for Files {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let file = self.profile.as_ref().or(self.trace.as_ref()).filter(|_| self.is_one_file);
        file.unwrap_or(&self.directory).display().fmt(out)
    }
}

fn recover(result: &Path) -> Result<(), Error> {
    scorep_merge::recover_if_stale(result)
        .map_err(|cause| Error::Recovery { path: result.with_file_name(""), cause })
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension))
}

pub(crate) fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().and_then(|it| it.modified()).ok()
}

fn results(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = fs::read_dir(directory)?.flatten().map(|entry| entry.path());
    Ok(paths.filter(|it| has_extension(it, "cubex") || has_extension(it, "otf2")).collect())
}

/// When the run last wrote here. What tools wrote since does not make an experiment newer.
fn last_result(directory: &Path) -> io::Result<Option<SystemTime>> {
    let results = results(directory)?;
    let last_checkpoint = modified(&directory.join(CHECKPOINTS));
    Ok(last_checkpoint.or_else(|| results.iter().filter_map(|it| modified(it)).min()))
}
