//! Spilling, many locations and many ranks. None of them may change a value.

use std::fs;
use std::path::Path;
use std::time::Duration;

use otf2::{CollectiveOp, Paradigm};
use scorep_tests::profile::Profile;
use scorep_tests::project::{assert_has, fail, succeed};
use scorep_waits::{Error, Metric, Options, Ranks, analyse_together};
use xtask::mpi::LAUNCH_ANYWHERE;

use crate::made_up::{Outcome, Trace, WORLD};

/// A ring with uneven work and now and then a collective. Odd ranks' clocks are a little ahead.
fn ring(ranks: usize, rounds: u64) -> Trace {
    let mut trace = Trace::new(ranks);
    let half = trace.comm(Paradigm::MPI, &Vec::from_iter(0..ranks / 2));
    let work = |rank: usize, round: u64| (rank as u64 * 7919 + round * 104_729) % 499;
    for (rank, round) in (0..ranks).flat_map(|rank| (0..rounds).map(move |round| (rank, round))) {
        let (start, before) = (round * 1000 + 3 * (rank as u64 % 2), (rank + ranks - 1) % ranks);
        let (sent, done) =
            (start + work(rank, round), start + work(rank, round).max(work(before, round)) + 1);
        trace.on(rank).work(["a", "b", "c"][(round as usize + rank) % 3], start, sent);
        trace.send((rank + 1) % ranks, sent, sent).receive(before, sent, done);
        match round % 4 {
            0 => trace.collective(CollectiveOp::ALLREDUCE, WORLD, done, start + 600),
            2 if rank < ranks / 2 => {
                trace.collective(CollectiveOp::BARRIER, half, done, start + 600)
            }
            _ => &mut trace,
        };
    }
    trace
}

fn together(anchor: &Path, options: &Options, count: usize) -> Vec<Result<Option<Outcome>, Error>> {
    std::thread::scope(|scope| {
        let start = |rank| {
            let ranks = Ranks { rank, count, patience: Duration::from_secs(60) };
            scope
                .spawn(move || Ok(analyse_together(anchor, options, &ranks, &())?.map(Outcome::of)))
        };
        let started: Vec<_> = (0..count).rev().map(start).collect();
        started.into_iter().rev().map(|rank| rank.join().unwrap()).collect()
    })
}

#[test]
fn neither_threads_nor_spilling_nor_ranks_change_the_result() {
    let written = ring(6, 200).write();
    // What a killed job leaves behind.
    fs::create_dir(written.directory.path().join(".scout-job-old")).unwrap();
    fs::write(written.directory.path().join(".scout-job"), ".scout-job-old").unwrap();
    let options = Options { time_correct: true, threads: Some(1), ..Options::default() };
    let alone = written.analyse(&options);
    assert!(alone.analysis.corrections > 0 && alone.values.total(Metric::DelayAllToAllLong) > 0.0);
    assert_eq!(alone.analysis.findings, []);

    let mut others =
        vec![written.analyse(&Options { threads: Some(5), memory: 0, ..options.clone() })];
    for count in [2, 4, 7] {
        others.extend(
            together(&written.anchor, &options, count).into_iter().flat_map(Result::unwrap),
        );
    }
    assert_eq!(others.len(), 4);
    for other in others {
        assert!(other.values == alone.values && other.analysis.causes == alone.analysis.causes);
        assert_eq!(other.analysis.traffic, alone.analysis.traffic);
        assert_eq!(other.analysis.statistics(), alone.analysis.statistics());
    }
}

#[test]
fn a_trace_longer_than_the_buffers_loses_no_wait() {
    let mut trace = Trace::new(2);
    for start in (0..30_000).map(|round| round * 10) {
        trace.on(0).work("slow", start, start + 7).send(1, start + 7, start + 7).work(
            "rest",
            start + 7,
            start + 10,
        );
        trace.on(1).receive(0, start, start + 7).work("rest", start + 7, start + 10);
    }
    let outcome = trace.write().analyse(&Options { memory: 1 << 20, ..Options::default() });
    outcome.assert(Metric::LateSender, &[("MPI_Recv", 1, 210_000)]);
    outcome.assert(Metric::DelayLateSender, &[("slow", 0, 210_000)]);
}

