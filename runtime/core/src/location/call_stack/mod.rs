//! Turns raw probe events into a balanced stream of enters and leaves.
//!
//! Probes do not come in pairs: exceptions and `longjmp` skip returns, thunks have no entry, and
//! throttling switches entries off first. So frames are matched by stack pointer, called depth
//! here. It falls as calls nest.

mod express;
mod gaps;
mod marks;
mod preview;
mod ranges;
mod sampled;
mod scopes;
mod suspension;
#[cfg(test)]
mod tests;

use scorep_model::{CallPath, RegionId};

pub use self::express::Progress;
pub use self::gaps::Gap;
use self::gaps::RewindPoint;
use self::scopes::Scope;
pub use self::suspension::Suspended;
use super::call_tree::CallTree;
use super::site_cache::{SiteCache, UseId};
use crate::Class;
use crate::functions::{Function, Probe};
use crate::trace::Tracer;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FrameKind {
    Function(UseId),
    /// An adapter's region.
    Region,
    /// A region that outlives the frames around it, until the program closes it.
    Range,
    /// An adapter's region that the trace holds back, since it may be folded.
    Poll,
    /// Such a region once it has found nothing.
    FailedPoll,
    /// A parallel region on its master.
    LedTeam,
    /// A parallel region on a worker, which the tree has grafted under the master's path.
    JoinedTeam,
    /// An explicit task, which the tree has grafted under `TASKS`.
    Task,
    Construct(Class),
    /// A function that unwinding has found.
    Sampled,
}

impl FrameKind {
    #[inline(always)]
    fn is_team(self) -> bool {
        matches!(self, Self::LedTeam | Self::JoinedTeam)
    }
}

#[derive(Clone, Copy)]
struct Frame {
    depth: usize,
    entered: u64,
    /// From when its time counts, by the stack's own clock.
    start: u64,
    region: RegionId,
    kind: FrameKind,
    /// This frame and all below it are known to be protected from throttling.
    is_pinned: bool,
}

pub struct CallStack {
    frames: Vec<Frame>,
    /// The depth of the innermost frame.
    innermost: usize,
    /// Frames that are off the stack for the moment, innermost first, with their labels in the tree.
    interrupted: Vec<(Frame, RegionId)>,
    /// Ranges that were closed under a frame which cannot be interrupted.
    overdue: Vec<RegionId>,
    /// Some range was ended for the program, whose own end may yet come.
    has_cut_ranges: bool,
    rewind_points: Vec<RewindPoint>,
    scopes: Vec<Scope>,
    /// How far the stack's own clock is behind: the time of all tasks that have been left.
    lent: u64,
    pub sites: SiteCache,
    pub tree: CallTree,
    pub tracer: Option<Tracer>,
    /// To be throttled once the batch is over.
    pub too_hot: Vec<&'static Function>,
}

impl CallStack {
    const EMPTY: usize = usize::MAX;

