//! A unit's line table and the files that it names.

use std::ffi::OsStr;
use std::ops::Range;
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use gimli::{FileEntry, LineProgramHeader, UnitRef};

use crate::elf::Reader;
use crate::ranges::RangeMap;

/// Paths by their number in the unit.
pub struct Files(Vec<Option<String>>);

/// Runs of rows for contiguous code, each in order of address.
pub struct Lines(RangeMap<Vec<Row>>);

#[derive(Clone, Copy)]
pub struct Row {
    pub address: u64,
    pub file: u32,
    /// Zero for code that belongs to no line.
    pub line: u32,
}

impl Files {
    pub fn new(unit: UnitRef<Reader>) -> Self {
        let Some(program) = &unit.line_program else { return Self(Vec::new()) };
        let header = program.header();
        // Numbers start at 0 in DWARF 5, and at 1 before it.
        let numbers = 0..=header.file_names().len() as u64;
        Self(numbers.map(|number| path(unit, header, header.file(number)?)).collect())
    }

    pub fn get(&self, number: u64) -> Option<&str> {
        self.0.get(usize::try_from(number).ok()?)?.as_deref()
    }
}

fn path(
    unit: UnitRef<Reader>,
    header: &LineProgramHeader<Reader>,
    file: &FileEntry<Reader>,
) -> Option<String> {
    let directory = file.directory(header).and_then(|name| unit.attr_string(name).ok());
    // Directory 0 is the compilation directory itself.
    let base = unit.comp_dir.clone().filter(|_| file.directory_index() != 0 || directory.is_none());
    let parts = [base, directory, Some(unit.attr_string(file.path_name()).ok()?)];
    let path: PathBuf = parts.iter().flatten().map(|part| OsStr::from_bytes(part)).collect();
    Some(normalize(&path).to_string_lossy().into_owned())
}

/// Removes `.` and `..` by spelling alone: the sources need not exist where the program runs.
fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for part in path.components() {
        match (part, normal.components().next_back()) {
            (Component::CurDir, _) | (Component::ParentDir, Some(Component::RootDir)) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => _ = normal.pop(),
            _ => normal.push(part),
        }
    }
    normal
}

impl Lines {
    pub fn new(unit: UnitRef<Reader>) -> Self {
        let mut runs = Vec::new();
        let mut run: Vec<Row> = Vec::new();
        let mut rows = unit.line_program.clone().map(|program| program.rows());
        while let Some(Ok(Some((_, row)))) = rows.as_mut().map(|rows| rows.next_row()) {
            if !row.end_sequence() {
                let line = row.line().map_or(0, |line| line.get() as u32);
                run.push(Row { address: row.address(), file: row.file_index() as u32, line });
            } else if let Some(start) = run.first().map(|row| row.address).filter(|it| *it != 0) {
                runs.push((start..row.address(), std::mem::take(&mut run)));
            } else {
                run.clear();
            }
        }
        Self(RangeMap::new(runs))
    }

    /// The rows that describe the instruction at `address`. GCC gives several when statements, or
    /// the starts of functions, leave no code of their own; the last is the one that made it.
    pub fn at(&self, address: u64) -> &[Row] {
        let Some(run) = self.0.at(address).next() else { return &[] };
        let rows = &run[..run.partition_point(|row| row.address <= address)];
        let start = rows.last().map_or(0, |row| row.address);
        &rows[rows.partition_point(|row| row.address < start)..]
    }

    /// The rows that made the instructions in `code`.
    pub fn within(&self, code: &Range<u64>) -> impl Iterator<Item = &Row> {
        let run = self.0.at(code.start).next().map_or(&[][..], Vec::as_slice);
        let rows = &run[run.partition_point(|row| row.address < code.start)..];
        let rows = &rows[..rows.partition_point(|row| row.address < code.end)];
        rows.chunk_by(|a, b| a.address == b.address).filter_map(<[Row]>::last)
    }
}
