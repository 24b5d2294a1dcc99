//! What the critical path costs in resources. A location that is busy for less time than the path
//! is long loses the difference, and the call paths that the path has more of are charged with it.

use rustc_hash::FxHashMap;

use super::scaled;
use crate::pipeline::Job;
use crate::records::*;
use crate::spill::Exchange;
use crate::{Error, Metric};

/// The losses of all locations: to all call paths, and to those that the loser never ran.
type Losses = Vec<(i64, i64)>;

#[derive(Default)]
pub(crate) struct Impact {
    /// For each call path of the critical path, its ticks on it and its losses.
    paths: FxHashMap<PathId, (u64, (i64, i64))>,
    is_known: bool,
}

impl Impact {
    pub fn new(job: &Job, amounts: &Exchange<Amount>, profile: &Times) -> Result<Self, Error> {
        if !job.options.critical_path {
            return Ok(Self::default());
        }
        let sum = |all: Vec<Losses>| {
            let mut sums = vec![(0i64, 0i64); profile.len()];
            for (sum, part) in all.iter().flat_map(|losses| (0..).zip(losses)) {
                sums[sum] =
                    (part.0.saturating_add(sums[sum].0), part.1.saturating_add(sums[sum].1));
            }
            sums
        };
        let losses = job.stage("Weighing the critical path", |shard| {
            let (mut amounts, mut losses) = (amounts.stream(shard), Vec::new());
            for location in job.cluster.locations(shard) {
                let mut busy = FxHashMap::default();
                while let Some(amount) = amounts.next_if(|it| it.location == location) {
                    if amount.metric == Metric::Busy {
                        *busy.entry(amount.path).or_default() += amount.value;
                    }
                }
                losses = sum(vec![losses, losses_of(&busy, profile)]);
            }
            losses
        })?;
        let losses = job.cluster.combine(sum(losses), sum)?;
        let paths =
            profile.iter().zip(losses).map(|(&(path, ticks), losses)| (path, (ticks, losses)));
        Ok(Self { paths: paths.collect(), is_known: true })
    }

    /// The values that follow from one of a location's sums.
    pub fn derive(&self, metric: Metric, path: PathId, value: u64) -> Option<[(Metric, u64); 2]> {
        let (critical, (all, foreign)) = self.paths.get(&path).copied().unwrap_or_default();
        let share = |loss: i64| scaled(loss.max(0) as u64, value as f64 / critical as f64);
        match metric {
            Metric::Busy if self.is_known => Some([
                (Metric::CriticalActivities, value.min(critical)),
                (Metric::OtherActivities, value.saturating_sub(critical)),
            ]),
            Metric::CriticalPath => Some([
                (Metric::ImbalanceImpact, share(all)),
                (Metric::PartitionImbalance, share(foreign)),
            ]),
            _ => None,
        }
    }
}

fn losses_of(busy: &FxHashMap<PathId, u64>, profile: &Times) -> Losses {
    let own = |path| busy.get(path).copied().unwrap_or(0);
    let lags: Vec<_> = profile
        .iter()
        .map(|(path, ticks)| (ticks.saturating_sub(own(path)) as f64, own(path) == 0))
        .collect();
    let lag = |foreign: bool| lags.iter().filter(|it| it.1 == foreign).map(|it| it.0).sum::<f64>();
    let (own_lag, foreign_lag) = (lag(false), lag(true));
    let loss =
        profile.iter().map(|it| it.1).sum::<u64>() as f64 - busy.values().sum::<u64>() as f64;
    let (overall, foreign) = (loss / (own_lag + foreign_lag), (loss - own_lag) / foreign_lag);
    // A lag of zero makes NaN, which converts to zero.
    lags.iter()
        .map(|&(lag, is_foreign)| {
            ((lag * overall) as i64, if is_foreign { (lag * foreign) as i64 } else { 0 })
        })
        .collect()
}
