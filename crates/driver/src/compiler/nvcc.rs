//! Asks nvcc for its toolkit and its host compiler, whose answers then stand for it.

use std::ffi::OsString;
use std::path::Path;

use super::{Compiler, query};
use crate::arguments::response;
use crate::{Error, Invocation};

/// nvcc's answer to `-###`, also behind a wrapper of another name.
pub(super) fn is_speaking(report: &str) -> bool {
    report.lines().any(|line| line.starts_with("nvcc fatal"))
}

pub(super) fn ask(start: &Invocation, source: &Path) -> Result<(Compiler, Vec<OsString>), Error> {
    let output = query::run(start, ["--dryrun", "-c"], source, &source.with_extension("o"))?;
    let report = String::from_utf8_lossy(&output.stderr);
    let step = report.lines().rev().find(|line| line.contains(" -c "));
    let host = step.and_then(|step| response::split(step.as_bytes()).into_iter().nth(1));
    let (Some(host), Some(bin), true) =
        (host, query::field(&report, "#$ _HERE_="), output.status.success())
    else {
        return Err(Error::new(
            format!("cannot find the host compiler of '{}'", start.program.display()),
            report.lines().filter(|line| !line.starts_with("#$")).collect::<Vec<_>>().join(" "),
            "check that nvcc works alone, with the same -ccbin",
        ));
    };
    // nvcc looks in its own directories first.
    let path = query::field(&report, "#$ PATH=");
    let host = which::which_in(&host, path, ".").map_or(host, OsString::from);
    let (mut compiler, mut programs) =
        query::ask(&Invocation { program: host.clone(), arguments: Vec::new() })?;
    let bin = Path::new(bin);
    compiler.nvcc_toolkit = Some(bin.parent().unwrap_or(bin).to_owned());
    programs.extend([host, bin.join("nvcc").into()]);
    Ok((compiler, programs))
}
