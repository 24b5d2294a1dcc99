//! Asks a compiler what it is, and tries the probe flags on it.

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::Output;

use super::{Compiler, Family, nvcc};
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
    if nvcc::is_speaking(&report) {
        return nvcc::ask(start, &source);
    }
    let steps: Vec<_> = report
        .lines()
        .filter(|line| line.starts_with(' '))
        .map(|line| response::split(line.as_bytes()))
        .collect();

    let mut compiler = Compiler {
        family: family(start, &report),
        architecture: field(&report, "Target: ").and_then(|t| t.split('-').next()).map(Into::into),
        methods: Vec::new(),
        can_avoid_tail_calls: true,
        pipes: field(&report, "COLLECT_GCC_OPTIONS=").is_some_and(|it| it.contains("'-pipe'")),
        links_statically: steps.last().is_some_and(|link| link.iter().any(|it| it == "-static")),
        refusal: String::new(),
        implicit_libraries: steps.last().map(|link| libraries(link)).unwrap_or_default(),
        nvcc_toolkit: None,
    };
    if !matches!(compiler.family, Family::Gcc | Family::Clang) {
        compiler.can_avoid_tail_calls = takes(start, scratch.path(), probes::NO_TAIL_CALLS)?;
    }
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

/// Compilers that do not know `-###` are asked for their version.
fn family(start: &Invocation, report: &str) -> Family {
    let asked = |flag| {
        let output = start.command().arg(flag).env("LC_ALL", "C").output().ok()?;
        Family::named_in(&String::from_utf8_lossy(&[output.stdout, output.stderr].concat()))
    };
    let named = Family::named_in(report).or_else(|| asked("--version")).or_else(|| asked("-V"));
    named.unwrap_or(Family::Other)
}

pub(super) fn field<'a>(report: &'a str, label: &str) -> Option<&'a str> {
    report.lines().find_map(|line| line.strip_prefix(label))
}

fn libraries(link: &[OsString]) -> Vec<String> {
    let words = link.iter().filter_map(|word| word.to_str());
    let is_path = |word: &&str| word.ends_with(".a") || word.ends_with(".so");
    let names = words.filter_map(|word| word.strip_prefix("-l").or(Some(word).filter(is_path)));
    names.map(String::from).collect()
}

/// Whether the compiler takes `flag`: it compiles a source, and does not mention the flag.
fn takes(start: &Invocation, scratch: &Path, flag: &'static str) -> Result<bool, Error> {
    for (name, _) in SOURCES {
        let output = run(start, [flag, "-c"], &scratch.join(name), &scratch.join("probe.o"))?;
        if String::from_utf8_lossy(&output.stderr).contains(flag) {
            break;
        } else if output.status.success() {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Finds the best fast method and the best portable one.
fn try_methods(start: &Invocation, scratch: &Path, compiler: &mut Compiler) -> Result<(), Error> {
    // The runtime patches only x86-64 code.
    let can_patch = compiler.architecture.as_deref() == Some("x86_64");
    let rows = METHODS.iter().filter(|row| row.families.contains(&compiler.family));
    for row in rows.filter(|row| row.portable || can_patch) {
        match refusal(start, scratch, row, compiler)? {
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
fn refusal(
    start: &Invocation,
    scratch: &Path,
    row: &probes::Row,
    compiler: &Compiler,
) -> Result<Option<String>, Error> {
    let object = scratch.join(format!("{:?}.o", row.method));
    let mut complaint = None;
    // flang hands C sources to Clang, which says nothing about flang.
    for (name, _) in SOURCES.iter().skip(usize::from(compiler.family == Family::Flang)) {
        let flags = row.flags(compiler, false).chain(["-c"]);
        let output = run(start, flags, &scratch.join(name), &object)?;
        let code = fs::read(&object).unwrap_or_default();
        if output.status.success() && String::from_utf8_lossy(&code).contains(row.marker) {
            return Ok(None);
        }
        let text = String::from_utf8_lossy(&output.stderr);
        let lines = text.lines().filter(|line| line.contains(char::is_alphabetic)).take(3);
        complaint.get_or_insert_with(|| lines.collect::<Vec<_>>().join(" "));
    }
    let flags = row.flags(compiler, false).collect::<Vec<_>>().join(" ");
    Ok(Some(match complaint.filter(|text| !text.is_empty()) {
        Some(text) => format!("given '{flags}', it said: {text}"),
        None => format!("'{flags}' had no effect on a test program"),
    }))
}

pub(super) fn run(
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
