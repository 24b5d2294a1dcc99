//! Traces whose functions were found on the stack.

use otf2::Event::*;
use otf2::{CollectiveOp, InterruptGeneratorRef};
use scorep_waits::Metric;

use crate::made_up::{Trace, WORLD};

impl Trace {
    fn sample(&mut self, path: &str, time: u64) -> &mut Self {
        let (context, generator) = (self.context(path), InterruptGeneratorRef::UNDEFINED);
        self.at(time, CallingContextSample { context, unwind_distance: 1, generator })
    }

    fn unwound_barrier(&mut self, enter: u64, leave: u64) -> &mut Self {
        let (context, operation) = (self.context("~main/MPI_Barrier"), CollectiveOp::BARRIER);
        self.at(enter, CallingContextEnter { context, unwind_distance: 2 })
            .at(enter, MpiCollectiveBegin {})
            .at(leave, MpiCollectiveEnd { operation, comm: WORLD, root: 0, sent: 0, received: 0 })
            .at(leave, CallingContextLeave { context })
    }
}

#[test]
fn a_wait_is_charged_to_the_sampled_function_even_in_a_step_without_samples() {
    let mut trace = Trace::new(2);
    for (rank, work) in [(0, 50), (1, 100)] {
        trace.on(rank).unwound_barrier(0, 0);
        trace.sample("~main/~work", 40).unwound_barrier(work, 100).unwound_barrier(100 + work, 200);
    }
    let outcome = trace.analyse();
    outcome.assert(Metric::BarrierWait, &[("~main/MPI_Barrier", 0, 100)]);
    outcome.assert(Metric::DelayBarrier, &[("~main/~work", 1, 100)]);
}

#[test]
fn a_sample_does_not_speak_for_a_long_sleep() {
    let mut trace = Trace::new(2);
    trace.on(0).unwound_barrier(0, 0).unwound_barrier(0, 100_000);
    trace.on(1).unwound_barrier(0, 0).sample("~main/~work", 100_000);
    let outcome = trace.unwound_barrier(100_000, 100_000).analyse();
    outcome.assert(Metric::DelayBarrier, &[("", 1, 60_000), ("~main/~work", 1, 40_000)]);
}
