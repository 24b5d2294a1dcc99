//! Names and makes the directory. Nothing is ever deleted, and no two runs share one.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::clock;

/// How often to try again when other runs keep taking a name first.
const ATTEMPTS: usize = 1000;
const SET_A_PATH: &str = "set SCOREP_EXPERIMENT_DIRECTORY to a writable path that all ranks share";

pub fn create_unnamed(parent: &Path) -> Result<PathBuf, String> {
    with_retries(|| {
        let path = parent.join(format!("scorep-{}", stamp(SystemTime::now())));
        make(&path).map(|()| path)
    })
    .map_err(|cause| refusal(&parent.join("scorep-..."), cause, SET_A_PATH))
}

pub fn create_named(path: &Path, may_move_aside: bool) -> Result<PathBuf, String> {
    // Drops a final slash or dot, which would put the old directory's new name inside it.
    let path: PathBuf = path.components().collect();
    if path.exists() && !path.is_dir() {
        return Err(refusal(
            &path,
            "a file of that name exists",
            "give SCOREP_EXPERIMENT_DIRECTORY another name",
        ));
    }
    if let (Ok(named), Ok(working)) = (path.canonicalize(), std::env::current_dir())
        && working.starts_with(named)
    {
        let help = "name a new directory, such as SCOREP_EXPERIMENT_DIRECTORY=scorep-run1";
        return Err(refusal(
            &path,
            "the program runs in it, and an existing one would be moved aside",
            help,
        ));
    }
    let made = if may_move_aside {
        with_retries(|| move_aside(&path).and_then(|()| make(&path)))
    } else {
        make(&path)
    };
    made.map_err(|cause| match cause.kind() {
        ErrorKind::AlreadyExists if !may_move_aside => refusal(
            &path,
            "it exists, and SCOREP_OVERWRITE_EXPERIMENT_DIRECTORY is off",
            "choose another name, or switch that variable on to have the old directory renamed",
        ),
        ErrorKind::NotFound => {
            let help = "create the parent first, or change SCOREP_EXPERIMENT_DIRECTORY";
            refusal(&path, "its parent directory does not exist", help)
        }
        _ => refusal(&path, cause, SET_A_PATH),
    })?;
    Ok(path)
}

pub fn make(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o755).create(path)
}

fn move_aside(path: &Path) -> io::Result<()> {
    let moved = fs::symlink_metadata(path).and_then(|old| {
        let mut aside = path.as_os_str().to_owned();
        aside.push(format!("-{}", stamp(old.modified()?)));
        fs::rename(path, aside)
    });
    moved.or_else(|cause| if cause.kind() == ErrorKind::NotFound { Ok(()) } else { Err(cause) })
}

fn with_retries<T>(attempt: impl Fn() -> io::Result<T>) -> io::Result<T> {
    let is_taken = |outcome: &io::Result<T>| {
        outcome.as_ref().is_err_and(|cause| cause.kind() == ErrorKind::AlreadyExists)
    };
    (1..ATTEMPTS).map(|_| attempt()).find(|outcome| !is_taken(outcome)).unwrap_or_else(attempt)
}

fn refusal(path: &Path, cause: impl std::fmt::Display, help: &str) -> String {
    format!(
        "cannot create the experiment directory '{}'\n  cause: {cause}\n  help: {help}",
        path.display()
    )
}

/// `YYYYMMDD_HHMM_<ticks>` in local time. libc's `localtime_r` reads `TZ` only once, and so would
/// ignore a program that sets it later.
fn stamp(time: SystemTime) -> String {
    let zone = std::env::var("TZ")
        .map_or_else(|_| tz::TimeZone::local(), |name| tz::TimeZone::from_posix_tz(&name));
    let zone = zone.unwrap_or_else(|_| tz::TimeZone::utc());
    let seconds = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs() as i64;
    let minute = tz::DateTime::from_timespec(seconds, 0, zone.as_ref()).map_or_else(
        |_| "00000000_0000".into(),
        |at| {
            format!(
                "{:04}{:02}{:02}_{:02}{:02}",
                at.year(),
                at.month(),
                at.month_day(),
                at.hour(),
                at.minute()
            )
        },
    );
    format!("{minute}_{}", clock::now())
}