    pub fn new(tree: CallTree, tracer: Option<Tracer>) -> Self {
        let (frames, sites, too_hot) = (Vec::new(), SiteCache::default(), Vec::new());
        let (interrupted, overdue) = (Vec::new(), Vec::new());
        Self {
            frames,
            innermost: Self::EMPTY,
            scopes: Vec::new(),
            lent: 0,
            interrupted,
            overdue,
            has_cut_ranges: false,
            rewind_points: Vec::new(),
            sites,
            tree,
            tracer,
            too_hot,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.frames.is_empty()
    }

    #[inline(always)]
    pub fn innermost_depth(&self) -> usize {
        self.innermost
    }

    #[inline(always)]
    fn push(&mut self, region: RegionId, kind: FrameKind, depth: usize, start: u64) {
        self.push_as(region, region, kind, depth, start);
    }

    /// `label` is `region` or a variant of it.
    #[inline(always)]
    fn push_as(
        &mut self,
        label: RegionId,
        region: RegionId,
        kind: FrameKind,
        depth: usize,
        start: u64,
    ) {
        self.frames.push(Frame {
            depth,
            entered: start,
            start: start - self.lent,
            region,
            kind,
            is_pinned: false,
        });
        self.innermost = depth;
        self.tree.enter(label);
        match (&mut self.tracer, kind) {
            (Some(tracer), FrameKind::Poll) => tracer.enter_poll(start, region),
            (Some(tracer), _) if !kind.is_team() => tracer.enter(start, region),
            _ => {}
        }
    }

    #[inline(always)]
    fn take_innermost(&mut self) -> Option<Frame> {
        let frame = self.frames.pop()?;
        self.innermost = self.frames.last().map_or(Self::EMPTY, |caller| caller.depth);
        Some(frame)
    }

    /// Only interrupts a range, so [`Self::resume`] must follow if there may be one.
    #[inline(always)]
    fn pop(&mut self, time: u64) {
        match self.take_innermost() {
            Some(frame) if frame.kind == FrameKind::Range => self.interrupt(frame, time),
            Some(frame) => self.close(&frame, time),
            None => {}
        }
    }

    #[inline(always)]
    fn ticks_of(&self, frame: &Frame, time: u64) -> u64 {
        (time - self.lent).saturating_sub(frame.start)
    }

    #[inline(always)]
    fn close(&mut self, frame: &Frame, time: u64) {
        let ticks = self.ticks_of(frame, time);
        Self::close_in(&mut self.tree, frame, ticks);
        if let Some(tracer) = &mut self.tracer {
            Self::leave_in(tracer, frame, time);
        }
        if let FrameKind::Function(id) = frame.kind {
            self.sites.get(id).add_heat(ticks, &mut self.too_hot);
        } else if frame.kind == FrameKind::Task || frame.kind.is_team() {
            self.close_scope(frame.start, time);
        }
    }

    #[inline(always)]
    fn close_in(tree: &mut CallTree, frame: &Frame, ticks: u64) {
        tree.leave(ticks);
        if matches!(frame.kind, FrameKind::JoinedTeam | FrameKind::Task) {
            tree.end_graft();
        }
    }

    #[inline(always)]
    fn leave_in(tracer: &mut Tracer, frame: &Frame, time: u64) {
        if frame.kind.is_team() {
            tracer.end_team(time, frame.region);
        } else if frame.kind == FrameKind::FailedPoll {
            tracer.leave_failed_poll(time, frame.region);
        } else {
            tracer.leave(time, frame.region);
        }
    }

    /// Closes the frames at `depth` and deeper, and tells whether there were any.
    #[inline(always)]
    pub fn unwind(&mut self, depth: usize, time: u64) -> bool {
        if self.innermost > depth {
            return false;
        }
        self.pop(time);
        // A range has the depth of the frame around it, so it always leads here.
        if self.innermost <= depth {
            self.unwind_skipped(depth, time);
        }
        true
    }

    #[cold]
    fn unwind_skipped(&mut self, depth: usize, time: u64) {
        while self.innermost <= depth && !self.frames.is_empty() {
            self.pop(time);
        }
        self.resume(time);
    }

    /// Closes the frame at `position` and those inside it.
    fn close_from(&mut self, position: usize, time: u64) {
        while self.frames.len() > position {
            self.pop(time);
        }
        self.resume(time);
    }

    pub fn close_all(&mut self, time: u64) {
        self.overdue.clear();
        self.cut_ranges_from(0);
        self.close_from(0, time);
    }

    #[inline(always)]
    pub fn enter_function(&mut self, site: usize, probe: Probe, depth: usize, time: u64) {
        let (id, function) = self.sites.find(site, probe);
        let depth = depth + function.stack_bias;
        // GCC's portable probes also fire for inlined functions, which share their host's depth.
        let dead = if probe == Probe::Portable { depth - 1 } else { depth };
        if self.innermost <= dead {
            self.unwind_skipped(dead, time);
        }
        if function.is_recorded() && !(function.is_part && self.is_inside_whole_of(function)) {
            self.push(function.region, FrameKind::Function(id), depth, time);
        }
    }

    /// Enters and leaves an adapter's call, with the bytes that it sent and received, or gives
    /// `false` and does nothing.
    #[inline(always)]
    pub fn visit_call(
        &mut self,
        region: RegionId,
        depth: usize,
        ticks: u64,
        bytes: (u64, u64),
    ) -> bool {
        if self.tracer.is_some() || self.innermost <= depth || !self.overdue.is_empty() {
            return false;
        }
        self.pin_all();
        self.tree.enter(region);
        self.tree.add_bytes(bytes);
        self.tree.leave(ticks);
        true
    }

    #[cold]
    fn is_inside_whole_of(&self, part: &Function) -> bool {
        let caller = self.frames.iter().rfind(|frame| frame.kind != FrameKind::Range);
        let caller = caller.and_then(|frame| self.function_of(frame));
        caller.is_some_and(|caller| caller.linker_name == part.linker_name)
    }

    fn function_of(&self, frame: &Frame) -> Option<&'static Function> {
        match frame.kind {
            FrameKind::Function(id) => Some(self.sites.function(id)),
            _ => None,
        }
    }

