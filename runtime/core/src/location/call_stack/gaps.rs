//! Stretches that are left out: while recording is off, or by a rewind of the trace.
//!
//! Frames that ended in a gap end at its start, and those that began in it begin at its end.

use otf2::MeasurementMode;
use scorep_model::RegionId;

use super::{CallStack, Frame, FrameKind};
use crate::Record;
use crate::location::call_tree::CallTree;
use crate::regions::{self, MEASUREMENT_OFF};
use crate::trace::{self, Bookmark, Tracer};

/// The program may never check a point, so the oldest are forgotten.
const MAX_REWIND_POINTS: usize = 256;

#[derive(Clone, Copy)]
pub struct Gap {
    /// Up to here it has been shown.
    since: u64,
    /// A thread that idles through a gap shows it only if it is the main one or made the gap.
    pub is_asked_for: bool,
    is_shown: bool,
}

impl Gap {
    pub fn new(since: u64, is_asked_for: bool) -> Self {
        Self { since, is_asked_for, is_shown: false }
    }
}

pub(super) struct RewindPoint {
    region: RegionId,
    time: u64,
    frames: Vec<Frame>,
    bookmark: Bookmark,
}

/// How many frames have stayed open from one state to the other.
fn shared(earlier: &[Frame], later: &[Frame]) -> usize {
    let identity = |frame: &Frame| (frame.entered, frame.region, frame.depth);
    earlier.iter().zip(later).take_while(|(one, other)| identity(one) == identity(other)).count()
}

fn has_scope(frames: &[Frame]) -> bool {
    frames.iter().any(|frame| frame.kind.is_team() || frame.kind == FrameKind::Task)
}

fn switch(tracer: &mut Tracer, time: u64, mode: MeasurementMode) {
    tracer.record(time, Record::MeasurementOnOff { mode });
}

impl CallStack {
    /// A stack that goes on from here and records nothing. [`Self::follow`] must get it back.
    pub fn without_consumers(&mut self) -> Self {
        Self {
            frames: self.frames.clone(),
            innermost: self.innermost,
            overdue: std::mem::take(&mut self.overdue),
            has_cut_ranges: self.has_cut_ranges,
            scopes: self.scopes.clone(),
            lent: self.lent,
            sites: std::mem::take(&mut self.sites),
            too_hot: std::mem::take(&mut self.too_hot),
            ..Self::new(CallTree::discarding(), None)
        }
    }

    /// A team or task cannot be taken up halfway.
    pub fn can_follow(&self, ahead: &Self) -> bool {
        !has_scope(&ahead.frames[shared(&self.frames, &ahead.frames)..])
    }

    pub fn show_gap(&mut self, ahead: &Self, gap: &mut Gap, time: u64) {
        let (kept, since) = (shared(&self.frames, &ahead.frames), gap.since);
        if has_scope(&self.frames) || has_scope(&ahead.frames) {
            trace::note_lost_events();
        }
        while self.frames.len() > kept
            && let Some(frame) = self.take_innermost()
        {
            let ticks = self.ticks_of(&frame, since);
            Self::close_in(&mut self.tree, &frame, ticks);
            self.tracer.iter_mut().for_each(|tracer| Self::leave_in(tracer, &frame, since));
            if has_scope(&[frame]) {
                self.close_scope(frame.start, since);
            }
        }
        if gap.is_asked_for || kept != 0 {
            self.tree.visit(MEASUREMENT_OFF.id(), time - since);
            if !std::mem::replace(&mut gap.is_shown, true) {
                self.tracer.iter_mut().for_each(|it| switch(it, since, MeasurementMode::OFF));
            }
        }
        gap.since = time;
    }

    /// Ends the gap, in which only `ahead` has seen the events.
    pub fn follow(&mut self, ahead: Self, mut gap: Gap, time: u64) {
        self.show_gap(&ahead, &mut gap, time);
        if let Some(tracer) = self.tracer.as_mut().filter(|_| gap.is_shown) {
            switch(tracer, time, MeasurementMode::ON);
        }
        for frame in &ahead.frames[self.frames.len()..] {
            self.push(frame.region, frame.kind, frame.depth, time);
        }
        (self.sites, self.too_hot) = (ahead.sites, ahead.too_hot);
        (self.overdue, self.has_cut_ranges) = (ahead.overdue, ahead.has_cut_ranges);
    }

    pub(super) fn set_rewind_point(&mut self, region: RegionId, time: u64) {
        let Some(tracer) = &mut self.tracer else { return };
        if self.rewind_points.len() == MAX_REWIND_POINTS {
            self.rewind_points.remove(0);
        }
        let (frames, bookmark) = (self.frames.clone(), tracer.bookmark());
        self.rewind_points.push(RewindPoint { region, time, frames, bookmark });
    }

    pub(super) fn check_rewind_point(&mut self, region: RegionId, discard: bool, time: u64) {
        let Some(tracer) = &mut self.tracer else { return };
        let position = self.rewind_points.iter().rposition(|point| point.region == region);
        let point = position.and_then(|position| self.rewind_points.drain(position..).next());
        let outcome = match point {
            _ if !discard => Ok(()),
            None => Err("their thread had not recorded the point"),
            Some(point) => point.rewind(tracer, &self.frames, time),
        };
        if let Err(cause) = outcome {
            regions::remark_on(region, &format!("rewinds were not done, since {cause}"));
        }
        if self.rewind_points.is_empty() {
            tracer.forget_bookmarks();
        }
    }

    /// For the end of a thread.
    pub fn forget_rewind_points(&mut self) {
        self.rewind_points.clear();
        self.tracer.iter_mut().for_each(Tracer::forget_bookmarks);
    }
}

impl RewindPoint {
    fn rewind(self, tracer: &mut Tracer, open: &[Frame], time: u64) -> Result<(), &'static str> {
        let kept = shared(&self.frames, open);
        let (ended, begun) = (&self.frames[kept..], &open[kept..]);
        if has_scope(ended) || has_scope(begun) {
            return Err("point and check were not in the same parallel region or task");
        }
        if !tracer.return_to(self.bookmark) {
            return Err("their events did not fit in memory\n  help: raise SCOREP_TOTAL_MEMORY");
        }
        ended.iter().rev().for_each(|frame| tracer.leave(self.time, frame.region));
        switch(tracer, self.time, MeasurementMode::OFF);
        switch(tracer, time, MeasurementMode::ON);
        begun.iter().for_each(|frame| tracer.enter(time, frame.region));
        Ok(())
    }
}
