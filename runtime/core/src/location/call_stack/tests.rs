//! The short way against the general one, on random calls.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::functions::State;
use crate::log::{Kind, Records, Slot};

const TOP: usize = 1 << 30;

#[derive(Clone, Copy, Debug)]
enum Step {
    Call(usize),
    /// At the caller's depth, as the portable probes report an inlined function.
    Inline(usize),
    Return,
    /// As by an exception.
    ReturnUnseen,
    EndBatch,
}

fn functions() -> Vec<&'static Function> {
    let function = |number: usize| {
        let probe = if number < 6 { Probe::Patchable } else { Probe::Portable };
        let state = match number {
            3 | 8 => State::Closing,
            1 | 7 => State::Throttleable,
            _ => State::Pinned,
        };
        let mut function = Function::new(0x1000 + 16 * number, probe, state);
        function.region = RegionId(100 + number as u32);
        function.stack_bias = if number == 4 { 8 } else { 0 };
        function.is_part = number == 5;
        &*Box::leak(Box::new(function))
    };
    (0..9).map(function).collect()
}

fn batches(steps: &[(Step, u64)], functions: &[&'static Function]) -> Vec<Vec<Slot>> {
    let (mut batches, mut open) = (vec![Vec::new()], Vec::<(&Function, usize)>::new());
    for (&(step, jitter), time) in steps.iter().zip((10..).step_by(10)) {
        let depth = open.last().map_or(TOP, |call| call.1);
        let (call, kinds) = match step {
            Step::Call(number) | Step::Inline(number) => {
                let frame = if matches!(step, Step::Call(_)) { 64 } else { 0 };
                open.push((functions[number], depth - frame));
                (open.last().copied(), [Kind::Entry, Kind::PortableEntry])
            }
            Step::Return => (open.pop(), [Kind::Return, Kind::PortableReturn]),
            Step::ReturnUnseen => (open.pop().and(None), [Kind::Return; 2]),
            Step::EndBatch => {
                batches.push(Vec::new());
                continue;
            }
        };
        if let Some((function, depth)) = call {
            let kind = kinds[usize::from(function.probe == Probe::Portable)];
            let mut slot = Slot::new(kind, function.site, depth);
            slot.time = time + jitter;
            batches.last_mut().unwrap().push(slot);
        }
    }
    batches
}

/// Gives how many slots took the short way.
fn apply(stack: &mut CallStack, batch: &mut [Slot], time: &mut u64, may_be_short: bool) -> usize {
    let mut progress = Progress { records: Records::of(batch), time: *time, limit: u64::MAX };
    let mut general = 0;
    loop {
        if may_be_short {
            stack.apply_plain_calls(Probe::Patchable, &mut progress);
            stack.apply_plain_calls(Probe::Portable, &mut progress);
        }
        let Some(slot) = progress.records.next_slot() else { break };
        progress.time = progress.time.max(slot.time);
        let (site, depth, time) = (slot.subject(), slot.stack, progress.time);
        match slot.kind() {
            Kind::Entry => stack.enter_function(site, Probe::Patchable, depth, time),
            Kind::PortableEntry => stack.enter_function(site, Probe::Portable, depth, time),
            Kind::Return => drop(stack.unwind(depth, time)),
            _ => drop(stack.return_portably(site, depth, time)),
        }
        general += 1;
    }
    *time = progress.time;
    batch.len() - general
}

fn stack(functions: &[&'static Function], max_depth: usize, max_paths: usize) -> CallStack {
    let sites = SiteCache::knowing(functions);
    CallStack { sites, ..CallStack::new(CallTree::new(max_depth, max_paths), None) }
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        12 => (0..2_usize).prop_map(Step::Call),
        6 => (0..9_usize).prop_map(Step::Call),
        2 => (6..9_usize).prop_map(Step::Inline),
        22 => Just(Step::Return),
        1 => Just(Step::ReturnUnseen),
        1 => Just(Step::EndBatch),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(12), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_short_way_gives_the_values_of_the_general_one(
        steps in prop::collection::vec((step(), 0..15_u64), 0..400),
        max_depth in prop_oneof![2..8_usize, Just(100)],
        is_grafted: bool,
    ) {
        let functions = functions();
        let [short, general] = [true, false].map(|may_be_short| {
            let (mut stack, mut time) = (stack(&functions, max_depth, 10_000), 0);
            if is_grafted {
                stack.tree.begin_graft(&[RegionId(99)]);
            }
            let states = batches(&steps, &functions).into_iter().map(|mut batch| {
                apply(&mut stack, &mut batch, &mut time, may_be_short);
                let frames: Vec<_> = stack.frames.iter().map(|it| (it.region, it.depth, it.start)).collect();
                (frames, stack.innermost, stack.tree.has_called(), stack.take_call_paths(time))
            });
            states.collect::<Vec<_>>()
        });
        prop_assert_eq!(short, general);
    }
}

#[test]
fn known_calls_take_the_short_way_however_many_paths_there_are() {
    let functions = functions();
    let mut steps = Vec::new();
    // Every path of nine calls among two functions: more than the first table holds.
    for path in 0..512 {
        steps.extend((0..9).map(|level| (Step::Call(path >> level & 1), 0)));
        steps.extend([(Step::Return, 0); 9]);
    }
    let mut batch = batches(&steps, &functions).remove(0);
    let (mut stack, mut time) = (stack(&functions, 100, 10_000), 0);
    let short = [(); 3].map(|()| apply(&mut stack, &mut batch, &mut time, true));
    assert_eq!(short[2], batch.len());
}
