//! Builds whole event files: the full chunks that the job has written, then a checkpoint's tail.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use otf2::LocationRef;
use scorep_model::{Checkpoint, EventTail, location_id};

use super::archive_in;
use crate::{Error, Unfinished, trace};

/// Takes the tails out of `checkpoint`. A location whose chunks are lost gets no events.
pub fn complete(
    checkpoint: &mut Checkpoint,
    experiment: &Path,
    staging: &Path,
    warnings: &mut Vec<String>,
) -> Result<(), Error> {
    let (tails, part) = (std::mem::take(&mut checkpoint.tails), &mut checkpoint.part);
    let archive = archive_in(staging);
    fs::create_dir_all(archive.locations()).map_err(|cause| Error::write(staging, cause))?;
    let locations = part.trace.iter_mut().flat_map(|trace| &mut trace.locations);
    for (location, mut tail) in locations.zip(tails) {
        let id = LocationRef(location_id(part.process.rank, location.index));
        // The job moves its files when its own merge begins.
        let places = [Unfinished::of(experiment).events(id), archive_in(experiment).events(id)];
        let is_long_enough = |file: &File| file.metadata().is_ok_and(|it| it.len() >= tail.offset);
        let start = places.iter().filter_map(|path| File::open(path).ok()).find(is_long_enough);
        if start.is_none() && tail.offset != 0 {
            warnings.push(format!(
                "'{}' is missing or cut short, so its events are left out",
                places[0].display()
            ));
            (location.events, tail) = (0, EventTail { offset: 0, bytes: trace::no_events() });
        }
        let path = archive.events(id);
        write(&path, start, &tail).map_err(|cause| Error::write(&path, cause))?;
    }
    Ok(())
}

fn write(path: &Path, start: Option<File>, tail: &EventTail) -> io::Result<()> {
    let mut file = File::create(path)?;
    if let Some(start) = start {
        io::copy(&mut start.take(tail.offset), &mut file)?;
    }
    file.write_all(&tail.bytes)
}
