//! The options, limits and errors of our `otf2-print`.

use std::fs;
use std::path::Path;

use otf2::{definitions as d, *};
use scorep_tests::listing::{our_print, printed_by_both, quiet_output};

use crate::sample::{self, LOCATIONS, Trace};

#[test]
fn options_do_what_they_do_in_the_original() {
    let trace = Trace::of(&sample::known_to_3_0());
    let options: &[&[&str]] = &[
        &[],
        &["--silent"],
        &["--silent", "-A"],
        &["--show-global-defs"],
        &["-I"],
        &["-M"],
        &["-C", "-L", "4294967297"],
        &["--location=0", "--warnings-as-errors"],
        &["--time", "1037", "1111"],
        &["--time=1037,1111", "--"],
        &["--step", "7"],
        &["-s", "10"],
        &["--timestamps=offset"],
        &["--no-local-defs"],
    ];
    for options in options {
        assert!(printed_by_both(options, trace.anchor()).starts_with("\n=== OTF2-PRINT ===\n"));
    }
}

#[test]
fn ten_thousand_locations_are_merged_with_1024_open_files_and_little_memory() {
    const COUNT: u64 = 10_000;
    let mut definitions = sample::definitions();
    definitions.retain(|definition| matches!(definition, Definition::Text(_)));
    let (name, kind, group) = (StringRef(1), LocationType::CPU_THREAD, LocationGroupRef::UNDEFINED);
    let location = |id| d::Location { id: LocationRef(id), name, kind, events: 72, group }.into();
    definitions.extend((0..COUNT).map(location));
    // Each file is longer than a reader's share of the buffers, so it must be read twice. Only the
    // last event, a request, is printed.
    let trace = Trace::new(&definitions, &LOCATIONS[..1], |_, writer| {
        let padding = Event::ProgramBegin { name, arguments: &[StringRef(1 << 30); 20] };
        (0..71).for_each(|_| writer.write(1, padding).unwrap());
        writer.write(2, Event::MpiRequestTest { request: 7 }).unwrap();
        LocalDefinitions::default()
    });
    for id in (1..COUNT).map(LocationRef) {
        fs::hard_link(trace.paths.events(LOCATIONS[0]), trace.paths.events(id)).unwrap();
    }
    let mut command = scorep_tests::time_limited("prlimit");
    command.args(["--nofile=1024", "--as=200000000"]).env("OTF2_PRINT_BUILTIN", "1");
    command.arg(scorep_tests::installation().path("otf2-print"));
    let printed = quiet_output(command.args(["--time", "2", "2"]).arg(trace.anchor()));
    let lines = printed.lines().filter(|line| line.starts_with("MPI_REQUEST_TEST"));
    let locations =
        lines.map(|line| line.split_whitespace().nth(1).unwrap().parse::<u64>().unwrap());
    assert!(locations.eq(0..COUNT));
}

#[track_caller]
fn failure(options: &[&str], anchor: &Path) -> (String, String) {
    let output = our_print().args(options).arg(anchor).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    (String::from_utf8(output.stdout).unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_cut_file_is_named_after_the_events_before_the_cut() {
    let trace = Trace::of(&sample::known_to_3_0());
    let path = trace.paths.events(LOCATIONS[0]);
    fs::write(&path, &fs::read(&path).unwrap()[..1000]).unwrap();
    let (printed, error) = failure(&[], trace.anchor());
    assert!(printed.contains("\nMPI_SEND "));
    let expected = format!(
        "otf2-print: error: cannot read '{}'\n  cause: the file is cut off after 1000 bytes\n  help: ",
        path.display()
    );
    assert!(error.starts_with(&expected), "{error}");
    assert_eq!(failure(&["--silent"], trace.anchor()).1, error);
}

#[test]
fn wrong_files_and_locations_are_explained() {
    let trace = Trace::of(&[]);
    for path in [trace.directory.path(), &trace.paths.global_definitions()] {
        assert!(failure(&[], path).1.contains("not an OTF2 anchor file\n  help: name the file"));
    }
    assert!(failure(&["-L", "5"], trace.anchor()).1.contains("has no location 5"));
    fs::remove_file(trace.paths.events(LOCATIONS[0])).unwrap();
    assert!(failure(&[], trace.anchor()).1.contains("0.evt'\n  cause: No such file"));
}

#[test]
fn events_of_a_measurement_are_not_shown_under_untranslated_names() {
    let trace = Trace::of(&[]);
    let mut anchor = otf2::Archive::open(trace.anchor()).unwrap().anchor().clone();
    anchor.creator = "Score-P 9.0".into();
    anchor.write(fs::File::create(trace.anchor()).unwrap()).unwrap();
    fs::remove_file(trace.paths.local_definitions(LOCATIONS[0])).unwrap();
    assert!(failure(&[], trace.anchor()).1.contains("0.def'\n  cause: No such file"));
}
