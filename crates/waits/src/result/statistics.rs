//! How the single waits of each pattern are distributed: the content of `trace.stat`.

use std::cmp::Reverse;
use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::Analysis;
use crate::Metric;
use crate::metric::Use;
use crate::records::Call;
use crate::spill::{Sink, Wire};

const HEADER: &str = "PatternName               Count      Mean    Median      Minimum      Maximum      \
                      Sum     Variance    Quartil25    Quartil75\n";
/// The worst waits of so many call paths are listed.
const WORST: usize = 5;
/// The histogram keeps so many leading bits of a duration, so quantiles are right to 0.2%.
const KEPT_BITS: u32 = 10;

#[derive(Clone, Default)]
struct Distribution {
    count: u64,
    sum: u128,
    squares: u128,
    shortest: u64,
    histogram: FxHashMap<u64, u64>,
    /// The longest first.
    worst: Vec<(u64, Call)>,
}

impl Distribution {
    fn consider(&mut self, ticks: u64, call: &Call) {
        let rank = |(ticks, call): &(u64, Call)| (Reverse(*ticks), call.place);
        let wait = (ticks, *call);
        let rival = self.worst.iter().position(|it| it.1.path == call.path);
        match rival.or((self.worst.len() == WORST).then_some(WORST - 1)) {
            Some(index) if rank(&self.worst[index]) <= rank(&wait) => return,
            Some(index) => self.worst[index] = wait,
            None => self.worst.push(wait),
        }
        self.worst.sort_by_key(rank);
    }

    fn absorb(&mut self, other: Self) {
        if other.count > 0 {
            self.shortest =
                if self.count == 0 { other.shortest } else { self.shortest.min(other.shortest) };
        }
        self.count += other.count;
        self.sum += other.sum;
        self.squares = self.squares.saturating_add(other.squares);
        other
            .histogram
            .into_iter()
            .for_each(|(ticks, count)| *self.histogram.entry(ticks).or_default() += count);
        other.worst.iter().for_each(|(ticks, call)| self.consider(*ticks, call));
    }

    /// The quartiles, in ticks.
    fn quartiles(&self) -> [u64; 3] {
        let mut bins: Vec<_> = self.histogram.iter().collect();
        bins.sort_unstable();
        let nth = |index: u64| {
            let mut seen = 0;
            let bin = bins.iter().find(|(_, count)| {
                seen += **count;
                seen > index
            });
            bin.map_or(0, |(ticks, _)| **ticks).max(self.shortest)
        };
        [1, 2, 3].map(|quarters| {
            let position = (self.count - 1) * quarters;
            let (below, above) = (nth(position / 4), nth(position.div_ceil(4)));
            below + (above - below).saturating_mul(position % 4) / 4
        })
    }
}

impl Wire for Distribution {
    fn put(&self, out: &mut impl Sink) {
        let histogram: Vec<_> =
            self.histogram.iter().map(|(&ticks, &count)| (ticks, count)).collect();
        (((self.count, self.sum), (self.squares, self.shortest)), (histogram, self.worst.clone()))
            .put(out);
    }

    fn get(input: &mut &[u8]) -> Option<Self> {
        let ((count, sum), (squares, shortest)) = Wire::get(input)?;
        let histogram = Vec::get(input)?.into_iter().collect();
        Some(Self { count, sum, squares, shortest, histogram, worst: Wire::get(input)? })
    }
}

/// By metric.
pub(crate) struct Statistics(Vec<Distribution>);

impl Default for Statistics {
    fn default() -> Self {
        Self(vec![Distribution::default(); Metric::DeviceWait as usize + 1])
    }
}

impl Wire for Statistics {
    fn put(&self, out: &mut impl Sink) {
        self.0.put(out);
    }

    fn get(input: &mut &[u8]) -> Option<Self> {
        Vec::get(input).map(Self)
    }
}

impl Statistics {
    pub fn add(&mut self, metric: Metric, call: &Call, ticks: u64) {
        if metric.usage() != Use::Pattern {
            return;
        }
        let distribution = &mut self.0[metric as usize];
        if distribution.count == 0 || ticks < distribution.shortest {
            distribution.shortest = ticks;
        }
        distribution.count += 1;
        distribution.sum += u128::from(ticks);
        distribution.squares = distribution.squares.saturating_add(u128::from(ticks).pow(2));
        let dropped = (u64::BITS - ticks.leading_zeros()).saturating_sub(KEPT_BITS);
        *distribution.histogram.entry(ticks >> dropped << dropped).or_default() += 1;
        distribution.consider(ticks, call);
    }

    pub fn merge(all: Vec<Self>) -> Self {
        let mut merged = Self::default();
        for statistics in all {
            merged.0.iter_mut().zip(statistics.0).for_each(|(sum, part)| sum.absorb(part));
        }
        merged
    }

    pub fn render(&self, analysis: &Analysis) -> String {
        let (catalogue, mut text) = (&analysis.catalogue, String::from(HEADER));
        let tick = catalogue.seconds(1);
        for (metric, it) in Metric::ALL.iter().zip(&self.0).filter(|(_, it)| it.count > 0) {
            let (name, count, sum) = (metric.unique_name(), it.count, it.sum as f64 * tick);
            let [lower, median, upper] = it.quartiles().map(|ticks| catalogue.seconds(ticks));
            let [shortest, longest] =
                [it.shortest, it.worst[0].0].map(|ticks| catalogue.seconds(ticks));
            let mean = sum / count as f64;
            let _ = write!(
                text,
                "{name:<26} {count:>9} {mean:.7} {median:.7} {shortest:.10} {longest:.10} {sum:.10}"
            );
            if count >= 2 {
                let variance = it.squares as f64 * tick * tick / count as f64 - mean * mean;
                let _ = write!(text, " {:.10}", variance.max(0.0));
            }
            if count >= 5 {
                let _ = write!(text, " {lower:.10} {upper:.10}");
            }
            for (ticks, call) in &it.worst {
                let _ = write!(
                    text,
                    "\n- cnode {} enter: {:.10} exit: {:.10} duration: {:.10} rank: {}",
                    analysis.node(call.path),
                    catalogue.moment(call.enter),
                    catalogue.moment(call.leave),
                    catalogue.seconds(*ticks),
                    catalogue.process(call.place.location()),
                );
            }
            text += "\n\n";
        }
        text
    }
}
