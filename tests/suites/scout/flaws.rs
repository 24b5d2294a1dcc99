//! Runs that went wrong, clocks that disagree, and files that are cut or damaged.

use std::fs;

use otf2::Event::*;
use scorep_tests::project::{Project, assert_has, fail};
use scorep_waits::{Metric, Options};

use crate::made_up::{Trace, WORLD};

#[test]
fn what_has_no_partner_is_reported_by_call_path() {
    let mut trace = Trace::new(3);
    trace
        .enter("lost", 0)
        .send(2, 1, 2)
        .call("MPI_Irecv", 3, 4, &[MpiIrecvRequest { request: 1 }])
        .leave("lost", 5);
    trace.call(
        "MPI_Isend",
        6,
        7,
        &[MpiIsend { receiver: 1, comm: WORLD, tag: 0, bytes: 1, request: 2 }],
    );
    trace.call("MPI_Wait", 8, 9, &[MpiRequestCancelled { request: 2 }]).barrier(10, 11);
    trace.on(1).enter("lost", 0).send(2, 1, 2).leave("lost", 5).receive(2, 6, 7).receive(77, 8, 9);
    trace.enter("MPI_BARRIER", 10).at(10, MpiCollectiveBegin {});
    assert_eq!(
        trace.analyse().analysis.warnings(),
        [
            "Sends without a receive: 2\n  2 in /program/lost/MPI_Send on ranks 0-1",
            "Receives without a send: 2\n  2 in /program/MPI_Recv on rank 1",
            "Collectives that not all ranks finished: 2\n  2 in /program/MPI_BARRIER on ranks 0-1",
            "Requests never completed: 1\n  1 in /program/lost/MPI_Irecv on rank 0",
        ]
    );
}

/// Rank 1's clock is 50 behind. Once it is repaired, its send is too late for rank 2.
#[test]
fn correcting_one_receive_moves_those_that_depend_on_it() {
    let mut trace = Trace::new(3);
    trace.send(1, 100, 101).barrier(200, 201);
    trace.on(1).receive(0, 10, 50).send(2, 60, 61).barrier(140, 151);
    trace.on(2).receive(1, 20, 70).barrier(80, 90);
    let written = trace.write();
    let as_is = written.analyse(&Options::default());
    as_is.assert(
        Metric::ClockViolations,
        &[("MPI_Recv", 1, 1), ("MPI_BARRIER", 1, 1), ("MPI_BARRIER", 2, 1)],
    );
    as_is.assert(Metric::LateSender, &[("MPI_Recv", 1, 40), ("MPI_Recv", 2, 40)]);
    assert_has(&as_is.analysis.warnings()[0], "--time-correct");

    let corrected = written.analyse(&Options { time_correct: true, ..Options::default() });
    corrected.assert(Metric::ClockViolations, &[]);
    corrected.assert(Metric::LateSender, &[("MPI_Recv", 1, 90), ("MPI_Recv", 2, 90)]);
    corrected.assert(Metric::BarrierWait, &[("MPI_BARRIER", 1, 10), ("MPI_BARRIER", 2, 80)]);
    assert_eq!(corrected.analysis.corrections, 3);
}

#[test]
fn cut_and_missing_event_files_give_what_they_have() {
    let mut trace = Trace::new(3);
    trace.receive(1, 0, 31).on(1).send(0, 30, 31).work("lost", 40, 50).on(2).work("lost", 0, 1);
    let written = trace.write();
    let file = |rank| written.directory.path().join(format!("traces/{rank}.evt"));
    let whole = fs::read(file(1)).unwrap();
    fs::write(file(1), &whole[..whole.len() - 8]).unwrap();
    fs::remove_file(file(2)).unwrap();
    let outcome = written.analyse(&Options::default());
    outcome.assert(Metric::LateSender, &[("MPI_Recv", 0, 30)]);
    outcome.assert(Metric::CutLocations, &[("", 1, 1), ("", 2, 1)]);
}

#[test]
fn score_ps_events_are_not_read_without_their_translation() {
    let written = Trace::new(1).work("misnamed", 0, 10).write();
    let mut anchor = otf2::Archive::open(&written.anchor).unwrap().anchor().clone();
    anchor.creator = "Score-P 9.0".into();
    anchor.write(fs::File::create(&written.anchor).unwrap()).unwrap();
    let outcome = written.analyse(&Options::default());
    outcome.assert(Metric::CutLocations, &[("", 0, 1)]);
    outcome.assert(Metric::Time, &[]);
}

#[test]
fn a_damaged_trace_is_refused_and_older_results_stay() {
    let written = Trace::new(2).barrier(0, 1).write();
    let path = |name| written.directory.path().join(name);
    fs::write(path("traces/0.evt"), [7; 100]).unwrap();
    fs::write(path("scout.cubex"), "older").unwrap();
    for (argument, named) in
        [("traces.otf2", "0.evt"), ("absent.otf2", "absent.otf2"), ("traces.def", "anchor")]
    {
        let message = fail(scorep_tests::command("scout").arg(path(argument)));
        ["scout: error: ", named, "\n  cause: ", "\n  help: "]
            .iter()
            .for_each(|it| assert_has(&message, it));
    }
    assert_eq!(fs::read_to_string(path("scout.cubex")).unwrap(), "older");
}

#[test]
fn a_read_only_directory_is_refused_before_the_work_and_links_get_around_it() {
    let (written, project) =
        (Trace::new(2).barrier(0, 1).on(1).barrier(0, 1).write(), Project::new());
    // The user may not be able to reach the checkout.
    fs::copy(scorep_tests::installation().path("scout"), project.path("scout")).unwrap();
    fs::rename(written.directory.path(), project.path("kept")).unwrap();
    project.run("mkdir own");
    project.run("ln -s ../kept/traces ../kept/traces.def ../kept/traces.otf2 own");
    project.run("chmod -R a+rwX .");
    project.run("chmod a-w kept");
    let is_root = project.run("id -u") == "0\n";
    let user = if is_root { "setpriv --reuid=65534 --regid=65534 --clear-groups" } else { "" };
    for rank in 0..2 {
        let line = format!("env PMI_RANK={rank} PMI_SIZE=2 {user} ./scout -v kept");
        let message = fail(&mut project.command(&line));
        assert!(message.starts_with("scout: error: cannot write 'kept/scout.cubex'"), "{message}");
    }
    assert_has(&project.run(&format!("env {user} ./scout own")), "Wrote own/scout.cubex");
    project.run("chmod u+w kept");
}
