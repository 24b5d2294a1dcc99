//! Samples among MPI calls, OpenMP constructs and user regions, in the profile and in the trace.

use std::collections::BTreeMap;

use regex::Regex;
use scorep_tests::project::{Project, assert_has};
use scorep_tests::trace::{Trace, check_estimate};

use crate::{EACH_MILLISECOND, Run, project};

const TRACED: &str = "SCOREP_ENABLE_TRACING=yes";
const PARALLEL: &str = r"/main/solve/!\$omp parallel @hybrid.c:\d+";

fn hybrid(compiler: &str) -> Project {
    let project = project();
    project
        .build(&format!("scorep --nocompiler --user {compiler} -O2 -g -fopenmp hybrid.c -o app"));
    project
}

#[track_caller]
fn assert_calls(run: &Run) {
    run.assert_within("visits", "/main/iterate/exchange/MPI_Allreduce", 800.0, 800.0);
    run.assert_within("visits", "/main/iterate/exchange/MPI_Iprobe", 800.0, 800.0);
    run.assert_within("visits", "/main/MPI_Init|/main/MPI_Finalize", 4.0, 4.0);
    run.assert_within("visits", PARALLEL, 4.0, 4.0);
    run.assert_within("visits", "/main/begin_phase/phase", 2.0, 2.0);
    run.assert_within("visits", ".*/MPI_[^/]*/.*", 0.0, 0.0);
}

#[track_caller]
fn assert_samples(run: &Run) {
    run.assert_computed(&format!("{PARALLEL}/kernel"), 120.0);
    run.assert_computed(r"/TASKS/!\$omp task[^/]*/in_task", 40.0);
    run.assert_computed("/main/iterate/brief", 190.0);
    run.assert_computed("/main/begin_phase/phase/in_region", 40.0);
}

#[test]
fn samples_and_calls_form_one_tree_and_calling_contexts() {
    for (compiler, launcher) in
        [("mpicc.openmpi", "mpirun.openmpi"), ("mpicc.mpich -cc=clang", "mpirun.mpich")]
    {
        let project = hybrid(compiler);
        let run = Run::new(&project, &format!("{EACH_MILLISECOND} {TRACED} {launcher} -n 2 ./app"));
        assert_eq!(run.stderr, "");
        assert_calls(&run);
        assert_samples(&run);

        let table = project.run("scorep-score -r results/profile.cubex");
        for kind in ["MPI", "USR", "COM", "OMP"] {
            let site_check =
                format!(r"(?m)^\s+{kind}(\s+\S+){{4}}\s+(\d+\D\d+)\s+\d+(\D\d+)?\s+{kind}");
            assert!(Regex::new(&site_check).unwrap().is_match(&table), "{kind}: {table}");
        }
        check_estimate(&project.path("results")).unwrap();
        let trace = Trace::read(&project.path("results/traces.otf2")).unwrap();
        assert_has(&trace.text, "Mode: TIME, Base: DECIMAL, Exponent: -9, Period: 1000000");
        assert_eq!(trace.of_kind("ENTER").count(), 0);
        let records = replay(&trace);
        let count = |kind: &str, path: &str| records[&(kind, path.to_owned())] as f64;
        assert_eq!(count("CALLING_CONTEXT_ENTER", "/main/iterate/exchange/MPI_Allreduce"), 800.0);
        for path in ["/main/iterate/brief", "/main/begin_phase/phase/in_region"] {
            assert_eq!(count("CALLING_CONTEXT_SAMPLE", path), run.sum("hits", path));
        }
    }
}

