//! Opens a profile with its late parts folded in.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use cubex::Profile;
use scorep_model::{Alone, Part};

use super::sum::{SumError, write_sum};
use super::{PART_EXTENSION, late_directory};
use crate::{RecoverError, recover_if_stale, write_parts};

pub struct Opened {
    pub profile: Profile,
    /// How many processes added what they did after `MPI_Finalize`.
    pub late_parts: usize,
}

impl Opened {
    /// Why the profile does not cover a whole run, if it does not. Tools must pass that on.
    pub fn partial(&self) -> Option<&str> {
        let mut attributes = self.profile.definitions().attributes.iter();
        attributes.find(|it| it.key == cubex::PARTIAL_ATTRIBUTE).map(|it| it.value.as_str())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error(transparent)]
    Profile(cubex::ReadError),
    #[error("its run has not ended normally, and recovery failed: {0}")]
    Recovery(RecoverError),
    #[error("its late part '{}' is unreadable: {cause}", path.display())]
    LatePart { path: PathBuf, cause: scorep_model::ReadError },
    #[error("its late parts in '{}' cannot be added: {cause}", directory.display())]
    Fold { directory: PathBuf, cause: Box<dyn std::error::Error + Send + Sync> },
}

/// First recovers an unfinished run. Late parts change no stored file: the sum goes to a temporary
/// one that lasts as long as it is open.
pub fn open_profile(path: &Path) -> Result<Opened, OpenError> {
    recover_if_stale(path).map_err(OpenError::Recovery)?;
    let stored = Profile::open(path).map_err(OpenError::Profile)?;
    let directory = late_directory(path);
    let unfolded = |cause| OpenError::Fold { directory: directory.clone(), cause };
    let paths = list_parts(&directory).map_err(|cause| unfolded(cause.into()))?;
    let parts = paths.into_iter().map(read_part).collect::<Result<Vec<_>, _>>()?;
    let late_parts = parts.len();
    let profile = match late_parts {
        0 => stored,
        _ => fold(&stored, parts).map_err(|cause| unfolded(cause.into()))?,
    };
    Ok(Opened { profile, late_parts })
}

fn list_parts(directory: &Path) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(directory) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    // Leaves out copies and files that are still being written.
    paths.retain(|path| {
        let is_rank = |stem: &str| stem.parse::<u32>().is_ok();
        path.extension() == Some(PART_EXTENSION.as_ref())
            && path.file_stem().and_then(|stem| stem.to_str()).is_some_and(is_rank)
    });
    Ok(paths)
}

fn read_part(path: PathBuf) -> Result<Part, OpenError> {
    File::open(&path)
        .map_err(Into::into)
        .and_then(Part::read_from)
        .map_err(|cause| OpenError::LatePart { path, cause })
}

fn fold(stored: &Profile, mut parts: Vec<Part>) -> Result<Profile, SumError> {
    parts.sort_by_key(|part| part.process.rank);
    let scratch = tempfile::tempdir()?;
    let [late, sum] = ["late.cubex", "sum.cubex"].map(|name| scratch.path().join(name));
    write_parts(&parts, &mut Alone, &late)?;
    write_sum(stored, &Profile::open(&late)?, File::create(&sum)?)?;
    Ok(Profile::open(&sum)?)
}
