//! The time of sampled functions.
//!
//! On the call stack, such a function lasts until the next sample or call shows another stack. That
//! is no measure: between frequent MPI calls, nearly all time would go to their callers. So the time
//! of each region that was really timed, less that of the timed regions below it, is shared out
//! anew. Each sample gets the CPU time that it stands for, or less if the time does not suffice. The
//! rest, in which the thread did not run, stays with the region.

use scorep_model::{CallPath, MetricId, RegionId, ValueType};

use crate::metrics::MetricHandle;

/// Nanoseconds. It is not a metric of the process, and never leaves a call tree.
pub const WEIGHT: MetricHandle =
    MetricHandle { id: MetricId(u32::MAX), value_type: ValueType::Count };

pub fn share_time(
    paths: &mut [CallPath],
    is_sampled: impl Fn(RegionId) -> bool,
    ticks_per_nanosecond: f64,
) {
    let parents: Vec<_> = paths.iter().map(|path| path.parent.map(|it| it as usize)).collect();
    let sampled: Vec<_> = paths.iter().map(|path| is_sampled(path.region)).collect();
    let weights: Vec<_> =
        paths.iter_mut().map(|it| take_weight(it) * ticks_per_nanosecond).collect();
    let mut own: Vec<_> = paths.iter().map(|path| path.values.ticks).collect();
    let mut owners: Vec<_> = (0..paths.len()).collect();
    for (index, parent) in parents.iter().enumerate().filter_map(|(at, it)| Some((at, (*it)?))) {
        own[parent] = own[parent].saturating_sub(paths[index].values.ticks);
        // `THREADS` has no visit and so no time: a thread's first function stands in.
        if sampled[index] && (sampled[parent] || paths[parent].values.visits != 0) {
            owners[index] = owners[parent];
        }
    }
    let (mut budgets, mut claims) = (vec![0; paths.len()], vec![0.0; paths.len()]);
    for (index, &owner) in owners.iter().enumerate() {
        budgets[owner] += own[index];
        claims[owner] += weights[index];
    }
    let mut ticks = budgets.clone();
    for (index, &owner) in owners.iter().enumerate().filter(|&(index, &owner)| index != owner) {
        let scale = (budgets[owner] as f64 / claims[owner].max(1.0)).min(1.0);
        ticks[index] = ticks[owner].min((weights[index] * scale) as u64);
        ticks[owner] -= ticks[index];
    }
    for (index, path) in paths.iter_mut().enumerate().rev() {
        path.values.ticks = ticks[index];
        if sampled[index] {
            (path.values.min_ticks, path.values.max_ticks) = (u64::MAX, 0);
        }
        parents[index].into_iter().for_each(|parent| ticks[parent] += ticks[index]);
    }
}

fn take_weight(path: &mut CallPath) -> f64 {
    let position = path.amounts.iter().position(|&(id, _)| id == WEIGHT.id);
    position.map_or(0.0, |position| path.amounts.swap_remove(position).1 as f64)
}

#[cfg(test)]
mod tests {
    use scorep_model::Values;

    use super::*;

    const SAMPLED: RegionId = RegionId(1);
    const TIMED: RegionId = RegionId(2);

    /// A row is the parent, the region, the inclusive ticks and the weight.
    fn shared(rows: &[(Option<u32>, RegionId, u64, u64)]) -> Vec<u64> {
        let path = |&(parent, region, ticks, weight)| CallPath {
            parent,
            region,
            parameters: Vec::new(),
            values: Values { visits: 1, ticks, ..Values::default() },
            amounts: vec![(WEIGHT.id, weight)],
        };
        let mut paths: Vec<_> = rows.iter().map(path).collect();
        share_time(&mut paths, |region| region == SAMPLED, 1.0);
        assert!(paths.iter().all(|path| path.amounts.is_empty()));
        paths.iter().map(|path| path.values.ticks).collect()
    }

    #[test]
    fn samples_get_their_weight_and_timed_regions_keep_their_time() {
        let with_weights = |main, work| {
            shared(&[
                (None, TIMED, 1000, 0),
                (Some(0), SAMPLED, 990, main),
                (Some(1), SAMPLED, 10, work),
                (Some(1), TIMED, 200, 150),
            ])
        };
        assert_eq!(with_weights(100, 500), [1000, 800, 500, 200]);
        assert_eq!(with_weights(400, 1200), [1000, 1000, 600, 200]);
        assert_eq!(with_weights(0, 0), [1000, 200, 0, 200]);
    }
}
