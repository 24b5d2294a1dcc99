//! The point-to-point messages, in the order of their sending.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use otf2::Paradigm;
use scorep_waits::{Metric, Options, Visitor, analyse};

use super::{Gaps, Sorted, Sorter, Trace};
use crate::Error;

/// Times are ticks since the start of the trace, and the partners are lanes.
pub struct Message {
    pub sent: u64,
    pub received: u64,
    pub sender: usize,
    pub receiver: usize,
    pub tag: u32,
    pub bytes: u64,
}

pub struct Messages {
    rows: Sorted,
    /// By location of the analysis.
    lanes: Vec<usize>,
}

impl Messages {
    /// The next message, unless it is sent after `time`.
    pub fn next_until(&mut self, time: u64) -> Result<Option<Message>, Error> {
        let row = self.rows.next_if(|row| row[0] <= time)?;
        Ok(row.map(|[sent, received, sender, receiver, tag, bytes]| Message {
            sent,
            received,
            sender: self.lanes[sender as usize],
            receiver: self.lanes[receiver as usize],
            tag: tag as u32,
            bytes,
        }))
    }
}

struct Collector {
    ticks_per_second: f64,
    /// The analysis has a count too, but of all kinds of synchronisation.
    backward: AtomicU64,
    /// Holds the first failure from then on.
    sorter: Mutex<Result<Sorter, Error>>,
}

impl Visitor for Collector {
    fn message(&self, message: &scorep_waits::Message) {
        let [sent, received] =
            [message.sent, message.received].map(|it| (it * self.ticks_per_second).round() as u64);
        self.backward.fetch_add((received < sent).into(), Ordering::Relaxed);
        let (sender, receiver) = (message.sender as u64, message.receiver as u64);
        let row = [sent, received, sender, receiver, message.tag.into(), message.bytes];
        let mut sorter = self.sorter.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(Err(error)) = sorter.as_mut().map(|it| it.push(row)) {
            *sorter = Err(error);
        }
    }
}

impl Trace {
    pub(crate) fn messages(&self) -> Result<(Messages, Gaps), Error> {
        let sorter = Mutex::new(Ok(Sorter::default()));
        let collector = Collector {
            ticks_per_second: self.ticks_per_second as f64,
            backward: 0.into(),
            sorter,
        };
        let (mut lanes, mut gaps) = (Vec::new(), Gaps::default());
        if self.definitions.groups.iter().any(|group| group.paradigm == Paradigm::MPI) {
            let options = Options {
                critical_path: false,
                delay_costs: false,
                details: false,
                ..Options::default()
            };
            let analysis = analyse(self.archive.paths().anchor(), &options, &collector)?;
            let by_id: HashMap<_, _> = self.lanes.iter().map(|lane| lane.id).zip(0..).collect();
            lanes = analysis.location_ids.iter().map(|id| by_id[id]).collect();
            gaps.lacks_messages = analysis.lacks_messages;
            let is_unmatched =
                |it| matches!(it, Metric::UnmatchedSends | Metric::UnmatchedReceives);
            gaps.unmatched =
                analysis.totals().filter(|it| is_unmatched(it.0)).map(|it| it.1 as u64).sum();
        }
        gaps.backward = collector.backward.into_inner();
        let sorter = collector.sorter.into_inner().unwrap_or_else(PoisonError::into_inner)?;
        Ok((Messages { rows: sorter.finish()?, lanes }, gaps))
    }
}
