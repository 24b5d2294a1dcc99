//! What must be recorded of each workload in `../workloads.cu`.

use anyhow::{Result, bail, ensure};
use scorep_tests::profile::Profile;

use crate::suite::Side::{self, Host, Stream};
use crate::suite::Suite;

/// Returns what it found, in a few words.
type Check = fn(&Suite) -> Result<String>;

pub const CHECKS: &[(&str, Check)] = &[
    ("counts", counts),
    ("copies", copies),
    ("overlap", overlap),
    ("times", times),
    ("order", order),
    ("overhead", overhead),
];

const MIN_OVERLAP: f64 = 0.8;
const MAX_TIME_ERROR: f64 = 0.02;
const MAX_MICROSECONDS_PER_LAUNCH: f64 = 2.0;
const ROUNDS: usize = 5;

fn counts(suite: &Suite) -> Result<String> {
    let run = suite.trace("counts")?;
    let devices = run.facts.get("devices")?;
    for (kernel, expected) in [
        ("tick", 150.0),
        ("in_graph", 30.0),
        ("from_thread", 50.0),
        ("on_each_device", 5.0 * devices),
        ("after_reset", 7.0),
    ] {
        let profiled = on_streams(&run.profile, "visits", kernel, None);
        let traced = run.visits_of(kernel, Stream).len() as f64;
        ensure!(
            profiled == expected && traced == expected,
            "{kernel} ran {expected} times; the profile has {profiled} and the trace {traced}"
        );
    }
    for (caller, expected) in [("first_caller", 100.0), ("second_caller", 50.0)] {
        let found = on_streams(&run.profile, "visits", "tick", Some(caller));
        ensure!(found == expected, "{caller} launched {expected} kernels, but has {found}");
    }
    Ok(format!("all kernels of two callers, a graph, two threads and {devices} device(s)"))
}

fn copies(suite: &Suite) -> Result<String> {
    const MIB: u64 = 1 << 20;
    let run = suite.trace("copies")?;
    for (region, expected) in [
        ("COPY HOST TO DEVICE", &[MIB; 3][..]),
        ("COPY ON DEVICE", &[MIB / 2]),
        ("COPY DEVICE TO HOST", &[MIB / 4; 2]),
    ] {
        let sizes: Vec<_> = run.visits_of(region, Stream).iter().map(|copy| copy.bytes).collect();
        ensure!(sizes == expected, "{region} moved {expected:?} bytes; the trace has {sizes:?}");
        let profiled: f64 = ["bytes_get", "bytes_put"]
            .map(|it| on_streams(&run.profile, it, region, None))
            .iter()
            .sum();
        let total = expected.iter().sum::<u64>() as f64;
        ensure!(profiled == total, "{region} moved {total} bytes; the profile has {profiled}");
    }
    let memsets = run.visits_of("MEMSET", Stream).len();
    ensure!(memsets == 1, "there was one memset; the trace has {memsets}");
    Ok("six copies with their sizes, and a memset".into())
}

fn overlap(suite: &Suite) -> Result<String> {
    let run = suite.trace("overlap")?;
    let kernels = run.visits_of("spin", Stream);
    let [one, other] = kernels[..] else { bail!("two kernels ran; {} are traced", kernels.len()) };
    ensure!(one.location != other.location, "two streams share one location");
    let shared = one.end.min(other.end).saturating_sub(one.start.max(other.start));
    let share = shared as f64 / (one.end - one.start).max(other.end - other.start) as f64;
    let finding = format!("the kernels of two streams overlap by {:.1}%", share * 100.0);
    judged(share >= MIN_OVERLAP, finding)
}

fn times(suite: &Suite) -> Result<String> {
    let run = suite.trace("times")?;
    let (ours, events) =
        (on_streams(&run.profile, "time", "spin", None), run.facts.get("seconds")?);
    let error = (ours - events).abs() / events;
    let finding =
        format!("{ours:.6} s in the profile, {events:.6} s by events: {:.3}% apart", error * 100.0);
    judged(error <= MAX_TIME_ERROR, finding)
}

fn order(suite: &Suite) -> Result<String> {
    const LAUNCHES: usize = 200;
    let run = suite.trace("order")?;
    let [launches, kernels, waits] =
        [("cuLaunchKernel", Host), ("tick", Stream), ("wait_for_gpu", Host)]
            .map(|(name, side)| run.visits_of(name, side));
    let found = [launches.len(), kernels.len(), waits.len()];
    ensure!(
        found == [LAUNCHES; 3],
        "of {LAUNCHES} launches, kernels and waits there are {found:?}"
    );
    // The runtime moves a kernel that seems too early to its launch's start, so a tie is a fault.
    let early = launches.iter().zip(&kernels).filter(|(call, it)| it.start <= call.start).count();
    let late = waits.iter().zip(&kernels).filter(|(wait, it)| it.end > wait.end).count();
    let finding = format!(
        "of {LAUNCHES} kernels, {early} start before their launch and {late} end after their wait"
    );
    judged(early + late == 0, finding)
}

fn overhead(suite: &Suite) -> Result<String> {
    let mut rounds = Vec::new();
    for round in 1..=ROUNDS {
        let plain = suite.plain("overhead")?.get("microseconds")?;
        let (facts, profile) = suite.profile("overhead", &format!("overhead-{round}"))?;
        // A run that records less would be cheaper.
        let (launched, found) =
            (facts.get("launches")?, on_streams(&profile, "visits", "tick", None));
        ensure!(found == launched, "{launched} kernels ran; the profile has {found}");
        rounds.push((facts.get("microseconds")? - plain, plain));
    }
    rounds.sort_by(|one, other| one.0.total_cmp(&other.0));
    let [(least, _), (added, plain), (most, _)] = [0, ROUNDS / 2, ROUNDS - 1].map(|at| rounds[at]);
    let finding = format!(
        "{added:.2} µs ({least:.2} to {most:.2}) added to a launch of {plain:.2} µs; \
         the target is {MAX_MICROSECONDS_PER_LAUNCH}"
    );
    judged(added <= MAX_MICROSECONDS_PER_LAUNCH, finding)
}

fn judged(is_good: bool, finding: String) -> Result<String> {
    ensure!(is_good, finding);
    Ok(finding)
}

/// The sum over all streams and the call paths that end in `region` and pass through `caller`.
fn on_streams(profile: &Profile, metric: &str, region: &str, caller: Option<&str>) -> f64 {
    let parent = |node: &usize| profile.definitions.call_nodes[*node].parent;
    let is_wanted = |node: &usize| {
        let mut above = std::iter::successors(parent(node), parent);
        profile.region(*node).name == region
            && profile.region(*node).paradigm == "cuda"
            && caller.is_none_or(|name| above.any(|node| profile.region(node).name == name))
    };
    let streams =
        || profile.locations().filter(|&at| Side::of(&profile.location_name(at)) == Stream);
    let nodes = profile.nodes().filter(is_wanted);
    nodes.flat_map(|node| streams().map(move |at| profile.value(metric, node, at))).sum()
}
