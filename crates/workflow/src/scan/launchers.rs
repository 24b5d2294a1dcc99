//! The programs that start MPI jobs, one row each, and reading their options.

use std::ffi::OsString;

pub struct Launcher {
    /// Their file names, which may go on after a `.` or `_`.
    names: &'static str,
    ranks: &'static str,
    per_node: &'static str,
    /// Other options with one value. One that is missing here does harm only if that names a program.
    valued: &'static str,
    /// Options with two values.
    paired: &'static str,
    /// Whether a one-letter option's value may follow at once, as in `-n4`.
    joins_values: bool,
}

/// Options are spelled without their dashes.
const LAUNCHERS: &[Launcher] = &[
    Launcher {
        names: "mpirun mpiexec orterun prterun ibrun poe",
        ranks: "n np c ntasks procs",
        per_node: "npernode N ntasks-per-node",
        valued: "x H host hosts hostfile machinefile f wd wdir path prefix map-by bind-to rank-by \
                 ppn perhost launcher launcher-exec bootstrap rmk iface envlist genvlist",
        paired: "mca gmca prtemca pmixmca env genv",
        joins_values: false,
    },
    Launcher {
        names: "srun",
        ranks: "n ntasks",
        per_node: "ntasks-per-node tasks-per-node",
        valued: "A account C constraint c cpus-per-task D chdir e error G gpus gres i input J \
                 job-name m distribution mpi N nodes o output p partition q qos t time w nodelist \
                 x exclude export cpu-bind prolog epilog task-prolog task-epilog",
        paired: "",
        joins_values: true,
    },
    Launcher {
        names: "aprun",
        ranks: "n pes",
        per_node: "N pes-per-node",
        valued: "cc cpu-binding d cpus-per-pe e environment-override j L node-list m S t wdir",
        paired: "",
        joins_values: true,
    },
];

/// What the options before one program say.
#[derive(Default)]
pub struct Placement {
    pub ranks: Option<u64>,
    pub per_node: Option<u64>,
}

impl Launcher {
    /// `custom` is the name of one more launcher, which is taken to be like `mpirun`.
    pub fn named(name: &str, custom: Option<&str>) -> Option<&'static Self> {
        let stem = name.split(['.', '_']).next().unwrap_or(name);
        let known = LAUNCHERS.iter().find(|launcher| has(launcher.names, stem));
        known.or((custom == Some(name)).then_some(&LAUNCHERS[0]))
    }

    /// Reads the option that `words` start with, and returns how many of them it takes.
    pub fn read_option(&self, words: &[OsString], placement: &mut Placement) -> usize {
        let word = words[0].to_string_lossy();
        let (name, joined) = self.split(&word);
        let next = words.get(1).map(|next| next.to_string_lossy());
        let number = joined.or(next.as_deref()).and_then(|value| value.parse().ok());
        if has(self.ranks, name) {
            placement.ranks = number;
        } else if has(self.per_node, name) {
            placement.per_node = number;
        }
        match joined {
            None if has(self.paired, name) => 3,
            None if self.takes_value(name) => 2,
            _ => 1,
        }
    }

    fn split<'a>(&self, word: &'a str) -> (&'a str, Option<&'a str>) {
        let bare = word.trim_start_matches('-');
        let may_join = self.joins_values && !word.starts_with("--") && !self.takes_value(bare);
        let letter = bare.split_at_checked(1).filter(|(it, _)| may_join && self.takes_value(it));
        letter.or(bare.split_once('=')).map_or((bare, None), |(name, value)| (name, Some(value)))
    }

    fn takes_value(&self, name: &str) -> bool {
        [self.ranks, self.per_node, self.valued].iter().any(|names| has(names, name))
    }
}

pub fn has(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|it| it == name)
}
