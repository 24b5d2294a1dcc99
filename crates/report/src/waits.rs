//! The analysis of a trace, and the profile that follows from it.

use std::error::Error;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use cubex::{Definitions, MetricKind, Profile, ValueType, Writer};
use otf2::LocationRef;
use rustc_hash::FxHashMap;
use scorep_waits::{
    Analysis, Listener, Message, Metric, Options, PathId, Segment, Values, Visitor, Wait,
};

/// Each metric of the profile, with its unit and the metrics that add up to it.
const METRICS: [(&str, &str, &[Metric]); 4] = [
    ("visits", "occ", &[Metric::Visits]),
    ("time", "sec", &[Metric::InclusiveTime]),
    ("bytes_sent", "bytes", &[Metric::BytesSent, Metric::CollectiveBytesOut]),
    ("bytes_received", "bytes", &[Metric::BytesReceived, Metric::CollectiveBytesIn]),
];

pub struct Waits {
    pub analysis: Analysis,
    pub values: Values,
    /// The longest wait of each metric at each call path, from its start to its end.
    pub longest: Vec<(Metric, usize, [f64; 2])>,
}

/// Notes the longest waits, and passes everything on.
struct Watcher<'a> {
    next: &'a dyn Visitor,
    /// Several, so that the analysis's threads seldom meet.
    longest: [Mutex<FxHashMap<(Metric, PathId), Wait>>; 32],
}

impl Visitor for Watcher<'_> {
    fn listener(&self, location: LocationRef) -> Option<Box<dyn Listener + '_>> {
        self.next.listener(location)
    }

    fn wait(&self, wait: &Wait) {
        self.next.wait(wait);
        let shard = &self.longest[wait.location % self.longest.len()];
        let mut shard = shard.lock().unwrap_or_else(PoisonError::into_inner);
        let known = shard.entry((wait.metric, wait.path)).or_insert(*wait);
        if (wait.end - wait.start, wait.start) > (known.end - known.start, known.start) {
            *known = *wait;
        }
    }

    fn message(&self, message: &Message) {
        self.next.message(message);
    }

    fn segment(&self, segment: &Segment) {
        self.next.segment(segment);
    }

    fn progress(&self, stage: &'static str, done: u64, total: u64) {
        self.next.progress(stage, done, total);
    }
}

impl Waits {
    pub(crate) fn analyse(anchor: &Path, next: &dyn Visitor) -> Result<Self, scorep_waits::Error> {
        let watcher = Watcher { next, longest: Default::default() };
        let analysis = scorep_waits::analyse(anchor, &Options::default(), &watcher)?;
        let shards = watcher.longest.into_iter().flat_map(Mutex::into_inner);
        let longest = shards
            .flat_map(FxHashMap::into_values)
            .map(|wait| (wait.metric, analysis.node(wait.path), [wait.start, wait.end]))
            .collect();
        Ok(Self { values: analysis.values()?, analysis, longest })
    }

    /// Its file is gone once it is closed.
    pub(crate) fn profile(&self) -> Result<Profile, Box<dyn Error + Send + Sync>> {
        let metric = |(name, unit, _): &(&str, &str, _)| match *unit {
            "sec" => cubex::Metric::new(name, MetricKind::Inclusive, ValueType::Double, unit),
            _ => cubex::Metric::new(name, MetricKind::Exclusive, ValueType::Uint64, unit),
        };
        let metrics = METRICS.iter().map(metric).collect();
        let definitions = Definitions { metrics, ..self.analysis.definitions.clone() };
        let file = tempfile::NamedTempFile::new()?;
        let mut writer = Writer::new(file.as_file(), &definitions)?;
        let mut row = vec![0.0; definitions.locations.len()];
        for (index, (_, unit, parts)) in METRICS.iter().enumerate() {
            let cells = |node| parts.iter().flat_map(move |&part| self.values.row(part, node));
            let order = definitions.row_order(definitions.metrics[index].kind);
            let stored = (0..order.len()).filter(|&at| cells(order[at]).next().is_some());
            let stored: Vec<_> = stored.collect();
            writer.begin_metric(index, &stored)?;
            for position in stored {
                row.fill(0.0);
                cells(order[position]).for_each(|cell| row[cell.location] += cell.value);
                if *unit == "sec" {
                    writer.write_values(&row)?;
                } else {
                    writer.write_values(&row.iter().map(|&it| it as u64).collect::<Vec<_>>())?;
                }
            }
        }
        writer.finish()?;
        Ok(Profile::open(file.path())?)
    }
}