    /// Tells whether the return had a frame. The portable probes name the function, but their
    /// stack pointer may differ between entry and return.
    pub fn return_portably(&mut self, address: usize, depth: usize, time: u64) -> bool {
        let (id, function) = self.sites.find(address, Probe::Portable);
        let is_own = |frame: &Frame| frame.kind == FrameKind::Function(id);
        // A throttled function's open frame may be that of an outer, recursive call.
        let is_recorded = function.is_recorded();
        if !(is_recorded && self.frames.last().is_some_and(is_own)) {
            self.unwind(depth - 1, time);
        }
        let reach = if is_recorded { self.innermost } else { depth };
        let inside =
            self.frames.iter().rev().take_while(|frame| frame.depth <= reach).position(is_own);
        inside.inspect(|inside| self.close_from(self.frames.len() - 1 - inside, time)).is_some()
    }

    /// A `longjmp` goes to the function whose stack pointer is `depth`.
    pub fn jump(&mut self, depth: usize, time: u64) {
        self.unwind(depth - 1, time);
        // Of portable frames at one depth, the first called `setjmp` and the rest were inlined.
        let level = self.frames.iter().rev().take_while(|frame| frame.depth == depth);
        let inlined =
            level.take_while(|frame| self.function_of(frame).is_some()).count().saturating_sub(1);
        self.close_from(self.frames.len() - inlined, time);
    }

    /// Enters an adapter's region. Without a `depth` it lasts at most as long as its caller.
    #[inline]
    pub fn enter_region(
        &mut self,
        region: RegionId,
        kind: FrameKind,
        depth: Option<usize>,
        time: u64,
    ) {
        if let Some(depth) = depth {
            self.unwind(depth, time);
        }
        self.push(region, kind, depth.unwrap_or(self.innermost), time);
        self.pin_all();
    }

    #[inline]
    pub fn pin_all(&mut self) {
        for frame in self.frames.iter_mut().rev().take_while(|frame| !frame.is_pinned) {
            frame.is_pinned = true;
            if let FrameKind::Function(id) = frame.kind {
                self.sites.function(id).pin();
            }
        }
    }

    #[inline]
    pub fn leave_region(&mut self, region: RegionId, time: u64) {
        if let Some(position) = self.frames.iter().rposition(|frame| frame.region == region) {
            self.close_from(position, time);
        }
    }

    pub fn leave_failed_poll(&mut self, region: RegionId, time: u64) {
        if let Some(frame) = self.frames.last_mut().filter(|frame| frame.kind == FrameKind::Poll) {
            frame.kind = FrameKind::FailedPoll;
        }
        self.leave_region(region, time);
    }

    pub fn has_frame_of(&self, function: &Function) -> bool {
        let mut open = self.frames.iter().rev().filter_map(|frame| self.function_of(frame));
        open.any(|open| std::ptr::eq(open, function))
    }

    /// The depth under which returns need no recording until the next entry. It matters when a
    /// throttled function recurses: its returns stay on for the sake of its outer frames.
    pub fn depth_of_needless_returns(&self) -> usize {
        let innermost = self.frames.last().and_then(|frame| self.function_of(frame));
        if innermost.is_some_and(|function| !function.is_recorded()) { self.innermost } else { 0 }
    }

    /// Hands over the trace, with the open frames left at `time`.
    pub fn end_trace(&mut self, time: u64) -> Option<Tracer> {
        let mut tracer = self.tracer.take()?;
        self.frames.iter().rev().for_each(|frame| Self::leave_in(&mut tracer, frame, time));
        tracer.end(time);
        Some(tracer)
    }

    /// Hands over the values up to `time`. Open frames stay open and count anew from there.
    pub fn take_call_paths(&mut self, time: u64) -> Vec<CallPath> {
        let now = time - self.lent;
        self.tree.take_call_paths_after(|tree| {
            let mut until = now;
            for frame in self.frames.iter_mut().rev() {
                Self::close_in(tree, frame, until.saturating_sub(frame.start));
                if frame.kind == FrameKind::Task {
                    until = frame.start;
                }
                frame.start = now;
            }
        })
    }
}
