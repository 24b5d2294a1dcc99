//! Whatever trouble the runtime meets, the program keeps its output and its exit status.

mod files;
mod memory;
mod merge;
mod tools;

use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, assert_has};

const STEPS: f64 = 60_000.0;
const TRACED: &str = "SCOREP_ENABLE_TRACING=yes SCOREP_TOTAL_MEMORY=1k";

struct Run {
    project: Project,
    stderr: String,
}

fn built(compiler: &str) -> Project {
    let project = Project::new();
    project.write("program.c", include_str!("program.c"));
    project.build(&format!("scorep {compiler} program.c -o program"));
    project
}

/// Gives standard output and standard error. `line` may start with more settings.
#[track_caller]
fn run(project: &Project, line: &str, status: i32) -> (String, String) {
    let settings = "SCOREP_EXPERIMENT_DIRECTORY=results SCOREP_THROTTLE=off";
    let mut command = project.command(&format!("timeout 90 env {settings} {line}"));
    let output = command.envs(xtask::mpi::LAUNCH_ANYWHERE).output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert_eq!(output.status.code(), Some(status), "{line}\n{stdout}{stderr}");
    (stdout, stderr)
}

impl Run {
    #[track_caller]
    fn new(line: &str) -> Self {
        Self::of(built("gcc"), line)
    }

    #[track_caller]
    fn of(project: Project, line: &str) -> Self {
        let (stdout, stderr) = run(&project, line, 7);
        assert_eq!(stdout, "begun\nended\n", "{stderr}");
        Self { project, stderr }
    }

    /// There are just these warnings and errors, each with the given words.
    #[track_caller]
    fn assert_complaints(&self, expected: &[&str]) {
        let is_complaint = |it: &&str| it.starts_with("warning") || it.starts_with("error");
        let found: Vec<_> = self.stderr.split("scorep: ").filter(is_complaint).collect();
        assert_eq!(found.len(), expected.len(), "{}", self.stderr);
        found.iter().zip(expected).for_each(|(complaint, words)| assert_has(complaint, words));
    }

    fn profile(&self) -> Profile {
        Profile::load(&self.project.path("results/profile.cubex")).unwrap()
    }

    fn steps(&self) -> f64 {
        self.profile().total("visits", "step")
    }

    #[track_caller]
    fn assert_trace_is_valid(&self) {
        scorep_tests::trace::validate(&self.project.path("results/traces.otf2")).unwrap();
    }
}

#[test]
fn a_panic_in_a_batch_keeps_the_profile_so_far() {
    let run = Run::new(&format!("{TRACED} ./program panic-in-trace"));
    run.assert_complaints(&["internal error"]);
    assert!((1000.0..STEPS).contains(&run.steps()), "{}", run.steps());
}
