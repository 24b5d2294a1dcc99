//! Merges the checkpoints of a job that has not reached its own merge.
//!
//! The results are built aside and then moved in, so the job may still be running.

mod events;
pub mod partial;
mod survey;

use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use otf2::ArchivePaths;
use scorep_model::{Alone, Checkpoint};

use self::partial::Partial;
use self::survey::Survey;
use crate::parts::Spool;
use crate::{Error, Merge, Unfinished};

const ANCHOR: &str = "traces.otf2";

pub enum Recovery {
    /// The job wrote its results itself, and nothing was changed.
    Complete,
    Partial(Box<Partial>),
}

#[derive(Debug, thiserror::Error)]
pub enum RecoverError {
    #[error("cannot read '{}': {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error("it holds neither results nor a checkpoint")]
    Nothing,
    #[error("none of its checkpoints is readable; {0}")]
    Unreadable(String),
    #[error(transparent)]
    Merge(#[from] Error),
}

pub fn recover(experiment: &Path) -> Result<Recovery, RecoverError> {
    let unfinished = Unfinished::of(experiment);
    let outcome = merge_checkpoints(experiment, &unfinished);
    // A job that ends meanwhile takes its files away.
    if outcome.is_err() && is_complete(experiment) { Ok(Recovery::Complete) } else { outcome }
}

/// Recovers the experiment that `result` is a file of, unless there is no newer checkpoint.
pub fn recover_if_stale(result: &Path) -> Result<(), RecoverError> {
    let experiment = result.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let paths = Unfinished::of(experiment).checkpoints().unwrap_or_default();
    let is_current = |partial: Partial| {
        partial.fingerprint == fingerprint(&paths)
            && partial.files.iter().all(|name| experiment.join(name).exists())
    };
    if paths.is_empty() || Partial::read(experiment).is_some_and(is_current) {
        return Ok(());
    }
    // What is there is better than nothing, as in a directory that we may not write to.
    recover(experiment).map(drop).or_else(|error| if result.exists() { Ok(()) } else { Err(error) })
}

fn is_complete(experiment: &Path) -> bool {
    let is_result =
        |path: PathBuf| path.extension().is_some_and(|it| it == "cubex" || it == "otf2");
    let mut entries = fs::read_dir(experiment).into_iter().flatten().flatten();
    !experiment.join(partial::FILE_NAME).exists() && entries.any(|entry| is_result(entry.path()))
}

/// Changes whenever one of the checkpoints is replaced.
fn fingerprint(paths: &[PathBuf]) -> String {
    let mut hasher = DefaultHasher::new();
    for path in paths {
        let state = fs::metadata(path).ok().map(|it| (it.len(), it.modified().ok()));
        (path.file_name(), state).hash(&mut hasher);
    }
    format!("{:016x}", hasher.finish())
}

fn merge_checkpoints(experiment: &Path, unfinished: &Unfinished) -> Result<Recovery, RecoverError> {
    let unread = |cause| RecoverError::Read { path: experiment.into(), cause };
    let paths = fs::read_dir(experiment).and_then(|_| unfinished.checkpoints()).map_err(unread)?;
    let earlier = Partial::read(experiment);
    if paths.is_empty() {
        return earlier.map(|it| Recovery::Partial(it.into())).ok_or(RecoverError::Nothing);
    }
    let fingerprint = fingerprint(&paths);
    let staging = tempfile::Builder::new().prefix(".recovering-").tempdir_in(experiment);
    let staging = staging.map_err(|cause| Error::write(experiment, cause))?;
    let staging = staging.path();
    let (parts, survey) = load(&paths, experiment, staging)?;
    let first =
        survey.first().ok_or_else(|| RecoverError::Unreadable(survey.warnings[0].clone()))?;

    // A job that is killed in its own merge may have finished the profile, which must then stay.
    let is_wanted = |name: &str| {
        !experiment.join(name).exists()
            || experiment.join(partial::FILE_NAME).exists()
                && earlier.as_ref().is_none_or(|it| it.files.iter().any(|file| file == name))
    };
    let is_plain = |name: &&str| Path::new(name).file_name() == Some(name.as_ref());
    let profile = first.profile_name.as_deref().filter(is_plain).filter(|name| is_wanted(name));
    let profile = profile.map(String::from);
    let anchor = first.has_trace.then_some(ANCHOR).filter(|name| is_wanted(name));
    let files: Vec<_> = profile.iter().cloned().chain(anchor.map(String::from)).collect();
    if files.is_empty() {
        return Ok(Recovery::Complete);
    }
    let partial = Partial { files, fingerprint, ..survey.describe() };

    let mut alone = Alone;
    let mut merge = Merge::begin(&parts, &mut alone)?.ok_or(RecoverError::Nothing)?;
    merge.partial = Some(partial.reason.clone());
    profile.iter().try_for_each(|name| merge.write_profile(&staging.join(name)))?;
    anchor.iter().try_for_each(|name| merge.write_trace(&staging.join(name)))?;

    let _lock = unfinished.lock(Duration::MAX);
    if unfinished.checkpoints().map_err(unread)?.is_empty() {
        return Ok(Recovery::Complete);
    }
    partial.write(experiment)?;
    let moved =
        profile.iter().try_for_each(|name| fs::rename(staging.join(name), experiment.join(name)));
    let moved = moved.and_then(|()| anchor.map_or(Ok(()), |_| move_trace(staging, experiment)));
    moved.map_err(|cause| Error::write(experiment, cause))?;
    Ok(Recovery::Partial(partial.into()))
}

/// Also builds each checkpoint's event files. Only one checkpoint is in memory at a time.
fn load(paths: &[PathBuf], experiment: &Path, staging: &Path) -> Result<(Spool, Survey), Error> {
    let (mut parts, mut survey) = (Spool::new(staging)?, Survey::default());
    for path in paths {
        match File::open(path).map_err(Into::into).and_then(Checkpoint::read_from) {
            Ok(mut checkpoint) if survey.wants(&checkpoint) => {
                events::complete(&mut checkpoint, experiment, staging, &mut survey.warnings)?;
                parts.add(&checkpoint.part)?;
                survey.add(checkpoint);
            }
            Ok(_) => {}
            Err(cause) => {
                survey.warnings.push(format!("'{}' is left out, as {cause}", path.display()))
            }
        }
    }
    Ok((parts, survey))
}

fn archive_in(directory: &Path) -> ArchivePaths {
    ArchivePaths::new(directory.join(ANCHOR))
}

/// The anchor goes first and comes last, so an archive that has one is whole.
fn move_trace(staging: &Path, experiment: &Path) -> io::Result<()> {
    let (from, to) = (archive_in(staging), archive_in(experiment));
    if to.anchor().exists() {
        fs::remove_file(to.anchor())?;
    }
    fs::create_dir_all(to.locations())?;
    for entry in fs::read_dir(from.locations())?.collect::<io::Result<Vec<_>>>()? {
        fs::rename(entry.path(), to.locations().join(entry.file_name()))?;
    }
    fs::rename(from.global_definitions(), to.global_definitions())?;
    fs::rename(from.anchor(), to.anchor())
}
