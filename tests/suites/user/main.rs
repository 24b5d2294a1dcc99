//! The user API where a run needs more than `tests/programs` offers.

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has, assert_lacks, fail};
use scorep_tests::run::Run;

fn scenes() -> Project {
    let project = Project::new();
    project.write("scenes.c", include_str!("scenes.c"));
    project.build("scorep --user --nocompiler gcc -O2 -pthread scenes.c -o scenes");
    project
}

#[test]
fn fortran_has_every_macro_in_both_forms() {
    let project = Project::new();
    for (compiler, source) in [
        ("gfortran -Wall -Wextra -pedantic -std=f2008", "fixed.F"),
        ("gfortran -Wall -Wextra -pedantic -fsecond-underscore", "free.F90"),
        ("flang-22 -pedantic", "fixed.F"),
        ("flang-22 -pedantic", "free.F90"),
    ] {
        project.write(source, include_str!("everything.F"));
        project.build(&format!("scorep {compiler} -c {source} -o plain.o"));
        assert_lacks(&project.run("nm plain.o"), "scorep_f_");
        project.build(&format!("scorep --user --nocompiler {compiler} {source} -o everything"));
        let run = Run::of(&project, "./everything");
        assert_eq!(run.stdout, "T\n");
        assert_lacks(&run.stderr, "warning");
        run.assert_tree(
            "solve visits=3 role=loop\n  step visits=2 parameters=n:-7,how:fast items=3\n\
             MEASUREMENT OFF visits=1",
        );
        let trace = run.trace();
        trace.compare(&run.profile()).unwrap();
        assert_has(&trace.text, "Size: 3, Periodicity: TRUE");
        assert_has(&trace.text, "Coordinate: (2)");
        assert_has(&trace.text, "Type: USER, Mode: ABSOLUTE_POINT, Value Type: DOUBLE");
        assert_has(&trace.of_kind("METRIC").next().unwrap().fields, "DOUBLE; 1.5");
        assert_has(&trace.of_kind("PARAMETER_INT64").next().unwrap().fields, "Value: -7");
        assert_has(&trace.of_kind("PARAMETER_STRING").next().unwrap().fields, "Value: \"fast\"");
    }
}

#[test]
fn a_rewind_discards_events_also_over_several_chunks() {
    let project = scenes();
    for visits in [3, 200_000] {
        let run = Run::of(&project, &format!("./scenes rewinds {visits}"));
        assert_lacks(&run.stderr, "warning");
        run.assert_tree(&format!("kept visits=1\ndiscarded visits={visits}\nbegun visits=1"));
        let events = run.trace().events;
        let events: Vec<_> =
            events.iter().map(|it| format!("{} {}", it.kind, it.region())).collect();
        let expected = "ENTER kept,LEAVE kept,MEASUREMENT_ON_OFF ,MEASUREMENT_ON_OFF ,\
                        ENTER begun,LEAVE begun";
        assert_eq!(events[1..events.len() - 1].join(","), expected);
    }
    let run = Run::of(&project, "./scenes rewinds 3500000");
    assert_has(&run.stderr, "did not fit in memory: 'inner'");

    let run = Run::recovered(&project, "./scenes rewinds 60000 dies");
    assert_eq!(run.trace().of_kind("ENTER").count(), 60_001);
}

#[test]
fn switching_keeps_the_results_of_busy_threads_consistent() {
    let project = scenes();
    let run = Run::of(&project, "./scenes switches");
    assert_lacks(&run.stderr, "warning");
    let profile = Profile::read(&run.directory.join("profile.cubex")).unwrap();
    run.trace().compare(&profile).unwrap();
    assert!(profile.total("visits", "MEASUREMENT OFF") >= 101.0);
}

#[test]
fn a_file_selects_visits() {
    let project = scenes();
    let selection = "\u{feff}time step 1, 4:5\r\nabsent\r\n";
    project.write("visits", selection);
    let tree = "time step visits=1 parameters=i:1\n  inside visits=1\n\
                time step visits=1 parameters=i:4\n  inside visits=1\n\
                time step visits=1 parameters=i:5\n  inside visits=1\n\
                MEASUREMENT OFF visits=4";
    let line = "SCOREP_SELECTIVE_CONFIG_FILE=visits ./scenes steps";
    let run = Run::of(&project, line);
    run.assert_tree(tree);
    run.trace().compare(&run.profile()).unwrap();
    assert_has(&run.stderr, "never met: 'absent'");
    assert_eq!(project.read("results/scorep.selective"), selection);
    Run::recovered(&project, &format!("{line} dies")).assert_tree(tree);

    project.write("visits", "# time step\n");
    assert_has(&Run::of(&project, line).stderr, "names no region to record");

    project.write("visits", "time step 1\ninside 5:2\n");
    let message = fail(&mut project.command(&format!("env {line}")));
    assert_has(&message, "visits:2: cannot tell which visits to record\n  cause: '5:2'");
}

