//! Counts that stay with a call path after its visit, such as the bytes that it has not freed.

use std::sync::atomic::Ordering::Relaxed;

use super::CallTree;
use crate::metrics::Claim;

impl CallTree {
    pub fn settle(&mut self, Claim { metric, token, settle }: Claim) {
        let balance = self.balances.entry((self.current, metric));
        settle(token, balance.or_insert_with(|| Box::leak(Box::default())));
    }

    /// Turns them into amounts. Later claims get new ones, so that a late part repeats nothing.
    pub(super) fn close_balances(&mut self) {
        let counts = self.balances.drain().map(|(key, balance)| (key, balance.load(Relaxed)));
        self.amounts.extend(counts.filter(|&(_, count)| count != 0));
    }
}