#[test]
fn a_rank_that_fails_stops_the_others() {
    let written = ring(4, 2).write();
    fs::write(written.directory.path().join("traces/3.evt"), [7; 100]).unwrap();
    let errors: Vec<_> = together(&written.anchor, &Options::default(), 3)
        .into_iter()
        .map(|it| it.err().unwrap())
        .collect();
    assert_has(&errors[0].to_string(), "3.evt");
    assert!(
        matches!(errors[..], [Error::Elsewhere(_), Error::Elsewhere(_), Error::Trace(_)]),
        "{errors:?}"
    );
}

#[test]
fn a_rank_that_never_starts_is_named_and_need_not_be_awaited() {
    let written = ring(2, 1).write();
    for (rank, absent) in [("0", "rank 1 of 2"), ("1", "rank 0 of 2")] {
        let mut scout = scorep_tests::command("scout");
        scout.arg("--timeout=1").arg(&written.anchor).envs([("PMI_RANK", rank), ("PMI_SIZE", "2")]);
        assert_has(&fail(&mut scout), absent);
        assert_has(&succeed(scout.arg("--alone")).0, "scout.cubex");
    }
}

#[test]
fn both_launchers_give_the_files_of_one_process() {
    let written = ring(5, 20).write();
    let directory = written.directory.path();
    let run = |launcher: &str, program: &str| {
        let mut words = launcher.split(' ');
        let mut command = scorep_tests::time_limited(words.next().unwrap());
        command.args(words).arg(scorep_tests::installation().path(program)).arg(directory);
        let output = succeed(command.envs(LAUNCH_ANYWHERE)).0;
        let profile = Profile::load(&directory.join("scout.cubex")).unwrap();
        let mut values = Vec::new();
        for (metric, node) in
            Metric::ALL.iter().flat_map(|it| profile.nodes().map(move |node| (it, node)))
        {
            values.extend(
                profile.locations().map(|it| profile.value(metric.unique_name(), node, it)),
            );
        }
        let statistics = fs::read_to_string(directory.join("trace.stat")).unwrap();
        ["scout.cubex", "trace.stat"]
            .iter()
            .for_each(|it| fs::remove_file(directory.join(it)).unwrap());
        assert_eq!(fs::read_dir(directory).unwrap().count(), 3, "only the trace is left");
        (output, profile.definitions, values, statistics)
    };
    let alone = run("env", "scout.ser");
    assert_has(&alone.0, "mpi_latesender");
    assert!(run("mpirun.openmpi -n 3", "scout.hyb") == alone);
    assert!(run("mpirun.mpich -n 2", "scout.mpi") == alone);
}

#[test]
fn ten_thousand_locations_need_few_open_files() {
    let mut trace = Trace::new(10_000);
    for rank in 0..10_000 {
        let end = if rank == 1234 { 1000 } else { 0 };
        trace.on(rank).work("solve", 0, end).barrier(end, 1000);
    }
    let written = trace.write();
    let mut shell = scorep_tests::time_limited("sh");
    shell
        .args(["-c", r#"ulimit -n 1024 && exec "$@""#, "sh"])
        .arg(scorep_tests::installation().path("scout"));
    assert_has(&succeed(shell.arg(&written.anchor)).0, "9.999000 s 100.0%  mpi_barrier_wait");
    let profile = Profile::load(&written.directory.path().join("scout.cubex")).unwrap();
    assert_eq!(profile.value("delay_barrier", 1, 1234), 9.999);
}

#[test]
fn long_work_shows_a_bar_only_on_a_terminal() {
    let written = ring(2, 1).write();
    // Rank 0 has nothing to do but wait for rank 1, however fast the machine is.
    let job = r#"export PMI_SIZE=2; (sleep 1; PMI_RANK=1 "$SCOUT" "$TRACE") & PMI_RANK=0 "$SCOUT" "$TRACE"; wait"#;
    let run = |program: &str, arguments: &[&str]| {
        let mut command = scorep_tests::time_limited(program);
        command
            .env("SCOUT", scorep_tests::installation().path("scout"))
            .env("TRACE", &written.anchor);
        let (output, errors) =
            succeed(command.args(arguments).envs([("TERM", "xterm"), ("SHELL", "/bin/sh")]));
        output + &errors
    };
    assert_has(&run("script", &["-qec", job, "/dev/null"]), "Reading events");
    assert!(!run("sh", &["-c", job]).contains("Reading events"));
}
