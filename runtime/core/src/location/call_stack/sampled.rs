//! Frames that were found on the machine's stack, between those that events open and close.
//!
//! They take the depth of the frame around them, so that no matching by stack pointer touches them.
//! Those below an adapter's region stay until that ends, even if their functions have returned.

use scorep_model::RegionId;

use super::{CallStack, Frame, FrameKind};
use crate::metrics::MetricHandle;
use crate::unwinding::HITS;
use crate::unwinding::estimate::WEIGHT;
use crate::{Class, Event};

impl Frame {
    fn is_sampled(&self) -> bool {
        self.kind == FrameKind::Sampled
    }
}

impl CallStack {
    /// How many frames there are up to the innermost one that is not sampled.
    fn settled_frames(&self) -> usize {
        self.frames.iter().rposition(|frame| !frame.is_sampled()).map_or(0, |at| at + 1)
    }

    /// Whether the innermost region is a library's call or a wait, whose inner frames are not shown.
    pub fn is_in_library(&self) -> bool {
        self.frames.last().is_some_and(|frame| {
            matches!(
                frame.kind,
                FrameKind::Region
                    | FrameKind::Poll
                    | FrameKind::Construct(Class::Barrier | Class::Wait | Class::Exclusion)
            )
        })
    }

    /// Makes `path`, from the outermost function on, the current one.
    pub fn show_path(&mut self, mut path: &[RegionId], time: u64) {
        let shared = |frames: &[Frame], path: &[RegionId]| {
            frames.iter().zip(path).take_while(|(frame, region)| frame.region == **region).count()
        };
        let settled = self.settled_frames();
        for run in self.frames[..settled].split(|frame| !frame.is_sampled()) {
            path = &path[shared(run, path)..];
        }
        let kept = shared(&self.frames[settled..], path);
        self.close_from(settled + kept, time);
        for &region in &path[kept..] {
            self.push(region, FrameKind::Sampled, self.innermost, time);
        }
    }

    pub fn close_sampled(&mut self, time: u64) {
        self.close_from(self.settled_frames(), time);
    }

    /// Counters are read at events only, so nothing tells which sampled function a count belongs to.
    /// It goes to the region around them. Without a `has_root`, the first function stands in.
    pub fn add_count(&mut self, metric: MetricHandle, bits: u64, has_root: bool) {
        let kept = self.settled_frames().max((!has_root).into());
        self.tree.add_amount_above(self.frames.len().saturating_sub(kept), metric, bits);
    }

    /// `weight` is in nanoseconds of CPU time.
    pub fn add_hit(&mut self, weight: u64, time: u64) {
        if let Event::Amount { metric, bits } = HITS.amount(1) {
            self.tree.add_amount(metric, bits);
        }
        self.tree.add_amount(WEIGHT, weight);
        self.tracer.iter_mut().for_each(|tracer| tracer.sample(time));
    }
}
