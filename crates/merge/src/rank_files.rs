//! Directories that hold one file for each rank.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use scorep_model::Part;

pub fn path(directory: &Path, part: &Part, extension: &str) -> PathBuf {
    directory.join(format!("{}.{extension}", part.process.rank.unwrap_or(0)))
}

/// By rank. Leaves out copies and files that are still being written.
pub fn list(directory: &Path, extension: &str) -> io::Result<Vec<PathBuf>> {
    let entries = match fs::read_dir(directory) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut found = BTreeMap::new();
    for entry in entries {
        let path = entry?.path();
        let rank = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u32>().ok());
        if let Some(rank) = rank.filter(|_| path.extension() == Some(extension.as_ref())) {
            found.insert(rank, path);
        }
    }
    Ok(found.into_values().collect())
}
