//! What a call tree does not show of POSIX threads: order in the trace, bounds, and preloading.

use std::collections::BTreeMap;

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, succeed};
use scorep_tests::trace::{self, Trace};

const TRACED: &str = "env SCOREP_ENABLE_TRACING=1 SCOREP_EXPERIMENT_DIRECTORY=results";

fn built(compiler: &str, source: &str) -> Project {
    let project = Project::new();
    let programs = concat!(env!("CARGO_MANIFEST_DIR"), "/programs/threads");
    succeed(project.command(compiler).arg(format!("{programs}/{source}")));
    project
}

#[test]
fn adapters_are_detected_unless_a_flag_decides() {
    let project = Project::new();
    project.write("a.c", "#include <pthread.h>\nvoid *start = (void *)pthread_create;\n");
    project.write("b.cpp", "#include <thread>\nvoid start() { std::thread([] {}).join(); }\n");
    project.build("gcc -c a.c b.cpp");
    for (line, pthread, kokkos) in [
        ("gcc app.c", false, false),
        ("gcc -pthread app.c", true, false),
        ("gcc app.c -lpthread", true, false),
        ("gcc a.o", true, false),
        ("g++ b.o", true, false),
        ("--thread=pthread gcc app.c", true, false),
        ("--thread=omp gcc -pthread app.c", true, false),
        ("--thread=none gcc -pthread app.c", false, false),
        ("--kokkos gcc app.c", false, true),
        ("g++ app.c /opt/lib/libkokkoscore.a", false, true),
        ("--nokokkos g++ app.c -lkokkoscore", false, false),
    ] {
        let shown = project.dry_run(line);
        let found = (shown.contains("adapter_pthread"), shown.contains("adapter_kokkos"));
        assert_eq!(found, (pthread, kokkos), "{line}");
    }
}

#[test]
fn records_of_threads_and_locks_are_in_causal_order() {
    let project = built("scorep gcc -O2 -pthread", "stress.c");
    project.run(&format!("{TRACED} ./a.out"));
    let trace = Trace::read(&project.path("results/traces.otf2")).unwrap();
    let mut threads = BTreeMap::<u64, BTreeMap<&str, u64>>::new();
    let mut locks = BTreeMap::<u64, Vec<(u64, bool, u64, u64)>>::new();
    for event in trace.events.iter().filter(|event| event.kind.starts_with("THREAD_")) {
        if event.kind.ends_with("_LOCK") {
            let (order, is_release) = (event.number("Order: "), event.kind.contains("RELEASE"));
            let uses = locks.entry(event.number("Lock: ")).or_default();
            uses.push((order, is_release, event.time, event.location));
        } else {
            let life = threads.entry(event.number("Count: ")).or_default();
            assert_eq!(life.insert(&event.kind, event.time), None, "{}", event.fields);
        }
    }
    assert_eq!((threads.len(), locks.len()), (640, 5));
    for life in threads.values() {
        let steps = ["THREAD_CREATE", "THREAD_BEGIN", "THREAD_END", "THREAD_WAIT"];
        assert!(steps.map(|step| life[step]).is_sorted(), "{life:?}");
    }
    for uses in locks.values_mut() {
        uses.sort_unstable();
        assert!(uses.is_sorted_by_key(|it| it.2), "a lock has two holders at once");
        for (order, pair) in (1..).zip(uses.chunks(2)) {
            let found =
                [pair[0], pair[1]].map(|(order, is_release, _, at)| (order, is_release, at));
            assert_eq!(found, [(order, false, pair[0].3), (order, true, pair[0].3)]);
        }
    }
}

#[test]
fn a_hundred_thousand_threads_take_bounded_memory_and_files() {
    let project = built("scorep gcc -O2 -pthread", "parts/many.c");
    let growth: u64 = project.run(&format!("{TRACED} ./a.out")).trim().parse().unwrap();
    // The trace itself takes about 100 bytes a thread.
    assert!(growth < 20_000, "90,000 threads added {growth} kB");
    let files = project.path("results/traces").read_dir().unwrap().count();
    assert!(files <= 2 * (1 + 256 + 2 * 20), "{files} files");
    trace::validate(&project.path("results/traces.otf2")).unwrap();
    let profile = Profile::load(&project.path("results/profile.cubex")).unwrap();
    let visits = ["worker", "pthread_create"].map(|region| profile.total("visits", region));
    assert_eq!(visits, [100_000.0; 2]);
}

#[test]
fn a_plain_program_is_measured_when_preloaded() {
    let project = built("gcc -O2 -pthread", "calls.c");
    let libraries = project.run("scorep-config --thread=pthread --preload-libs");
    let mut preloaded = project.command("./a.out");
    preloaded.env("LD_PRELOAD", libraries.trim()).env("SCOREP_EXPERIMENT_DIRECTORY", "results");
    assert_eq!(succeed(&mut preloaded).0, project.run("./a.out"));
    let profile = Profile::load(&project.path("results/profile.cubex")).unwrap();
    let visits = ["pthread_create", "pthread_cond_timedwait"].map(|it| profile.total("visits", it));
    assert_eq!(visits, [5.0, 1.0]);
}
