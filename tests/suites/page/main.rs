//! `scorep-report --html` on real runs, read in a headless Chromium.

mod reader;

use std::process::Command;

use reader::Reader;
use scorep_tests::project::{Project, assert_has, assert_lacks, fail, succeed};
use xtask::mpi::LAUNCH_ANYWHERE;

const MARKUP: &str = "</script><img src=x onerror=alert(1)><!--";
const FULL_NAME: &str = "void mesh::assemble<mesh::Grid<double, 3> >(mesh::Grid<double, 3>&, int)";

/// The program, and its traced run `slow`.
fn measured() -> Project {
    let project = Project::new();
    project.write("halo.cpp", include_str!("halo.cpp"));
    project.run("scorep --user mpicxx.openmpi -O1 -g halo.cpp -o halo");
    run(&project, "slow", "-n 2 ./halo 400 0");
    project
}

fn launch(project: &Project, name: &str, job: &str) -> Command {
    let mut command = project.command(&format!("prlimit --core=0 timeout 90 mpirun.openmpi {job}"));
    command.envs(LAUNCH_ANYWHERE).env("SCOREP_EXPERIMENT_DIRECTORY", name);
    command.envs([("SCOREP_ENABLE_TRACING", "yes"), ("SCOREP_THROTTLE", "off")]);
    command
}

fn run(project: &Project, name: &str, job: &str) {
    succeed(&mut launch(project, name, job));
}

fn read(project: &Project, arguments: &str) -> Reader {
    project.run(&format!("scorep-report {arguments} --html page.html"));
    Reader::open(&project.path("page.html"))
}

#[test]
fn a_finding_leads_through_the_views_of_the_profile() {
    let project = measured();
    let mut reader = read(&project, "slow");
    let ink = "getComputedStyle(document.body).color";
    let light = reader.evaluate(ink);
    reader.click("header button", "");
    assert_ne!(reader.evaluate(ink), light);

    reader.click(".finding:has(code[title$=MPI_Recv]) a", "Call tree");
    assert_has(&reader.text("tr[aria-selected=true]"), "MPI_Recv");
    reader.press("ArrowLeft");
    assert_lacks(&reader.text("#calls"), "MPI_Init");
    reader.choose_metric("profile:time");
    assert_eq!(reader.text("aside h3"), "exchange");
    reader.click("th button", "Call path");
    let rows = reader.text("#calls");
    assert!(rows.find("exchange").unwrap() < rows.find("MPI_Init").unwrap(), "{rows}");
    assert_has(&rows, MARKUP);
    reader.press("/ g r i d");
    assert_eq!(reader.texts("#calls mark"), ["mesh::assemble"]);
    assert_lacks(&reader.text("#calls"), "MPI_Init");
    reader.click("#calls tr", "assemble");
    assert_eq!(reader.text(".full-name"), FULL_NAME);

    reader.click("aside a", "halo.cpp:");
    assert_has(&reader.text("#listing .selected"), "void assemble(");
    assert_has(&reader.text("#listing"), "// </script><img src=y>");

    reader.click("nav a", "Heat map");
    reader.choose_metric("profile:visits");
    let cell = reader.point("#heat-map", "", [0.95, 0.8]);
    assert_eq!(reader.hover(cell), "MPI Rank 1, Master thread\n3");

    reader.click("nav a", "Flame graph");
    assert_has(&reader.text("#flames"), MARKUP);
    reader.click("#flames div", "exchange");
    assert_lacks(&reader.text("#flames"), "assemble");
    reader.press("Escape");
    assert_has(&reader.text("#flames"), "assemble");

    reader.press("5 ArrowRight ArrowRight");
    assert_eq!(reader.text("#tip"), "MPI Rank 0 → MPI Rank 1\n3 kB in 3 messages");
    assert_eq!(reader.texts("img").len(), 0);
    reader.close();
}

#[test]
fn the_timeline_shows_a_wait_and_zooms_and_pans() {
    let project = measured();
    let mut reader = read(&project, "slow");
    reader.click(".finding:has(code[title$=MPI_Recv]) a", "Timeline");
    let [sender, receiver] = [0.35, 0.8].map(|y| reader.point("#timeline", "", [0.57, y]));
    for part in ["MPI_Recv", "Late sender", "for MPI Rank 0"] {
        assert_has(&reader.hover(receiver), part);
    }
    for part in [FULL_NAME, "On the critical path"] {
        assert_has(&reader.hover(sender), part);
    }
    assert_eq!(reader.texts("#cut").len(), 0);

    let span = |[from, to]: [f64; 2]| to - from;
    let before = reader.range();
    reader.wheel(receiver, -400.0);
    let zoomed = reader.range();
    assert!(span(zoomed) < span(before) / 2.0, "{before:?} to {zoomed:?}");
    reader.drag(receiver, [receiver[0] - 200.0, receiver[1]]);
    let panned = reader.range();
    assert!(panned[0] > zoomed[0] && (span(panned) / span(zoomed) - 1.0).abs() < 0.01);
    reader.press("+");
    assert!((span(reader.range()) / span(panned) - 0.5).abs() < 0.01);
    reader.click("button", "Fit");
    assert!(matches!(reader.range(), [0.0, end] if end > 1.2));

    let height = "timeline.clientHeight";
    let closed = reader.evaluate(height).as_u64();
    let name = reader.point("#timeline", "", [0.05, 0.35]);
    reader.drag(name, name);
    assert!(reader.evaluate(height).as_u64() > closed);
    reader.close();
}

