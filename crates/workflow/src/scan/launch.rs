//! Tells the launcher, its options and the target apart in the user's command.

use std::ffi::{OsStr, OsString};
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use scorep_run::Argument;

use super::launchers::{Launcher, Placement, has};
use super::program::{Program, Threads};

/// Behind `scorep-run` any program can be the target, except for these.
const STARTERS: &str = "env taskset numactl hwloc-bind likwid-pin nice stdbuf time timeout sh bash";
/// Options of `scorep-run` that would undo what `scan` sets, and the flag of `scan` for each.
const RIVALS: &[(&str, &str)] = &[("output", "-e"), ("trace", "-t"), ("no-profile", "-q -t")];

/// The machine, as far as parsing depends on it.
pub struct Surroundings<'a> {
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    pub program: &'a dyn Fn(&Path) -> Option<Program>,
}

#[derive(Debug, Default)]
pub struct Launch {
    pub words: Vec<OsString>,
    /// The launcher with its options for the first program.
    pub launcher: Option<Range<usize>>,
    /// Where the options for each further program of the job start.
    pub further_parts: Vec<usize>,
    /// As in `app_2p8x4`.
    pub title: String,
}

/// One program of a job.
#[derive(Default)]
struct Part {
    placement: Placement,
    is_preloaded: bool,
    /// The value of `scorep-run --program`.
    chosen_name: Option<String>,
    omp_threads: Option<String>,
    target: Option<(String, Threads)>,
}

struct Parser<'a> {
    surroundings: &'a Surroundings<'a>,
    launch: Launch,
    launcher: Option<&'static Launcher>,
    at: usize,
}

impl Launch {
    pub fn parse(words: &[OsString], surroundings: &Surroundings) -> Result<Self> {
        let launch = Self { words: words.into(), ..Self::default() };
        let mut parser = Parser { surroundings, launch, launcher: None, at: 0 };
        let mut parts = vec![parser.part(Part::default())?];
        while parser.is_at_colon() {
            parser.at += 1;
            parser.launch.further_parts.push(parser.at);
            let mut part = Part::default();
            parser.launcher_options(&mut part);
            parts.push(parser.part(part)?);
        }
        Ok(Self { title: parser.title(&parts)?, ..parser.launch })
    }
}

