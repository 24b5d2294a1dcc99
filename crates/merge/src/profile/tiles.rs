//! Cuts the matrix of call paths by locations into the tiles that rank 0 holds one at a time.
//!
//! Whole rows would do for small jobs. But the longer they get, the fewer fit, and the more often
//! each rank must be asked. So a tile's width is bounded, and a rank's messages do not grow with
//! the job.

use std::ops::Range;

/// Who has the values of some neighbouring columns. The writer's parts precede the other ranks.
pub enum Owner {
    Part { columns: usize, call_paths: usize },
    Rank { columns: usize },
}

/// Limits that only a single owner, or a single row of it, may pass.
#[derive(Clone, Copy, Debug)]
pub struct Tiling {
    pub tile_values: usize,
    pub strip_columns: usize,
    /// Of the writer's own parts, whose values it holds while it writes their strip.
    pub strip_call_paths: usize,
}

/// The columns of some owners, in all rows of all metrics.
#[derive(Default)]
pub struct Strip {
    pub columns: Range<usize>,
    /// The writer's own, which have the first columns.
    pub parts: Range<usize>,
    pub ranks: Range<u32>,
    /// Per rank, its columns within the strip.
    pub rank_columns: Vec<Range<usize>>,
    pub tile_rows: usize,
    call_paths: usize,
}

impl Tiling {
    /// A tile takes 32 MiB, and goes to the file in pieces of 32 kB. A width that is no power of
    /// two keeps the values of one column from sharing a cache set.
    pub const DEFAULT: Self =
        Self { tile_values: 4 << 20, strip_columns: 4000, strip_call_paths: 2 << 20 };

    pub fn strips(self, owners: &[Owner]) -> Vec<Strip> {
        let mut strips = Vec::new();
        let mut strip = Strip { ranks: 1..1, ..Strip::default() };
        for owner in owners {
            let (columns, call_paths) = match *owner {
                Owner::Part { columns, call_paths } => (columns, call_paths),
                Owner::Rank { columns } => (columns, 0),
            };
            let is_full = strip.columns.len() + columns > self.strip_columns
                || call_paths > 0 && strip.call_paths + call_paths > self.strip_call_paths;
            if is_full && !strip.columns.is_empty() {
                let next = strip.next();
                strips.push(std::mem::replace(&mut strip, next));
            }
            let first = strip.columns.len();
            match owner {
                Owner::Part { .. } => strip.parts.end += 1,
                Owner::Rank { .. } => {
                    strip.ranks.end += 1;
                    strip.rank_columns.push(first..first + columns);
                }
            }
            strip.columns.end += columns;
            strip.call_paths += call_paths;
            strip.tile_rows = (self.tile_values / strip.columns.len()).max(1);
        }
        strips.push(strip);
        strips
    }
}

impl Strip {
    fn next(&self) -> Self {
        Self {
            columns: self.columns.end..self.columns.end,
            parts: self.parts.end..self.parts.end,
            ranks: self.ranks.end..self.ranks.end,
            ..Self::default()
        }
    }
}

/// Some rows of one metric in one strip.
#[derive(Default)]
pub struct Tile {
    /// Ascending.
    positions: Vec<usize>,
    width: usize,
    bits: Vec<u64>,
}

impl Tile {
    /// Makes all values zero.
    pub fn reset(&mut self, positions: &[usize], width: usize) {
        positions.clone_into(&mut self.positions);
        self.width = width;
        self.bits.clear();
        self.bits.reserve_exact(positions.len() * width);
        self.bits.resize(positions.len() * width, 0);
    }

    pub fn row_mut(&mut self, position: usize) -> Option<&mut [u64]> {
        let row = self.positions.binary_search(&position).ok()?;
        Some(&mut self.bits[row * self.width..][..self.width])
    }

    pub fn rows(&self) -> impl Iterator<Item = &[u64]> {
        self.bits.chunks(self.width)
    }
}
