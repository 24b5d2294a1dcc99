//! The patterns in which the ranks of a job talk.
//!
//! What the ranks have in common goes along a tree (`reduce`), since it shrinks on the way. What
//! grows with the job goes straight to the writer (`direct`), so that no other rank carries it.

pub mod clocks;
pub mod direct;
pub mod message;
pub mod reduce;

/// The rank that writes the shared files.
pub const WRITER: u32 = 0;

/// In a binomial tree.
fn parent(rank: u32) -> Option<u32> {
    rank.checked_sub(1).map(|below| rank & below)
}

/// Each child heads the ranks up to the next child, so a reduction meets ranks in ascending order.
fn children(rank: u32, size: u32) -> Vec<u32> {
    (0..rank.trailing_zeros()).map(|bit| rank | 1 << bit).filter(|&child| child < size).collect()
}
