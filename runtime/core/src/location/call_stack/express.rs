//! The short way for what fills most logs: calls that nest plainly, on known call paths.
//!
//! It stops at the first event that needs more, and leaves the stack as the general way would
//! have. Only the calls that are still open then get a frame.

use super::{CallStack, Frame, FrameKind};
use crate::functions::{Probe, State};
use crate::location::shortcuts::Shortcut;
use crate::location::site_cache::Use;
use crate::log::{Kind, Records, Slot};

/// Deeper calls stop the loop once, and it starts anew below them.
const MOST_OPEN: usize = 32;

/// A call without a frame.
#[derive(Clone, Copy)]
struct Open<'a> {
    shortcut: &'a Shortcut,
    depth: usize,
    start: u64,
}

/// Where the thread stands in its events.
pub struct Progress {
    pub records: Records,
    /// That of the latest event.
    pub time: u64,
    /// Later events are not for the short way.
    pub limit: u64,
}

impl CallStack {
    /// Depths must be the events' stack pointers as they are.
    #[inline(always)]
    pub fn apply_plain_calls(&mut self, probe: Probe, progress: &mut Progress) {
        if self.tree.plain_levels() == 0 || !self.overdue.is_empty() {
            return;
        }
        match (probe, self.tracer.is_some()) {
            (Probe::Patchable, false) => self.apply_calls::<false, false>(progress),
            (Probe::Patchable, true) => self.apply_calls::<false, true>(progress),
            (Probe::Portable, false) => self.apply_calls::<true, false>(progress),
            (Probe::Portable, true) => self.apply_calls::<true, true>(progress),
        }
    }

    #[inline(never)]
    fn apply_calls<const PORTABLE: bool, const TRACED: bool>(&mut self, progress: &mut Progress) {
        let (entry, probe) = match PORTABLE {
            true => (Kind::PortableEntry, Probe::Portable),
            false => (Kind::Entry, Probe::Patchable),
        };
        let (mut records, mut time, limit) =
            (progress.records.clone(), progress.time, progress.limit);
        let levels = self.tree.plain_levels().min(MOST_OPEN);
        let (mut node, mut innermost) = (self.tree.current(), self.innermost);
        let (mut left, mut unknown_site) = (None, None);
        let mut open = arrayvec::ArrayVec::<Open, MOST_OPEN>::new();
        let (shortcuts, uses) = self.sites.shortcuts_and_uses();
        let mut walk = self.tree.walk();
        let mut tracer = self.tracer.as_mut().filter(|_| TRACED);

        while let Some(slot) = records.first().filter(|slot| slot.time <= limit) {
            let call = if slot.kind() == entry {
                // Portable probes also fire for inlined functions, at their host's depth.
                let is_inside = slot.stack < innermost || PORTABLE && slot.stack == innermost;
                if !is_inside || open.len() >= levels {
                    break;
                }
                let Ok(shortcut) = shortcuts.find(node, slot.subject()) else {
                    unknown_site = Some(slot.subject());
                    break;
                };
                if !shortcut.is_recorded() {
                    break;
                }
                records.next_slot();
                time = time.max(slot.time);
                let call = Open { shortcut, depth: slot.stack, start: time };
                match records.first().filter(|&it| call.ends_at::<PORTABLE>(it) && it.time <= limit)
                {
                    Some(end) => {
                        time = time.max(end.time);
                        tracer
                            .iter_mut()
                            .for_each(|it| it.visit(call.start, time, shortcut.region));
                        call
                    }
                    None => {
                        tracer.iter_mut().for_each(|it| it.enter(time, shortcut.region));
                        open.push(call);
                        (node, innermost, left) = (shortcut.callee, call.depth, None);
                        continue;
                    }
                }
            } else {
                let Some(&call) = open.last().filter(|it| it.ends_at::<PORTABLE>(slot)) else {
                    break;
                };
                open.pop();
                node = call.shortcut.caller;
                innermost = open.last().map_or(self.innermost, |caller| caller.depth);
                time = time.max(slot.time);
                tracer.iter_mut().for_each(|it| it.leave(time, call.shortcut.region));
                call
            };
            records.next_slot();
            walk.add_visit(call.shortcut.callee, time - call.start);
            if call.shortcut.throttleable.is_some() {
                Use::of(uses, call.shortcut.id).add_heat(time - call.start, &mut self.too_hot);
            }
            left = Some(call.shortcut.callee);
        }

        self.tree.end_walk(open.iter().map(|call| call.shortcut.callee), left);
        self.frames.extend(open.iter().map(|call| call.frame(self.lent)));
        self.innermost = innermost;
        (progress.records, progress.time) = (records, time);
        drop(open);
        if let Some(site) = unknown_site {
            self.learn_shortcut(site, probe);
        }
    }

    /// The general way makes the node, so this succeeds at the second visit.
    #[inline(never)]
    fn learn_shortcut(&mut self, site: usize, probe: Probe) {
        let (id, function) = self.sites.find(site, probe);
        let (caller, region) = (self.tree.current(), function.region);
        let is_plain = function.is_recorded() && !function.is_part && function.stack_bias == 0;
        if is_plain && let Some(callee) = self.tree.known_child(region) {
            let throttleable = Some(function).filter(|it| !it.is(State::Pinned));
            self.sites.add_shortcut(Shortcut { site, caller, callee, throttleable, id, region });
        }
    }
}

impl Open<'_> {
    #[inline(always)]
    fn ends_at<const PORTABLE: bool>(&self, slot: Slot) -> bool {
        if PORTABLE {
            // Once it is throttled, this may be the return of an inner call whose entry was off.
            let is_own =
                slot.kind() == Kind::PortableReturn && slot.subject() == self.shortcut.site;
            is_own && self.shortcut.is_recorded()
        } else {
            slot.kind() == Kind::Return && slot.stack == self.depth
        }
    }

    #[inline(always)]
    fn frame(&self, lent: u64) -> Frame {
        Frame {
            depth: self.depth,
            entered: self.start,
            start: self.start - lent,
            region: self.shortcut.region,
            kind: FrameKind::Function(self.shortcut.id),
            is_pinned: false,
        }
    }
}
