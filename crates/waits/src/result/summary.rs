//! What a command tells the user of a finished analysis.

use std::fmt::Write;

use super::{Analysis, Finding};
use crate::Metric;

/// So many call paths are listed for each kind of finding, and so many ranges of ranks for each.
const MOST_PATHS: usize = 20;
const MOST_RANGES: usize = 8;

impl Analysis {
    /// The total of each wait state that occurred, the largest first.
    pub fn summary(&self) -> String {
        let time = self.totals().find(|it| it.0 == Metric::Time).map_or(0.0, |it| it.1);
        let mut waits: Vec<_> = self.totals().filter(|it| Metric::WAITS.contains(&it.0)).collect();
        waits.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (events, locations) = (self.events, self.location_ids.len());
        let mut text = format!("{events} events on {locations} location(s), {time:.6} s in all\n");
        for (metric, seconds) in &waits {
            let (name, percent) = (metric.unique_name(), 100.0 * seconds / time);
            let _ = writeln!(text, "  {seconds:12.6} s {percent:5.1}%  {name}");
        }
        text += if waits.is_empty() { "  no wait states\n" } else { "" };
        text + &self.catalogue.throttled.note()
    }

    /// What is amiss in the run or its trace. One warning may have several lines.
    pub fn warnings(&self) -> Vec<String> {
        let partial = self.definitions.attribute(cubex::PARTIAL_ATTRIBUTE);
        let mut warnings =
            Vec::from_iter(partial.map(|why| format!("the trace is partial: {why}")));
        if self.lacks_messages && partial.is_none() {
            warnings
                .push("the trace lacks some MPI records, so messages may be paired wrongly".into());
        }
        warnings.extend(self.catalogue.throttled.doubt.clone());
        for findings in self.findings.chunk_by(|a, b| a.metric == b.metric) {
            let (metric, total) =
                (findings[0].metric, findings.iter().map(|it| it.count).sum::<u64>());
            let mut text = format!("{}: {total}", metric.title());
            for Finding { node, count, processes, .. } in findings.iter().take(MOST_PATHS) {
                let _ = write!(
                    text,
                    "\n  {count} in {} on {}",
                    self.path_name(*node),
                    ranks(processes)
                );
            }
            if findings.len() > MOST_PATHS {
                let (more, name) = (findings.len() - MOST_PATHS, metric.unique_name());
                let _ = write!(text, "\n  and {more} more call paths: see {name} in scout.cubex");
            }
            if metric == Metric::ClockViolations && self.corrections == 0 {
                text += "\n  help: the clocks disagree; --time-correct repairs that";
            }
            warnings.push(text);
        }
        warnings
    }
}

/// Such as `ranks 0-3, 8`.
fn ranks(processes: &[usize]) -> String {
    let range = |run: &[usize]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let mut ranges: Vec<_> = processes.chunk_by(|a, b| a + 1 == *b).map(range).collect();
    if ranges.len() > MOST_RANGES {
        ranges.splice(MOST_RANGES.., ["...".into()]);
    }
    format!("{} {}", if processes.len() == 1 { "rank" } else { "ranks" }, ranges.join(", "))
}
