//! What a checkpoint needs of a call stack that goes on.

use scorep_model::{OpenCall, Position};

use super::CallStack;
use crate::location::site_cache::SiteCache;
use crate::trace::Tracer;
use crate::variants;

impl CallStack {
    /// A copy that is only good for ending its tree and its trace.
    pub fn branch(&mut self) -> Self {
        Self {
            frames: self.frames.clone(),
            innermost: self.innermost,
            interrupted: self.interrupted.clone(),
            overdue: self.overdue.clone(),
            has_cut_ranges: self.has_cut_ranges,
            rewind_points: Vec::new(),
            scopes: self.scopes.clone(),
            lent: self.lent,
            sites: SiteCache::default(),
            tree: self.tree.clone(),
            tracer: self.tracer.as_mut().and_then(Tracer::branch),
            too_hot: Vec::new(),
        }
    }

    pub fn open_calls(&self, seconds_at: impl Fn(u64) -> f64) -> Vec<OpenCall> {
        let (count, kept) = (self.frames.len(), Position::MAX_CALLS / 2);
        let depths = (0..count.min(kept)).chain(count.saturating_sub(kept).max(kept)..count);
        let call = |depth: usize| OpenCall {
            depth: depth as u64,
            region: variants::plain(self.frames[depth].region),
            since: seconds_at(self.frames[depth].entered),
        };
        depths.map(call).collect()
    }
}
