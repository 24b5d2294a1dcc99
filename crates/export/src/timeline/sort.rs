//! Sorts more rows of numbers than memory holds.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::os::unix::fs::FileExt;

use crate::Error;

pub type Row = [u64; 6];

/// 24 MiB.
const RUN_ROWS: usize = 1 << 19;
const READ_ROWS: usize = 1 << 9;

pub struct Sorter {
    rows: Vec<Row>,
    run_rows: usize,
    /// Made for the first full run.
    file: Option<File>,
    /// In bytes of the file.
    runs: Vec<Range<u64>>,
}

impl Default for Sorter {
    fn default() -> Self {
        Self { rows: Vec::new(), run_rows: RUN_ROWS, file: None, runs: Vec::new() }
    }
}

impl Sorter {
    pub fn push(&mut self, row: Row) -> Result<(), Error> {
        self.rows.push(row);
        if self.rows.len() < self.run_rows { Ok(()) } else { self.spill().map_err(Error::Scratch) }
    }

    fn spill(&mut self) -> io::Result<()> {
        let file = match &self.file {
            Some(file) => file,
            None => self.file.insert(tempfile::tempfile()?),
        };
        let start = self.runs.last().map_or(0, |run| run.end);
        self.runs.push(start..start + size_of_val(&self.rows[..]) as u64);
        self.rows.sort_unstable();
        let mut out = BufWriter::new(file);
        self.rows
            .drain(..)
            .flatten()
            .try_for_each(|number| out.write_all(&number.to_ne_bytes()))?;
        out.flush()
    }

    pub fn finish(mut self) -> Result<Sorted, Error> {
        self.rows.sort_unstable_by(|a, b| b.cmp(a));
        let mut runs: Vec<_> = self.runs.into_iter().map(|it| (Vec::new(), it)).collect();
        runs.push((self.rows, 0..0));
        let mut sorted = Sorted { file: self.file, runs, heads: BinaryHeap::new() };
        (0..sorted.runs.len()).try_for_each(|run| sorted.advance(run))?;
        Ok(sorted)
    }
}

pub struct Sorted {
    file: Option<File>,
    /// The loaded rows, last first, and the bytes that are still in the file.
    runs: Vec<(Vec<Row>, Range<u64>)>,
    heads: BinaryHeap<Reverse<(Row, usize)>>,
}

impl Sorted {
    /// Takes the smallest row, if it is `wanted`.
    pub fn next_if(&mut self, wanted: impl Fn(&Row) -> bool) -> Result<Option<Row>, Error> {
        let Some(&Reverse((row, run))) = self.heads.peek().filter(|it| wanted(&it.0.0)) else {
            return Ok(None);
        };
        self.heads.pop();
        self.advance(run)?;
        Ok(Some(row))
    }

    fn advance(&mut self, run: usize) -> Result<(), Error> {
        let (rows, unread) = &mut self.runs[run];
        if let (true, Some(file)) = (rows.is_empty(), &self.file) {
            let size = (unread.end - unread.start).min((READ_ROWS * size_of::<Row>()) as u64);
            let mut bytes = vec![0; size as usize];
            file.read_exact_at(&mut bytes, unread.start).map_err(Error::Scratch)?;
            unread.start += size;
            let stored = bytes.as_chunks::<8>().0.as_chunks().0;
            rows.extend(stored.iter().rev().map(|row| row.map(u64::from_ne_bytes)));
        }
        self.heads.extend(rows.pop().map(|row| Reverse((row, run))));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_in_order_however_many_were_spilled() {
        for count in [0, 1, 699, 700, 701, 5000] {
            let mut rows: Vec<Row> =
                (0..count).map(|it| [it * 7919 % 613, it, 2, 3, 4, !it]).collect();
            let mut sorter = Sorter { run_rows: 700, ..Sorter::default() };
            rows.iter().for_each(|&row| sorter.push(row).unwrap());
            assert!(sorter.rows.len() < 700);
            let mut sorted = sorter.finish().unwrap();
            rows.sort_unstable();
            assert!(std::iter::from_fn(|| sorted.next_if(|_| true).unwrap()).eq(rows), "{count}");
        }
    }
}
