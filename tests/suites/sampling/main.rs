//! Sampling and unwinding. The programs compute for a set CPU time, so that the numbers of samples
//! hold on a busy machine.

mod frames;
mod harmless;
mod parallel;

use std::collections::BTreeMap;

use regex::Regex;
use scorep_tests::profile::Profile;
use scorep_tests::project::{Project, succeed};

const EACH_MILLISECOND: &str = "SCOREP_SAMPLING_EVENTS=timer@1000";

fn project() -> Project {
    let project = Project::new();
    for source in xtask::checkout::root().join("tests/suites/sampling").read_dir().unwrap() {
        let source = source.unwrap();
        std::fs::copy(source.path(), project.path(source.file_name())).unwrap();
    }
    project
}

struct Run {
    profile: Profile,
    /// By node, such as `/main/solve`.
    paths: Vec<String>,
    stderr: String,
}

impl Run {
    /// `line` prints 42, and may start with settings.
    fn new(project: &Project, line: &str) -> Self {
        Self::within(90, project, line)
    }

    fn within(seconds: u64, project: &Project, line: &str) -> Self {
        let settings =
            "SCOREP_ENABLE_UNWINDING=true SCOREP_QUIET=1 SCOREP_EXPERIMENT_DIRECTORY=results";
        let mut command = project.command(&format!("timeout -k 5 {seconds} env {settings} {line}"));
        let (stdout, stderr) = succeed(command.envs(xtask::mpi::LAUNCH_ANYWHERE));
        assert_eq!(stdout, "42\n", "{stderr}");
        let profile = Profile::read(&project.path("results/profile.cubex")).unwrap();
        let mut paths: Vec<String> = Vec::new();
        for node in profile.nodes() {
            let parent = profile.definitions.call_nodes[node].parent;
            paths.push(parent.map_or(String::new(), |it| {
                format!("{}/{}", paths[it], profile.region(node).name)
            }));
        }
        Self { profile, paths, stderr }
    }

    /// The sum over all locations, and over the paths that `pattern` matches as a whole.
    fn sum(&self, metric: &str, pattern: &str) -> f64 {
        let pattern = Regex::new(&format!("^({pattern})$")).unwrap();
        let nodes = self.profile.nodes().filter(|&node| pattern.is_match(&self.paths[node]));
        nodes.map(|node| self.of_node(metric, node)).sum()
    }

    fn of_node(&self, metric: &str, node: usize) -> f64 {
        self.profile.locations().map(|at| self.profile.value(metric, node, at)).sum()
    }

    #[track_caller]
    fn assert_within(&self, metric: &str, pattern: &str, least: f64, most: f64) {
        let found = self.sum(metric, pattern);
        let all =
            || self.profile.nodes().map(|node| (&self.paths[node], self.of_node(metric, node)));
        assert!(
            (least..=most).contains(&found),
            "{metric} of {pattern} is {found}, not {least} to {most}: {:#?}\n{}",
            all().collect::<BTreeMap<_, _>>(),
            self.stderr
        );
    }

    /// The paths have computed for so many milliseconds, with a sample for each.
    #[track_caller]
    fn assert_computed(&self, pattern: &str, milliseconds: f64) {
        self.assert_within("hits", pattern, 0.5 * milliseconds, 2.0 * milliseconds);
        self.assert_within("time", pattern, 0.6e-3 * milliseconds, 1.4e-3 * milliseconds);
    }
}
