//! Metric plug-ins of each kind.

use scorep_tests::project::{Project, assert_has, assert_lacks};

use crate::{Run, scenes, series, trace_with};

const SETTINGS: &str = "LD_LIBRARY_PATH=. SCOREP_METRIC_PLUGINS=meter";

fn build_plugin(project: &Project, compiler: &str, sync: &str, per: &str) {
    project.write("plugin.c", include_str!("plugin.c"));
    let headers = xtask::checkout::root().join("runtime/include");
    project.build(&format!(
        "{compiler} -Wall -Wextra -shared -fPIC -I{} -DSYNC=SCOREP_METRIC_{sync} \
         -DPER=SCOREP_METRIC_{per} plugin.c -o libmeter.so",
        shell_words::quote(&headers.to_string_lossy())
    ));
}

#[test]
fn a_strict_one_is_read_at_every_event_even_if_it_is_instrumented() {
    let project = scenes("gcc");
    for compiler in ["gcc", "scorep gcc"] {
        build_plugin(&project, compiler, "STRICTLY_SYNC", "PER_THREAD");
        let events = "SCOREP_METRIC_METER=energy,unknown,refused";
        let run = Run::of(&project, &format!("{SETTINGS},absent {events} ./scenes threads"));
        assert_has(&run.stderr, "'unknown' is not recorded");
        assert_has(&run.stderr, "'refused' is not recorded");
        assert_has(&run.stderr, "the metric plug-in 'absent' is not used\n  cause: libabsent.so");
        assert_has(&run.stderr, "synchronize 1 0\n");
        assert_has(&run.stderr, "synchronize 1 2\n");
        assert!(run.stderr.ends_with("finalized\n"), "{}", run.stderr);
        let totals = ["outer", "idle", "worker"].map(|it| run.profile().total("energy", it));
        assert_eq!(totals, [49.0, 7.0, 21.0]);
        assert_lacks(&trace_with(&run, 0, 1).text, "Region: \"current\"");
    }
}

#[test]
fn its_own_files_and_memory_are_not_recorded_and_cost_no_reading() {
    let project = scenes("gcc");
    let settings = "SCOREP_METRIC_METER=energy SCOREP_IO_POSIX=yes SCOREP_MEMORY_RECORDING=yes";
    for compiler in ["gcc", "scorep gcc"] {
        build_plugin(&project, compiler, "STRICTLY_SYNC", "PER_THREAD");
        let profile =
            Run::of(&project, &format!("{SETTINGS} {settings} ./scenes threads")).profile();
        assert_eq!(["outer", "worker"].map(|it| profile.total("energy", it)), [49.0, 21.0]);
        assert_eq!(profile.total("energy", "printf"), 7.0 * profile.total("visits", "printf"));
        assert_eq!(["fgetc", "calloc"].map(|it| profile.total("visits", it)), [0.0; 2]);
    }
}

#[test]
fn an_occasional_level_shows_its_peak() {
    let project = scenes("gcc");
    build_plugin(&project, "gcc", "SYNC", "PER_PROCESS");
    let run = Run::of(&project, &format!("{SETTINGS} SCOREP_METRIC_METER=level ./scenes"));
    assert_eq!(series(&trace_with(&run, 0, 0), 0, "level"), [7, 21, 35, 49, 63, 77]);
    assert_eq!(run.profile().total("level", "inner"), 63.0);
}

#[test]
fn asynchronous_values_get_a_location_of_their_own() {
    let project = scenes("gcc");
    let line = format!("{SETTINGS} SCOREP_METRIC_METER=energy ./scenes");
    for (sync, least) in [("ASYNC", 1), ("ASYNC_EVENT", 11)] {
        build_plugin(&project, "gcc", sync, "PER_THREAD");
        let trace = trace_with(&Run::of(&project, &line), 0, 0);
        let values = series(&trace, 1 << 32, "energy");
        assert!(values.len() >= least && values.iter().zip(1..).all(|(&it, n)| it == 7 * n));
        assert_has(&trace.text, "Type: METRIC");
    }
    let run = Run::of(&project, &format!("SCOREP_ENABLE_TRACING=no {line}"));
    assert_has(&run.stderr, "only a trace can hold such values");
}

#[test]
fn one_rank_reads_for_its_host() {
    for mpi in ["openmpi", "mpich"] {
        let project = scenes(&format!("mpicc.{mpi} -DWITH_MPI"));
        build_plugin(&project, "gcc", "STRICTLY_SYNC", "PER_HOST");
        let line = format!("{SETTINGS} SCOREP_METRIC_METER=energy mpirun.{mpi} -n 2 ./scenes");
        let run = Run::of(&project, &line);
        assert_has(&run.stderr, "synchronize 1 1\n");
        assert_has(&run.stderr, "synchronize 0 1\n");
        assert_eq!(run.profile().total("energy", "outer"), 49.0);
        assert_has(&trace_with(&run, 0, 1).text, "Scope: SYSTEM_TREE_NODE");
    }
}
