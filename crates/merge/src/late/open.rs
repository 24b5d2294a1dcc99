//! Opens a profile with its late parts folded in.

use std::fs::File;
use std::path::{Path, PathBuf};

use cubex::Profile;
use scorep_model::Part;

use super::sum::{SumError, write_sum};
use super::{PART_EXTENSION, late_directory};
use crate::parts::Spool;
use crate::{RecoverError, rank_files, recover_if_stale, write_parts};

pub struct Opened {
    pub profile: Profile,
    /// How many processes added what they did after `MPI_Finalize`.
    pub late_parts: usize,
}

impl Opened {
    /// Why the profile does not cover a whole run, if it does not. Tools must pass that on.
    pub fn partial(&self) -> Option<&str> {
        self.profile.definitions().attribute(cubex::PARTIAL_ATTRIBUTE)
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
    let unfolded =
        |cause: SumError| OpenError::Fold { directory: directory.clone(), cause: cause.into() };
    let paths = rank_files::list(&directory, PART_EXTENSION)
        .map_err(|cause| OpenError::Fold { directory: directory.clone(), cause: cause.into() })?;
    let late_parts = paths.len();
    if late_parts == 0 {
        return Ok(Opened { profile: stored, late_parts });
    }
    let scratch = tempfile::tempdir().map_err(|cause| unfolded(cause.into()))?;
    let mut parts = Spool::new(scratch.path()).map_err(|cause| unfolded(cause.into()))?;
    for path in paths {
        parts.add(&read_part(path)?).map_err(|cause| unfolded(cause.into()))?;
    }
    Ok(Opened { profile: fold(&stored, &parts, scratch.path()).map_err(unfolded)?, late_parts })
}

fn read_part(path: PathBuf) -> Result<Part, OpenError> {
    File::open(&path)
        .map_err(Into::into)
        .and_then(Part::read_from)
        .map_err(|cause| OpenError::LatePart { path, cause })
}

fn fold(stored: &Profile, parts: &Spool, scratch: &Path) -> Result<Profile, SumError> {
    let [late, sum] = ["late.cubex", "sum.cubex"].map(|name| scratch.join(name));
    write_parts(parts, &late)?;
    write_sum(stored, &Profile::open(&late)?, File::create(&sum)?)?;
    Ok(Profile::open(&sum)?)
}