/// Follows the unwind distances as a reader does, and counts the records by kind and path.
fn replay(trace: &Trace) -> BTreeMap<(&str, String), usize> {
    let definition =
        Regex::new(r#"^CALLING_CONTEXT (\d+) Region: "(.*?)" <.*Parent: (?:.* <(\d+)>|UNDEFINED)"#)
            .unwrap();
    let mut paths = BTreeMap::<String, Vec<String>>::new();
    for found in trace.definitions.iter().filter_map(|line| definition.captures(line)) {
        let parent = found.get(3).map_or(Vec::new(), |parent| paths[parent.as_str()].clone());
        paths.insert(found[1].into(), [parent, vec![found[2].into()]].concat());
    }
    let context = Regex::new(r#"^Calling Context: .*?" <(\d+)>"#).unwrap();
    let (mut current, mut counts) = (BTreeMap::<u64, &[String]>::new(), BTreeMap::new());
    for event in trace.events.iter().filter(|event| event.kind.starts_with("CALLING_CONTEXT")) {
        let path = &paths[&context.captures(&event.fields).expect(&event.fields)[1]][..];
        let before = current.entry(event.location).or_default();
        if event.kind == "CALLING_CONTEXT_LEAVE" {
            assert!(before.starts_with(path), "{path:?} is left from {before:?}");
            *before = &path[..path.len() - 1];
        } else {
            let kept = path.len() + 1 - event.number("Unwind Distance: ") as usize;
            assert!(before.starts_with(&path[..kept]), "{path:?} keeps {kept} of {before:?}");
            *before = path;
        }
        *counts.entry((event.kind.as_str(), format!("/{}", path.join("/")))).or_default() += 1;
    }
    counts
}

#[test]
fn converted_traces_have_the_profiles_visits_with_and_without_samples() {
    let project = hybrid("mpicc.mpich");
    let line = format!(
        "{TRACED} SCOREP_TRACING_CONVERT_CALLING_CONTEXT_EVENTS=true mpirun.mpich -n 2 ./app"
    );
    for events in [EACH_MILLISECOND, "SCOREP_SAMPLING_EVENTS="] {
        let run = Run::new(&project, &format!("{events} {line}"));
        assert_calls(&run);
        match events {
            EACH_MILLISECOND => assert_samples(&run),
            _ => run.assert_within("hits", ".*", 0.0, 0.0),
        }
        assert!(run.profile.definitions.find_metric("hits").is_some());
        let trace = Trace::read(&project.path("results/traces.otf2")).unwrap();
        assert!(!trace.text.contains("CALLING_CONTEXT"));
        trace.compare(&run.profile).unwrap();
    }
}

#[test]
fn counters_precede_calling_contexts_and_stay_with_measured_regions() {
    let project = hybrid("mpicc.mpich");
    let settings = "SCOREP_METRIC_RUSAGE=ru_maxrss SCOREP_METRIC_PERF=task-clock";
    let run = Run::new(
        &project,
        &format!("{EACH_MILLISECOND} {TRACED} {settings} mpirun.mpich -n 2 ./app"),
    );
    assert_samples(&run);
    run.assert_within("task_clock", "/main/begin_phase/phase", 30e6, 80e6);
    run.assert_within("task_clock", "/main/iterate/brief", 0.0, 0.0);
    let trace = Trace::read(&project.path("results/traces.otf2")).unwrap();
    let kinds: Vec<_> =
        trace.events.iter().filter(|it| it.location == 0).map(|it| &*it.kind).collect();
    let entries = kinds.windows(2).filter(|pair| pair[1] == "CALLING_CONTEXT_ENTER");
    assert!(entries.clone().count() > 800 && entries.clone().all(|pair| pair[0] == "METRIC"));
}

#[test]
fn fortran_has_its_program_and_modules() {
    let project = project();
    project.write(
        "app.f90",
        "module halo\ncontains\n  subroutine swap()\n    use mpi\n    call MPI_Barrier(MPI_COMM_WORLD, i)\n    \
         print '(i0)', 42\n  end subroutine\nend module\n\
         program solver\n  use mpi\n  use halo\n  call MPI_Init(i)\n  call swap()\n  call MPI_Finalize(i)\nend program\n",
    );
    project.build("scorep --nocompiler mpif90.mpich -O2 -g app.f90 -o app");
    let run = Run::new(&project, "SCOREP_SAMPLING_EVENTS= mpirun.mpich -n 1 ./app");
    run.assert_within("visits", "/solver/halo::swap/MPI_Barrier", 1.0, 1.0);
}
