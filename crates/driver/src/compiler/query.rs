//! Asks a compiler what it is, and tries the probe flags on it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Output;

use super::{Compiler, Family};
use crate::arguments::response;
use crate::invocation::cannot_run;
use crate::probes::{self, METHODS};
use crate::{Error, Invocation};

/// Tried in turn: GCC's and Clang's drivers all compile C, but other Fortran compilers do not.
const SOURCES: &[(&str, &str)] = &[
    ("probe.c", "int probe(int x);\nint probe(int x) { return x + 1; }\n"),
    ("probe.f90", "subroutine probe(x)\n  integer :: x\n  x = x + 1\nend subroutine\n"),
];

/// Returns the answers, and the names or paths of the programs behind the command.
pub(super) fn ask(start: &Invocation) -> Result<(Compiler, Vec<OsString>), Error> {
    let scratch = tempfile::tempdir().map_err(no_scratch)?;
    for (name, text) in SOURCES {
        fs::write(scratch.path().join(name), text).map_err(no_scratch)?;
    }
    // `-###` prints the version and the steps of a build, link line included, and runs none.
    let source = scratch.path().join(SOURCES[0].0);
    let output = run(start, ["-###"], &source, &scratch.path().join("probe"))?;
    let report = String::from_utf8_lossy(&output.stderr);
    let steps: Vec<_> = report
        .lines()
        .filter(|line| line.starts_with(' '))
        .map(|line| response::split(line.as_bytes()))
        .collect();

    let mut compiler = Compiler {
        family: family(&report),
        architecture: field(&report, "Target: ").and_then(|t| t.split('-').next()).map(Into::into),
        methods: Vec::new(),
        refusal: String::new(),
        implicit_libraries: steps.last().map(|link| libraries(link)).unwrap_or_default(),
    };
    try_methods(start, scratch.path(), &mut compiler)?;

    let mut programs: Vec<_> = steps.iter().filter_map(|step| step.first().cloned()).collect();
    programs.extend(field(&report, "COLLECT_GCC=").map(OsString::from));
    // Clang names its real file; these links show when another version takes its place.
    let directory = field(&report, "InstalledDir: ").map(Path::new);
    for name in ["clang", "clang++"] {
        programs.extend(directory.map(|directory| directory.join(name).into()));
    }
    Ok((compiler, programs))
}

fn family(report: &str) -> Family {
    if field(report, "gcc version ").is_some() {
        Family::Gcc
    } else if report.contains("clang version ") || report.contains("\"-cc1\"") {
        Family::Clang
    } else {
        Family::Other
    }
}

fn field<'a>(report: &'a str, label: &str) -> Option<&'a str> {
    report.lines().find_map(|line| line.strip_prefix(label))
}

fn libraries(link: &[OsString]) -> Vec<String> {
    let words = link.iter().filter_map(|word| word.to_str());
    let is_path = |word: &&str| word.ends_with(".a") || word.ends_with(".so");
    let names = words.filter_map(|word| word.strip_prefix("-l").or(Some(word).filter(is_path)));
    names.map(String::from).collect()
}

/// Finds the best fast method and the best portable one.
fn try_methods(start: &Invocation, scratch: &Path, compiler: &mut Compiler) -> Result<(), Error> {
    // The runtime patches only x86-64 code.
    let can_patch = compiler.architecture.as_deref() == Some("x86_64");
    let rows = METHODS.iter().filter(|row| row.families.contains(&compiler.family));
    for row in rows.filter(|row| row.portable || can_patch) {
        match refusal(start, scratch, row)? {
            Some(refusal) => compiler.refusal = refusal,
            None => {
                compiler.methods.push(row.method);
                if row.portable {
                    break;
                }
            }
        }
    }
    Ok(())
}

/// Why the compiler does not generate these probes, if it does not.
fn refusal(start: &Invocation, scratch: &Path, row: &probes::Row) -> Result<Option<String>, Error> {
    let assembly = scratch.join(format!("{:?}.s", row.method));
    let mut complaint = None;
    for (name, _) in SOURCES {
        let flags = row.flags(false).chain(["-S", "-c"]);
        let output = run(start, flags, &scratch.join(name), &assembly)?;
        let code = fs::read(&assembly).unwrap_or_default();
        if output.status.success() && String::from_utf8_lossy(&code).contains(row.marker) {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&output.stderr);
        let lines = text.lines().filter(|line| line.contains(char::is_alphabetic)).take(3);
        complaint.get_or_insert_with(|| lines.collect::<Vec<_>>().join(" "));
    }
    let flags = row.flags(false).collect::<Vec<_>>().join(" ");
    Ok(Some(match complaint.filter(|text| !text.is_empty()) {
        Some(text) => format!("given '{flags}', it said: {text}"),
        None => format!("'{flags}' had no effect on a test program"),
    }))
}

fn run(
    start: &Invocation,
    flags: impl IntoIterator<Item = &'static str>,
    source: &Path,
    product: &Path,
) -> Result<Output, Error> {
    let mut command = start.command();
    command.args(flags).arg(source).arg("-o").arg(product).env("LC_ALL", "C");
    // With these set, the trial would add its own source to the user's dependency file.
    command.env_remove("DEPENDENCIES_OUTPUT").env_remove("SUNPRO_DEPENDENCIES");
    command.output().map_err(|cause| cannot_run(&start.program, cause))
}

fn no_scratch(cause: std::io::Error) -> Error {
    Error::new(
        "cannot write the test program that identifies the compiler",
        cause,
        "set TMPDIR to a writable directory",
    )
}
