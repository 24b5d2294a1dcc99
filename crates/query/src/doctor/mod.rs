//! `scorep-info doctor`: finds out by trying what works on this host.

mod trial;

use std::fmt;

use scorep_config::Settings;

use crate::Build;
use crate::host::{self, Compiler};
use trial::{Model, Trial};

/// The outcome of one check.
pub struct Finding {
    subject: String,
    verdict: Result<String, Fault>,
}

struct Fault {
    what: String,
    /// Often another program's words, on several lines.
    cause: String,
    help: String,
}

impl Fault {
    fn new(what: impl ToString, cause: impl ToString, help: impl ToString) -> Self {
        Self { what: what.to_string(), cause: cause.to_string(), help: help.to_string() }
    }
}

impl Finding {
    pub fn is_fault(&self) -> bool {
        self.verdict.is_err()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let subject = &self.subject;
        match &self.verdict {
            Ok(seen) => writeln!(formatter, "ok      {subject}: {seen}"),
            Err(Fault { what, cause, help }) => {
                writeln!(formatter, "FAILED  {subject}: {what}")?;
                writeln!(formatter, "  cause: {}", cause.replace('\n', "\n         "))?;
                writeln!(formatter, "  help: {help}")
            }
        }
    }
}

/// Checks the environment, then the compilers `named`, or else all on `PATH`. Each finding is
/// reported as soon as it is known.
pub fn examine(build: &Build, named: &[String], mut report: impl FnMut(Finding)) {
    let mut report = |subject: &str, verdict| report(Finding { subject: subject.into(), verdict });
    report("runtime", Ok(format!("{} (compute nodes must see it)", build.runtime.display())));
    report("scorep on PATH", check_path(build));
    report("SCOREP_* variables", check_variables());

    let mut compilers = if named.is_empty() { host::compilers() } else { Vec::new() };
    let absent = |cause| Fault::new("not found", cause, "install one, or load its module");
    if named.is_empty() && compilers.is_empty() {
        report("compiler", Err(absent("PATH has no C, C++ or Fortran compiler of a usual name")));
    }
    for name in named {
        match Compiler::find(name) {
            Some(compiler) => compilers.push(compiler),
            None => report(name, Err(absent("no executable compiler has this name"))),
        }
    }
    for compiler in &compilers {
        let attempt = |model| Trial { build, compiler, model }.run();
        let verdict = attempt(if compiler.is_mpi { Model::Mpi } else { Model::Serial });
        let works_serially = verdict.is_ok() && !compiler.is_mpi;
        report(&compiler.name, verdict);
        if works_serially {
            report(&format!("{} with OpenMP", compiler.name), attempt(Model::OpenMp));
        }
    }
}

fn check_path(build: &Build) -> Result<String, Fault> {
    let ours = build.commands.join("scorep");
    let help = format!("put '{}' first in PATH", build.commands.display());
    match which::which("scorep") {
        Ok(found) if found.canonicalize().ok() == ours.canonicalize().ok() => {
            Ok(found.display().to_string())
        }
        Ok(found) => {
            let cause = format!("'{}' comes first", found.display());
            Err(Fault::new("it belongs to another installation", cause, help))
        }
        Err(_) => Err(Fault::new("not found", "no directory in PATH has it", help)),
    }
}

fn check_variables() -> Result<String, Fault> {
    let help = "correct or unset them; 'scorep-info config-vars' lists all variables";
    let settings = Settings::from_env()
        .map_err(|error| Fault::new("a measured program would stop at start-up", error, help))?;
    let advice = [settings.near_misses(), settings.unsupported()].concat();
    if advice.is_empty() {
        return Ok(format!("{} set", settings.explicit().len()));
    }
    Err(Fault::new("some will not have their effect", advice.join("\n"), help))
}
