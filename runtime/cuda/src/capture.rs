//! Saves CUPTI's records as they came, so that a run on a GPU can be replayed without one.
//!
//! The file starts with [`MAGIC`]. Each record follows as its size, the length of its kernel's
//! name (both 32 bits, little-endian), its bytes and that name. Two zeros end a buffer.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Mutex;

use scorep_core::{WriteSignalsOff, lock, remark};

use crate::records::{Record, Work};

/// The last character is the format's version.
const MAGIC: &[u8] = b"SPCUPTI1";

static FILE: Mutex<Option<File>> = Mutex::new(None);

pub fn start(directory: Option<&Path>) {
    let Some(directory) = directory else { return };
    let file = File::create(directory.join(format!("cupti-{}.bin", std::process::id())));
    *lock(&FILE) = file.and_then(|file| append(file, MAGIC)).map_err(report).ok();
}

/// # Safety
/// `starts` are the records of a buffer that CUPTI has returned, whose valid part ends at `end`.
pub unsafe fn save(starts: &[*const u8], end: *const u8) {
    let mut slot = lock(&FILE);
    let Some(file) = slot.take() else { return };
    let mut bytes = Vec::new();
    for (&start, &next) in starts.iter().zip(starts.iter().skip(1).chain([&end])) {
        // SAFETY: the caller's contract; records lie in the order of their addresses.
        let (raw, record) = unsafe {
            (std::slice::from_raw_parts(start, next.addr() - start.addr()), Record::read(start))
        };
        let name = match record.map(|record| record.work) {
            Some(Work::Kernel(name, _)) => name.to_bytes(),
            _ => &[],
        };
        bytes.extend([raw, name].map(|part| (part.len() as u32).to_le_bytes()).as_flattened());
        bytes.extend(raw.iter().chain(name));
    }
    bytes.extend([0; 8]);
    *slot = append(file, &bytes).map_err(report).ok();
}

fn append(mut file: File, bytes: &[u8]) -> io::Result<File> {
    let _signals = WriteSignalsOff::new();
    file.write_all(bytes).map(|()| file)
}

fn report(error: io::Error) {
    let help = "set SCOREP_CUDA_SAVE_BUFFERS to a writable directory";
    remark(&format!("cannot save CUPTI's buffers\n  cause: {error}\n  help: {help}"), None);
}
