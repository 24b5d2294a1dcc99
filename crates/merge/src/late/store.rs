//! Writes a late part.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use scorep_model::Part;

use super::{PART_EXTENSION, late_directory};
use crate::naming::name_all;
use crate::{Error, atomic_file, rank_files, regions};

/// Stores `part`, which holds only what happened since `profile` was written, beside it.
pub fn write_late_part(profile: &Path, part: &Part) -> Result<(), Error> {
    regions::validate(part)?;
    let directory = late_directory(profile);
    match fs::create_dir(&directory) {
        Err(cause) if cause.kind() != ErrorKind::AlreadyExists => {
            return Err(Error::write(&directory, cause));
        }
        _ => {}
    }
    let path = rank_files::path(&directory, part, PART_EXTENSION);
    let part = with_names(part);
    atomic_file::write(&path, |file| part.write_to(file).map_err(|it| Error::write(&path, it)))
}

/// Regions must match the profile's even when the binaries are gone by the time it is read.
fn with_names(part: &Part) -> Part {
    let mut used: Vec<usize> = part.used_regions().map(|id| id.index()).collect();
    used.sort_unstable();
    used.dedup();
    let regions: Vec<_> = used.iter().map(|&index| part.regions[index].clone()).collect();
    let mut part = part.clone();
    for (index, named) in used.into_iter().zip(name_all(&regions)) {
        part.regions[index] = named.into();
    }
    part
}