impl Parser<'_> {
    fn word(&self) -> Option<String> {
        self.launch.words.get(self.at).map(|word| word.to_string_lossy().into())
    }

    fn variable(&self, name: &str) -> Option<String> {
        (self.surroundings.variable)(name).filter(|value| !value.is_empty())
    }

    fn program(&self) -> Option<Program> {
        (self.surroundings.program)(self.launch.words.get(self.at)?.as_ref())
    }

    fn is_at_colon(&self) -> bool {
        self.launcher.is_some() && self.word().is_some_and(|word| word == ":")
    }

    fn part(&mut self, mut part: Part) -> Result<Part> {
        let custom = self.variable("SCAN_MPI_LAUNCHER").map(|it| file_name(&it));
        while let Some(word) = self.word().filter(|_| !self.is_at_colon()) {
            let name = file_name(&word);
            let launcher = Launcher::named(&name, custom.as_deref());
            if part.target.is_some() {
                self.at += 1;
            } else if launcher.is_some() && self.launcher.is_none() {
                let start = self.at;
                (self.launcher, self.at) = (launcher, start + 1);
                self.launcher_options(&mut part);
                self.launch.launcher = Some(start..self.at);
            } else if name == "scorep-run" {
                self.at += 1;
                self.preloader_options(&mut part)?;
            } else {
                let is_measured = |program: &Program| {
                    program.is_instrumented || (part.is_preloaded && !has(STARTERS, &name))
                };
                let program = self.program().filter(is_measured);
                part.target = program.map(|program| (name, program.threads));
                self.pass(1, &mut part);
            }
        }
        Ok(part)
    }

    /// Moves over words that may set the number of threads, as `env` and `mpirun -x` do.
    fn pass(&mut self, count: usize, part: &mut Part) {
        let end = (self.at + count).min(self.launch.words.len());
        let text = self.launch.words[self.at..end].join(OsStr::new("="));
        if let Some((_, value)) = text.to_string_lossy().split_once("OMP_NUM_THREADS=") {
            part.omp_threads = Some(value.into());
        }
        self.at = end;
    }

    /// Stops at the first program. Other words are the values of options that the table lacks.
    fn launcher_options(&mut self, part: &mut Part) {
        let Some(launcher) = self.launcher else { return };
        while let Some(word) = self.word().filter(|_| !self.is_at_colon()) {
            if word == "--" {
                // It is meant for us: MPICH's launcher refuses it.
                self.launch.words.remove(self.at);
                return;
            } else if word.starts_with('-') {
                let count =
                    launcher.read_option(&self.launch.words[self.at..], &mut part.placement);
                self.pass(count, part);
            } else if self.program().is_some() || file_name(&word) == "scorep-run" {
                return;
            } else {
                self.at += 1;
            }
        }
    }

    fn preloader_options(&mut self, part: &mut Part) -> Result<()> {
        part.is_preloaded = true;
        while let Some(word) = self.word().filter(|word| word.starts_with('-')) {
            self.at += 1;
            for (option, joined) in preloader_options_in(&word) {
                if let Some((_, flag)) = RIVALS.iter().find(|row| row.0 == option.long) {
                    bail!(
                        "cannot pass '{word}' to scorep-run\n  cause: scan chooses what is \
                         recorded, and where\n  help: give {flag} to scan instead"
                    );
                }
                let value = joined.map(String::from).or_else(|| self.word());
                if option.long == "program" {
                    part.chosen_name = value.as_deref().map(file_name);
                }
                let takes_next = joined.is_none() && !matches!(option.argument, Argument::Fixed(_));
                self.at += usize::from(takes_next);
            }
        }
        Ok(())
    }

    fn title(&self, parts: &[Part]) -> Result<String> {
        let (name, threads) = self.target(parts)?;
        let stem = name.split('.').next().unwrap_or_default();
        let number = |name| self.variable(name)?.trim().parse::<u64>().ok();
        let allocated = || number("SLURM_NPROCS").filter(|_| self.launcher.is_some());
        let given = parts.iter().try_fold(0, |sum, it| it.placement.ranks?.checked_add(sum));
        let ranks = number("SCAN_MPI_RANKS").or(given).or_else(allocated);
        let per_node = parts[0].placement.per_node.map(|it| format!("{it}p")).unwrap_or_default();

        let list = parts.iter().find_map(|it| it.omp_threads.clone());
        let list = list.or_else(|| self.variable("OMP_NUM_THREADS"));
        let team = list.and_then(|list| list.split(',').next()?.trim().parse().ok());
        let or_open = |count: Option<u64>| count.map_or("O".into(), |count| count.to_string());
        let threads = match threads {
            Threads::None => String::new(),
            Threads::Posix => "xP".into(),
            Threads::OpenMp => format!("x{}", or_open(team)),
        };
        Ok(format!("{stem}_{per_node}{}{threads}", or_open(ranks)))
    }

    fn target(&self, parts: &[Part]) -> Result<(String, Threads)> {
        let chosen = parts.iter().find_map(|part| part.chosen_name.clone());
        let targets = || parts.iter().filter_map(|part| part.target.as_ref());
        let threads = targets().map(|target| target.1).max().unwrap_or_default();
        if let Some(path) = self.variable("SCAN_TARGET").or(chosen) {
            let program = (self.surroundings.program)(path.as_ref());
            return Ok((file_name(&path), program.map_or(threads, |program| program.threads)));
        }
        let Some((name, _)) = targets().next() else {
            bail!(
                "there is nothing to measure in `{}`\n  \
                 cause: it names no executable file that was built with skin or scorep\n  \
                 help: build it so, or put scorep-run before it; if a script starts it, set \
                 SCAN_TARGET to its path",
                self.launch.words.join(OsStr::new(" ")).display()
            );
        };
        Ok((name.clone(), threads))
    }
}

/// The options in one word, such as `--with=mpi` or `-vfFILE`, each with a value that is joined to it.
fn preloader_options_in(word: &str) -> Vec<(&'static scorep_run::RunOption, Option<&str>)> {
    let options = || scorep_run::OPTIONS.iter();
    if let Some(long) = word.strip_prefix("--") {
        let (name, value) = long.split_once('=').map_or((long, None), |(it, v)| (it, Some(v)));
        return options().filter(|it| it.long == name).map(|option| (option, value)).collect();
    }
    let mut found = Vec::new();
    for (index, letter) in word.char_indices().skip(1) {
        let Some(option) = options().find(|it| it.short == Some(letter)) else { break };
        let is_valued = !matches!(option.argument, Argument::Fixed(_));
        found.push((option, Some(&word[index + 1..]).filter(|it| is_valued && !it.is_empty())));
        if is_valued {
            break;
        }
    }
    found
}

fn file_name(path: &str) -> String {
    path.rsplit('/').next().unwrap_or(path).into()
}

#[cfg(test)]
mod tests;
