//! Which functions the samples of a process show.

use regex::Regex;
use scorep_tests::project::{assert_has, assert_lacks, fail};

use crate::{EACH_MILLISECOND, Run, project};

const LEAF: &str = r"app::leaf\(\)";

#[test]
fn optimised_code_has_its_callers_and_inlined_functions() {
    let project = project();
    let site_check = Regex::new(r"(?m)^\s{9}(USR|COM).*\s+(\S+)\s+\S+\s+(_\w+)").unwrap();
    for (build, starter) in [
        ("scorep --nocompiler g++", ""),
        // Probes are silent in a run that unwinds.
        ("scorep clang++ -gdwarf-4", ""),
        ("g++", "scorep-run --sample"),
    ] {
        project.build(&format!("{build} -O2 -g -fomit-frame-pointer -pthread frames.cpp -o app"));
        let run = Run::new(&project, &format!("{EACH_MILLISECOND} {starter} ./app"));
        assert_eq!(run.stderr, "");
        run.assert_computed(r"/main/host/(app::)?inlined(\(\))?/(app::)?innermost(\(\))?", 40.0);
        run.assert_computed(&format!("/main/realigned/{LEAF}"), 40.0);
        run.assert_computed("/main/sorts/[^/]*qsort.*/compare", 40.0);
        run.assert_computed("/main/raises/.*/handler", 40.0);
        run.assert_computed(&format!("/main(/recurses){{13}}/{LEAF}"), 40.0);
        run.assert_computed(&format!("/THREADS.*/in_thread/{LEAF}"), 40.0);
        run.assert_within("time", "/main/sleeps", 0.005, 0.02);
        run.assert_within("visits", "/main/.*pthread_join", 1.0, 1.0);
        run.assert_within("hits", "/UNKNOWN.*", 0.0, 2.0);
        assert!(run.profile.definitions.regions.iter().all(|it| it.paradigm != "compiler"));

        let table = project.run("scorep-score -r results/profile.cubex");
        assert!(site_check.captures_iter(&table).any(|row| &row[3] == "_ZN3app4leafEv"), "{table}");
    }
}

#[test]
fn deep_paths_are_folded_and_stripped_code_is_named_by_its_start() {
    let project = project();
    project.build("scorep --nocompiler g++ -O2 -pthread frames.cpp -o app");
    let depth = "SCOREP_PROFILING_MAX_CALLPATH_DEPTH";
    let run = Run::new(&project, &format!("{EACH_MILLISECOND} {depth}=10 ./app"));
    run.assert_within("hits", "/main(/recurses){8}/COLLAPSE", 20.0, 80.0);
    assert_has(&run.stderr, depth);

    let symbols = project.run("nm app");
    let leaf = symbols.lines().find(|line| line.ends_with("_ZN3app4leafEv")).unwrap();
    let start = u64::from_str_radix(&leaf[..16], 16).unwrap();
    project.run("strip app");
    let run = Run::new(&project, &format!("{EACH_MILLISECOND} ./app"));
    run.assert_computed(&format!(r".*/app\+{start:#x}"), 120.0);
}

#[test]
fn cycles_trigger_samples_for_an_unprivileged_user_or_a_clock_does() {
    let project = project();
    // The user may not be able to reach the checkout, so the runtime goes beside the program.
    project.build("scorep --nocompiler g++ -O2 -pthread frames.cpp -o app");
    project.run("scorep --install-runtime prefix");
    project.run("chmod -R a+rwX .");
    let is_root = project.run("id -u") == "0\n";
    let user = if is_root { "setpriv --reuid=65534 --regid=65534 --clear-groups" } else { "" };
    let has_counters =
        ["cpu", "cpu_core"].iter().any(|it| std::path::Path::new("/sys/devices").join(it).exists());
    for event in ["perf_cycles", "PAPI_TOT_CYC"] {
        let line = format!(
            "LD_LIBRARY_PATH=prefix/lib SCOREP_SAMPLING_EVENTS={event}@2500000 {user} ./app"
        );
        let run = Run::new(&project, &line);
        run.assert_within("hits", &format!(".*/{LEAF}"), 30.0, 360.0);
        run.assert_within("time", &format!(".*/{LEAF}"), 0.08, 0.16);
        if !has_counters {
            assert_has(
                &run.stderr,
                &format!("{event}@2500000 cannot trigger samples, so a clock did"),
            );
            assert_has(&run.stderr, "cause: this machine has no hardware counters");
        }
        assert_lacks(&run.stderr, "by a timer");
    }
}

#[test]
fn allocations_get_their_callers() {
    let project = project();
    project.write(
        "app.c",
        "#include <stdio.h>\n#include <stdlib.h>\nvoid *volatile block;\n\
         void grows(void) { block = malloc(1000); }\nint main(void) { grows(); puts(\"42\"); }\n",
    );
    project.build("scorep --nocompiler gcc -O2 -g app.c -o app");
    let run = Run::new(&project, "SCOREP_MEMORY_RECORDING=true ./app");
    run.assert_within("visits", "/main/grows/malloc", 1.0, 1.0);
}

#[test]
fn a_bad_event_stops_the_program_only_if_it_unwinds() {
    let project = project();
    project.build("scorep gcc app.c -o app");
    let line = "env SCOREP_SAMPLING_EVENTS=timer@fast";
    assert_eq!(project.run(&format!("{line} ./app")), "42\n");
    let message = fail(&mut project.command(&format!("{line} SCOREP_ENABLE_UNWINDING=1 ./app")));
    assert_has(&message, "SCOREP_SAMPLING_EVENTS='timer@fast'\n  cause: the period 'fast'");

    let run = Run::new(&project, "SCOREP_SAMPLING_EVENTS=PAPI_VEC_DP,timer ./app");
    assert_has(&run.stderr, "there are no samples, as PAPI_VEC_DP cannot trigger any");
    assert_has(&run.stderr, "only the first of SCOREP_SAMPLING_EVENTS");
}

#[test]
fn the_manuals_example_profiles_a_program_that_a_script_starts() {
    let project = project();
    project.write("work.c", "#include \"burn.h\"\nint main(void) { BURN(60) }\n");
    project.build("gcc -O2 work.c -o work");
    project.script("app", "./work; echo 42");
    let manual = include_str!("../../../docs/sampling.md");
    let example = manual.lines().find(|line| line.starts_with("scorep-run --sample")).unwrap();
    let run = Run::new(&project, example.split('#').next().unwrap());
    run.assert_computed("/main", 60.0);
}
