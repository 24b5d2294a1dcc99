//! The time that OpenMP workers did not run while their master did.

use cubex::ReadError;

use super::threads::Threads;
use crate::CallTree;
use crate::values::{Scope, Values};

/// Smaller differences between a master's and a worker's time are rounding.
const RESOLUTION: f64 = 1e-10;

pub struct Idleness<'a> {
    time: Values<'a, f64>,
    /// By call node: whether it is a parallel region that lies in no other, nor in a task.
    is_fork: Vec<bool>,
    /// By worker: the share of its absence from parallel regions that tasks do not explain.
    unexplained: Vec<f64>,
    times: Vec<f64>,
}

impl<'a> Idleness<'a> {
    pub fn new(
        time: Values<'a, f64>,
        tree: &CallTree,
        threads: &Threads,
    ) -> Result<Self, ReadError> {
        let is_top = |node| {
            threads.is_shared(node) && tree.parent(node).is_none_or(|at| !threads.is_shared(at))
        };
        let is_fork = tree.nodes().map(|node| is_top(node) && !threads.is_task[node]).collect();
        let unexplained = vec![1.0; threads.workers.len()];
        let mut this = Self { time, is_fork, unexplained, times: Vec::new() };
        if !threads.is_task.contains(&true) {
            return Ok(this);
        }
        // A task's time is not part of the parallel region that it ran in.
        let mut lags = vec![(0.0, 0.0); threads.workers.len()];
        for node in tree.nodes().filter(|&node| is_top(node)) {
            this.time.read(node, Scope::Inclusive, &mut this.times)?;
            for ((in_forks, overall), &(worker, master)) in lags.iter_mut().zip(&threads.workers) {
                let lag = this.times[master] - this.times[worker];
                *in_forks += if this.is_fork[node] { lag.max(0.0) } else { 0.0 };
                *overall += lag;
            }
        }
        let share =
            |(in_forks, overall): (f64, f64)| (overall / in_forks.max(RESOLUTION)).clamp(0.0, 1.0);
        this.unexplained = lags.into_iter().map(share).collect();
        Ok(this)
    }

    /// With `in_forks_only`, this and [`Self::fill`] leave out the master's serial time.
    pub fn may_be_idle(&self, threads: &Threads, node: usize, in_forks_only: bool) -> bool {
        self.is_fork[node]
            || !in_forks_only && !threads.is_shared(node) && self.time.may_have_own_values(node)
    }

    /// Sets the workers' values in a row of zeros.
    pub fn fill(
        &mut self,
        threads: &Threads,
        node: usize,
        row: &mut [f64],
    ) -> Result<(), ReadError> {
        let scope = if self.is_fork[node] { Scope::Inclusive } else { Scope::Exclusive };
        self.time.read(node, scope, &mut self.times)?;
        for (&(worker, master), share) in threads.workers.iter().zip(&self.unexplained) {
            let lag = self.times[master] - self.times[worker];
            if lag >= RESOLUTION {
                row[worker] = if self.is_fork[node] { lag * share } else { lag };
            }
        }
        Ok(())
    }
}