#[test]
fn a_crash_comes_first_and_the_timeline_shows_where_the_others_stood() {
    let project = measured();
    assert!(!launch(&project, "crashed", "-n 2 ./halo 400 -1").output().unwrap().status.success());
    let mut reader = read(&project, "crashed");
    assert_has(&reader.text("header"), "did not finish");
    let first = reader.texts("main .card").swap_remove(0);
    assert!(first.starts_with("The run did not finish: rank 0 got SIGABRT"), "{first}");
    assert_has(&reader.texts("#unfinished .spot")[1], "MPI_Recv");

    reader.click("#unfinished .spot:last-child a", "Timeline");
    let [crashed, waiting] = [0.35, 0.8].map(|y| reader.point("#timeline", "", [0.98, y]));
    assert_has(&reader.hover(waiting), "MPI_Recv");
    assert_lacks(&reader.hover(crashed), "MPI_");
    reader.close();
}

#[test]
fn the_timeline_of_a_sampled_run_shows_the_sampled_functions() {
    let project = Project::new();
    project.write("sampled.c", include_str!("../report/sampled.c"));
    project.run("mpicc.openmpi -g -O1 sampled.c -o app");
    run(&project, "sampled", "-n 2 scorep-run --sample ./app");
    let mut reader = read(&project, "sampled");
    reader.click(".finding:has(code[title$=MPI_Barrier]) a", "Timeline");
    // Where the barriers lie depends on how long MPI takes to start.
    let mut waits_at = |x: f64| {
        let point = reader.point("#timeline", "", [x, 0.35]);
        reader.hover(point).contains("MPI_Barrier\n")
    };
    let mut places = (25..45).map(|step| f64::from(step) / 50.0);
    let x = places.find(|x| [x - 0.02, *x, x + 0.02].into_iter().all(&mut waits_at)).unwrap();
    let [waiting, working] = [0.35, 0.8].map(|y| reader.point("#timeline", "", [x, y]));
    for part in ["MPI_Barrier\n", "Called by main", "for MPI Rank 1"] {
        assert_has(&reader.hover(waiting), part);
    }
    for part in ["work\n", "Called by main", "On the critical path"] {
        assert_has(&reader.hover(working), part);
    }
    reader.close();
}

#[test]
fn cut_detail_is_named_and_a_window_has_it_all() {
    let project = measured();
    run(&project, "dense", "-n 1 ./halo 1 450000");
    let mut reader = read(&project, "dense");
    reader.press("6");
    assert_has(&reader.text("#cut"), "Detail was cut: calls under ");
    reader.press("+");
    let (flags, range) = (reader.text("#cut code"), reader.range());
    reader.close();

    let mut reader = read(&project, &format!("dense {flags}"));
    reader.press("6");
    assert_eq!((reader.range(), reader.texts("#cut").len()), (range, 0));
    reader.close();

    for (arguments, cause) in [
        ("slow --from 900", "the trace ends at"),
        ("slow --from 1 --to 0.5", "it ends at 0.5 s"),
        ("slow/profile.cubex --to 1", "has no trace"),
    ] {
        let message =
            fail(&mut project.command(&format!("scorep-report {arguments} --html x.html")));
        assert_has(&message, cause);
        assert!(!project.path("x.html").exists());
    }
}

#[test]
fn comparisons_have_pages() {
    let project = measured();
    run(&project, "fast", "-n 2 ./halo 1 0");
    let mut reader = read(&project, "--diff fast slow");
    assert_has(&reader.text(".compared"), MARKUP);
    reader.press("/ r e c v");
    let rows = reader.texts(".compared tbody tr");
    assert!(rows.len() == 1 && rows[0].starts_with("MPI_Recv ‹ exchange"), "{rows:?}");
    assert!(reader.text(".compared td:nth-child(2)").starts_with('+'));
    reader.close();

    run(&project, "alone", "-n 1 ./halo 400 0");
    let mut reader = read(&project, "--scaling alone slow");
    assert_eq!(reader.texts(".figures h2"), ["1 core", "2 cores"]);
    assert_eq!(reader.texts("#speed-up").len(), 1);
    for is_descending in [true, false] {
        reader.click("th button", "1 core");
        let rows = reader.text(".compared");
        assert_eq!(rows.find("assemble").unwrap() < rows.find("MPI_Recv").unwrap(), is_descending);
    }
    reader.close();
}