#[test]
fn calls_in_the_manner_of_the_bindings_make_one_region() {
    let project = scenes();
    let check = |run: Run| {
        run.assert_tree(
            "m:f visits=1 paradigm=user:m parameters=a:0\n  m:f visits=1 parameters=b:1\n    ...",
        );
        let trace = run.trace();
        assert_eq!(trace.of_kind("ENTER").count(), 3000);
        assert_eq!(trace.text.matches("Name: \"m:f\"").count(), 1);
        assert_has(&trace.text, "Type: REGIONS");
    };
    check(Run::of(&project, "./scenes binding"));
    check(Run::recovered(&project, "./scenes binding dies"));
}

#[test]
fn endless_parameter_values_share_a_call_path() {
    let project = scenes();
    let run = Run::of(&project, "./scenes endless-values");
    assert_has(&run.stderr, "shows the further ones together: 'valued'");
    let profile = run.profile();
    assert_eq!((profile.nodes().len(), profile.total("visits", "valued")), (10_002, 10_005.0));
}

#[test]
fn ranks_share_a_topology() {
    let project = Project::new();
    project.write("grid.c", include_str!("grid.c"));
    project.build("scorep --user mpicc.mpich -fopenmp grid.c -o grid");
    let run = Run::of(&project, "mpirun.mpich -n 2 ./grid");
    assert_has(&run.stderr, "do not fit their topology are left out: 'mesh <&>'\n");
    assert_eq!(run.stderr.matches("and end there: 'forgotten'\n").count(), 1, "{}", run.stderr);
    let profile = Profile::read(&run.directory.join("profile.cubex")).unwrap();
    let [_, mesh] = &profile.definitions.topologies[..] else { panic!("not two topologies") };
    let shape: Vec<_> =
        mesh.dimensions.iter().map(|it| (&*it.name, it.size, it.periodic)).collect();
    assert_eq!((&*mesh.name, &shape[..]), ("mesh <&>", &[("x", 2, true), ("y", 3, false)][..]));
    let places = mesh.coordinates.iter().map(|it| (it.location, it.position.clone()));
    assert!(places.eq([(0, vec![1, 0]), (1, vec![1, 2]), (2, vec![0, 0]), (3, vec![0, 2])]));
    let text = run.trace().text;
    assert_has(&text, "Rank: 3 (\"OMP thread 1\" <4294967297>), Coordinates: (0, 2)");
    assert_has(&text, "Rank: 0 (\"Master thread\" <0>), Coordinates: (1, 0)");

    let run = Run::of(&project, "mpirun.mpich -n 2 ./grid second");
    assert_eq!(run.stderr.matches("and end there: 'forgotten'\n").count(), 1, "{}", run.stderr);
}

#[test]
fn the_example_of_the_manual_gives_its_tree() {
    let block = |language| scorep_tests::manual::examples("user-api.md", language).remove(0);
    let (commands, tree) = (block("sh"), block("text"));
    let project = Project::new();
    project.write("heat.c", block("c"));
    let [build, start] = commands.lines().collect::<Vec<_>>()[..] else { panic!() };
    project.build(build);
    Run::of(&project, start).assert_tree(&tree);

    let ask = |question| project.run(&format!("scorep-config --user --for=gcc {question}"));
    let (compile, link) = (ask("--cflags"), ask("--ldflags") + " " + &ask("--libs"));
    project.build(&format!("gcc {compile} heat.c {link} -o heat"));
    Run::of(&project, start).assert_tree(&tree);

    for compiler in ["gcc -E heat.c", "gcc -MM heat.c", "g++ -fsyntax-only -x c++ heat.c"] {
        assert_lacks(&project.run(&format!("scorep {compiler}")), "SCOREP_User_");
    }
}

#[test]
fn the_headers_are_clean_under_the_oldest_standards() {
    let project = Project::new();
    project.write("macros.c", include_str!("old_standards.c"));
    project.write("functions.c", "#include <scorep/SCOREP_User_Functions.h>\n");
    for compiler in ["gcc", "clang"] {
        for language in ["c -std=c89", "c++ -std=c++98"] {
            for user in ["--user", "--nouser"] {
                let strict = "-Wall -Wextra -pedantic -Werror -fsyntax-only macros.c functions.c";
                project.build(&format!("scorep {user} {compiler} -x {language} {strict}"));
            }
        }
    }
}

#[test]
fn the_estimate_of_a_trace_holds_the_values_of_metrics() {
    let project = scenes();
    let run = Run::of(&project, "./scenes readings");
    assert_eq!(run.profile().total("user_metric_values", "counting"), 20_000.0);
    scorep_tests::trace::check_estimate(&run.directory).unwrap();
}

#[test]
fn a_program_can_end_the_measurement_and_find_its_results() {
    let project = scenes();
    let run = Run::of(&project, "./scenes ends-early");
    let directory = run.directory.canonicalize().unwrap().display().to_string();
    assert_eq!(run.stdout, format!("{directory} 0\n{directory} 1\n"));
    assert_lacks(&run.stderr, "warning");
    assert_eq!(run.stderr.matches("results in").count(), 1);
    run.assert_tree("open visits=1\n  after visits=1");
    run.trace().compare(&run.profile()).unwrap();

    let run = Run::of(&project, "./scenes ends-before-a-handler");
    assert_eq!(run.stdout, format!("{directory} 1\n"));
    run.assert_tree("before visits=1");
}
