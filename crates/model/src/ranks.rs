//! Lists of ranks that stay small for the regular groups that most programs make.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Ranks(Vec<Run>);

/// Evenly spaced ranks. The step wraps around, so a run may also descend.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Run {
    first: u32,
    step: u32,
    count: u32,
}

impl Run {
    fn at(self, position: u32) -> u32 {
        self.first.wrapping_add(self.step.wrapping_mul(position))
    }
}

impl Ranks {
    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().flat_map(|&run| (0..run.count).map(move |position| run.at(position)))
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|run| u64::from(run.count)).sum()
    }

    pub fn largest(&self) -> Option<u32> {
        self.0.iter().map(|run| run.first.max(run.at(run.count.saturating_sub(1)))).max()
    }
}

impl FromIterator<u32> for Ranks {
    fn from_iter<I: IntoIterator<Item = u32>>(ranks: I) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for rank in ranks {
            match runs.last_mut() {
                Some(run) if run.count == 1 => {
                    (run.step, run.count) = (rank.wrapping_sub(run.first), 2);
                }
                Some(run) if run.at(run.count) == rank => run.count += 1,
                _ => runs.push(Run { first: rank, step: 0, count: 1 }),
            }
        }
        Self(runs)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_any_order() {
        let ranks = [7, 5, 3, 1, 0, 8, 16, 2];
        assert!(Ranks::from_iter(ranks).iter().eq(ranks));
    }

    #[test]
    fn a_regular_group_is_one_run() {
        let column = Ranks::from_iter((3..1_000_000).step_by(1000));
        assert_eq!((column.0.len(), column.count(), column.largest()), (1, 1000, Some(999_003)));
    }
}
